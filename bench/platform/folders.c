#include "platform/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int folder_make_new(const char *path) {
    return mkdir(path, 0777) == 0 ? 0 : errno;
}

bool folder_make(const char *path, problem *p) {
    char partial[PATH_SIZE];
    if (!path_join(partial, path, "", p))
        return false;
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int error = folder_make_new(partial);
        if (error && !path_is_folder(partial))
            return FAIL_ERRNO(p, error == EEXIST ? ENOTDIR : error, "cannot make the folder", path);
        *slash = '/';
    }
    return true;
}

bool folder_each(const char *folder, entry_visitor *visit, void *context, problem *p) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return FAIL_ERRNO(p, errno, "cannot read", folder);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char path[PATH_SIZE];
        const char *name = entries[i]->d_name;
        if (ok && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            ok = path_join(path, folder, name, p) && visit(context, path, name, p);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool folder_lock_take(const char *path, folder_lock *lock, problem *p) {
    lock->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    lock->open = lock->descriptor >= 0;
    if (!lock->open)
        return FAIL_ERRNO(p, errno, "cannot open the folder", path);
    lock->held = flock(lock->descriptor, LOCK_EX | LOCK_NB) == 0;
    return lock->held || errno != EWOULDBLOCK || FAIL(p, STATUS_BAD_INPUT, "another run is writing to %s", path);
}

void folder_unlock(folder_lock *lock) {
    if (lock->open)
        close(lock->descriptor);
    *lock = (folder_lock){0};
}
