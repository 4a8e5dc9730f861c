#include "profile/fitting.h"

#include "platform/clock.h"
#include "profile/workloads.h"
#include "run/measure/bottleneck.h"
#include "stats/frame_stats.h"
#include "stats/least_squares.h"
#include "work/work_count.h"

/* A workload's triangles: few enough for a software renderer to get round often, and to count quickly on any CPU. */
#define SOFTWARE_TRIANGLES 4e5
#define GPU_TRIANGLES 5e6
#define WORKLOADS_A_SECOND 5.0
enum {
    LEAST_WORKLOADS = 20,
    MOST_WORKLOADS = 400,
    MOST_ROUNDS = 31,
    TERMS = WORK_KINDS + 1 /* The last is the frame itself. */
};

typedef struct fitter {
    const interrupt *stop;
    test_objects objects;
    uint32_t count, rounds;
    workload workloads[MOST_WORKLOADS];
    double terms[MOST_WORKLOADS][TERMS];
    double seconds[2][MOST_WORKLOADS][MOST_ROUNDS]; /* Of drawing, and of submitting. */
} fitter;

/* It also draws each once, which compiles its shaders. */
static bool count_workloads(fitter *f, const context *gl, uint32_t count, problem *p) {
    while (f->count < count) {
        const uint32_t i = f->count++;
        const workload_def def = {&f->objects, i, count, gl->software ? SOFTWARE_TRIANGLES : GPU_TRIANGLES,
                                  gl->software ? 1 : 2};
        workload *w = &f->workloads[i];
        drawing d;
        frame_work work = {0};
        if (!interrupt_check(f->stop, p) || !workload_create(&def, w, p) || !workload_begin(w, &f->objects, &d, p))
            return false;
        renderer_draw(w->renderer, &d);
        const bool ok = work_count(w->renderer, &d, &work, p);
        renderer_wait(w->renderer, 0);
        if (!ok)
            return false;
        memcpy(f->terms[i], work.of, sizeof work.of);
        f->terms[i][WORK_KINDS] = 1;
        /* A larger triangle costs no less, so what is fitted is each size's cost beyond the one before. */
        for (work_kind kind = WORK_LARGE_TRIANGLES; kind > WORK_TRIANGLES_UNDER_1; kind--)
            f->terms[i][kind - 1] += f->terms[i][kind];
    }
    return true;
}

/* Every round has all the workloads, so that a machine's drift falls on them alike. */
static bool time_round(fitter *f, const context *gl, problem *p) {
    for (uint32_t i = 0; i < f->count; i++) {
        workload *w = &f->workloads[i];
        drawing d;
        if (!interrupt_check(f->stop, p) || !workload_begin(w, &f->objects, &d, p))
            return false;
        if (!f->rounds && !i)
            bottleneck_warm_up(w->renderer, &d, true);
        f->seconds[0][i][f->rounds] = bottleneck_time_drawing(w->renderer, &d);
        f->seconds[1][i][f->rounds] = gl->software ? 0 : bottleneck_time_submitting(w->renderer, &d);
    }
    f->rounds++;
    return context_check(p);
}

static double fit_costs(fitter *f, double (*seconds)[MOST_ROUNDS], work_costs *costs) {
    double ns[MOST_WORKLOADS], found[TERMS];
    for (uint32_t i = 0; i < f->count; i++) {
        stats_sort(seconds[i], f->rounds);
        ns[i] = 1e9 * seconds[i][(f->rounds - 1) / 2];
    }
    const double error = least_squares_fit(&(least_squares){(const double *)f->terms, ns, f->count, TERMS}, found);
    for (work_kind kind = WORK_TRIANGLES_UNDER_1; kind < WORK_LARGE_TRIANGLES; kind++)
        found[kind + 1] += found[kind];
    memcpy(costs->each.of, found, sizeof costs->each.of);
    costs->frame = found[WORK_KINDS];
    return error;
}

bool profile_fit(const context *gl, double seconds, const interrupt *stop, profile *out, problem *p) {
    fitter *f = calloc(1, sizeof *f);
    if (!f)
        return FAIL_MEMORY(p);
    f->stop = stop;
    const int64_t start = clock_ns();
    bool ok = test_objects_create(gl, &f->objects, p) &&
              count_workloads(f, gl, (uint32_t)clamp(WORKLOADS_A_SECOND * seconds, LEAST_WORKLOADS, MOST_WORKLOADS), p);
    const double left = greater(seconds - clock_seconds_since(start), seconds / 2);
    for (const int64_t first = clock_ns();
         ok && f->rounds < MOST_ROUNDS && (!f->rounds || clock_seconds_since(first) < left);)
        ok = time_round(f, gl, p);
    if (ok) {
        out->fit_error = fit_costs(f, f->seconds[0], &out->draw);
        for (uint32_t i = 0; i < f->count; i++) /* Submitting knows nothing of what is in a draw. */
            memset(&f->terms[i][WORK_VERTICES], 0, (WORK_KINDS - WORK_VERTICES) * sizeof(double));
        out->fit_error = greater(out->fit_error, fit_costs(f, f->seconds[1], &out->submit));
    }
    for (uint32_t i = 0; i < f->count; i++)
        workload_destroy(&f->workloads[i]);
    test_objects_destroy(&f->objects);
    free(f);
    return ok;
}
