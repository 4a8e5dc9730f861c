/* lod: chooses the level of detail for triangle meshes. It draws nothing, opens no file and prints nothing.
 *
 * Make a lod_model of each mesh and a lod_selector for your objects, then call lod_selector_select once a frame and
 * draw the list that it returns. Start every *_def struct from its *_default function. */
#ifndef LOD_LOD_H
#define LOD_LOD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Status ---- */

typedef enum lod_status {
    LOD_OK,
    LOD_INVALID,  /* An argument breaks this header's rules. */
    LOD_NO_MEMORY /* The allocator or the geometry sink refused. */
} lod_status;

/* Filled in by a call that fails. Every lod_error pointer may be NULL. */
typedef struct lod_error {
    char message[160];
} lod_error;

/* The version of meshoptimizer that the library was built against, such as "0.18". */
void lod_meshoptimizer_version(char text[16]);

/* ---- Memory and threads, from the caller ---- */

/* All zero means malloc and free. With a lod_parallel, both functions must be safe to call from its threads. */
typedef struct lod_allocator {
    void *(*allocate)(void *user, size_t bytes); /* Aligned as malloc aligns; NULL on failure. */
    void (*release)(void *user, void *memory);   /* Never given NULL. */
    void *user;
} lod_allocator;

/* Zeroed memory, or NULL. A NULL allocator means malloc and free, and NULL memory is released as nothing. */
void *lod_allocate(const lod_allocator *allocator, size_t count, size_t size);
void lod_release(const lod_allocator *allocator, void *memory);

/* The CPU time of the whole process, as reports count it. */
double lod_cpu_ms(void);

typedef void lod_task(void *context, uint32_t index);

/* Runs task for each index below count, in any order, and returns when all are done. All zero means a plain loop. Only
 * building uses it, and what is built does not depend on it. */
typedef struct lod_parallel {
    void (*run)(void *user, uint32_t count, lod_task *task, void *context);
    void *user;
} lod_parallel;

/* One thread in the background, which runs tasks in the order given. All zero means that there is none. The allocator
 * must be safe to call from it. */
typedef struct lod_worker {
    /* Queues task(context, 0), and returns a ticket for it; or 0 if it cannot. */
    uint64_t (*start)(void *user, lod_task *task, void *context);
    /* Once this is true, all that the task wrote can be read. With `wait` it returns only then. */
    bool (*is_done)(void *user, uint64_t ticket, bool wait);
    void *user;
} lod_worker;

/* ---- Meshes ---- */

#define LOD_MAX_MATERIALS 65536u

typedef struct lod_vertex {
    float position[3];
    float normal[3]; /* Unit length. */
    float uv[2];
    uint8_t color[4];  /* sRGB and alpha. */
    uint16_t material; /* The same at a triangle's three corners. */
    uint16_t chart;    /* Leave it 0. A model numbers its UV charts here. */
    float uv1[2];      /* A second set of UVs. */
    /* As glTF's, times 127: the unit direction in which u grows, then the bitangent's sign. All 0 for none. */
    int8_t tangent[4];
    uint32_t binding; /* Its place among the bindings of its model's lod_skin; 0 without one. */
} lod_vertex;

/* Counter-clockwise triangles. Vertices that share a position but differ otherwise form a seam or a hard edge. */
typedef struct lod_mesh {
    lod_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count;
    uint32_t index_count;
} lod_mesh;

typedef struct lod_bounds {
    float min[3], max[3];
    float center[3], radius; /* A sphere about the middle of the box. */
} lod_bounds;

/* Allocates zeroed vertices and indices. In these functions a NULL allocator means malloc and free. */
lod_status lod_mesh_create(const lod_allocator *allocator, uint32_t vertex_count, uint32_t index_count, lod_mesh *mesh);
void lod_mesh_destroy(const lod_allocator *allocator, lod_mesh *mesh);

/* The bounds of the vertices that triangles use. The mesh must have a triangle. */
lod_bounds lod_mesh_bounds(const lod_mesh *mesh);

/* Sets points[v] to the first vertex at the position of vertex v. */
lod_status lod_mesh_find_points(const lod_allocator *allocator, const lod_mesh *mesh, uint32_t *points);

/* Copies a mesh without its unused vertices, joining those that are equal in every attribute. */
lod_status lod_mesh_weld(const lod_allocator *allocator, const lod_mesh *mesh, lod_mesh *welded);

/* Sets each vertex's normal from the triangles that use that vertex, weighted by area. */
void lod_mesh_compute_normals(lod_mesh *mesh);

/* The vertex that lies `morph` (0 to 1) of the way to its target: what a morphing vertex shader computes. It has
 * the binding of the nearer of the two. */
lod_vertex lod_vertex_morph(const lod_vertex *vertex, const lod_vertex *target, float morph);

/* ---- Skins ---- */

#define LOD_MAX_INFLUENCES 16u

/* What a blend shape (in glTF, a morph target) adds to a vertex at a weight of 1. */
typedef struct lod_shape_offset {
    uint32_t shape;
    float position[3], normal[3];
} lod_shape_offset;

/* How a vertex moves: by its offsets first, and then by the weighted sum of its joints' matrices. */
typedef struct lod_binding {
    uint16_t joints[LOD_MAX_INFLUENCES];
    float weights[LOD_MAX_INFLUENCES]; /* They sum to 1. The first 0 ends them. */
    uint32_t first_offset, offset_count;
} lod_binding;

/* The joints, weights and blend shapes of a mesh in its bind pose, with samples of the poses that it takes. Every level
 * uses these same bindings: a vertex that a method makes takes over that of a vertex that it replaces. */
typedef struct lod_skin {
    const lod_binding *bindings;
    const lod_shape_offset *offsets;
    const float (*matrices)[3][4]; /* joint_count for each pose: from the bind pose to model space, by rows. */
    const float *shape_weights;    /* shape_count for each pose. */
    uint32_t binding_count, offset_count, joint_count, shape_count, pose_count;
} lod_skin;

/* The vertex in one of the skin's poses: what a skinning vertex shader computes. */
lod_vertex lod_vertex_pose(const lod_vertex *vertex, const lod_skin *skin, uint32_t pose);

/* ---- Materials, which only baking reads ---- */

typedef enum lod_map_slot {
    LOD_MAP_BASE_COLOR, /* sRGB and alpha. */
    LOD_MAP_METALLIC_ROUGHNESS,
    LOD_MAP_NORMAL,
    LOD_MAP_OCCLUSION,
    LOD_MAP_EMISSIVE, /* sRGB. */
    LOD_MAP_SLOTS
} lod_map_slot;

typedef enum lod_wrap {
    LOD_WRAP_REPEAT,
    LOD_WRAP_CLAMP,
    LOD_WRAP_MIRROR
} lod_wrap;

/* A texture with glTF's channels, and how it is sampled. */
typedef struct lod_map {
    const uint8_t *texels; /* RGBA, with the row at v = 0 first; NULL for no map. They are never copied. */
    uint32_t width, height;
    uint32_t uv_set;       /* 0 for a vertex's uv, and 1 for its uv1. */
    float transform[2][3]; /* Of those UVs, by rows. */
    lod_wrap wrap[2];
    bool nearest; /* Its texels are magnified as squares. */
} lod_map;

/* glTF's metallic-roughness material. The base colour's factor is in the colours of the vertices. */
typedef struct lod_material {
    lod_map maps[LOD_MAP_SLOTS];
    float metallic, roughness, normal_scale, occlusion_strength;
    float emissive[3];  /* Linear. */
    float alpha_cutoff; /* Pixels with less alpha are not drawn; 0 is opaque. */
    bool double_sided, unlit;
    bool no_bake; /* For one that these members cannot describe, such as glass. */
} lod_material;

/* Opaque, one-sided, fully rough and no metal. */
lod_material lod_material_default(void);

/* ---- Models ---- */

/* Makes one surface at any resolution. A higher resolution never has fewer triangles. */
typedef struct lod_generator {
    lod_status (*generate)(const void *user, uint32_t resolution, const lod_allocator *allocator, lod_mesh *mesh);
    uint32_t (*count_triangles)(const void *user, uint32_t resolution);
    const void *user; /* Must outlive the model. */
    uint32_t min_resolution, max_resolution;
} lod_generator;

#define LOD_MAX_AUTHORED_LEVELS 64u

/* A level of detail that an artist made, for dlod's source=authored. */
typedef struct lod_authored_level {
    const lod_mesh *mesh; /* Copied. */
    /* It takes over once the full mesh's bounding sphere spans less than this share of the picture's height. The shares
     * fall along a chain. With 0 in every level, the policy chooses among them as for any other chain. */
    float screen_height;
    /* In model units, from the tool that made it. With 0, it is measured, as lod_model_distance does. */
    float error;
} lod_authored_level;

typedef struct lod_model_def {
    const lod_mesh *mesh;           /* Copied. Give either this or a generator. */
    const lod_generator *generator; /* Its highest resolution is the full mesh. */
    uint32_t material;              /* Added to the vertices' materials, and handed back in each draw. */
    lod_allocator allocator;
    const lod_authored_level *levels; /* Those after the full mesh, if any. */
    uint32_t level_count;
    bool one_sided; /* Its back faces are never drawn, so clusters of them may be culled. */
    /* Every method keeps its open border exactly, vertex for vertex, so that tiles meet whatever their detail. A
     * generator must make the same border at every resolution. */
    bool keeps_border;
    /* With keeps_border: if not NULL, only the border's vertices at these positions are kept. */
    const float (*shared_points)[3];
    uint32_t shared_point_count;
    bool has_uv1_or_tangents; /* Without it, those members of its vertices are taken to be 0. */
    bool no_impostor;         /* For a model that the baker cannot show, such as one of glass. */
    /* Copied; or NULL. Errors and bounds then cover its poses, so give the extremes of every clip and enough between
     * them. A model with a skin has no impostor. */
    const lod_skin *skin;
    /* For bake=normals: by the vertices' numbers. They are copied, but their texels must outlive the model. With none,
     * each is the default. */
    const lod_material *materials;
    uint32_t material_count;
} lod_model_def;

/* A full mesh, checked and made ready to draw. It never changes, so selectors on any threads may share it. */
typedef struct lod_model lod_model;

lod_model_def lod_model_def_default(void);
lod_status lod_model_create(const lod_model_def *def, lod_model **model, lod_error *error);
void lod_model_destroy(lod_model *model);

/* Welded except along the lines where UVs mirror, sorted by material, cache-ordered, and without the triangles that
 * have two corners in one place. */
const lod_mesh *lod_model_mesh(const lod_model *model);
lod_bounds lod_model_bounds(const lod_model *model); /* With a skin, round all its poses. */
uint32_t lod_model_material(const lod_model *model); /* The def's. */
bool lod_model_keeps_border(const lod_model *model); /* The same. */
/* The triangles at a resolution, as lod_visible gives one. */
float lod_model_triangles_at(const lod_model *model, float resolution);

/* Edges are counted by the positions of their ends. */
typedef struct lod_description {
    uint32_t parts;                            /* Connected components. */
    uint32_t border_edges, non_manifold_edges; /* With one triangle, and with more than two. */
    uint32_t seam_edges;                       /* UVs, colours or materials change across them, or UVs mirror. */
    uint32_t hard_edges;                       /* Only the normals do. */
    uint32_t junctions;                        /* Points where lines of any of those edges meet or end. */
    uint32_t plain_floor; /* The triangles at which meshoptimizer stops while it keeps those lines, */
    uint32_t floor;       /* and once it gives them up, as the methods do. */
} lod_description;

lod_status lod_model_describe(const lod_model *model, lod_description *description);

/* The error that the methods select by, in model units: the distance below, or how far colours, UVs, shading and the
 * order of close layers have moved or changed, if that is more. */
lod_status lod_model_measure(const lod_model *model, const lod_mesh *mesh, float *error);

/* The two-sided Hausdorff distance between a mesh and the model's; with a skin, the greatest in any pose. Authored
 * levels that state no error are selected by this alone. */
lod_status lod_model_distance(const lod_model *model, const lod_mesh *mesh, float *distance);

/* ---- Geometry and draw lists ---- */

/* The one material of a model's baked levels. Its maps are of one size, and two may have the same texels. Sample them
 * trilinearly, with mipmaps. */
typedef struct lod_atlas {
    lod_material material;
    uint32_t draw_material; /* The number that its draws have: that of a material that it replaces. */
} lod_atlas;

typedef struct lod_geometry {
    lod_mesh mesh;
    const lod_vertex *morph_targets; /* One for each vertex, or NULL. */
    const lod_atlas *atlas;          /* If not NULL, draw the geometry with this, in place of its draws' material. */
} lod_geometry;

/* Where a method's geometry goes: GPU buffers, usually. `add` must copy it, with any atlas. Both may be called during
 * selection. */
typedef struct lod_sink {
    lod_status (*add)(void *user, const lod_geometry *geometry, uint32_t *handle);
    void (*retire)(void *user, uint32_t handle);
    void *user;
} lod_sink;

/* Pictures of a model's bounding sphere from views x views directions, on a grid over an octahedron. */
typedef struct lod_impostor {
    uint32_t model;
    uint32_t views, texels; /* The second is along the side of each picture. */
} lod_impostor;

#define LOD_IMPOSTOR_INDICES 6u

/* The library draws nothing, so impostors are the caller's to make and to draw. `bake` gives the handle of a
 * geometry with LOD_IMPOSTOR_INDICES indices, which goes back through the sink's `retire`. */
typedef struct lod_baker {
    lod_status (*bake)(void *user, const lod_impostor *impostor, uint32_t *handle);
    void *user;
} lod_baker;

/* The distance policy measures nothing, so that is what it reports as an error. */
#define LOD_UNMEASURED (-1.0f)

typedef struct lod_instance {
    uint32_t object;
    float morph; /* 0 draws the vertices and 1 their morph targets. */
    float fade;  /* With a dither value d in (0, 1): f > 0 keeps pixels with d < f; f < 0 keeps those with d >= -f. */
    float error; /* As lod_model_measure's, in model units. In a morph, the greater of its middle's and its end's. */
} lod_instance;

enum {
    LOD_DRAW_MORPH = 1, /* Without these flags a draw ignores `morph` and `fade`. */
    LOD_DRAW_FADE = 2,
    LOD_DRAW_IMPOSTOR = 4 /* The geometry is from the baker. */
};

/* One material of one mesh. The draws of a mesh with several share their instances. */
typedef struct lod_draw {
    uint32_t geometry; /* A handle from the sink. */
    uint32_t first_index, index_count;
    uint32_t first_instance, instance_count;
    uint32_t material;
    uint32_t flags;
} lod_draw;

/* May be drawn any number of times until the next select or reset. */
typedef struct lod_draw_list {
    const lod_draw *draws;
    const lod_instance *instances;
    uint32_t draw_count, instance_count;
    uint32_t late_count; /* Objects with less detail than they should have, because a worker is still making it. */
} lod_draw_list;

/* ---- Objects and views ---- */

typedef struct lod_object {
    float transform[3][4]; /* Model to world, by rows. */
    uint32_t model;
} lod_object;

typedef struct lod_view {
    float eye[3];
    float planes[6][4];   /* Unit normal and offset; inside is where dot(normal, p) + offset >= 0. */
    uint32_t plane_count; /* 0 turns culling off. */
    float fov_y;          /* Radians. */
    float height_px;
    float near_distance;    /* Above 0: nothing counts as closer than this. */
    float max_error_px;     /* Projected error allowed; 0 keeps the full mesh. */
    bool whole_objects;     /* Culls no part of an object that is in view. */
    bool separate_clusters; /* Gives each cluster a draw of its own, to tell them apart. */
    float min_size_px;      /* Objects whose bounding spheres are less than this across are dropped. */
    /* 0 for the camera, and below the setup's pass_count for a frame's other views, such as shadow maps, which come
     * before it. They do not disturb what is remembered for the camera. */
    uint32_t pass;
    bool waits;             /* For the worker, so that nothing is late. */
    uint64_t upload_budget; /* Bytes: no more of the worker's meshes go to the sink once these have. 0 sets no limit. */
    const struct lod_view
        *size_view; /* If not NULL, the view whose min_size_px drops objects: for shadows, the camera's. */
} lod_view;

typedef enum lod_policy {
    LOD_POLICY_ERROR,   /* The least detail whose measured error projects to at most max_error_px. */
    LOD_POLICY_DISTANCE /* Resolution falls linearly with the distance to the object's centre. */
} lod_policy;

/* ---- Methods ---- */

#define LOD_METHOD_VERSION 2
#define LOD_MAX_OPTIONS 16
#define LOD_MAX_PASSES 16u

typedef struct lod_option {
    const char *name, *help;
    double initial, min, max;
    bool whole;                 /* Takes whole numbers only. */
    const char *const *choices; /* Names for the values 0 to max, or NULL for a number. */
} lod_option;

/* What a method builds from. It stays in place until the method is destroyed, and only its objects ever change. */
typedef struct lod_setup {
    const lod_model *const *models;
    const lod_object *objects;
    uint32_t model_count, object_count;
    lod_policy policy;
    double options[LOD_MAX_OPTIONS]; /* In the order of the method's table. */
    lod_sink sink;
    lod_allocator allocator;
    lod_parallel parallel;
    lod_baker baker;     /* Only for impostor=on. */
    lod_worker worker;   /* Only for async=on. */
    uint32_t pass_count; /* Views in each frame; 0 counts as 1. */
} lod_setup;

/* An object that survived culling, with the detail that the policy asks of it. */
typedef struct lod_visible {
    uint32_t object, model;
    float max_error;     /* The pixel error in model units, for the error policy; 0 asks for the full mesh. */
    float resolution;    /* Distance policy: a generator's resolution, or the square root of a triangle count. */
    float screen_height; /* The share of the picture's height that its bounding sphere spans. */
} lod_visible;

typedef struct lod_frame {
    const lod_view *view;
    const lod_visible *visible;
    uint32_t visible_count;
} lod_frame;

/* Why something stays plain under bake=normals. */
enum {
    LOD_UNBAKED_CARDS = 1,
    LOD_UNBAKED_MATERIAL = 2, /* A part has a no_bake material, or is not lit or sided like most of its model. */
    LOD_UNBAKED_NO_GAIN = 4   /* A model would look no better, or has too few triangles to pay for the maps. */
};

typedef struct lod_report {
    double build_ms, measure_ms;       /* CPU time of the whole process: making meshes, and measuring their errors. */
    uint32_t max_draws, max_instances; /* Room to start with. Only `cluster`'s lists, of the built-in, outgrow it. */
    uint32_t stalled_model; /* A model that the simplifier could not take below 2%, when the next is above 0. */
    uint32_t stalled_triangles;
    bool uses_worker;      /* So the same views need not give the same lists, unless they wait. */
    uint64_t baked_texels; /* In all the maps of all atlases. */
    uint32_t unbaked;      /* The LOD_UNBAKED bits of all models. */
} lod_report;

typedef struct lod_extraction {
    lod_mesh mesh; /* The caller destroys it, with the allocator of the lod_selector_def. */
    float error;   /* Model units. */
    lod_report report;
} lod_extraction;

/* Every method is one of these tables. `create` builds from the models. `attach` follows it, and every change of the
 * setup's objects, to make the memory that depends on them. Between them they fill in the report, but for build_ms. */
typedef struct lod_method {
    uint32_t version; /* LOD_METHOD_VERSION */
    const char *name, *help;
    const lod_option *options;
    uint32_t option_count;
    bool uses_history; /* What it selects depends on earlier frames too. */
    lod_status (*create)(const lod_setup *setup, void **state, lod_report *report); /* Sets *state even on failure. */
    lod_status (*attach)(void *state, lod_report *report);                          /* Or NULL. */
    void (*destroy)(void *state);
    void (*reset)(void *state); /* Forgets earlier frames. NULL if the method remembers none. */
    lod_status (*select)(void *state, const lod_frame *frame, lod_draw_list *list);
    lod_status (*extract)(const lod_setup *setup, uint32_t max_triangles, lod_extraction *extraction); /* Or NULL. */
} lod_method;

/* The built-in methods: NULL past the last one, or for an unknown name. */
const lod_method *lod_method_at(uint32_t index);
const lod_method *lod_method_find(const char *name);

/* The one function that a lodbench plug-in defines. */
const lod_method *lod_plugin_method(void);

/* ---- Selection ---- */

typedef struct lod_selector_def {
    const lod_method *method;
    lod_setup setup;                   /* The models and objects must outlive the selector. */
    float near_distance, far_distance; /* Distance policy: where the resolution is highest, and lowest. */
    bool plain_instructions;           /* Culls without AVX2, which changes nothing but the speed. */
} lod_selector_def;

/* One method's meshes and memory for one set of objects. Use it from one thread at a time. */
typedef struct lod_selector lod_selector;

lod_selector_def lod_selector_def_default(const lod_method *method);
lod_status lod_selector_def_set(lod_selector_def *def, const char *option, double value, lod_error *error);

/* Builds and uploads one large model, or a few small ones, at a time, and keeps no CPU copy of the levels. */
lod_status lod_selector_create(const lod_selector_def *def, lod_selector **selector, lod_error *error);
void lod_selector_destroy(lod_selector *selector);
lod_report lod_selector_report(const lod_selector *selector);

/* Gives the selector other objects, keeping what it has built and forgetting earlier frames. After a failure it can
 * only be destroyed. */
lod_status lod_selector_set_objects(lod_selector *selector, const lod_object *objects, uint32_t count,
                                    lod_error *error);

/* Moves objects, keeping their fades and hysteresis. `objects` replaces the selector's array, and may be the same one
 * edited in place. It has the same count and models. `moved` lists the objects whose transforms changed; NULL means
 * all. A transform that is not finite, or a changed model, gives LOD_INVALID and leaves the selector as it was; undo an
 * edit in place before selecting again. The built-in methods allocate nothing here. Any other method gets its `attach`
 * called, as for lod_selector_set_objects. */
lod_status lod_selector_move_objects(lod_selector *selector, const lod_object *objects, const uint32_t *moved,
                                     uint32_t moved_count, lod_error *error);

/* Culls and selects for the next frame. Of the built-in methods only `remesh` allocates here, and `cluster` when a list
 * is its longest yet. */
lod_status lod_selector_select(lod_selector *selector, const lod_view *view, lod_draw_list *list);

/* Whether the view's min_size_px drops an object. */
bool lod_selector_drops(const lod_selector *selector, const lod_view *view, uint32_t object);

/* Forgets earlier frames, so that the same views give the same lists again. */
void lod_selector_reset(lod_selector *selector);

/* The method's finest mesh of the def's first model with at most max_triangles, or its coarsest if it has none so
 * small. It needs no objects and no sink. */
lod_status lod_extract(const lod_selector_def *def, uint32_t max_triangles, lod_extraction *extraction,
                       lod_error *error);

/* ---- Building apart from selection ---- */

/* What a built-in method makes of some models, held in CPU memory. It never changes, so any threads may read it and
 * make selectors from it at once. */
typedef struct lod_build lod_build;

/* Uses the def's method, models, policy, options, allocator and `parallel`, and nothing else. The models must outlive
 * the build. LOD_INVALID for a method that is not built in. */
lod_status lod_build_create(const lod_selector_def *def, lod_build **build, lod_error *error);
void lod_build_destroy(lod_build *build);
lod_report lod_build_report(const lod_build *build);

/* As lod_selector_create, which is this with a NULL build, but it only uploads. The build must outlive the selector.
 * The def must have the build's method, models, policy and options, except for options that only affect selection, such
 * as fades and impostors. */
lod_status lod_selector_create_from_build(const lod_build *build, const lod_selector_def *def, lod_selector **selector,
                                          lod_error *error);

/* A model has one chain of levels. It may have more, drawn together: its body, then any parts that a bake leaves
 * plain, then its cards. */
#define LOD_MAX_CHAINS 3u

typedef struct lod_level {
    lod_geometry geometry; /* The build owns it. Its morph targets have the shape of the next level. */
    float error;           /* Model units, the morph that leads here included; or LOD_UNMEASURED. */
} lod_level;

/* Reads a level of a chain, from 0, the finest. False past the last level, chain or model. `cluster` and `remesh` have
 * no chains. */
bool lod_build_level(const lod_build *build, uint32_t model, uint32_t chain, uint32_t index, lod_level *level);

typedef struct lod_sphere {
    float center[3], radius;
} lod_sphere;

#define LOD_NO_GROUP UINT32_MAX

/* A meshlet: at most 128 triangles of one material. */
typedef struct lod_cluster {
    lod_sphere bounds;
    float cone_axis[3], cone_sine; /* Its normals are within this angle of the axis; above 1 if there is no cone. */
    uint32_t first_index, index_count, material;
    uint32_t source; /* The group that was simplified to make it, or LOD_NO_GROUP in the full mesh. */
} lod_cluster;

/* Clusters that were simplified together. Its sphere and error cover those of every group below it. */
typedef struct lod_cluster_group {
    lod_sphere bounds;
    float error;    /* Of the clusters that it made, in model units. The distance policy only estimates it. */
    uint32_t saved; /* Triangles. */
    uint32_t first_member, member_count;
} lod_cluster_group;

/* The cut for an error is the members of the groups with more error, less those whose source has more too. */
typedef struct lod_dag {
    lod_mesh mesh;             /* The triangles of all the clusters. */
    lod_cluster *clusters;     /* In the order of their indices, which is by material. */
    lod_cluster_group *groups; /* Each comes after those below it. The last is the root, whose error is infinite. */
    uint32_t *members;         /* Cluster numbers. */
    uint32_t cluster_count, group_count;
    uint32_t triangles; /* Of the full mesh. */
} lod_dag;

/* A model's cluster DAG, which the build owns. NULL past the last model, or for a method other than `cluster`. */
const lod_dag *lod_build_dag(const lod_build *build, uint32_t model);

/* As lod_extract, for any model and among what has been built: a level, a cut of the DAG with one error all over, or a
 * resolution that `remesh` makes now. The mesh comes from the build's allocator. */
lod_status lod_build_extract(const lod_build *build, uint32_t model, uint32_t max_triangles, lod_extraction *extraction,
                             lod_error *error);

#ifdef __cplusplus
}
#endif

#endif
