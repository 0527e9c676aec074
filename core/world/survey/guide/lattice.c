/* Prices the land at each node of a guide. */
#include "world/survey/guide/lattice.h"

/* The rate of a node that may be too near an obstacle. The lattice cannot tell, so any sure way is preferred. */
#define DOUBT_RATE 1e4
/* The rate on another road, which keeps the way from following it. */
#define ROAD_RATE 3.0

static double obstacle_rate(const wbm_survey_guide *grid, wbm_xz place, double distance) {
    const double safe = wbm_max(grid->cell / 2, grid->task->room), near = 1.5 * grid->cell;
    if (distance >= safe || wbm_xz_distance(place, grid->start->place) < near ||
        wbm_xz_distance(place, grid->goal->place) < near)
        return 0;
    return distance < -0.71 * grid->cell ? INFINITY : DOUBT_RATE * (1 + (safe - distance) / grid->cell);
}

/* Of road that only gains height: its bench, and its share of a hairpin, whose ends stand out of the slope. */
static double switchback_rate(const wbm_survey_task *task, double slope) {
    const double earth = wbm_survey_works_rate(task, -wbm_min(0.5 * task->radius * slope, WBM_SURVEY_TUNNEL_FROM));
    const double hairpin = wbm_survey_bend_cost(WBM_PI, task->radius) + WBM_PI * task->radius * earth;
    return 1 + wbm_survey_bench_rate(task, slope) + hairpin / (WBM_SURVEY_LEG_LENGTH + WBM_PI * task->radius);
}

/* `post` has neighbours, `stride` apart in rows. */
static wbm_survey_node node_of(const wbm_survey_guide *grid, int32_t i, int32_t j, const wbm_survey_post *post,
                               int stride) {
    const wbm_survey_task *task = grid->task;
    const wbm_xz place = wbm_survey_node_place(grid, i, j);
    const double sides[] = {post[-1].ground, post[1].ground, post[-stride].ground, post[stride].ground};
    const double slope = wbm_xz_length((wbm_xz){sides[1] - sides[0], sides[3] - sides[2]}) / (2 * grid->cell);
    const double bump =
        fabs(post->ground - (sides[0] + sides[1] + sides[2] + sides[3]) / 4) * WBM_SURVEY_FINEST_CELL / grid->cell;
    const bool is_wet = wbm_survey_needs_bridge(post);
    const double surface = is_wet ? post->water + task->freeboard : post->ground;
    const double doubt =
        obstacle_rate(grid, place, post->distance) + (is_wet && task->bridge == INFINITY ? DOUBT_RATE : 0);
    double rate = 1 + doubt;
    if (!is_wet)
        rate += wbm_survey_bench_rate(task, slope) + wbm_survey_works_rate(task, -wbm_min(bump, 5));
    else if (task->bridge < INFINITY)
        rate += wbm_survey_bridge_rate(task, surface - post->ground);
    if (post->is_brook) rate += WBM_SURVEY_CULVERT_RATE;
    if (post->road && wbm_survey_off_chord(post->road, place) < wbm_survey_meeting_reach(task))
        rate += ROAD_RATE + (post->road->takes_no_junction ? wbm_survey_works_rate(task, 2 * WBM_SURVEY_OVERPASS) : 0);
    return (wbm_survey_node){.cost = INFINITY,
                             .i = i,
                             .j = j,
                             .ground = post->ground,
                             .surface = (float)surface,
                             .slope = is_wet ? 0 : (float)slope,
                             .climb_rate = (float)switchback_rate(task, is_wet ? 0 : slope),
                             .rate = (float)rate,
                             .free_way = wbm_survey_has_obstacles(task) ? post->distance : INFINITY,
                             .is_wet = is_wet,
                             .may_be_blocked = doubt > 0};
}

void wbm_survey_fill_nodes(const wbm_survey_guide *grid, wbm_survey_node_tile *tile) {
    enum { SIDE = WBM_SURVEY_TILE + 2 };
    const int32_t i = tile->head.i * WBM_SURVEY_TILE, j = tile->head.j * WBM_SURVEY_TILE;
    wbm_xz places[SIDE * SIDE];
    wbm_survey_post posts[SIDE * SIDE];
    for (int k = 0; k < SIDE * SIDE; k++) {
        const int32_t column = i - 1 + k % SIDE, row = j - 1 + k / SIDE;
        places[k] = wbm_survey_node_place(grid, column, row);
    }
    wbm_survey_read_posts(grid->task, places, WBM_COUNT_OF(places), grid->cell, posts);
    tile->nodes = wbm_arena_alloc(grid->task->arena, (size_t)WBM_SURVEY_TILE * WBM_SURVEY_TILE, sizeof *tile->nodes);
    for (int k = 0; k < WBM_SURVEY_TILE * WBM_SURVEY_TILE; k++)
        tile->nodes[k] = node_of(grid, i + k % WBM_SURVEY_TILE, j + k / WBM_SURVEY_TILE,
                                 &posts[(k / WBM_SURVEY_TILE + 1) * SIDE + k % WBM_SURVEY_TILE + 1], SIDE);
}

void wbm_survey_cover(wbm_survey_guide *grid, wbm_area area) {
    const wbm_xz low = wbm_survey_cells_of(grid, (wbm_xz){area.x0, area.z0}),
                 high = wbm_survey_cells_of(grid, (wbm_xz){area.x1, area.z1});
    for (int32_t j = wbm_survey_floor(low.z / WBM_SURVEY_TILE); j <= wbm_survey_floor(high.z / WBM_SURVEY_TILE); j++) {
        for (int32_t i = wbm_survey_floor(low.x / WBM_SURVEY_TILE); i <= wbm_survey_floor(high.x / WBM_SURVEY_TILE);
             i++) {
            if (wbm_survey_find_tile(&grid->tiles, i, j)) continue;
            wbm_survey_add_tile(grid->task->arena, &grid->tiles, i, j, sizeof(wbm_survey_node_tile));
            grid->tile_count++;
        }
    }
}
