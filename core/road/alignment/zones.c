/* Which profile a road has where, and how the transitions share the room between the changes. */
#include "road/alignment/alignment.h"

#include <string.h>

/* Metres: even an abrupt change takes this long, so that its ground never stands on edge. */
#define SHORTEST_TRANSITION 0.125
/* Nor does an edge move more metres sideways than this for each along, which would draw it out to a needle. */
#define STEEPEST_SHIFT 8.0
/* Metres: a transition takes up a shorter rest too. Half of it may go to a seam, and a step is still left. */
#define SHORTEST_REST (2 * WBM_SHORTEST_STEP)

/* A profile that the road has from `s` on. */
typedef struct change {
    double s;
    const wbm_profile *profile;
    const wbm_profile_change *desc;
    bool trails; /* Its transition starts at `s`, and does not end there. */
    const wbm_morph *morph;
    const wbm_profile *before;
    double length;
} change;

typedef struct schedule {
    wbm_alignment *alignment;
    wbm_arena *scratch;
    WBM_ARRAY(change) changes; /* By rising `s`; the first is at 0. */
    double length;
    bool closed;
} schedule;

static const wbm_profile_change default_change;

static size_t change_at(const schedule *work, double s) {
    return wbm_last_at_or_below(work->changes.items, work->changes.count, sizeof(change), s);
}

/* Puts `start` in force until `to`, and with `resume` has what was in force there come back. */
static void overlay(schedule *work, change start, double to, bool resume) {
    WBM_ARENA_RESERVE(work->scratch, &work->changes, 2);
    change *changes = work->changes.items;
    size_t first = change_at(work, start.s), end = change_at(work, to) + 1;
    const change back = {.s = to, .profile = changes[end - 1].profile, .desc = start.desc, .trails = true};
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
    change start = {.s = range.from, .profile = stretch->change.profile, .desc = &stretch->change};
    overlay(work, start, wbm_min(range.to, work->length), range.to < work->length);
    if (!work->closed || range.to < work->length || range.to - range.from >= work->length) return;
    start.s = 0;
    overlay(work, start, range.to - work->length, true);
}

static void list_changes(schedule *work) {
    const wbm_road_desc *desc = &work->alignment->spec->desc;
    WBM_APPEND(work->scratch, &work->changes, (change){.profile = desc->profile, .desc = &desc->points->change});
    for (size_t i = 0; i < desc->point_count; i++) {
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
    if (!work->closed || work->changes.count < 2 || changes->profile != changes[work->changes.count - 1].profile)
        return;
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
        if (needs_room && room < 2 * SHORTEST_TRANSITION && (kept > 0 || !is_last)) {
            const bool is_missed = is_last || changes[i + 1].profile != changes[i].profile;
            if (is_missed && room > 0 && (kept == 0 || changes[kept - 1].profile != changes[i].profile)) {
                wbm_problems_add(
                    &work->alignment->problems, "no_room", wbm_path_at(&work->alignment->path, changes[i].s).position,
                    "the profile at s = %.2f lasts under %g m, and is left out", changes[i].s, 2 * SHORTEST_TRANSITION);
            }
            continue;
        }
        if (kept == 0 || changes[kept - 1].profile != changes[i].profile) changes[kept++] = changes[i];
    }
    work->changes.count = kept;
    join_across_seam(work);
    if (!work->closed || changes->s < SHORTEST_REST) changes->s = 0;
    change *last = &changes[work->changes.count - 1];
    if (last->s > 0 && work->length - last->s < SHORTEST_REST) last->s = work->length;
}

static void make_morphs(const schedule *work) {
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
        if (!here->before || here->before == here->profile) continue;
        here->morph = wbm_morph_between(&alignment->arena, &here->before->cross_section, &here->profile->cross_section,
                                        here->desc->pairs, here->desc->pair_count);
        const double shortest = wbm_max(SHORTEST_TRANSITION, here->morph->travel.u / STEEPEST_SHIFT);
        here->length = wbm_max(wbm_or(here->desc->transition, wbm_morph_fitted_length(here->morph)), shortest);
    }
}

static void shorten(const schedule *work, change *here, double length) {
    if (here->desc->transition.set && length < here->desc->transition.value - SHORTEST_TRANSITION) {
        wbm_problems_add(&work->alignment->problems, "no_room", wbm_path_at(&work->alignment->path, here->s).position,
                         "there is no room for a transition of %g m at s = %.1f; it is %.3g m instead",
                         here->desc->transition.value, here->s, length);
    }
    here->length = length;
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
        const double least = wbm_min(SHORTEST_TRANSITION, room / 2);
        double used =
            trailing > 0 ? wbm_path_round(wbm_clamp(trailing * scale, least, leading > 0 ? room - least : room)) : 0;
        double led = wbm_min(wbm_path_round(leading), room - used);
        if (room - used - led < SHORTEST_REST) *(leading > 0 ? &led : &used) += room - used - led;
        if (trailing > 0) shorten(work, first, used);
        if (leading > 0) shorten(work, second, led);
    }
}

static void add_zone(const schedule *work, wbm_zone zone) {
    zone.from = wbm_max(zone.start, 0);
    zone.to = wbm_min(zone.end, work->length);
    if (zone.to > zone.from) WBM_APPEND(&work->alignment->arena, &work->alignment->zones, zone);
}

static void add_steady_zone(const schedule *work, const wbm_profile *profile, double start, double end) {
    add_zone(work, (wbm_zone){.start = start, .end = end, .morph = &profile->steady, .profiles = {profile, profile}});
}

/* So that a seam cuts no sliver off a zone. */
static double onto_seam(const schedule *work, double s) {
    const double seam = s < work->length / 2 ? 0 : work->length;
    return fabs(s - seam) < WBM_SHORTEST_STEP ? seam : s;
}

void wbm_alignment_lay_zones(wbm_alignment *alignment, wbm_arena *scratch) {
    schedule work = {.alignment = alignment,
                     .scratch = scratch,
                     .length = alignment->path.length,
                     .closed = alignment->spec->desc.closed};
    list_changes(&work);
    drop_idle_changes(&work);
    make_morphs(&work);
    share_room(&work);
    const wbm_profile *profile = work.changes.items->profile;
    double reached = 0;
    for (int lap = -work.closed; lap <= work.closed; lap++) {
        for (const change *here = work.changes.items; here < work.changes.items + work.changes.count; here++) {
            if (!here->morph) continue;
            const double asked = here->s + lap * work.length - (here->trails ? 0 : here->length);
            const double start = onto_seam(&work, asked);
            add_steady_zone(&work, profile, reached, start);
            reached = onto_seam(&work, asked + here->length);
            profile = here->profile;
            add_zone(
                &work,
                (wbm_zone){.start = start, .end = reached, .morph = here->morph, .profiles = {here->before, profile}});
        }
    }
    add_steady_zone(&work, profile, reached, work.length);
}
