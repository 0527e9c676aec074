#version 450 core
#define IN_OR_OUT in
#if defined(LEAF_CARDS) || (defined(MARKING) && !defined(FINE))
#define MATTE
#endif
#include "debug.glsl"
#include "mesh_varyings.glsl"
#include "panes.glsl"
#include "shading.glsl"

#if defined(CUTOUT) || defined(LEAF_CARDS)
// Reads the texture or the pattern that gives a card its outline, and keeps as many samples as that covers.
vec4 alpha_test() {
    vec2 place = varyings.uv * uintBitsToFloat(varyings.material.w);
#ifdef LEAF_CARDS
    vec4 texel = texture(patterns, vec3(place, float(2u * pattern_of(varyings.material))), -0.5);
#else
    vec4 texel = texture(color_maps, vec3(place, float(color_layer_of(varyings.material) - 1u)));
#endif
    // Mipmaps average thin things away, so the threshold falls as a card shrinks on screen.
    float threshold = mix(0.5, 0.3, saturate(8.0 * length(fwidth(place))));
#if defined(LEAF_CARDS) && !defined(DEPTH)
    // A card that is seen from its edge would show as a streak.
    vec3 face = cross(dFdx(varyings.position), dFdy(varyings.position));
    texel.a *= saturate(4.0 * abs(dot(normalize(face), normalize(varyings.position))) - 0.35);
#endif
#if defined(FINE) && !defined(DEPTH)
    int covered = int(saturate((texel.a - threshold) / max(fwidth(texel.a), 1e-3) + 0.5) * samples + 0.5);
    gl_SampleMask[0] = (1 << covered) - 1;
    if (covered == 0) discard;
#else
    if (texel.a < threshold) discard;
#endif
    return texel;
}
#endif

#if defined(DEPTH)

void main() {
#ifdef HAS_VARYINGS
    alpha_test();
#endif
}

#elif defined(DEBUG)

out vec4 frag_color;

void main() {
    vec3 normal = normalize(gl_FrontFacing ? varyings.normal : -varyings.normal);
    bool is_paint = (varyings.flags & KIND_BITS) == KIND_MARKING;
    frag_color = debug_color(normal, is_paint ? vec3(1.0) : 0.75 * rainbow(float(varyings.flags >> 24) / 255.0));
}

#elif defined(LEAF_CARDS)

out vec4 frag_color;

// The normal is the crown's, and so the same from either side. Each leaf tilts it, whichever way its card lies.
void main() {
    vec4 twig = alpha_test() * 2.0 - 1.0;
    Surface surface = plain_surface(varyings.material);
    vec2 own = unpackUnorm4x8(varyings.flags).zw - 0.5;
    surface.albedo *= (1.0 + twig.x + 0.55 * own.x) * (1.0 + (0.3 * twig.x + 0.7 * own.y) * vec3(0.6, 0.1, -0.35));
    surface.slope = twig.yzy * vec3(1.0, 1.0, -0.6);
    surface.leafy = 1.0;
    frag_color = shade(surface, varyings.position, normalize(varyings.normal));
}

#else

out vec4 frag_color;

// Traffic draws streaks along a road.
float wear(uint pattern, Mapping own) {
    bool is_worn = pattern == ASPHALT || pattern == DIRT || pattern == GRAVEL || pattern == CONCRETE;
    vec2 stretch = vec2(1.0 / 24.0, 1.0 / 1024.0);
    float noise = textureGrad(patterns, vec3(own.place * stretch, NOISE_LAYER), own.dx * stretch, own.dy * stretch).r;
    return is_worn && (varyings.flags & KIND_BITS) == KIND_SURFACE ? (noise - 0.5) * 0.5 : 0.0;
}

// Patterns with no direction lie in the world's own plan, so that they run on through joints and junctions.
Surface surface_of(uvec4 material, Mapping own, Mapping plan, bool lies_flat) {
    Surface surface = plain_surface(material);
    uint pattern = pattern_of(material);
    Mapping map = own;
    bool in_plan = lies_flat && (pattern < PAVING || pattern == FOLIAGE);
    if (in_plan) map = plan;
#ifdef FINE
    vec4 detail = pattern_at(pattern, map, drift_at(eye_wrapped + varyings.position) * float(in_plan));
    detail.x += wear(pattern, own);
#else
    vec4 detail = read_pattern(pattern, map, GRAIN, 0u);
#endif
    // No two trees are the same green.
    detail.xy += surface.leafy * (unpackUnorm4x8(varyings.flags).zw - 0.5) * vec2(0.55, 0.7);
    add_detail(surface, detail, map);
#ifdef TEXTURED
    add_textures(surface, material, own);
#endif
    return surface;
}

void main() {
    vec3 normal = normalize(gl_FrontFacing ? varyings.normal : -varyings.normal);
    vec3 tangent = varyings.tangent.xyz * inversesqrt(dot(varyings.tangent.xyz, varyings.tangent.xyz) + 1e-12);
    vec3 bitangent = cross(varyings.normal, tangent) * varyings.tangent.w * inversesqrt(dot(varyings.normal, varyings.normal));
    Mapping own = make_mapping(varyings.uv, dFdx(varyings.uv), dFdy(varyings.uv), tangent, -bitangent);
    Mapping plan = make_mapping((eye_wrapped + varyings.position).xz, dFdx(varyings.position.xz), dFdy(varyings.position.xz),
                        vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0));
    bool lies_flat = (varyings.flags & KIND_BITS) != KIND_MODEL && normal.y > 0.6;

#ifdef PANES
    Surface surface = pane_surface(varyings.material, own, varyings.position, normal, varyings.flags);
#else
    Surface surface = surface_of(varyings.material, own, plan, lies_flat);
#endif
#ifdef BLEND
    surface = height_blend(surface, surface_of(varyings.second_material, own, plan, lies_flat), varyings.amount);
#endif
#ifdef CUTOUT
    alpha_test();
#endif
    frag_color = shade(surface, varyings.position, normal);
#if defined(MARKING)
    // The road's grain shows through its paint. Blending is of display values, which would dim a thin line too much.
    vec4 noise = read_map(patterns, plan, GRAIN, NOISE_LAYER);
    frag_color.a = surface.opacity * pow(saturate(varyings.amount), 0.7) * (1.0 - 0.35 * smoothstep(0.45, 0.85, noise.g));
#elif defined(TRANSLUCENT)
    float grazing = 1.0 - abs(dot(normal, normalize(varyings.position)));
    frag_color.a = mix(surface.opacity, 1.0, square(square(grazing)) * (1.0 - surface.roughness) * step(0.01, surface.opacity));
#endif
}

#endif
