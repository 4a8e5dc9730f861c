/* Finds what is wrong with the chains of levels that files have, and ranks several chains of one model. */
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "chains/faults.h"
#include "platform/interrupt.h"
#include "results/folder.h"

#define AUDIT_MAX_CHAINS 16u /* In a ranking. */
#define RANKING_POINTS 5u
#define AUDIT_FILES "finding-[0-9]*.png", CHART_FILES("ranking")

typedef struct audit_config {
    viewing viewing;
    bool has_size, has_fov, has_pixel_error; /* The user gave them. Otherwise a tuned file's own hold for it. */
    chain_file_kind as;
    asset_up up;
    bool allows_missing;
    read_rules rules;
    const char *out; /* The folder for pictures; NULL for a new one in results/. */
    const interrupt *interrupt;
    const char *gpu;
} audit_config;

/* Its texts are its own. */
typedef struct finding {
    char *file, *message;
    char *mesh, *picture; /* Or NULL. */
    uint32_t level;
    fault_kind kind;
    /* Of the level, and of the one that `tune` would have where it takes over. 0 for a file that cannot be read. */
    double triangles, tuned_triangles;
} finding;

typedef struct audited_file {
    char *path;
    uint32_t chains; /* With more than one level. */
    uint32_t findings;
} audited_file;

typedef struct ranked_chain {
    const char *path;
    uint32_t levels;
    double stored_triangles; /* In all its levels. */
    tradeoff_point matched;  /* At the ranking's FLIP. */
    tradeoff_point curve[RANKING_POINTS];
} ranked_chain;

typedef struct ranking {
    ranked_chain chains[AUDIT_MAX_CHAINS]; /* The best first. */
    uint32_t count;
    double flip; /* The least that any has at the pixel error. */
    viewing viewing;
    char chart[PATH_SIZE]; /* A PNG; empty if it could not be drawn. */
} ranking;

/* Start with all zeros. */
typedef struct audit_outcome {
    LIST(audited_file) files;
    LIST(finding) findings;
    ranking ranking;
    char folder[PATH_SIZE]; /* Empty if nothing was saved. */
} audit_outcome;

/* `paths` is one model, level, scene file or folder, or else several chains of one model. They must outlive the
 * outcome. Destroy it even if this fails. */
bool audit_run(const audit_config *config, path_list paths, audit_outcome *outcome, problem *p);
void audit_outcome_destroy(audit_outcome *outcome);

#endif
