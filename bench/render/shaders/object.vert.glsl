// The names in capitals are defined only for the draws that ask for them.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 uv;
#ifdef MORPH
layout(location = 4) in vec3 target_position;
layout(location = 5) in vec3 target_normal;
layout(location = 6) in vec4 target_color;
layout(location = 7) in vec2 target_uv;
#define MORPHED(value, target) (value + (target - value) * morph_and_fade.x)
#else
#define MORPHED(value, target) value
#endif
layout(location = 8) in vec4 row_x; // The instance's transform, to positions relative to the eye.
layout(location = 9) in vec4 row_y;
layout(location = 10) in vec4 row_z;
layout(location = 11) in vec4 tint;
layout(location = 12) in vec2 morph_and_fade;

#ifdef BAKER
layout(location = 14) uniform vec2 view;
#endif

#if defined(TERRAIN)
out vec3 own_position, own_normal;
flat out vec3 own_sun, tint_color;
#elif defined(PER_PIXEL) || defined(BAKER)
out vec3 base, facing;
#elif !defined(CASTER)
out vec3 front_color;
#ifdef TWO_SIDED
out vec3 back_color;
#endif
#endif
#if defined(SPACE) || defined(VEILED) || defined(PER_PIXEL) || defined(LEVEL)
out vec3 from_eye;
#endif
#if defined(TERRAIN) && (defined(PER_PIXEL) || defined(LEVEL))
out vec3 facing;
#endif
#ifdef TEXTURED
out vec2 place;
#endif
#ifdef MASKED
out float alpha;
#endif
#ifdef FADE
flat out float fade;
#endif

void main() {
    vec3 p = MORPHED(position, target_position), n = MORPHED(normal, target_normal);
#ifdef PAINTED
    const vec4 c = vec4(1.0);
#else
    vec4 c = MORPHED(color, target_color);
#endif
#ifdef TEXTURED
    place = MORPHED(uv, target_uv);
#endif
#ifdef MASKED
    alpha = c.a;
#endif
#ifdef FADE
    fade = morph_and_fade.y;
#endif
    vec3 relative = vec4(p, 1.0) * mat3x4(row_x, row_y, row_z);
    vec3 world_normal = unit(n * normal_rows(row_x.xyz, row_y.xyz, row_z.xyz));
#ifdef BAKER
    gl_Position = vec4((p - sphere.xyz) * view_axes(view) / sphere.w * vec3(1.0, 1.0, 0.5) + vec3(0.0, 0.0, 0.5), 1.0);
#else
    gl_Position = project(relative);
#endif
#if defined(SPACE) || defined(VEILED) || defined(PER_PIXEL) || defined(LEVEL)
    from_eye = relative;
#endif
#if defined(TERRAIN)
    own_position = p;
    own_normal = n;
    own_sun = normalize(mat3(row_x.xyz, row_y.xyz, row_z.xyz) * sun_direction.xyz);
    tint_color = tint.rgb;
#if defined(PER_PIXEL) || defined(LEVEL)
    facing = world_normal;
#endif
#elif defined(PER_PIXEL) || defined(BAKER)
    base = c.rgb * tint.rgb;
    facing = world_normal;
#elif !defined(CASTER)
    front_color = c.rgb * tint.rgb * light(world_normal, relative);
#ifdef TWO_SIDED
    back_color = c.rgb * tint.rgb * light(-world_normal, relative);
#endif
#endif
}
