/* Where a river is not what was asked for, or a pad has got in its way. It is worked out when asked for. */
#include "base/error.h"
#include "terrain/earthworks/pads.h"
#include "world/snapshot.h"

/* Metres under the bare ground, and over it, from which a river's surface is reported. */
#define DEEPEST_CUT 30.0
#define HIGHEST_FILL 3.0
/* Metres by which a pad may take a bank down under the surface. */
#define BANK_TOLERANCE 0.3

/* The middle and both shores, at up to so many places between two stations. */
enum { ACROSS = 3, MOST_ALONG = 16 };

typedef struct reporter {
    const wbm_landscape *landscape;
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

static void report_river(const reporter *to) {
    const double cell = to->landscape->terrain->cell;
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
                   wbm_river_length(river), spec->length);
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

/* How far pads have raised the middle of a river over its surface, and lowered a bank under that. */
typedef struct pad_damage {
    wbm_river_extreme dam, breach;
} pad_damage;

static wbm_status inspect_segment(const wbm_landscape *landscape, const wbm_channel_station *a, pad_damage *damage,
                                  wbm_error *error) {
    const double cell = landscape->terrain->cell;
    const size_t rows = (size_t)wbm_min(ceil(wbm_step_after(a) / cell), MOST_ALONG);
    const wbm_xz step = wbm_xz_sub(a[1].place, a->place), right = wbm_xz_right(wbm_xz_unit(step));
    wbm_xz places[ACROSS * MOST_ALONG];
    double levels[MOST_ALONG];
    for (size_t row = 0; row < rows; row++) {
        const double t = ((double)row + 0.5) / (double)rows;
        const double shore = wbm_lerp(a->half_width, a[1].half_width, t) + wbm_shore_width(cell);
        wbm_xz *across = &places[ACROSS * row];
        across[0] = wbm_xz_along(a->place, step, t);
        across[1] = wbm_xz_along(across[0], right, shore);
        across[2] = wbm_xz_along(across[0], right, -shore);
        levels[row] = wbm_lerp(a->level, a[1].level, t);
    }
    float natural[WBM_COUNT_OF(places)], levelled[WBM_COUNT_OF(places)];
    WBM_TRY(
        wbm_natural_heights(landscape->terrain, &landscape->plots->landforms, places, ACROSS * rows, natural, error));
    WBM_TRY(wbm_landscape_heights(landscape, places, ACROSS * rows, levelled, error));
    for (size_t i = 0; i < ACROSS * rows; i++) {
        const bool is_bed = i % ACROSS == 0;
        const double level = levels[i / ACROSS];
        /* Where a bank was under water already, other water lies beside the river. */
        if (is_bed != (natural[i] < level)) continue;
        wbm_note_river_extreme(is_bed ? &damage->dam : &damage->breach,
                               is_bed ? levelled[i] - level : level - levelled[i], wbm_xz_at(places[i], level));
    }
    return WBM_OK;
}

static wbm_status report_pads(const reporter *to, wbm_error *error) {
    pad_damage damage = {0};
    for (size_t i = 0; i < to->river->channel_count; i++) {
        const wbm_plot *water = to->river->waters[i];
        uint64_t pads = 0;
        WBM_TRY(wbm_pads_hash(to->landscape, water->area, &pads, error));
        for (size_t k = 0; pads && k + 1 < water->channel->station_count; k++) {
            const wbm_channel_station *a = &water->channel->stations[k];
            if (a->is_drowned == 0) WBM_TRY(inspect_segment(to->landscape, a, &damage, error));
        }
    }
    char text[256];
    if (damage.dam.metres > 0) {
        wbm_format(text, sizeof text,
                   "is dammed by a pad or its slope, which stands %.1f m over the water; move the pad away, or shorten "
                   "its blend",
                   damage.dam.metres);
        report(to, "pad_in_river", damage.dam.position, text);
    }
    if (damage.breach.metres > BANK_TOLERANCE) {
        wbm_format(text, sizeof text,
                   "loses its bank to a pad or its slope, which lies %.1f m under the water's level; move the pad "
                   "away, or raise it",
                   damage.breach.metres);
        report(to, "pad_in_river", damage.breach.position, text);
    }
    return WBM_OK;
}

wbm_status wbm_visit_river_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                    void *user, wbm_error *error) {
    const wbm_river_set *set = snapshot->land.landscape.plots->rivers;
    for (size_t i = 0; set && i < set->count; i++) {
        const reporter to = {&snapshot->land.landscape, visit, user, set->rivers[i]};
        report_river(&to);
        WBM_TRY(report_pads(&to, error));
    }
    return WBM_OK;
}
