// The names in capitals are defined only for the draws that ask for them. What a fragment shader does not read is
// never computed.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec4 uvs; // Both sets.
layout(location = 4) in vec4 tangent;
layout(location = 5) in uint binding;
#ifdef MORPH
layout(location = 6) in vec3 target_position;
layout(location = 7) in vec3 target_normal;
layout(location = 8) in vec4 target_color;
layout(location = 9) in vec4 target_uvs;
layout(location = 10) in vec4 target_tangent;
layout(location = 11) in uint target_binding;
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

// The rows of the transform to positions relative to the eye. Blend shapes move the position and the normal first.
mat3x4 find_transform(inout vec3 p, inout vec3 n) {
    mat3x4 object = mat3x4(row_x, row_y, row_z);
#ifdef SKINNED
    vec4 header = texelFetch(poses, POSE);
    mat3x4 skin = mat3x4(0.0);
#ifdef MORPH
    // The binding morphs too, so that the vertex ends just where the next level has it.
    float share = target_binding == binding ? 0.0 : MORPH_SHARE;
    for (int end = 0; end <= int(share > 0.0); end++)
        add_binding(end == 0 ? binding : target_binding, end == 0 ? 1.0 - share : share, header, skin, p, n);
#else
    add_binding(binding, 1.0, header, skin, p, n);
#endif
    return mat4(skin[0], skin[1], skin[2], vec4(0.0, 0.0, 0.0, 1.0)) * object;
#else
    return object;
#endif
}

void main() {
    vec3 p = MORPHED(position, target_position), n = MORPHED(normal, target_normal);
#ifdef PAINTED
    vec4 c = vec4(1.0, 1.0, 1.0, MORPHED(color, target_color).a);
#else
    vec4 c = MORPHED(color, target_color);
#endif
    mat3x4 transform = find_transform(p, n);
    mat3 rows = mat3(transform);
    mat3 for_normals = normal_rows(rows[0], rows[1], rows[2]);
    from_eye = vec4(p, 1.0) * transform;
    facing = unit(n * for_normals) * HANDEDNESS;
    along = vec4(unit(MORPHED(tangent, target_tangent).xyz * rows), tangent.w * HANDEDNESS);
    base = to_linear(c.rgb * TINT);
    alpha = c.a;
    place = MORPHED(uvs.xy, target_uvs.xy);
    place1 = MORPHED(uvs.zw, target_uvs.zw);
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
