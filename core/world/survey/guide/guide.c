/* Finds the cost to go, backward from a stop, on lattices from coarse to fine, and reads it between their nodes.
 *
 * The first lattice covers a box round both stops. Each later one covers only a corridor round the last one's best way,
 * so the work grows with the road's length, and not with its square. Where a corridor or the box holds no way, it is
 * widened a few times. */
#include "world/survey/guide/guide.h"

#include "world/survey/guide/lattice.h"

/* Of one lattice's cell to the next one's, at most. */
#define REFINEMENT 4.0
/* About how many nodes cover the first box, and how many cells a corridor reaches to each side. */
#define BOX_NODES 24000.0
#define CORRIDOR_CELLS 9.0
/* Of the search's grade. A guide that errs towards too long a climb saves the road a last, late hairpin. */
#define GRADE_SHARE 0.98
/* Metres by which the box reaches past the stops, at least. */
#define LEAST_MARGIN 320.0
/* It reaches further by a share of their distance, or of the length that their climb needs, which counts up to a limit.
 */
#define DISTANCE_MARGIN 0.5
#define CLIMB_MARGIN 0.3
#define LONGEST_CLIMB 4000.0
/* A cell that is less than so many times the finest is not worth a lattice of its own. */
#define LEAST_REFINEMENT 1.3
enum {
    TILE = WBM_SURVEY_TILE,
    WIDENINGS = 3,
    MOST_TILES = 4096, /* Of a lattice that has been widened. */
    SPAN_REACH = 3,    /* Cells to each side of a span that are told of it. */
};

typedef wbm_survey_guide lattice;
typedef wbm_survey_node node;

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
    const double climb = wbm_min(fabs(goal->height - start->height) / task->grade, LONGEST_CLIMB);
    const double margin =
        wbm_max(DISTANCE_MARGIN * wbm_xz_distance(start->place, goal->place), CLIMB_MARGIN * climb) + LEAST_MARGIN;
    lattice *found = NULL;
    for (int widenings = 0, factor = 1; widenings <= WIDENINGS; widenings++, factor *= 2) {
        const wbm_area box =
            wbm_area_grown(wbm_area_between(start->place, goal->place), factor * (margin + 2 * task->radius));
        double cell = coarse ? coarse->cell / REFINEMENT : sqrt((box.x1 - box.x0) * (box.z1 - box.z0) / BOX_NODES);
        if (cell < LEAST_REFINEMENT * finest) cell = finest;
        lattice *grid = new_lattice(task, stop, cell);
        if (coarse)
            cover_corridor(grid, coarse, factor * (1 + task->attempt));
        else
            wbm_survey_cover(grid, box);
        if (widenings && grid->tile_count > MOST_TILES) break;
        wbm_survey_find_costs(grid, cell == finest);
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
                    node *near = wbm_survey_nearest_node(grid, middle.x + i, middle.z + j);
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
    const double u = cells.x - i, v = cells.z - j, surface = wbm_survey_surface(spot);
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
