#include "skin/posed_bounds.h"

#include "core/vec.h"
#include "skin/bindings.h"

#define MARGIN 1.02 /* An arc of up to 22 degrees strays no further from its chord. */

typedef struct joint_sphere {
    uint32_t joint;
    box around;
    double radius;
    bool has_shapes;
} joint_sphere;

typedef struct bounder {
    const lod_skin *skin;
    uint32_t *places; /* For each joint: among the spheres, plus 1. */
    joint_sphere *spheres;
    uint32_t count;
    float *reaches; /* For each shape: its longest offset. */
    double slack;   /* The furthest that the shapes together move a vertex. */
} bounder;

static vec middle_of(box b) {
    return vec_middle(b.min, b.max);
}

static void add_vertex(bounder *b, const lod_vertex *vertex) {
    const lod_binding *own = &b->skin->bindings[vertex->binding];
    LOD_EACH_INFLUENCE (i, own) {
        uint32_t *place = &b->places[own->joints[i]];
        if (!*place) {
            b->spheres[b->count] = (joint_sphere){.joint = own->joints[i], .around = BOX_EMPTY};
            *place = ++b->count;
        }
        box_add(&b->spheres[*place - 1].around, vec_load(vertex->position));
        b->spheres[*place - 1].has_shapes |= own->offset_count > 0;
    }
    for (uint32_t i = own->first_offset; i < own->first_offset + own->offset_count; i++) {
        float *reach = &b->reaches[b->skin->offsets[i].shape];
        *reach = (float)greater(*reach, vec_length(vec_load(b->skin->offsets[i].position)));
    }
}

static void find_spheres(bounder *b, const lod_mesh *mesh) {
    const lod_skin *skin = b->skin;
    for (uint32_t corner = 0; corner < mesh->index_count; corner++)
        add_vertex(b, &mesh->vertices[mesh->indices[corner]]);
    for (uint32_t corner = 0; corner < mesh->index_count; corner++) {
        const lod_vertex *vertex = &mesh->vertices[mesh->indices[corner]];
        LOD_EACH_INFLUENCE (i, &skin->bindings[vertex->binding]) {
            joint_sphere *own = &b->spheres[b->places[skin->bindings[vertex->binding].joints[i]] - 1];
            own->radius = greater(own->radius, sqrt(vec_distance2(vec_load(vertex->position), middle_of(own->around))));
        }
    }
    for (size_t pose = 0; pose < skin->pose_count; pose++) {
        double sum = 0;
        for (size_t shape = 0; shape < skin->shape_count; shape++)
            sum += fabsf(skin->shape_weights[pose * skin->shape_count + shape]) * b->reaches[shape];
        b->slack = greater(b->slack, sum);
    }
}

/* Returns its radius. */
static double pose_sphere(const bounder *b, const joint_sphere *own, size_t pose, vec *center) {
    const float(*m)[4] = b->skin->matrices[pose * b->skin->joint_count + own->joint];
    *center =
        vec_add(vec_transform((const vec[]){vec_load(m[0]), vec_load(m[1]), vec_load(m[2])}, middle_of(own->around)),
                (vec){m[0][3], m[1][3], m[2][3]});
    return lod_largest_scale(m) * (own->radius + (own->has_shapes ? b->slack : 0));
}

lod_status lod_posed_bounds(const lod_allocator *allocator, const lod_skin *skin, const lod_mesh *mesh,
                            lod_bounds *bounds) {
    lod_pool pool = lod_pool_create(allocator);
    bounder b = {.skin = skin};
    b.places = lod_pool_take(&pool, skin->joint_count, sizeof *b.places);
    b.spheres = lod_pool_take(&pool, (size_t)lesser(skin->joint_count, (double)mesh->index_count * LOD_MAX_INFLUENCES),
                              sizeof *b.spheres);
    b.reaches = lod_pool_take(&pool, skin->shape_count, sizeof *b.reaches);
    if (pool.failed)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    find_spheres(&b, mesh);
    box all = BOX_EMPTY;
    double radius = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t pose = 0; pose < skin->pose_count; pose++) {
            for (const joint_sphere *own = b.spheres; own < b.spheres + b.count; own++) {
                vec center;
                double reach = pose_sphere(&b, own, pose, &center);
                if (pass == 0)
                    all = box_union(all, box_grown((box){center, center}, reach));
                else
                    radius = greater(radius, reach + sqrt(vec_distance2(center, middle_of(all))));
            }
        }
    }
    all = box_grown(all, (MARGIN - 1) * radius);
    vec_store(all.min, bounds->min);
    vec_store(all.max, bounds->max);
    vec_store(middle_of(all), bounds->center);
    bounds->radius = (float)(MARGIN * radius);
    return lod_pool_finish(&pool, LOD_OK);
}
