/* The lane graph. Each road and each node keeps a set of lanes for each kind that has been asked for, so an edit
 * costs the graph only the sets of what it replaces. Lanes of different sets find each other through the network. */
#pragma once

#include "network/network.h"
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
} wbm_lane_section;

/* The part of a node's member that its turns use. Its mouths lead to lane sections. */
typedef WBM_ARRAY(wbm_member) wbm_branches;

/* Along one branch of a node. On a closed road `s` may lie on any lap. */
typedef struct wbm_movement_part {
    const wbm_member *member;
    int way;
    double from, to;
} wbm_movement_part;

/* A way through a node, from one mouth to another, which turns from each part into the next. */
typedef struct wbm_movement {
    const wbm_movement_part *parts;
    size_t count;
    double length;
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
    union {
        struct {
            const wbm_lane *beside[2];       /* To the driver's left and right. */
            const wbm_lane_merge *merges[2]; /* At the lane section's ends. Each may be NULL. */
        };
        wbm_movement movement;
    };
    _Atomic(void *) line; /* Its wbm_route, once somebody has asked. */
};

/* Counted, and never changes. Its road or its node holds it, and it holds neither. */
typedef struct wbm_lane_set {
    wbm_counted counted;
    wbm_arena arena;
    wbm_traffic traffic;
    const wbm_built_road *road;
    const wbm_road_node *node;
    WBM_ARRAY(wbm_lane_section) lane_sections; /* By rising `s`. */
    wbm_branches branches;
    wbm_tie *ties; /* The node's, but between branches. */
    WBM_ARRAY(wbm_lane) lanes;
    _Atomic(void *) other_kind; /* The next set of the same road or node. */
} wbm_lane_set;

/* These are NULL when out of memory. Any thread. */
const wbm_lane_set *wbm_road_lanes(const wbm_built_road *road, wbm_traffic traffic);
const wbm_lane_set *wbm_node_lanes(const wbm_road_node *node, wbm_traffic traffic);

/* False when out of memory. */
bool wbm_visit_next_lanes(const wbm_network *network, const wbm_lane *lane, wbm_lane_visitor *visit, void *user);

/* Metres: places along or across a road that are this near are one. */
#define WBM_SAME_LANE_PLACE 0.001
/* Metres along the road, for each that a change of lanes moves across it. */
#define WBM_LANE_CHANGE_PER_METRE 12.0

/* Of a road's lane. */
double wbm_lane_offset(const wbm_lane *lane, double s);

/* Fills a road's set. */
void wbm_list_road_lanes(wbm_lane_set *set, wbm_arena *scratch);

/* The member's centreline, with the direction and the curvature as a driver going that way has them. */
wbm_path_point wbm_member_point(const wbm_member *member, double s, int way);

static inline bool wbm_is_ring(const wbm_member *member) {
    return wbm_aligned_desc(member->road)->closed && !member->has_arm[0] && !member->has_arm[1];
}

/* Adds those of one member, by rising `s`. */
void wbm_add_branches(wbm_arena *arena, wbm_branches *branches, const wbm_road_node *node, const wbm_member *member);
/* Sets the branches and the ties of a node's set. */
void wbm_list_branches(wbm_lane_set *set);

/* The shortest movement from a branch's mouth to each mouth that can be reached. */
typedef WBM_ARRAY(wbm_movement) wbm_movements;
wbm_movements wbm_movements_from(wbm_lane_set *set, wbm_arena *scratch, const wbm_member *member, int way);

/* Fills a node's set. */
void wbm_list_turns(wbm_lane_set *set, wbm_arena *scratch);
