#include "quality/image.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <stb_image.h>
#include <stb_image_write.h>

#include "base/srgb.h"
#include "platform/files.h"

enum {
    MAX_SIDE = 16384,
    MAX_FILE_BYTES = 2000000000
};

bool image_create(uint32_t width, uint32_t height, image *picture, problem *p) {
    *picture = (image){calloc((size_t)width * height, sizeof(pixel)), width, height};
    return picture->pixels || FAIL_MEMORY(p);
}

void image_destroy(image *picture) {
    free(picture->pixels);
    *picture = (image){0};
}

static bool decode(const char *path, const file_data *data, image *picture, problem *p) {
    const stbi_uc *bytes = (const stbi_uc *)data->bytes;
    int width = 0, height = 0, channels;
    if (stbi_info_from_memory(bytes, (int)data->size, &width, &height, &channels) &&
        (width > MAX_SIDE || height > MAX_SIDE))
        return FAIL(p, STATUS_BAD_INPUT, "%s is more than %d pixels across", path, MAX_SIDE);
    stbi_uc *rgb = stbi_load_from_memory(bytes, (int)data->size, &width, &height, &channels, 3);
    if (!rgb)
        return FAIL(p, STATUS_BAD_INPUT, "cannot load %s: it is not a whole PNG or JPEG image", path);
    bool ok = image_create((uint32_t)width, (uint32_t)height, picture, p);
    for (size_t i = 0; ok && i < (size_t)width * (size_t)height; i++)
        picture->pixels[i] = (pixel){{rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]}, 255};
    stbi_image_free(rgb);
    return ok;
}

bool image_load(const char *path, image *picture, problem *p) {
    *picture = (image){0};
    file_data data;
    bool ok = file_read(path, MAX_FILE_BYTES, &data, p) && decode(path, &data, picture, p);
    free(data.bytes);
    return ok;
}

static void write_bytes(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

bool image_save_png(const char *path, const image *picture, problem *p) {
    size_t count = (size_t)picture->width * picture->height;
    uint8_t *rgb = calloc(count, 3);
    output out;
    bool ok = rgb ? output_open(path, &out, p) : FAIL_MEMORY(p);
    for (size_t i = 0; ok && i < count; i++)
        memcpy(rgb + 3 * i, picture->pixels[i].rgb, 3);
    if (ok && !stbi_write_png_to_func(write_bytes, out.file, (int)picture->width, (int)picture->height, 3, rgb, 0)) {
        output_discard(&out);
        ok = FAIL_MEMORY(p);
    }
    free(rgb);
    return ok && output_commit(&out, p);
}

bool image_join(const image *pictures, uint32_t count, uint32_t enlargement, image *joined, problem *p) {
    const size_t width = pictures->width;
    if (!image_create(count * pictures->width * enlargement, pictures->height * enlargement, joined, p))
        return false;
    for (size_t y = 0; y < joined->height; y++)
        for (size_t x = 0; x < joined->width; x++)
            joined->pixels[y * joined->width + x] =
                pictures[x / enlargement / width].pixels[y / enlargement * width + x / enlargement % width];
    return true;
}

double image_psnr(const image *a, const image *b) {
    size_t count = (size_t)a->width * a->height;
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        for (int channel = 0; channel < 3; channel++) {
            int64_t difference = a->pixels[i].rgb[channel] - b->pixels[i].rgb[channel];
            sum += difference * difference;
        }
    }
    return sum ? 10 * log10(255.0 * 255 * 3 * (double)count / (double)sum) : INFINITY;
}

enum {
    LIGHT_STEPS = 1 << 14 /* Enough for every sRGB step to have one of its own. */
};

void image_shrink(const image *from, bool in_linear_light, image *to) {
    size_t columns = from->width / to->width, rows = from->height / to->height;
    assert(columns * to->width == from->width && rows * to->height == from->height);
    uint32_t decoded[256];
    uint8_t encoded[LIGHT_STEPS + 1];
    for (int i = 0; i < 256; i++)
        decoded[i] =
            (uint32_t)lroundf(LIGHT_STEPS * (in_linear_light ? srgb_to_linear((float)i / 255) : (float)i / 255));
    for (int step = 0, code = 0; step <= LIGHT_STEPS; step++) {
        code += code < 255 && 2 * (uint32_t)step > decoded[code] + decoded[code + 1];
        encoded[step] = (uint8_t)code;
    }
    float share = 1 / (float)(columns * rows);
    for (size_t y = 0; y < to->height; y++) {
        for (size_t x = 0; x < to->width; x++) {
            uint32_t red = 0, green = 0, blue = 0;
            for (size_t row = 0; row < rows; row++) {
                const pixel *first = &from->pixels[(y * rows + row) * from->width + x * columns];
                for (const pixel *own = first; own < first + columns; own++) {
                    red += decoded[own->rgb[0]];
                    green += decoded[own->rgb[1]];
                    blue += decoded[own->rgb[2]];
                }
            }
            to->pixels[y * to->width + x] =
                (pixel){{encoded[(int32_t)((float)red * share)], encoded[(int32_t)((float)green * share)],
                         encoded[(int32_t)((float)blue * share)]},
                        255};
        }
    }
}
