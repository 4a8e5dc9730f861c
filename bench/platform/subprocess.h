/* Runs another project's parser in a child process, where a crash, a hang or a blow-up costs only a refusal.
 * The child can open no file. */
#ifndef PLATFORM_SUBPROCESS_H
#define PLATFORM_SUBPROCESS_H

#include "platform/files.h"

typedef struct subprocess_job {
    const char *name; /* For messages, such as "assimp". */
    /* Writes its answer; or, having written nothing, fails. It need free nothing. */
    bool (*run)(const void *context, FILE *answer, problem *p);
    const void *context;
    double cpu_seconds;  /* It may wait ten times as long, for a busy machine's sake. */
    double memory_bytes; /* On top of what the program holds. The answer has the same limit. */
} subprocess_job;

/* The answer is not to be trusted. The child is gone when this returns, and ends with the program if that is sooner. */
bool subprocess_run(const subprocess_job *job, file_data *answer, problem *p);

#endif
