#include "stage/validate_draws.h"

#include <math.h>

static bool refuse_draw(const lod_draw_list *list, uint32_t index, const char *fault, problem *p) {
    const lod_draw *draw = &list->draws[index];
    return FAIL(p, STATUS_BAD_INPUT, "draw %u, of %u indices from %u in geometry %u: %s", index, draw->index_count,
                draw->first_index, draw->geometry, fault);
}

bool validate_instances(const lod_draw_list *list, uint32_t object_count, problem *p) {
    if ((list->draw_count && !list->draws) || (list->instance_count && !list->instances))
        return FAIL(p, STATUS_BAD_INPUT, "its draw list lacks its draws or its instances");
    for (uint32_t i = 0; i < list->draw_count; i++)
        if ((uint64_t)list->draws[i].first_instance + list->draws[i].instance_count > list->instance_count)
            return refuse_draw(list, i, "its instances are out of bounds", p);
    for (uint32_t i = 0; i < list->instance_count; i++) {
        const lod_instance *instance = &list->instances[i];
        if (instance->object >= object_count ||
            !(instance->morph >= 0 && instance->morph <= 1 && fabsf(instance->fade) <= 1))
            return FAIL(p, STATUS_BAD_INPUT, "instance %u has an object, a morph or a fade that is out of bounds", i);
    }
    return true;
}

bool validate_draws(const lod_draw_list *list, const geometry_buffers *s, uint32_t material_count, problem *p) {
    for (uint32_t i = 0; i < list->draw_count; i++) {
        const lod_draw *draw = &list->draws[i];
        const char *fault =
            draw->material < material_count ? geometry_buffers_find_fault(s, draw) : "its material is out of bounds";
        if (fault)
            return refuse_draw(list, i, fault, p);
    }
    return true;
}
