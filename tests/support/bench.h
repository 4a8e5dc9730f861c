/* A run's stages, opened inside the test, and their pictures. */
#ifndef TESTS_BENCH_H
#define TESTS_BENCH_H

#include "cli/options/arguments.h"
#include "run/session.h"
#include "stage/frame_counters.h"

#define PICTURE_SIZE "--size 160x90 "
enum {
    PICTURE_WIDTH = 160,
    PICTURE_BYTES = PICTURE_WIDTH * 90 * 4
};

typedef struct bench {
    char line[512];
    arguments arguments;
    session session;
} bench;

/* With the flags of a run. */
bench *open_bench(const char *flags);
void close_bench(bench *b);

/* Frame 0 rewinds first. */
sample time_frame(stage *s, uint32_t frame);

/* RGBA, for the caller to free: of the frame last drawn, and of the frame last selected. */
uint8_t *last_frame(const stage *s);
uint8_t *picture(stage *s);

/* Colour channels that differ by more than rounding. Frees both. */
size_t difference(uint8_t *a, uint8_t *b);

#endif
