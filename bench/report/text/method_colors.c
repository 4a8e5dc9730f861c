#include "report/text/method_colors.h"

#include <assert.h>
#include <string.h>

/* Most of the light ones are Okabe and Ito's. The dark ones keep their hues. Within each set, any two are at least 16
 * apart in CIELAB, also under the three dichromacies as Machado et al. (2009) simulate them. */
static const struct {
    const char *method;
    uint32_t light, dark;
} colors[CHART_COLORS] = {{"dlod", 0x0072b2, 0x5598c7},   {"collapse", 0xd55e00, 0xdb5f08},
                          {"remesh", 0x009e73, 0x1ffdb6}, {"fixed", 0xcc79a7, 0xa45b81},
                          {"full", 0x555555, 0xadadad},   {"cluster", 0x9a42ee, 0xa060e0},
                          {NULL, 0x56b4e9, 0x9eddf8},     {NULL, 0xe69f00, 0xffc033},
                          {NULL, 0x00500e, 0x5c874a},     {NULL, 0xacb167, 0xe6e17f}};

enum {
    FIRST_SPARE = 6
};

uint32_t method_color_rgb(size_t color, bool dark) {
    return dark ? colors[color].dark : colors[color].light;
}

/* A built-in method keeps its colour in every chart; its entry without options has the first claim. SIZE_MAX if the
 * colour is free. */
static size_t find_owner(const method_list *methods, size_t color) {
    size_t first = SIZE_MAX;
    for (size_t index = 0; colors[color].method && index < methods->count; index++) {
        const method_summary *m = &methods->items[index];
        if (strcmp(strcmp(m->name, "clod") == 0 ? "collapse" : m->name, colors[color].method) != 0)
            continue;
        if (strcmp(m->name, m->label) == 0)
            return index;
        first = first < index ? first : index;
    }
    return first;
}

size_t method_color(const method_list *methods, const char *label) {
    assert(methods_find(methods, label));
    size_t own = (size_t)(methods_find(methods, label) - methods->items), place = own, free_colors[CHART_COLORS],
           free_count = 0;
    for (size_t i = 0; i < CHART_COLORS; i++) {
        size_t color = (FIRST_SPARE + i) % CHART_COLORS, owner = find_owner(methods, color);
        if (owner == own)
            return color;
        if (owner == SIZE_MAX)
            free_colors[free_count++] = color;
        place -= owner < own;
    }
    return free_count ? free_colors[place % free_count] : 0;
}
