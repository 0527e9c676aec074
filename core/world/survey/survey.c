/* Finds a road between stops, in stages that are each finer than the last:
 *
 *   guide/        the cost to go, on lattices from coarse to fine, with bridges and tunnels as long moves
 *   search/       a road of short arcs that keeps the radius and the grade, by a beam search that the guide leads
 *   refine.c      the same as a few tangents and arcs, improved by a pattern search
 *   grade_line.c  its heights on the exact land, by a quadratic program
 *   design.c      its spirals, and the verification of the road as it will be built
 *
 * A short road is sought from both ends at once, and the cheaper is taken. If the search finds nothing or the
 * verification fails, all is tried again, more widely and with more in hand. Every stage has a bound, and none depends
 * on threads or on the system's maths. */
#include "base/hash.h"
#include "field/node.h"
#include "world/snapshot.h"
#include "world/survey/cache.h"
#include "world/survey/design.h"
#include "world/survey/refine.h"

#define DEFAULT_RADIUS 25.0
/* Metres between the inner edge of the tightest bend and its centre. */
#define INNER_RADIUS 4.0
/* Metres: an end that lies this near to a road's edge, or to its end, is moved onto its centreline. */
#define SNAP 3.0
/* Metres between two stops, at least. */
#define LEAST_DISTANCE 1.0
/* Metres: a stop no further within an obstacle lies on its edge. */
#define ON_EDGE 0.1
#define LEAST_LENGTH_COST 0.01
/* Metres: how far distances to the region to avoid are known. The coarsest lattice may need half a cell. */
#define AVOID_SIGHT 4096.0

/* Metres round an end by which its land is judged. */
#define SURROUNDINGS 200.0
/* Metres. The two directions of search find different roads, but over a longer way the differences even out. */
#define BOTH_WAYS_WITHIN 3000.0

enum { ATTEMPTS = 3, MOST_STOPS = WBM_MAX_SURVEY_VIA + 2, RING = 8 };

static const wbm_position *position_of(const wbm_survey_desc *desc, size_t stop) {
    return stop == 0 ? &desc->from : stop > desc->via_count ? &desc->to : &desc->via[stop - 1];
}

static double distance_through_stops(const wbm_survey_task *task) {
    double distance = 0;
    for (size_t k = 1; k < task->stop_count; k++) {
        const wbm_position *here = position_of(task->desc, k), *last = position_of(task->desc, k - 1);
        distance += wbm_xz_distance((wbm_xz){last->x, last->z}, (wbm_xz){here->x, here->z});
    }
    return distance;
}

static wbm_status check_stops(const wbm_survey_task *task, wbm_error *error) {
    for (size_t k = 0; k < task->stop_count; k++) {
        const wbm_position *position = position_of(task->desc, k);
        const wbm_stop_name name = wbm_survey_stop_name(task, k);
        WBM_TRY(wbm_check_position(*position, name.text, error));
        WBM_TRY(wbm_check_magnitude(wbm_or(position->y, 0), WBM_MAX_TERRAIN_HEIGHT, name.text, error));
    }
    const double distance = distance_through_stops(task);
    if (distance <= WBM_MAX_SURVEY_DISTANCE) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "to", "lies %.0f m away, past the limit of %.0f m", distance,
                    WBM_MAX_SURVEY_DISTANCE);
}

static wbm_status check_costs(const wbm_survey_costs *costs, wbm_error *error) {
    WBM_TRY(wbm_check_range(wbm_or(costs->length, 1), LEAST_LENGTH_COST, WBM_MAX_SURVEY_COST, "costs.length", error));
    WBM_TRY(wbm_check_range(wbm_or(costs->earth, 1), 0, WBM_MAX_SURVEY_COST, "costs.earth", error));
    if (wbm_or(costs->bridge, 1) != WBM_NEVER)
        WBM_TRY(wbm_check_range(wbm_or(costs->bridge, 1), 0, WBM_MAX_SURVEY_COST, "costs.bridge", error));
    if (wbm_or(costs->tunnel, 1) != WBM_NEVER)
        WBM_TRY(wbm_check_range(wbm_or(costs->tunnel, 1), 0, WBM_MAX_SURVEY_COST, "costs.tunnel", error));
    return WBM_OK;
}

static wbm_status check_task(const wbm_survey_task *task, wbm_error *error) {
    const wbm_survey_desc *desc = task->desc;
    const wbm_terrain *terrain = task->snapshot->land.landscape.terrain;
    WBM_TRY(wbm_check_list(desc->via, desc->via_count, WBM_MAX_SURVEY_VIA, "via", error));
    WBM_TRY(check_stops(task, error));
    if (!desc->profile) return wbm_fail(error, WBM_ERROR_INVALID, "profile", "is missing");
    WBM_TRY(
        wbm_check_range(wbm_survey_grade_asked(desc), WBM_MIN_SURVEY_GRADE, WBM_MAX_SURVEY_GRADE, "max_grade", error));
    WBM_TRY(wbm_check_range(desc->min_radius, 0, WBM_MAX_SURVEY_RADIUS, "min_radius", error));
    WBM_TRY(check_costs(&desc->costs, error));
    WBM_TRY(wbm_check_list(desc->ignore, desc->ignore_count, WBM_MAX_SURVEY_IGNORED, "ignore", error));
    if (desc->avoid_field) {
        WBM_TRY(
            wbm_within(wbm_field_check_positional(desc->avoid_field, "a survey", error), error, "avoid", WBM_NO_INDEX));
        WBM_TRY(wbm_within(wbm_field_compile(desc->avoid_field, error), error, "avoid", WBM_NO_INDEX));
    }
    return terrain ? wbm_field_compile(terrain->height, error) : WBM_OK;
}

/* Past the limit, a factor only makes sums lose their precision: the thing is avoided wherever it can be. */
static double factor_of(wbm_optional cost, double length) {
    return wbm_or(cost, 1) == WBM_NEVER ? INFINITY : wbm_min(wbm_or(cost, 1) / length, WBM_MAX_SURVEY_COST);
}

static void take_terms(wbm_survey_task *task) {
    const wbm_survey_desc *desc = task->desc;
    const wbm_terrain *terrain = task->snapshot->land.landscape.terrain;
    const wbm_reach reach = desc->profile->steady.reach;
    const double length = wbm_or(desc->costs.length, 1);
    task->reach = wbm_max(reach.side[0], reach.side[1]);
    task->room = task->reach + WBM_SURVEY_MARGIN;
    task->grade = wbm_survey_grade_asked(desc) / 100;
    task->radius =
        wbm_max(wbm_nonzero_or(desc->min_radius, DEFAULT_RADIUS), ceil(wbm_max(task->reach, 3) + INNER_RADIUS));
    task->earth = factor_of(desc->costs.earth, length);
    task->bridge = factor_of(desc->costs.bridge, length);
    task->tunnel = factor_of(desc->costs.tunnel, length);
    task->freeboard = WBM_FREEBOARD + (terrain ? -terrain->design->bridge.deck.lowest : 0);
}

static uint64_t key_of(const wbm_survey_task *task) {
    const wbm_survey_desc *desc = task->desc;
    const double terms[] = {task->grade,  task->radius, task->reach,    task->earth,
                            task->bridge, task->tunnel, task->freeboard};
    uint64_t key = wbm_hash_bytes(desc->profile->cross_section.hash, terms, sizeof terms);
    for (size_t k = 0; k < task->stop_count; k++) {
        const wbm_position *position = position_of(desc, k);
        key = wbm_hash_optional(wbm_hash_vec3(key, (wbm_vec3){position->x, 0, position->z}), position->y);
    }
    key = wbm_hash_u64(key, task->avoid_distance ? wbm_field_hash(task->avoid_distance) : 0);
    return wbm_hash_u64(key, desc->avoid_field ? wbm_field_hash(desc->avoid_field) : 0);
}

static wbm_survey_post post_at(wbm_survey_task *task, wbm_xz place) {
    wbm_survey_post post;
    wbm_survey_read_posts(task, &place, 1, 0, &post);
    return post;
}

/* Puts an end on the road that lies there. One that is left to the ground takes no notice of a road in a tunnel. */
static void join_road(wbm_survey_stop *stop, const wbm_survey_post *post, bool has_height) {
    const wbm_survey_chord *chord = post->road;
    const double off = wbm_survey_off_chord(chord, stop->place), along = wbm_survey_along_chord(chord, stop->place);
    const double within = wbm_clamp(along, 0, chord->length), height = chord->height + chord->grade * within;
    const bool is_past_end = (chord->ends[0] && along < 0) || (chord->ends[1] && along > chord->length);
    if (off > SNAP ||
        (has_height ? fabs(stop->height - height) > SNAP : height < post->ground - WBM_SURVEY_TUNNEL_FROM))
        return;
    if (!has_height) stop->height = wbm_survey_rounded(height);
    if (off > 0 || is_past_end) stop->place = wbm_xz_along(chord->from, chord->direction, within);
}

static bool place_stop(wbm_survey_task *task, size_t index) {
    wbm_survey_stop *stop = &task->stops[index];
    const wbm_position *given = position_of(task->desc, index);
    const wbm_stop_name name = wbm_survey_stop_name(task, index);
    const bool is_end = index == 0 || index + 1 == task->stop_count;
    const wbm_survey_post post = post_at(task, stop->place);
    stop->has_height = is_end || given->y.set;
    stop->height = wbm_or(given->y, wbm_survey_rounded(isnan(post.pad) ? post.ground : post.pad));
    if (is_end && post.road) join_road(stop, &post, given->y.set);
    if (!stop->has_height && wbm_survey_needs_bridge(&post)) stop->height = post.water + task->freeboard;
    if (post.distance < -ON_EDGE) return wbm_survey_give_up(task, "`%s` lies in what the road must avoid", name.text);
    if (stop->height < post.water - 0.05)
        return wbm_survey_give_up(task, "`%s` lies %.1f m under water", name.text, post.water - stop->height);
    for (size_t k = 0; k < index; k++) {
        const double least = k + 1 == index ? LEAST_DISTANCE : wbm_survey_spacing(task);
        if (wbm_xz_distance(stop->place, task->stops[k].place) < least)
            return wbm_survey_give_up(task, "`%s` and `%s` lie within %.3g m of each other",
                                      wbm_survey_stop_name(task, k).text, name.text, least);
    }
    return true;
}

/* The sum of how far the ground round a stop lies above or below it. */
static double ruggedness_at(wbm_survey_task *task, const wbm_survey_stop *stop) {
    wbm_xz places[RING];
    wbm_survey_post posts[RING];
    for (int k = 0; k < RING; k++)
        places[k] = wbm_xz_along(stop->place, wbm_direction_of(2 * WBM_PI * k / RING), SURROUNDINGS);
    wbm_survey_read_posts(task, places, RING, SURROUNDINGS / 4, posts);
    double sum = 0;
    for (int k = 0; k < RING; k++) sum += fabs(posts[k].ground - stop->height);
    return sum;
}

static wbm_status place_stops(void *user, wbm_error *error) {
    (void)error;
    wbm_survey_task *task = user;
    for (size_t k = 0; k < task->stop_count; k++)
        task->stops[k].place = (wbm_xz){position_of(task->desc, k)->x, position_of(task->desc, k)->z};
    for (size_t k = 0; k < task->stop_count && !task->is_hopeless; k++) task->is_hopeless = !place_stop(task, k);
    if (task->is_hopeless) return WBM_OK;
    /* Each relief is measured before any is granted, on the cell that the search will read. */
    double reliefs[MOST_STOPS];
    for (size_t k = 0; k < task->stop_count; k++) {
        wbm_survey_post post;
        wbm_survey_read_posts(task, &task->stops[k].place, 1, WBM_SURVEY_CELL, &post);
        reliefs[k] = wbm_max(task->room + 1 - post.distance, 0);
    }
    for (size_t k = 0; k < task->stop_count; k++) task->stops[k].relief = reliefs[k];
    /* A search leaves a summit far more easily than it lands on one. */
    task->is_backward = ruggedness_at(task, &task->stops[task->stop_count - 1]) > ruggedness_at(task, task->stops);
    return WBM_OK;
}

/* One pass through all the stages. */
typedef struct trial {
    wbm_arena arena;
    wbm_survey_task task;
    wbm_survey found;
    double cost; /* Infinite if it has found nothing. */
} trial;

static wbm_status pass_stages(void *user, wbm_error *error) {
    trial *own = user;
    wbm_survey_raster *raster = WBM_ARENA_NEW(&own->arena, wbm_survey_raster, 1);
    wbm_survey_steps steps = {0};
    raster->task = &own->task;
    WBM_TRY(wbm_survey_search(raster, &steps, error));
    if (!steps.count) return WBM_OK;
    wbm_survey_vertices vertices = wbm_survey_tangents_of(&own->task, &steps);
    wbm_survey_refine(raster, &vertices);
    return wbm_survey_design(&own->task, &vertices, &own->found, &own->cost, error);
}

static wbm_status run_trial(void *user, size_t index, wbm_error *error) {
    trial *own = (trial *)user + index;
    return wbm_arena_run(&own->arena, pass_stages, own, error);
}

/* Leaves the record NULL if another attempt is called for. */
static wbm_status attempt(wbm_survey_task *task, uint64_t key, const wbm_survey_record **record, wbm_error *error) {
    const size_t count = distance_through_stops(task) <= BOTH_WAYS_WITHIN ? 2 : 1;
    trial trials[2];
    for (size_t k = 0; k < count; k++) {
        trials[k] = (trial){{task->arena->allocator}, *task, .cost = INFINITY};
        trials[k].task.arena = &trials[k].arena;
        trials[k].task.is_backward ^= (k + (size_t)task->attempt) % 2;
    }
    wbm_status status = wbm_pool_for(task->snapshot->context->pool, count, run_trial, trials, error);
    trial *best = &trials[count > 1 && trials[1].cost < trials[0].cost];
    for (size_t k = 0; k < count; k++) task->read = wbm_area_union(task->read, trials[k].task.read);
    best->task.read = task->read;
    if (status == WBM_OK && (best->cost < INFINITY || best->task.is_hopeless || task->attempt + 1 == ATTEMPTS))
        status = wbm_survey_remember(&best->task, key, &best->found, record, error);
    for (size_t k = 0; k < count; k++) wbm_arena_free(&trials[k].arena);
    return status;
}

static wbm_status find_record(wbm_survey_task *task, const wbm_survey_record **record, wbm_error *error) {
    const uint64_t key = key_of(task);
    WBM_TRY(wbm_survey_recall(task, key, record, error));
    if (*record) return WBM_OK;
    const wbm_status status = wbm_arena_run(task->arena, place_stops, task, error);
    wbm_arena_free(task->arena);
    WBM_TRY(status);
    if (task->is_hopeless) return wbm_survey_remember(task, key, &(wbm_survey){0}, record, error);
    for (; !*record; task->attempt++) WBM_TRY(attempt(task, key, record, error));
    return WBM_OK;
}

wbm_status wbm_snapshot_survey(const wbm_snapshot *snapshot, const wbm_survey_desc *desc, const wbm_survey **survey,
                               wbm_error *error) {
    wbm_arena arena = {snapshot->context->allocator};
    wbm_survey_stop stops[MOST_STOPS] = {0};
    atomic_bool is_cancelled = false;
    wbm_survey_task task = {&arena,
                            snapshot,
                            desc,
                            .stops = stops,
                            desc->via_count + 2,
                            .caller = pthread_self(),
                            &is_cancelled,
                            .read = wbm_area_of(WBM_NO_BOUNDS)};
    const wbm_survey_record *record = NULL;
    WBM_TRY(check_task(&task, error));
    take_terms(&task);
    wbm_field *distance = NULL;
    wbm_status status = WBM_OK;
    if (desc->avoid && wbm_region_get(desc->avoid)->ring_count) {
        const wbm_regions_desc regions = {&desc->avoid, 1, .reach = AVOID_SIGHT};
        status = wbm_field_regions(snapshot->context->registry, &regions, &distance, error);
    }
    task.avoid_distance = distance;
    if (status == WBM_OK) status = find_record(&task, &record, error);
    wbm_field_release(distance);
    if (status == WBM_OK) *survey = &record->survey;
    return status;
}

void wbm_survey_release(const wbm_survey *survey) {
    if (survey) wbm_drop((const char *)survey - offsetof(wbm_survey_record, survey));
}
