/* Builds a site's structures into one mesh. All of it runs inside wbm_arena_run. */
#pragma once

#include "base/assert.h"
#include "road/sweep/builder.h"
#include "structures/site.h"

/* Metres by which a junction's ceiling is higher than its arms', and by which a portal stands before its mouth. */
#define WBM_CHAMBER_RISE 0.9
#define WBM_PORTAL_FRONT 0.75
/* Metres after which textures start over, so that far along a road they stay sharp. */
#define WBM_TEXTURE_PERIOD 3840.0

/* The slots of the mesh. */
typedef enum wbm_structure_slot {
    WBM_SLOT_EARTH,
    WBM_SLOT_BRIDGE,
    WBM_SLOT_LINING,
    WBM_SLOT_PORTAL,
    WBM_SLOT_LAMP,
    WBM_SLOT_WALL,
    WBM_SLOT_BACKFILL, /* All the earth that a wall holds. */
    WBM_SLOT_COUNT
} wbm_structure_slot;

typedef struct wbm_structure_builder {
    wbm_builder builder;
    const wbm_design *design;
    const wbm_site *site;
    const wbm_planned_bay *plan;
    const bool *is_shared; /* As in wbm_works. */
    WBM_ARRAY(wbm_light) lights;
} wbm_structure_builder;

/* Whether one side of a road's bay gets no wall, as another road's ground lies there. */
static inline bool wbm_structure_yields(const wbm_structure_builder *structure, size_t bay, int side) {
    return structure->is_shared && structure->is_shared[2 * bay + (size_t)side];
}

/* Where the run of bays ends that yield on the same sides as the first, or else `end`. */
size_t wbm_structure_run_end(const wbm_structure_builder *structure, size_t first, size_t end);

void wbm_structure_use(wbm_structure_builder *structure, wbm_structure_slot slot);

/* A skin over rows of `width` points. Where the rows follow each other away from the viewer, it faces to the left of
 * each row's own direction. Gentle bends are smooth. */
void wbm_structure_loft(wbm_structure_builder *structure, const wbm_vec3 *points, size_t rows, size_t width, double s);

/* A flat face, in either winding, that looks towards `facing`. */
void wbm_structure_face(wbm_structure_builder *structure, const wbm_vec3 *corners, size_t count, wbm_vec3 facing);

/* A wall that hangs from an edge and faces to its right. */
void wbm_structure_curtain(wbm_structure_builder *structure, wbm_vec3 from, wbm_vec3 to, double depth);

/* A point of a cross-section, from one of the road's edges. */
typedef struct wbm_section_point {
    bool is_right;
    bool sags;   /* It keeps as far under the road's lowest ground as it would under the edge. */
    double u, h; /* Outward and up. */
    double drop; /* And then straight down. */
    bool dips;   /* It lies out and down on the verge. */
} wbm_section_point;

typedef struct wbm_structure_section {
    wbm_section_point points[4 * (WBM_MAX_STRUCTURE_POINTS + 1)];
    size_t count;
    double innermost; /* On a narrow road, all that lies within the edges is squeezed to fit. */
    double roof; /* Unless 0, the side with the lower edge is stretched, so that both are level from this height up. */
} wbm_structure_section;

static inline void wbm_structure_section_add(wbm_structure_section *section, wbm_section_point point) {
    WBM_ASSERT(section->count < WBM_COUNT_OF(section->points));
    section->points[section->count++] = point;
}

/* From the right edge, through one half and back through the mirror image of the other, to the left edge. */
wbm_structure_section wbm_structure_section_of(const wbm_half_outline *left, const wbm_half_outline *right);

/* How many of its first points lie outside the road's edge, or on it. */
size_t wbm_half_outer_count(const wbm_half_outline *half);

wbm_vec3 wbm_structure_section_point(const wbm_structure_section *section, size_t index, const wbm_ring *ring);

/* Along the site's road. Past its ends, the road runs straight on. */
wbm_ring wbm_structure_ring(const wbm_structure_builder *structure, double s);
void wbm_structure_sweep(wbm_structure_builder *structure, const wbm_structure_section *section, double from,
                         double to);
/* From one section at `from` to another with as many points at `to`. */
void wbm_structure_taper(wbm_structure_builder *structure, const wbm_structure_section sections[2], double from,
                         double to);
/* Closes a section, facing forward if `direction` is positive and else back. */
void wbm_structure_cap(wbm_structure_builder *structure, const wbm_structure_section *section, double s,
                       double direction);

/* For a junction. The first sweeps the part of a half outline that lies outside the edge along the rim, and ends it
 * `height` over that; a shared edge gets `bare` instead. The second lays a copy of the ground so high, facing down, and
 * with `is_closed` walls it in where the arms join. */
void wbm_structure_follow_rim(wbm_structure_builder *structure, const wbm_half_outline *half,
                              const wbm_half_outline *bare, double height);
void wbm_structure_copy_ground(wbm_structure_builder *structure, double height, bool is_closed);

/* A tunnel's lining, flattened to the site's roof. */
wbm_half_outline wbm_lining_half(const wbm_design *design, const wbm_site *site);
wbm_structure_section wbm_lining_of(const wbm_design *design, const wbm_site *site);

/* Each builds the bays from `first` up to `end`, which are all carried in its way. */
void wbm_build_bridge(wbm_structure_builder *structure, size_t first, size_t end);
void wbm_build_tunnel(wbm_structure_builder *structure, size_t first, size_t end);

void wbm_build_culvert(wbm_structure_builder *structure, const wbm_culvert_mouth *mouth);
void wbm_build_walls(wbm_structure_builder *structure, wbm_walls walls);
