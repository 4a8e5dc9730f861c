/* Display times, unnamed processes, MangoHud's odd rows, and --from and --to. */
#include "support/sandbox.h"
#include "support/testing.h"

/* A header, and then the rows so many times over. */
static void write_log(const char *header, const char *rows, int times) {
    FILE *file = fopen("log", "wb");
    require(file, "cannot write the log");
    fputs(header, file);
    while (times-- > 0)
        fputs(rows, file);
    fclose(file);
}

static double figure(const char *flags, const char *path) {
    json_t *streams = shell_json("lodbench stats log --json %s", flags);
    const json_t *value = json_at(json_array_get(streams, 0), path);
    double number = value ? json_number_value(value) : -1;
    json_decref(streams);
    return number;
}

TEST(display_times_are_reported_under_each_spelling) {
    static const char *const names[] = {"MsBetweenDisplayChange", "msBetweenDisplayChange", "DisplayedTime",
                                        "MsBetweenDisplayChangeActual"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char header[128];
        snprintf(header, sizeof header, "Application,MsBetweenPresents,%s\n", names[i]);
        write_log(header, "g,0.4,10.0\ng,19.6,10.0\n", 500);
        assert_near(figure("", "fps.low_1"), 51.02, 0.01);
        assert_near(figure("", "displayed.fps.low_1"), 100, 1e-9);
        assert_near(figure("", "displayed.ms.p99"), 10, 1e-9);
    }
    outcome o = shell_ok("lodbench stats log | tr -s ' '");
    assert_contains(o.out, "\n displayed 1,000 100.0 100.0 100.0 100.0 100.0\n");
    assert_contains(o.out, "The player saw the \"displayed\" figures");
    write_text("log", "{\"Runs\": [{\"CaptureData\": {\"MsBetweenDisplayChange\": [10, 0, 10], \"MsBetweenPresents\": "
                      "[1, 2, 17]}}]}");
    assert_near(figure("", "displayed.fps.avg"), 100, 1e-9);
    assert_near(figure("--to 0.003", "displayed.frames"), 1, 0);
}

TEST(only_frames_that_reached_the_display_count_there) {
    write_log("Application,FrameTime,Dropped,DisplayedTime\n", "g,10,0,5\ng,NA,0,5\ng,10,1,NA\ng,10,1,7\ng,10,0,0\n",
              10);
    assert_near(figure("", "frames"), 40, 0);
    assert_near(figure("", "displayed.frames"), 20, 0);
    assert_near(figure("", "displayed.fps.avg"), 200, 1e-9);
    write_log("Application,FrameTime,DisplayedTime\n", "g,10,NA\ng,10,-3\n", 10);
    assert_near(figure("", "displayed"), -1, 0);
    outcome o = shell_ok("lodbench stats log");
    assert_contains(o.err, "log:3: a display time");
    assert_null(strstr(o.out, "displayed"));
}

TEST(a_full_screen_game_needs_no_name) {
    static const char *const names[] = {"<unknown>", "<error>", "", "NA", "Unknown", "<Access denied>", "PID 200"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char rows[256];
        snprintf(rows, sizeof rows,
                 "%s,200,Hardware: Legacy Flip,8\neditor.exe,300,Composed: Flip,4\n"
                 "editor.exe,300,Composed: Flip,4\n",
                 names[i]);
        write_log("Application,ProcessID,PresentMode,FrameTime\n", rows, 50);
        assert_near(figure("", "fps.avg"), 125, 1e-9);
    }
}

TEST(an_unnamed_window_or_compositor_is_no_game) {
    const char *header = "Application,ProcessID,PresentMode,SyncInterval,FrameTime,DisplayedTime\n";
    write_log(header,
              "<error>,1,Composed: Flip,0,5,5\n<error>,1,Composed: Flip,0,5,5\ng.exe,2,Composed: Flip,0,10,10\n", 50);
    assert_near(figure("", "fps.avg"), 100, 1e-9);
    write_log(header,
              "<error>,1,Hardware: Legacy Flip,1,5,5\n<error>,1,Hardware: Legacy Flip,1,5,5\ng.exe,2,Composed: "
              "Flip,0,10,10\n",
              50);
    assert_near(figure("", "fps.avg"), 100, 1e-9);
}

#define COMPUTER "os,cpu,gpu,ram,kernel,driver\nLinux,A CPU,,16000000,5.6.0,Mesa 20\n"

TEST(mangohud_rows_with_inf_are_read) {
    write_log(COMPUTER "fps,frametime,cpu_load\ninf,0,1\n0,inf,1\n-nan,-nan,1\ninf,20,1\n", "50,20,inf\n", 9);
    assert_near(figure("", "frames"), 10, 0);
    assert_near(figure("", "fps.avg"), 50, 1e-9);
    assert_contains(shell_ok("lodbench stats log").err, "(3 in all)");
}

TEST(early_mangohud_logs_are_read) {
    static const char *const headers[] = {"", "fps,cpu_load,gpu_load,elapsed\n"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        write_log(COMPUTER, headers[i], 1);
        shell_ok(
            "echo inf,0,0,50 >>log; seq 0 99 | awk '{print ($1 < 20 ? 5 : 60) \",10,95,\" 150 + $1 * 100000}' >>log");
        assert_near(figure("", "frames"), 100, 0);
        assert_near(figure("", "seconds"), 9.9, 1e-9);
        assert_near(figure("--from 2", "fps.avg"), 60, 1e-9);
        assert_near(figure("--from 2 --to 3", "frames"), 11, 0);
        assert_contains(shell_ok("lodbench stats log").err, "one row every 100 ms");
    }
}

TEST(from_and_to_cut_loading_screens_off) {
    write_log("Application,FrameTime,DisplayedTime\ng,2000,2000\n", "g,0.1,0.1\n", 30000);
    shell_ok("echo g,900,900 >>log");
    assert_near(figure("--from 2 --to 5", "frames"), 30000, 0);
    assert_near(figure("--from 1.5 --to 5.5", "fps.min"), 10000, 1e-6);
    assert_near(figure("--from 1.5 --to 5.5", "displayed.fps.min"), 10000, 1e-6);
    assert_near(figure("--from 3 --to 4", "seconds"), 1, 1e-6);
    assert_near(figure("--to 2", "frames"), 1, 0);
    assert_near(figure("--from 5", "displayed.ms.frame"), 900, 0);
    shell_refused("g runs from 0 to 5.9 s", "lodbench stats log --from 6");
    shell_refused("--to must be later", "lodbench stats log --from 2 --to 2");
    write_text("log", "method,lap,frame,frame_ms,lod_ms\na,0,0,1000,8\na,0,1,10,2\n");
    assert_near(figure("--from 1", "ms.lod"), 2, 0);
}

TEST(from_and_to_follow_the_logs_clock) {
    static const char *const clocks[][2] = {{"TimeInSeconds", "7 + ($1 + 1) / 100"}, {"CPUStartQPC", "3e9 + $1 * 1e5"}};
    for (size_t i = 0; i < COUNT_OF(clocks); i++) {
        shell_ok("echo SwapChainAddress,Application,FrameTime,%s >log; seq 0 2999 | "
                 "awk '{printf \"%%d,g.exe,10,%%.2f\\n\", ($1 >= 1000), %s}' >>log",
                 clocks[i][0], clocks[i][1]);
        assert_near(figure("--from 10", "frames"), 2000, 0);
        assert_near(figure("--from 25", "frames"), 500, 0);
        assert_near(figure("--to 4", "frames"), 400, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(display_times_are_reported_under_each_spelling),
        cmocka_unit_test(only_frames_that_reached_the_display_count_there),
        cmocka_unit_test(a_full_screen_game_needs_no_name),
        cmocka_unit_test(an_unnamed_window_or_compositor_is_no_game),
        cmocka_unit_test(mangohud_rows_with_inf_are_read),
        cmocka_unit_test(early_mangohud_logs_are_read),
        cmocka_unit_test(from_and_to_follow_the_logs_clock),
        cmocka_unit_test(from_and_to_cut_loading_screens_off),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
