#version 450 core
// One triangle over the whole viewport, infinitely far away.

void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0.0, 1.0); }
