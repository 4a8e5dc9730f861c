#include "import/materials/texture_file.h"

#include <stdlib.h>
#include <string.h>

#include <stb_image.h>
#include <webp/decode.h>

#include "platform/subprocess.h"

/* Enough for the largest texture allowed, which even a small file may hold. */
#define DECODE_SECONDS 30.0
#define DECODE_MEMORY 5e9

typedef struct decoding {
    const file_data *data;
    double max_texels;
} decoding;

/* The answer is the texels, and then the width and height. */
static bool send_texels(const void *context, FILE *answer, problem *p) {
    const decoding *job = context;
    const stbi_uc *bytes = (const stbi_uc *)job->data->bytes;
    int width = 0, height = 0, channels;
    bool is_webp = WebPGetInfo(bytes, job->data->size, &width, &height);
    if (!is_webp && !stbi_info_from_memory(bytes, (int)job->data->size, &width, &height, &channels))
        return FAIL(p, STATUS_BAD_INPUT, "it is not a PNG, JPEG, WebP, TGA or BMP image");
    if (width > TEXTURE_MAX_SIDE || abs(height) > TEXTURE_MAX_SIDE)
        return FAIL(p, STATUS_BAD_INPUT, "it is more than %d pixels across", TEXTURE_MAX_SIDE);
    if ((double)width * abs(height) > job->max_texels)
        return FAIL(p, STATUS_BAD_INPUT, "the model's textures are too large together");
    stbi_uc *texels = is_webp ? WebPDecodeRGBA(bytes, job->data->size, &width, &height)
                              : stbi_load_from_memory(bytes, (int)job->data->size, &width, &height, &channels, 4);
    if (!texels)
        return FAIL(p, STATUS_BAD_INPUT, "it is damaged or cut short");
    fwrite(texels, 4, (size_t)width * (size_t)height, answer);
    fwrite((const uint32_t[]){(uint32_t)width, (uint32_t)height}, sizeof(uint32_t), 2, answer);
    return true;
}

bool texture_decode(const file_data *data, double max_texels, asset_texture *texture, problem *p) {
    if (data->size > TEXTURE_MAX_FILE_BYTES)
        return FAIL(p, STATUS_BAD_INPUT, "it is too large");
    if (data->size >= 7 && memcmp(data->bytes + 1, "KTX 20", 6) == 0)
        return FAIL(p, STATUS_BAD_INPUT, "it is a KTX2 image; " CONVERT_KTX2);
    subprocess_job job = {"the image decoder", send_texels, &(decoding){data, max_texels}, DECODE_SECONDS,
                          DECODE_MEMORY};
    file_data answer;
    if (!subprocess_run(&job, &answer, p))
        return false;
    uint32_t size[2] = {0};
    if (answer.size > sizeof size)
        memcpy(size, answer.bytes + answer.size - sizeof size, sizeof size);
    if (!size[0] || size[0] > TEXTURE_MAX_SIDE || size[1] > TEXTURE_MAX_SIDE ||
        answer.size != 4 * (size_t)size[0] * size[1] + sizeof size) {
        free(answer.bytes);
        return FAIL(p, STATUS_BAD_INPUT, "it is damaged");
    }
    char *fitted = realloc(answer.bytes, answer.size);
    *texture = (asset_texture){(uint8_t *)(fitted ? fitted : answer.bytes), size[0], size[1]};
    return true;
}
