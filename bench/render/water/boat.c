/* The mesh is one unit long. x is towards the bow, y is up from the waterline, and z is across. */
#include "render/water/boat.h"

#include <math.h>
#include <string.h>

#include <glad/gl.h>

#include "render/gl/programs.h"

enum {
    STATIONS = 10, /* Lengths of hull. */
    STRAKES = 5,   /* Bands from the keel, round the side, to the middle of the deck. */
    BOXES = 5,
    SAILS = 2,
    QUADS = 2 * (STATIONS + 1) * STRAKES + 6 * BOXES + SAILS
};
enum {
    PLACE_LOCATION = 0, /* As in boat.vert.glsl. */
    HEADING_LOCATION = 1
};

typedef struct boat_vertex {
    float position[3], color[3];
} boat_vertex;

typedef struct shipyard {
    boat_vertex vertices[6 * QUADS];
    uint32_t count;
} shipyard;

typedef struct quad {
    float corners[4][3]; /* In the order of a strip. */
} quad;

static void add_quad(shipyard *yard, const quad *q, const float color[3]) {
    static const int order[6] = {0, 1, 2, 2, 1, 3};
    for (int i = 0; i < 6; i++) {
        boat_vertex *vertex = &yard->vertices[yard->count++];
        memcpy(vertex->position, q->corners[order[i]], sizeof vertex->position);
        memcpy(vertex->color, color, sizeof vertex->color);
    }
}

/* Station 0 is the stern's middle line, which closes the transom. */
static void hull_point(int station, int line, float side, float point[3]) {
    static const float widths[STRAKES + 1] = {0, 0.7f, 0.97f, 1, 0.88f, 0};
    static const float heights[STRAKES + 1] = {-0.7f, -0.3f, 0.75f, 1, 1, 1.05f};
    float t = fmaxf((float)station - 1, 0) / STATIONS, from_widest = (t - 0.36f) / 0.64f;
    point[0] = t * (0.93f + 0.07f * heights[line]) - 0.5f;
    point[1] = heights[line] * (0.085f + 0.05f * t * t);
    point[2] = station ? side * widths[line] * 0.17f * (1 - from_widest * from_widest) : 0;
}

static void add_hull(shipyard *yard, const float paint[3], float side) {
    static const float trim[3] = {0.95f, 0.93f, 0.88f}, deck[3] = {0.74f, 0.56f, 0.36f};
    const float *const colors[STRAKES] = {paint, paint, trim, trim, deck};
    for (int station = 0; station <= STATIONS; station++) {
        for (int line = 0; line < STRAKES; line++) {
            quad q;
            for (int i = 0; i < 4; i++)
                hull_point(station + i / 2, line + i % 2, side, q.corners[i]);
            add_quad(yard, &q, colors[line]);
        }
    }
}

/* Its lowest corner, its highest, and its colour. */
static void add_box(shipyard *yard, const float box[3][3]) {
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
        quad q;
        for (int i = 0; i < 4; i++) {
            q.corners[i][axis] = box[face % 2][axis];
            q.corners[i][u] = box[i % 2][u];
            q.corners[i][v] = box[i / 2][v];
        }
        add_quad(yard, &q, box[2]);
    }
}

static void build(shipyard *yard, const float paint[3]) {
    static const float boxes[BOXES][3][3] = {
        {{-0.22f, 0.08f, -0.085f}, {0.08f, 0.16f, 0.085f}, {0.93f, 0.9f, 0.82f}},   /* The cabin, */
        {{-0.18f, 0.115f, -0.087f}, {0.04f, 0.145f, 0.087f}, {0.2f, 0.28f, 0.36f}}, /* its windows, */
        {{-0.24f, 0.16f, -0.095f}, {0.09f, 0.172f, 0.095f}, {0.5f, 0.34f, 0.22f}},  /* its roof, */
        {{0.1f, 0.08f, -0.008f}, {0.116f, 1.12f, 0.008f}, {0.42f, 0.3f, 0.2f}},     /* the mast */
        {{-0.44f, 0.225f, -0.007f}, {0.1f, 0.239f, 0.007f}, {0.42f, 0.3f, 0.2f}}};  /* and the boom. */
    static const quad sails[SAILS] = {
        {{{0.1f, 0.24f, 0}, {-0.43f, 0.24f, 0}, {0.1f, 1.1f, 0}, {-0.2f, 0.76f, 0.07f}}},
        {{{0.49f, 0.15f, 0}, {0.13f, 0.2f, 0.08f}, {0.12f, 0.98f, 0}, {0.14f, 0.6f, 0.08f}}}};
    add_hull(yard, paint, 1);
    add_hull(yard, paint, -1);
    for (int i = 0; i < BOXES; i++)
        add_box(yard, boxes[i]);
    for (int i = 0; i < SAILS; i++)
        add_quad(yard, &sails[i], (const float[]){1, 0.98f, 0.93f});
}

bool boat_create(const water *w, const char *defines, boat *b, problem *p) {
    shipyard yard = {0};
    build(&yard, w->boat.color);
    *b = (boat){.water = w, .vertex_count = yard.count};
    boat_track_measure(&w->boat.path, &b->track);
    glCreateBuffers(1, &b->buffer);
    glNamedBufferStorage(b->buffer, sizeof yard.vertices, yard.vertices, 0);
    glCreateVertexArrays(1, &b->vertex_array);
    glVertexArrayVertexBuffer(b->vertex_array, 0, b->buffer, 0, sizeof(boat_vertex));
    for (GLuint i = 0; i < 2; i++) {
        glEnableVertexArrayAttrib(b->vertex_array, i);
        glVertexArrayAttribFormat(b->vertex_array, i, 3, GL_FLOAT, GL_FALSE, i ? offsetof(boat_vertex, color) : 0);
        glVertexArrayAttribBinding(b->vertex_array, i, 0);
    }
    return program_create("boat.vert.glsl", "boat.frag.glsl", defines, &b->program, p);
}

void boat_destroy(boat *b) {
    glDeleteProgram(b->program);
    glDeleteVertexArrays(1, &b->vertex_array);
    glDeleteBuffers(1, &b->buffer);
    *b = (boat){0};
}

void boat_draw(const boat *b, const camera *c, double seconds) {
    const water *w = b->water;
    boat_pose pose = boat_track_at(&b->track, seconds * w->boat.speed);
    float rocking = 0.4f * w->wave_slope; /* Radians. */
    glUseProgram(b->program);
    glUniform4f(PLACE_LOCATION, (float)(pose.place[0] - c->eye[0]), w->level - c->eye[1],
                (float)(pose.place[1] - c->eye[2]), w->boat.length);
    glUniform4f(HEADING_LOCATION, pose.heading[0], pose.heading[1], rocking * (float)sin(1.7 * seconds),
                0.4f * rocking * (float)sin(2.3 * seconds));
    glBindVertexArray(b->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)b->vertex_count);
}
