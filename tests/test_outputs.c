/* No output replaces an input, and a reader that leaves costs no result. */
#include "support/assets.h"
#include "support/sandbox.h"
#include "support/testing.h"

#define MODEL "--scene s.json --model m/a.obj" BRIEF
#define CONTENTS "cat s.json m/* base/* | cksum"

static int set_up(void **state) {
    int status = sandbox_enter(state);
    write_small_scene("s.json", "", "");
    shell_ok("mkdir m");
    write_textured_model("m/a", "fps.png");
    write_png("m/fps.png", 1, 1, "\xff\0\0\xff");
    shell_ok("lodbench " MODEL "--out base && " CONTENTS " >contents");
    return status;
}

TEST(no_ci_file_replaces_any_input) {
    static const char *const flags[] = {"--markdown", "--junit", "--benchmark-json"};
    static const char *const inputs[] = {"s.json", "./m/../m/a.obj", "m/a.mtl", "m/fps.png", "soft", "hard"};
    shell_ok("ln -s m/a.mtl soft; ln m/fps.png hard");
    for (size_t i = 0; i < COUNT_OF(flags) * COUNT_OF(inputs); i++) {
        const char *flag = flags[i % COUNT_OF(flags)], *input = inputs[i / COUNT_OF(flags)];
        shell_refused("would overwrite the input", "lodbench compare " MODEL "%s %s", flag, input);
        shell_refused("would overwrite the input", "lodbench check base %s %s", flag, input);
    }
    shell_refused("base/result.json", "ln base/result.json copy; lodbench check base --junit copy");
    shell_refused("worst-1-dlod.png", "lodbench check base --markdown base/worst-1-dlod.png");
    shell_refused("a name of its own", "lodbench check base --markdown new --junit m/../new");
    shell_ok(CONTENTS " | cmp - contents && test ! -e results/*");
}

TEST(no_other_output_does) {
    static const char *const lines[] = {
        "lodbench shot " MODEL "--method full -o m/fps.png",
        "cp s.json plain; lodbench shot --scene plain --method full -o plain",
        "lodbench " MODEL "--out m",
        "ln -s m/a.mtl mtl.obj; lodbench simplify m/a.obj --method full --triangles 9 -o mtl.obj",
        "ln -s m/fps.png png.obj; lodbench simplify m/a.obj --method full --triangles 9 -o png.obj",
        "ln -s base/frames.csv frames.html; lodbench report base -o frames.html",
        "ln base/worst-1-dlod.png picture.html; lodbench report . -o picture.html",
        "echo 16 >fps.svg; lodbench plot fps.svg -o .",
        "cp m/fps.png map; lodbench generate terrain --height-map map -o map",
        "lodbench diff m/fps.png m/fps.png -o m/./fps.png",
        "mkdir swept; ln m/fps.png swept/copies.png; lodbench sweep " MODEL "--copies 1,2 --out swept",
        "cp -r base whole; cp m/* whole; lodbench check whole --model whole/a.obj --update"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        shell_refused("would overwrite the input", "%s", lines[i]);
    shell_ok(CONTENTS " | cmp - contents");
}

TEST(outputs_may_still_be_beside_inputs_and_replace_other_files) {
    shell_ok("mkdir -p near; cp m/a.* near; cp m/fps.png near/skin.png; sed -i s/fps/skin/ near/a.mtl; "
             "echo old >near/sum.md; lodbench compare " MODEL "--model near/a.obj --out near --markdown near/sum.md && "
             "grep -q lodbench near/sum.md && lodbench generate cube --resolution 2 -o cube && "
             "lodbench generate cube --resolution 3 -o cube");
}

TEST(a_link_in_the_results_folder_is_not_followed) {
    shell_refused("is a link",
                  "mkdir planted; echo mine >diary; ln -s ../diary planted/fps.svg; lodbench " MODEL "--out planted");
    assert_string_equal(shell("cat diary").out, "mine\n");
}

/* The reader has gone before the program starts, so its first line meets a closed pipe. */
TEST(a_closed_pipe_loses_neither_the_result_nor_the_status) {
    const char *line = "rm -f gone; { until [ -e gone ]; do sleep 0.01; done; %s 2>&1; echo $? >status; } | "
                       "{ exec <&-; touch gone; }; cat status";
    assert_string_equal(shell(line, "lodbench " MODEL "--out piped").out, "0\n");
    json_t *saved = read_json("piped/result.json");
    assert_true(json_is_true(json_at(saved, "complete")) && path_exists("piped/fps.png"));
    json_decref(saved);
    shell_ok("jq '.methods[0].triangles.mean = 1' base/result.json >worse.json");
    assert_string_equal(shell(line, "lodbench check worse.json --out failed").out, "1\n");
    assert_int_equal(shell("lodbench list >/dev/full").status, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_ci_file_replaces_any_input),
        cmocka_unit_test(no_other_output_does),
        cmocka_unit_test(outputs_may_still_be_beside_inputs_and_replace_other_files),
        cmocka_unit_test(a_link_in_the_results_folder_is_not_followed),
        cmocka_unit_test(a_closed_pipe_loses_neither_the_result_nor_the_status),
    };
    return cmocka_run_group_tests(tests, set_up, sandbox_leave);
}
