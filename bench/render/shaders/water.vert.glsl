// The water's rectangle, as three by three patches of six vertices. The middle one, which holds the rivers, is last.

invariant gl_Position; // Two programs share the patches' edges.
out vec3 from_eye;

void main() {
    const ivec2 corners[6] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(0, 1), ivec2(1, 0), ivec2(1, 1));
    int number = (gl_VertexID / 6 + 5) % 9;
    ivec2 cut = ivec2(number % 3, number / 3) + corners[gl_VertexID % 6];
    vec2 share = vec2(vec4(0.0, RIVER_BOX.xz, 1.0)[cut.x], vec4(0.0, RIVER_BOX.yw, 1.0)[cut.y]);
    vec2 corner = RECTANGLE.xy + RECTANGLE.zw * share;
    from_eye = vec3(corner.x, LEVEL_Y, corner.y);
    gl_Position = project(from_eye);
}
