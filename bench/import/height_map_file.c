#include "import/height_map_file.h"

#include <stdlib.h>
#include <string.h>

#include <stb_image.h>

#include "platform/subprocess.h"

#define MAX_FILE_BYTES 600000000u /* The largest map, with four channels and no compression. */
#define DECODE_SECONDS 30.0
#define DECODE_MEMORY 3e9

/* What follows the samples in the decoder's answer. */
typedef struct map_facts {
    uint32_t columns, rows;
    uint32_t deep; /* 1 for 16 bits. */
} map_facts;

static uint32_t big_endian(const stbi_uc *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool send_samples(const void *context, FILE *answer, problem *p) {
    const file_data *data = context;
    const stbi_uc *bytes = (const stbi_uc *)data->bytes;
    if (data->size < 8 || memcmp(bytes, "\x89PNG\r\n\x1a\n", 8) != 0)
        return FAIL(p, STATUS_BAD_INPUT, "it is not a PNG image; save the height map as a 16-bit grey PNG");
    if (data->size < 24 || memcmp(bytes + 12, "IHDR", 4) != 0)
        return FAIL(p, STATUS_BAD_INPUT, "it is damaged or cut short");
    map_facts facts = {big_endian(bytes + 16), big_endian(bytes + 20), 0};
    if (facts.columns < 2 || facts.rows < 2 || facts.columns > HEIGHT_MAP_MAX_SIDE || facts.rows > HEIGHT_MAP_MAX_SIDE)
        return FAIL(p, STATUS_BAD_INPUT, "it has %u by %u pixels, and a height map needs 2 to %d each way",
                    facts.columns, facts.rows, HEIGHT_MAP_MAX_SIDE);
    int width, height, channels;
    /* Bit 1 of the colour type is set for a palette and for RGB. */
    size_t step = data->size > 25 && bytes[25] & 2 ? 3 : 1;
    stbi_us *samples = stbi_load_16_from_memory(bytes, (int)data->size, &width, &height, &channels, (int)step);
    if (!samples)
        return FAIL(p, STATUS_BAD_INPUT, "it is damaged or cut short");
    size_t count = (size_t)width * (size_t)height;
    for (size_t i = 0; step == 3 && i < count; i++) {
        if (samples[3 * i] != samples[3 * i + 1] || samples[3 * i] != samples[3 * i + 2])
            return FAIL(p, STATUS_BAD_INPUT,
                        "it has colours, which could stand for heights in many ways; save it as a 16-bit grey PNG");
        samples[i] = samples[3 * i];
    }
    facts.deep = stbi_is_16_bit_from_memory(bytes, (int)data->size) != 0;
    fwrite(samples, sizeof *samples, count, answer);
    fwrite(&facts, sizeof facts, 1, answer);
    return true;
}

static bool take_answer(const char *path, load_context *context, file_data *answer, height_map *map, problem *p) {
    map_facts facts = {0};
    if (answer->size > sizeof facts)
        memcpy(&facts, answer->bytes + answer->size - sizeof facts, sizeof facts);
    if (facts.columns < 2 || facts.rows < 2 || facts.columns > HEIGHT_MAP_MAX_SIDE ||
        answer->size != sizeof(uint16_t) * facts.columns * facts.rows + sizeof facts) {
        free(answer->bytes);
        return FAIL(p, STATUS_BAD_INPUT, "it is damaged");
    }
    if (!facts.deep)
        load_warn(context, "%s has at most 8 bits a sample, so its slopes will be terraced; save it with 16", path);
    *map = (height_map){(void *)answer->bytes, facts.columns, facts.rows};
    return true;
}

bool height_map_load(const char *path, load_context *context, height_map *map, problem *p) {
    file_data data, answer;
    if (!load_read(context, path, MAX_FILE_BYTES, &data, p))
        return false;
    bool ok =
        subprocess_run(&(subprocess_job){"stb_image", send_samples, &data, DECODE_SECONDS, DECODE_MEMORY}, &answer, p);
    free(data.bytes);
    if (ok && take_answer(path, context, &answer, map, p))
        return true;
    problem_prefix(p, "%s", path);
    return false;
}
