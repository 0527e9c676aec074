// Point and spot lights, as core/render/frame/lights.c lists them.
#include "frame.glsl"

// What a candela per square metre shows as, once the eye is used to the dark.
const float NIGHT_EXPOSURE = 0.5;
// In a lamp's ranges: how high it is taken to be where the ground is not known, and how far out its pool then shows.
const float LAMP_HEIGHT = 0.3, POOL_RADIUS = 0.8;

struct Light {
    vec3 position, candela, direction;
    float range, cone_edge, cone_softness;
};

Light light_from(int texel) {
    vec4 a = texelFetch(lights, texel), b = texelFetch(lights, texel + 1), c = texelFetch(lights, texel + 2);
    return Light(a.xyz, b.xyz, c.xyz, a.w, b.w, c.w);
}

Light light_at(int index) { return light_from(3 * index); }

// How much of the lamps' light is worked out at a distance from the eye. Their glows draw the rest.
float lit_share(float distance) { return saturate(3.0 - 3.0 * distance / lit_range); }

// The inverse square, which a lamp's own size caps nearby and its range brings to nothing.
float falloff(float squared, float range) { return square(saturate(1.0 - square(squared / square(range)))) / (squared + 1.0); }

// The share of its light that a lamp sends towards `away`.
float beam(Light lamp, vec3 away) {
    return smoothstep(0.0, 1.0, (dot(away, lamp.direction) - lamp.cone_edge) * lamp.cone_softness);
}

// The share of a wide lamp's light that bounces from its pool to everything round it.
float bounce(Light lamp) { return lamp.cone_edge < 0.5 ? 0.08 : 0.0; }

// Where in `clusters` the list of the lamps that reach a pixel begins and ends.
ivec2 cluster_lights(vec2 pixel, vec3 position) {
    const ivec3 GRID = ivec3(32, 16, 44);
    int slice = (floatBitsToInt(dot(position, eye_forward)) >> 21) - (floatBitsToInt(4.0) >> 21);
    ivec3 cell = clamp(ivec3(pixel / screen * vec2(GRID.xy), slice), ivec3(0), GRID - 1);
    int cluster = (cell.z * GRID.y + cell.y) * GRID.x + cell.x;
    return ivec2(texelFetch(clusters, cluster).x, texelFetch(clusters, cluster + 1).x);
}
