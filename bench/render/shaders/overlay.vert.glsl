layout(location = 0) in vec2 position; // Pixels from the top left corner.
layout(location = 1) in vec4 color;
layout(location = 0) uniform vec2 pixel_size;
flat out vec4 paint;

void main() {
    paint = color;
    gl_Position = vec4(position * pixel_size + vec2(-1.0, 1.0), 0.5, 1.0);
}
