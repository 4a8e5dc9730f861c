/* The parent's side of assimp: checks what the child sent. */
#include "import/assimp/assimp_scene.h"

#include <string.h>

#include "platform/subprocess.h"
#include "skin/bindings.h"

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
    uint32_t frames;
    uint8_t *paths; /* For each node of the set, as it will have them. */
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

static bool take_channel(receiver *r, assimp_scene *scene) {
    animation_channel own;
    if (!take(r, &own, sizeof own) || own.source > r->frames || (uint32_t)own.path >= TRS_PARTS || !own.keys.count ||
        own.keys.width != (own.path == ROTATION ? 4 : 3) || own.keys.interpolation != INTERPOLATE_LINEAR ||
        keyframes_size(&own.keys) > r->left / sizeof(float))
        return false;
    r->paths[own.source] |= (uint8_t)(1u << own.path);
    float *numbers = animation_set_add_keys(scene->set, &own.keys);
    return (numbers && take(r, numbers, keyframes_size(&own.keys) * sizeof(float)) &&
            LIST_ADD(scene->set->channels, own)) ||
           lacks_memory(r);
}

static bool take_clip(receiver *r, assimp_scene *scene) {
    assimp_clip clip;
    bool ok = take(r, &clip, sizeof clip) && !clip.name[sizeof clip.name - 1] && clip.channel_count;
    for (uint32_t i = 0; ok && i < clip.channel_count; i++)
        ok = take_channel(r, scene);
    if (ok && !clip.name[0])
        snprintf(clip.name, sizeof clip.name, "animations[%zu]", scene->set->clips.count);
    return ok && (animation_set_close_clip(scene->set, clip.name) || lacks_memory(r));
}

static bool take_frame(receiver *r, assimp_scene *scene) {
    assimp_frame frame;
    const uint32_t place = (uint32_t)scene->set->nodes.count;
    if (!take(r, &frame, sizeof frame) || frame.name[sizeof frame.name - 1] || frame.parent >= place)
        return false;
    animation_node node = {.parent = frame.parent, .source = place, .paths = r->paths[place], .local = frame.local};
    affine_to_parts(&node.local, node.rest[TRANSLATION], node.rest[ROTATION], node.rest[SCALE]);
    return animation_set_add_node(scene->set, node, frame.name) || lacks_memory(r);
}

static bool take_skin(receiver *r, const assimp_mesh *m, raw_primitive *piece, assimp_scene *scene) {
    if (!LIST_ADD(scene->skins, ((raw_skin){.first = (uint32_t)scene->joints.count, .count = m->joint_count})))
        return lacks_memory(r);
    if (!m->joint_count)
        return true;
    piece->bindings = calloc(m->vertex_count + (size_t)1, sizeof(lod_binding));
    bool ok = (piece->bindings || lacks_memory(r)) && m->joint_count <= RIG_MAX_JOINTS &&
              take(r, piece->bindings, m->vertex_count * sizeof(lod_binding));
    for (uint32_t v = 0; ok && v < m->vertex_count; v++) {
        ok = !piece->bindings[v].offset_count && piece->bindings[v].weights[0] >= 0;
        LOD_EACH_INFLUENCE (i, &piece->bindings[v])
            ok = ok && piece->bindings[v].joints[i] < m->joint_count && isfinite(piece->bindings[v].weights[i]);
    }
    for (uint32_t i = 0; ok && i < m->joint_count; i++) {
        rig_joint joint;
        ok = take(r, &joint, sizeof joint) && joint.node <= r->frames &&
             (LIST_ADD(scene->joints, joint) || lacks_memory(r));
    }
    return ok;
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
    *piece = (raw_primitive){calloc(m.vertex_count + (size_t)1, sizeof(raw_vertex)),
                             calloc(m.index_count + (size_t)1, sizeof(uint32_t)),
                             m.vertex_count,
                             m.index_count,
                             m.material,
                             NULL};
    if (!piece->vertices || !piece->indices)
        return lacks_memory(r);
    bool ok = take(r, piece->vertices, vertex_bytes) && take(r, piece->indices, index_bytes);
    for (uint32_t i = 0; ok && i < m.index_count; i++)
        ok = piece->indices[i] < m.vertex_count;
    return ok && take_skin(r, &m, piece, scene);
}

static bool take_node(receiver *r, assimp_scene *scene) {
    assimp_node node;
    return take(r, &node, sizeof node) && !node.name[sizeof node.name - 1] &&
           !node.mesh_name[sizeof node.mesh_name - 1] && node.place <= r->frames &&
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
           own.node <= r->frames && (LIST_ADD(scene->cameras, own) || lacks_memory(r));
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
    bool ok = take(&r, &counts, sizeof counts) && counts.frames <= r.left;
    r.frames = counts.frames;
    r.paths = ok ? calloc(counts.frames + (size_t)1, 1) : NULL;
    scene->set = animation_set_create();
    ok = ok && ((r.paths && scene->set) || lacks_memory(&r));
    const struct {
        uint32_t count;
        bool (*take)(receiver *r, assimp_scene *scene);
    } kinds[] = {{counts.clips, take_clip},           {counts.frames, take_frame},  {counts.blobs, take_blob},
                 {counts.materials, take_material},   {counts.meshes, take_mesh},   {counts.nodes, take_node},
                 {counts.placements, take_placement}, {counts.cameras, take_camera}};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (uint32_t i = 0; ok && i < kinds[kind].count; i++)
            ok = kinds[kind].take(&r, scene);
    free(r.paths);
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
    free(scene->skins.items);
    free(scene->joints.items);
    animation_set_release(scene->set);
    *scene = (assimp_scene){0};
}
