#include "run/measure/image_quality.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "platform/clock.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "quality/flip.h"
#include "run/measure/popping.h"
#include "stage/frame_counters.h"

/* A method's worst frame so far. */
typedef struct worst_frame {
    image picture, reference;
} worst_frame;

uint32_t image_quality_frame(const quality_pass *pass, uint32_t index) {
    return (uint32_t)((2 * (uint64_t)index + 1) * pass->reference->frames / (2 * (uint64_t)pass->frame_count));
}

static const reference_picture *find_reference(quality_pass *pass, uint32_t index, problem *p) {
    int64_t start = clock_ns();
    const reference_picture *found =
        references_find(pass->references, pass->reference, image_quality_frame(pass, index), p);
    double seconds = clock_seconds_since(start) * pass->frame_count;
    if (found && index == 0 && seconds > 20)
        inform("Drawing %u reference frames under full: estimated time %s. --quality-frames sets how many.",
               pass->frame_count, text_duration(seconds).text);
    return found;
}

typedef struct scored_frame {
    image picture;
    double flip;
} scored_frame;

/* Indices must go up from 0. */
static bool score_frame(const quality_pass *pass, stage *s, uint32_t index, const image *reference, scored_frame *own,
                        problem *p) {
    const mesh_errors *e = &pass->mesh_errors;
    if (!interrupt_check(pass->interrupt, p) || (index == 0 && !stage_rewind(s, p)) ||
        !stage_seek(s, image_quality_frame(pass, index), p))
        return false;
    stage_draw(s);
    flip_score score;
    if (e->errors)
        memset(e->errors, 0, (size_t)reference->width * reference->height * sizeof *e->errors);
    if (!renderer_read(s->def.renderer, &own->picture, p) ||
        !flip_compare(&(flip_def){reference, &own->picture, NULL, machine_parallel(), e->errors}, &score, p))
        return false;
    own->flip = score.mean;
    return true;
}

bool image_quality_flips(quality_pass *pass, stage *s, double *flips, problem *p) {
    scored_frame own = {0};
    bool ok = renderer_judge(s->def.renderer, pass->samples, p);
    for (uint32_t index = 0; ok && index < pass->frame_count; index++) {
        const reference_picture *reference = find_reference(pass, index, p);
        ok = reference && score_frame(pass, s, index, &reference->picture, &own, p);
        flips[index] = own.flip;
    }
    image_destroy(&own.picture);
    return ok && renderer_judge(s->def.renderer, 0, p);
}

bool image_quality_triangles(const quality_pass *pass, stage *s, double *mean, problem *p) {
    *mean = 0;
    bool ok = stage_rewind(s, p);
    for (uint32_t i = 0; ok && i < pass->frame_count; i++) {
        ok = stage_seek(s, image_quality_frame(pass, i), p);
        *mean += (double)(stage_triangles(s) + stage_shadow_triangles(s)) / pass->frame_count;
    }
    return ok;
}

static bool keep_worst_frame(worst_frame *e, image *picture, const image *reference, problem *p) {
    if (!e->reference.pixels && !image_create(reference->width, reference->height, &e->reference, p))
        return false;
    memcpy(e->reference.pixels, reference->pixels, (size_t)reference->width * reference->height * sizeof(pixel));
    image spare = e->picture;
    e->picture = *picture;
    *picture = spare;
    return true;
}

static bool save_worst_frame(const worst_frame *e, const char *folder, const picture_names *names, problem *p) {
    image map = {0};
    const image *pictures[] = {&e->picture, &e->reference, &map};
    const char *const files[] = {names->method, names->reference, names->flip};
    bool ok =
        flip_compare(&(flip_def){&e->reference, &e->picture, &map, machine_parallel(), NULL}, &(flip_score){0}, p);
    char path[PATH_SIZE];
    for (size_t i = 0; ok && i < COUNT_OF(pictures); i++)
        ok = path_join(path, folder, files[i], p) && image_save_png(path, pictures[i], p);
    image_destroy(&map);
    return ok;
}

static bool draw_reference_meshes(quality_pass *pass, uint32_t index, problem *p) {
    return !pass->mesh_errors.sums || (stage_select(pass->reference, image_quality_frame(pass, index), p) &&
                                       mesh_picture_draw(pass->reference, &pass->mesh_errors.reference, p));
}

static bool share_out_error(quality_pass *pass, stage *s, uint32_t method, const image *reference, const image *picture,
                            problem *p) {
    if (!mesh_picture_draw(s, &pass->mesh_errors.own, p))
        return false;
    mesh_errors_add(&pass->mesh_errors, method, reference, picture);
    return true;
}

static bool score_methods(quality_pass *pass, stage *stages, uint32_t count, image_quality *found,
                          worst_frame *worst_frames, problem *p) {
    scored_frame own = {0};
    double covered = 0;
    bool ok = renderer_judge(stages->def.renderer, pass->samples, p);
    for (uint32_t index = 0; ok && index < pass->frame_count; index++) {
        const reference_picture *reference = find_reference(pass, index, p);
        ok = reference && draw_reference_meshes(pass, index, p);
        covered += ok ? (double)reference->covered_pixels : 0;
        for (uint32_t m = 0; ok && m < count; m++) {
            image_quality *q = &found[m];
            ok = score_frame(pass, &stages[m], index, &reference->picture, &own, p);
            double flip = own.flip;
            q->flip_mean += flip / pass->frame_count;
            q->coverage += (double)stages[m].def.renderer->covered_pixels;
            ok = ok && (flip == 0 || !pass->mesh_errors.sums ||
                        share_out_error(pass, &stages[m], m, &reference->picture, &own.picture, p));
            if (ok && (index == 0 || flip > q->flip_max)) {
                q->flip_max = flip;
                q->worst_frame = image_quality_frame(pass, index);
                ok = keep_worst_frame(&worst_frames[m], &own.picture, &reference->picture, p);
            }
        }
    }
    for (image_quality *q = found; q < found + count; q++)
        q->coverage = covered > 0 ? q->coverage / covered : 1;
    image_destroy(&own.picture);
    return ok;
}

/* A search that ends where it began adds the candidate a second time. */
static bool repeats_candidate(const stage *stages, const measurements *all, uint32_t method) {
    return all->searched && method == RESULT_MATCHED &&
           stages[method].pixel_error == stages[RESULT_CANDIDATE].pixel_error;
}

bool image_quality_measure(quality_pass *pass, stage *stages, measurements *all, const char *folder, problem *p) {
    worst_frame worst_frames[RESULT_MAX_METHODS] = {0};
    image_quality found[RESULT_MAX_METHODS] = {0};
    bool ok = score_methods(pass, stages, all->method_count, found, worst_frames, p);
    for (uint32_t m = 0; m < all->method_count; m++) {
        const char *name = all->methods[m].known.name;
        schema_memory *memory = &all->known.memory;
        picture_names names = {schema_keep(memory, json_sprintf("worst-%u-%s.png", m + 1, name)),
                               schema_keep(memory, json_sprintf("worst-%u-%s-reference.png", m + 1, name)),
                               schema_keep(memory, json_sprintf("worst-%u-%s-flip.png", m + 1, name))};
        problem failure;
        if (ok && save_worst_frame(&worst_frames[m], folder, &names, &failure))
            found[m].images = names;
        else if (ok)
            inform("warning: %s", failure.message);
        image_destroy(&worst_frames[m].picture);
        image_destroy(&worst_frames[m].reference);
    }
    popping pops[RESULT_MAX_METHODS];
    for (uint32_t m = 0; ok && m < all->method_count; m++) {
        if (repeats_candidate(stages, all, m))
            pops[m] = pops[RESULT_CANDIDATE];
        else
            ok = popping_measure(&stages[m], &(popping_def){pass->stretches, pass->samples, pass->interrupt}, &pops[m],
                                 p);
    }
    for (uint32_t m = 0; ok && m < all->method_count; m++) {
        found[m].pop = pops[m].mean;
        found[m].pop_max = pops[m].max;
        found[m].pop_frames = pops[m].frames;
        all->methods[m].known.quality = found[m];
    }
    return ok && renderer_judge(stages->def.renderer, 0, p);
}
