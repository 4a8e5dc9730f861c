/* Numbers as programs and spreadsheets write them in any locale: 1234.5, 1.2e3, 1,234.5, 1.234,5, 1 234,5, 1'234.5. */
#ifndef IO_NUMERAL_H
#define IO_NUMERAL_H

#include <stdbool.h>

typedef struct numeral {
    double value;
    char mark;      /* Its decimal mark, or 0 if it has none. */
    bool doubtful;  /* As in 1,234, the mark could also be between thousands... */
    double grouped; /* ...and it would then be this. */
} numeral;

/* False unless the whole text is one finite number. */
bool numeral_parse(const char *text, numeral *n);

#endif
