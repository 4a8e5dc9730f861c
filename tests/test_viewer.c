/* The viewer in a real window under Xvfb, with real keys and a real drag and drop. */

#include <X11/Xlib.h>

#include "quality/image.h"
#include "render/gl/context.h"
#include "support/sandbox.h"
#include "support/testing.h"

#define SETTINGS "--scene s.json --size 320x200"

/* `steps` is shell, in which `keys` presses some, `shoot N` waits for the Nth screenshot, and `said TEXT` for a
 * message. Nothing waits for a time. */
static json_t *drive(const char *arguments, const char *steps) {
    char script[4096];
    snprintf(script, sizeof script,
             "set -e; rm -rf saved\n"
             /* libdbus, which SDL loads for a window, leaks. */
             "echo leak:libdbus > leaks.txt; export LSAN_OPTIONS=suppressions=$PWD/leaks.txt\n"
             "lodbench %s --json --out saved >state.json 2>said.txt & pid=$!\n"
             "said() { until grep -q \"$1\" said.txt; do kill -0 $pid; sleep 0.05; done; }\n"
             "keys() { xdotool key \"$@\"; }\n"
             "shoot() { keys p; said \"shot-$1.png\"; }\n"
             "until window=$(xdotool search --onlyvisible --name '^lodbench$') && xdotool "
             "windowfocus --sync $window; do kill -0 $pid; sleep 0.05; done\n"
             "%s\nwait $pid\n",
             arguments, steps);
    write_text("drive.sh", script);
    outcome o = shell("timeout 200 xvfb-run -n 150 -a -s '-screen 0 800x600x24 -noreset' sh drive.sh || { cat "
                      "said.txt >&2; false; }");
    require(o.status == 0, "%s", o.err);
    return read_json("state.json");
}

static image load(const char *path) {
    image picture;
    problem p;
    require(image_load(path, &picture, &p), "%s", p.message);
    return picture;
}

/* Within some columns. */
static size_t differences(const char *first, const char *second, uint32_t left, uint32_t right) {
    image a = load(first), b = load(second);
    assert_true(a.width == b.width && a.height == b.height);
    size_t count = 0;
    for (size_t i = 0; i < (size_t)a.width * a.height; i++)
        count += i % a.width >= left && i % a.width < right && memcmp(&a.pixels[i], &b.pixels[i], 3) != 0;
    image_destroy(&a);
    image_destroy(&b);
    return count;
}

static int set_up(void **state) {
    int status = sandbox_enter(state);
    write_small_scene("s.json", "", "");
    return status;
}

#define SHOT(number) "saved/lodbench-shot-" #number ".png"

TEST(it_draws_the_frames_that_are_measured) {
    json_t *end = drive("view " SETTINGS " --pixel-error 2 --methods dlod:fade=on,collapse,cluster",
                        "keys Next Next Next Next period comma comma; shoot 1\n"
                        "keys m equal equal; shoot 2\n"
                        "keys 1 v; xdotool mousemove --window $window 160 100 mousedown 1 mousemove --window $window "
                        "200 100 mouseup 1; shoot 3\n"
                        "xdotool mousemove --window $window 306 195 click 1; shoot 4; keys Escape");
    assert_int_equal(shell("lodbench shot " SETTINGS
                           " --frame 7 --method dlod:fade=on --pixel-error 2 -o a.png && lodbench shot " SETTINGS
                           " --frame 7 --method collapse --pixel-error 4 -o b.png && "
                           "lodbench shot " SETTINGS " --frame 7 --method dlod:fade=on --pixel-error 4 -o c.png")
                         .status,
                     0);
    assert_int_equal(differences(SHOT(1), "a.png", 0, 320), 0);
    assert_int_equal(differences(SHOT(2), "b.png", 0, 320), 0);
    assert_near(json_number_at(end, "divider"), 0.625, 1e-6);
    assert_int_equal(differences(SHOT(3), "c.png", 0, 200), 0);
    assert_int_equal(differences(SHOT(3), SHOT(2), 200, 320), 0);
    assert_true(differences("c.png", "b.png", 160, 200) > 20);
    assert_int_equal(json_number_at(end, "frame"), 22);
    json_decref(end);
}

TEST(it_shows_triangle_size_and_quad_overdraw_as_shot_does) {
    json_t *end = drive("view " SETTINGS " --methods dlod", "keys c c c; shoot 1; keys c; shoot 2; keys Escape");
    shell_ok("for show in triangle-size quad-overdraw; do lodbench shot " SETTINGS
             " --method dlod --show $show -o $show.png; done");
    assert_int_equal(differences(SHOT(1), "triangle-size.png", 0, 320), 0);
    assert_int_equal(differences(SHOT(2), "quad-overdraw.png", 0, 320), 0);
    assert_true(differences(SHOT(1), SHOT(2), 0, 320) > 1000);
    assert_string_equal(json_text_at(end, "coloring"), "quad-overdraw");
    json_decref(end);
}

TEST(it_flies_freezes_paints_resizes_and_records) {
    json_t *end = drive("view " SETTINGS " --methods cluster",
                        "shoot 1; keys l; shoot 2; keys l c; shoot 3; keys c; shoot 4; keys c c c f r\n"
                        "keys s s Down e; xdotool mousemove --window $window 20 100 mousedown 1 mousemove --window "
                        "$window 300 100 mouseup 1; shoot 5\n"
                        "xdotool mousemove --window $window 20 100 mousedown 1 mousemove --window $window 300 100 "
                        "mouseup 1; shoot 6; keys r; said flight-1\n"
                        "xdotool windowsize --sync $window 500 301; shoot 7; keys Escape");
    assert_true(differences(SHOT(1), SHOT(2), 0, 320) > 1000 && differences(SHOT(1), SHOT(3), 0, 320) > 1000 &&
                differences(SHOT(3), SHOT(4), 0, 320) > 1000);
    image resized = load(SHOT(7));
    assert_true(resized.width == 500 && resized.height == 301);
    image_destroy(&resized);
    const json_t *eye = json_at(end, "eye");
    assert_true(json_is_null(json_at(end, "frame")) && json_is_true(json_at(end, "frozen")));
    assert_true(json_number_value(json_array_get(eye, 2)) > 5.01);
    /* It has turned its back on the objects, and they are still chosen. */
    assert_true(json_number_value(json_array_get(json_at(end, "forward"), 2)) > 0.5);
    assert_true(json_number_at(json_array_get(json_at(end, "sides"), 0), "triangles") > 100);

    json_t *flight = read_json("saved/lodbench-flight-1.json"), *route = json_at(flight, "camera.route");
    assert_true(json_equal(json_at(json_array_get(route, json_array_size(route) - 1), "eye"), eye));
    assert_int_equal(
        shell("lodbench shot --scene saved/lodbench-flight-1.json --size 320x200 --method cluster -o first.png").status,
        0);
    assert_in_range(differences("first.png", SHOT(1), 0, 320), 0, 1000);
    json_decref(flight);
    json_decref(end);
}

/* This program again, as the source of a drag and drop (XDND version 5). */
static int drop(Window target, const char *path) {
    Display *display = XOpenDisplay(NULL);
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 700, 500, 1, 1, 0, 0, 0);
    Atom list = XInternAtom(display, "text/uri-list", False);
    XSetSelectionOwner(display, XInternAtom(display, "XdndSelection", False), source, CurrentTime);
    static const char *const names[] = {"XdndEnter", "XdndPosition", "XdndDrop"};
    const long data[3][5] = {
        {(long)source, 5L << 24, (long)list},
        {(long)source, 0, 50L << 16 | 50, CurrentTime, (long)XInternAtom(display, "XdndActionCopy", False)},
        {(long)source}};
    for (int i = 0; i < 3; i++) {
        XEvent event = {.xclient = {.type = ClientMessage,
                                    .window = target,
                                    .message_type = XInternAtom(display, names[i], False),
                                    .format = 32}};
        memcpy(event.xclient.data.l, data[i], sizeof data[i]);
        XSendEvent(display, target, False, NoEventMask, &event);
    }
    XEvent asked;
    do
        XNextEvent(display, &asked);
    while (asked.type != SelectionRequest);
    const XSelectionRequestEvent *r = &asked.xselectionrequest;
    char uri[PATH_SIZE];
    int length = snprintf(uri, sizeof uri, "file://%s\r\n", path);
    XChangeProperty(display, r->requestor, r->property, list, 8, PropModeReplace, (const unsigned char *)uri, length);
    XEvent answer = {.xselection = {.type = SelectionNotify,
                                    .requestor = r->requestor,
                                    .selection = r->selection,
                                    .target = r->target,
                                    .property = r->property,
                                    .time = r->time}};
    XSendEvent(display, r->requestor, False, NoEventMask, &answer);
    do
        XNextEvent(display, &asked);
    while (asked.type != ClientMessage || asked.xclient.message_type != XInternAtom(display, "XdndFinished", False));
    return XCloseDisplay(display);
}

TEST(a_dropped_model_opens_and_a_bad_one_changes_nothing) {
    assert_int_equal(shell("lodbench generate cone --resolution 9 -o 'a cone.obj' && echo 'f 1 2 3' > bad.obj").status,
                     0);
    json_t *end =
        drive("view " SETTINGS " --copies 1",
              "shoot 1; '" LODBENCH_VIEWER_TEST "' $window \"$PWD/bad.obj\"; said 'Not opened'; shoot 2\n"
              "'" LODBENCH_VIEWER_TEST
              "' $window \"$PWD/a%20cone.obj\"; said '^Opened'; shoot 3; keys space; shoot 4; shoot 5; keys Escape");
    assert_int_equal(differences(SHOT(1), SHOT(2), 0, 320), 0);
    assert_true(differences(SHOT(1), SHOT(3), 0, 320) > 1000 && differences(SHOT(4), SHOT(5), 0, 320) > 100);
    assert_contains(json_text_at(end, "model"), "/a cone.obj");
    json_decref(end);
}

TEST(a_measured_window_keeps_its_size_and_owns_up_to_being_minimised) {
    json_t *run = drive("--window " SETTINGS " --methods dlod --duration 1.5 --quality-frames 1",
                        "said Timing; xdotool windowsize $window 100 100 windowunmap $window");
    char *notes = json_dumps(json_at(run, "notes"), 0);
    assert_contains(notes, "was minimised");
    free(notes);
    assert_int_equal(shell("lodbench " SETTINGS " --methods dlod --laps 1 --quality off --out headless").status, 0);
    json_t *headless = read_json("headless/result.json");
    assert_string_equal(json_text_at(method_of(run, 0), "work_hash"),
                        json_text_at(method_of(headless, 0), "work_hash"));
    json_decref(headless);
    json_decref(run);

    assert_true(swaps_follow_display((double[]){0.001, 0.0069, 0.007, 0.0069, 0.02}, 5, 144));
    assert_false(swaps_follow_display((double[]){0.001, 0.0167, 0.001, 0.001, 0.002}, 5, 0));
    assert_int_equal(shell("env -u DISPLAY -u WAYLAND_DISPLAY lodbench view " SETTINGS).status, 3);
}

int main(int count, char **words) {
    if (count == 3)
        return drop(strtoul(words[1], NULL, 10), words[2]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_draws_the_frames_that_are_measured),
        cmocka_unit_test(it_shows_triangle_size_and_quad_overdraw_as_shot_does),
        cmocka_unit_test(it_flies_freezes_paints_resizes_and_records),
        cmocka_unit_test(a_dropped_model_opens_and_a_bad_one_changes_nothing),
        cmocka_unit_test(a_measured_window_keeps_its_size_and_owns_up_to_being_minimised),
    };
    return cmocka_run_group_tests(tests, set_up, sandbox_leave);
}
