// The plane y = 0: a fan from the point below the eye to four points on the horizon, which have w = 0.

out vec3 place; // World x and z, and the w to divide them by.
flat out vec3 lit_color; // Or where the light varies, the linear colour that is still to be lit.

void main() {
    const vec2 horizon[4] = vec2[](vec2(1, 0), vec2(0, -1), vec2(-1, 0), vec2(0, 1));
    vec2 direction = horizon[gl_VertexID & 3];
    vec4 relative = gl_VertexID == 0 ? vec4(0.0, -eye.y, 0.0, 1.0) : vec4(direction.x, 0.0, direction.y, 0.0);
    place = vec3(relative.xz + eye.xz * relative.w, relative.w);
#ifdef LIGHT_VARIES
    lit_color = to_linear(ground_color.rgb);
#else
    lit_color = to_srgb(to_linear(ground_color.rgb) * diffuse_light(vec3(0.0, 1.0, 0.0), vec3(0.0)));
#endif
    gl_Position = view_projection * relative;
}
