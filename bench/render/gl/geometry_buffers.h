/* One method's share of the GPU: its geometry, and the buffers that its draw lists are copied into. */
#ifndef RENDER_GL_GEOMETRY_BUFFERS_H
#define RENDER_GL_GEOMETRY_BUFFERS_H

#include "base/memory_meter.h"
#include "import/core/asset_parts.h"
#include "render/gl/packed_geometry.h"

/* The most frames in flight. The lists go round this many parts of its buffers. */
#define MAX_IN_FLIGHT 2u

typedef struct gpu_instance {
    float transform[3][4];
    uint8_t tint[4];
    float morph, fade;
    uint32_t pose; /* From pose_buffers_find, plus INSTANCE_MIRRORED if the transform mirrors. */
} gpu_instance;

#define INSTANCE_MIRRORED 0x80000000u

/* As glMultiDrawElementsIndirect reads it. */
typedef struct gpu_command {
    uint32_t index_count, instance_count, first_index, base_vertex, first_instance;
} gpu_command;

enum {
    IMPOSTOR_COLOR,   /* And coverage. */
    IMPOSTOR_NORMAL,  /* And depth. */
    IMPOSTOR_SURFACE, /* Occlusion, roughness, metallic, and the share that is lit. */
    IMPOSTOR_EMISSIVE,
    IMPOSTOR_TEXTURES
};

/* A baked lod_impostor, as impostor.vert.glsl reads it. Lengths are in model units. */
typedef struct impostor {
    uint32_t textures[IMPOSTOR_TEXTURES]; /* The last two are 0 for a model that is matte all over. */
    int64_t bytes;
    uint32_t views, texels;
    float sphere[4];   /* The model's bounds: centre and radius, */
    float cylinder[2]; /* and about the upright through that centre, radius and half height. */
} impostor;

/* A lod_atlas on the GPU. */
typedef struct baked_material {
    asset_material base; /* Its maps' textures are OpenGL's names. */
    uint32_t draw_material;
    int64_t bytes;
} baked_material;

void baked_material_destroy(const baked_material *material);

#define GEOMETRY_FAULT_UNKNOWN "it retired a geometry that it does not have"
#define GEOMETRY_FAULT_BROKEN "it added a geometry that is empty, or has an index past its last vertex"

static inline const void *buffer_offset(uintptr_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr): OpenGL takes offsets as pointers.
}

/* Start with the meter set and the rest zero. It must stay in place. */
typedef struct geometry_buffers {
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
    bool timed;        /* The frame that is being selected is. */
    const char *fault; /* How a method misused it; or NULL. */
} geometry_buffers;

/* As a lod_sink's two functions. */
lod_status geometry_buffers_add(geometry_buffers *s, const lod_geometry *geometry, uint32_t *handle);
void geometry_buffers_retire(geometry_buffers *s, uint32_t handle);

/* The same as geometry_buffers_add over several frames. Each send takes its bytes from the budget, and the last returns
 * true. */
lod_status geometry_buffers_open(geometry_buffers *s, const packed_geometry *source, uint32_t *handle);
bool geometry_buffers_send(geometry_buffers *s, uint32_t handle, const packed_geometry *source, uint64_t *budget);

/* The bytes of a geometry that is all there. NULL without memory. */
const packed_geometry *geometry_buffers_contents(geometry_buffers *s, uint32_t handle);

/* What is left of a lod_view's upload_budget since uploaded_bytes was `before`. Spent, it still lets one mesh through.
 */
static inline uint64_t geometry_buffers_budget_left(const geometry_buffers *s, uint64_t budget, uint64_t before) {
    uint64_t spent = s->uploaded_bytes - before;
    return !budget ? 0 : spent < budget ? budget - spent : 1;
}

/* Takes over the textures, even if it fails. */
lod_status geometry_buffers_add_impostor(geometry_buffers *s, const impostor *pictures, uint32_t *handle);
const impostor *geometry_buffers_impostor(const geometry_buffers *s, uint32_t handle);

/* Gives a geometry that is all there a material of its own. Takes over the textures, even if it fails. */
lod_status geometry_buffers_set_material(geometry_buffers *s, uint32_t handle, const baked_material *material);
/* NULL for one without, and for any other handle below the capacity. */
const baked_material *geometry_buffers_material(const geometry_buffers *s, uint32_t handle);

/* What is wrong with a draw's geometry, range or flags; or NULL. */
const char *geometry_buffers_find_fault(const geometry_buffers *s, const lod_draw *draw);

/* Makes the buffers, or makes them again, for lists up to this long. */
lod_status geometry_buffers_reserve(geometry_buffers *s, uint32_t max_draws, uint32_t max_instances);

/* Makes them larger if a frame's lists need it. Frames in flight keep the old ones until they are done. */
lod_status geometry_buffers_fit(geometry_buffers *s, uint64_t draws, uint64_t instances);

/* While it holds, retired geometry stays drawable. Letting go frees it. */
void geometry_buffers_hold(geometry_buffers *s, bool hold);

/* Binds a geometry, and the buffers that the instances and commands are in. */
void geometry_buffers_bind(const geometry_buffers *s, uint32_t handle);

void geometry_buffers_destroy(geometry_buffers *s);

#endif
