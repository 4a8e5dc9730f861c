#include "report/page/machine_groups.h"

#include <stdlib.h>
#include <string.h>

static const char *model_of(const saved_result *r) {
    return r->summary.settings.model ? r->summary.settings.model : "";
}

static int compare_results(const void *first, const void *second) {
    const saved_result *a = first, *b = second;
    const run_settings *x = &a->summary.settings, *y = &b->summary.settings;
    int by_model = strcmp(model_of(a), model_of(b)), by_scene = strcmp(x->scene, y->scene);
    const double orders[] = {by_model,
                             by_scene,
                             (double)x->copies - y->copies,
                             (double)x->size[0] - y->size[0],
                             (double)x->size[1] - y->size[1],
                             x->pixel_error - y->pixel_error};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i] != 0)
            return orders[i] < 0 ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* Ratios need one build and one first method, and a model's runs are averaged method by method. */
static bool ranks_with(const saved_result *r, const saved_result *last) {
    const method_list *a = &r->summary.methods, *b = &last->summary.methods;
    bool same_model = strcmp(model_of(r), model_of(last)) == 0;
    bool alike = strcmp(r->summary.build.source_hash, last->summary.build.source_hash) == 0 &&
                 (!same_model || a->count == b->count);
    for (size_t i = 0; alike && i < (same_model ? a->count : 1); i++)
        alike = strcmp(a->items[i].label, b->items[i].label) == 0;
    return alike;
}

static bool rank_models(machine_group *group, problem *p) {
    saved_results ranked = {0};
    bool ok = true;
    for (const saved_result *r = group->results.items; ok && r < group->results.items + group->results.count; r++) {
        if (r->summary.settings.model && r->summary.complete && !summary_verdict(&r->summary) &&
            (!ranked.count || ranks_with(r, &ranked.items[ranked.count - 1])))
            ok = LIST_ADD(ranked, *r) || FAIL_MEMORY(p);
        else
            group->unranked += r->summary.settings.model != NULL;
    }
    ok = ok && conclusions_rank_models(&ranked, &group->found, p);
    free(ranked.items);
    return ok;
}

static bool add_result(machine_groups *groups, const saved_result *r, problem *p) {
    size_t place = 0;
    while (place < groups->count && !summary_same_machine(&groups->items[place].results.items->summary, &r->summary))
        place++;
    groups->count += place == groups->count;
    return LIST_ADD(groups->items[place].results, *r) || FAIL_MEMORY(p);
}

bool machine_groups_create(const saved_results *set, machine_groups *groups, problem *p) {
    *groups = (machine_groups){calloc(set->count + 1, sizeof *groups->items), 0};
    bool ok = groups->items || FAIL_MEMORY(p);
    for (size_t i = 0; ok && i < set->count; i++)
        ok = add_result(groups, &set->items[i], p);
    for (size_t i = 0; ok && i < groups->count; i++) {
        machine_group *group = &groups->items[i];
        qsort(group->results.items, group->results.count, sizeof(saved_result), compare_results);
        ok = conclusions_find_crossovers(&group->results, &group->found, p) && rank_models(group, p);
    }
    return ok;
}

void machine_groups_destroy(machine_groups *groups) {
    for (size_t i = 0; i < groups->count; i++) {
        free(groups->items[i].results.items);
        conclusions_destroy(&groups->items[i].found);
    }
    free(groups->items);
    *groups = (machine_groups){0};
}
