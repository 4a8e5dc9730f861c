#include "qem/collapse_validity.h"

#define MIN_TURN_COSINE 0.3   /* A face may turn by about 72 degrees in one collapse, */
#define MIN_FACING_COSINE 0.5 /* and lean 60 degrees from the surface that it stands for. */
#define MIN_THICKNESS 1e-3    /* A triangle's height over its longest edge; thinner ones have no reliable normal. */

bool lod_end_may_move(const lod_collapse_mesh *s, const lod_edge *e, int end) {
    uint8_t kind = s->points[e->merge.points[end]].kind;
    return e->regular && (kind == LOD_POINT_FREE || (kind == LOD_POINT_ON_LINE && e->feature));
}

bool lod_merges_lines(const lod_collapse_mesh *s, const lod_edge *e) {
    for (uint32_t face = 0; face < e->face_count && face < 2; face++)
        if (s->points[e->apexes[face]].kind != LOD_POINT_FREE &&
            lod_find_edge(s, e->merge.points[0], e->apexes[face]).feature &&
            lod_find_edge(s, e->merge.points[1], e->apexes[face]).feature)
            return true;
    return false;
}

bool lod_link_condition_holds(lod_collapse_mesh *s, const lod_edge *e) {
    const lod_topology *topology = &s->topology;
    const uint32_t *ends = e->merge.points;
    if (e->face_count >= 2 && (e->apexes[0] == e->apexes[1] ||
                               (e->face_count == 2 && s->points[ends[0]].on_border && s->points[ends[1]].on_border)))
        return false;
    if (e->face_count == 1 && lod_find_edge(s, ends[0], e->apexes[0]).face_count == 1 &&
        lod_find_edge(s, ends[1], e->apexes[0]).face_count == 1)
        return false;
    uint32_t shared = 0, spanning = 0;
    s->mark++;
    for (int end = 0; end < 2; end++) {
        LOD_EACH_FRONT_CORNER (corner, topology, e->merge.points[end]) {
            uint32_t a = lod_topology_neighbour(topology, corner, 1), b = lod_topology_neighbour(topology, corner, 2);
            spanning += e->face_count == 2 &&
                        ((a == e->apexes[0] && b == e->apexes[1]) || (a == e->apexes[1] && b == e->apexes[0]));
            for (int i = 0; i < 2; i++) {
                lod_point_state *neighbour = &s->points[i ? b : a];
                shared += end == 1 && neighbour->mark == s->mark;
                neighbour->mark = end == 0 ? s->mark : 0;
            }
        }
    }
    /* Faces from both ends across both apexes would be laid on each other, as in a tetrahedron. */
    return shared == e->face_count && spanning < 2;
}

static double thickness(const vec p[3], double twice_area) {
    return twice_area /
           greater(vec_distance2(p[0], p[1]), greater(vec_distance2(p[1], p[2]), vec_distance2(p[2], p[0])));
}

/* Whether a . b is below `cosine` times their lengths, from their squares: this is the simplifier's inner loop. */
static bool angle_exceeds(double dot, double cosine, double a2, double b2) {
    return dot < 0 || dot * dot < cosine * cosine * a2 * b2;
}

/* Whether moving this corner to `position` folds its triangle, or makes it a sliver. One that is bad already may change
 * as long as it gets little worse. */
static bool folds_triangle(const lod_collapse_mesh *s, uint32_t corner, vec position) {
    vec before[3];
    lod_topology_positions(&s->topology, corner, before);
    if (vec_distance2(before[0], position) == 0)
        return false;
    const vec after[3] = {position, before[1], before[2]};
    vec old_normal = triangle_normal(before), new_normal = triangle_normal(after);
    double old2 = vec_dot(old_normal, old_normal), new2 = vec_dot(new_normal, new_normal);
    if (new2 == 0 || angle_exceeds(vec_dot(old_normal, new_normal), MIN_TURN_COSINE, old2, new2))
        return true;
    double reach2 = 2 * (vec_distance2(after[0], after[1]) + vec_distance2(after[0], after[2])); /* Over any edge's. */
    if (new2 < MIN_THICKNESS * MIN_THICKNESS * reach2 * reach2 &&
        thickness(after, sqrt(new2)) < lesser(MIN_THICKNESS, old2 > 0 ? thickness(before, sqrt(old2)) / 2 : 0))
        return true;
    /* Many small turns add up, so the face is also held against the original surface. */
    vec facing = {0};
    for (uint32_t own = corner - corner % 3, i = 0; i < 3; i++)
        facing = vec_add(facing, vec_load(s->quadrics.facings[s->wedges[own + i]]));
    double lean = vec_dot(new_normal, facing);
    return angle_exceeds(lean, MIN_FACING_COSINE, new2, vec_dot(facing, facing)) &&
           lean * sqrt(old2 / new2) < vec_dot(old_normal, facing);
}

/* Whether `test` holds for any triangle that the collapse moves and does not remove. */
static inline bool any_moved_triangle(const lod_collapse_mesh *s, const lod_edge *e, vec position,
                                      bool (*test)(const lod_collapse_mesh *s, uint32_t corner, vec position)) {
    for (int end = 0; end < 2; end++) {
        uint32_t other = e->merge.points[!end];
        LOD_EACH_FRONT_CORNER (corner, &s->topology, e->merge.points[end])
            if (lod_topology_neighbour(&s->topology, corner, 1) != other &&
                lod_topology_neighbour(&s->topology, corner, 2) != other && test(s, corner, position))
                return true;
    }
    return false;
}

LOD_VECTORISED static bool folds_any(const lod_collapse_mesh *s, const lod_edge *e, vec position) {
    return any_moved_triangle(s, e, position, folds_triangle);
}

bool lod_folds_triangles(const lod_collapse_mesh *s, const lod_edge *e, vec position) {
    return folds_any(s, e, position);
}

/* A triangle that is defective already may change as long as it gets no worse. */
static bool damages_border_triangle(const lod_collapse_mesh *s, uint32_t corner, vec position) {
    lod_border_face face = {0};
    lod_topology_positions(&s->topology, corner, face.corners);
    for (uint32_t own = corner - corner % 3, i = 0; i < 3; i++) {
        face.facing = vec_add(face.facing, vec_load(s->quadrics.facings[s->wedges[own + i]]));
        face.on_border += s->points[s->topology.corners[own + i].point].pinned;
    }
    double before = lod_border_defect(s->border, &face);
    face.corners[0] = position;
    return lod_border_defect(s->border, &face) > before;
}

bool lod_damages_border(const lod_collapse_mesh *s, const lod_edge *e, vec position) {
    return s->border && any_moved_triangle(s, e, position, damages_border_triangle);
}
