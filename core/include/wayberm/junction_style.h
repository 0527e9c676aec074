/* Junction styles: the paint, signs and signal heads of one country. A style is counted, never changes, and suits any
 * thread. It holds only looks; a junction's rules say which of them an arm gets, and the core places them. */
#ifndef WAYBERM_JUNCTION_STYLE_H
#define WAYBERM_JUNCTION_STYLE_H

#include "wayberm/decor.h"
#include "wayberm/route.h"

WBM_BEGIN_DECLS

#define WBM_MAX_STYLE_ITEMS 8        /**< Lines or symbols of one approach, and arrows in one lane. */
#define WBM_MAX_STYLE_SIZE 20.0      /**< Metres, of a width, a dash, a height or a setback. */
#define WBM_MIN_STYLE_SIZE 0.05      /**< Metres, of a width, a dash or a gap. */
#define WBM_MAX_STYLE_DISTANCE 500.0 /**< Metres up an approach. */
#define WBM_TURN_SETS 32             /**< More than any wbm_turns. */

/** A line of paint. Its dashes are evened out to fit its length. */
typedef struct wbm_style_line {
    wbm_material material; /**< Default: the style's. */
    double width;          /**< With 0 there is no line. */
    double paint, gap;     /**< A dashed line's lengths. Default: solid. */
    wbm_stencil *shape;    /**< Is stretched over each dash, as a driver who comes to the line sees it. May be NULL. */
} wbm_style_line;

/** A line across the lanes that wait. */
typedef struct wbm_style_stop_line {
    wbm_style_line line;
    double at;      /**< How far past the place where they wait it starts. */
    bool both_ways; /**< It crosses the lanes that leave as well. */
} wbm_style_stop_line;

/** A symbol or a word in each lane that waits. */
typedef struct wbm_style_symbol {
    wbm_stencil *stencil;
    double distance; /**< From its front to the place where they wait. */
} wbm_style_symbol;

/** A model that stands on the ground, with its +X towards the driver. Every model of a style may be null. */
typedef struct wbm_style_sign {
    wbm_model right; /**< For a world that drives on the right. */
    wbm_model left;  /**< Default: the same. */
} wbm_style_sign;

/** What traffic meets as it arrives under one kind of control. */
typedef struct wbm_style_approach {
    const wbm_style_stop_line *lines;
    size_t line_count;
    const wbm_style_symbol *symbols;
    size_t symbol_count;
    wbm_style_sign sign; /**< Beside the line. */
} wbm_style_approach;

typedef struct wbm_style_crossing {
    wbm_style_line bars;   /**< Along its middle, so dashes make a zebra. It is never wider than the crossing. */
    wbm_style_line border; /**< Along each of its two edges, within them. */
    wbm_style_sign sign;   /**< At each of its ends, facing the traffic on that side. */
} wbm_style_crossing;

typedef struct wbm_style_island {
    wbm_section *section; /**< Of a splitter island, from kerb to kerb. Default: plain concrete, 1.8 m wide. */
    wbm_style_sign sign;  /**< On each of its noses. */
} wbm_style_island;

typedef struct wbm_style_arrows {
    /** By the world's `drive_on`, and then by a lane's wbm_turns. Any may be NULL. */
    wbm_stencil *shapes[2][WBM_TURN_SETS];
    double distance; /**< From the front of the first to the place where traffic waits. */
    double every;    /**< From the front of one to that of the next. */
    int count;       /**< In each lane, where the road has room for them. */
} wbm_style_arrows;

/** The hatching between two roads that part. */
typedef struct wbm_style_gore {
    wbm_material material; /**< Default: the style's. */
    double width, every;   /**< Of its bars, along the road. With no width there are none. */
    bool chevrons;         /**< They point at the tip of the gore. Else they are straight, and slant. */
} wbm_style_gore;

/** Four models with one origin, which is where it is mounted. They face +X. */
typedef struct wbm_style_head {
    wbm_model model;             /**< With every lamp dark. */
    wbm_model red, amber, green; /**< What is drawn over that while it shows each. */
} wbm_style_head;

/** Carries a head over each lane. */
typedef struct wbm_style_mast {
    wbm_model pole;
    wbm_model arm; /**< From its origin to 1 m along +Z. It is stretched from the pole to the furthest head. */
    double height; /**< Of the origins of the arm and its heads, above the road. */
    int lanes;     /**< An approach with fewer has none. */
    bool far_side; /**< It stands beyond the junction, where the road goes on. */
} wbm_style_mast;

typedef struct wbm_style_heads {
    wbm_model pole;
    double height;  /**< Of a head's origin, above the foot of its pole. */
    double spacing; /**< From the main head to a turn's beside it. */
    bool far_side;  /**< A second pole repeats the heads beyond the junction, where the road goes on. */
    wbm_style_mast mast;
    wbm_style_head cars;
    wbm_style_head left, right; /**< For a turn that has a phase of its own. */
    wbm_style_head walkers;     /**< At each end of a marked crossing. */
} wbm_style_heads;

/** What is left out is not built. */
typedef struct wbm_junction_style_desc {
    const char *name;
    wbm_material material; /**< Of its paint. Default: white. */
    wbm_style_approach give_way, stop, all_stop, signals;
    wbm_style_approach roundabout;                /**< An entry that gives way to one. */
    wbm_style_crossing crossing, signal_crossing; /**< The second is for junctions with signals. */
    wbm_style_line cycle_crossing;                /**< Along each edge of a cycle track that runs over a mouth. */
    wbm_style_arrows arrows;
    wbm_style_gore gore;
    wbm_style_island island;
    wbm_style_heads heads;
    double setback; /**< From the roadway to a post. Default: 0.75. */
} wbm_junction_style_desc;

/** Retains the registry, and all that the description names. The caller owes a release. */
WBM_API wbm_status wbm_junction_style_create(wbm_registry *registry, const wbm_junction_style_desc *desc,
                                             wbm_junction_style **style, wbm_error *error);
WBM_API wbm_junction_style *wbm_junction_style_retain(wbm_junction_style *style);
WBM_API void wbm_junction_style_release(wbm_junction_style *style);

/** Replaces the style that the world was created with, and retains it. With NULL, junctions have plain lines. */
WBM_API void wbm_world_set_junction_style(wbm_world *world, wbm_junction_style *style);

/** One head of a junction's signals, at one time. */
typedef struct wbm_signal_head {
    wbm_junction junction;
    wbm_arm_name arm; /**< That its traffic arrives by, or that its crossing lies on. */
    wbm_turns turns;  /**< It shows the best signal among those of these that the arm has. 0 in a head for walkers. */
    wbm_model model;  /**< The junction's piece has this among its instances already. */
    wbm_transform transform;
    wbm_signal signal;
    wbm_model lamp; /**< To be drawn with the same transform. May be null. */
} wbm_signal_head;

/** Whether any junction has signals. It builds nothing. */
WBM_API bool wbm_snapshot_has_signals(const wbm_snapshot *snapshot);

/** Calls `visit` for each head of the junctions whose positions are in an area, or with NULL of all, in no particular
 * order. `time` is in seconds, as for wbm_snapshot_lane_signal. The models stay valid while the snapshot is held. */
WBM_API wbm_status wbm_snapshot_visit_signal_heads(const wbm_snapshot *snapshot, const wbm_area *area, double time,
                                                   void (*visit)(void *user, const wbm_signal_head *head), void *user,
                                                   wbm_error *error);

/** The same for the heads that stand in one piece, which is the snapshot's or equal to one that is. It builds no mesh,
 * so it suits the frames of a view of roads. A piece above level 0 has none. */
WBM_API wbm_status wbm_snapshot_visit_piece_signal_heads(const wbm_snapshot *snapshot, const wbm_piece *piece,
                                                         double time,
                                                         void (*visit)(void *user, const wbm_signal_head *head),
                                                         void *user, wbm_error *error);

WBM_END_DECLS
#endif
