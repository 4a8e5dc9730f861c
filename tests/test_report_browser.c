/* The report in headless Chromium, at a phone's width. A script added to the page says what the browser made of it. */
#include "support/browser.h"
#include "support/sandbox.h"
#include "support/testing.h"

#define TINY "--scene small.json --size 64x36 --frames 4 --laps 1 --warmup 0 --quality-frames 1 "
#define HOSTILE "\"'><img src=x onerror=alert(1)><blink>&amp;" /* No slash: it is a file's name. */
#define LONG_WORD "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW"

/* A headless window cannot be this narrow, so the page is in a frame. */
static const char frame[] = "<iframe src='page.html' width='360' height='700' style='border:0'></iframe><script>"
                            "onmessage = e => document.body.textContent = '\\nFOUND ' + e.data + '\\n';</script>";

static const char probe[] =
    "<script>onload = () => {\n"
    "const all = selector => [...document.querySelectorAll(selector)], root = document.documentElement;\n"
    "all('details').forEach(e => e.open = true);\n"
    "const input = all('.slider input').pop(), own = input.parentNode.querySelector('.own');\n"
    "const clip = () => getComputedStyle(own).clipPath, box = own.getBoundingClientRect(), clips = [clip()];\n"
    "input.focus(); input.stepUp(30); input.dispatchEvent(new Event('input')); clips.push(clip());\n"
    "own.parentNode.dispatchEvent(new PointerEvent('pointerdown', {buttons: 1, clientX: box.x + box.width / 4}));\n"
    "clips.push(clip());\n"
    "const ids = all('[id]').map(e => e.id), swatch = e => getComputedStyle(e, '::before').backgroundColor;\n"
    "const distinct = f => new Set(all('.method').map(f)).size;\n"
    "const drawn = (chart, color) => [...chart.querySelectorAll('.narrow *')].some(\n"
    "    e => [getComputedStyle(e).stroke, getComputedStyle(e).fill].includes(color));\n"
    "parent.postMessage(JSON.stringify({width: innerWidth, overflow: root.scrollWidth - root.clientWidth,\n"
    "  clips: clips.join(), value: input.value, focused: document.activeElement === input,\n"
    "  injected: all('img, blink, [onerror]').length, models: all('.group').map(e => e.textContent).join(),\n"
    "  repeated_ids: ids.length - new Set(ids).size,\n"
    "  broken_links: all('use').filter(e => !ids.includes(e.href.baseVal.slice(1))).length,\n"
    "  least_text: Math.min(...all('.narrow text').map(\n"
    "    e => parseFloat(getComputedStyle(e).fontSize) * e.ownerSVGElement.getScreenCTM().a)),\n"
    "  labels: distinct(e => e.textContent), colors: distinct(swatch),\n"
    "  pairs: distinct(e => e.textContent + swatch(e)),\n"
    "  undrawn: all('.key .method').filter(e => !drawn(e.closest('.chart'), swatch(e))).length,\n"
    "  paper: getComputedStyle(document.body).backgroundColor,\n"
    "  chart_ink: getComputedStyle(all('.narrow text')[0]).fill, ink: getComputedStyle(document.body).color}), '*');\n"
    "};</script>";

static json_t *open_page(bool dark) {
    return shell_json(BROWSER "--disable-gpu --blink-settings=preferredColorScheme=%d --virtual-time-budget=5000 "
                              "\"file://$PWD/frame.html\" | "
                              "sed -n 's/^FOUND //p' | sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\\&/g'",
                      !dark);
}

/* A folder of two models, and a run in which the same variants come in another order. */
static void write_page(void) {
    write_small_scene("small.json", "", "");
    write_text("frame.html", frame);
    write_text("probe.html", probe);
    write_text("name", HOSTILE LONG_WORD ".obj");
    outcome o = shell("mkdir models && lodbench generate sphere --resolution 6 -o models/ball.obj && "
                      "lodbench generate cone --resolution 12 -o \"models/$(cat name)\" && "
                      "lodbench sweep --model models --methods dlod,dlod:fade=on,dlod:levels=2 " TINY "--out sweep && "
                      "lodbench --methods dlod:levels=2,dlod:fade=on " TINY "--out \"$(cat name)\" && "
                      "sed -i 's/\"cpu\": \"/&<blink>/' *.obj/result.json && "
                      "lodbench report sweep *.obj -o page.html && cat probe.html >>page.html");
    require(o.status == 0, "%s", o.err);
}

static void check_page(const json_t *found) {
    assert_near(json_number_at(found, "width"), 360, 0);
    static const char *const faults[] = {"overflow", "injected", "repeated_ids", "broken_links", "undrawn"};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        require(json_is_integer(json_at(found, faults[i])) && json_number_at(found, faults[i]) == 0, "%s is %g",
                faults[i], json_number_at(found, faults[i]));
    assert_contains(json_text_at(found, "models"), ". models/" HOSTILE);
    assert_between(json_number_at(found, "least_text"), 8.5, 16); /* Pixels. */
    assert_string_equal(json_text_at(found, "chart_ink"), json_text_at(found, "ink"));

    assert_true(json_is_true(json_at(found, "focused")));
    assert_string_equal(json_text_at(found, "clips"),
                        "inset(0px 50% 0px 0px),inset(0px 20% 0px 0px),inset(0px 75% 0px 0px)");
    assert_string_equal(json_text_at(found, "value"), "25");

    /* Each of the three methods has one colour, which is its own. */
    assert_near(json_number_at(found, "labels"), 3, 0);
    assert_near(json_number_at(found, "colors"), 3, 0);
    assert_near(json_number_at(found, "pairs"), 3, 0);
}

TEST(the_page_works_on_a_phone_in_light_and_dark) {
    write_page();
    json_t *light = open_page(false), *dark = open_page(true);
    check_page(light);
    check_page(dark);
    assert_string_not_equal(json_text_at(light, "paper"), json_text_at(dark, "paper"));
    assert_string_not_equal(json_text_at(light, "ink"), json_text_at(dark, "ink"));
    json_decref(light);
    json_decref(dark);
}

int main(void) {
    if (!browser_works())
        return SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_page_works_on_a_phone_in_light_and_dark)};
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
