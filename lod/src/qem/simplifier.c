#include "qem/simplifier.h"

#include "mesh/components.h"
#include "mesh/model.h"
#include "qem/collapse_validity.h"
#include "qem/edge_heap.h"

#define RETRY_SHARE 0.9      /* Refused edges get another chance each time the triangles fall to this share. */
#define CROSSING_PENALTY 4.0 /* Crossing a feature counts as twice the distance. */
#define FORCING_REACH 2.0    /* In root mean square errors, of which the greatest error is three or four. */

/* Where the merged point goes. An edge whose placement folds a triangle tries the next. */
typedef enum placement {
    PLACE_OPTIMAL,
    PLACE_AT_FIRST,
    PLACE_AT_SECOND,
    PLACE_ACROSS
} placement;

typedef struct simplifier {
    lod_collapse_mesh mesh;
    lod_components components; /* None for a mesh of one component. */
    lod_edge_heap heap;
    lod_edge_heap refused; /* Their costs are their reaches. */
} simplifier;

static vec position_of(const simplifier *s, uint32_t point) {
    return vec_load(s->mesh.topology.points[point].position);
}

static bool may_place(const simplifier *s, const lod_edge *e, placement place) {
    if (place == PLACE_ACROSS)
        return s->mesh.points[e->merge.points[0]].kind != LOD_POINT_FREE ||
               s->mesh.points[e->merge.points[1]].kind != LOD_POINT_FREE;
    return (place == PLACE_AT_FIRST || lod_end_may_move(&s->mesh, e, 0)) &&
           (place == PLACE_AT_SECOND || lod_end_may_move(&s->mesh, e, 1));
}

static double cost_at(const simplifier *s, const lod_edge *e, placement place, float position[3]) {
    vec first = position_of(s, e->merge.points[0]), second = position_of(s, e->merge.points[1]);
    bool optimize = place == PLACE_OPTIMAL || place == PLACE_ACROSS;
    vec p = optimize ? vec_middle(first, second) : place == PLACE_AT_FIRST ? first : second;
    double cost = lod_collapse_cost(&s->mesh.quadrics, &e->merge, optimize, &p);
    vec_store(p, position);
    return place == PLACE_ACROSS ? CROSSING_PENALTY * cost : cost;
}

static lod_candidate candidate_of(const simplifier *s, const lod_edge *e, uint32_t place, double cost) {
    return (lod_candidate){.cost = (float)cost,
                           .ends = {e->merge.points[0], e->merge.points[1]},
                           .stamp = s->mesh.progressive->last_step & 0x3fffffffu,
                           .placement = place & 3u};
}

/* Queues the edge at its first allowed placement from `place` on. Returns whether there was one. */
static bool offer(simplifier *s, const lod_edge *e, uint32_t place) {
    if (s->mesh.points[e->merge.points[0]].pinned || s->mesh.points[e->merge.points[1]].pinned)
        return false;
    while (place <= PLACE_ACROSS && !may_place(s, e, (placement)place))
        place++;
    if (place > PLACE_ACROSS || !e->face_count)
        return false;
    float position[3];
    lod_edge_heap_push(&s->heap, candidate_of(s, e, place, cost_at(s, e, (placement)place, position)));
    return true;
}

/* Queues the edges from a point to its neighbours numbered `lowest` or more. */
static lod_status offer_edges(simplifier *s, uint32_t point, uint32_t lowest) {
    lod_status status = lod_find_one_ring(&s->mesh, point);
    for (size_t i = 0; status == LOD_OK && i < s->mesh.ring.count; i++)
        if (s->mesh.ring.items[i].merge.points[1] >= lowest)
            offer(s, &s->mesh.ring.items[i], PLACE_OPTIMAL);
    return status;
}

static bool is_current(const void *context, const lod_candidate *candidate) {
    const lod_point_state *points = ((const simplifier *)context)->mesh.points;
    return points[candidate->ends[0]].changed <= candidate->stamp &&
           points[candidate->ends[1]].changed <= candidate->stamp;
}

static lod_status collapse(simplifier *s, const lod_edge *e, const float position[3], bool crossing) {
    lod_status status = lod_edge_collapse(&s->mesh, e, position, crossing);
    return status == LOD_OK ? offer_edges(s, e->merge.points[0], 0) : status;
}

/* How far the surface may move if the edge collapses although it is invalid, in model units. Quadrics cannot tell: they
 * know nothing of a point that loses its last triangle, or of the gap that a component leaves. */
static double reach_of(const simplifier *s, const lod_edge *e) {
    const lod_point *points = s->mesh.topology.points;
    const uint32_t *ends = e->merge.points;
    vec first = position_of(s, ends[0]), second = position_of(s, ends[1]);
    double reach2 = vec_distance2(first, second);
    bool bare = points[ends[0]].corner_count + points[ends[1]].corner_count == 2 * e->face_count, all_bare = bare;
    for (uint32_t face = 0; face < e->face_count && face < 2; face++) {
        bool doubled = e->face_count > 1 && e->apexes[0] == e->apexes[1];
        bool apex_bare = points[e->apexes[face]].corner_count <= (doubled ? e->face_count : 1);
        if (bare || apex_bare)
            reach2 = greater(reach2, vec_distance2(position_of(s, e->apexes[face]), vec_middle(first, second)));
        all_bare = all_bare && apex_bare;
    }
    return greater(sqrt(reach2), all_bare && s->components.count
                                     ? s->components.removal_errors[s->components.of_vertex[ends[0]]]
                                     : 0);
}

static lod_status try_candidate(simplifier *s, lod_candidate candidate) {
    lod_edge e = lod_find_edge(&s->mesh, candidate.ends[0], candidate.ends[1]);
    if (!e.face_count)
        return LOD_OK;
    placement place = (placement)candidate.placement;
    if (lod_link_condition_holds(&s->mesh, &e)) {
        bool crossing = place == PLACE_ACROSS,
             allowed = crossing || (may_place(s, &e, place) && !lod_merges_lines(&s->mesh, &e));
        float position[3];
        cost_at(s, &e, place, position);
        if (allowed && !lod_folds_triangles(&s->mesh, &e, vec_load(position)) &&
            !lod_damages_border(&s->mesh, &e, vec_load(position)))
            return collapse(s, &e, position, crossing);
        if (offer(s, &e, allowed ? candidate.placement + 1u : PLACE_ACROSS))
            return LOD_OK;
    }
    lod_edge_heap_push(&s->refused, candidate_of(s, &e, PLACE_ACROSS, reach_of(s, &e)));
    return LOD_OK;
}

static lod_status force_candidate(simplifier *s, lod_candidate candidate) {
    lod_edge e = lod_find_edge(&s->mesh, candidate.ends[0], candidate.ends[1]);
    if (!e.face_count || s->mesh.topology.triangle_count < e.face_count + LOD_MIN_TRIANGLES)
        return LOD_OK;
    lod_candidate present = candidate_of(s, &e, PLACE_ACROSS, reach_of(s, &e));
    if (present.cost > candidate.cost) { /* Its neighbours have lost triangles. */
        lod_edge_heap_push(&s->refused, present);
        return LOD_OK;
    }
    float position[3];
    cost_at(s, &e, PLACE_ACROSS, position);
    vec first = position_of(s, candidate.ends[0]), second = position_of(s, candidate.ends[1]);
    if (vec_distance2(vec_load(position), vec_middle(first, second)) > vec_distance2(first, second))
        vec_store(vec_middle(first, second), position);
    const vec places[] = {vec_load(position), vec_middle(first, second), first, second};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        vec_store(places[i], position);
        if (!lod_damages_border(&s->mesh, &e, vec_load(position)))
            return collapse(s, &e, position, true);
    }
    return LOD_OK;
}

/* A refusal depends on the neighbours too, and they may have changed since. */
static void retry_refused(simplifier *s) {
    lod_edge_heap_filter(&s->heap, is_current, s);
    for (size_t i = 0; i < s->refused.count; i++) {
        const lod_candidate *candidate = &s->refused.items[i];
        if (is_current(s, candidate)) {
            lod_edge e = lod_find_edge(&s->mesh, candidate->ends[0], candidate->ends[1]);
            offer(s, &e, PLACE_OPTIMAL);
        }
    }
    s->refused.count = 0;
}

/* A mesh of one component may be wanted watertight and manifold, so it keeps its holes until they hold back much of
 * it. */
static bool must_force(const simplifier *s) {
    const lod_candidate *next = s->heap.items;
    if (!s->heap.count || !s->refused.count)
        return !s->heap.count;
    return (s->components.count || 2 * s->refused.count >= s->mesh.topology.triangle_count) && is_current(s, next) &&
           s->refused.items->cost <= FORCING_REACH * lod_quadrics_distance(&s->mesh.quadrics, next->ends, next->cost);
}

static lod_status collapse_all(simplifier *s) {
    const lod_topology *topology = &s->mesh.topology;
    lod_status status = LOD_OK;
    for (uint32_t before = LOD_NONE; topology->triangle_count < before;) {
        before = topology->triangle_count;
        retry_refused(s);
        while (status == LOD_OK && s->heap.count + s->refused.count &&
               topology->triangle_count >= RETRY_SHARE * before) {
            bool forced = must_force(s);
            lod_candidate candidate = lod_edge_heap_pop(forced ? &s->refused : &s->heap);
            if (is_current(s, &candidate))
                status = forced ? force_candidate(s, candidate) : try_candidate(s, candidate);
        }
    }
    return s->heap.failed || s->refused.failed ? LOD_NO_MEMORY : status;
}

lod_status lod_qem_simplify(const lod_model *model, const lod_allocator *allocator, float normal_weight,
                            lod_progressive *progressive) {
    simplifier s = {.heap.allocator = allocator, .refused.allocator = allocator};
    lod_pool pool = lod_pool_create(allocator);
    lod_status status = lod_progressive_create(&model->mesh, allocator, progressive);
    if (status == LOD_OK && model->component_count > 1)
        status = lod_components_find(&pool, &model->mesh, &s.components);
    if (status == LOD_OK)
        status = lod_collapse_mesh_create(&pool, model, normal_weight, progressive, &s.mesh);
    for (uint32_t point = 0; status == LOD_OK && point < model->mesh.vertex_count; point++)
        status = offer_edges(&s, point, point);
    if (status == LOD_OK)
        status = collapse_all(&s);
    lod_release(allocator, s.mesh.ring.items);
    lod_release(allocator, s.heap.items);
    lod_release(allocator, s.refused.items);
    return lod_pool_finish(&pool, status);
}
