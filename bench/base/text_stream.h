/* A text file of any size, a buffer at a time, as UTF-8 without a byte order mark. It may be UTF-16, or a pipe. */
#ifndef BASE_TEXT_STREAM_H
#define BASE_TEXT_STREAM_H

#include <stdio.h>

#include "base/problem.h"

#define TEXT_STREAM_CHUNK 16384u /* Bytes read at once. */

typedef enum text_encoding {
    TEXT_UNKNOWN,
    TEXT_BYTES,
    TEXT_UTF16_LITTLE,
    TEXT_UTF16_BIG
} text_encoding;

/* Start with the file and its name set, and the rest zero. It must stay in place. */
typedef struct text_stream {
    FILE *file;
    const char *name;     /* For messages. */
    const char *at, *end; /* Text not yet taken. A zero byte follows it; those in the file have become spaces. */
    text_encoding encoding;
    uint32_t surrogate; /* The first half of a UTF-16 pair, until the second comes. */
    int error;          /* An errno value. A failed read looks like the end of the file until text_stream_check. */
    char buffer[TEXT_STREAM_CHUNK * 2 + 1];
} text_stream;

/* Reads more if all was taken. False at the end. */
bool text_stream_fill(text_stream *s);

/* The next byte, or EOF. */
static inline int text_stream_peek(text_stream *s) {
    return s->at != s->end || text_stream_fill(s) ? (unsigned char)*s->at : EOF;
}

bool text_stream_check(const text_stream *s, problem *p);

/* Whether more than `limit` lines that are not empty surely remain. It counts them, much faster than they could be
 * parsed, only if the size suggests so after `lines_taken` lines. It takes nothing, and cannot tell for a pipe. */
bool text_stream_exceeds(const text_stream *s, size_t lines_taken, size_t limit);

/* Writes one character, of 1 to 4 bytes, and returns their number. */
size_t utf8_encode(uint32_t code, char *out);

#endif
