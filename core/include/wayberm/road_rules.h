/* The rules that a road carries with it, as its signs would give them: speed limits, closures, what holds at its
 * junctions, and turn restrictions. They are listed in wbm_road_desc, and follow the road's edits. */
#ifndef WAYBERM_ROAD_RULES_H
#define WAYBERM_ROAD_RULES_H

#include "wayberm/network.h"

WBM_BEGIN_DECLS

#define WBM_MAX_ROAD_RULES 10000
#define WBM_MAX_RULE_ITEMS 256 /**< In each list of a rule. */
#define WBM_RULE_REACH 30.0    /**< Metres from a junction's ground, within which a rule is for that junction. */

/** A place on a road. Zeroed, it is not given. */
typedef struct wbm_road_place {
    wbm_optional s;
    bool has_position; /**< Without `s`: the point of the centreline that is nearest to `position`. */
    wbm_position position;
} wbm_road_place;

typedef enum wbm_rule_control {
    WBM_RULE_CONTROL_NONE,
    WBM_RULE_PRIORITY,
    WBM_RULE_GIVE_WAY,
    WBM_RULE_STOP,
    WBM_RULE_ALL_STOP, /**< This and the next hold for every arm of the junction. */
    WBM_RULE_SIGNALS,
} wbm_rule_control;

/** Later rules win, field by field. */
typedef struct wbm_road_rule {
    /** It holds at one place, or else between two: by default the road's start and its end. On a closed road `to` may
     * lie before `from`, past the seam. */
    wbm_road_place at, from, to;
    wbm_direction direction; /**< Of the traffic that it is for. Default: both. */
    bool closed;             /**< No lanes lead over it, either way. */
    bool mandatory;          /**< Turns `path` round: whoever has driven all but its last link must take that too. */

    double speed_limit; /**< Metres a second, over those of the road and its stretches. Needs a range. */

    /** The kinds of lane that `closed` and `path` are for. Default: all but "foot". */
    const char *const *kinds;
    size_t kind_count;

    /** These need `at`, and are for the arm by which that traffic arrives at the nearest junction. They mean what they
     * do in wbm_arm_desc, and a junction's settings win over them. */
    wbm_rule_control control;
    wbm_optional_bool crossing, driveway;
    wbm_optional island;
    /** Arrows, which only guide: a turn that none shows is made from the nearest lane. An empty set is no arrow. */
    const wbm_turns *turns;
    size_t turn_count;

    /** Not 0: names the place `at`, as wbm_road_point's `node` does, so that another road can meet this one between its
     * points. No path can name it. */
    uint64_t node;

    /** A turn restriction: three or more values of wbm_road_point's `node`, each the next along some road from the one
     * before, and the first two along this one. Nobody may drive all of that path. */
    const uint64_t *path;
    size_t path_count;
} wbm_road_rule;

WBM_END_DECLS
#endif
