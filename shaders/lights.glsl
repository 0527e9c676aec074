// Point and spot lights, as core/render/lights.c lists them.
#include "frame.glsl"

// What a candela per square metre shows as, once the eye is used to the dark.
const float NIGHT_EXPOSURE = 0.5;

struct Light {
    vec3 position, candela, direction;
    float range, cone_edge, cone_softness;
};

Light light_at(int index) {
    vec4 a = texelFetch(lights, 3 * index), b = texelFetch(lights, 3 * index + 1), c = texelFetch(lights, 3 * index + 2);
    return Light(a.xyz, b.xyz, c.xyz, a.w, b.w, c.w);
}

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
