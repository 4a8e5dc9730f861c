#include "render/gl/programs.h"

#include <glad/gl.h>

#include "base/embedded.h"

static bool attach(GLuint program, GLenum type, const char *name, const char *defines, problem *p) {
    const char *for_objects = embedded_text(type == GL_VERTEX_SHADER ? "instance.glsl" : "surface.glsl");
    const char *const sources[] = {"#version 450 core\n",
                                   defines,
                                   embedded_text("common.glsl"),
                                   embedded_text("light.glsl"),
                                   embedded_text("views.glsl"),
                                   "#ifdef OBJECTS\n",
                                   for_objects,
                                   type == GL_VERTEX_SHADER ? embedded_text("skin.glsl") : "",
                                   "#endif\n",
                                   "#line 1\n",
                                   embedded_text(name)};
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, COUNT_OF(sources), sources, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[512] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || FAIL(p, STATUS_MACHINE, "the OpenGL driver cannot compile %s: %s", name, log);
}

bool program_create(const char *vertex_name, const char *fragment_name, const char *defines, uint32_t *program,
                    problem *p) {
    *program = glCreateProgram();
    if (!attach(*program, GL_VERTEX_SHADER, vertex_name, defines, p) ||
        !attach(*program, GL_FRAGMENT_SHADER, fragment_name, defines, p))
        return false;
    glLinkProgram(*program);
    GLint linked = 0;
    char log[512] = "";
    glGetProgramiv(*program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(*program, sizeof log, NULL, log);
    return linked || FAIL(p, STATUS_MACHINE, "the OpenGL driver cannot link %s: %s", vertex_name, log);
}
