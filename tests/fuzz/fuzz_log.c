/* Any bytes as a frame log: it is refused with a message, or every stream has finite figures and valid names. */
#include <stdlib.h>

#include "report/text/log_table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // NOLINT(readability-identifier-naming): libFuzzer's.

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // NOLINT(readability-identifier-naming)
    FILE *file = size ? fmemopen((void *)data, size, "rb") : NULL;
    if (!file)
        return 0;
    frame_log log;
    problem p = {0};
    bool ok = frame_log_read(file, "log", &log, &p);
    if (ok)
        frame_log_select(&log, "game", &p);
    if (ok && (size % 2 || frame_log_trim(&log, 0.02, 0.5, &p))) {
        json_t *streams = json_array();
        if (!log_summarize(&log, streams)) /* JSON takes neither infinities nor broken UTF-8. */
            abort();
        json_decref(streams);
    } else if (p.status != STATUS_BAD_INPUT || !p.message[0]) {
        abort();
    }
    frame_log_destroy(&log);
    fclose(file);
    return 0;
}
