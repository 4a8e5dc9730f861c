/* A linear model whose coefficients are costs, and so cannot be negative. */
#ifndef STATS_LEAST_SQUARES_H
#define STATS_LEAST_SQUARES_H

#include <stddef.h>

#define LEAST_SQUARES_MAX_TERMS 64u

typedef struct least_squares {
    const double *terms;  /* Row after row. None is negative. */
    const double *values; /* One for each row. Rows whose value is not above 0 are passed over. */
    size_t rows, columns;
} least_squares;

/* Minimises the relative errors, with less weight on rows that are far off (Huber's). Returns their mean size. */
double least_squares_fit(const least_squares *data, double *coefficients);

#endif
