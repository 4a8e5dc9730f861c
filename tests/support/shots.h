/* Pictures from `lodbench shot`. */
#ifndef TESTS_SHOTS_H
#define TESTS_SHOTS_H

#include "quality/image.h"

/* With these flags. The caller destroys it. */
PRINTF_LIKE(1) image take_shot(const char *format, ...);

image load_picture(const char *path);

/* x and y run from 0 at the top left to 1. */
const uint8_t *color_at(const image *picture, double x, double y);

/* The pixels in which some channel differs by more than this. */
size_t pixels_off(const image *a, const image *b, int tolerance);

#endif
