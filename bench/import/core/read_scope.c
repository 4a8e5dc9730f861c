#include "import/core/read_scope.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "platform/home.h"

/* Every path here is absolute and has no links in it. The root folder is "". */
typedef struct request {
    const char *owner;
    char file[PATH_SIZE], home[PATH_SIZE];
    bool hidden, capped; /* Why a folder that holds the file did not grant it. */
} request;

void texture_folder(const char *model, size_t index, char name[PATH_SIZE]) {
    static const char *const folders[TEXTURE_FOLDER_COUNT] = {
        "textures", "texture", "tex", "images", "maps", "materials", NULL, "../textures", "../texture"};
    const char *stem = path_name(model), *dot = strrchr(stem, '.');
    if (folders[index])
        snprintf(name, PATH_SIZE, "%s", folders[index]);
    else /* Where FBX tools unpack a model's textures. */
        snprintf(name, PATH_SIZE, "%.*s.fbm", (int)(dot ? (size_t)(dot - stem) : strlen(stem)), stem);
}

static bool resolve_folder(const char *folder, char resolved[PATH_SIZE]) {
    bool found = path_resolve(folder, resolved);
    if (!found || strcmp(resolved, "/") == 0)
        resolved[0] = '\0';
    return found;
}

static bool go_up(char *folder) {
    char *slash = strrchr(folder, '/');
    if (slash)
        *slash = '\0';
    return slash != NULL;
}

/* What follows the folder in the path, or NULL if the path is not below it. */
static const char *below(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

/* Whether `rest` starts with a texture folder: one in the model's own folder, or with `beside`, one next to that. The
 * name alone decides, so a link of that name grants nothing. */
static bool starts_with_texture_folder(const request *r, const char *rest, bool beside) {
    for (size_t i = 0; i < TEXTURE_FOLDER_COUNT; i++) {
        char name[PATH_SIZE];
        texture_folder(r->owner, i, name);
        const char *wanted = path_name(name);
        if ((wanted != name) == beside && SDL_strncasecmp(rest, wanted, strlen(wanted)) == 0 &&
            rest[strlen(wanted)] == '/')
            return true;
    }
    return false;
}

static bool grants(request *r, const char *folder) {
    const char *rest = below(folder, r->file);
    if (!rest)
        return false;
    bool hidden = rest[0] == '.' || strstr(rest, "/.");
    bool holds_home = strcmp(folder, r->home) == 0 || below(folder, r->home);
    bool capped = holds_home && strchr(rest, '/') && !starts_with_texture_folder(r, rest, false);
    r->hidden |= hidden;
    r->capped |= capped;
    return !hidden && !capped;
}

static bool neighbour_grants(request *r, const char *own_folder) {
    char folder[PATH_SIZE];
    snprintf(folder, sizeof folder, "%s", own_folder);
    const char *rest = go_up(folder) ? below(folder, r->file) : NULL;
    if (!rest || !starts_with_texture_folder(r, rest, true))
        return false;
    snprintf(folder, sizeof folder, "%.*s", (int)(strchr(rest, '/') - r->file), r->file);
    return grants(r, folder);
}

/* In a submodule or a linked work tree, .git is a file. */
static bool work_tree_grants(request *r, const char *own_folder) {
    char folder[PATH_SIZE], marker[PATH_SIZE + 8];
    snprintf(folder, sizeof folder, "%s", own_folder);
    do {
        snprintf(marker, sizeof marker, "%s/.git", folder);
        if (path_exists(marker))
            return grants(r, folder);
    } while (go_up(folder));
    return false;
}

static bool refuse(const request *r, const char *path, problem *p) {
    char folder[PATH_SIZE];
    path_folder(r->file, folder);
    const char *reason = r->hidden   ? "has a name that starts with a dot"
                         : r->capped ? "is below the home folder or one above it, which grant only their own files"
                                     : "is outside its folders";
    if (path_name(r->file)[0] == '.')
        return FAIL(p, STATUS_BAD_INPUT,
                    "%.300s may not read %.300s: no file whose name starts with a dot is read, even with --allow-dir, "
                    "and this is %.200s",
                    r->owner, path, r->file);
    return FAIL(p, STATUS_BAD_INPUT, "%.200s may not read %.200s: %.200s %s; if you trust it, add --allow-dir %.200s",
                r->owner, path, r->file, reason, folder);
}

bool read_scope_check(const char *owner, const char *path, const path_list *allow_dirs, problem *p) {
    request r = {.owner = owner};
    char typed[PATH_SIZE], folder[PATH_SIZE];
    path_folder(owner, typed);
    if (!path_resolve(path, r.file) || !resolve_folder(typed, folder))
        return FAIL_ERRNO(p, errno, "cannot read", path);
    resolve_folder(home_folder(), r.home);
    bool allowed = grants(&r, folder) || neighbour_grants(&r, folder) || work_tree_grants(&r, folder);
    for (size_t i = 0; !allowed && i < allow_dirs->count; i++)
        allowed = resolve_folder(allow_dirs->items[i], folder) && grants(&r, folder);
    return allowed || refuse(&r, path, p);
}
