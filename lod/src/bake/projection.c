#include "bake/projection.h"

#define OWN_SURFACE 1e-3 /* Of the reach. A crossing of the level that is so close is the point's own. */
#define TURNED_COST 0.5  /* Of the reach: how much further a surface counts as for facing away. */

enum {
    MAX_HITS = 16
};

typedef struct hit {
    uint32_t triangle;
    double along;
} hit;

typedef struct hit_list {
    hit items[MAX_HITS];
    uint32_t count;
    double least, free; /* Of the line before it crosses the level again. */
} hit_list;

/* In a pile of surfaces, the nearest are kept. */
static void note_hit(void *context, uint32_t triangle, double along, double cosine) {
    hit_list *hits = context;
    if (cosine <= 0)
        return;
    hit *room = hits->count < MAX_HITS ? &hits->items[hits->count++] : NULL;
    for (hit *other = hits->items; !room && other < hits->items + MAX_HITS; other++)
        room = fabs(other->along) > fabs(along) ? other : NULL;
    if (room)
        *room = (hit){triangle, along};
}

static void note_neighbour(void *context, uint32_t triangle, double along, double cosine) {
    (void)triangle;
    (void)cosine;
    hit_list *hits = context;
    hits->free = along > hits->least ? lesser(hits->free, along) : hits->free;
}

/* The outermost in the point's own space. Failing that, the nearest beyond it. */
static hit take_best(hit_list *hits) {
    hit *best = hits->items;
    for (hit *own = best + 1; own < hits->items + hits->count; own++)
        if (2 * greater(own->along, best->along) <= hits->free ? own->along > best->along : own->along < best->along)
            best = own;
    const hit taken = *best;
    *best = hits->items[--hits->count];
    return taken;
}

static lod_mesh_point point_near(const lod_surface *source, uint32_t triangle, vec position) {
    float rounded[3];
    vec_store(position, rounded);
    const lod_projection foot = lod_project(&source->faces[triangle], rounded);
    lod_mesh_point point = {triangle, {0}};
    float sum = 0;
    for (int i = 0; i < 3; i++)
        sum += point.weights[i] = isfinite(foot.weights[0]) ? (float)greater(foot.weights[i], 0) : 1;
    for (int i = 0; i < 3; i++)
        point.weights[i] /= sum;
    return point;
}

typedef struct nearest_query {
    const lod_projector *projector;
    vec position, normal;
} nearest_query;

static bool faces_away(const nearest_query *q, uint32_t triangle) {
    return vec_dot(vec_load(q->projector->source->faces[triangle].normal), q->normal) < 0;
}

static double facing_distance2(const void *context, uint32_t triangle) {
    const nearest_query *q = context;
    const double cost = faces_away(q, triangle) ? TURNED_COST * q->projector->reach : 0;
    vec corner[3];
    lod_mesh_corners(q->projector->source->mesh, triangle, corner);
    return triangle_distance2(q->position, corner) + cost * cost;
}

/* For a line that meets nothing, as where a level reaches past the source's outline or spans a hole. */
static lod_shading shade_nearest(const nearest_query *q, double footprint, uint32_t *hint) {
    const lod_projector *p = q->projector;
    lod_nearest nearest = {facing_distance2(q, *hint), 0, *hint};
    lod_bvh_search(&p->source->bvh, q->position, facing_distance2, q, &nearest);
    const lod_mesh_point point = point_near(p->source, *hint = nearest.triangle, q->position);
    lod_shading made = lod_shade(p->shader, p->source->mesh, &point, footprint);
    if (faces_away(q, *hint) && lod_material_of(p->shader, p->source->mesh, *hint)->double_sided)
        vec_store(vec_scale(vec_load(&made.values[LOD_AT_NORMAL]), -1), &made.values[LOD_AT_NORMAL]);
    return made;
}

lod_shading lod_project_shading(const lod_projector *p, vec position, vec normal, double footprint, uint32_t *hint) {
    hit_list hits;
    hits.count = 0;
    hits.least = OWN_SURFACE * p->reach;
    hits.free = INFINITY;
    lod_bvh_cross(&p->source->bvh, position, normal, p->reach, note_hit, &hits);
    if (!hits.count)
        return shade_nearest(&(nearest_query){p, position, normal}, footprint, hint);
    if (hits.count > 1)
        lod_bvh_cross(p->level, position, normal, 2 * p->reach, note_neighbour, &hits);
    lod_shading made;
    do { /* The line goes on through the holes of an alpha mask. */
        const hit best = take_best(&hits);
        const lod_mesh_point point =
            point_near(p->source, *hint = best.triangle, vec_add(position, vec_scale(normal, best.along)));
        made = lod_shade(p->shader, p->source->mesh, &point, footprint);
    } while (made.values[LOD_AT_ALPHA] == 0 && hits.count);
    return made;
}
