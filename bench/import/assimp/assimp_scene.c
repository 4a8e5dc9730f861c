/* The parent's side of assimp: checks what the child sent, and makes raw meshes of FBX and 3DS files from it. */
#include "import/assimp/assimp_scene.h"

#include <string.h>

#include "base/srgb.h"
#include "import/core/readers.h"
#include "platform/subprocess.h"

/* FBX packs its arrays, and assimp then holds several copies with a vertex for each corner. */
#define BASE_SECONDS 5.0
#define SECONDS_PER_BYTE 2e-6
#define BASE_MEMORY 500e6
#define MEMORY_PER_BYTE 200.0
#define MAX_MEMORY 32e9

typedef struct receiver {
    char *at;
    size_t left;
    bool no_memory;
} receiver;

/* With no `into`, it skips the bytes. */
static bool take(receiver *r, void *into, size_t size) {
    if (size > r->left)
        return false;
    if (into)
        memcpy(into, r->at, size);
    r->at += size;
    r->left -= size;
    return true;
}

static bool lacks_memory(receiver *r) {
    r->no_memory = true;
    return false;
}

static bool take_blob(receiver *r, assimp_scene *scene) {
    uint32_t size;
    if (!take(r, &size, sizeof size))
        return false;
    file_data blob = {r->at, size};
    return take(r, NULL, size) && (LIST_ADD(scene->blobs, blob) || lacks_memory(r));
}

static bool take_material(receiver *r, assimp_scene *scene) {
    assimp_material m;
    bool ok = take(r, &m, sizeof m) && !m.name[ASSIMP_NAME_SIZE - 1];
    for (const assimp_image *image = m.images; ok && image < m.images + RAW_IMAGES; image++)
        ok = !image->name[ASSIMP_NAME_SIZE - 1] && (image->blob == ASSET_NONE || image->blob < scene->blobs.count) &&
             image->wrap[0] < ASSET_WRAPS && image->wrap[1] < ASSET_WRAPS && image->uv_set < 2;
    return ok && (LIST_ADD(scene->materials, m) || lacks_memory(r));
}

static bool take_mesh(receiver *r, assimp_scene *scene) {
    assimp_mesh m;
    if (!take(r, &m, sizeof m) || m.index_count % 3 || m.material >= scene->materials.count)
        return false;
    size_t vertex_bytes = m.vertex_count * sizeof(raw_vertex), index_bytes = m.index_count * sizeof(uint32_t);
    if (vertex_bytes + index_bytes > r->left)
        return false;
    if (!LIST_RESERVE(scene->meshes, 1))
        return lacks_memory(r);
    raw_primitive *piece = &scene->meshes.items[scene->meshes.count++];
    *piece =
        (raw_primitive){calloc(m.vertex_count + (size_t)1, sizeof(raw_vertex)),
                        calloc(m.index_count + (size_t)1, sizeof(uint32_t)), m.vertex_count, m.index_count, m.material};
    if (!piece->vertices || !piece->indices)
        return lacks_memory(r);
    bool ok = take(r, piece->vertices, vertex_bytes) && take(r, piece->indices, index_bytes);
    for (uint32_t i = 0; ok && i < m.index_count; i++)
        ok = piece->indices[i] < m.vertex_count;
    return ok;
}

static bool take_node(receiver *r, assimp_scene *scene) {
    assimp_node node;
    return take(r, &node, sizeof node) && !node.name[sizeof node.name - 1] &&
           !node.mesh_name[sizeof node.mesh_name - 1] &&
           (node.parent == ASSET_NONE || node.parent < scene->nodes.count) &&
           (LIST_ADD(scene->nodes, node) || lacks_memory(r));
}

static bool take_placement(receiver *r, assimp_scene *scene) {
    assimp_placement placement;
    return take(r, &placement, sizeof placement) && placement.node < scene->nodes.count &&
           placement.mesh < scene->meshes.count && (LIST_ADD(scene->placements, placement) || lacks_memory(r));
}

static bool take_camera(receiver *r, assimp_scene *scene) {
    file_camera own;
    return take(r, &own, sizeof own) && !own.name[sizeof own.name - 1] && !own.lens_name[sizeof own.lens_name - 1] &&
           (LIST_ADD(scene->cameras, own) || lacks_memory(r));
}

static bool take_key(receiver *r, assimp_scene *scene) {
    track_key key;
    return take(r, &key, sizeof key) && scene->track.camera < scene->cameras.count &&
           (LIST_ADD(scene->track.keys, key) || lacks_memory(r));
}

bool assimp_load(const assimp_def *def, assimp_scene *scene, problem *p) {
    *scene = (assimp_scene){0};
    double memory = BASE_MEMORY + MEMORY_PER_BYTE * def->weight;
    subprocess_job job = {"assimp", assimp_send, def, BASE_SECONDS + SECONDS_PER_BYTE * def->weight,
                          memory < MAX_MEMORY ? memory : MAX_MEMORY};
    if (!subprocess_run(&job, &scene->answer, p))
        return false;
    receiver r = {.at = scene->answer.bytes, .left = scene->answer.size};
    assimp_counts counts = {0};
    bool ok = take(&r, &counts, sizeof counts);
    scene->track.camera = counts.track_camera;
    const struct {
        uint32_t count;
        bool (*take)(receiver *r, assimp_scene *scene);
    } kinds[] = {{counts.blobs, take_blob},    {counts.materials, take_material},   {counts.meshes, take_mesh},
                 {counts.nodes, take_node},    {counts.placements, take_placement}, {counts.cameras, take_camera},
                 {counts.track_keys, take_key}};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (uint32_t i = 0; ok && i < kinds[kind].count; i++)
            ok = kinds[kind].take(&r, scene);
    if (r.no_memory)
        return FAIL_MEMORY(p);
    return (ok && !r.left) || FAIL(p, STATUS_BAD_INPUT, "assimp made a scene of it with an index out of range");
}

void assimp_destroy(assimp_scene *scene) {
    for (size_t i = 0; i < scene->meshes.count; i++)
        raw_primitive_destroy(&scene->meshes.items[i]);
    free(scene->answer.bytes);
    free(scene->blobs.items);
    free(scene->materials.items);
    free(scene->meshes.items);
    free(scene->nodes.items);
    free(scene->placements.items);
    free(scene->cameras.items);
    free(scene->track.keys.items);
    *scene = (assimp_scene){0};
}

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
            (node->has_mesh && !node_tree_set_mesh(&d->tree, node->mesh_name)))
            return FAIL_MEMORY(d->problem);
        for (int axis = 0; axis < 3; axis++)
            d->tree.nodes.items[i + 1].pivot[axis] = node->world.m[axis][3];
    }
    return true;
}

static bool add_placements(const assimp_scene *scene, raw_mesh *d) {
    double triangles = 0;
    for (size_t i = 0; i < scene->placements.count; i++)
        triangles += scene->meshes.items[scene->placements.items[i].mesh].index_count / 3.0;
    run_span *spans = calloc(scene->meshes.count + 1, sizeof *spans);
    bool ok =
        (spans || FAIL_MEMORY(d->problem)) && raw_mesh_allow_instances(d, (double)scene->placements.count, triangles);
    for (size_t i = 0; ok && i < scene->placements.count; i++) {
        assimp_placement own = scene->placements.items[i];
        run_span *runs = &spans[own.mesh];
        if (!runs->end) {
            runs->first = raw_mesh_start_mesh(d);
            ok = raw_mesh_add_piece(d, &scene->meshes.items[own.mesh], false);
            runs->end = (uint32_t)d->runs.count;
        }
        ok =
            ok && raw_mesh_add_instance(d, &(raw_instance){*runs, own.node + 1, 0, scene->nodes.items[own.node].world});
    }
    free(spans);
    return ok;
}

static bool read_with_assimp(const file_data *data, const char *ending, raw_mesh *d) {
    assimp_scene scene;
    bool ok = assimp_load(&(assimp_def){data, ending, (double)data->size, d->as_level}, &scene, d->problem);
    if (!ok)
        problem_prefix(d->problem, "%s", d->path);
    ok = ok && add_materials(&scene, d) && add_nodes(&scene, d) && add_placements(&scene, d);
    d->cameras = scene.cameras;
    d->track = scene.track;
    scene.cameras.items = NULL;
    scene.track.keys.items = NULL;
    assimp_destroy(&scene);
    return ok;
}

bool fbx_read(const file_data *data, raw_mesh *d) {
    return read_with_assimp(data, "fbx", d);
}

bool max_3ds_read(const file_data *data, raw_mesh *d) {
    return read_with_assimp(data, "3ds", d);
}
