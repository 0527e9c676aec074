/* What both stages of a fit use: the graph of its vertices, Dijkstra's algorithm over that, and sums of heights. */
#include "road/alignment/grading/fit.h"

#include "base/containers/priority_queue.h"

/* Metres. */
#define TOLERANCE 0.002

/* Before the edges have their array, it only counts them. */
static void join(wbm_grading_fit *fit, uint32_t a, uint32_t b, double length, double max_grade) {
    for (int way = 0; way < 2; way++) {
        uint32_t *first = &fit->vertices[way ? b : a].first_edge;
        if (fit->edges)
            fit->edges[--*first] = (wbm_grade_edge){way ? a : b, (float)length, (float)max_grade};
        else
            ++*first;
    }
}

static void list_edges(wbm_grading_fit *fit) {
    const wbm_grading_plan *plan = fit->plan;
    for (const wbm_grade_line *line = plan->lines.items; line < plan->lines.items + plan->lines.count; line++) {
        for (const wbm_grade_station *at = line->stations; at < line->stations + line->station_count; at++) {
            wbm_grade_vertex *vertex = &fit->vertices[at->vertex];
            vertex->supports |= (uint8_t)(1 << line->support);
            if (at->rank > vertex->rank) vertex->rank = (uint8_t)at->rank;
            if (at > line->stations)
                join(fit, at[-1].vertex, at->vertex, at->distance - at[-1].distance, at[-1].max_grade);
        }
    }
    for (size_t i = 0; i < plan->ties.count; i++) {
        const wbm_grade_tie *tie = &plan->ties.items[i];
        const uint32_t other = tie->others[tie->share > 0.5];
        if (tie->kind == WBM_TIE_LEVEL)
            join(fit, tie->vertex, other,
                 wbm_xz_distance(plan->vertices.items[tie->vertex], plan->vertices.items[other]), 0);
    }
}

wbm_grading_fit wbm_grading_fit_begin(wbm_arena *arena, const wbm_grading_plan *plan, const double *ground,
                                      const double *floors, double freeboard) {
    const size_t count = plan->vertices.count;
    wbm_grading_fit fit = {arena,
                           plan,
                           ground,
                           floors,
                           freeboard,
                           WBM_ARENA_NEW(arena, wbm_grade_vertex, count + 1),
                           .heights = wbm_arena_copy(arena, ground, count, sizeof *ground)};
    list_edges(&fit);
    for (size_t i = 0; i < count; i++) fit.vertices[i + 1].first_edge += fit.vertices[i].first_edge;
    fit.edges = WBM_ARENA_NEW(arena, wbm_grade_edge, fit.vertices[count].first_edge + 1);
    list_edges(&fit);
    return fit;
}

typedef struct stage_run {
    wbm_grading_fit fit;
    void (*stage)(wbm_grading_fit *fit);
} stage_run;

static wbm_status run_stage(void *user, wbm_error *error) {
    (void)error;
    stage_run *run = user;
    wbm_grading_fit *fit = &run->fit;
    const size_t count = fit->plan->vertices.count;
    fit->program = (wbm_quadratic_program){fit->arena};
    fit->unknowns = WBM_ARENA_NEW(fit->arena, uint32_t, count);
    run->stage(fit);
    /* Only a tangle that no land could hold has no solution, and its roads are then reported as too steep. */
    const double *lifts = fit->program.unknown_count ? wbm_program_solve(&fit->program, TOLERANCE) : NULL;
    for (size_t i = 0; lifts && i < count; i++) {
        if (fit->unknowns[i] != WBM_HELD_VERTEX) fit->heights[i] += lifts[fit->unknowns[i]];
    }
    return WBM_OK;
}

wbm_status wbm_grading_run_stage(wbm_grading_fit *fit, void (*stage)(wbm_grading_fit *fit), wbm_error *error) {
    wbm_arena own = {fit->arena->allocator};
    stage_run run = {*fit, stage};
    run.fit.arena = &own;
    const wbm_status status = wbm_arena_run(&own, run_stage, &run, error);
    wbm_arena_free(&own);
    return status;
}

void wbm_sum_lift(const wbm_grading_fit *fit, wbm_linear_sum *sum, uint32_t vertex, double factor) {
    if (fit->unknowns[vertex] != WBM_HELD_VERTEX) sum->terms[sum->count++] = (wbm_term){fit->unknowns[vertex], factor};
}

void wbm_sum_height(const wbm_grading_fit *fit, wbm_linear_sum *sum, uint32_t vertex, double factor) {
    sum->constant += factor * fit->heights[vertex];
    wbm_sum_lift(fit, sum, vertex, factor);
}

wbm_linear_sum wbm_rise_after(const wbm_grading_fit *fit, const wbm_grade_station *station) {
    wbm_linear_sum sum = {0};
    wbm_sum_height(fit, &sum, station[1].vertex, 1);
    wbm_sum_height(fit, &sum, station->vertex, -1);
    return sum;
}

wbm_linear_sum wbm_rise_of_tie(const wbm_grading_fit *fit, const wbm_grade_tie *tie) {
    wbm_linear_sum sum = {0};
    wbm_sum_height(fit, &sum, tie->vertex, 1);
    wbm_sum_height(fit, &sum, tie->others[0], tie->share - 1);
    wbm_sum_height(fit, &sum, tie->others[1], -tie->share);
    return sum;
}

wbm_linear_sum wbm_bend_at(const wbm_grading_fit *fit, const wbm_grade_line *line, size_t i, double *length) {
    const wbm_grade_station *at = &line->stations[i];
    const wbm_grade_onward sides[2] = {
        i > 0 ? (wbm_grade_onward){at[-1].vertex, at->distance - at[-1].distance} : line->onward[0],
        i + 1 < line->station_count ? (wbm_grade_onward){at[1].vertex, at[1].distance - at->distance}
                                    : line->onward[1]};
    wbm_linear_sum sum = {0};
    *length = sides[0].length > 0 && sides[1].length > 0 ? wbm_station_length(line, i) : 0;
    for (int side = 0; side < 2 && *length > 0; side++) {
        const double factor = 2 / (sides[side].length * (sides[0].length + sides[1].length));
        wbm_sum_height(fit, &sum, sides[side].vertex, factor);
        wbm_sum_height(fit, &sum, at->vertex, -factor);
    }
    return sum;
}

double *wbm_new_costs(const wbm_grading_fit *fit) {
    double *costs = wbm_arena_alloc(fit->arena, fit->plan->vertices.count, sizeof *costs);
    for (size_t i = 0; i < fit->plan->vertices.count; i++) costs[i] = INFINITY;
    return costs;
}

/* Passes a vertex's cost on to its neighbours. */
static void relax(const wbm_grading_fit *fit, double *costs, wbm_spread spread, uint32_t from, wbm_queue *queue) {
    const wbm_grade_vertex *vertex = &fit->vertices[from];
    const bool is_free = spread.skips_structures && !wbm_vertex_has(fit, from, WBM_GRADE_GROUND);
    for (const wbm_grade_edge *edge = &fit->edges[vertex->first_edge]; edge < &fit->edges[vertex[1].first_edge];
         edge++) {
        /* A tie has no grade to climb by. */
        if (spread.grade_share > 0 && edge->max_grade == 0) continue;
        const double rate = is_free ? 0 : spread.grade_share > 0 ? spread.grade_share * edge->max_grade : 1;
        const double cost = costs[from] + rate * edge->length;
        if (cost >= costs[edge->to] || cost > spread.limit) continue;
        if (spread.keeps_below && fit->vertices[edge->to].rank > vertex->rank) continue;
        costs[edge->to] = cost;
        wbm_queue_push(fit->arena, queue, (wbm_queued){cost, edge->to});
    }
}

void wbm_spread_costs(const wbm_grading_fit *fit, double *costs, wbm_spread spread) {
    wbm_queue queue = {0};
    for (uint32_t i = 0; i < fit->plan->vertices.count; i++) {
        if (costs[i] < INFINITY) relax(fit, costs, spread, i, &queue);
    }
    while (queue.count) {
        const wbm_queued next = wbm_queue_pop(&queue);
        if (next.cost == costs[next.item]) relax(fit, costs, spread, (uint32_t)next.item, &queue);
    }
}
