in vec3 from_eye;
flat in vec3 base;

out vec4 result;

void main() {
    vec3 normal = unit(cross(dFdx(from_eye), dFdy(from_eye))); // Of the side that is seen.
    result = through_haze(base * light(normal, from_eye), gl_FragCoord.w);
}
