#include "results/summary.h"

#include <string.h>

void summary_destroy(summary *s) {
    schema_memory_destroy(&s->memory);
    *s = (summary){0};
}

void summary_add_notes(summary *s, const json_t *notes) {
    const char **items = schema_allocate(&s->memory, s->notes.count + json_array_size(notes), sizeof *items);
    if (!items)
        return;
    for (size_t i = 0; i < s->notes.count; i++)
        items[i] = s->notes.items[i];
    s->notes.items = items;
    for (size_t i = 0; i < json_array_size(notes); i++)
        items[s->notes.count++] =
            schema_keep(&s->memory, json_without_home(json_string_value(json_array_get(notes, i))));
}

const comparison *summary_verdict(const summary *s) {
    return s->comparison_matched.candidate ? &s->comparison_matched : s->comparison.candidate ? &s->comparison : NULL;
}

void summary_terms(const summary *s, const comparison *c, char *text, size_t size) {
    if (c == &s->comparison)
        snprintf(text, size, "As configured");
    else
        snprintf(text, size, "%s (%s at %g px)",
                 c->matched ? "At equal image quality" : "Equal image quality was not reached; at the nearest",
                 c->candidate, c->pixel_error);
}

bool summary_is_cpu_bound(const summary *s) {
    bool all = true;
    for (const method_summary *m = s->methods.items; m < s->methods.items + s->methods.count; m++)
        all = all && m->bound && strcmp(m->bound, "cpu") == 0;
    return all;
}

const char *summary_limit(const summary *s) {
    bool small = true;
    for (const method_summary *m = s->methods.items; m < s->methods.items + s->methods.count; m++)
        small = small && m->bound && m->geometry_share < RESULT_SMALL_GEOMETRY;
    return summary_is_cpu_bound(s) ? "the CPU limited this run, in choosing and submitting draws, so the triangles "
                                     "that LOD saves could not affect it"
           : small                 ? "pixels limited this run, not geometry, so LOD could hardly affect it"
                                   : NULL;
}

bool summary_same_machine(const summary *a, const summary *b) {
    const machine_summary *x = &a->machine, *y = &b->machine;
    return strcmp(x->cpu, y->cpu) == 0 && x->cores == y->cores && strcmp(x->os, y->os) == 0 &&
           strcmp(x->renderer, y->renderer) == 0 && strcmp(x->gl_version, y->gl_version) == 0 &&
           x->software == y->software;
}

const method_summary *methods_find(const method_list *methods, const char *label) {
    for (size_t i = 0; i < methods->count; i++)
        if (strcmp(methods->items[i].label, label) == 0)
            return &methods->items[i];
    return NULL;
}

bool methods_merge(method_list *all, const method_list *more) {
    for (size_t i = 0; i < more->count; i++)
        if (!methods_find(all, more->items[i].label) && !LIST_ADD(*all, more->items[i]))
            return false;
    return true;
}

bool summary_same_route(const summary *a, const summary *b) {
    return a->scene.route_hash && b->scene.route_hash && strcmp(a->scene.route_hash, b->scene.route_hash) == 0;
}
