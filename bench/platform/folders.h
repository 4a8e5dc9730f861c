/* Making, listing and locking folders. */
#ifndef PLATFORM_FOLDERS_H
#define PLATFORM_FOLDERS_H

#include "platform/files.h"

/* Makes the folder and any parents that it lacks. */
bool folder_make(const char *path, problem *p);

/* Makes the folder alone. Returns 0 or an errno value, which is EEXIST if another has made it. */
int folder_make_new(const char *path);

/* `path` is the folder's joined with `name`. */
typedef bool entry_visitor(void *context, const char *path, const char *name, problem *p);

/* Visits every entry but "." and "..", in byte order, until a visit fails. */
bool folder_each(const char *folder, entry_visitor *visit, void *context, problem *p);

/* Start with all zeros. It is released when the process ends, however that happens. */
typedef struct folder_lock {
    bool open;
    bool held; /* Some network file systems cannot lock a folder. */
    int descriptor;
} folder_lock;

/* Fails at once if another process has the lock. Unlock it even if this fails. */
bool folder_lock_take(const char *path, folder_lock *lock, problem *p);
void folder_unlock(folder_lock *lock);

#endif
