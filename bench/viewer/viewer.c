#include "viewer/viewer.h"

#include <stdarg.h>

#include <SDL.h>
#include <cglm/cglm.h>

#include "base/hash.h"
#include "platform/clock.h"
#include "stage/frame_counters.h"
#include "work/work_count.h"

#define PACE_SECONDS (1.0 / 60) /* The route plays one frame at a time, and no faster than this. */

void viewer_say(viewer *v, const char *format, ...) {
    char message[sizeof v->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    text_escape(message, v->message, sizeof v->message);
    v->message_ns = clock_ns();
    inform("%s", v->message);
}

/* An eighth of the route's reach in a second. */
static float flight_speed(const route *r) {
    float reach = glm_vec3_distance(r->keys[0].eye, r->keys[0].target);
    for (uint32_t i = 1; i < r->count; i++)
        reach = fmaxf(reach, glm_vec3_distance(r->keys[0].eye, r->keys[i].eye));
    return reach / 8;
}

bool viewer_create(const viewer_def *def, viewer *v, problem *p) {
    const route *r = &def->stages->def.world->scene->route;
    *v = (viewer){.def = *def,
                  .renderer = def->stages->def.renderer,
                  .shows_overlay = true,
                  .on_route = true,
                  .divider = 0.5f,
                  .speed = flight_speed(r)};
    v->sides[1].stage = def->stage_count > 1;
    v->camera = stage_camera(def->stages, 0);
    v->renderer->keeps_frames = true;
    SDL_SetWindowResizable(v->renderer->def.context->window, SDL_TRUE);
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_EventState(SDL_DROPFILE, SDL_ENABLE);
    return overlay_create(&v->overlay, p);
}

void viewer_destroy(viewer *v) {
    if (v->flight) /* What was flown is not lost by quitting. */
        viewer_toggle_flight(v);
    overlay_destroy(&v->overlay);
    render_target_destroy(&v->screen);
}

static bool follow_window(viewer *v, problem *p) {
    int size[2];
    SDL_GL_GetDrawableSize(v->renderer->def.context->window, &size[0], &size[1]);
    uint32_t width = (uint32_t)glm_max((float)size[0], 1), height = (uint32_t)glm_max((float)size[1], 1);
    if (width == v->screen.width && height == v->screen.height)
        return true;
    for (int i = 0; i < 2; i++)
        v->sides[i] = (viewer_side){.stage = v->sides[i].stage};
    context_follow_size(width, height);
    return renderer_resize(v->renderer, width, height, p) && render_target_size(&v->screen, width, height, p);
}

typedef struct painter {
    const stage *stage;
    uint32_t coloring;
} painter;

/* Detail by octaves of error, which mean the same under every method. The distance policy has only counts to go by. */
static tint paint_instance(const void *user, const lod_draw *draw, const lod_instance *instance) {
    static const tint octaves[] = {{{255, 255, 255, 255}}, {{86, 180, 233, 255}}, {{0, 114, 178, 255}},
                                   {{0, 158, 115, 255}},   {{240, 228, 66, 255}}, {{230, 159, 0, 255}},
                                   {{213, 94, 0, 255}},    {{204, 121, 167, 255}}};
    const painter *how = user;
    if (how->coloring == COLOR_CLUSTERS) {
        uint64_t hash = hash_word(hash_word(draw->geometry, draw->index_count), draw->first_index);
        return (tint){{(uint8_t)(hash | 64), (uint8_t)(hash >> 8 | 64), (uint8_t)(hash >> 16 | 64), 255}};
    }
    const lod_model *model = how->stage->def.world->models[how->stage->layout->objects[instance->object].model];
    double octave = instance->error < 0 ? log2((double)lod_model_mesh(model)->index_count / fmax(draw->index_count, 1))
                    : instance->error > 0 ? 18 + log2((double)instance->error / lod_model_bounds(model).radius)
                                          : 0;
    return octaves[octave < 1 ? 0 : 1 + (size_t)fmin(octave - 1, 1000) % (COUNT_OF(octaves) - 1)];
}

static bool is_painted(const viewer *v) {
    return v->coloring == COLOR_LEVELS || v->coloring == COLOR_CLUSTERS;
}

/* On the route, a frame is reached as a lap reaches it, so hysteresis and fades are as they are when it is timed. The
 * replay that a jump needs is not counted in the frame's time. */
static bool choose_detail(viewer *v, viewer_side *side, int64_t *start_ns, problem *p) {
    stage *s = &v->def.stages[side->stage];
    s->separate_clusters = is_painted(v);
    s->timed = !v->frozen && (v->playing || !v->on_route); /* A still frame waits for its detail. */
    bool was_current = side->current, ok = true;
    side->current = v->on_route || v->frozen;
    if (v->frozen)
        return was_current || stage_select_camera(s, &v->frozen_camera, v->frame, p);
    if (!v->on_route)
        return stage_select_camera(s, &v->camera, v->frame, p);
    if (was_current && s->next_frame == v->frame + 1)
        return true;
    if (!was_current || s->next_frame > v->frame)
        ok = stage_rewind(s, p);
    ok = ok && (s->next_frame == v->frame || stage_seek(s, v->frame - 1, p));
    *start_ns = clock_ns();
    return ok && stage_select(s, v->frame, p);
}

/* In place of the frame that has been drawn and timed. */
static bool show_work(viewer *v, stage *s, problem *p) {
    drawing frame = stage_drawing(s);
    frame.camera = &v->camera;
    image picture = {0};
    const bool ok = work_paint(v->renderer, &frame, (work_view)(v->coloring - COLOR_TRIANGLE_SIZE), &picture, p);
    if (ok)
        render_target_write(&v->renderer->target, &picture);
    image_destroy(&picture);
    return ok;
}

/* Each side draws the whole picture, so that its time is a whole frame's. */
static bool draw_side(viewer *v, viewer_side *side, uint32_t left, uint32_t right, problem *p) {
    stage *s = &v->def.stages[side->stage];
    int64_t start = clock_ns();
    if (!choose_detail(v, side, &start, p))
        return false;
    v->renderer->paint_context = &(painter){s, v->coloring};
    stage_draw_as(s, &v->camera, &s->list);
    v->renderer->paint_context = NULL;
    renderer_wait(v->renderer, 0);
    side->ms[side->count++ % VIEWER_HISTORY] = 1000 * clock_seconds_since(start);
    if (v->coloring >= COLOR_TRIANGLE_SIZE && !show_work(v, s, p))
        return false;
    render_target_copy(&v->renderer->target, &v->screen, left, right);
    return true;
}

static bool draw_frame(viewer *v, problem *p) {
    v->renderer->wireframe = v->wireframe;
    v->renderer->paint = is_painted(v) ? paint_instance : NULL;

    uint32_t width = v->screen.width, divide = v->split ? (uint32_t)(v->divider * (float)width) : width;
    if (!draw_side(v, &v->sides[0], 0, divide, p) || (v->split && !draw_side(v, &v->sides[1], divide, width, p)))
        return false;
    render_target_bind(&v->screen);
    if (v->wants_screenshot)
        viewer_save_screenshot(v);
    v->wants_screenshot = false;
    viewer_draw_hud(v);
    context_present(v->renderer->def.context, v->screen.framebuffer, width, v->screen.height);
    v->frames_drawn++;
    return context_check(p);
}

bool viewer_run(viewer *v, problem *p) {
    const stage *first = v->def.stages;
    v->dropped[0] = '\0';
    for (double seconds = 0; !v->quitting && !v->dropped[0];) {
        int64_t start = clock_ns();
        if (v->playing)
            v->frame = (v->frame + 1) % first->frames;
        viewer_take_input(v, seconds);
        if (v->on_route)
            v->camera = stage_camera(first, v->frame);
        viewer_follow_flight(v);
        if (!interrupt_check(v->def.interrupt, p) || !follow_window(v, p) || !draw_frame(v, p))
            return false;
        SDL_Delay((Uint32)(1000 * fmax(PACE_SECONDS - clock_seconds_since(start), 0)));
        seconds = fmin(clock_seconds_since(start), 0.25);
    }
    return true;
}

json_t *viewer_describe(const viewer *v) {
    static const char *const colorings[COLORINGS] = {"materials", "levels", "clusters", "triangle-size",
                                                     "quad-overdraw"};
    json_t *sides = json_array();
    for (int i = 0; i <= v->split; i++) {
        const stage *s = &v->def.stages[v->sides[i].stage];
        json_array_append_new(sides, json_pack("{ss sf sI}", "method", s->def.spec->label, "pixel_error",
                                               s->pixel_error, "triangles", (json_int_t)stage_triangles(s)));
    }
    const float *eye = v->camera.eye, *forward = v->camera.forward;
    return json_pack("{sI sI sI so? s[fff] s[fff] so sf sb sb ss sO}", "frames_drawn", (json_int_t)v->frames_drawn,
                     "width", (json_int_t)v->screen.width, "height", (json_int_t)v->screen.height, "frame",
                     v->on_route ? json_integer(v->frame) : NULL, "eye", eye[0], eye[1], eye[2], "forward", forward[0],
                     forward[1], forward[2], "sides", sides, "divider", v->divider, "wireframe", v->wireframe, "frozen",
                     v->frozen, "coloring", colorings[v->coloring], "files", v->def.saved);
}
