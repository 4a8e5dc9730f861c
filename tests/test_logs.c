/* Each tool's format, and the forms in which people save it. */
#include "logs/frame_log.h"
#include "support/testing.h"

#include "io/csv.h"
#include "io/numeral.h"
#include "stats/frame_stats.h"

#define PRESENTMON "Application,ProcessID,SwapChainAddress,MsBetweenPresents,Dropped\n"

static bool read_bytes(const char *bytes, size_t size, frame_log *log, problem *p) {
    FILE *file = tmpfile();
    require(file && fwrite(bytes, 1, size, file) == size, "cannot write a temporary file");
    rewind(file);
    bool ok = frame_log_read(file, "log", log, p);
    fclose(file);
    return ok;
}

static frame_log read_log(const char *text) {
    frame_log log;
    problem p;
    require(read_bytes(text, strlen(text), &log, &p), "%s\n%s", p.message, text);
    return log;
}

/* The first stream must be 16.5, 1234.25 and 8.125 ms, with one warning that has this text, or with NULL none. */
static void check_frames(const char *text, const char *warning) {
    frame_log log = read_log(text);
    const double *ms = log.streams[0].ms;
    require(log.streams[0].count == 3 && fabs(ms[0] - 16.5) + fabs(ms[1] - 1234.25) + fabs(ms[2] - 8.125) < 1e-9,
            "%zu frames from %g in\n%s", log.streams[0].count, ms[0], text);
    require(json_array_size(log.warnings) == (warning != NULL), "%s for\n%s", json_dumps(log.warnings, 0), text);
    if (warning)
        assert_contains(json_string_value(json_array_get(log.warnings, 0)), warning);
    frame_log_destroy(&log);
}

static void check_refusal(const char *text, const char *message) {
    frame_log log;
    problem p;
    require(!read_bytes(text, strlen(text), &log, &p), "this was read:\n%.200s", text);
    assert_int_equal(p.status, STATUS_BAD_INPUT);
    assert_contains(p.message, message);
    frame_log_destroy(&log);
}

TEST(every_format_gives_the_same_frames) {
    static const char *const logs[] = {
        "16.5\n1234.25\n8.125\n",
        "Frame time (ms)\n16.5\n1234.25\n8.125\n",
        "frame,ms\n1,16.5\n2,1234.25\n3,8.125\n",
        "Frame, Time (ms)\r\n    1,     0.000\r\n    2,    16.500\r\n    3,  1250.750\r\n    4,  1258.875\r\n",
        (PRESENTMON "g.exe,1,0x1,16.5,0\ng.exe,1,0x1,1234.25,1\ng.exe,1,0x1,8.125,0\n"),
        "//GameName=g, the game\n//Comment=\"\nApplication,msBetweenPresents\ng,16.5\ng,1234.25\ng,8.125\n",
        "Application,FrameTime,CPUBusy,CPUWait,X\ng,16.5,1,1,NA\ng,1234.25,1,1,NA\ng,8.125,1,1,NA\n",
        "Application,CPUBusy,CPUWait\ng,16.5,0\ng,1000,234.25\ng,4,4.125\n",
        "Application,MsBetweenAppStart\ng,16.5\ng,1234.25\ng,8.125\n",
        "Application,MsBetweenAppStart,MsBetweenPresents\ng,1,16.5\ng,1,1234.25\ng,1,8.125\n",
        "Application,MsBetweenPresents,Motherboard,OS\ng,16.5,MSI Co., Ltd.,Windows\ng,1234.25\ng,8.125\n",
        "os,cpu\nArch,x\nfps,frametime,elapsed\n60.6,16500,16500000\n0.81,1234250,1250750000\n123,8125,1258875000\n",
        "v1\n0.7.0\nos,cpu\nArch,x\nfps,frametime,elapsed\n60.6,16.5,1e7\n0.81,1234.25,1.24e9\n123,8.125,1.25e9\n",
        "method,lap,frame,frame_ms\nb,0,0,16.5\nb,0,1,1234.25\nb,0,2,8.125\na,0,0,1\na,0,1,1\na,0,2,1\n",
        ("{\"Runs\": [{\"CaptureData\": {\"X\": [1, {}], \"MsBetweenPresents\": [16.5, 1.23425e3]}},\n"
         "{\"MsBetweenPresents\": [7], \"CaptureData\": {\"MsBetweenPresents\": [8.125]}}], \"Info\": {\"a\": "
         "\"\\\"]\"}}")};
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        check_frames(logs[i], NULL);
}

TEST(saved_forms_give_the_same_frames) {
    static const char *const logs[] = {
        "\xef\xbb\xbf"
        "Application,FrameTime\rg,16.5\rg,1234.25\rg,8.125\r",
        "sep=;\nMy run;\n;\nFRAMETIME;application;\n16,5;g;\n\n1.234,25;g;\n8,125;g;\n;;\n",
        "Application\tFrame Time\ng\t16,500\ng\t1\xc2\xa0"
        "234,250\ng\t8,125\n",
        "\"Application\", \"FrameTime\"\n\"g\", \"16.5\"\n g ,\"1,234.25\"\ng,8.125\n",
        "Application,FrameTime\ng,\"16,5\"\ng,\"1234,25\"\ng,\"8,125\"\n",
        "Application,FrameTime\ng,16.5\n\xef\xbb\xbf"
        "Application,FrameTime\ng,1'234.25\ng,8.125\n",
        "Frame; Time (ms)\n999;0,000\n1.000;16,500\n1.001;1.250,750\n1.002;1.258,875\n",
        "fps;frametime\n60,6;16.500\n0,81;1.234.250\n123;8.125\n",
        "Tom's frame times\n16,500\n1234,250\n8,125\n"};
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        check_frames(logs[i], NULL);
}

TEST(damaged_utf16_is_refused) {
    char bytes[] = "\xff\xfeg\0\0\xd8g\0"; /* Half of a surrogate pair. */
    frame_log log;
    problem p;
    assert_false(read_bytes(bytes, sizeof bytes - 1, &log, &p));
    assert_contains(p.message, "damaged");
    frame_log_destroy(&log);
}

TEST(utf16_is_read_across_buffers) {
    /* Each row's name is a surrogate pair, and its odd length brings one to the end of some buffer. */
    static const uint16_t header[] = u"\ufeffApplication,FrameTime\r\n", row[] = u"\U0001F3AE,2.5\n";
    enum {
        ROWS = 9000,
        HEADER = COUNT_OF(header) - 1,
        ROW = COUNT_OF(row) - 1,
        UNITS = HEADER + ROWS * ROW
    };
    for (size_t form = 0; form < 4; form++) {
        char bytes[2 * UNITS];
        for (size_t i = 0; i < 2 * (size_t)UNITS; i++)
            bytes[i] = (char)((i / 2 < HEADER ? header[i / 2] : row[(i / 2 - HEADER) % ROW]) >> ((i ^ form) & 1) * 8);
        size_t mark = form & 2;
        frame_log log;
        problem p;
        bool read = read_bytes(bytes + mark, sizeof bytes - mark, &log, &p);
        if (mark) { /* Which is left out. */
            assert_false(read);
            assert_contains(p.message, "byte order mark");
        } else {
            require(read, "%s", p.message);
            assert_int_equal(log.streams[0].count, ROWS);
            assert_string_equal(log.streams[0].keys[LOG_PROCESS], "\xf0\x9f\x8e\xae");
        }
        frame_log_destroy(&log);
    }
}

TEST(whatever_is_left_out_has_a_warning) {
    static const char *const cases[][2] = {
        {PRESENTMON "g,1,0,16.5,0\ng,1,0,1234.25,0\ng,1,0,8.125,0\ng,1,0,1", "log:5: the last line is cut short"},
        {PRESENTMON "g,1,0,16.5,0\ng,1,0,1234.25,0\ng,1,0,8.125,0\ng,1,0,12.5,", "log:5: the last line is cut short"},
        {PRESENTMON "g,1,0,16.5,0\ng,1,0,1234.25,0\ng,1,0,8.125,0\ng,1\n\n", "log:5: the last line is cut short"},
        {"16.500\n1234.250\n8.125\n1", "log:4: the last line is cut short"},
        {"16.5\n1234.25\n8.125", "\"8.125\" may be cut short; it is kept"},
        {"fps,frametime,elapsed\n60,16.5,16500000\n0.8,1234.25,1250750000\n123,8.125,1258875000\n60,16,12",
         "cut short"},
        {"Application,FrameTime\ng,0\ng,16.5\ng,NA\ng,1234.25\ng,8.125\n", "log:2: a frame with no time"},
        {"Application,FrameTime\ng,16.5\ng,1234.25\ng,8.125\nTotal,1258.875\n", "log:5: the row \"Total\""},
        {"Frame,Time (ms)\n1,0\n2,16.5\n9,100\n10,1334.25\n11,1342.375\n", "log:4: the frame numbers jump"},
        {"about 16\n16.5\n1234.25\n8.125\n", "log:1: \"about 16\" is taken for a heading"},
        {"fps,frametime,elapsed\n60,16.5,0\n0.8,1234.25,2e9\n123,8.125,4e9\n", "one row every 2000 ms"},
        {"fps,frametime,elapsed\n0.002,5e5,1e8\n60,16.5,1.2e8\n0.8,1234.25,1.35e9\n123,8.125,1.36e9\n", "long before"},
        {"method,lap,frame_ms\na,0,16.5\na,0,1234.25\na,0,8.125\nA,0,1\n", "missing or renamed"},
        {"Application,FrameTime\nDWM.EXE,16.5\nDWM.EXE,1234.25\nDWM.EXE,8.125\n", "only the frames of the compositor"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_frames(cases[i][0], cases[i][1]);
}

TEST(a_refusal_names_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {"", "is empty"},
        {PRESENTMON, "has no frames"},
        {"a,b\n1,16\n2,17\n", "not a log of frame times"},
        {"FPS\n60\n61\n", "log:1: the column is headed \"FPS\""},
        {"16\n17\n1,234\n", "log:3: a frame time \"1,234\" is ambiguous"},
        {"Application;FrameTime\ng;16,5\ng;1.234\n", "log:3: FrameTime \"1.234\" is ambiguous"},
        {"Application;FrameTime\ng;1.234\ng;16,5\n", "log:2: FrameTime \"1.234\" is ambiguous"},
        {"16.5\n17,5\n", "log:2: a frame time \"17,5\" has a decimal comma, but line 1"},
        {PRESENTMON "g,1,0,16,5,0\n", "log:2: the row has 6 cells and the header 5"},
        {PRESENTMON "g,1,16.5,0\ng,1,0,16.5,0\n", "log:2: the row that starts \"g,1,16.5,0\" has only 4"},
        {PRESENTMON "g,1,0,-3,0\n", "log:2: MsBetweenPresents must be a number"},
        {"16.5\n#DIV/0!\n", "not \"#DIV/0!\""},
        {"16.5\n1e400\n", "not \"1e400\""},
        {"Frame,Time (ms)\n1,16\n2,15\n", "log:3: the time \"15\" is before"},
        {"fps,frametime\n60,16.6\n60,16600\n", "milliseconds in 1 and microseconds in 1"},
        {"{\"Runs\": [{\"CaptureData\": {\"MsBetweenPresents\": [16.5,\n1", "log:2: the JSON is cut short"},
        {"{\"Runs\": [{\"CaptureData\": {\"MsBetweenPresents\": [true]}}]}", "not \"true\""},
        {"{\"Runs\": [{}]}", "run 1 must have one list"},
        {"// Mine\n{\"Runs\": [\n1\n]}", "log:2: JSON starts here"},
        {"{\"a\": 1}", "not a CapFrameX capture"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_refusal(cases[i][0], cases[i][1]);
}

TEST(limits_are_refusals) {
    size_t size = 20 * (size_t)LOG_MAX_STREAMS;
    char *text = calloc(size, 1);
    require(text, "out of memory");
    check_refusal(memset(text, '1', CSV_MAX_LINE + 1), "log:1: the line is longer than 65,536 bytes");
    memset(text + sprintf(text, "{\"a\":"), '[', 1000);
    check_refusal(text, "nested more than 64 deep");
    int length = sprintf(text, "ProcessID,FrameTime\n");
    for (unsigned id = 0; id <= LOG_MAX_STREAMS; id++)
        length += sprintf(text + length, "%u,5\n", id);
    check_refusal(text, "log:10002: there are more than 10,000 streams");
    free(text);
}

TEST(streams_stay_apart_and_the_game_comes_first) {
    frame_log log = read_log(PRESENTMON "dwm.exe,1,0xa,1,0\ndwm.exe,1,0xa,1,0\ndwm.exe,1,0xa,1,0\n"
                                        "steam.exe,2,0xa,2,0\nsteam.exe,2,0xa,2,0\nsteam.exe,2,0xa,2,0\n"
                                        "G.exe,3,0xa,3,0\nG.exe,3,0xb,4,0\nG.exe,4,0xb,5,0\nG.exe,3,0xb,4,0\n");
    static const char *const labels[] = {"G.exe, id 3, swap chain 0xb", "G.exe, id 3, swap chain 0xa", "G.exe, id 4",
                                         "steam.exe", "dwm.exe"};
    assert_int_equal(log.count, COUNT_OF(labels));
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        char label[LOG_LABEL_SIZE];
        frame_log_label(&log, &log.streams[i], label);
        assert_string_equal(label, labels[i]);
    }
    assert_true(log.streams[0].count == 2 && log.streams[0].ms[1] == 4);
    problem p;
    assert_false(frame_log_select(&log, "doom", &p));
    assert_contains(p.message, "no process \"doom\"; it has \"G.exe\", \"steam.exe\", \"dwm.exe\"");
    assert_true(frame_log_select(&log, "g", &p) && log.count == 3);
    assert_true(frame_log_select(&log, "4", &p) && log.count == 1 && log.streams[0].ms[0] == 5);
    frame_log_destroy(&log);
}

TEST(names_become_printable) {
    static const char *const logs[] = {"Application,FrameTime\ncaf\xe9\x1b[0m\x9b!,5\n",
                                       "{\"Info\": {\"ProcessName\": \"caf\\u00e9\\u001b[0m\\u009b!\"}, \"Runs\": "
                                       "[{\"CaptureData\": {\"MsBetweenPresents\": [5]}}]}"};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        frame_log log = read_log(logs[i]);
        assert_string_equal(log.streams[0].keys[LOG_PROCESS], "caf\xc3\xa9\\x1b[0m\\u009b!");
        frame_log_destroy(&log);
    }
}

TEST(numerals_agree_with_the_c_library) {
    static const char *const good[] = {"0.1",
                                       "-17.59230000000000",
                                       "16.811",
                                       "1.5E-3",
                                       "1.234e2",
                                       ".5",
                                       "5.",
                                       "1e300",
                                       "0.00334499999999949",
                                       "123456789012345678901234567890"};
    static const char *const bad[] = {"",    "-",    ".",   "1e",      "1.2.3", "1,23,456",
                                      "1 2", "0x10", "inf", "1.234.5", "1e309"};
    numeral n;
    for (size_t i = 0; i < COUNT_OF(good); i++)
        require(numeral_parse(good[i], &n) && n.value == strtod(good[i], NULL), "%s gave %.17g", good[i], n.value);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        require(!numeral_parse(bad[i], &n), "\"%s\" was taken", bad[i]);
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST(sorting_agrees_with_the_c_library) {
    enum {
        COUNT = 20000
    };
    double ours[COUNT], theirs[COUNT];
    for (size_t count = 1; count <= COUNT; count *= 7) {
        for (size_t i = 0; i < count; i++) {
            double noise = sin((double)(i * i + 1));
            ours[i] = theirs[i] = i % 3 == 0   ? ldexp(noise, (int)(i % 600) - 300)
                                  : i % 3 == 1 ? 16 + noise * 1e-12
                                               : 16.5;
        }
        stats_sort(ours, count);
        qsort(theirs, count, sizeof *theirs, compare);
        assert_memory_equal(ours, theirs, count * sizeof *ours);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_format_gives_the_same_frames),
                                       cmocka_unit_test(saved_forms_give_the_same_frames),
                                       cmocka_unit_test(damaged_utf16_is_refused),
                                       cmocka_unit_test(utf16_is_read_across_buffers),
                                       cmocka_unit_test(whatever_is_left_out_has_a_warning),
                                       cmocka_unit_test(a_refusal_names_the_line_and_the_cause),
                                       cmocka_unit_test(limits_are_refusals),
                                       cmocka_unit_test(streams_stay_apart_and_the_game_comes_first),
                                       cmocka_unit_test(names_become_printable),
                                       cmocka_unit_test(numerals_agree_with_the_c_library),
                                       cmocka_unit_test(sorting_agrees_with_the_c_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
