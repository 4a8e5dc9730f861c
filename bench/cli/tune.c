#include "tune/tune.h"
#include "cli/commands.h"

static short_text percent(const json_t *level, const char *key) {
    short_text said;
    snprintf(said.text, sizeof said.text, "%.3g%%", 100 * json_number_at(level, key));
    return said;
}

static void print_levels(const json_t *chain) {
    const json_t *level;
    size_t index;
    printf("%-6s %11s %10s %16s %13s %19s\n", "level", "triangles", "error", "switch distance", "Unity height",
           "Unreal screen size");
    json_array_foreach (json_at(chain, "levels"), index, level)
        printf("LOD%-3zu %11s %10.3g %16.4g %13s %19.3g\n", index, text_count(json_number_at(level, "triangles")).text,
               json_number_at(level, "error"), json_number_at(level, "switch_distance"),
               percent(level, "unity_screen_height").text, json_number_at(level, "unreal_screen_size"));
    if (index == 1)
        puts("No coarser level would earn its memory.");
}

static void print_candidates(const json_t *result) {
    const json_t *own;
    size_t index;
    printf("\n%-35s %15s %8s\n", "candidate", "mean triangles", "FLIP");
    json_array_foreach (json_at(result, "candidates"), index, own)
        printf("%-35s %15s %8.4f%s\n", json_text_at(own, "method"), text_count(json_number_at(own, "triangles")).text,
               json_number_at(own, "flip"),
               strcmp(json_text_at(own, "method"), json_text_at(result, "method")) == 0 ? "  written" : "");
}

static void print_result(const json_t *result, const viewing *v) {
    const json_t *mesh;
    size_t index;
    printf("%s: for %ux%u at %g degrees and %g px of error\n", text_printable(json_text_at(result, "file")).text,
           v->width, v->height, v->fov_degrees, v->pixel_error);
    json_array_foreach (json_at(result, "meshes"), index, mesh) {
        printf("\n%s, by %s:\n", json_text_at(mesh, "name"), json_text_at(mesh, "method"));
        print_levels(mesh);
    }
    if (json_at(result, "levels")) {
        print_candidates(result);
        putchar('\n');
        print_levels(result);
    }
    printf("\nPictures: %s\n\n", text_printable(json_text_at(result, "pictures")).text);
}

static void print_directions(const arguments *a) {
    static const char *const directions[] = {
        [ENGINE_UNITY] = "Unity: in the LOD Group, a level's height is the Transition of the level before it.",
        [ENGINE_UNREAL] = "Unreal: turn off Auto Compute LOD Distances, and give each LOD its Screen Size.",
        [ENGINE_GODOT] = "Godot: a level's Visibility Range begins at its switch distance, and ends at the next one's.",
        [ENGINE_THREE] = "three.js: LOD.addLevel(level, level.userData.three_distance).",
        [ENGINE_MSFT] = "MSFT_lod: the file has the thresholds, as MSFT_screencoverage."};
    for (uint32_t i = 0; i < COUNT_OF(directions); i++)
        if (arguments_given(a, "--engine") ? i == a->engine : i != ENGINE_MSFT)
            puts(directions[i]);
}

bool viewing_from_arguments(const arguments *a, viewing *v, problem *p) {
    const run_settings *settings = &a->run.settings;
    *v = (viewing){settings->size[0], settings->size[1], a->fov, settings->pixel_error};
    return v->pixel_error > 0 || FAIL(p, STATUS_BAD_INPUT, "switch distances need a --pixel-error above 0");
}

static bool print_outcome(const arguments *a, const viewing *v, const json_t *outcome, problem *p) {
    size_t refused = 0, index;
    const json_t *result;
    if (a->json)
        json_write(outcome, stdout);
    else if (json_is_object(outcome))
        print_result(outcome, v);
    json_array_foreach (outcome, index, result) {
        refused += json_at(result, "error") != NULL;
        if (!a->json && !json_at(result, "error"))
            print_result(result, v);
    }
    if (!a->json && (!refused || refused < json_array_size(outcome)))
        print_directions(a);
    return !refused || FAIL(p, STATUS_BAD_INPUT, "%zu of %zu models could not be tuned; the warnings above say why",
                            refused, json_array_size(outcome));
}

bool command_tune(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    tune_config config = {.target = (engine)a->engine,
                          .as = (chain_file_kind)a->as,
                          .up = (asset_up)a->run.settings.up,
                          .bakes = a->bake,
                          .gpu = a->run.gpu,
                          .allows_missing = a->allow_missing,
                          .rules = a->run.rules};
    context gl = {0};
    const tune_job job = {&config, a->operands[0], a->output, NULL, &gl, &call->interrupt};
    json_t *outcome = NULL;
    bool ok = viewing_from_arguments(a, &config.viewing, p) &&
              (path_is_folder(job.path) ? tune_folder(&job, &outcome, p)
                                        : arguments_check_output(a, ".glb", p) && tune_file(&job, &outcome, p));
    context_destroy(&gl);
    ok = ok && print_outcome(a, &config.viewing, outcome, p);
    json_decref(outcome);
    return ok;
}
