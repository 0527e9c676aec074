#version 450 core

layout(location = 0) uniform mat4 view_projection;

layout(location = 0) in vec3 corner;
layout(location = 1) in uvec4 corner_factors;
// Metres a second along X and Z; and the share of foam, which is negative for level water.
layout(location = 2) in vec3 corner_current;

flat out float level;
flat out uvec4 factors;
flat out int is_river;
centroid out vec3 current;

void main() {
    level = corner.y;
    factors = corner_factors;
    is_river = int(corner_current.z >= 0.0);
    current = corner_current;
    gl_Position = view_projection * vec4(corner, 1.0);
}
