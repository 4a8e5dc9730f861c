#include "support/bench.h"

#include "run/measure/timing.h"
#include "support/testing.h"

bench *open_bench(const char *flags) {
    bench *b = calloc(1, sizeof *b);
    require(b, "no memory");
    snprintf(b->line, sizeof b->line, "%s", flags);
    char *words[32];
    int count = 0;
    for (char *word = strtok(b->line, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    problem p;
    require(arguments_parse(FOR_RUN, count, words, &b->arguments, &p) &&
                session_read(&b->session, &b->arguments.run, &p) && session_open(&b->session, &p) &&
                session_build(&b->session, &p),
            "%s", p.message);
    return b;
}

void close_bench(bench *b) {
    problem p;
    require(context_check(&p), "%s", p.message);
    session_destroy(&b->session);
    arguments_destroy(&b->arguments);
    free(b);
}

sample time_frame(stage *s, uint32_t frame) {
    sample timed;
    problem p;
    assert_true(frame > 0 || stage_rewind(s, &p));
    assert_true(timing_take_turn(&(turn){s, 1, frame, 1, &timed, &(uint64_t){0}, false, false}, &p));
    return timed;
}

uint8_t *last_frame(const stage *s) {
    image frame = {0};
    problem p;
    require(renderer_read(s->def.renderer, &frame, &p), "%s", p.message);
    return (uint8_t *)frame.pixels;
}

uint8_t *picture(stage *s) {
    stage_draw(s);
    return last_frame(s);
}

size_t difference(uint8_t *a, uint8_t *b) {
    size_t count = 0;
    for (size_t i = 0; i < PICTURE_BYTES; i++)
        count += abs(a[i] - b[i]) > 2;
    free(a);
    free(b);
    return count;
}
