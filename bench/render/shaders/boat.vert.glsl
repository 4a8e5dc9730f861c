layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;

layout(location = 0) uniform vec4 place;   // Relative to the eye, and the boat's length.
layout(location = 1) uniform vec4 heading; // Along x and z; then roll and pitch, in radians small enough to shear by.

out vec3 from_eye;
flat out vec3 base;

void main() {
    vec3 p = position + heading.z * vec3(0.0, -position.z, position.y) + heading.w * vec3(-position.y, position.x, 0.0);
    from_eye = place.xyz + place.w * vec3(p.x * heading.x - p.z * heading.y, p.y, p.x * heading.y + p.z * heading.x);
    base = color;
    gl_Position = project(from_eye);
}
