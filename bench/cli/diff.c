#include <math.h>

#include "cli/commands.h"
#include "platform/clock.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "quality/flip.h"

static bool compare_images(const image pair[2], invocation *call, image *map, problem *p) {
    const arguments *a = &call->arguments;
    if (pair[0].width != pair[1].width || pair[0].height != pair[1].height)
        return FAIL(p, STATUS_BAD_INPUT, "%s is %ux%u but %s is %ux%u", a->operands[0], pair[0].width, pair[0].height,
                    a->operands[1], pair[1].width, pair[1].height);
    flip_score score;
    int64_t start = clock_ns();
    if (!flip_compare(&(flip_def){&pair[0], &pair[1], a->output ? map : NULL, machine_parallel(), NULL}, &score, p))
        return false;
    double flip_ms = 1000 * clock_seconds_since(start), psnr = image_psnr(&pair[0], &pair[1]);
    interrupt_defer(&call->interrupt);
    if (a->output && !image_save_png(a->output, map, p))
        return false;
    if (a->json)
        return print_json(json_pack("{sf sf so sf}", "flip_mean", score.mean, "flip_max", score.max, "psnr",
                                    isfinite(psnr) ? json_real(psnr) : json_null(), "flip_ms", flip_ms),
                          p);
    printf("FLIP: mean %.6f, max %.6f\nPSNR: %.2f dB\n", score.mean, score.max, psnr);
    return true;
}

bool command_diff(invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    image images[3] = {0};
    bool ok = (!a->output || arguments_check_output(a, ".png", p)) && image_load(a->operands[0], &images[0], p) &&
              image_load(a->operands[1], &images[1], p) && compare_images(images, call, &images[2], p);
    for (size_t i = 0; i < COUNT_OF(images); i++)
        image_destroy(&images[i]);
    return ok;
}
