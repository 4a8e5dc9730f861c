#include "qem/edge_collapse.h"

#include <string.h>

#include "mesh/doubled_faces.h"
#include "mesh/model.h"

#define FACET_WEIGHT 0.5  /* Hard edges of under 60 degrees that meet at a point are facets, and no lines. */
#define RENEWED_SHARE 0.6 /* Of the planes. The rest remember the full mesh, which limits the greatest error. */
#define LINE_SHARE 0.15   /* Less than that, since a coarser edge is longer, and its constraint goes with the square. */
#define SOFT_COSINE 0.9   /* A hard edge of under 25 degrees goes smooth once a collapse has crossed it. */
enum {
    MAX_SOFTENED = 16 /* Wedges at one point that are held against each other. */
};

/* Adds the face in which the edge runs from `corner`, at the end `from`, to the corner `turn` places on. */
static inline void add_face(const lod_collapse_mesh *s, uint32_t corner, uint32_t turn, uint32_t from, lod_edge *e) {
    uint32_t face = e->face_count++;
    if (face >= 2)
        return;
    e->apexes[face] = lod_topology_neighbour(&s->topology, corner, 3 - turn);
    e->merge.wedges[face][from] = s->wedges[corner];
    e->merge.wedges[face][!from] = s->wedges[lod_corner_turn(corner, turn)];
    e->turns += turn;
}

static inline void finish_edge(lod_edge *e) {
    bool seam = e->face_count >= 2 && memcmp(e->merge.wedges[0], e->merge.wedges[1], sizeof e->merge.wedges[0]) != 0;
    e->regular = e->face_count == 1 || (e->face_count == 2 && e->turns == 3);
    e->feature = seam || e->face_count != 2 || !e->regular;
    e->merge.side_count = seam ? 2 : 1;
}

lod_edge lod_find_edge(const lod_collapse_mesh *s, uint32_t first, uint32_t second) {
    const lod_topology *topology = &s->topology;
    lod_edge e = {.merge.points = {first, second}};
    /* Walk the shorter fan: a cone's apex can have thousands of corners. */
    uint32_t from = topology->points[second].corner_count < topology->points[first].corner_count;
    LOD_EACH_FRONT_CORNER (corner, topology, e.merge.points[from])
        for (uint32_t turn = 1; turn <= 2; turn++)
            if (lod_topology_neighbour(topology, corner, turn) == e.merge.points[!from])
                add_face(s, corner, turn, from, &e);
    finish_edge(&e);
    return e;
}

lod_status lod_find_one_ring(lod_collapse_mesh *s, uint32_t point) {
    if (!LOD_LIST_RESERVE(&s->progressive->pool.allocator, &s->ring,
                          2 * (size_t)s->topology.points[point].corner_count))
        return LOD_NO_MEMORY;
    uint32_t count = 0;
    s->mark++;
    LOD_EACH_FRONT_CORNER (corner, &s->topology, point) {
        for (uint32_t turn = 1; turn <= 2; turn++) {
            uint32_t other = lod_topology_neighbour(&s->topology, corner, turn);
            lod_point_state *state = &s->points[other];
            if (state->mark != s->mark) {
                state->mark = s->mark;
                state->ring_index = count;
                s->ring.items[count++] = (lod_edge){.merge.points = {point, other}};
                lod_quadrics_prefetch(&s->quadrics, other, s->wedges[lod_corner_turn(corner, turn)]);
            }
            add_face(s, corner, turn, 0, &s->ring.items[state->ring_index]);
        }
    }
    s->ring.count = count;
    for (uint32_t i = 0; i < count; i++)
        finish_edge(&s->ring.items[i]);
    return LOD_OK;
}

static lod_vertex *vertex_of(const lod_collapse_mesh *s, uint32_t wedge) {
    return &s->progressive->vertices[s->vertices[wedge]];
}

static bool is_seam(const lod_collapse_mesh *s, const lod_edge *e) {
    for (int end = 0; e->merge.side_count == 2 && end < 2; end++) {
        const lod_vertex *a = vertex_of(s, e->merge.wedges[0][end]), *b = vertex_of(s, e->merge.wedges[1][end]);
        if (a != b && !lod_vertices_differ_in_normal_alone(a, b))
            return true;
    }
    return false;
}

/* A hard edge matters as much as the shading differs across it. */
static double constraint_weight(const lod_collapse_mesh *s, const lod_edge *e) {
    double weight = e->face_count == 2 && e->regular && !is_seam(s, e) ? 0 : 1;
    for (int end = 0; weight < 1 && end < 2; end++)
        weight = greater(weight, vec_distance2(vec_load(vertex_of(s, e->merge.wedges[0][end])->normal),
                                               vec_load(vertex_of(s, e->merge.wedges[1][end])->normal)) /
                                     2);
    return lesser(weight, 1);
}

/* For both of these, the point's one-ring must have been found. */
static void constrain_lines(lod_collapse_mesh *s, uint32_t point, double share) {
    LOD_EACH_FRONT_CORNER (corner, &s->topology, point) {
        const lod_edge *e = &s->ring.items[s->points[lod_topology_neighbour(&s->topology, corner, 1)].ring_index];
        double weight = e->feature ? constraint_weight(s, e) : 0;
        if (weight == 1 || (weight > 0 && s->keeps_shading))
            lod_quadrics_constrain_edge(&s->quadrics, &s->topology, corner, share * weight);
    }
}

static void classify_point(lod_collapse_mesh *s, uint32_t point) {
    lod_point_state *state = &s->points[point];
    uint32_t features = 0;
    bool regular = true;
    double firmest = 0;
    for (const lod_edge *e = s->ring.items; e < s->ring.items + s->ring.count; e++) {
        firmest = greater(firmest, e->feature ? constraint_weight(s, e) : 0);
        features += e->feature;
        regular = regular && e->regular;
        state->on_border |= e->face_count == 1;
        state->on_seam |= is_seam(s, e);
    }
    state->faceted = features > 2 && firmest < FACET_WEIGHT;
    if (!features || state->faceted)
        return;
    state->kind = regular && features == 2 ? LOD_POINT_ON_LINE : LOD_POINT_JUNCTION;
    constrain_lines(s, point, 1);
}

static lod_status take_clearances(lod_pool *pool, const lod_qem_def *def, const lod_mesh *mesh, lod_collapse_mesh *s) {
    s->clearances = def->clearances;
    if (!def->piece && def->model->clearances) {
        s->clearances = lod_pool_take(pool, mesh->vertex_count, sizeof *s->clearances);
        if (!s->clearances)
            return LOD_NO_MEMORY;
        memcpy(s->clearances, def->model->clearances, mesh->vertex_count * sizeof *s->clearances);
    }
    for (uint32_t corner = 0; s->clearances && corner < mesh->index_count; corner++) {
        lod_clearance *own = &s->clearances[s->topology.corners[corner].point];
        *own = lod_clearance_join(*own, s->clearances[mesh->indices[corner]]);
    }
    return LOD_OK;
}

lod_status lod_collapse_mesh_create(lod_pool *pool, const lod_qem_def *def, lod_progressive *progressive,
                                    lod_collapse_mesh *s) {
    assert(progressive->last_step == 0);
    const lod_model *model = def->model;
    const lod_mesh *mesh = progressive->full;
    *s = (lod_collapse_mesh){.progressive = progressive,
                             .keeps_shading = def->normal_weight > 0,
                             .border = model->keeps_border ? &model->border : NULL};
    s->points = lod_pool_take(pool, mesh->vertex_count, sizeof *s->points);
    s->vertices = lod_pool_take(pool, mesh->vertex_count, sizeof *s->vertices);
    s->wedges = lod_pool_take(pool, mesh->index_count, sizeof *s->wedges);
    if (lod_topology_create(pool, mesh, model->poses, &s->topology) != LOD_OK ||
        (model->has_twins && lod_find_twins(pool, mesh, &s->topology.twins) != LOD_OK) ||
        lod_quadrics_create(pool, mesh, model, &s->topology, def->normal_weight, &s->quadrics) != LOD_OK ||
        take_clearances(pool, def, mesh, s) != LOD_OK)
        return LOD_NO_MEMORY;
    memcpy(s->wedges, mesh->indices, mesh->index_count * sizeof *s->wedges);
    for (uint32_t corner = 0; corner < mesh->index_count; corner++)
        if (s->topology.corners[corner].point != mesh->indices[corner])
            progressive->position_links[mesh->indices[corner]] = s->topology.corners[corner].point;
    for (uint32_t corner = 0; def->locked && corner < mesh->index_count; corner++)
        s->points[s->topology.corners[corner].point].locked |= def->locked[mesh->indices[corner]];
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        s->vertices[v] = v;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        if (!s->topology.points[v].corner_count)
            continue;
        if (lod_find_one_ring(s, v) != LOD_OK)
            return LOD_NO_MEMORY;
        classify_point(s, v);
        s->points[v].pinned = lod_border_has(&model->border, mesh->vertices[v].position);
    }
    return LOD_OK;
}

lod_status lod_collapse_mesh_renew(lod_collapse_mesh *s) {
    const lod_mesh *full = s->progressive->full;
    lod_quadrics_renew(
        &s->quadrics, &s->topology,
        &(lod_wedge_map){s->wedges, s->vertices, s->progressive->vertices, full->index_count, full->vertex_count},
        RENEWED_SHARE);
    for (uint32_t point = 0; point < full->vertex_count; point++) {
        if (!s->topology.points[point].corner_count || s->points[point].kind == LOD_POINT_FREE)
            continue;
        if (lod_find_one_ring(s, point) != LOD_OK)
            return LOD_NO_MEMORY;
        constrain_lines(s, point, LINE_SHARE);
    }
    return LOD_OK;
}

typedef struct operation {
    lod_collapse_mesh *s;
    const uint32_t *ends;
    const float *position;
    bool crossing;
    uint32_t first_new, vertex_count; /* In the progressive mesh. */
} operation;

/* Gives a wedge a new vertex at the new position, unless it has one. */
static void renew_wedge(operation *op, uint32_t wedge) {
    lod_progressive *progressive = op->s->progressive;
    uint32_t *own = &op->s->vertices[wedge];
    if (*own >= op->first_new)
        return;
    uint32_t made = op->vertex_count++;
    assert(made < progressive->vertex_capacity);
    progressive->vertices[made] = progressive->vertices[*own];
    memcpy(progressive->vertices[made].position, op->position, sizeof progressive->vertices[made].position);
    *own = progressive->successors[*own] = made;
}

static void join_wedges(operation *op, uint32_t kept, uint32_t removed) {
    lod_collapse_mesh *s = op->s;

    const lod_vertex a = *vertex_of(s, kept), b = *vertex_of(s, removed);
    renew_wedge(op, kept);
    lod_vertex *joined = vertex_of(s, kept);
    lod_quadrics_merge_wedges(&s->quadrics, kept, removed);
    if (!s->points[op->ends[0]].locked)
        lod_quadrics_fit(&s->quadrics, kept, joined);
    /* Off its line a vertex may be outside its chart, where the fit would reach into another part of the texture. */
    for (int i = 0; op->crossing && i < 2; i++) {
        joined->uv[i] = (float)clamp(joined->uv[i], lesser(a.uv[i], b.uv[i]), greater(a.uv[i], b.uv[i]));
        joined->uv1[i] = (float)clamp(joined->uv1[i], lesser(a.uv1[i], b.uv1[i]), greater(a.uv1[i], b.uv1[i]));
    }
    s->progressive->successors[s->vertices[removed]] = s->vertices[kept];
    for (int end = 0; end < 2; end++)
        LOD_EACH_CORNER (at, &s->topology, op->ends[end])
            s->wedges[at] = s->wedges[at] == removed ? kept : s->wedges[at];
}

/* Joins the two wedges of each face on the edge, and notes that the face ends here. */
static void close_faces(operation *op) {
    lod_collapse_mesh *s = op->s;
    LOD_EACH_CORNER (corner, &s->topology, op->ends[0]) {
        for (uint32_t turn = 1; turn <= 2; turn++) {
            uint32_t other = lod_corner_turn(corner, turn);
            if (s->topology.corners[other].point != op->ends[1])
                continue;
            s->progressive->last_steps[corner / 3] = s->progressive->last_step;
            if (s->wedges[corner] != s->wedges[other])
                join_wedges(op, s->wedges[corner], s->wedges[other]);
        }
    }
}

/* Otherwise a flat-shaded mesh would keep three vertices for each triangle, lit as the one facet that it began as. */
static void soften_edges(operation *op) {
    lod_collapse_mesh *s = op->s;
    uint32_t seen[MAX_SOFTENED], count = 0; /* Corners. */
    for (int end = 0; end < 2; end++) {
        LOD_EACH_CORNER (corner, &s->topology, op->ends[end]) {
            uint32_t i = 0;
            for (; i < count && s->wedges[seen[i]] != s->wedges[corner]; i++) {
                const lod_vertex *a = vertex_of(s, s->wedges[seen[i]]), *b = vertex_of(s, s->wedges[corner]);
                if (lod_vertices_differ_in_normal_alone(a, b) &&
                    vec_dot(vec_load(a->normal), vec_load(b->normal)) > SOFT_COSINE) {
                    join_wedges(op, s->wedges[seen[i]], s->wedges[corner]);
                    break;
                }
            }
            if (i == count && count < MAX_SOFTENED)
                seen[count++] = corner;
        }
    }
}

/* Gives the merged point the binding of one end. Each wedge keeps its own where they differ only in what blend shapes
 * do to the normal. */
static void rebind(const operation *op, uint32_t end, const uint32_t side_bindings[2], const lod_merge *merge) {
    lod_collapse_mesh *s = op->s;
    uint32_t *bindings = s->quadrics.posed.bindings;
    LOD_EACH_CORNER (at, &s->topology, op->ends[!end])
        vertex_of(s, s->wedges[at])->binding = side_bindings[0];
    assert(merge->side_count <= 2);
    for (uint32_t side = 0; side < merge->side_count; side++)
        if (s->vertices[merge->wedges[side][0]] >= op->first_new)
            vertex_of(s, merge->wedges[side][0])->binding = side_bindings[side];
    bindings[op->ends[0]] = bindings[op->ends[end]];
}

/* Links the positions of the ends, and of the new vertices, to the last new vertex. */
static void link_positions(const operation *op, const uint32_t old_vertices[2]) {
    uint32_t *position_links = op->s->progressive->position_links, anchor = op->vertex_count - 1;
    for (int end = 0; end < 2; end++) {
        uint32_t old = old_vertices[end];
        position_links[position_links[old] == LOD_NONE ? old : position_links[old]] = anchor;
    }
    for (uint32_t made = op->first_new; made < anchor; made++)
        position_links[made] = anchor;
}

lod_status lod_edge_collapse(lod_collapse_mesh *s, const lod_edge *e, const float position[3], bool crossing) {
    assert(e->face_count > 0 && !s->points[e->merge.points[0]].pinned && !s->points[e->merge.points[1]].pinned &&
           !s->points[e->merge.points[1]].locked);
    lod_progressive *progressive = s->progressive;
    uint32_t kept = e->merge.points[0], removed = e->merge.points[1];
    if (lod_progressive_reserve(progressive, s->topology.points[kept].corner_count +
                                                 s->topology.points[removed].corner_count) != LOD_OK)
        return LOD_NO_MEMORY;
    uint32_t used = progressive->steps[progressive->last_step].vertex_count;
    const uint32_t old_vertices[2] = {s->vertices[e->merge.wedges[0][0]], s->vertices[e->merge.wedges[0][1]]};
    operation op = {s, e->merge.points, position, crossing, used, used};
    const bool has_skin = s->quadrics.posed.poses != NULL;
    const uint32_t end =
        has_skin && !s->points[kept].locked ? lod_cheaper_binding(&s->quadrics, &e->merge, vec_load(position)) : 0;
    const uint32_t side_bindings[2] = {vertex_of(s, e->merge.wedges[0][end])->binding,
                                       vertex_of(s, e->merge.wedges[e->merge.side_count - 1][end])->binding};
    close_faces(&op);
    if (!s->points[kept].locked && (crossing || s->points[kept].faceted || s->points[removed].faceted))
        soften_edges(&op);
    for (int i = 0; i < 2; i++)
        LOD_EACH_CORNER (at, &s->topology, e->merge.points[i])
            renew_wedge(&op, s->wedges[at]);
    if (has_skin)
        rebind(&op, end, side_bindings, &e->merge);
    link_positions(&op, old_vertices);
    lod_quadrics_merge_points(&s->quadrics, kept, removed);
    lod_topology_collapse(&s->topology, kept, removed, position);
    progressive->steps[++progressive->last_step] =
        (lod_step){kept, removed, op.vertex_count, s->topology.triangle_count, (float)s->estimate};

    lod_point_state *a = &s->points[kept], *b = &s->points[removed];
    a->changed = b->changed = progressive->last_step;
    a->on_border |= b->on_border;
    a->on_seam |= b->on_seam;
    a->faceted |= b->faceted;
    a->kind = a->kind > b->kind ? a->kind : b->kind;
    if (crossing) {
        /* With one wedge left and no border, no line reaches it any more. */
        uint32_t wedge = LOD_NONE;
        bool plain = !a->on_border;
        LOD_EACH_FRONT_CORNER (at, &s->topology, kept) {
            plain = plain && (wedge == LOD_NONE || s->wedges[at] == wedge);
            wedge = s->wedges[at];
        }
        a->kind = plain ? LOD_POINT_FREE : LOD_POINT_JUNCTION;
    }
    return LOD_OK;
}
