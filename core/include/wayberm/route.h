/* The graph of lanes, and routes along it. Each part of the graph is built when it is first asked for, and lasts until
 * an edit touches it. Any thread, many at once. A `kind` of NULL is "car". */
#ifndef WAYBERM_ROUTE_H
#define WAYBERM_ROUTE_H

#include "wayberm/network.h"

WBM_BEGIN_DECLS

/** A smooth line to travel along. Counted; it never changes, and outlives its snapshot and its context. */
typedef struct wbm_route wbm_route;

/** One direction of a lane along a road with one profile or one transition, or one way through a junction. Borrowed
 * from the snapshot, and given only to calls on that one. */
typedef struct wbm_lane wbm_lane;

#define WBM_MAX_AVOIDED 100000 /**< Roads, and lanes. */

typedef enum wbm_route_measure { WBM_BY_DISTANCE, WBM_BY_TIME } wbm_route_measure;

typedef struct wbm_route_desc {
    wbm_position from, to;
    const char *kind;
    wbm_optional heading; /**< A yaw: the route starts on a lane that runs within 90 degrees of it. Default: any. */
    wbm_route_measure by;
    const wbm_road *avoid_roads; /**< It uses none of these. */
    size_t avoid_road_count;
    const uint64_t *avoid_lanes; /**< Nor the lanes that have these ids. */
    size_t avoid_lane_count;
} wbm_route_desc;

/** The best way between the lanes that are nearest to two positions, which the caller releases. Where there is
 * none, `*route` is NULL and `*reason` a fixed sentence. `reason` may be NULL. */
WBM_API wbm_status wbm_snapshot_route(const wbm_snapshot *snapshot, const wbm_route_desc *desc, wbm_route **route,
                                      const char **reason, wbm_error *error);

/** Also keeps the line that a lane has lent. */
WBM_API wbm_route *wbm_route_retain(const wbm_route *route);
WBM_API void wbm_route_release(wbm_route *route);
WBM_API double wbm_route_length(const wbm_route *route);

/** Lends the lanes that it uses, in order. They are its snapshot's, and may be read only while that is held. */
WBM_API const wbm_lane *const *wbm_route_lanes(const wbm_route *route, size_t *count);

typedef struct wbm_route_sample {
    double s;                       /**< The true distance from the route's start. */
    wbm_vec3 position, forward, up; /**< On the ground, in the middle of the lane. */
    double curvature;               /**< 1/m, seen from above, positive turning right. */
    wbm_road road;                  /**< Null on a turn. */
    double road_s, road_rate;       /**< The road's own `s`, and its change for each metre of the route. */
    wbm_turn turn;
} wbm_route_sample;

/** `s` is clamped to the route. The position lies `offset` metres to the right, in the plane of the ground. */
WBM_API wbm_route_sample wbm_route_at(const wbm_route *route, double s, double offset);

/** The direction of rising offsets there, of length 1. */
WBM_API wbm_vec3 wbm_route_sample_right(const wbm_route_sample *sample);

/** Lends the samples that the line is drawn through: at least one, and closer together where it bends. */
WBM_API const wbm_route_sample *wbm_route_samples(const wbm_route *route, size_t *count);

typedef struct wbm_route_place {
    double s, offset;
    double distance; /**< Seen from above if the position has no height. */
} wbm_route_place;

/** Where it comes nearest to a position, between two values of `s`. */
WBM_API wbm_route_place wbm_route_nearest(const wbm_route *route, wbm_position position, double from, double to);

typedef struct wbm_lane_info {
    const char *kind;
    double width;
    wbm_road road;         /**< Null on a turn. */
    double from, to;       /**< The road's `s` where it starts and ends. */
    wbm_junction junction; /**< Null on a road, and in a sharp bend. */
    wbm_turn turn;
    bool changes_lane;            /**< A turn from or into another lane than drivers would keep to. */
    const wbm_lane *left, *right; /**< Neighbours that run the same way, as a driver sees them. May be NULL. */
    uint64_t id; /**< The same after any edit that leaves the lane in being, and in a world that is built alike. */
    double speed_limit;  /**< Metres a second. 0 where there is none. */
    wbm_control control; /**< WBM_CONTROL_NONE on a road. */
} wbm_lane_info;

WBM_API wbm_lane_info wbm_lane_describe(const wbm_lane *lane);

/** Lends the lane's own line. */
WBM_API wbm_status wbm_snapshot_lane_line(const wbm_snapshot *snapshot, const wbm_lane *lane, const wbm_route **line,
                                          wbm_error *error);

typedef void wbm_lane_visitor(void *user, const wbm_lane *lane);

/** Visits the lanes that start where this one ends. */
WBM_API wbm_status wbm_snapshot_visit_next_lanes(const wbm_snapshot *snapshot, const wbm_lane *lane,
                                                 wbm_lane_visitor *visit, void *user, wbm_error *error);

/** Visits the lanes that have this one among their next. */
WBM_API wbm_status wbm_snapshot_visit_previous_lanes(const wbm_snapshot *snapshot, const wbm_lane *lane,
                                                     wbm_lane_visitor *visit, void *user, wbm_error *error);

/** Visits the lanes in an area and some beyond it, or with NULL all, in an order that depends on the roads alone. */
WBM_API wbm_status wbm_snapshot_visit_lanes(const wbm_snapshot *snapshot, const wbm_area *area, const char *kind,
                                            wbm_lane_visitor *visit, void *user, wbm_error *error);

/** The nearest lane, or NULL if there is none, and the `s` of its line there. */
WBM_API wbm_status wbm_snapshot_nearest_lane(const wbm_snapshot *snapshot, wbm_position position, const char *kind,
                                             const wbm_lane **lane, double *s, wbm_error *error);

/** Whether some lanes may be driven one after another, as far as the turn restrictions in roads' rules go. The graph
 * leaves out each turn that one bans by itself, but cannot show those that span several junctions. */
WBM_API wbm_status wbm_snapshot_allows(const wbm_snapshot *snapshot, const wbm_lane *const *lanes, size_t count,
                                       bool *is_allowed, wbm_error *error);

/** Where a turn meets one from another arm, or a crossing. The other lists the same conflict. */
typedef struct wbm_conflict {
    const wbm_lane *lane; /**< The other. */
    double s, other_s;    /**< On the two lines: where they cross, or first touch as they merge. */
    bool yields;          /**< True for exactly one of the two. */
    bool merges;          /**< Both lead into one lane. */
    /** The range of each line over which the two are too near for road users to pass. */
    double from, to, other_from, other_to;
} wbm_conflict;

typedef struct wbm_turn_rules {
    wbm_vec3 stop_line;            /**< Where to wait, on the turn's line, */
    double stop_s;                 /**< and the `s` of that place. */
    const wbm_conflict *conflicts; /**< By rising `s`. Lent by the snapshot. */
    size_t conflict_count;
} wbm_turn_rules;

/** For the lane of a road, all of it is zero. */
WBM_API wbm_status wbm_snapshot_turn_rules(const wbm_snapshot *snapshot, const wbm_lane *lane, wbm_turn_rules *rules,
                                           wbm_error *error);

/** For a crossing, amber means that there is no longer time to start. */
typedef enum wbm_signal { WBM_SIGNAL_NONE, WBM_SIGNAL_GREEN, WBM_SIGNAL_AMBER, WBM_SIGNAL_RED } wbm_signal;

/** What a lane's signal shows at a time, in seconds. */
WBM_API wbm_status wbm_snapshot_lane_signal(const wbm_snapshot *snapshot, const wbm_lane *lane, double time,
                                            wbm_signal *signal, wbm_error *error);

WBM_END_DECLS
#endif
