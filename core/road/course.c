/* Lays a course: distinct points, then the plan, the heights and the path, then what lies along it. */
#include "road/course.h"

#include "base/hash.h"

#define DEFAULT_MAX_GRADE 12.0
/* Metres off the ground from which an end is reported. A road that continues another may well be continued itself, and
 * so stop halfway over a valley. */
#define STRANDED_END 6.0
#define STRANDED_LINK 15.0

typedef struct laying {
    wbm_course *course;
    const wbm_survey *survey;
    wbm_arena scratch;
    wbm_plan plan;
} laying;

static void pin_ends(const laying *work) {
    wbm_course *course = work->course;
    wbm_path_point *ends = course->path.ends;
    if (course->anchor.profile) ends[0] = course->anchor.point;
    if (work->plan.closed) {
        ends[1] = ends[0];
    } else {
        ends[1].position = wbm_xz_at(work->plan.points[work->plan.count - 1].place, ends[1].position.y);
    }
}

static wbm_status lay_path(laying *work, wbm_error *error) {
    wbm_course *course = work->course;
    const wbm_road_desc *desc = &course->recipe->desc;
    work->plan = (wbm_plan){
        .arena = &work->scratch, .problems = &course->problems, .closed = desc->closed, .curve = desc->curve};
    const size_t *waypoint_of = wbm_course_list_waypoints(course, &work->plan);
    if (work->plan.count < 2) {
        /* The road that this one continues has since moved its end onto this one's only point. */
        return wbm_fail(error, WBM_ERROR_INVALID, "points", "road \"%s\" has no point left that differs from its start",
                        desc->name);
    }
    (desc->curve == WBM_CURVE_ARCS ? wbm_plan_arcs : wbm_plan_smooth)(&work->plan);
    wbm_spline heights = {0};
    const wbm_height_limits limits = {wbm_or(desc->max_grade, DEFAULT_MAX_GRADE) / 100, desc->max_grade.set,
                                      course->anchor.profile ? STRANDED_LINK : STRANDED_END};
    WBM_TRY(wbm_heights_lay(&work->plan, work->survey, limits, &heights, error));
    course->path = wbm_path_make(&course->arena, &work->scratch, &work->plan.clothoids, &heights);
    if (course->path.length > 2 * WBM_MAX_ROAD_LENGTH) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "points", "road \"%s\" comes out %.0f m long, past the limit of %.0f m",
                        desc->name, course->path.length, WBM_MAX_ROAD_LENGTH);
    }
    pin_ends(work);

    double *point_s = WBM_ARENA_NEW(&course->arena, double, desc->point_count);
    for (size_t i = 0; i < desc->point_count; i++) {
        const size_t waypoint = waypoint_of[i];
        const bool is_end = waypoint >= work->plan.count - !desc->closed;
        point_s[i] = is_end ? course->path.length : wbm_path_s_of(&course->path, work->plan.points[waypoint].distance);
    }
    course->point_s = point_s;
    return WBM_OK;
}

static wbm_status lay_course(void *user, wbm_error *error) {
    laying *work = user;
    wbm_course *course = work->course;
    work->scratch.escape = course->arena.escape;
    WBM_TRY(lay_path(work, error));
    course->seed =
        course->anchor.profile ? course->anchor.seed : wbm_hash_vec3(0, wbm_xz_at(work->plan.points->place, 0));
    wbm_course_lay_zones(course, &work->scratch);
    wbm_course_lay_bank(course, &work->scratch);
    wbm_course_lay_squeezes(course, &work->scratch);
    wbm_course_lay_thresholds(course);
    return WBM_OK;
}

static void destroy_course(void *object) {
    wbm_course *course = object;
    wbm_drop(course->anchor.profile);
    wbm_drop(course->recipe);
    wbm_arena_free(&course->arena);
    wbm_free(course->arena.allocator, course);
}

static uint64_t course_key(const wbm_recipe *recipe, const wbm_anchor *anchor, const wbm_survey *survey) {
    const uint64_t key = wbm_hash_u64(recipe->hash, wbm_recipe_follows_terrain(recipe) ? survey->key : 0);
    if (!anchor->profile) return key;
    const wbm_path_point *point = &anchor->point;
    const double numbers[] = {point->direction.x, point->direction.z, point->curvature,
                              point->grade,       anchor->bank,       anchor->phase};
    return wbm_hash_bytes(wbm_hash_vec3(wbm_hash_u64(key + anchor->seed, anchor->profile->cut.hash), point->position),
                          numbers, sizeof numbers);
}

wbm_status wbm_course_create(const wbm_recipe *recipe, const wbm_anchor *anchor, const wbm_survey *survey,
                             wbm_course **course, wbm_error *error) {
    const wbm_allocator *allocator = recipe->arena.allocator;
    wbm_course *made = WBM_NEW(allocator, wbm_course);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_course);
    made->arena.allocator = allocator;
    made->problems.arena = &made->arena;
    made->recipe = wbm_hold(recipe);
    made->anchor = *anchor;
    wbm_hold(anchor->profile);
    made->key = course_key(recipe, anchor, survey);
    laying work = {.course = made, .survey = survey, .scratch.allocator = allocator};
    const wbm_status status = wbm_arena_run(&made->arena, lay_course, &work, error);
    wbm_arena_free(&work.scratch);
    if (status == WBM_OK) {
        *course = made;
    } else {
        wbm_drop(made);
    }
    return status;
}

wbm_anchor wbm_course_end(const wbm_course *course) {
    return (wbm_anchor){.profile = (wbm_profile *)course->zones.items[course->zones.count - 1].profiles[1],
                        .point = course->path.ends[1],
                        .bank = wbm_spline_at(&course->bank, course->path.length).value,
                        .phase = course->anchor.phase + course->path.length,
                        .seed = course->seed};
}

double wbm_course_wrap(const wbm_course *course, double s) {
    const double length = course->path.length;
    if (!course->recipe->desc.closed) return wbm_clamp(s, 0, length);
    if (s < 0 || s >= length) s = fmod(s, length);
    return s >= 0 ? s : s + length < length ? s + length : 0;
}

wbm_station wbm_course_station(const wbm_course *course, double s) {
    s = wbm_course_wrap(course, s);
    const wbm_path_point point = wbm_path_at(&course->path, s);
    const wbm_cubic bank = wbm_spline_at(&course->bank, s);
    wbm_station station = {.s = s,
                           .frame = wbm_frame_make(point.position, point.direction, point.grade, bank.value),
                           .blend = wbm_zone_blend(wbm_zone_at(&course->zones, s), s),
                           .twist = wbm_radians(bank.slope)};
    for (int side = 0; side < 2; side++) station.frame.squeeze[side] = wbm_spline_at(&course->squeezes[side], s).value;
    /* What leans into a tight bend narrows with it. */
    const double lean = 1 - wbm_max(station.frame.squeeze[0], station.frame.squeeze[1]);
    station.frame.up.x *= lean;
    station.frame.up.z *= lean;
    wbm_station_coarsen(&station);
    return station;
}

double wbm_course_snap(const wbm_course *course, double s) {
    s = wbm_path_round(s);
    const double here = wbm_course_wrap(course, s), laps = course->recipe->desc.closed ? s - here : 0;
    const wbm_zone *zone = wbm_zone_at(&course->zones, here);
    const double nearer = here - zone->from < zone->to - here ? zone->from : zone->to;
    return laps + (fabs(here - nearer) < WBM_SHORTEST_STEP ? nearer : here);
}

wbm_range wbm_course_stretch(const wbm_course *course, const wbm_stretch_desc *stretch) {
    const double length = course->path.length;
    const double from = wbm_course_wrap(course, wbm_path_round(stretch->from));
    const double to = wbm_course_wrap(course, wbm_path_round(stretch->to));
    if (!course->recipe->desc.closed) return (wbm_range){from, to};
    if (stretch->to - stretch->from >= length) return (wbm_range){0, length};
    return (wbm_range){from, to < from ? to + length : to};
}
