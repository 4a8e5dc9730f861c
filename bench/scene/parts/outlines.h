/* Lines on the ground, written as lists of [x, z] points. */
#ifndef SCENE_PARTS_OUTLINES_H
#define SCENE_PARTS_OUTLINES_H

#include "io/json.h"
#include "relief.h"

#define OUTLINES_FORMAT 1u
#define OUTLINES_MAX_POINTS 100000u

typedef struct outline_list {
    polyline *lines;
    uint32_t count;
} outline_list;

/* Reads `points`, which is under `key`, and is called `name` in messages. Free the line's points even if this fails. */
bool polyline_read(const reader *r, const char *key, const char *name, const json_t *points, polyline *line);

/* Read the "outlines" of an object or of a file, and refuse any that cross. Destroy the list even if these fail. */
bool outlines_read(const reader *r, outline_list *list);
bool outlines_load(const char *path, outline_list *list, problem *p);
void outlines_destroy(outline_list *list);

#endif
