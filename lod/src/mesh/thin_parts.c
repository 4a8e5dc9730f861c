#include "mesh/thin_parts.h"

#include "core/union_find.h"
#include "mesh/bvh.h"
#include "mesh/charts.h"

/* A point's sharpness is 0 inside a flat surface, 0.2 on a tube of 16 sides, 0.5 on one of 6, and 1 on a strip's edge.
 */
#define THIN_SHARPNESS 0.45
#define CURVED_SHARPNESS 0.15
#define WIDEST 4.0      /* In its distances from the source. A wider part has lost roughness, and not width. */
#define MOST_GROWTH 2.0 /* In the same. */
#define LEAST_LOSS 1.01
#define SLENDER 6.0        /* The length over the width of a rod's triangles. */
#define LEAST_OUTLINE 0.96 /* The share of their outline that rods keep from any side. */
#define MOST_SURPLUS 1.3   /* Of the area of rods, to make up for their narrow sides. */

enum {
    SAMPLES_A_TRIANGLE = 24, /* Of the source's triangles, for each that is left. */
    BISECTIONS = 10,
    VIEWS = 9
};

typedef struct point {
    vec gradient;   /* Of the area, as the point moves. */
    double lengths; /* Of its triangles' own gradients. */
    bool stays;
} point;

/* Thin triangles that are connected. */
typedef struct part {
    uint32_t triangles;
    bool is_rod;
    double area, length, owed, distance; /* Areas are doubled. The length is of each triangle's longest edge. */
    double low, high;                    /* How far its points are to move. */
} part;

typedef struct restorer {
    const lod_area_source *source;
    lod_mesh *mesh;
    uint32_t *of_vertex, *roots; /* Each vertex's point, and each point's part, both numbered as vertices. */
    point *points;
    part *parts;
    uint32_t *thin, thin_count;  /* Triangles. */
    double owed_outlines[VIEWS]; /* Of all rods. */
} restorer;

static lod_status find_gradients(lod_pool *pool, const lod_mesh *mesh, uint32_t **of_vertex, point **points) {
    *of_vertex = lod_pool_take(pool, mesh->vertex_count, sizeof **of_vertex);
    *points = lod_pool_take(pool, mesh->vertex_count, sizeof **points);
    if (pool->failed || lod_mesh_find_points(&pool->allocator, mesh, *of_vertex) != LOD_OK)
        return LOD_NO_MEMORY;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        vec corner[3];
        lod_mesh_corners(mesh, t, corner);
        vec normal = vec_normalize(triangle_normal(corner), (vec){0});
        for (uint32_t i = 0; i < 3; i++) {
            point *own = &(*points)[(*of_vertex)[mesh->indices[3 * t + i]]];
            vec gradient = vec_cross(normal, vec_sub(corner[(i + 2) % 3], corner[(i + 1) % 3]));
            own->gradient = vec_add(own->gradient, gradient);
            own->lengths += vec_length(gradient);
        }
    }
    return LOD_OK;
}

static bool is_sharp(const point *own, double sharpness) {
    return vec_length(own->gradient) > sharpness * own->lengths;
}

lod_status lod_area_source_create(lod_pool *pool, const lod_mesh *mesh, const lod_border *border,
                                  lod_area_source *source) {
    *source = (lod_area_source){mesh, border, lod_pool_take(pool, lod_mesh_triangles(mesh), sizeof(bool))};
    lod_pool scratch = lod_pool_create(&pool->allocator);
    uint32_t *of_vertex;
    point *points;
    lod_status status = pool->failed ? LOD_NO_MEMORY : find_gradients(&scratch, mesh, &of_vertex, &points);
    for (uint32_t i = 0; status == LOD_OK && i < mesh->index_count; i++)
        source->curved[i / 3] |= is_sharp(&points[of_vertex[mesh->indices[i]]], CURVED_SHARPNESS);
    return lod_pool_finish(&scratch, status);
}

static uint32_t point_at(const restorer *r, uint32_t triangle, uint32_t corner) {
    return r->of_vertex[r->mesh->indices[3 * (size_t)triangle + corner]];
}

static bool is_thin(const restorer *r, uint32_t triangle) {
    bool thin = true, moves = false;
    for (uint32_t i = 0; thin && i < 3; i++) {
        thin = is_sharp(&r->points[point_at(r, triangle, i)], THIN_SHARPNESS);
        moves = moves || !r->points[point_at(r, triangle, i)].stays;
    }
    return thin && moves;
}

static part *part_of(const restorer *r, uint32_t triangle) {
    return &r->parts[lod_union_find_root(r->roots, point_at(r, triangle, 0))];
}

static void find_parts(restorer *r) {
    for (uint32_t v = 0; v < r->mesh->vertex_count; v++)
        r->roots[v] = v;
    for (const uint32_t *t = r->thin; t < r->thin + r->thin_count; t++)
        for (uint32_t i = 1; i < 3; i++)
            lod_union_find_join(r->roots, point_at(r, *t, 0), point_at(r, *t, i));
    for (const uint32_t *t = r->thin; t < r->thin + r->thin_count; t++) {
        vec c[3];
        lod_mesh_corners(r->mesh, *t, c);
        part_of(r, *t)->triangles++;
        part_of(r, *t)->area += vec_length(triangle_normal(c));
        part_of(r, *t)->length +=
            sqrt(greater(vec_distance2(c[0], c[1]), greater(vec_distance2(c[1], c[2]), vec_distance2(c[2], c[0]))));
    }
    for (part *own = r->parts; own < r->parts + r->mesh->vertex_count; own++)
        own->is_rod = own->length * own->length > SLENDER * own->area * own->triangles;
}

/* Adds a triangle's area as it is seen from each of some directions. */
static void add_outlines(vec normal, double outlines[VIEWS]) {
    static const vec views[VIEWS] = {{1, 0, 0},     {0, 1, 0},      {0, 0, 1},     {0.7, 0.7, 0}, {0.7, -0.7, 0},
                                     {0.7, 0, 0.7}, {0.7, 0, -0.7}, {0, 0.7, 0.7}, {0, 0.7, -0.7}};
    for (int i = 0; i < VIEWS; i++)
        outlines[i] += fabs(vec_dot(normal, views[i]));
}

typedef struct nearness {
    const lod_mesh *mesh;
    vec position;
    uint16_t material;
} nearness;

static double distance2_to(const void *context, uint32_t triangle) {
    const nearness *n = context;
    if (n->mesh->vertices[n->mesh->indices[3 * (size_t)triangle]].material != n->material)
        return INFINITY;
    vec corner[3];
    lod_mesh_corners(n->mesh, triangle, corner);
    return triangle_distance2(n->position, corner);
}

/* Each triangle of the source is owed by the nearest part of its material, if that is thin and it could belong there.
 */
static void share_out_area(restorer *r, const lod_bvh *bvh) {
    const lod_mesh *source = r->source->mesh;
    uint32_t stride = lod_mesh_triangles(source) / (SAMPLES_A_TRIANGLE * lod_mesh_triangles(r->mesh) + 1) | 1, last = 0;
    for (uint32_t t = 0; t < lod_mesh_triangles(source); t += stride) {
        uint16_t chart = lod_chart_of(source, t);
        if (!r->source->curved[t] && !chart)
            continue;
        vec corner[3];
        lod_mesh_corners(source, t, corner);
        const nearness n = {r->mesh, triangle_centroid(corner),
                            source->vertices[source->indices[3 * (size_t)t]].material};
        lod_nearest found = {distance2_to(&n, last), 0, last};
        lod_bvh_search(bvh, n.position, distance2_to, &n, &found);
        last = found.triangle;
        if (isinf(found.distance2) || !is_thin(r, last) ||
            !(r->source->curved[t] || chart == lod_chart_of(r->mesh, last)))
            continue;
        part *own = part_of(r, last);
        own->owed += stride * vec_length(triangle_normal(corner));
        own->distance = greater(own->distance, sqrt(found.distance2));
        if (own->is_rod)
            add_outlines(vec_scale(triangle_normal(corner), stride), r->owed_outlines);
    }
}

static vec moved(const restorer *r, uint32_t at, double by) {
    const point *own = &r->points[at];
    return vec_add(vec_load(r->mesh->vertices[at].position),
                   vec_scale(vec_normalize(own->gradient, (vec){0}), own->stays ? 0 : by));
}

/* A rod with few sides is narrower from some directions, and in a fence they are the same for every bar. Returns how
 * much more area the rods need to keep their outlines from all but the directions in which they hardly had any. */
static double find_surplus(const restorer *r) {
    double outlines[VIEWS] = {0}, greatest = 0, surplus = 1;
    for (const uint32_t *t = r->thin; t < r->thin + r->thin_count; t++) {
        const part *own = part_of(r, *t);
        if (own->is_rod && own->area > 0)
            add_outlines(vec_scale(lod_mesh_normal(r->mesh, *t), greater(own->owed / own->area, 1)), outlines);
    }
    for (int i = 0; i < VIEWS; i++)
        greatest = greater(greatest, r->owed_outlines[i]);
    for (int i = 0; i < VIEWS; i++)
        if (r->owed_outlines[i] > 0.75 * greatest)
            surplus = greater(surplus, LEAST_OUTLINE * r->owed_outlines[i] / greater(outlines[i], 1e-300));
    return lesser(surplus, MOST_SURPLUS);
}

/* All parts at once. */
static void find_growths(restorer *r) {
    part *end = r->parts + r->mesh->vertex_count;
    double surplus = find_surplus(r);
    for (part *own = r->parts; own < end; own++) {
        own->owed *= own->is_rod ? surplus : 1;
        bool narrow = own->is_rod || own->area < WIDEST * own->distance * own->length;
        own->high = narrow && own->owed > LEAST_LOSS * own->area ? MOST_GROWTH * own->distance : 0;
    }
    for (int round = 0; round < BISECTIONS; round++) {
        for (const uint32_t *t = r->thin; t < r->thin + r->thin_count; t++)
            part_of(r, *t)->area = 0;
        for (const uint32_t *t = r->thin; t < r->thin + r->thin_count; t++) {
            part *own = part_of(r, *t);
            vec corner[3];
            for (uint32_t i = 0; i < 3; i++)
                corner[i] = moved(r, point_at(r, *t, i), (own->low + own->high) / 2);
            own->area += vec_length(triangle_normal(corner));
        }
        for (part *own = r->parts; own < end; own++)
            *(own->area < own->owed ? &own->low : &own->high) = (own->low + own->high) / 2;
    }
}

lod_status lod_restore_area(const lod_allocator *allocator, const lod_area_source *source, const uint8_t *locked,
                            lod_mesh *mesh) {
    lod_pool pool = lod_pool_create(allocator);
    restorer r = {
        .source = source, .mesh = mesh, .thin = lod_pool_take(&pool, lod_mesh_triangles(mesh), sizeof(uint32_t))};
    if (find_gradients(&pool, mesh, &r.of_vertex, &r.points) != LOD_OK)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        r.points[r.of_vertex[v]].stays |=
            (locked && locked[v]) || lod_border_has(source->border, mesh->vertices[v].position);
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++)
        if (is_thin(&r, t))
            r.thin[r.thin_count++] = t;
    if (!r.thin_count)
        return lod_pool_finish(&pool, LOD_OK);
    r.roots = lod_pool_take(&pool, mesh->vertex_count, sizeof *r.roots);
    r.parts = lod_pool_take(&pool, mesh->vertex_count, sizeof *r.parts);
    lod_bvh bvh;
    if (lod_bvh_create(&pool, mesh, &bvh) != LOD_OK)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    find_parts(&r);
    share_out_area(&r, &bvh);
    find_growths(&r);
    /* A point is numbered as its first vertex, so that one moves last. */
    for (uint32_t v = mesh->vertex_count; v-- > 0;) {
        double by = r.parts[lod_union_find_root(r.roots, r.of_vertex[v])].low;
        if (by > 0)
            vec_store(moved(&r, r.of_vertex[v], by), mesh->vertices[v].position);
    }
    return lod_pool_finish(&pool, LOD_OK);
}
