/* A user's model, read from any format: its levels of detail, materials and textures. */
#ifndef IMPORT_ASSET_H
#define IMPORT_ASSET_H

#include "animation/rig.h"
#include "import/core/asset_parts.h"
#include "import/core/load_context.h"

typedef struct asset_def {
    const char *path;
    const char *const *level_paths; /* Level 1 onwards. With none, a chain is found by the names Name_LOD0, ... */
    uint32_t level_path_count;
    asset_up up;
    bool skip_textures;    /* Their files are still looked for, and their texels stay NULL. */
    const char *owner;     /* The scene file that named these paths; NULL if the user did. */
    load_context *context; /* Or NULL. */
    const char *animation; /* The clip to play, or ANIMATION_NONE. NULL for the first that moves it, if any does. */
    bool may_be_still;     /* A file with no clips is not refused for lacking that one. */
    const file_data *glb;  /* As in raw_mesh. No file beside it is then looked for. */
    bool stops_at_level;   /* A file that is a game's level then gives no levels of detail, not even the first. */
    bool tries_poses;      /* As in raw_mesh. */
} asset_def;

/* Each level has every node in its place, and is welded and has normals. A vertex's material is a place in
 * `materials`, which has at least one. */
typedef struct asset {
    lod_mesh levels[ASSET_MAX_LEVELS]; /* The full mesh, and then the artist's own levels of detail. */
    stated_switch switches[ASSET_MAX_LEVELS];
    uint32_t level_count;
    double origin[3]; /* Add it to a position for the file's own, after `up`. 0 unless floats would lose the detail. */
    rig *rig;         /* NULL if nothing moves. With one, the levels are in the bind pose. */
    asset_material *materials;
    asset_texture *textures;
    uint32_t material_count, texture_count;
    bool has_colors;      /* The file gives a texture, or a colour other than white. */
    size_t level_objects; /* If the file looks like a game's level, its objects; otherwise 0. */
    tuning_record tuning;
} asset;

/* Destroy the asset even if this fails. */
bool asset_load(const asset_def *def, asset *a, problem *p);
void asset_destroy(asset *a);

/* A copy of the full mesh in its rest pose, for the caller to destroy. False without memory. */
bool asset_copy_at_rest(const asset *a, lod_mesh *mesh);

/* Warns of a level that is no coarser than the one before, or of another size. It is measured like any other, and so is
 * never drawn, which would be a puzzle without a word. */
void asset_warn_of_odd_levels(const asset_def *def, const asset *a);

/* Whether the file is Name_LOD1 or later, with the Name_LOD0 that it belongs to beside it. */
bool asset_is_later_level(const char *path);

#endif
