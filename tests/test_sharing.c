/* What people share holds no path into their home folder, and no name commands their terminal. */
#include "base/shell.h"
#include "platform/home.h"
#include "support/assets.h"
#include "support/sandbox.h"
#include "support/testing.h"

#define ESCAPES "\x1b]0;x\a\xc2\x9b\xe2\x80\xae"
#define ESCAPED "\\x1b]0;x\\x07\\u009b\\u202e"

static int set_up(void **state) {
    int status = sandbox_enter(state);
    shell_ok("mkdir -p 'users/secretname/my art' users/secretname2 && ln -s users people");
    char home[PATH_SIZE];
    snprintf(home, sizeof home, "%s/people/secretname/", (const char *)*state);
    return status || setenv("HOME", home, 1);
}

TEST(each_spelling_of_the_home_folder_becomes_a_tilde) {
    static const char *const cases[][2] = {
        {"@/people/secretname/a", "~/a"},
        {"@/users//secretname/my art/a", "~/my art/a"},
        {"users/secretname2/../secretname/a", "~/a"},
        {"dlod,@/users/secretname/a.so: see (@/people/secretname)", "dlod,~/a.so: see (~)"},
        {"users/secretname2/a", "users/secretname2/a"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[PATH_SIZE] = "";
        for (const char *c = cases[i][0]; *c; c++)
            text_append(text, sizeof text, "%.*s", *c == '@' ? PATH_SIZE : 1, *c == '@' ? (const char *)*state : c);
        home_abbreviate(text);
        assert_string_equal(text, cases[i][1]);
    }
}

TEST(results_reports_and_ci_files_hold_no_home_path) {
    write_small_scene("users/secretname/my art/s.json", "", "");
    write_textured_model("users/secretname/my art/a", "gone.png");
    json_t *run = shell_json("lodbench compare --scene \"$HOME/my art/s.json\" --model 'users/secretname/my art/a.obj' "
                             "--allow-missing --out shared/run --markdown shared/a.md --junit shared/a.xml "
                             "--benchmark-json shared/a.json --json" BRIEF);
    assert_string_equal(json_text_at(run, "settings.model"), "~/my art/a.obj");
    json_decref(run);
    assert_contains(shell("cat shared/a.md").out, "~/my art/a.mtl: cannot find the texture gone.png");
    /* As an earlier release stored it. */
    shell_ok("cp -r shared/run old; sed -i \"s,~/,$HOME,\" old/result.json; cp old/result.json moved.json; "
             "sed -i 's/\"hash\": \"/&0/' moved.json; lodbench report old shared/run -o shared/page.html && "
             "lodbench check moved.json --update --allow-dir \"$HOME/my art\" --allow-missing --out shared/check "
             "--markdown shared/b.md && "
             "! grep -rl secretname shared moved.json");
    json_t *checked = shell_json("cd users && lodbench check ../shared/run --allow-missing --out \"$HOME\"new --json");
    assert_true(path_is_folder(json_text_at(checked, "folder")));
    json_decref(checked);
    shell_ok("lodbench report shared/run -o one.html && sed -n 's/.*class=\"command\">\\(.*\\)<.code>.*/\\1 "
             "--allow-missing/p' one.html | sed \"s/&#39;/'/g\" >repeat && grep -q '~/' repeat && sh repeat");
}

TEST(a_sweep_in_the_home_folder_resumes) {
    const char *sweep = "lodbench sweep --model \"$HOME\"models --methods dlod --out swept" BRIEF;
    outcome o = shell_ok(
        "mkdir \"$HOME\"models; lodbench generate cube --resolution 3 -o \"$HOME\"models/c.obj >/dev/null; %s", sweep);
    assert_contains(o.out, "1  c.obj");
    assert_contains(shell_ok("%s", sweep).err, "done already");
    shell_ok("! grep -rl secretname swept");
}

static void assert_escaped(outcome o) {
    for (const char *const *raw = KEYS("\x1b", "\a", "\xc2\x9b", "\xe2\x80\xae"); *raw; raw++)
        require(!strstr(o.out, *raw) && !strstr(o.err, *raw), "a control character is in %s%s", o.out, o.err);
    require(strstr(o.out, "]0;x") || strstr(o.err, "]0;x"), "the name is not in %s%s", o.out, o.err);
}

TEST(control_characters_never_reach_the_terminal) {
    assert_string_equal(text_printable("a" ESCAPES "\n\xff\xc3\xa9").text, "a" ESCAPED "\\n?\xc3\xa9");
    shell_ok("mkdir odd");
    write_textured_model("odd/" ESCAPES, ESCAPES ".png");
    write_text("odd/bad" ESCAPES ".obj", "v " ESCAPES "\n");
    write_text("log.csv", "Application,MsBetweenPresents\n" ESCAPES ",16\n");
    write_small_scene("key.json", "\"rock\": {", "\"\\u001b]0;x\\u0007\\u009b\": {");
    static const char *const lines[] = {
        "lodbench inspect odd/?]*.obj",
        "lodbench inspect odd/?]*.obj --json",
        "lodbench sweep --model odd --methods dlod --out odd-sweep" BRIEF,
        "lodbench --model odd/?]*.obj --methods dlod --out odd-run" BRIEF,
        "lodbench check odd-run",
        "lodbench plot odd-sweep odd-run -o charts; lodbench stats log.csv",
        "sed -i 's/\"mean\": [0-9.]*/\"mean\": 0/; s/\"renderer\": \"/&\\\\u001b]0;x/' odd-run/result.json; "
        "lodbench check odd-run --allow-missing",
        "sed -i 's/\"model_replaces\": \"rock/&zzzzzzzzzzzzzzzz/' key.json; lodbench --scene key.json"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_escaped(shell("%s", lines[i]));
}

TEST(any_bytes_survive_as_one_word_on_one_line) {
    static const char *const words[] = {"plain",      "",           "it's $HOME `a` \\n %s",
                                        "two\nlines", "-n\\c'\n\n", ("\xff" ESCAPES)};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        char line[512] = "printf %s";
        shell_append_word(line, sizeof line, words[i]);
        assert_true(text_is_printable(line));
        write_text("word.sh", line);
        assert_string_equal(shell("sh word.sh").out, words[i]);
        assert_string_equal(shell("bash word.sh").out, words[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spelling_of_the_home_folder_becomes_a_tilde),
        cmocka_unit_test(results_reports_and_ci_files_hold_no_home_path),
        cmocka_unit_test(a_sweep_in_the_home_folder_resumes),
        cmocka_unit_test(control_characters_never_reach_the_terminal),
        cmocka_unit_test(any_bytes_survive_as_one_word_on_one_line),
    };
    return cmocka_run_group_tests(tests, set_up, sandbox_leave);
}
