/* Kinds of value that several parts of a scene file have. Like the readers in base/json.h, they leave a value as it is
 * when its key is missing. */
#ifndef SCENE_PARTS_FIELDS_H
#define SCENE_PARTS_FIELDS_H

#include "io/json.h"

/* Beyond a million, floats are too coarse to place anything. */
#define ANY_LENGTH ((range){-1e6, 1e6, false})
#define POSITIVE_LENGTH ((range){1e-6, 1e6, false})

/* "#rrggbb", as three shares of 1. */
bool read_color(const reader *r, const char *key, float color[3]);

/* Finds the file that `name`, which is under `key`, gives from the scene file's folder. `kind` is for messages, such as
 * "a model's file". The caller frees the path. */
bool read_path(const reader *r, const char *key, const json_t *name, const char *kind, char **found);

/* Three doubles, which is what brings survey coordinates within a float's reach. The key must be there. `alternative`
 * starts the message that says what it must be. */
bool read_far_point(const reader *r, const char *key, const char *alternative, double point[3]);

/* Reads a name, and finds its place among the keys of `table`, which may be NULL. */
bool read_reference(const reader *r, const char *key, json_t *table, const char *kind, uint32_t *index);

#endif
