/* Scenes, shaders and gnuplot scripts, compiled into the program so that it works from any folder. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

#include <string.h>

typedef struct embedded_file {
    const char *name; /* Without its folder, such as "forest.json". NULL ends the list. */
    const char *text;
} embedded_file;

extern const embedded_file embedded_files[];

/* NULL for an unknown name. */
static inline const char *embedded_text(const char *name) {
    const embedded_file *file = embedded_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file->text;
}

#endif
