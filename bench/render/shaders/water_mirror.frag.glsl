// What level water would mirror of the picture so far, times the share of the sky that it hides. The mirrored ray is
// followed across the picture's depths for a fixed number of steps, so the cost does not depend on what it meets.

in vec3 from_eye;

out vec4 result;

const int steps = 14, strides = 11; // The steps to spare are for closing in on a surface.

void main() {
    vec4 start = project(from_eye), end = view_projection * vec4(from_eye.x, -from_eye.y, from_eye.z, 0.0);
    // The ray runs from here to its vanishing point as `along` goes from 0 to 1, and its nearness falls evenly to 0.
    vec2 here = start.xy / start.w, span = end.xy / max(end.w, 1e-3 * start.w) - here;
    vec2 first = (here * 0.5 + 0.5) * PICTURE.xy, across = span * 0.5 * PICTURE.xy;
    float reach = min((1.0 - here.y) / max(span.y, 1e-6), 1.0), stride = reach / float(strides);
    float sinking = span.y * screen_up.y / LEVEL_Y * start.w; // How the water's own nearness changes along the way.
    float along = 0.3 * stride, gap = 1.0;
    for (int i = 0; i < steps; i++) {
        float nearness = nearness_at(pixel_at(first + across * along)) * start.w;
        gap = nearness > max(1.0 + sinking * along, 0.0) ? 1.0 - nearness - along : 1.0; // Only what stands clear of it.
        // A surface well in front of the ray is one that the ray passes behind.
        along = clamp(along + (gap > -1.5 * stride ? min(gap, stride) : stride), 0.0, reach);
    }
    vec2 found = here + span * along;
    float share = abs(gap) < 1.5 * stride ? clamp(8.0 * (1.0 - found.y), 0.0, 1.0) : 0.0;
    // Where something hides the water, its own colour is the best guess for the water beside it.
    bool hidden = nearness_at(pixel_at(first)) * start.w > 1.0;
    result = vec4(texelFetch(picture_colors, pixel_at(first + across * (hidden ? 0.0 : along)), 0).rgb, 1.0) * (hidden ? 1.0 : share);
}
