// The surface from above: the bed through it, the shore and sky in it, and glints and foam on it.

in vec3 from_eye;

out vec4 result;

// A highlight that falls to a quarter where the squared sine of the angle to the mirror's normal is 1 / sharpness.
float highlight(vec3 normal, vec3 view, vec3 to_light, float sharpness) {
    vec3 between = to_light - view;
    float cosine = dot(normal, between), spread = 1.0 + sharpness * (1.0 - cosine * cosine / (dot(between, between) + 1e-9));
    return 1.0 / (spread * spread);
}

// `open_sky` is the share of the mirrored ray that no shore stops.
vec3 glints(vec3 normal, vec3 view, float sharpness, float open_sky) {
    float sun = highlight(normal, view, sun_direction.xyz, sharpness) * clamp(20.0 * sun_direction.y, 0.0, 1.0);
    vec3 sum = sun_color.rgb * (3.0 * sun * open_sky * sunlight(vec3(0.0, 1.0, 0.0), from_eye));
#ifdef LAMPS
    // A lamp's image is seen from much further than the lamp lights anything.
    for (int i = 0; i < LAMPS; i++) {
        vec3 way = lamps[i][0].xyz - from_eye;
        float distance2 = dot(way, way), fading = 1.0 / (1.0 + distance2 * lamps[i][0].w);
        way *= inversesqrt(distance2 + 1e-12);
        float spot = clamp(lamps[i][2].w - dot(way, lamps[i][2].xyz), 0.0, 1.0);
        sum += lamps[i][1].rgb * (highlight(normal, view, way, sharpness) * spot * fading * step(0.0, way.y));
    }
#endif
    return sum;
}

void main() {
    float footprint = FOOTPRINT(from_eye.xz), nearness = gl_FragCoord.w, distance = length(from_eye);
    water_state s = water_at(from_eye.xz, footprint);
    vec3 view = from_eye / distance, normal = normalize(vec3(-s.slopes.x, 1.0, -s.slopes.y));
    // The slopes, to the right of the view and away from the eye.
    vec2 right = unit(screen_right.xyz).xz, tilt = vec2(dot(s.slopes, right), dot(s.slopes, vec2(right.y, -right.x)));
    float focal = 0.5 * inversesqrt(dot(screen_up.xyz, screen_up.xyz)); // Picture heights in a radian.

    // Refraction shifts the bed by more where it is deeper, but never brings in what stands before the water.
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float beyond = max(nearness / max(nearness_at(pixel), 1e-4 * nearness) - 1.0, 0.0); // Over the distance to here.
    float depth = -beyond * from_eye.y;
    ivec2 bent = pixel_at(gl_FragCoord.xy + tilt * (min(beyond * distance, 1.5 * WAVE_LENGTH) * nearness * focal * PICTURE.y * 0.6));
    float bent_beyond = nearness / max(nearness_at(bent), 1e-4 * nearness) - 1.0;
    vec3 bed = texelFetch(picture_colors, bent_beyond > 0.0 ? bent : pixel, 0).rgb;
    // Light goes down to the bed and comes back, more steeply than the straight view does.
    float path = (bent_beyond > 0.0 ? bent_beyond : beyond) * (0.35 * distance - 0.65 * from_eye.y);
    float clear = exp2(-path * MURK), clear2 = clear * clear;
    vec3 lit = light(normal, from_eye), body = mix(DEEP, SHALLOW, 0.7 * clear) * lit * (1.0 - clear);
    body *= 1.0 - 0.9 * dot(s.slopes, sun_direction.xz); // More light enters the slopes that face the sun.
    vec3 through = mix(SHALLOW, vec3(1.0), clear2) * clear;

    float rise = abs(reflect(view, normal).y), grazing = 1.0 - clamp(-dot(view, normal), 0.0, 1.0);
    vec3 sky = mix(haze_color.rgb, sky_color.rgb, 1.4 * rise / (rise + 0.4));
    vec2 shift = tilt * focal * vec2(0.3 * view.y, 0.12 - 1.2 * view.y) * min(0.3 + depth / WAVE_LENGTH, 1.0);
    vec4 mirrored = corner_of(mirror_map, gl_FragCoord.xy * PICTURE.zw - shift, MIRROR_USED);
    // Fresnel's share, by Schlick's formula with a lower power, since these colours have a gamma.
    float wet = min(depth * 25.0 / WAVE_LENGTH, 1.0), fresnel = (0.06 + 0.8 * grazing * grazing * grazing) * wet;
    // Waves too small to see spread the glints.
    vec3 shine = glints(normal, view, 900.0 / (1.0 + 6.0 * footprint / WAVE_LENGTH), 1.0 - mirrored.a) * (0.15 * wet + fresnel);

    float edge = max(1.0 - depth / max(FOAM_DEPTH * (0.5 + s.lap), 1e-9), 0.0);
    float froth = min((FOAM_DEPTH > 0.0 ? max(0.62 * edge, 0.42 * s.lap) : 0.0) + s.churn, 1.0);
    float foam = smoothstep(0.0, 0.5, s.lace + 1.25 * froth - 1.0) * min(4.0 * froth, 0.85) * wet;

    // What comes from the picture is hazy already, so its haze is taken off before the whole gets its own.
    vec3 haze_alone = through_haze(vec3(0.0), nearness).rgb;
    vec3 own = mix(mix(body, sky * (1.0 - mirrored.a), fresnel) + shine, 0.95 * lit, foam);
    vec3 copied = mix(through * (bed - haze_alone), mirrored.rgb - mirrored.a * haze_alone, fresnel) * (1.0 - foam);
    result = vec4(through_haze(own, nearness).rgb + copied, 1.0);
}
