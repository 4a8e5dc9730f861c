// Lays the weighted mean of a pixel's blended surfaces over the picture.

layout(binding = 3) uniform sampler2D transmittance;
layout(binding = 4) uniform sampler2D sums;

out vec4 result;

void main() {
    vec4 sum = texelFetch(sums, ivec2(gl_FragCoord.xy), 0);
    if (sum.a <= 0.0)
        discard;
    result = sum / sum.a * (1.0 - texelFetch(transmittance, ivec2(gl_FragCoord.xy), 0).r);
}
