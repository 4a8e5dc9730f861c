// A quad that faces the viewer through the middle of the model, just large enough for its bounds.

layout(location = 0) in vec3 position; // A corner, from -1 to 1.

layout(location = 13) uniform vec4 grid; // Views and texels along a side; the bounding cylinder's radius and half height.

out vec3 on_quad, to_viewer; // In the model's space, in radii from its middle.
flat out vec2 among_views;
flat out mat3x4 rows; // From that space.
flat out vec3 tint;
flat out float fade, handedness;

void main() {
    mat3 to_model = transpose(inverse(mat3(row_x.xyz, row_y.xyz, row_z.xyz)));
    vec3 middle = vec4(sphere.xyz, 1.0) * mat3x4(row_x, row_y, row_z);
    rows = mat3x4(row_x.xyz * sphere.w, middle.x, row_y.xyz * sphere.w, middle.y, row_z.xyz * sphere.w, middle.z);
#ifdef CASTER
    vec3 viewer = unit(to_model * sun_direction.xyz) * 1e4;
#else
    vec3 viewer = to_model * -middle / sphere.w;
#endif
    mat3 axes = axes_towards(unit(viewer));
    vec2 reach = vec2(grid.z, grid.w * abs(axes[1].y) + grid.z * abs(axes[2].y)) / sphere.w;
    float distance = max(length(viewer), 1.1); // Perspective enlarges the near side.
    reach = min(reach * distance / (distance - 1.0), distance * inversesqrt(distance * distance - 1.0));
    on_quad = axes * vec3(position.xy * reach, 0.0);
    to_viewer = (viewer - on_quad) / distance;
    among_views = grid_place(axes[2]) * (grid.x - 1.0);
    tint = TINT;
    fade = FADE_SHARE;
    handedness = HANDEDNESS;
    gl_Position = project(vec4(on_quad, 1.0) * rows);
}
