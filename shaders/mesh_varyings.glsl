// What mesh.vert hands to mesh.frag. The includer defines IN_OR_OUT as `out` or `in`.
#if !defined(DEPTH) || defined(CUTOUT) || defined(LEAF_CARDS)
#define HAS_VARYINGS
IN_OR_OUT Varyings {
    vec2 uv;
    flat uvec4 material;
#ifndef DEPTH
    vec3 position, normal;
    vec4 tangent;
    float amount; // Of the second material; in a marking, how much of its drawn width is paint.
    flat uint flags;
#endif
#ifdef BLEND
    flat uvec4 second_material;
#endif
} varyings;
#endif

// The low bits of `flags` are a wbm_mesh_kind, and the high ones differ from copy to copy.
const uint KIND_BITS = 7u, KIND_SURFACE = 0u, KIND_MARKING = 3u, KIND_MODEL = 5u;
