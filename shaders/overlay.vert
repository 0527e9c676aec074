#version 450 core
#include "frame.glsl"

layout(location = 0) in vec2 pixel;
layout(location = 1) in vec2 corner_texel;
layout(location = 2) in vec2 corner_edge;
layout(location = 3) in vec4 corner_color;

out vec2 texel, edge;
flat out vec4 color;

void main() {
    texel = corner_texel;
    edge = corner_edge;
    color = corner_color;
    gl_Position = vec4((pixel / frame_size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
