/* Collects one patch. Sweeps and a junction's middle share it; all of it lives in its arena. */
#pragma once

#include "base/maths/vector.h"
#include "road/sweep/patch.h"

typedef struct wbm_builder {
    wbm_arena *arena;
    wbm_palette palette;
    wbm_vec3 origin;
    double from, to;       /* As in wbm_patch, and the caller's to set before it adds anything. */
    double bridge, tunnel; /* Likewise. */

    WBM_ARRAY(wbm_vertex) vertices;
    WBM_ARRAY(wbm_vertex_place) places;
    WBM_ARRAY(uint32_t) indices;
    WBM_ARRAY(wbm_mesh_part) parts;
    WBM_ARRAY(wbm_slot_name) slots;
    size_t roadway_slots; /* As in wbm_patch. Once this is set, those are not given out again. */
    WBM_ARRAY(wbm_ring) rings;
    WBM_ARRAY(wbm_patch_span) spans;
    WBM_ARRAY(wbm_rim_edge) rim, open_ends;
    WBM_ARRAY(wbm_placement) placements;
    wbm_patch_notes notes;
} wbm_builder;

/* An empty one. No vertex may lie over 4 km from `near`, where floats would no longer hold the vertex grid. */
wbm_builder wbm_builder_make(wbm_arena *arena, wbm_palette palette, wbm_vec3 near);

/* The mesh's number for a slot of one of the palette's profiles. */
uint32_t wbm_builder_slot(wbm_builder *builder, const wbm_slot *slot);

/* Says what the triangles from here on are. `blend` may be NULL. */
void wbm_builder_begin(wbm_builder *builder, wbm_mesh_kind kind, const wbm_slot *slot, const wbm_slot *blend);

typedef struct wbm_corner {
    wbm_vec3 position;        /* In the world. It is snapped to the vertex grid. */
    wbm_vec3 normal, tangent; /* At length 1 and at right angles; the tangent is along rising uv[0]. */
    double uv[2];             /* Seen from outside, uv[1] rises a quarter turn clockwise from uv[0]. */
    double blend;
    wbm_vertex_place place;
} wbm_corner;

uint32_t wbm_builder_vertex(wbm_builder *builder, const wbm_corner *corner);

/* For a caller that adds many, and fills them and their places in itself. Gives the first. */
static inline uint32_t wbm_builder_add_vertices(wbm_builder *builder, size_t count) {
    WBM_ARENA_RESERVE(builder->arena, &builder->vertices, count);
    WBM_ARENA_RESERVE(builder->arena, &builder->places, count);
    builder->places.count += count;
    builder->vertices.count += count;
    return (uint32_t)(builder->vertices.count - count);
}

static inline void wbm_vertex_shade(wbm_vertex *vertex, wbm_vec3 normal, wbm_vec3 tangent) {
    wbm_to_floats(normal, vertex->normal);
    wbm_to_floats(tangent, vertex->tangent);
    vertex->tangent[3] = 1;
}

/* Counter-clockwise from outside. One with no area is left out, and one whose normals point against it is shaded flat.
 */
void wbm_builder_triangle(wbm_builder *builder, uint32_t a, uint32_t b, uint32_t c);

/* Which diagonal cuts a quad that is not flat: the lower or the higher one, seen from outside. */
typedef enum wbm_crease { WBM_CREASE_VALLEY, WBM_CREASE_RIDGE } wbm_crease;

/* Two such triangles. */
void wbm_builder_quad(wbm_builder *builder, const uint32_t corners[4], wbm_crease crease);

/* Leaves out an edge with no length. */
void wbm_builder_rim(wbm_builder *builder, wbm_vec3 from, wbm_vec3 to);
