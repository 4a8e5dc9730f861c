#include "support/sandbox.h"
#include "support/testing.h"

#define SWEEP                                                                                                          \
    "lodbench sweep --scene \"it's.json\" --copies 3,1 --size 64x36,96x54 --pixel-error 1,4 --frames 6 --laps 1 "      \
    "--warmup 0 --quality-frames 2 "

/* Every figure that does not depend on time, of every run in a folder. */
#define FIGURES(folder)                                                                                                \
    "(cd " folder "; grep -HE '\"(work_hash|hash|mean|memory_bytes|upload_bytes|flip_mean|pop)\"' */result.json)"

static void run_whole(void) {
    write_small_scene("it's.json", "", "");
    if (path_exists("whole"))
        return;
    outcome o = shell(SWEEP "--out whole && " FIGURES("whole") " >whole.txt");
    require(o.status == 0, "%s", o.err);
    const char *built = strstr(o.err, "Building collapse");
    assert_true(built && !strstr(built + 1, "Building"));
    assert_contains(o.out, "Chart: whole/frontier-4.png");
}

TEST(a_sweeps_runs_equal_separate_runs) {
    run_whole();
    assert_string_equal(shell("ls whole/*/result.json whole/copies*.svg whole/gap*.svg whole/popping*.svg | wc -l").out,
                        "20\n");
    outcome o = shell("lodbench --scene it*.json --copies 1 --size 96x54 --pixel-error 4 --frames 6 --laps 1 --warmup "
                      "0 --quality-frames 2 "
                      "--out one/it-s_1x_96x54_4px >/dev/null && " FIGURES(
                          "one") " >one.txt && grep ^it-s_1x_96x54_4px whole.txt | diff - one.txt");
    require(o.status == 0, "%s", o.out);
}

TEST(shards_add_up_to_the_whole) {
    run_whole();
    outcome o = shell(
        "mkdir merged; for i in 1 2 3; do " SWEEP
        "--shard $i/3 --out shard$i >/dev/null && mv shard$i/* merged; done; " FIGURES("merged") " | diff - whole.txt");
    require(o.status == 0, "%s", o.out);
    o = shell(SWEEP "--out merged");
    assert_null(strstr(o.err, "Building"));
    assert_contains(o.out, "Chart: merged/copies.png");
}

TEST(jobs_under_gnu_parallel_add_up_to_the_whole) {
    run_whole();
    if (shell("parallel --version | grep -q GNU").status != 0)
        skip();
    outcome o = shell(SWEEP "--jobs --out farmed >jobs.txt && mkdir away && (cd away; HOME=$PWD parallel -j 2 "
                            "<../jobs.txt >/dev/null) && " FIGURES("farmed") " | diff - whole.txt && wc -l <jobs.txt");
    require(o.status == 0, "%s%s", o.out, o.err);
    assert_string_equal(o.out, "8\n");
}

TEST(the_printed_command_resumes_a_stopped_sweep) {
    run_whole();
    outcome o = shell(
        "cp -r whole stopped; rm -r stopped/it-s_1x_96x54_4px; sed -i 's/\"complete\": true/\"complete\": false/' "
        "stopped/it-s_3x_96x54_1px/result.json; " SWEEP
        "--out whole 2>&1 | sed -n 's/^If this stops, resume it with: //p' | "
        "sed 's/whole$/stopped/' | sh 2>&1 | grep -c 'done already'; " FIGURES(
            "stopped") " | diff - whole.txt && ls -d stopped/.it*");
    assert_string_equal(o.out, "6\nstopped/.it-s_3x_96x54_1px.unfinished-1\n");
    o = shell(SWEEP "--laps 100000 --out int & run=$!; until [ -e int/*/result.json ] || ! kill -0 $run; do sleep "
                    "0.05; done; kill -INT $run; wait $run");
    assert_int_equal(o.status, 130);
    assert_contains(o.err, "Resume with: lodbench sweep --scene 'it'\\''s.json'");
}

TEST(other_builds_and_settings_are_refused) {
    run_whole();
    outcome o = shell("cp -r whole old; sed -i 's/\"source_hash\": \"/&x/' old/it-s_1x_64x36_4px/result.json; " SWEEP
                      "--copies 7 --out old");
    assert_int_equal(o.status, 2);
    assert_contains(o.err, "from another build");
    o = shell(SWEEP "--frames 7 --out whole");
    assert_int_equal(o.status, 2);
    assert_contains(o.err, "differs from this sweep in its frames");
    assert_contains(shell(SWEEP "--in-flight 2 --out whole").err, "in its in_flight");
    assert_int_equal(
        shell("cp -r whole jq; sed -i 's/\\.0,/,/' jq/*/result.json; " SWEEP "--shard 1/2 --out jq").status, 0);
    assert_contains(shell(SWEEP "--copies 1,x").err, "--copies must be a whole number");
    assert_contains(shell(SWEEP "--copies 2,2").err, "a list repeats a value");
    assert_contains(shell(SWEEP "--shard 4/3").err, "from 1 to 3");
}

TEST(machines_are_never_pooled) {
    run_whole();
    outcome o =
        shell("mkdir two; cp -r whole/*_64x36_1px two; sed -i 's/\"cpu\": \"/&other /' two/*_1x_*/result.json; " SWEEP
              "--size 64x36 --pixel-error 1 --out two");
    assert_int_equal(o.status, 0);
    assert_contains(o.out, "\nOn other ");
    assert_null(strstr(o.out, "Chart:"));
    write_small_scene("it's.json", "0.3", "0.1");
    o = shell(SWEEP "--copies 2 --size 64x36 --pixel-error 1 --out edited >/dev/null && lodbench plot edited "
                    "whole/*_1x_64x36_1px -o apart");
    assert_int_equal(o.status, 0);
    assert_null(strstr(o.out, "copies.png"));
}

/* The stored times are replaced with known ones: remesh is behind at 1 copy, and ahead at 2 and 3. */
TEST(the_crossover_is_where_a_method_stays_ahead_of_fixed) {
    write_small_scene("s.json", "", "");
    json_t *json = shell_json(
        "s='sweep --scene s.json --copies 1,2,3 --methods remesh,full,fixed --size 16x16 --frames 4 --laps 2 --quality "
        "off --out x'; "
        "lodbench $s >/dev/null; for n in 1 2 3; do f=$(echo x/s_${n}x*/frames.csv); awk -F, -v OFS=, -v n=$n "
        "'NR > 1 {$4 = $1 == \"remesh\" ? 15 : $1 == \"full\" ? 99 : 10 * n} 1' $f >t; mv t $f; done; lodbench $s "
        "--json");
    const json_t *found = json_at(json, "crossovers");
    assert_contains(json_text_at(json_array_get(found, 0), "sentence"), "remesh overtakes fixed at 2 copies");
    assert_contains(json_text_at(json_array_get(found, 1), "sentence"), "full does not overtake fixed by 3 copies");
    json_decref(json);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweeps_runs_equal_separate_runs),
        cmocka_unit_test(shards_add_up_to_the_whole),
        cmocka_unit_test(jobs_under_gnu_parallel_add_up_to_the_whole),
        cmocka_unit_test(the_printed_command_resumes_a_stopped_sweep),
        cmocka_unit_test(other_builds_and_settings_are_refused),
        cmocka_unit_test(machines_are_never_pooled),
        cmocka_unit_test(the_crossover_is_where_a_method_stays_ahead_of_fixed),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
