#ifndef RENDER_GL_PROGRAMS_H
#define RENDER_GL_PROGRAMS_H

#include "base/problem.h"

/* Links two of the embedded shaders, each after `defines` and the shared ones; with OBJECTS defined, those for objects
 * too. Delete *program even if this fails. */
bool program_create(const char *vertex_name, const char *fragment_name, const char *defines, uint32_t *program,
                    problem *p);

#endif
