#include "support/shots.h"

#include "support/sandbox.h"
#include "support/testing.h"

image take_shot(const char *format, ...) {
    char flags[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(flags, sizeof flags, format, values);
    va_end(values);
    shell_ok("lodbench shot %s -o shot.png", flags);
    return load_picture("shot.png");
}

image load_picture(const char *path) {
    image picture;
    problem p;
    require(image_load(path, &picture, &p), "%s", p.message);
    return picture;
}

const uint8_t *color_at(const image *picture, double x, double y) {
    return picture->pixels[(size_t)(y * picture->height) * picture->width + (size_t)(x * picture->width)].rgb;
}

size_t pixels_off(const image *a, const image *b, int tolerance) {
    assert_true(a->width == b->width && a->height == b->height);
    size_t count = 0;
    for (size_t i = 0; i < (size_t)a->width * a->height; i++) {
        const uint8_t *x = a->pixels[i].rgb, *y = b->pixels[i].rgb;
        count += abs(x[0] - y[0]) > tolerance || abs(x[1] - y[1]) > tolerance || abs(x[2] - y[2]) > tolerance;
    }
    return count;
}
