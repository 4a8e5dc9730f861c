#ifndef IMPORT_PLY_CHECK_H
#define IMPORT_PLY_CHECK_H

#include "base/files.h"

/* Whether a PLY file holds all that its header declares. assimp 5.2 hangs on a header that is cut short, and makes up
 * the elements that a body lacks. */
bool ply_is_whole(const file_data *data);

#endif
