// One triangle over the whole picture, infinitely far away.

out vec3 ray;

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    ray = forward.xyz + corner.x * screen_right.xyz + corner.y * screen_up.xyz;
    gl_Position = vec4(corner, 0.0, 1.0);
}
