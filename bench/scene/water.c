#include "scene/water.h"

#include "scene/fields.h"

bool water_read(const reader *root, water *w) {
    reader r;
    if (!read_child(root, "water", JSON_OBJECT, &r))
        return false;
    *w = (water){.present = r.json ? 1 : 0};
    return reader_check_keys(&r, NULL, KEYS("level")) && read_float(&r, "level", ANY_LENGTH, &w->level);
}
