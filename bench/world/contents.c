#include "world/contents.h"

#include "base/hash.h"
#include "import/object_groups.h"
#include "mesh/mesh.h"
#include "world/collision.h"

#define BACKDROP_SIZE 20.0 /* Over the median object's. */
#define FLAT_COSINE 0.9    /* A triangle that faces more nearly up is likely ground. */
#define LARGEST_SIZE 0.25  /* Of a sample, over the contents' radius: a level may be all one mesh. */
enum {
    TRIES = 64,
    OUTLIERS = CONTENT_SAMPLES / 32 /* At each end of each axis. */
};

static int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Returns how many there are. `sizes` is scratch. */
static uint32_t choose_objects(const world *w, double *sizes, uint32_t *chosen) {
    uint32_t total = w->layout.count, count = 0;
    for (int with_ground = 0; !count; with_ground++) {
        for (uint32_t i = 0; i < total; i++) {
            box own = world_object_box(w, i);
            chosen[count] = i;
            sizes[count] = box_diagonal(own);
            count += with_ground || !box_is_ground(own);
        }
    }
    qsort(sizes, count, sizeof *sizes, compare_doubles);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (box_diagonal(world_object_box(w, chosen[i])) <= BACKDROP_SIZE * sizes[(count - 1) / 2])
            chosen[kept++] = chosen[i];
    return kept;
}

/* Triangles count alike whatever their size, since detail marks what matters. */
static content_sample sample_object(const world *w, uint32_t object, uint64_t seed) {
    const lod_object *own = &w->layout.objects[object];
    const affine transform = affine_from_rows(own->transform);
    const lod_mesh *mesh = lod_model_mesh(w->models[own->model]);
    vec corners[3];
    for (uint32_t tries = 0; tries < TRIES; tries++) {
        lod_mesh_corners(mesh, (uint32_t)(hash_word(hash_word(0, seed), tries) % lod_mesh_triangles(mesh)), corners);
        for (int i = 0; i < 3; i++)
            corners[i] = affine_point(&transform, corners[i]);
        if (fabs(vec_normalize(triangle_normal(corners), (vec){0}).y) < FLAT_COSINE)
            break;
    }
    return (content_sample){triangle_centroid(corners), box_diagonal(world_object_box(w, object)) / 2};
}

static box trimmed_bounds(const content_sample *samples) {
    double axes[3][CONTENT_SAMPLES];
    for (uint32_t i = 0; i < CONTENT_SAMPLES; i++) {
        axes[0][i] = samples[i].point.x;
        axes[1][i] = samples[i].point.y;
        axes[2][i] = samples[i].point.z;
    }
    for (int axis = 0; axis < 3; axis++)
        qsort(axes[axis], CONTENT_SAMPLES, sizeof(double), compare_doubles);
    const uint32_t last = CONTENT_SAMPLES - 1 - OUTLIERS;
    return (box){{axes[0][OUTLIERS], axes[1][OUTLIERS], axes[2][OUTLIERS]},
                 {axes[0][last], axes[1][last], axes[2][last]}};
}

bool contents_survey(const world *w, contents *found, problem *p) {
    assert(w->layout.count > 0);
    double *sizes = calloc(w->layout.count, sizeof *sizes);
    uint32_t *chosen = calloc(w->layout.count, sizeof *chosen),
             count = sizes && chosen ? choose_objects(w, sizes, chosen) : 0;
    for (uint32_t i = 0; count && i < CONTENT_SAMPLES; i++)
        found->samples[i] = sample_object(w, chosen[(uint64_t)i * count / CONTENT_SAMPLES], i);
    free(sizes);
    free(chosen);
    if (!count)
        return FAIL_MEMORY(p);
    found->bounds = trimmed_bounds(found->samples);
    found->center = vec_middle(found->bounds.min, found->bounds.max);
    found->radius = box_diagonal(found->bounds) / 2;
    found->radius = found->radius > 1e-3 * found->samples->size ? found->radius : found->samples->size;
    for (uint32_t i = 0; i < CONTENT_SAMPLES; i++)
        found->samples[i].size = lesser(found->samples[i].size, LARGEST_SIZE * found->radius);
    found->whole = BOX_EMPTY;
    for (uint32_t i = 0; i < w->layout.count; i++)
        found->whole = box_union(found->whole, world_object_box(w, i));
    return true;
}
