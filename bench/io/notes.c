#include "io/notes.h"

#include <stdarg.h>

#include "io/json.h"

void notes_add(json_t *notes, const char *format, ...) {
    char line[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    json_array_append_new(notes, json_printable(line));
}

void warnings_print(const json_t *warnings) {
    for (size_t i = 0; i < json_array_size(warnings); i++)
        inform("warning: %s", json_string_value(json_array_get(warnings, i)));
}
