#version 450 core
#define IN_OR_OUT in
#ifndef FINE
#define MATTE
#endif
#include "debug.glsl"
#include "shading.glsl"
#include "terrain_varyings.glsl"

#ifdef DEPTH

void main() {}

#else

out vec4 frag_color;

vec3 ground_normal() {
    return normalize(vec3(varyings.normal.x, sqrt(max(1.0 - dot(varyings.normal, varyings.normal), 1e-6)), varyings.normal.y));
}

#if defined(DEBUG) || NUMBER == 0

void main() {
#ifdef DEBUG
    vec2 cell = varyings.cell_and_level.xy, inside = min(cell, 64.0 - cell) / max(fwidth(cell), 1e-6);
    float outline = view_mode == VIEW_WIREFRAME ? 1.0 : mix(0.25, 1.0, saturate(min(inside.x, inside.y) - 0.5));
    frag_color = debug_color(ground_normal(), rainbow(varyings.cell_and_level.z * 0.17) * outline);
    // Lines fade where they crowd, or the distance would be black.
    float foreshortened = abs(dot(ground_normal(), varyings.position)) / dot(varyings.position, varyings.position);
    if (as_lines) frag_color.a *= saturate(0.1 + 0.2 * cell_size * exp2(varyings.cell_and_level.z) * foreshortened / pixel_size);
#endif
}

#else

// The two materials that weigh most here, and the share of the second. The third's weight is taken from both, so a
// material has faded out by the time that it loses its place.
float heaviest(vec4 noise, out Material first, out Material second) {
    vec3 top = vec3(-1.0, -1.0, 0.0);
    first = second = ground_materials[0];
    for (int i = 0; i < 4 * NUMBER; i++) {
        float weight = varyings.weights[i / 4][i % 4] * noise[(i + i / 4) % 4];
        second = weight > top.x ? first : weight > top.y ? ground_materials[i] : second;
        first = weight > top.x ? ground_materials[i] : first;
        top = vec3(max(top.x, weight), max(top.y, min(top.x, weight)), max(top.z, min(top.y, weight)));
    }
    return saturate((top.y - top.z) / max(top.x + top.y - 2.0 * top.z, 1e-5));
}

// The ground as seen along one axis. On walls, v runs down.
Mapping map_along(int axis, vec3 place, vec3 dx, vec3 dy, vec3 normal) {
    vec3 u = axis == 0 ? vec3(0.0, 0.0, normal.x < 0.0 ? 1.0 : -1.0) : vec3(axis == 2 && normal.z < 0.0 ? -1.0 : 1.0, 0.0, 0.0);
    vec3 v = axis == 1 ? vec3(0.0, 0.0, 1.0) : vec3(0.0, -1.0, 0.0);
    mat2x3 onto = mat2x3(u, v);
    Mapping map = make_mapping(place * onto, dx * onto, dy * onto, u, v);
    map.origin = round(vec3(eye_whole) + eye_rest - eye_wrapped) * onto;
    return map;
}

#ifdef FINE

Surface surface_of(Material material, Mapping map, vec2 drift) {
    Surface surface = plain_surface(material);
    add_detail(surface, pattern_at(pattern_of(material), map, drift), map);
#ifdef TEXTURED
    add_textures(surface, material, map);
#endif
    return surface;
}

Surface ground_surface(vec3 place, vec3 normal) {
    vec3 dx = dFdx(varyings.centre_position), dy = dFdy(varyings.centre_position);
    vec3 centre = eye_wrapped + varyings.centre_position;
    vec2 sheared = centre.xz + centre.y * vec2(1.0, -1.0);
    vec4 fine = texture(patterns, vec3(sheared / 64.0, NOISE_LAYER));
    vec4 coarse = texture(patterns, vec3(sheared / 2048.0, NOISE_LAYER));
    vec2 drift = drift_at(place);
    Material first, second;
    float t = heaviest(exp2(3.0 * fine + 1.5 * coarse), first, second);

    // Each axis that the ground faces gives a map, so that cliffs are not stretched.
    vec3 shares = abs(normal) * vec3(1.0, 1.25, 1.0);
    shares = max(shares - max(shares.x, max(shares.y, shares.z)) + 0.12, 0.0);
    Surface sum = plain_surface(first);
    float total = 0.0;
    do {
        int axis = shares.y > 0.0 ? 1 : shares.x > 0.0 ? 0 : 2;
        float share = axis == 1 ? shares.y : axis == 0 ? shares.x : shares.z;
        shares *= vec3(notEqual(ivec3(0, 1, 2), ivec3(axis)));
        Mapping map = map_along(axis, place, dx, dy, normal);
        total += share;
        sum = mix_surfaces(sum, height_blend(surface_of(first, map, drift), surface_of(second, map, drift), t), share / total);
    } while (shares.x + shares.y + shares.z > 0.0);
    return sum;
}

#else

// Colours blend, but only the heaviest material shows its pattern, along the axis that the ground faces most.
Surface ground_surface(vec3 place, vec3 normal) {
    Material first, second;
    float t = heaviest(vec4(1.0), first, second);
    vec3 facing = abs(normal);
    int axis = facing.y * 1.25 > max(facing.x, facing.z) ? 1 : facing.x > facing.z ? 0 : 2;
    Mapping map = map_along(axis, place, dFdx(varyings.centre_position), dFdy(varyings.centre_position), normal);
    Surface a = plain_surface(first), b = plain_surface(second);
#ifdef TEXTURED
    add_textures(a, first, map);
    add_textures(b, second, map);
#endif
    Surface surface = height_blend(a, b, t);
    add_detail(surface, pattern_at(pattern_of(first), map, vec2(0.0)), map);
    return surface;
}

#endif

void main() {
    vec3 normal = ground_normal();
    frag_color = shade(ground_surface(eye_wrapped + varyings.position, normal), varyings.position, normal);
}

#endif
#endif
