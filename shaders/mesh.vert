#version 450 core
// Roads, structures and models.
#define IN_OR_OUT out
#include "frame.glsl"
#include "hash.glsl"
#include "mesh_varyings.glsl"

layout(location = 0) uniform mat4 view_projection;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 uv; // Its W is 1, which the compiler cannot know.
layout(location = 4) in uvec4 slots_amount_and_kind;
layout(location = 5) in mat3 axes;
layout(location = 8) in ivec3 whole;
layout(location = 9) in vec4 rest_and_range;
layout(location = 10) in uvec3 first_material_seed_and_absorbed;

// The depth prepass and the pass that follows it must agree to the bit.
invariant gl_Position;

Material material_at(uint slot) {
    const uint TINTED = 2048u; // WBM_GPU_MATERIAL_TINTED
    int texel = 2 * int(first_material_seed_and_absorbed.x + slot);
    Material material = Material(texelFetch(materials, texel), texelFetch(materials, texel + 1));
    // The product of two sRGB values is close to the sRGB value of the product.
    vec4 tint = 1.0 - unpackUnorm4x8((material.factors.z & TINTED) != 0u ? first_material_seed_and_absorbed.z : 0u);
    material.factors.x = packUnorm4x8(unpackUnorm4x8(material.factors.x) * tint);
    material.factors.y = packUnorm4x8(unpackUnorm4x8(material.factors.y) * tint);
    return material;
}

// A line thinner than a pixel would break into dashes that crawl, so it is drawn wider and fainter instead.
float widen_paint(inout vec3 place) {
    const float LEAST_PIXELS = 1.2, MOST_METRES = 0.6;
    vec3 outward = axes * tangent.xyz;
    float half_width = float(slots_amount_and_kind.z) / 1000.0, distance = max(length(place), 1e-3);
    float foreshortening = max(length(cross(outward, place)) / distance, 1e-3);
    float wanted = min(0.5 * LEAST_PIXELS * distance * pixel_size / foreshortening, MOST_METRES);
    if (half_width == 0.0 || wanted <= half_width) return 1.0;
    place += outward * (wanted - half_width);
    return half_width / wanted;
}

void main() {
    // Both terms of the first sum are exact, so a vertex that two pieces share lands on the same spot.
    vec3 origin = vec3(whole - eye_whole) + rest_and_range.xyz;
    float size = saturate(8.0 - 8.0 * length(origin - eye_rest) / (rest_and_range.w * scatter_range));
    precise vec3 place = (origin + axes * position * size) - eye_rest;

    float handedness = dot(cross(axes[0], axes[1]), axes[2]) < 0.0 ? -1.0 : 1.0;
#ifdef HAS_VARYINGS
    varyings.centre_uv = uv.xy;
    varyings.uv = uv.xy;
#ifdef MULTISAMPLE
    varyings.one = uv.w;
#endif
    varyings.material = material_at(slots_amount_and_kind.x);
    varyings.flags = slots_amount_and_kind.w | (handedness < 0.0 ? REFLECTED : 0u) |
                     hash(first_material_seed_and_absorbed.y) & ~(KIND_BITS | REFLECTED);
#endif
#ifdef BLEND
    varyings.second_material = material_at(slots_amount_and_kind.y);
#endif
#ifndef DEPTH
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    varyings.normal = cofactors * normal * handedness;
    varyings.tangent = vec4(axes * tangent.xyz, tangent.w * handedness);
#ifdef MARKING
    varyings.amount = widen_paint(place);
#else
    varyings.amount = float(slots_amount_and_kind.z) / 65535.0;
#endif
    varyings.centre_position = place;
    varyings.position = place;
#endif
    gl_Position = view_projection * vec4(place, 1.0);
}
