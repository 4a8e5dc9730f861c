#include "io/text_stream.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define UTF8_MARK "\xef\xbb\xbf"
#define NOT_TEXT "%s is not text, or is UTF-16 that is damaged or has no byte order mark; save it as UTF-8"

/* iconv's name for the UTF-16 that the text's byte order mark announces, or NULL. */
static const char *find_utf16(const char *text) {
    return strncmp(text, "\xff\xfe", 2) == 0 ? "UTF-16LE" : strncmp(text, "\xfe\xff", 2) == 0 ? "UTF-16BE" : NULL;
}

static size_t utf8_mark_length(const char *text) {
    return strncmp(text, UTF8_MARK, strlen(UTF8_MARK)) == 0 ? strlen(UTF8_MARK) : 0;
}

bool text_has_byte_order_mark(const file_data *data) {
    return find_utf16(data->bytes) || utf8_mark_length(data->bytes);
}

/* `utf8` has room for twice the size, and a zero. Returns the size there, or SIZE_MAX if the bytes are not in that
 * encoding. A character that the end cuts off is left out. */
static size_t to_utf8(const char *encoding, const char *bytes, size_t size, char *utf8) {
    SDL_iconv_t converter = SDL_iconv_open("UTF-8", encoding);
    char *end = utf8;
    size_t status = SDL_iconv(converter, &bytes, &size, &end, &(size_t){2 * size});
    SDL_iconv_close(converter);
    *end = '\0';
    return status == SDL_ICONV_EILSEQ ? SIZE_MAX : (size_t)(end - utf8);
}

bool text_decode(const char *name, file_data *data, problem *p) {
    if (data->size >= 2 && strlen(data->bytes) < 2)
        return FAIL(p, STATUS_BAD_INPUT, NOT_TEXT, name);
    if (find_utf16(data->bytes)) {
        file_data converted = {malloc(2 * data->size + 1), 0};
        if (!converted.bytes)
            return FAIL_MEMORY(p);
        converted.size = to_utf8(find_utf16(data->bytes), data->bytes, data->size, converted.bytes);
        free(data->bytes);
        *data = converted;
        if (converted.size == SIZE_MAX)
            return FAIL(p, STATUS_BAD_INPUT, NOT_TEXT, name);
    }
    size_t mark = utf8_mark_length(data->bytes);
    data->size -= mark;
    if (mark)
        memmove(data->bytes, data->bytes + mark, data->size + 1);
    return true;
}

void text_name_to_utf8(const char *name, char *converted, size_t size) {
    const char *at = name;
    for (size_t length = 1; *at && length; at += length)
        length = text_character(at, &(unsigned){0});
    char *utf8 = *at ? SDL_iconv_string("UTF-8", "ISO-8859-1", name, strlen(name) + 1) : NULL;
    snprintf(converted, size, "%s", utf8 ? utf8 : name);
    SDL_free(utf8);
}

/* Converts the bytes into the buffer, having read on to the end of a surrogate pair. Returns the size there. */
static size_t convert_chunk(text_stream *s, char *bytes, size_t size) {
    size_t high = strcmp(s->utf16, "UTF-16LE") == 0;
    if (size == TEXT_STREAM_CHUNK && (bytes[size - 2 + high] & 0xfc) == 0xd8)
        size += fread(bytes + size, 1, 2, s->file);
    size = to_utf8(s->utf16, bytes, size, s->buffer);
    s->error = size == SIZE_MAX ? EILSEQ : s->error;
    return size;
}

bool text_stream_fill(text_stream *s) {
    while (s->at == s->end) {
        char bytes[TEXT_STREAM_CHUNK + 3];
        size_t size = s->error ? 0 : fread(bytes, 1, TEXT_STREAM_CHUNK, s->file);
        bytes[size] = '\0';
        if (!s->error && ferror(s->file))
            s->error = errno ? errno : EIO;
        bool first = !s->at;
        if (first && size >= 2 && strlen(bytes) < 2)
            s->error = EILSEQ;
        if (!size || s->error == EILSEQ)
            return false;
        s->utf16 = first ? find_utf16(bytes) : s->utf16;
        if (s->utf16)
            size = convert_chunk(s, bytes, size);
        else
            memcpy(s->buffer, bytes, size + 1);
        if (s->error == EILSEQ)
            return false;
        for (char *zero = s->buffer; (zero += strlen(zero)) < s->buffer + size;)
            *zero = ' ';
        s->at = s->buffer + (first ? utf8_mark_length(s->buffer) : 0);
        s->end = s->buffer + size;
    }
    return true;
}

bool text_stream_check(const text_stream *s, problem *p) {
    if (s->error == EILSEQ)
        return FAIL(p, STATUS_BAD_INPUT, NOT_TEXT, s->name);
    return !s->error || FAIL_ERRNO(p, s->error, "cannot read", s->name);
}

bool text_stream_exceeds(const text_stream *s, size_t lines_taken, size_t limit) {
    long offset = ftell(s->file);
    if (s->utf16 || offset <= 0 || fseek(s->file, 0, SEEK_END) != 0)
        return false;
    bool likely = (double)ftell(s->file) / (double)offset * (double)lines_taken >= (double)limit / 2;
    fseek(s->file, offset, SEEK_SET);
    char bytes[4 * TEXT_STREAM_CHUNK];
    size_t lines = 0;
    for (size_t size; likely && lines <= limit && (size = fread(bytes, 1, sizeof bytes, s->file)) > 0;) {
        const char *last = bytes + size - 1;
        for (const char *at = bytes; (at = memchr(at, '\n', (size_t)(last - at))) != NULL;) {
            at++;
            lines += *at != '\n' && *at != '\r';
        }
    }
    fseek(s->file, offset, SEEK_SET);
    return lines > limit;
}
