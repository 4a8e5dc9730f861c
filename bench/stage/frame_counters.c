#include "stage/frame_counters.h"

#include <string.h>

#include "base/hash.h"

static uint64_t count_triangles(const lod_draw_list *list) {
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < list->draw_count; i++)
        triangles += (uint64_t)(list->draws[i].index_count / 3) * list->draws[i].instance_count;
    return triangles;
}

uint64_t stage_triangles(const stage *s) {
    return count_triangles(&s->list);
}

uint64_t stage_shadow_triangles(const stage *s) {
    uint64_t triangles = 0;
    for (uint32_t cascade = 0; cascade < CASCADES; cascade++)
        triangles += count_triangles(&s->shadows.lists[cascade]);
    return triangles;
}

bool stage_is_late(const stage *s) {
    bool late = s->list.late_count;
    for (uint32_t cascade = 0; cascade < CASCADES; cascade++)
        late |= s->shadows.lists[cascade].late_count > 0;
    return late;
}

static uint64_t hash_list(const lod_draw_list *list, uint64_t hash) {
    for (uint32_t i = 0; i < list->draw_count; i++) {
        lod_draw draw = list->draws[i];
        draw.geometry = 0; /* Handles depend on earlier laps. The range, the objects and their errors tell the mesh. */
        hash = hash_bytes(hash, &draw, sizeof draw);
    }
    /* With two frames in flight this runs inside a frame's time, so it is kept to a few cycles an instance. */
    uint64_t sum = 0;
    for (uint32_t i = 0; i < list->instance_count; i++) {
        uint64_t words[2];
        memcpy(words, &list->instances[i], sizeof words);
        sum = ((sum << 27 | sum >> 37) ^ words[0]) * 0x9e3779b97f4a7c15u + words[1];
    }
    return hash_word(hash, sum);
}

uint64_t stage_hash(const stage *s, uint64_t hash) {
    hash = hash_list(&s->list, hash_bytes(hash_word(hash, s->def.world->hash), &s->camera, sizeof s->camera));
    for (uint32_t cascade = 0; s->def.renderer->def.shadow_size && cascade < CASCADES; cascade++)
        hash = hash_list(&s->shadows.lists[cascade], hash);
    return hash;
}
