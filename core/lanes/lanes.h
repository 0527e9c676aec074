/* The lane graph. Each road and each node keeps a set of lanes for each kind that has been asked for, so an edit
 * costs the graph only the sets of what it replaces. Lanes of different sets find each other through the network. */
#pragma once

#include "network/links.h"
#include "road/alignment/zone_lanes.h"
#include "wayberm/route.h"

/* The part of a zone that a lane section covers, and its lanes in the lane section's order. */
typedef struct wbm_lane_zone {
    double ends[2];
    const wbm_zone *zone;
    wbm_zone_lanes across;
} wbm_lane_zone;

/* The lanes of a road between two places where they turn, start, end, or start or cease to move across it. */
typedef struct wbm_lane_section {
    double ends[2];               /* The road's own `s`. */
    const wbm_corridor *corridor; /* NULL within a node. */
    const wbm_lane_zone *zones;
    size_t zone_count;
    /* In which its lanes go on, unless another lane section follows at once. May be NULL. */
    const wbm_road_node *nodes[2];
    const wbm_lane *lanes;
    size_t count;
    double speed_limits[2]; /* Backward and forward. */
} wbm_lane_section;

/* The part of a node's member that its turns use. Its mouths lead to lane sections. */
typedef WBM_ARRAY(wbm_member) wbm_branches;

/* Along one branch of a node. On a closed road `s` may lie on any lap. */
typedef struct wbm_movement_part {
    const wbm_member *member;
    int way;
    double from, to;
    const struct wbm_lane_piece *pieces; /* In a declared node: the very lanes that it follows. */
    size_t piece_count;
} wbm_movement_part;

/* A way through a node, from one mouth to another, which turns from each part into the next. */
typedef struct wbm_movement {
    const wbm_movement_part *parts;
    size_t count;
    double length;
    int side; /* -1 or 1: between its corners it keeps to the lanes furthest to the driver's left or right. */
} wbm_movement;

/* Where a lane starts or ends. */
typedef struct wbm_lane_end {
    wbm_road road;
    double s, offset;
    int way;
} wbm_lane_end;

/* How a lane eases into another by one end of their lane section. For traffic the other way it branches off. */
typedef struct wbm_lane_merge {
    const wbm_lane *into;
    double start; /* The road's `s`. */
    double apart; /* There, to the right of the other. */
} wbm_lane_merge;

/* Where a section becomes one that has its lane elsewhere, the lane moves across the ground within one zone. Drivers
 * take longer. */
typedef struct wbm_lane_shift {
    const wbm_lane_zone *zone;
    double across;
    wbm_range range; /* Over which they do. */
} wbm_lane_shift;

/* For feet and bicycles a junction is several lanes in a row, which meet at the ends of its crossings. */
typedef enum wbm_footway {
    WBM_FOOTWAY_NONE,     /* The lane runs from mouth to mouth. */
    WBM_FOOTWAY_APPROACH, /* Between a mouth and the end of that arm's crossing. */
    WBM_FOOTWAY_CROSSING,
    WBM_FOOTWAY_CORNER, /* From one arm's crossing to the next, and over the mouth of any arm that has none. */
} wbm_footway;

struct wbm_lane {
    /* First all that a search reads of a turn. */
    wbm_lane_end ends[2];
    const struct wbm_lane_set *set;
    const wbm_lane_section *lane_section; /* NULL for a turn. */
    double length;                        /* Near enough to search by. */
    double width;
    int lane_changes; /* By how many lanes a turn is off the ones that drivers would keep to. */
    wbm_turn turn;

    wbm_xz end;
    wbm_control control;
    wbm_footway footway;
    uint32_t landings[2]; /* The ends of crossings at which it starts and stops, counted from 1. 0 is a mouth. */

    double speed_limit;
    uint64_t id;
    union {
        struct {
            const wbm_lane *beside[2];       /* To the driver's left and right. */
            const wbm_lane_merge *merges[2]; /* At the lane section's ends. Each may be NULL. */
            const wbm_lane_shift *shift;     /* The largest, or NULL. */
        };
        struct {
            wbm_movement movement;
            bool is_partial; /* It starts or ends within its node, and is of no set. See lanes/routing/trip_ends.h. */
            const wbm_lane *whole; /* Then a turn that shares its mouth, or NULL. */
        };
    };
    _Atomic(void *) line; /* Its wbm_route, once somebody has asked. */
};

/* Where a crossing ends, on one side of an arm. */
typedef struct wbm_landing {
    const wbm_member *branch;
    int end, side; /* `side` is -1 on the road's left, 1 on its right, and 0 on a path. */
    double s, offset;
    bool has_lanes; /* Else it is only the edge of the carriageway. */
} wbm_landing;

/* Counted, and never changes. Its road or its node holds it, and it holds neither. */
typedef struct wbm_lane_set {
    wbm_counted counted;
    wbm_arena arena;
    wbm_traffic traffic;
    const wbm_built_road *road;
    const wbm_road_node *node;
    WBM_ARRAY(wbm_lane_section) lane_sections; /* By rising `s`. */
    wbm_branches branches;
    const wbm_member **members; /* The one that each branch is part of. */
    WBM_ARRAY(wbm_landing) landings;
    bool *used_bans; /* For each turn that the node's settings forbid, whether it would else be here. May be NULL. */
    wbm_tie *ties;   /* The node's, but between branches. */
    WBM_ARRAY(wbm_lane) lanes;
    _Atomic(void *) other_kind; /* The next set of the same road or node. */
} wbm_lane_set;

/* These are NULL when out of memory, as `road` may be. Any thread. */
WBM_INTERNAL_API const wbm_lane_set *wbm_road_lanes(const wbm_built_road *road, wbm_traffic traffic);
const wbm_lane_set *wbm_node_lanes(const wbm_road_node *node, wbm_traffic traffic);

/* False when out of memory. */
bool wbm_visit_next_lanes(const wbm_network *network, const wbm_lane *lane, wbm_lane_visitor *visit, void *user);

bool wbm_visit_previous_lanes(const wbm_network *network, const wbm_lane *lane, wbm_lane_visitor *visit, void *user);

/* Metres: places along or across a road that are this near are one. */
#define WBM_SAME_LANE_PLACE 0.001
/* Metres along the road, for each that a change of lanes moves across it. */
#define WBM_LANE_CHANGE_PER_METRE 12.0

/* Of a road's lane. */
WBM_INTERNAL_API double wbm_lane_offset(const wbm_lane *lane, double s);

/* Fills a road's set. */
void wbm_list_road_lanes(wbm_lane_set *set, wbm_arena *scratch);

static inline double wbm_lower_limit(double a, double b) { return a > 0 && b > 0 ? wbm_min(a, b) : a + b; }

/* For the traffic that runs one way. 0 where it has none. */
double wbm_speed_limit_at(const wbm_aligned_road *road, double s, int way);
/* The lowest that it has anywhere in a range, which may run either way. */
double wbm_lowest_speed_limit(const wbm_aligned_road *road, double from, double to, int way);
/* The first place after `s` at which it may change, or infinity. */
double wbm_next_speed_limit(const wbm_aligned_road *road, double s);
/* Of all a network's roads. */
double wbm_highest_speed_limit(const wbm_network *network);

/* Once a road's set is filled. */
void wbm_name_road_lanes(wbm_lane_set *set, wbm_arena *scratch);
/* An identity for one of a branch's mouths, to build those of its turns from. */
uint64_t wbm_mouth_identity(const wbm_lane_set *set, const wbm_member *branch, int end);

/* The member's centreline, with the direction and the curvature as a driver going that way has them. */
wbm_path_point wbm_member_point(const wbm_member *member, double s, int way);

static inline bool wbm_is_ring(const wbm_member *member) {
    return wbm_aligned_desc(member->road)->closed && !member->has_arm[0] && !member->has_arm[1];
}

/* Adds those of one member, by rising `s`. */
void wbm_add_branches(wbm_arena *arena, wbm_branches *branches, const wbm_road_node *node, const wbm_member *member);
/* Sets the branches and the ties of a node's set. */
void wbm_list_branches(wbm_lane_set *set);

/* The rules of the arm at one end of a branch. Where that lies deep within its member, it has plain ones of its own. */
wbm_arm_rules wbm_branch_rules(const wbm_lane_set *set, const wbm_member *branch, int end);

typedef WBM_ARRAY(wbm_movement) wbm_movements;
/* The shortest movement from where one part starts to where another does, or with NULL to each mouth that can be
 * reached. Their parts are in `arena`. */
wbm_movements wbm_search_movements(const wbm_lane_set *set, wbm_arena *arena, wbm_arena *scratch,
                                   wbm_movement_part start, const wbm_movement_part *goal);
/* Those from a branch's mouth that make turns. */
wbm_movements wbm_movements_from(wbm_lane_set *set, wbm_arena *scratch, const wbm_member *member, int way);

/* Metres: two ties this near along a member are one place, which is crossed whichever way the member runs. */
#define WBM_ONE_PLACE 4.0

/* The way from a mouth along the kerb on the driver's left, up to the next mouth that `is_goal` has. Mouth 2k is the
 * start of branch k, and mouth 2k + 1 its end. It steps over the others, and sets `is_crossed` for them. It has no
 * parts if it finds none. */
wbm_movement wbm_follow_kerb(const wbm_lane_set *set, wbm_arena *arena, size_t mouth, const bool *is_goal,
                             bool *is_crossed);

/* The first of the turns that a node's settings forbid, from one on, that names this turn. Else SIZE_MAX. */
size_t wbm_find_ban(const wbm_lane_set *set, wbm_road from, wbm_road to, wbm_turn turn, size_t first);

/* The lowest on its way. */
double wbm_movement_speed_limit(const wbm_movement *movement);

/* Fills a node's set. */
void wbm_list_turns(wbm_lane_set *set, wbm_arena *scratch);

/* Whether the node's settings forbid a turn. It notes which of them it has used. */
bool wbm_turn_is_forbidden(wbm_lane_set *set, wbm_road from, wbm_road to, wbm_turn turn);

/* Adds the landings and the footways of a node's set, if it is one that has any. Else its lanes turn as cars do. */
void wbm_list_footways(wbm_lane_set *set, wbm_arena *scratch);

/* Of two lanes of one set. Nobody turns straight back at a landing. */
static inline bool wbm_footway_leads(const wbm_lane *from, const wbm_lane *to) {
    return from->landings[1] && to->landings[0] == from->landings[1] && to->landings[1] != from->landings[0];
}

/* Whether a set with footways also has this turn from mouth to mouth. */
bool wbm_bypasses_footways(const wbm_lane_set *set, const wbm_lane *turn);

static inline bool wbm_is_for_vehicles(const wbm_lane_set *set) {
    return !(wbm_lane_use_of(set->traffic.kind) & (WBM_USE_FOOT | WBM_USE_BICYCLE));
}
