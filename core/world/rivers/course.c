/* A river's line seen from above: a centripetal Catmull-Rom spline through its points, which never loops within a span
 * (Yuksel et al. 2011). Each span is divided by itself, so moving a point moves only the four spans round it. */
#include "base/error.h"
#include "registry/context.h"
#include "world/rivers/stages.h"

/* Stations are a third of the width apart, within these metres. */
#define STEPS_PER_WIDTH 3.0
#define SHORTEST_STEP 1.5
#define LONGEST_STEP 16.0

/* Of the spline at a point, for a parameter that runs over the square root of each chord. */
static wbm_xz velocity_at(const wbm_river_point *points, size_t count, size_t i) {
    const size_t back = i > 0 ? i - 1 : 0, ahead = i + 1 < count ? i : i - 1;
    const wbm_xz before = wbm_xz_sub(points[back + 1].place, points[back].place);
    const wbm_xz after = wbm_xz_sub(points[ahead + 1].place, points[ahead].place);
    const double a = sqrt(wbm_xz_length(before)), b = sqrt(wbm_xz_length(after));
    if (a == 0 || b == 0) return (wbm_xz){0};
    return wbm_xz_along(wbm_xz_scale(before, b / (a * (a + b))), after, a / (b * (a + b)));
}

static wbm_river_point between(wbm_river_point a, wbm_river_point b, double t) {
    return (wbm_river_point){wbm_xz_along(a.place, wbm_xz_sub(b.place, a.place), t), wbm_lerp(a.width, b.width, t),
                             wbm_lerp(a.depth, b.depth, t)};
}

static void divide_span(wbm_arena *arena, const wbm_river_point *points, size_t count, size_t i,
                        wbm_river_points *line) {
    const wbm_river_point a = points[i], b = points[i + 1];
    const double chord = wbm_xz_distance(a.place, b.place);
    const double step = wbm_clamp(wbm_min(a.width, b.width) / STEPS_PER_WIDTH, SHORTEST_STEP, LONGEST_STEP);
    const wbm_xz leaving = wbm_xz_scale(velocity_at(points, count, i), sqrt(chord));
    const wbm_xz arriving = wbm_xz_scale(velocity_at(points, count, i + 1), sqrt(chord));
    for (size_t k = 0, steps = (size_t)ceil(chord / step); k < steps; k++) {
        const double t = (double)k / (double)steps;
        wbm_river_point point = between(a, b, wbm_ease(t));
        point.place =
            wbm_xz_along(wbm_xz_along(point.place, leaving, t * (1 - t) * (1 - t)), arriving, t * t * (t - 1));
        WBM_APPEND(arena, line, point);
    }
}

/* Gives whether it was longer. */
static bool cut_to_length(wbm_river_points *line, double length) {
    for (size_t i = 1; i < line->count; i++) {
        const double step = wbm_xz_distance(line->items[i - 1].place, line->items[i].place);
        /* The last step is stretched, so that no sliver is left. */
        if (length < 1.5 * step) {
            line->items[i] = between(line->items[i - 1], line->items[i], length / step);
            line->count = i + 1;
            return true;
        }
        length -= step;
    }
    return false;
}

static void destroy_course(void *object) {
    wbm_river_course *course = object;
    const wbm_allocator *allocator = course->spec->context->allocator;
    wbm_drop(course->spec);
    wbm_free(allocator, course);
}

wbm_status wbm_lay_course(wbm_arena *arena, const wbm_land_plan *plan, const wbm_river_spec *spec,
                          const wbm_river_course **course, wbm_error *error) {
    wbm_descent way = {.read = wbm_area_of(WBM_NO_BOUNDS)};
    const bool is_traced = spec->length > 0;
    if (is_traced) WBM_TRY(wbm_trace_descent(arena, plan, spec, &way, error));
    const wbm_river_point *points = is_traced ? way.points.items : spec->points;
    const size_t count = is_traced ? way.points.count : spec->point_count;
    wbm_river_points line = {0};
    for (size_t i = 0; i + 1 < count; i++) divide_span(arena, points, count, i, &line);
    WBM_APPEND(arena, &line, points[count - 1]);
    if (is_traced && cut_to_length(&line, spec->length)) way.is_trapped = false;

    wbm_river_course *made = wbm_alloc(arena->allocator, 1, sizeof *made + line.count * sizeof *made->points);
    if (!made) return wbm_fail_memory(error);
    *made =
        (wbm_river_course){.spec = wbm_hold(spec), wbm_area_of(WBM_NO_BOUNDS), way.read, way.is_trapped, line.count};
    wbm_counted_init(&made->counted, destroy_course);
    for (size_t i = 0; i < line.count; i++) {
        wbm_river_point *point = &made->points[i];
        *point = line.items[i];
        /* A narrower bed could pass between the terrain's vertices. */
        point->width = wbm_max(point->width, WBM_TRIANGLE_REACH * wbm_river_cell(plan));
        made->area = wbm_area_union(made->area, wbm_area_around(point->place, point->width / 2));
        made->widest = wbm_max(made->widest, point->width);
        if (i > 0) made->longest_step = wbm_max(made->longest_step, wbm_xz_distance(point[-1].place, point->place));
    }
    *course = wbm_arena_keep(arena, made);
    return WBM_OK;
}
