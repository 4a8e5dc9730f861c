/* The PLY reader. */
#include "fuzz_model.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_model("model.ply", NULL, data, size);
}
