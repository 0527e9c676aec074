/* Lays an alignment: distinct points, then the plan, the heights and the path, then what lies along it. */
#include "road/alignment/alignment.h"

#include "base/assert.h"
#include "base/hash.h"
#include "road/alignment/grading/plan.h"
#include "road/exact/laying.h"

#define DEFAULT_MAX_GRADE 12.0
/* Metres off the ground from which an end is reported. A road that continues another may well be continued itself, and
 * so stop halfway over a valley. */
#define STRANDED_END 6.0
#define STRANDED_LINK 15.0

typedef struct alignment_job {
    wbm_alignment *alignment;
    const wbm_surroundings *surroundings;
    wbm_arena *scratch;
    wbm_horizontal_alignment plan;
} alignment_job;

static void pin_ends(const alignment_job *work) {
    wbm_alignment *alignment = work->alignment;
    wbm_path_point *ends = alignment->path.ends;
    if (alignment->anchor.profile) ends[0] = alignment->anchor.point;
    if (work->plan.closed) {
        ends[1] = ends[0];
    } else {
        ends[1].position = wbm_xz_at(work->plan.points[work->plan.count - 1].place, ends[1].position.y);
    }
}

/* Gives the waypoint that stands for each of the spec's points. */
static wbm_status lay_plan(alignment_job *work, const size_t **waypoint_of, wbm_error *error) {
    wbm_alignment *alignment = work->alignment;
    const wbm_road_desc *desc = &alignment->spec->desc;
    work->plan = (wbm_horizontal_alignment){
        .arena = work->scratch, .problems = &alignment->problems, .closed = desc->closed, .curve = desc->curve};
    if (desc->exact.plan_count) {
        static const size_t ends[] = {0, 1};
        *waypoint_of = ends;
        wbm_exact_lay_plan(alignment, &work->plan);
        return WBM_OK;
    }
    *waypoint_of = wbm_alignment_list_waypoints(alignment, &work->plan);
    if (work->plan.count < 2) {
        /* The road that this one continues has since moved its end onto this one's only point. */
        return wbm_fail(error, WBM_ERROR_INVALID, "points", "road \"%s\" has no point left that differs from its start",
                        desc->name);
    }
    (desc->curve == WBM_CURVE_ARCS ? wbm_lay_arcs : wbm_lay_clothoid_spline)(&work->plan);
    return WBM_OK;
}

static wbm_status lay_path(alignment_job *work, wbm_error *error) {
    wbm_alignment *alignment = work->alignment;
    const wbm_road_desc *desc = &alignment->spec->desc;
    const size_t *waypoint_of = NULL;
    WBM_TRY(lay_plan(work, &waypoint_of, error));
    wbm_spline heights = {0};
    const wbm_height_limits limits = {wbm_alignment_max_grade(alignment), desc->max_grade.set,
                                      alignment->anchor.profile ? STRANDED_LINK : STRANDED_END};
    const wbm_terrain_sampler *terrain = &work->surroundings->terrain;
    if (desc->exact.elevation.count)
        heights = wbm_exact_heights(alignment, work->scratch);
    else if (desc->grade_line)
        WBM_TRY(wbm_heights_follow(desc->grade_line, &work->plan, terrain, limits, &heights, &alignment->key,
                                   &alignment->graded, error));
    else
        WBM_TRY(wbm_heights_lay(&work->plan, terrain, limits, &heights, &alignment->key, error));
    alignment->path = wbm_path_make(&alignment->arena, work->scratch, &work->plan.clothoids, &heights);
    if (alignment->path.length > 2 * WBM_MAX_ROAD_LENGTH) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "points", "road \"%s\" comes out %.0f m long, past the limit of %.0f m",
                        desc->name, alignment->path.length, WBM_MAX_ROAD_LENGTH);
    }
    pin_ends(work);

    double *point_s = WBM_ARENA_NEW(&alignment->arena, double, desc->point_count);
    for (size_t i = 0; i < desc->point_count; i++) {
        const size_t waypoint = waypoint_of[i];
        const bool is_end = waypoint >= work->plan.count - !desc->closed;
        point_s[i] =
            is_end ? alignment->path.length : wbm_path_s_of(&alignment->path, work->plan.points[waypoint].distance);
    }
    alignment->point_s = point_s;
    return WBM_OK;
}

static wbm_status lay_alignment(void *user, wbm_error *error) {
    alignment_job *work = user;
    wbm_alignment *alignment = work->alignment;
    work->scratch = wbm_arena_scratch(&alignment->arena);
    WBM_TRY(lay_path(work, error));
    alignment->seed =
        alignment->anchor.profile ? alignment->anchor.seed : wbm_hash_vec3(0, wbm_xz_at(work->plan.points->place, 0));
    wbm_alignment_lay_bank(alignment, work->scratch);
    WBM_TRY(wbm_alignment_lay_zones(alignment, work->scratch, work->surroundings, error));
    WBM_ASSERT(alignment->zones.items->from == 0 &&
               alignment->zones.items[alignment->zones.count - 1].to == alignment->path.length);
    wbm_alignment_lay_squeezes(alignment, work->scratch);
    wbm_alignment_lay_thresholds(alignment);
    return WBM_OK;
}

static void destroy_alignment(void *object) {
    wbm_alignment *alignment = object;
    wbm_drop(alignment->anchor.profile);
    wbm_drop(alignment->spec);
    wbm_drop(alignment->stand_ins);
    for (size_t i = 0; i < alignment->steps.count; i++) wbm_drop(alignment->steps.items[i].style);
    wbm_arena_free(&alignment->arena);
    wbm_free(alignment->arena.allocator, alignment);
}

static uint64_t alignment_key(const wbm_road_spec *spec, const wbm_anchor *anchor, const wbm_terrain_sampler *sampler) {
    const bool follows_terrain =
        wbm_spec_follows_terrain(spec) || (anchor->profile && anchor->profile->reads & WBM_READS_TERRAIN);
    const uint64_t key = wbm_hash_u64(spec->hash, follows_terrain ? sampler->key : 0);
    if (!anchor->profile) return key;
    const wbm_path_point *point = &anchor->point;
    const double numbers[] = {point->direction.x, point->direction.z, point->curvature,
                              point->grade,       anchor->bank,       anchor->phase};
    return wbm_hash_bytes(
        wbm_hash_vec3(wbm_hash_u64(key + anchor->seed, anchor->profile->cross_section.hash), point->position), numbers,
        sizeof numbers);
}

uint64_t wbm_structures_hash(const wbm_structure *structures, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = wbm_hash_vec3(hash, (wbm_vec3){structures[i].kind, structures[i].from, structures[i].to});
    return hash;
}

wbm_status wbm_alignment_create(const wbm_road_spec *spec, const wbm_anchor *anchor,
                                const wbm_surroundings *surroundings, wbm_alignment **alignment, wbm_error *error) {
    const wbm_allocator *allocator = spec->arena.allocator;
    wbm_alignment *made = WBM_NEW(allocator, wbm_alignment);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_alignment);
    made->arena.allocator = allocator;
    made->problems.arena = &made->arena;
    made->spec = wbm_hold(spec);
    made->anchor = *anchor;
    wbm_hold(anchor->profile);
    made->key = alignment_key(spec, anchor, &surroundings->terrain);
    made->stand_ins = wbm_hold(surroundings->stand_ins);
    made->reads = spec->reads | (anchor->profile ? anchor->profile->reads : 0);
    made->structures = wbm_structures_hash(surroundings->structures, surroundings->structure_count);
    alignment_job work = {.alignment = made, .surroundings = surroundings};
    const wbm_status status = wbm_arena_run(&made->arena, lay_alignment, &work, error);
    if (status == WBM_OK) {
        *alignment = made;
    } else {
        wbm_drop(made);
    }
    return status;
}

wbm_anchor wbm_alignment_end(const wbm_alignment *alignment) {
    return (wbm_anchor){.profile = (wbm_profile *)alignment->zones.items[alignment->zones.count - 1].profiles[1],
                        .point = alignment->path.ends[1],
                        .bank = wbm_spline_at(&alignment->bank, alignment->path.length).value,
                        .phase = alignment->anchor.phase + alignment->path.length,
                        .seed = alignment->seed};
}

double wbm_alignment_max_grade(const wbm_alignment *alignment) {
    return wbm_or(alignment->spec->desc.max_grade, DEFAULT_MAX_GRADE) / 100;
}

double wbm_alignment_wrap(const wbm_alignment *alignment, double s) {
    const double length = alignment->path.length;
    if (!alignment->spec->desc.closed) return wbm_clamp(s, 0, length);
    if (s < 0 || s >= length) s = fmod(s, length);
    return s >= 0 ? s : s + length < length ? s + length : 0;
}

wbm_station wbm_alignment_station(const wbm_alignment *alignment, double s) {
    s = wbm_alignment_wrap(alignment, s);
    const wbm_path_point point = wbm_path_at(&alignment->path, s);
    const wbm_cubic bank = wbm_spline_at(&alignment->bank, s);
    wbm_station station = {.s = s,
                           .frame = wbm_frame_make(point.position, point.direction, point.grade, bank.value),
                           .blend = wbm_zone_blend(wbm_zone_at(&alignment->zones, s), s),
                           .twist = wbm_radians(bank.slope)};
    for (int side = 0; side < 2; side++)
        station.frame.squeeze[side] = wbm_spline_at(&alignment->squeezes[side], s).value;
    /* What leans into a tight bend narrows with it. */
    const double lean = 1 - wbm_max(station.frame.squeeze[0], station.frame.squeeze[1]);
    station.frame.up.x *= lean;
    station.frame.up.z *= lean;
    wbm_station_coarsen(&station);
    return station;
}

double wbm_alignment_snap(const wbm_alignment *alignment, double s) {
    s = wbm_path_round(s);
    const double here = wbm_alignment_wrap(alignment, s), laps = alignment->spec->desc.closed ? s - here : 0;
    const wbm_zone *zone = wbm_zone_at(&alignment->zones, here);
    const double nearer = here - zone->from < zone->to - here ? zone->from : zone->to;
    return laps + (fabs(here - nearer) < WBM_SHORTEST_STEP ? nearer : here);
}

wbm_range wbm_alignment_stretch(const wbm_alignment *alignment, const wbm_stretch_desc *stretch) {
    const double length = alignment->path.length;
    const double from = wbm_alignment_wrap(alignment, wbm_path_round(stretch->from));
    const double to = wbm_alignment_wrap(alignment, wbm_path_round(stretch->to));
    if (!alignment->spec->desc.closed) return (wbm_range){from, to};
    if (stretch->to - stretch->from >= length) return (wbm_range){0, length};
    return (wbm_range){from, to < from ? to + length : to};
}
