/* The chains of levels that a file has: one for a model, and one for each mesh of a game's level or of a scene. */
#ifndef CHAINS_CHAIN_FILE_H
#define CHAINS_CHAIN_FILE_H

#include "chains/turntable.h"
#include "world/loaded_models.h"

typedef struct file_chain {
    char *name; /* Of the mesh; NULL for a model. */
    char *path; /* Of the file that has it. */
    asset asset;
    uint32_t first_material;
    uint32_t node; /* As in game_mesh, */
    double scale;  /* as is this. A model has ASSET_NONE and 1. */
    /* A scene's, from level 0 on: the share of the picture's height that the bounding sphere spans where each takes
     * over. Otherwise 0. */
    float screen_heights[ASSET_MAX_LEVELS];
} file_chain;

/* Start with all zeros. */
typedef struct chain_file {
    LIST(file_chain) chains;
    tuning_record tuning;
} chain_file;

typedef enum chain_file_kind {
    CHAINS_OF_EITHER, /* As a level if it looks like one, and otherwise as a model. */
    CHAINS_OF_MODEL,
    CHAINS_OF_LEVEL
} chain_file_kind;

typedef struct chain_file_def {
    const char *path;
    const char *owner; /* As in asset_def. */
    chain_file_kind kind;
    asset_up up;
    load_context *context;
    const file_data *glb; /* As in raw_mesh. */
} chain_file_def;

/* Adds its materials to a turntable that is not open yet. A path that ends in .json is a scene. Destroy the file even
 * if this fails. */
bool chain_file_load(const chain_file_def *def, turntable *t, chain_file *file, problem *p);
void chain_file_destroy(chain_file *file);

#endif
