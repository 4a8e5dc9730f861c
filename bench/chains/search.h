/* Builds a model's chain in several ways, and finds the one with the fewest triangles at the quality asked: its shape
 * is within the pixel error, and it has no more FLIP than the default dlod has at that error. */
#ifndef CHAINS_SEARCH_H
#define CHAINS_SEARCH_H

#include "chains/level_choice.h"
#include "platform/interrupt.h"

/* A part of the model that the library simplifies by itself. */
typedef struct chain_member {
    const lod_model *model;
    const rig *rig;       /* Or NULL. */
    const affine *places; /* With none, it is drawn once, as it is. */
    size_t place_count;
} chain_member;

typedef struct member_list {
    const chain_member *items;
    uint32_t count;
} member_list;

typedef struct search_def {
    turntable *table;
    member_list members;
    member_list baked_members; /* The same model, as it is to be baked. With none, it is not. */
    const interrupt *interrupt;
} search_def;

typedef struct candidate_figures {
    const char *method;
    tradeoff_point point; /* At the quality asked. */
    uint32_t levels;
} candidate_figures;

#define SEARCH_MAX_CANDIDATES 8u

typedef struct found_level {
    double triangles;
    double error; /* In the model's units. It is at least its distance, and sets where it takes over. */
    double bound; /* Each of the members' chains gives its coarsest mesh within this error. */
} found_level;

typedef struct found_chain {
    const char *method; /* A spec. */
    member_list members;
    lod_build *build; /* With a model for each of those. */
    found_level levels[CHAIN_MAX_LEVELS];
    uint32_t level_count;
    candidate_figures candidates[SEARCH_MAX_CANDIDATES];
    uint32_t candidate_count;
} found_chain;

/* The members' models must outlive the chain. Destroy it even if this fails. */
bool chain_search(const search_def *def, found_chain *found, problem *p);
void found_chain_destroy(found_chain *found);

/* Gives one of the meshes that make up a member in a level, and its place in the build's chain, where 0 is the full
 * mesh. False past the member's last. */
bool found_chain_mesh(const found_chain *found, uint32_t level, uint32_t member, uint32_t part, lod_geometry *geometry,
                      uint32_t *index);

#endif
