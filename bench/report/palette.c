#include "report/palette.h"

#include <string.h>

#include "results/series.h"

/* Most of the light ones are Okabe and Ito's. The dark ones keep their hues. Within each set, any two are at least 16
 * apart in CIELAB, also under the three dichromacies as Machado et al. (2009) simulate them. */
static const struct {
    const char *method;
    uint32_t light, dark;
} palette[CHART_COLORS] = {{"dlod", 0x0072b2, 0x5598c7},   {"collapse", 0xd55e00, 0xdb5f08},
                           {"remesh", 0x009e73, 0x1ffdb6}, {"fixed", 0xcc79a7, 0xa45b81},
                           {"full", 0x555555, 0xadadad},   {"cluster", 0x9a42ee, 0xa060e0},
                           {NULL, 0x56b4e9, 0x9eddf8},     {NULL, 0xe69f00, 0xffc033},
                           {NULL, 0x00500e, 0x5c874a},     {NULL, 0xacb167, 0xe6e17f}};

enum {
    FIRST_SPARE = 6
};

uint32_t palette_rgb(size_t color, bool dark) {
    return dark ? palette[color].dark : palette[color].light;
}

static bool is_named(const json_t *method, const char *wanted) {
    const char *name = json_text_at(method, "name");
    return strcmp(strcmp(name, "clod") == 0 ? "collapse" : name, wanted) == 0;
}

/* A built-in method keeps its colour in every chart; its entry without options has the first claim. SIZE_MAX if the
 * colour is free. */
static size_t find_owner(const json_t *methods, size_t color) {
    size_t index, first = SIZE_MAX;
    const json_t *method;
    json_array_foreach (methods, index, method) {
        if (!palette[color].method || !is_named(method, palette[color].method))
            continue;
        if (strcmp(json_text_at(method, "name"), json_text_at(method, "label")) == 0)
            return index;
        first = first < index ? first : index;
    }
    return first;
}

size_t palette_color(const json_t *methods, const char *label) {
    size_t own = methods_find(methods, label), place = own, free_colors[CHART_COLORS], free_count = 0;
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
