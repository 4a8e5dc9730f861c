/* The methods' colours, chosen so that colour-blind readers can tell them apart. */
#ifndef REPORT_PALETTE_H
#define REPORT_PALETTE_H

#include "base/json.h"

#define CHART_COLORS 10u

/* 0xRRGGBB of a colour below CHART_COLORS, for a light background or a dark one. */
uint32_t palette_rgb(size_t color, bool dark);

/* The colour of one of a list of objects with "name" and "label". None repeats among the first CHART_COLORS. */
size_t palette_color(const json_t *methods, const char *label);

#endif
