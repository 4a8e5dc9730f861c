#ifndef REPORT_PNG_H
#define REPORT_PNG_H

#include "base/problem.h"

/* RGB bytes, top row first. */
bool png_write(const char *path, const uint8_t *pixels, uint32_t width, uint32_t height, problem *p);

#endif
