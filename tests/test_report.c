/* The report's contents, read as text. */
#include "report/text/method_colors.h"
#include "support/sandbox.h"
#include "support/testing.h"

#define TINY "--size 64x36 --frames 4 --laps 1 --warmup 0 --quality-frames 1 "

static void succeed(outcome o) {
    require(o.status == 0, "status %d: %s", o.status, o.err);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* The caller frees it. */
static char *report_of(const char *results) {
    json_t *json = shell_json("lodbench report %s -o page.html --json", results);
    assert_string_equal(json_text_at(json, "file"), "page.html");
    json_decref(json);
    return read_text("page.html");
}

static void copy_plain_run(const char *folder) {
    if (!path_exists("plain")) {
        write_small_scene("small.json", "", "");
        succeed(shell("lodbench --scene small.json --methods dlod,clod --pixel-error 4 " TINY "--out plain"));
    }
    succeed(shell("cp -r plain %s", folder));
}

TEST(a_plain_run_has_every_part_in_order) {
    copy_plain_run("whole");
    char *page = report_of("whole/result.json");
    static const char *const parts[] = {
        "Verdict",  "95% interval",   "not at equal image quality", "Frame time against image error",
        "<svg",     "type=\"range\"", "Error map of clod",          "<table",
        "Renderer", "lodbench run"};
    const char *at = page;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        at = strstr(at, parts[i]);
        require(at, "%s is missing or out of order", parts[i]);
    }
    assert_int_equal(count_of(page, "://"), 0);
    assert_int_equal(count_of(page, "<script"), 1);
    assert_int_equal(count_of(page, "rgb("), 0); /* Every colour in the charts follows light and dark. */
    free(page);
    /* The first picture is dlod's reference, byte for byte. */
    succeed(shell("grep -o 'data:image/png;base64,[^\"]*' page.html | head -1 | cut -d, -f2 | base64 -d | "
                  "cmp - whole/worst-1-dlod-reference.png"));
}

static void check_repeat(const char *command) {
    succeed(shell("rm -rf first again && %s --out first", command));
    free(report_of("first"));
    succeed(shell("line=$(sed -n 's/.*class=\"command\">\\(.*\\)<.code>.*/\\1/p' page.html | sed \"s/&#39;/'/g\") && "
                  "sh -c \"$line --out again\""));
    json_t *first = read_json("first/result.json"), *again = read_json("again/result.json");
    json_object_del(json_at(first, "settings"), "duration");
    json_object_del(json_at(again, "settings"), "duration");
    assert_true(json_equal(json_at(first, "settings"), json_at(again, "settings")));
    assert_int_equal(!json_at(first, "comparison"), !json_at(again, "comparison"));
    assert_true(json_agree(method_of(first, 1), method_of(again, 1), "work_hash"));
    json_decref(first);
    json_decref(again);
}

TEST(the_command_repeats_a_run_and_a_comparison) {
    write_small_scene("it's $a scene.json", "", "");
    check_repeat("lodbench --scene it*.json --methods dlod:levels=3,fixed --size 64x36 --frames 4 --duration 0.001 "
                 "--seed 7 --copies 2 --instancing off --policy distance --quality off");
    char *page = read_text("page.html");
    assert_contains(page, "The image error was not measured");
    free(page);
    check_repeat("lodbench compare clod dlod:fade=on --scene it*.json --pixel-error 2.5 " TINY);
    page = read_text("page.html");
    assert_contains(page, "the frame time of dlod:fade=on");
    assert_int_equal(count_of(page, "A plain run"), 0);
    free(page);
}

TEST(only_whole_pictures_in_the_results_own_folder_are_read) {
    copy_plain_run("holes");
    succeed(shell("cd holes && sed -i 's|\"worst-1-dlod.png\"|\"../plain/worst-1-dlod.png\"|' result.json && "
                  "ln -sf ../plain/worst-1-dlod-flip.png . && truncate -s 60 worst-2-clod.png && "
                  "rm worst-2-clod-flip.png && sed -i 's/\"complete\": true/\"complete\": false/' result.json"));
    char *page = report_of("holes");
    assert_int_equal(count_of(page, "data:image"), 0);
    assert_int_equal(count_of(page, "Pictures are missing"), 2);
    assert_contains(page, "<b>stopped early</b>");
    free(page);
}

TEST(sweeps_get_charts_and_machines_are_never_pooled) {
    write_small_scene("small.json", "", "");
    succeed(shell("lodbench sweep --scene small.json --methods fixed,dlod --copies 1,2 " TINY "--out sweep"));
    char *page = report_of("sweep");
    assert_contains(page, "against fixed, in 2 runs: ");
    assert_contains(page, "<b>Frame rate against copies");
    assert_int_equal(count_of(page, "(small.json, 64x36, 1 px error)."), 1); /* The crossover. */
    assert_int_equal(count_of(page, "type=\"range\""), 4);
    free(page);
    succeed(shell("sed -i 's/\"cpu\": \"/&Other /' sweep/*_2x_*/result.json"));
    page = report_of("sweep");
    assert_contains(page, "<h2>Machine 2: Other ");
    assert_int_equal(count_of(page, "against copies") + count_of(page, "in 2 runs") + count_of(page, "px error)."), 0);
    free(page);
}

TEST(no_two_of_ten_methods_share_a_colour) {
    method_summary methods[CHART_COLORS];
    char labels[CHART_COLORS][32];
    for (size_t i = 0; i < CHART_COLORS; i++) {
        snprintf(labels[i], sizeof labels[i], i + 1 < CHART_COLORS ? "dlod:levels=%zu" : "dlod", i + 1);
        methods[i] = (method_summary){.name = "dlod", .label = labels[i]};
    }
    const method_list all = {methods, CHART_COLORS, CHART_COLORS}, alone = {methods + CHART_COLORS - 1, 1, 1};
    uint32_t used = 0;
    for (size_t i = 0; i < CHART_COLORS; i++)
        used |= 1u << method_color(&all, labels[i]);
    assert_int_equal(used, (1u << CHART_COLORS) - 1);
    assert_int_equal(method_color(&all, "dlod"), method_color(&alone, "dlod"));
}

TEST(bad_input_leaves_no_file) {
    copy_plain_run("kept");
    assert_int_equal(shell("mkdir empty && lodbench report kept empty -o none.html").status, STATUS_BAD_INPUT);
    assert_int_equal(shell("lodbench report kept -o kept/result.json").status, STATUS_BAD_INPUT);
    assert_false(path_exists("none.html"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_run_has_every_part_in_order),
        cmocka_unit_test(the_command_repeats_a_run_and_a_comparison),
        cmocka_unit_test(only_whole_pictures_in_the_results_own_folder_are_read),
        cmocka_unit_test(sweeps_get_charts_and_machines_are_never_pooled),
        cmocka_unit_test(no_two_of_ten_methods_share_a_colour),
        cmocka_unit_test(bad_input_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
