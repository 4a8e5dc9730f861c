/* A game's level as its file places it: distinct meshes, the objects that show them, and cameras. */
#ifndef IMPORT_GAME_LEVEL_H
#define IMPORT_GAME_LEVEL_H

#include "import/asset.h"
#include "import/materials/texture_table.h"

#define GAME_LEVEL_MAX_MESHES 100000u

typedef struct game_mesh {
    char *name;  /* No other mesh of the level has it. */
    asset asset; /* Its origin is 0, and its materials' textures are the level's. */
    box bounds;
    uint32_t node; /* Of its first object: the `source` of its first tree node, */
    double scale;  /* and its largest scale. */
} game_mesh;

typedef struct game_object {
    affine world;
    uint32_t mesh;
    uint32_t carrier;  /* The node of the animation set that it moves with; or 0. */
    bool only_travels; /* It does not turn or grow with that, since its mesh's rig does. */
} game_object;

typedef struct game_level {
    LIST(game_mesh) meshes;
    LIST(game_object) objects; /* At least one. */
    texture_list textures;
    camera_list cameras;
    tuning_record tuning;
    camera_track track;        /* Of the camera asked for, or else of the first that moves. */
    animation_set *animations; /* With one clip, in which all play; NULL if no object moves. */
    double scale;              /* Of the objects and cameras, over the file's and the set's. */
} game_level;

typedef struct game_level_def {
    const char *path;
    const char *owner;  /* As in asset_def. */
    const char *camera; /* Or NULL. */
    load_context *context;
    const char *animation; /* A clip that plays before any other, ANIMATION_NONE for no object to move, or NULL. */
    const file_data *glb;  /* As in raw_mesh, as is the next. */
    bool tries_poses;
} game_level_def;

/* Destroy the level even if this fails. */
bool game_level_load(const game_level_def *def, game_level *level, problem *p);
void game_level_destroy(game_level *level);

/* About the origin, cameras too. */
void game_level_scale(game_level *level, double factor);

#endif
