// Put before the fragment shaders of objects: glTF's metallic-roughness material, and what each purpose makes of it.

// Colours are linear, and directions are in the world. MATTE promises a roughness of 1 and no metal.
struct surface {
    vec3 base_color, emissive;
    vec3 normal; // No longer than 1.
    float metallic, roughness, occlusion;
    float sun;   // The share of it that is not in shadow.
    float lit;   // 0 for a surface that only glows.
};

surface matte_surface(vec3 base_color, vec3 normal) {
    return surface(base_color, vec3(0.0), normal, 0.0, 1.0, 1.0, 1.0, 1.0);
}

const float dielectric = 0.04;      // The share of light that a non-metal mirrors, head on.
const float least_roughness = 0.06; // Any less, and the sun's highlight falls between the pixels.

float fifth_power(float x) {
    return x * x * x * x * x;
}

// What comes back towards `view` of a light that would give 1 from a white matte surface facing it. This is glTF's
// BRDF: Lambert under GGX, with Schlick's Fresnel term, and Hammon's (2017) form of Smith's visibility.
vec3 reflected(surface s, vec3 view, float facing, vec3 way) {
    float cosine = max(dot(s.normal, way), 0.0), half_cosine2 = 0.5 + 0.5 * dot(view, way);
    vec3 head_on = mix(vec3(dielectric), s.base_color, s.metallic);
    vec3 fresnel = head_on + (1.0 - head_on) * fifth_power(1.0 - sqrt(max(half_cosine2, 0.0)));
#ifdef MATTE
    vec3 highlight = vec3(0.5 / (cosine + facing));
#else
    float alpha = max(s.roughness * s.roughness, least_roughness * least_roughness);
    float between = max(dot(s.normal, unit(view + way)), 0.0), spread = 1.0 - between * between * (1.0 - alpha * alpha);
    vec3 highlight = vec3(0.5 * alpha * alpha / (max(spread * spread, 1e-12) * mix(2.0 * cosine * facing, cosine + facing, alpha)));
    // GGX follows one bounce, and so loses this share of a rough metal's light. It is put back in the metal's colour.
    float lost = alpha * (0.35 + 0.27 * alpha);
    highlight *= 1.0 + head_on * lost / (1.0 - lost);
#endif
    return cosine * mix(s.base_color * (1.0 - s.metallic), highlight, fresnel);
}

// The generated environment: the sky's gradient above and the ground below. Roughness widens the horizon, and then
// leaves only the sky light.
vec3 environment(vec3 direction, float roughness) {
    float height = direction.y / (abs(direction.y) + 0.02 + roughness);
    vec3 sky = mix(horizon.rgb, zenith.rgb, max(1.4 * direction.y, 0.0) / (abs(direction.y) + 0.4));
    return mix(mix(nadir.rgb, sky, 0.5 + 0.5 * height), skylight(direction), roughness * roughness);
}

vec3 shade(surface s, vec3 from_eye) {
    vec3 view = unit(-from_eye);
    float facing = clamp(dot(s.normal, view), 0.05, 1.0);
    // A rough non-metal's facets hide each other, and what they would mirror goes into its diffuse light.
    vec3 head_on = mix(vec3(dielectric * (1.0 - 0.65 * s.roughness * s.roughness)), s.base_color, s.metallic);
#ifdef MATTE
    vec3 sum = skylight(s.normal) * mix(s.base_color, vec3(1.0), head_on);
#else
    vec3 mirrored = head_on + max(1.0 - s.roughness - head_on, 0.0) * fifth_power(1.0 - facing);
    vec3 direction = mix(reflect(-view, s.normal), s.normal, s.roughness * s.roughness);
    vec3 sum = mix(skylight(s.normal) * s.base_color * (1.0 - s.metallic), environment(direction, s.roughness), mirrored);
#endif
    sum = sum * s.occlusion + sun_light.rgb * s.sun * reflected(s, view, facing, sun_direction.xyz);
#ifdef LAMPS
    for (int i = 0; i < LAMPS; i++) {
        vec3 way, color = lamplight(i, from_eye, way);
        sum += color * reflected(s, view, facing, way);
    }
#endif
    return sum * s.lit + s.emissive;
}

layout(location = 0) out vec4 result;
#ifdef BLENDER
layout(location = 1) out vec4 weighted; // For blending in no order: nearer surfaces count more.
#endif
#ifdef BAKER
layout(location = 1) out vec4 baked_normal;
layout(location = 2) out vec4 baked_surface;
layout(location = 3) out vec4 baked_emissive;
#endif

// `tint` is the instance's, which the surface has in it already.
void write_surface(surface s, vec3 tint, float alpha, vec3 from_eye, float inverse_depth) {
#ifdef UNLIT
    vec3 shaded = s.base_color;
    s = surface(s.base_color, s.base_color, s.normal, 0.0, 1.0, 1.0, 1.0, 0.0);
#else
    vec3 shaded = shade(s, from_eye);
#endif
#if defined(BAKER)
    result = vec4(to_srgb(s.base_color), 1.0);
    baked_normal = vec4(s.normal * 0.5 + 0.5, gl_FragCoord.z);
    baked_surface = vec4(s.occlusion, s.roughness, s.metallic, s.lit);
    baked_emissive = vec4(to_srgb(s.emissive), 1.0);
#elif defined(SHOW_NORMALS)
    result = vec4(unit(s.normal) * 0.5 + 0.5, 1.0);
#elif defined(SHOW_BASE_COLOR)
    result = vec4(to_srgb(s.base_color), 1.0);
#elif defined(SHOW_TINT)
    result = vec4(tint, 1.0);
#elif defined(BLENDER) // The framebuffer blends in linear light.
    result = vec4(to_linear(through_air(to_srgb(shaded), from_eye, inverse_depth).rgb), 1.0) * alpha;
    weighted = result * (inverse_depth * inverse_depth) * (inverse_depth * inverse_depth);
#elif !defined(CASTER)
    result = through_air(to_srgb(shaded), from_eye, inverse_depth);
#endif
}
