in vec3 place;
flat in vec3 lit_color;

out vec4 result;

// A smooth wave from -1 to 1 with a period of 1: far cheaper than sin on a software renderer.
vec2 wave(vec2 t) {
    vec2 ramp = abs(fract(t) - 0.5) * 4.0 - 1.0;
    return ramp * (1.5 - 0.5 * ramp * ramp);
}

void main() {
    float w = max(place.z, 1e-9);
    vec2 p = place.xy * (1.0 / w);
    vec2 broad = wave(p * 0.043 + p.yx * vec2(0.019, -0.023));
    vec2 fine = wave(p * 0.17 + broad.yx * 0.4);
    // Patches show that the camera moves. They fade with distance before they can shimmer.
    float inverse_depth = gl_FragCoord.w * w;
    float patches = (broad.x * broad.y + 0.5 * fine.x * fine.y) * min(inverse_depth * 30.0, 1.0);
#ifdef LIGHT_VARIES
    vec3 color = to_srgb(lit_color * diffuse_light(vec3(0.0, 1.0, 0.0), vec3(p.x, 0.0, p.y) - eye.xyz));
#else
    vec3 color = lit_color;
#endif
    color *= 1.0 + patches * vec3(0.11, 0.065, 0.03);
    result = through_air(color, vec3(p.x, 0.0, p.y) - eye.xyz, inverse_depth);
}
