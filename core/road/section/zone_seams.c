/* Makes neighbouring zones meet. Their rings of ground are nearly always the same already. Where stacked edits have put
 * sections in another order, a short morph goes between. Solids that do not run on are capped. */
#include "base/hash.h"
#include "road/section/zone.h"

#include <string.h>

/* Metres along for each metre that a morph between two zones moves its ground. */
#define LENGTH_PER_TRAVEL 2.0
/* The same between two lane sections, which is as abrupt as ground may be. */
#define STEP_PER_TRAVEL 0.0625

/* Counted from the left, or as seen from the other way. */
static wbm_uh ring_point(const wbm_morph *morph, int end, size_t i, bool is_turned) {
    const wbm_line *ground = &morph->ends[end].ground;
    const wbm_uh point = ground->points[wbm_morph_point(morph, end, is_turned ? ground->count - 1 - i : i)];
    return (wbm_uh){is_turned ? -point.u : point.u, point.h};
}

bool wbm_rings_meet(const wbm_morph *const morphs[2], const int ends[2]) {
    const size_t counts[2] = {morphs[0]->ends->ground.count, morphs[1]->ends->ground.count};
    const bool is_turned = ends[0] == ends[1];
    size_t i = 0, k = 0;
    while (i < counts[0] && k < counts[1]) {
        const wbm_uh point = ring_point(morphs[0], ends[0], i, false);
        if (!wbm_uh_equal(point, ring_point(morphs[1], ends[1], k, is_turned))) return false;
        while (i < counts[0] && wbm_uh_equal(point, ring_point(morphs[0], ends[0], i, false))) i++;
        while (k < counts[1] && wbm_uh_equal(point, ring_point(morphs[1], ends[1], k, is_turned))) k++;
    }
    return i == counts[0] && k == counts[1];
}

const wbm_cross_section *wbm_zone_cross_section(wbm_arena *arena, const wbm_zone *zone, double s, wbm_blend blend) {
    const wbm_cross_section whole = wbm_morph_cross_section(arena, zone->morph, blend);
    const wbm_cross_section built = wbm_cross_section_resolved(arena, &whole, s);
    return wbm_arena_copy(arena, &built, 1, sizeof built);
}

static wbm_palette both_palettes(wbm_arena *arena, wbm_palette a, wbm_palette b) {
    const wbm_profile **profiles = (const wbm_profile **)wbm_arena_alloc(arena, a.count + b.count, sizeof(void *));
    for (size_t i = 0; i < a.count + b.count; i++) profiles[i] = i < a.count ? a.profiles[i] : b.profiles[i - a.count];
    return (wbm_palette){profiles, a.count + b.count};
}

/* Has a zone start later, with its morph, so that its first ring is an end of that. */
static void start_at(wbm_arena *arena, wbm_zone *zone, double s) {
    zone->from = s;
    if (zone->morph->is_steady || s == zone->to) return;
    const wbm_blend first = wbm_zone_blend(zone, s), last = wbm_zone_blend(zone, zone->end);
    wbm_morph *morph = wbm_arena_copy(arena, zone->morph, 1, sizeof *morph);
    morph->ends[0] = wbm_morph_cross_section(arena, zone->morph, first);
    morph->originals[0] = NULL;
    morph->hash = morph->ends[0].hash;
    const double scale = first.weight < 1 ? (zone->end - s) / (1 - first.weight) : 0;
    zone->morph = morph;
    zone->start = s;
    zone->slopes[0] = wbm_min(first.rate * scale, 3);
    zone->slopes[1] = wbm_min(last.rate * scale, 3);
}

/* Takes the start of `after` for a morph from the end of `before`. It may take all of it. */
static wbm_zone bridge(wbm_arena *arena, const wbm_zone *before, wbm_zone *after) {
    const wbm_cross_section *from =
        wbm_zone_cross_section(arena, before, before->to, wbm_zone_blend(before, before->to));
    const wbm_morph *trial = wbm_morph_between(
        arena, from, wbm_zone_cross_section(arena, after, after->from, wbm_zone_blend(after, after->from)));
    const bool is_step = before->morph->is_shaped && after->morph->is_shaped;
    const double length = (is_step ? STEP_PER_TRAVEL : LENGTH_PER_TRAVEL) * trial->travel.u;
    double s = after->from + wbm_path_round(wbm_max(WBM_SHORTEST_CHANGE, length));
    if (s > after->to - 2 * WBM_SHORTEST_STEP) s = after->to;
    const wbm_morph *between =
        wbm_morph_between(arena, from, wbm_zone_cross_section(arena, after, s, wbm_zone_blend(after, s)));
    wbm_morph *morph = wbm_arena_copy(arena, between, 1, sizeof *morph);
    morph->is_shaped = morph->is_step = is_step;
    const wbm_zone made = {after->from,
                           s,
                           after->from,
                           s,
                           .morph = morph,
                           .palette = both_palettes(arena, before->palette, after->palette),
                           .profiles = {after->profiles[0], after->profiles[s == after->to]},
                           .is_capped = {true, true}};
    start_at(arena, after, s);
    after->is_plain[0] = false;
    after->is_capped[0] = true;
    return made;
}

/* The same for two solids whose rings are, in whichever order they list their points. 0 for one that is not there. */
static uint64_t ring_hash(const wbm_shape *shape, double s) {
    const wbm_fitting *fitting = &shape->fitting;
    if (shape->absent || !wbm_is_present(fitting->presence, s - WBM_SHORTEST_STEP) ||
        !wbm_is_present(fitting->presence, s + WBM_SHORTEST_STEP))
        return 0;
    const double sunk = wbm_presence_sunk(fitting->presence, s, fitting->ending.ramp);
    uint64_t hash = 1;
    for (size_t i = 0; i + 1 < shape->line.count; i++) {
        const wbm_uh point = shape->line.points[i];
        if (!wbm_uh_equal(point, shape->line.points[i + 1]))
            hash += wbm_hash_double(wbm_hash_double(0, point.u + 0),
                                    point.h - wbm_sinking_loss(&fitting->ending, sunk, point.h) + 0);
    }
    return hash;
}

static void join(wbm_arena *arena, wbm_zone *before, wbm_zone *after) {
    const wbm_cross_section *sides[2] = {&before->morph->ends[1], &after->morph->ends[0]};
    if (before->is_capped[1] || after->is_capped[0]) {
        before->is_capped[1] = after->is_capped[0] = true;
        return;
    }
    bool *goes_on[2];
    uint64_t *hashes = wbm_arena_alloc(wbm_arena_scratch(arena), sides[1]->shapes.count, sizeof *hashes);
    for (int k = 0; k < 2; k++) goes_on[k] = WBM_ARENA_NEW(arena, bool, sides[k]->shapes.count);
    for (size_t i = 0; i < sides[1]->shapes.count; i++) hashes[i] = ring_hash(&sides[1]->shapes.items[i], after->from);
    for (size_t i = 0; i < sides[0]->shapes.count; i++) {
        const uint64_t hash = ring_hash(&sides[0]->shapes.items[i], before->to);
        for (size_t k = 0; hash && !goes_on[0][i] && k < sides[1]->shapes.count; k++) {
            if (hashes[k] == hash && !goes_on[1][k]) goes_on[0][i] = goes_on[1][k] = true;
        }
    }
    before->goes_on[1] = goes_on[0];
    after->goes_on[0] = goes_on[1];
}

void wbm_zones_stitch(wbm_arena *arena, wbm_zones *zones, bool closed) {
    if (zones->count == 1 && (!closed || zones->items->morph->is_steady)) return;
    for (size_t i = !closed; i < zones->count; i++) {
        const wbm_zone *before = &zones->items[(i ? i : zones->count) - 1];
        if (wbm_rings_meet((const wbm_morph *[]){before->morph, zones->items[i].morph}, (int[]){1, 0})) continue;
        const wbm_zone between = bridge(arena, before, &zones->items[i]);
        if (between.to < zones->items[i].to) {
            WBM_ARENA_RESERVE(arena, zones, 1);
            memmove(zones->items + i + 1, zones->items + i, (zones->count++ - i) * sizeof *zones->items);
            zones->items[i++] = between;
        } else {
            zones->items[i] = between;
        }
    }
    for (size_t i = !closed; i < zones->count; i++)
        join(arena, &zones->items[(i ? i : zones->count) - 1], &zones->items[i]);
}
