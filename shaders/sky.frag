#version 450 core
#include "tone_map.glsl"
#include "sky.glsl"

out vec4 frag_color;

void main() {
    vec3 direction = normalize(ray_through(gl_FragCoord.xy * fragment_size));
    // Where a world has no terrain, a floor of darker haze says which way is down.
    vec3 color = whole_sky(direction, 1.0) * mix(1.0, 0.45, smoothstep(0.0, 0.5, -direction.y - eye_height / view_range));
    frag_color = vec4(tone_map(color) + dither(), 0.0);
}
