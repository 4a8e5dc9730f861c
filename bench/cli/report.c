#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/repeat.h"
#include "report/page.h"
#include "results/folder.h"

typedef struct inputs {
    saved_results set;
    page_origin *origins; /* One for each result that was loaded whole. */
    size_t origin_count;
} inputs;

/* The first `length` bytes of the path are the result's folder. */
static bool add_result(inputs *in, const char *path, size_t length, problem *p) {
    page_origin *origins = realloc(in->origins, (in->origin_count + 1) * sizeof *origins);
    if (!origins)
        return FAIL_MEMORY(p);
    in->origins = origins;
    if (!saved_results_add(&in->set, path, p))
        return false;
    if (in->set.count != in->origin_count + 1)
        return FAIL(p, STATUS_BAD_INPUT, "%s changed while it was being read", path);
    page_origin *added = &origins[in->origin_count++];
    snprintf(added->folder, sizeof added->folder, "%.*s%s", (int)length, path, length ? "" : ".");
    added->command = repeat_command(in->set.items[in->set.count - 1].json);
    return true;
}

static bool holds_result(const char *folder) {
    char summary[PATH_SIZE];
    problem ignored;
    return path_join(summary, folder, RESULT_FILE, &ignored) && path_exists(summary);
}

/* Takes what saved_results_add does, but a result at a time, since the pictures need each one's folder. */
static bool add_operand(inputs *in, const char *path, problem *p) {
    if (!path_is_folder(path))
        return add_result(in, path, (size_t)(path_name(path) - path), p);
    struct dirent **entries = NULL;
    int count = holds_result(path) ? 0 : scandir(path, &entries, NULL, alphasort);
    size_t before = in->origin_count;
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char child[PATH_SIZE];
        if (ok && entries[i]->d_name[0] != '.')
            ok = path_join(child, path, entries[i]->d_name, p) &&
                 (!holds_result(child) || add_result(in, child, strlen(child), p));
        free(entries[i]);
    }
    free(entries);
    return ok && (in->origin_count > before || add_result(in, path, strlen(path), p));
}

static bool write_report(const inputs *in, const char *path, problem *p) {
    output out;
    if (!output_open(path, &out, p))
        return false;
    if (page_write(&in->set, in->origins, out.file, p))
        return output_commit(&out, p);
    output_discard(&out);
    return false;
}

bool command_report(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    inputs in = {.set.outputs = a->rules.outputs};
    bool ok = arguments_check_output(a, ".html", p);
    for (size_t i = 0; ok && i < a->operand_count; i++)
        ok = add_operand(&in, a->operands[i], p);
    interrupt_defer(&call->interrupt);
    ok = ok && write_report(&in, a->output, p);
    for (size_t i = 0; i < in.origin_count; i++)
        free(in.origins[i].command);
    free(in.origins);
    saved_results_destroy(&in.set);
    if (ok && a->json)
        return print_json(json_pack("{so}", "file", json_path(a->output)), p);
    if (ok)
        puts(text_printable(a->output).text);
    return ok;
}
