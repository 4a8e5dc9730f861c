// Put before the water's shaders, and before common.glsl. Places are relative to the eye.

layout(location = 0) uniform vec4 water[15];
#define RECTANGLE water[0]       // Its lowest x and z, and its size.
#define LEVEL_Y water[1].x
#define WAVE_LENGTH water[1].y
#define WAVE_SLOPE water[1].z
#define NEAR water[1].w          // The camera's.
#define SHALLOW water[2].rgb
#define MURK water[2].w          // One over the clarity.
#define DEEP water[3].rgb
#define FOAM_DEPTH water[3].w
#define RIPPLE_PHASE water[4].x  // Phases run from 0 to 1.
#define FLOW_PHASE water[4].y
#define FLOW_REACH water[4].z    // How far the fastest river runs in one round of its phase.
#define PICTURE water[5]         // The pixels in use each way, and one over them.
#define WAKE_WINDOW water[6]     // Its lowest x and z, and one over its side.
#define MIRROR_USED water[7].xy  // The shares of these two textures that are in use.
#define WAKE_USED water[7].z
#define LAYER_AXES(i) mat2(water[8 + i])
#define LAYER_SHIFT(i) water[11 + i].xy
#define LAYER_SCALE(i) water[11 + i].z
#define RIVER_BOX water[14]      // The lowest and highest x and z of any current, as shares of the rectangle.

layout(binding = 3) uniform sampler2D wave_map;
layout(binding = 4) uniform sampler2D shore_map;
layout(binding = 5) uniform sampler2D flow_map;
layout(binding = 6) uniform sampler2D picture_colors;
layout(binding = 7) uniform sampler2D picture_depths;
layout(binding = 8) uniform sampler2D wake_map;
layout(binding = 9) uniform sampler2D mirror_map;

// The maps hold 0 as 128.
#define SIGNED(texel) ((texel) * (255.0 / 127.0) - 128.0 / 127.0)

ivec2 pixel_at(vec2 place) {
    return ivec2(clamp(place, vec2(0.0), PICTURE.xy - 1.0));
}

// One over the distance along the view's axis to what was drawn before the water; 0 for the sky.
float nearness_at(ivec2 pixel) {
    return texelFetch(picture_depths, pixel, 0).r * (1.0 / NEAR);
}

// Filters within the corner of a texture that this frame drew.
vec4 corner_of(sampler2D map, vec2 place, vec2 used) {
    return textureLod(map, min(place * used, used - 0.5 / vec2(textureSize(map, 0))), 0.0);
}

// A layer of waves: its slopes along the world's x and z, the foam's pattern, and broad patches, each from -1 to 1.
vec4 waves(int layer, vec2 place) {
    vec4 texel = SIGNED(texture(wave_map, place * LAYER_AXES(layer) * LAYER_SCALE(layer) + LAYER_SHIFT(layer)));
    return vec4(LAYER_AXES(layer) * texel.xy, texel.zw);
}

// A smooth wave from -1 to 1 with a period of 1: far cheaper than sin on a software renderer.
float swell(float t) {
    float ramp = abs(fract(t) - 0.5) * 4.0 - 1.0;
    return ramp * (1.5 - 0.5 * ramp * ramp);
}

struct water_state {
    vec2 slopes;
    float lace;  // The foam's pattern, from 0 to 1.
    float churn; // How much of it the river and the boat bring out.
    float lap;   // From 0 to 1 as ripples run up the shore.
};

// `footprint` is the length of water that a pixel covers.
water_state water_at(vec2 place, float footprint) {
    vec4 broad = waves(0, place), fine = waves(1, place);
    // Gusts roughen some patches and leave others smooth.
    vec2 slopes = (1.1 * broad.xy + (1.1 + 0.9 * broad.w) * fine.xy) * WAVE_SLOPE;
    water_state s = water_state(slopes, 0.5 + 0.5 * fine.z, 0.0, 0.0);
    vec2 within = (place - RECTANGLE.xy) / RECTANGLE.zw;

    vec3 shore = textureLod(shore_map, within, 0.0).rgb;
    float near = (1.0 - shore.z) * clamp(1.5 - 4.0 * footprint / WAVE_LENGTH, 0.0, 1.0);
    float ripple = swell(shore.z * 3.5 + RIPPLE_PHASE + 0.7 * broad.w + 0.25 * fine.w);
    s.slopes += SIGNED(shore.xy) * (ripple * near * 1.8 * WAVE_SLOPE);
    s.lap = near * near * (0.5 + 0.5 * ripple);
#ifdef RIVERS
    // Two copies of a layer are carried downstream half a round apart, and each fades out before it starts again
    // (Vlachos 2010). The patches put neighbouring places out of step, which hides the pulse.
    vec2 flow = SIGNED(textureLod(flow_map, within, 0.0).xy);
    vec2 phases = fract(FLOW_PHASE + 0.4 * broad.w + vec2(0.0, 0.5)) - 0.5;
    vec4 carried = mix(waves(2, place - flow * (FLOW_REACH * phases.x)),
                       waves(2, place - flow * (FLOW_REACH * phases.y) + 3.7 * WAVE_LENGTH), 2.0 * abs(phases.x));
    float current = min(length(flow), 1.0);
    s.slopes = s.slopes * (1.0 - 0.6 * current) + carried.xy * (0.42 * current);
    s.lace = mix(s.lace, 0.5 + 0.5 * carried.z, min(2.0 * current, 1.0));
    s.churn = current * (0.2 + 0.35 * carried.w);
#endif
#ifdef BOAT
    vec3 wake = corner_of(wake_map, (place - WAKE_WINDOW.xy) * WAKE_WINDOW.z, vec2(WAKE_USED)).rgb;
    s.slopes += wake.xy;
    s.churn += wake.z;
#endif
    return s;
}

// Between the two sides of a pixel's patch of water: the longer alone would blur the distance to glass.
#define FOOTPRINT(place) sqrt(max(length(dFdx(place)), 1e-9) * max(length(dFdx(place)), length(dFdy(place))) + 1e-18)
