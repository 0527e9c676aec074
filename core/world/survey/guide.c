/* Finds the cost to go by A*, backward from a stop, on lattices from coarse to fine.
 *
 * The moves are those of Galin et al. 2010, "Procedural generation of roads": short ones in 16 directions, and long
 * straight ones that are bridges and tunnels. Headings are left to the search that follows. Here a move that is too
 * steep is not forbidden, but charged for the length that switchbacks would need to gain its height, so a lattice of
 * any size can cross any slope. Each node carries the road's height, which may differ from the ground's by as much as
 * the ground varies within the cell; otherwise a contour, which no lattice follows exactly, would seem to go up and
 * down.
 *
 * The first lattice covers a box round both stops. Each later one covers only a corridor round the last one's best way,
 * so the work grows with the road's length, and not with its square. Where a corridor or the box holds no way, it is
 * widened a few times. */
#include "world/survey/guide.h"

#include "world/survey/lattice.h"

/* Of one lattice's cell to the next one's, at most. */
#define REFINEMENT 4.0
/* About how many nodes wbm_survey_cover the first box, and how many cells a corridor reaches to each side. */
#define BOX_NODES 24000.0
#define CORRIDOR_CELLS 9.0
/* Of the search's grade. A guide that errs towards too long a climb saves the road a last, late hairpin. */
#define GRADE_SHARE 0.98
/* Metres by which the box reaches past the stops, at least. */
#define LEAST_MARGIN 320.0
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

enum {
    TILE = WBM_SURVEY_TILE,
    WIDENINGS = 3,
    MOST_TILES = 4096, /* Of a lattice that has been widened. */
    SPAN_SAMPLES = 6,
    SPAN_REACH = 3, /* Cells to each side of a span that are told of it. */
};

typedef wbm_survey_guide lattice;
typedef wbm_survey_node node;

/* Each passes between two nodes, which may be its end. */
static const struct move {
    int8_t to[2], by[2][2];
} moves[] = {
    {{1, 0}, {{1, 0}, {1, 0}}}, {{1, 1}, {{1, 0}, {0, 1}}}, {{2, 1}, {{1, 0}, {1, 1}}}, {{1, 2}, {{0, 1}, {1, 1}}}};

static node *nearest_node(const lattice *grid, double i, double j) {
    return wbm_survey_find_node(grid, wbm_survey_floor(i + 0.5), wbm_survey_floor(j + 0.5), true);
}

/* The node at a step from another, with the step turned by so many right angles. */
static inline node *node_beside(const lattice *grid, node *from, const int8_t step[2], int quarters) {
    const int sign = quarters & 2 ? -1 : 1;
    const int i = sign * (quarters & 1 ? -step[1] : step[0]), j = sign * (quarters & 1 ? step[0] : step[1]);
    const bool is_in_tile = ((from->i ^ (from->i + i)) | (from->j ^ (from->j + j))) >> WBM_SURVEY_TILE_BITS == 0;
    return is_in_tile ? from + i + (ptrdiff_t)j * TILE : wbm_survey_find_node(grid, from->i + i, from->j + j, true);
}

/* From the start: no metre of road costs less than 1. */
static double least_cost_to(const lattice *grid, const node *at) {
    const double across = wbm_xz_length((wbm_xz){at->i - grid->first->i, at->j - grid->first->j}) * grid->cell;
    return wbm_max(across, fabs(at->height - grid->start->height) / grid->grade);
}

static void offer(lattice *grid, node *to, const node *from, double cost, double length, double height) {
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
    cost += excess / grid->grade * climb_rate;
    if (by[0] != to) {
        const double ridge = (by[0]->surface + by[1]->surface - from->surface - to->surface) / 2;
        cost += length * wbm_survey_works_rate(task, -ridge / 2);
    }
    if (!(from->cost + cost < to->cost)) return;
    offer(grid, to, from, cost, length + excess / grid->grade, from->height + rise);
    const double price = fabs(wanted) > most ? -copysign(climb_rate / grid->grade, wanted) : 0;
    to->height_price =
        (float)wbm_lerp(from->height_price, price, wbm_min((length + excess / grid->grade) / PRICE_MEMORY, 1));
    to->takes_span = false;
    to->is_in_doubt |= by[0]->may_be_blocked || by[1]->may_be_blocked;
}

static void try_span_to(lattice *grid, const node *from, node *to, double length, double height) {
    const wbm_survey_task *task = grid->task;
    double rates = 0;
    for (int k = 0; k < SPAN_SAMPLES; k++) {
        const double t = (k + 0.5) / SPAN_SAMPLES;
        const node *under = nearest_node(grid, wbm_lerp(from->i, to->i, t), wbm_lerp(from->j, to->j, t));
        if (!under) return;
        const double road = wbm_lerp(from->height, height, t), above = road - under->ground;
        if (under->is_wet && road < under->surface - SPAN_FROM) return;
        rates += 1 + (under->is_wet ? wbm_survey_bridge_rate(task, above) : wbm_survey_works_rate(task, above));
    }
    const double cost = length * wbm_max(rates / SPAN_SAMPLES, wbm_min(from->rate, to->rate));
    if (!(from->cost + cost < to->cost)) return;
    offer(grid, to, from, cost, length, height);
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
        node *next = nearest_node(grid, from->i + per_metre.x * length, from->j + per_metre.z * length);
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
    const double steps[] = {grid->cell, sqrt(2) * grid->cell, sqrt(5) * grid->cell, sqrt(5) * grid->cell};
    /* Long moves are dear to try, and need not start everywhere. */
    const bool tries_spans = !((from->i | from->j) & 1) && !((from->i ^ from->j) & 2);
#pragma GCC unroll 16
    for (int k = 0; k < 16; k++) {
        const struct move *move = &moves[k % 4];
        node *to = node_beside(grid, from, move->to, k / 4);
        grid->has_met_edge |= !to && !from->is_in_doubt;
        if (to && tries_spans) try_span(grid, from, to, steps[k % 4]);
        if (!to || to->is_settled) continue;
        const node *const by[2] = {node_beside(grid, from, move->by[0], k / 4),
                                   node_beside(grid, from, move->by[1], k / 4)};
        if (by[0] && by[1]) try_move(grid, from, to, by, steps[k % 4]);
    }
}

/* With `looks_round`, it goes on past the best way, to all the nodes on ways that are nearly as good. */
static void flood(lattice *grid, bool looks_round) {
    const wbm_xz start = wbm_survey_cells_of(grid, grid->start->place);
    node *goal = wbm_survey_find_node(grid, 0, 0, true);
    grid->first = nearest_node(grid, start.x, start.z);
    WBM_ASSERT(goal && grid->first);
    offer(grid, goal, &(node){0}, 0, 0, grid->goal->height);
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

static lattice *new_lattice(wbm_survey_task *task, size_t stop, double cell) {
    lattice *grid = WBM_ARENA_NEW(task->arena, lattice, 1);
    grid->task = task;
    grid->start = wbm_survey_nth_stop(task, stop - 1);
    grid->goal = wbm_survey_nth_stop(task, stop);
    grid->cell = cell;
    grid->grade = GRADE_SHARE * wbm_survey_planned_grade(task);
    return grid;
}

/* Where the coarse way climbs by switchbacks, it leaves room for their legs. */
static void cover_corridor(lattice *grid, const lattice *coarse, double factor) {
    const double narrow = factor * (CORRIDOR_CELLS * grid->cell + grid->task->radius);
    wbm_survey_cover(grid, wbm_area_around(grid->start->place, narrow));
    for (const node *at = coarse->first; at; at = at->next) {
        const node *next = at->next ? at->next : at;
        const wbm_xz from = wbm_survey_node_place(coarse, at->i, at->j),
                     step = wbm_xz_sub(wbm_survey_node_place(coarse, next->i, next->j), from);
        const double length = wbm_xz_length(step), detour = at->length - next->length - length;
        const double reach = narrow + factor * WBM_SURVEY_LEG_LENGTH * wbm_clamp(detour / wbm_max(length, 1) / 2, 0, 2);
        const int parts = 1 + (int)(length / reach);
        for (int k = 0; k < parts; k++)
            wbm_survey_cover(grid, wbm_area_around(wbm_xz_along(from, step, (double)k / parts), reach));
    }
}

bool wbm_survey_guide_is_sure(const wbm_survey_guide *guide) {
    return guide->first->is_settled && !guide->first->is_in_doubt;
}

/* The narrowest that holds a sure way, or else the narrowest that holds any. With no `coarse` it is the first box. */
static lattice *search_level(wbm_survey_task *task, size_t stop, const lattice *coarse, double finest) {
    const wbm_survey_stop *start = wbm_survey_nth_stop(task, stop - 1), *goal = wbm_survey_nth_stop(task, stop);
    const double climb = wbm_min(fabs(goal->height - start->height) / task->grade, 4000);
    const double margin = wbm_max(0.5 * wbm_xz_distance(start->place, goal->place), 0.3 * climb) + LEAST_MARGIN;
    lattice *found = NULL;
    for (int widenings = 0, factor = 1; widenings <= WIDENINGS; widenings++, factor *= 2) {
        const wbm_area box =
            wbm_area_grown(wbm_area_between(start->place, goal->place), factor * (margin + 2 * task->radius));
        double cell = coarse ? coarse->cell / REFINEMENT : sqrt((box.x1 - box.x0) * (box.z1 - box.z0) / BOX_NODES);
        if (cell < 1.3 * finest) cell = finest;
        lattice *grid = new_lattice(task, stop, cell);
        if (coarse)
            cover_corridor(grid, coarse, factor * (1 + task->attempt));
        else
            wbm_survey_cover(grid, box);
        if (widenings && grid->tile_count > MOST_TILES) break;
        flood(grid, cell == finest);
        if (wbm_survey_guide_is_sure(grid)) return grid;
        if (!found && grid->first->is_settled) found = grid;
        if (!grid->has_met_edge) break;
    }
    return found;
}

/* Tells the nodes round each long move of the best way about it. */
static void mark_spans(const lattice *grid) {
    for (const node *at = grid->first; at->next; at = at->next) {
        if (!at->takes_span) continue;
        const node *exit = at->next;
        const wbm_xz step = {exit->i - at->i, exit->j - at->j};
        const int cells = (int)wbm_xz_length(step);
        const wbm_survey_span span = {wbm_survey_node_place(grid, exit->i, exit->j), exit->height, exit->cost,
                                      (at->cost - exit->cost) / (wbm_xz_length(step) * grid->cell)};
        const wbm_survey_span *kept = wbm_arena_copy(grid->task->arena, &span, 1, sizeof span);
        for (int k = 0; k < cells; k++) {
            const wbm_xz middle = wbm_xz_along((wbm_xz){at->i, at->j}, step, (double)k / cells);
            for (int j = -SPAN_REACH; j <= SPAN_REACH; j++) {
                for (int i = -SPAN_REACH; i <= SPAN_REACH; i++) {
                    node *near = nearest_node(grid, middle.x + i, middle.z + j);
                    if (near && wbm_xz_dot((wbm_xz){exit->i - near->i, exit->j - near->j}, step) > 0) near->span = kept;
                }
            }
        }
    }
}

const wbm_survey_guide *wbm_survey_guide_to(wbm_survey_task *task, size_t stop) {
    const double finest = wbm_clamp(task->radius / 8, WBM_SURVEY_FINEST_CELL, 4 * WBM_SURVEY_FINEST_CELL);
    const lattice *grid = NULL;
    do {
        grid = search_level(task, stop, grid, finest);
    } while (grid && grid->cell > finest);
    if (grid) mark_spans(grid);
    return grid;
}

double wbm_survey_guide_length(const wbm_survey_guide *guide) { return guide->first->length + guide->cell; }

wbm_survey_advice wbm_survey_advise(const wbm_survey_guide *guide, wbm_xz place, const wbm_survey_spot *spot) {
    const wbm_xz cells = wbm_survey_cells_of(guide, place);
    const int32_t i = wbm_survey_floor(cells.x), j = wbm_survey_floor(cells.z);
    const double u = cells.x - i, v = cells.z - j, surface = wbm_max(spot->ground, spot->lowest);
    const node *first = wbm_survey_find_node(guide, i, j, false);
    const bool is_inside = first && (~i & (TILE - 1)) && (~j & (TILE - 1));
    double weights = 0;
    wbm_survey_advice advice = {0};
    for (int k = 0; k < 4; k++) {
        const node *corner = is_inside ? first + (k & 1) + (ptrdiff_t)(k >> 1) * TILE
                                       : wbm_survey_find_node(guide, i + (k & 1), j + (k >> 1), false);
        if (!corner || corner->cost == INFINITY) continue;
        /* A corner that is in doubt may lie beyond a thin obstacle. It counts only for want of others. */
        const double weight =
            ((k & 1 ? u : 1 - u) * (k >> 1 ? v : 1 - v) + 1e-3) * (corner->may_be_blocked ? 1e-12 : 1);
        weights += weight;
        advice.cost += weight * (corner->cost + corner->height_price * (corner->height - surface));
        advice.height_price += weight * corner->height_price;
    }
    const wbm_survey_span *span = first ? first->span : NULL;
    if (weights == 0) return (wbm_survey_advice){INFINITY, 0, span};
    return (wbm_survey_advice){advice.cost / weights, advice.height_price / weights, span};
}
