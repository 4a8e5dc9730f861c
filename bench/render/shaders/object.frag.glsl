#if defined(PER_PIXEL) || defined(BAKER)
in vec3 base, facing;
#elif !defined(CASTER)
in vec3 front_color;
#ifdef TWO_SIDED
in vec3 back_color;
#endif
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
#if defined(SPACE) || defined(VEILED) || defined(PER_PIXEL)
in vec3 from_eye;
#else
const vec3 from_eye = vec3(0.0);
#endif
layout(location = 0) out vec4 result;
#ifdef BAKER
layout(location = 1) out vec4 normal_and_depth;
#endif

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
#if defined(BAKER)
    result = vec4(texel.rgb * base, 1.0);
    normal_and_depth = vec4(unit(gl_FrontFacing ? facing : -facing) * 0.5 + 0.5, gl_FragCoord.z);
#elif defined(PER_PIXEL)
    result = through_air(texel.rgb * base * light(unit(gl_FrontFacing ? facing : -facing), from_eye), from_eye, gl_FragCoord.w);
#elif defined(CASTER)
#elif defined(TWO_SIDED)
    result = through_air(texel.rgb * (gl_FrontFacing ? front_color : back_color), from_eye, gl_FragCoord.w);
#else
    result = through_air(texel.rgb * front_color, from_eye, gl_FragCoord.w);
#endif
}
