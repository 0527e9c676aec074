/* Converts the file's `s`, which is measured in plan, to the world's, by summing each road's climb in even steps. */
#include "io/opendrive/read/layout.h"
#include "road/exact/polynomials.h"

/* Metres in plan between two measures of a climb, in a road that then has no more than so many. */
#define CLIMB_STEP 4.0
#define MOST_CLIMB_STEPS 1024.0

static double scale_of(const wbm_xodr_laid *road) { return wbm_nonzero_or(road->desc.exact.scale, 1); }

static double stretch_at(const wbm_xodr_laid *road, double s) {
    const double grade = wbm_polynomials_at(road->desc.exact.elevation, s, false).slope;
    return sqrt(scale_of(road) * scale_of(road) + grade * grade);
}

void wbm_xodr_measure(const wbm_xodr_layer *work, wbm_xodr_laid *road) {
    const wbm_range heights = wbm_polynomials_extent(road->desc.exact.elevation, (wbm_range){0, road->own->length});
    if (!wbm_xodr_is_built(road) || heights.from == heights.to) return;
    const size_t count = road->climb_count = (size_t)wbm_min(ceil(road->own->length / CLIMB_STEP), MOST_CLIMB_STEPS);
    double *climbs = WBM_ARENA_NEW(work->scratch, double, count + 1);
    const double step = road->own->length / (double)count;
    for (size_t i = 0; i < count; i++) climbs[i + 1] = climbs[i] + step * stretch_at(road, ((double)i + 0.5) * step);
    road->climbs = climbs;
}

double wbm_xodr_s_of(const wbm_xodr_laid *road, double s) {
    s = wbm_clamp(s, 0, road->own->length);
    if (!road->climbs) return s * scale_of(road);
    const double steps = s / road->own->length * (double)road->climb_count;
    const size_t index = (size_t)wbm_min(steps, (double)road->climb_count - 1);
    return wbm_lerp(road->climbs[index], road->climbs[index + 1], steps - (double)index);
}
