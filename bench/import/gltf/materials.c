/* glTF's materials, as far as they are drawn: base colour, its texture, alpha and sides. */
#include <math.h>

#include "import/gltf/gltf.h"
#include "io/json.h"

/* Where a material keeps its colour and texture. */
typedef struct base_color {
    const json_t *holder, *texture_info;
    const char *factor_key;
} base_color;

static base_color find_base_color(const json_t *material) {
    const json_t *glossy = gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
    if (glossy)
        return (base_color){glossy, json_object_get(glossy, "diffuseTexture"), "diffuseFactor"};
    const json_t *metallic = json_object_get(material, "pbrMetallicRoughness");
    return (base_color){metallic, json_object_get(metallic, "baseColorTexture"), "baseColorFactor"};
}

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

static asset_wrap read_wrap(const gltf_item *sampler, const char *key) {
    enum {
        GL_CLAMP_TO_EDGE = 33071,
        GL_MIRRORED_REPEAT = 33648
    };
    double code = sampler ? json_number_at(sampler->json, key) : 0;
    return code == GL_CLAMP_TO_EDGE ? ASSET_CLAMP : code == GL_MIRRORED_REPEAT ? ASSET_MIRROR : ASSET_REPEAT;
}

static bool read_texture(gltf *g, const json_t *info, raw_material *material) {
    gltf_item *texture, *sampler, *image;
    if (!gltf_require(g, info, "index", GLTF_TEXTURES, &texture) ||
        !gltf_follow(g, texture->json, "sampler", GLTF_SAMPLERS, &sampler) ||
        !gltf_follow(g, texture->json, "source", GLTF_IMAGES, &image))
        return false;
    material->look.wrap[0] = read_wrap(sampler, "wrapS");
    material->look.wrap[1] = read_wrap(sampler, "wrapT");
    if (!image)
        return RAW_FAIL(g->raw, "textures[%u] has no PNG or JPEG image", texture->index);
    if (!image->ready) {
        image->ready = true;
        image->first = ASSET_NONE;
        if (!add_image(g, image))
            return false;
    }
    material->image = image->first;
    return true;
}

static bool add_material(gltf *g, gltf_item *item, base_color base) {
    raw_mesh *d = g->raw;
    const char *name = json_text_at(item->json, "name"), *mode = json_text_at(item->json, "alphaMode");
    double color[4] = {1, 1, 1, 1}, cutoff = 0.5;
    if (!gltf_numbers(g, base.holder, base.factor_key, 4, color) ||
        !gltf_numbers(g, item->json, "alphaCutoff", 1, &cutoff) ||
        !raw_mesh_add_material(d, name, strlen(name), &item->first))
        return false;
    item->ready = true;
    raw_material *material = &d->materials.items[item->first];
    for (int i = 0; i < 4; i++)
        material->color[i] = finite_float(color[i]);
    material->look.two_sided = json_is_true(json_object_get(item->json, "doubleSided"));
    if (strcmp(mode, "MASK") == 0)
        material->look.alpha_cutoff = (float)fmin(fmax(cutoff, 0), 2);
    else if (strcmp(mode, "BLEND") == 0) /* Cut at half the material's own alpha, so that glass does not vanish. */
        material->look.alpha_cutoff = color[3] < 0.01 ? 0 : (float)fmin(color[3], 1) / 2;
    if (!base.texture_info || read_texture(g, base.texture_info, material))
        return true;
    if (d->problem->status != STATUS_BAD_INPUT)
        return false;
    raw_mesh_warn_missing(d, "%s, so materials[%u] is drawn without its texture", d->problem->message, item->index);
    return true;
}

bool gltf_read_material(gltf *g, gltf_primitive *primitive) {
    gltf_item *item;
    if (!gltf_follow(g, primitive->json, "material", GLTF_MATERIALS, &item))
        return false;
    base_color base = find_base_color(item ? item->json : NULL);
    if (item && !item->ready && !add_material(g, item, base))
        return false;
    primitive->piece.material = item ? item->first : 0;
    const json_t *transform = gltf_extension(base.texture_info, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = 0;
    uint32_t set = 0;
    if (!gltf_whole(g, base.texture_info, "texCoord", &set) || !gltf_whole(g, transform, "texCoord", &set) ||
        !gltf_numbers(g, transform, "offset", 2, offset) || !gltf_numbers(g, transform, "scale", 2, scale) ||
        !gltf_numbers(g, transform, "rotation", 1, &angle))
        return false;
    snprintf(primitive->uv_name, sizeof primitive->uv_name, "TEXCOORD_%u", set);
    /* Counter-clockwise, with v pointing down. */
    const double rows[2][3] = {{cos(angle) * scale[0], sin(angle) * scale[1], offset[0]},
                               {-sin(angle) * scale[0], cos(angle) * scale[1], offset[1]}};
    memcpy(primitive->uv_transform, rows, sizeof rows);
    return true;
}
