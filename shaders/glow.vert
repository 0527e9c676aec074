#version 450 core
// Two quads for each lamp. One is a halo, which shows the lamp from far off. The other lies level under it, and stands
// for its pool of light past `lit_range`. With a NUMBER of 1 the lamps are those that stay on the GPU.
#include "atmosphere.glsl"
#include "lights.glsl"

layout(location = 0) uniform mat4 view_projection;

out vec2 place;
flat out vec4 light_and_gain;
flat out float pool_range; // 0 in a halo.
flat out float dither_phase;

Light lamp_at(int index) {
#if NUMBER == 1
    Light lamp = light_from(4 * index);
    lamp.position += vec3(ivec3(texelFetch(lights, 4 * index + 3).xyz) - eye_whole) - eye_rest;
    return lamp;
#else
    return light_at(index);
#endif
}

vec3 place_halo(Light lamp, vec2 corner, float distance, float clear) {
    // Candela, and metres: from the first distance to the second, a halo comes to count as its brightness over a street
    // lamp's. So a town that is far off looks the same whether it has all its lamps, or fewer and brighter ones.
    const float LEAST_PIXELS = 5.0, STREET_LAMP = 900.0, SUMS_FROM = 2000.0, SUMS_BY = 4500.0;
    float brightest = max(lamp.candela.r, max(lamp.candela.g, lamp.candela.b));
    vec3 direction = lamp.position / distance;
    // Seen from outside its beam, a lamp is a spark; a narrow one, not even that.
    float seen = max(beam(lamp, -direction), 0.3 * saturate(dot(-direction, lamp.direction) - lamp.cone_edge + 1.0));
    seen = max(seen, 4.0 * bounce(lamp));
    float summed = saturate((distance - SUMS_FROM) / (SUMS_BY - SUMS_FROM)), counted = mix(brightest, STREET_LAMP, summed);
    float size = clamp(0.085 * sqrt(counted * seen), 0.05, 2.2), drawn = max(size, LEAST_PIXELS * pixel_size * distance);
    float faded = pow(saturate(size / drawn), 0.3) * clear * saturate(distance - 1.0);
    light_and_gain.rgb = lamp.candela / max(brightest, 1e-6) * pow(saturate(seen), 0.25) * faded * (lamps_on > 0.0 ? lamps_on : 0.6);
    // Halos that pile up would burn to white. So they keep more of their colour, and are fainter towards the horizon.
    light_and_gain.rgb *= mix(vec3(1.0), lamp.candela / max(brightest, 1e-6), summed);
    float far_gain = 3.2 * sqrt(abs(direction.y) + 0.003) * min(SUMS_BY / distance, 1.0);
    light_and_gain.a = brightest / max(counted, 1e-6) * mix(1.0, far_gain, summed);

    // Drawn nearer than it is, or the lamp's own housing would cut it.
    float nearer = max(1.0 - (0.6 + 0.004 * distance) / distance, 0.3);
    return (lamp.position + (eye_right * corner.x + eye_up * corner.y) * drawn) * nearer;
}

// It floats halfway down to the ground, so that a slope does not cut it. One that is under a few pixels fades away.
vec3 place_pool(Light lamp, vec2 corner, float distance, float clear) {
    const float LEAST_PIXELS = 1.5;
    float radius = POOL_RADIUS * lamp.range, pixels = radius / (pixel_size * distance);
    pool_range = lamp.range;
    light_and_gain.rgb = lamp.candela * (beam(lamp, vec3(0.0, -1.0, 0.0)) * lamps_on * clear);
    light_and_gain.a = (1.0 - lit_share(distance)) * saturate(pixels / LEAST_PIXELS - 1.0);
    if (light_and_gain.a == 0.0) radius = 0.0;
    return lamp.position + vec3(corner.x * radius, -0.5 * LAMP_HEIGHT * lamp.range, corner.y * radius);
}

void main() {
    Light lamp = lamp_at(gl_VertexID / 12);
    int corner = gl_VertexID % 6 / 3 + gl_VertexID % 3;
    place = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
    pool_range = 0.0;
    dither_phase = fract(0.618034 * float(gl_VertexID / 12 % 1024));
    float distance = max(length(lamp.position), 1e-3), clear = 1.0 - haze_share(lamp.position, distance);
    vec3 position = gl_VertexID % 12 < 6 ? place_halo(lamp, place, distance, clear) : place_pool(lamp, place, distance, clear);
    gl_Position = view_projection * vec4(position, 1.0);
}
