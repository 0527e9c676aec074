// What keeps the sun and the sky from a place.
#include "frame.glsl"

const float ROOF_LAYER = 0.0, GROUND_LAYER = 1.0, FIRST_CASCADE_LAYER = 2.0;

// It may follow a discard, so it takes no derivatives. GLSL has no textureLod for this kind of sampler.
float compare(vec2 place, float layer, float depth) {
    return textureGrad(shadow_maps, vec4(place, layer, depth), vec2(0.0), vec2(0.0));
}

// A tent over three by three texels, from four bilinear reads.
float compare_pcf(vec2 place, float layer, float depth) {
#ifdef FINE
    vec2 texel = place * shadow_size + 0.5, within = fract(texel), base = floor(texel) - 0.5;
    vec2 first = 3.0 - 2.0 * within, second = 1.0 + 2.0 * within;
    vec2 a = (base + (2.0 - within) / first - 1.0) / shadow_size, b = (base + within / second + 1.0) / shadow_size;
    return (first.y * (first.x * compare(a, layer, depth) + second.x * compare(vec2(b.x, a.y), layer, depth)) +
            second.y * (first.x * compare(vec2(a.x, b.y), layer, depth) + second.x * compare(b, layer, depth))) / 16.0;
#else
    return compare(place, layer, depth);
#endif
}

// How far out of a cascade's middle a place is: 1 at its edge.
float eccentricity(vec3 along_sun, vec4 cascade) {
    vec3 off = abs(along_sun - cascade.xyz) * cascade.w;
    return max(off.x, max(off.y, off.z));
}

float sunlit_share(vec3 position, vec3 normal) {
    mat3 axes = mat3(sun_x, sun_y, sun_z);
    vec3 along_sun = position * axes;
    vec4 cascade = cascades[3];
    float layer = cascade_count - 1.0, beyond = smoothstep(0.85, 0.99, eccentricity(along_sun, cascade));
#ifdef FINE
    for (int i = 2; i >= 0; i--) {
        bool inside = float(i) < cascade_count - 1.0 && eccentricity(along_sun, cascades[i]) < 0.98;
        beyond = inside ? 0.0 : beyond;
        cascade = inside ? cascades[i] : cascade;
        layer = inside ? float(i) : layer;
    }
#endif
    // Read a little off the surface, or it would shade itself wherever a texel cuts through it.
    vec3 lift = (normal * axes * 1.2 + vec3(0.0, 0.0, 0.8)) / shadow_size;
    vec3 place = (along_sun - cascade.xyz) * (0.5 * cascade.w) + 0.5 + lift;
    return max(compare_pcf(place.xy, FIRST_CASCADE_LAYER + layer, place.z), beyond);
}

// Clouds dapple the distance. Nearby, where they would only dim what the camera looks at, they do not.
float under_open_sky(vec3 position) {
#ifdef FINE
    vec3 place = eye_wrapped + position;
    float depth = textureLod(patterns, vec3(place.xz / 4096.0, WEATHER_LAYER), 1.0).r - mix(0.8, 0.2, clouds);
    return 1.0 - 0.75 * smoothstep(-0.03, 0.1, depth) * smoothstep(250.0, 700.0, length(position.xz)) * saturate(8.0 * clouds);
#else
    return 1.0;
#endif
}

// How far a place is under a roof, and how far inside a tunnel, each from 0 to 1.
vec2 sky_occlusion(vec3 position, vec3 normal) {
#ifdef SKY_OCCLUSION
    vec3 off = position + normal * 0.7;
    off = vec3(off.x, -off.z, off.y) - overhead.xyz;
    vec2 place = off.xy * (0.5 * overhead.w) + 0.5;
    float depth = (off.z - 0.9 * max(-normal.y, 0.0) + 0.3) * 0.5 / overhead_depth + 0.5;
    float roofed = 1.0 - compare_pcf(place, ROOF_LAYER, depth), buried = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 around = vec2(i == 0 ? 1 : i == 1 ? -1 : 0, i == 2 ? 1 : i == 3 ? -1 : 0) * (4.0 * overhead.w);
        buried += 0.25 - 0.25 * compare(place + around, GROUND_LAYER, depth + 1.5 / overhead_depth);
    }
    // With ground well above it on all sides, it is in a tunnel even where the roof's map misses the foot of a wall.
    roofed = max(roofed, smoothstep(0.8, 1.0, buried) * (1.0 - compare(place, GROUND_LAYER, depth + 1.5 / overhead_depth)));
    return vec2(1.0, buried) * roofed * (1.0 - smoothstep(0.9, 1.0, max(abs(off.x), abs(off.y)) * overhead.w));
#else
    return vec2(0.0);
#endif
}
