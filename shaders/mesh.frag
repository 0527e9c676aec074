#version 450 core
#define POINT in
#include "debug.glsl"
#include "mesh_point.glsl"
#include "shading.glsl"

#ifdef CUTOUT
// Mipmaps average thin leaves away, so the threshold falls with each level.
void cut_out() {
    vec2 place = point.uv * uintBitsToFloat(point.material.w);
    float alpha = texture(color_maps, vec3(place, float((point.material.z >> 8 & 4095u) - 1u))).a;
    if (alpha * (1.0 + 0.08 * textureQueryLod(color_maps, place).x) < 0.5) discard;
}
#endif

#if defined(DEPTH)

void main() {
#ifdef CUTOUT
    cut_out();
#endif
}

#elif defined(DEBUG)

out vec4 shown;

void main() {
    vec3 normal = normalize(gl_FrontFacing ? point.normal : -point.normal);
    bool is_paint = (point.flags & KIND_BITS) == KIND_MARKING;
    shown = debug_color(normal, is_paint ? vec3(1.0) : 0.75 * rainbow(float(point.flags >> 24) / 255.0));
}

#else

out vec4 shown;

// Traffic draws streaks along a road.
float wear(uint pattern, Map own) {
    bool is_worn = pattern == ASPHALT || pattern == DIRT || pattern == GRAVEL || pattern == CONCRETE;
    vec2 stretch = vec2(1.0 / 24.0, 1.0 / 1024.0);
    float noise = textureGrad(patterns, vec3(own.place * stretch, NOISE_LAYER), own.dx * stretch, own.dy * stretch).r;
    return is_worn && (point.flags & KIND_BITS) == KIND_SURFACE ? (noise - 0.5) * 0.5 : 0.0;
}

// Patterns with no direction lie in the world's own plan, so that they run on through joints and junctions.
Surface surface_of(uvec4 material, Map own, Map plan, bool lies_flat) {
    Surface surface = plain_surface(material);
    uint pattern = pattern_of(material);
    Map map = own;
    if (lies_flat && (pattern < PAVING || pattern > WOOD)) map = plan;
    vec4 detail = read_pattern(pattern, map, GRAIN, 0u);
#ifdef FINE
    detail += read_pattern(pattern, map, BROAD, 1u);
    detail.x += wear(pattern, own);
#endif
    // No two trees are the same green.
    detail.xy += surface.leafy * (unpackUnorm4x8(point.flags).zw - 0.5) * vec2(0.55, 0.7);
    add_detail(surface, detail, map);
#ifdef TEXTURED
    add_textures(surface, material, own);
#endif
    return surface;
}

void main() {
    vec3 normal = normalize(gl_FrontFacing ? point.normal : -point.normal);
    vec3 tangent = point.tangent.xyz * inversesqrt(dot(point.tangent.xyz, point.tangent.xyz) + 1e-12);
    vec3 bitangent = cross(point.normal, tangent) * point.tangent.w * inversesqrt(dot(point.normal, point.normal));
    Map own = make_map(point.uv, dFdx(point.uv), dFdy(point.uv), tangent, -bitangent);
    Map plan = make_map((eye_wrapped + point.position).xz, dFdx(point.position.xz), dFdy(point.position.xz),
                        vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0));
    bool lies_flat = (point.flags & KIND_BITS) != KIND_MODEL && normal.y > 0.6;

    Surface surface = surface_of(point.material, own, plan, lies_flat);
#ifdef BLEND
    surface = interlock(surface, surface_of(point.second_material, own, plan, lies_flat), point.amount);
#endif
#ifdef CUTOUT
    cut_out();
#endif
    shown = shade(surface, point.position, normal);
#if defined(MARKING)
    // The road's grain shows through its paint. Blending is of display values, which would dim a thin line too much.
    vec4 noise = read_map(patterns, plan, GRAIN, NOISE_LAYER);
    shown.a = surface.opacity * pow(saturate(point.amount), 0.7) * (1.0 - 0.35 * smoothstep(0.45, 0.85, noise.g));
#elif defined(TRANSLUCENT)
    float grazing = 1.0 - abs(dot(normal, normalize(point.position)));
    shown.a = mix(surface.opacity, 1.0, square(square(grazing)) * (1.0 - surface.roughness) * step(0.01, surface.opacity));
#endif
}

#endif
