/* Which profile a road has where, and how the transitions share the room between the changes. */
#include "road/exact/laying.h"
#include "road/layout/layout.h"

#include <string.h>

/* A default transition that is left with less than this share of its length is reported. */
#define CRUSHED (1.0 / 3)
/* So many of the last changes are searched for one that is alike. */
#define REMEMBERED 8

/* A profile that the road has from `s` on. */
typedef struct change {
    double s;
    const wbm_profile *profile;
    const wbm_profile_change *desc;
    bool trails; /* Its transition starts at `s`, and does not end there. */
    bool is_stretch;
    const wbm_staging *staging;
    const wbm_profile *before;
    double length;
    const wbm_shaping *shaping; /* If the profile is a lane section's. */
} change;

typedef struct schedule {
    wbm_alignment *alignment;
    wbm_arena *scratch;
    WBM_ARRAY(change) changes; /* By rising `s`; the first is at 0. */
    wbm_periods periods;
    double length;
    bool closed;
} schedule;

static const wbm_profile_change default_change;

static bool are_alike(const change *a, const change *b) { return a->profile == b->profile && a->shaping == b->shaping; }

static size_t change_at(const schedule *work, double s) {
    return wbm_last_at_or_below(work->changes.items, work->changes.count, sizeof(change), s);
}

/* Puts `start` in force until `to`, and with `resume` has what was in force there come back. */
static void overlay(schedule *work, change start, double to, bool resume) {
    WBM_ARENA_RESERVE(work->scratch, &work->changes, 2);
    change *changes = work->changes.items;
    size_t first = change_at(work, start.s), end = change_at(work, to) + 1;
    const change back = {.s = to,
                         .profile = changes[end - 1].profile,
                         .desc = start.desc,
                         .trails = true,
                         .shaping = changes[end - 1].shaping};
    first += changes[first].s < start.s;
    const size_t added = 1 + (size_t)resume;
    memmove(changes + first + added, changes + end, (work->changes.count - end) * sizeof *changes);
    changes[first] = start;
    if (resume) changes[first + 1] = back;
    work->changes.count += first + added - end;
}

static void add_stretch(schedule *work, size_t index) {
    const wbm_stretch_desc *stretch = &work->alignment->spec->desc.stretches[index];
    const wbm_range range = wbm_alignment_stretch(work->alignment, stretch);
    if (range.to <= range.from) {
        wbm_problems_add(&work->alignment->problems, "stretch_off_road",
                         wbm_path_at(&work->alignment->path, range.from).position,
                         "stretches[%zu], from %g to %g, lies off a road of %.1f m", index + 1, stretch->from,
                         stretch->to, work->length);
        return;
    }
    if (!stretch->change.profile) return;
    change start = {.s = range.from, .profile = stretch->change.profile, .desc = &stretch->change, .is_stretch = true};
    overlay(work, start, wbm_min(range.to, work->length), range.to < work->length);
    if (!work->closed || range.to < work->length || range.to - range.from >= work->length) return;
    start.s = 0;
    overlay(work, start, range.to - work->length, true);
}

static void list_changes(schedule *work) {
    const wbm_road_desc *desc = &work->alignment->spec->desc;
    const wbm_shapings shapings = wbm_exact_shapings(work->alignment, work->scratch);
    for (size_t i = 0; i < shapings.count; i++) {
        const wbm_shaping *own = &shapings.items[i];
        WBM_APPEND(work->scratch, &work->changes,
                   (change){own->range.from, own->profile, &default_change, .shaping = own});
    }
    if (!shapings.count)
        WBM_APPEND(work->scratch, &work->changes, (change){.profile = desc->profile, .desc = &desc->points->change});
    for (size_t i = 0; !shapings.count && i < desc->point_count; i++) {
        const wbm_profile_change *asked = &desc->points[i].change;
        const double s = work->alignment->point_s[i];
        if (!asked->profile || (work->closed && s >= work->length)) continue;
        work->changes.count -= work->changes.items[work->changes.count - 1].s == s;
        WBM_APPEND(work->scratch, &work->changes, (change){.s = s, .profile = asked->profile, .desc = asked});
    }
    for (size_t i = 0; i < desc->stretch_count; i++) add_stretch(work, i);
}

static double end_of(const schedule *work, size_t i) {
    return i + 1 < work->changes.count ? work->changes.items[i + 1].s
                                       : work->length + (work->closed ? work->changes.items->s : 0);
}

/* Round a closed road, the first profile may only be the last one going on. */
static void join_across_seam(schedule *work) {
    change *changes = work->changes.items;
    if (!work->closed || work->changes.count < 2 || !are_alike(changes, &changes[work->changes.count - 1])) return;
    memmove(changes, changes + 1, --work->changes.count * sizeof *changes);
}

/* Leaves out profiles with no room for a transition at each end, and changes that change nothing. */
static void drop_idle_changes(schedule *work) {
    join_across_seam(work);
    size_t kept = 0;
    change *changes = work->changes.items;
    const double last_end = end_of(work, work->changes.count - 1);
    for (size_t i = 0; i < work->changes.count; i++) {
        const bool is_last = i + 1 == work->changes.count;
        const bool needs_room = !is_last || work->closed || changes[i].trails;
        const double room = (is_last ? last_end : changes[i + 1].s) - changes[i].s;
        if (needs_room && room < 2 * WBM_SHORTEST_CHANGE && (kept > 0 || !is_last)) {
            const bool is_missed = is_last || changes[i + 1].profile != changes[i].profile;
            if (is_missed && room > 0 && (kept == 0 || changes[kept - 1].profile != changes[i].profile)) {
                wbm_problems_add(
                    &work->alignment->problems, "no_room", wbm_path_at(&work->alignment->path, changes[i].s).position,
                    "the profile at s = %.2f lasts under %g m, and is left out", changes[i].s, 2 * WBM_SHORTEST_CHANGE);
            }
            continue;
        }
        if (kept == 0 || !are_alike(&changes[kept - 1], &changes[i])) changes[kept++] = changes[i];
    }
    work->changes.count = kept;
    join_across_seam(work);
    if (!work->closed || changes->s < WBM_SHORTEST_REST) changes->s = 0;
    change *last = &changes[work->changes.count - 1];
    if (last->s > 0 && work->length - last->s < WBM_SHORTEST_REST) last->s = work->length;
}

static const wbm_staging *staging_of(const schedule *work, const change *here) {
    for (const change *other = here; other > work->changes.items && here - other < REMEMBERED;) {
        other--;
        if (other->before == here->before && other->profile == here->profile && !other->desc->pair_count &&
            !here->desc->pair_count)
            return other->staging;
    }
    const wbm_staging_desc desc = {{&here->before->cross_section, &here->profile->cross_section},
                                   here->desc->pairs,
                                   here->desc->pair_count,
                                   work->alignment->stand_ins};
    return wbm_staging_plan(&work->alignment->arena, work->scratch, &desc);
}

static void plan_transitions(const schedule *work) {
    wbm_alignment *alignment = work->alignment;
    change *changes = work->changes.items;
    for (size_t i = 0; i < work->changes.count; i++) {
        change *here = &changes[i];
        here->before = i > 0          ? here[-1].profile
                       : work->closed ? changes[work->changes.count - 1].profile
                                      : alignment->anchor.profile;
        if (i == 0 && !work->closed) {
            here->trails = true;
            if (alignment->point_s[0] > 0 && here->desc->profile) here->desc = &default_change;
        }
        /* One lane section follows another at once. */
        const bool is_abrupt = here->shaping && (i > 0 ? here[-1].shaping : changes[work->changes.count - 1].shaping) &&
                               (i > 0 || work->closed);
        if (!here->before || here->before == here->profile || is_abrupt) continue;
        here->staging = staging_of(work, here);
        const wbm_stage_needs *needs = &here->staging->needs;
        here->length =
            wbm_max(wbm_or(here->desc->transition, wbm_stages_default_length(needs)), wbm_stages_least_length(needs));
    }
}

/* Two stretches with one profile are one, where there is no room between them for their transitions. */
static void merge_stretches(schedule *work) {
    change *changes = work->changes.items;
    size_t kept = 1;
    for (size_t i = 1; i < work->changes.count; i++) {
        const change *back = &changes[kept - 1], *next = &changes[i];
        const bool is_return = kept > 1 && back->trails && next->is_stretch && next->profile == back->before;
        if (is_return && next->s - back->s < back->length + next->length)
            kept--;
        else
            changes[kept++] = *next;
    }
    work->changes.count = kept;
}

void wbm_report_crushed(wbm_alignment *alignment, double s, wbm_optional asked, double wanted, double length) {
    if (asked.set ? length >= asked.value - WBM_SHORTEST_CHANGE || length >= wanted : length >= CRUSHED * wanted)
        return;
    wbm_problems_add(&alignment->problems, "no_room", wbm_path_at(&alignment->path, s).position,
                     "there is no room for a transition of %g m at s = %.1f; it is %.3g m instead",
                     wbm_or(asked, round(wanted)), s, length);
}

static void shorten(const schedule *work, change *here, double length) {
    wbm_report_crushed(work->alignment, here->s, here->desc->transition, here->length, length);
    here->length = length;
}

/* A short transition does not give up its share of some room to a long one, as it would turn into a needle. */
static double least_of(const change *here, double room) {
    return wbm_min(here->staging ? wbm_stages_least_length(&here->staging->needs) : WBM_SHORTEST_CHANGE, room / 2);
}

/* Each length between two changes holds the transition that trails the first and the one that leads to the second. */
static void share_room(const schedule *work) {
    change none = {.desc = &default_change};
    for (size_t i = 0; i < work->changes.count; i++) {
        change *first = &work->changes.items[i];
        change *second = i + 1 < work->changes.count ? first + 1 : work->closed ? work->changes.items : &none;
        const double room = end_of(work, i) - first->s;
        const double trailing = first->trails ? first->length : 0, leading = second->trails ? 0 : second->length;
        const double scale = trailing + leading > room ? room / (trailing + leading) : 1;
        const double least[2] = {least_of(first, room), least_of(second, room)};
        double used = trailing > 0
                          ? wbm_path_round(wbm_clamp(trailing * scale, least[0], leading > 0 ? room - least[1] : room))
                          : 0;
        double led = wbm_min(wbm_path_round(leading), room - used);
        if (room - used - led < WBM_SHORTEST_REST) *(leading > 0 ? &led : &used) += room - used - led;
        if (trailing > 0) shorten(work, first, used);
        if (leading > 0) shorten(work, second, led);
    }
}

static void add_period(schedule *work, wbm_period period) {
    period.range = wbm_range_intersection(period.whole, (wbm_range){0, work->length});
    if (period.range.to > period.range.from) WBM_APPEND(work->scratch, &work->periods, period);
}

static void add_steady_period(schedule *work, wbm_range range, const change *own) {
    add_period(work, (wbm_period){.whole = range,
                                  .profiles = {own->profile, own->profile},
                                  .shapings = {own->shaping, own->shaping}});
}

/* So that a seam cuts no sliver off a zone. */
static double onto_seam(const schedule *work, double s) {
    const double seam = s < work->length / 2 ? 0 : work->length;
    return fabs(s - seam) < WBM_SHORTEST_STEP ? seam : s;
}

wbm_periods wbm_schedule_profiles(wbm_alignment *alignment, wbm_arena *scratch) {
    schedule work = {.alignment = alignment,
                     .scratch = scratch,
                     .length = alignment->path.length,
                     .closed = alignment->spec->desc.closed};
    list_changes(&work);
    drop_idle_changes(&work);
    plan_transitions(&work);
    merge_stretches(&work);
    share_room(&work);
    const change *last = work.changes.items;
    double reached = 0;
    for (int lap = -work.closed; lap <= work.closed; lap++) {
        for (const change *here = work.changes.items; here < work.changes.items + work.changes.count; here++) {
            if (!here->staging && !here->shaping && !last->shaping) continue;
            const double asked = here->s + lap * work.length - (here->trails ? 0 : here->length);
            const double start = onto_seam(&work, asked);
            add_steady_period(&work, (wbm_range){reached, start}, last);
            reached = onto_seam(&work, asked + here->length);
            const wbm_shaping *before = last->profile == here->before ? last->shaping : NULL;
            add_period(&work, (wbm_period){.whole = {start, reached},
                                           .profiles = {here->before, here->profile},
                                           .staging = here->staging,
                                           .shapings = {before, here->shaping}});
            last = here;
        }
    }
    add_steady_period(&work, (wbm_range){reached, work.length}, last);
    return work.periods;
}
