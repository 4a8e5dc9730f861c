/* The build puts this before every source file, and hides all symbols by default. So a shared library exports what the
 * public header declares, and nothing else. */
#ifndef LOD_CORE_EXPORTS_H
#define LOD_CORE_EXPORTS_H

#pragma GCC visibility push(default)
#include <lod/lod.h>
#pragma GCC visibility pop

#endif
