/* Text files as UTF-8 without a byte order mark, whole or a buffer at a time. A file may be UTF-16 with a mark. */
#ifndef IO_TEXT_STREAM_H
#define IO_TEXT_STREAM_H

#include <stdio.h>

#include "base/text.h"
#include "platform/files.h"

#define TEXT_STREAM_CHUNK 16384u /* Bytes read at once. */

bool text_has_byte_order_mark(const file_data *data);

/* Converts a whole file. `name` is for the message. The bytes stay the caller's to free, even if this fails. */
bool text_decode(const char *name, file_data *data, problem *p);

/* A name that is not UTF-8 is taken for Latin-1, which old Windows programs write. */
void text_name_to_utf8(const char *name, char *converted, size_t size);

/* Start with the file and its name set, and the rest zero. It must stay in place. */
typedef struct text_stream {
    FILE *file;
    const char *name;     /* For messages. */
    const char *at, *end; /* Text not yet taken. A zero byte follows it; those in the file have become spaces. */
    const char *utf16;    /* Its byte order, as iconv names it; or NULL. */
    int error;            /* An errno value. A failed read looks like the end of the file until text_stream_check. */
    char buffer[(TEXT_STREAM_CHUNK + 2) * 2 + 1];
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

#endif
