// MORPH, FADE, TWO_SIDED, TEXTURED, MASKED, PAINTED, TERRAIN and SPACE are defined only for the draws that ask for them.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 uv;
#ifdef MORPH
layout(location = 4) in vec3 target_position;
layout(location = 5) in vec3 target_normal;
layout(location = 6) in vec4 target_color;
layout(location = 7) in vec2 target_uv;
#define MORPHED(value, target) (value + (target - value) * morph_and_fade.x)
#else
#define MORPHED(value, target) value
#endif
layout(location = 8) in vec4 row_x; // The instance's transform, to positions relative to the eye.
layout(location = 9) in vec4 row_y;
layout(location = 10) in vec4 row_z;
layout(location = 11) in vec4 tint;
layout(location = 12) in vec2 morph_and_fade;

#ifdef TERRAIN
out vec3 own_position, own_normal;
flat out vec3 own_sun, tint_color;
#else
out vec3 front_color;
#endif
#ifdef SPACE
out vec3 from_eye;
#endif
#ifdef TWO_SIDED
out vec3 back_color;
#endif
#ifdef TEXTURED
out vec2 place;
#endif
#ifdef MASKED
out float alpha;
#endif
#ifdef FADE
flat out float fade;
#endif

void main() {
    vec3 p = MORPHED(position, target_position), n = MORPHED(normal, target_normal);
#ifdef PAINTED
    const vec4 c = vec4(1.0);
#else
    vec4 c = MORPHED(color, target_color);
#endif
#ifdef TEXTURED
    place = MORPHED(uv, target_uv);
#endif
#ifdef MASKED
    alpha = c.a;
#endif
#ifdef FADE
    fade = morph_and_fade.y;
#endif
    vec3 relative = vec4(p, 1.0) * mat3x4(row_x, row_y, row_z);
    gl_Position = view_projection * vec4(relative, 1.0);
#ifdef SPACE
    from_eye = relative;
#endif
#ifdef TERRAIN
    own_position = p;
    own_normal = n;
    own_sun = normalize(mat3(row_x.xyz, row_y.xyz, row_z.xyz) * sun_direction.xyz);
    tint_color = tint.rgb;
#else
    // The cofactor matrix keeps normals perpendicular under any scale.
    n = n * mat3(cross(row_y.xyz, row_z.xyz), cross(row_z.xyz, row_x.xyz), cross(row_x.xyz, row_y.xyz));
    n *= inversesqrt(max(dot(n, n), 1e-36));
    front_color = c.rgb * tint.rgb * light(n);
#endif
#ifdef TWO_SIDED
    back_color = c.rgb * tint.rgb * light(-n);
#endif
}
