#include "qem/posed_quadrics.h"

typedef double lanes[LOD_POSE_LANES];

typedef struct lod_posed_quadric {
    lanes terms[Q_TERMS];
} posed_quadric;

/* A quadric as a symmetric matrix. */
static const int term_at[4][4] = {
    {Q_XX, Q_XY, Q_XZ, Q_X}, {Q_XY, Q_YY, Q_YZ, Q_Y}, {Q_XZ, Q_YZ, Q_ZZ, Q_Z}, {Q_X, Q_Y, Q_Z, Q_CONSTANT}};

void lod_posed_quadrics_create(lod_pool *pool, const lod_mesh *mesh, lod_posed_quadrics *posed) {
    posed->points = lod_pool_take(pool, mesh->vertex_count, sizeof *posed->points);
    posed->bindings = lod_pool_take(pool, mesh->vertex_count, sizeof *posed->bindings);
    for (uint32_t v = 0; posed->bindings && v < mesh->vertex_count; v++)
        posed->bindings[v] = mesh->vertices[v].binding;
}

/* From the unit sphere to the same. */
static inline void find_map(const lod_posed_quadrics *posed, uint32_t binding, lanes map[3][4]) {
    const lod_pose_matrices m = lod_pose_binding(posed->poses, binding, 0);
    const double center[3] = {posed->center.x, posed->center.y, posed->center.z}, scale = posed->inverse_radius;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            LOD_EACH_LANE (i)
                map[row][column][i] = m.rows[row][column][i];
        LOD_EACH_LANE (i)
            map[row][3][i] = scale * (map[row][0][i] * center[0] + map[row][1][i] * center[1] +
                                      map[row][2][i] * center[2] + map[row][3][i] - center[row]);
    }
}

LOD_VECTORISED static void add_planes(lod_posed_quadrics *posed, const uint32_t points[3], const vec corners[3],
                                      double weight) {
    lanes map[3][4], p[3][3], plane[4], share;
    for (int k = 0; k < 3; k++) {
        if (k == 0 || posed->bindings[points[k]] != posed->bindings[points[k - 1]])
            find_map(posed, posed->bindings[points[k]], map);
        for (int axis = 0; axis < 3; axis++)
            LOD_EACH_LANE (i)
                p[k][axis][i] = map[axis][0][i] * corners[k].x + map[axis][1][i] * corners[k].y +
                                map[axis][2][i] * corners[k].z + map[axis][3][i];
    }
    for (int axis = 0; axis < 3; axis++) {
        const int a = (axis + 1) % 3, b = (axis + 2) % 3;
        LOD_EACH_LANE (i)
            plane[axis][i] = (p[1][a][i] - p[0][a][i]) * (p[2][b][i] - p[0][b][i]) -
                             (p[1][b][i] - p[0][b][i]) * (p[2][a][i] - p[0][a][i]);
    }
    /* A triangle counts by its area at rest, or in the pose if that is more. */
    const double rest = vec_length(triangle_normal(corners));
    LOD_EACH_LANE (i) {
        const double length2 = plane[0][i] * plane[0][i] + plane[1][i] * plane[1][i] + plane[2][i] * plane[2][i];
        plane[3][i] = -(plane[0][i] * p[0][0][i] + plane[1][i] * p[0][1][i] + plane[2][i] * p[0][2][i]);
        share[i] = weight / (2 * LOD_POSE_LANES) * greater(rest, sqrt(length2)) / (length2 + 1e-60);
    }
    for (int k = 0; k < 3; k++)
        for (int a = 0; a < 4; a++)
            for (int b = a; b < 4; b++)
                LOD_EACH_LANE (i)
                    posed->points[points[k]].terms[term_at[a][b]][i] += share[i] * plane[a][i] * plane[b][i];
}

void lod_posed_quadrics_add(lod_posed_quadrics *posed, const uint32_t points[3], const vec corners[3], double weight) {
    add_planes(posed, points, corners, weight);
}

void lod_posed_quadrics_scale(lod_posed_quadrics *posed, uint32_t point, double factor) {
    for (int term = 0; term < Q_TERMS; term++)
        LOD_EACH_LANE (i)
            posed->points[point].terms[term][i] *= factor;
}

void lod_posed_quadrics_merge(lod_posed_quadrics *posed, uint32_t kept, uint32_t removed) {
    for (int term = 0; term < Q_TERMS; term++)
        LOD_EACH_LANE (i)
            posed->points[kept].terms[term][i] += posed->points[removed].terms[term][i];
}

/* The transpose of the map, times the quadric, times the map. Its last row is 0, 0, 0, 1. */
LOD_VECTORISED static void pull_back(const lod_posed_quadrics *posed, const uint32_t points[2], uint32_t binding,
                                     quadric *total) {
    lanes map[3][4], q[Q_TERMS], half[4][4];
    find_map(posed, binding, map);
    for (int term = 0; term < Q_TERMS; term++)
        LOD_EACH_LANE (i)
            q[term][i] = posed->points[points[0]].terms[term][i] + posed->points[points[1]].terms[term][i];
    for (int a = 0; a < 4; a++)
        for (int b = a < 3 ? 0 : 3; b < 4; b++)
            LOD_EACH_LANE (i)
                half[a][b][i] = q[term_at[a][0]][i] * map[0][b][i] + q[term_at[a][1]][i] * map[1][b][i] +
                                q[term_at[a][2]][i] * map[2][b][i] + (b == 3 ? q[term_at[a][3]][i] : 0);
    for (int a = 0; a < 4; a++) {
        for (int b = a; b < 4; b++) {
            lanes own;
            LOD_EACH_LANE (i)
                own[i] = map[0][a][i] * half[0][b][i] + map[1][a][i] * half[1][b][i] + map[2][a][i] * half[2][b][i] +
                         (a == 3 ? half[3][3][i] : 0);
            total->terms[term_at[a][b]] +=
                ((own[0] + own[4]) + (own[2] + own[6])) + ((own[1] + own[5]) + (own[3] + own[7]));
        }
    }
}

void lod_posed_quadrics_pull_back(const lod_posed_quadrics *posed, const uint32_t points[2], uint32_t binding,
                                  quadric *total) {
    pull_back(posed, points, binding, total);
}
