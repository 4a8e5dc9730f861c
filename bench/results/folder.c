#include "results/folder.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "platform/clock.h"
#include "results/frames_csv.h"
#include "results/result_json.h"

static bool lock_and_check(result_folder *folder, problem *p) {
    if (!folder_lock_take(folder->path, &folder->lock, p)) {
        text_append(p->message, sizeof p->message, "; choose another --out");
        return false;
    }
    /* Where there are no locks, only the run that made a folder may have it. */
    if (!folder->lock.held && !folder->made)
        return FAIL(p, STATUS_BAD_INPUT, "cannot lock %s; give --out a folder that does not exist yet", folder->path);
    char result[PATH_SIZE], frames[PATH_SIZE];
    if (!path_join(result, folder->path, RESULT_FILE, p) || !path_join(frames, folder->path, FRAMES_FILE, p))
        return false;
    /* A run that was stopped before its first frame leaves nothing to lose. */
    file_info samples = path_info(frames);
    if (samples.kind != FILE_ABSENT ? samples.size != strlen(FRAMES_HEADER) : path_exists(result))
        return FAIL(p, STATUS_BAD_INPUT, "%s already holds a result; choose another --out", folder->path);
    return output_probe(result, p);
}

static bool claim(const char *path, bool made, result_folder *folder, problem *p) {
    *folder = (result_folder){.made = made};
    snprintf(folder->path, sizeof folder->path, "%s", path);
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
    bool made = (!parent[0] || folder_make(parent, &reported_below)) && folder_make_new(path) == 0;
    return (made || folder_make(path, p)) && claim(path, made, folder, p);
}

void result_folder_name(const char *stem, unsigned attempt, char path[PATH_SIZE]) {
    char name[64];
    snprintf(name, sizeof name, "%s", stem);
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) ? *c : '-';
    snprintf(path, PATH_SIZE, attempt > 1 ? "results/%s-%s-%u" : "results/%s-%s", name,
             clock_date("%Y%m%d-%H%M%S", true).text, attempt);
}

bool result_folder_claim_new(const char *stem, result_folder *folder, problem *p) {
    *folder = (result_folder){0};
    if (!folder_make("results", p))
        return false;
    for (unsigned attempt = 1;; attempt++) {
        char path[PATH_SIZE];
        result_folder_name(stem, attempt, path);
        int error = folder_make_new(path);
        if (error != EEXIST)
            return !error ? claim(path, true, folder, p) : FAIL_ERRNO(p, error, "cannot make the folder", path);
    }
}

bool result_folder_set_aside(const char *path, problem *p) {
    folder_lock lock = {0};
    bool ok = folder_lock_take(path, &lock, p);
    char aside[PATH_SIZE + 32];
    unsigned number = 1;
    do
        snprintf(aside, sizeof aside, "%.*s.%s.unfinished-%u", (int)(path_name(path) - path), path, path_name(path),
                 number++);
    while (path_exists(aside));
    ok = ok && (rename(path, aside) == 0 || FAIL_ERRNO(p, errno, "cannot move", path));
    folder_unlock(&lock);
    return ok;
}

/* The samples go first, so that result.json never speaks of frames that are not on the disk. */
bool result_folder_save(const result_folder *folder, const measurements *r, const summary *s, problem *p) {
    char path[PATH_SIZE];
    output out;
    if (!path_join(path, folder->path, FRAMES_FILE, p) || !output_open(path, &out, p))
        return false;
    frames_csv_write(r, out.file);
    if (!output_commit(&out, p) || !path_join(path, folder->path, RESULT_FILE, p))
        return false;
    json_t *json = result_to_json(s);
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
        remove(folder->path);
    folder_unlock(&folder->lock);
    *folder = (result_folder){0};
}
