/* Retaining walls. A heightfield has no vertical faces, so a wall is a solid that hides the step in the terrain:
 *
 *          cut wall   _ ___...--            fill wall
 *                    | |  backfill     road ________ _
 *      road ___verge_| |       :                verge| |
 *                    : :.......:                     | |__
 *                                                    : :   ground
 *
 * No triangle reaches further than WBM_TRIANGLE_REACH from a vertex. So the vertices that a cut wall brings down lie
 * within that of its face, and the triangles that climb from them within twice that, which its backfill covers. A verge
 * is at least as wide, so the step from the fill under a road down to the bare ground lies under the verge. */
#pragma once

#include "geometry/buckets.h"
#include "structures/site_neighbours.h"

/* Metres. */
#define WBM_WALL_THICKNESS 0.5
#define WBM_VERGE_DROP 0.02    /* Of a fill wall's verge under the road's edge. The terrain keeps under that too. */
#define WBM_BACKFILL_BEVEL 0.4 /* Past its last point, it dives into the ground over this. */

/* Times its distance from the edge: no road further away matters to a point, however it is mitred and pushed. */
#define WBM_WALL_ROOM_REACH 5.0

enum { WBM_BACKFILL_POINTS = 3, WBM_PANEL_ROWS = 3 };

typedef enum wbm_wall_kind {
    WBM_NO_WALL,
    WBM_CUT_WALL,  /* It holds the hill back, and faces the road. */
    WBM_FILL_WALL, /* It holds the road up, and faces away. */
} wbm_wall_kind;

/* A cross-section of a wall. */
typedef struct wbm_wall_row {
    wbm_vec3 edge;     /* Of the road, at the level of the verge. */
    wbm_xz face, back; /* The two sides of the wall. */
    wbm_xz outward;    /* From the road. */
    double foot, top;
    wbm_vec3 backfill[WBM_BACKFILL_POINTS]; /* Of a cut wall, from its back outward. */
    wbm_xz rear;                            /* Where that has dived into the ground. */
} wbm_wall_row;

typedef enum wbm_panel_end {
    WBM_PANEL_GOES_ON, /* The next one starts with the same row. */
    WBM_PANEL_ENDS,
    WBM_PANEL_ENDS_WITH_ROAD,
} wbm_panel_end;

/* The wall along one wbm_outer_edge, which runs with the road on its left. Has no padding, so it can be hashed. */
typedef struct wbm_wall_panel {
    wbm_wall_row rows[WBM_PANEL_ROWS];
    uint32_t bay, part; /* As the edge has them. */
    uint32_t kind;
    uint16_t ends[2];
} wbm_wall_panel;

/* From the face of a cut wall to the end of its backfill. */
static inline double wbm_backfill_width(const wbm_design *design) {
    return wbm_max(2 * WBM_TRIANGLE_REACH * design->cell, 2 * WBM_WALL_THICKNESS);
}

/* How far away the ground, or another site's plan, can change a site's walls. 0 if it has none. */
double wbm_wall_reach(const wbm_design *design);

/* In the order in which they follow each other. Inside wbm_arena_run. */
wbm_status wbm_site_walls(wbm_arena *arena, const wbm_site_map *map, const wbm_site *site, const wbm_planned_bay *plan,
                          wbm_walls *walls, wbm_error *error);

typedef struct wbm_obstacle_rim {
    const wbm_rim_edge *edge;
    const wbm_site *site;
} wbm_obstacle_rim;

/* The roads in an area, which walls have to keep clear of. */
typedef struct wbm_wall_obstacles {
    wbm_site_list sites;
    WBM_ARRAY(wbm_obstacle_rim) rims;
    wbm_buckets buckets; /* Of the rims. */
} wbm_wall_obstacles;

/* Inside wbm_arena_run. */
wbm_wall_obstacles wbm_wall_obstacles_in(wbm_arena *arena, const wbm_site_map *map, wbm_area area);

/* One place on an edge, from which a wall is set out. */
typedef struct wbm_wall_room {
    const wbm_wall_obstacles *obstacles;
    wbm_vec3 edge;  /* At the level of the verge. */
    wbm_xz outward; /* Longer than 1 at a corner, as a mitre is. */
    double verge;
    double highest; /* A road that is higher passes over the wall. */
} wbm_wall_room;

/* The point `distance` out from the edge, which also keeps its distance from the edges round it. False if there is
 * none. */
bool wbm_wall_room_offset(const wbm_wall_room *room, double distance, wbm_xz *point);
