/* Fits a surveyed road's heights to the exact land, as a quadratic program.
 *
 * The unknowns are the height and the grade at each point, so the result is just the cubic Hermite spline that the road
 * will have. It minimises the earthworks and the bending. Earthworks do not cost the square of their depth, and a
 * tunnel costs the same at any depth, so the squares are weighted by the last solution (iteratively reweighted least
 * squares).
 *
 * A cubic's slope is a quadratic, which lies within the hull of its Bezier points. So limits on those points, after one
 * subdivision, keep the grade everywhere and not only at samples. Water and other roads are elastic limits. */
#include "geometry/solvers/quadratic_program.h"
#include "world/survey/design.h"

/* Metres: a grade is an unknown as the rise over this length, so that all unknowns are alike in size. */
#define GRADE_LENGTH 30.0
/* Metres, and the share of the least radius, over which bumps in the ground are smoothed away. */
#define SMOOTHING 11.0
#define SMOOTHING_PER_RADIUS 0.08
/* The weight of a square for each metre of a road that is about a metre off the ground, and that of a structure. */
#define EARTH_WEIGHT 1.0
#define STRUCTURE_WEIGHT 0.002
/* Metres. Deeper than this the weight fades, or a mountain would pull its tunnel up into an arch. */
#define DEEP_TUNNEL 30.0
/* Prices of the limits, for each metre past them: from what must hold down to what is only wanted. */
#define GRADE_PRICE 1e6
#define FLOOD_PRICE 3e3
#define LEVEL_PRICE 5e2
#define FREEBOARD_PRICE 1e2
/* Metres by which the road may miss the level of another. */
#define LEVEL_TOLERANCE 0.05
/* What rounding to two decimals can add to a slope: in metres over a span, and in rise over run. */
#define ROUNDED_RISE 0.016
#define ROUNDED_GRADE 1.5e-4

enum { REWEIGHTINGS = 2 };

typedef struct grading {
    const wbm_survey_task *task;
    const wbm_survey_vertices *vertices;
    const double *distances;
    wbm_quadratic_program program;
} grading;

/* The sum of a span's heights and grades, each by a factor: first those of its start, and then those of its end. */
static wbm_linear_sum sum_over(const grading *work, size_t span, const double factors[4]) {
    wbm_linear_sum sum = {0};
    for (size_t end = 0; end < 2; end++) {
        const wbm_survey_vertex *vertex = &work->vertices->items[span + end];
        if (wbm_survey_is_pinned(vertex))
            sum.constant += factors[2 * end] * vertex->stop->height;
        else
            sum.terms[sum.count++] = (wbm_term){2 * (span + end), factors[2 * end]};
        sum.terms[sum.count++] = (wbm_term){2 * (span + end) + 1, factors[2 * end + 1] / GRADE_LENGTH};
    }
    return sum;
}

static double span_length(const grading *work, size_t span) {
    return work->distances[span + 1] - work->distances[span];
}

static wbm_linear_sum height_at(const grading *work, size_t span, double distance) {
    const double length = span_length(work, span), t = (distance - work->distances[span]) / length, r = 1 - t;
    return sum_over(work, span, (double[]){1 - wbm_ease(t), length * t * r * r, wbm_ease(t), -length * t * t * r});
}

static void shape_span(grading *work, size_t span) {
    const double length = span_length(work, span), smoothing = SMOOTHING + SMOOTHING_PER_RADIUS * work->task->radius;
    const double stiffness = EARTH_WEIGHT * smoothing * smoothing * smoothing * smoothing;
    /* The mean of the second derivative, and half of its change: their squares add up to the bending energy. */
    const wbm_linear_sum mean = sum_over(work, span, (double[]){0, -1 / length, 0, 1 / length});
    const double squared = length * length;
    const wbm_linear_sum change = sum_over(work, span, (double[]){6 / squared, 3 / length, -6 / squared, 3 / length});
    wbm_program_add_square(&work->program, &mean, stiffness * length);
    wbm_program_add_square(&work->program, &change, stiffness * length / 3);

    const double most = wbm_max((work->task->grade - ROUNDED_GRADE) * length - ROUNDED_RISE, 0);
    const double points[4][4] = {
        {0, length, 0, 0}, {-1.5, 0, 1.5, -length / 2}, {-1.5, -length / 2, 1.5, 0}, {0, 0, 0, length}};
    for (int k = 0; k < 4; k++) {
        const wbm_linear_sum rise = sum_over(work, span, points[k]);
        wbm_program_add_limits(&work->program, &rise, -most, most, (wbm_penalty){GRADE_PRICE});
    }
}

/* Of the square of the height over the ground, so that its slope is that of the true price at `above`. */
static double earth_weight(const wbm_survey_task *task, const wbm_survey_spot *spot, double above) {
    if (spot->wet > 0) return STRUCTURE_WEIGHT;
    if (above < -WBM_SURVEY_TUNNEL_FROM && task->tunnel < INFINITY) {
        const double share = wbm_min(DEEP_TUNNEL / -above, 1);
        return STRUCTURE_WEIGHT * share * share;
    }
    if (above > WBM_SURVEY_BRIDGE_FROM + 1 && task->bridge < INFINITY) return 10 * STRUCTURE_WEIGHT;
    return EARTH_WEIGHT * (0.3 + 0.7 / wbm_max(fabs(above), 1));
}

/* `height` is where the road lay last. It decides whether the road meets another, or passes over or under it. */
static void fit_section(grading *work, size_t span, const wbm_survey_section *section, double step, double height) {
    const wbm_survey_spot *spot = &section->spot;
    wbm_quadratic_program *program = &work->program;
    wbm_linear_sum sum = height_at(work, span, section->distance);
    /* A limit that is far from binding only costs time. */
    if (height < spot->lowest + WBM_SURVEY_TUNNEL_FROM) {
        const bool is_over_water = spot->wet > 0 || spot->has_culvert;
        const double flood = is_over_water ? section->post.water : spot->lowest;
        wbm_program_add_limits(program, &sum, flood, INFINITY, (wbm_penalty){FLOOD_PRICE * step});
        if (is_over_water)
            wbm_program_add_limits(program, &sum, spot->lowest, INFINITY, (wbm_penalty){FREEBOARD_PRICE * step});
    }
    if (!isnan(spot->level)) {
        const double side = wbm_survey_allowed_height(spot, height) - spot->level;
        const double low = side > 0 ? WBM_SURVEY_OVERPASS : side < 0 ? -INFINITY : -LEVEL_TOLERANCE;
        const double high = side > 0 ? INFINITY : side < 0 ? -WBM_SURVEY_OVERPASS : LEVEL_TOLERANCE;
        wbm_program_add_limits(program, &sum, spot->level + low, spot->level + high, (wbm_penalty){LEVEL_PRICE * step});
    }
    const double weight = earth_weight(work->task, spot, height - spot->ground);
    sum.constant -= wbm_survey_surface(spot);
    wbm_program_add_square(program, &sum, weight * step);
}

static double value_of(const wbm_linear_sum *sum, const double *values) {
    double value = sum->constant;
    for (size_t k = 0; k < sum->count; k++) value += sum->terms[k].factor * values[sum->terms[k].unknown];
    return value;
}

/* With no `last` solution, the road lies on the straight lines between its vertices. */
static const double *solve(grading *work, const wbm_survey_profile *land, const double *last) {
    const wbm_survey_vertex *vertices = work->vertices->items;
    const size_t count = work->vertices->count;
    work->program = (wbm_quadratic_program){work->task->arena, 2 * count};
    for (size_t span = 0; span + 1 < count; span++) shape_span(work, span);
    /* These leave no unknown open, however few sections a span has. */
    for (size_t k = 0; k < 2 * count; k++) {
        const wbm_linear_sum sum = {k % 2 ? 0 : -vertices[k / 2].height, 1, {{k, 1}}};
        wbm_program_add_square(&work->program, &sum, STRUCTURE_WEIGHT);
    }
    for (size_t i = 0, span = 0; i < land->count; i++) {
        const wbm_survey_section *section = &land->sections[i];
        while (span + 2 < count && work->distances[span + 1] < section->distance) span++;
        const wbm_linear_sum sum = height_at(work, span, section->distance);
        const double share = (section->distance - work->distances[span]) / span_length(work, span);
        fit_section(work, span, section, land->step,
                    last ? value_of(&sum, last) : wbm_lerp(vertices[span].height, vertices[span + 1].height, share));
    }
    const double *values = wbm_program_solve(&work->program, 1e-3);
    return values ? values : last;
}

void wbm_survey_fit_heights(const wbm_survey_task *task, const wbm_survey_vertices *vertices, const double *distances,
                            const wbm_survey_profile *land, wbm_road_point *points) {
    grading work = {task, vertices, distances};
    const double *values = NULL;
    for (int k = 0; k < REWEIGHTINGS; k++) values = solve(&work, land, values);
    for (size_t i = 0; i < vertices->count; i++) {
        const wbm_survey_vertex *vertex = &vertices->items[i];
        const double height = wbm_survey_is_pinned(vertex)
                                  ? vertex->stop->height
                                  : wbm_survey_rounded(values ? values[2 * i] : vertex->height);
        points[i].position.y = (wbm_optional)WBM_SOME(height);
        points[i].grade =
            (wbm_optional)WBM_SOME(values ? wbm_survey_rounded(100 * values[2 * i + 1] / GRADE_LENGTH) + 0.0 : 0);
    }
}
