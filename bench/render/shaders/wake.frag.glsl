in vec2 offset;
flat in vec4 ring;

out vec4 result;

float bump(float share) {
    float left = max(1.0 - share * share, 0.0);
    return left * left;
}

void main() {
    float distance = length(offset), across = (distance - ring.x) / ring.y, crest = bump(across);
    // Each ring is a little out of step with the one before, which feathers the arms of the V.
    vec2 slopes = offset / (distance + 0.05) * sin(across * 6.0 - ring.z * 7.0) * crest * 0.17;
    // The bow wave breaks while it is young, and the stern leaves a trail of churned water.
    float foam = 0.26 * bump(across * 2.0) * bump(ring.z * 0.45) + 0.3 * sqrt(ring.w) * bump(distance / (0.17 + 0.04 * ring.z));
    result = vec4(slopes, foam, 0.0) * ring.w;
}
