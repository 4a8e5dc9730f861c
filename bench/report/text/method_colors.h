/* The methods' colours, chosen so that colour-blind readers can tell them apart. */
#ifndef REPORT_TEXT_METHOD_COLORS_H
#define REPORT_TEXT_METHOD_COLORS_H

#include "results/summary.h"

#define CHART_COLORS 10u

/* 0xRRGGBB of a colour below CHART_COLORS, for a light background or a dark one. */
uint32_t method_color_rgb(size_t color, bool dark);

/* The colour of the method with this label, which must be in the list. None repeats among the first CHART_COLORS. */
size_t method_color(const method_list *methods, const char *label);

#endif
