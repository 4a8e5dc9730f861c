in vec3 ray;

out vec4 result;

void main() {
    float height = max(ray.y, 0.0) * inversesqrt(dot(ray, ray));
    result = vec4(mix(haze_color.rgb, sky_color.rgb, 1.4 * height / (height + 0.4)), 1.0);
}
