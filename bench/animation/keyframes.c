#include "animation/keyframes.h"

#include "core/vec.h"

#define MAX_SECONDS 1e9f
#define MAX_VALUE 1e15f
#define NEARLY_ALIGNED 0.99995 /* A cosine. So short an arc is its chord, to within a float's rounding. */

uint32_t keyframes_find(const keyframes *k, const float *numbers, double time) {
    const float *times = numbers + k->first;
    uint32_t low = 0;
    for (uint32_t span = k->count; span > 1; span -= span / 2)
        low += times[low + span / 2] <= time ? span / 2 : 0;
    return low;
}

/* The two keys round a time. */
typedef struct key_span {
    const float *from, *to; /* Their values. */
    double share, seconds;
} key_span;

static key_span find_span(const keyframes *k, const float *numbers, double time) {
    const float *times = numbers + k->first, *values = times + k->count;
    const size_t key = keyframes_find(k, numbers, time), next = key + (key + 1 < k->count),
                 cubic = k->interpolation == INTERPOLATE_CUBIC;
    const double seconds = (double)times[next] - times[key];
    return (key_span){
        values + (key + cubic * (2 * key + 1)) * k->width, values + (next + cubic * (2 * next + 1)) * k->width,
        seconds > 0 && k->interpolation != INTERPOLATE_STEP ? clamp((time - times[key]) / seconds, 0, 1) : 0, seconds};
}

void keyframes_evaluate(const keyframes *k, const float *numbers, double time, uint32_t first, uint32_t count,
                        double *value) {
    assert(first + count <= k->width);
    const key_span span = find_span(k, numbers, time);
    const double t = span.share;
    for (uint32_t i = 0; i < count; i++) {
        const float *from = span.from + first + i, *to = span.to + first + i;
        if (k->interpolation == INTERPOLATE_CUBIC)
            value[i] = *from + t * t * (3 - 2 * t) * ((double)*to - *from) +
                       span.seconds * t * (1 - t) * ((1 - t) * *(from + k->width) - t * *(to - k->width));
        else
            value[i] = *from + t * ((double)*to - *from);
    }
}

void keyframes_rotate(const keyframes *k, const float *numbers, double time, double quaternion[4]) {
    assert(k->width == 4);
    if (k->interpolation != INTERPOLATE_LINEAR) {
        keyframes_evaluate(k, numbers, time, 0, 4, quaternion);
        return;
    }
    const key_span span = find_span(k, numbers, time);
    double cosine = 0, weights[2] = {1 - span.share, span.share};
    for (int i = 0; i < 4; i++)
        cosine += (double)span.from[i] * span.to[i];
    if (fabs(cosine) < NEARLY_ALIGNED) {
        const double angle = acos(fabs(cosine));
        for (int i = 0; i < 2; i++)
            weights[i] = sin(weights[i] * angle);
    }
    for (int i = 0; i < 4; i++)
        quaternion[i] = weights[0] * span.from[i] + copysign(weights[1], cosine) * span.to[i];
}

const char *keyframes_find_fault(const keyframes *k, const float *numbers, uint32_t *key) {
    const float *times = numbers + k->first, *values = times + k->count;
    const size_t each = keyframes_size(k) / k->count - 1;
    for (*key = 0; *key < k->count; ++*key) {
        if (!(fabsf(times[*key]) <= MAX_SECONDS))
            return "has a time that is not a number, or is beyond 1e9 seconds";
        if (*key && times[*key] < times[*key - 1])
            return "is earlier than the one before, so the times go backwards";
        for (size_t i = 0; i < each; i++)
            if (!(fabsf(values[*key * each + i]) <= MAX_VALUE))
                return "has a value that is not a number, or is beyond 1e15";
    }
    return NULL;
}
