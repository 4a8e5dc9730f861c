/* The frame that every built-in method fits in. It splits lod_method's `create` in two: `build` makes a model's levels,
 * with no sink or objects, and `upload` gives them to one selector. */
#ifndef LOD_SELECT_BUILTIN_H
#define LOD_SELECT_BUILTIN_H

#include "error/levels.h"
#include "select/batch.h"

/* What `build` makes of one model. The meshes are freed after the upload, unless a lod_build holds them. */
typedef struct lod_built_model {
    lod_levels chains[LOD_MAX_CHAINS];
    lod_dag dag;
    void *data;     /* The method's model_size bytes. Each selector gets a copy. */
    lod_pool *pool; /* For what `data` and `dag` point to. It outlives every selector that uses them. */
} lod_built_model;

/* The first member of every built-in method's state. */
typedef struct lod_method_state {
    const struct lod_builtin *builtin;
    const lod_setup *setup;
    lod_pool pool;
    void *models;         /* The `data` of each model. */
    lod_pool object_pool; /* For what depends on the objects, such as the batch. */
    lod_batch batch;
} lod_method_state;

/* `state` is the method's own, of state_size bytes. Whatever a function has made is freed for it if it fails. */
typedef struct lod_builtin {
    lod_method method;
    size_t state_size, model_size;
    uint32_t selection_options;     /* A bit for each option that `build` does not read. */
    uint32_t first_impostor_option; /* 0 if it has no impostors. */
    lod_status (*build)(const lod_setup *setup, uint32_t model, lod_built_model *built, lod_report *report);
    lod_status (*extract)(const lod_setup *setup, const lod_built_model *built, uint32_t max_triangles,
                          lod_extraction *extraction);
    lod_status (*attach)(void *state, lod_report *report);
    void (*retire)(void *state); /* Gives back all that the state holds outside its pools. */
    /* The rest may be NULL. A new selector calls `start`, and then the next two for each model. */
    lod_status (*start)(void *state, lod_report *report);
    lod_status (*upload)(void *state, uint32_t model, const lod_built_model *built);
    lod_status (*after_upload)(void *state, uint32_t model); /* The meshes are freed by then. */
    /* Serves lod_extract in place of `build` and `extract`. */
    lod_status (*extract_unbuilt)(const lod_setup *setup, uint32_t max_triangles, lod_extraction *extraction);
} lod_builtin;

/* Defines lod_builtin_ID, for methods/table.c, from designated initialisers. lod_method's functions are not told which
 * method they serve, so each method needs its own pair that says. */
#define LOD_BUILTIN(id, ...)                                                                                           \
    extern const lod_builtin lod_builtin_##id;                                                                         \
    static lod_status create_##id(const lod_setup *setup, void **state, lod_report *report) {                          \
        return lod_builtin_create(&lod_builtin_##id, setup, NULL, state, report);                                      \
    }                                                                                                                  \
    static lod_status extract_##id(const lod_setup *setup, uint32_t max_triangles, lod_extraction *extraction) {       \
        return lod_builtin_extract(&lod_builtin_##id, setup, max_triangles, extraction);                               \
    }                                                                                                                  \
    const lod_builtin lod_builtin_##id = {.method.version = LOD_METHOD_VERSION,                                        \
                                          .method.name = #id,                                                          \
                                          .method.create = create_##id,                                                \
                                          .method.attach = lod_builtin_attach,                                         \
                                          .method.destroy = lod_builtin_destroy,                                       \
                                          .method.extract = extract_##id,                                              \
                                          __VA_ARGS__}

/* As lod_method's functions. `shared` has every model, already built; NULL builds and uploads a batch at a time. */
lod_status lod_builtin_create(const lod_builtin *builtin, const lod_setup *setup, const lod_built_model *shared,
                              void **state, lod_report *report);
lod_status lod_builtin_attach(void *state, lod_report *report);
void lod_builtin_destroy(void *state);
lod_status lod_builtin_extract(const lod_builtin *builtin, const lod_setup *setup, uint32_t max_triangles,
                               lod_extraction *extraction);

void lod_built_model_free_meshes(const lod_allocator *allocator, lod_built_model *built);

#endif
