#include "support/sandbox.h"

#include <sys/wait.h>
#include <unistd.h>

#include "support/testing.h"

/* The exit status of a line of sh. */
static int run_line(const char *line) {
    int status = system(line); // NOLINT(cert-env33-c): these tests are about the command line.
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int sandbox_enter(void **state) {
    char path[2 * PATH_SIZE];
    const char *temporary = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/lodbench-test-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(path) || chdir(path) != 0)
        return -1;
    *state = strdup(path);
    const char *program = LODBENCH_PROGRAM;
    snprintf(path, sizeof path, "%.*s:%s", (int)(path_name(program) - program), program, getenv("PATH"));
    return setenv("PATH", path, 1);
}

int sandbox_leave(void **state) {
    char line[PATH_SIZE];
    snprintf(line, sizeof line, "rm -rf '%s'", (char *)*state);
    free(*state);
    return chdir("/") || run_line(line);
}

void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

char *read_text(const char *path) {
    file_data data;
    problem p;
    require(file_read(path, 1 << 28, &data, &p), "%s", p.message);
    return data.bytes;
}

json_t *read_json(const char *path) {
    json_error_t error;
    json_t *json = json_load_file(path, 0, &error);
    require(json, "%s: %s", path, error.text);
    return json;
}

void write_small_scene(const char *path, const char *from, const char *to) {
    // clang-format off
    const char *text =
        /*  1 */ "{\"format\": 1, \"frames\": 24, \"area\": [9, 9], \"distance\": {\"near\": 2, \"far\": 14},\n"
        /*  2 */ " \"methods\": [\"dlod\", \"remesh\", \"collapse\"], \"model_replaces\": \"rock\",\n"
        /*  3 */ " \"meshes\": {\n"
        /*  4 */ "  \"rock\": {\"generator\": \"sphere\", \"resolution\": 8, \"roughness\": 0.3},\n"
        /*  5 */ "  \"spike\": {\"generator\": \"cone\", \"resolution\": 16}},\n"
        /*  6 */ " \"prefabs\": {\"pair\": [\n"
        /*  7 */ "  {\"mesh\": \"rock\", \"position\": [0, 1, 0], \"color\": \"#ff8040\"},\n"
        /*  8 */ "  {\"mesh\": \"spike\", \"position\": [2, 1, 0], \"scale\": [0.5, 1, 0.5]}]},\n"
        /*  9 */ " \"placements\": [{\"prefab\": \"pair\", \"vary\": {\"rotation\": [0, 180, 0]},\n"
        /* 10 */ "  \"grid\": {\"count\": [2, 1, 1], \"spacing\": [4, 0, 0]}}],\n"
        /* 11 */ " \"camera\": {\"route\": [\n"
        /* 12 */ "  {\"eye\": [0, 2, 5], \"target\": [0, 1, 0]},\n"
        /* 13 */ "  {\"eye\": [16, 5, 0], \"target\": [0, 1, 0]},\n"
        /* 14 */ "  {\"eye\": [0, 3, -9], \"target\": [4, 1, 0]}]}}\n";
    // clang-format on
    const char *at = strstr(text, from);
    require(at, "the scene has no %s", from);
    char changed[4096];
    snprintf(changed, sizeof changed, "%.*s%s%s", (int)(at - text), text, to, at + strlen(from));
    write_text(path, changed);
}

static outcome run_formatted(const char *format, va_list values) {
    char line[2048];
    vsnprintf(line, sizeof line, format, values);
    write_text(".line", line);
    outcome o = {.status = run_line("sh .line >.out 2>.err </dev/null")};
    char *out = read_text(".out"), *err = read_text(".err");
    snprintf(o.out, sizeof o.out, "%s", out);
    snprintf(o.err, sizeof o.err, "%s", err);
    free(out);
    free(err);
    return o;
}

outcome shell(const char *format, ...) {
    va_list values;
    va_start(values, format);
    outcome o = run_formatted(format, values);
    va_end(values);
    return o;
}

json_t *shell_json(const char *format, ...) {
    va_list values;
    va_start(values, format);
    outcome o = run_formatted(format, values);
    va_end(values);
    require(o.status == 0, "%s gave status %d: %s", format, o.status, o.err);
    return read_json(".out");
}

outcome shell_refused(const char *message, const char *format, ...) {
    va_list values;
    va_start(values, format);
    outcome o = run_formatted(format, values);
    va_end(values);
    require(o.status == 2 && strstr(o.err, message) && !strstr(o.err, "Building"),
            "%s gave status %d, and not 2 with \"%s\": %s", read_text(".line"), o.status, message, o.err);
    return o;
}

outcome shell_ok(const char *format, ...) {
    va_list values;
    va_start(values, format);
    outcome o = run_formatted(format, values);
    va_end(values);
    require(o.status == 0, "%s gave status %d: %s%s", read_text(".line"), o.status, o.out, o.err);
    return o;
}

const json_t *method_of(const json_t *result_json, size_t index) {
    const json_t *method = json_array_get(json_at(result_json, "methods"), index);
    require(method, "there is no method %zu", index);
    return method;
}
