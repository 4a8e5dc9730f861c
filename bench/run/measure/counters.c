#include "run/measure/counters.h"

#include "work/work_count.h"

#define MOST_FRAMES 16.0
#define STREAMED_FRAMES 4.0 /* Each loads its cells. */
#define LEAST_FRAMES 1.0
#define MOST_TRIANGLES 3e7 /* In all the frames, which is about a second of counting. */

#define FOLLOWS(name, key, follows_triangles) follows_triangles,
static const bool follows_triangles[WORK_KINDS] = {WORK_TABLE(FOLLOWS)};

bool counters_measure(stage *s, const sample *lap, const interrupt *stop, work_counters *counters, problem *p) {
    double triangles = 0, shadow_triangles = 0, uploads = 0;
    for (const sample *own = lap; own < lap + s->frames; own++) {
        triangles += (double)own->triangles / s->frames;
        shadow_triangles += (double)own->shadow_triangles / s->frames;
        uploads += (double)own->upload_bytes / s->frames;
    }
    const double most = s->def.world->scene->cells.permanent ? MOST_FRAMES : STREAMED_FRAMES;
    const uint32_t frames =
        (uint32_t)lesser(clamp(MOST_TRIANGLES / (triangles + shadow_triangles + 1), LEAST_FRAMES, most), s->frames);
    frame_work sum = {0};
    if (triangles + shadow_triangles > MOST_TRIANGLES)
        inform("Counting the work of %s, untimed...", s->def.spec->label);
    if (!stage_rewind(s, p))
        return false;
    for (uint32_t i = 0; i < frames; i++) {
        if (!interrupt_check(stop, p) || !stage_seek(s, (uint32_t)((i + 0.5) * s->frames / frames), p))
            return false;
        const drawing d = stage_drawing(s);
        if (!work_count(s->def.renderer, &d, &sum, p))
            return false;
    }
    /* The lap has the triangles of every frame, and what comes with them is scaled to that. */
    const double counted = sum.of[WORK_TRIANGLES], counted_in_shadows = sum.of[WORK_SHADOW_TRIANGLES];
    double rasterised = 0, *of = counters->work.of;
    for (work_kind kind = 0; kind < WORK_KINDS; kind++)
        of[kind] = sum.of[kind] * (follows_triangles[kind] && counted > 0 ? triangles / counted : 1.0 / frames);
    of[WORK_TRIANGLES] = triangles;
    of[WORK_SHADOW_TRIANGLES] = shadow_triangles;
    of[WORK_SHADOW_VERTICES] =
        counted_in_shadows > 0 ? sum.of[WORK_SHADOW_VERTICES] * shadow_triangles / counted_in_shadows : 0;
    for (work_kind kind = WORK_TRIANGLES_UNDER_1; kind <= WORK_LARGE_TRIANGLES; kind++)
        rasterised += of[kind];
    counters->subpixel_share = rasterised > 0 ? of[WORK_TRIANGLES_UNDER_1] / rasterised : 0;
    counters->upload_bytes = uploads;
    return true;
}
