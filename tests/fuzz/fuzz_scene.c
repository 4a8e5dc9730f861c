/* Scene files, as far as laying out their objects. */
#include <stdlib.h>
#include <string.h>

#include "scene/layout.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // NOLINT(readability-identifier-naming): libFuzzer's.

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    scene s = {0};
    layout l = {0};
    problem p;
    if (text && scene_parse("fuzz.json", text, &s, &p) && s.contents.objects < 2000 && layout_create(&s, 2, 1, &l, &p))
        for (uint32_t frame = 0; frame < 3; frame++)
            route_camera(&s.route, frame, 3);
    layout_destroy(&l);
    scene_destroy(&s);
    free(text);
    return 0;
}
