/* Checks on meshes, written apart from the library so that they share none of its mistakes. */
#ifndef TESTS_GEOMETRY_H
#define TESTS_GEOMETRY_H

#include <lod/lod.h>

/* Edges, by position, that are not matched by as many running the other way. 0 means closed. */
size_t open_edges(const lod_mesh *mesh);

/* Whether every edge, by position, has exactly one triangle on each side. */
bool is_manifold(const lod_mesh *mesh);

/* Twice the triangle's area in length. */
void face_normal(const lod_mesh *mesh, uint32_t triangle, double normal[3]);

double mesh_volume(const lod_mesh *mesh);
double mesh_area(const lod_mesh *mesh);

/* Triangles that face towards this point. */
size_t faces_towards(const lod_mesh *mesh, const float point[3]);

/* The two-sided greatest distance, from a dense grid on every triangle held against every triangle of the other. */
double slow_hausdorff(const lod_mesh *a, const lod_mesh *b);

/* The same with each point's distance divided by its distance from the eye. */
double slow_projected_error(const lod_mesh *a, const lod_mesh *b, const float eye[3]);

#endif
