/* Command lines for a POSIX shell. */
#ifndef BASE_SHELL_H
#define BASE_SHELL_H

#include <stddef.h>

/* Appends a space, unless the line is empty, and the word in quotes if it needs them. The line stays one line of
 * printable text, whatever bytes the word has. */
void shell_append_word(char *line, size_t size, const char *word);

/* The same for a stored path, whose leading "~/" is left for the shell to expand. */
void shell_append_stored_path(char *line, size_t size, const char *path);

#endif
