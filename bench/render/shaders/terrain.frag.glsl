// Colour by height and slope, and a normal map: from above for level ground, and otherwise along the mesh's three axes.
// The vertices carry none of it, so it is the same at every level of detail.

in vec3 own_position, own_normal, from_eye, facing;
flat in mat3 own_normal_rows;
flat in vec3 tint;
flat in float fade;

layout(binding = 12) uniform sampler2D detail_map;
layout(location = 1) uniform vec4 bands[8]; // A linear colour, and its height.
layout(location = 9) uniform vec3 cliff_color;
layout(location = 10) uniform vec2 detail_and_bump;

void main() {
#ifdef LEVEL
    vec3 n = unit(facing), world = from_eye + eye.xyz, up = vec3(0.0, 1.0, 0.0);
    vec2 slopes = texture(detail_map, world.xz * detail_and_bump.x).rg - 0.5;
    vec3 lean = vec3(slopes.x, 0.0, slopes.y);
    float height = world.y;
#else
    vec3 n = normalize(own_normal), place = own_position * detail_and_bump.x;
    vec2 x = texture(detail_map, place.yz).rg, y = texture(detail_map, place.zx).rg, z = texture(detail_map, place.xy).rg;
    vec3 weights = n * n * n * n;
    weights /= weights.x + weights.y + weights.z;
    vec3 lean = vec3(0.0, x - 0.5) * weights.x + vec3(y.y - 0.5, 0.0, y.x - 0.5) * weights.y + vec3(z - 0.5, 0.0) * weights.z;
    float height = length(own_position);
    vec3 up = own_position / height;
#endif
#ifdef FADE
    if (is_faded_out(fade, gl_FragCoord.xy))
        discard;
#endif
    vec3 bumped = normalize(n + lean * detail_and_bump.y), color = bands[0].rgb;
    for (int i = 1; i < 8; i++)
        color = mix(color, bands[i].rgb, clamp((height - bands[i - 1].w) / max(bands[i].w - bands[i - 1].w, 1e-9), 0.0, 1.0));
    color = mix(cliff_color, color, smoothstep(0.8, 0.93, dot(n + 0.3 * lean, up))) * to_linear(tint);
#if defined(LEVEL) || defined(BAKER)
    surface s = matte_surface(color, bumped);
    s.sun = sunlight(bumped, from_eye);
#else
    surface s = matte_surface(color, unit(bumped * own_normal_rows));
    // Slopes that face the sun from beyond the terminator are in the body's own shadow.
    s.sun = smoothstep(-0.25, 0.05, dot(unit(up * own_normal_rows), sun_direction.xyz)) * sunlight(facing, from_eye);
#endif
    write_surface(s, tint, 1.0, from_eye, gl_FragCoord.w);
}
