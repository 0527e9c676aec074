#version 450 core
#include "lights.glsl"
#include "tone_map.glsl"

in vec2 place;
flat in vec4 light_and_gain;
flat in float pool_range;
flat in float dither_phase;

out vec4 frag_color;

// What the lamp adds to level ground of a middling colour, as the display shows it.
vec3 pool(float squared) {
    const vec3 ALBEDO = vec3(0.14, 0.155, 0.1); // Of a street with grass beside it.
    float height = LAMP_HEIGHT * pool_range, reach = squared * square(POOL_RADIUS * pool_range) + square(height);
    float share = falloff(reach, pool_range) * height * inversesqrt(reach) * saturate(3.0 - 3.0 * squared);
    vec3 unlit = ALBEDO * (sky_light + direct_light * to_light.y), before = tone_map(unlit);
    return (tone_map(unlit + light_and_gain.rgb * (share * ALBEDO * NIGHT_EXPOSURE / PI)) - before) / (1.0 - before);
}

vec3 halo(float squared) {
    vec3 light = light_and_gain.rgb;
    return 1.0 - exp(-sqrt(light) * length(light) * (square(max(1.0 - squared, 0.0)) * 1.6 / (1.0 + 38.0 * squared)) * light_and_gain.a);
}

void main() {
    float squared = dot(place, place);
    vec3 color = pool_range > 0.0 ? pool(squared) * light_and_gain.a : halo(squared);
    // Rounded by chance, since the faint rims of many glows add up to much.
    color = floor(255.0 * color + 0.999 * fract(255.0 * dither() + dither_phase)) / 255.0;
    frag_color = vec4(color, color.r);
}
