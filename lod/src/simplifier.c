#include "simplifier.h"

#include <string.h>

#include "metric.h"
#include "model.h"
#include "queue.h"

#define MIN_TURN_COSINE 0.3   /* A face may turn by about 72 degrees in one collapse, */
#define MIN_FACING_COSINE 0.5 /* and lean 60 degrees from the surface that it stands for. */
#define MIN_THICKNESS 1e-3    /* A triangle's height over its longest edge; thinner ones have no reliable normal. */
#define RETRY_SHARE 0.9       /* Refused edges get another chance each time the triangles fall to this share. */

typedef enum point_kind {
    POINT_FREE,
    POINT_ON_LINE,
    POINT_FIXED
} point_kind;

/* Where the merged point goes. An edge whose best placement folds a triangle tries the next. */
typedef enum placement {
    PLACE_OPTIMAL,
    PLACE_AT_FIRST,
    PLACE_AT_SECOND
} placement;

typedef struct point_state {
    uint32_t changed; /* The last step that touched it. */
    uint32_t mark;    /* Equal to the simplifier's while the point is in the set being gathered. */
    point_kind kind;
} point_state;

typedef struct simplifier {
    lod_progressive *record;
    lod_topology topology;
    lod_metric metric;
    point_state *points;
    uint32_t *wedges;   /* For each corner; numbered as the full mesh's vertices. */
    uint32_t *vertices; /* For each wedge: its present vertex in the record. */
    uint32_t mark;
    lod_queue queue, refused;
} simplifier;

typedef struct edge {
    lod_merge merge;
    uint32_t face_count;
    uint32_t corners[2]; /* At the first end, in the first two faces. */
    uint32_t apexes[2];  /* Those faces' third points. */
    bool regular;        /* One face, or two that agree on which side is out. */
    bool feature;
} edge;

static edge find_edge(const simplifier *s, uint32_t first, uint32_t second) {
    const lod_topology *topology = &s->topology;
    edge e = {.merge.points = {first, second}};
    /* Walk the shorter fan: a cone's apex can have thousands of corners. */
    uint32_t from = topology->points[second].corner_count < topology->points[first].corner_count;
    uint32_t turns = 0;
    LOD_EACH_CORNER (corner, topology, e.merge.points[from]) {
        for (uint32_t turn = 1; turn <= 2; turn++) {
            if (lod_topology_neighbour(topology, corner, turn) != e.merge.points[!from])
                continue;
            uint32_t face = e.face_count++, other = lod_corner_turn(corner, turn);
            if (face >= 2)
                continue;
            e.corners[face] = from ? other : corner;
            e.apexes[face] = lod_topology_neighbour(topology, corner, 3 - turn);
            e.merge.wedges[face][from] = s->wedges[corner];
            e.merge.wedges[face][!from] = s->wedges[other];
            turns += turn;
        }
    }
    bool seam = e.face_count == 2 && memcmp(e.merge.wedges[0], e.merge.wedges[1], sizeof e.merge.wedges[0]) != 0;
    e.regular = e.face_count == 1 || (e.face_count == 2 && turns == 3);
    e.feature = seam || e.face_count != 2 || !e.regular;
    e.merge.side_count = seam ? 2 : 1;
    return e;
}

/* Whether the point was not yet in the set that the last ++mark began. */
static bool add_to_set(simplifier *s, uint32_t point) {
    bool added = s->points[point].mark != s->mark;
    s->points[point].mark = s->mark;
    return added;
}

static void classify_point(simplifier *s, uint32_t point) {
    uint32_t features = 0;
    bool regular = true;
    s->mark++;
    LOD_EACH_CORNER (corner, &s->topology, point) {
        for (uint32_t turn = 1; turn <= 2; turn++) {
            uint32_t other = lod_topology_neighbour(&s->topology, corner, turn);
            edge e = find_edge(s, point, other);
            if (e.feature && turn == 1)
                lod_metric_hold_edge(&s->metric, &s->topology, corner);
            features += add_to_set(s, other) && e.feature;
            regular = regular && e.regular;
        }
    }
    if (regular && features == 0)
        s->points[point].kind = POINT_FREE;
    else
        s->points[point].kind = regular && features == 2 ? POINT_ON_LINE : POINT_FIXED;
}

static bool may_place(const simplifier *s, const edge *e, placement place) {
    bool moves[2];
    for (int end = 0; end < 2; end++) {
        point_kind kind = s->points[e->merge.points[end]].kind;
        moves[end] = kind == POINT_FREE || (kind == POINT_ON_LINE && e->feature);
    }
    if (place == PLACE_OPTIMAL)
        return moves[0] && moves[1];
    return place == PLACE_AT_FIRST ? moves[1] : moves[0];
}

static double cost_at(const simplifier *s, const edge *e, placement place, float position[3]) {
    vec first = vec_load(s->topology.points[e->merge.points[0]].position);
    vec second = vec_load(s->topology.points[e->merge.points[1]].position);
    vec p = vec_middle(first, second);
    if (place != PLACE_OPTIMAL)
        p = place == PLACE_AT_FIRST ? first : second;
    double cost = lod_metric_cost(&s->metric, &e->merge, place == PLACE_OPTIMAL, &p);
    vec_store(p, position);
    return cost;
}

/* Queues the edge at its first allowed placement from `place` on. Returns whether there was one. */
static bool offer(simplifier *s, const edge *e, uint32_t place) {
    while (place <= PLACE_AT_SECOND && !may_place(s, e, (placement)place))
        place++;
    if (place > PLACE_AT_SECOND || !e->regular)
        return false;
    float position[3];
    lod_queue_push(&s->queue, (lod_candidate){.cost = (float)cost_at(s, e, (placement)place, position),
                                              .ends = {e->merge.points[0], e->merge.points[1]},
                                              .stamp = s->record->last_step & 0x3fffffffu,
                                              .placement = place & 3u});
    return true;
}

/* Queues the edges from a point to its neighbours numbered `lowest` or more. */
static void offer_edges(simplifier *s, uint32_t point, uint32_t lowest) {
    s->mark++;
    LOD_EACH_CORNER (corner, &s->topology, point) {
        for (uint32_t turn = 1; turn <= 2; turn++) {
            uint32_t other = lod_topology_neighbour(&s->topology, corner, turn);
            if (other >= lowest && add_to_set(s, other)) {
                edge e = find_edge(s, point, other);
                offer(s, &e, PLACE_OPTIMAL);
            }
        }
    }
}

static bool is_current(const void *context, const lod_candidate *candidate) {
    const simplifier *s = context;
    return s->points[candidate->ends[0]].changed <= candidate->stamp &&
           s->points[candidate->ends[1]].changed <= candidate->stamp;
}

/* The link condition (Dey et al. 1999), extended so that no two feature edges merge. */
static bool keeps_topology(simplifier *s, const edge *e) {
    const lod_topology *topology = &s->topology;
    uint32_t first = e->merge.points[0], second = e->merge.points[1];
    if (e->face_count == 2 && e->apexes[0] == e->apexes[1])
        return false;
    for (uint32_t face = 0; face < e->face_count; face++)
        if (s->points[e->apexes[face]].kind != POINT_FREE && find_edge(s, first, e->apexes[face]).feature &&
            find_edge(s, second, e->apexes[face]).feature)
            return false;
    uint32_t shared = 0, spanning = 0;
    s->mark++;
    for (int end = 0; end < 2; end++) {
        LOD_EACH_CORNER (corner, topology, e->merge.points[end]) {
            uint32_t a = lod_topology_neighbour(topology, corner, 1), b = lod_topology_neighbour(topology, corner, 2);
            spanning += e->face_count == 2 &&
                        ((a == e->apexes[0] && b == e->apexes[1]) || (a == e->apexes[1] && b == e->apexes[0]));
            for (int i = 0; i < 2; i++) {
                point_state *neighbour = &s->points[i ? b : a];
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

/* Whether moving this corner to `position` folds its triangle, or makes it a sliver. One that is bad already may
 * change as long as it gets no worse. */
static bool spoils_triangle(const simplifier *s, uint32_t corner, vec position) {
    vec before[3];
    lod_topology_positions(&s->topology, corner, before);
    if (vec_distance2(before[0], position) == 0)
        return false;
    const vec after[3] = {position, before[1], before[2]};
    vec old_normal = triangle_normal(before), new_normal = triangle_normal(after);
    double old_area = vec_length(old_normal), new_area = vec_length(new_normal);
    if (new_area == 0 || vec_dot(old_normal, new_normal) < MIN_TURN_COSINE * old_area * new_area)
        return true;
    double new_thickness = thickness(after, new_area);
    if (new_thickness < MIN_THICKNESS && new_thickness < thickness(before, old_area))
        return true;
    /* Many small turns add up, so the face is also held against the original surface. */
    vec facing = {0};
    for (uint32_t turn = 0; turn < 3; turn++)
        facing = vec_add(facing, lod_metric_facing(&s->metric, s->wedges[lod_corner_turn(corner, turn)]));
    double lean = vec_dot(new_normal, facing) / new_area;
    return lean < MIN_FACING_COSINE * vec_length(facing) && lean * old_area < vec_dot(old_normal, facing);
}

static bool spoils_fan(const simplifier *s, const edge *e, vec position) {
    for (int end = 0; end < 2; end++) {
        uint32_t other = e->merge.points[!end];
        LOD_EACH_CORNER (corner, &s->topology, e->merge.points[end]) {
            if (lod_topology_neighbour(&s->topology, corner, 1) != other &&
                lod_topology_neighbour(&s->topology, corner, 2) != other && spoils_triangle(s, corner, position))
                return true;
        }
    }
    return false;
}

/* Gives a wedge a new vertex at `position`, as the next of `step`'s. */
static void renew_wedge(simplifier *s, uint32_t wedge, const float position[3], lod_step *step) {
    lod_progressive *record = s->record;
    uint32_t made = step->vertex_count++;
    record->vertices[made] = record->vertices[s->vertices[wedge]];
    memcpy(record->vertices[made].position, position, sizeof record->vertices[made].position);
    record->successors[s->vertices[wedge]] = made;
    s->vertices[wedge] = made;
}

/* Joins the wedges on each side of the edge, and moves every wedge at its ends to `position`. */
static void merge_wedges(simplifier *s, const edge *e, const float position[3], lod_step *step) {
    uint32_t first_new = step->vertex_count, joined[2] = {0};
    for (uint32_t side = 0; side < e->merge.side_count; side++) {
        /* Read again from the corners: where a seam ends, the first side's join has renamed one of these. */
        uint32_t corner = e->corners[side], kept = s->wedges[corner];
        uint32_t turn = lod_topology_neighbour(&s->topology, corner, 1) == e->merge.points[1] ? 1 : 2;
        uint32_t removed = s->wedges[lod_corner_turn(corner, turn)];
        if (side == 1 && removed == joined[0]) {
            removed = kept;
            kept = joined[0];
        }
        if (s->vertices[kept] < first_new)
            renew_wedge(s, kept, position, step);
        joined[side] = kept;
        lod_metric_merge_wedges(&s->metric, kept, removed);
        lod_metric_fit(&s->metric, kept, &s->record->vertices[s->vertices[kept]]);
        s->record->successors[s->vertices[removed]] = s->vertices[kept];
        for (int end = 0; end < 2; end++)
            LOD_EACH_CORNER (at, &s->topology, e->merge.points[end])
                s->wedges[at] = s->wedges[at] == removed ? kept : s->wedges[at];
    }
    for (int end = 0; end < 2; end++)
        LOD_EACH_CORNER (at, &s->topology, e->merge.points[end])
            if (s->vertices[s->wedges[at]] < first_new)
                renew_wedge(s, s->wedges[at], position, step);
}

static lod_status collapse(simplifier *s, const edge *e, const float position[3]) {
    lod_progressive *record = s->record;
    uint32_t kept = e->merge.points[0], removed = e->merge.points[1];
    if (lod_progressive_reserve(record, s->topology.points[kept].corner_count +
                                            s->topology.points[removed].corner_count) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_step step = {kept, removed, record->steps[record->last_step].vertex_count, 0};
    merge_wedges(s, e, position, &step);
    for (uint32_t face = 0; face < e->face_count; face++)
        record->last_steps[e->corners[face] / 3] = record->last_step;
    lod_metric_merge_points(&s->metric, kept, removed);
    lod_topology_collapse(&s->topology, kept, removed, position);
    step.triangle_count = s->topology.triangle_count;
    record->steps[++record->last_step] = step;
    s->points[kept].changed = s->points[removed].changed = record->last_step;
    if (s->points[removed].kind > s->points[kept].kind)
        s->points[kept].kind = s->points[removed].kind;
    offer_edges(s, kept, 0);
    return LOD_OK;
}

static lod_status try_candidate(simplifier *s, lod_candidate candidate) {
    edge e = find_edge(s, candidate.ends[0], candidate.ends[1]);
    placement place = (placement)candidate.placement;
    if (e.regular && may_place(s, &e, place) && keeps_topology(s, &e)) {
        float position[3];
        cost_at(s, &e, place, position);
        if (!spoils_fan(s, &e, vec_load(position)))
            return collapse(s, &e, position);
        if (offer(s, &e, candidate.placement + 1u))
            return LOD_OK;
    }
    lod_queue_push(&s->refused, candidate);
    return LOD_OK;
}

/* A refusal depends on the neighbours too, and they may have changed since. */
static void retry_refused(simplifier *s) {
    lod_queue_filter(&s->queue, is_current, s);
    for (size_t i = 0; i < s->refused.count; i++) {
        const lod_candidate *candidate = &s->refused.items[i];
        if (is_current(s, candidate)) {
            edge e = find_edge(s, candidate->ends[0], candidate->ends[1]);
            offer(s, &e, PLACE_OPTIMAL);
        }
    }
    s->refused.count = 0;
}

static lod_status collapse_all(simplifier *s) {
    lod_status status = LOD_OK;
    for (uint32_t before = LOD_NONE; s->topology.triangle_count < before;) {
        before = s->topology.triangle_count;
        retry_refused(s);
        while (status == LOD_OK && s->queue.count && s->topology.triangle_count >= RETRY_SHARE * before) {
            lod_candidate candidate = lod_queue_pop(&s->queue);
            if (is_current(s, &candidate))
                status = try_candidate(s, candidate);
        }
    }
    return s->queue.failed || s->refused.failed ? LOD_NO_MEMORY : status;
}

static lod_status prepare(simplifier *s, lod_pool *pool, const lod_model *model, float normal_weight) {
    const lod_mesh *mesh = &model->mesh;
    s->points = lod_pool_take(pool, mesh->vertex_count, sizeof *s->points);
    s->vertices = lod_pool_take(pool, mesh->vertex_count, sizeof *s->vertices);
    s->wedges = lod_pool_take(pool, mesh->index_count, sizeof *s->wedges);
    if (lod_topology_create(pool, mesh, &s->topology) != LOD_OK ||
        lod_metric_create(pool, model, &s->topology, normal_weight, &s->metric) != LOD_OK)
        return LOD_NO_MEMORY;
    memcpy(s->wedges, mesh->indices, mesh->index_count * sizeof *s->wedges);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        s->vertices[v] = v;
        classify_point(s, v);
    }
    for (uint32_t point = 0; point < mesh->vertex_count; point++)
        offer_edges(s, point, point);
    return LOD_OK;
}

lod_status lod_simplify(const lod_model *model, const lod_allocator *allocator, float normal_weight,
                        lod_progressive *progressive) {
    simplifier s = {.record = progressive, .queue.allocator = allocator, .refused.allocator = allocator};
    lod_pool pool = lod_pool_create(allocator);
    lod_status status = lod_progressive_create(&model->mesh, allocator, progressive);
    if (status == LOD_OK)
        status = prepare(&s, &pool, model, normal_weight);
    if (status == LOD_OK)
        status = collapse_all(&s);
    lod_queue_destroy(&s.queue);
    lod_queue_destroy(&s.refused);
    lod_pool_destroy(&pool);
    return status;
}
