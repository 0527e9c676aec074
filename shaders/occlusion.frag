#version 450 core
// Screen-space ambient occlusion: how much of the sky the surroundings leave to each pixel, judged by the depths
// near it. Each pixel of a 4 by 4 block looks along a spiral of its own, and present.frag averages them.
#include "frame.glsl"

out float open;

const int TAPS = 10;

vec3 position_at(vec2 pixel) {
    return ray_through(floor(pixel) + 0.5) * distance_ahead(depth_at(ivec2(clamp(pixel, vec2(0.0), screen - 1.0))));
}

// Of the steps to the neighbours on either side, the shorter is the one that stays on this surface.
vec3 step_along(vec3 here, vec2 pixels) {
    vec3 after = position_at(gl_FragCoord.xy + pixels) - here, before = here - position_at(gl_FragCoord.xy - pixels);
    return abs(dot(after, eye_forward)) < abs(dot(before, eye_forward)) ? after : before;
}

void main() {
    vec3 here = position_at(gl_FragCoord.xy);
    float ahead = dot(here, eye_forward);
    vec3 normal = unit_or(cross(step_along(here, vec2(1.0, 0.0)), step_along(here, vec2(0.0, 1.0))), -eye_forward);
    // A pace wide nearby, and wider further off: there it darkens woods and gullies.
    float radius = 0.7 + 0.022 * ahead, pixels = min(radius / (ahead * pixel_size), 0.1 * screen.y);
    ivec2 block = ivec2(gl_FragCoord.xy) & 3;
    float turn = float((block.x * 5 + block.y * 4 * 3 + block.y * 2) & 15) / 16.0, hidden = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float angle = 2.0 * PI * turn + 2.39996 * float(i), out_by = (float(i) + fract(turn * 7.0)) / float(TAPS);
        vec3 other = position_at(gl_FragCoord.xy + vec2(cos(angle), sin(angle)) * (1.5 + out_by * pixels)) - here;
        float squared = dot(other, other);
        hidden += saturate(dot(other, normal) * inversesqrt(squared + 1e-6) - 0.12) * saturate(1.5 - squared / square(radius) * 0.5);
    }
    open = ahead < view_range ? saturate(1.0 - hidden * 2.6 / float(TAPS)) : 1.0;
}
