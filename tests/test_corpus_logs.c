/* Public logs with known answers, from the folder that LODBENCH_CORPUS names. */
#include "support/sandbox.h"
#include "support/testing.h"

static json_t *summarize(const char *filter, const char *name) {
    return shell_json("(%s) <\"$LODBENCH_CORPUS/frametimes/%s.csv\" >log && lodbench stats log --json", filter, name);
}

TEST(each_log_gives_its_known_figures) {
    static const struct {
        const char *name;
        double frames, avg, low_1, low_01;
    } logs[] = {{"presentmon1", 1171, 76.757, 29.488, 12.513},          {"fraps_layout", 1171, 76.757, 29.488, 12.513},
                {"presentmon1_processes", 259, 88.893, 82.400, 82.358}, {"presentmon2", 258, 88.886, 82.531, 82.204},
                {"capframex", 3375, 286.571, 252.585, 229.793},         {"frameview", 804, 148.918, 24.960, 4.310},
                {"mangohud_microseconds", 284, 59.916, 52.044, 48.681}};
    static const char *const filters[] = {"cat", "tr ,. ';,'", "tr ,. '\\t,' | iconv -f utf-8 -t utf-16"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        for (size_t f = 0; f < COUNT_OF(filters); f++) {
            json_t *json = summarize(filters[f], logs[i].name);
            const json_t *first = json_array_get(json, 0);
            assert_int_equal(json_number_at(first, "frames"), logs[i].frames);
            assert_near(json_number_at(first, "fps.avg"), logs[i].avg, 0.0005);
            assert_near(json_number_at(first, "fps.low_1"), logs[i].low_1, 0.0005);
            assert_near(json_number_at(first, "fps.low_01"), logs[i].low_01, 0.0005);
            assert_int_equal(json_array_size(json_at(first, "warnings")), strstr(logs[i].name, "mangohud") != NULL);
            json_decref(json);
        }
    }
}

TEST(the_compositor_comes_last) {
    json_t *json = summarize("cat", "presentmon2_compositor");
    assert_int_equal(json_array_size(json), 10);
    assert_string_equal(json_text_at(json_array_get(json, 0), "process"), "Presenter.exe");
    assert_string_equal(json_text_at(json_array_get(json, 9), "role"), "compositor");
    json_decref(json);
}

int main(void) {
    /* The tests run in another folder. */
    const char *given = getenv("LODBENCH_CORPUS");
    char corpus[PATH_SIZE];
    if (!given || !*given)
        return SKIPPED;
    if (!realpath(given, corpus) || setenv("LODBENCH_CORPUS", corpus, 1) != 0) {
        perror(given);
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_log_gives_its_known_figures),
                                       cmocka_unit_test(the_compositor_comes_last)};
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
