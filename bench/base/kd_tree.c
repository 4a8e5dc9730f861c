#include "base/kd_tree.h"

#include "core/vec.h"

static uint32_t widest_axis(const kd_point *points, size_t count) {
    uint32_t widest = 0;
    double most = 0;
    for (uint32_t axis = 0; axis < KD_AXES; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            low = lesser(low, points[i].at[axis]);
            high = greater(high, points[i].at[axis]);
        }
        widest = high - low > most ? axis : widest;
        most = greater(most, high - low);
    }
    return widest;
}

/* Hoare's selection. The pivots are scattered, since a mesh's vertices often come in order. */
static void select_median(kd_point *points, size_t count, uint32_t axis) {
    uint64_t random = count;
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, middle = (ptrdiff_t)count / 2; low < high;) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        const double pivot = points[low + (ptrdiff_t)((random >> 33) % (uint64_t)(high - low + 1))].at[axis];
        ptrdiff_t i = low, k = high;
        while (i <= k) {
            while (points[i].at[axis] < pivot)
                i++;
            while (points[k].at[axis] > pivot)
                k--;
            if (i > k)
                break;
            const kd_point spare = points[i];
            points[i++] = points[k];
            points[k--] = spare;
        }
        low = k < middle ? i : low;
        high = middle < i ? k : high;
    }
}

void kd_tree_sort(kd_point *points, size_t count) {
    if (!count)
        return;
    const uint32_t axis = widest_axis(points, count);
    select_median(points, count, axis);
    points[count / 2].axis = axis;
    kd_tree_sort(points, count / 2);
    kd_tree_sort(points + count / 2 + 1, (count - 1) / 2);
}

typedef struct kd_search {
    const double *at;
    const kd_point *nearest;
    double distance2;
} kd_search;

static void search(const kd_point *points, size_t count, kd_search *s) {
    if (!count)
        return;
    const kd_point *own = &points[count / 2];
    double distance2 = 0;
    for (int axis = 0; axis < KD_AXES; axis++)
        distance2 += (s->at[axis] - own->at[axis]) * (s->at[axis] - own->at[axis]);
    if (!s->nearest || distance2 < s->distance2)
        *s = (kd_search){s->at, own, distance2};
    const double beyond = s->at[own->axis] - own->at[own->axis];
    for (int far = 0; far < 2 && (!far || beyond * beyond < s->distance2); far++) {
        if ((beyond > 0) != far)
            search(own + 1, (count - 1) / 2, s);
        else
            search(points, count / 2, s);
    }
}

const kd_point *kd_tree_nearest(const kd_point *points, size_t count, const double at[KD_AXES]) {
    kd_search s = {.at = at};
    search(points, count, &s);
    return s.nearest;
}
