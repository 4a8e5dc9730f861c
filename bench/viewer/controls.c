/* The keyboard and the mouse. Flight goes by the keys' places, so WASD is the same shape on any layout. */
#include <SDL.h>
#include <cglm/cglm.h>

#include "viewer/viewer.h"

#define RADIANS_A_PIXEL 0.004f
#define MAX_PITCH 1.55f
#define ERROR_STEP 1.41421356f
#define MIN_PIXEL_ERROR 0.06f /* Below this it goes to 0. */
enum {
    DIVIDER_GRIP = 10 /* Pixels either side. */
};

/* Pairs of bits, against and along: right, up and forward. */
static uint32_t direction_of(SDL_Scancode key) {
    static const SDL_Scancode keys[][2] = {{SDL_SCANCODE_A, SDL_SCANCODE_LEFT}, {SDL_SCANCODE_D, SDL_SCANCODE_RIGHT},
                                           {SDL_SCANCODE_Q, SDL_SCANCODE_Q},    {SDL_SCANCODE_E, SDL_SCANCODE_E},
                                           {SDL_SCANCODE_S, SDL_SCANCODE_DOWN}, {SDL_SCANCODE_W, SDL_SCANCODE_UP}};
    for (uint32_t i = 0; i < COUNT_OF(keys); i++)
        if (key == keys[i][0] || key == keys[i][1])
            return 1u << i;
    return 0;
}

static void forget_lists(viewer *v, bool times_too) {
    for (int i = 0; i < 2; i++) {
        v->sides[i].current = false;
        v->sides[i].count = times_too ? 0 : v->sides[i].count;
    }
}

static void leave_route(viewer *v) {
    v->on_route = v->playing = false;
}

static void go_to_frame(viewer *v, int64_t frame) {
    int64_t frames = v->def.stages->frames;
    v->frame = (uint32_t)((frame % frames + frames) % frames);
    v->on_route = true;
}

/* The two sides never share a stage while there are two to have. */
static void choose_method(viewer *v, int side, uint32_t index) {
    if (index >= v->def.stage_count)
        return;
    if (v->sides[!side].stage == index)
        v->sides[!side].stage = v->sides[side].stage;
    v->sides[side].stage = index;
    forget_lists(v, true);
}

static void next_method(viewer *v, int side) {
    uint32_t count = v->def.stage_count, index = (v->sides[side].stage + 1) % count;
    choose_method(v, side, v->split && count > 2 && index == v->sides[!side].stage ? (index + 1) % count : index);
}

/* Every method's at once, so that those matched by their specs stay in proportion. */
static void scale_pixel_error(viewer *v, float factor) {
    for (stage *s = v->def.stages; s < v->def.stages + v->def.stage_count; s++) {
        float scaled = s->pixel_error == 0 && factor > 1 ? 0.0625f : s->pixel_error * factor;
        float nearest = exp2f(roundf(log2f(scaled))); /* Two steps are exactly a doubling. */
        scaled = fabsf(scaled / nearest - 1) < 1e-5f ? nearest : scaled;
        s->pixel_error = scaled < MIN_PIXEL_ERROR ? 0 : fminf(scaled, SETTINGS_MAX_PIXEL_ERROR);
    }
    forget_lists(v, true);
}

static void toggle_freeze(viewer *v) {
    v->frozen = !v->frozen;
    v->frozen_camera = v->camera;
    if (!v->frozen)
        forget_lists(v, false);
}

static void press_route_key(viewer *v, SDL_Keycode key) {
    int64_t leap = (v->def.stages->frames + 19) / 20;
    if (key == SDLK_SPACE) {
        v->playing = !v->playing;
        v->on_route = true;
    } else if (key == SDLK_COMMA || key == SDLK_PERIOD) {
        v->playing = false;
        go_to_frame(v, (int64_t)v->frame + (key == SDLK_COMMA ? -1 : 1));
    } else if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN || key == SDLK_HOME) {
        go_to_frame(v, key == SDLK_HOME ? 0 : v->frame + (key == SDLK_PAGEUP ? -leap : leap));
    }
}

static void press_key(viewer *v, SDL_Keysym key) {
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9) {
        choose_method(v, (key.mod & KMOD_SHIFT) != 0, key.scancode - SDL_SCANCODE_1);
        return;
    }
    switch (key.sym) {
    case SDLK_ESCAPE:
        v->quitting = true;
        break;
    case SDLK_m:
    case SDLK_n:
        next_method(v, key.sym == SDLK_n);
        break;
    case SDLK_v:
        v->split = !v->split && v->def.stage_count > 1;
        v->sides[1].current = false;
        if (v->def.stage_count == 1)
            viewer_say(v, "Two sides need two methods: --methods A,B");
        break;
    case SDLK_EQUALS:
    case SDLK_PLUS:
    case SDLK_KP_PLUS:
        scale_pixel_error(v, ERROR_STEP);
        break;
    case SDLK_MINUS:
    case SDLK_KP_MINUS:
        scale_pixel_error(v, 1 / ERROR_STEP);
        break;
    case SDLK_l:
        v->wireframe = !v->wireframe;
        v->sides[0].count = v->sides[1].count = 0;
        break;
    case SDLK_c:
        v->coloring = (v->coloring + 1) % COLORINGS;
        forget_lists(v, true);
        break;
    case SDLK_f:
        toggle_freeze(v);
        break;
    case SDLK_p:
        v->wants_screenshot = true;
        break;
    case SDLK_r:
        viewer_toggle_flight(v);
        break;
    case SDLK_h:
        v->shows_overlay = !v->shows_overlay;
        break;
    default:
        press_route_key(v, key.sym);
    }
}

static void turn(camera *c, float right_px, float down_px) {
    float yaw = atan2f(c->forward[0], -c->forward[2]) + right_px * RADIANS_A_PIXEL;
    float pitch = glm_clamp(asinf(glm_clamp(c->forward[1], -1, 1)) - down_px * RADIANS_A_PIXEL, -MAX_PITCH, MAX_PITCH);
    glm_vec3_copy((vec3){sinf(yaw) * cosf(pitch), sinf(pitch), -cosf(yaw) * cosf(pitch)}, c->forward);
    glm_vec3_copy((vec3){cosf(yaw), 0, sinf(yaw)}, c->right);
    glm_vec3_cross(c->right, c->forward, c->up);
}

/* Events are in the window's own units, which need not be pixels. */
static void move_mouse(viewer *v, const SDL_Event *event) {
    int width, height;
    SDL_GetWindowSize(v->renderer->def.context->window, &width, &height);
    bool pressed = event->type == SDL_MOUSEBUTTONDOWN;
    int x = pressed ? event->button.x : event->motion.x;
    if (pressed && v->shows_overlay && event->button.y >= height - VIEWER_SCRUB_HEIGHT)
        v->drag = DRAG_ROUTE;
    else if (pressed)
        v->drag = v->split && fabsf((float)x - v->divider * (float)width) <= DIVIDER_GRIP ? DRAG_DIVIDER : DRAG_LOOK;
    float share = glm_clamp_zo((float)x / (float)width);
    if (v->drag == DRAG_ROUTE) {
        v->playing = false;
        go_to_frame(v, lround((double)share * (v->def.stages->frames - 1)));
    } else if (v->drag == DRAG_DIVIDER) {
        v->divider = share;
    } else if (v->drag == DRAG_LOOK && !pressed) {
        leave_route(v);
        turn(&v->camera, (float)event->motion.xrel, (float)event->motion.yrel);
    }
}

static void handle(viewer *v, const SDL_Event *event) {
    uint32_t direction =
        event->type == SDL_KEYDOWN || event->type == SDL_KEYUP ? direction_of(event->key.keysym.scancode) : 0;
    switch (event->type) {
    case SDL_QUIT:
        v->quitting = true;
        break;
    case SDL_KEYUP:
        v->held &= ~direction;
        break;
    case SDL_KEYDOWN:
        v->held |= direction;
        v->tapped |= direction;
        /* Holding a key down steps on along the route, but does not flicker a switch. */
        if (!direction && !event->key.repeat)
            press_key(v, event->key.keysym);
        else if (!direction && event->key.keysym.sym != SDLK_SPACE)
            press_route_key(v, event->key.keysym.sym);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEMOTION:
        move_mouse(v, event);
        break;
    case SDL_MOUSEBUTTONUP:
        v->drag = DRAG_NOTHING;
        break;
    case SDL_MOUSEWHEEL:
        v->speed = glm_clamp(v->speed * powf(1.25f, (float)event->wheel.y), 1e-4f, 1e6f);
        break;
    case SDL_DROPFILE:
        snprintf(v->dropped, sizeof v->dropped, "%s", event->drop.file);
        SDL_free(event->drop.file);
        break;
    default:
        break;
    }
}

void viewer_take_input(viewer *v, double seconds) {
    /* A screenshot, or a freeze, is of the picture that the keys before it made and no later one's. */
    bool moved = false;
    for (SDL_Event event; !v->wants_screenshot && !moved && SDL_PollEvent(&event);) {
        uint32_t frame = v->frame;
        bool frozen = v->frozen;
        handle(v, &event);
        moved =
            event.type == SDL_KEYDOWN && !event.key.repeat && (v->frame != frame || v->frozen != frozen || v->tapped);
    }
    uint32_t directions = v->held | v->tapped;
    v->tapped = 0;
    if (!directions)
        return;
    leave_route(v);
    float step = v->speed * (float)seconds * (SDL_GetModState() & KMOD_SHIFT ? 4.0f : 1.0f);
    float *const axes[3] = {v->camera.right, (vec3){0, 1, 0}, v->camera.forward};
    for (uint32_t axis = 0; axis < 3; axis++)
        glm_vec3_muladds(axes[axis],
                         step * ((float)(directions >> (2 * axis + 1) & 1) - (float)(directions >> 2 * axis & 1)),
                         v->camera.eye);
}
