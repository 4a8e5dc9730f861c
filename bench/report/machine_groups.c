#include "report/machine_groups.h"

#include <stdlib.h>
#include <string.h>

#include "report/asset_table.h"
#include "report/sweep_table.h"
#include "results/findings.h"

static int compare_results(const void *first, const void *second) {
    static const char *const keys[] = {"settings.model", "settings.scene",  "settings.copies",
                                       "settings.width", "settings.height", "settings.pixel_error"};
    const saved_result *a = first, *b = second;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        double x = json_number_at(a->json, keys[i]), y = json_number_at(b->json, keys[i]);
        int order = x != y ? (x > y) - (x < y) : strcmp(json_text_at(a->json, keys[i]), json_text_at(b->json, keys[i]));
        if (order)
            return order;
    }
    return strcmp(a->name, b->name);
}

static const json_t *first_method(const saved_result *r) {
    return json_array_get(json_at(r->json, "methods"), 0);
}

/* Ratios need one build and one first method, and a model's runs are averaged method by method. */
static bool ranks_with(const saved_result *r, const saved_result *last) {
    return json_agree(r->json, last->json, "build.source_hash") &&
           json_agree(first_method(r), first_method(last), "label") &&
           (!json_agree(r->json, last->json, "settings.model") || json_agree(r->json, last->json, "settings.methods"));
}

static bool rank_models(machine_group *group, problem *p) {
    saved_results ranked = {.items = calloc(group->results.count + 1, sizeof *ranked.items)};
    if (!ranked.items)
        return FAIL_MEMORY(p);
    for (const saved_result *r = group->results.items; r < group->results.items + group->results.count; r++) {
        if (!*json_text_at(r->json, "settings.model"))
            continue;
        if (json_is_true(json_at(r->json, "complete")) && !findings_headline(r->json) &&
            (!ranked.count || ranks_with(r, &ranked.items[ranked.count - 1])))
            ranked.items[ranked.count++] = *r;
        else
            group->unranked++;
    }
    json_t *rows = asset_table_rank(&ranked);
    free(ranked.items);
    if (!rows)
        return FAIL_MEMORY(p);
    group->models = json_array_size(rows) > 1 ? json_incref(rows) : NULL;
    json_decref(rows);
    return true;
}

static bool add_result(machine_groups *groups, const saved_result *r, problem *p) {
    size_t place = 0;
    while (place < groups->count && !json_agree(groups->items[place].results.items->json, r->json, "machine"))
        place++;
    saved_results *results = &groups->items[place].results;
    saved_result *items = realloc(results->items, (results->count + 1) * sizeof *items);
    if (!items)
        return FAIL_MEMORY(p);
    results->items = items;
    items[results->count++] = *r;
    groups->count += place == groups->count;
    return true;
}

bool machine_groups_create(const saved_results *set, machine_groups *groups, problem *p) {
    *groups = (machine_groups){calloc(set->count + 1, sizeof *groups->items), 0};
    bool ok = groups->items || FAIL_MEMORY(p);
    for (size_t i = 0; ok && i < set->count; i++)
        ok = add_result(groups, &set->items[i], p);
    for (size_t i = 0; ok && i < groups->count; i++) {
        machine_group *group = &groups->items[i];
        qsort(group->results.items, group->results.count, sizeof(saved_result), compare_results);
        group->crossovers = json_array();
        ok = sweep_find_crossovers(&group->results, group->crossovers, p) && rank_models(group, p);
    }
    return ok;
}

void machine_groups_destroy(machine_groups *groups) {
    for (size_t i = 0; i < groups->count; i++) {
        free(groups->items[i].results.items);
        json_decref(groups->items[i].crossovers);
        json_decref(groups->items[i].models);
    }
    free(groups->items);
    *groups = (machine_groups){0};
}
