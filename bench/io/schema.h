/* Structs to and from JSON, by one table of fields for each struct. */
#ifndef IO_SCHEMA_H
#define IO_SCHEMA_H

#include <stddef.h>

#include "base/list.h"
#include "io/json.h"

typedef enum schema_type {
    SCHEMA_TEXT, /* const char *; NULL when absent. */
    SCHEMA_BOOL,
    SCHEMA_COUNT,  /* uint32_t, within the range. */
    SCHEMA_CHOICE, /* uint32_t: a place in `choices`. */
    SCHEMA_REAL,   /* double, within any range. When absent it is NaN, or 0 if the range starts above that. */
    SCHEMA_WHOLE,  /* The same, written as an integer. */
    SCHEMA_PAIR,   /* Two doubles in a row. */
    SCHEMA_OBJECT, /* A struct of `schema`. It is absent when its first field is. */
    SCHEMA_LIST,   /* A LIST of those, or with no schema a text_list. */
    SCHEMA_JSON    /* json_t *: an object whose keys are not known here. */
} schema_type;

typedef enum schema_absence {
    SCHEMA_REQUIRED,
    SCHEMA_NULLABLE, /* The key is always there. */
    SCHEMA_OPTIONAL
} schema_absence;

typedef struct schema_field {
    const char *key; /* NULL ends a table. */
    schema_type type;
    size_t offset;
    schema_absence absence;
    const struct schema *schema;
    const char *const *choices; /* They end with NULL. */
    double min, max;            /* No limits if both are 0. */
} schema_field;

typedef struct schema {
    size_t size;
    const schema_field *fields;
} schema;

/* Defines NAME_schema for a struct from its fields. Each starts with SCHEMA_AT. */
#define SCHEMA_DEFINE(name, type, ...)                                                                                 \
    const schema name##_schema = {sizeof(type), (const schema_field[]){__VA_ARGS__, {0}}}
#define SCHEMA_AT(name, kind, owner, member) .key = (name), .type = SCHEMA_##kind, .offset = offsetof(owner, member)

typedef LIST(const char *) text_list;

/* Owns what a struct's fields point to. Start with all zeros. */
typedef struct schema_memory {
    json_t *values;
    LIST(void *) blocks;
    bool failed;
} schema_memory;

void schema_memory_destroy(schema_memory *m);

/* Without memory these give NULL, or "", and set `failed`. The first is zeroed, and the second takes the reference. */
void *schema_allocate(schema_memory *m, size_t count, size_t size);
const char *schema_keep(schema_memory *m, json_t *value);

/* Makes every field absent. */
void schema_clear(const schema *s, void *object);

/* Refuses a key that is missing or mistyped, by name. Keys that the schema lacks are passed over. */
bool schema_read(const reader *r, const schema *s, void *object, schema_memory *m);

/* NULL without memory. */
json_t *schema_write(const schema *s, const void *object);
json_t *schema_write_list(const schema *s, const void *items, size_t count);

/* Replaces every text with a new JSON string made from it. The lists must be the object's own. */
void schema_convert_texts(const schema *s, void *object, json_t *(*convert)(const char *text), schema_memory *m);

/* The key of the first field in which two structs differ beyond a file's twelve digits, or NULL. */
const char *schema_difference(const schema *s, const void *a, const void *b);

#endif
