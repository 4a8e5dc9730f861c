#include "run/run_notes.h"

#include "report/text/table.h"

static void note_unbaked(const char *label, uint32_t unbaked, json_t *notes) {
    if (unbaked & LOD_UNBAKED_CARDS)
        notes_add(notes, "%s leaves leaf cards plain: their own texture serves them better than a bake.", label);
    if (unbaked & LOD_UNBAKED_MATERIAL)
        notes_add(
            notes,
            "%s leaves parts plain that one baked material cannot show: glass or other blended surfaces, terrain, "
            "or parts that are not lit or sided like the rest of their model.",
            label);
    if (unbaked & LOD_UNBAKED_NO_GAIN)
        notes_add(notes,
                  "%s leaves a model plain, because it has no coarse level that a bake would improve within its texel "
                  "budget.",
                  label);
}

static void note_method(const session *s, const stage *built, json_t *notes) {
    const char *label = built->def.spec->label, *model = s->config.settings.model;
    if (built->error_check.worst_ratio > RESULT_HONEST_RATIO)
        notes_add(notes,
                  "%s understates its error: where it claims %.3g, lodbench measures %.3g. It draws less than "
                  "its pixel error allows, so trust only a comparison at equal image quality.",
                  label, built->error_check.claimed, built->error_check.measured);
    if (s->world.has_rigs && spec_is_on(built->def.spec, "impostor"))
        notes_add(notes, "%s gives animated models no impostors, since a baked picture stands still.", label);
    note_unbaked(label, built->report.unbaked, notes);
    uint32_t stalled = built->report.stalled_model;
    if (built->report.stalled_triangles)
        notes_add(notes,
                  "%s cannot take %s below %s of its %s triangles, which holds it back; lodbench inspect says why.",
                  label, model && stalled == s->scene.model_mesh ? path_name(model) : s->scene.meshes[stalled].name,
                  text_count(built->report.stalled_triangles).text,
                  text_count(lod_model_mesh(s->world.models[stalled])->index_count / 3.0).text);
}

void run_notes_before(const session *s, json_t *notes) {
    if (s->context.waits_for_display)
        notes_add(notes, "The driver forces vsync, so frames in the window wait for the display and the times "
                         "are not the methods' own. Leave out --window.");
    if (s->context.software)
        notes_add(notes, TABLE_SOFTWARE_NOTE);
    if (s->growth)
        notes_add(notes, "--copies auto chose %s%s.", text_count(s->config.settings.copies).text,
                  s->growth == GROWTH_ENOUGH ? ", at which drawing is the limit"
                  : s->growth == GROWTH_STREAMED
                      ? ": more would only make a streamed scene's route longer"
                      : ": more did not make drawing the limit, so try a larger --size or more detailed models");
    bool collapse = false, meshopt = false, control = false;
    for (uint32_t i = 0; i < s->stage_count; i++) {
        const method_spec *method = s->stages[i].def.spec;
        note_method(s, &s->stages[i], notes);
        collapse |= method->def.method == lod_method_find("collapse");
        meshopt |= spec_has_source(method, "meshopt");
        control |= spec_has_source(method, "collapse") || spec_has_source(method, "best");
    }
    if (collapse && meshopt && !control && !s->config.contest)
        notes_add(notes,
                  "dlod:source=meshopt and collapse also differ in their simplifier; plain dlod isolates continuity.");
}

void run_notes_on_memory(const session *s, const measurements *all) {
    double budget = s->scene.cells.memory_mb * 1e6;
    for (const method_measurements *m = all->methods; m < all->methods + all->method_count; m++)
        if (m->known.memory_bytes > budget)
            notes_add(all->notes,
                      "%s held up to %s, and the scene's \"memory_mb\" is %s: the cells within reach are kept whatever "
                      "they take.",
                      m->known.label, text_bytes(m->known.memory_bytes).text, text_bytes(budget).text);
}
