#include "import/material_table.h"

#include "base/hash.h"
#include "import/core/references.h"
#include "import/texture_file.h"

#define MAX_TEXELS 1073741824.0 /* Of all textures together: sixteen of 8192 x 8192. */

/* An image that is there to be read. */
typedef struct source {
    const raw_image *image; /* NULL for none. */
    char path[PATH_SIZE];
    uint64_t hash; /* The same for two names of one file, and for equal embedded bytes. */
} source;

static const json_t *recall(const material_table *table, uint64_t key) {
    return json_object_get(table->places, hash_text(key).text);
}

static bool remember(material_table *table, uint64_t key, uint32_t place, problem *p) {
    table->places = table->places ? table->places : json_object();
    return json_object_set_new(table->places, hash_text(key).text, json_integer(place)) == 0 || FAIL_MEMORY(p);
}

static bool find_source(material_table *table, raw_mesh *d, uint32_t index, source *s) {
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
static bool decode(const material_table *table, raw_mesh *d, const source *s, asset_texture *texture) {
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

static bool make_texture(const material_table *table, raw_mesh *d, const source *color, const source *mask,
                         asset_texture *texture) {
    if (!decode(table, d, color, texture))
        return false;
    if (mask->hash == color->hash) /* Its alpha is in place, and the brightness of a colour picture is no mask. */
        return true;
    asset_texture alpha = {0};
    bool ok = decode(table, d, mask, &alpha);
    if (alpha.texels && !texture->texels) {
        size_t size = 4 * (size_t)alpha.width * alpha.height;
        *texture = (asset_texture){malloc(size), alpha.width, alpha.height};
        if (texture->texels)
            memset(texture->texels, 255, size);
        else
            ok = FAIL_MEMORY(d->problem);
    }
    if (alpha.texels && texture->texels)
        texture_apply_mask(texture, &alpha);
    free(alpha.texels);
    return ok;
}

static bool add_texture(material_table *table, raw_mesh *d, const source *color, const source *mask, uint32_t *place) {
    uint64_t key = hash_word(hash_word(3, color->hash), mask->hash == color->hash ? 0 : mask->hash);
    const json_t *known = recall(table, key);
    *place = known ? (uint32_t)json_integer_value(known) : ASSET_NONE;
    if (known || (!color->image && !mask->image))
        return true;
    asset_texture texture = {0};
    bool ok = table->skip_textures || make_texture(table, d, color, mask, &texture);
    if (ok && (table->skip_textures || texture.texels)) {
        *place = (uint32_t)table->textures.count;
        table->texels += (double)texture.width * texture.height;
        ok = LIST_ADD(table->textures, texture) || FAIL_MEMORY(d->problem);
    }
    if (!ok)
        free(texture.texels);
    return ok && remember(table, key, *place, d->problem);
}

bool material_table_add(material_table *table, raw_mesh *d, uint32_t material, material_entry *entry) {
    const raw_material *from = &d->materials.items[material];
    asset_material look = from->look;
    source color, mask;
    if (!find_source(table, d, from->image, &color) || !find_source(table, d, from->mask, &mask) ||
        !add_texture(table, d, &color, &mask, &look.texture))
        return false;
    bool textured = look.texture != ASSET_NONE;
    *entry = (material_entry){.ready = true, .material = (uint32_t)table->materials.count};
    for (int i = 0; i < 4; i++)
        entry->color[i] = i < 3 && textured && color.image && from->image_replaces_color ? 1 : from->color[i];
    if (textured && mask.image) { /* The mask alone decides: exporters write any opacity beside one, even 0. */
        entry->color[3] = 1;
        look.alpha_cutoff = 0.5f;
    }
    const double fields[] = {look.texture, look.wrap[0], look.wrap[1], look.alpha_cutoff, look.two_sided};
    uint64_t key = hash_bytes(hash_bytes(from->name_hash, fields, sizeof fields), entry->color, sizeof entry->color);
    const json_t *known = recall(table, key);
    if (known) {
        entry->material = (uint32_t)json_integer_value(known);
        return true;
    }
    if (table->materials.count == ASSET_MAX_MATERIALS)
        return RAW_FAIL(d, "it has more than %s materials", text_count(ASSET_MAX_MATERIALS).text);
    return LIST_ADD(table->materials, look) ? remember(table, key, entry->material, d->problem)
                                            : FAIL_MEMORY(d->problem);
}

void material_table_finish(material_table *table, asset *a) {
    a->materials = table->materials.items;
    a->material_count = (uint32_t)table->materials.count;
    a->textures = table->textures.items;
    a->texture_count = (uint32_t)table->textures.count;
    json_decref(table->places);
    *table = (material_table){0};
}
