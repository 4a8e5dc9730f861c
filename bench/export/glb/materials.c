#include "export/glb/materials.h"

#include <math.h>
#include <string.h>

#include <stb_image_write.h>

#include "import/materials/library_materials.h"

const char *glb_image_type(const file_data *bytes) {
    static const struct {
        size_t offset;
        const char *mark, *type;
    } kinds[] = {{1, "PNG", "image/png"},     {0, "\xff\xd8\xff", "image/jpeg"}, {8, "WEBP", "image/webp"},
                 {1, "KTX 20", "image/ktx2"}, {4, "ftypavif", "image/avif"},     {0, "DDS ", "image/vnd-ms.dds"}};
    for (size_t i = 0; bytes->size >= 12 && i < COUNT_OF(kinds); i++)
        if (memcmp(bytes->bytes + kinds[i].offset, kinds[i].mark, strlen(kinds[i].mark)) == 0)
            return kinds[i].type;
    return NULL;
}

void glb_embed_bytes(glb *file, json_t *picture, file_data bytes) {
    json_object_del(picture, "uri");
    glb_set(file, picture, "mimeType", json_string(glb_image_type(&bytes)));
    glb_set(file, picture, "bufferView", json_integer(glb_add_view(file, bytes, json_object())));
}

/* It is called once, with the whole file. */
static void take_png(void *context, void *bytes, int size) {
    char *copy = malloc((size_t)size);
    if (copy)
        *(file_data *)context = (file_data){memcpy(copy, bytes, (size_t)size), (size_t)size};
}

void glb_embed_texels(glb *file, json_t *picture, const asset_texture *texture) {
    file_data png = {0};
    stbi_write_png_to_func(take_png, &png, (int)texture->width, (int)texture->height, 4, texture->texels, 0);
    glb_embed_bytes(file, picture, png);
}

static json_t *describe_map(glb *file, const asset_map *map) {
    static const int wraps[ASSET_WRAPS] = {10497, 33071, 33648},
                     filters[ASSET_FILTERS] = {9987, 9986, 9985, 9984, 9729, 9728};
    const asset_sampler *own = &map->sampler;
    const json_int_t sampler = glb_add(
        file, "samplers",
        json_pack("{si si si si}", "wrapS", wraps[own->wrap[0]], "wrapT", wraps[own->wrap[1]], "minFilter",
                  filters[own->min_filter], "magFilter", filters[own->mag_nearest ? ASSET_NEAREST : ASSET_LINEAR]));
    json_t *info =
        json_pack("{sI sI}", "index",
                  (json_int_t)glb_add(file, "textures",
                                      json_pack("{sI sI}", "sampler", sampler, "source", (json_int_t)map->texture)),
                  "texCoord", (json_int_t)map->uv_set);
    const float(*t)[3] = map->transform;
    assert(t[0][1] == 0 && t[1][0] == 0); /* Only glTF turns its textures, and its materials are not rewritten. */
    if (t[0][0] != 1 || t[1][1] != 1 || t[0][2] != 0 || t[1][2] != 0) {
        glb_use_extension(file, "KHR_texture_transform");
        glb_set(file, glb_child(file, info, "extensions"), "KHR_texture_transform",
                json_pack("{s[ff] s[ff]}", "scale", t[0][0], t[1][1], "offset", t[0][2], t[1][2]));
    }
    return info;
}

static void set_extension(glb *file, json_t *material, const char *name, json_t *value) {
    glb_use_extension(file, name);
    glb_set(file, glb_child(file, material, "extensions"), name, value);
}

uint32_t glb_add_material(glb *file, const char *name, const asset_material *material, const float color[4]) {
    static const char *const keys[MAP_SLOTS] = {"baseColorTexture", "metallicRoughnessTexture", "normalTexture",
                                                "occlusionTexture", "emissiveTexture"},
                             *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    const float *glow = material->emissive, strength = fmaxf(fmaxf(glow[0], glow[1]), fmaxf(glow[2], 1));
    json_t *made =
        json_pack("{so s{s[ffff] sf sf} s[fff] ss sb}", "name", json_printable(name), "pbrMetallicRoughness",
                  "baseColorFactor", color[0], color[1], color[2], color[3], "metallicFactor", material->metallic,
                  "roughnessFactor", material->roughness, "emissiveFactor", glow[0] / strength, glow[1] / strength,
                  glow[2] / strength, "alphaMode", modes[material->alpha_mode], "doubleSided", material->double_sided);
    for (map_slot slot = 0; slot < MAP_SLOTS; slot++)
        if (material_has(material, slot))
            glb_set(file, slot < MAP_NORMAL ? json_at(made, "pbrMetallicRoughness") : made, keys[slot],
                    describe_map(file, &material->maps[slot]));
    if (material_has(material, MAP_NORMAL))
        glb_set(file, json_at(made, keys[MAP_NORMAL]), "scale", json_real(material->normal_scale));
    if (material_has(material, MAP_OCCLUSION))
        glb_set(file, json_at(made, keys[MAP_OCCLUSION]), "strength", json_real(material->occlusion_strength));
    if (material->alpha_mode == ALPHA_MASK)
        glb_set(file, made, "alphaCutoff", json_real(material->alpha_cutoff));
    if (strength > 1)
        set_extension(file, made, "KHR_materials_emissive_strength", json_pack("{sf}", "emissiveStrength", strength));
    if (material->unlit)
        set_extension(file, made, "KHR_materials_unlit", json_object());
    return glb_add(file, "materials", made);
}

uint32_t glb_add_atlas(glb *file, const char *name, const lod_atlas *atlas) {
    asset_material material = material_from_library(&atlas->material);
    const lod_map *maps = atlas->material.maps;
    for (map_slot slot = 0; slot < MAP_SLOTS; slot++) {
        asset_map *own = &material.maps[slot];
        own->sampler = (asset_sampler){.wrap = {ASSET_CLAMP, ASSET_CLAMP}};
        if (slot == MAP_OCCLUSION && maps[slot].texels == maps[MAP_METALLIC_ROUGHNESS].texels) {
            own->texture = material.maps[MAP_METALLIC_ROUGHNESS].texture;
        } else if (maps[slot].texels) {
            own->texture = glb_add(file, "images", json_object());
            glb_embed_texels(file, glb_item(file, "images", own->texture),
                             &(asset_texture){(uint8_t *)maps[slot].texels, maps[slot].width, maps[slot].height});
        }
    }
    return glb_add_material(file, name, &material, (const float[]){1, 1, 1, 1});
}
