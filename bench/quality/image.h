/* Pictures in 8-bit sRGB, and their files. */
#ifndef QUALITY_IMAGE_H
#define QUALITY_IMAGE_H

#include "base/problem.h"

typedef struct pixel {
    uint8_t rgb[3], opaque; /* The last is always 255. */
} pixel;

typedef struct image {
    pixel *pixels; /* Top row first. */
    uint32_t width, height;
} image;

bool image_create(uint32_t width, uint32_t height, image *picture, problem *p);
void image_destroy(image *picture);

/* PNG, JPEG and the other formats of stb_image. Alpha is ignored. */
bool image_load(const char *path, image *picture, problem *p);
bool image_save_png(const char *path, const image *picture, problem *p);

/* Fills a picture with the means of blocks of a larger one, whose sides are multiples of its own. */
void image_shrink(const image *from, bool in_linear_light, image *to);

/* Makes one picture of several of one size, from left to right, with each pixel enlarged to a square. */
bool image_join(const image *pictures, uint32_t count, uint32_t enlargement, image *joined, problem *p);

/* Over the three colour channels of two pictures of one size, in dB. Infinite if they are equal. */
double image_psnr(const image *a, const image *b);

#endif
