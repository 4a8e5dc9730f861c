#include "platform/machine.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <SDL.h>

#include "base/memory_meter.h"

enum {
    MAX_THREADS = 16, /* Each holds a checkpoint's meshes, and there are only some dozens of tasks. */
    FIELD_SIZE = sizeof(machine_facts){0}.cpu
};

/* The value on the first line of a file that starts with `key`, without separators or quotes. */
static void read_field(const char *path, const char *key, char value[FIELD_SIZE]) {
    FILE *file = fopen(path, "r");
    char line[FIELD_SIZE];
    while (file && fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) == 0) {
            const char *start = line + strlen(key) + strspn(line + strlen(key), " \t:=\"");
            snprintf(value, FIELD_SIZE, "%.*s", (int)strcspn(start, "\"\n"), start);
            break;
        }
    }
    if (file)
        fclose(file);
}

machine_facts machine_describe(void) {
    struct utsname system = {0};
    uname(&system);
    machine_facts facts = {.cores = (uint32_t)SDL_GetCPUCount()};
    snprintf(facts.cpu, sizeof facts.cpu, "%s", system.machine);
    snprintf(facts.os, sizeof facts.os, "%s", system.sysname);
    read_field("/proc/cpuinfo", "model name", facts.cpu);
    read_field("/etc/os-release", "PRETTY_NAME", facts.os);
    return facts;
}

cpu_times machine_cpu_times(void) {
    enum {
        IDLE = 3,
        IO_WAIT,
        COLUMNS = 8
    };
    char line[FIELD_SIZE] = "", *at = line;
    read_field("/proc/stat", "cpu ", line);
    cpu_times times = {.others = line[0] ? -(double)clock() / CLOCKS_PER_SEC : 0};
    for (int column = 0; column < COLUMNS; column++) {
        double seconds = strtod(at, &at) / (double)sysconf(_SC_CLK_TCK);
        times.total += seconds;
        times.others += column == IDLE || column == IO_WAIT ? 0 : seconds;
    }
    return times;
}

typedef struct job {
    lod_task *task;
    void *context;
    uint32_t count;
    _Atomic uint32_t next;
    meter *charged;
} job;

static int work(void *argument) {
    job *j = argument;
    meter_charge_meshoptimizer(j->charged);
    for (uint32_t index = atomic_fetch_add(&j->next, 1); index < j->count; index = atomic_fetch_add(&j->next, 1))
        j->task(j->context, index);
    return 0;
}

static void run_on_threads(void *user, uint32_t count, lod_task *task, void *task_context) {
    (void)user;
    job j = {task, task_context, count, 0, meter_of_meshoptimizer()};
    SDL_Thread *helpers[MAX_THREADS] = {0}; /* One that cannot start leaves its share to the others. */
    for (uint32_t i = 1; i < MAX_THREADS && i < count && i < (uint32_t)SDL_GetCPUCount(); i++)
        helpers[i] = SDL_CreateThread(work, "build", &j);
    work(&j);
    for (uint32_t i = 1; i < MAX_THREADS; i++)
        SDL_WaitThread(helpers[i], NULL);
}

lod_parallel machine_parallel(void) {
    return (lod_parallel){.run = run_on_threads};
}

void machine_tune_heap(void) {
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, 512 << 20);
    mallopt(M_TOP_PAD, 32 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20); /* The most that glibc accepts. */
#endif
}
