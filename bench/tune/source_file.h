/* The file that is to be tuned: as a GLB to add to, and as its meshes. */
#ifndef TUNE_SOURCE_FILE_H
#define TUNE_SOURCE_FILE_H

#include "chains/chain_file.h"
#include "export/glb/glb.h"
#include "import/gltf/gltf.h"

typedef struct source_def {
    const char *path;
    const char *owner; /* As in asset_def. */
    asset_up up;
    chain_file_kind as;
    load_context *context;
} source_def;

/* It must stay in place. */
typedef struct source_file {
    glb file;                   /* Without any coarser levels that it had, */
    uint64_t dropped_triangles; /* which had these. */
    file_data packed;           /* That file as it first was, */
    raw_mesh raw;               /* read for export, with trial poses, */
    gltf data;                  /* and open for its accessors. */
    bool is_level;
} source_file;

/* Refuses a file of which something would be lost. Destroy it even if this fails. */
bool source_file_load(const source_def *def, source_file *source, problem *p);
void source_file_destroy(source_file *source);

/* The JSON of the primitive that a run came from. */
const json_t *source_primitive(const source_file *source, uint32_t run);

#endif
