/* A beam search over position, heading and height, with states that are continuous as in hybrid A*.
 *
 * Each generation makes all moves from its states (moves.c), and keeps the few hundred whose cost so far, plus the
 * guide's estimate of the rest, is least (beam.c). That bounds the work for each metre of road, however rough the land
 * is. It goes from stop to stop, and leaves each with the best arrival in each sector of headings. */
#include "world/survey/search/state.h"

/* The beam's width is this many states over the moves that the road will have, within limits. */
#define STATE_BUDGET 6e4
#define NARROWEST_BEAM 140.0
#define WIDEST_BEAM 400.0
/* It gives up after so many times the moves that the guide expects, and some more. */
#define PATIENCE 2.5

enum {
    SPARE_GENERATIONS = 100,
    LAST_GENERATIONS = 12, /* After the first arrival, in which a better one may come. */
    GENERATIONS_PER_REPORT = 64,
    STARTS = 64,
};

typedef wbm_survey_searcher search;
typedef wbm_survey_state state;
typedef wbm_survey_trail trail;

static wbm_status report_progress(const search *work, size_t done, size_t total, wbm_error *error) {
    enum { STEPS = 100 };
    const wbm_survey_task *task = work->task;
    const wbm_progress *progress = task->desc->progress;
    if (progress && progress->report && pthread_equal(pthread_self(), task->caller) &&
        !progress->report(progress->user, (work->stop - 1) * STEPS + done * STEPS / total,
                          (task->stop_count - 1) * STEPS))
        atomic_store(task->is_cancelled, true);
    return atomic_load(task->is_cancelled) ? wbm_fail(error, WBM_ERROR_CANCELLED, "", "the survey was cancelled")
                                           : WBM_OK;
}

/* Takes the beam to the next stop, and leaves the arrivals in it. */
static wbm_status search_to_stop(search *work, wbm_error *error) {
    const double length = wbm_survey_guide_length(work->guide);
    const double moves = (length + WBM_PI * work->radius) / work->move_length;
    work->width = (size_t)(wbm_clamp(STATE_BUDGET / (moves * sqrt(work->parts)), NARROWEST_BEAM, WIDEST_BEAM) *
                           (1 + work->task->attempt));
    work->best_arrival = INFINITY;
    for (int k = 0; k < WBM_SURVEY_SECTORS; k++) work->arrivals[k].cost = INFINITY;
    const size_t most = (size_t)(PATIENCE * moves) + SPARE_GENERATIONS;
    for (size_t done = 0, late = 0; work->beam.count && done < most; done++) {
        if (done % GENERATIONS_PER_REPORT == 0) WBM_TRY(report_progress(work, done, most, error));
        work->offered.count = 0;
        for (size_t i = 0; i < work->beam.count; i++) wbm_survey_expand(work, &work->beam.items[i]);
        const double best = wbm_survey_select_beam(work);
        late += work->best_arrival < INFINITY;
        if (late > LAST_GENERATIONS && best > work->best_arrival) break;
    }
    work->beam.count = 0;
    for (int k = 0; k < WBM_SURVEY_SECTORS; k++) {
        if (work->arrivals[k].cost < INFINITY) work->beam.items[work->beam.count++] = work->arrivals[k];
    }
    return WBM_OK;
}

/* The first heading points at the next stop. */
static state start_state(const search *work, int index) {
    const wbm_survey_stop *first = wbm_survey_nth_stop(work->task, 0), *next = wbm_survey_nth_stop(work->task, 1);
    const double heading = wbm_heading_of(wbm_xz_sub(next->place, first->place)) + 2 * WBM_PI * index / STARTS;
    return (state){first->place, wbm_direction_of(heading), heading, first->height, .move = WBM_SURVEY_NO_MOVE};
}

/* A trail holds only rough places, so the moves are made again. */
static void replay(const search *work, const trail *last, const trail *const *starts, wbm_survey_steps *steps) {
    const trail **trails = wbm_arena_alloc(work->task->arena, last->depth + 1u, sizeof *trails);
    for (const trail *step = last; step; step = step->before) trails[step->depth] = step;
    int start = 0;
    while (starts[start] != trails[0]) start++;
    state at = start_state(work, start);
    for (size_t k = 1, stop = 1; k <= last->depth; k++) {
        const wbm_survey_stop *reached =
            trails[k]->move == WBM_SURVEY_NO_MOVE ? wbm_survey_nth_stop(work->task, stop++) : NULL;
        wbm_survey_step step = wbm_survey_repeat_move(work, &at, trails[k]->move, reached);
        step.heights[0] = trails[k - 1]->height;
        step.heights[1] = trails[k]->height;
        WBM_APPEND(work->task->arena, steps, step);
    }
}

static void explain_failure(const search *work) {
    wbm_survey_task *task = work->task;
    const wbm_stop_name part = wbm_survey_part_name(task, work->stop);
    task->is_hopeless = !work->guide || !wbm_survey_guide_is_sure(work->guide);
    const char *obstacle = task->bridge < INFINITY          ? "what the road must avoid"
                           : wbm_survey_has_obstacles(task) ? "water, or what the road must avoid,"
                                                            : "water";
    if (task->is_hopeless)
        (void)wbm_survey_give_up(task, "%s blocks every way %s", obstacle, part.text);
    else
        (void)wbm_survey_give_up(task, "no way %s keeps a grade of %g%% and a radius of %g m", part.text,
                                 100 * task->grade, task->radius);
}

/* False, with a reason, if no search for the next stop is worth starting. */
static bool aim(search *work) {
    wbm_survey_task *task = work->task;
    const wbm_survey_stop *last = wbm_survey_nth_stop(task, work->stop - 1);
    if (last->has_height) work->pinned = last->height;
    work->goal = wbm_survey_nth_stop(task, work->stop);
    work->guide = wbm_survey_guide_to(task, work->stop);
    if (!work->guide) {
        explain_failure(work);
        return false;
    }
    const double length = wbm_survey_guide_length(work->guide);
    work->planned += length;
    work->is_steep = wbm_survey_climb_to_goal(work, work->pinned) > length / 2;
    task->is_hopeless = work->planned > WBM_MAX_SURVEY_LENGTH;
    return !task->is_hopeless || wbm_survey_give_up(task, "at a grade of %g%% the road would be over %.0f km long",
                                                    100 * task->grade, WBM_MAX_SURVEY_LENGTH / 1000);
}

wbm_status wbm_survey_search(wbm_survey_raster *raster, wbm_survey_steps *steps, wbm_error *error) {
    search work = {raster->task, raster, .trails = {raster->task->arena}};
    wbm_survey_shape_moves(&work);
    wbm_survey_reserve_beam(&work, (size_t)WIDEST_BEAM * (size_t)(1 + work.task->attempt));
    const trail *starts[STARTS];
    for (int k = 0; k < STARTS; k++) {
        work.beam.items[work.beam.count++] = start_state(&work, k);
        wbm_survey_extend_trail(&work, &work.beam.items[k]);
        starts[k] = work.beam.items[k].trail;
    }
    for (work.stop = 1; work.stop < work.task->stop_count; work.stop++) {
        if (!aim(&work)) return WBM_OK;
        WBM_TRY(search_to_stop(&work, error));
        if (work.beam.count) continue;
        explain_failure(&work);
        return WBM_OK;
    }
    const state *best = work.beam.items;
    for (size_t i = 1; i < work.beam.count; i++)
        best = work.beam.items[i].cost < best->cost ? &work.beam.items[i] : best;
    replay(&work, best->trail, starts, steps);
    return WBM_OK;
}
