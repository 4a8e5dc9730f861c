#include "import/watertight.h"

#include <math.h>

#include "base/hash.h"
#include "core/hash.h"

bool mesh_is_watertight(const lod_mesh *mesh) {
    const float *origin = mesh->vertices[mesh->indices[0]].position;
    uint64_t unmatched = 0; /* Each edge's hash cancels against the same edge run backwards. */
    double volume = 0;
    for (uint32_t first = 0; first < mesh->index_count; first += 3) {
        double p[3][3];
        uint64_t hashes[3];
        for (uint32_t i = 0; i < 3; i++) {
            const float *position = mesh->vertices[mesh->indices[first + i]].position;
            hashes[i] = lod_hash_position(position);
            for (int axis = 0; axis < 3; axis++)
                p[i][axis] = (double)position[axis] - origin[axis];
        }
        for (int i = 0; i < 3; i++) {
            int j = (i + 1) % 3, k = (i + 2) % 3;
            unmatched += hash_word(3 * hashes[i], hashes[j]) - hash_word(3 * hashes[j], hashes[i]);
            volume += p[0][i] * (p[1][j] * p[2][k] - p[1][k] * p[2][j]);
        }
    }
    return unmatched == 0 && volume > 0;
}
