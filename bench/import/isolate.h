/* Runs another project's parser in a child process, where a crash, a hang or a blow-up costs only a refusal.
 * The child can open no file. */
#ifndef IMPORT_ISOLATE_H
#define IMPORT_ISOLATE_H

#include "base/files.h"

typedef struct isolated_job {
    const char *name; /* For messages, such as "assimp". */
    /* Writes its answer; or, having written nothing, fails. It need free nothing. */
    bool (*run)(const void *context, FILE *answer, problem *p);
    const void *context;
    double cpu_seconds;  /* It may wait ten times as long, for a busy machine's sake. */
    double memory_bytes; /* On top of what the program holds. The answer has the same limit. */
} isolated_job;

/* The answer is not to be trusted. The child is gone when this returns, and ends with the program if that is sooner. */
bool isolate_run(const isolated_job *job, file_data *answer, problem *p);

#endif
