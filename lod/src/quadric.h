/* Sums of squared linear functions of position (Garland and Heckbert 1997). */
#ifndef LOD_QUADRIC_H
#define LOD_QUADRIC_H

#include "vec.h"

/* dot(gradient, p) + offset: a signed distance from a plane, or an attribute across a triangle. */
typedef struct linear {
    vec gradient;
    double offset;
} linear;

typedef struct quadric {
    vec x, y, z; /* Rows of the symmetric matrix A in p'Ap + 2b'p + c. */
    vec b;
    double c;
} quadric;

static inline double linear_at(linear f, vec p) {
    return vec_dot(f.gradient, p) + f.offset;
}

static inline linear linear_add(linear a, linear b, double weight) {
    return (linear){vec_add(a.gradient, vec_scale(b.gradient, weight)), a.offset + b.offset * weight};
}

static inline void quadric_add_square(quadric *q, linear f, double weight) {
    vec weighted = vec_scale(f.gradient, weight);
    q->x = vec_add(q->x, vec_scale(weighted, f.gradient.x));
    q->y = vec_add(q->y, vec_scale(weighted, f.gradient.y));
    q->z = vec_add(q->z, vec_scale(weighted, f.gradient.z));
    q->b = vec_add(q->b, vec_scale(weighted, f.offset));
    q->c += weight * f.offset * f.offset;
}

static inline void quadric_add(quadric *q, const quadric *other, double weight) {
    q->x = vec_add(q->x, vec_scale(other->x, weight));
    q->y = vec_add(q->y, vec_scale(other->y, weight));
    q->z = vec_add(q->z, vec_scale(other->z, weight));
    q->b = vec_add(q->b, vec_scale(other->b, weight));
    q->c += other->c * weight;
}

/* Half the gradient: Ap + b. */
static inline vec quadric_slope(const quadric *q, vec p) {
    return vec_add((vec){vec_dot(q->x, p), vec_dot(q->y, p), vec_dot(q->z, p)}, q->b);
}

static inline double quadric_at(const quadric *q, vec p) {
    return vec_dot(vec_add(quadric_slope(q, p), q->b), p) + q->c;
}

/* The minimum, pulled towards `anchor` by `pull` of the matrix's trace: flat and creased surfaces have no single one.
 */
static inline vec quadric_minimum(const quadric *q, vec anchor, double pull) {
    double spring = pull * (q->x.x + q->y.y + q->z.z);
    vec x = vec_add(q->x, (vec){spring, 0, 0}), y = vec_add(q->y, (vec){0, spring, 0});
    vec z = vec_add(q->z, (vec){0, 0, spring}), slope = quadric_slope(q, anchor);
    vec yz = vec_cross(y, z);
    double determinant = vec_dot(x, yz);
    if (!(determinant > 1e-200))
        return anchor;
    vec step = {vec_dot(yz, slope), vec_dot(vec_cross(z, x), slope), vec_dot(vec_cross(x, y), slope)};
    return vec_sub(anchor, vec_scale(step, 1 / determinant));
}

#endif
