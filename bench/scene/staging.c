#include "scene/staging.h"

#include <string.h>

#include "base/hash.h"

/* A scene that has been read nests only a few levels deep. */
static uint64_t hash_json(json_t *json) {
    const double number = json_number_value(json) + 0.0;
    uint64_t hash = json_is_number(json) ? hash_bytes(0, &number, sizeof number)
                    : json               ? 1 + (uint64_t)json_typeof(json)
                                         : 0;
    if (json_is_string(json))
        return hash_bytes(hash, json_string_value(json), json_string_length(json));
    for (size_t i = 0; i < json_array_size(json); i++)
        hash = hash_word(hash, hash_json(json_array_get(json, i)));
    for (void *i = json_object_iter(json); i; i = json_object_iter_next(json, i))
        hash +=
            hash_bytes(hash_json(json_object_iter_value(i)), json_object_iter_key(i), strlen(json_object_iter_key(i)));
    return hash;
}

uint64_t scene_staging_hash(const scene *s) {
    uint64_t hash = 0;
    for (const char *const *key = KEYS("camera", "placements", "landmarks", "prefabs", "area", "turn_copies"); *key;
         key++)
        hash = hash_word(hash, hash_json(json_object_get(s->doc.root, *key)));
    return hash;
}
