in vec3 from_eye, facing, base;
in float alpha;
in vec2 place, place1;
in vec4 along;
flat in vec3 tint;
flat in float fade;

// As material_uniforms in materials.c. The maps are in the order of map_slot.
layout(location = 16) uniform vec4 material[12];
#define METALLIC material[0].x
#define ROUGHNESS material[0].y
#define NORMAL_SCALE material[0].z
#define OCCLUSION_STRENGTH material[0].w
#define EMISSIVE material[1].rgb
#define CUTOFF material[1].w
layout(binding = 10) uniform sampler2D maps[5];

vec2 place_in_map(int slot) {
#ifdef MAPS_DIFFER // In their UV sets or transforms.
    vec4 first = material[2 + 2 * slot], second = material[3 + 2 * slot];
    return vec3(first.w > 0.0 ? place1 : place, 1.0) * mat2x3(first.xyz, second.xyz);
#else
    return place;
#endif
}

#define SAMPLE(slot) texture(maps[slot], place_in_map(slot))

// Every map is read before any discard, which would spoil the choice of mipmap.
void main() {
    vec4 color = vec4(base, alpha);
#ifdef BASE_COLOR_MAP
    color *= SAMPLE(0);
#endif
    vec3 normal = unit(facing);
    surface s = matte_surface(color.rgb, normal);
#ifndef MATTE
    s.metallic = METALLIC;
    s.roughness = ROUGHNESS;
#endif
#ifdef METALLIC_ROUGHNESS_MAP
    vec4 factors = SAMPLE(1);
    s.metallic *= factors.b;
    s.roughness *= factors.g;
#endif
#ifdef NORMAL_MAP
    vec3 bent = SAMPLE(2).xyz * 2.0 - 1.0, tangent = unit(along.xyz);
    s.normal = unit((tangent * bent.x + cross(normal, tangent) * along.w * bent.y) * NORMAL_SCALE + normal * bent.z);
#endif
#ifdef OCCLUSION_MAP
    s.occlusion = mix(1.0, SAMPLE(3).r, OCCLUSION_STRENGTH);
#endif
#ifdef GLOWS
    s.emissive = EMISSIVE;
#endif
#ifdef EMISSIVE_MAP
    s.emissive *= SAMPLE(4).rgb;
#endif
#ifdef BLENDER // From the cutoff up, it has been drawn as opaque.
    if (color.a < 0.5 / 255.0 || color.a >= CUTOFF)
        discard;
#elif defined(MASKED)
    if (color.a < CUTOFF)
        discard;
#endif
#ifdef FADE
    if (is_faded_out(fade, gl_FragCoord.xy))
        discard;
#endif
#ifdef TWO_SIDED
    s.normal = gl_FrontFacing ? s.normal : -s.normal;
    normal = gl_FrontFacing ? normal : -normal;
#endif
    s.sun = sunlight(normal, from_eye);
    write_surface(s, tint, color.a, from_eye, gl_FragCoord.w);
}
