/* Where the things that a player would look at are, in a level that may have a huge ground or a sky round it. */
#ifndef WORLD_CONTENTS_H
#define WORLD_CONTENTS_H

#include "world/world.h"

#define CONTENT_SAMPLES 512u

typedef struct content_sample {
    vec point;   /* On a surface. */
    double size; /* The radius of what is there. */
} content_sample;

typedef struct contents {
    content_sample samples[CONTENT_SAMPLES];
    box bounds; /* Of all but the outermost few. */
    vec center;
    double radius;
    box whole; /* Of every object. */
} contents;

/* The world must be laid out. */
bool contents_survey(const world *w, contents *found, problem *p);

#endif
