/* glTF's perspective cameras. */
#include "import/gltf/gltf.h"
#include "io/json.h"

static bool add_camera(gltf *g, const gltf_item *node, const gltf_item *lens) {
    raw_mesh *d = g->raw;
    const json_t *perspective = json_object_get(lens->json, "perspective");
    file_camera made = {.rest = track_key_at(&g->nodes[node->index].world),
                        .node = g->nodes[node->index].place,
                        .lens = AFFINE_IDENTITY};
    if (!perspective) {
        raw_mesh_warn(d, "%s: cameras[%u] is not a perspective camera, so it is left out", d->path, lens->index);
        return true;
    }
    if (!gltf_numbers(g, perspective, "yfov", 1, &made.fov_y) ||
        !gltf_numbers(g, perspective, "znear", 1, &made.near_distance))
        return false;
    snprintf(made.name, sizeof made.name, "%s", json_text_at(node->json, "name"));
    snprintf(made.lens_name, sizeof made.lens_name, "%s", json_text_at(lens->json, "name"));
    if (!made.lens_name[0])
        snprintf(made.lens_name, sizeof made.lens_name, "cameras[%u]", lens->index);
    return LIST_ADD(d->cameras, made) || FAIL_MEMORY(d->problem);
}

bool gltf_read_cameras(gltf *g) {
    bool ok = true;
    for (uint32_t n = 0; ok && g->counts[GLTF_CAMERAS] && n < g->counts[GLTF_NODES]; n++) {
        const gltf_item *node = &g->items[GLTF_NODES][n];
        gltf_item *lens = NULL;
        ok = (!g->nodes[n].in_scene || gltf_follow(g, node->json, "camera", GLTF_CAMERAS, &lens)) &&
             (!lens || add_camera(g, node, lens));
    }
    return ok;
}
