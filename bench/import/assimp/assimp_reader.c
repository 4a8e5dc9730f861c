/* Makes raw meshes of FBX and 3DS files from what assimp has read. */
#include <string.h>

#include "base/srgb.h"
#include "import/assimp/assimp_scene.h"
#include "import/core/readers.h"
#include "skin/bindings.h"

/* The raw mesh's first images are the scene's blobs. */
static bool add_image(raw_mesh *d, const assimp_image *image, asset_map *map, uint32_t *index) {
    if (!image->name[0])
        return true;
    *index = image->blob;
    *map = (asset_map){ASSET_NONE,
                       image->uv_set,
                       {.wrap = {(uint8_t)image->wrap[0], (uint8_t)image->wrap[1]}},
                       {{finite_float(image->scale[0]), 0, finite_float(image->offset[0])},
                        {0, finite_float(image->scale[1]), finite_float(1.0 - image->scale[1] - image->offset[1])}}};
    return image->blob != ASSET_NONE || raw_mesh_add_image(d, image->name, d->path, NULL, index);
}

static float share(float value) {
    return fminf(fmaxf(value, 0), 1);
}

static bool add_material(const assimp_material *from, raw_mesh *d, uv_source uvs[2]) {
    uint32_t index;
    if (!raw_mesh_add_material(d, from->name, strlen(from->name), &index))
        return false;
    raw_material *to = &d->materials.items[index];
    asset_material *look = &to->look;
    memcpy(to->color, from->color, sizeof to->color);
    to->image_replaces_color = true;
    look->alpha_mode = to->color[3] >= 0 && to->color[3] < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
    to->color[3] = look->alpha_mode == ALPHA_BLEND ? to->color[3] : 1;
    look->double_sided = from->two_sided != 0;
    look->metallic = share(from->metallic);
    look->roughness = share(from->roughness);
    for (int i = 0; i < 3; i++)
        look->emissive[i] = from->images[MAP_EMISSIVE].name[0] ? 1 : srgb_to_linear(share(from->emissive[i]));
    for (uint32_t i = RAW_IMAGES; i-- > 0;) /* A map's own image comes last, and decides how it is mapped. */
        if (!add_image(d, &from->images[i], &look->maps[raw_image_slot(i)], &to->images[i]))
            return false;
    raw_material_choose_uvs(to, uvs);
    return true;
}

static bool add_materials(assimp_scene *scene, raw_mesh *d) {
    uv_source(*uvs)[2] = calloc(scene->materials.count + 1, sizeof *uvs);
    bool ok = uvs || FAIL_MEMORY(d->problem);
    for (size_t i = 0; ok && i < scene->blobs.count; i++) {
        char name[40];
        snprintf(name, sizeof name, "embedded image %zu", i);
        ok = raw_mesh_add_image(d, name, d->path, &scene->blobs.items[i], &(uint32_t){0});
    }
    for (size_t i = 0; ok && i < scene->materials.count; i++)
        ok = add_material(&scene->materials.items[i], d, uvs[i]);
    for (size_t i = 0; ok && i < scene->meshes.count; i++)
        raw_primitive_map_uvs(&scene->meshes.items[i],
                              uvs[scene->meshes.items[i].material++]); /* Past the plain one. */
    free(uvs);
    return ok;
}

/* They follow the tree's first node. */
static bool add_nodes(const assimp_scene *scene, raw_mesh *d) {
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const assimp_node *node = &scene->nodes.items[i];
        if (!node_tree_add(&d->tree, node->parent == ASSET_NONE ? ASSET_NONE : node->parent + 1, node->name,
                           strlen(node->name)) ||
            (node->has_mesh && !node_tree_set_mesh(&d->tree, node->mesh_name)) ||
            (d->for_export && !LIST_ADD(d->node_worlds, node->world)))
            return FAIL_MEMORY(d->problem);
        for (int axis = 0; axis < 3; axis++)
            d->tree.nodes.items[i + 1].pivot[axis] = node->world.m[axis][3];
    }
    return true;
}

static bool check_clips(const animation_set *set, raw_mesh *d) {
    double keys = 0;
    for (size_t i = 0; i < set->clips.count; i++) {
        for (uint32_t k = set->clips.items[i].first, key; k < set->clips.items[i].end; k++) {
            const animation_channel *own = &set->channels.items[k];
            const char *fault = keyframes_find_fault(&own->keys, set->numbers.items, &key);
            keys += own->keys.count;
            if (fault)
                return RAW_FAIL(d, "key %u %s, for the node \"%.100s\" in the animation \"%s\"", key, fault,
                                set->names.items + set->nodes.items[own->source].name, set->clips.items[i].name);
        }
    }
    return raw_mesh_allow_clips(d, (double)set->clips.count, keys);
}

/* Gives *skin its number, or drops the mesh's bindings if no joint moves. In FBX, a vertex with no weights stays with
 * its mesh's node, so that becomes one more joint. */
static bool add_skin(assimp_scene *scene, assimp_placement placement, raw_mesh *d, uint32_t *skin) {
    raw_primitive *piece = &scene->meshes.items[placement.mesh];
    const raw_skin own = scene->skins.items[placement.mesh];
    bool moves = false, ok = true;
    for (uint32_t i = 0; i < own.count; i++)
        moves = moves || raw_mesh_node_moves(d, scene->joints.items[own.first + i].node);
    if (!moves) {
        free(piece->bindings);
        piece->bindings = NULL;
        return true;
    }
    const rig_joint *joints = scene->joints.items + own.first,
                    last = {scene->nodes.items[placement.node].place, AFFINE_IDENTITY};
    uint32_t count = own.count;
    for (lod_binding *binding = piece->bindings; binding < piece->bindings + piece->vertex_count; binding++) {
        LOD_EACH_INFLUENCE (i, binding)
            if (affine_is_singular(&joints[binding->joints[i]].inverse_bind))
                return RAW_FAIL(d, "the bind matrix of the joint \"%.100s\" is singular, or is not a number",
                                scene->set->names.items +
                                    scene->set->nodes.items[joints[binding->joints[i]].node].name);
        if (binding->weights[0] == 0) {
            *binding = (lod_binding){.joints = {(uint16_t)own.count}, .weights = {1}};
            count = own.count + 1;
        }
    }
    const raw_skin added = {.first = (uint32_t)d->rig.joints.count, .count = count};
    for (uint32_t i = 0; ok && i < count; i++)
        ok = LIST_ADD(d->rig.joints, i < own.count ? joints[i] : last);
    *skin = (uint32_t)d->rig.skins.count + 1;
    return (ok && LIST_ADD(d->rig.skins, added)) || FAIL_MEMORY(d->problem);
}

static bool add_placements(assimp_scene *scene, raw_mesh *d) {
    double triangles = 0;
    for (size_t i = 0; i < scene->placements.count; i++)
        triangles += scene->meshes.items[scene->placements.items[i].mesh].index_count / 3.0;
    raw_instance *firsts = calloc(scene->meshes.count + 1, sizeof *firsts); /* Of each mesh. */
    bool ok =
        (firsts || FAIL_MEMORY(d->problem)) && raw_mesh_allow_instances(d, (double)scene->placements.count, triangles);
    for (size_t i = 0; ok && i < scene->placements.count; i++) {
        const assimp_placement own = scene->placements.items[i];
        const assimp_node *node = &scene->nodes.items[own.node];
        raw_instance *first = &firsts[own.mesh];
        if (!first->runs.end && scene->meshes.items[own.mesh].index_count) {
            first->runs.first = raw_mesh_start_mesh(d);
            ok = add_skin(scene, own, d, &first->skin) && raw_mesh_add_piece(d, &scene->meshes.items[own.mesh], false);
            first->runs.end = (uint32_t)d->runs.count;
        }
        raw_instance instance = *first;
        instance.node = own.node + 1;
        instance.carrier = raw_mesh_node_moves(d, node->place) ? node->place : 0;
        instance.world = instance.carrier ? scene->set->nodes.items[node->place].unfolded : node->world;
        ok = ok && raw_mesh_add_instance(d, &instance);
    }
    free(firsts);
    return ok;
}

static bool read_with_assimp(const file_data *data, const char *ending, raw_mesh *d) {
    assimp_scene scene;
    bool ok = assimp_load(&(assimp_def){data, ending, (double)data->size, d, false}, &scene, d->problem);
    if (!ok)
        problem_prefix(d->problem, "%s", d->path);
    d->rig.set = ok && raw_mesh_needs_nodes(d, scene.set->clips.count) ? animation_set_share(scene.set) : NULL;
    ok = ok && check_clips(scene.set, d) && add_materials(&scene, d) && add_nodes(&scene, d) &&
         add_placements(&scene, d);
    d->cameras = scene.cameras;
    scene.cameras.items = NULL;
    assimp_destroy(&scene);
    return ok;
}

bool fbx_read(const file_data *data, raw_mesh *d) {
    return read_with_assimp(data, "fbx", d);
}

bool max_3ds_read(const file_data *data, raw_mesh *d) {
    return read_with_assimp(data, "3ds", d);
}
