#include "cluster/dag_cut.h"

#include "mesh/mesh.h"

enum {
    UNVISITED,
    FINE_ENOUGH,
    TOO_COARSE
};

typedef struct traversal {
    const lod_cut_scratch *scratch;
    const lod_cut_def *def;
    vec rows[3], offset; /* From the model to the world, with the eye at the origin. */
    double scale, error_per_distance;
    /* For culling, in the model's own space. */
    vec plane_normals[6], eye;
    double plane_offsets[6], plane_scales[6];
    uint32_t plane_count;
    bool culls_backs;
    uint32_t queued, visited;
} traversal;

lod_status lod_cut_scratch_create(lod_pool *pool, const lod_dag *dag, lod_cut_scratch *scratch) {
    *scratch = (lod_cut_scratch){.dag = dag};
    scratch->queue = lod_pool_take(pool, dag->group_count, sizeof *scratch->queue);
    scratch->visited = lod_pool_take(pool, dag->group_count, sizeof *scratch->visited);
    scratch->states = lod_pool_take(pool, dag->group_count, sizeof *scratch->states);
    scratch->chosen = lod_pool_take(pool, dag->cluster_count / 64 + 1, sizeof *scratch->chosen);
    scratch->chosen_words = lod_pool_take(pool, dag->cluster_count / 4096 + 1, sizeof *scratch->chosen_words);
    return pool->failed ? LOD_NO_MEMORY : LOD_OK;
}

static void place_object(traversal *w, const lod_view *view) {
    const float(*m)[4] = w->def->object->transform;
    for (int row = 0; row < 3; row++)
        w->rows[row] = vec_load(m[row]);
    w->offset = vec_sub((vec){m[0][3], m[1][3], m[2][3]}, vec_load(view->eye));
    w->scale = lod_largest_scale(m);
    w->error_per_distance = view->max_error_px * 2 * tan(view->fov_y / 2.0) / view->height_px;
}

static bool is_behind(const traversal *w, uint32_t plane, const lod_sphere *sphere, double side) {
    return side * (vec_dot(w->plane_normals[plane], vec_load(sphere->center)) + w->plane_offsets[plane]) <
           -sphere->radius * w->plane_scales[plane];
}

/* Only the planes that cross the object are kept. Which side of a face the eye is on survives any transform that does
 * not mirror, so cones are tested in the model's space. */
static void prepare_culling(traversal *w, const lod_view *view) {
    const lod_dag *dag = w->scratch->dag;
    for (uint32_t i = 0; i < view->plane_count; i++) {
        vec n = vec_load(view->planes[i]);
        uint32_t kept = w->plane_count;
        w->plane_normals[kept] =
            vec_add(vec_scale(w->rows[0], n.x), vec_add(vec_scale(w->rows[1], n.y), vec_scale(w->rows[2], n.z)));
        w->plane_offsets[kept] = vec_dot(n, vec_add(w->offset, vec_load(view->eye))) + view->planes[i][3];
        w->plane_scales[kept] = vec_length(w->plane_normals[kept]);
        w->plane_count += !is_behind(w, kept, &dag->groups[dag->group_count - 1].bounds, -1);
    }
    vec x = vec_cross(w->rows[1], w->rows[2]), y = vec_cross(w->rows[2], w->rows[0]),
        z = vec_cross(w->rows[0], w->rows[1]);
    double determinant = vec_dot(w->rows[0], x);
    w->culls_backs = w->def->one_sided && determinant > 0;
    if (w->culls_backs)
        w->eye =
            vec_scale(vec_add(vec_scale(x, w->offset.x), vec_add(vec_scale(y, w->offset.y), vec_scale(z, w->offset.z))),
                      -1 / determinant);
}

static bool in_frustum(const traversal *w, const lod_sphere *sphere) {
    for (uint32_t i = 0; i < w->plane_count; i++)
        if (is_behind(w, i, sphere, 1))
            return false;
    return true;
}

/* Every ray into the sphere must be within 90 degrees of every normal in the cone. */
static bool faces_away(const traversal *w, const lod_cluster *cluster) {
    if (!w->culls_backs || cluster->cone_sine >= 1)
        return false;
    vec ray = vec_sub(vec_load(cluster->bounds.center), w->eye);
    double along = vec_dot(ray, vec_load(cluster->cone_axis)),
           across = sqrt(greater(vec_dot(ray, ray) - along * along, 0));
    return along * sqrt(1 - (double)cluster->cone_sine * cluster->cone_sine) - across * cluster->cone_sine >
           cluster->bounds.radius;
}

static bool is_too_coarse(const traversal *w, const lod_cluster_group *group) {
    const lod_view *view = w->def->view;
    if (!view)
        return group->error > w->def->max_error;
    vec c = vec_load(group->bounds.center);
    vec place = vec_add((vec){vec_dot(w->rows[0], c), vec_dot(w->rows[1], c), vec_dot(w->rows[2], c)}, w->offset);
    double nearest = greater(vec_length(place) - w->scale * group->bounds.radius, view->near_distance);
    return w->scale * group->error > w->error_per_distance * nearest || view->max_error_px == 0;
}

static bool must_enter(traversal *w, uint32_t number) {
    const lod_cut_scratch *scratch = w->scratch;
    if (scratch->states[number] == UNVISITED) {
        const lod_cluster_group *group = &scratch->dag->groups[number];
        scratch->states[number] = is_too_coarse(w, group) ? TOO_COARSE : FINE_ENOUGH;
        scratch->visited[w->visited++] = number;
        if (scratch->states[number] == TOO_COARSE && in_frustum(w, &group->bounds))
            scratch->queue[w->queued++] = number;
    }
    return scratch->states[number] == TOO_COARSE;
}

/* Reads the bits in order, and clears them. */
static uint32_t collect_runs(const lod_cut_scratch *scratch, bool separate, lod_run *runs) {
    const lod_dag *dag = scratch->dag;
    uint32_t count = 0;
    for (uint32_t high = 0; high <= dag->cluster_count / 4096; high++) {
        for (uint64_t *words = &scratch->chosen_words[high]; *words; *words &= *words - 1) {
            uint32_t word = 64 * high + lod_lowest_bit(*words);
            for (uint64_t *bits = &scratch->chosen[word]; *bits; *bits &= *bits - 1) {
                uint32_t number = 64 * word + lod_lowest_bit(*bits);
                const lod_cluster *cluster = &dag->clusters[number];
                if (!count || separate || runs[count - 1].first + runs[count - 1].count != number ||
                    cluster[-1].material != cluster->material)
                    runs[count++] = (lod_run){.first = number};
                runs[count - 1].count++;
                if (cluster->source != LOD_NO_GROUP)
                    runs[count - 1].error = (float)greater(runs[count - 1].error, dag->groups[cluster->source].error);
            }
        }
    }
    return count;
}

uint32_t lod_dag_cut(const lod_cut_scratch *scratch, const lod_cut_def *def, lod_run *runs) {
    assert(def->object || (!def->view && !def->culler));
    const lod_dag *dag = scratch->dag;
    traversal w = {.scratch = scratch, .def = def, .queued = 1};
    if (def->view || def->culler)
        place_object(&w, def->view ? def->view : def->culler);
    if (def->culler)
        prepare_culling(&w, def->culler);
    scratch->queue[0] = dag->group_count - 1;
    for (uint32_t next = 0; next < w.queued; next++) {
        const lod_cluster_group *group = &dag->groups[scratch->queue[next]];
        for (uint32_t i = 0; i < group->member_count; i++) {
            uint32_t number = dag->members[group->first_member + i];
            const lod_cluster *cluster = &dag->clusters[number];
            if ((cluster->source != LOD_NO_GROUP && must_enter(&w, cluster->source)) ||
                !in_frustum(&w, &cluster->bounds) || faces_away(&w, cluster))
                continue;
            scratch->chosen[number / 64] |= (uint64_t)1 << number % 64;
            scratch->chosen_words[number / 4096] |= (uint64_t)1 << number / 64 % 64;
        }
    }
    while (w.visited > 0)
        scratch->states[scratch->visited[--w.visited]] = UNVISITED;
    return collect_runs(scratch, def->separate, runs);
}
