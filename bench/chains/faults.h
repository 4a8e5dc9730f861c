/* What can be wrong with a level of detail. docs/audit.md gives each kind's test. */
#ifndef CHAINS_FAULTS_H
#define CHAINS_FAULTS_H

#include "chains/examined_chain.h"

typedef enum fault_kind {
    FAULT_UNREADABLE,
    FAULT_MISSING_FILE,
    FAULT_OUT_OF_ORDER,
    FAULT_SMALL_SAVING,
    FAULT_DOMINATED,
    FAULT_SHIFTED,
    FAULT_SCALED,
    FAULT_JOINTS,
    FAULT_NORMALS,
    FAULT_MATERIAL,
    FAULT_UVS,
    FAULT_HOLES,
    FAULT_COVERAGE,
    FAULT_EARLY_SWITCH,
    FAULT_KINDS
} fault_kind;

const char *fault_name(fault_kind kind);
const char *fault_remedy(fault_kind kind);

typedef struct fault {
    fault_kind kind;
    uint32_t level;
    char message[320]; /* A sentence. */
    image picture;     /* As turntable_compare makes it. */
} fault;

typedef LIST(fault) fault_list;

/* Leaves it empty. */
void fault_list_destroy(fault_list *faults);

/* Adds a fault with a picture of two exhibits, or with `pair` NULL of the full mesh and the level. */
typedef struct fault_site {
    examined_chain *chain;
    uint32_t level;
    const exhibit **pair;
    turntable_view view;
    fault_list *faults;
    problem *problem;
} fault_site;

PRINTF_LIKE(3) bool fault_add(const fault_site *site, fault_kind kind, const char *format, ...);

/* The faults that a level has by itself, whatever the others are. Only the cause is listed, where one brings others. */
bool faults_of_level(examined_chain *c, uint32_t level, fault_list *faults, problem *p);

/* Those of every level, and those that lie in how the levels follow each other. */
bool faults_of_chain(examined_chain *c, fault_list *faults, problem *p);

/* ---- For those two: each looks for some kinds, with the site's view as one of the whole model. ---- */

bool faults_of_placement(const fault_site *site, const surface_match *surface);
bool faults_of_joints(const fault_site *site);
bool faults_of_holes(const fault_site *site, const surface_match *surface);
bool faults_of_appearance(const fault_site *site, const surface_match *surface);

#endif
