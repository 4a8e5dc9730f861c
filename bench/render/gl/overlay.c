#include "render/gl/overlay.h"

#include <stdlib.h>

#include <glad/gl.h>
#include <stb_easy_font.h>

#include "render/gl/programs.h"

enum {
    MAX_QUADS = 16384,
    MAX_TEXT = 200
};

/* As stb_easy_font writes it. */
typedef struct overlay_vertex {
    float x, y, z;
    uint8_t color[4];
} overlay_vertex;

bool overlay_create(overlay *o, problem *p) {
    *o = (overlay){.vertices = calloc(MAX_QUADS, 4 * sizeof(overlay_vertex)), .scale = 1};
    uint16_t *indices = calloc(MAX_QUADS, 6 * sizeof *indices);
    for (size_t i = 0; indices && i < (size_t)6 * MAX_QUADS; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + (const size_t[]){0, 1, 2, 0, 2, 3}[i % 6]);
    glCreateVertexArrays(1, &o->vertex_array);
    glCreateBuffers(2, o->buffers);
    glNamedBufferData(o->buffers[1], (GLsizeiptr)(MAX_QUADS * sizeof *indices * 6), indices, GL_STATIC_DRAW);
    bool ok = (indices && o->vertices) || FAIL_MEMORY(p);
    free(indices);
    glVertexArrayVertexBuffer(o->vertex_array, 0, o->buffers[0], 0, sizeof(overlay_vertex));
    glVertexArrayElementBuffer(o->vertex_array, o->buffers[1]);
    glVertexArrayAttribFormat(o->vertex_array, 0, 2, GL_FLOAT, GL_FALSE, offsetof(overlay_vertex, x));
    glVertexArrayAttribFormat(o->vertex_array, 1, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(overlay_vertex, color));
    for (GLuint i = 0; i < 2; i++) {
        glEnableVertexArrayAttrib(o->vertex_array, i);
        glVertexArrayAttribBinding(o->vertex_array, i, 0);
    }
    return ok && program_create("overlay.vert.glsl", "overlay.frag.glsl", "", &o->program, p);
}

void overlay_destroy(overlay *o) {
    if (o->vertex_array) {
        glDeleteProgram(o->program);
        glDeleteBuffers(2, o->buffers);
        glDeleteVertexArrays(1, &o->vertex_array);
    }
    free(o->vertices);
    *o = (overlay){0};
}

static overlay_vertex make_vertex(float x, float y, uint32_t color) {
    return (overlay_vertex){
        x, y, 0, {(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}};
}

void overlay_fill(overlay *o, overlay_box box, uint32_t color) {
    if (o->quad_count == MAX_QUADS)
        return;
    overlay_vertex *quad = &o->vertices[4 * o->quad_count++];
    for (int i = 0; i < 4; i++)
        quad[i] = make_vertex(box.x + (i == 1 || i == 2 ? box.width : 0), box.y + (i >= 2 ? box.height : 0), color);
}

static void to_ascii(const char *text, char plain[MAX_TEXT]) {
    size_t length = 0;
    for (; *text && length + 1 < MAX_TEXT; text++)
        if ((*text & 0xc0) != 0x80)
            plain[length++] = (char)(*text >= ' ' && *text < 0x7f ? *text : '?');
    plain[length] = '\0';
}

void overlay_write(overlay *o, float x, float y, const char *text, uint32_t color) {
    char plain[MAX_TEXT];
    to_ascii(text, plain);
    overlay_vertex *first = &o->vertices[4 * o->quad_count];
    size_t count =
        (size_t)stb_easy_font_print(0, 0, plain, NULL, first, (int)((MAX_QUADS - o->quad_count) * 4 * sizeof *first));
    for (overlay_vertex *v = first; v < first + 4 * count; v++)
        *v = make_vertex(x + v->x * o->scale, y + v->y * o->scale, color);
    o->quad_count += count;
}

float overlay_text_width(const overlay *o, const char *text) {
    char plain[MAX_TEXT];
    to_ascii(text, plain);
    return (float)stb_easy_font_width(plain) * o->scale;
}

void overlay_flush(overlay *o, uint32_t width, uint32_t height) {
    glNamedBufferData(o->buffers[0], (GLsizeiptr)(o->quad_count * 4 * sizeof(overlay_vertex)), o->vertices,
                      GL_STREAM_DRAW);
    glUseProgram(o->program);
    glUniform2f(0, 2 / (float)width, -2 / (float)height);
    glBindVertexArray(o->vertex_array);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDrawElements(GL_TRIANGLES, (GLsizei)(6 * o->quad_count), GL_UNSIGNED_SHORT, NULL);
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    o->quad_count = 0;
}
