#include "scene/fields.h"

#include <stdlib.h>
#include <string.h>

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
