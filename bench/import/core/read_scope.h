/* Which files belong to a model or a scene. It may come from anyone, and whatever it names reaches pictures and
 * reports. docs/models.md has the rules. */
#ifndef IMPORT_CORE_READ_SCOPE_H
#define IMPORT_CORE_READ_SCOPE_H

#include "platform/files.h"

#define TEXTURE_FOLDER_COUNT 9u

/* One of the usual folders for a model's textures, relative to the model's own. */
void texture_folder(const char *model, size_t index, char name[PATH_SIZE]);

/* Refuses a `path` that the file `owner` names, unless it leads into the owner's folders or one of `allow_dirs`. */
bool read_scope_check(const char *owner, const char *path, const path_list *allow_dirs, problem *p);

#endif
