// A square about each ring of the wake. Lengths are in boats.

// Its place from the window's middle, how far the bow has gone since, and its strength.
layout(location = 0) uniform vec4 rings[64];

const float half_window = 4.5; // As in wake.c.

out vec2 offset;
flat out vec4 ring; // Its radius, half its thickness, how far the bow has gone, and its strength.

void main() {
    const vec2 corners[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(-1, 1), vec2(1, -1), vec2(1, 1));
    vec4 own = rings[gl_VertexID / 6];
    ring = vec4(0.03 + own.z / 3.0, 0.16 + 0.045 * own.z, own.zw);
    offset = corners[gl_VertexID % 6] * (ring.x + ring.y);
    gl_Position = vec4((own.xy + offset) / half_window, 0.0, 1.0);
}
