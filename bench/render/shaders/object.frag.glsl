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
    // An 8 x 8 ordered dither. The two levels of a fade keep complementary pixels.
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int y = pixel.y, x = pixel.x ^ y;
    int rank = (x & 1) << 5 | (y & 1) << 4 | (x & 2) << 2 | (y & 2) << 1 | (x & 4) >> 1 | (y & 4) >> 2;
    if (((float(rank) + 0.5) / 64.0 < abs(fade)) != (fade > 0.0))
        discard;
#endif
#ifdef TWO_SIDED
    result = through_haze(texel.rgb * (gl_FrontFacing ? front_color : back_color), gl_FragCoord.w);
#else
    result = through_haze(texel.rgb * front_color, gl_FragCoord.w);
#endif
}
