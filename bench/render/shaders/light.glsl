// Put before every shader: projection, shadows, and the light that reaches a surface. Light is linear.

#if defined(SHADOWS) || defined(LAMPS)
#define LIGHT_VARIES // From place to place on a flat surface.
#endif

// A place in a cascade's cube, from -1 to 1, with z towards the sun.
vec3 in_cascade(vec3 from_eye, vec4 cascade) {
    return (from_eye * mat3(shadow_right.xyz, shadow_up.xyz, sun_direction.xyz) - cascade.xyz) * cascade.w;
}

#ifdef CASTER
layout(location = 11) uniform int cascade;

vec4 project(vec3 from_eye) {
    return vec4(in_cascade(from_eye, cascades[cascade]) * vec3(1.0, 1.0, 0.5) + vec3(0.0, 0.0, 0.5), 1.0);
}
#else
vec4 project(vec3 from_eye) {
    return view_projection * vec4(from_eye, 1.0);
}
#endif

#ifdef SHADOWS
layout(binding = 2) uniform sampler2DArrayShadow shadow_maps;

float outreach(vec3 place) {
    return max(max(abs(place.x), abs(place.y)), abs(place.z));
}

// The share of the sun that reaches a surface, from the finest map that holds it. The look-up moves off the surface by
// a fixed number of texels, the same for every method, so a caster that strays further shadows itself.
float sunlight(vec3 normal, vec3 from_eye) {
    vec3 near = in_cascade(from_eye, cascades[0]), middle = in_cascade(from_eye, cascades[1]);
    float inside = 1.0 - 3.0 * shadow_right.w;
    vec4 place = outreach(near) < inside ? vec4(near, 0.0)
               : outreach(middle) < inside ? vec4(middle, 1.0) : vec4(in_cascade(from_eye, cascades[2]), 2.0);
    float beyond = place.w == 2.0 ? smoothstep(0.9, 1.0, outreach(place.xyz)) : 0.0;
    place.xyz += (1.5 * in_cascade(normal, vec4(0.0, 0.0, 0.0, 1.0)) + vec3(0.0, 0.0, 1.5)) * shadow_right.w;
    return max(texture(shadow_maps, vec4(place.xy * 0.5 + 0.5, place.w, place.z * 0.5 + 0.5)), beyond);
}
#else
float sunlight(vec3 normal, vec3 from_eye) {
    return 1.0;
}
#endif

// The light of a point or spot light, and the way to it.
vec3 lamplight(int lamp, vec3 from_eye, out vec3 way) {
    way = lamps[lamp][0].xyz - from_eye;
    float distance2 = dot(way, way), left = max(1.0 - distance2 * lamps[lamp][0].w, 0.0);
    way *= inversesqrt(distance2 + 1e-12);
    float spot = clamp(lamps[lamp][2].w - dot(way, lamps[lamp][2].xyz), 0.0, 1.0);
    return lamps[lamp][1].rgb * (spot * left * left * left * left);
}

// Strongest from above, except in space.
vec3 skylight(vec3 normal) {
#ifdef SPACE
    return sky_light.rgb;
#else
    return sky_light.rgb * (0.75 + 0.25 * normal.y);
#endif
}

// What a white matte surface gives back.
vec3 diffuse_light(vec3 normal, vec3 from_eye) {
    vec3 sum = skylight(normal) + sun_light.rgb * (max(dot(normal, sun_direction.xyz), 0.0) * sunlight(normal, from_eye));
#ifdef LAMPS
    for (int i = 0; i < LAMPS; i++) {
        vec3 way, color = lamplight(i, from_eye, way);
        sum += color * max(dot(normal, way), 0.0);
    }
#endif
    return sum;
}

// The same as a factor for an sRGB colour, with a gamma of 2: for water and boats, which have no material.
vec3 light(vec3 normal, vec3 from_eye) {
    return sqrt(diffuse_light(normal, from_eye));
}

// The matrix that takes a model's normals to the world. Cofactors keep them perpendicular under any scale, and point
// them inwards under a mirror.
mat3 normal_rows(vec3 x, vec3 y, vec3 z) {
    return mat3(cross(y, z), cross(z, x), cross(x, y));
}

vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}
