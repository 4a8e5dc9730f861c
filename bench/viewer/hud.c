/* The overlay: each side's figures and frame times, the keys, and the route's bar. */
#include <math.h>
#include <string.h>

#include "platform/clock.h"
#include "stage/frame_counters.h"
#include "stats/frame_stats.h"
#include "viewer/viewer.h"
#include "work/work_count.h"

#define PANEL 0x101418c0u
#define TEXT 0xffffffffu
#define DIM 0xb8c0c8ffu
#define ACCENT 0xf0e442ffu
#define BARS 0x56b4e9ffu
#define MESSAGE_SECONDS 6
enum {
    PANEL_WIDTH = 170,
    GRAPH_HEIGHT = 26,
    MARGIN = 5
}; /* At a scale of 1. */

/* The newest frame is at the right. */
static void draw_graph(viewer *v, const viewer_side *side, overlay_box area) {
    size_t shown = (size_t)fmin((double)side->count, area.width / v->overlay.scale);
    double highest = 1e-3;
    for (size_t age = 1; age <= shown; age++)
        highest = fmax(highest, side->ms[(side->count - age) % VIEWER_HISTORY]);
    for (size_t age = 1; age <= shown; age++) {
        float height = area.height * (float)(side->ms[(side->count - age) % VIEWER_HISTORY] / highest);
        overlay_fill(&v->overlay,
                     (overlay_box){area.x + area.width - (float)age * v->overlay.scale, area.y + area.height - height,
                                   v->overlay.scale, height},
                     BARS);
    }
    char label[32];
    snprintf(label, sizeof label, "%.3g ms", highest);
    overlay_fill(&v->overlay,
                 (overlay_box){area.x, area.y, overlay_text_width(&v->overlay, label) + 2, 9 * v->overlay.scale},
                 PANEL);
    overlay_write(&v->overlay, area.x, area.y, label, DIM);
}

static void draw_side(viewer *v, const viewer_side *side, bool right) {
    const stage *s = &v->def.stages[side->stage];
    double ms[VIEWER_HISTORY];
    size_t count = side->count < VIEWER_HISTORY ? side->count : VIEWER_HISTORY;
    frame_stats stats = stats_summarize(memcpy(ms, side->ms, count * sizeof *ms), count);
    char lines[4][96];
    snprintf(lines[0], sizeof lines[0], "%u  %.26s", side->stage + 1, s->def.spec->label);
    snprintf(lines[1], sizeof lines[1], "%.1f FPS over %zu frames", stats.avg_fps, count);
    snprintf(lines[2], sizeof lines[2], "lows: 1%% %.1f, 0.1%% %.1f", stats.low_1.mean, stats.low_01.mean);
    snprintf(lines[3], sizeof lines[3], s->def.policy == LOD_POLICY_ERROR ? "%s triangles at %.3g px" : "%s triangles",
             text_count((double)stage_triangles(s)).text, s->pixel_error);
    float unit = v->overlay.scale, margin = MARGIN * unit, width = PANEL_WIDTH * unit,
          line = OVERLAY_LINE_HEIGHT * unit;
    float x = right ? (float)v->screen.width - width - margin : margin;
    overlay_fill(&v->overlay, (overlay_box){x, margin, width, 4 * line + GRAPH_HEIGHT * unit + 2 * margin}, PANEL);
    for (int i = 0; i < 4; i++)
        overlay_write(&v->overlay, x + margin, 2 * margin + (float)i * line, lines[i], i ? TEXT : ACCENT);
    draw_graph(v, side, (overlay_box){x + margin, 2 * margin + 4 * line, width - 2 * margin, GRAPH_HEIGHT * unit});
}

/* Items run on in lines that fit the window, upwards from `bottom`. Returns the top. */
static float draw_items(viewer *v, const char *const *items, size_t count, float bottom, uint32_t color) {
    float margin = MARGIN * v->overlay.scale, line = OVERLAY_LINE_HEIGHT * v->overlay.scale, top = bottom;
    for (int painting = 0; painting < 2; painting++) {
        float x = margin, y = 0;
        for (size_t i = 0; i < count; i++) {
            float width = overlay_text_width(&v->overlay, items[i]);
            if (x > margin && x + width > (float)v->screen.width - margin) {
                x = margin;
                y += line;
            }
            if (painting)
                overlay_write(&v->overlay, x, top + y + margin / 2, items[i], color);
            x += width + 3 * margin;
        }
        top = painting ? top : bottom - y - line - margin / 2;
        if (!painting)
            overlay_fill(&v->overlay, (overlay_box){0, top, (float)v->screen.width, bottom - top}, PANEL);
    }
    return top;
}

static float draw_footer(viewer *v) {
    static const char *const keys[] = {
        "WASD QE fly",  "drag look",    "wheel speed",    "Space play",      ", . PgUp PgDn Home scrub",
        "M 1-9 method", "V two sides",  "N right method", "+ - pixel error", "L wireframe",
        "C colours",    "F freeze LOD", "P screenshot",   "R record",        "H hide",
        "Esc quit"};
    const char *const colorings[COLORINGS] = {"", "coloured by detail", "coloured by cluster",
                                              work_legend(VIEW_TRIANGLE_SIZE), work_legend(VIEW_QUAD_OVERDRAW)};
    float width = (float)v->screen.width, bar = (float)v->screen.height - VIEWER_SCRUB_HEIGHT;
    uint32_t frames = v->def.stages->frames;
    overlay_fill(&v->overlay, (overlay_box){0, bar, width, VIEWER_SCRUB_HEIGHT}, 0x303840f0u);
    overlay_fill(&v->overlay,
                 (overlay_box){0, bar + 4, width * (float)(v->frame + 1) / (float)frames, VIEWER_SCRUB_HEIGHT - 8},
                 v->on_route ? BARS : 0x707880ffu);
    char status[160] = "flying";
    if (v->on_route)
        snprintf(status, sizeof status, "frame %u of %u, %s", v->frame, frames, v->playing ? "playing" : "paused");
    text_append(status, sizeof status, "%s%s%s%s", v->coloring ? "  -  " : "", colorings[v->coloring],
                v->frozen ? "  -  LOD frozen" : "", v->flight ? "  -  RECORDING" : "");
    return draw_items(v, (const char *const[]){status}, 1, draw_items(v, keys, COUNT_OF(keys), bar, DIM), TEXT);
}

void viewer_draw_hud(viewer *v) {
    float bottom = (float)v->screen.height;
    v->overlay.scale = floorf(fmaxf(1, fminf((float)v->screen.width / 600, bottom / 340)));
    if (v->split) {
        float x = floorf(v->divider * (float)v->screen.width);
        overlay_fill(&v->overlay, (overlay_box){x - 1, 0, 2, bottom}, TEXT);
        overlay_fill(&v->overlay, (overlay_box){x - 5, bottom / 2 - 20, 10, 40}, TEXT);
    }
    for (int i = 0; v->shows_overlay && i <= v->split; i++)
        draw_side(v, &v->sides[i], i);
    if (v->shows_overlay)
        bottom = draw_footer(v);
    if (v->message[0] && clock_seconds_since(v->message_ns) < MESSAGE_SECONDS)
        draw_items(v, (const char *const[]){v->message}, 1, bottom, ACCENT);
    overlay_flush(&v->overlay, v->screen.width, v->screen.height);
}
