/* Numbers in binary files, at any alignment and on a machine of either byte order. */
#ifndef IMPORT_CORE_BYTES_H
#define IMPORT_CORE_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct number_type {
    uint8_t size; /* 1, 2 or 4 bytes for a whole number, and 4 or 8 for a real one. */
    bool is_signed, is_real;
} number_type;

static inline uint64_t bytes_unsigned(const char *bytes, size_t size, bool big_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (uint8_t)bytes[big_endian ? i : size - 1 - i];
    return value;
}

static inline uint32_t bytes_u32(const char *bytes) {
    return (uint32_t)bytes_unsigned(bytes, 4, false);
}

/* How many values a whole type has. */
static inline double number_type_span(number_type type) {
    return type.size == 1 ? 256 : type.size == 2 ? 65536 : 4294967296.0;
}

static inline double bytes_number(const char *bytes, number_type type, bool big_endian) {
    uint64_t bits = bytes_unsigned(bytes, type.size, big_endian);
    if (!type.is_real) {
        double value = (uint32_t)bits, span = number_type_span(type);
        return type.is_signed && value >= span / 2 ? value - span : value;
    }
    uint32_t low = (uint32_t)bits;
    float narrow;
    double wide;
    memcpy(&narrow, &low, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return type.size == 4 ? narrow : wide;
}

#endif
