/* Files that releases stored still open whole. LODBENCH_RELEASED names a folder with a folder for each format, which
 * holds a scene.json and its result/. */
#include "support/sandbox.h"
#include "support/testing.h"

TEST(format_1_opens_whole) {
    shell_ok("cp -r \"$LODBENCH_RELEASED\"/format-1/. . && chmod -R u+w .");
    outcome o = shell_ok("lodbench report result -o page.html && lodbench plot result -o charts");
    assert_string_equal(o.err, "");
    json_t *stored = read_json("result/result.json"), *streams = shell_json("lodbench stats result --json");
    assert_int_equal(json_array_size(streams), json_array_size(json_at(stored, "methods")));
    for (size_t i = 0; i < json_array_size(streams); i++)
        assert_near(json_number_at(json_array_get(streams, i), "fps.avg") /
                        json_number_at(method_of(stored, i), "fps.avg"),
                    1, 1e-5);
    /* Its pictures were lit in another way, so only --update can go on from it, with the same settings. */
    o = shell_refused("--update", "lodbench check result --tolerance 1000000");
    assert_non_null(strstr(o.err, "measure"));
    shell_ok("lodbench check result --update");
    json_t *checked = shell_json("lodbench check result --tolerance 1000000 --json");
    assert_true(json_agree(stored, json_at(checked, "result"), "scene.objects"));
    /* The third method is the match, which --update finds afresh. */
    json_array_remove(json_at(stored, "settings.methods"), 2);
    json_array_remove(json_at(checked, "result.settings.methods"), 2);
    const char *key;
    json_t *value;
    json_object_foreach (json_at(stored, "settings"), key, value)
        require(json_agree(json_at(stored, "settings"), json_at(checked, "result.settings"), key), "%s differs", key);
    json_decref(stored);
    json_decref(streams);
    json_decref(checked);
}

int main(void) {
    if (!getenv("LODBENCH_RELEASED")) {
        puts("Skipped: LODBENCH_RELEASED is not set.");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(format_1_opens_whole)};
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
