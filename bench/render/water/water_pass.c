/* A frame's steps: the boat; the wake; a copy of the picture so far; what the water mirrors; and the surface. */
#include "render/water/water_pass.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <glad/gl.h>

#include "base/embedded.h"
#include "render/gl/programs.h"
#include "render/water/wake.h"
#include "render/water/water_maps.h"

#define RIPPLE_SECONDS 1.6 /* Between two crests. */
#define FLOW_WAVES 3.0     /* How far the fastest river carries its pattern before that starts again. */

enum {
    FIRST_UNIT = 3, /* As in water.glsl. */
    LAYERS = 3,
    STILL_VERTICES = 48, /* As in water.vert.glsl. */
    RIVER_VERTICES = 6,
    MIRROR_DIVISOR = 3 /* The waves blur what is mirrored, so it needs few pixels. */
};

/* As in water.glsl, which says what each is. */
typedef struct water_uniforms {
    float rectangle[4], surface[4], shallow[4], deep[4], phases[4], picture[4], wake_window[4], used[4];
    float layer_axes[LAYERS][4], layer_shifts[LAYERS][4], river_box[4];
} water_uniforms;

struct water_pass {
    const water *water;
    water_maps maps;
    texture_target colors, depths, mirror;
    boat boat;
    wake wake;
    uint32_t mirror_program, still_program, river_program, below_program, vertex_array;
};

static bool has_boat(const water *w) {
    return w->boat.path.count > 0;
}

static bool create_programs(water_pass *pass, const char *lighting, problem *p) {
    const char *shared = embedded_text("water.glsl");
    size_t size = strlen(lighting) + strlen(shared) + 64;
    char *head = malloc(size);
    if (!head)
        return FAIL_MEMORY(p);
    const char *rivers = water_river_count(pass->water) ? "#define RIVERS\n" : "";
    snprintf(head, size, "%s%s%s%s", rivers, lighting, has_boat(pass->water) ? "#define BOAT\n" : "", shared);
    const char *still = head + strlen(rivers);
    bool ok = program_create("water.vert.glsl", "water_mirror.frag.glsl", still, &pass->mirror_program, p) &&
              program_create("water.vert.glsl", "water_above.frag.glsl", still, &pass->still_program, p) &&
              (!*rivers || program_create("water.vert.glsl", "water_above.frag.glsl", head, &pass->river_program, p)) &&
              program_create("sky.vert.glsl", "water_below.frag.glsl", head, &pass->below_program, p);
    free(head);
    return ok;
}

bool water_pass_create(const water_pass_def *def, water_pass **pass, problem *p) {
    water_pass *made = *pass = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(p);
    made->water = def->water;
    glCreateVertexArrays(1, &made->vertex_array);
    return water_maps_create(def->water, def->layout, def->models, &made->maps, p) &&
           create_programs(made, def->defines, p) &&
           (!has_boat(def->water) ||
            (boat_create(def->water, def->defines, &made->boat, p) && wake_create(&made->wake, p)));
}

void water_pass_destroy(water_pass *pass) {
    if (!pass)
        return;
    water_maps_destroy(&pass->maps);
    texture_target_destroy(&pass->colors);
    texture_target_destroy(&pass->depths);
    texture_target_destroy(&pass->mirror);
    boat_destroy(&pass->boat);
    wake_destroy(&pass->wake);
    glDeleteProgram(pass->mirror_program);
    glDeleteProgram(pass->still_program);
    glDeleteProgram(pass->river_program);
    glDeleteProgram(pass->below_program);
    glDeleteVertexArrays(1, &pass->vertex_array);
    free(pass);
}

bool water_pass_resize(water_pass *pass, const render_target *target, problem *p) {
    return texture_target_size(&pass->colors, GL_RGBA8, target->width, target->height, p) &&
           texture_target_size(&pass->depths, GL_DEPTH_COMPONENT32F, target->width, target->height, p) &&
           texture_target_size(&pass->mirror, GL_RGBA8, target_shrunk(target->width, MIRROR_DIVISOR),
                               target_shrunk(target->height, MIRROR_DIVISOR), p);
}

static float fraction(double value) {
    return (float)(value - floor(value));
}

/* The eye's place and the time are folded into each layer's shift in doubles, so that neither wears out a float. */
static void describe_layers(const water *w, const water_frame *frame, water_uniforms *u) {
    /* The map's side in wave lengths, its angle to the wind in radians, and its share of the wind's speed. The last
     * layer is the one that rivers carry. */
    static const double layers[LAYERS][3] = {{23, 0.35, 1}, {7.3, -0.55, 0.7}, {9.1, 1.3, 0}};
    double wind = hypotf(w->wind[0], w->wind[1]), heading = atan2f(w->wind[1], w->wind[0]);
    for (int i = 0; i < LAYERS; i++) {
        double scale = 1 / (layers[i][0] * w->wave_length);
        double x = cos(heading + layers[i][1]), z = sin(heading + layers[i][1]);
        const float *eye = frame->camera->eye;
        u->layer_axes[i][0] = u->layer_axes[i][3] = (float)x;
        u->layer_axes[i][1] = (float)z;
        u->layer_axes[i][2] = (float)-z;
        u->layer_shifts[i][0] = fraction(scale * (x * eye[0] + z * eye[2] - layers[i][2] * wind * frame->seconds));
        u->layer_shifts[i][1] = fraction(scale * (x * eye[2] - z * eye[0]));
        u->layer_shifts[i][2] = (float)scale;
    }
}

static float used_share(uint32_t length, uint32_t divisor) {
    return length ? (float)target_shrunk(length, divisor) / (float)length : 0;
}

static water_uniforms describe(const water_pass *pass, const water_frame *frame, const wake_window *window) {
    const water *w = pass->water;
    const camera *c = frame->camera;
    double carried = FLOW_WAVES * w->wave_length;
    float width = (float)target_shrunk(frame->target->width, frame->divisor),
          height = (float)target_shrunk(frame->target->height, frame->divisor);
    water_uniforms u = {.rectangle = {w->center[0] - c->eye[0] - w->size[0] / 2,
                                      w->center[1] - c->eye[2] - w->size[1] / 2, w->size[0], w->size[1]},
                        .surface = {w->level - c->eye[1], w->wave_length, w->wave_slope, c->near_distance},
                        .shallow = {w->shallow_color[0], w->shallow_color[1], w->shallow_color[2], 1 / w->clarity},
                        .deep = {w->deep_color[0], w->deep_color[1], w->deep_color[2], w->foam_depth},
                        .phases = {fraction(frame->seconds / RIPPLE_SECONDS),
                                   fraction(frame->seconds * pass->maps.top_speed / carried), (float)carried},
                        .picture = {width, height, 1 / width, 1 / height},
                        .wake_window = {(float)(window->corner[0] - c->eye[0]), (float)(window->corner[1] - c->eye[2]),
                                        1 / window->side},
                        .used = {used_share(pass->mirror.width, frame->divisor),
                                 used_share(pass->mirror.height, frame->divisor),
                                 used_share(pass->wake.target.width, frame->divisor)}};
    describe_layers(w, frame, &u);
    memcpy(u.river_box, pass->maps.river_box, sizeof u.river_box);
    return u;
}

static void copy_picture(const water_pass *pass, const water_frame *frame) {
    const render_target *t = frame->target;
    const GLuint copies[2] = {pass->colors.texture, pass->depths.texture};
    for (int i = 0; i < 2; i++)
        glCopyImageSubData(t->attachments[i], GL_RENDERBUFFER, 0, 0, 0, 0, copies[i], GL_TEXTURE_2D, 0, 0, 0, 0,
                           (GLsizei)target_shrunk(t->width, frame->divisor),
                           (GLsizei)target_shrunk(t->height, frame->divisor), 1);
}

static void use(GLuint program, const water_uniforms *u) {
    glUseProgram(program);
    glUniform4fv(0, sizeof *u / sizeof u->rectangle, (const float *)u);
}

/* Leaves the picture's alpha as it is, since that marks what objects cover. */
static void aim_at_picture(const water_frame *frame) {
    render_target_bind_corner(frame->target, frame->divisor);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
}

static void draw_surface(const water_pass *pass, const water_frame *frame, const water_uniforms *u) {
    const GLuint textures[] = {pass->colors.texture, pass->depths.texture, pass->wake.target.texture};
    const GLuint mirror_unit = FIRST_UNIT + WATER_MAPS + COUNT_OF(textures);
    glBindTextures(FIRST_UNIT, WATER_MAPS, pass->maps.textures);
    glBindTextures(FIRST_UNIT + WATER_MAPS, COUNT_OF(textures), textures);
    const float *r = u->rectangle;
    if (u->surface[0] < 0) {
        texture_target_bind(&pass->mirror, frame->divisor);
        glClearBufferfv(GL_COLOR, 0, (const float[]){0, 0, 0, 0});
        use(pass->mirror_program, u);
        glDrawArrays(GL_TRIANGLES, 0, STILL_VERTICES + RIVER_VERTICES);
        aim_at_picture(frame);
        glBindTextureUnit(mirror_unit, pass->mirror.texture);
        use(pass->still_program, u);
        glDrawArrays(GL_TRIANGLES, 0, STILL_VERTICES);
        if (pass->river_program) { /* It takes a third longer, so it covers only the rivers. */
            use(pass->river_program, u);
            glDrawArrays(GL_TRIANGLES, STILL_VERTICES, RIVER_VERTICES);
        }
    } else if (r[0] <= 0 && r[1] <= 0 && r[0] + r[2] >= 0 && r[1] + r[3] >= 0) {
        aim_at_picture(frame);
        use(pass->below_program, u);
        glDisable(GL_DEPTH_TEST);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glEnable(GL_DEPTH_TEST);
    }
    glBindTextures(FIRST_UNIT, (GLsizei)(mirror_unit + 1 - FIRST_UNIT), NULL);
}

void water_pass_draw(water_pass *pass, const water_frame *frame) {
    GLboolean culled = glIsEnabled(GL_CULL_FACE);
    glDisable(GL_CULL_FACE);
    if (has_boat(pass->water)) {
        aim_at_picture(frame);
        boat_draw(&pass->boat, frame->camera, frame->seconds);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    }
    glBindVertexArray(pass->vertex_array);
    wake_window window = {.side = 1};
    if (has_boat(pass->water))
        window = wake_draw(&pass->wake, &pass->boat, frame->seconds, frame->divisor);
    copy_picture(pass, frame);
    water_uniforms u = describe(pass, frame, &window);
    draw_surface(pass, frame, &u);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    render_target_bind_corner(frame->target, frame->divisor);
    if (culled)
        glEnable(GL_CULL_FACE);
}
