/* The nearest of many points, by a k-d tree that is no more than their order in an array. */
#ifndef BASE_KD_TREE_H
#define BASE_KD_TREE_H

#include <stddef.h>
#include <stdint.h>

#define KD_AXES 10

typedef struct kd_point {
    double at[KD_AXES];
    uint32_t id;
    uint32_t axis; /* Set by kd_tree_sort. */
} kd_point;

void kd_tree_sort(kd_point *points, size_t count);

/* NULL if there are no points. */
const kd_point *kd_tree_nearest(const kd_point *points, size_t count, const double at[KD_AXES]);

#endif
