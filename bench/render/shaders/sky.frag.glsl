in vec3 ray;

out vec4 result;

void main() {
    float height = max(ray.y, 0.0) * inversesqrt(dot(ray, ray));
    result = vec4(sqrt(mix(haze_color.rgb, sky_color.rgb, 1.25 * height / (height + 0.25))), 1.0);
}
