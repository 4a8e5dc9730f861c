/* What the viewer saves: screenshots, and flights as scene files. A failure is a message, and the viewer goes on. */
#include <math.h>
#include <stdlib.h>

#include "platform/clock.h"
#include "platform/folders.h"
#include "platform/home.h"
#include "viewer/viewer.h"

#define KEY_SECONDS 0.25   /* Between a flight's keys. */
#define TARGET_DISTANCE 10 /* In seconds of flight; only the direction matters. */

static bool next_path(const viewer *v, const char *stem, const char *ending, char path[PATH_SIZE], problem *p) {
    bool ok = folder_make(v->def.folder, p);
    for (unsigned number = 1; ok && (number == 1 || path_exists(path)); number++) {
        char name[64];
        snprintf(name, sizeof name, "lodbench-%s-%u%s", stem, number, ending);
        ok = path_join(path, v->def.folder, name, p);
    }
    return ok;
}

static void announce(viewer *v, bool saved, const char *path, const problem *p) {
    if (saved)
        json_array_append_new(v->def.saved, json_path(path));
    viewer_say(v, "%s %s", saved ? "Saved" : "Not saved:", saved ? path : p->message);
}

void viewer_save_screenshot(viewer *v) {
    char path[PATH_SIZE];
    image picture = {0};
    problem p;
    announce(v,
             next_path(v, "shot", ".png", path, &p) && render_target_read(&v->screen, &picture, &p) &&
                 image_save_png(path, &picture, &p),
             path, &p);
    image_destroy(&picture);
}

static void add_key(viewer *v) {
    const float *eye = v->camera.eye, *forward = v->camera.forward,
                reach = fminf(fmaxf(TARGET_DISTANCE * v->speed, 1), 1000);
    json_array_append_new(v->flight, json_pack("{s[fff] s[fff]}", "eye", eye[0], eye[1], eye[2], "target",
                                               eye[0] + reach * forward[0], eye[1] + reach * forward[1],
                                               eye[2] + reach * forward[2]));
}

/* A route's spans take equal times, so a slow frame repeats its key. */
void viewer_follow_flight(viewer *v) {
    while (v->flight && (double)json_array_size(v->flight) * KEY_SECONDS <= clock_seconds_since(v->flight_start_ns))
        add_key(v);
}

static json_t *whole_path(const char *path) {
    char whole[PATH_SIZE];
    if (!path_resolve(path, whole))
        return json_path(path);
    home_abbreviate(whole);
    return json_path(whole);
}

/* The copy is in another folder than the scene, so the paths of its models, level and height map are made whole. */
static void anchor_paths(const scene *s, json_t *copy) {
    if (s->ground.map_path)
        json_object_set_new(json_object_get(copy, "ground"), "height_map", whole_path(s->ground.map_path));
    const double *origin = s->level.origin;
    if (s->level.path)
        json_object_set_new(
            copy, "level",
            json_pack("{so s[fff]}", "file", whole_path(s->level.path), "origin", origin[0], origin[1], origin[2]));
    for (const scene_mesh *mesh = s->meshes; mesh < s->meshes + s->first_level_mesh; mesh++) {
        json_t *entry = json_object_get(json_object_get(copy, "meshes"), mesh->name);
        for (uint32_t i = 0; i < mesh->file.path_count; i++) {
            json_t *path = whole_path(mesh->file.paths[i]);
            if (i == 0)
                json_object_set_new(entry, "file", path);
            else
                json_array_set_new(json_object_get(entry, "lods"), i - 1, path);
        }
    }
}

static bool save_flight(const viewer *v, char path[PATH_SIZE], problem *p) {
    const scene *s = v->def.stages->def.world->scene;
    json_t *copy = json_deep_copy(s->doc.root);
    anchor_paths(s, copy);
    json_object_del(copy, "$schema");
    json_object_set_new(copy, "camera",
                        json_pack("{sf sf sb sO}", "fov", s->route.fov_degrees, "near", s->route.near_distance,
                                  "closed", false, "route", v->flight));
    json_object_set_new(copy, "copies", json_integer(v->def.stages->def.world->copies));
    json_object_set_new(copy, "frames",
                        json_integer((json_int_t)fmin(
                            (double)json_array_size(v->flight) * KEY_SECONDS * SCENE_FRAME_RATE, SCENE_MAX_FRAMES)));
    output out;
    bool ok = (copy || FAIL_MEMORY(p)) && next_path(v, "flight", ".json", path, p) && output_open(path, &out, p);
    if (ok)
        json_write(copy, out.file);
    json_decref(copy);
    return ok && output_commit(&out, p);
}

void viewer_toggle_flight(viewer *v) {
    if (!v->flight) {
        v->flight = json_array();
        v->flight_start_ns = clock_ns();
        add_key(v);
        return;
    }
    char path[PATH_SIZE];
    problem p;
    add_key(v);
    announce(v, save_flight(v, path, &p), path, &p);
    json_decref(v->flight);
    v->flight = NULL;
}
