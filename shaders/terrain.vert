#version 450 core
// A tile's vertex, read from its planes by index and morphed towards its parent's, as wayberm/tiles.h lays down.
// NUMBER is how many planes of four weights the terrain has.
#define IN_OR_OUT out
#include "frame.glsl"
#include "terrain_varyings.glsl"

layout(location = 0) uniform mat4 view_projection;

layout(location = 0) in ivec2 corner;
layout(location = 1) in ivec2 first_planes;
layout(location = 2) in uvec4 level_edges_and_planes;
layout(location = 3) in vec4 morph;

const int CELLS = 64, SIDE = 65, VERTICES = SIDE * SIDE;
const uint WEST = 1u, EAST = 2u, NORTH = 4u, SOUTH = 8u;
// In cells, how far a skirt hangs; and per metre from the eye, how far simplified ground is lowered so that it stays
// under the roads.
const float SKIRT = 1.5, SINK = 0.0026;

uint read(int first, int plane, int vertex) { return texelFetch(tile_planes, first + plane * VERTICES + vertex).x; }

// Exactly `a` at 0 and `b` at 1, which neighbours rely on.
float exact_mix(float a, float b, float t) {
    precise float mixed = a * (1.0 - t) + b * t;
    return mixed;
}

// `vertices` are this one in the tile, and the two of the parent between which it lies.
uvec3 read_three(ivec3 vertices, ivec3 planes) {
    return uvec3(read(first_planes.x, planes.x, vertices.x), read(first_planes.y, planes.y, vertices.y),
                 read(first_planes.y, planes.z, vertices.z));
}

void main() {
    int index = gl_VertexID % VERTICES, level = int(level_edges_and_planes.x);
    uint edges = level_edges_and_planes.y;
    ivec2 at = ivec2(index % SIDE, index / SIDE);
    if ((edges & (at.x == 0 ? WEST : at.x == CELLS ? EAST : 0u)) != 0u) at.y &= ~1;
    if ((edges & (at.y == 0 ? NORTH : at.y == CELLS ? SOUTH : 0u)) != 0u) at.x &= ~1;
    ivec2 in_parent = at + CELLS * ivec2(edges >> 4 & 1u, edges >> 5 & 1u);
    ivec2 before = in_parent >> 1, after = (in_parent + 1) >> 1;
    ivec3 vertices = ivec3(at.y * SIDE + at.x, before.y * SIDE + before.x, after.y * SIDE + after.x);
    vec2 across = vec2(at) / float(CELLS);
    float towards = exact_mix(exact_mix(morph.x, morph.y, across.x), exact_mix(morph.z, morph.w, across.x), across.y);

    // From the eye's whole metres before anything is rounded, so that high ground is as steady as low.
    precise vec3 heights = uintBitsToFloat(read_three(vertices, ivec3(0))) - float(eye_whole.y);
    precise vec3 position;
    position.xz = vec2(corner + (at << level)) * cell_size - cell_rest;
    position.y = exact_mix(heights.x, (heights.y + heights.z) * 0.5, towards) - eye_rest.y;
#ifndef DEPTH
    varyings.centre_position = position;
    varyings.position = position;
#endif
#ifndef FINE
    position.y -= SINK * length(position) + (gl_VertexID >= VERTICES ? SKIRT * cell_size * float(1 << level) : 0.0);
#endif
    gl_Position = view_projection * vec4(position, 1.0);

#ifndef DEPTH
    uvec3 normals = read_three(vertices, ivec3(1));
    varyings.normal = mix(unpackSnorm2x16(normals.x), (unpackSnorm2x16(normals.y) + unpackSnorm2x16(normals.z)) * 0.5, towards);
#ifdef DEBUG
    varyings.cell_and_level = vec3(at, level);
#elif NUMBER > 0
    for (int i = 0; i < NUMBER; i++) {
        // A tile stores no planes past its last material, and a read there could leave the buffer.
        bvec3 has = lessThan(uvec3(i), level_edges_and_planes.zww);
        uvec3 weights = mix(uvec3(0u), read_three(vertices, ivec3(has) * (2 + i)), has);
        varyings.weights[i] = mix(unpackUnorm4x8(weights.x), (unpackUnorm4x8(weights.y) + unpackUnorm4x8(weights.z)) * 0.5, towards);
    }
#endif
#endif
}
