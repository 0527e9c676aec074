/* Roads: adding, changing and reading them. `s` is the distance along a road's centreline in three dimensions, and an
 * offset is measured across its profile, positive to the right. */
#ifndef WAYBERM_ROAD_H
#define WAYBERM_ROAD_H

#include "wayberm/exact.h"
#include "wayberm/profile.h"
#include "wayberm/terrain.h"
#include "wayberm/world.h"

WBM_BEGIN_DECLS

#define WBM_MAX_ROAD_POINTS 1000000
#define WBM_MAX_ROAD_STRETCHES 10000
#define WBM_MAX_ROAD_LENGTH 5e6      /**< Metres. */
#define WBM_MAX_ROAD_REPEATS 2000000 /**< Copies and dashes along one road. */
#define WBM_MAX_ROAD_DETAIL 2e8      /**< The points of a road's profiles, times its metres. */
#define WBM_MAX_SECTION_PAIRS 256    /**< In one change of profile. */
#define WBM_MAX_EDIT_ITEMS 256       /**< In a list of widths or replacements. */
#define WBM_MAX_STACKED_EDITS 64     /**< Side edits at one place of a road. */
#define WBM_MAX_ROAD_RAMPS 1000      /**< Ends of ramps on one road. */
#define WBM_MAX_RAMP_LANE 2000.0     /**< Metres, of a parallel lane and of its taper. */
#define WBM_MAX_RAMP_GORE 500.0
#define WBM_MAX_RAMP_GAP 100.0
#define WBM_MAX_BANK 80.0
#define WBM_MAX_SPEED_LIMIT 1000.0 /**< Metres a second. */

typedef enum wbm_road_curve {
    WBM_CURVE_SMOOTH, /**< Through every point, with no jump in curvature. */
    WBM_CURVE_ARCS,   /**< Straight legs and rounded corners. */
} wbm_road_curve;

/** Two sections that shall become each other, whatever the transition would have chosen. */
typedef struct wbm_section_pair {
    wbm_section *from, *to;
} wbm_section_pair;

/** A change of profile. */
typedef struct wbm_profile_change {
    wbm_profile *profile;    /**< Default: no change. */
    wbm_optional transition; /**< Its length. Default: fitted to the change. */
    const wbm_section_pair *pairs;
    size_t pair_count;
} wbm_profile_change;

/** Names all the sections of one side that match the first of these that is given. */
typedef struct wbm_selector {
    wbm_section *section;
    const char *name;    /**< A section's name or its role. */
    wbm_optional number; /**< Counted from 1 at the centre of the unedited profile. A `center` section has 0. */
} wbm_selector;

/** Where several name one section, a number wins over a section, that over a name, and that over a role. */
typedef struct wbm_section_width_desc {
    wbm_selector which;
    double width;
} wbm_section_width_desc;

typedef struct wbm_widths {
    const wbm_section_width_desc *items;
    size_t count;
} wbm_widths;

typedef struct wbm_replacement {
    wbm_selector which;
    wbm_section *section;
} wbm_replacement;

/** Changes one side of whatever profile is in force. A selector that matches nothing in its range is an error. */
typedef struct wbm_side_edit {
    wbm_section *insert;
    wbm_selector after; /**< The outermost match; number 0 inserts innermost. Default: the side's last section. */
    wbm_selector remove;
    const wbm_replacement *replace;
    size_t replace_count;
    wbm_widths widths;
} wbm_side_edit;

typedef struct wbm_road_point {
    wbm_position position;     /**< With no height, the road follows the terrain. */
    wbm_profile_change change; /**< Its transition ends at this point. */
    wbm_optional bank;         /**< Positive lowers the right side. Default: the road's. */
    wbm_optional heading;      /**< A yaw: 0 is east, 90 north. */
    wbm_optional grade;        /**< Percent. */
    double radius;             /**< Of this corner, for WBM_CURVE_ARCS. Default: the road's. */
    wbm_optional spiral;       /**< Likewise. */
    /** Not 0: a map's name for this place. Two roads that both name places meet only where they name the same. */
    uint64_t node;
    wbm_optional above; /**< With no height: pins the road this far above the raw terrain, or below it. */
    /** The road takes the terrain's height from this far away. It changes evenly from point to point. */
    wbm_xz terrain_shift;
    /** For both sides, and then for each. They ease from point to point, and a point that does not name a section has
     * that section's own width. */
    wbm_widths widths, left_widths, right_widths;
    /** Two junctions are one where all the road between them starts from such points. */
    bool in_junction;
} wbm_road_point;

/** Overrides between two values of `s`, with the transitions outside them. Later stretches win. */
typedef struct wbm_stretch_desc {
    double from, to;
    wbm_profile_change change;
    wbm_optional bank, bridge, tunnel;
    const wbm_road_style_desc *style; /**< Over the road's, field by field. May be NULL. */
    /** Side edits stack in the order of their stretches, `both` first. Each has the `transition` of `change`. */
    wbm_side_edit both, left, right;
    double speed_limit; /**< Default: the road's. */
} wbm_stretch_desc;

typedef enum wbm_ramp_side {
    WBM_RAMP_SIDE_DRIVING, /**< The side on which the world drives. */
    WBM_RAMP_SIDE_RIGHT,
    WBM_RAMP_SIDE_LEFT,
} wbm_ramp_side;

/** Where a ramp leaves or joins a road. That road gets a parallel lane, which ends in a taper, and the ramp gets points
 * that lead through the gore between the two. Both follow the road's edits. Once the road is removed, the ramp stays
 * where it last was. */
typedef struct wbm_ramp_terminal {
    wbm_road road;      /**< Null for none. */
    double s;           /**< Of the gore's tip, where the ramp itself starts or ends. */
    wbm_ramp_side side; /**< Of the road, seen towards rising `s`. The ramp serves the traffic of the outermost lane. */
    wbm_optional lane;  /**< The length of the parallel lane at its full width. Default: 120. */
    double taper;       /**< Default: 60. */
    double gore;        /**< The length over which the two part. Default: 12 times `gap`, from 30 to 100. */
    wbm_optional gap;   /**< Between their lanes by then. Default: room for a nose with both verges. */
    /** Of the parallel lane, which makes it as wide as the ramp's lanes. Default: the road's surface and paint. */
    wbm_section *section;
} wbm_ramp_terminal;

/** One road's part in heights that are fitted to the terrain for many roads together, as those of a map are. */
typedef struct wbm_grade_line wbm_grade_line;

/** These take NULL. Any thread. */
WBM_API const wbm_grade_line *wbm_grade_line_retain(const wbm_grade_line *line);
WBM_API void wbm_grade_line_release(const wbm_grade_line *line);

typedef struct wbm_road_desc {
    const char *name;
    wbm_profile *profile;
    const wbm_road_point *points;
    size_t point_count;
    bool closed;
    wbm_road_curve curve;
    double radius;          /**< Default: the largest that fits, up to 50. */
    double spiral;          /**< The length over which an arc is eased in and out. */
    wbm_optional max_grade; /**< Percent, where the road follows the terrain. Default: 12. */
    double bank;
    bool auto_bank; /**< Banks by curvature. */
    const wbm_stretch_desc *stretches;
    size_t stretch_count;
    wbm_road after; /**< Starts at that road's end, or once that is removed, where it last was. */
    int level;      /**< Only roads of one level meet. */
    bool no_junctions;
    wbm_optional bridge;              /**< Fill higher than this is a bridge. Default: 6. */
    wbm_optional tunnel;              /**< A cut deeper than this is a tunnel. Default: 15. */
    const wbm_road_style_desc *style; /**< Of its earthworks and structures. Default: the terrain's. */
    double speed_limit;               /**< Metres a second. Default: none. */
    double rank;                      /**< In a junction, the higher has priority. Default: 0. */
    /** These make it a ramp, whose lanes must all run forward. Its points lie between the two, and with both it needs
     * none: if it then rejoins its road on the same side, it runs beside that, as a pit lane does. */
    wbm_ramp_terminal leaves, joins;
    const struct wbm_road_rule *rules; /**< See wayberm/road_rules.h. */
    size_t rule_count;
    /** Gives the heights between those points that still lie where they did, and pin none. May be NULL. */
    const wbm_grade_line *grade_line;
    wbm_exact_desc exact; /**< In place of its points, its profile or both. */
} wbm_road_desc;

/** Adds a road. Copies `desc` and retains its profiles. */
WBM_API wbm_status wbm_world_add_road(wbm_world *world, const wbm_road_desc *desc, wbm_road *road, wbm_error *error);

/** Replaces a road's whole description. After a failure the road is as it was. */
WBM_API wbm_status wbm_world_update_road(wbm_world *world, wbm_road road, const wbm_road_desc *desc, wbm_error *error);
WBM_API wbm_status wbm_world_remove_road(wbm_world *world, wbm_road road, wbm_error *error);

/** Writes up to `capacity` roads in the order of adding, and returns how many there are. */
WBM_API size_t wbm_world_roads(const wbm_world *world, wbm_road *roads, size_t capacity);

/** These two need no commit: other roads never change the answer. `point` counts from 0. */
WBM_API wbm_status wbm_world_road_length(wbm_world *world, wbm_road road, double *length, wbm_error *error);
WBM_API wbm_status wbm_world_road_s_of(wbm_world *world, wbm_road road, size_t point, double *s, wbm_error *error);

/** These convert between `s` and the distance along the plan, as exact geometry counts it. They need no commit either,
 * and clamp to the road. */
WBM_API wbm_status wbm_world_road_s_at(wbm_world *world, wbm_road road, double distance, double *s, wbm_error *error);
WBM_API wbm_status wbm_world_road_distance_at(wbm_world *world, wbm_road road, double s, double *distance,
                                              wbm_error *error);

typedef struct wbm_road_sample {
    wbm_vec3 position; /**< On the ground surface; beyond the edge, level with it. */
    wbm_vec3 forward, up, right;
    double curvature; /**< 1/m, seen from above, positive turning right. */
    double left_width, right_width;
    wbm_profile *profile; /**< In a transition, the one that it comes from. */
} wbm_road_sample;

/** `s` is clamped to the road, or wraps on a closed one. */
WBM_API wbm_status wbm_snapshot_road_at(const wbm_snapshot *snapshot, wbm_road road, double s, double offset,
                                        wbm_road_sample *sample, wbm_error *error);

/** The sections as they are built at `s`, from the left edge to the right. Writes up to `capacity`, and sets `*count`
 * to how many there are. They are borrowed from the snapshot. */
WBM_API wbm_status wbm_snapshot_road_layout(const wbm_snapshot *snapshot, wbm_road road, double s,
                                            wbm_section_place *places, size_t capacity, size_t *count,
                                            wbm_error *error);

/** A placed repeat. */
typedef struct wbm_prop {
    wbm_model model; /**< Null for a bare light. */
    bool has_light;
    wbm_light light; /**< The repeat's own, in world space. */
    wbm_transform transform;
    wbm_vec3 rotation; /**< Of the copy before any reflection, which is in its own Z. */
    bool reflected;
    double s;
    bool is_panel;
    wbm_vec3 from, to; /**< A panel's ends. */
} wbm_prop;

/** Calls `visit` for each of a road's props, by rising `s`. */
WBM_API wbm_status wbm_snapshot_visit_props(const wbm_snapshot *snapshot, wbm_road road,
                                            void (*visit)(void *user, const wbm_prop *prop), void *user,
                                            wbm_error *error);

typedef struct wbm_nearest {
    wbm_road road; /**< Null if there is no road. */
    double s, offset;
    double distance; /**< To the centreline; seen from above if the position has no height. */
} wbm_nearest;

/** The nearest point of one road's centreline, or of any road's if `road` is null. */
WBM_API wbm_status wbm_snapshot_nearest(const wbm_snapshot *snapshot, wbm_road road, wbm_position position,
                                        wbm_nearest *nearest, wbm_error *error);

typedef enum wbm_structure_kind {
    WBM_STRUCTURE_BRIDGE,
    WBM_STRUCTURE_TUNNEL,
    WBM_STRUCTURE_WALL,
    WBM_STRUCTURE_CULVERT
} wbm_structure_kind;

/** A length of road that is a bridge or a tunnel, has a retaining wall on one side, or lies over a culvert. */
typedef struct wbm_structure {
    wbm_structure_kind kind;
    double from, to; /**< Its range of `s`. One across the seam of a closed road is given in two parts. */
    int side;        /**< Of a wall: -1 on the left, 1 on the right. Else 0. */
} wbm_structure;

/** Calls `visit` for each of a road's structures, by rising `s`. They run on through its junctions. */
WBM_API wbm_status wbm_snapshot_visit_structures(const wbm_snapshot *snapshot, wbm_road road,
                                                 void (*visit)(void *user, const wbm_structure *structure), void *user,
                                                 wbm_error *error);

WBM_END_DECLS
#endif
