/* The bow drops rings at fixed places along the track. They spread at a third of the boat's speed, and so add up to
 * a V of Kelvin's angle, 19.5 degrees, that bends as the track does. Lengths here and in the shaders are in boats. */
#include "render/water/wake.h"

#include <math.h>

#include <glad/gl.h>

#include "render/gl/programs.h"

#define LENGTH 6.0     /* Of the wake. */
#define BOW 0.45       /* Ahead of the boat's middle. */
#define SIDE 9.0       /* Of the window, which holds every ring however the track bends, */
#define MIDDLE 4.1     /* when its middle is this far along the wake. */
#define FULL_SPEED 0.4 /* In boats a second. A slower boat leaves a fainter wake. */

enum {
    TEXELS = 256,
    RINGS = 64, /* As in wake.vert.glsl. */
    RINGS_LOCATION = 0
};

bool wake_create(wake *k, problem *p) {
    *k = (wake){0};
    return texture_target_size(&k->target, GL_RGBA16F, TEXELS, TEXELS, p) &&
           program_create("wake.vert.glsl", "wake.frag.glsl", "", &k->program, p);
}

void wake_destroy(wake *k) {
    texture_target_destroy(&k->target);
    glDeleteProgram(k->program);
    *k = (wake){0};
}

wake_window wake_draw(const wake *k, const boat *b, double seconds, uint32_t divisor) {
    const water_boat *def = &b->water->boat;
    double bow = seconds * def->speed / def->length + BOW, spacing = LENGTH / RINGS, newest = fmod(bow, spacing);
    double strength = fmin(def->speed / def->length / FULL_SPEED, 1);
    boat_pose middle = boat_track_at(&b->track, (bow - MIDDLE) * def->length);
    float rings[RINGS][4];
    for (int i = 0; i < RINGS; i++) {
        double behind = newest + i * spacing, left = 1 - behind / LENGTH;
        boat_pose pose = boat_track_at(&b->track, (bow - behind) * def->length);
        for (int axis = 0; axis < 2; axis++)
            rings[i][axis] = (float)((pose.place[axis] - middle.place[axis]) / def->length);
        rings[i][2] = (float)behind;
        rings[i][3] = (float)(strength * left * fmin(behind / spacing, 1));
    }
    texture_target_bind(&k->target, divisor);
    glClearBufferfv(GL_COLOR, 0, (const float[]){0, 0, 0, 0});
    glUseProgram(k->program);
    glUniform4fv(RINGS_LOCATION, RINGS, rings[0]);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_TRIANGLES, 0, 6 * RINGS);
    glBlendFunc(GL_ONE, GL_ZERO);
    glDisable(GL_BLEND);
    double side = SIDE * def->length;
    return (wake_window){{middle.place[0] - side / 2, middle.place[1] - side / 2}, (float)side};
}
