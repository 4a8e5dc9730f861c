#include "import/core/load_context.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/hash.h"
#include "import/core/read_scope.h"
#include "io/json.h"

void load_context_destroy(load_context *c) {
    json_decref(c->files);
    json_decref(c->warnings);
    *c = (load_context){0};
}

bool load_admit(const load_context *c, const char *owner, const char *path, problem *p) {
    const read_rules *rules = c ? &c->rules : &(const read_rules){0};
    return (!owner || read_scope_check(owner, path, &rules->allow_dirs, p)) &&
           output_set_spare(&rules->outputs, path, p);
}

bool load_record(load_context *c, const char *path, file_data *data, problem *p) {
    if (!c)
        return true;
    const file_info info = path_info(path);
    const char *key = info.identity;
    c->files = c->files ? c->files : json_object();
    if (json_object_get(c->files, key) ||
        json_object_set_new_nocheck(
            c->files, key,
            json_pack("[os]", json_path(path), hash_text(hash_bytes(0, data->bytes, data->size)).text)) == 0)
        return true;
    free(data->bytes);
    *data = (file_data){0};
    return FAIL_MEMORY(p);
}

bool load_read(load_context *c, const char *path, size_t max_size, file_data *data, problem *p) {
    return file_read(path, max_size, data, p) && load_record(c, path, data, p);
}

void load_warn(load_context *c, const char *format, ...) {
    char message[sizeof c->first_missing.message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    if (c) {
        c->warnings = c->warnings ? c->warnings : json_object();
        if (json_object_get(c->warnings, message))
            return;
        json_object_set_new_nocheck(c->warnings, message, json_null());
    }
    if (!c || !c->quiet)
        inform("warning: %s", message);
}

void load_count_missing(load_context *c, const char *message) {
    if (c && c->missing_count++ == 0)
        problem_set(&c->first_missing, STATUS_BAD_INPUT, "%s", message);
}

hashed_files load_list_files(const load_context *c, schema_memory *memory) {
    hashed_files list = {schema_allocate(memory, json_object_size(c->files), sizeof(hashed_file)), 0, 0};
    for (void *i = json_object_iter(c->files); list.items && i; i = json_object_iter_next(c->files, i))
        list.items[list.count++] = (hashed_file){json_string_value(json_array_get(json_object_iter_value(i), 0)),
                                                 json_string_value(json_array_get(json_object_iter_value(i), 1))};
    return list;
}

json_t *load_warnings_to_json(const load_context *c) {
    json_t *list = json_array();
    for (void *i = json_object_iter(c->warnings); i; i = json_object_iter_next(c->warnings, i))
        json_array_append_new(list, json_sprintf("%s.", text_printable(json_object_iter_key(i)).text));
    return list;
}
