// The whole picture, for an eye under the water.

in vec3 ray;

out vec4 result;

void main() {
    // Distances are along the view's axis.
    float to_surface = LEVEL_Y / max(ray.y, 1e-4), to_solid = 1.0 / max(nearness_at(ivec2(gl_FragCoord.xy)), 1e-9);
    vec2 place = ray.xz * to_surface;
    water_state s = water_at(place, FOOTPRINT(place));
    bool surfaces = ray.y > 1e-4 && to_surface < to_solid;
    vec3 lit = light(vec3(0.0, 1.0, 0.0), vec3(0.0, LEVEL_Y, 0.0)), murk = mix(DEEP, SHALLOW, 0.4) * lit;
    vec3 color = texelFetch(picture_colors, pixel_at(gl_FragCoord.xy + (surfaces ? 0.2 * PICTURE.y : 0.0) * s.slopes), 0).rgb;
    // Beyond the critical angle, whose cosine is 0.66, the surface mirrors the depths.
    float steepness = dot(normalize(ray), normalize(vec3(-s.slopes.x, 1.0, -s.slopes.y)));
    if (surfaces)
        color = mix(murk * (0.8 + steepness), color, smoothstep(0.55, 0.7, steepness));
    float clear = exp2(-(surfaces ? to_surface : to_solid) * length(ray) * MURK * 0.5);
    result = vec4(mix(murk, color * mix(SHALLOW, vec3(1.0), clear), clear), 1.0);
}
