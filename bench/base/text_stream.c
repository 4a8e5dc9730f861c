#include "base/text_stream.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

size_t utf8_encode(uint32_t code, char *out) {
    size_t length = 1u + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(length == 1 ? code : (0xf00u >> length | code) & 0xff);
    return length;
}

/* Without a mark, UTF-16 shows by the zero halves of its first two characters. */
static text_encoding find_encoding(const unsigned char *bytes, size_t size) {
    if (size < 4)
        return TEXT_BYTES;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1] && bytes[2] && !bytes[3]))
        return TEXT_UTF16_LITTLE;
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1] && !bytes[2] && bytes[3]))
        return TEXT_UTF16_BIG;
    return TEXT_BYTES;
}

static size_t decode_utf16(text_stream *s, const unsigned char *bytes, size_t size) {
    size_t high = s->encoding == TEXT_UTF16_LITTLE, length = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t code = (uint32_t)bytes[i + high] << 8 | bytes[i + !high], first = s->surrogate;
        s->surrogate = code >> 10 == 0xd800 >> 10 ? code : 0;
        if (first && code >> 10 == 0xdc00 >> 10)
            code = 0x10000 + ((first & 0x3ff) << 10 | (code & 0x3ff));
        if (!s->surrogate)
            length += utf8_encode(code, s->buffer + length);
    }
    return length;
}

bool text_stream_fill(text_stream *s) {
    while (s->at == s->end) {
        unsigned char bytes[TEXT_STREAM_CHUNK];
        size_t size = s->error ? 0 : fread(bytes, 1, sizeof bytes, s->file);
        if (!s->error && ferror(s->file))
            s->error = errno ? errno : EIO;
        if (!size)
            return false;
        bool first = s->encoding == TEXT_UNKNOWN;
        if (first)
            s->encoding = find_encoding(bytes, size);
        if (s->encoding == TEXT_BYTES)
            memcpy(s->buffer, bytes, size);
        else
            size = decode_utf16(s, bytes, size);
        s->buffer[size] = '\0';
        for (char *zero = s->buffer; (zero += strlen(zero)) < s->buffer + size;)
            *zero = ' ';
        s->at = s->buffer + (first && strncmp(s->buffer, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
        s->end = s->buffer + size;
    }
    return true;
}

bool text_stream_check(const text_stream *s, problem *p) {
    return !s->error || FAIL_ERRNO(p, s->error, "cannot read", s->name);
}

bool text_stream_exceeds(const text_stream *s, size_t lines_taken, size_t limit) {
    struct stat info;
    int descriptor = fileno(s->file);
    off_t offset = ftello(s->file);
    if (s->encoding != TEXT_BYTES || offset <= 0 || fstat(descriptor, &info) != 0 || !S_ISREG(info.st_mode) ||
        (double)info.st_size / (double)offset * (double)lines_taken < (double)limit / 2)
        return false;
    char bytes[4 * TEXT_STREAM_CHUNK];
    size_t lines = 0;
    for (ssize_t size; lines <= limit && (size = pread(descriptor, bytes, sizeof bytes, offset)) > 0; offset += size) {
        const char *last = bytes + size - 1;
        for (const char *at = bytes; (at = memchr(at, '\n', (size_t)(last - at))) != NULL;) {
            at++;
            lines += *at != '\n' && *at != '\r';
        }
    }
    return lines > limit;
}
