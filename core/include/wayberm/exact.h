/* Exact geometry: a road as a surveyor or an OpenDRIVE file gives it, by segments and cubics instead of by points.
 *
 * Its places are a `distance` along the plan, which is the centreline seen from above. That is less than `s` wherever
 * the road climbs or falls. */
#ifndef WAYBERM_EXACT_H
#define WAYBERM_EXACT_H

#include "wayberm/profile.h"

WBM_BEGIN_DECLS

#define WBM_MAX_PLAN_SEGMENTS 100000
#define WBM_MAX_POLYNOMIALS 100000  /**< In one list. */
#define WBM_MAX_LANE_SECTIONS 10000 /**< Of one road. */
#define WBM_MAX_SEGMENT_TURN 1000.0 /**< Radians: a segment's length times its greatest curvature. */
#define WBM_MAX_PLAN_TURN 100000.0  /**< The same, over all of a road's segments. */

typedef enum wbm_segment_kind {
    WBM_SEGMENT_CLOTHOID,    /**< Its curvature changes evenly. Lines and arcs are clothoids too. */
    WBM_SEGMENT_POLY3,       /**< `v` is a cubic of `u`. It ends once it has its length. */
    WBM_SEGMENT_PARAM_POLY3, /**< Both are cubics of `p`. Its distances are spread evenly over its true length. */
} wbm_segment_kind;

/** A piece of a plan. `u` runs along its heading from its start, and `v` to the right. Where it does not start as the
 * last one ends, a short curve joins the two. */
typedef struct wbm_plan_segment {
    wbm_segment_kind kind;
    bool has_start; /**< Default: it starts where the last one ends, or at the origin. */
    wbm_xz start;
    wbm_optional hdg; /**< A yaw in radians: 0 is east, and pi / 2 north. Default: as the last one ends, or east. */
    double length;
    double curvature[2]; /**< At its start and its end: 1/m, positive turning right. */
    double u[4], v[4];   /**< From the constant term up. */
    bool by_length;      /**< `p` runs from 0 to `length`. Default: to 1. */
} wbm_plan_segment;

/** a + b x + c x^2 + d x^3, with x counted from `distance`. It holds until the next one starts. */
typedef struct wbm_polynomial {
    double distance, a, b, c, d;
} wbm_polynomial;

/** By distances that never fall. Before the first the value is 0. */
typedef struct wbm_polynomials {
    const wbm_polynomial *items;
    size_t count;
} wbm_polynomials;

/** The size of one of a profile's sections. */
typedef struct wbm_section_sizing {
    wbm_polynomials width; /**< By the distance into the lane section. Below 0 it is 0. Default: the section's own. */
    double rise;           /**< Its outer edge is this much higher than the section has it. */
    bool level;            /**< It does not lean with the road's bank. */
} wbm_section_sizing;

/** From `distance` on the road has this profile, with no transition. One that lasts under 0.25 m is left out. */
typedef struct wbm_lane_section_desc {
    double distance;
    wbm_profile *profile;
    const wbm_section_sizing *left; /**< For the profile's sections on that side, outward. It may stop early. */
    size_t left_count;
    const wbm_section_sizing *right;
    size_t right_count;
    double height; /**< Lays the profile this far above the centreline. */
} wbm_lane_section_desc;

typedef struct wbm_exact_desc {
    const wbm_plan_segment *plan; /**< Stands in for the road's points, which are then not read. */
    size_t plan_count;
    double scale;                   /**< Metres in the world for each of the plan's, from 0.5 to 2. Default: 1. */
    wbm_polynomials elevation;      /**< Needs a plan. Default: the road follows the terrain. */
    wbm_polynomials superelevation; /**< Needs a plan. The bank in radians, positive lowering the right side. */
    /** By distances that never fall. They stand in for the road's profile, and the first also holds before itself. */
    const wbm_lane_section_desc *lane_sections;
    size_t lane_section_count;
    wbm_polynomials offset; /**< Lays the lane sections this far to the right of the centreline. */
    /** Need a plan. Not 0: names for its start and its end. Two roads that both have a name meet only at ends with the
     * same name, and there keep their lines to the very end. */
    uint64_t nodes[2];
    /** It is a connecting road: it lies within the junction that both of its `nodes` name, and its lanes are turns. */
    bool connects;
} wbm_exact_desc;

WBM_END_DECLS
#endif
