#include "run/change_pictures.h"

#include <string.h>

#include "io/notes.h"
#include "platform/machine.h"
#include "quality/flip.h"

enum {
    FULL,
    METHOD,
    ROWS
};

typedef struct change {
    image before[ROWS], after[ROWS]; /* The first are all zeros unless the baseline has both. */
    uint32_t frame;
} change;

static void destroy_rows(image rows[ROWS]) {
    for (int row = 0; row < ROWS; row++)
        image_destroy(&rows[row]);
}

/* A picture that is damaged, or of another size, is as good as none. */
static bool load_before(const baseline *stored, const image_quality *quality, change *c) {
    const run_settings *settings = &stored->summary.settings;
    const char *const names[ROWS] = {quality->images.reference, quality->images.method};
    bool ok = quality->worst_frame < settings->frames;
    char path[PATH_SIZE];
    for (int row = 0; ok && row < ROWS; row++)
        ok = baseline_find_picture(stored, names[row], path) && image_load(path, &c->before[row], &(problem){0}) &&
             c->before[row].width == settings->size[0] && c->before[row].height == settings->size[1];
    if (!ok)
        destroy_rows(c->before);
    return ok;
}

static bool draw(stage *s, uint32_t frame, image *picture, problem *p) {
    if (!stage_rewind(s, p) || !stage_seek(s, frame, p))
        return false;
    stage_draw(s);
    return renderer_read(s->def.renderer, picture, p);
}

static bool save(const change *c, const char *path, problem *p) {
    const size_t width = c->after->width, height = c->after->height, columns = c->before->pixels ? 2 : 1;
    image sheet;
    if (!image_create((uint32_t)(columns * width), (uint32_t)(ROWS * height), &sheet, p))
        return false;
    for (size_t y = 0; y < ROWS * height; y++)
        for (size_t column = 0; column < columns; column++)
            memcpy(&sheet.pixels[y * sheet.width + column * width],
                   &(column + 1 < columns ? c->before : c->after)[y / height].pixels[y % height * width],
                   width * sizeof(pixel));
    const bool ok = image_save_png(path, &sheet, p);
    image_destroy(&sheet);
    return ok;
}

/* Raises *look to the FLIP between the full meshes before and after. */
static bool save_for_method(session *s, uint32_t index, change *c, const char *path, double *look, problem *p) {
    stage *full = session_reference(s, p);
    flip_score score = {0};
    const bool ok = full && renderer_judge(&s->renderer, s->config.settings.samples, p) &&
                    draw(full, c->frame, &c->after[FULL], p) &&
                    draw(&s->stages[index], c->frame, &c->after[METHOD], p) && save(c, path, p) &&
                    (!c->before->pixels ||
                     flip_compare(&(flip_def){c->before, c->after, NULL, machine_parallel(), NULL}, &score, p));
    *look = c->before->pixels ? fmax(*look, score.mean) : *look;
    destroy_rows(c->before);
    destroy_rows(c->after);
    return ok;
}

bool change_pictures_save(session *s, const baseline *stored, const run_outcome *run, json_t *paths, json_t *notes,
                          problem *p) {
    const method_list *old = &stored->summary.methods;
    double look = -1;
    for (uint32_t m = 0; m < run->summary.methods.count; m++) {
        const method_summary *now = &run->summary.methods.items[m];
        change c = {.frame = method_has_quality(now) ? (uint32_t)now->quality.worst_frame : 0};
        const bool has_before = m < old->count && load_before(stored, &old->items[m].quality, &c);
        c.frame = has_before ? (uint32_t)old->items[m].quality.worst_frame : c.frame;
        char name[64], path[PATH_SIZE];
        snprintf(name, sizeof name, "change-%u-%.30s.png", m + 1, s->specs.specs[m].is_plugin ? "plugin" : now->name);
        if (!path_join(path, run->folder, name, p)) {
            destroy_rows(c.before);
            return false;
        }
        if (!save_for_method(s, m, &c, path, &look, p))
            return false;
        json_array_append_new(paths, json_path(path));
        notes_add(notes, "%s shows frame %u %s, in full above and under %s below.",
                  json_string_value(json_array_get(paths, m)), c.frame,
                  has_before ? "before (left) and after the change" : "as it is now, since the baseline has no picture",
                  now->label);
    }
    if (look > 0 && summary_same_route(&stored->summary, &run->summary))
        notes_add(notes,
                  "The full meshes themselves look different, by a mean FLIP of up to %.2g in those frames. That is "
                  "not gated.",
                  look);
    return true;
}
