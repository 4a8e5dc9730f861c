#include "qem/simplifier.h"

#include "mesh/components.h"
#include "mesh/model.h"
#include "qem/clearance.h"
#include "qem/collapse_validity.h"
#include "qem/edge_heap.h"

#define RETRY_SHARE 0.9      /* Refused edges get another chance each time the triangles fall to this share. */
#define RENEWAL_SHARE 0.5    /* And at this share, the quadrics are summed again. */
#define CROSSING_PENALTY 1.2 /* Beyond what the constraints count. */
#define SEAM_PENALTY 4.0     /* Crossing a seam tears a texture, and counts as twice the distance. */
#define LAYER_PENALTY 16.0   /* Going through a layer counts as four times the distance. */
#define FORCING_REACH 2.0    /* In root mean square errors, of which the greatest error is three or four. */
#define HUB_DELAY 0.005      /* An edge at a hub waits until the error is this share of the fan's width. */

enum {
    HUB_CORNERS = 64 /* Trying an edge at the hub of a fan takes time for the whole fan, so its rim goes first. */
};

/* Where the merged point goes. An edge whose placement folds a triangle tries the next. */
typedef enum placement {
    PLACE_OPTIMAL,
    PLACE_AT_FIRST,
    PLACE_AT_SECOND,
    PLACE_ACROSS
} placement;

typedef struct simplifier {
    lod_collapse_mesh mesh;
    uint32_t target;           /* Triangles. */
    bool *held;                /* For each component of a piece: it has a lock. NULL without locks. */
    lod_components components; /* None for a mesh of one component. */
    lod_edge_heap heap;
    lod_edge_heap refused; /* Their costs are their reaches. */
} simplifier;

static vec position_of(const simplifier *s, uint32_t point) {
    return vec_load(s->mesh.topology.points[point].position);
}

static bool may_place(const simplifier *s, const lod_edge *e, placement place) {
    if (s->mesh.points[e->merge.points[0]].locked && place != PLACE_AT_FIRST)
        return place == PLACE_ACROSS;
    if (place == PLACE_ACROSS) /* Forced collapses leave non-manifold edges between points that are on no line. */
        return !e->regular || s->mesh.points[e->merge.points[0]].kind != LOD_POINT_FREE ||
               s->mesh.points[e->merge.points[1]].kind != LOD_POINT_FREE;
    return (place == PLACE_AT_FIRST || lod_end_may_move(&s->mesh, e, 0)) &&
           (place == PLACE_AT_SECOND || lod_end_may_move(&s->mesh, e, 1));
}

static double cost_at(const simplifier *s, const lod_edge *e, placement place, float position[3]) {
    vec first = position_of(s, e->merge.points[0]), second = position_of(s, e->merge.points[1]);
    bool locked = s->mesh.points[e->merge.points[0]].locked,
         optimize = !locked && (place == PLACE_OPTIMAL || place == PLACE_ACROSS);
    vec p = optimize ? vec_middle(first, second) : locked || place == PLACE_AT_FIRST ? first : second;
    const lod_quadrics *quadrics = &s->mesh.quadrics;
    double cost = lod_collapse_cost(quadrics, &e->merge, optimize, &p);
    if (s->mesh.clearances &&
        lod_edge_is_layered(&s->mesh, e, lod_quadrics_distance(quadrics, e->merge.points, cost))) {
        vec clear = p;
        if (!lod_keep_clear(&s->mesh, e, &clear) || (locked && vec_distance2(clear, p) > 0)) {
            cost *= LAYER_PENALTY;
        } else if (vec_distance2(clear, p) > 0) {
            p = clear;
            cost = lod_collapse_cost(quadrics, &e->merge, false, &p);
        }
    }
    vec_store(p, position);
    if (place != PLACE_ACROSS)
        return cost;
    return cost * (s->mesh.points[e->merge.points[0]].on_seam || s->mesh.points[e->merge.points[1]].on_seam
                       ? SEAM_PENALTY
                       : CROSSING_PENALTY);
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
    if (s->mesh.points[e->merge.points[1]].locked) {
        lod_edge turned = lod_find_edge(&s->mesh, e->merge.points[1], e->merge.points[0]);
        return !s->mesh.points[e->merge.points[0]].locked && offer(s, &turned, place);
    }
    while (place <= PLACE_ACROSS && !may_place(s, e, (placement)place))
        place++;
    if (place > PLACE_ACROSS || !e->face_count)
        return false;
    float position[3];
    double cost = cost_at(s, e, (placement)place, position);
    const uint32_t *ends = e->merge.points;
    const lod_point *points = s->mesh.topology.points;
    if (points[ends[0]].corner_count > HUB_CORNERS || points[ends[1]].corner_count > HUB_CORNERS)
        cost = greater(cost, lod_quadrics_cost_of_share(&s->mesh.quadrics, ends, HUB_DELAY));
    lod_edge_heap_push(&s->heap, candidate_of(s, e, place, cost));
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
    if (s->mesh.clearances)
        lod_use_clearance(&s->mesh, e, vec_load(position));
    lod_status status = lod_edge_collapse(&s->mesh, e, position, crossing);
    return status == LOD_OK ? offer_edges(s, e->merge.points[0], 0) : status;
}

static uint32_t faces_at(const simplifier *s, uint32_t point) {
    const lod_topology *topology = &s->mesh.topology;
    if (!topology->twins)
        return topology->points[point].corner_count;
    uint32_t count = 0;
    LOD_EACH_FRONT_CORNER (corner, topology, point)
        count++;
    return count;
}

/* How far the surface may move if the edge collapses although it is invalid, in model units. Quadrics cannot tell: they
 * know nothing of a point that loses its last triangle, or of the gap that a component leaves. */
static double reach_of(const simplifier *s, const lod_edge *e) {
    const uint32_t *ends = e->merge.points;
    vec first = position_of(s, ends[0]), second = position_of(s, ends[1]);
    double reach2 = vec_distance2(first, second);
    bool bare = faces_at(s, ends[0]) + faces_at(s, ends[1]) == 2 * e->face_count, all_bare = bare;
    /* A tetrahedron goes whole, since a flat one cannot be seen edge on. */
    bool flattens = faces_at(s, ends[0]) <= 3 && faces_at(s, ends[1]) <= 3;
    for (uint32_t face = 0; face < e->face_count && face < 2; face++) {
        bool doubled = e->face_count > 1 && e->apexes[0] == e->apexes[1];
        bool apex_bare = faces_at(s, e->apexes[face]) <= (doubled ? e->face_count : 1);
        if (bare || apex_bare)
            reach2 = greater(reach2, vec_distance2(position_of(s, e->apexes[face]), vec_middle(first, second)));
        all_bare = all_bare && apex_bare;
        flattens = flattens && faces_at(s, e->apexes[face]) == 3;
    }
    return greater(sqrt(reach2), (all_bare || flattens) && s->components.count
                                     ? s->components.removal_errors[s->components.of_vertex[ends[0]]]
                                     : 0);
}

static void note_error(simplifier *s, double error) {
    s->mesh.estimate = greater(s->mesh.estimate, error);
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
        double cost = cost_at(s, &e, place, position);
        if (s->mesh.clearances && (float)cost > 2 * candidate.cost) { /* Clearance depends on the neighbours too. */
            lod_edge_heap_push(&s->heap, candidate_of(s, &e, place, cost));
            return LOD_OK;
        }
        if (allowed && !lod_folds_triangles(&s->mesh, &e, vec_load(position)) &&
            !lod_damages_border(&s->mesh, &e, vec_load(position))) {
            note_error(s, lod_quadrics_distance(&s->mesh.quadrics, e.merge.points, cost));
            return collapse(s, &e, position, crossing);
        }
        if (offer(s, &e, allowed ? candidate.placement + 1u : PLACE_ACROSS))
            return LOD_OK;
    }
    lod_edge_heap_push(&s->refused, candidate_of(s, &e, PLACE_ACROSS, reach_of(s, &e)));
    return LOD_OK;
}

/* Twins included. */
static uint32_t faces_on(const simplifier *s, const lod_edge *e) {
    const lod_topology *topology = &s->mesh.topology;
    if (!topology->twins)
        return e->face_count;
    uint32_t count = 0;
    LOD_EACH_CORNER (corner, topology, e->merge.points[0])
        count += lod_topology_neighbour(topology, corner, 1) == e->merge.points[1] ||
                 lod_topology_neighbour(topology, corner, 2) == e->merge.points[1];
    return count;
}

static lod_status force_candidate(simplifier *s, lod_candidate candidate) {
    lod_edge e = lod_find_edge(&s->mesh, candidate.ends[0], candidate.ends[1]);
    if (!e.face_count || s->mesh.topology.triangle_count < faces_on(s, &e) + LOD_MIN_TRIANGLES)
        return LOD_OK;
    lod_candidate present = candidate_of(s, &e, PLACE_ACROSS, reach_of(s, &e));
    if (present.cost > candidate.cost) { /* Its neighbours have lost triangles. */
        lod_edge_heap_push(&s->refused, present);
        return LOD_OK;
    }
    /* What goes on beyond a piece is better left for a larger one than wrecked. */
    if (s->held && s->held[s->components.count ? s->components.of_vertex[candidate.ends[0]] : 0] &&
        present.cost > 2 * FORCING_REACH * s->mesh.estimate)
        return LOD_OK;
    note_error(s, present.cost / (2 * FORCING_REACH));
    float position[3];
    cost_at(s, &e, PLACE_ACROSS, position);
    if (s->mesh.points[candidate.ends[0]].locked)
        return lod_damages_border(&s->mesh, &e, vec_load(position)) ? LOD_OK : collapse(s, &e, position, true);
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

/* The cheapest edges are all over a large mesh, so each would otherwise start by waiting for memory. */
static void prefetch_next(const simplifier *s) {
    const lod_topology *topology = &s->mesh.topology;
    for (size_t i = 0; i < 5 && i < s->heap.count; i++) {
        for (const uint32_t *end = s->heap.items[i].ends; end < s->heap.items[i].ends + 2; end++) {
            LOD_PREFETCH(&s->mesh.points[*end]);
            LOD_PREFETCH(&topology->points[*end]);
            if (i > 0 || topology->points[*end].first_corner == LOD_NONE)
                continue;
            LOD_PREFETCH(&topology->corners[topology->points[*end].first_corner]);
            lod_quadrics_prefetch(&s->mesh.quadrics, *end, *end);
        }
    }
}

static lod_status offer_all(simplifier *s) {
    lod_status status = LOD_OK;
    s->heap.count = s->refused.count = 0;
    for (uint32_t point = 0; status == LOD_OK && point < s->mesh.progressive->full->vertex_count; point++)
        if (s->mesh.topology.points[point].corner_count)
            status = offer_edges(s, point, point);
    return status;
}

static lod_status collapse_all(simplifier *s) {
    const lod_topology *topology = &s->mesh.topology;
    lod_status status = offer_all(s);
    uint32_t summed = topology->triangle_count;
    for (uint32_t before = LOD_NONE;
         status == LOD_OK && topology->triangle_count < before && topology->triangle_count > s->target;) {
        before = topology->triangle_count;
        if (before < RENEWAL_SHARE * summed) {
            summed = before;
            status = lod_collapse_mesh_renew(&s->mesh);
            status = status == LOD_OK ? offer_all(s) : status;
        } else {
            retry_refused(s);
        }
        while (status == LOD_OK && s->heap.count + s->refused.count &&
               topology->triangle_count >= RETRY_SHARE * before && topology->triangle_count > s->target) {
            bool forced = must_force(s);
            lod_candidate candidate = lod_edge_heap_pop(forced ? &s->refused : &s->heap);
            prefetch_next(s);
            if (is_current(s, &candidate))
                status = forced ? force_candidate(s, candidate) : try_candidate(s, candidate);
        }
    }
    return s->heap.failed || s->refused.failed ? LOD_NO_MEMORY : status;
}

static lod_status find_components(simplifier *s, lod_pool *pool, const lod_qem_def *def, const lod_mesh *mesh) {
    if (def->model->component_count > 1 && lod_components_find(pool, mesh, &s->components) != LOD_OK)
        return LOD_NO_MEMORY;
    s->held = def->locked ? lod_pool_take(pool, (size_t)s->components.count + 1, sizeof *s->held) : NULL;
    for (uint32_t v = 0; s->held && v < mesh->vertex_count; v++)
        s->held[s->components.count ? s->components.of_vertex[v] : 0] |= def->locked[v];
    return pool->failed ? LOD_NO_MEMORY : LOD_OK;
}

lod_status lod_qem_simplify(const lod_qem_def *def, const lod_allocator *allocator, lod_progressive *progressive) {
    const lod_mesh *mesh = def->piece ? def->piece : &def->model->mesh;
    simplifier s = {.target = def->triangles, .heap.allocator = allocator, .refused.allocator = allocator};
    lod_pool pool = lod_pool_create(allocator);
    lod_status status = lod_progressive_create(mesh, allocator, progressive);
    if (status == LOD_OK)
        status = find_components(&s, &pool, def, mesh);
    if (status == LOD_OK)
        status = lod_collapse_mesh_create(&pool, def, progressive, &s.mesh);
    if (status == LOD_OK)
        status = collapse_all(&s);
    lod_release(allocator, s.mesh.ring.items);
    lod_release(allocator, s.heap.items);
    lod_release(allocator, s.refused.items);
    return lod_pool_finish(&pool, status);
}
