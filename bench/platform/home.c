#include "platform/home.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SEPARATORS " \t\n\"'([<=,:;" /* After which a path can start. */

const char *home_folder(void) {
    const char *home = getenv("HOME");
    if (home && *home)
        return home;
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_dir : "";
}

/* The bytes at the start of the text that lead to the home folder, or 0. A path that gets there by "." or ".." gives no
 * name away, and stays relative so that it works on other machines. */
static size_t home_prefix_length(const char *text, const char *home) {
    size_t length = strlen(home), found = 0;
    while (length && home[length - 1] == '/')
        length--;
    if (!length)
        return 0;
    if (strncmp(text, home, length) == 0 && strchr("/\"'),:;", text[length]))
        found = length;
    char prefix[PATH_SIZE];
    for (size_t end = 1; text[end] && end < PATH_SIZE; end++) {
        if (text[end] != '/' || text[end - 1] == '/')
            continue;
        snprintf(prefix, sizeof prefix, "%.*s", (int)end, text);
        if (!path_is_folder(prefix))
            break;
        if (strcmp(path_name(prefix), ".") != 0 && strcmp(path_name(prefix), "..") != 0 &&
            paths_are_one_file(prefix, home))
            found = end;
    }
    return found;
}

void home_abbreviate(char *text) {
    const char *home = home_folder();
    char *out = text;
    bool may_start = true;
    if (!strchr(text, '/'))
        return;
    for (const char *at = text; *at;) {
        size_t length = may_start ? home_prefix_length(at, home) : 0;
        may_start = !length && strchr(SEPARATORS, *at);
        *out++ = (char)(length ? '~' : *at);
        at += length ? length : 1;
    }
    *out = '\0';
}

bool home_expand(const char *path, char expanded[PATH_SIZE], problem *p) {
    if (strncmp(path, "~/", 2) == 0)
        return path_join(expanded, home_folder(), path + 2, p);
    return snprintf(expanded, PATH_SIZE, "%s", path) < PATH_SIZE ||
           FAIL(p, STATUS_BAD_INPUT, "the path is too long: %.200s...", path);
}
