/* Samples both lengths of a contact. Each sample finds the nearest place on the other road, and is coupled to it at
 * the point of its own carriageway that lies nearest to that. */
#include "network/heights/couplings.h"

#include "network/heights/limits.h"
#include "road/alignment/centreline.h"
#include "road/section/carriageway.h"

wbm_range wbm_carriageway_at(const wbm_alignment *alignment, double s) {
    s = wbm_alignment_wrap(alignment, s);
    const wbm_zone *zone = wbm_zone_at(&alignment->zones, s);
    const wbm_carriageway lanes = wbm_carriageway_of(zone->morph);
    const wbm_uh *from = zone->morph->ends[0].ground.points, *to = zone->morph->ends[1].ground.points;
    return wbm_range_mean((wbm_range){from[lanes.edges[0]].u, from[lanes.edges[1]].u},
                          (wbm_range){to[lanes.edges[0]].u, to[lanes.edges[1]].u}, wbm_zone_blend(zone, s).weight);
}

typedef struct sample {
    double s;
    wbm_path_point point;
} sample;

static sample sample_at(const wbm_alignment *alignment, double s) {
    return (sample){s, wbm_centreline_at(alignment, s)};
}

static wbm_xz seen_from(const sample *from, wbm_xz place) { return wbm_xz_sub(place, wbm_xz_of(from->point.position)); }

static wbm_coupled_place place_on(const wbm_alignment *alignment, const sample *at, wbm_xz place) {
    const wbm_xz forward = at->point.direction, away = seen_from(at, place);
    const double tilt = wbm_own_tilt(alignment, at->s);
    const wbm_xz gradient = wbm_xz_along(wbm_xz_scale(forward, at->point.grade), wbm_xz_right(forward), tilt);
    return (wbm_coupled_place){at->s,
                               forward,
                               wbm_xz_cross(forward, away),
                               wbm_xz_dot(forward, away),
                               at->point.position.y + wbm_xz_dot(gradient, away),
                               tilt,
                               gradient};
}

bool wbm_is_path(const wbm_aligned_road *road, wbm_range range) {
    const wbm_alignment *alignment = road->alignment;
    const wbm_zone *zone = wbm_zone_at(&alignment->zones, wbm_alignment_wrap(alignment, wbm_range_middle(range)));
    unsigned uses = 0;
    for (size_t i = 0; i < zone->profiles[0]->places.count; i++)
        uses |= zone->profiles[0]->places.items[i].section->data->uses;
    return uses && !(uses & WBM_USE_CAR);
}

/* A map's heights are fitted already, and a path that is drawn to one of its roads is no reason to move that. The
 * junction alone then fits the path. */
static bool is_path_to_map(const wbm_contact *contact) {
    const int drawn = contact->roads[1]->tolerances.is_designed;
    return contact->roads[0]->tolerances.is_designed != drawn &&
           wbm_is_path(contact->roads[drawn], contact->ranges[drawn]);
}

void wbm_couple_ties(wbm_arena *arena, const wbm_contact *contact, wbm_couplings *list) {
    if (is_path_to_map(contact)) return;
    const bool is_miss = contact->kind == WBM_CONTACT_MISS;
    for (size_t k = 0; k < (is_miss ? 1 : contact->tie_count); k++) {
        const wbm_tie tie = is_miss ? wbm_tie_of_miss(contact) : contact->ties[k];
        sample at[2];
        for (int i = 0; i < 2; i++) at[i] = sample_at(contact->roads[i]->alignment, tie.s[i]);
        const wbm_xz place = wbm_xz_of(at[tie.is_end[1]].point.position);
        wbm_coupling made = {.is_tie = true};
        for (int i = 0; i < 2; i++) made.on[i] = place_on(contact->roads[i]->alignment, &at[i], place);
        WBM_APPEND(arena, list, made);
    }
}

typedef WBM_ARRAY(sample) samples;

static samples sample_range(wbm_arena *arena, const wbm_alignment *alignment, wbm_range range, double step) {
    const size_t count = 1 + (size_t)(wbm_range_length(range) / step);
    const samples list = {.items = wbm_arena_alloc(arena, count, sizeof(sample)), .count = count};
    for (size_t i = 0; i < count; i++)
        list.items[i] = sample_at(alignment, wbm_lerp(range.from, range.to, ((double)i + 0.5) / (double)count));
    return list;
}

static sample nearest_to(const wbm_alignment *alignment, wbm_range range, samples list, wbm_xz place) {
    const sample *best = list.items;
    double least = INFINITY;
    for (const sample *at = list.items; at < list.items + list.count; at++) {
        const wbm_xz away = seen_from(at, place);
        if (wbm_xz_dot(away, away) < least) best = at;
        least = wbm_min(least, wbm_xz_dot(away, away));
    }
    const double s = best->s + wbm_xz_dot(seen_from(best, place), best->point.direction);
    return sample_at(alignment, wbm_clamp(s, range.from, range.to));
}

void wbm_couple_ground(wbm_arena *arena, const wbm_contact *contact, double step, wbm_couplings *list) {
    if (is_path_to_map(contact)) return;
    const wbm_alignment *roads[2] = {contact->roads[0]->alignment, contact->roads[1]->alignment};
    samples lists[2];
    for (int i = 0; i < 2; i++) lists[i] = sample_range(arena, roads[i], contact->ranges[i], step);
    for (int own = 0; own < 2; own++) {
        for (const sample *at = lists[own].items; at < lists[own].items + lists[own].count; at++) {
            const wbm_xz centre = wbm_xz_of(at->point.position), forward = at->point.direction;
            const sample other = nearest_to(roads[!own], contact->ranges[!own], lists[!own], centre);
            const wbm_range edges = wbm_carriageway_at(roads[own], at->s);
            const double offset = wbm_xz_cross(forward, seen_from(at, wbm_xz_of(other.point.position)));
            const wbm_xz place = wbm_xz_along(centre, wbm_xz_right(forward), wbm_clamp(offset, edges.from, edges.to));

            wbm_coupling made = {0};
            made.on[own] = place_on(roads[own], at, place);
            const wbm_coupled_place there = made.on[!own] = place_on(roads[!own], &other, place);
            const wbm_range far = wbm_carriageway_at(roads[!own], other.s);
            const double apart =
                wbm_xz_length((wbm_xz){there.beyond, there.offset - wbm_clamp(there.offset, far.from, far.to)});
            const double slack = 1 + apart * apart / (WBM_LOOSE_COUPLING * WBM_LOOSE_COUPLING);
            made.length = wbm_range_length(contact->ranges[own]) / (double)lists[own].count / (slack * slack);
            if (apart < WBM_FURTHEST_COUPLING &&
                !wbm_are_graded_apart(roads[0], roads[1], made.on[0].height - made.on[1].height))
                WBM_APPEND(arena, list, made);
        }
    }
}
