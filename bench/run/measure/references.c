#include "run/measure/references.h"

#include "base/hash.h"

static uint64_t key_of(const stage *full) {
    const renderer *r = full->def.renderer;
    const uint32_t facts[] = {full->frames,  r->def.width,  r->def.height,
                              r->samples[0], r->samples[1], r->def.shadow_size};
    return hash_bytes(full->def.world->hash, facts, sizeof facts);
}

static void forget(reference_set *set) {
    while (set->kept.count)
        image_destroy(&set->kept.items[--set->kept.count].picture);
}

const reference_picture *references_find(reference_set *set, stage *full, uint32_t frame, problem *p) {
    renderer *r = full->def.renderer;
    assert(r->judges);
    if (set->key != key_of(full))
        forget(set);
    set->key = key_of(full);
    for (size_t i = 0; i < set->kept.count; i++)
        if (set->kept.items[i].frame == frame)
            return &set->kept.items[i];
    if (set->kept.count &&
        (double)set->kept.count * r->def.width * r->def.height * sizeof(pixel) >= REFERENCES_MAX_BYTES)
        image_destroy(&set->kept.items[--set->kept.count].picture);
    reference_picture made = {.frame = frame};
    bool ok = stage_select(full, frame, p);
    if (ok)
        stage_draw(full);
    ok = ok && renderer_read(r, &made.picture, p);
    made.covered_pixels = r->covered_pixels;
    set->drawn++;
    if (ok && (LIST_ADD(set->kept, made) || FAIL_MEMORY(p)))
        return &set->kept.items[set->kept.count - 1];
    image_destroy(&made.picture);
    return NULL;
}

void references_destroy(reference_set *set) {
    forget(set);
    free(set->kept.items);
    *set = (reference_set){0};
}
