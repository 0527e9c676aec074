#version 450 core
#define POINT in
#if defined(TWIGS) || (defined(MARKING) && !defined(FINE))
#define MATTE
#endif
#include "debug.glsl"
#include "mesh_point.glsl"
#include "panes.glsl"
#include "shading.glsl"

#if defined(CUTOUT) || defined(TWIGS)
// Reads the texture or the pattern that gives a card its outline, and keeps as many samples as that covers.
vec4 cut_out() {
    vec2 place = point.uv * uintBitsToFloat(point.material.w);
#ifdef TWIGS
    vec4 texel = texture(patterns, vec3(place, float(2u * pattern_of(point.material))), -0.5);
#else
    vec4 texel = texture(color_maps, vec3(place, float(color_layer_of(point.material) - 1u)));
#endif
    // Mipmaps average thin things away, so the threshold falls as a card shrinks on screen.
    float threshold = mix(0.5, 0.3, saturate(8.0 * length(fwidth(place))));
#if defined(TWIGS) && !defined(DEPTH)
    // A card that is seen from its edge would show as a streak.
    vec3 face = cross(dFdx(point.position), dFdy(point.position));
    texel.a *= saturate(4.0 * abs(dot(normalize(face), normalize(point.position))) - 0.35);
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
#ifdef HAS_POINT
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

#elif defined(TWIGS)

out vec4 shown;

// The normal is the crown's, and so the same from either side. Each leaf tilts it, whichever way its card lies.
void main() {
    vec4 twig = cut_out() * 2.0 - 1.0;
    Surface surface = plain_surface(point.material);
    vec2 own = unpackUnorm4x8(point.flags).zw - 0.5;
    surface.albedo *= (1.0 + twig.x + 0.55 * own.x) * (1.0 + (0.3 * twig.x + 0.7 * own.y) * vec3(0.6, 0.1, -0.35));
    surface.slope = twig.yzy * vec3(1.0, 1.0, -0.6);
    surface.leafy = 1.0;
    shown = shade(surface, point.position, normalize(point.normal));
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
    bool in_plan = lies_flat && (pattern < PAVING || pattern == FOLIAGE);
    if (in_plan) map = plan;
#ifdef FINE
    vec4 detail = pattern_at(pattern, map, drift_at(eye_wrapped + point.position) * float(in_plan));
    detail.x += wear(pattern, own);
#else
    vec4 detail = read_pattern(pattern, map, GRAIN, 0u);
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

#ifdef PANES
    Surface surface = pane_surface(point.material, own, point.position, normal, point.flags);
#else
    Surface surface = surface_of(point.material, own, plan, lies_flat);
#endif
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
