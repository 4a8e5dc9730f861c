#include "base/numeral.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct decimal {
    uint64_t digits; /* The first 18 or so, which is more than a double holds. */
    int exponent;    /* Of ten. */
} decimal;

enum {
    MAX_RUN = 400 /* Digits in a row; it keeps the exponent far from overflow. */
};

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Returns how many digits it took. */
static int take_digits(const char **at, decimal *d) {
    int count = 0;
    for (; is_digit(**at) && count < MAX_RUN; ++*at, count++) {
        if (d->digits < UINT64_MAX / 10 - 1)
            d->digits = d->digits * 10 + (uint64_t)(**at - '0');
        else
            d->exponent++;
    }
    return count;
}

/* The bytes of a separator that exactly three digits follow, or 0. */
static size_t group_length(const char *at) {
    /* No-break, narrow and thin spaces, a typographic apostrophe, and Windows-1252's no-break space. */
    static const char *const wide[] = {"\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "\xe2\x80\x99", "\xa0"};
    size_t length = *at == '.' || *at == ',' || *at == ' ' || *at == '\'';
    for (size_t i = 0; (unsigned char)*at >= 0x80 && i < sizeof wide / sizeof *wide; i++)
        if (strncmp(at, wide[i], strlen(wide[i])) == 0)
            length = strlen(wide[i]);
    at += length;
    return is_digit(at[0]) && is_digit(at[1]) && is_digit(at[2]) && !is_digit(at[3]) ? length : 0;
}

static bool take_exponent(const char **at, decimal *d) {
    if (**at != 'e' && **at != 'E')
        return true;
    bool negative = *++*at == '-';
    *at += negative || **at == '+';
    decimal power = {0};
    if (!take_digits(at, &power) || power.digits > MAX_RUN)
        return false;
    d->exponent += negative ? -(int)power.digits : (int)power.digits;
    return true;
}

/* One operation on two exact doubles is rounded correctly (Clinger 1990), and much faster than strtod. */
static double to_double(decimal d) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (d.digits >> 53 == 0 && d.exponent >= -22 && d.exponent <= 22)
        return d.exponent < 0 ? (double)d.digits / powers[-d.exponent] : (double)d.digits * powers[d.exponent];
    char text[48]; /* With no decimal mark, the locale cannot matter. */
    snprintf(text, sizeof text, "%llue%d", (unsigned long long)d.digits, d.exponent);
    return strtod(text, NULL);
}

bool numeral_parse(const char *text, numeral *n) {
    *n = (numeral){0};
    double sign = *text == '-' ? -1 : 1;
    const char *start = text + (*text == '-' || *text == '+'), *at = start;
    decimal d = {0};
    int whole = take_digits(&at, &d), groups = 0;
    char separator = *at;
    bool may_group = whole >= 1 && whole <= 3 && *start != '0';
    for (size_t length; may_group && *at == separator && (length = group_length(at)) > 0; groups++) {
        at += length;
        take_digits(&at, &d);
    }
    if (groups == 1 && (separator == '.' || separator == ',') && *at != '.' && *at != ',') {
        n->mark = separator;
        n->doubtful = !*at;
        n->grouped = sign * to_double(d);
        d.exponent -= 3;
    } else if ((*at == '.' || *at == ',') && !(groups && *at == separator)) {
        n->mark = *at++;
        int fraction = take_digits(&at, &d);
        d.exponent -= fraction;
        whole += fraction;
    }
    if (!whole || !take_exponent(&at, &d) || *at)
        return false;
    n->value = sign * to_double(d);
    return isfinite(n->value);
}
