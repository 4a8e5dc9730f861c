/* Results sorted by machine, with what each machine's results show together. Nothing is pooled across machines. */
#ifndef REPORT_PAGE_MACHINE_GROUPS_H
#define REPORT_PAGE_MACHINE_GROUPS_H

#include "results/series/conclusions.h"

typedef struct machine_group {
    saved_results results; /* Shallow copies: by model and scene, then by copies, size and pixel error. */
    conclusions found;
    size_t unranked; /* Results with a model that the ranking leaves out. */
} machine_group;

typedef struct machine_groups {
    machine_group *items;
    size_t count;
} machine_groups;

/* The set must outlive the groups. Destroy them even if this fails. */
bool machine_groups_create(const saved_results *set, machine_groups *groups, problem *p);
void machine_groups_destroy(machine_groups *groups);

#endif
