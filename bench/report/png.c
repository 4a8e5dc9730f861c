#include "report/png.h"

#include <stb_image_write.h>

#include "base/files.h"

static void write_bytes(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

bool png_write(const char *path, const uint8_t *pixels, uint32_t width, uint32_t height, problem *p) {
    output out;
    if (!output_open(path, &out, p))
        return false;
    if (stbi_write_png_to_func(write_bytes, out.file, (int)width, (int)height, 3, pixels, 3 * (int)width))
        return output_commit(&out, p);
    output_discard(&out);
    return FAIL_MEMORY(p);
}
