#include "report/charts/chart_data.h"

enum {
    SLICES = 1000 /* About the pixels across a chart. */
};

typedef struct point {
    double x, ms;
} point;

static void write_slice(FILE *file, point fastest, point slowest) {
    point first = fastest.x < slowest.x ? fastest : slowest, second = fastest.x < slowest.x ? slowest : fastest;
    fprintf(file, "%.9g %g\n", first.x, first.ms);
    if (second.ms != first.ms)
        fprintf(file, "%.9g %g\n", second.x, second.ms);
}

void chart_data_series(FILE *file, const double *ms, size_t count, double seconds) {
    double total = 0, elapsed = 0;
    for (size_t i = 0; i < count; i++)
        total += ms[i];
    double width = (seconds > 0 ? seconds : (double)count) / SLICES, slice_end = 0;
    point fastest = {0}, slowest = {0};
    for (size_t i = 0; i < count; i++) {
        elapsed += ms[i];
        point frame = {seconds > 0 ? elapsed / total * seconds : (double)i, ms[i]};
        if (i == 0 || i + 1 == count || count <= 2 * (size_t)SLICES || frame.x >= slice_end) {
            if (i > 0)
                write_slice(file, fastest, slowest);
            fastest = slowest = frame;
            slice_end = frame.x + width;
        }
        fastest = frame.ms < fastest.ms ? frame : fastest;
        slowest = frame.ms > slowest.ms ? frame : slowest;
    }
    write_slice(file, fastest, slowest);
    fputs("\n\n", file);
}

void chart_data_percentiles(FILE *file, const double *sorted, size_t count) {
    for (size_t slower = 1; slower < count; slower += 1 + slower / 100)
        fprintf(file, "%g %g\n", (double)count / (double)slower, sorted[count - slower]);
    fprintf(file, "1 %g\n\n\n", sorted[0]);
}
