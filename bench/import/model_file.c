#include "import/model_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <cglm/cglm.h>

#include "base/files.h"
#include "base/json.h"
#include "import/ply_check.h"
#include "import/surface_tools.h"

#define MAX_FILE_BYTES 4000000000u
#define STL_CREASE_DEGREES 40

/* Walks the nodes twice: to count, with no mesh yet, and then to copy. */
typedef struct gatherer {
    const struct aiScene *scene;
    lod_mesh *mesh;
    bool is_stl, is_gltf;
    uint64_t vertex_count, index_count;
    const char *fault;
} gatherer;

/* assimp 5.2 reads quantized glTF as garbage without complaint, and does not say why it refuses compressed glTF. */
static bool check_gltf_extensions(const char *path, const file_data *data, problem *p) {
    enum {
        GLB_JSON_OFFSET = 20
    };
    size_t start = data->size > GLB_JSON_OFFSET && memcmp(data->bytes, "glTF", 4) == 0 ? GLB_JSON_OFFSET : 0;
    start += strncmp(data->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_t *root = json_loadb(data->bytes + start, data->size - start, JSON_DISABLE_EOF_CHECK, NULL), *name;
    size_t index;
    bool ok = true;
    json_array_foreach (json_at(root, "extensionsUsed"), index, name) {
        const char *text = json_string_value(name);
        if (text && (text_ends_with(text, "_mesh_quantization") || text_ends_with(text, "_meshopt_compression")))
            ok = FAIL(p, STATUS_BAD_INPUT,
                      "%s uses %s, which lodbench cannot read; convert it with: gltfpack -noq -i FILE -o plain.glb",
                      path, text);
    }
    json_decref(root);
    return ok;
}

static bool check_file(const char *path, gatherer *g, problem *p) {
    g->is_stl = text_ends_with(path, ".stl");
    g->is_gltf = text_ends_with(path, ".gltf") || text_ends_with(path, ".glb");
    file_data data;
    if (!file_read(path, MAX_FILE_BYTES, &data, p))
        return false;
    bool ok = true;
    if (!g->is_stl && !g->is_gltf && !text_ends_with(path, ".obj") && !text_ends_with(path, ".ply"))
        ok = FAIL(p, STATUS_BAD_INPUT, "%s: a model's name must end in .obj, .ply, .stl, .gltf or .glb", path);
    else if (data.size == 0)
        ok = FAIL(p, STATUS_BAD_INPUT, "%s is empty", path);
    else if (text_ends_with(path, ".ply") && !ply_is_whole(&data))
        ok = FAIL(p, STATUS_BAD_INPUT, "%s is cut short, or is not a PLY file", path);
    else if (g->is_gltf)
        ok = check_gltf_extensions(path, &data, p);
    free(data.bytes);
    return ok;
}

static uint8_t color_byte(float value, bool linear) {
    value = value > 0 ? fminf(value, 1) : 0;
    if (linear)
        value = value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
    return (uint8_t)lroundf(255 * value);
}

/* assimp makes up a grey material for files that have none. */
static struct aiColor4D material_color(const gatherer *g, const struct aiMesh *source) {
    struct aiColor4D color = {1, 1, 1, 1};
    struct aiString name = {0};
    if (source->mMaterialIndex < g->scene->mNumMaterials && !g->is_stl) {
        const struct aiMaterial *material = g->scene->mMaterials[source->mMaterialIndex];
        aiGetMaterialString(material, AI_MATKEY_NAME, &name);
        if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0)
            aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    }
    return color;
}

static void copy_vertices(const gatherer *g, const struct aiMesh *source, mat4 world) {
    mat3 normal_matrix;
    glm_mat4_pick3t(world, normal_matrix);
    glm_mat3_inv(normal_matrix, normal_matrix);
    struct aiColor4D base = material_color(g, source);
    for (unsigned i = 0; i < source->mNumVertices; i++) {
        lod_vertex *vertex = &g->mesh->vertices[g->vertex_count + i];
        const struct aiVector3D *v = &source->mVertices[i];
        glm_mat4_mulv3(world, (vec3){v->x, v->y, v->z}, 1, vertex->position);
        /* An STL file's normals belong to its facets: kept, they would make every edge a hard one. */
        if (source->mNormals && !g->is_stl) {
            v = &source->mNormals[i];
            glm_mat3_mulv(normal_matrix, (vec3){v->x, v->y, v->z}, vertex->normal);
            float length = glm_vec3_norm(vertex->normal);
            for (int axis = 0; axis < 3; axis++)
                vertex->normal[axis] = isnormal(length) ? vertex->normal[axis] / length : 0;
        }
        if (source->mTextureCoords[0]) {
            vertex->uv[0] = source->mTextureCoords[0][i].x;
            vertex->uv[1] = source->mTextureCoords[0][i].y;
        }
        struct aiColor4D own =
            source->mColors[0] && !g->is_stl ? source->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
        vertex->color[0] = color_byte(base.r * own.r, g->is_gltf);
        vertex->color[1] = color_byte(base.g * own.g, g->is_gltf);
        vertex->color[2] = color_byte(base.b * own.b, g->is_gltf);
        vertex->color[3] = 255;
    }
}

static void gather_mesh(gatherer *g, const struct aiMesh *source, mat4 world) {
    mat3 linear;
    glm_mat4_pick3(world, linear);
    bool mirrored = glm_mat3_det(linear) < 0;
    if (g->mesh)
        copy_vertices(g, source, world);
    for (const struct aiFace *face = source->mFaces; face < source->mFaces + source->mNumFaces; face++) {
        for (unsigned i = 0; face->mNumIndices == 3 && i < 3; i++, g->index_count++) {
            unsigned index = face->mIndices[mirrored ? 2 - i : i];
            if (index >= source->mNumVertices)
                g->fault = "a face uses a vertex that is not there";
            else if (g->mesh)
                g->mesh->indices[g->index_count] = (uint32_t)g->vertex_count + index;
        }
    }
    g->vertex_count += source->mNumVertices;
    if (g->index_count > 3 * (uint64_t)MODEL_MAX_TRIANGLES || g->vertex_count > 3 * (uint64_t)MODEL_MAX_TRIANGLES)
        g->fault = "it has more than 50 million triangles";
}

static void gather_node(gatherer *g, const struct aiNode *node, mat4 parent) {
    mat4 local, world;
    memcpy(local, &node->mTransformation, sizeof local);
    glm_mat4_transpose(local);
    glm_mat4_mul(parent, local, world);
    for (unsigned i = 0; !g->fault && i < node->mNumMeshes; i++)
        gather_mesh(g, g->scene->mMeshes[node->mMeshes[i]], world);
    for (unsigned i = 0; !g->fault && i < node->mNumChildren; i++)
        gather_node(g, node->mChildren[i], world);
}

static bool positions_are_finite(const lod_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const float *position = mesh->vertices[mesh->indices[i]].position;
        if (!isfinite(position[0]) || !isfinite(position[1]) || !isfinite(position[2]))
            return false;
    }
    return true;
}

static bool gather(gatherer *g, const char *path, lod_mesh *raw, problem *p) {
    gatherer counter = *g;
    if (g->scene->mRootNode)
        gather_node(&counter, g->scene->mRootNode, GLM_MAT4_IDENTITY);
    if (counter.fault || !counter.index_count)
        return FAIL(p, STATUS_BAD_INPUT, "%s: %s", path, counter.fault ? counter.fault : "it has no triangles");
    if (lod_mesh_create(NULL, (uint32_t)counter.vertex_count, (uint32_t)counter.index_count, raw) != LOD_OK)
        return FAIL_MEMORY(p);
    g->mesh = raw;
    gather_node(g, g->scene->mRootNode, GLM_MAT4_IDENTITY);
    return positions_are_finite(raw) || FAIL(p, STATUS_BAD_INPUT, "%s: a coordinate is infinite or not a number", path);
}

bool model_file_load(const char *path, lod_mesh *mesh, problem *p) {
    *mesh = (lod_mesh){0};
    gatherer g = {0};
    if (!check_file(path, &g, p))
        return false;
    g.scene = aiImportFile(path, aiProcess_Triangulate | aiProcess_ValidateDataStructure);
    if (!g.scene)
        return FAIL(p, STATUS_BAD_INPUT, "cannot load %s: %s", path, aiGetErrorString());
    lod_mesh raw = {0};
    bool ok = gather(&g, path, &raw, p);
    aiReleaseImport(g.scene);
    ok = ok && check_lod(mesh_fill_normals(&raw, g.is_stl ? STL_CREASE_DEGREES : 180), NULL, p) &&
         check_lod(lod_mesh_weld(NULL, &raw, mesh), NULL, p);
    lod_mesh_destroy(NULL, &raw);
    return ok;
}
