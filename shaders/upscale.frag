#version 450 core
// A scene that was drawn smaller than the host's framebuffer.
#include "frame.glsl"

out vec4 frag_color;

void main() { frag_color = textureLod(scene_color, gl_FragCoord.xy / frame_size, 0.0); }
