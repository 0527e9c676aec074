#version 450 core
// A scene that was drawn smaller than the host's framebuffer.
#include "frame.glsl"

out vec4 shown;

void main() { shown = textureLod(scene_color, gl_FragCoord.xy / frame_size, 0.0); }
