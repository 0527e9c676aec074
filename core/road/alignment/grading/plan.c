/* Keeps a grading plan's latest fit, and makes a new one when it is asked about another land. */
#include "base/hash.h"
#include "road/alignment/grading/fit.h"

/* Metres. Heights are rounded to it, so that a change of the land leaves those far away the same to the bit. */
#define HEIGHT_STEP 0x1p-11

static void destroy_plan(void *object) {
    wbm_grading_plan *plan = object;
    const wbm_allocator *allocator = plan->arena.allocator;
    pthread_mutex_destroy(&plan->lock);
    wbm_free(allocator, plan->heights);
    wbm_arena_free(&plan->arena);
    wbm_free(allocator, plan);
}

wbm_grading_plan *wbm_grading_plan_create(const wbm_allocator *allocator) {
    wbm_grading_plan *plan = WBM_NEW(allocator, wbm_grading_plan);
    if (!plan) return NULL;
    wbm_counted_init(&plan->counted, destroy_plan);
    plan->arena.allocator = allocator;
    pthread_mutex_init(&plan->lock, NULL);
    return plan;
}

void wbm_grading_plan_release(const wbm_grading_plan *plan) { wbm_drop(plan); }

const wbm_grade_line *wbm_grade_line_retain(const wbm_grade_line *line) {
    if (line) wbm_hold(line->plan);
    return line;
}

void wbm_grade_line_release(const wbm_grade_line *line) {
    if (line) wbm_drop(line->plan);
}

typedef struct fitting {
    wbm_grading_plan *plan;
    const wbm_terrain_sampler *sampler;
    wbm_arena arena;
} fitting;

/* Raises the floors where the lines cross rivers, and gives which vertices lie there. */
static const bool *cross_rivers(fitting *work, double *floors) {
    const wbm_grading_plan *plan = work->plan;
    bool *is_at_river = WBM_ARENA_NEW(&work->arena, bool, plan->vertices.count);
    for (const wbm_grade_line *line = plan->lines.items; line < plan->lines.items + plan->lines.count; line++) {
        wbm_xz *places = wbm_arena_alloc(&work->arena, line->station_count, sizeof *places);
        double *rivers = wbm_arena_alloc(&work->arena, line->station_count, sizeof *rivers);
        for (size_t i = 0; i < line->station_count; i++) places[i] = plan->vertices.items[line->stations[i].vertex];
        work->sampler->cross(work->sampler->user, places, line->station_count, rivers);
        for (size_t i = 0; i < line->station_count; i++) {
            const uint32_t vertex = line->stations[i].vertex;
            floors[vertex] = wbm_max(floors[vertex], rivers[i]);
            is_at_river[vertex] |= rivers[i] > -INFINITY;
        }
    }
    return is_at_river;
}

static wbm_status fit_plan(void *user, wbm_error *error) {
    fitting *work = user;
    wbm_grading_plan *plan = work->plan;
    const wbm_terrain_sampler *sampler = work->sampler;
    const size_t count = plan->vertices.count;
    double *ground = WBM_ARENA_NEW(&work->arena, double, count), *floors = WBM_ARENA_NEW(&work->arena, double, count);
    for (size_t i = 0; i < count; i++) floors[i] = -INFINITY;
    if (sampler->sample)
        WBM_TRY(sampler->sample(sampler->user, plan->vertices.items, count, ground, floors, NULL, error));
    const bool *is_at_river = sampler->cross ? cross_rivers(work, floors) : NULL;
    const uint64_t site =
        wbm_hash_bytes(wbm_hash_bytes(wbm_hash_double(0, sampler->freeboard), ground, count * sizeof *ground), floors,
                       count * sizeof *floors);
    if (plan->heights && site == plan->site) return WBM_OK;

    wbm_grading_fit fit = wbm_grading_fit_begin(&work->arena, plan, ground, floors, sampler->freeboard);
    fit.is_at_river = is_at_river;
    WBM_TRY(wbm_grading_run_stage(&fit, wbm_fit_to_ground, error));
    WBM_TRY(wbm_grading_run_stage(&fit, wbm_fit_ramps, error));
    if (!plan->heights) plan->heights = wbm_alloc(plan->arena.allocator, count, sizeof *plan->heights);
    if (!plan->heights) return wbm_fail_memory(error);
    for (size_t i = 0; i < count; i++) plan->heights[i] = round(fit.heights[i] / HEIGHT_STEP) * HEIGHT_STEP + 0.0;
    plan->site = site;
    return WBM_OK;
}

static wbm_status fit_to_land(wbm_grading_plan *plan, const wbm_terrain_sampler *sampler, wbm_error *error) {
    const uint64_t land = wbm_hash_double(wbm_hash_u64(sampler->key, sampler->local_serial), sampler->freeboard);
    if (plan->heights && plan->land == land) return WBM_OK;
    fitting work = {plan, sampler, {plan->arena.allocator}};
    const wbm_status status = wbm_arena_run(&work.arena, fit_plan, &work, error);
    wbm_arena_free(&work.arena);
    if (status == WBM_OK) plan->land = land;
    return status;
}

wbm_status wbm_grade_line_heights(const wbm_grade_line *line, const wbm_terrain_sampler *sampler, double *heights,
                                  uint64_t *hash, wbm_error *error) {
    wbm_grading_plan *plan = line->plan;
    pthread_mutex_lock(&plan->lock);
    const wbm_status status = fit_to_land(plan, sampler, error);
    *hash = 0;
    for (size_t i = 0, count = line->station_count; status == WBM_OK && i < count + 2; i++) {
        const double height = plan->heights[i < count ? line->stations[i].vertex : line->onward[i - count].vertex];
        *hash = wbm_hash_double(*hash, height);
        if (heights) heights[i] = height;
    }
    pthread_mutex_unlock(&plan->lock);
    return status;
}
