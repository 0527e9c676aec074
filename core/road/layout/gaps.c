/* Turns the `when` of shapes, markings and repeats into gaps.
 *
 * The road's surroundings are surveyed at even steps, and each set of conditions is judged there, for each side. The
 * runs in which it holds are then smoothed by the morphological operations in one dimension: short gaps are closed,
 * short runs are opened away, and a run that guards a drop or a rise is dilated, so that its barrier has risen by then.
 */
#include "road/layout/layout.h"
#include "road/section/carriageway.h"
#include "road/strips/slice.h"

/* Metres. */
#define STEP 2.0
#define SHORTEST_GAP 15.0
#define SHORTEST_RUN 6.0
#define LEAD_IN 8.0

enum { TERRAIN_SAMPLES = 5, BATCH = 64 };

/* What conditions ask about, at one step. */
typedef struct facts {
    float drop[2], rise[2];
    float curvature;
    bool is_bridge, is_tunnel;
} facts;

typedef struct judged {
    uint64_t hash;
    int side;
    wbm_presence presence;
} judged;

typedef struct surveyor {
    wbm_alignment *alignment;
    wbm_arena *scratch;
    const wbm_surroundings *surroundings;
    facts *steps; /* Each is of the middle of its step. */
    size_t count;
    double step;
    WBM_ARRAY(const judged *) known;
} surveyor;

static wbm_status survey_terrain(const surveyor *work, size_t first, size_t count, wbm_error *error) {
    const wbm_alignment *alignment = work->alignment;
    wbm_xz places[BATCH * 2 * TERRAIN_SAMPLES];
    double heights[WBM_COUNT_OF(places)] = {0}, floors[WBM_COUNT_OF(places)], edges[BATCH * 2];
    for (size_t i = 0; i < 2 * count; i++) {
        const size_t index = first + i / 2;
        const double s = ((double)index + 0.5) * work->step, way = i % 2 ? 1 : -1;
        const wbm_station station = wbm_alignment_station(alignment, s);
        const wbm_cross_section *ends = wbm_zone_at(&alignment->zones, s)->morph->ends;
        const size_t point = i % 2 ? ends->ground.count - 1 : 0;
        const wbm_vec3 edge =
            wbm_frame_place(&station.frame, wbm_uh_between(ends[0].ground.points[point], ends[1].ground.points[point],
                                                           station.blend.weight));
        const wbm_xz outward = wbm_xz_right(wbm_xz_unit(wbm_xz_of(station.frame.forward)));
        edges[i] = edge.y;
        for (size_t k = 0; k < TERRAIN_SAMPLES; k++)
            places[i * TERRAIN_SAMPLES + k] =
                wbm_xz_along(wbm_xz_of(edge), outward, way * WBM_CONDITION_REACH * (double)k / (TERRAIN_SAMPLES - 1));
    }
    const wbm_terrain_sampler *sampler = &work->surroundings->terrain;
    if (sampler->sample)
        WBM_TRY(sampler->sample(sampler->user, places, 2 * count * TERRAIN_SAMPLES, heights, floors,
                                &work->alignment->key, error));
    for (size_t i = 0; i < 2 * count; i++) {
        wbm_range ground = {INFINITY, -INFINITY};
        for (size_t k = i * TERRAIN_SAMPLES; k < (i + 1) * TERRAIN_SAMPLES; k++)
            ground = wbm_range_union(ground, (wbm_range){heights[k], heights[k]});
        work->steps[first + i / 2].drop[i % 2] = (float)(edges[i] - ground.from);
        work->steps[first + i / 2].rise[i % 2] = (float)(ground.to - edges[i]);
    }
    return WBM_OK;
}

static wbm_status survey(surveyor *work, wbm_error *error) {
    const wbm_alignment *alignment = work->alignment;
    const double length = alignment->path.length;
    /* An open road's steps stay where they are when its end moves. */
    work->count = (size_t)ceil(length / STEP);
    work->step = alignment->spec->desc.closed ? length / (double)work->count : STEP;
    work->steps = WBM_ARENA_NEW(work->scratch, facts, work->count);
    const wbm_structure *structures = work->surroundings->structures;
    const size_t count = work->surroundings->structure_count;
    for (size_t i = 0, next = 0; i < work->count; i++) {
        const double s = wbm_min(((double)i + 0.5) * work->step, length);
        work->steps[i].curvature = (float)wbm_path_at(&alignment->path, s).curvature;
        while (next < count && structures[next].to < s) next++;
        if (next == count || structures[next].from > s) continue;
        work->steps[i].is_bridge = structures[next].kind == WBM_STRUCTURE_BRIDGE;
        work->steps[i].is_tunnel = structures[next].kind == WBM_STRUCTURE_TUNNEL;
    }
    for (size_t i = 0; alignment->reads & WBM_READS_TERRAIN && i < work->count; i += BATCH)
        WBM_TRY(survey_terrain(work, i, work->count - i < BATCH ? work->count - i : BATCH, error));
    return WBM_OK;
}

static bool holds_on(const wbm_condition *condition, const facts *here, int side) {
    const double inward = here->curvature * (side ? 1 : -1);
    if (here->drop[side] < wbm_or(condition->drop, -INFINITY) || here->rise[side] < wbm_or(condition->rise, -INFINITY))
        return false;
    if (condition->bridge.set && condition->bridge.value != here->is_bridge) return false;
    if (condition->tunnel.set && condition->tunnel.value != here->is_tunnel) return false;
    /* A float's rounding must not lose an arc of just this radius. */
    if (condition->radius > 0 && fabs(inward) * condition->radius < 1 - 1e-6) return false;
    return condition->bend == WBM_BEND_ANY || (condition->bend == WBM_BEND_INSIDE) == (inward > 0);
}

/* By how much a run that holds here is dilated, or below 0 where none holds. */
static double lead_in_at(const wbm_conditions *when, const facts *here, int side) {
    double lead = -1;
    for (const wbm_condition *condition = when->items; condition < when->items + when->count; condition++) {
        const bool holds = (side <= 0 && holds_on(condition, here, 0)) || (side >= 0 && holds_on(condition, here, 1));
        const bool is_bounded = condition->bridge.set || condition->tunnel.set;
        if (holds) lead = wbm_max(lead, (condition->drop.set || condition->rise.set) && !is_bounded ? LEAD_IN : 0);
    }
    return lead;
}

typedef struct run {
    wbm_range range;
    double leads[2];
} run;

typedef WBM_ARRAY(run) runs;

/* On a closed road they cover the lap before and the lap after too. */
static runs find_runs(const surveyor *work, const wbm_conditions *when, int side) {
    const int64_t count = (int64_t)work->count, laps = work->alignment->spec->desc.closed;
    runs found = {0};
    for (int64_t i = -laps * count; i < (1 + laps) * count; i++) {
        const int64_t own = (i + count) % count, lap = (i - own) / count;
        const double lead = lead_in_at(when, &work->steps[own], side),
                     start = (double)lap * work->alignment->path.length;
        if (lead < 0) continue;
        const wbm_range range = {start + wbm_path_round((double)own * work->step),
                                 start + wbm_path_round((double)(own + 1) * work->step)};
        if (!found.count || range.from - found.items[found.count - 1].range.to >= SHORTEST_GAP)
            WBM_APPEND(work->scratch, &found, (run){range, {lead}});
        found.items[found.count - 1].range.to = range.to;
        found.items[found.count - 1].leads[1] = lead;
    }
    return found;
}

static wbm_presence presence_of(const surveyor *work, const wbm_conditions *when, int side) {
    const runs found = find_runs(work, when, side);
    const double length = work->alignment->path.length;
    const bool closed = work->alignment->spec->desc.closed;
    WBM_ARRAY(wbm_gap) gaps = {0};
    wbm_gap gap = {{-INFINITY}};
    for (const run *own = found.items; own && own < found.items + found.count; own++) {
        /* One that reaches an end of the road may go on in the next road. */
        const bool is_open[2] = {!closed && own->range.from < SHORTEST_RUN,
                                 !closed && own->range.to > length - SHORTEST_RUN};
        if (wbm_range_length(own->range) < wbm_min(SHORTEST_RUN, length / 2)) continue;
        const wbm_range range = {is_open[0] ? -INFINITY : own->range.from - own->leads[0],
                                 is_open[1] ? INFINITY : own->range.to + own->leads[1]};
        const double room = wbm_min(wbm_range_length(range) / 3, WBM_LONGEST_RAMP);
        gap.range.to = range.from;
        gap.room[1] = room;
        const bool is_long = gap.range.to > gap.range.from && wbm_range_length(gap.range) >= SHORTEST_GAP;
        if (is_long) WBM_APPEND(&work->alignment->arena, &gaps, gap);
        gap = (wbm_gap){{range.to}, {room}};
    }
    gap.range.to = INFINITY;
    if (gap.range.from < INFINITY) WBM_APPEND(&work->alignment->arena, &gaps, gap);
    return (wbm_presence){gaps.items, gaps.count};
}

static const wbm_presence *judge(surveyor *work, const wbm_conditions *when, int side, const wbm_presence *more) {
    wbm_arena *arena = &work->alignment->arena;
    size_t i = 0;
    while (i < work->known.count && (work->known.items[i]->hash != when->hash || work->known.items[i]->side != side))
        i++;
    if (i == work->known.count)
        WBM_APPEND(
            work->scratch, &work->known,
            wbm_arena_copy(arena, &(judged){when->hash, side, presence_of(work, when, side)}, 1, sizeof(judged)));
    const wbm_presence *own = &work->known.items[i]->presence;
    if (!own->count || !more) return own->count ? own : more;
    return wbm_arena_copy(arena, &(wbm_presence){own->gaps, own->count, more}, 1, sizeof *own);
}

/* The road's edge that a slot's section lies nearest to: -1 or 1, or 0 for a `center` section. */
static int side_of(const wbm_cross_section *cross_section, wbm_fitting_place place) {
    const wbm_strips lanes = wbm_carriageway_strips(cross_section);
    return lanes.end && place.strip < lanes.first ? -1 : lanes.end && place.strip >= lanes.end ? 1 : place.slot->side;
}

static const wbm_morph *with_gaps(surveyor *work, const wbm_morph *morph) {
    wbm_morph *copy = NULL;
    for (size_t i = 0; i < wbm_fitting_count(morph->ends); i++) {
        const wbm_fitting_place own = wbm_fitting_at(morph->ends, i);
        if (!own.fitting->when) continue;
        if (!copy) {
            copy = wbm_arena_copy(&work->alignment->arena, morph, 1, sizeof *morph);
            for (int end = 0; end < 2; end++)
                copy->ends[end] = wbm_cross_section_copy(&work->alignment->arena, &morph->ends[end]);
        }
        const wbm_presence *presence = judge(work, own.fitting->when, side_of(morph->ends, own), own.fitting->presence);
        for (int end = 0; end < 2; end++) wbm_fitting_at(&copy->ends[end], i).fitting->presence = presence;
    }
    if (copy) wbm_anchor_wires(copy->ends);
    return copy ? copy : morph;
}

wbm_status wbm_apply_conditions(wbm_alignment *alignment, wbm_arena *scratch, const wbm_surroundings *surroundings,
                                wbm_error *error) {
    if (!alignment->reads) return WBM_OK;
    surveyor work = {alignment, scratch, surroundings};
    WBM_TRY(survey(&work, error));
    for (size_t i = 0; i < alignment->zones.count; i++)
        alignment->zones.items[i].morph = with_gaps(&work, alignment->zones.items[i].morph);
    return WBM_OK;
}
