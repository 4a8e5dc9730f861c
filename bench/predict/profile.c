#include "predict/profile.h"

#include "results/result_json.h"

#define COST .max = 1e12
#define COST_FIELD(name, text, follows_triangles) {SCHEMA_AT(text, REAL, work_costs, each.of[WORK_##name]), COST},

// clang-format off
static SCHEMA_DEFINE(costs, work_costs,
    WORK_TABLE(COST_FIELD)
    {SCHEMA_AT("frame", REAL, work_costs, frame), COST});

static SCHEMA_DEFINE(test, profile_test,
    {SCHEMA_AT("scene", TEXT, profile_test, scene)},
    {SCHEMA_AT("method", TEXT, profile_test, method)},
    {SCHEMA_AT("measured_ms", REAL, profile_test, measured_ms), COST},
    {SCHEMA_AT("predicted_ms", REAL, profile_test, predicted_ms), COST});

static SCHEMA_DEFINE(profile, profile,
    {SCHEMA_AT("format", COUNT, profile, format), .min = 1, .max = PROFILE_FORMAT},
    {SCHEMA_AT("kind", TEXT, profile, kind)},
    {SCHEMA_AT("made", TEXT, profile, made)},
    {SCHEMA_AT("build", OBJECT, profile, build), .schema = &build_schema},
    {SCHEMA_AT("machine", OBJECT, profile, machine), .schema = &machine_schema},
    {SCHEMA_AT("fit_error", REAL, profile, fit_error), COST},
    {SCHEMA_AT("time_error", REAL, profile, time_error), COST},
    {SCHEMA_AT("ratio_error", REAL, profile, ratio_error), COST},
    {SCHEMA_AT("draw_ns", OBJECT, profile, draw), .schema = &costs_schema},
    {SCHEMA_AT("submit_ns", OBJECT, profile, submit), .schema = &costs_schema},
    {SCHEMA_AT("tests", LIST, profile, tests), .schema = &test_schema});
// clang-format on

bool profile_load(const char *path, profile *out, problem *p) {
    document doc;
    schema_memory memory = {0};
    *out = (profile){0};
    bool ok = document_load(path, &doc, p);
    const reader root = {&doc, doc.root, p};
    ok = ok &&
         (strcmp(json_text_at(doc.root, "kind"), PROFILE_KIND) == 0 ||
          FAIL(p, STATUS_BAD_INPUT, "%s is not a profile; lodbench profile -o FILE makes one", path)) &&
         reader_check_format(&root, PROFILE_FORMAT) && schema_read(&root, &profile_schema, out, &memory);
    double sum = out->draw.frame + out->submit.frame;
    for (work_kind kind = 0; ok && kind < WORK_KINDS; kind++)
        sum += out->draw.each.of[kind] + out->submit.each.of[kind];
    ok = ok && (sum > 0 || FAIL(p, STATUS_BAD_INPUT, "%s is damaged: all its costs are 0", path));
    out->memory = memory;
    document_destroy(&doc);
    return ok;
}

void profile_destroy(profile *own) {
    schema_memory_destroy(&own->memory);
    *own = (profile){0};
}

json_t *profile_to_json(const profile *own) {
    return schema_write(&profile_schema, own);
}

double work_costs_ms(const work_costs *costs, const frame_work *work) {
    double ns = costs->frame;
    for (work_kind kind = 0; kind < WORK_KINDS; kind++)
        ns += costs->each.of[kind] * work->of[kind];
    return ns / 1e6;
}

prediction profile_predict(const profile *own, const frame_work *work, double lod_ms) {
    const double gpu = work_costs_ms(&own->draw, work), cpu = lod_ms + work_costs_ms(&own->submit, work);
    const bool overlaps = !own->machine.software;
    return (prediction){.renderer = own->machine.renderer,
                        .ms = fmax(overlaps ? fmax(gpu, cpu) : gpu + cpu, 1e-6),
                        .time_error = own->time_error,
                        .ratio_error = own->ratio_error,
                        .bound = !overlaps   ? NULL
                                 : cpu > gpu ? "cpu"
                                             : "gpu"};
}
