/* The glTF reader, for a model and for a level. It knows a GLB by its first bytes. */
#include "fuzz_model.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_model("model.gltf", NULL, data, size);
}
