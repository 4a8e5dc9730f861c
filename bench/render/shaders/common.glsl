// Put before every shader. Lighting is per vertex and haze per pixel: on a software renderer, lighting each pixel made
// the forest's frames about a fifth longer, and that time would hide the geometry's.

layout(std140, binding = 0) uniform frame_block {
    mat4 view_projection; // From positions relative to the eye. Depth is reversed, with no far plane.
    vec4 eye;
    vec4 screen_right, screen_up, forward; // The ray through a corner of the picture is their sum.
    vec4 sun_direction, sun_color, ambient_color, sky_color, haze_color, ground_color; // Colours are sRGB.
    vec4 haze; // x: one over the squared distance at which haze hides half.
};

// What to multiply an sRGB colour by: the sun, and ambient light that is strongest from above, added with a gamma of 2.
vec3 light(vec3 normal) {
    float sun = 0.8 * max(dot(normal, sun_direction.xyz), 0.0), ambient = 0.75 + 0.25 * normal.y;
    return sqrt(sun_color.rgb * sun_color.rgb * sun + ambient_color.rgb * ambient_color.rgb * ambient);
}

vec4 through_haze(vec3 color, float inverse_depth) {
    return vec4(color + (haze_color.rgb - color) * (haze.x / (haze.x + inverse_depth * inverse_depth)), 1.0);
}
