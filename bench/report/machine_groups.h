/* Results sorted by machine, with what each machine's results show together. Nothing is pooled across machines. */
#ifndef REPORT_MACHINE_GROUPS_H
#define REPORT_MACHINE_GROUPS_H

#include "results/saved.h"

typedef struct machine_group {
    saved_results results; /* Shallow copies: by model and scene, then by copies, size and pixel error. */
    json_t *crossovers;    /* As from sweep_find_crossovers. */
    json_t *models;        /* As from asset_table_rank; NULL with fewer than two. */
    size_t unranked;       /* Results with a model that the ranking leaves out. */
} machine_group;

typedef struct machine_groups {
    machine_group *items;
    size_t count;
} machine_groups;

/* The set must outlive the groups. Destroy them even if this fails. */
bool machine_groups_create(const saved_results *set, machine_groups *groups, problem *p);
void machine_groups_destroy(machine_groups *groups);

#endif
