/* Any bytes as the frames.csv of a result with two methods. */
#include <stdlib.h>

#include "results/frames_csv.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // NOLINT(readability-identifier-naming): libFuzzer's.

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // NOLINT(readability-identifier-naming)
    FILE *file = tmpfile();
    if (!file || fwrite(data, 1, size, file) != size || fseek(file, 0, SEEK_SET) != 0)
        abort();
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    method_summary methods[] = {{.label = "a", .frames = 4}, {.label = "b", .frames = 1}};
    const summary result = {.settings.frames = 2, .methods = {methods, 2, 2}};
    frame_times times;
    problem p = {0};
    if (frames_csv_read(path, &result, &times, &p) ? times.counts[0] + times.counts[1] < 4 : !p.message[0])
        abort();
    frame_times_destroy(&times);
    fclose(file);
    return 0;
}
