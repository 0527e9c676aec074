// The clear sky, and the haze that it lays over distant things.
#include "frame.glsl"

vec3 haze_color(vec3 direction) {
    float towards = dot(direction, to_sun) * 0.5 + 0.5;
    float wide = towards * towards * towards, narrow = wide * wide;
    narrow *= narrow;
    // The air that reddens a low sun has lost its blue on that side.
    return horizon / (1.0 + wide * sun_glow.r * vec3(0.0, 0.25, 1.7)) + sun_glow * (0.35 * wide + 0.9 * narrow * narrow);
}

vec3 clear_sky(vec3 direction) {
    float low = 1.0 - saturate(direction.y), band = low * low * low;
    float share = 0.22 * low + 0.43 * band + 0.35 * band * band * band * band;
    // Red keeps lower than green, so that a sunset passes to blue through yellow and not through mauve.
    return mix(zenith, haze_color(direction), share * vec3(0.35 + 0.65 * share, 0.8 + 0.2 * share, 1.0));
}

// How much of the light from `position` the air replaces with its own. The air thins with height.
float haze_share(vec3 position, float distance) {
    float from = max(eye_height, 0.0) / haze_height, to = max(eye_height + position.y, 0.0) / haze_height;
    float thickness = exp(-min(from, to)) / (1.0 + 0.7 * abs(to - from));
    // The terrain ends somewhere, so the haze is whole before that.
    float edge = smoothstep(0.6, 1.0, length(position.xz) / view_range);
    return 1.0 - exp(-haze * distance * thickness) * (1.0 - edge);
}

// Thin haze is bluer than the horizon, where the blue has been scattered out again.
vec3 through_haze(vec3 color, vec3 direction, float share) {
#ifdef FINE
    // Only whole haze has to match the sky behind it. The rest is the low air, at any height on a mountain.
    vec3 air = clear_sky(direction * vec3(1.0, mix(0.25, 1.0, share * share * share), 1.0));
#else
    vec3 air = haze_color(direction);
#endif
    return mix(color, mix(mix(air, zenith, 0.45), air, share), share);
}
