/* A glTF file in memory with all its data, as one GLB holds it. Whatever is not edited stays as it was read. */
#ifndef EXPORT_GLB_GLB_H
#define EXPORT_GLB_GLB_H

#include "base/list.h"
#include "import/core/asset_parts.h"
#include "io/json.h"

enum {
    GLB_UNSIGNED_BYTE = 5121,
    GLB_UNSIGNED_SHORT = 5123,
    GLB_UNSIGNED_INT = 5125,
    GLB_FLOAT = 5126
};

/* Start with the root set and the rest zero. Edits give no status: glb_pack refuses a file that lacked memory. */
typedef struct glb {
    json_t *root;
    LIST(file_data) views; /* The bytes of each of its "bufferViews". */
    bool lacks_memory;
} glb;

void glb_destroy(glb *file);

/* These take the value, which is NULL if there was no memory for it. The last two make the array if it is missing, and
 * give the value's place in it. */
void glb_set(glb *file, json_t *object, const char *key, json_t *value);
uint32_t glb_append(glb *file, json_t *object, const char *key, json_t *value);
uint32_t glb_add(glb *file, const char *kind, json_t *value);

/* An item of a top-level array, such as "nodes"; or NULL. */
json_t *glb_item(const glb *file, const char *kind, uint32_t index);

/* The object at `key`, which is made if it is missing or is something else. */
json_t *glb_child(glb *file, json_t *object, const char *key);

/* From one object. */
void glb_remove_extension(json_t *object, const char *name);

/* In the file's lists of those that it uses and requires. */
void glb_use_extension(glb *file, const char *name);
void glb_drop_extension(glb *file, const char *name);

/* Takes the bytes. */
uint32_t glb_add_view(glb *file, file_data bytes, json_t *view);

typedef enum glb_role {
    GLB_ATTRIBUTE,
    GLB_POSITIONS, /* They have their bounds. */
    GLB_INDICES
} glb_role;

typedef struct glb_array {
    double *values; /* From 0 or -1 to 1, if it is normalized. NULL is a lack of memory. */
    uint32_t count, width;
    uint32_t component_type;
    bool normalized;
    glb_role role;
} glb_array;

/* Of zeros, to be stored as floats. */
glb_array glb_array_create(uint32_t count, uint32_t width, glb_role role);

/* Both store the values in a new view, and free them. The first only returns the accessor. The second adds it, and sets
 * `key` to its number. */
json_t *glb_make_accessor(glb *file, glb_array array);
void glb_set_accessor(glb *file, json_t *object, const char *key, glb_array array);

/* In the smallest type that engines take for so many vertices. */
void glb_set_indices(glb *file, json_t *primitive, const uint32_t *indices, uint32_t count, uint32_t vertex_count);

/* The GLB, for the caller to free. */
bool glb_pack(glb *file, file_data *packed, problem *p);

#endif
