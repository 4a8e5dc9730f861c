#include "import/materials/texture_table.h"

#include "base/hash.h"
#include "base/srgb.h"
#include "import/core/references.h"
#include "import/materials/texture_file.h"

#define MAX_TEXELS 1073741824.0 /* Of all textures together: sixteen of 8192 x 8192. */

/* An image that is there to be read. */
typedef struct source {
    const raw_image *image; /* NULL for none. */
    char path[PATH_SIZE];
    uint64_t hash; /* The same for two names of one file, and for equal embedded bytes. */
} source;

static const json_t *recall(const texture_table *table, uint64_t key) {
    return json_object_get(table->places, hash_text(key).text);
}

static bool remember(texture_table *table, uint64_t key, json_int_t place, problem *p) {
    table->places = table->places ? table->places : json_object();
    return json_object_set_new(table->places, hash_text(key).text, json_integer(place)) == 0 || FAIL_MEMORY(p);
}

static bool find_source(texture_table *table, raw_mesh *d, uint32_t index, source *s) {
    *s = (source){0};
    if (index == ASSET_NONE)
        return true;
    const raw_image *image = &d->images.items[index];
    uint64_t missing =
        hash_bytes(hash_bytes(0, image->named_in, strlen(image->named_in)), image->name, strlen(image->name));
    if (image->embedded.bytes) {
        s->hash = image->hash;
    } else if (recall(table, missing)) {
        return true;
    } else if (reference_find(d, image->named_in, image->name, s->path)) {
        const file_info info = path_info(s->path);
        s->hash = hash_bytes(2, info.identity, strlen(info.identity));
    } else {
        raw_mesh_warn_missing(d, "%s: cannot find the texture %s, so it is left out", image->named_in, image->name);
        return remember(table, missing, ASSET_NONE, d->problem);
    }
    s->image = image;
    return true;
}

/* Leaves the texture without texels if the image is a bad one. */
static bool decode(const texture_table *table, raw_mesh *d, const source *s, asset_texture *texture) {
    if (!s->image)
        return true;
    problem p;
    file_data file = {0};
    const file_data *data = s->image->embedded.bytes ? &s->image->embedded : &file;
    bool ok = (data != &file || reference_read(d->context, s->path, TEXTURE_MAX_FILE_BYTES, &file, &p)) &&
              texture_decode(data, MAX_TEXELS - table->texels, texture, &p);
    free(file.bytes);
    if (ok)
        return true;
    if (p.status != STATUS_BAD_INPUT)
        return FAIL(d->problem, p.status, "%s", p.message);
    raw_mesh_warn_missing(d, "%s: the texture %s is left out: %s", s->image->named_in, s->image->name, p.message);
    return true;
}

static bool convert(const texture_recipe *recipe, const asset_texture images[2], asset_texture *made) {
    switch (recipe->conversion) {
    case CONVERT_MASK:
        return texture_with_mask(&images[0], &images[1], made);
    case CONVERT_PACK:
        return texture_pack(&images[0], &images[1], made);
    case CONVERT_BUMP:
        return texture_from_bump(&images[0], made);
    default:
        return texture_from_specular(&images[0], &images[1], &recipe->factors, recipe->slot, made);
    }
}

static bool make_texture(texture_table *table, raw_mesh *d, const texture_recipe *recipe, const source sources[2],
                         texture_place *place) {
    asset_texture images[2] = {{0}}, made = {0};
    bool ok = true;
    for (int i = 0; ok && i < 2; i++) {
        ok = table->skips_texels || decode(table, d, &sources[i], &images[i]);
        place->has_image[i] = table->skips_texels ? sources[i].image != NULL : images[i].texels != NULL;
    }
    if (recipe->conversion == CONVERT_NONE) {
        made = images[0];
        images[0].texels = NULL;
    } else if (ok && (images[0].texels || images[1].texels)) {
        ok = convert(recipe, images, &made) || FAIL_MEMORY(d->problem);
    }
    free(images[0].texels);
    free(images[1].texels);
    if (ok && (place->has_image[0] || place->has_image[1])) {
        place->texture = (uint32_t)table->textures.count;
        table->texels += (double)made.width * made.height;
        ok = LIST_ADD(table->textures, made) || FAIL_MEMORY(d->problem);
    }
    if (!ok)
        free(made.texels);
    return ok;
}

bool texture_table_add(texture_table *table, raw_mesh *d, const texture_recipe *recipe, texture_place *place) {
    *place = (texture_place){.texture = ASSET_NONE};
    source sources[2];
    if (!find_source(table, d, recipe->images[0], &sources[0]) ||
        !find_source(table, d, recipe->images[1], &sources[1]))
        return false;
    texture_recipe own = *recipe;
    /* A colour that is its own mask has its alpha in place, and its brightness is no mask. */
    bool masks_itself = own.conversion == CONVERT_MASK && sources[1].hash == sources[0].hash;
    if (masks_itself || (own.conversion == CONVERT_MASK && !sources[1].image)) {
        own.conversion = CONVERT_NONE;
        sources[1] = (source){0};
    }
    if (!sources[0].image && !sources[1].image)
        return true;
    const uint64_t parts[] = {sources[0].hash, sources[1].hash, own.conversion, map_is_color(own.slot),
                              unorm8(own.alpha_use / 4)};
    uint64_t key = hash_bytes(hash_bytes(3, parts, sizeof parts), &own.factors, sizeof own.factors);
    const json_t *known = recall(table, key);
    if (known) {
        json_int_t bits = json_integer_value(known);
        *place = (texture_place){(uint32_t)(bits >> 2), {bits & 1, bits >> 1 & 1}};
    } else if (!make_texture(table, d, &own, sources, place) ||
               !remember(table, key, (json_int_t)place->texture << 2 | place->has_image[1] << 1 | place->has_image[0],
                         d->problem)) {
        return false;
    }
    place->has_image[1] |= masks_itself && place->has_image[0];
    return true;
}

void texture_list_destroy(texture_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].texels);
    free(list->items);
    *list = (texture_list){0};
}
