/* Where along a road its stretches change the thresholds of bridges and tunnels. */
#include "road/course.h"

#define DEFAULT_BRIDGE 6.0
#define DEFAULT_TUNNEL 15.0

size_t wbm_course_step_at(const wbm_course *course, double s) {
    return wbm_last_at_or_below(course->steps.items, course->steps.count, sizeof(wbm_threshold_step), s);
}

wbm_thresholds wbm_course_thresholds(const wbm_course *course, double s) {
    return course->steps.items[wbm_course_step_at(course, s)].thresholds;
}

static void overlay(const wbm_course *course, const wbm_stretch_desc *stretch, double from, double to) {
    wbm_threshold_step *step = &course->steps.items[wbm_course_step_at(course, from)];
    for (; step < course->steps.items + course->steps.count && step->from < to; step++) {
        step->thresholds = (wbm_thresholds){wbm_or(stretch->bridge, step->thresholds.bridge),
                                            wbm_or(stretch->tunnel, step->thresholds.tunnel)};
    }
}

void wbm_course_lay_thresholds(wbm_course *course) {
    const wbm_road_desc *desc = &course->recipe->desc;
    const wbm_thresholds usual = {wbm_or(desc->bridge, DEFAULT_BRIDGE), wbm_or(desc->tunnel, DEFAULT_TUNNEL)};
    const double length = course->path.length;
    WBM_APPEND(&course->arena, &course->steps, (wbm_threshold_step){0, usual});
    for (size_t i = 0; i < 2 * desc->stretch_count; i++) {
        const wbm_stretch_desc *stretch = &desc->stretches[i / 2];
        if (!stretch->bridge.set && !stretch->tunnel.set) continue;
        const wbm_range range = wbm_course_stretch(course, stretch);
        const double s = wbm_course_wrap(course, i % 2 ? range.to : range.from);
        WBM_APPEND(&course->arena, &course->steps, (wbm_threshold_step){s, usual});
    }
    wbm_sort(course->steps.items, course->steps.count, sizeof(wbm_threshold_step), wbm_compare_doubles);
    for (const wbm_stretch_desc *stretch = desc->stretches; stretch < desc->stretches + desc->stretch_count;
         stretch++) {
        if (!stretch->bridge.set && !stretch->tunnel.set) continue;
        const wbm_range range = wbm_course_stretch(course, stretch);
        overlay(course, stretch, range.from, range.to);
        overlay(course, stretch, 0, range.to - length);
    }
}
