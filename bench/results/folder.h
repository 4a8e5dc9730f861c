/* The folder that one run writes into. It is locked for as long as the run lives, so two runs never share one. */
#ifndef RESULTS_FOLDER_H
#define RESULTS_FOLDER_H

#include "platform/folders.h"
#include "results/measurements.h"

#define RESULT_FILE "result.json"
#define FRAMES_FILE "frames.csv"

/* The names of all that a run writes; the pictures' are shell patterns. */
#define CHART_FILES(stem) stem ".png", stem ".svg"
#define RUN_CHART_FILES CHART_FILES("fps"), CHART_FILES("frametime"), CHART_FILES("percentiles")
#define PICTURE_FILES "worst-[0-9]*-*.png"
#define CHANGE_FILES "change-[0-9]*-*.png"
#define RESULT_FOLDER_FILES RESULT_FILE, FRAMES_FILE, RUN_CHART_FILES, PICTURE_FILES, CHANGE_FILES

typedef struct result_folder {
    char path[PATH_SIZE]; /* Empty until it is claimed. */
    folder_lock lock;
    bool made; /* By this run. */
} result_folder;

/* Makes the folder if need be. Refuses one that holds a result, that another run has, or that cannot be written. */
bool result_folder_claim(const char *path, result_folder *folder, problem *p);

/* A path in results/, named after the stem and the time, and from the second attempt on after that too. */
void result_folder_name(const char *stem, unsigned attempt, char path[PATH_SIZE]);

/* Claims the first such path that is free. */
bool result_folder_claim_new(const char *stem, result_folder *folder, problem *p);

/* Moves an unfinished result's folder aside, under a hidden name, unless a run is still writing to it. */
bool result_folder_set_aside(const char *path, problem *p);

/* Writes both files again, each whole. */
bool result_folder_save(const result_folder *folder, const measurements *r, const summary *s, problem *p);

/* Unlocks the folder, and removes it if this run made it and left it empty. Safe on one that was never claimed. */
void result_folder_release(result_folder *folder);

#endif
