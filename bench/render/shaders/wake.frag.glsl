in vec2 offset;
flat in vec4 ring;

out vec4 result;

float bump(float share) {
    float left = max(1.0 - share * share, 0.0);
    return left * left;
}

void main() {
    float distance = length(offset), across = (distance - ring.x) / ring.y, crest = bump(across);
    vec2 slopes = offset / (distance + 0.05) * sin(across * 6.0) * crest * 0.16;
    // The bow wave breaks while it is young, and the stern leaves a trail of churned water.
    float foam = 0.2 * bump(across * 2.0) * bump(ring.z * 0.6) + 0.24 * ring.w * bump(distance / (0.17 + 0.04 * ring.z));
    result = vec4(slopes, foam, 0.0) * ring.w;
}
