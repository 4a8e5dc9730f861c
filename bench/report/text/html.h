/* Writing HTML in which users' text can never become markup. Write errors stay in the stream. */
#ifndef REPORT_TEXT_HTML_H
#define REPORT_TEXT_HTML_H

#include <stdio.h>

#include "results/summary.h"

/* Safe in an element, and in a quoted attribute. */
void html_text(FILE *file, const char *text);

/* As fprintf, where the format is markup and every %s is text. The only other conversions are %zu, %%, and %f and %g
 * with at most one digit of precision. */
PRINTF_LIKE(2) void html(FILE *file, const char *format, ...);

/* A method's label, marked with the colour that it has among `methods`. */
void html_method(FILE *file, const method_list *methods, const char *label);

#endif
