/* A contact: lengths of two roads, or two of one road, whose ground overlaps or nearly does, with the places where they
 * join. It depends on those two roads alone. Counted, and never changes. */
#pragma once

#include "network/node.h"

/* Metres: ends this near to each other or to ground join, unless their heights differ by more than the second. */
#define WBM_JOIN_DISTANCE 0.5
/* The same with room for rounding, so that ends which a script puts just that far apart do join. */
#define WBM_JOIN_REACH (WBM_JOIN_DISTANCE + 1e-6)
/* Metres: an end that heads into an edge this near was surely meant to join it. */
#define WBM_JUST_SHORT 2.0

/* Metres along a road: ranges this near to each other touch, whatever rounding has done to their ends. */
#define WBM_SAME_S 0.001

typedef enum wbm_contact_kind {
    WBM_CONTACT_GROUND,
    WBM_CONTACT_MISS,     /* They would join but for their heights. It claims nothing. */
    WBM_CONTACT_SHORT,    /* One heads into the other, and ends just short of its edge. It claims nothing either. */
    WBM_CONTACT_SLIT,     /* The edges of two mapped roads all but coincide, which only a node's ground can close. */
    WBM_CONTACT_DECLARED, /* Two declared roads name one node. */
} wbm_contact_kind;

typedef struct wbm_contact {
    wbm_counted counted;
    const wbm_allocator *allocator;
    const wbm_aligned_road *roads[2]; /* Held, in the order of wbm_compare_roads. */
    wbm_range ranges[2];              /* On a closed road they may lie across the seam. */
    wbm_contact_kind kind;
    double gap;       /* Metres: of a miss the height between them, and how far a short end is from the edge. */
    bool is_at_end;   /* Of a miss: a road ends there. Else their centrelines only cross. */
    size_t ordinal;   /* See wbm_number_contacts. */
    size_t tie_count; /* 0 where the two only lie against each other. */
    wbm_tie ties[];   /* With no `members` yet. */
} wbm_contact;

/* Where two roads touch: a length of each, which is a single place if it is a tie. */
typedef struct wbm_contact_part {
    const wbm_aligned_road *roads[2];
    wbm_range ranges[2];
    wbm_contact_kind kind;
    bool is_tie;
    wbm_tie tie;
    double gap;
    bool is_at_end;
} wbm_contact_part;

typedef WBM_ARRAY(wbm_contact_part) wbm_contact_parts;

/* Whether the points before and after a place both leave their height to the terrain. */
bool wbm_road_follows_terrain_at(const wbm_aligned_road *road, double s);

/* Whether two roads can meet at all. */
bool wbm_roads_may_meet(const wbm_aligned_road *a, const wbm_aligned_road *b);

/* With no `members` yet. */
wbm_tie wbm_tie_at(const wbm_aligned_road *const roads[2], const double s[2]);

/* The tie that a miss would have been. */
static inline wbm_tie wbm_tie_of_miss(const wbm_contact *miss) {
    return wbm_tie_at(miss->roads, (double[]){miss->ranges[0].from, miss->ranges[1].from});
}

/* These add to a list, for two roads in the order of wbm_compare_roads, and two proxies of one road by rising `s`. */
void wbm_collide_proxies(wbm_arena *arena, const wbm_proxy *a, const wbm_proxy *b, wbm_contact_parts *list);
void wbm_collide_named_places(wbm_arena *arena, const wbm_aligned_road *a, const wbm_aligned_road *b,
                              wbm_contact_parts *list);

/* How far the own line of one of a miss's roads lies above the other. */
static inline double wbm_miss_rise(const wbm_contact *miss, int side) {
    const double own = wbm_path_at(&miss->roads[side]->alignment->path, miss->ranges[side].from).position.y;
    return copysign(miss->gap,
                    own - wbm_path_at(&miss->roads[!side]->alignment->path, miss->ranges[!side].from).position.y);
}

/* Whether two ranges of a road come within `gap` of each other. */
static inline bool wbm_ranges_touch(const wbm_alignment *alignment, wbm_range a, wbm_range b, double gap) {
    const double middle = wbm_on_lap_of(alignment, a, (b.from + b.to) / 2), half = (b.to - b.from) / 2;
    return middle - half <= a.to + gap && a.from - gap <= middle + half;
}
