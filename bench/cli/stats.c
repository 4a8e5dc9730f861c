#include <math.h>

#include "cli/commands.h"
#include "report/text/log_table.h"
#include "results/folder.h"
#include "results/series/saved.h"

bool load_log(const char *path, const arguments *a, frame_log *log, problem *p) {
    *log = (frame_log){0};
    double to = arguments_given(a, "--to") ? a->to : INFINITY;
    if (a->from >= to)
        return FAIL(p, STATUS_BAD_INPUT, "--to must be later than --from");
    char frames[PATH_SIZE];
    bool is_result = saved_is_result(path);
    if (is_result && !path_is_folder(path))
        snprintf(frames, sizeof frames, "%.*s%s", (int)(path_name(path) - path), path, FRAMES_FILE);
    else if (is_result && !path_join(frames, path, FRAMES_FILE, p))
        return false;
    if (path_is_folder(path) && !path_exists(frames))
        return FAIL(p, STATUS_BAD_INPUT, "%s is a folder with no %s; name the logs or result folders in it", path,
                    FRAMES_FILE);
    bool ok = frame_log_load(is_result ? frames : path, log, p) &&
              (!a->process || frame_log_select(log, a->process, p)) &&
              ((a->from == 0 && isinf(to)) || frame_log_trim(log, a->from, to, p));
    if (ok)
        warnings_print(log->warnings);
    return ok;
}

/* One log is in memory at a time. */
bool command_stats(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    json_t *all = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < a->operand_count; i++) {
        frame_log log;
        ok = load_log(a->operands[i], a, &log, p);
        if (ok && a->json) {
            ok = log_summarize(&log, all) || FAIL_MEMORY(p);
        } else if (ok) {
            fputs(i ? "\n" : "", stdout);
            log_table_print(&log, stdout);
        }
        frame_log_destroy(&log);
    }
    if (ok && a->json)
        return print_json(all, p);
    json_decref(all);
    return ok;
}
