/* Draws one model at a time against the sky, from any side, with the renderer and the judge's anti-aliasing that runs
 * use. A picture is the part of the game's own that lies round the model, at the same scale. */
#ifndef CHAINS_TURNTABLE_H
#define CHAINS_TURNTABLE_H

#include "chains/viewing.h"
#include "render/renderer.h"

#define TURNTABLE_MAX_SIDE 320u /* Pixels. Of a model that is larger, judged pictures show the middle. */

#define TURNTABLE_NEAREST 1.2 /* Radii. From any nearer, the eye might be inside the model. */

/* It must stay in place. */
typedef struct turntable {
    viewing viewing;
    scene_materials materials; /* For the caller to add to, until it is opened. */
    environment environment;
    lod_object object;
    tint tint;
    layout layout;
    lod_model *model; /* A stand-in: the renderer sorts blended objects by their models' bounds. */
    renderer renderer;
    meter meter;
    geometry_buffers geometry;
} turntable;

/* Destroy the turntable even if these fail. */
bool turntable_create(const viewing *v, turntable *t, problem *p);
bool turntable_open(turntable *t, const context *gl, problem *p);
void turntable_destroy(turntable *t);

/* Meshes that are drawn together, such as all of one level. Start with all zeros. */
typedef struct exhibit {
    LIST(lod_draw) draws;
} exhibit;

typedef struct exhibit_part {
    lod_geometry geometry;
    uint32_t first_material;
    const rig *rig;       /* If not NULL, it is drawn at rest. */
    const affine *places; /* With none, it is drawn once, as it is. */
    size_t place_count;
} exhibit_part;

/* `frame` becomes the ball of radius 1 at the origin, in which views are given. */
bool exhibit_add(turntable *t, const exhibit_part *part, lod_sphere frame, exhibit *e, problem *p);
void exhibit_destroy(turntable *t, exhibit *e);

typedef struct turntable_view {
    vec target, from; /* The second has unit length, and points to the eye. */
    double distance;
    uint32_t side; /* Pixels. */
    purpose shown;
} turntable_view;

/* The nth of any number of lit views of the whole. They go round it a little above level, as a player's do; or with
 * `all_sides`, from above and below too. */
turntable_view turntable_view_at(const turntable *t, double distance, uint32_t index, bool all_sides);

/* The first of those, as large as the game's picture would show it, up to `max_side`. */
turntable_view turntable_view_whole(const turntable *t, double distance, uint32_t max_side);

/* Makes the picture again. *covered receives the pixels that the exhibit covers, unless it is NULL. */
bool turntable_draw(turntable *t, const exhibit *e, const turntable_view *view, image *picture, double *covered,
                    problem *p);

/* Makes a picture for people: the first exhibit, the second, and their FLIP. A small one is enlarged. */
bool turntable_compare(turntable *t, const exhibit *pair[2], const turntable_view *view, image *sheet, problem *p);

#endif
