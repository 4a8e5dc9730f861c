// The water's rectangle, as a strip of four corners.

out vec3 from_eye;

void main() {
    vec2 corner = RECTANGLE.xy + RECTANGLE.zw * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    from_eye = vec3(corner.x, LEVEL_Y, corner.y);
    gl_Position = project(from_eye);
}
