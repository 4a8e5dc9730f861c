/* What the parts of the glTF 2.0 reader share. */
#ifndef IMPORT_GLTF_GLTF_H
#define IMPORT_GLTF_GLTF_H

#include "import/core/bytes.h"
#include "import/core/raw_mesh.h"

#define GLTF_DRACO "KHR_draco_mesh_compression"

typedef enum gltf_kind {
    GLTF_ACCESSORS,
    GLTF_ANIMATIONS,
    GLTF_BUFFERS,
    GLTF_VIEWS,
    GLTF_CAMERAS,
    GLTF_IMAGES,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_KINDS
} gltf_kind;

/* An entry of one of the file's top-level arrays, with what has been made of it. */
typedef struct gltf_item {
    const json_t *json;
    uint32_t index;
    bool ready;
    file_data data;      /* A buffer's or view's bytes. */
    void *owned;         /* Those bytes if they are its own, a skin's joints, a material's UVs, or sparse indices. */
    uint32_t first, end; /* A mesh's primitives. `first` is also a material's or image's place in the raw mesh. */
    uint32_t joints;     /* A skin's. Its `first` is its place among the raw skins plus 1, or 0 if it stands still. */
    double triangles;    /* A mesh's. */
} gltf_item;

typedef struct gltf_primitive {
    const json_t *json;
    uint32_t mode, triangles;
    bool compressed;      /* With Draco. */
    char uv_names[2][24]; /* Of the attributes for uv and uv1; empty for none. */
    uv_source uvs[2];
    bool needs_tangents;
    raw_primitive piece;
    uint32_t mesh, index; /* The second is its place in that mesh. */
} gltf_primitive;

typedef struct gltf_node {
    affine world;
    uint32_t parent; /* Or ASSET_NONE. */
    uint32_t place;  /* In the animation set; 0 without one. */
    uint32_t paths;  /* As in animation_node. */
    bool in_scene;
    bool is_coarser; /* MSFT_lod makes it a level of another. */
} gltf_node;

/* A mesh where a node puts it. */
typedef struct gltf_placement {
    uint32_t node; /* ASSET_NONE in a file without nodes. */
    gltf_item *mesh;
    uint32_t tree_node;
    uint32_t place;     /* In the animation set; 0 without one. */
    uint32_t instances; /* 0 without EXT_mesh_gpu_instancing. */
    affine world;
} gltf_placement;

typedef struct gltf {
    raw_mesh *raw;
    json_t *root;
    file_data chunk; /* A GLB file's own buffer. */
    gltf_item *items[GLTF_KINDS];
    uint32_t counts[GLTF_KINDS];
    gltf_node *nodes;
    LIST(gltf_placement) placements;
    LIST(gltf_primitive) primitives;
    json_t *named_extensions; /* Those that a warning has named. */
    double held_bytes;
} gltf;

typedef struct gltf_accessor {
    const char *bytes; /* NULL means zeros. */
    size_t stride;
    uint32_t count, width;
    number_type type;
    bool normalized;
    uint32_t sparse_count;
    const uint32_t *sparse_indices; /* Ascending. */
    const char *sparse_values;
} gltf_accessor;

/* ---- reader.c: the file and its JSON ---- */

/* Parses the file, which must outlive `g`. Close it even if this fails. */
bool gltf_open(const file_data *data, raw_mesh *d, gltf *g);
void gltf_close(gltf *g);

/* Follows the index at `key`. If the key is missing, gltf_follow gives NULL and gltf_require refuses. */
bool gltf_follow(gltf *g, const json_t *object, const char *key, gltf_kind kind, gltf_item **item);
bool gltf_require(gltf *g, const json_t *object, const char *key, gltf_kind kind, gltf_item **item);
bool gltf_look_up(gltf *g, const json_t *index, gltf_kind kind, gltf_item **item);

/* These leave the values as they are if the key is missing. */
bool gltf_whole(gltf *g, const json_t *object, const char *key, uint32_t *value);
bool gltf_numbers(gltf *g, const json_t *object, const char *key, size_t count, double *values);

const json_t *gltf_extension(const json_t *object, const char *name);

/* Warns, once, that an extension which changes the look is not drawn. */
void gltf_warn_ignored(gltf *g, const char *extension);

/* ---- buffers.c ---- */

/* Counts bytes about to be allocated, and refuses a total that no file within the limits needs. */
bool gltf_hold(gltf *g, double bytes);

/* Gives the bytes of a data: URI, for the caller to free; or else no bytes and the file's name. */
bool gltf_decode_uri(gltf *g, const char *uri, file_data *data, char name[PATH_SIZE]);

/* Sets the view's data, unpacking it if need be. */
bool gltf_load_view(gltf *g, gltf_item *view);

/* ---- accessors.c ---- */

/* Refuses elements of fewer components than `min_width` or more than `max_width`. */
bool gltf_open_accessor(gltf *g, gltf_item *item, uint32_t min_width, uint32_t max_width, gltf_accessor *a);

/* The same for the accessor at `key`, which must have at least `min_count` elements. Its count is 0 if it is missing.
 */
bool gltf_open_attribute(gltf *g, const json_t *object, const char *key, const uint32_t widths[2], uint32_t min_count,
                         gltf_accessor *a);
#define GLTF_WIDTHS(min, max) ((const uint32_t[]){min, max})

/* Sets as many values as the accessor's width. */
void gltf_read_element(const gltf_accessor *a, uint32_t index, double *values);

/* ---- materials.c ---- */

/* Sets the primitive's material in the raw mesh, and which texture coordinates it takes and how. */
bool gltf_read_material(gltf *g, gltf_primitive *primitive);

/* ---- meshes.c ---- */

/* Lists the mesh's primitives that have triangles, and counts those, without reading any data. */
bool gltf_survey_mesh(gltf *g, gltf_item *mesh);

/* Makes the piece of every primitive that has been listed. */
bool gltf_read_primitives(gltf *g);

/* ---- draco.c ---- */

bool gltf_unpack_draco(gltf *g);

/* ---- nodes.c ---- */

/* Reads the nodes, builds the raw mesh's tree, and lists the placements that are drawn. */
bool gltf_read_nodes(gltf *g);

bool gltf_read_transform(gltf *g, const json_t *node, double parts[TRS_PARTS][4], affine *local);

/* ---- animations.c ---- */

/* Makes the raw mesh's animation set, if it needs one, with the clips and no nodes yet. Sets the nodes' paths. */
bool gltf_read_animations(gltf *g);

/* ---- trial_poses.c ---- */

/* Adds a last clip, if there is anything for it to move. It bends each skin that the others leave still, and brings in
 * each such morph target. */
bool gltf_add_trial_poses(gltf *g);

/* ---- skins.c ---- */

/* Gives the primitive's piece the bindings of its JOINTS and WEIGHTS, if it has them. */
bool gltf_read_influences(gltf *g, gltf_primitive *primitive, uint32_t count, const uint32_t *sources);

/* Reads the skin if that has not been done, and refuses a primitive whose joints it lacks. Animated morph targets
 * come before the skin, so with those it counts as moving. */
bool gltf_read_skin(gltf *g, gltf_item *skin, const gltf_primitive *primitive, bool has_shapes);

/* Moves a piece to where a skin that stands still has it. Returns whether that mirrors it. */
bool gltf_apply_skin(const gltf *g, const gltf_item *skin, raw_primitive *piece);

/* ---- morph_targets.c ---- */

/* Both take a copy of the primitive's piece. The first adds the targets at these weights, which may be NULL. */
bool gltf_apply_targets(gltf *g, const gltf_primitive *primitive, const json_t *weights, raw_primitive *piece);

/* The second gives the piece's bindings the targets' offsets, as shapes of this source. */
bool gltf_add_shapes(gltf *g, const gltf_primitive *primitive, const json_t *weights, uint32_t source,
                     raw_primitive *piece);

/* ---- placements.c ---- */

/* Reads the placed meshes, at rest unless a clip moves them, and gives the raw mesh their instances. */
bool gltf_place_meshes(gltf *g);

/* ---- cameras.c ---- */

bool gltf_read_cameras(gltf *g);

#endif
