/* The user's home folder, and "~/" for it in files that people share. */
#ifndef PLATFORM_HOME_H
#define PLATFORM_HOME_H

#include "platform/files.h"

/* "" if the user has none. */
const char *home_folder(void);

/* Writes "~" for each path to the home folder in a path or a sentence, however it is spelt. */
void home_abbreviate(char *text);

/* Copies a stored path, with a leading "~/" expanded. */
bool home_expand(const char *path, char expanded[PATH_SIZE], problem *p);

#endif
