/* A scene's "streaming": an endless row of areas along -z, of which few are in memory. docs/streaming.md describes it.
 */
#ifndef SCENE_STREAMING_H
#define SCENE_STREAMING_H

#include "base/json.h"

#define STREAMING_MAX_NEEDED 32u
#define STREAMING_MAX_LENGTH 1e6 /* Of a route, as for any other length. */

typedef struct streaming {
    float depth; /* Of an area, whose middle is at z = -depth times its number. 0 in a scene that does not stream. */
    float reach; /* How far the eye sees. */
    float memory_mb;
} streaming;

/* The areas from `first` up to, but without, `end`. */
typedef struct area_span {
    int64_t first, end;
} area_span;

static inline bool span_has(area_span span, int64_t index) {
    return index >= span.first && index < span.end;
}

/* `depth` is the scene's "area" along z. */
bool streaming_read(const reader *root, float depth, streaming *s);

/* The areas within `reach` of an eye at this z. */
area_span streaming_span(const streaming *s, float z, float reach);

/* The most areas that can be within the scene's reach at once. */
uint32_t streaming_most_needed(const streaming *s);

#endif
