/* A stand-in is built beside the folder, from the new files and hard links to all that stays, and the two are exchanged
 * in one system call. The original is then changed out of sight and exchanged back, so that it keeps its owner, its
 * permissions and the shells that are in it. */
#include "platform/folder_update.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/folders.h"

enum {
    OPEN_FOLDERS = 16
};

typedef struct exchange {
    char folder[PATH_SIZE], stand_in[PATH_SIZE + 32]; /* Absolute, since the working folder may move. */
    folder_lock locks[2];                             /* On each of them. */
} exchange;

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info, (void)kind, (void)place;
    return remove(path);
}

static void remove_tree(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* Makes the stand-in, empty, in place of any that a killed run left. */
static bool begin(const char *folder, exchange *e, problem *p) {
    *e = (exchange){0};
    if (!realpath(folder, e->folder))
        return FAIL_ERRNO(p, errno, "cannot open the folder", folder);
    if (!folder_lock_take(e->folder, &e->locks[0], p))
        return false;
    snprintf(e->stand_in, sizeof e->stand_in, "%.*s.%.200s.lodbench-update", (int)(path_name(e->folder) - e->folder),
             e->folder, path_name(e->folder));
    remove_tree(e->stand_in);
    return (mkdir(e->stand_in, S_IRWXU) == 0 || FAIL_ERRNO(p, errno, "cannot make the folder", e->stand_in)) &&
           folder_lock_take(e->stand_in, &e->locks[1], p);
}

static void end(exchange *e) {
    if (e->locks[1].open)
        remove_tree(e->stand_in);
    folder_unlock(&e->locks[0]);
    folder_unlock(&e->locks[1]);
}

static bool swap(const char *a, const char *b) {
    return renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE) == 0;
}

static bool refuse_swap(const char *folder, int error, problem *p) {
    if (error != EINVAL && error != ENOSYS && error != EXDEV && error != EBUSY)
        return FAIL_ERRNO(p, error, "cannot replace", folder);
    return FAIL(p, STATUS_MACHINE,
                "cannot replace %s in one step: it is a mount point, or its file system cannot exchange two folders; "
                "update a copy on a local disk, or keep only its result.json",
                folder);
}

bool folder_update_probe(const char *folder, problem *p) {
    exchange e;
    char first[PATH_SIZE], second[PATH_SIZE];
    struct stat own, beside;
    bool ok = begin(folder, &e, p) && path_join(first, e.stand_in, "1", p) && path_join(second, e.stand_in, "2", p) &&
              folder_make(first, p) && folder_make(second, p) && (swap(first, second) || refuse_swap(folder, errno, p));
    if (ok && fstat(e.locks[0].descriptor, &own) == 0 && fstat(e.locks[1].descriptor, &beside) == 0 &&
        own.st_dev != beside.st_dev)
        ok = refuse_swap(folder, EXDEV, p);
    end(&e);
    return ok;
}

static bool mirror(const char *from, char *to, problem *p);

/* The system may forbid a hard link to another user's file. That one is copied. */
static bool mirror_entry(void *folder, const char *old, const char *name, problem *p) {
    char copy[PATH_SIZE], target[PATH_SIZE] = "";
    struct stat info;
    if (!path_join(copy, folder, name, p))
        return false;
    if (lstat(old, &info) != 0)
        return FAIL_ERRNO(p, errno, "cannot keep", old);
    if (S_ISDIR(info.st_mode))
        return (mkdir(copy, S_IRWXU) == 0 || FAIL_ERRNO(p, errno, "cannot keep", old)) && mirror(old, copy, p);
    if (linkat(AT_FDCWD, old, AT_FDCWD, copy, 0) == 0)
        return true;
    if (errno == EPERM && S_ISREG(info.st_mode))
        return file_copy(old, copy, p) &&
               (chmod(copy, info.st_mode & ACCESSPERMS) == 0 || FAIL_ERRNO(p, errno, "cannot keep", old));
    return (errno == EPERM && readlink(old, target, sizeof target - 1) > 0 && symlink(target, copy) == 0) ||
           FAIL_ERRNO(p, errno, "cannot keep", old);
}

/* Fills the empty folder `to` with links to all that is in `from`. */
static bool mirror(const char *from, char *to, problem *p) {
    struct stat info;
    return ((stat(from, &info) == 0 && chmod(to, info.st_mode | S_IRWXU) == 0) ||
            FAIL_ERRNO(p, errno, "cannot read", from)) &&
           folder_each(from, mirror_entry, to, p);
}

static bool remove_files(const char *folder, const path_list *names, problem *p) {
    char path[PATH_SIZE];
    for (size_t i = 0; i < names->count; i++)
        if (!path_join(path, folder, names->items[i], p) ||
            (unlink(path) != 0 && errno != ENOENT && !FAIL_ERRNO(p, errno, "cannot remove", path)))
            return false;
    return true;
}

static bool link_file(const char *from, const char *to, problem *p) {
    return link(from, to) == 0 || FAIL_ERRNO(p, errno, "cannot write", to);
}

static bool apply(const folder_change *change, const char *source, const char *folder,
                  bool (*bring)(const char *from, const char *to, problem *p), problem *p) {
    char from[PATH_SIZE], to[PATH_SIZE];
    bool ok = remove_files(folder, &change->removed, p) && remove_files(folder, &change->added, p);
    for (size_t i = 0; ok && i < change->added.count; i++)
        ok = path_join(from, source, change->added.items[i], p) && path_join(to, folder, change->added.items[i], p) &&
             bring(from, to, p);
    return ok;
}

bool folder_update(const folder_change *change, problem *p) {
    exchange e;
    bool ok = begin(change->folder, &e, p) && mirror(e.folder, e.stand_in, p) &&
              apply(change, change->source, e.stand_in, file_copy, p) &&
              (fsync(e.locks[1].descriptor) == 0 || FAIL_ERRNO(p, errno, "cannot write", e.stand_in)) &&
              (swap(e.stand_in, e.folder) || refuse_swap(change->folder, errno, p));
    /* The change is made. If the rest fails, the stand-in stays in the original's place. */
    if (ok && apply(change, e.folder, e.stand_in, link_file, &(problem){0}) && fsync(e.locks[0].descriptor) == 0)
        swap(e.stand_in, e.folder);
    end(&e);
    return ok;
}
