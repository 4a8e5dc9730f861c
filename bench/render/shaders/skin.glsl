// Put before the vertex shaders of objects, after instance.glsl.

#ifdef SKINNED
// A binding is a texel with the place and the count of its offsets, if the model has blend shapes, and then its
// influences, four to a texel: a joint and 16 bits of weight, or 0 after the last. An offset is two texels.
layout(binding = 15) uniform usamplerBuffer bindings;
// A pose is a header, three rows for each joint, and the blend shapes' weights. The header has the low and high 16 bits
// of the place of the model's bindings, the texels in each, and how far on the weights are.
layout(binding = 16) uniform samplerBuffer poses;

// Adds a share of what a binding does: to the rows of a matrix, and before that to the position and the normal.
void add_binding(uint binding, float share, vec4 header, inout mat3x4 rows, inout vec3 p, inout vec3 n) {
    int at = int(header.x) + (int(header.y) << 16) + int(binding) * int(header.z), end = at + int(header.z);
#ifdef BLEND_SHAPES
    uvec2 offsets = texelFetch(bindings, at++).xy;
    for (int i = int(offsets.x); i < int(offsets.x + 2u * offsets.y); i += 2) {
        uvec4 offset = texelFetch(bindings, i);
        float weight = share * texelFetch(poses, POSE + int(header.w) + int(offset.w >> 2))[offset.w & 3u];
        p += weight * uintBitsToFloat(offset.xyz);
        n += weight * uintBitsToFloat(texelFetch(bindings, i + 1).xyz);
    }
#endif
    for (; at < end; at++) {
        for (uvec4 left = texelFetch(bindings, at); left.x != 0u; left = uvec4(left.yzw, 0u)) {
            int joint = POSE + 1 + 3 * int(left.x >> 16);
            rows += share / 65535.0 * float(left.x & 0xffffu) *
                    mat3x4(texelFetch(poses, joint), texelFetch(poses, joint + 1), texelFetch(poses, joint + 2));
        }
    }
}
#endif
