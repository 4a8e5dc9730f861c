/* Holds the errors that a plug-in claims against the yardstick, on what it draws along the route. */
#ifndef STAGE_AUDIT_H
#define STAGE_AUDIT_H

#include "stage/stage.h"

/* The stage must be attached, and still be keeping copies of its geometry. That ends here. */
bool audit_stage(stage *s, problem *p);

#endif
