/* A route for a level that has no animated camera: through its still cameras, close to some of its contents, and far
 * from them, along straight lines that cross no surface. It depends on the level alone. */
#ifndef WORLD_LEVEL_ROUTE_H
#define WORLD_LEVEL_ROUTE_H

#include "world/contents.h"

/* Destroy the route even if this fails. */
bool level_route_create(const world *w, const contents *all, route *r, problem *p);

#endif
