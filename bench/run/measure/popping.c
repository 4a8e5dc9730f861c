#include "run/measure/popping.h"

#include <stdlib.h>
#include <string.h>

#include "platform/machine.h"
#include "quality/flip.h"

enum {
    STRETCH_FRAMES = 5,
    WORST_ONE_IN = 20,
    SHORTLIST = 2 /* Times as many frames as count are judged again with all the samples. */
};

/* One instance with its own draw. */
typedef struct piece {
    lod_draw draw;
    lod_instance instance;
    uint32_t next; /* The same object's next piece, plus 1; or 0. */
} piece;

typedef struct mixer {
    stage *stage;
    piece *pieces;          /* Of the frame before. */
    uint32_t *first_pieces; /* For each object, as `next`; or DONE. */
    lod_draw *draws;
    lod_instance *instances;
    size_t piece_count;
    lod_view view_before;
    lod_draw_list mixed;
    image before, after;
} mixer;

#define DONE UINT32_MAX

static size_t count_pieces(const lod_draw_list *list) {
    size_t count = 0;
    for (uint32_t i = 0; i < list->draw_count; i++)
        count += list->draws[i].instance_count;
    return count;
}

static bool remember_list(mixer *m) {
    const lod_draw_list *list = &m->stage->list;
    m->piece_count = count_pieces(list);
    m->view_before = m->stage->view;
    free(m->pieces);
    m->pieces = calloc(m->piece_count + 1, sizeof *m->pieces);
    if (!m->pieces)
        return false;
    memset(m->first_pieces, 0, m->stage->layout->count * sizeof *m->first_pieces);
    uint32_t count = 0;
    for (const lod_draw *draw = list->draws; draw < list->draws + list->draw_count; draw++) {
        for (uint32_t i = 0; i < draw->instance_count; i++) {
            const lod_instance *instance = &list->instances[draw->first_instance + i];
            m->pieces[count] = (piece){*draw, *instance, m->first_pieces[instance->object]};
            m->first_pieces[instance->object] = ++count;
        }
    }
    return true;
}

static bool same_range(const lod_draw *a, const lod_draw *b) {
    return a->geometry == b->geometry && a->first_index == b->first_index && a->index_count == b->index_count &&
           a->flags == b->flags;
}

static void add_piece(mixer *m, const lod_draw *draw, lod_instance instance) {
    lod_draw_list *list = &m->mixed;
    if (!list->draw_count || !same_range(&m->draws[list->draw_count - 1], draw)) {
        m->draws[list->draw_count] = *draw;
        m->draws[list->draw_count].first_instance = list->instance_count;
        m->draws[list->draw_count++].instance_count = 0;
    }
    m->draws[list->draw_count - 1].instance_count++;
    m->instances[list->instance_count++] = instance;
}

static void add_earlier_pieces(mixer *m, uint32_t *first) {
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): popping_measure frees the pieces.
    for (uint32_t at = *first; at && at != DONE; at = m->pieces[at - 1].next)
        add_piece(m, &m->pieces[at - 1].draw, m->pieces[at - 1].instance);
    *first = DONE;
}

/* The objects now in view, each with its detail of the frame before if it had any, which under cull-below may be
 * nothing. They keep their order, which decides ties in depth. */
static bool mix_lists(mixer *m) {
    const lod_draw_list *list = &m->stage->list;
    size_t most = m->piece_count + count_pieces(list) + 1;
    free(m->draws);
    free(m->instances);
    m->draws = calloc(most, sizeof *m->draws);
    m->instances = calloc(most, sizeof *m->instances);
    if (!m->draws || !m->instances)
        return false;
    m->mixed = (lod_draw_list){.draws = m->draws, .instances = m->instances};
    for (const lod_draw *draw = list->draws; draw < list->draws + list->draw_count; draw++) {
        for (uint32_t i = 0; i < draw->instance_count; i++) {
            lod_instance instance = list->instances[draw->first_instance + i];
            uint32_t *first = &m->first_pieces[instance.object];
            if (*first)
                add_earlier_pieces(m, first);
            else if (!stage_drops(m->stage, &m->view_before, instance.object))
                add_piece(m, draw, instance);
        }
    }
    for (uint32_t object = 0; object < m->stage->layout->count; object++)
        if (m->first_pieces[object] && stage_drops(m->stage, &m->stage->view, object))
            add_earlier_pieces(m, &m->first_pieces[object]);
    return true;
}

static bool lists_are_equal(const lod_draw_list *a, const lod_draw_list *b) {
    return a->draw_count == b->draw_count && a->instance_count == b->instance_count &&
           memcmp(a->draws, b->draws, a->draw_count * sizeof *a->draws) == 0 &&
           memcmp(a->instances, b->instances, a->instance_count * sizeof *a->instances) == 0;
}

static bool compare_lists(mixer *m, double *pop, problem *p) {
    stage *s = m->stage;
    renderer *r = s->def.renderer;
    flip_score score;
    stage_draw_as(s, &s->camera, &m->mixed);
    if (!renderer_read(r, &m->before, p))
        return false;
    stage_draw(s);
    if (!renderer_read(r, &m->after, p) ||
        !flip_compare(&(flip_def){&m->before, &m->after, NULL, machine_parallel(), NULL}, &score, p))
        return false;
    *pop = score.worst_patch;
    return true;
}

/* The stage has selected the frame before. */
static bool measure_frame(mixer *m, uint32_t frame, double *pop, problem *p) {
    stage *s = m->stage;
    if (!remember_list(m))
        return FAIL_MEMORY(p);
    geometry_buffers_hold(&s->geometry, true);
    bool ok = stage_select(s, frame, p) && (mix_lists(m) || FAIL_MEMORY(p)) && stage_fit(s, &m->mixed, p);
    *pop = 0;
    ok = ok && (lists_are_equal(&m->mixed, &s->list) || compare_lists(m, pop, p));
    geometry_buffers_hold(&s->geometry, false);
    return ok;
}

typedef struct frame_pop {
    uint32_t frame;
    double pop;
} frame_pop;

/* Stretches are centred in equal parts of the lap, and cover all of it if it is short. Returns the frames' number. */
static size_t choose_frames(uint64_t steps, uint32_t stretches, frame_pop *frames) {
    size_t count = 0;
    for (uint64_t i = 0; i < stretches; i++) {
        uint32_t start = (uint32_t)(i * steps / stretches), room = (uint32_t)((i + 1) * steps / stretches) - start;
        uint32_t length = room < STRETCH_FRAMES ? room : STRETCH_FRAMES, first = start + (room - length) / 2;
        for (uint32_t frame = first + 1; frame <= first + length; frame++)
            frames[count++].frame = frame;
    }
    return count;
}

static int by_frame(const void *a, const void *b) {
    const frame_pop *x = a, *y = b;
    return (x->frame > y->frame) - (x->frame < y->frame);
}

static int worst_first(const void *a, const void *b) {
    const frame_pop *x = a, *y = b;
    return x->pop != y->pop ? (x->pop < y->pop) - (x->pop > y->pop) : by_frame(a, b);
}

/* Leaves them with the worst first. */
static bool measure_frames(mixer *m, const popping_def *def, uint32_t samples, frame_pop *frames, size_t count,
                           problem *p) {
    stage *s = m->stage;
    qsort(frames, count, sizeof *frames, by_frame);
    bool ok = renderer_judge(s->def.renderer, samples, p) && stage_rewind(s, p);
    for (frame_pop *own = frames; ok && own < frames + count; own++)
        ok = interrupt_check(def->interrupt, p) && (s->next_frame >= own->frame || stage_seek(s, own->frame - 1, p)) &&
             measure_frame(m, own->frame, &own->pop, p);
    qsort(frames, count, sizeof *frames, worst_first);
    return ok;
}

/* Most frames do not count, so all are first ranked with one sample a pixel. */
static bool measure_worst(mixer *m, const popping_def *def, frame_pop *frames, popping *found, problem *p) {
    size_t count = choose_frames(m->stage->frames - 1, def->stretches, frames),
           worst = (count + WORST_ONE_IN - 1) / WORST_ONE_IN;
    if (!measure_frames(m, def, 1, frames, count, p) ||
        (def->samples > 1 &&
         !measure_frames(m, def, def->samples, frames, SHORTLIST * worst < count ? SHORTLIST * worst : count, p)))
        return false;
    *found = (popping){.max = frames->pop, .frames = (uint32_t)worst};
    for (size_t i = 0; i < worst; i++)
        found->mean += frames[i].pop / (double)worst;
    return true;
}

bool popping_measure(stage *s, const popping_def *def, popping *found, problem *p) {
    uint32_t lap_frames = s->frames;
    mixer m = {.stage = s, .first_pieces = calloc(s->layout->count, sizeof(uint32_t))};
    frame_pop *frames = calloc(def->stretches, STRETCH_FRAMES * sizeof *frames);
    s->frames = scene_frames(s->def.world->scene, s->def.world->copies);
    s->whole_objects = true; /* Clusters that were culled for the frame before would be holes in this one. */
    bool ok = m.first_pieces && frames ? measure_worst(&m, def, frames, found, p) : FAIL_MEMORY(p);
    s->frames = lap_frames;
    s->whole_objects = false;
    free(frames);
    free(m.pieces);
    free(m.first_pieces);
    free(m.draws);
    free(m.instances);
    image_destroy(&m.before);
    image_destroy(&m.after);
    return ok;
}
