// Materials as core/render/gpu/material.c packs them, and the surface that one makes at a place.
#include "frame.glsl"
#include "pattern/look.h"

// As in wbm_pattern.
const uint ASPHALT = 1u, DIRT = 2u, CONCRETE = 5u, GRAVEL = 6u, PAVING = 9u, FOLIAGE = 12u, WINDOW = 15u, FACADE = 18u;
// As in wbm_wrap.
const uint WRAP_REPEAT = 0u, WRAP_CLAMP = 1u, WRAP_MIRROR = 2u;

struct Surface {
    vec3 albedo, emissive;
    vec3 slope; // Of its relief: the way that it rises, and how steeply.
    float relief; // From -1 in hollows to 1 on bumps.
    float roughness, metallic, opacity;
    float leafy; // Light passes through it.
};

// A flat map laid on a surface: coordinates in metres, their change from pixel to pixel, and the ways that they rise.
struct Mapping {
    vec2 place, dx, dy;
    vec3 u, v;
    vec2 origin; // What was taken from `place` to keep it small. It matters only to a texture that does not repeat.
};

// Within 0.002 of sRGB's own curve.
vec3 to_linear(vec3 c) { return c * (c * (c * 0.305306 + 0.682171) + 0.012523); }

uint pattern_of(Material material) { return material.factors.z & 31u; }
// Its alpha is 0 or 1, by the cutoff.
bool is_binary(Material material) { return (material.factors.z & 1024u) != 0u; }
float cutoff_of(Material material) { return uintBitsToFloat(material.factors.w); }
vec2 repeats_of(Material material) { return uintBitsToFloat(material.maps.xy); }
// These count from 1, and 0 is none.
uint color_layer_of(Material material) { return material.maps.z & 0xffffu; }
uint normal_layer_of(Material material) { return material.maps.z >> 16; }
uint roughness_layer_of(Material material) { return material.maps.w & 0xffffu; }
uvec2 wrap_of(Material material) { return uvec2(material.maps.w >> 16 & 0xffu, material.maps.w >> 24); }

Surface plain_surface(Material material) {
    vec4 color = unpackUnorm4x8(material.factors.x), glow = unpackUnorm4x8(material.factors.y);
    return Surface(to_linear(color.rgb), to_linear(glow.rgb), vec3(0.0), 0.0, glow.a,
                   float(material.factors.z >> 5 & 31u) / 31.0, color.a, float(pattern_of(material) == FOLIAGE));
}

Surface mix_surfaces(Surface a, Surface b, float t) {
    return Surface(mix(a.albedo, b.albedo, t), mix(a.emissive, b.emissive, t), mix(a.slope, b.slope, t),
                   mix(a.relief, b.relief, t), mix(a.roughness, b.roughness, t), mix(a.metallic, b.metallic, t),
                   mix(a.opacity, b.opacity, t), mix(a.leafy, b.leafy, t));
}

// Where two materials meet, the bumps of each show through the hollows of the other.
Surface height_blend(Surface a, Surface b, float t) {
    float shifted = t + (b.relief - a.relief) * t * (1.0 - t) * 2.0;
    return mix_surfaces(a, b, mix(t, smoothstep(0.25, 0.75, shifted), 0.7));
}

// Without anisotropic filtering, ground at a slant would be a blur: so this keeps more detail than the long side of
// the pixel's footprint allows, though never more than the short side does.
Mapping make_mapping(vec2 place, vec2 dx, vec2 dy, vec3 u, vec3 v) {
    float x = dot(dx, dx), y = dot(dy, dy);
    float keep = clamp(sqrt(min(x, y) / max(max(x, y), 1e-20)), 0.4, 1.0);
    return Mapping(place, x > y ? dx * keep : dx, x > y ? dy : dy * keep, u, v, vec2(0.0));
}

// Without FINE this takes derivatives, so it must not be called in a branch that differs from pixel to pixel.
vec4 read_patterns(Mapping map, float repeats_per_metre, float layer) {
    vec3 place = vec3(map.place * repeats_per_metre, layer);
#ifdef FINE
    return textureGrad(patterns, place, map.dx * repeats_per_metre, map.dy * repeats_per_metre);
#else
    return texture(patterns, place, -0.75);
#endif
}

// Read once more at 455 m, the broad layer varies whole hillsides.
const float GRAIN = 1.0 / WBM_GRAIN_METRES, BROAD = 1.0 / WBM_BROAD_METRES, VAST = 9.0 / 4096.0;

// Brightness, warmth and two slopes, each from -1 to 1.
vec4 read_pattern(uint pattern, Mapping map, float repeats_per_metre, uint layer) {
    vec4 detail = read_patterns(map, repeats_per_metre, float(2u * pattern + layer)) * 2.0 - 1.0;
    return pattern == 0u || pattern >= WINDOW ? vec4(0.0) : detail;
}

// What slides the broad layers about at a place, which hides their repeats.
vec2 drift_at(vec3 place) {
    vec2 turn = place.xz * (2.0 * PI / 4096.0);
    return 9.0 * sin(turn.yx * 17.0 + turn * vec2(6.0, -9.0)) + 22.0 * sin(turn.yx * 5.0 + turn * vec2(-3.0, 4.0));
}

// All layers together. Roads and the terrain read them alike, so a verge is the same grass as the field beside it.
vec4 pattern_at(uint pattern, Mapping map, vec2 drift) {
    vec4 detail = read_pattern(pattern, map, GRAIN, 0u);
#ifdef FINE
    map.place += drift;
    detail += read_pattern(pattern, map, VAST, 1u) * vec4(0.6, 0.8, 0.7, 0.7) * float(pattern > ASPHALT && pattern < PAVING);
#endif
    // From so far off that many of its repeats are in sight, the broad layer fades.
    float footprint = min(dot(map.dx, map.dx), dot(map.dy, map.dy));
    return detail + read_pattern(pattern, map, BROAD, 1u) * (0.2 + 0.8 / (1.0 + 4.0 * footprint));
}

void add_detail(inout Surface surface, vec4 detail, Mapping map) {
    surface.albedo *= max(1.0 + detail.x, WBM_DARKEST) * (1.0 + detail.y * vec3(WBM_WARMTH));
    surface.roughness *= 1.0 - WBM_POLISH * clamp(detail.x, 0.0, 1.0);
    surface.slope += map.u * detail.z + map.v * detail.w;
    surface.relief += detail.x;
}

// Where a material's textures are read. The derivatives are explicit, so that reads may be in branches.
struct Lookup {
    vec2 place, dx, dy;
};

// All layers share one sampler, which repeats, so the other ways to wrap are worked out here. Such a read stays half a
// texel of the coarser mipmap away from the edge, or filtering would mix in the opposite one.
Lookup lookup_of(Material material, vec2 place, vec2 dx, vec2 dy, vec2 origin) {
    vec2 repeats = repeats_of(material);
    uvec2 wrap = wrap_of(material);
    Lookup at = Lookup(place * repeats, dx * repeats, dy * repeats);
    vec2 folded = mix(at.place + origin * repeats, 1.0 - abs(mod(at.place, 2.0) - 1.0), equal(wrap, uvec2(WRAP_MIRROR)));
    float footprint = sqrt(max(dot(at.dx, at.dx), dot(at.dy, at.dy)));
    float margin = min(max(footprint, 0.5 / float(textureSize(color_maps, 0).x)), 0.5);
    at.place = mix(clamp(folded, margin, 1.0 - margin), at.place, equal(wrap, uvec2(WRAP_REPEAT)));
    return at;
}

vec4 read_layer(sampler2DArray maps, Lookup at, uint layer) {
    return textureGrad(maps, vec3(at.place, float(layer) - 1.0), at.dx, at.dy);
}

#ifdef TEXTURED
void add_textures(inout Surface surface, Material material, Mapping map) {
    Lookup at = lookup_of(material, map.place, map.dx, map.dy, map.origin);
    if (color_layer_of(material) != 0u) {
        vec4 texel = read_layer(color_maps, at, color_layer_of(material));
        surface.albedo *= texel.rgb;
        surface.opacity *= is_binary(material) ? step(cutoff_of(material), texel.a) : texel.a;
    }
    if (normal_layer_of(material) != 0u) {
        // Green points up the picture, as in glTF, and so against v.
        vec3 bent = read_layer(data_maps, at, normal_layer_of(material)).xyz * 2.0 - 1.0;
        surface.slope += (map.v * bent.y - map.u * bent.x) / max(bent.z, 0.1);
    }
    if (roughness_layer_of(material) != 0u) surface.roughness *= read_layer(data_maps, at, roughness_layer_of(material)).g;
}
#endif
