/* A scene file, read and checked. docs/scenes.md describes the format. Lengths are in world units, and y is up. */
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "generators.h"
#include "import/game_level.h"
#include "io/json.h"
#include "scene/parts/cell_grid.h"
#include "scene/parts/environment.h"
#include "scene/parts/ground.h"
#include "scene/parts/route.h"
#include "scene/parts/water.h"

#define SCENE_FORMAT 1u
#define SCENE_MAX_OBJECTS 10000000u
#define SCENE_MAX_MESHES 10000u
#define SCENE_MAX_FRAMES SETTINGS_MAX_FRAMES
#define SCENE_MAX_NESTING 32u
/* A scene's own frames in each second: of water and recorded flights, and of animation. */
#define SCENE_FRAME_RATE 30
#define SCENE_ANIMATION_RATE 60
#define SCENE_NONE UINT32_MAX

typedef struct scene_file {
    char *paths[ASSET_MAX_LEVELS];          /* The model, and any levels that are listed. */
    float screen_heights[ASSET_MAX_LEVELS]; /* Shares, from level 1 on. */
    uint32_t path_count, height_count;
    bool heights_of_box; /* They are Unity's, of the box's longest side, and not of the bounding sphere. */
    asset_up up;
    float size;   /* Of the longest side; 0 keeps the file's. */
    bool on_base; /* The middle of its underside is its origin, and not the next. */
    double origin[3];
} scene_file;

/* A file if it has a path, and otherwise generated, unless it is a level's or a tile. */
typedef struct scene_mesh {
    const char *name;
    const char *animation; /* As in asset_def. */
    scene_file file;
    shape shape;
    terrain terrain;
    uint32_t min_resolution, resolution;
} scene_mesh;

/* The most that each instance may differ, either way. */
typedef struct variation {
    float position[3];
    float rotation[3];  /* Degrees. */
    float scale, color; /* Shares. */
} variation;

typedef struct scatter {
    uint32_t count; /* 0 without one. */
    float area[2];  /* Along x and z, */
    float ring[2];  /* or if the second is above 0, between these radii. */
    uint32_t seed;
    bool even;
} scatter;

typedef struct placement {
    uint32_t mesh, prefab; /* One of them is SCENE_NONE. */
    float position[3], rotation[3], scale[3];
    float color[3]; /* sRGB, 0 to 1. It multiplies the colours inside a prefab. */
    float grid_count[3], grid_spacing[3];
    scatter scatter;
    variation vary;
    footing footing;
} placement;

/* A placement has a grid or a scatter, never both. */
static inline double placement_instances(const placement *item) {
    return item->scatter.count ? item->scatter.count
                               : (double)item->grid_count[0] * item->grid_count[1] * item->grid_count[2];
}

typedef struct prefab {
    const char *name;
    placement *placements;
    uint32_t count;
    uint32_t objects; /* Once everything in it is placed. */
    uint32_t depth;   /* 1 if it holds no prefab. */
} prefab;

/* A game's level in a scene. */
typedef struct scene_level {
    char *path;          /* NULL for none. */
    game_level *content; /* The world that is made of the scene takes its meshes' vertices and its textures. */
    double origin[3];    /* The point of the file that is the scene's origin. */
    camera_list cameras; /* Still ones for a route to pass through, in the scene's coordinates. */
    bool on_track;       /* The route is its animated camera's. */
} scene_level;

/* What the user asks of a level. Each may be NULL. */
typedef struct level_choice {
    const char *camera, *animation;
} level_choice;

/* Seconds. */
typedef struct scene_time {
    double water;
    double clips; /* Before an object's phase. */
    double level; /* Of the level's own clips. */
} scene_time;

/* Strings point into the document. */
typedef struct scene {
    document doc;
    load_context *context; /* That it was loaded in, and that its models will be. */
    const char *name, *description;
    uint32_t frames, copies;
    json_t *methods; /* A list of specs, or NULL. */
    float area[2];   /* The spacing of copies along x and z. */
    bool turn_copies;
    float near_distance, far_distance; /* For the distance policy. */
    environment environment;
    water water;
    ground ground;
    cell_grid cells;
    route route;
    scene_mesh *meshes;
    uint32_t mesh_count;
    uint32_t first_level_mesh; /* The meshes from here on are the level's, and have only names. */
    uint32_t first_tile;       /* The meshes from here on are the ground's tiles, row by row, and are all zero. */
    uint32_t model_mesh;       /* The mesh that --model replaces, or SCENE_NONE. */
    bool fits_model;           /* Its spacing is written for a ball of radius 1, and grows with a --model. */
    scene_level level;
    json_t *derived; /* What scene_apply_derived was given; or NULL. */
    prefab *prefabs;
    uint32_t prefab_count;
    prefab contents;  /* Of one copy. */
    prefab landmarks; /* Placed once, whatever the copies. */
} scene;

/* The kind with this name, or NULL with a problem that calls it an unknown `noun`. */
const shape_kind *shape_kind_choose(const char *name, const char *noun, problem *p);

/* A built-in scene's name, or NULL past the last. */
const char *scene_builtin_name(uint32_t index, short_text *storage);

/* Loads a built-in scene, a scene file or a level, with what is chosen of its level, unless that is NULL. A level
 * without a route of its own leaves the scene with none. Destroy the scene even if this fails; the name and the context
 * must outlive it. */
bool scene_load(const char *name_or_path, const level_choice *choice, load_context *context, scene *s, problem *p);
bool scene_parse(const char *name, const char *text, scene *s, problem *p);
void scene_destroy(scene *s);

/* Of one copy, at most. */
static inline uint32_t scene_objects(const scene *s) {
    return s->contents.objects + (s->level.content ? (uint32_t)s->level.content->objects.count : 0);
}

/* The frames of a lap unless --frames is given. They grow with a route that goes on through every cell. */
uint32_t scene_frames(const scene *s, uint32_t copies);

/* The camera at a frame, when a lap takes `frames` of them. */
camera scene_camera(const scene *s, uint32_t copies, uint32_t frame, uint32_t frames);

/* The same for the time, which goes by the place on the route. */
scene_time scene_time_at(const scene *s, uint32_t copies, uint32_t frame, uint32_t frames);

#endif
