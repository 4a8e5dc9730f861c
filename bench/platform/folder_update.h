/* Changes several files in a folder as one step. Whenever the program is killed or the disk fills, the folder has all
 * of the change or none of it. */
#ifndef PLATFORM_FOLDER_UPDATE_H
#define PLATFORM_FOLDER_UPDATE_H

#include "platform/files.h"

typedef struct folder_change {
    const char *folder, *source;
    path_list removed; /* Names in the folder. Some may be absent. */
    path_list added;   /* Names of files to copy from the source. */
} folder_change;

/* Finds out before long work whether the file system allows it there. */
bool folder_update_probe(const char *folder, problem *p);

bool folder_update(const folder_change *change, problem *p);

#endif
