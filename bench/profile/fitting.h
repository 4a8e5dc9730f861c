#ifndef PROFILE_FITTING_H
#define PROFILE_FITTING_H

#include "platform/interrupt.h"
#include "predict/profile.h"
#include "render/gl/context.h"

/* Times the workloads for about so many seconds, and sets the profile's costs and its fit_error. */
bool profile_fit(const context *gl, double seconds, const interrupt *stop, profile *out, problem *p);

#endif
