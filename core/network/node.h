/* A node: the place where some roads join, with the lengths of them that it takes over. It is worked out from a planned
 * node when it is first needed, and has no mesh. Counted, and never changes. */
#pragma once

#include "network/contacts/proxies.h"
#include "network/rules/settings.h"
#include "road/alignment/zone_lanes.h"
#include "road/sweep/corridor.h"
#include "wayberm/network.h"

/* What a world needs to show a patch, which need not be built. */
typedef struct wbm_patch_binding {
    uint64_t id;        /* Equal ids show the same. */
    uint64_t patch_key; /* 0 where there is no ground. */
    uint64_t identity;  /* Of its roads. See network/identity.h. */
    wbm_xz anchor;      /* A place on it. */
    wbm_palette palette;
    const char *name;
    wbm_road road; /* In a junction: the road that a merge joins, else null. */
    wbm_junction junction;
    const wbm_road *members; /* In a junction: the road of each, for the patch's spans. */
    size_t member_count;
    const wbm_road_style *style; /* Of its earthworks and structures. May be NULL. */
} wbm_patch_binding;

/* What would part the two directions of an arm that is to have an island. */
typedef enum wbm_splitting { WBM_SPLIT_NOWHERE, WBM_SPLIT_BY_MEDIAN, WBM_SPLIT_BY_ISLAND } wbm_splitting;

/* How a junction treats one end of a member, and the traffic that arrives by it. */
typedef struct wbm_arm_rules {
    wbm_control control;
    bool is_control_asked; /* So it holds at every tie along the member. */
    bool has_crossing;     /* A marked one. */
    bool has_stop_line;    /* Or a give-way line. A road that only merges has neither. */
    double radius;
    bool is_radius_asked;       /* For this arm, and so it holds against that of the arm beside it. */
    wbm_optional_bool driveway; /* As it was asked for. */
    unsigned carried;           /* The uses of the other road's lanes that run on across it, at their own height. */
    double island;              /* The length of a splitter island. */
    bool is_island_asked;       /* Else it is a roundabout's, which may be left out unreported. */
    wbm_splitting splitting;
    const wbm_turns *turns;    /* For each arriving car lane, from the driver's left to right. */
    size_t turn_count;         /* 0 where the lanes have no arrows. */
    bool are_turns_guides;     /* They come from a road's rule, and so forbid nothing. */
    wbm_turns protected_turns; /* Those that have a signal of their own. */
    bool has_box;              /* Another road crosses it, and does not only merge with it. */
    /* These are values of `s`, on the lap of the member's range. */
    double stop;        /* Where arriving traffic waits. */
    wbm_range crossing; /* Where walkers cross, marked or not. */
    wbm_range splitter; /* Its island, from tip to tip. Empty if none is built. */
} wbm_arm_rules;

/* How the two halves of a member move apart, to make room for its splitter islands. Zeroed, they do not. */
typedef struct wbm_flare {
    double width, offset; /* Of the room, and of its middle. */
    wbm_range tapers[2];  /* Over which it opens and closes. One that it lacks lies at infinity. */
} wbm_flare;

/* Metres: a road that goes on for less than this beyond its claim ends within the node. */
#define WBM_SHORTEST_STUB 2.5
/* Metres: a road that goes on for less than this past where another joins it only overshoots. */
#define WBM_OVERSHOOT 12.0

/* A length of road within a node. */
typedef struct wbm_member {
    const wbm_aligned_road *road;
    wbm_range claim; /* What lies against other members. On a closed road `to` may lie past the seam. */
    wbm_range range; /* The same with the aprons that corners need: from mouth to mouth. In a joint, no length. */
    double room[2];  /* How much of the road before and after the claim is this node's to use. */
    bool has_arm[2]; /* The road goes on before and after the range. Else it ends here, or is a whole ring. */
    wbm_corridor_end ends[2]; /* Of the corridors that go on. */
    /* By the claim's count of `s`: what its group of nodes adds to the road over its claim and its room, and what this
     * node adds to that to fit its other members' ground. */
    wbm_regrade regrade, fit;
    wbm_arm_rules rules[2];
    wbm_flare flare;
    size_t precedence; /* It gives way to those that have a greater one. */
    bool is_roundabout;
} wbm_member;

/* The cosine of the widest angle of a merge: 30 degrees. */
#define WBM_MERGE_COSINE 0.866
/* The cosine of the sharpest turn at which one road carries on from another, and a joint is mitred. */
#define WBM_GENTLE_COSINE 0.75

/* Two members that join: one ends on the other, or their centrelines cross. Members that only lie against each other
 * have none. */
typedef struct wbm_tie {
    size_t members[2];
    double s[2]; /* Within their claims. */
    bool is_end[2];
    bool is_merge;  /* One ends beside the other's centreline, within 30 degrees of its direction. */
    bool is_gentle; /* Two ends touch, and one road carries on from the other with no sharp turn. */
    double offset;  /* Where just one ends: of that end, on the other. */
    wbm_vec3 position;
    /* In a node's own copy. Whether each member has a median that stays closed, and then whether that keeps its lanes
     * that run backward and forward from the other. */
    bool is_divided[2], is_shut[2][2];
} wbm_tie;

typedef enum wbm_node_kind {
    WBM_NODE_JOINT,    /* Two corridors end on one ring. It has no ground of its own. */
    WBM_NODE_BEND,     /* Ground with no choice of ways: ends too sharp or close for joints, or roads that graze. */
    WBM_NODE_JUNCTION, /* The only kind that users see. */
} wbm_node_kind;

typedef struct wbm_road_node {
    wbm_located located; /* Its area holds its lanes. */
    struct wbm_weak_map *cache;
    wbm_arena arena;
    uint64_t id;       /* Of its roads and their claims. */
    uint64_t identity; /* See network/identity.h. */
    uint64_t key;      /* Its planned node's. */
    wbm_node_kind kind;
    wbm_junction_control control;      /* As its settings or its roads' rules ask. */
    const wbm_settings_spec *settings; /* Held. May be NULL. */
    const wbm_junction_style *style;   /* Held. NULL where nothing needs paint. */
    wbm_vec3 position;
    WBM_ARRAY(wbm_member) members; /* In an order that depends on content alone. Each holds its road. */
    WBM_ARRAY(wbm_tie) ties;
    WBM_ARRAY(wbm_junction_arm) arms;
    wbm_patch_binding binding; /* It has no ground in a joint, and where nothing can be built. */
    const wbm_member *major;   /* Where it has ground. */
    wbm_problems problems;
    uint32_t fallbacks;                     /* A bit for each that its plan needed. */
    const struct wbm_group_solution *group; /* Held. NULL where its heights need no group. */
    const void *solution; /* A counted object that it holds for the next reload to find. May be NULL. */

    /* Counted objects that the first query for them builds and publishes; the node drops them. */
    _Atomic(void *) lanes, right_of_way;
    atomic_bool has_triangles; /* Set once somebody has built its mesh, and found any. */
} wbm_road_node;

typedef struct wbm_node_environment wbm_node_environment;

/* Plans a node that is no joint: fills in its members' ranges, ends and rules, and its binding. Unless `patch` is NULL
 * it also gives a count on the node's patch, if it has ground. Any thread. The world lends this to the network, which
 * knows nothing of how a junction is meshed. */
typedef wbm_status wbm_junction_builder(wbm_road_node *node, const wbm_node_environment *world, const wbm_patch **patch,
                                        wbm_error *error);

/* What building a node takes from its world. */
struct wbm_node_environment {
    wbm_context *context;
    wbm_world_desc settings;
    wbm_junction_builder *build_junction;
    atomic_size_t *built; /* Counts the patches that no cache had. */
};

/* Its settings, or else the defaults. */
const wbm_junction_desc *wbm_node_desc(const wbm_road_node *node);

/* Whether a member leads away at its start (0) or its end (1): on as an arm, or to a dead end within the node. */
bool wbm_member_leads_away(const wbm_road_node *node, size_t index, int end);

/* The lanes of a member that run one way, from the driver's left to right, with both offsets as they are at `s`. On the
 * border of two zones, those of the one on `side`: -1 for before, 1 for after. */
wbm_zone_lanes wbm_member_lanes(wbm_arena *arena, const wbm_member *member, double s, int side, int way,
                                wbm_traffic traffic);

/* Whether the road beyond one of its mouths starts again from a cap, so that nothing can drive between the two. */
static inline bool wbm_is_capped(const wbm_member *member, int end) {
    return member->has_arm[end] && member->ends[end].beyond.is_free;
}

/* Where what the road itself has at an offset lies in the node. `s` is on the lap of the member's range. */
WBM_INTERNAL_API double wbm_flared_offset(const wbm_member *member, double s, double offset);

static inline bool wbm_member_has_crossing(const wbm_member *member) {
    return member->rules[0].has_crossing || member->rules[1].has_crossing;
}

/* A member's road at an `s` of its claim's count, as its group has regraded it. */
static inline wbm_station wbm_member_station(const wbm_member *member, double s) {
    return wbm_regraded_station(member->road->alignment, &member->regrade, 1, s);
}

/* What a message calls a member's road. */
typedef struct wbm_title {
    char text[112];
} wbm_title;

wbm_title wbm_member_title(const wbm_member *member);

/* Whether a tie lies at the start (0) or the end (1) of a member's road. */
bool wbm_end_is_tied(const wbm_tie *ties, size_t tie_count, size_t member, int end);

/* Into how many groups some ties divide a node's members. */
size_t wbm_count_tied_groups(wbm_arena *arena, size_t member_count, const wbm_tie *ties, size_t tie_count);

/* Given a node with its members' claims and room and its ties, says whether a joint will do. If so, it fills in the
 * members' ranges and ends. Any thread. */
bool wbm_joint_lay(wbm_road_node *node);

/* `s`, on whichever lap of a closed road is nearest to the range. */
static inline double wbm_on_lap_of(const wbm_alignment *alignment, wbm_range range, double s) {
    if (!alignment->spec->desc.closed) return s;
    const double lap = alignment->path.length;
    return s + lap * wbm_nearest_whole(((range.from + range.to) / 2 - s) / lap);
}

/* Of the objects that a binding shows, so that it differs between two that are equal in content. */
uint64_t wbm_patch_binding_id(const wbm_patch_binding *binding);

/* Which of some items is nearest to `s`. Each starts with a range of the road, and they rise and do not overlap. */
size_t wbm_range_nearest(const wbm_alignment *alignment, const void *list, size_t count, size_t size, double s);

/* From west to east. */
static inline int wbm_compare_node_places(wbm_vec3 a, uint64_t a_id, wbm_vec3 b, uint64_t b_id) {
    if (a.x != b.x) return WBM_COMPARE(a.x, b.x);
    if (a.z != b.z) return WBM_COMPARE(a.z, b.z);
    return a.y != b.y ? WBM_COMPARE(a.y, b.y) : WBM_COMPARE(a_id, b_id);
}
