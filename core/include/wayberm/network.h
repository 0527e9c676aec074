/* Junctions. Roads make them by themselves: where an end lies on another road's ground, and where centrelines cross. */
#ifndef WAYBERM_NETWORK_H
#define WAYBERM_NETWORK_H

#include "wayberm/profile.h"
#include "wayberm/world.h"

WBM_BEGIN_DECLS

#define WBM_MAX_JUNCTION_RADIUS 50.0
#define WBM_MAX_ISLAND_LENGTH 100.0
#define WBM_MAX_JUNCTION_ITEMS 256 /**< In each list of a junction's settings. */
#define WBM_MAX_SIGNAL_PHASES 16
#define WBM_MAX_SIGNAL_TIME 3600.0 /**< Seconds, of each part of a phase. */

/** A road as it leaves a junction. One that passes through has two arms. */
typedef struct wbm_junction_arm {
    wbm_road road;
    double s;            /**< Where the junction's ground ends and the road's own begins, or else the road ends. */
    bool leaves_forward; /**< Towards rising `s`. */
} wbm_junction_arm;

typedef struct wbm_junction_info {
    wbm_junction junction;
    wbm_vec3 position;
    const wbm_junction_arm *arms; /**< Clockwise from the west, seen from above. */
    size_t arm_count;
} wbm_junction_info;

/** Calls `visit` for each junction, from west to east. What it is given stays valid while the snapshot is held. */
WBM_API wbm_status wbm_snapshot_visit_junctions(const wbm_snapshot *snapshot,
                                                void (*visit)(void *user, const wbm_junction_info *junction),
                                                void *user, wbm_error *error);

/** WBM_ERROR_STALE if the snapshot has no such junction. */
WBM_API wbm_status wbm_snapshot_junction(const wbm_snapshot *snapshot, wbm_junction junction, wbm_junction_info *info,
                                         wbm_error *error);

/** What a lane does in a junction or a sharp bend. */
typedef enum wbm_turn { WBM_TURN_NONE, WBM_TURN_STRAIGHT, WBM_TURN_LEFT, WBM_TURN_RIGHT, WBM_TURN_BACK } wbm_turn;

/** A set of turns, such as `WBM_TURNS(WBM_TURN_STRAIGHT) | WBM_TURNS(WBM_TURN_RIGHT)`. */
typedef unsigned wbm_turns;
#define WBM_TURNS(turn) (1u << (turn))

/** What traffic must do before it enters a junction. */
typedef enum wbm_control {
    WBM_CONTROL_NONE,
    WBM_CONTROL_PRIORITY,
    WBM_CONTROL_GIVE_WAY,
    WBM_CONTROL_STOP,
    WBM_CONTROL_SIGNALS,
} wbm_control;

typedef enum wbm_junction_control {
    WBM_JUNCTION_PRIORITY, /**< Lesser roads give way. */
    WBM_JUNCTION_ALL_STOP,
    WBM_JUNCTION_SIGNALS,
} wbm_junction_control;

/** Names the arm by which a road leaves a junction in one direction, or by default all of that road's arms. */
typedef struct wbm_arm_name {
    wbm_road road;
    wbm_direction direction;
} wbm_arm_name;

/** Where several name one arm, later ones win, field by field. */
typedef struct wbm_arm_desc {
    wbm_arm_name arm;
    wbm_control control;        /**< WBM_CONTROL_GIVE_WAY or WBM_CONTROL_STOP. Default: by the junction's control. */
    wbm_optional_bool crossing; /**< Default: the junction's `crossings`. */
    /** Whether the other road's pavement runs on across it. Default: if it is narrow and has none itself. */
    wbm_optional_bool driveway;
    wbm_optional island; /**< The length of a splitter island. Default: none, except at a roundabout. */
    wbm_optional radius; /**< Of the kerb at this arm's corners. Default: the junction's. */
    /** For each arriving car lane, from the driver's left to right: it gets those arrows, and no other turns. */
    const wbm_turns *turns;
    size_t turn_count;
} wbm_arm_desc;

typedef struct wbm_forbidden_turn {
    wbm_road from, to;
    wbm_turn turn; /**< Default: all turns between them. */
} wbm_forbidden_turn;

/** The traffic that arrives by some arms. */
typedef struct wbm_signal_group {
    wbm_arm_name arm;
    wbm_turns turns; /**< Default: all. */
} wbm_signal_group;

/** One phase of a signal plan. Crossings have green in each phase in which it is safe. */
typedef struct wbm_phase_desc {
    const wbm_signal_group *green; /**< With none, the phase is for the crossings alone. */
    size_t green_count;
    double time;            /**< Seconds of green. Default: as in an automatic plan. */
    wbm_optional amber;     /**< Seconds. Default: by the speed limit. */
    wbm_optional clearance; /**< Seconds of red for all, after that. Default: by the length of the turns. */
} wbm_phase_desc;

typedef struct wbm_junction_desc {
    wbm_position at;
    wbm_optional radius; /**< Of the kerb at a right-angled corner, where there is room. Default: 6. */
    bool crossings;      /**< Marks a pedestrian crossing over each arm. */
    wbm_junction_control control;
    const wbm_road *priority; /**< The roads that have priority, in place of their ranks. */
    size_t priority_count;
    const wbm_arm_desc *arms;
    size_t arm_count;
    const wbm_forbidden_turn *forbid;
    size_t forbid_count;
    bool u_turns;
    const wbm_phase_desc *phases; /**< Only with WBM_JUNCTION_SIGNALS. Default: an automatic plan. */
    size_t phase_count;
    double cycle_offset;       /**< The time at which the signals' first phase starts. */
    wbm_junction_style *style; /**< Retained. Default: the world's. */
    bool ignores_road_rules;   /**< What its roads' own rules say of its arms and its control does not count. */
} wbm_junction_desc;

/** Names some settings of one world. Zero is null, and no id is used twice. */
typedef struct wbm_junction_settings {
    uint64_t id;
} wbm_junction_settings;

/** Adds settings for whichever junction is nearest to `at`, now and after any edit. Of those that reach one junction
 * the nearest win, and of equally near ones the latest. Copies `desc`. `settings` may be NULL. */
WBM_API wbm_status wbm_world_add_junction_settings(wbm_world *world, const wbm_junction_desc *desc,
                                                   wbm_junction_settings *settings, wbm_error *error);
/** Replaces the whole description. The settings keep their place in the order. After a failure all is as it was. */
WBM_API wbm_status wbm_world_update_junction_settings(wbm_world *world, wbm_junction_settings settings,
                                                      const wbm_junction_desc *desc, wbm_error *error);
WBM_API wbm_status wbm_world_remove_junction_settings(wbm_world *world, wbm_junction_settings settings,
                                                      wbm_error *error);

/** Adds settings that have no handle, in place of any that this call has added with the same `at`. */
WBM_API wbm_status wbm_world_set_junction(wbm_world *world, const wbm_junction_desc *desc, wbm_error *error);

WBM_END_DECLS
#endif
