#include "profile/profiler.h"

#include "platform/clock.h"
#include "profile/fitting.h"
#include "results/summarize.h"
#include "run/benchmark.h"
#include "run/measure/bottleneck.h"
#include "stats/frame_stats.h"
#include "work/work_count.h"

#define TEST_METHODS "dlod,dlod:pixel-error=4,collapse"
#define TEST_SHARE 0.06 /* Of the fit's seconds, for timing each scene. */
#define FULL_TEST 10.0  /* With fewer seconds, only the first scene is tested. */
enum {
    METHODS = 3,
    FRAMES = 4,
    WATER_ROUNDS = 5,
    MOST_ROUNDS = 15
};

static const char *const test_scenes[] = {"crowd", "forest", "parade", "grove"};

static bool open_scene(const profiler_def *def, const char *name, const char *methods, session *s, problem *p) {
    run_config config = run_config_default(name);
    config.gpu = def->gpu;
    config.methods = methods;
    config.settings.frames = FRAMES;
    if (!session_read(s, &config, p) || !session_open(s, p))
        return false;
    if (s->context.software)
        memcpy(s->config.settings.size, (const uint32_t[]){480, 270}, sizeof s->config.settings.size);
    return session_build(s, p);
}

/* As profile_predict has it, without LOD work. */
static double time_frame(stage *s) {
    renderer *r = s->def.renderer;
    const drawing d = stage_drawing(s);
    const double seconds = bottleneck_time_drawing(r, &d);
    return 1000 * (r->def.context->software ? seconds : greater(seconds, bottleneck_time_submitting(r, &d)));
}

static double median(double *values, uint32_t count) {
    stats_sort(values, count);
    return values[(count - 1) / 2];
}

/* The water is one pass over the picture, and no workload has it. */
static bool measure_water(const profiler_def *def, session *s, profile *out, problem *p) {
    if (!open_scene(def, "lake", "dlod:pixel-error=4", s, p))
        return false;
    renderer *r = &s->renderer;
    water_pass *pass = r->water;
    double sum = 0;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        if (!stage_select(s->stages, frame, p))
            return false;
        const drawing d = stage_drawing(s->stages);
        bottleneck_warm_up(r, &d, false);
        double best[2] = {INFINITY, INFINITY};
        for (int i = 0; i < 2 * WATER_ROUNDS; i++) {
            r->water = i % 2 ? pass : NULL;
            best[i % 2] = lesser(best[i % 2], bottleneck_time_drawing(r, &d));
        }
        sum += best[1] - best[0];
    }
    out->draw.each.of[WORK_WATER_PIXELS] = greater(1e9 * sum / FRAMES / r->def.width / r->def.height, 0);
    return true;
}

static bool test_frame(const profiler_def *def, session *s, uint32_t frame, const profile *fitted, profile_test *tests,
                       problem *p) {
    double ms[METHODS][MOST_ROUNDS];
    uint32_t rounds = 0;
    for (uint32_t m = 0; m < METHODS; m++) {
        frame_work work = {0};
        if (!interrupt_check(def->stop, p) || !stage_seek(&s->stages[m], frame, p))
            return false;
        const drawing d = stage_drawing(&s->stages[m]);
        if (!work_count(&s->renderer, &d, &work, p))
            return false;
        tests[m].predicted_ms += profile_predict(fitted, &work, 0).ms / FRAMES;
        time_frame(&s->stages[m]);
        if (m + 1 == METHODS)
            bottleneck_warm_up(&s->renderer, &d, false);
    }
    for (const int64_t start = clock_ns();
         rounds < MOST_ROUNDS && (!rounds || clock_seconds_since(start) < TEST_SHARE * def->seconds / FRAMES); rounds++)
        for (uint32_t m = 0; m < METHODS; m++)
            ms[m][rounds] = time_frame(&s->stages[m]);
    for (uint32_t m = 0; m < METHODS; m++)
        tests[m].measured_ms += median(ms[m], rounds) / FRAMES;
    return true;
}

static bool test_scene(const profiler_def *def, const char *name, session *s, profile *out, problem *p) {
    profile_test *tests = out->tests.items + out->tests.count;
    inform("Testing the profile on %s...", name);
    bool ok = open_scene(def, name, TEST_METHODS, s, p);
    for (uint32_t frame = 0; ok && frame < FRAMES; frame++)
        ok = test_frame(def, s, frame, out, tests, p);
    for (uint32_t m = 0; ok && m < METHODS; m++, out->tests.count++) {
        const double factor = tests[m].predicted_ms / tests[m].measured_ms;
        tests[m].scene = name;
        tests[m].method = schema_keep(&out->memory, json_string(s->specs.specs[m].label));
        out->time_error = greater(out->time_error, fabs(factor - 1));
        out->ratio_error = greater(out->ratio_error, fabs(factor / (tests->predicted_ms / tests->measured_ms) - 1));
    }
    return ok;
}

static bool fit(const profiler_def *def, profile *out, problem *p) {
    context gl;
    bool ok = context_create(def->gpu, &gl, p) &&
              (!def->requires_hardware || !gl.software ||
               FAIL(p, STATUS_MACHINE, "--require-hardware: %s is a software renderer", gl.renderer));
    if (ok) {
        out->machine = benchmark_machine(&gl, &out->memory);
        inform("Measuring %s for about %s...", out->machine.renderer, text_duration(def->seconds).text);
    }
    ok = ok && profile_fit(&gl, def->seconds, def->stop, out, p);
    context_destroy(&gl);
    return ok;
}

bool profiler_run(const profiler_def *def, profile *out, problem *p) {
    *out = (profile){.format = PROFILE_FORMAT, .kind = PROFILE_KIND};
    char *version = schema_allocate(&out->memory, 16, 1);
    session *s = calloc(1, sizeof *s);
    out->tests.items = schema_allocate(&out->memory, METHODS * COUNT_OF(test_scenes), sizeof(profile_test));
    out->made = schema_keep(&out->memory, json_string(clock_date("%Y-%m-%dT%H:%M:%SZ", false).text));
    if (!s || out->memory.failed) {
        free(s);
        return FAIL_MEMORY(p);
    }
    out->build = summarize_build(version);
    bool ok = fit(def, out, p) && measure_water(def, s, out, p);
    session_destroy(s);
    for (size_t i = 0; ok && i < (def->seconds < FULL_TEST ? 1 : COUNT_OF(test_scenes)); i++) {
        ok = test_scene(def, test_scenes[i], s, out, p);
        session_destroy(s);
    }
    free(s);
    return ok && (!out->memory.failed || FAIL_MEMORY(p));
}
