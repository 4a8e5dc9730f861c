#include "report/page/picture.h"

#include <stdlib.h>
#include <string.h>

#include <stb_image_write.h>

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

enum {
    MAX_PICTURE_BYTES = 500000000,
    JPEG_QUALITY = 85
};

size_t picture_size(const char *folder, const char *name) {
    char path[PATH_SIZE];
    problem ignored;
    if (!name || strchr(name, '/') || !path_join(path, folder, name, &ignored))
        return 0;
    file_info info = path_info(path);
    return info.kind == FILE_REGULAR && !info.is_link ? info.size : 0;
}

bool picture_load(const char *folder, const char *name, picture *pic) {
    *pic = (picture){0};
    char path[PATH_SIZE];
    problem ignored;
    return picture_size(folder, name) > 0 && path_join(path, folder, name, &ignored) &&
           file_read(path, MAX_PICTURE_BYTES, &pic->png, &ignored) &&
           strncmp(pic->png.bytes, PNG_SIGNATURE, strlen(PNG_SIGNATURE)) == 0 &&
           image_load(path, &pic->decoded, &ignored);
}

void picture_destroy(picture *pic) {
    free(pic->png.bytes);
    image_destroy(&pic->decoded);
    *pic = (picture){0};
}

static void write_base64(const char *type, const file_data *data, FILE *file) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fprintf(file, "data:image/%s;base64,", type);
    for (size_t at = 0; at < data->size; at += 3) {
        size_t left = data->size - at;
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < left ? (uint8_t)data->bytes[at + i] : 0u);
        for (size_t i = 0; i < 4; i++)
            fputc(i <= left ? digits[bits >> (18 - 6 * i) & 63] : '=', file);
    }
}

/* Of the square of `side` pixels at this corner, as far as it lies in the picture. */
static pixel mean_pixel(const image *from, uint32_t left, uint32_t top, uint32_t side) {
    uint64_t sums[3] = {0}, count = 0;
    for (uint32_t y = top; y < top + side && y < from->height; y++)
        for (uint32_t x = left; x < left + side && x < from->width; x++, count++)
            for (size_t channel = 0; channel < 3; channel++)
                sums[channel] += from->pixels[(size_t)y * from->width + x].rgb[channel];
    pixel mean = {.opaque = 255};
    for (size_t channel = 0; count && channel < 3; channel++)
        mean.rgb[channel] = (uint8_t)((sums[channel] + count / 2) / count);
    return mean;
}

static void write_bytes(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

static bool encode_jpeg(const image *from, uint32_t shrink, file_data *jpeg) {
    image small;
    problem ignored;
    if (!image_create((from->width + shrink - 1) / shrink, (from->height + shrink - 1) / shrink, &small, &ignored))
        return false;
    for (uint32_t y = 0; y < small.height; y++)
        for (uint32_t x = 0; x < small.width; x++)
            small.pixels[(size_t)y * small.width + x] = mean_pixel(from, x * shrink, y * shrink, shrink);
    FILE *file = memory_stream_open(&jpeg->bytes, &jpeg->size);
    bool ok = file && stbi_write_jpg_to_func(write_bytes, file, (int)small.width, (int)small.height, (int)sizeof(pixel),
                                             small.pixels, JPEG_QUALITY);
    image_destroy(&small);
    return file && fclose(file) == 0 && ok;
}

void picture_write_address(const picture *pic, uint32_t shrink, FILE *file) {
    file_data jpeg = {0};
    if (shrink && encode_jpeg(&pic->decoded, shrink, &jpeg) && jpeg.size < pic->png.size)
        write_base64("jpeg", &jpeg, file);
    else
        write_base64("png", &pic->png, file);
    free(jpeg.bytes);
}
