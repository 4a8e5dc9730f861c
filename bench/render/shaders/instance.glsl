// Put before the vertex shaders of objects: a gpu_instance.

layout(location = 12) in vec4 row_x; // Its transform, to positions relative to the eye.
layout(location = 13) in vec4 row_y;
layout(location = 14) in vec4 row_z;
layout(location = 15) in uvec4 instance_bits;

#define TINT unpackUnorm4x8(instance_bits.x).rgb
#define MORPH_SHARE uintBitsToFloat(instance_bits.y)
#define FADE_SHARE uintBitsToFloat(instance_bits.z)
#define HANDEDNESS uintBitsToFloat(instance_bits.w & 0x80000000u | 0x3f800000u) // -1 or 1.
#define POSE int(instance_bits.w & 0x7fffffffu)
