in vec3 ray;

out vec4 result;

void main() {
    result = vec4(sky_along(ray), 1.0);
}
