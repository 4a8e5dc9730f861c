#include "import/palette.h"

#include <sys/stat.h>

#include "base/hash.h"
#include "import/references.h"
#include "import/texture_file.h"

#define MAX_TEXELS 1073741824.0 /* Of all textures together: sixteen of 8192 x 8192. */

/* An image that is there to be read. */
typedef struct source {
    const draft_image *image; /* NULL for none. */
    char path[PATH_SIZE];
    uint64_t hash; /* The same for two names of one file, and for equal embedded bytes. */
} source;

static const json_t *recall(const palette *pal, uint64_t key) {
    return json_object_get(pal->places, hash_text(key).text);
}

static bool remember(palette *pal, uint64_t key, uint32_t place, problem *p) {
    pal->places = pal->places ? pal->places : json_object();
    return json_object_set_new(pal->places, hash_text(key).text, json_integer(place)) == 0 || FAIL_MEMORY(p);
}

static bool find_source(palette *pal, draft *d, uint32_t index, source *s) {
    *s = (source){0};
    if (index == ASSET_NONE)
        return true;
    const draft_image *image = &d->images.items[index];
    uint64_t missing =
        hash_bytes(hash_bytes(0, image->named_in, strlen(image->named_in)), image->name, strlen(image->name));
    struct stat info;
    if (image->embedded.bytes) {
        s->hash = image->hash;
    } else if (recall(pal, missing)) {
        return true;
    } else if (reference_find(d, image->named_in, image->name, s->path) && stat(s->path, &info) == 0) {
        s->hash = hash_word(hash_word(2, (uint64_t)info.st_dev), (uint64_t)info.st_ino);
    } else {
        draft_warn_missing(d, "%s: cannot find the texture %s, so it is left out", image->named_in, image->name);
        return remember(pal, missing, ASSET_NONE, d->problem);
    }
    s->image = image;
    return true;
}

/* Leaves the texture without texels if the image is a bad one. */
static bool decode(const palette *pal, draft *d, const source *s, asset_texture *texture) {
    if (!s->image)
        return true;
    problem p;
    file_data file = {0};
    const file_data *data = s->image->embedded.bytes ? &s->image->embedded : &file;
    bool ok = (data != &file || reference_read(d->context, s->path, TEXTURE_MAX_FILE_BYTES, &file, &p)) &&
              texture_decode(data, MAX_TEXELS - pal->texels, texture, &p);
    free(file.bytes);
    if (ok)
        return true;
    if (p.status != STATUS_BAD_INPUT)
        return FAIL(d->problem, p.status, "%s", p.message);
    draft_warn_missing(d, "%s: the texture %s is left out: %s", s->image->named_in, s->image->name, p.message);
    return true;
}

static bool make_texture(const palette *pal, draft *d, const source *color, const source *mask,
                         asset_texture *texture) {
    if (!decode(pal, d, color, texture))
        return false;
    if (mask->hash == color->hash) /* Its alpha is in place, and the brightness of a colour picture is no mask. */
        return true;
    asset_texture alpha = {0};
    bool ok = decode(pal, d, mask, &alpha);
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

static bool add_texture(palette *pal, draft *d, const source *color, const source *mask, uint32_t *place) {
    uint64_t key = hash_word(hash_word(3, color->hash), mask->hash == color->hash ? 0 : mask->hash);
    const json_t *known = recall(pal, key);
    *place = known ? (uint32_t)json_integer_value(known) : ASSET_NONE;
    if (known || (!color->image && !mask->image))
        return true;
    asset_texture texture = {0};
    bool ok = pal->skip_textures || make_texture(pal, d, color, mask, &texture);
    if (ok && (pal->skip_textures || texture.texels)) {
        *place = (uint32_t)pal->textures.count;
        pal->texels += (double)texture.width * texture.height;
        ok = LIST_ADD(pal->textures, texture) || FAIL_MEMORY(d->problem);
    }
    if (!ok)
        free(texture.texels);
    return ok && remember(pal, key, *place, d->problem);
}

bool palette_add(palette *pal, draft *d, uint32_t material, palette_entry *entry) {
    const draft_material *from = &d->materials.items[material];
    asset_material look = from->look;
    source color, mask;
    if (!find_source(pal, d, from->image, &color) || !find_source(pal, d, from->mask, &mask) ||
        !add_texture(pal, d, &color, &mask, &look.texture))
        return false;
    bool textured = look.texture != ASSET_NONE;
    *entry = (palette_entry){.ready = true, .material = (uint32_t)pal->materials.count};
    for (int i = 0; i < 4; i++)
        entry->color[i] = i < 3 && textured && color.image && from->image_replaces_color ? 1 : from->color[i];
    if (textured && mask.image) { /* The mask alone decides: exporters write any opacity beside one, even 0. */
        entry->color[3] = 1;
        look.alpha_cutoff = 0.5f;
    }
    const double fields[] = {look.texture, look.wrap[0], look.wrap[1], look.alpha_cutoff, look.two_sided};
    uint64_t key = hash_bytes(hash_bytes(from->name_hash, fields, sizeof fields), entry->color, sizeof entry->color);
    const json_t *known = recall(pal, key);
    if (known) {
        entry->material = (uint32_t)json_integer_value(known);
        return true;
    }
    if (pal->materials.count == ASSET_MAX_MATERIALS)
        return DRAFT_FAIL(d, "it has more than %s materials", text_count(ASSET_MAX_MATERIALS).text);
    return LIST_ADD(pal->materials, look) ? remember(pal, key, entry->material, d->problem) : FAIL_MEMORY(d->problem);
}

void palette_finish(palette *pal, asset *a) {
    a->materials = pal->materials.items;
    a->material_count = (uint32_t)pal->materials.count;
    a->textures = pal->textures.items;
    a->texture_count = (uint32_t)pal->textures.count;
    json_decref(pal->places);
    *pal = (palette){0};
}
