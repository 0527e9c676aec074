#version 450 core
#define IN_OR_OUT in
#if defined(LEAF_CARDS) || (defined(MARKING) && !defined(FINE))
#define MATTE
#endif
#include "debug.glsl"
#include "mesh_varyings.glsl"
#include "panes.glsl"
#include "shading.glsl"

#ifdef HAS_VARYINGS
#ifdef TRANSLUCENT
// All that is translucent is one draw, in which neither culling nor the winding of front faces can change.
bool faces_eye() { return gl_FrontFacing != ((varyings.flags & REFLECTED) != 0u); }
bool is_culled() { return !faces_eye() && (varyings.flags & KIND_BITS) != KIND_SHEET; }
#else
bool faces_eye() { return gl_FrontFacing; }
#endif

#ifdef MULTISAMPLE
// llvmpipe corrects a centroid for perspective by the depth at the pixel's centre. That scales all varyings alike, and
// so can move a large coordinate by a whole repeat. Dividing by one that should be 1 undoes it.
vec2 centroid_uv() { return varyings.uv / varyings.one; }
#else
vec2 centroid_uv() { return varyings.uv; }
#endif

// The texel whose alpha gives the surface its outline.
vec4 outline_texel() {
    Material material = varyings.material;
#ifdef LEAF_CARDS
    return texture(patterns, vec3(varyings.centre_uv * repeats_of(material), float(2u * pattern_of(material))), -0.5);
#else
    Lookup at = lookup_of(material, centroid_uv(), dFdx(varyings.centre_uv), dFdy(varyings.centre_uv), vec2(0.0));
    return color_layer_of(material) != 0u ? read_layer(color_maps, at, color_layer_of(material)) : vec4(1.0);
#endif
}

#ifndef DEPTH
vec3 facing_normal() { return unit_or(faces_eye() ? varyings.normal : -varyings.normal, vec3(0.0, 1.0, 0.0)); }
#endif
#endif

#if defined(CUTOUT) || defined(LEAF_CARDS)
// Keeps as many samples as the outline covers (alpha to coverage). It may discard, after which derivatives are undefined:
// so nothing that follows it may take one.
vec4 alpha_test() {
    vec4 texel = outline_texel();
    // Mipmaps average thin things away, so the threshold falls as a card shrinks on screen.
    // A mask that was asked for keeps its exact cutoff until a repeat is about 20 pixels wide.
    float footprint = length(fwidth(varyings.centre_uv * repeats_of(varyings.material)));
    float shrunk = saturate(is_binary(varyings.material) ? 16.0 * footprint - 1.0 : 8.0 * footprint);
    float threshold = cutoff_of(varyings.material) * mix(1.0, WBM_FAR_CUTOFF_SHARE, shrunk);
#if defined(LEAF_CARDS) && !defined(DEPTH)
    // A card that is seen from its edge would show as a streak.
    vec3 face = unit_or(cross(dFdx(varyings.centre_position), dFdy(varyings.centre_position)), vec3(0.0));
    texel.a *= saturate(4.0 * abs(dot(face, normalize(varyings.position))) - 0.35);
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
#if defined(TRANSLUCENT)
    // The prepass. Within a step or two of 1, nothing behind shows.
    if (outline_texel().a < 0.99 || is_culled()) discard;
#elif defined(HAS_VARYINGS)
    alpha_test();
#endif
}

#elif defined(DEBUG)

out vec4 frag_color;

void main() {
    bool is_paint = (varyings.flags & KIND_BITS) == KIND_MARKING;
    frag_color = debug_color(facing_normal(), is_paint ? vec3(1.0) : 0.75 * rainbow(float(varyings.flags >> 24) / 255.0));
}

#elif defined(LEAF_CARDS)

out vec4 frag_color;

// The normal is the crown's, and so the same from either side. Each leaf tilts it, whichever way its card lies.
void main() {
    vec4 twig = alpha_test() * 2.0 - 1.0;
    Surface surface = plain_surface(varyings.material);
    vec2 own = unpackUnorm4x8(varyings.flags).zw - 0.5;
    surface.albedo *= (1.0 + twig.x + 0.55 * own.x) * (1.0 + mix(own.y, twig.x, WBM_LEAF_WARMTH_SHARE) * vec3(WBM_LEAF_WARMTH));
    surface.slope = twig.yzy * vec3(1.0, 1.0, -0.6);
    surface.leafy = 1.0;
    frag_color = shade(surface, varyings.position, unit_or(varyings.normal, vec3(0.0, 1.0, 0.0)));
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
Surface surface_of(Material material, Mapping own, Mapping plan, bool lies_flat) {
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
    vec3 normal = facing_normal(), tangent = unit_or(varyings.tangent.xyz, vec3(0.0));
    vec3 bitangent = cross(faces_eye() ? normal : -normal, tangent) * varyings.tangent.w;
    vec3 position_dx = dFdx(varyings.centre_position), position_dy = dFdy(varyings.centre_position);
    Mapping own = make_mapping(centroid_uv(), dFdx(varyings.centre_uv), dFdy(varyings.centre_uv), tangent, -bitangent);
    Mapping plan = make_mapping((eye_wrapped + varyings.position).xz, position_dx.xz, position_dy.xz, vec3(1.0, 0.0, 0.0),
                                vec3(0.0, 0.0, 1.0));
    bool lies_flat = (varyings.flags & KIND_BITS) != KIND_MODEL && normal.y > 0.6;

#ifdef PANES
    Surface surface = pane_surface(varyings.material, own, varyings.position, position_dx, position_dy, normal, varyings.flags);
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
    vec4 noise = read_patterns(plan, GRAIN, NOISE_LAYER);
    frag_color.a = surface.opacity * pow(saturate(varyings.amount), 0.7) * (1.0 - 0.35 * smoothstep(0.45, 0.85, noise.g));
#elif defined(TRANSLUCENT)
    float grazing = 1.0 - abs(dot(normal, normalize(varyings.position)));
    frag_color.a = mix(surface.opacity, 1.0, square(square(grazing)) * (1.0 - surface.roughness) * step(0.01, surface.opacity));
    if (is_culled()) discard;
#endif
}

#endif
