/* What a reader of the figures should know about the methods and the machine. Each adds sentences to a list. */
#ifndef RUN_RUN_NOTES_H
#define RUN_RUN_NOTES_H

#include "run/session.h"

/* Once the session's stages are built. */
void run_notes_before(const session *s, json_t *notes);

/* Once the laps are measured. */
void run_notes_on_memory(const session *s, const measurements *all);

#endif
