#include "io/schema.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Every LIST has this layout. */
typedef LIST(char) any_list;

static any_list load_list(const void *member) {
    any_list list;
    memcpy(&list, member, sizeof list);
    return list;
}

void schema_memory_destroy(schema_memory *m) {
    for (size_t i = 0; i < m->blocks.count; i++)
        free(m->blocks.items[i]);
    free(m->blocks.items);
    json_decref(m->values);
    *m = (schema_memory){0};
}

void *schema_allocate(schema_memory *m, size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    if (block && LIST_ADD(m->blocks, block))
        return block;
    free(block);
    m->failed = true;
    return NULL;
}

const char *schema_keep(schema_memory *m, json_t *value) {
    m->values = m->values ? m->values : json_array();
    m->failed |= json_array_append_new(m->values, value) != 0;
    return m->failed || !json_is_string(value) ? "" : json_string_value(value);
}

static void clear_field(const schema_field *f, void *member) {
    if (f->type == SCHEMA_OBJECT)
        schema_clear(f->schema, member);
    else if (f->type == SCHEMA_REAL || f->type == SCHEMA_WHOLE)
        *(double *)member = f->min > 0 ? 0 : NAN;
}

void schema_clear(const schema *s, void *object) {
    memset(object, 0, s->size);
    for (const schema_field *f = s->fields; f->key; f++)
        clear_field(f, (char *)object + f->offset);
}

static bool is_absent(const schema_field *f, const void *member) {
    if (f->type == SCHEMA_OBJECT)
        return is_absent(f->schema->fields, (const char *)member + f->schema->fields->offset);
    if (f->type == SCHEMA_REAL || f->type == SCHEMA_WHOLE)
        return isnan(*(const double *)member) || (f->min > 0 && *(const double *)member == 0);
    if (f->type == SCHEMA_COUNT)
        return f->absence == SCHEMA_OPTIONAL && f->min > 0 && *(const uint32_t *)member == 0;
    if (f->type == SCHEMA_JSON)
        return !*(json_t *const *)member;
    return f->type == SCHEMA_TEXT && !*(const char *const *)member;
}

/* Where a value is, for messages: "triangles.mean" in methods[2]. */
typedef struct place {
    char section[64], path[128];
} place;

static place place_of(const place *parent, const char *key) {
    place at = *parent;
    text_append(at.path, sizeof at.path, "%s%s", *at.path ? "." : "", key);
    return at;
}

static bool refuse(const reader *r, const schema_field *f, const place *at, const char *fault) {
    return READER_FAIL(r, f->key, "\"%s\"%s%s %s", at->path, *at->section ? " in " : "", at->section, fault);
}

static bool read_object(const reader *r, const schema *s, const place *at, void *object, schema_memory *m);

static bool read_list(const reader *r, const schema_field *f, const place *at, void *member, schema_memory *m) {
    const json_t *array = json_object_get(r->json, f->key);
    size_t size = f->schema ? f->schema->size : sizeof(const char *);
    any_list list = {schema_allocate(m, json_array_size(array), size), json_array_size(array), 0};
    if (!list.items)
        return FAIL_MEMORY(r->problem);
    memcpy(member, &list, sizeof list);
    for (size_t i = 0; i < list.count; i++) {
        const reader item = {r->doc, json_array_get(array, i), r->problem};
        place inside = {0};
        snprintf(inside.section, sizeof inside.section, "%.40s[%zu]", f->key, i);
        if (f->schema ? !json_is_object(item.json) : !json_is_string(item.json))
            return refuse(r, f, at, f->schema ? "must be a list of objects" : "must be a list of strings");
        if (!f->schema)
            memcpy(list.items + i * size, &(const char *){json_string_value(item.json)}, size);
        else if (!read_object(&item, f->schema, &inside, list.items + i * size, m))
            return false;
    }
    return true;
}

static bool read_number(const reader *r, const schema_field *f, const place *at, void *member) {
    double value = json_number_value(json_object_get(r->json, f->key));
    char subject[sizeof *at + 16];
    snprintf(subject, sizeof subject, "\"%s\"%s%s", at->path, *at->section ? " in " : "", at->section);
    if (f->max > 0 && !range_check((range){f->min, f->max, f->type == SCHEMA_COUNT}, value, subject, r->problem))
        return reader_blame(r, f->key);
    assert(f->type != SCHEMA_COUNT || f->max > 0);
    if (f->type == SCHEMA_COUNT)
        *(uint32_t *)member = (uint32_t)value;
    else
        *(double *)member = value;
    return true;
}

static bool read_choice(const reader *r, const schema_field *f, uint32_t *member) {
    size_t count = 0;
    while (f->choices[count])
        count++;
    return name_choose(json_text_at(r->json, f->key), f->choices, count, f->key, member, r->problem) ||
           reader_blame(r, f->key);
}

/* What the value should have been, or NULL if it is that. */
static const char *find_mismatch(schema_type type, const json_t *json) {
    if (type == SCHEMA_TEXT || type == SCHEMA_CHOICE)
        return json_is_string(json) ? NULL : "must be a string";
    if (type == SCHEMA_BOOL)
        return json_is_boolean(json) ? NULL : "must be true or false";
    if (type == SCHEMA_OBJECT || type == SCHEMA_JSON)
        return json_is_object(json) ? NULL : "must be an object";
    if (type == SCHEMA_LIST)
        return json_is_array(json) ? NULL : "must be a list";
    if (type != SCHEMA_PAIR)
        return json_is_number(json) ? NULL : "must be a number";
    return json_array_size(json) == 2 && json_is_number(json_array_get(json, 0)) &&
                   json_is_number(json_array_get(json, 1))
               ? NULL
               : "must be a list of two numbers";
}

static bool read_field(const reader *r, const schema_field *f, const place *parent, void *member, schema_memory *m) {
    json_t *json = json_object_get(r->json, f->key);
    place at = place_of(parent, f->key);
    if (json ? json_is_null(json) && f->absence == SCHEMA_NULLABLE : f->absence == SCHEMA_OPTIONAL)
        return true;
    if (!json || find_mismatch(f->type, json))
        return refuse(r, f, &at, json ? find_mismatch(f->type, json) : "is missing");
    switch (f->type) {
    case SCHEMA_TEXT:
        *(const char **)member = json_string_value(json);
        return true;
    case SCHEMA_BOOL:
        *(bool *)member = json_is_true(json);
        return true;
    case SCHEMA_PAIR:
        memcpy(member,
               (const double[]){json_number_value(json_array_get(json, 0)), json_number_value(json_array_get(json, 1))},
               2 * sizeof(double));
        return true;
    case SCHEMA_JSON:
        *(json_t **)member = json;
        return true;
    case SCHEMA_OBJECT:
        if (!*at.section) {
            *at.path = '\0';
            snprintf(at.section, sizeof at.section, "%s", f->key);
        }
        return read_object(&(reader){r->doc, json, r->problem}, f->schema, &at, member, m);
    case SCHEMA_LIST:
        return read_list(r, f, &at, member, m);
    case SCHEMA_CHOICE:
        return read_choice(r, f, member);
    default:
        return read_number(r, f, &at, member);
    }
}

static bool read_object(const reader *r, const schema *s, const place *at, void *object, schema_memory *m) {
    schema_clear(s, object);
    for (const schema_field *f = s->fields; f->key; f++)
        if (!read_field(r, f, at, (char *)object + f->offset, m))
            return false;
    return true;
}

bool schema_read(const reader *r, const schema *s, void *object, schema_memory *m) {
    schema_keep(m, json_incref(r->json));
    return m->failed ? FAIL_MEMORY(r->problem) : read_object(r, s, &(place){0}, object, m);
}

json_t *schema_write_list(const schema *s, const void *items, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; array && i < count; i++) {
        json_t *item =
            s ? schema_write(s, (const char *)items + i * s->size) : json_path(((const char *const *)items)[i]);
        if (json_array_append_new(array, item) != 0) {
            json_decref(array);
            array = NULL;
        }
    }
    return array;
}

static json_t *write_field(const schema_field *f, const void *member) {
    double pair[2];
    if (is_absent(f, member))
        return f->absence == SCHEMA_NULLABLE ? json_null() : NULL;
    switch (f->type) {
    case SCHEMA_TEXT:
        return json_path(*(const char *const *)member);
    case SCHEMA_BOOL:
        return json_boolean(*(const bool *)member);
    case SCHEMA_COUNT:
        return json_integer(*(const uint32_t *)member);
    case SCHEMA_CHOICE:
        return json_string(f->choices[*(const uint32_t *)member]);
    case SCHEMA_REAL:
        return json_real(*(const double *)member);
    case SCHEMA_WHOLE:
        return json_integer(llround(*(const double *)member));
    case SCHEMA_PAIR:
        memcpy(pair, member, sizeof pair);
        return json_pack("[ff]", pair[0], pair[1]);
    case SCHEMA_OBJECT:
        return schema_write(f->schema, member);
    case SCHEMA_LIST:
        return schema_write_list(f->schema, load_list(member).items, load_list(member).count);
    default:
        return json_incref(*(json_t *const *)member);
    }
}

json_t *schema_write(const schema *s, const void *object) {
    json_t *json = json_object();
    for (const schema_field *f = s->fields; json && f->key; f++) {
        const void *member = (const char *)object + f->offset;
        assert(f->absence != SCHEMA_REQUIRED || !is_absent(f, member));
        if (!(f->absence == SCHEMA_OPTIONAL && is_absent(f, member)) &&
            json_object_set_new(json, f->key, write_field(f, member)) != 0) {
            json_decref(json);
            json = NULL;
        }
    }
    return json;
}

static void convert_text(void *member, json_t *(*convert)(const char *text), schema_memory *m) {
    const char **text = member;
    *text = *text ? schema_keep(m, convert(*text)) : NULL;
}

void schema_convert_texts(const schema *s, void *object, json_t *(*convert)(const char *text), schema_memory *m) {
    for (const schema_field *f = s->fields; f->key; f++) {
        void *member = (char *)object + f->offset;
        any_list list = f->type == SCHEMA_LIST ? load_list(member) : (any_list){0};
        if (f->type == SCHEMA_TEXT)
            convert_text(member, convert, m);
        else if (f->type == SCHEMA_OBJECT)
            schema_convert_texts(f->schema, member, convert, m);
        for (size_t i = 0; i < list.count; i++) {
            if (f->schema)
                schema_convert_texts(f->schema, list.items + i * f->schema->size, convert, m);
            else
                convert_text(list.items + i * sizeof(const char *), convert, m);
        }
    }
}

const char *schema_difference(const schema *s, const void *a, const void *b) {
    json_t *x = schema_write(s, a), *y = schema_write(s, b);
    const schema_field *f = s->fields;
    while (f->key && x && json_agree(x, y, f->key))
        f++;
    json_decref(x);
    json_decref(y);
    return f->key;
}
