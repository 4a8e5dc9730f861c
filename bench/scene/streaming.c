#include "scene/streaming.h"

#include <math.h>

#include "scene/fields.h"

bool streaming_read(const reader *root, float depth, streaming *s) {
    reader r;
    if (!read_child(root, "streaming", JSON_OBJECT, &r))
        return false;
    if (!r.json)
        return true;
    if (!reader_check_keys(&r, KEYS("reach", "memory_mb"), NULL) ||
        !read_float(&r, "reach", POSITIVE_LENGTH, &s->reach) ||
        !read_float(&r, "memory_mb", (range){0, 1e6, false}, &s->memory_mb))
        return false;
    if (depth < 1)
        return READER_FAIL(root, "area", "a streaming scene's \"area\" must be at least 1 along z");
    s->depth = depth;
    return streaming_most_needed(s) <= STREAMING_MAX_NEEDED ||
           READER_FAIL(&r, "reach", "\"reach\" spans up to %u areas, and the limit is %u; make \"area\" deeper",
                       streaming_most_needed(s), STREAMING_MAX_NEEDED);
}

area_span streaming_span(const streaming *s, float z, float reach) {
    return (area_span){(int64_t)floor((-(double)z - reach) / s->depth + 0.5),
                       (int64_t)floor((-(double)z + reach) / s->depth + 0.5) + 1};
}

uint32_t streaming_most_needed(const streaming *s) {
    return (uint32_t)(2.0 * s->reach / s->depth) + 2;
}
