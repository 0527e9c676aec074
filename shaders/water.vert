#version 450 core

layout(location = 0) uniform mat4 view_projection;

layout(location = 0) in vec3 corner;
layout(location = 1) in uvec4 corner_material;

flat out float level;
flat out uvec4 material;

void main() {
    level = corner.y;
    material = corner_material;
    gl_Position = view_projection * vec4(corner, 1.0);
}
