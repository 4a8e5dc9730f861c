#include "render/water/water_maps.h"

#include <math.h>
#include <stdlib.h>

#include <glad/gl.h>

#include "base/hash.h"
#include "base/numbers.h"
#include "render/water/river_flow.h"
#include "render/water/shore_field.h"

enum {
    WAVE_SIDE = 256,
    WAVE_LEVELS = 9,
    WAVES = 64,
    MOST_FLOW_CELLS = 256
};

typedef uint8_t map_texel[4];

/* Waves with from `fewest` to `most` crests across the map, heading up to `spread` radians from its x axis. */
typedef struct spectrum {
    float fewest, most, spread;
} spectrum;

static uint8_t signed_byte(float value) {
    return (uint8_t)(128.5f + 127 * (value < -1 ? -1 : value > 1 ? 1 : value));
}

/* Adds up sine waves, each with a whole number of crests each way so that the sum tiles. Every texel gets the slopes
 * along x and z and a height, of about unit variance. */
static void add_waves(spectrum s, uint64_t seed, float (*sums)[3]) {
    float sines[WAVE_SIDE];
    for (int i = 0; i < WAVE_SIDE; i++)
        sines[i] = sinf(2 * (float)PI * (float)i / WAVE_SIDE) * sqrtf(2.0f / WAVES);
    for (int wave = 0; wave < WAVES; wave++) {
        float crests = s.fewest * powf(s.most / s.fewest, (float)wave / WAVES), angle = s.spread * random_signed(&seed);
        float x = cosf(angle), z = sinf(angle);
        uint32_t step_x = (uint32_t)lroundf(crests * x), step_z = (uint32_t)lroundf(crests * z);
        uint32_t phase = (uint32_t)hash_word(seed, 1);
        for (uint32_t i = 0; i < WAVE_SIDE * WAVE_SIDE; i++) {
            float sine = sines[(phase + i % WAVE_SIDE * step_x + i / WAVE_SIDE * step_z) % WAVE_SIDE];
            sums[i][0] += x * sine;
            sums[i][1] += z * sine;
            sums[i][2] += sine;
        }
    }
}

static GLuint upload(const map_texel *texels, const uint32_t size[2], GLsizei levels) {
    GLuint name = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    glTextureStorage2D(name, levels, GL_RGBA8, (GLsizei)size[0], (GLsizei)size[1]);
    glTextureSubImage2D(name, 0, 0, 0, (GLsizei)size[0], (GLsizei)size[1], GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, levels > 1 ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR);
    glTextureParameteri(name, GL_TEXTURE_WRAP_S, levels > 1 ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glTextureParameteri(name, GL_TEXTURE_WRAP_T, levels > 1 ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    if (levels > 1) {
        glGenerateTextureMipmap(name);
        /* The shortest waves span nine texels, so a finer level does not alias, and keeps them at a glancing angle. */
        glTextureParameterf(name, GL_TEXTURE_LOD_BIAS, -1.5f);
    }
    return name;
}

static bool create_waves(water_maps *maps, problem *p) {
    const size_t count = (size_t)WAVE_SIDE * WAVE_SIDE;
    float(*sums)[3] = calloc(3 * count, sizeof *sums);
    map_texel *texels = malloc(count * sizeof *texels);
    bool ok = sums && texels;
    if (ok) {
        add_waves((spectrum){4, 28, 1.2f}, 1, sums);
        add_waves((spectrum){8, 56, (float)PI}, 2, sums + count);
        add_waves((spectrum){1, 5, (float)PI}, 3, sums + 2 * count);
        for (size_t i = 0; i < count; i++) {
            texels[i][0] = signed_byte(sums[i][0] / 3);
            texels[i][1] = signed_byte(sums[i][1] / 3);
            texels[i][2] = signed_byte(1 - 1.1f * fabsf(sums[count + i][2])); /* Ridges make a lace. */
            texels[i][3] = signed_byte(sums[2 * count + i][2] / 2.5f);
        }
        maps->textures[WATER_MAP_WAVES] =
            upload((const map_texel *)texels, (const uint32_t[]){WAVE_SIDE, WAVE_SIDE}, WAVE_LEVELS);
    }
    free(sums);
    free(texels);
    return ok || FAIL_MEMORY(p);
}

static bool create_shore(const water *w, const shore_field *field, water_maps *maps, problem *p) {
    size_t count = (size_t)field->cells[0] * field->cells[1];
    map_texel *texels = calloc(count, sizeof *texels);
    if (!texels)
        return FAIL_MEMORY(p);
    float reach = WATER_SHORE_WAVES * w->wave_length;
    for (size_t i = 0; i < count; i++) {
        const float *way = field->ways[i];
        float distance = sqrtf(way[0] * way[0] + way[1] * way[1]);
        for (int axis = 0; axis < 2; axis++)
            texels[i][axis] = signed_byte(distance > 0 && distance < reach ? way[axis] / distance : 0);
        texels[i][2] = distance < reach ? (uint8_t)lroundf(255 * distance / reach) : 255;
    }
    maps->textures[WATER_MAP_SHORE] = upload((const map_texel *)texels, field->cells, 1);
    free(texels);
    return true;
}

static bool create_flow(const water *w, const shore_field *field, water_maps *maps, problem *p) {
    uint32_t cells[2];
    for (int axis = 0; axis < 2; axis++)
        cells[axis] = field->cells[axis] < MOST_FLOW_CELLS ? field->cells[axis] : MOST_FLOW_CELLS;
    map_texel *texels = calloc((size_t)cells[0] * cells[1], sizeof *texels);
    if (!texels)
        return FAIL_MEMORY(p);
    for (uint32_t i = 0; i < water_river_count(w); i++)
        maps->top_speed = fmaxf(maps->top_speed, w->rivers[i].speed);
    float low[2] = {1, 1}, high[2] = {0, 0};
    for (uint32_t i = 0; i < cells[0] * cells[1]; i++) {
        const uint32_t at[2] = {i % cells[0], i / cells[0]};
        float place[2], velocity[2];
        for (int axis = 0; axis < 2; axis++)
            place[axis] = (float)(field->corner[axis] + (at[axis] + 0.5) * w->size[axis] / cells[axis]);
        river_flow_at(w, place, velocity);
        for (int axis = 0; axis < 2; axis++) {
            texels[i][axis] = signed_byte(velocity[axis] / maps->top_speed);
            if (velocity[0] == 0 && velocity[1] == 0)
                continue;
            /* Filtering carries a cell's current to the middle of the next. */
            low[axis] = fminf(low[axis], ((float)at[axis] - 0.5f) / (float)cells[axis]);
            high[axis] = fmaxf(high[axis], ((float)at[axis] + 1.5f) / (float)cells[axis]);
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        maps->river_box[axis] = fmaxf(fminf(low[axis], high[axis]), 0);
        maps->river_box[2 + axis] = fminf(high[axis], 1);
    }
    maps->textures[WATER_MAP_FLOW] = upload((const map_texel *)texels, cells, 1);
    free(texels);
    return true;
}

bool water_maps_create(const water *w, const layout *objects, const lod_model *const *models, water_maps *maps,
                       problem *p) {
    *maps = (water_maps){0};
    shore_field field;
    bool ok = shore_field_create(w, objects, models, &field, p) && create_waves(maps, p) &&
              create_shore(w, &field, maps, p) && (!water_river_count(w) || create_flow(w, &field, maps, p));
    shore_field_destroy(&field);
    return ok;
}

void water_maps_destroy(water_maps *maps) {
    glDeleteTextures(WATER_MAPS, maps->textures);
    *maps = (water_maps){0};
}
