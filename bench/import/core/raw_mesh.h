/* What one model file holds, as its reader found it: in doubles, with each mesh in its own space, and not yet welded.
 */
#ifndef IMPORT_CORE_RAW_MESH_H
#define IMPORT_CORE_RAW_MESH_H

#include <jansson.h>

#include "animation/rig.h"
#include "base/affine.h"
#include "base/list.h"
#include "base/text.h"
#include "import/core/camera_track.h"
#include "import/core/load_context.h"
#include "import/core/node_tree.h"
#include "import/core/raw_material.h"
#include "platform/files.h"

#define RAW_MAX_FILE_BYTES 4000000000u
#define RAW_MAX_VERTICES (3 * (size_t)ASSET_MAX_TRIANGLES)
#define RAW_MAX_CORNERS 1000000u /* Of one polygon. */

typedef struct raw_vertex {
    double position[3];
    float normal[3];     /* Of any length; zero if the file gives none. */
    float uv[2], uv1[2]; /* v is 0 at the top. */
    int16_t tangent[4];  /* As glTF's, times INT16_MAX; zeros if the file gives none. */
    float color[4];      /* From 0 to 1. */
    union {
        uint32_t raw_color; /* In formats with no fixed range: not 0 if the colour may yet turn out to run to 255. */
        uint32_t element;   /* In glTF: its place in its primitive's accessors. */
    };
} raw_vertex;

#define RAW_BLANK_VERTEX ((raw_vertex){.color = {1, 1, 1, 1}})

typedef struct raw_style {
    uint32_t material;
    uint32_t smoothing; /* OBJ's smoothing group; 0 is off. */
    uint32_t group;     /* Its node in a format without instances. In any other, it only keeps meshes apart. */
    uint32_t primitive; /* Its place among the raw mesh's `primitives`, if it has any. */
} raw_style;

/* Where in a glTF file some triangles came from. */
typedef struct primitive_source {
    uint32_t mesh, index;
    uv_source uvs[2];
} primitive_source;

/* Triangles of one style, from the end of the run before. */
typedef struct raw_range {
    raw_style style;
    size_t end; /* In indices. */
} raw_range;

typedef struct raw_image {
    char *name;         /* As the file gives it. */
    char *named_in;     /* The path of that file. */
    file_data embedded; /* With no bytes, the image is a file. */
    uint64_t hash;      /* Of those bytes. */
} raw_image;

/* The runs of one mesh. */
typedef struct run_span {
    uint32_t first, end;
} run_span;

typedef struct raw_instance {
    run_span runs;
    uint32_t node;
    uint32_t copy; /* Among the node's GPU instances. */
    affine world;
    uint32_t carrier; /* The node of the animation set that moves it as one body; or 0. */
    uint32_t skin;    /* Among the skins, plus 1; or 0. raw_rig_settle gives such an instance its transform. */
    bool has_shapes;
} raw_instance;

typedef LIST(raw_instance) instance_list;

/* Its joints, among those of a raw rig. */
typedef struct raw_skin {
    uint32_t first, count;
    affine world; /* Of its meshes in the bind pose. */
} raw_skin;

/* What moves in a file. A reader leaves it empty, and gives the rest pose, where nothing does. */
typedef struct raw_rig {
    animation_set *set; /* Or NULL. */
    LIST(raw_skin) skins;
    LIST(rig_joint) joints; /* A reader gives their inverse bind matrices as the file has them. */
    LIST(rig_shape) shapes;
    LIST(lod_binding) bindings; /* For each vertex, as far as any has one. Their joints are those of a skin. */
    LIST(lod_shape_offset) offsets;
} raw_rig;

typedef struct raw_mesh {
    const char *path;
    const file_data *glb; /* If not NULL, it is read in place of that file. */
    load_context *context;
    problem *problem;
    bool as_level;    /* Then only its distinct meshes count as triangles, and it has cameras. */
    bool still;       /* Its meshes are wanted at rest. */
    bool tries_poses; /* glTF's skins and morph targets that no clip moves get a clip that does. */
    /* It is to be written out again. So it has a second UV set even if no material uses that, and unless it is glTF,
     * its colliders too. An FBX file's nodes scale it to metres. */
    bool for_export;
    LIST(primitive_source) primitives; /* For export, from glTF. */
    LIST(affine) node_worlds;          /* For export, from assimp: of the tree's nodes after the first. */
    /* If not NULL, the file holds a further level of detail, and these are the clips that move it, in place of its own.
     */
    animation_set *leader;
    bool refused;    /* It named a file that it may not read. That fails the load, even for a mere texture, */
    problem refusal; /* with this. */
    LIST(raw_vertex) vertices;
    LIST(uint32_t) indices;
    LIST(raw_range) runs;
    LIST(raw_material) materials; /* The first is plain white. */
    LIST(raw_image) images;
    LIST(uint32_t) corners; /* Of the polygon being read. */
    raw_style style;        /* Of the triangles added next. */
    node_tree tree;         /* Its first node has no name, and no children. */
    instance_list instances;
    camera_list cameras;
    raw_rig rig;
    tuning_record tuning;
    bool has_instances; /* The reader lists them. Otherwise each run is drawn once, as it is. */
    bool knows_sides;   /* The format says of every material whether it is two-sided. */
    bool linear_colors; /* As against sRGB. */
    bool faceted;       /* The format has no smooth normals to give. */
    uint64_t clipping_steps;
    uint32_t warnings, missing_files;
} raw_mesh;

/* A mesh in its own space, which nodes may place many times. */
typedef struct raw_primitive {
    raw_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count, material;
    lod_binding *bindings; /* For each vertex; or NULL. */
} raw_primitive;

/* Destroy the raw mesh even if this fails. All that follows reports to `p`. */
bool raw_mesh_create(const char *path, load_context *context, raw_mesh *d, problem *p);
void raw_mesh_destroy(raw_mesh *d);
void raw_primitive_destroy(raw_primitive *piece);

/* Sets the problem to "path: message", for `return RAW_FAIL(...)`. */
PRINTF_LIKE(2) void raw_mesh_refuse(raw_mesh *d, const char *format, ...);
#define RAW_FAIL(...) (raw_mesh_refuse(__VA_ARGS__), false)

/* Passes on a file's first few warnings. */
PRINTF_LIKE(2) void raw_mesh_warn(raw_mesh *d, const char *format, ...);

/* A warning that a texture or a material file is left out, so that the model is not drawn as it was made. */
PRINTF_LIKE(2) void raw_mesh_warn_missing(raw_mesh *d, const char *format, ...);

/* Refuses more than ASSET_MAX_TRIANGLES. Readers ask before they allocate. */
bool raw_mesh_allow_triangles(raw_mesh *d, double count);

bool raw_mesh_add_vertex(raw_mesh *d, const raw_vertex *vertex);
bool raw_mesh_add_triangle(raw_mesh *d, uint32_t a, uint32_t b, uint32_t c);
bool raw_mesh_add_corner(raw_mesh *d, uint32_t vertex);

/* Adds n - 2 triangles for the n corners, which may be concave, and empties `corners`. */
bool raw_mesh_close_polygon(raw_mesh *d);

/* Starts a mesh that instances will place. Its runs are those that are added from here on. */
uint32_t raw_mesh_start_mesh(raw_mesh *d);

/* Adds a copy of the piece, with its winding reversed if asked. */
bool raw_mesh_add_piece(raw_mesh *d, const raw_primitive *piece, bool reversed);

/* Refuses more than TREE_MAX_NODES instances, and unless the file is a level, too many triangles in all of them. */
bool raw_mesh_allow_instances(raw_mesh *d, double instances, double triangles);

/* Leaves out an instance that has no triangles. */
bool raw_mesh_add_instance(raw_mesh *d, const raw_instance *instance);

/* For a format without instances: puts the triangles that follow in a new node. */
bool raw_mesh_start_group(raw_mesh *d, uint32_t parent, const char *name, size_t length);

/* After the reader: resolves the tree, and leaves just the instances that are drawn. */
bool raw_mesh_settle_instances(raw_mesh *d);

static inline size_t raw_run_start(const raw_mesh *d, size_t run) {
    return run ? d->runs.items[run - 1].end : 0;
}

raw_vertex raw_vertex_placed(const raw_vertex *vertex, const affine *world, const affine *for_normals);

/* The direction may have any length. One of no length gives no tangent. */
void raw_vertex_set_tangent(raw_vertex *vertex, const double direction[3], double sign);

/* The sources' sets are places among the vertices' own two. */
void raw_primitive_map_uvs(const raw_primitive *piece, const uv_source sources[2]);

/* The new material is plain white. */
bool raw_mesh_add_material(raw_mesh *d, const char *name, size_t length, uint32_t *index);

/* Copies all that it is given. `embedded` may be NULL. */
bool raw_mesh_add_image(raw_mesh *d, const char *name, const char *named_in, const file_data *embedded,
                        uint32_t *index);

/* Whether the reader must fill in an animation set, for a file with so many clips; and with them too. */
static inline bool raw_mesh_needs_clips(const raw_mesh *d, size_t clips) {
    return clips && !d->leader && (!d->still || d->as_level);
}

static inline bool raw_mesh_needs_nodes(const raw_mesh *d, size_t clips) {
    return d->leader || raw_mesh_needs_clips(d, clips);
}

/* Whether meshes must follow this node of the set. */
static inline bool raw_mesh_node_moves(const raw_mesh *d, uint32_t node) {
    return d->leader || (!d->still && d->rig.set && d->rig.set->nodes.items[node].mover);
}

/* Refuses more than ANIMATION_MAX_CLIPS or ANIMATION_MAX_KEYS. Readers ask before they allocate. */
bool raw_mesh_allow_clips(raw_mesh *d, double clips, double keys);

/* Adds an influence to a binding that has room for it, or to the same joint's. False if there is none. */
bool binding_add_influence(lod_binding *binding, uint32_t joint, float weight);

/* Divides raw colours by 255 if the file's run that far. */
void raw_mesh_settle_colors(raw_mesh *d);

/* The nearest float, or 0 for what no float can hold. */
static inline float finite_float(double value) {
    return value > -3e38 && value < 3e38 ? (float)value : 0;
}

#endif
