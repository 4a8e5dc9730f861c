#include "cli/commands.h"
#include "profile/profiler.h"

static void print_profile(const profile *made, const char *path) {
    printf("%s: %s\n\n%-8s %-20s %12s %13s\n", text_printable(path).text, made->machine.renderer, "scene", "method",
           "measured, ms", "predicted, ms");
    for (const profile_test *own = made->tests.items; own < made->tests.items + made->tests.count; own++)
        printf("%-8s %-20s %12.3f %13.3f\n", own->scene, own->method, own->measured_ms, own->predicted_ms);
    printf("\nOn these scenes, which it was not fitted to, it is off by up to %.0f%% in times and %.0f%% in ratios.\n"
           "Next, on any machine: lodbench compare --profile %s\n",
           100 * made->time_error, 100 * made->ratio_error, text_printable(path).text);
}

bool command_profile(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    profile made = {0};
    output file;
    bool ok =
        arguments_check_output(a, ".json", p) &&
        profiler_run(&(profiler_def){a->run.gpu, a->run.require_hardware, a->seconds, &call->interrupt}, &made, p);
    json_t *json = ok ? profile_to_json(&made) : NULL;
    interrupt_defer(&call->interrupt);
    ok = ok && (json || FAIL_MEMORY(p)) && output_open(a->output, &file, p);
    if (ok)
        json_write(json, file.file);
    ok = ok && output_commit(&file, p) && (!a->json || print_json(json_incref(json), p));
    if (ok && !a->json)
        print_profile(&made, a->output);
    json_decref(json);
    profile_destroy(&made);
    return ok;
}
