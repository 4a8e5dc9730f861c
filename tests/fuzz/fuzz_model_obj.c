/* The OBJ reader and the MTL reader, each of which passes over the other's lines. */
#include "fuzz_model.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_model("model.obj", "model.mtl", data, size);
}
