// Colour by height and slope, and a normal map projected along the three axes, all in the mesh's own space. The
// vertices carry none of it, so it is the same at every level of detail.

in vec3 own_position, own_normal;
flat in vec3 own_sun, tint_color;
#ifdef SPACE
in vec3 from_eye;
#endif
#ifdef FADE
flat in float fade;
#endif
out vec4 result;

layout(binding = 0) uniform sampler2D detail_map;
layout(location = 1) uniform vec4 bands[8]; // A colour, and its height.
layout(location = 9) uniform vec3 cliff_color;
layout(location = 10) uniform vec2 detail_and_bump;

void main() {
    vec3 n = normalize(own_normal), place = own_position * detail_and_bump.x;
    vec2 x = texture(detail_map, place.yz).rg, y = texture(detail_map, place.zx).rg, z = texture(detail_map, place.xy).rg;
#ifdef FADE
    if (is_faded_out(fade, gl_FragCoord.xy))
        discard;
#endif
    vec3 weights = n * n * n * n;
    weights /= weights.x + weights.y + weights.z;
    vec3 lean = vec3(0.0, x - 0.5) * weights.x + vec3(y.y - 0.5, 0.0, y.x - 0.5) * weights.y + vec3(z - 0.5, 0.0) * weights.z;
    vec3 bumped = normalize(n + lean * detail_and_bump.y);

    float height = length(own_position);
    vec3 up = own_position / height, color = bands[0].rgb;
    for (int i = 1; i < 8; i++)
        color = mix(color, bands[i].rgb, clamp((height - bands[i - 1].w) / max(bands[i].w - bands[i - 1].w, 1e-9), 0.0, 1.0));
    color = mix(cliff_color, color, smoothstep(0.8, 0.93, dot(n + 0.3 * lean, up)));

    // Slopes that face the sun from beyond the terminator are in the body's own shadow.
    float sun = max(dot(bumped, own_sun), 0.0) * smoothstep(-0.25, 0.05, dot(up, own_sun));
    color *= tint_color * sqrt(sun_color.rgb * sun_color.rgb * sun + ambient_color.rgb * ambient_color.rgb);
#ifdef SPACE
    result = through_space(color, normalize(from_eye), length(from_eye));
#else
    result = through_haze(color, gl_FragCoord.w);
#endif
}
