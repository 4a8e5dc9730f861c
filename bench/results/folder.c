#include "results/folder.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "results/frames_csv.h"
#include "results/summary.h"

static bool lock_and_check(const result_folder *folder, problem *p) {
    if (folder->lock < 0)
        return FAIL_ERRNO(p, errno, "cannot open the folder", folder->path);
    if (flock(folder->lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno == EWOULDBLOCK)
            return FAIL(p, STATUS_BAD_INPUT, "another run is writing to %s; choose another --out", folder->path);
        /* Some network file systems cannot lock a folder. There, only the run that made it may have it. */
        if (!folder->made)
            return FAIL(p, STATUS_BAD_INPUT, "cannot lock %s; give --out a folder that does not exist yet",
                        folder->path);
    }
    char summary[PATH_SIZE], frames[PATH_SIZE];
    if (!path_join(summary, folder->path, RESULT_FILE, p) || !path_join(frames, folder->path, FRAMES_FILE, p))
        return false;
    /* A run that was stopped before its first frame leaves nothing to lose. */
    struct stat samples;
    if (stat(frames, &samples) == 0 ? (size_t)samples.st_size != strlen(FRAMES_HEADER) : path_exists(summary))
        return FAIL(p, STATUS_BAD_INPUT, "%s already holds a result; choose another --out", folder->path);
    return output_probe(summary, p);
}

static bool claim(const char *path, bool made, result_folder *folder, problem *p) {
    *folder = (result_folder){.made = made};
    snprintf(folder->path, sizeof folder->path, "%s", path);
    folder->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock_and_check(folder, p))
        return true;
    folder->made = false; /* Another run may have locked it first. */
    result_folder_release(folder);
    return false;
}

bool result_folder_claim(const char *path, result_folder *folder, problem *p) {
    *folder = (result_folder){0};
    char parent[PATH_SIZE];
    if (!path_join(parent, path, "", p))
        return false;
    for (size_t end = strlen(parent); end > 1 && parent[end - 1] == '/';)
        parent[--end] = '\0';
    parent[path_name(parent) - parent] = '\0';
    problem reported_below;
    bool made = (!parent[0] || folder_make(parent, &reported_below)) && mkdir(path, 0777) == 0;
    return (made || folder_make(path, p)) && claim(path, made, folder, p);
}

void result_folder_name(const char *stem, unsigned attempt, char path[PATH_SIZE]) {
    char name[64], when[32];
    snprintf(name, sizeof name, "%s", stem);
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '-';
    time_t now = time(NULL);
    strftime(when, sizeof when, "%Y%m%d-%H%M%S", localtime_r(&now, &(struct tm){0}));
    snprintf(path, PATH_SIZE, attempt > 1 ? "results/%s-%s-%u" : "results/%s-%s", name, when, attempt);
}

bool result_folder_claim_new(const char *stem, result_folder *folder, problem *p) {
    *folder = (result_folder){0};
    if (!folder_make("results", p))
        return false;
    for (unsigned attempt = 1;; attempt++) {
        char path[PATH_SIZE];
        result_folder_name(stem, attempt, path);
        if (mkdir(path, 0777) == 0)
            return claim(path, true, folder, p);
        if (errno != EEXIST)
            return FAIL_ERRNO(p, errno, "cannot make the folder", path);
    }
}

bool result_folder_set_aside(const char *path, problem *p) {
    int lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return FAIL_ERRNO(p, errno, "cannot open the folder", path);
    bool ok = flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
              FAIL(p, STATUS_BAD_INPUT, "another run is writing to %s", path);
    char aside[PATH_SIZE + 32];
    unsigned number = 1;
    do
        snprintf(aside, sizeof aside, "%.*s.%s.unfinished-%u", (int)(path_name(path) - path), path, path_name(path),
                 number++);
    while (path_exists(aside));
    ok = ok && (rename(path, aside) == 0 || FAIL_ERRNO(p, errno, "cannot move", path));
    close(lock);
    return ok;
}

/* The samples go first, so that result.json never speaks of frames that are not on the disk. */
bool result_folder_save(const result_folder *folder, const result *r, problem *p) {
    char path[PATH_SIZE];
    output out;
    if (!path_join(path, folder->path, FRAMES_FILE, p) || !output_open(path, &out, p))
        return false;
    frames_csv_write(r, out.file);
    if (!output_commit(&out, p) || !path_join(path, folder->path, RESULT_FILE, p))
        return false;
    json_t *json = result_to_json(r);
    bool opened = json ? output_open(path, &out, p) : FAIL_MEMORY(p);
    if (opened)
        json_write(json, out.file);
    json_decref(json);
    return opened && output_commit(&out, p);
}

void result_folder_release(result_folder *folder) {
    if (!folder->path[0])
        return;
    if (folder->made)
        rmdir(folder->path);
    if (folder->lock >= 0)
        close(folder->lock);
    *folder = (result_folder){0};
}
