/* Names such as Rock_LOD1, of meshes and of files. */
#ifndef IMPORT_CORE_LEVEL_NAMES_H
#define IMPORT_CORE_LEVEL_NAMES_H

#include "platform/files.h"

#define LEVEL_NUMBERS 100u /* They have one or two digits. */

typedef struct level_name {
    size_t stem_length; /* Of "Rock". */
    size_t end;         /* Just past the number. */
    uint32_t number;
} level_name;

/* Finds the first "_LOD" and number, in any case. Exporters add endings of their own, as in Rock_LOD1.001 and
 * Rock_LOD1_Bark, so anything but a letter may follow. A name may also start with "LOD". */
bool level_name_find(const char *name, size_t length, level_name *found);

/* The number of a file named Name_LODn.ext, or false for any other name. */
bool level_file_number(const char *path, uint32_t *number);

/* Sets paths[n] for each Name_LODn.ext beside this one, in any case, and the rest to NULL. Name.ext stands in for a
 * missing Name_LOD0.ext. The caller frees them, even if this fails for lack of memory. */
bool level_files_find(const char *path, char *paths[LEVEL_NUMBERS]);

#endif
