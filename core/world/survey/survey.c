/* Finds a road between stops, in stages that are each finer than the last:
 *
 *   guide.c       the cost to go, on lattices from coarse to fine, with bridges and tunnels as long moves
 *   search.c      a road of short arcs that keeps the radius and the grade, by a beam search that the guide leads
 *   refine.c      the same as a few tangents and arcs, improved by a pattern search
 *   grade_line.c  its heights on the exact land, by a quadratic program
 *   design.c      its spirals, and the verification of the road as it will be built
 *
 * If the search finds nothing or the verification fails, all is tried again, more widely and with more in hand. Every
 * stage has a bound, and none depends on threads or on the system's maths. */
#include "base/hash.h"
#include "field/node.h"
#include "world/snapshot.h"
#include "world/survey/cache.h"
#include "world/survey/design.h"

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

enum { ATTEMPTS = 3 };

static const wbm_position *position_of(const wbm_survey_desc *desc, size_t stop) {
    return stop == 0 ? &desc->from : stop > desc->via_count ? &desc->to : &desc->via[stop - 1];
}

static wbm_status check_stops(const wbm_survey_task *task, wbm_error *error) {
    double distance = 0;
    for (size_t k = 0; k < task->stop_count; k++) {
        const wbm_position *here = position_of(task->desc, k), *last = k ? position_of(task->desc, k - 1) : NULL;
        const wbm_stop_name name = wbm_survey_stop_name(task, k);
        WBM_TRY(wbm_check_position(*here, name.text, error));
        WBM_TRY(wbm_check_magnitude(wbm_or(here->y, 0), WBM_MAX_TERRAIN_HEIGHT, name.text, error));
        distance += last ? wbm_xz_distance((wbm_xz){last->x, last->z}, (wbm_xz){here->x, here->z}) : 0;
    }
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
    if (!stop->has_height && post.water > post.ground) stop->height = post.water + task->freeboard;
    if (post.distance < -ON_EDGE) return wbm_survey_give_up(task, "%s lies in what the road must avoid", name.text);
    if (stop->height < post.water - 0.05)
        return wbm_survey_give_up(task, "%s lies %.1f m under water", name.text, post.water - stop->height);
    if (index && wbm_xz_distance(stop->place, stop[-1].place) < LEAST_DISTANCE)
        return wbm_survey_give_up(task, "%s and %s are the same place", wbm_survey_stop_name(task, index - 1).text,
                                  name.text);
    return true;
}

static bool place_stops(wbm_survey_task *task) {
    task->stops = WBM_ARENA_NEW(task->arena, wbm_survey_stop, task->stop_count);
    for (size_t k = 0; k < task->stop_count; k++)
        task->stops[k].place = (wbm_xz){position_of(task->desc, k)->x, position_of(task->desc, k)->z};
    for (size_t k = 0; k < task->stop_count; k++) {
        if (!place_stop(task, k)) return false;
    }
    /* Each relief is measured before any is granted, on the cell that the search will read. */
    double reliefs[WBM_MAX_SURVEY_VIA + 2];
    for (size_t k = 0; k < task->stop_count; k++) {
        wbm_survey_post post;
        wbm_survey_read_posts(task, &task->stops[k].place, 1, WBM_SURVEY_CELL, &post);
        reliefs[k] = post.distance < task->room + 1 ? task->room + 1 - post.distance : 0;
    }
    for (size_t k = 0; k < task->stop_count; k++) task->stops[k].relief = reliefs[k];
    return true;
}

typedef struct survey_job {
    wbm_survey_task task;
    uint64_t key;
    wbm_survey found;
    const wbm_survey_record *record;
} survey_job;

/* Leaves the record NULL if this attempt finds no road. */
static wbm_status attempt(void *user, wbm_error *error) {
    survey_job *job = user;
    wbm_survey_task *task = &job->task;
    wbm_survey_steps steps = {0};
    if (place_stops(task)) {
        wbm_survey_raster *raster = WBM_ARENA_NEW(task->arena, wbm_survey_raster, 1);
        raster->task = task;
        WBM_TRY(wbm_survey_search(raster, &steps, error));
        if (steps.count) {
            wbm_survey_vertices vertices = wbm_survey_tangents_of(task, &steps);
            wbm_survey_refine(raster, &vertices);
            WBM_TRY(wbm_survey_design(task, &vertices, &job->found, error));
        }
    }
    const bool is_over = job->found.road.point_count || task->attempt + 1 == ATTEMPTS;
    return is_over ? wbm_survey_remember(task, job->key, &job->found, &job->record, error) : WBM_OK;
}

static wbm_status run_job(survey_job *job, wbm_error *error) {
    job->key = key_of(&job->task);
    WBM_TRY(wbm_survey_recall(&job->task, job->key, &job->record, error));
    for (; !job->record; job->task.attempt++) {
        const wbm_status status = wbm_arena_run(job->task.arena, attempt, job, error);
        wbm_arena_free(job->task.arena);
        WBM_TRY(status);
    }
    return WBM_OK;
}

wbm_status wbm_snapshot_survey(const wbm_snapshot *snapshot, const wbm_survey_desc *desc, const wbm_survey **survey,
                               wbm_error *error) {
    wbm_arena arena = {snapshot->context->allocator};
    survey_job job = {{&arena, snapshot, desc, .stop_count = desc->via_count + 2, .read = wbm_area_of(WBM_NO_BOUNDS)}};
    WBM_TRY(check_task(&job.task, error));
    take_terms(&job.task);
    wbm_field *distance = NULL;
    wbm_status status = WBM_OK;
    if (desc->avoid && wbm_region_get(desc->avoid)->ring_count) {
        const wbm_regions_desc regions = {&desc->avoid, 1, .reach = AVOID_SIGHT};
        status = wbm_field_regions(snapshot->context->registry, &regions, &distance, error);
    }
    job.task.avoid_distance = distance;
    if (status == WBM_OK) status = run_job(&job, error);
    wbm_field_release(distance);
    if (status == WBM_OK) *survey = &job.record->survey;
    return status;
}

void wbm_survey_release(const wbm_survey *survey) {
    if (survey) wbm_drop((const char *)survey - offsetof(wbm_survey_record, survey));
}
