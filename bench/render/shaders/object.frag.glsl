in vec3 front_color;
#ifdef TWO_SIDED
in vec3 back_color;
#endif
#ifdef TEXTURED
in vec2 place;
layout(binding = 0) uniform sampler2D base_color;
#endif
#ifdef MASKED
in float alpha;
layout(location = 0) uniform float cutoff;
#endif
#ifdef FADE
flat in float fade;
#endif

#ifdef SPACE
in vec3 from_eye;
#endif
out vec4 result;

void main() {
#ifdef TEXTURED
    vec4 texel = texture(base_color, place); // Before any discard, which would spoil the choice of mipmap.
#else
    const vec4 texel = vec4(1.0);
#endif
#ifdef MASKED
    if (alpha * texel.a < cutoff)
        discard;
#endif
#ifdef FADE
    if (is_faded_out(fade, gl_FragCoord.xy))
        discard;
#endif
#ifdef TWO_SIDED
    vec3 color = texel.rgb * (gl_FrontFacing ? front_color : back_color);
#else
    vec3 color = texel.rgb * front_color;
#endif
#ifdef SPACE
    result = through_space(color, normalize(from_eye), length(from_eye));
#else
    result = through_haze(color, gl_FragCoord.w);
#endif
}
