/* One method's share of the GPU: its geometry, and the buffers that its draw lists are copied into. */
#ifndef RENDER_STORE_H
#define RENDER_STORE_H

#include "base/meter.h"
#include "render/packed.h"

/* The most frames in flight. A store's lists go round this many parts of its buffers. */
#define MAX_IN_FLIGHT 2u

typedef struct gpu_instance {
    float transform[3][4];
    uint8_t tint[4];
    float morph, fade;
    uint32_t padding;
} gpu_instance;

/* As glMultiDrawElementsIndirect reads it. */
typedef struct gpu_command {
    uint32_t index_count, instance_count, first_index, base_vertex, first_instance;
} gpu_command;

/* A baked lod_impostor, as impostor.vert.glsl reads it. Lengths are in model units. */
typedef struct impostor {
    uint32_t textures[2]; /* Colour and coverage; normal and depth. */
    int64_t bytes;
    uint32_t views, texels;
    float sphere[4];   /* The model's bounds: centre and radius, */
    float cylinder[2]; /* and about the upright through that centre, radius and half height. */
} impostor;

#define STORE_UNKNOWN_GEOMETRY "it retired a geometry that it does not have"
#define STORE_BROKEN_GEOMETRY "it added a geometry that is empty, or has an index past its last vertex"

static inline const void *buffer_offset(uintptr_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
}

/* Start with the meter set and the rest zero. It must stay in place. */
typedef struct store {
    meter *meter;
    struct stored_geometry *geometries;
    uint32_t capacity, first_free;
    uint64_t uploaded_bytes; /* Geometry, in all. */
    uint32_t instance_buffer, command_buffer;
    gpu_instance *instances; /* Mapped, for writing only. */
    gpu_command *commands;
    uint32_t max_instances, max_draws;
    uint32_t turn; /* The part that the next list goes into. */
    bool holding, had_impostors;
    const char *fault; /* How a method misused it; or NULL. */
} store;

/* As a lod_sink's two functions. */
lod_status store_add(store *s, const lod_geometry *geometry, uint32_t *handle);
void store_retire(store *s, uint32_t handle);

/* The same as store_add over several frames. Each send takes its bytes from the budget, and the last returns true. */
lod_status store_open(store *s, const packed *source, uint32_t *handle);
bool store_send(store *s, uint32_t handle, const packed *source, uint64_t *budget);

/* What is left of a lod_view's upload_budget since uploaded_bytes was `before`. Spent, it still lets one mesh through.
 */
static inline uint64_t store_budget_left(const store *s, uint64_t budget, uint64_t before) {
    uint64_t spent = s->uploaded_bytes - before;
    return !budget ? 0 : spent < budget ? budget - spent : 1;
}

/* Takes over the textures, even if it fails. */
lod_status store_add_impostor(store *s, const impostor *pictures, uint32_t *handle);
const impostor *store_impostor(const store *s, uint32_t handle);

/* What is wrong with a draw's geometry, range or flags; or NULL. */
const char *store_judge(const store *s, const lod_draw *draw);

/* Makes the buffers, or makes them again, for lists up to this long. */
lod_status store_reserve(store *s, uint32_t max_draws, uint32_t max_instances);

/* Makes them larger if a frame's lists need it. Frames in flight keep the old ones until they are done. */
lod_status store_fit(store *s, uint64_t draws, uint64_t instances);

/* While it holds, retired geometry stays drawable. Letting go frees it. */
void store_hold(store *s, bool hold);

/* Binds a geometry, and the buffers that the instances and commands are in. */
void store_bind(const store *s, uint32_t handle);

void store_destroy(store *s);

#endif
