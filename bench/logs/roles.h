/* Tells a log's game from the other processes in it. */
#ifndef LOGS_ROLES_H
#define LOGS_ROLES_H

#include "logs/frame_log.h"

/* Without regard to case or to ".exe". */
bool same_program(const char *a, const char *b);

/* Sets every stream's role. One whose name could not be read is told by how it presents. */
void roles_assign(frame_log *log);

/* For qsort: the stream that is most likely to be meant comes first. */
int roles_compare(const void *first, const void *second);

#endif
