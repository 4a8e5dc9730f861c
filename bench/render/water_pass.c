#include "render/water_pass.h"

bool water_pass_create(const water_pass_def *def, water_pass **pass, problem *p) {
    (void)def;
    *pass = NULL;
    return FAIL(p, STATUS_BAD_INPUT, "water cannot be drawn yet");
}

void water_pass_destroy(water_pass *pass) {
    (void)pass;
}

bool water_pass_resize(water_pass *pass, const render_target *target, problem *p) {
    (void)pass;
    (void)target;
    (void)p;
    return true;
}

void water_pass_draw(water_pass *pass, const water_frame *frame) {
    (void)pass;
    (void)frame;
}
