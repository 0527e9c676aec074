/* Asking a snapshot about its rivers. */
#include "base/error.h"
#include "geometry/spline.h"
#include "world/snapshot.h"

static wbm_status find_river(const wbm_snapshot *snapshot, wbm_river river, const wbm_laid_river **laid,
                             wbm_error *error) {
    const wbm_plots *plots = snapshot->land.landscape.plots;
    const wbm_river_set *set = plots ? plots->rivers : NULL;
    for (size_t i = 0; set && i < set->count; i++) {
        *laid = set->rivers[i];
        if ((*laid)->course->spec->id == river.id) return WBM_OK;
    }
    return wbm_fail(error, WBM_ERROR_STALE, "", "the snapshot has no such river");
}

wbm_status wbm_snapshot_river_length(const wbm_snapshot *snapshot, wbm_river river, double *length, wbm_error *error) {
    const wbm_laid_river *laid = NULL;
    WBM_TRY(find_river(snapshot, river, &laid, error));
    *length = wbm_river_length(laid);
    return WBM_OK;
}

wbm_status wbm_snapshot_river_at(const wbm_snapshot *snapshot, wbm_river river, double s, wbm_river_sample *sample,
                                 wbm_error *error) {
    const wbm_laid_river *laid = NULL;
    WBM_TRY(find_river(snapshot, river, &laid, error));
    WBM_TRY(wbm_check_finite(s, "s", error));
    const size_t i = wbm_last_at_or_below(laid->marks, laid->station_count - 1, sizeof *laid->marks, s);
    const wbm_river_mark *mark = &laid->marks[i];
    const wbm_channel_station *a = &laid->stations[i], *b = a + 1;
    const double t = mark[1].s > mark->s ? wbm_clamp((s - mark->s) / (mark[1].s - mark->s), 0, 1) : 0;
    const wbm_vec3 from = wbm_xz_at(a->place, a->level), to = wbm_xz_at(b->place, b->level);
    *sample = (wbm_river_sample){wbm_between(from, to, t), wbm_unit_or(wbm_sub(to, from), (wbm_vec3){1, 0, 0}),
                                 2 * wbm_lerp(a->half_width, b->half_width, t), wbm_lerp(a->depth, b->depth, t),
                                 wbm_lerp(mark->speed, mark[1].speed, t)};
    return WBM_OK;
}
