/* Node transforms, in doubles so that a model far from the origin keeps its detail. */
#ifndef BASE_AFFINE_H
#define BASE_AFFINE_H

#include "core/vec.h"

typedef struct affine {
    double m[3][4]; /* Rows; the last column is the translation. */
} affine;

#define AFFINE_IDENTITY ((affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

static inline affine affine_from_columns(const double columns[16]) {
    affine a;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            a.m[row][column] = columns[4 * column + row];
    return a;
}

/* Scales, rotates by the quaternion (x, y, z, w), which need not have unit length, and then moves. */
static inline affine affine_from_parts(const double move[3], const double turn[4], const double scale[3]) {
    double x = turn[0], y = turn[1], z = turn[2], w = turn[3], length2 = x * x + y * y + z * z + w * w;
    double k = length2 > 0 ? 2 / length2 : 0;
    affine a = {{{1 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w), move[0]},
                 {k * (x * y + z * w), 1 - k * (x * x + z * z), k * (y * z - x * w), move[1]},
                 {k * (x * z - y * w), k * (y * z + x * w), 1 - k * (x * x + y * y), move[2]}}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            a.m[row][column] *= scale[column];
    return a;
}

static inline affine affine_product(const affine *outer, const affine *inner) {
    affine a;
    for (int row = 0; row < 3; row++) {
        const double *o = outer->m[row];
        for (int column = 0; column < 4; column++)
            a.m[row][column] = o[0] * inner->m[0][column] + o[1] * inner->m[1][column] + o[2] * inner->m[2][column];
        a.m[row][3] += o[3];
    }
    return a;
}

static inline double affine_cofactor(const affine *a, int row, int column) {
    const double *r1 = a->m[(row + 1) % 3], *r2 = a->m[(row + 2) % 3];
    return r1[(column + 1) % 3] * r2[(column + 2) % 3] - r1[(column + 2) % 3] * r2[(column + 1) % 3];
}

/* Negative for a mirror. */
static inline double affine_determinant(const affine *a) {
    return a->m[0][0] * affine_cofactor(a, 0, 0) + a->m[0][1] * affine_cofactor(a, 0, 1) +
           a->m[0][2] * affine_cofactor(a, 0, 2);
}

/* A positive multiple of the inverse transpose, which exists even where a scale is 0. */
static inline affine affine_for_normals(const affine *a) {
    affine n = {0};
    double sign = affine_determinant(a) < 0 ? -1 : 1;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            n.m[row][column] = sign * affine_cofactor(a, row, column);
    return n;
}

/* It must not be singular. */
static inline affine affine_inverse(const affine *a) {
    affine inverse = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            inverse.m[row][column] = affine_cofactor(a, column, row) / affine_determinant(a);
            inverse.m[row][3] -= inverse.m[row][column] * a->m[column][3];
        }
    }
    return inverse;
}

static inline vec affine_column(const affine *a, int column) {
    return (vec){a->m[0][column], a->m[1][column], a->m[2][column]};
}

/* The greatest scale along any of its axes. */
static inline double affine_largest_scale(const affine *a) {
    return greater(vec_length(affine_column(a, 0)),
                   greater(vec_length(affine_column(a, 1)), vec_length(affine_column(a, 2))));
}

/* Whether it flattens space, or so nearly that its inverse would be rounding. */
static inline bool affine_is_singular(const affine *a) {
    double volume = vec_length(affine_column(a, 0)) * vec_length(affine_column(a, 1)) * vec_length(affine_column(a, 2));
    return !(fabs(affine_determinant(a)) > 1e-9 * volume + 1e-100);
}

/* The reverse of affine_from_parts, for a transform without shear. The quaternion has any length. */
static inline void affine_to_parts(const affine *a, double move[3], double turn[4], double scale[3]) {
    double r[3][3];
    for (int column = 0; column < 3; column++) {
        move[column] = a->m[column][3];
        scale[column] = vec_length(affine_column(a, column)) * (column == 0 && affine_determinant(a) < 0 ? -1 : 1);
        for (int row = 0; row < 3; row++)
            r[row][column] = scale[column] != 0 ? a->m[row][column] / scale[column] : row == column;
    }
    /* Each row is the quaternion times one of its parts, so the one with the largest part is the most exact. */
    const double rows[4][4] = {
        {1 + r[0][0] - r[1][1] - r[2][2], r[0][1] + r[1][0], r[0][2] + r[2][0], r[2][1] - r[1][2]},
        {r[0][1] + r[1][0], 1 - r[0][0] + r[1][1] - r[2][2], r[1][2] + r[2][1], r[0][2] - r[2][0]},
        {r[0][2] + r[2][0], r[1][2] + r[2][1], 1 - r[0][0] - r[1][1] + r[2][2], r[1][0] - r[0][1]},
        {r[2][1] - r[1][2], r[0][2] - r[2][0], r[1][0] - r[0][1], 1 + r[0][0] + r[1][1] + r[2][2]}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    for (int i = 0; i < 4; i++)
        turn[i] = rows[best][i];
}

static inline affine affine_moving(vec by) {
    return (affine){{{1, 0, 0, by.x}, {0, 1, 0, by.y}, {0, 0, 1, by.z}}};
}

static inline affine affine_scaling(double by) {
    return (affine){{{by, 0, 0, 0}, {0, by, 0, 0}, {0, 0, by, 0}}};
}

/* Puts another transform after one. */
static inline void affine_then(affine *a, affine next) {
    *a = affine_product(&next, a);
}

static inline void affine_to_rows(const affine *a, float rows[3][4]) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            rows[row][column] = (float)clamp(a->m[row][column], -1e30, 1e30);
}

static inline bool affine_equal(const affine *a, const affine *b) {
    bool equal = true;
    for (int i = 0; i < 12; i++)
        equal = equal && a->m[i / 4][i % 4] == b->m[i / 4][i % 4];
    return equal;
}

static inline void affine_apply(const affine *a, const double from[3], double to[3]) {
    for (int row = 0; row < 3; row++)
        to[row] = a->m[row][0] * from[0] + a->m[row][1] * from[1] + a->m[row][2] * from[2] + a->m[row][3];
}

static inline affine affine_from_rows(const float rows[3][4]) {
    affine a;
    for (int i = 0; i < 12; i++)
        a.m[i / 4][i % 4] = rows[i / 4][i % 4];
    return a;
}

static inline vec affine_point(const affine *a, vec point) {
    double to[3];
    affine_apply(a, (const double[]){point.x, point.y, point.z}, to);
    return (vec){to[0], to[1], to[2]};
}

static inline vec affine_direction(const affine *a, vec direction) {
    return vec_add(vec_scale(affine_column(a, 0), direction.x),
                   vec_add(vec_scale(affine_column(a, 1), direction.y), vec_scale(affine_column(a, 2), direction.z)));
}

/* The box round a box that has been transformed. */
static inline box affine_box(const affine *a, box b) {
    box around = BOX_EMPTY;
    for (int i = 0; i < 8; i++)
        box_add(&around, affine_point(a, (vec){i & 1 ? b.max.x : b.min.x, i & 2 ? b.max.y : b.min.y,
                                               i & 4 ? b.max.z : b.min.z}));
    return around;
}

#endif
