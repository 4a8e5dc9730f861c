#include "scene/parts/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "platform/home.h"

bool read_color(const reader *r, const char *key, float color[3]) {
    if (!json_object_get(r->json, key))
        return true;
    const char *text = json_text_at(r->json, key);
    if (text[0] != '#' || strlen(text) != 7 || strspn(text + 1, "0123456789abcdefABCDEF") != 6)
        return READER_FAIL(r, key, "\"%s\" must be a colour such as \"#80a040\"", key);
    unsigned long value = strtoul(text + 1, NULL, 16);
    for (int i = 0; i < 3; i++)
        color[i] = (float)(value >> 8 * (2 - i) & 0xff) / 255;
    return true;
}

/* A path written on Windows has backslashes. */
bool read_path(const reader *r, const char *key, const json_t *name, const char *kind, char **found) {
    const char *text = json_string_value(name), *own = r->doc->name;
    if (!text || !*text)
        return READER_FAIL(r, key, "\"%s\" must give %s as a string", key, kind);
    char path[PATH_SIZE];
    int folder = text[0] == '/' ? 0 : (int)(path_name(own) - own);
    if (snprintf(path, sizeof path, "%.*s%s", folder, own, text) >= PATH_SIZE)
        return READER_FAIL(r, key, "the path is too long");
    if (strncmp(text, "~/", 2) == 0 && !path_exists(path)) {
        if (!home_expand(text, path, r->problem))
            return reader_blame(r, key);
        folder = 0;
    }
    for (char *c = path_exists(path) ? NULL : strchr(path + folder, '\\'); c; c = strchr(c, '\\'))
        *c = '/';
    if (!path_exists(path))
        return READER_FAIL(r, key, "there is no file %.800s; paths start from the scene file's folder", path);
    *found = text_copy(path);
    return *found || FAIL_MEMORY(r->problem);
}

bool read_far_point(const reader *r, const char *key, const char *alternative, double point[3]) {
    const json_t *list = json_object_get(r->json, key);
    for (size_t axis = 0; axis < 3; axis++) {
        point[axis] = json_number_value(json_array_get(list, axis));
        if (json_array_size(list) != 3 || !json_is_number(json_array_get(list, axis)) || fabs(point[axis]) > 1e15)
            return READER_FAIL(r, key, "\"%s\" must be %sa list of 3 numbers", key, alternative);
    }
    return true;
}

bool read_reference(const reader *r, const char *key, json_t *table, const char *kind, uint32_t *index) {
    name_search search = {0};
    if (!read_string(r, key, &search.given))
        return false;
    if (!search.given)
        return true;
    const char *name;
    json_t *wanted = json_object_get(table, search.given), *value;
    *index = 0;
    json_object_foreach (table, name, value) {
        if (wanted ? value == wanted : name_offer(&search, name))
            return true;
        ++*index;
    }
    return name_refuse(&search, kind, r->problem) || reader_blame(r, key);
}
