/* assimp's materials, as metallic-roughness ones. */
#include <string.h>

#include <assimp/material.h>

#include "base/srgb.h"
#include "import/assimp/assimp_child.h"

#define LEAST_ROUGHNESS 0.1f /* Of a Phong material: exporters' exponents have no common scale. */

static const char *base_name(const char *path) {
    const char *name = path_name(path), *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

static uint32_t find_blob(const struct aiScene *scene, const char *path) {
    uint32_t blob = ASSET_NONE;
    for (uint32_t i = 0; i < scene->mNumTextures; i++) {
        const char *name = scene->mTextures[i]->mFilename.data;
        bool exact = path[0] == '*' ? strtoul(path + 1, NULL, 10) == i : strcmp(name, path) == 0;
        if (exact || (blob == ASSET_NONE && name[0] && strcmp(base_name(name), base_name(path)) == 0))
            blob = i;
    }
    return blob;
}

/* Leaves an image that has been found already. Its UV set is the file's. */
static void find_image(const struct aiScene *scene, const struct aiMaterial *material, enum aiTextureType type,
                       assimp_image *image) {
    struct aiString path = {0};
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (image->name[0] || aiGetMaterialTexture(material, type, 0, &path, NULL, &image->uv_set, NULL, NULL, modes,
                                               NULL) != aiReturn_SUCCESS)
        return;
    snprintf(image->name, sizeof image->name, "%s", path.data);
    image->blob = find_blob(scene, path.data);
    float tiling[5] = {0, 0, 1, 1, 0}; /* An aiUVTransform: offset, scale and rotation. */
    aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(type, 0), tiling, &(unsigned){COUNT_OF(tiling)});
    for (int i = 0; i < 2; i++) {
        image->wrap[i] = modes[i] == aiTextureMapMode_Wrap     ? ASSET_REPEAT
                         : modes[i] == aiTextureMapMode_Mirror ? ASSET_MIRROR
                                                               : ASSET_CLAMP;
        image->offset[i] = tiling[i];
        image->scale[i] = tiling[2 + i];
    }
}

static void find_images(const struct aiScene *scene, const struct aiMaterial *material, bool from_blender,
                        assimp_material *sent, uint32_t uv_sets[2]) {
    const struct {
        uint32_t image;
        enum aiTextureType type;
    } kinds[] = {{MAP_BASE_COLOR, aiTextureType_DIFFUSE},
                 {MAP_BASE_COLOR, aiTextureType_BASE_COLOR},
                 {RAW_MASK, aiTextureType_OPACITY},
                 {MAP_NORMAL, aiTextureType_NORMALS},
                 {MAP_NORMAL, aiTextureType_NORMAL_CAMERA},
                 {RAW_BUMP, aiTextureType_HEIGHT},
                 {MAP_OCCLUSION, aiTextureType_AMBIENT_OCCLUSION},
                 {MAP_EMISSIVE, aiTextureType_EMISSIVE},
                 {MAP_EMISSIVE, aiTextureType_EMISSION_COLOR},
                 {RAW_METALLIC, aiTextureType_METALNESS},
                 {RAW_ROUGHNESS, aiTextureType_DIFFUSE_ROUGHNESS},
                 {RAW_ROUGHNESS, from_blender ? aiTextureType_SHININESS : aiTextureType_DIFFUSE_ROUGHNESS}};
    for (size_t i = 0; i < RAW_IMAGES; i++)
        sent->images[i].blob = ASSET_NONE;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        find_image(scene, material, kinds[i].type, &sent->images[kinds[i].image]);
    uv_sets[0] = sent->images[MAP_BASE_COLOR].uv_set;
    uv_sets[1] = !uv_sets[0];
    for (assimp_image *image = sent->images; image < sent->images + RAW_IMAGES; image++) {
        bool differs = image->name[0] && image->uv_set != uv_sets[0];
        uv_sets[1] = differs ? image->uv_set : uv_sets[1];
        image->uv_set = differs;
    }
}

static float number_or(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                       float absent) {
    float value = absent;
    aiGetMaterialFloatArray(material, key, type, index, &value, NULL);
    return value;
}

/* Blender writes linear colours, its metallic as the reflection factor, and its roughness map as the shininess. */
void assimp_describe_material(const struct aiScene *scene, const struct aiMaterial *material, assimp_material *sent,
                              uint32_t uv_sets[2]) {
    const struct aiString *generator = assimp_metadata(scene, "SourceAsset_Generator", AI_AISTRING);
    bool from_blender = generator && strstr(generator->data, "Blender");
    struct aiString name = {0};
    struct aiColor4D color = {1, 1, 1, 1}, emissive = {0};
    *sent = (assimp_material){.color = {1, 1, 1, 1}, .roughness = 1};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    snprintf(sent->name, sizeof sent->name, "%s", name.data);
    find_images(scene, material, from_blender, sent, uv_sets);
    /* assimp makes up a grey material for files that have none. */
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 || strcmp(name.data, "%%%DEFAULT") == 0)
        return;
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    aiGetMaterialColor(material, AI_MATKEY_COLOR_EMISSIVE, &emissive);
    memcpy(sent->color, (const float[]){color.r, color.g, color.b, number_or(material, AI_MATKEY_OPACITY, 1)},
           sizeof sent->color);
    memcpy(sent->emissive, (const float[]){emissive.r, emissive.g, emissive.b}, sizeof sent->emissive);
    for (int i = 0; from_blender && i < 3; i++) {
        sent->color[i] = srgb_from_linear(sent->color[i]);
        sent->emissive[i] = srgb_from_linear(sent->emissive[i]);
    }
    /* Other exporters disagree on which end of the opacity is clear, so what would be invisible is opaque. */
    sent->color[3] = sent->color[3] > 0 || from_blender ? sent->color[3] : 1;
    sent->metallic = number_or(material, AI_MATKEY_METALLIC_FACTOR,
                               from_blender ? number_or(material, AI_MATKEY_REFLECTIVITY, 0) : 0);
    float shininess = number_or(material, AI_MATKEY_SHININESS, 0);
    bool is_phong = shininess > 0 && !from_blender && number_or(material, AI_MATKEY_METALLIC_FACTOR, -1) < 0;
    sent->roughness = is_phong ? fmaxf(roughness_from_shininess(shininess), LEAST_ROUGHNESS)
                               : number_or(material, AI_MATKEY_ROUGHNESS_FACTOR, 1);
    int two_sided = 0;
    aiGetMaterialIntegerArray(material, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    sent->two_sided = two_sided != 0;
}
