#version 450 core
// What is bright enough to bleed into its surroundings, at a quarter of the size. present.frag spreads it.
#include "frame.glsl"

out vec4 bright;

void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 pixel = floor(gl_FragCoord.xy) * 4.0 + 1.0 + 2.0 * vec2(i & 1, i >> 1);
        vec3 shown = textureLod(scene_color, pixel / screen, 0.0).rgb;
        sum += shown * shown * smoothstep(0.3, 0.8, max(shown.r, shown.g));
    }
    bright = vec4(sum / 4.0, 1.0);
}
