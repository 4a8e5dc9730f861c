#include "io/numeral.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum {
    MAX_BYTES = 400
};

/* The bytes of a separator that exactly three digits follow, or 0. */
static size_t group_length(const char *at) {
    /* No-break, narrow and thin spaces, a typographic apostrophe, and Windows-1252's no-break space. */
    static const char *const wide[] = {"\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "\xe2\x80\x99", "\xa0"};
    size_t length = *at == '.' || *at == ',' || *at == ' ' || *at == '\'';
    for (size_t i = 0; (unsigned char)*at >= 0x80 && i < sizeof wide / sizeof *wide; i++)
        if (strncmp(at, wide[i], strlen(wide[i])) == 0)
            length = strlen(wide[i]);
    return length && strspn(at + length, DIGITS) == 3 ? length : 0;
}

/* The number is rewritten in C's form, for strtod. */
bool numeral_parse(const char *text, numeral *n) {
    *n = (numeral){0};
    char plain[MAX_BYTES + 1], *end;
    size_t sign = *text == '-' || *text == '+', whole = strspn(text + sign, DIGITS), size = sign + whole, groups = 0;
    if (strlen(text) > MAX_BYTES)
        return false;
    memcpy(plain, text, size);
    const char *at = text + size, separator = *at;
    bool may_group = whole >= 1 && whole <= 3 && text[sign] != '0';
    for (size_t length; may_group && *at == separator && (length = group_length(at)) > 0; groups++, size += 3) {
        memcpy(plain + size, at + length, 3);
        at += length + 3;
    }
    if (groups == 1 && (separator == '.' || separator == ',') && *at != '.' && *at != ',') {
        plain[size] = '\0';
        *n = (numeral){.mark = separator, .doubtful = !*at, .grouped = strtod(plain, NULL)};
        size = sign + whole;
        at = text + size;
    } else if ((*at == '.' || *at == ',') && !(groups && *at == separator)) {
        n->mark = *at;
    }
    memcpy(plain + size, at, strlen(at) + 1);
    if (n->mark)
        plain[size] = '.';
    n->value = strtod(plain, &end);
    bool ends_well = n->mark || *at != '.';
    return end > plain && !*end && ends_well && !plain[strspn(plain, DIGITS "+-.eE")] && isfinite(n->value);
}
