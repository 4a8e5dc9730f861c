#include "qem/clearance.h"

#define LAST_ERROR 0.1   /* Of a layer's width. The greatest error is then about a third of it. */
#define LEAST_COSINE 0.2 /* A move along the normal does nothing for a face that leans further. */

bool lod_layer_matters(const lod_clearance *clearance, double error) {
    return error < LAST_ERROR * clearance->width;
}

bool lod_edge_is_layered(const lod_collapse_mesh *s, const lod_edge *e, double error) {
    return s->clearances && (lod_layer_matters(&s->clearances[e->merge.points[0]], error) ||
                             lod_layer_matters(&s->clearances[e->merge.points[1]], error));
}

/* Only a face that has a layer at all its corners has one. */
static bool has_layer(const lod_collapse_mesh *s, uint32_t corner, int side) {
    for (uint32_t turn = 0; turn < 3; turn++)
        if (isinf(s->clearances[lod_topology_neighbour(&s->topology, corner, turn)].room[side]))
            return false;
    return true;
}

static vec normal_at(const lod_collapse_mesh *s, uint32_t corner) {
    vec p[3];
    lod_topology_positions(&s->topology, corner, p);
    return triangle_normal(p);
}

/* What would be left on a side of this corner's face, which has this unit normal, with its point at `position`. */
static double room_left(const lod_collapse_mesh *s, uint32_t corner, vec normal, int side, vec position) {
    uint32_t point = s->topology.corners[corner].point;
    double rise = vec_dot(normal, vec_sub(position, vec_load(s->topology.points[point].position)));
    return s->clearances[point].room[side] + (side == LOD_IN_FRONT ? -rise : rise);
}

bool lod_keep_clear(const lod_collapse_mesh *s, const lod_edge *e, vec *position) {
    vec way = {0};
    for (int end = 0; end < 2; end++)
        LOD_EACH_FRONT_CORNER (corner, &s->topology, e->merge.points[end])
            way = vec_add(way, normal_at(s, corner));
    way = vec_normalize(way, (vec){0});
    double low = -INFINITY, high = INFINITY;
    for (int i = 0; i < 2 * LOD_SIDES; i++) {
        int side = i / 2;
        LOD_EACH_FRONT_CORNER (corner, &s->topology, e->merge.points[i % 2]) {
            if (!has_layer(s, corner, side))
                continue;
            vec normal = vec_normalize(normal_at(s, corner), (vec){0});
            double left = room_left(s, corner, normal, side, *position), cosine = vec_dot(normal, way);
            if (cosine < LEAST_COSINE && left < 0)
                return false;
            high = side == LOD_IN_FRONT && cosine >= LEAST_COSINE ? lesser(high, left / cosine) : high;
            low = side == LOD_BEHIND && cosine >= LEAST_COSINE ? greater(low, -left / cosine) : low;
        }
    }
    if (low > high)
        return false;
    *position = vec_add(*position, vec_scale(way, clamp(0, low, high)));
    return true;
}

void lod_use_clearance(lod_collapse_mesh *s, const lod_edge *e, vec position) {
    const uint32_t *ends = e->merge.points;
    lod_clearance merged = lod_clearance_join(s->clearances[ends[0]], s->clearances[ends[1]]);
    for (int side = 0; side < LOD_SIDES; side++) {
        double least = INFINITY;
        for (int end = 0; end < 2; end++)
            LOD_EACH_FRONT_CORNER (corner, &s->topology, ends[end])
                if (has_layer(s, corner, side))
                    least = lesser(least,
                                   room_left(s, corner, vec_normalize(normal_at(s, corner), (vec){0}), side, position));
        merged.room[side] = isinf(least) ? merged.room[side] : (float)greater(least, 0);
    }
    s->clearances[ends[0]] = merged;
}
