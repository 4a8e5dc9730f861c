/* Sums of squared linear functions of position (Garland and Heckbert 1997). */
#ifndef LOD_QEM_QUADRIC_H
#define LOD_QEM_QUADRIC_H

#include "core/vec.h"

/* dot(gradient, p) + offset: a signed distance from a plane, or an attribute across a triangle. */
typedef struct linear {
    vec gradient;
    double offset;
} linear;

/* The terms of p'Ap + 2b'p + c, in one array so that sums are vector instructions. */
enum {
    Q_XX,
    Q_XY,
    Q_XZ,
    Q_X,
    Q_YY,
    Q_YZ,
    Q_Y,
    Q_ZZ,
    Q_Z,
    Q_CONSTANT,
    Q_TERMS
};

typedef struct quadric {
    double terms[Q_TERMS];
} quadric;

static inline double linear_at(linear f, vec p) {
    return vec_dot(f.gradient, p) + f.offset;
}

static inline linear linear_add(linear a, linear b, double weight) {
    return (linear){vec_add(a.gradient, vec_scale(b.gradient, weight)), a.offset + b.offset * weight};
}

static inline void quadric_add(quadric *q, const quadric *other, double weight) {
    for (int i = 0; i < Q_TERMS; i++)
        q->terms[i] += other->terms[i] * weight;
}

static inline void quadric_add_square(quadric *q, linear f, double weight) {
    vec g = f.gradient, w = vec_scale(g, weight);
    const quadric square = {{w.x * g.x, w.x * g.y, w.x * g.z, w.x * f.offset, w.y * g.y, w.y * g.z, w.y * f.offset,
                             w.z * g.z, w.z * f.offset, weight * f.offset * f.offset}};
    quadric_add(q, &square, 1);
}

/* Half the gradient: Ap + b. */
static inline vec quadric_slope(const quadric *q, vec p) {
    const double *t = q->terms;
    return (vec){t[Q_XX] * p.x + t[Q_XY] * p.y + t[Q_XZ] * p.z + t[Q_X],
                 t[Q_XY] * p.x + t[Q_YY] * p.y + t[Q_YZ] * p.z + t[Q_Y],
                 t[Q_XZ] * p.x + t[Q_YZ] * p.y + t[Q_ZZ] * p.z + t[Q_Z]};
}

static inline double quadric_at(const quadric *q, vec p) {
    const double *t = q->terms;
    return vec_dot(vec_add(quadric_slope(q, p), (vec){t[Q_X], t[Q_Y], t[Q_Z]}), p) + t[Q_CONSTANT];
}

/* The minimum, pulled towards `anchor` by `pull` of the matrix's trace: flat and creased surfaces have no single one. A
 * second step takes out the pull's bias, which would chip sharp corners. */
static inline vec quadric_minimum(const quadric *q, vec anchor, double pull) {
    const double *t = q->terms, spring = pull * (t[Q_XX] + t[Q_YY] + t[Q_ZZ]);
    vec x = {t[Q_XX] + spring, t[Q_XY], t[Q_XZ]}, y = {t[Q_XY], t[Q_YY] + spring, t[Q_YZ]},
        z = {t[Q_XZ], t[Q_YZ], t[Q_ZZ] + spring};
    vec yz = vec_cross(y, z), zx = vec_cross(z, x), xy = vec_cross(x, y);
    double determinant = vec_dot(x, yz);
    if (!(determinant > 1e-200))
        return anchor;
    vec slope = quadric_slope(q, anchor),
        first = vec_scale((vec){vec_dot(yz, slope), vec_dot(zx, slope), vec_dot(xy, slope)}, 1 / determinant);
    vec second = vec_scale((vec){vec_dot(yz, first), vec_dot(zx, first), vec_dot(xy, first)}, spring / determinant);
    return vec_sub(anchor, vec_add(first, second));
}

#endif
