/* What one model file holds, as its reader found it: in doubles, with nodes in place, and not yet welded. */
#ifndef IMPORT_DRAFT_H
#define IMPORT_DRAFT_H

#include <jansson.h>

#include "base/files.h"
#include "base/list.h"
#include "base/text.h"
#include "import/affine.h"
#include "import/asset.h"

#define DRAFT_MAX_FILE_BYTES 4000000000u
#define DRAFT_MAX_VERTICES (3 * (size_t)ASSET_MAX_TRIANGLES)
#define DRAFT_MAX_CORNERS 1000000u /* Of one polygon. */

typedef struct draft_vertex {
    double position[3];
    float normal[3];    /* Of any length; zero if the file gives none. */
    float uv[2];        /* v is 0 at the top. */
    float color[4];     /* From 0 to 1. */
    uint32_t raw_color; /* Not 0 if the colour may yet turn out to run to 255. */
} draft_vertex;

#define DRAFT_BLANK_VERTEX ((draft_vertex){.color = {1, 1, 1, 1}})

/* The Name and n of Name_LODn. */
typedef struct draft_part {
    uint32_t family; /* ASSET_NONE for any other name. */
    uint32_t number;
} draft_part;

#define DRAFT_NO_PART ((draft_part){ASSET_NONE, 0})

typedef struct draft_style {
    uint32_t material;
    uint32_t smoothing; /* OBJ's smoothing group; 0 is off. */
    draft_part part;
} draft_style;

/* Triangles of one style, from the end of the run before. */
typedef struct draft_run {
    draft_style style;
    size_t end; /* In indices. */
} draft_run;

typedef struct draft_image {
    char *name;         /* As the file gives it. */
    char *named_in;     /* The path of that file. */
    file_data embedded; /* With no bytes, the image is a file. */
    uint64_t hash;      /* Of those bytes. */
} draft_image;

typedef struct draft_material {
    uint64_t name_hash;
    float color[4];
    uint32_t image, mask; /* Places in `images`, or ASSET_NONE. The mask gives alpha. */
    bool image_replaces_color;
    asset_material look; /* All but its texture. */
} draft_material;

typedef struct draft {
    const char *path;
    load_context *context;
    problem *problem;
    bool refused;    /* It named a file that it may not read. That fails the load, even for a mere texture, */
    problem refusal; /* with this. */
    LIST(draft_vertex) vertices;
    LIST(uint32_t) indices;
    LIST(draft_run) runs;
    LIST(draft_material) materials; /* The first is plain white. */
    LIST(draft_image) images;
    LIST(uint32_t) corners; /* Of the polygon being read. */
    draft_style style;      /* Of the triangles added next. */
    json_t *families;       /* Their numbers, by name. */
    bool linear_colors;     /* As against sRGB. */
    bool faceted;           /* The format has no smooth normals to give. */
    uint64_t clipping_steps;
    uint32_t warnings, missing_files;
} draft;

/* A mesh in its own space, which nodes may place many times. */
typedef struct draft_piece {
    draft_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count, material;
} draft_piece;

/* Destroy the draft even if this fails. All that follows reports to `p`. */
bool draft_create(const char *path, load_context *context, draft *d, problem *p);
void draft_destroy(draft *d);
void draft_piece_destroy(draft_piece *piece);

/* Sets the problem to "path: message", for `return DRAFT_FAIL(...)`. */
PRINTF_LIKE(2) void draft_refuse(draft *d, const char *format, ...);
#define DRAFT_FAIL(...) (draft_refuse(__VA_ARGS__), false)

/* Passes on a file's first few warnings. */
PRINTF_LIKE(2) void draft_warn(draft *d, const char *format, ...);

/* A warning that a texture or a material file is left out, so that the model is not drawn as it was made. */
PRINTF_LIKE(2) void draft_warn_missing(draft *d, const char *format, ...);

/* Refuses more than ASSET_MAX_TRIANGLES. Readers ask before they allocate. */
bool draft_allow_triangles(draft *d, double count);

bool draft_add_vertex(draft *d, const draft_vertex *vertex);
bool draft_add_triangle(draft *d, uint32_t a, uint32_t b, uint32_t c);
bool draft_add_corner(draft *d, uint32_t vertex);

/* Adds n - 2 triangles for the n corners, which may be concave, and empties `corners`. */
bool draft_close_polygon(draft *d);

/* Adds a copy of the piece, with its winding reversed under a mirror. */
bool draft_place(draft *d, const draft_piece *piece, const affine *world);
draft_vertex draft_vertex_placed(const draft_vertex *vertex, const affine *world, const affine *for_normals);

/* The new material is plain white. */
bool draft_add_material(draft *d, const char *name, size_t length, uint32_t *index);

/* Copies all that it is given. `embedded` may be NULL. */
bool draft_add_image(draft *d, const char *name, const char *named_in, const file_data *embedded, uint32_t *index);

/* Leaves `part` as it is unless the name has a level in it. */
bool draft_read_part(draft *d, const char *name, size_t length, draft_part *part);

/* Divides raw colours by 255 if the file's run that far. */
void draft_settle_colors(draft *d);

/* The nearest float, or 0 for what no float can hold. */
static inline float draft_float(double value) {
    return value > -3e38 && value < 3e38 ? (float)value : 0;
}

#endif
