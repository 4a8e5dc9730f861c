#include "predict/predictions.h"

bool profile_list_load(path_list paths, profile_list *all, problem *p) {
    if (paths.count > MAX_PROFILES)
        return FAIL(p, STATUS_BAD_INPUT, "--profile may be given at most %u times", MAX_PROFILES);
    while (all->count < paths.count) {
        const uint32_t i = all->count++;
        if (!profile_load(all->paths[i] = paths.items[i], &all->items[i], p))
            return false;
    }
    return true;
}

void profile_list_destroy(profile_list *all) {
    while (all->count)
        profile_destroy(&all->items[--all->count]);
}

static void add_note(measurements *all, size_t index, uint32_t over) {
    const prediction *first = &all->methods[0].known.predictions.items[index];
    char times[700] = "";
    bool cpu_bound = true;
    for (uint32_t m = 0; m < all->method_count; m++) {
        const prediction *own = &all->methods[m].known.predictions.items[index];
        cpu_bound = cpu_bound && own->bound && strcmp(own->bound, "cpu") == 0;
        text_append(times, sizeof times, "%s%s %.3g ms", m ? ", " : "", all->methods[m].known.label, own->ms);
        if (m != over)
            text_append(times, sizeof times, " (%.3f× %s)", own->ratio, all->methods[over].known.label);
    }
    notes_add(all->notes,
              "Predicted for %s, not measured, by a profile that was off by up to %.0f%% in times and %.0f%% in ratios "
              "in its own tests. "
              "%sWith LOD work as measured here: %s.",
              first->renderer, 100 * first->time_error, 100 * first->ratio_error,
              cpu_bound ? "The CPU would limit that machine, so try more --copies. " : "", times);
}

bool predictions_add(const profile_list *profiles, measurements *all, problem *p) {
    const uint32_t over = all->compared ? RESULT_BASELINE : 0;
    schema_memory *memory = &all->known.memory;
    for (uint32_t m = 0; profiles->count && m < all->method_count; m++) {
        method_summary *own = &all->methods[m].known;
        const double lod_ms = measurements_lod_ms(all, &all->methods[m]),
                     other_lod_ms = measurements_lod_ms(all, &all->methods[over]);
        prediction *made = schema_allocate(memory, profiles->count, sizeof *made);
        if (!made)
            return FAIL_MEMORY(p);
        for (uint32_t i = 0; i < profiles->count; i++) {
            made[i] = profile_predict(&profiles->items[i], &own->counters.work, lod_ms);
            made[i].ratio =
                made[i].ms /
                profile_predict(&profiles->items[i], &all->methods[over].known.counters.work, other_lod_ms).ms;
            made[i].profile = schema_keep(memory, json_without_home(profiles->paths[i]));
        }
        own->predictions = (prediction_list){made, profiles->count, 0};
        own->predicted = *made;
    }
    for (size_t i = 0; i < profiles->count; i++)
        add_note(all, i, over);
    return true;
}
