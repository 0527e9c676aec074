// What mesh.vert hands to mesh.frag. The includer defines IN_OR_OUT.
#include "frame.glsl"
#include "multisample.glsl"

#if !defined(DEPTH) || defined(CUTOUT) || defined(LEAF_CARDS) || defined(TRANSLUCENT)
#define HAS_VARYINGS
IN_OR_OUT Varyings {
    centroid vec2 uv;
    flat Material material;
    flat uint flags;
#ifndef DEPTH
    centroid vec3 position, normal;
    centroid vec4 tangent;
    centroid float amount; // Of the second material; in a marking, how much of its drawn width is paint.
#endif
#ifdef BLEND
    flat Material second_material;
#endif
#ifdef MULTISAMPLE
    centroid float one; // See centroid_uv().
    vec2 centre_uv;
    vec3 centre_position;
#endif
} varyings;
#endif

// The low bits of `flags` are a wbm_mesh_kind and then REFLECTED, and the high ones differ from instance to instance.
const uint KIND_BITS = 7u, KIND_SURFACE = 0u, KIND_SHEET = 2u, KIND_MARKING = 3u, KIND_MODEL = 5u, REFLECTED = 8u;
