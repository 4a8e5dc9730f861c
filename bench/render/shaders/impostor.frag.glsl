// Each pixel takes one of the three nearest views, dithered by their weights: blending them would cost three times the
// look-ups, and would thin out the parts on which they disagree. One step of parallax lines the view up with the ray.

in vec3 on_quad, to_viewer;
flat in vec2 among_views;
flat in mat3x4 rows;
flat in vec3 tint;
flat in float fade, handedness;

layout(binding = 10) uniform sampler2D colors;
layout(binding = 11) uniform sampler2D normals_and_depths;
layout(binding = 12) uniform sampler2D surfaces;
layout(binding = 13) uniform sampler2D emissions;
layout(location = 13) uniform vec4 grid;

vec2 choose_view() {
    vec2 corner = min(floor(among_views), grid.x - 2.0), within = among_views - corner;
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    return corner + step(dither, within); // One threshold for both axes picks among the corners of a triangle.
}

void main() {
    vec2 view = choose_view();
    mat3 axes = view_axes(view / (grid.x - 1.0));
    vec3 start = on_quad * axes, way = to_viewer * axes;
    way /= max(way.z, 0.1);
    start -= way * start.z; // The ray is now start + way * depth, with depth from -1 to 1.
    float level = log2(max(length(dFdx(on_quad)), length(dFdy(on_quad))) * 0.5 * grid.y);
    vec2 middle = (view + 0.5) / grid.x;
    float half_cell = 0.5 / grid.x;
    float depth = textureLod(normals_and_depths, middle + clamp(start.xy, -0.9, 0.9) * half_cell, level + 1.0).a * 2.0 - 1.0;
    vec2 place = start.xy + way.xy * depth;
    vec4 color = textureLod(colors, middle + place * half_cell, level);
    if (color.a < 0.5 || dot(place, place) > 1.0)
        discard;
#ifdef FADE
    if (is_faded_out(fade, gl_FragCoord.xy))
        discard;
#endif
    vec4 shape = textureLod(normals_and_depths, middle + place * half_cell, level) * 2.0 - 1.0;
    vec3 from_eye = vec4(axes * (start + way * shape.a), 1.0) * rows;
    vec4 projected = project(from_eye);
    gl_FragDepth = clamp(projected.z / projected.w, 0.0, 1.0);
#ifdef PAINTED
    color = vec4(1.0);
#endif
    // A filtered normal is shorter where the surfaces under it disagree, and so are their mean light's highs and lows.
    vec3 normal = unit(shape.xyz * normal_rows(rows[0].xyz, rows[1].xyz, rows[2].xyz)) * min(length(shape.xyz), 1.0) * handedness;
    surface s = matte_surface(color.rgb * to_linear(tint), normal);
#ifndef MATTE
    vec4 factors = textureLod(surfaces, middle + place * half_cell, level);
    s.occlusion = factors.r;
    s.roughness = factors.g;
    s.metallic = factors.b;
    s.lit = factors.a;
    s.emissive = textureLod(emissions, middle + place * half_cell, level).rgb * mix(to_linear(tint), vec3(1.0), s.lit);
#endif
    s.sun = sunlight(normal, from_eye);
    write_surface(s, tint, 1.0, from_eye, 1.0 / projected.w);
}
