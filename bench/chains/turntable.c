#include "chains/turntable.h"

#include "base/mesh_transform.h"
#include "mesh/mesh.h"
#include "platform/machine.h"
#include "quality/flip.h"
#include "stage/atlas_upload.h"

#define GOLDEN_ANGLE 2.399963
#define NO_HAZE 1e9f
enum {
    SAMPLES = 4,
    MARGIN = 4, /* Pixels round the model, over which FLIP spreads. */
    SHEET_SIDE = 256
};

bool turntable_create(const viewing *v, turntable *t, problem *p) {
    *t = (turntable){.viewing = *v,
                     .environment = environment_default(),
                     .object.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}},
                     .tint = {{255, 255, 255, 255}},
                     .layout = {.objects = &t->object, .tints = &t->tint, .count = 1},
                     .geometry.meter = &t->meter};
    vec_store(vec_normalize(vec_load(t->environment.sun_direction), (vec){0}), t->environment.sun_direction);
    t->environment.haze_distance = NO_HAZE;
    t->environment.without_plane = 1;
    lod_vertex corners[3] = {{.position = {1, 0, 0}}, {.position = {0, 1, 0}}, {.position = {0, 0, 1}}};
    const lod_model_def def = {.mesh = &(lod_mesh){corners, (uint32_t[]){0, 1, 2}, 3, 3}};
    return scene_materials_create(&t->materials, p) && check_lod(lod_model_create(&def, &t->model, NULL), NULL, p);
}

bool turntable_open(turntable *t, const context *gl, problem *p) {
    const renderer_def def = {.context = gl,
                              .environment = &t->environment,
                              .layout = &t->layout,
                              .scene_materials = &t->materials,
                              .width = 1,
                              .height = 1,
                              .instancing = true,
                              .models = (const lod_model *const *)&t->model};
    return renderer_create(&def, &t->renderer, p) && check_lod(geometry_buffers_reserve(&t->geometry, 1, 1), NULL, p);
}

void turntable_destroy(turntable *t) {
    if (t->renderer.def.context)
        geometry_buffers_destroy(&t->geometry);
    renderer_destroy(&t->renderer);
    scene_materials_destroy(&t->materials);
    lod_model_destroy(t->model);
    *t = (turntable){0};
}

static bool place_copies(const exhibit_part *part, lod_sphere frame, lod_mesh *all) {
    const uint32_t copies = part->place_count ? (uint32_t)part->place_count : 1;
    lod_mesh one;
    bool ok = lod_mesh_copy(NULL, &part->geometry.mesh, &one) == LOD_OK &&
              (!part->rig || rig_pose_mesh(part->rig, NULL, 0, &one)) &&
              lod_mesh_create(NULL, copies * one.vertex_count, copies * one.index_count, all) == LOD_OK;
    for (uint32_t copy = 0; ok && copy < copies; copy++) {
        affine place = part->place_count ? part->places[copy] : AFFINE_IDENTITY;
        affine_then(&place, affine_moving(vec_scale(vec_load(frame.center), -1)));
        affine_then(&place, affine_scaling(1.0 / frame.radius));
        lod_mesh own = {all->vertices + copy * one.vertex_count, all->indices + copy * one.index_count,
                        one.vertex_count, one.index_count};
        for (uint32_t v = 0; v < one.vertex_count; v++) {
            own.vertices[v] = one.vertices[v];
            own.vertices[v].binding = 0;
        }
        for (uint32_t i = 0; i < one.index_count; i++)
            own.indices[i] = copy * one.vertex_count + one.indices[i];
        mesh_transform(&own, &place);
    }
    lod_mesh_destroy(NULL, &one);
    return ok && lod_mesh_sort_by_material(NULL, all) == LOD_OK;
}

bool exhibit_add(turntable *t, const exhibit_part *part, lod_sphere frame, exhibit *e, problem *p) {
    const lod_atlas *atlas = part->geometry.atlas;
    lod_mesh all = {0};
    lod_draw draw = {.instance_count = 1};
    bool ok = (place_copies(part, frame, &all) || FAIL_MEMORY(p)) &&
              check_lod(geometry_buffers_add(&t->geometry, &(lod_geometry){.mesh = all}, &draw.geometry), NULL, p) &&
              (!atlas || atlas_upload(atlas, &t->renderer, &t->geometry, draw.geometry, p));
    for (; ok && draw.first_index < all.index_count; draw.first_index += draw.index_count) {
        draw.index_count = lod_mesh_material_run(&all, draw.first_index);
        draw.material =
            atlas ? atlas->draw_material : part->first_material + all.vertices[all.indices[draw.first_index]].material;
        ok = LIST_ADD(e->draws, draw) || FAIL_MEMORY(p);
    }
    lod_mesh_destroy(NULL, &all);
    return ok;
}

void exhibit_destroy(turntable *t, exhibit *e) {
    for (size_t i = 0; i < e->draws.count; i++)
        if (e->draws.items[i].first_index == 0)
            geometry_buffers_retire(&t->geometry, e->draws.items[i].geometry);
    free(e->draws.items);
    *e = (exhibit){0};
}

static double side_for(const turntable *t, double distance) {
    return ceil(2 * viewing_focal_length(&t->viewing) / sqrt(greater(distance * distance - 1, 1e-6))) + 2 * MARGIN;
}

turntable_view turntable_view_at(const turntable *t, double distance, uint32_t index, bool all_sides) {
    const double share = fmod(0.7 + 0.7548777 * index, 1), rise = all_sides ? 1.8 * share - 0.9 : 0.05 + 0.5 * share,
                 turn = 0.5 + GOLDEN_ANGLE * index, across = sqrt(1 - rise * rise);
    return (turntable_view){.from = {across * sin(turn), rise, across * cos(turn)},
                            .distance = distance,
                            .side = (uint32_t)lesser(side_for(t, distance), TURNTABLE_MAX_SIDE)};
}

turntable_view turntable_view_whole(const turntable *t, double distance, uint32_t max_side) {
    turntable_view view = turntable_view_at(t, greater(distance, TURNTABLE_NEAREST), 0, false);
    view.side = (uint32_t)lesser(side_for(t, view.distance), greater(lesser(max_side, t->viewing.height), 2 * MARGIN));
    return view;
}

static camera camera_for(const turntable *t, const turntable_view *view) {
    const vec right = vec_normalize(vec_cross((vec){0, 1, 0}, view->from), (vec){1, 0, 0});
    camera c = {.fov_y = (float)(2 * atan(view->side / (2 * viewing_focal_length(&t->viewing)))),
                .near_distance = (float)(view->distance / 100)};
    vec_store(vec_add(view->target, vec_scale(view->from, view->distance)), c.eye);
    vec_store(vec_scale(view->from, -1), c.forward);
    vec_store(right, c.right);
    vec_store(vec_cross(view->from, right), c.up);
    return c;
}

bool turntable_draw(turntable *t, const exhibit *e, const turntable_view *view, image *picture, double *covered,
                    problem *p) {
    renderer *r = &t->renderer;
    const camera c = camera_for(t, view);
    const lod_draw_list list = {e->draws.items, &(lod_instance){0}, (uint32_t)e->draws.count, 1, 0};
    static const shadow_lists no_shadows;
    const drawing d = {&c, &t->layout, &t->geometry, &list, &no_shadows, {0, 0, 0}};
    const bool resizes = r->def.width != view->side || !r->judges;
    image_destroy(picture);
    if ((resizes && (!renderer_resize(r, view->side, view->side, p) || !renderer_judge(r, SAMPLES, p))) ||
        !renderer_show(r, view->shown, p) || !renderer_fit(r, &d, p))
        return false;
    renderer_draw(r, &d);
    if (!renderer_read(r, picture, p))
        return false;
    if (covered)
        *covered = (double)r->covered_pixels / (255.0 * r->samples[0] * r->samples[1]);
    return true;
}

bool turntable_compare(turntable *t, const exhibit *pair[2], const turntable_view *view, image *sheet, problem *p) {
    image pictures[3] = {{0}};
    bool ok = turntable_draw(t, pair[0], view, &pictures[0], NULL, p) &&
              turntable_draw(t, pair[1], view, &pictures[1], NULL, p) &&
              flip_compare(&(flip_def){&pictures[0], &pictures[1], &pictures[2], machine_parallel(), NULL},
                           &(flip_score){0}, p) &&
              image_join(pictures, COUNT_OF(pictures), (SHEET_SIDE + view->side - 1) / view->side, sheet, p);
    for (size_t i = 0; i < COUNT_OF(pictures); i++)
        image_destroy(&pictures[i]);
    return ok;
}
