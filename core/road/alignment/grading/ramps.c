/* The second stage of a fit: lifts and lowers the roads as little as gives each crossing its headroom, each tunnel its
 * cover, and each road over water its freeboard.
 *
 * The lift pays for its size, for its grade squared and for its bending. Paying for the size itself, and not for its
 * square, makes it exactly 0 wherever nothing asks for it: a ramp is a parabola that ends on the ground, with no dip
 * before it. A road of a higher rank costs more, so where two cross the lesser takes most of the lift. Its ramps run on
 * through junctions, but a greater road that they meet is stiffer still, and they steepen instead.
 *
 * Only the vertices near such demands are unknowns. */
#include "road/alignment/grading/fit.h"

/* Metres of road on the ground from a demand, beyond which nothing moves. */
#define REACH 400.0
/* The grade at the top of a ramp that lifts by TYPICAL_LIFT: a share of the road's limit, and at most so much. */
#define TYPICAL_LIFT 6.0
#define RAMP_SHARE 0.75
#define STEEPEST_RAMP 0.1
/* The share of its smoothing length over which a ramp's grade is eased. */
#define EASING 0.8
/* The share of the slack between two roads that share ground, which a ramp may use. The rest is for hillsides. */
#define RAMP_SLACK 0.3
/* How much more it costs to move a road for the sake of a lesser one. */
#define STIFFNESS 6.0
/* For each metre of lift of a bridge or a tunnel, where one on the ground costs 1; and for lowering a bridge. */
#define STRUCTURE_PRICE 0.02
#define SINKING_PRICE 3.0
/* One ramp presses with about 130. These are for a step, a metre of road, a tie and a tie. */
#define GRADE_PRICE 700.0
#define DEMAND_PRICE 40.0
#define HEADROOM_PRICE 2000.0
#define LEVEL_PRICE 800.0
#define HOLDING_PRICE 300.0
/* Rise over run past the limit at which a step presses twice as hard. */
#define GRADE_YIELD 0.03
/* Metres of headroom lacking at which a tie does. */
#define HEADROOM_YIELD 0.5
/* The same for what the water asks. */
#define WET_YIELD 0.1

/* Metres from the land at which a bridge is a viaduct, which rises over the roads below whatever its rank. */
#define VIADUCT 60.0
/* Metres into a tunnel within which a hillside may give the cover, if it rises by more than this grade. */
#define PORTAL_SETBACK 32.0
#define HILLSIDE 0.1
/* Metres: no shorter tunnel is dug for. */
#define SHORTEST_TUNNEL 12.0
/* Metres beside a greater road before a ramp starts, and the share of its greatest grade that it has on average. */
#define LANDING 10.0
#define MEAN_GRADE_SHARE 0.85
/* Under dry land a tunnel dips by at most so many metres more than its cover, and this grade from each portal. A valley
 * that is deeper is crossed in the open. */
#define DEEPEST_PORTAL 4.0
#define DIPPING_GRADE 0.05
/* Metres of earth more that a tunnel has under water. */
#define WET_COVER 2.0
/* A road lies so many metres above the water at a shore, and rises at this grade to its whole freeboard. */
#define LEAST_FREEBOARD 0.3
#define FREEBOARD_GRADE 0.04

typedef struct ramp_work {
    wbm_grading_fit *fit;
    double *lowest, *highest; /* That the ground and the water allow each vertex. The second is infinite by default. */
    double *from_land;        /* Metres along bridges and tunnels. */
    bool *is_viaduct;
    double *from_demand; /* Metres from one of its own rank or a higher one. */
} ramp_work;

static bool is_wet(const wbm_grading_fit *fit, uint32_t vertex) { return fit->floors[vertex] > -INFINITY; }

static bool is_on_land(const wbm_grading_fit *fit, uint32_t vertex) {
    return wbm_vertex_has(fit, vertex, WBM_GRADE_GROUND);
}

static bool is_dry(const wbm_grading_fit *fit, uint32_t vertex) { return !is_wet(fit, vertex); }

static double *distances_from(const wbm_grading_fit *fit, bool (*is_source)(const wbm_grading_fit *, uint32_t)) {
    double *costs = wbm_new_costs(fit);
    for (uint32_t i = 0; i < fit->plan->vertices.count; i++) {
        if (is_source(fit, i)) costs[i] = 0;
    }
    wbm_spread_costs(fit, costs, (wbm_spread){.limit = INFINITY});
    return costs;
}

/* The lowest that each vertex can get, negated, while the greater roads that lead to it stay where they are. */
static const double *find_depths(const wbm_grading_fit *fit) {
    double *depths = wbm_new_costs(fit);
    for (uint32_t i = 0; i < fit->plan->vertices.count; i++) {
        for (uint32_t k = fit->vertices[i].first_edge; k < fit->vertices[i + 1].first_edge; k++) {
            const wbm_grade_edge *edge = &fit->edges[k];
            if (edge->max_grade == 0 || fit->vertices[edge->to].rank >= fit->vertices[i].rank ||
                wbm_vertex_has(fit, i, WBM_GRADE_TUNNEL))
                continue;
            const double drop = MEAN_GRADE_SHARE * edge->max_grade * (edge->length - LANDING);
            depths[edge->to] = wbm_min(depths[edge->to], drop - fit->heights[i]);
        }
    }
    wbm_spread_costs(fit, depths, (wbm_spread){MEAN_GRADE_SHARE, .keeps_below = true, .limit = INFINITY});
    return depths;
}

/* The height at which a station of a tunnel has its cover. Near a portal, that of a hillside ahead will do. */
static double covered_height(const ramp_work *work, const wbm_grade_line *line, size_t i) {
    const wbm_grading_fit *fit = work->fit;
    const wbm_grade_station *at = &line->stations[i];
    if (is_wet(fit, at->vertex)) return fit->ground[at->vertex] - WBM_TUNNEL_COVER - WET_COVER;
    double ground = fit->ground[at->vertex];
    const double inside = work->from_land[at->vertex];
    for (int way = -1; way <= 1; way += 2) {
        for (const wbm_grade_station *ahead = at;
             ahead != (way < 0 ? line->stations : &line->stations[line->station_count - 1]);) {
            ahead += way;
            const double further = fabs(ahead->distance - at->distance);
            if (inside + further > PORTAL_SETBACK || work->from_land[ahead->vertex] <= inside) break;
            const double rise = fit->heights[ahead->vertex] - fit->heights[at->vertex];
            ground = wbm_max(ground, fit->ground[ahead->vertex] - rise - HILLSIDE * further);
        }
    }
    return ground - WBM_TUNNEL_COVER;
}

/* A tunnel that could not get deep enough for long enough stays on the ground, rather than lie in an open pit. */
static void cover_tunnel(const ramp_work *work, const wbm_grade_line *line, const double *depths) {
    const wbm_grading_fit *fit = work->fit;
    double *heights = WBM_ARENA_NEW(fit->arena, double, line->station_count), covered = 0;
    for (size_t i = 0; i < line->station_count; i++) {
        const uint32_t vertex = line->stations[i].vertex;
        const double dip = WBM_TUNNEL_COVER + DEEPEST_PORTAL + DIPPING_GRADE * work->from_land[vertex];
        const double wanted = covered_height(work, line, i);
        heights[i] =
            wbm_max(wanted, is_wet(fit, vertex) ? -INFINITY : wbm_max(-depths[vertex], fit->heights[vertex] - dip));
        if (heights[i] < wanted + 1) covered += wbm_station_length(line, i);
    }
    int portals = 0, dead_ends = 0;
    for (int end = 0; end < 2; end++) {
        const uint32_t vertex = line->stations[end ? line->station_count - 1 : 0].vertex;
        portals += fit->vertices[vertex].supports != 1 << WBM_GRADE_TUNNEL;
        dead_ends += fit->vertices[vertex + 1].first_edge - fit->vertices[vertex].first_edge == 1;
    }
    if (portals == 2 ? covered < SHORTEST_TUNNEL : portals + dead_ends == 2 && covered == 0) return;
    for (size_t i = 0; i < line->station_count; i++) {
        double *highest = &work->highest[line->stations[i].vertex];
        /* Where two tunnels meet, either one's hillside will do. */
        *highest = *highest < INFINITY ? wbm_max(*highest, heights[i]) : heights[i];
    }
}

static void find_bounds(ramp_work *work) {
    const wbm_grading_fit *fit = work->fit;
    const wbm_grading_plan *plan = fit->plan;
    const double *from_shore = work->lowest = distances_from(fit, is_dry), *depths = find_depths(fit);
    for (uint32_t i = 0; i < plan->vertices.count; i++) {
        /* A river is too narrow to gain the freeboard over it, so the road does that on the banks. */
        const bool is_at_river = fit->is_at_river && fit->is_at_river[i];
        const double lacking =
            is_at_river ? 0 : wbm_max(fit->freeboard - LEAST_FREEBOARD - FREEBOARD_GRADE * from_shore[i], 0);
        work->lowest[i] = wbm_vertex_has(fit, i, WBM_GRADE_TUNNEL) ? -INFINITY : fit->floors[i] - lacking;
    }
    for (const wbm_grade_line *line = plan->lines.items; line < plan->lines.items + plan->lines.count; line++) {
        if (line->support == WBM_GRADE_TUNNEL) cover_tunnel(work, line, depths);
        bool is_viaduct = false;
        for (size_t i = 0; line->support == WBM_GRADE_BRIDGE && i < line->station_count; i++) {
            const double inside = work->from_land[line->stations[i].vertex];
            is_viaduct |= inside >= VIADUCT && (inside < INFINITY || line->stations[i].distance >= 2 * VIADUCT);
        }
        for (size_t i = 0; is_viaduct && i < line->station_count; i++)
            work->is_viaduct[line->stations[i].vertex] = true;
    }
}

/* A tunnel or a viaduct gives way to whatever is on the ground. */
static bool always_yields(const ramp_work *work, uint32_t vertex) {
    return work->is_viaduct[vertex] || wbm_vertex_has(work->fit, vertex, WBM_GRADE_TUNNEL);
}

static bool stays_at_crossing(const ramp_work *work, const wbm_grade_tie *tie) {
    const wbm_grading_fit *fit = work->fit;
    const bool own = always_yields(work, tie->vertex);
    const bool other = always_yields(work, tie->others[0]) && always_yields(work, tie->others[1]);
    const int lead = fit->vertices[tie->vertex].rank - wbm_other_rank(fit, tie);
    return own ? other && tie->has_precedence : other || lead > 0 || (lead == 0 && tie->has_precedence);
}

static bool is_crossing(const wbm_grade_tie *tie) { return tie->kind != WBM_TIE_LEVEL && tie->kind != WBM_TIE_ABREAST; }

static bool lies_over(const wbm_grading_fit *fit, const wbm_grade_tie *tie) {
    if (tie->kind != WBM_TIE_APART) return tie->kind == WBM_TIE_OVER;
    const double own = fit->heights[tie->crossing[0]], other = fit->heights[tie->crossing[1]];
    return own != other ? own > other : tie->crossing[0] > tie->crossing[1];
}

static void choose_unknowns(ramp_work *work) {
    wbm_grading_fit *fit = work->fit;
    const wbm_grading_plan *plan = fit->plan;
    double *from_any = wbm_new_costs(fit);
    for (uint32_t i = 0; i < plan->vertices.count; i++) {
        if (fit->heights[i] < work->lowest[i] || fit->heights[i] > work->highest[i])
            from_any[i] = work->from_demand[i] = 0;
    }
    for (size_t i = 0; i < plan->ties.count; i++) {
        const wbm_grade_tie *tie = &plan->ties.items[i];
        if (!is_crossing(tie)) continue;
        from_any[tie->vertex] = 0;
        if (!stays_at_crossing(work, tie)) work->from_demand[tie->vertex] = 0;
    }
    wbm_spread_costs(fit, from_any, (wbm_spread){.skips_structures = true, .limit = REACH});
    wbm_spread_costs(fit, work->from_demand,
                     (wbm_spread){.keeps_below = true, .skips_structures = true, .limit = REACH});
    for (uint32_t i = 0; i < plan->vertices.count; i++)
        fit->unknowns[i] = from_any[i] < INFINITY ? (uint32_t)fit->program.unknown_count++ : WBM_HELD_VERTEX;
}

static double weight_at(const ramp_work *work, const wbm_grade_station *at) {
    return wbm_rank_weight(at->rank) * (work->from_demand[at->vertex] < INFINITY ? 1 : STIFFNESS);
}

/* A parabola from 0 to a height h whose cost is least has the grade sqrt(2 h / tension) at its top. */
static double tension_at(const wbm_grade_station *at) {
    const double grade = wbm_min(RAMP_SHARE * at->max_grade, STEEPEST_RAMP);
    return 2 * TYPICAL_LIFT / (grade * grade);
}

static void add_step(const ramp_work *work, const wbm_grade_station *at) {
    wbm_grading_fit *fit = work->fit;
    const double length = at[1].distance - at->distance, price = GRADE_PRICE * wbm_rank_weight(at->rank);
    wbm_linear_sum rise = wbm_rise_after(fit, at);
    const double most = at->max_grade * length;
    wbm_program_add_limits(&fit->program, &rise, wbm_min(-most, rise.constant), wbm_max(most, rise.constant),
                           (wbm_penalty){price, price / (GRADE_YIELD * length)});
    rise.constant = 0;
    wbm_program_add_square(&fit->program, &rise,
                           wbm_min(weight_at(work, at), weight_at(work, at + 1)) * tension_at(at) / length);
}

static void add_station(const ramp_work *work, const wbm_grade_line *line, size_t i) {
    wbm_grading_fit *fit = work->fit;
    const wbm_grade_station *at = &line->stations[i];
    double length = 0;
    wbm_linear_sum bend = wbm_bend_at(fit, line, i, &length), lift = {0};
    bend.constant = 0;
    const double easing = EASING * wbm_smoothing_length(at);
    wbm_program_add_square(&fit->program, &bend, weight_at(work, at) * length * tension_at(at) * easing * easing);

    wbm_sum_lift(fit, &lift, at->vertex, 1);
    length = wbm_station_length(line, i);
    const double weight = weight_at(work, at) * length, height = fit->heights[at->vertex];
    const double up = line->support == WBM_GRADE_GROUND ? 1 : STRUCTURE_PRICE;
    const double down = line->support == WBM_GRADE_BRIDGE ? SINKING_PRICE : up;
    wbm_program_add_limits(&fit->program, &lift, -INFINITY, 0, (wbm_penalty){up * weight});
    wbm_program_add_limits(&fit->program, &lift, 0, INFINITY, (wbm_penalty){down * weight});
    /* Limits alone would leave the program open. */
    if (i == 0) wbm_program_add_square(&fit->program, &lift, STRUCTURE_PRICE * weight);
    const double low = work->lowest[at->vertex] - height, high = work->highest[at->vertex] - height;
    const double demand = DEMAND_PRICE * wbm_rank_weight(at->rank) * length;
    if (low > -INFINITY || high < INFINITY)
        wbm_program_add_limits(&fit->program, &lift, low, high,
                               (wbm_penalty){demand, is_wet(fit, at->vertex) ? demand / WET_YIELD : 0});
}

static void add_tie(const ramp_work *work, const wbm_grade_tie *tie) {
    wbm_grading_fit *fit = work->fit;
    const double own = wbm_rank_weight(fit->vertices[tie->vertex].rank),
                 other = wbm_rank_weight(wbm_other_rank(fit, tie));
    const wbm_linear_sum rise = wbm_rise_of_tie(fit, tie);
    if (tie->kind == WBM_TIE_LEVEL) {
        const double gap = RAMP_SLACK * tie->gap;
        wbm_program_add_limits(&fit->program, &rise, wbm_min(-gap, rise.constant), wbm_max(gap, rise.constant),
                               (wbm_penalty){LEVEL_PRICE * wbm_min(own, other)});
    }
    if (!is_crossing(tie)) return;
    const bool is_over = lies_over(fit, tie), stays = stays_at_crossing(work, tie);
    const double yielding = stays ? other : own;
    wbm_program_add_limits(&fit->program, &rise, is_over ? tie->gap : -INFINITY, is_over ? INFINITY : -tie->gap,
                           (wbm_penalty){HEADROOM_PRICE * yielding, HEADROOM_PRICE * yielding / HEADROOM_YIELD});
    if (!stays) return;
    wbm_linear_sum lift = {0};
    wbm_sum_lift(fit, &lift, tie->vertex, is_over ? 1 : -1);
    if (!always_yields(work, tie->vertex))
        wbm_program_add_limits(&fit->program, &lift, -INFINITY, 0, (wbm_penalty){HOLDING_PRICE * yielding});
}

void wbm_fit_ramps(wbm_grading_fit *fit) {
    const wbm_grading_plan *plan = fit->plan;
    ramp_work work = {fit, .highest = wbm_new_costs(fit), distances_from(fit, is_on_land),
                      WBM_ARENA_NEW(fit->arena, bool, plan->vertices.count), wbm_new_costs(fit)};
    find_bounds(&work);
    choose_unknowns(&work);
    if (!fit->program.unknown_count) return;
    for (const wbm_grade_line *line = plan->lines.items; line < plan->lines.items + plan->lines.count; line++) {
        for (size_t i = 0; i < line->station_count; i++) {
            add_station(&work, line, i);
            if (i + 1 < line->station_count) add_step(&work, &line->stations[i]);
        }
    }
    for (size_t i = 0; i < plan->ties.count; i++) add_tie(&work, &plan->ties.items[i]);
}
