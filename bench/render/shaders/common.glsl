// Put before every shader. Colours here are squared sRGB: close to linear, and one instruction to undo.

layout(std140, binding = 0) uniform frame_block {
    mat4 view_projection; // From positions relative to the eye. Depth is reversed, with no far plane.
    vec4 eye;
    vec4 screen_right, screen_up, forward; // The ray through a corner of the picture is their sum.
    vec4 sun_direction, sun_color, ambient_color, sky_color, haze_color, ground_color;
    vec4 haze; // x: one over the squared distance at which haze hides half.
};

// The sun, and ambient light that is strongest from above.
vec3 light(vec3 normal) {
    return sun_color.rgb * max(dot(normal, sun_direction.xyz), 0.0) * 0.8 + ambient_color.rgb * (0.75 + 0.25 * normal.y);
}

// inverse_depth is gl_FragCoord.w.
vec4 through_haze(vec3 color, float inverse_depth) {
    return vec4(sqrt(mix(color, haze_color.rgb, haze.x / (haze.x + inverse_depth * inverse_depth))), 1.0);
}
