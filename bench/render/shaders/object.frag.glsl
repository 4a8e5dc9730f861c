in vec3 world_normal;
in vec3 albedo;
#ifdef FADE
flat in float fade;
#endif

out vec4 result;

void main() {
#ifdef FADE
    // An 8 x 8 ordered dither. The two levels of a fade keep complementary pixels.
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int y = pixel.y, x = pixel.x ^ y;
    int rank = (x & 1) << 5 | (y & 1) << 4 | (x & 2) << 2 | (y & 2) << 1 | (x & 4) >> 1 | (y & 4) >> 2;
    if (((float(rank) + 0.5) / 64.0 < abs(fade)) != (fade > 0.0))
        discard;
#endif
    vec3 normal = normalize(gl_FrontFacing ? world_normal : -world_normal);
    result = through_haze(albedo * light(normal), gl_FragCoord.w);
}
