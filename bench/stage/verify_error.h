/* Holds the errors that a plug-in claims against the Hausdorff distance, on what it draws along the route. */
#ifndef STAGE_VERIFY_ERROR_H
#define STAGE_VERIFY_ERROR_H

#include "stage/stage.h"

/* The stage must be attached, and still be keeping copies of its geometry. That ends here. */
bool verify_claimed_error(stage *s, problem *p);

#endif
