#include <stdlib.h>

#include "cli/commands.h"
#include "cli/mesh_facts.h"
#include "run/simplify.h"
#include "world/loaded_models.h"

enum {
    FEW_TRIANGLES = 64 /* A simplifier that gets here has not been held up. */
};

static void append_count(char *text, size_t size, uint32_t count, const char *noun) {
    if (count)
        text_append(text, size, "%s%s %s%s", text[0] ? ", " : "", text_count(count).text, noun, count == 1 ? "" : "s");
}

static json_t *explain_floor(const lod_description *d) {
    if (d->plain_floor <= FEW_TRIANGLES)
        return json_sprintf("Nothing holds it up: it simplifies to %u triangle%s with its seams and hard edges intact.",
                            d->plain_floor, d->plain_floor == 1 ? "" : "s");
    char lines[256] = "", causes[512] = "";
    append_count(lines, sizeof lines, d->seam_edges, "seam edge");
    append_count(lines, sizeof lines, d->hard_edges, "hard edge");
    append_count(lines, sizeof lines, d->border_edges, "border edge");
    append_count(lines, sizeof lines, d->non_manifold_edges, "non-manifold edge");
    if (d->junctions)
        text_append(causes, sizeof causes, "its %s meet or end at %s points, which cannot move", lines,
                    text_count(d->junctions).text);
    else
        text_append(causes, sizeof causes, "any further collapse would fold a triangle or join two borders");
    return json_sprintf("A simplifier that keeps seams and hard edges stops at %s triangles, because %s. The methods "
                        "give those up where they must%s, and reach %s.",
                        text_count(d->plain_floor).text, causes, d->parts > 1 ? ", drop small parts" : "",
                        text_count(d->floor).text);
}

/* Where the error comes down to the pixels allowed, from the bounding sphere's centre. An authored level's error is
 * the one that its file states, or else its distance. */
static bool add_levels(const asset *a, const lod_model *model, double pixel_error, json_t *levels, problem *p) {
    double radius = lod_model_bounds(model).radius, size = lod_mesh_bounds(lod_model_mesh(model)).radius;
    for (uint32_t i = 0; i < a->level_count; i++) {
        float apart = 0;
        if (i > 0 && !check_lod(lod_model_distance(model, &a->levels[i], &apart), NULL, p))
            return false;
        const float error = a->switches[i].error > 0 ? a->switches[i].error : apart;
        double distance = error > 0 ? radius + error * EYE_HEIGHT_PX / (2 * EYE_TANGENT * pixel_error) : 0;
        /* JSON has no infinity, so those become null. */
        json_array_append_new(
            levels, json_pack("{sI sf sf so? so?}", "triangles", (json_int_t)(a->levels[i].index_count / 3), "error",
                              error, "distance", apart, "switch_distance", json_real(distance), "screen_height",
                              distance > 0 ? json_real(100 * size / (EYE_TANGENT * distance)) : NULL));
    }
    return true;
}

static void add_rig(const rig *r, json_t *facts) {
    json_t *clips = json_array();
    for (size_t i = 0; r && i < r->set->clips.count; i++)
        json_array_append_new(clips, json_pack("{ss sf}", "name", text_printable(r->set->clips.items[i].name).text,
                                               "seconds", r->set->clips.items[i].seconds));
    json_object_set_new(facts, "joints", json_integer(r ? (json_int_t)r->joints.count : 0));
    json_object_set_new(facts, "blend_shapes", json_integer(r ? (json_int_t)r->shapes.count : 0));
    json_object_set_new(facts, "animations", clips);
}

static bool add_description(const asset *a, double pixel_error, json_t *facts, problem *p) {
    lod_model *model = NULL;
    lod_description d;
    json_t *levels = json_array();
    bool ok = loaded_model(a, &(model_options){0}, &model, p) && check_lod(lod_model_describe(model, &d), NULL, p) &&
              add_levels(a, model, pixel_error, levels, p);
    if (ok) {
        const struct {
            const char *key;
            uint32_t value;
        } counts[] = {{"materials", a->material_count},
                      {"textures", a->texture_count},
                      {"parts", d.parts},
                      {"border_edges", d.border_edges},
                      {"seam_edges", d.seam_edges},
                      {"hard_edges", d.hard_edges},
                      {"non_manifold_edges", d.non_manifold_edges},
                      {"degenerate_triangles", (a->levels[0].index_count - lod_model_mesh(model)->index_count) / 3}};
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            json_object_set_new(facts, counts[i].key, json_integer(counts[i].value));
        json_object_set_new(facts, "simplifies",
                            json_pack("{sI sI sI so}", "keeping_seams", (json_int_t)d.plain_floor, "to",
                                      (json_int_t)d.floor, "junctions", (json_int_t)d.junctions, "reason",
                                      explain_floor(&d)));
        add_rig(a->rig, facts);
        json_object_set(facts, "levels", levels);
    }
    json_decref(levels);
    lod_model_destroy(model);
    return ok;
}

static short_text count_at(const json_t *json, const char *key) {
    return text_count(json_number_at(json, key));
}

static void print_rig(const json_t *facts) {
    const json_t *clips = json_at(facts, "animations"), *clip;
    if (!json_array_size(clips))
        return;
    printf("joints: %s, blend shapes: %s, animations:\n", count_at(facts, "joints").text,
           count_at(facts, "blend_shapes").text);
    size_t index;
    json_array_foreach (clips, index, clip)
        printf("  %s (%.3g s)\n", json_text_at(clip, "name"), json_number_at(clip, "seconds"));
}

static void print_description(const json_t *facts, double pixel_error) {
    mesh_facts_print(facts);
    printf("materials: %s, textures: %s, parts: %s, degenerate triangles: %s\n", count_at(facts, "materials").text,
           count_at(facts, "textures").text, count_at(facts, "parts").text,
           count_at(facts, "degenerate_triangles").text);
    print_rig(facts);
    printf("edges: %s on borders, %s on seams, %s hard, %s non-manifold\n%s\n", count_at(facts, "border_edges").text,
           count_at(facts, "seam_edges").text, count_at(facts, "hard_edges").text,
           count_at(facts, "non_manifold_edges").text, json_text_at(facts, "simplifies.reason"));
    const json_t *levels = json_at(facts, "levels"), *level;
    if (json_array_size(levels) < 2)
        return;
    printf(
        "\nIts own levels, for %g px of error in a picture 720 pixels high at 60 degrees:\n%-7s %12s %12s %16s %14s\n",
        pixel_error, "level", "triangles", "error", "switch distance", "screen height");
    size_t index;
    json_array_foreach (levels, index, level) {
        printf("LOD%-4zu %12s %12.4g", index, count_at(level, "triangles").text, json_number_at(level, "error"));
        if (json_is_number(json_at(level, "screen_height")))
            printf(" %16.4g %13.3g%%\n", json_number_at(level, "switch_distance"),
                   json_number_at(level, "screen_height"));
        else
            printf(" %16s %14s\n", "0", "any");
    }
}

bool load_operand(const arguments *a, asset *file, problem *p) {
    load_context context = {.rules = a->run.rules};
    const asset_def def = {.path = a->operands[0],
                           .up = (asset_up)a->run.settings.up,
                           .skip_textures = true,
                           .context = &context,
                           .animation = a->run.settings.animation};
    bool ok = asset_load(&def, file, p);
    if (ok)
        asset_warn_of_odd_levels(&def, file);
    load_context_destroy(&context);
    return ok;
}

bool command_inspect(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    if (a->run.settings.pixel_error == 0)
        return FAIL(p, STATUS_BAD_INPUT, "switch distances need a --pixel-error above 0");
    asset file;
    bool ok = load_operand(a, &file, p);
    lod_mesh rest = {0};
    ok = ok && (!file.rig || asset_copy_at_rest(&file, &rest) || FAIL_MEMORY(p));
    json_t *facts = ok ? mesh_facts(a->operands[0], file.rig ? &rest : file.levels, file.origin, p) : NULL;
    lod_mesh_destroy(NULL, &rest);
    ok = facts && add_description(&file, a->run.settings.pixel_error, facts, p);
    if (facts && !ok)
        problem_prefix(p, "%s", a->operands[0]);
    asset_destroy(&file);
    if (ok && a->json)
        json_write(facts, stdout);
    else if (ok)
        print_description(facts, a->run.settings.pixel_error);
    json_decref(facts);
    return ok;
}
