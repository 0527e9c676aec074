#version 450 core

layout(location = 0) uniform mat4 view_projection;

layout(location = 0) in vec3 corner;
layout(location = 1) in uvec4 corner_factors;

flat out float level;
flat out uvec4 factors;

void main() {
    level = corner.y;
    factors = corner_factors;
    gl_Position = view_projection * vec4(corner, 1.0);
}
