/* A result's pictures, as data: addresses for a page. */
#ifndef REPORT_PAGE_PICTURE_H
#define REPORT_PAGE_PICTURE_H

#include "platform/files.h"
#include "quality/image.h"

typedef struct picture {
    file_data png;
    image decoded;
} picture;

/* The size of the file, or 0 unless `name` is that of a regular file in the folder itself: no path, and no link. */
size_t picture_size(const char *folder, const char *name);

/* False unless it is such a file, and a whole PNG. Destroy the picture even then. */
bool picture_load(const char *folder, const char *name, picture *pic);
void picture_destroy(picture *pic);

/* With `shrink` 0 the file as it is. Otherwise a JPEG whose sides are divided by that, or the file if it is smaller. */
void picture_write_address(const picture *pic, uint32_t shrink, FILE *file);

#endif
