/* Any bytes as a result.json. What is read must be writable again. */
#include <stdlib.h>

#include "results/result_json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // NOLINT(readability-identifier-naming): libFuzzer's.

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // NOLINT(readability-identifier-naming)
    FILE *file = tmpfile();
    if (!file || fwrite(data, 1, size, file) != size || fseek(file, 0, SEEK_SET) != 0)
        abort();
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    summary result;
    problem p = {0};
    json_t *written = result_load(path, &result, &p) ? result_to_json(&result) : NULL;
    if (written ? result.methods.count == 0 : !p.message[0])
        abort();
    json_decref(written);
    summary_destroy(&result);
    fclose(file);
    return 0;
}
