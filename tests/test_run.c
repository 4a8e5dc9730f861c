/* A run called as a function, and its summary's way through result.json. */
#include "cli/options/arguments.h"
#include "results/result_json.h"
#include "run/benchmark.h"
#include "support/sandbox.h"
#include "support/testing.h"

static run_config small_run(const char *out) {
    write_small_scene("s.json", "", "");
    run_config config = run_config_default("s.json");
    config.settings.size[0] = 64;
    config.settings.size[1] = 36;
    config.settings.frames = 24;
    config.settings.laps = 1;
    config.settings.warmup = 1;
    config.settings.quality_frames = 1;
    config.methods = "dlod,full";
    config.out = out;
    return config;
}

static run_outcome run(const run_config *config) {
    run_outcome outcome = {0};
    interrupt stop = {0};
    problem p;
    require(run_benchmark(config, &stop, &outcome, &p), "%s", p.message);
    return outcome;
}

TEST(a_run_returns_the_summary_that_it_stores) {
    const run_config config = small_run("first");
    run_outcome outcome = run(&config);
    const method_list *methods = &outcome.summary.methods;
    assert_true(outcome.saved && outcome.summary.complete && methods->count == 2);
    assert_true(methods_find(methods, "dlod")->triangles.mean < methods_find(methods, "full")->triangles.mean);
    summary stored;
    problem p;
    require(result_load("first/result.json", &stored, &p), "%s", p.message);
    json_t *file = read_json("first/result.json"), *again = result_to_json(&stored);
    assert_true(json_equal(file, again));
    assert_string_equal(stored.methods.items[0].work_hash, methods->items[0].work_hash);
    json_decref(file);
    json_decref(again);
    summary_destroy(&stored);
    run_outcome_destroy(&outcome);
}

TEST(the_default_configuration_is_that_of_no_flags) {
    arguments a = {0};
    problem p;
    require(arguments_parse(FOR_RUN, 0, NULL, &a, &p), "%s", p.message);
    const run_config config = run_config_default(a.run.settings.scene);
    const char *key = schema_difference(&settings_schema, &config.settings, &a.run.settings);
    require(!key, "%s differs", key);
    arguments_destroy(&a);
}

static bool is_refused(const json_t *result, const char *key) {
    assert_int_equal(json_dump_file(result, "changed.json", 0), 0);
    summary s;
    problem p = {0};
    bool loaded = result_load("changed.json", &s, &p);
    summary_destroy(&s);
    require(loaded || strstr(p.message, key), "%s is not named in: %s", key, p.message);
    return !loaded;
}

/* Gives each member below `object` a wrong type in turn, and counts those that cannot be left out. */
static size_t mistype_each(const json_t *result, json_t *object) {
    json_t *original = json_copy(object), *value;
    const char *key;
    size_t required = 0;
    json_object_foreach (original, key, value) {
        if (strcmp(key, "options") == 0) /* A method's own, of any type. */
            continue;
        json_object_set_new(object, key, json_is_string(value) ? json_pack("[i]", 1) : json_pack("[[]]"));
        require(is_refused(result, key), "%s may have any type", key);
        json_object_del(object, key);
        required += is_refused(result, key);
        json_object_set(object, key, value);
        json_t *inner = json_is_array(value) ? json_array_get(value, 0) : value;
        required += json_is_object(inner) ? mistype_each(result, inner) : 0;
    }
    json_decref(original);
    return required;
}

TEST(a_mistyped_or_missing_key_is_named) {
    const run_config config = small_run("second");
    run_outcome outcome = run(&config);
    json_t *result = read_json("second/result.json");
    assert_true(mistype_each(result, result) > 80);
    assert_false(is_refused(result, ""));
    json_object_del(json_object_get(json_array_get(json_object_get(result, "methods"), 0), "triangles"), "mean");
    assert_true(is_refused(result, "mean"));
    json_decref(result);
    run_outcome_destroy(&outcome);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_returns_the_summary_that_it_stores),
        cmocka_unit_test(the_default_configuration_is_that_of_no_flags),
        cmocka_unit_test(a_mistyped_or_missing_key_is_named),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
