// Put before every shader: the views of an octahedral impostor, which the baker and the impostor must agree on. They
// lie on a square grid, with straight up in its middle and straight down at its corners.

#if defined(BAKER) || defined(IMPOSTOR)
layout(location = 12) uniform vec4 sphere; // The model's bounds.

vec2 fold(vec2 place) {
    return (1.0 - abs(place.yx)) * (step(0.0, place) * 2.0 - 1.0);
}

// From 0 to 1.
vec2 grid_place(vec3 direction) {
    vec2 place = direction.xz / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    return (direction.y < 0.0 ? fold(place) : place) * 0.5 + 0.5;
}

// Columns: right, up, and towards the viewer.
mat3 axes_towards(vec3 direction) {
    vec3 right = abs(direction.y) > 0.9999 ? vec3(1.0, 0.0, 0.0) : unit(vec3(direction.z, 0.0, -direction.x));
    return mat3(right, cross(direction, right), direction);
}

mat3 view_axes(vec2 share) {
    vec2 place = share * 2.0 - 1.0;
    float y = 1.0 - abs(place.x) - abs(place.y);
    place = y < 0.0 ? fold(place) : place;
    return axes_towards(unit(vec3(place.x, y, place.y)));
}
#endif
