/* glTF's materials, textures and samplers. */
#include <math.h>

#include "import/gltf/gltf.h"
#include "io/json.h"

#define SPECULAR "KHR_materials_pbrSpecularGlossiness"
#define UNLIT "KHR_materials_unlit"
#define EMISSIVE_STRENGTH "KHR_materials_emissive_strength"
#define MAX_FACTOR 1e6 /* Of those that the specification does not bound. */

static bool add_image(gltf *g, gltf_item *image) {
    raw_mesh *d = g->raw;
    const char *uri = json_string_value(json_object_get(image->json, "uri"));
    char name[PATH_SIZE], path[PATH_SIZE];
    snprintf(name, sizeof name, "images[%u]", image->index);
    if (!uri) {
        gltf_item *view;
        return gltf_require(g, image->json, "bufferView", GLTF_VIEWS, &view) && gltf_load_view(g, view) &&
               gltf_hold(g, (double)view->data.size) &&
               raw_mesh_add_image(d, name, d->path, &view->data, &image->first);
    }
    file_data data;
    bool ok = gltf_decode_uri(g, uri, &data, path) &&
              raw_mesh_add_image(d, data.bytes ? name : path, d->path, data.bytes ? &data : NULL, &image->first);
    free(data.bytes);
    return ok;
}

/* The place of the sampler's code among OpenGL's, or 0 for the default. */
static uint8_t find_code(const gltf_item *sampler, const char *key, const double *codes, size_t count) {
    for (size_t i = 0; sampler && i < count; i++)
        if (json_number_at(sampler->json, key) == codes[i])
            return (uint8_t)i;
    return 0;
}

static asset_sampler read_sampler(const gltf_item *sampler) {
    static const double wraps[ASSET_WRAPS] = {10497, 33071, 33648},
                        filters[ASSET_FILTERS] = {9987, 9986, 9985, 9984, 9729, 9728};
    return (asset_sampler){
        {find_code(sampler, "wrapS", wraps, ASSET_WRAPS), find_code(sampler, "wrapT", wraps, ASSET_WRAPS)},
        find_code(sampler, "minFilter", filters, ASSET_FILTERS),
        find_code(sampler, "magFilter", filters, ASSET_FILTERS) == ASSET_NEAREST};
}

static bool read_texture(gltf *g, const json_t *info, asset_map *map, uint32_t *place) {
    gltf_item *texture, *sampler, *image;
    if (!gltf_require(g, info, "index", GLTF_TEXTURES, &texture) ||
        !gltf_follow(g, texture->json, "sampler", GLTF_SAMPLERS, &sampler) ||
        !gltf_follow(g, texture->json, "source", GLTF_IMAGES, &image) ||
        (!image && !gltf_follow(g, gltf_extension(texture->json, "EXT_texture_webp"), "source", GLTF_IMAGES, &image)))
        return false;
    map->sampler = read_sampler(sampler);
    if (!image && gltf_extension(texture->json, "KHR_texture_basisu"))
        return RAW_FAIL(g->raw, "textures[%u] has only a KTX2 image (" CONVERT_KTX2 ")", texture->index);
    if (!image)
        return RAW_FAIL(g->raw, "textures[%u] has no PNG, JPEG or WebP image", texture->index);
    if (!image->ready) {
        image->ready = true;
        image->first = ASSET_NONE;
        if (!add_image(g, image))
            return false;
    }
    *place = image->first;
    return true;
}

static bool read_mapping(gltf *g, const json_t *info, asset_map *map) {
    const json_t *transform = gltf_extension(info, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = 0;
    if (!gltf_whole(g, info, "texCoord", &map->uv_set) || !gltf_whole(g, transform, "texCoord", &map->uv_set) ||
        !gltf_numbers(g, transform, "offset", 2, offset) || !gltf_numbers(g, transform, "scale", 2, scale) ||
        !gltf_numbers(g, transform, "rotation", 1, &angle))
        return false;
    /* Counter-clockwise, with v pointing down. */
    const double rows[2][3] = {{cos(angle) * scale[0], sin(angle) * scale[1], offset[0]},
                               {-sin(angle) * scale[0], cos(angle) * scale[1], offset[1]}};
    for (int i = 0; i < 6; i++)
        map->transform[i / 3][i % 3] = finite_float(rows[i / 3][i % 3]);
    return map->uv_set != ASSET_NONE || RAW_FAIL(g->raw, "a \"texCoord\" is out of range");
}

/* A texture that cannot be read is a warning. */
static bool read_map(gltf *g, const gltf_item *item, const json_t *holder, const char *key, uint32_t image) {
    raw_mesh *d = g->raw;
    raw_material *material = &d->materials.items[item->first];
    asset_map *map = &material->look.maps[raw_image_slot(image)];
    const json_t *info = json_object_get(holder, key);
    if (!info)
        return true;
    if (!read_mapping(g, info, map))
        return false;
    if (read_texture(g, info, map, &material->images[image]))
        return true;
    if (d->problem->status != STATUS_BAD_INPUT)
        return false;
    raw_mesh_warn_missing(d, "%s, so materials[%u] is drawn without its %s", d->problem->message, item->index, key);
    if (image == MAP_EMISSIVE)
        memset(material->look.emissive, 0, sizeof material->look.emissive);
    return true;
}

/* Up to four numbers, which are kept from `min` to `max`. They stay as they are if the key is missing. */
static bool read_factors(gltf *g, const json_t *object, const char *key, range allowed, size_t count, float *factors) {
    double values[4];
    for (size_t i = 0; i < count; i++)
        values[i] = factors[i];
    if (!gltf_numbers(g, object, key, count, values))
        return false;
    for (size_t i = 0; i < count; i++)
        factors[i] = (float)clamp(values[i], allowed.min, allowed.max);
    return true;
}

#define SHARE ((range){0, 1, false})
#define AMOUNT ((range){0, MAX_FACTOR, false})

static bool read_specular(gltf *g, const gltf_item *item, const json_t *json, raw_material *material) {
    material->specular_workflow = true;
    material->specular[0] = material->specular[1] = material->specular[2] = material->glossiness = 1;
    return read_factors(g, json, "diffuseFactor", AMOUNT, 4, material->color) &&
           read_factors(g, json, "specularFactor", SHARE, 3, material->specular) &&
           read_factors(g, json, "glossinessFactor", SHARE, 1, &material->glossiness) &&
           read_map(g, item, json, "diffuseTexture", MAP_BASE_COLOR) &&
           read_map(g, item, json, "specularGlossinessTexture", RAW_SPECULAR_GLOSSINESS);
}

static bool read_metallic(gltf *g, const gltf_item *item, raw_material *material) {
    const json_t *json = json_object_get(item->json, "pbrMetallicRoughness");
    asset_material *look = &material->look;
    look->metallic = look->unlit ? 0 : 1;
    return read_factors(g, json, "baseColorFactor", AMOUNT, 4, material->color) &&
           read_map(g, item, json, "baseColorTexture", MAP_BASE_COLOR) &&
           (look->unlit || (read_factors(g, json, "metallicFactor", SHARE, 1, &look->metallic) &&
                            read_factors(g, json, "roughnessFactor", SHARE, 1, &look->roughness) &&
                            read_map(g, item, json, "metallicRoughnessTexture", MAP_METALLIC_ROUGHNESS)));
}

static bool read_lit_parts(gltf *g, const gltf_item *item, asset_material *look) {
    const json_t *json = item->json;
    float strength = 1;
    if (!read_factors(g, json, "emissiveFactor", AMOUNT, 3, look->emissive) ||
        !read_factors(g, gltf_extension(json, EMISSIVE_STRENGTH), "emissiveStrength", AMOUNT, 1, &strength))
        return false;
    for (int i = 0; i < 3; i++)
        look->emissive[i] *= strength;
    bool glows = look->emissive[0] + look->emissive[1] + look->emissive[2] > 0;
    return read_factors(g, json_object_get(json, "normalTexture"), "scale", (range){-MAX_FACTOR, MAX_FACTOR, false}, 1,
                        &look->normal_scale) &&
           read_factors(g, json_object_get(json, "occlusionTexture"), "strength", SHARE, 1,
                        &look->occlusion_strength) &&
           read_map(g, item, json, "normalTexture", MAP_NORMAL) &&
           read_map(g, item, json, "occlusionTexture", MAP_OCCLUSION) &&
           (!glows || read_map(g, item, json, "emissiveTexture", MAP_EMISSIVE));
}

static void name_other_extensions(gltf *g, const json_t *material) {
    json_t *all = json_object_get(material, "extensions");
    for (void *i = json_object_iter(all); i; i = json_object_iter_next(all, i)) {
        const char *name = json_object_iter_key(i);
        if (strcmp(name, SPECULAR) != 0 && strcmp(name, UNLIT) != 0 && strcmp(name, EMISSIVE_STRENGTH) != 0)
            gltf_warn_ignored(g, name);
    }
}

static bool add_material(gltf *g, gltf_item *item) {
    raw_mesh *d = g->raw;
    const char *name = json_text_at(item->json, "name"), *mode = json_text_at(item->json, "alphaMode");
    item->owned = calloc(2, sizeof(uv_source));
    if (!item->owned)
        return FAIL_MEMORY(d->problem);
    if (!raw_mesh_add_material(d, name, strlen(name), &item->first))
        return false;
    item->ready = true;
    raw_material *material = &d->materials.items[item->first];
    asset_material *look = &material->look;
    look->double_sided = json_is_true(json_object_get(item->json, "doubleSided"));
    look->unlit = gltf_extension(item->json, UNLIT) != NULL;
    const json_t *specular = look->unlit ? NULL : gltf_extension(item->json, SPECULAR);
    float cutoff = 0.5f;
    if (!read_factors(g, item->json, "alphaCutoff", (range){0, 2, false}, 1, &cutoff) ||
        !(specular ? read_specular(g, item, specular, material) : read_metallic(g, item, material)) ||
        (!look->unlit && !read_lit_parts(g, item, look)))
        return false;
    look->alpha_cutoff = strcmp(mode, "MASK") == 0 ? cutoff : 0;
    look->alpha_mode = look->alpha_cutoff > 0 ? ALPHA_MASK : strcmp(mode, "BLEND") == 0 ? ALPHA_BLEND : ALPHA_OPAQUE;
    if (!raw_material_choose_uvs(material, item->owned))
        raw_mesh_warn(d, "%s: materials[%u] uses more than two UV sets, so some of its textures use its first", d->path,
                      item->index);
    name_other_extensions(g, item->json);
    return true;
}

bool gltf_read_material(gltf *g, gltf_primitive *primitive) {
    gltf_item *item;
    if (!gltf_follow(g, primitive->json, "material", GLTF_MATERIALS, &item) ||
        (item && !item->ready && !add_material(g, item)))
        return false;
    primitive->piece.material = item ? item->first : 0;
    raw_material *material = &g->raw->materials.items[primitive->piece.material];
    primitive->needs_tangents = material->images[MAP_NORMAL] != ASSET_NONE;
    if (item)
        memcpy(primitive->uvs, item->owned, sizeof primitive->uvs);
    else
        raw_material_choose_uvs(material, primitive->uvs);
    primitive_source source = {primitive->mesh, primitive->index, {{0}}};
    if (g->raw->for_export && primitive->uvs[1].set == ASSET_NONE &&
        json_at(primitive->json, primitive->uvs[0].set ? "attributes.TEXCOORD_0" : "attributes.TEXCOORD_1"))
        primitive->uvs[1].set = !primitive->uvs[0].set;
    memcpy(source.uvs, primitive->uvs, sizeof source.uvs);
    for (uint32_t i = 0; i < 2 && primitive->uvs[i].set != ASSET_NONE; i++) {
        snprintf(primitive->uv_names[i], sizeof primitive->uv_names[i], "TEXCOORD_%u", primitive->uvs[i].set);
        primitive->uvs[i].set = i;
    }
    return !g->raw->for_export || LIST_ADD(g->raw->primitives, source) || FAIL_MEMORY(g->raw->problem);
}
