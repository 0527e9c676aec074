#version 450 core
#include "frame.glsl"

in vec2 texel, edge;
flat in vec4 color;

out vec4 frag_color;

void main() {
    float glyph = textureLod(mask, texel / vec2(textureSize(mask, 0)), 0.0).x;
    frag_color = vec4(color.rgb, color.a * (texel.x < -0.5 ? saturate(edge.y + 0.5 - abs(edge.x)) : pow(saturate(glyph), 0.8)));
}
