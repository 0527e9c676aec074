/* The first stage of a fit: lays all roads on the terrain, as if none passed over another.
 *
 * A road on the ground is a smoothing spline (Reinsch 1967): it pays for its distance from the terrain and for its
 * bending. So it lies on a plane exactly, and irons out what is shorter than its smoothing length, which is longer for
 * a road with a gentler limit. That limit holds until it would take the road far from the ground for a long way: short
 * steep slopes are noise in the data, and long ones are real.
 *
 * A bridge or a tunnel pays nothing for its distance. It is a beam under tension instead, which runs straight between
 * its ends and eases into the grades there. */
#include "road/alignment/grading/fit.h"

/* In smoothing lengths: over how far a bridge or a tunnel eases into the grade at its end. */
#define EASING 1.5
/* The share of its greatest grade that a road uses. Junctions need the rest. */
#define GRADE_SHARE 0.95
/* A road gets too steep once it lies this many metres off the ground over its smoothing length. At twice that it is
 * too steep by this share of its limit. */
#define GRADE_PRICE 25.0
#define GRADE_YIELD 0.12
/* For each metre of a bridge that lies in the ground. It is low, as elevation data has trees and roofs in it. */
#define BURIED_PRICE 0.3
/* For each tie. Neighbours each move by up to about 2 m to lie level; roads that share ground move as far as it takes.
 */
#define ABREAST_PRICE 8.0
#define LEVEL_PRICE 150.0
/* Metres between the ground under two neighbours, from which they are terraces and take no notice of each other. */
#define TERRACE 6.0

static void limit_grade(wbm_grading_fit *fit, const wbm_grade_station *at) {
    const double length = at[1].distance - at->distance, most = GRADE_SHARE * at->max_grade * length;
    const double price = GRADE_PRICE * wbm_smoothing_length(at) * wbm_rank_weight(at->rank);
    const wbm_linear_sum rise = wbm_rise_after(fit, at);
    wbm_program_add_limits(&fit->program, &rise, -most, most, (wbm_penalty){price, price / (GRADE_YIELD * most)});
}

/* A span from land to land may have any grade. Where it goes on into others, or stops, they share one pull. */
static void add_tension(wbm_grading_fit *fit, const wbm_grade_line *line, const wbm_grade_station *at, bool is_whole) {
    const wbm_grade_station *first = line->stations, *last = first + line->station_count - 1;
    const double length = at[1].distance - at->distance, easing = wbm_smoothing_length(at) / EASING;
    wbm_linear_sum rise = wbm_rise_after(fit, at);
    if (is_whole) {
        wbm_sum_height(fit, &rise, last->vertex, -length / last->distance);
        wbm_sum_height(fit, &rise, first->vertex, length / last->distance);
    }
    wbm_program_add_square(&fit->program, &rise, wbm_rank_weight(at->rank) * easing * easing / length);
}

/* A bridge or a tunnel that no road leads to has its own ends on the ground. */
static void add_line(wbm_grading_fit *fit, const wbm_grade_line *line, bool is_stranded) {
    const size_t last = line->station_count - 1;
    const bool is_whole = is_stranded || (wbm_vertex_has(fit, line->stations[0].vertex, WBM_GRADE_GROUND) &&
                                          wbm_vertex_has(fit, line->stations[last].vertex, WBM_GRADE_GROUND));
    for (size_t i = 0; i <= last; i++) {
        const wbm_grade_station *at = &line->stations[i];
        const double weight = wbm_rank_weight(at->rank), smoothing = wbm_smoothing_length(at);
        double length = 0;
        const wbm_linear_sum bend = wbm_bend_at(fit, line, i, &length);
        wbm_program_add_square(&fit->program, &bend, weight * length * smoothing * smoothing * smoothing * smoothing);
        if (i < last) limit_grade(fit, at);
        if (i < last && line->support != WBM_GRADE_GROUND) add_tension(fit, line, at, is_whole);

        wbm_linear_sum lift = {0};
        wbm_sum_lift(fit, &lift, at->vertex, 1);
        length = wbm_station_length(line, i);
        if (line->support == WBM_GRADE_GROUND) {
            wbm_program_add_square(&fit->program, &lift, weight * length);
        } else if (is_stranded && (i == 0 || i == last)) {
            const bool is_free = line->onward[i > 0].length == 0;
            wbm_program_add_square(&fit->program, &lift, weight * (is_free ? smoothing : 1e-6));
        } else if (line->support == WBM_GRADE_BRIDGE) {
            wbm_program_add_limits(&fit->program, &lift, 0, INFINITY, (wbm_penalty){BURIED_PRICE * weight * length});
        }
    }
}

static void add_tie(wbm_grading_fit *fit, const wbm_grade_tie *tie) {
    if (tie->kind != WBM_TIE_LEVEL && tie->kind != WBM_TIE_ABREAST) return;
    const double weight =
        wbm_min(wbm_rank_weight(fit->vertices[tie->vertex].rank), wbm_rank_weight(wbm_other_rank(fit, tie)));
    const wbm_linear_sum rise = wbm_rise_of_tie(fit, tie);
    if (tie->kind == WBM_TIE_ABREAST && fabs(rise.constant) > TERRACE) return;
    const wbm_penalty penalty = tie->kind == WBM_TIE_LEVEL ? (wbm_penalty){LEVEL_PRICE * weight, LEVEL_PRICE * weight}
                                                           : (wbm_penalty){ABREAST_PRICE * weight};
    wbm_program_add_limits(&fit->program, &rise, -tie->gap, tie->gap, penalty);
}

/* Whether a vertex is connected to a line on the ground. Ties do not count, as they may give way. */
static const double *find_grounded(const wbm_grading_fit *fit) {
    double *costs = wbm_new_costs(fit);
    for (uint32_t i = 0; i < fit->plan->vertices.count; i++) {
        if (wbm_vertex_has(fit, i, WBM_GRADE_GROUND)) costs[i] = 0;
    }
    wbm_spread_costs(fit, costs, (wbm_spread){.grade_share = 1, .limit = INFINITY});
    return costs;
}

void wbm_fit_to_ground(wbm_grading_fit *fit) {
    const wbm_grading_plan *plan = fit->plan;
    bool is_level = true;
    for (uint32_t i = 0; i < plan->vertices.count; i++) {
        is_level &= fit->ground[i] == fit->ground[0];
        fit->unknowns[i] = i;
    }
    if (is_level) return;
    fit->program.unknown_count = plan->vertices.count;
    const double *grounded = find_grounded(fit);
    for (size_t i = 0; i < plan->lines.count; i++)
        add_line(fit, &plan->lines.items[i], grounded[plan->lines.items[i].stations->vertex] == INFINITY);
    for (size_t i = 0; i < plan->ties.count; i++) add_tie(fit, &plan->ties.items[i]);
}
