/* The one draw path. It draws lod_draw_lists into a framebuffer, and knows nothing of the methods that make them. */
#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H

#include "render/blending.h"
#include "render/gl/context.h"
#include "render/gl/target.h"
#include "render/shadow_maps.h"
#include "render/water/water_pass.h"

typedef struct renderer_def {
    const context *context;
    const environment *environment;
    const layout *layout;
    const scene_materials *scene_materials;
    uint32_t width, height;
    bool instancing;                /* Without it, each instance is a draw call of its own. */
    uint32_t shadow_size;           /* Texels; 0 for no shadows. */
    const water *water;             /* Or NULL. */
    const lod_model *const *models; /* With the layout, what the water laps against. */
    rig *const *rigs;               /* For each model; NULL for one that has none. */
    uint32_t model_count;
} renderer_def;

typedef struct shadow_lists {
    cascades cascades;
    lod_draw_list lists[CASCADES];
} shadow_lists;

/* One frame. renderer_fit must have made room for its lists. */
typedef struct drawing {
    const camera *camera;
    const layout *layout; /* The objects that the lists number. */
    geometry_buffers *geometry;
    const lod_draw_list *list;
    const shadow_lists *shadows; /* If the renderer has any. */
    scene_time time;
} drawing;

typedef struct renderer {
    renderer_def def; /* What it points to must outlive the renderer. */
    render_target target;
    materials materials;
    pose_buffers poses;
    shadow_maps shadow_maps;
    water_pass *water;
    uint32_t ground_program, sky_program;
    uint32_t uniform_buffers[MAX_IN_FLIGHT], empty_vertex_array;
    struct frame_block *uniforms[MAX_IN_FLIGHT]; /* Mapped. */
    void *fences[MAX_IN_FLIGHT];
    uint64_t submitted, finished; /* Frames. */
    uint32_t primitive_query; /* If not 0, a GL_PRIMITIVES_GENERATED query to run over each frame's opaque objects. */
    uint32_t divisor;
    bool one_triangle;       /* Of each draw, to time all but the geometry. */
    uint32_t samples[2];     /* The target has this many pixels each way for one of the picture's. */
    bool judges;             /* As renderer_judge has set it. */
    uint64_t covered_pixels; /* By objects, in the judged frame last read, times 255 and the samples. Blended ones count
                                by alpha. */
    unordered_blending unordered;
    image supersampled; /* The target as it was last read. */
    LIST(blended_piece) blended_pieces;
    purpose shown; /* As renderer_show has set it. */
    /* For the viewer. */
    bool keeps_frames; /* They are not shown in the window. */
    bool wireframe;
    tint (*paint)(const void *user, const lod_draw *draw,
                  const lod_instance *instance); /* In place of tints, and in a picture of materials too. */
    const void *paint_context;
} renderer;

/* Destroy the renderer even if this fails. */
bool renderer_create(const renderer_def *def, renderer *r, problem *p);
void renderer_destroy(renderer *r);

bool renderer_resize(renderer *r, uint32_t width, uint32_t height, problem *p);

static inline float renderer_aspect(const renderer *r) {
    return (float)r->def.width / (float)r->def.height;
}

/* What later frames show. From PURPOSE_NORMALS on, they show objects alone, on black. */
bool renderer_show(renderer *r, purpose use, problem *p);

/* Draws later frames with this many samples a pixel, on a grid, or with as many as the driver has room for. Reading a
 * frame averages them in linear light. */
bool renderer_supersample(renderer *r, uint32_t samples, problem *p);

/* The same for pictures that are to be judged: blending does not depend on order, and reading a frame counts the pixels
 * that objects cover. 0 samples goes back to drawing as in a timed frame. */
bool renderer_judge(renderer *r, uint32_t samples, problem *p);

/* Makes room in the geometry buffers for a frame's lists. It allocates only when they are the longest yet. */
bool renderer_fit(renderer *r, const drawing *d, problem *p);

/* Submits a frame and returns without waiting for it. */
void renderer_draw(renderer *r, const drawing *d);

/* Draws later frames into a corner of the framebuffer, with its width and height divided by this. */
void renderer_shrink(renderer *r, uint32_t divisor);

/* Waits until the GPU has at most this many frames left to finish. */
void renderer_wait(renderer *r, uint32_t unfinished);

/* Reads the last frame into an image, making it first if it is all zeros. */
bool renderer_read(renderer *r, image *picture, problem *p);

#endif
