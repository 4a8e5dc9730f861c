#include "import/ply_check.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PROPERTIES = 256
};

typedef struct body {
    const char *at, *end;
    bool ascii, big_endian;
} body;

typedef struct property {
    size_t size, count_size; /* Bytes. Only a list has a count. */
} property;

static size_t type_size(const char *name) {
    if (strstr(name, "char") || strstr(name, "8"))
        return 1;
    if (strstr(name, "short") || strstr(name, "16"))
        return 2;
    return strstr(name, "double") || strstr(name, "64") ? 8 : 4;
}

/* Steps over one value, which is given as a count would be read. */
static bool take_value(body *b, size_t size, uint64_t *value) {
    *value = 0;
    if (b->ascii) {
        while (b->at < b->end && isspace((unsigned char)*b->at))
            b->at++;
        const char *start = b->at;
        for (; b->at < b->end && !isspace((unsigned char)*b->at); b->at++)
            *value = *value * 10 + (uint64_t)(*b->at - '0');
        return b->at > start;
    }
    if ((size_t)(b->end - b->at) < size)
        return false;
    for (size_t i = 0; i < size; i++)
        *value = *value << 8 | (unsigned char)b->at[b->big_endian ? i : size - 1 - i];
    b->at += size;
    return true;
}

static bool take_elements(body *b, uint64_t count, const property *properties, size_t property_count) {
    for (uint64_t element = 0; property_count && element < count; element++) {
        for (const property *p = properties; p < properties + property_count; p++) {
            uint64_t values = 1, ignored;
            if (p->count_size && !take_value(b, p->count_size, &values))
                return false;
            for (; values > 0; values--)
                if (!take_value(b, p->size, &ignored))
                    return false;
        }
    }
    return true;
}

static const char *next_line(const char *line) {
    const char *end = line + strcspn(line, "\r\n");
    return end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
}

bool ply_is_whole(const file_data *data) {
    const char *header_end = strstr(data->bytes, "end_header");
    if (!header_end)
        return false;
    body b = {.at = next_line(header_end), .end = data->bytes + data->size};
    property properties[MAX_PROPERTIES];
    size_t property_count = 0;
    uint64_t count = 0;
    for (const char *line = data->bytes; line < header_end; line = next_line(line)) {
        char text[256], words[4][64] = {""};
        snprintf(text, sizeof text, "%.*s", (int)(next_line(line) - line), line);
        sscanf(text, "%63s %63s %63s %63s", words[0], words[1], words[2], words[3]);
        if (strcmp(words[0], "format") == 0) {
            b.ascii = strcmp(words[1], "ascii") == 0;
            b.big_endian = strstr(words[1], "big") != NULL;
        } else if (strcmp(words[0], "element") == 0) {
            if (!take_elements(&b, count, properties, property_count))
                return false;
            count = strtoull(words[2], NULL, 10);
            property_count = 0;
        } else if (strcmp(words[0], "property") == 0 && property_count < MAX_PROPERTIES) {
            bool list = strcmp(words[1], "list") == 0;
            properties[property_count++] = (property){type_size(words[list ? 3 : 1]), list ? type_size(words[2]) : 0};
        }
    }
    return take_elements(&b, count, properties, property_count);
}
