#include "run/measure/timing.h"

#include "platform/clock.h"
#include "stage/frame_counters.h"

enum {
    BLOCK_FRAMES = 16, /* Short enough to share drift, and long enough that lead-in frames are an eighth more work. */
    LEAD_IN_FRAMES = 2
};

uint32_t timing_turn_frames(uint32_t in_flight) {
    return in_flight > 1 ? BLOCK_FRAMES : 1;
}

void timing_apply_handicap(sample *frame, double percent) {
    int64_t start = clock_ns(), now = start;
    while ((double)(now - start) < (double)frame->frame_ns * percent / 100)
        now = clock_ns();
    frame->frame_ns += now - start;
}

/* With one frame in flight, a frame lasts from the start of its LOD work until the GPU has finished it. With two, it
 * lasts from one completion to the next, which covers its own CPU work and the GPU's on the frame before. The lead-in
 * draws the method's previous frame again, so that a block's first frame has one before it too. */
bool timing_take_turn(const turn *t, problem *p) {
    stage *s = t->stage;
    renderer *r = s->def.renderer;
    bool spins = s->def.spec->common[SPEC_HANDICAP] > 0;
    if (!t->follows_own)
        renderer_wait(r, 0);
    for (uint32_t i = 0; t->in_flight > 1 && (!t->follows_own || spins) && i < LEAD_IN_FRAMES; i++)
        stage_draw(s);
    renderer_wait(r, t->in_flight - 1);
    int64_t start = clock_ns();
    for (uint32_t i = 0; i < t->frame_count; i++) {
        uint64_t uploaded = s->geometry.uploaded_bytes;
        int64_t lod_start = clock_ns();
        if (!stage_select(s, t->first_frame + i, p))
            return false;
        int64_t lod_end = clock_ns();
        stage_draw(s);
        renderer_wait(r, t->in_flight - 1);
        int64_t end = clock_ns();
        t->samples[i] = (sample){.frame_ns = end > start ? end - start : 1,
                                 .lod_ns = lod_end - lod_start,
                                 .triangles = stage_triangles(s),
                                 .shadow_triangles = stage_shadow_triangles(s),
                                 .late = stage_is_late(s),
                                 .upload_bytes = s->geometry.uploaded_bytes - uploaded,
                                 .draws = r->def.instancing ? s->list.draw_count : s->list.instance_count};
        *t->hash = stage_hash(s, *t->hash);
        start = end;
    }
    if (!t->precedes_own || spins)
        renderer_wait(r, 0);
    for (uint32_t i = 0; i < t->frame_count; i++) /* Only now: a frame in flight would hide the spin. */
        timing_apply_handicap(&t->samples[i], s->def.spec->common[SPEC_HANDICAP]);
    return true;
}
