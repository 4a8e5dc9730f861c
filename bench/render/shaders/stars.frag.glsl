in vec3 ray;
out vec4 result;

// At most one star in each cell of a grid over the directions, kept away from the cell's walls.
vec3 star_light(vec3 direction) {
    vec3 place = direction * 130.0, cell = floor(place);
    uvec3 bits = uvec3(ivec3(cell) + 256);
    uint hash = (bits.x | bits.y << 10 | bits.z << 20) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca77u;
    hash ^= hash >> 13;
    vec3 random = vec3(uvec3(hash, hash >> 8, hash >> 16) & 255u) / 255.0, offset = place - cell - 0.35 - 0.3 * random;
    float brightness = hash >> 24 < 14u ? max(1.0 - dot(offset, offset) * 9.0, 0.0) * (0.25 + random.x * random.x) : 0.0;
    return brightness * mix(vec3(1.0, 0.85, 0.7), vec3(0.75, 0.85, 1.0), random.y);
}

void main() {
    vec3 direction = normalize(ray), off_sun = direction - sun_direction.xyz;
    vec3 color = star_light(direction) + sun_color.rgb * (0.0007 / (dot(off_sun, off_sun) + 0.0002));
    result = through_space(min(color, 1.0), direction, 1e30);
}
