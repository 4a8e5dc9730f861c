#include "base/shell.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

/* POSIX quotes have no escapes, so printf makes the bytes. $(...) drops newlines at the end; those are taken from IFS,
 * which every shell starts with a space, a tab and a newline. */
static void append_encoded(char *line, size_t size, const char *word) {
    size_t length = strlen(word);
    while (length && word[length - 1] == '\n')
        length--;
    text_append(line, size, "\"$(printf %%b '");
    for (const unsigned char *c = (const unsigned char *)word; c < (const unsigned char *)word + length; c++)
        text_append(line, size, isprint(*c) && !strchr("'\\", *c) ? "%c" : "\\0%03o", *c);
    text_append(line, size, "')");
    for (; word[length]; length++)
        text_append(line, size, "${IFS#??}");
    text_append(line, size, "\"");
}

static void append_quoted(char *line, size_t size, const char *word) {
    if (!text_is_printable(word)) {
        append_encoded(line, size, word);
        return;
    }
    bool plain = *word != '\0';
    for (const char *c = word; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("_-+=:,./", *c));
    text_append(line, size, "%s", plain ? "" : "'");
    for (const char *c = word; *c; c++)
        text_append(line, size, *c == '\'' ? "'\\'%c" : "%c", *c);
    text_append(line, size, "%s", plain ? "" : "'");
}

void shell_append_word(char *line, size_t size, const char *word) {
    text_append(line, size, "%s", line[0] ? " " : "");
    append_quoted(line, size, word);
}

void shell_append_stored_path(char *line, size_t size, const char *path) {
    size_t home = strncmp(path, "~/", 2) == 0 ? 2 : 0;
    text_append(line, size, "%s%.*s", line[0] ? " " : "", (int)home, path);
    append_quoted(line, size, path + home);
}
