#include "stats/least_squares.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#define OUTLIER 0.05 /* A relative error from which a row's pull stops growing. */
#define RIDGE 1e-4   /* Terms that always come together share their cost. */
enum {
    REWEIGHTINGS = 5,
    SWEEPS = 4000
};

static double relative_error(const least_squares *data, size_t row, const double *coefficients) {
    double sum = 0;
    for (size_t k = 0; k < data->columns; k++)
        sum += data->terms[row * data->columns + k] * coefficients[k];
    return fabs(sum / data->values[row] - 1);
}

/* By coordinate descent on the normal equations. */
static void solve(const least_squares *data, double *coefficients) {
    const size_t n = data->columns;
    double gram[LEAST_SQUARES_MAX_TERMS][LEAST_SQUARES_MAX_TERMS] = {{0}}, right[LEAST_SQUARES_MAX_TERMS] = {0};
    for (size_t row = 0; row < data->rows; row++) {
        if (!(data->values[row] > 0))
            continue;
        const double *terms = data->terms + row * n, value = data->values[row],
                     weight = OUTLIER / fmax(relative_error(data, row, coefficients), OUTLIER);
        for (size_t i = 0; i < n; i++) {
            right[i] += weight * terms[i] / value;
            for (size_t k = 0; k < n; k++)
                gram[i][k] += weight * terms[i] * terms[k] / (value * value);
        }
    }
    for (size_t step = 0; step < SWEEPS * n; step++) {
        const size_t i = step % n;
        double rest = right[i];
        for (size_t k = 0; k < n; k++)
            rest -= k == i ? 0 : gram[i][k] * coefficients[k];
        coefficients[i] = rest > 0 ? rest / (gram[i][i] * (1 + RIDGE)) : 0;
    }
}

double least_squares_fit(const least_squares *data, double *coefficients) {
    assert(data->columns <= LEAST_SQUARES_MAX_TERMS);
    memset(coefficients, 0, data->columns * sizeof *coefficients);
    for (int i = 0; i < REWEIGHTINGS; i++)
        solve(data, coefficients);
    double sum = 0, count = 0;
    for (size_t row = 0; row < data->rows; row++) {
        sum += data->values[row] > 0 ? relative_error(data, row, coefficients) : 0;
        count += data->values[row] > 0;
    }
    return sum / fmax(count, 1);
}
