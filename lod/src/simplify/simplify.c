#include "simplify/simplify.h"

#include <string.h>

#include "mesh/doubled_faces.h"
#include "meshopt/meshopt.h"
#include "simplify/attribute_transfer.h"
#include "simplify/border_flips.h"
#include "simplify/lost_components.h"
#include "simplify/nearest_refit.h"

#define WORTH_GIVING_UP 2.0 /* Attributes are given up when keeping them costs this many times the error, */
#define NEAR_ENOUGH 1.1     /* or leaves this many times the triangles asked for. */
#define FEW_SPLITS 0.1      /* Fewer split vertices than this for each triangle asked for are no hindrance. */
#define ROUNDING 1e-3       /* Of the radius: meshoptimizer works in floats, and finds this much error on a plane. */
#define UNDERSTATEMENT 2.0  /* meshoptimizer's estimate is about this much below the true error. */
#define SHRUNKEN 0.5f       /* A joint's scale. */
enum {
    MAX_RETRIES = 4 /* With more locks where flips could not repair the border; then all of it gets them. */
};

typedef struct attempt {
    lod_mesh mesh; /* Indices into the source's vertices. */
    double error;
    lod_weld_mode weld_mode; /* Of the vertices that were taken as one. */
} attempt;

typedef struct fallback {
    const lod_simplify_def *wanted;
    attempt best, next;
    uint32_t *remap;
    uint8_t *locked;   /* For the joined vertices. */
    uint32_t distinct; /* Vertices, in the last attempt. */
} fallback;

static bool falls_short(const fallback *r, const attempt *a) {
    return lod_mesh_triangles(&a->mesh) > NEAR_ENOUGH * r->wanted->triangles;
}

static void keep_better(fallback *r) {
    bool better = falls_short(r, &r->best)
                      ? r->next.mesh.index_count < r->best.mesh.index_count
                      : !falls_short(r, &r->next) && r->best.error > WORTH_GIVING_UP * r->next.error +
                                                                         ROUNDING * r->wanted->model->bounds.radius;
    if (better && r->next.mesh.index_count) {
        attempt worse = r->best;
        r->best = r->next;
        r->next = worse;
    }
}

/* The most extreme key pose in which no joint is scaled away; or LOD_NONE. */
static uint32_t find_whole_pose(const lod_key_poses *poses) {
    for (uint32_t key = 0; poses && key < poses->block_count * LOD_POSE_LANES; key++)
        if (poses->least_scales[key] > SHRUNKEN)
            return poses->chosen[key];
    return LOD_NONE;
}

/* meshoptimizer knows no joints. It is given the mesh in its most extreme pose, where the edge loops at joints have
 * shape, and only chooses vertices. */
static lod_status run_meshopt(const lod_allocator *allocator, const lod_key_poses *poses, lod_meshopt_target target,
                              lod_mesh *mesh, double *error) {
    const uint32_t pose = find_whole_pose(poses);
    if (pose == LOD_NONE)
        return lod_meshopt_simplify(allocator, &target, mesh, error);
    lod_mesh posed = *mesh;
    posed.vertices = lod_allocate(allocator, mesh->vertex_count, sizeof *posed.vertices);
    for (uint32_t v = 0; posed.vertices && v < mesh->vertex_count; v++)
        posed.vertices[v] = lod_vertex_pose(&mesh->vertices[v], &poses->skin, pose);
    target.updates = false;
    lod_status status = posed.vertices ? lod_meshopt_simplify(allocator, &target, &posed, error) : LOD_NO_MEMORY;
    mesh->index_count = posed.index_count;
    lod_release(allocator, posed.vertices);
    return status;
}

/* meshoptimizer finds seams by position, among unused vertices too, so it gets a mesh with only the joined ones. */
static lod_status try_welded(fallback *r, lod_pool *pool, lod_weld_mode weld_mode) {
    const lod_mesh *source = r->wanted->mesh;
    if (lod_mesh_weld_remap(&pool->allocator, source, weld_mode, r->remap) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_mesh *next = &r->next.mesh, joined;
    next->vertices = source->vertices;
    next->index_count = source->index_count;
    for (uint32_t i = 0; i < source->index_count; i++)
        next->indices[i] = r->remap[source->indices[i]];
    uint32_t *sources = r->remap;
    if (lod_mesh_compact(&pool->allocator, next, &joined, sources) != LOD_OK)
        return LOD_NO_MEMORY;
    uint32_t freed = r->distinct - joined.vertex_count;
    lod_status status = LOD_OK;
    if (freed > (falls_short(r, &r->best) ? 0 : FEW_SPLITS * r->wanted->triangles)) {
        r->distinct = joined.vertex_count;
        r->next.weld_mode = weld_mode;
        for (uint32_t v = 0; r->locked && v < joined.vertex_count; v++)
            r->locked[v] = r->wanted->locked[sources[v]];
        status = run_meshopt(&pool->allocator, r->wanted->model->poses,
                             (lod_meshopt_target){.triangles = r->wanted->triangles, .locked = r->locked}, &joined,
                             &r->next.error);
        next->index_count = joined.index_count;
        for (uint32_t i = 0; i < joined.index_count; i++)
            next->indices[i] = sources[joined.indices[i]];
        keep_better(r);
    }
    lod_mesh_destroy(&pool->allocator, &joined);
    return status;
}

static void start_attempt(const lod_mesh *source, lod_weld_mode weld_mode, attempt *a) {
    memcpy(a->mesh.indices, source->indices, source->index_count * sizeof(uint32_t));
    a->mesh.vertices = source->vertices;
    a->mesh.index_count = source->index_count;
    a->weld_mode = weld_mode;
}

static lod_status find_best(fallback *r, lod_pool *pool) {
    const lod_simplify_def *wanted = r->wanted;
    const lod_mesh *source = wanted->mesh;
    r->best.mesh = r->next.mesh = *source;
    r->best.mesh.indices = lod_pool_take(pool, source->index_count, sizeof(uint32_t));
    lod_vertex *updated = lod_pool_take(pool, source->vertex_count, sizeof *updated);
    if (pool->failed)
        return LOD_NO_MEMORY;
    start_attempt(source, LOD_WELD_EXACT, &r->best);
    r->best.mesh.vertices = memcpy(updated, source->vertices, source->vertex_count * sizeof *updated);
    /* The repair of a kept border finds points by their positions. */
    if (run_meshopt(
            &pool->allocator, wanted->model->poses,
            (lod_meshopt_target){wanted->triangles, wanted->normal_weight, wanted->locked, true, !wanted->locked},
            &r->best.mesh, &r->best.error) != LOD_OK)
        return LOD_NO_MEMORY;
    if (!falls_short(r, &r->best) && wanted->model->split_vertices <= FEW_SPLITS * wanted->triangles)
        return LOD_OK;
    r->next.mesh.indices = lod_pool_take(pool, source->index_count, sizeof(uint32_t));
    r->remap = lod_pool_take(pool, source->vertex_count, sizeof *r->remap);
    r->locked = wanted->locked ? lod_pool_take(pool, source->vertex_count, 1) : NULL;
    r->distinct = source->vertex_count;
    if (pool->failed || try_welded(r, pool, LOD_WELD_IGNORE_NORMAL) != LOD_OK ||
        try_welded(r, pool, LOD_WELD_POSITION) != LOD_OK)
        return LOD_NO_MEMORY;
    /* Clustering is far worse than collapsing, so it is kept for meshes that are really stuck. */
    if (!wanted->locked && lod_mesh_triangles(&r->best.mesh) > 1.5 * wanted->triangles + LOD_MIN_TRIANGLES) {
        start_attempt(source, LOD_WELD_POSITION, &r->next);
        r->next.error = lod_meshopt_cluster_vertices(&r->next.mesh, wanted->triangles);
        keep_better(r);
    }
    return LOD_OK;
}

/* *simplified may use the pool and the wanted mesh's vertices; or else it is *transferred, which the caller
 * destroys. */
static lod_status simplify_once(lod_pool *pool, const lod_simplify_def *wanted, attempt *simplified,
                                lod_mesh *transferred) {
    const lod_allocator *allocator = &pool->allocator;
    fallback r = {.wanted = wanted};
    lod_status status = find_best(&r, pool);
    if (status == LOD_OK && wanted->model->component_count > 1)
        status = lod_restore_components(allocator, wanted, UNDERSTATEMENT * r.best.error, &r.best.mesh);
    *simplified = r.best;
    if (status != LOD_OK || r.best.weld_mode == LOD_WELD_EXACT)
        return status;
    status = lod_transfer_attributes(allocator, wanted->mesh, &r.best.mesh, r.best.weld_mode, &wanted->model->border,
                                     transferred);
    simplified->mesh = *transferred;
    return status;
}

typedef struct border_locks {
    const lod_mesh *source;
    lod_point_table table;
    uint8_t *locked;  /* For each vertex. */
    uint8_t *guarded; /* For each point of the table: its neighbours are locked too, so its triangles cannot change. */
} border_locks;

static uint32_t point_of(const border_locks *locks, const lod_vertex *vertex) {
    return *lod_point_slot(&locks->table, vertex->position) - 1;
}

/* Returns whether any point was not guarded yet. Otherwise the defects were in the source already. */
static bool guard_points(border_locks *locks, const lod_mesh *simplified, const uint8_t *defective) {
    bool more = false;
    for (uint32_t v = 0; v < simplified->vertex_count; v++) {
        uint8_t *guarded = defective[v] ? &locks->guarded[point_of(locks, &simplified->vertices[v])] : NULL;
        if (guarded && !*guarded) {
            *guarded = 1;
            more = true;
        }
    }
    return more;
}

static void lock_neighbours(border_locks *locks) {
    const lod_mesh *source = locks->source;
    for (uint32_t corner = 0; corner < source->index_count; corner++)
        if (locks->guarded[point_of(locks, &source->vertices[source->indices[corner]])])
            for (uint32_t turn = 1; turn <= 2; turn++)
                locks->locked[point_of(locks, &source->vertices[source->indices[lod_corner_turn(corner, turn)]])] = 1;
    for (uint32_t v = 0; v < source->vertex_count; v++)
        locks->locked[v] |= locks->locked[point_of(locks, &source->vertices[v])];
}

/* The caller destroys the simplified mesh. *again says that more of the border has had to be guarded. */
static lod_status simplify_and_flip(const lod_allocator *allocator, const lod_simplify_def *wanted, border_locks *locks,
                                    attempt *simplified, bool *again) {
    lod_pool pool = lod_pool_create(allocator);
    lod_mesh transferred = {0}, own = {0};
    lod_status status = simplify_once(&pool, wanted, simplified, &transferred);
    if (status == LOD_OK)
        status = lod_mesh_compact(allocator, &simplified->mesh, &own, NULL);
    uint8_t *defective = lod_pool_take(&pool, own.vertex_count, 1);
    if (status == LOD_OK)
        status = defective ? lod_flip_border_edges(allocator, &wanted->model->border, &own, defective) : LOD_NO_MEMORY;
    *again = status == LOD_OK && guard_points(locks, &own, defective);
    simplified->mesh = own;
    lod_mesh_destroy(allocator, &transferred);
    return lod_pool_finish(&pool, status);
}

/* As simplify_once, and keeps the border of a model that asks for that. */
static lod_status simplify_keeping_border(lod_pool *pool, const lod_simplify_def *wanted, attempt *simplified,
                                          lod_mesh *transferred) {
    if (!wanted->model->keeps_border)
        return simplify_once(pool, wanted, simplified, transferred);
    const lod_border *border = &wanted->model->border;
    const lod_mesh *source = wanted->mesh;
    border_locks locks = {.source = source};
    locks.locked = lod_pool_take(pool, source->vertex_count, 1);
    locks.guarded = lod_pool_take(pool, source->vertex_count, 1);
    if (pool->failed || lod_point_table_create(pool, source, &locks.table) != LOD_OK)
        return LOD_NO_MEMORY;
    for (uint32_t v = 0; v < source->vertex_count; v++)
        locks.locked[v] = lod_border_has(border, source->vertices[v].position);
    lod_simplify_def held = *wanted;
    held.locked = locks.locked;
    /* Seams would be given up for a count that cannot be reached. */
    held.triangles = (uint32_t)greater(wanted->triangles, border->floor);
    for (uint32_t retries = 0;; retries++) {
        bool again;
        lod_status status = simplify_and_flip(&pool->allocator, &held, &locks, simplified, &again);
        *transferred = simplified->mesh;
        if (!again)
            return status;
        lod_mesh_destroy(&pool->allocator, transferred);
        for (uint32_t v = 0; retries == MAX_RETRIES && v < source->vertex_count; v++)
            locks.guarded[v] = lod_border_has(border, source->vertices[v].position);
        lock_neighbours(&locks);
    }
}

lod_status lod_simplify(const lod_allocator *allocator, const lod_simplify_def *wanted, lod_mesh *simplified) {
    assert(!wanted->locked);
    if (wanted->triangles >= lod_mesh_triangles(wanted->mesh))
        return lod_mesh_copy(allocator, wanted->mesh, simplified);
    *simplified = (lod_mesh){0};
    lod_pool pool = lod_pool_create(allocator);
    lod_mesh transferred = {0};
    attempt result = {0};
    lod_mesh sides = *wanted->mesh;
    lod_simplify_def def = *wanted;
    def.mesh = &sides;
    lod_status status =
        def.model->has_twins ? lod_separate_twins(&pool, wanted->mesh, &def.model->border, &sides) : LOD_OK;
    if (status == LOD_OK)
        status = simplify_keeping_border(&pool, &def, &result, &transferred);
    if (status == LOD_OK)
        status = lod_mesh_optimize(allocator, &result.mesh, simplified, NULL);
    lod_mesh_destroy(allocator, &transferred);
    return lod_pool_finish(&pool, status);
}

lod_status lod_model_remesh(const lod_model *model, const lod_allocator *allocator, uint32_t resolution,
                            float normal_weight, lod_mesh *mesh) {
    assert(resolution >= model->min_resolution && resolution <= model->max_resolution);
    const lod_generator *generator = &model->generator;
    if (!generator->generate) {
        const lod_simplify_def def = {model, &model->mesh, model->triangles[resolution - model->min_resolution],
                                      normal_weight, NULL};
        lod_status status = lod_simplify(allocator, &def, mesh);
        status = status == LOD_OK ? lod_refit_by_nearness(allocator, model, mesh) : status;
        if (status != LOD_OK)
            lod_mesh_destroy(allocator, mesh);
        return status;
    }
    *mesh = (lod_mesh){0};
    lod_mesh raw = {0};
    lod_status status = generator->generate(generator->user, resolution, allocator, &raw);
    if (status == LOD_OK)
        status = lod_mesh_optimize(allocator, &raw, mesh, NULL);
    lod_mesh_destroy(allocator, &raw);
    return status;
}
