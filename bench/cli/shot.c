#include <stdlib.h>

#include "cli/commands.h"
#include "run/session.h"
#include "stage/frame_counters.h"
#include "work/work_count.h"

static bool check_request(const arguments *a, uint32_t frames, problem *p) {
    if (a->frame >= frames)
        return FAIL(p, STATUS_BAD_INPUT, "--frame must be from 0 to %u, since a lap has %u frames, not %u", frames - 1,
                    frames, a->frame);
    return arguments_check_output(a, ".png", p);
}

static bool take_shot(stage *s, invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    static const purpose shown[] = {PURPOSE_PICTURE, PURPOSE_NORMALS, PURPOSE_BASE_COLOR};
    const bool shows_work = a->show >= COUNT_OF(shown);
    if (!renderer_show(s->def.renderer, shown[shows_work ? 0 : a->show], p) ||
        !renderer_supersample(s->def.renderer, a->run.settings.samples ? a->run.settings.samples : 1, p) ||
        !stage_rewind(s, p) || !stage_seek(s, a->frame, p))
        return false;
    stage_draw(s);
    const drawing frame = stage_drawing(s);
    image picture = {0};
    interrupt_defer(&call->interrupt);
    bool ok = (shows_work ? work_paint(s->def.renderer, &frame, (work_view)(a->show - COUNT_OF(shown)), &picture, p)
                          : renderer_read(s->def.renderer, &picture, p)) &&
              image_save_png(a->output, &picture, p);
    image_destroy(&picture);
    if (!ok)
        return false;
    if (a->json)
        return print_json(json_pack("{so ss sI sI sI sI sI sI}", "file", json_path(a->output), "method",
                                    s->def.spec->text, "frame", (json_int_t)a->frame, "width",
                                    (json_int_t)a->run.settings.size[0], "height", (json_int_t)a->run.settings.size[1],
                                    "triangles", (json_int_t)stage_triangles(s), "shadow_triangles",
                                    (json_int_t)stage_shadow_triangles(s), "draws", (json_int_t)s->list.draw_count),
                          p);
    printf("%s: frame %u under %s, %s triangles\n", text_printable(a->output).text, a->frame, s->def.spec->text,
           text_count((double)stage_triangles(s)).text);
    return true;
}

bool command_shot(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    if (strchr(a->method, ','))
        return FAIL(p, STATUS_BAD_INPUT, "--method takes one method, not \"%s\"", a->method);
    run_config config = a->run;
    config.methods = a->method;
    session *s = calloc(1, sizeof *s);
    if (!s)
        return FAIL_MEMORY(p);
    bool ok = session_read(s, &config, p) && check_request(a, s->config.settings.frames, p) && session_open(s, p) &&
              session_build(s, p) && take_shot(&s->stages[0], call, p);
    session_destroy(s);
    free(s);
    return ok;
}
