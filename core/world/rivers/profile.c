/* A river's long profile: the level of its surface, and what follows from that.
 *
 * The surface is the running minimum of the ground on its line and both its banks, a little lower. So it only falls, it
 * cuts through any rise, and it needs no levee on a hillside. Smoothing keeps it monotone. Where it lies in other
 * water it has that water's level, and it is nowhere lower upstream of there: that is a backwater, which levees hold
 * if the ground does not. It backs up likewise where its shore touches a higher river. */
#include "base/error.h"
#include "world/rivers/stages.h"

/* Metres by which the surface lies under the ground: for the least stream, for each metre of width, and at most. */
#define LEAST_INCISION 0.3
#define INCISION_GROWTH 0.06
#define MOST_INCISION 1.5
/* Rise over run of a bank, the share by which it varies, and over how many metres. */
#define BANK_SLOPE 0.6
#define BANK_UNEVENNESS 0.35
#define BANK_WAVELENGTH 14.0
/* The banks reach further by so many times the run that they would need on level ground, up to so many metres. */
#define BANK_REACH_FACTOR 2.0
#define MOST_BANK_REACH 128.0
/* Chezy's coefficient for a stony bed, in square roots of metres a second; and the limits of the current, in m/s. */
#define CHEZY 15.0
#define SLOWEST 0.5
#define FASTEST 3.5
/* The falls for a metre at which the water starts to break, and at which it is all white. */
#define CALM_FALL 0.04
#define WHITE_FALL 0.35
/* Metres over which foam dissolves. */
#define FOAM_LIFE 16.0
/* Metres by which the surface dives under water that it joins, so that only one of them is seen. */
#define DIVE 0.03
/* Metres that another river may lie lower at a corner of the surface, and still be joined. It falls across the mouth.
 */
#define JOINING_STEP 0.5
/* Metres before a confluence within which a river does not back up beside the other, as it has to fall with that. */
#define CONFLUENCE_LENGTH 30.0
/* The share of its own width that another river must have, for one that finds its way to end there. */
#define RECEIVING_SHARE 0.5

enum { RIGHT, LEFT, MIDDLE, SAMPLES };
enum { BRINK_PASSES = 6, SMOOTHING_PASSES = 3 };

/* The land across one station. */
typedef struct land_row {
    double ground[SAMPLES], water[SAMPLES];
    double river_edge; /* Of the middle, past the edge of a river that it could end in; or infinity. */
    bool is_river[SAMPLES];
} land_row;

typedef struct profiler {
    wbm_arena *arena;
    const wbm_river_course *course;
    double cell;
    size_t count;
    land_row *land;
    wbm_river_profile *profile;
} profiler;

/* On the inside of a tight bend it stops at the centre of the curve, so that the surface never folds over. */
static wbm_xz side_of(const profiler *work, size_t i, int side) {
    const wbm_river_point *points = work->course->points;
    const double sign = side == RIGHT ? 1 : -1;
    const wbm_xz forward = wbm_river_tangent(points, work->count, i);
    double offset = points[i].width / 2 + wbm_shore_width(work->cell);
    for (size_t k = i > 0 ? i - 1 : 0; k <= i && k + 1 < work->count; k++) {
        const double turn = sign * wbm_xz_cross(wbm_river_tangent(points, work->count, k),
                                                wbm_river_tangent(points, work->count, k + 1));
        if (turn > 0) offset = wbm_min(offset, wbm_xz_distance(points[k].place, points[k + 1].place) / turn);
    }
    return wbm_xz_along(points[i].place, wbm_xz_right(forward), sign * offset);
}

static wbm_status survey(profiler *work, const wbm_land_plan *plan, const wbm_channel_index *others, wbm_error *error) {
    const size_t count = work->count * SAMPLES;
    wbm_xz *places = wbm_arena_alloc(work->arena, count, sizeof *places);
    for (size_t i = 0; i < work->count; i++) {
        for (int side = RIGHT; side <= LEFT; side++)
            places[i * SAMPLES + (size_t)side] = work->profile->rows[i].places[side] = side_of(work, i, side);
        places[i * SAMPLES + MIDDLE] = work->course->points[i].place;
    }
    float *ground = wbm_arena_alloc(work->arena, count, sizeof *ground);
    double *water = wbm_arena_alloc(work->arena, count, sizeof *water);
    wbm_channel_point *rivers = wbm_arena_alloc(work->arena, count, sizeof *rivers);
    WBM_TRY(wbm_sample_river_land(plan, places, count, ground, water, error));
    if (plan->terrain)
        WBM_TRY(wbm_apply_landforms(plan->terrain, &others->landforms, NULL, places, count, ground, error));
    wbm_channels_find(&others->waters, places, count, rivers);
    for (size_t i = 0; i < count; i++) {
        land_row *row = &work->land[i / SAMPLES];
        row->ground[i % SAMPLES] = ground[i];
        row->water[i % SAMPLES] = wbm_max(water[i], rivers[i].level);
        row->is_river[i % SAMPLES] = rivers[i].level > water[i];
        if (i % SAMPLES != MIDDLE) continue;
        const bool is_wide = 2 * rivers[i].half_width >= RECEIVING_SHARE * work->course->points[i / SAMPLES].width;
        row->river_edge = is_wide ? rivers[i].edge : INFINITY;
    }
    return WBM_OK;
}

static bool is_drowned(const land_row *row) { return row->ground[MIDDLE] < row->water[MIDDLE]; }

/* A river that finds its own way ends in the first other one that it meets, as far in as it gets. */
static void end_at_confluence(profiler *work) {
    size_t last = 0;
    while (last + 1 < work->count && work->land[last].river_edge < INFINITY) last++;
    while (last + 1 < work->count && work->land[last].river_edge > 0) last++;
    while (last + 1 < work->count && work->land[last + 1].river_edge < work->land[last].river_edge) last++;
    work->count = last + 1;
}

static double highest_level(const profiler *work, size_t i) {
    const land_row *row = &work->land[i];
    if (is_drowned(row)) return row->water[MIDDLE];
    const double incision = wbm_min(LEAST_INCISION + INCISION_GROWTH * work->course->points[i].width, MOST_INCISION);
    double level = INFINITY;
    for (int k = 0; k < SAMPLES; k++) level = wbm_min(level, wbm_max(row->ground[k] - incision, row->water[k]));
    return level;
}

/* Rounds off the brink of each fall by cutting it down. That leaves room to smooth the rest. */
static void round_brinks(double *levels, size_t count) {
    for (int pass = 0; pass < BRINK_PASSES; pass++) {
        double before = levels[0];
        for (size_t i = 1; i + 1 < count; i++) {
            const double own = levels[i];
            levels[i] = wbm_min(own, ((before + levels[i + 1]) / 2 + own) / 2);
            before = own;
        }
    }
}

/* The highest level that the ground at a place can hold beside a later segment, with a ridge between. */
static double level_held_beside(const profiler *work, const double *levels, size_t segment, wbm_xz place) {
    const wbm_river_point *a = &work->course->points[segment];
    const double t = wbm_xz_project(a->place, a[1].place, place);
    if (t == 0) return INFINITY;
    const double edge = wbm_xz_distance(place, wbm_xz_along(a->place, wbm_xz_sub(a[1].place, a->place), t)) -
                        wbm_lerp(a->width, a[1].width, t) / 2;
    /* The triangle under the place has corners that lie nearer. */
    return wbm_lerp(levels[segment], levels[segment + 1], t) +
           WBM_RIDGE_SLOPE * wbm_max(edge - wbm_shore_width(work->cell), 0);
}

/* The same at both shores of a station, for all the segments after it. It strides over those that cannot come near
 * enough for their fall. */
static double level_held_at(const profiler *work, const double *levels, size_t station) {
    const wbm_river_course *course = work->course;
    const double closest = course->widest + 2 * wbm_shore_width(work->cell), step = course->longest_step;
    double level = levels[station];
    for (size_t k = station + 1; k + 1 < work->count;) {
        const double room = wbm_xz_distance(course->points[station].place, course->points[k].place) - closest;
        size_t stride = (size_t)wbm_clamp(room / step, 1, (double)(work->count - 1 - k));
        while (stride && levels[k + stride] + WBM_RIDGE_SLOPE * wbm_max(room - (double)stride * step, 0) < level)
            stride = stride * 3 / 4;
        for (int side = RIGHT; !stride && side <= LEFT; side++)
            level = wbm_min(level, level_held_beside(work, levels, k, work->profile->rows[station].places[side]));
        k += stride ? stride : 1;
    }
    return level;
}

/* Where the river turns back on itself too closely for a ridge between the two lengths, it falls before the bend. */
static void fall_before_bends(const profiler *work, double *levels) {
    for (size_t i = work->count; i-- > 0;) {
        const double level = level_held_at(work, levels, i);
        for (size_t k = i; k < work->count && levels[k] > level; k++) levels[k] = level;
    }
}

static void back_up(const profiler *work, double *levels) {
    const wbm_river_point *points = work->course->points;
    double backwater = -INFINITY, to_confluence = INFINITY;
    for (size_t i = work->count; i-- > 0;) {
        const land_row *row = &work->land[i];
        if (i + 1 < work->count) to_confluence += wbm_xz_distance(points[i].place, points[i + 1].place);
        if (row->is_river[MIDDLE]) to_confluence = 0;
        backwater = wbm_max(backwater, row->water[MIDDLE]);
        for (int side = RIGHT; side <= LEFT && to_confluence > CONFLUENCE_LENGTH; side++) {
            if (row->is_river[side]) backwater = wbm_max(backwater, row->water[side] - JOINING_STEP);
        }
        levels[i] = wbm_max(levels[i], backwater);
    }
}

static double *lay_levels(const profiler *work) {
    const size_t count = work->count;
    double *levels = wbm_arena_alloc(work->arena, count, sizeof *levels), lowest = INFINITY;
    for (size_t i = 0; i < count; i++) levels[i] = lowest = wbm_min(lowest, highest_level(work, i));
    round_brinks(levels, count);
    wbm_smooth_values(levels, count, SMOOTHING_PASSES);
    lowest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        /* The foot of a fall may not have risen over its banks, nor over the water that it enters. */
        const land_row *row = &work->land[i];
        const double brim = wbm_min(row->ground[RIGHT], row->ground[LEFT]);
        levels[i] = lowest = wbm_min(wbm_min(lowest, levels[i]), is_drowned(row) ? row->water[MIDDLE] : brim);
    }
    fall_before_bends(work, levels);
    back_up(work, levels);
    return levels;
}

static void place_stations(const profiler *work, const double *levels) {
    wbm_river_profile *profile = work->profile;
    const wbm_river_point *points = work->course->points;
    for (size_t i = 0; i < work->count; i++) {
        const land_row *row = &work->land[i];
        const bool is_end = i == 0 || i + 1 == work->count;
        wbm_channel_station *station = &profile->stations[i];
        *station = (wbm_channel_station){points[i].place,
                                         is_end ? (wbm_xz){0} : wbm_river_tangent(points, work->course->count, i),
                                         levels[i],
                                         points[i].width / 2,
                                         points[i].depth,
                                         BANK_SLOPE *
                                             (1 + BANK_UNEVENNESS * wbm_river_noise(points[i].place, BANK_WAVELENGTH)),
                                         .is_drowned = is_drowned(row)};
        double run = 0;
        for (int k = 0; k < SAMPLES; k++) {
            const double above = row->ground[k] - levels[i];
            run = wbm_max(run, wbm_max(above / BANK_SLOPE, is_drowned(row) ? 0 : -above / WBM_LEVEE_SLOPE));
        }
        station->reach = wbm_min(WBM_LEAST_BANK_REACH + BANK_REACH_FACTOR * run, MOST_BANK_REACH);
        if (i > 0)
            profile->marks[i].s = profile->marks[i - 1].s + wbm_xz_distance(points[i - 1].place, points[i].place);
        const wbm_vec3 position = wbm_xz_at(station->place, station->level);
        wbm_note_river_extreme(&profile->cut, row->ground[MIDDLE] - levels[i], position);
        if (!is_drowned(row)) wbm_note_river_extreme(&profile->fill, levels[i] - row->ground[MIDDLE], position);
    }
}

/* Distances are summed from the station itself, so that an edit far upstream changes no bit here. */
static void find_steepest(const profiler *work) {
    wbm_channel_station *stations = work->profile->stations;
    for (size_t i = 0; i < work->count; i++) {
        const double extent = wbm_channel_extent(&stations[i], work->cell);
        double steepest = 0, back = 0, ahead = 0;
        for (size_t k = i; k > 0 && back < extent; back += wbm_step_after(&stations[--k]))
            steepest = wbm_max(steepest, wbm_fall_after(&stations[k - 1]));
        for (size_t k = i; k + 1 < work->count && ahead < extent; ahead += wbm_step_after(&stations[k++]))
            steepest = wbm_max(steepest, wbm_fall_after(&stations[k]));
        stations[i].steepest = steepest;
    }
}

static bool is_covered(const land_row *row, int k, double level) {
    return row->water[k] >= level - (row->is_river[k] ? JOINING_STEP : DIVE);
}

/* Chezy's formula gives the current from the depth and the fall. It dies away in level water. */
static void lay_surface(const profiler *work) {
    const wbm_river_profile *profile = work->profile;
    const size_t count = work->count;
    double *speeds = wbm_arena_alloc(work->arena, 2 * count, sizeof *speeds), *foam = speeds + count;
    for (size_t i = 0; i < count; i++) {
        const wbm_channel_station *station = &profile->stations[i];
        const double fall =
            (wbm_fall_after(i > 0 ? station - 1 : station) + wbm_fall_after(i + 1 < count ? station : station - 1)) / 2;
        const bool is_still = !work->land[i].is_river[MIDDLE] && is_covered(&work->land[i], MIDDLE, station->level);
        speeds[i] = is_still ? 0 : wbm_clamp(CHEZY * sqrt(station->depth * fall), SLOWEST, FASTEST);
        foam[i] = wbm_clamp((fall - CALM_FALL) / (WHITE_FALL - CALM_FALL), 0, 1);
        if (i > 0) foam[i] = wbm_max(foam[i], foam[i - 1] - wbm_step_after(station - 1) / FOAM_LIFE);
        if (is_still || station->is_drowned != 0) foam[i] = 0;
    }
    wbm_smooth_values(speeds, count, SMOOTHING_PASSES);
    for (size_t i = 0; i < count; i++) {
        const land_row *land = &work->land[i];
        const double level = profile->stations[i].level;
        const wbm_xz flow = wbm_xz_scale(wbm_river_tangent(work->course->points, work->course->count, i), speeds[i]);
        wbm_surface_row *row = &profile->rows[i];
        profile->marks[i].speed = speeds[i];
        row->is_hidden = is_covered(land, MIDDLE, level);
        for (int side = RIGHT; side <= LEFT; side++) {
            const bool dives = is_covered(land, side, level);
            row->corners[side] =
                (wbm_water_corner){dives ? wbm_min(level, land->water[side] - DIVE) : level, flow, foam[i]};
            row->is_hidden &= dives;
        }
    }
}

wbm_status wbm_lay_profile(wbm_arena *arena, const wbm_land_plan *plan, const wbm_channel_index *others,
                           const wbm_river_course *course, wbm_river_profile *profile, wbm_error *error) {
    const size_t count = course->count;
    WBM_ASSERT(count >= 2);
    *profile =
        (wbm_river_profile){WBM_ARENA_NEW(arena, wbm_channel_station, count),
                            WBM_ARENA_NEW(arena, wbm_river_mark, count), WBM_ARENA_NEW(arena, wbm_surface_row, count)};
    profiler work = {arena, course, wbm_river_cell(plan), count, WBM_ARENA_NEW(arena, land_row, count), profile};
    WBM_TRY(survey(&work, plan, others, error));
    if (course->spec->length > 0) end_at_confluence(&work);
    profile->count = work.count;
    place_stations(&work, lay_levels(&work));
    find_steepest(&work);
    lay_surface(&work);
    return WBM_OK;
}
