/* --copies auto. */
#ifndef RUN_GROWTH_H
#define RUN_GROWTH_H

#include "run/session.h"

/* Doubles an open session's copies until drawing is every method's limit, or until that comes no nearer. It builds the
 * methods. `asked` is the config that the session was read with. */
bool session_grow(session *s, const run_config *asked, problem *p);

#endif
