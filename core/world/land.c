/* A world with no terrain. */
#include "world/snapshot.h"

void wbm_land_plan_free(wbm_land_plan *plan) { *plan = (wbm_land_plan){0}; }
wbm_land wbm_land_copy(const wbm_land *land) { return *land; }
void wbm_land_free(wbm_land *land) { *land = (wbm_land){0}; }
uint64_t wbm_land_survey_key(const wbm_land_plan *plan) { return plan->terrain != NULL; }

wbm_status wbm_land_survey(wbm_context *context, const wbm_land_plan *plan, const wbm_xz *places, size_t count,
                           double *heights, double *floors, wbm_error *error) {
    (void)context, (void)plan, (void)places, (void)error;
    for (size_t i = 0; i < count; i++) heights[i] = 0, floors[i] = -INFINITY;
    return WBM_OK;
}

wbm_status wbm_land_commit(wbm_snapshot *draft, const wbm_land_plan *plan, wbm_piece_changes changes,
                           wbm_error *error) {
    (void)draft, (void)plan, (void)changes, (void)error;
    return WBM_OK;
}

wbm_status wbm_land_wait(const wbm_snapshot *snapshot, wbm_error *error) {
    (void)snapshot, (void)error;
    return WBM_OK;
}

wbm_status wbm_land_hash(const wbm_snapshot *snapshot, const wbm_progress *progress, uint64_t *hash, wbm_error *error) {
    (void)snapshot, (void)progress, (void)error;
    *hash = 0;
    return WBM_OK;
}

void wbm_land_add_stats(const wbm_snapshot *snapshot, wbm_stats *stats) { (void)snapshot, (void)stats; }

wbm_status wbm_land_visit_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                   void *user, wbm_error *error) {
    (void)snapshot, (void)visit, (void)user, (void)error;
    return WBM_OK;
}

wbm_status wbm_land_probe(const wbm_snapshot *snapshot, wbm_xz place, wbm_hit *hit, wbm_error *error) {
    (void)snapshot, (void)place, (void)error;
    *hit = (wbm_hit){0};
    return WBM_OK;
}

wbm_status wbm_land_raycast(const wbm_snapshot *snapshot, wbm_vec3 from, wbm_vec3 direction, double range, wbm_hit *hit,
                            wbm_error *error) {
    (void)direction, (void)range;
    return wbm_land_probe(snapshot, wbm_xz_of(from), hit, error);
}
