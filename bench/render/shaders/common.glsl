// Put before every shader: the frame's uniforms, and what lies between a surface and the eye.

layout(std140, binding = 0) uniform frame_block {
    mat4 view_projection; // From positions relative to the eye. Depth is reversed, with no far plane.
    vec4 eye;
    vec4 screen_right, screen_up, forward; // The ray through a corner of the picture is their sum.
    vec4 sun_direction, sun_color, ambient_color, sky_color, haze_color, ground_color; // Colours are sRGB.
    vec4 sun_light, sky_light; // Linear: what a white matte surface gives back when it faces the sun, and straight up.
    vec4 zenith, horizon, nadir; // Linear: what a mirror shows.
    vec4 haze; // One over the squared distance at which haze hides half, and the distance at which it hides all.
    vec4 ocean; // Its centre, relative to the eye, and its radius.
    vec4 shallow_color, deep_color; // In w, one over the water's clarity, and the height of the air.
    vec4 shadow_right, shadow_up; // With the sun's direction, the shadow maps' axes. In the first w, a texel over a radius.
    vec4 cascades[3]; // Each one's centre along those axes, and one over its radius.
    mat3x4 lamps[16]; // Place and one over the squared range; light; and the spot's strength as a plane over directions.
};

// The sRGB transfer function and its inverse, fitted to a fifth of an 8-bit step: pow is slow on a software renderer.
vec3 to_linear(vec3 c) {
    vec3 curve = 0.00105 + c * (0.02833379 + c * (0.56072008 + c * (0.52592294 - 0.11647908 * c)));
    return mix(curve, c / 12.92, lessThan(c, vec3(0.04045)));
}

vec3 to_srgb(vec3 c) {
    vec3 r = sqrt(clamp(c, 0.0, 1.0));
    vec3 curve = -0.03695227 + r * (1.44726949 + r * (-0.94264007 + r * (0.83982737 - 0.30824457 * r)));
    return mix(curve, c * 12.92, lessThan(c, vec3(0.0031308)));
}

// Haze, water and sky are mixed into the finished sRGB colour.
vec4 through_haze(vec3 color, float inverse_depth) {
    float hidden = haze.x / (haze.x + inverse_depth * inverse_depth);
    return vec4(color + (haze_color.rgb - color) * hidden, 1.0);
}

vec3 sky_along(vec3 ray) {
    float height = max(ray.y, 0.0) * inversesqrt(dot(ray, ray));
    return mix(haze_color.rgb, sky_color.rgb, 1.4 * height / (height + 0.4));
}

// An 8 x 8 ordered dither. The two levels of a fade keep complementary pixels.
bool is_faded_out(float fade, vec2 place) {
    ivec2 pixel = ivec2(place);
    int y = pixel.y, x = pixel.x ^ y;
    int rank = (x & 1) << 5 | (y & 1) << 4 | (x & 2) << 2 | (y & 2) << 1 | (x & 4) >> 1 | (y & 4) >> 2;
    return ((float(rank) + 0.5) / 64.0 < abs(fade)) != (fade > 0.0);
}

#ifdef SPACE
// Where a ray from the eye enters and leaves a sphere about the ocean's centre, up to what it hits. Equal if it misses.
vec2 span_within(float radius, vec3 direction, float reach) {
    float along = dot(ocean.xyz, direction);
    vec3 across = ocean.xyz - along * direction;
    float half_chord = sqrt(max(radius * radius - dot(across, across), 0.0));
    return clamp(vec2(along - half_chord, along + half_chord), 0.0, reach);
}

// The ocean is no geometry: each pixel finds how much water lies in front of it, so the shore cannot fight for depth.
vec4 through_space(vec3 color, vec3 direction, float reach) {
    vec2 water = span_within(ocean.w, direction, reach);
    if (water.y > water.x) {
        float clear = exp2((water.x - water.y) * shallow_color.w), hidden = 1.0 - clear * clear * clear;
        vec3 n = normalize(direction * water.x - ocean.xyz);
        float sun = max(dot(n, sun_direction.xyz), 0.0);
        float glint = pow(max(dot(n, normalize(sun_direction.xyz - direction)), 0.0), 160.0) * min(8.0 * sun, 0.6);
        vec3 lit = sqrt(sun_color.rgb * sun_color.rgb * sun + ambient_color.rgb * ambient_color.rgb);
        color = mix(color, mix(deep_color.rgb, shallow_color.rgb, clear) * lit + sun_color.rgb * glint, hidden);
        reach = water.x;
    }
    if (deep_color.w == 0.0)
        return vec4(color, 1.0);
    vec2 air = span_within(ocean.w + deep_color.w, direction, reach);
    float thickness = (air.y - air.x) * (air.y - air.x) / (ocean.w * deep_color.w * 5.0 );
    float day = smoothstep(-0.25, 0.35, dot(normalize(direction * 0.5 * (air.x + air.y) - ocean.xyz + 1e-9), sun_direction.xyz));
    return vec4(mix(color, sky_color.rgb, day * (1.0 - exp2(-thickness))), 1.0);
}
#endif

vec4 through_air(vec3 color, vec3 from_eye, float inverse_depth) {
#ifdef SPACE
    return through_space(color, normalize(from_eye), length(from_eye));
#elif defined(VEILED)
    // A streaming world turns into the sky behind it before it ends.
    return vec4(mix(through_haze(color, inverse_depth).rgb, sky_along(from_eye), smoothstep(0.6, 1.0, length(from_eye) / haze.y)), 1.0);
#else
    return through_haze(color, inverse_depth);
#endif
}
