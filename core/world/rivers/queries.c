/* Asking a snapshot about its rivers, and their problems. */
#include "base/error.h"
#include "geometry/spline.h"
#include "world/snapshot.h"

/* Metres under the bare ground, and over it, from which a river's surface is reported. */
#define DEEPEST_CUT 30.0
#define HIGHEST_FILL 3.0

static const wbm_river_set *rivers_of(const wbm_snapshot *snapshot) {
    static const wbm_river_set none = {0};
    const wbm_plots *plots = snapshot->land.landscape.plots;
    return plots && plots->rivers ? plots->rivers : &none;
}

static wbm_status find_river(const wbm_snapshot *snapshot, wbm_river river, const wbm_laid_river **laid,
                             wbm_error *error) {
    const wbm_river_set *set = rivers_of(snapshot);
    for (size_t i = 0; i < set->count; i++) {
        *laid = set->rivers[i];
        if ((*laid)->course->spec->id == river.id) return WBM_OK;
    }
    return wbm_fail(error, WBM_ERROR_STALE, "", "the snapshot has no such river");
}

static double length_of(const wbm_laid_river *river) { return river->marks[river->station_count - 1].s; }

wbm_status wbm_snapshot_river_length(const wbm_snapshot *snapshot, wbm_river river, double *length, wbm_error *error) {
    const wbm_laid_river *laid = NULL;
    WBM_TRY(find_river(snapshot, river, &laid, error));
    *length = length_of(laid);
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

typedef struct reporter {
    void (*visit)(void *user, const wbm_problem *problem);
    void *user;
    const wbm_laid_river *river;
} reporter;

static void report(const reporter *to, const char *code, wbm_vec3 position, const char *text) {
    const wbm_xz source = to->river->stations->place;
    char message[400];
    wbm_format(message, sizeof message, "the river from {%g, %g} %s", source.x, source.z, text);
    to->visit(to->user, &(wbm_problem){code, message, position});
}

static void report_river(const reporter *to, double cell) {
    const wbm_laid_river *river = to->river;
    const wbm_river_spec *spec = river->course->spec;
    const wbm_channel_station *mouth = &river->stations[river->station_count - 1];
    char text[256];
    if (spec->length == 0 && river->cut.metres > DEEPEST_CUT) {
        wbm_format(
            text, sizeof text,
            "cuts a gorge %.0f m deep, as it cannot run uphill; lead it round the high ground, from its source on",
            river->cut.metres);
        report(to, "river_gorge", river->cut.position, text);
    }
    if (river->fill.metres > HIGHEST_FILL) {
        wbm_format(text, sizeof text,
                   "runs on a bank %.0f m high, to reach water that lies higher; lead it round the low ground",
                   river->fill.metres);
        report(to, "river_raised", river->fill.position, text);
    }
    if (river->course->is_trapped && mouth->is_drowned == 0) {
        wbm_format(text, sizeof text, "ends after %.0f m of its %g m, in a hollow with no way out; put a lake there",
                   length_of(river), spec->length);
        report(to, "river_trapped", wbm_xz_at(mouth->place, mouth->level), text);
    }
    double narrowest = INFINITY;
    for (size_t i = 0; i < spec->point_count; i++) narrowest = wbm_min(narrowest, spec->points[i].width);
    if (narrowest < cell) {
        wbm_format(text, sizeof text, "is made %g m wide in place of %g m, as the terrain's cell is %g m",
                   WBM_TRIANGLE_REACH * cell, narrowest, cell);
        report(to, "river_widened", wbm_xz_at(river->stations->place, river->stations->level), text);
    }
}

void wbm_visit_river_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                              void *user) {
    const wbm_river_set *set = rivers_of(snapshot);
    for (size_t i = 0; i < set->count; i++)
        report_river(&(reporter){visit, user, set->rivers[i]}, snapshot->land.landscape.terrain->cell);
}
