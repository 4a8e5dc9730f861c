#include "report/text/html.h"

#include <stdarg.h>
#include <string.h>

#include "report/text/method_colors.h"

void html_text(FILE *file, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (strchr("&<>\"'", *at))
            fprintf(file, "&#%d;", *at);
        else
            fputc(*at < ' ' ? ' ' : *at, file);
    }
}

void html(FILE *file, const char *format, ...) {
    va_list values;
    va_start(values, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%') {
            fputc(*at, file);
            continue;
        }
        int digits = 6;
        if (at[1] == '.') {
            digits = at[2] - '0';
            at += 2;
        }
        at += at[1] == 'z' ? 2 : 1;
        if (*at == 's')
            html_text(file, va_arg(values, const char *));
        else if (*at == 'u')
            fprintf(file, "%zu", va_arg(values, size_t));
        else if (*at == '%')
            fputc('%', file);
        else
            fprintf(file, *at == 'g' ? "%.*g" : "%.*f", digits, va_arg(values, double));
    }
    va_end(values);
}

void html_method(FILE *file, const method_list *methods, const char *label) {
    html(file, "<span class=\"method\" style=\"--own:var(--color-%zu)\">%s</span>", method_color(methods, label),
         label);
}
