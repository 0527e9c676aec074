/* Finds the cost to go on one lattice by A*, backward from its goal.
 *
 * The moves are those of Galin et al. 2010, "Procedural generation of roads": short ones in 16 directions, and long
 * straight ones that are bridges and tunnels. Headings are left to the search that follows. Here a move that is too
 * steep is not forbidden, but charged for the length that switchbacks would need to gain its height, so a lattice of
 * any size can cross any slope. Each node carries the road's height, which may differ from the ground's by as much as
 * the ground varies within the cell; otherwise a contour, which no lattice follows exactly, would seem to go up and
 * down. */
#include "world/survey/guide/lattice.h"

/* By how much a way may cost more than the best, and still be open to the search: a share of that, and metres. */
#define SLACK_SHARE 0.1
#define SLACK 350.0
/* Metres of road over which the price of height is averaged. */
#define PRICE_MEMORY 80.0
/* Metres over or under the ground from which a long move is tried; and the longest bridge and tunnel. */
#define SPAN_FROM 2.0
#define LONGEST_BRIDGE 1500.0
#define LONGEST_TUNNEL 6000.0
/* Cells of plain road by which a long move may seem to lose before it is given up. */
#define SPAN_PATIENCE 8.0

enum { SPAN_SAMPLES = 6 };

typedef wbm_survey_guide lattice;
typedef wbm_survey_node node;

/* In cells. Each passes between two nodes, which may be its end. */
static const struct move {
    int8_t to[2], by[2][2];
} moves[] = {
    {{1, 0}, {{1, 0}, {1, 0}}},     {{1, 1}, {{1, 0}, {0, 1}}},      {{2, 1}, {{1, 0}, {1, 1}}},
    {{1, 2}, {{0, 1}, {1, 1}}},     {{0, 1}, {{0, 1}, {0, 1}}},      {{-1, 1}, {{0, 1}, {-1, 0}}},
    {{-1, 2}, {{0, 1}, {-1, 1}}},   {{-2, 1}, {{-1, 0}, {-1, 1}}},   {{-1, 0}, {{-1, 0}, {-1, 0}}},
    {{-1, -1}, {{-1, 0}, {0, -1}}}, {{-2, -1}, {{-1, 0}, {-1, -1}}}, {{-1, -2}, {{0, -1}, {-1, -1}}},
    {{0, -1}, {{0, -1}, {0, -1}}},  {{1, -1}, {{0, -1}, {1, 0}}},    {{1, -2}, {{0, -1}, {1, -1}}},
    {{2, -1}, {{1, 0}, {1, -1}}},
};

static inline node *node_beside(const lattice *grid, node *from, const int8_t step[2]) {
    const int i = (int)step[0], j = (int)step[1];
    const bool is_in_tile = ((from->i ^ (from->i + i)) | (from->j ^ (from->j + j))) >> WBM_SURVEY_TILE_BITS == 0;
    return is_in_tile ? from + i + (ptrdiff_t)j * WBM_SURVEY_TILE
                      : wbm_survey_find_node(grid, from->i + i, from->j + j, true);
}

/* From the start: no metre of road costs less than 1. */
static double least_cost_to(const lattice *grid, const node *at) {
    const double across = wbm_xz_length((wbm_xz){at->i - grid->first->i, at->j - grid->first->j}) * grid->cell;
    return wbm_max(across, fabs(at->height - grid->start->height) / grid->grade);
}

static void relax(lattice *grid, node *to, const node *from, double cost, double length, double height) {
    to->cost = from->cost + cost;
    to->next = from;
    to->is_in_doubt = from->is_in_doubt || to->may_be_blocked;
    to->length = from->length + (float)length;
    to->height = (float)height;
    WBM_APPEND(grid->task->arena, &grid->queued, to);
    wbm_queue_push(grid->task->arena, &grid->queue,
                   (wbm_queued){to->cost + least_cost_to(grid, to), grid->queued.count - 1});
}

/* Metres by which a road somewhere in a node's cell may lie over or under the node. */
static double play_of(const lattice *grid, const node *at) { return 1 + at->slope * grid->cell / 2; }

static void try_move(lattice *grid, const node *from, node *to, const node *const by[2], double length) {
    const wbm_survey_task *task = grid->task;
    const double rate = (from->rate + to->rate + by[0]->rate + by[1]->rate) / 4, most = grid->grade * length;
    double cost = length * rate;
    if (!(from->cost + cost < to->cost)) return;
    const double wanted = to->surface - from->height, play = play_of(grid, to);
    const double excess = wbm_max(fabs(wanted) - most - play, 0),
                 rise = copysign(wbm_min(fabs(wanted), most + excess), wanted);
    const double climb_rate =
        excess > 0 ? wbm_max(wbm_max(from->climb_rate, to->climb_rate), (by[0]->climb_rate + by[1]->climb_rate) / 2)
                   : 1;
    const double detour = excess / grid->grade;
    cost += detour * climb_rate;
    if (by[0] != to) {
        const double ridge = (by[0]->surface + by[1]->surface - from->surface - to->surface) / 2;
        cost += length * wbm_survey_works_rate(task, -ridge / 2);
    }
    if (!(from->cost + cost < to->cost)) return;
    relax(grid, to, from, cost, length + detour, from->height + rise);
    const double price = fabs(wanted) > most ? -copysign(climb_rate / grid->grade, wanted) : 0;
    to->height_price = (float)wbm_lerp(from->height_price, price, wbm_min((length + detour) / PRICE_MEMORY, 1));
    to->takes_span = false;
    to->is_in_doubt |= by[0]->may_be_blocked || by[1]->may_be_blocked;
}

static void try_span_to(lattice *grid, const node *from, node *to, double length, double height) {
    const wbm_survey_task *task = grid->task;
    double rates = 0;
    for (int k = 0; k < SPAN_SAMPLES; k++) {
        const double t = (k + 0.5) / SPAN_SAMPLES;
        const node *under = wbm_survey_nearest_node(grid, wbm_lerp(from->i, to->i, t), wbm_lerp(from->j, to->j, t));
        if (!under) return;
        const double road = wbm_lerp(from->height, height, t), above = road - under->ground;
        if (under->is_wet && road < under->surface - SPAN_FROM) return;
        rates += 1 + (under->is_wet ? wbm_survey_bridge_rate(task, above) : wbm_survey_works_rate(task, above));
    }
    const double cost = length * wbm_max(rates / SPAN_SAMPLES, wbm_min(from->rate, to->rate));
    if (!(from->cost + cost < to->cost)) return;
    relax(grid, to, from, cost, length, height);
    to->height_price = 0;
    to->takes_span = true;
}

/* Goes on straight from a first step that leaves the ground, until a road within the grade can meet the ground again.
 * The strides grow with the distance from the ground, as in sphere tracing, but stop short of obstacles. It gives up
 * once the span costs clearly more than going over the top, or through the bottom, of what it has passed. */
static void try_span(lattice *grid, const node *from, const node *to, double step) {
    const double way = to->surface > from->height ? 1 : -1, longest = way > 0 ? LONGEST_TUNNEL : LONGEST_BRIDGE;
    double off = fabsf(to->surface - from->height) - grid->grade * step, furthest = 0, loss = 0,
           climb_rate = from->climb_rate;
    if (off < SPAN_FROM || from->is_wet || to->may_be_blocked) return;
    const wbm_xz per_metre = {(to->i - from->i) / step, (to->j - from->j) / step};
    for (double length = step; loss < SPAN_PATIENCE * grid->cell;) {
        const double stride = wbm_max(wbm_min(off, to->free_way), grid->cell);
        loss += stride * (1 + wbm_survey_works_rate(grid->task, -way * off) - to->rate);
        climb_rate = wbm_max(climb_rate, to->climb_rate);
        loss -= 2 * wbm_max(off - furthest, 0) / grid->grade * climb_rate;
        furthest = wbm_max(furthest, off);
        length += stride;
        node *next = wbm_survey_nearest_node(grid, from->i + per_metre.x * length, from->j + per_metre.z * length);
        if (!next || length > longest || next->may_be_blocked) return;
        const double most = grid->grade * length, rise = next->surface - from->height, play = play_of(grid, next);
        off = way * rise - most;
        to = next;
        if (off > play) continue;
        if (!next->is_settled && -way * rise - most <= play)
            try_span_to(grid, from, next, length, from->height + wbm_clamp(rise, -most, most));
        return;
    }
}

static void expand(lattice *grid, node *from) {
    /* Long moves are dear to try, and need not start everywhere. */
    const bool tries_spans = !((from->i | from->j) & 1) && !((from->i ^ from->j) & 2);
    for (const struct move *move = moves; move < moves + WBM_COUNT_OF(moves); move++) {
        node *to = node_beside(grid, from, move->to);
        grid->has_met_edge |= !to && !from->is_in_doubt;
        if (!to || (to->is_settled && !tries_spans)) continue;
        const double length = wbm_xz_length((wbm_xz){move->to[0], move->to[1]}) * grid->cell;
        if (tries_spans) try_span(grid, from, to, length);
        if (to->is_settled) continue;
        const node *const by[2] = {node_beside(grid, from, move->by[0]), node_beside(grid, from, move->by[1])};
        if (by[0] && by[1]) try_move(grid, from, to, by, length);
    }
}

void wbm_survey_find_costs(lattice *grid, bool looks_round) {
    const wbm_xz start = wbm_survey_cells_of(grid, grid->start->place);
    node *goal = wbm_survey_find_node(grid, 0, 0, true);
    grid->first = wbm_survey_nearest_node(grid, start.x, start.z);
    WBM_ASSERT(goal && grid->first);
    relax(grid, goal, &(node){0}, 0, 0, grid->goal->height);
    goal->next = NULL;
    const double widths = looks_round ? 1 + grid->task->attempt : 0;
    while (grid->queue.count) {
        const double best = grid->first->cost,
                     slack = widths * (SLACK_SHARE * best + SLACK + 2 * WBM_PI * grid->task->radius);
        if (grid->first->is_settled && grid->queue.items->cost >= best + slack) break;
        node *from = grid->queued.items[wbm_queue_pop(&grid->queue).item];
        if (from->is_settled) continue;
        from->is_settled = true;
        expand(grid, from);
    }
}
