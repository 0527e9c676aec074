// What the extension's shaders share. stream/resources/materials.c gives a material as three vectors:
//   color:   sRGB, and opacity
//   factors: repeats per metre along u and v, roughness and metalness
//   glow:    sRGB, and the flags below
const int LIES_IN_PLAN = 1;
const int HAS_BROAD = 2;
const int IS_LEAFY = 4;
const int IS_CARD = 8;
const int IS_BINARY = 16;
const int IGNORES_ALPHA = 32;
const int WRAP_U_SHIFT = 6;
const int WRAP_V_SHIFT = 8;
// Repeats per metre of a pattern's broad layer.
const float BROAD = 0.01953125;

// From 0 by day to 1 at night.
global uniform float wayberm_lamps;

vec3 to_linear(vec3 c) {
    return c * (c * (c * 0.305306 + 0.682171) + 0.012523);
}

// The Compatibility renderer takes its colours in sRGB.
vec3 for_renderer(vec3 light) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    return max(1.055 * pow(max(light, vec3(0.0)), vec3(0.416667)) - 0.055, vec3(0.0));
#else
    return light;
#endif
}

// What glows is brighter to an eye that is used to the dark.
float glow_strength() {
    return mix(0.35, 2.2, wayberm_lamps);
}

vec3 random_at(vec3 place) {
    uvec3 bits = uvec3(ivec3(floor(place))) * 1664525u + 1013904223u;
    bits += bits.yzx * bits.zxy;
    bits ^= bits >> 16u;
    bits += bits.yzx * bits.zxy;
    return vec3(bits >> 8u) / 16777216.0;
}

float wrapped(float place, int wrap) {
    return wrap == 0 ? place : clamp(wrap == 1 ? place : 1.0 - abs(mod(place, 2.0) - 1.0), 0.002, 0.998);
}

// Where a material's maps are read, from a place in metres.
vec2 map_place(vec2 metres, vec4 own_factors, int flags) {
    vec2 place = metres * own_factors.xy;
    return vec2(wrapped(place.x, (flags >> WRAP_U_SHIFT) & 3), wrapped(place.y, (flags >> WRAP_V_SHIFT) & 3));
}

// Slides the broad layer about, which hides its repeats.
vec2 drifted(vec2 plan) {
    vec2 turn = plan * 0.001534;
    return plan + 9.0 * sin(turn.yx * 17.0 + turn * vec2(6.0, -9.0)) + 22.0 * sin(turn.yx * 5.0 + turn * vec2(-3.0, 4.0));
}

// The broad layer is half of white on average. From so far off that many repeats are in sight, it fades.
vec3 broad_factor(vec3 texel, vec2 dx, vec2 dy) {
    return mix(vec3(1.0), 2.0 * to_linear(texel), 0.2 + 0.8 / (1.0 + 4.0 * min(dot(dx, dx), dot(dy, dy))));
}

// The directions, in the model's space, of a map's right and up as the ground is seen from above.
const vec3 PLAN_RIGHT = vec3(1.0, 0.0, 0.0);
const vec3 PLAN_UP = vec3(0.0, 0.0, -1.0);
