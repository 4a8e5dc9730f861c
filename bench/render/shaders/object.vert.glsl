// The names in capitals are defined only for the draws that ask for them. What a fragment shader does not read is
// never computed.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 uv;
layout(location = 4) in vec2 uv1;
layout(location = 5) in vec4 tangent;
#ifdef MORPH
layout(location = 6) in vec3 target_position;
layout(location = 7) in vec3 target_normal;
layout(location = 8) in vec4 target_color;
layout(location = 9) in vec2 target_uv;
layout(location = 10) in vec2 target_uv1;
layout(location = 11) in vec4 target_tangent;
#define MORPHED(value, target) (value + (target - value) * MORPH_SHARE)
#else
#define MORPHED(value, target) value
#endif

#ifdef BAKER
layout(location = 14) uniform vec2 view;
#endif

out vec3 from_eye, facing, base;
out float alpha;
out vec2 place, place1;
out vec4 along; // The tangent.
flat out vec3 tint;
flat out float fade;
#ifdef TERRAIN
out vec3 own_position, own_normal;
flat out mat3 own_normal_rows;
#endif

void main() {
    vec3 p = MORPHED(position, target_position), n = MORPHED(normal, target_normal);
#ifdef PAINTED
    vec4 c = vec4(1.0, 1.0, 1.0, MORPHED(color, target_color).a);
#else
    vec4 c = MORPHED(color, target_color);
#endif
    mat3 rows = mat3(row_x.xyz, row_y.xyz, row_z.xyz);
    mat3 for_normals = normal_rows(rows[0], rows[1], rows[2]);
    from_eye = vec4(p, 1.0) * mat3x4(row_x, row_y, row_z);
    facing = unit(n * for_normals) * HANDEDNESS;
    along = vec4(unit(MORPHED(tangent, target_tangent).xyz * rows), tangent.w * HANDEDNESS);
    base = to_linear(c.rgb * TINT);
    alpha = c.a;
    place = MORPHED(uv, target_uv);
    place1 = MORPHED(uv1, target_uv1);
    tint = TINT;
    fade = FADE_SHARE;
#ifdef TERRAIN
    own_position = p;
    own_normal = n;
    own_normal_rows = for_normals;
#endif
#ifdef BAKER
    gl_Position = vec4((p - sphere.xyz) * view_axes(view) / sphere.w * vec3(1.0, 1.0, 0.5) + vec3(0.0, 0.0, 0.5), 1.0);
#else
    gl_Position = project(from_eye);
#endif
}
