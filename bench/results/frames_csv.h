/* frames.csv: one row for each measured frame. */
#ifndef RESULTS_FRAMES_CSV_H
#define RESULTS_FRAMES_CSV_H

#include "results/measurements.h"

#define FRAMES_HEADER "method,lap,frame,frame_ms,lod_ms,triangles,draws,upload_bytes,shadow_triangles,late\n"

/* Write errors stay in the stream. */
void frames_csv_write(const measurements *r, FILE *file);

/* Each method's frame times in ms, lap after lap. */
typedef struct frame_times {
    double *ms[RESULT_MAX_METHODS];
    size_t counts[RESULT_MAX_METHODS];
} frame_times;

/* Reads, in any order, the frames that a loaded result.json covers. Destroy the times even if this fails. */
bool frames_csv_read(const char *path, const summary *s, frame_times *times, problem *p);
void frame_times_destroy(frame_times *times);

#endif
