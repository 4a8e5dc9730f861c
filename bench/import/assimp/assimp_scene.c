/* The parent's side of assimp: checks what the child sent, and makes raw meshes of FBX and 3DS files from it. */
#include "import/assimp/assimp_scene.h"

#include <string.h>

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

static bool is_sound(const assimp_image *image, const assimp_scene *scene) {
    return !image->name[ASSIMP_NAME_SIZE - 1] && (image->blob == ASSET_NONE || image->blob < scene->blobs.count);
}

static bool take_material(receiver *r, assimp_scene *scene) {
    assimp_material m;
    return take(r, &m, sizeof m) && !m.name[ASSIMP_NAME_SIZE - 1] && is_sound(&m.image, scene) &&
           is_sound(&m.mask, scene) && m.wrap[0] <= ASSET_MIRROR && m.wrap[1] <= ASSET_MIRROR &&
           (LIST_ADD(scene->materials, m) || lacks_memory(r));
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

static bool take_placement(receiver *r, assimp_scene *scene) {
    assimp_placement placement;
    return take(r, &placement, sizeof placement) && !placement.name[sizeof placement.name - 1] &&
           placement.mesh < scene->meshes.count && (LIST_ADD(scene->placements, placement) || lacks_memory(r));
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
    for (uint32_t i = 0; ok && i < counts.blobs; i++)
        ok = take_blob(&r, scene);
    for (uint32_t i = 0; ok && i < counts.materials; i++)
        ok = take_material(&r, scene);
    for (uint32_t i = 0; ok && i < counts.meshes; i++)
        ok = take_mesh(&r, scene);
    for (uint32_t i = 0; ok && i < counts.placements; i++)
        ok = take_placement(&r, scene);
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
    free(scene->placements.items);
    *scene = (assimp_scene){0};
}

/* The raw mesh's first images are the scene's blobs. */
static bool add_image(raw_mesh *d, const assimp_image *image, uint32_t *index) {
    *index = image->blob;
    return image->blob != ASSET_NONE || !image->name[0] || raw_mesh_add_image(d, image->name, d->path, NULL, index);
}

static bool add_materials(const assimp_scene *scene, raw_mesh *d) {
    uint32_t index;
    for (size_t i = 0; i < scene->blobs.count; i++) {
        char name[40];
        snprintf(name, sizeof name, "embedded image %zu", i);
        if (!raw_mesh_add_image(d, name, d->path, &scene->blobs.items[i], &index))
            return false;
    }
    for (size_t i = 0; i < scene->materials.count; i++) {
        const assimp_material *from = &scene->materials.items[i];
        if (!raw_mesh_add_material(d, from->name, strlen(from->name), &index))
            return false;
        raw_material *to = &d->materials.items[index];
        memcpy(to->color, from->color, sizeof to->color);
        to->image_replaces_color = true;
        to->look = (asset_material){.wrap = {(asset_wrap)from->wrap[0], (asset_wrap)from->wrap[1]},
                                    .two_sided = from->two_sided != 0};
        if (!add_image(d, &from->image, &to->image) || !add_image(d, &from->mask, &to->mask))
            return false;
    }
    return true;
}

static bool add_placements(const assimp_scene *scene, raw_mesh *d) {
    double triangles = 0;
    for (size_t i = 0; i < scene->placements.count; i++)
        triangles += scene->meshes.items[scene->placements.items[i].mesh].index_count / 3.0;
    bool ok = raw_mesh_allow_triangles(d, triangles);
    for (size_t i = 0; ok && i < scene->placements.count; i++) {
        const assimp_placement *placement = &scene->placements.items[i];
        raw_primitive piece = scene->meshes.items[placement->mesh];
        piece.material++; /* Past the raw mesh's plain one. */
        d->style.part = RAW_NO_PART;
        ok = !piece.index_count || (raw_mesh_read_part(d, placement->name, strlen(placement->name), &d->style.part) &&
                                    raw_mesh_place(d, &piece, &placement->world));
    }
    return ok;
}

static bool read_with_assimp(const file_data *data, const char *ending, raw_mesh *d) {
    assimp_scene scene;
    bool ok = assimp_load(&(assimp_def){data, ending, (double)data->size}, &scene, d->problem);
    if (!ok)
        problem_prefix(d->problem, "%s", d->path);
    ok = ok && add_materials(&scene, d) && add_placements(&scene, d);
    assimp_destroy(&scene);
    return ok;
}

bool fbx_read(const file_data *data, raw_mesh *d) {
    return read_with_assimp(data, "fbx", d);
}

bool max_3ds_read(const file_data *data, raw_mesh *d) {
    return read_with_assimp(data, "3ds", d);
}
