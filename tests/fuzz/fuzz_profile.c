/* Any bytes as a profile. What is read must predict a time, and be writable again. */
#include <stdlib.h>

#include "predict/profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // NOLINT(readability-identifier-naming): libFuzzer's.

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { // NOLINT(readability-identifier-naming)
    FILE *file = tmpfile();
    if (!file || fwrite(data, 1, size, file) != size || fseek(file, 0, SEEK_SET) != 0)
        abort();
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    profile own;
    problem p = {0};
    json_t *written = profile_load(path, &own, &p) ? profile_to_json(&own) : NULL;
    if (written ? !isnormal(profile_predict(&own, &(frame_work){{1e6, 1e6}}, 0).ms) : !p.message[0])
        abort();
    json_decref(written);
    profile_destroy(&own);
    fclose(file);
    return 0;
}
