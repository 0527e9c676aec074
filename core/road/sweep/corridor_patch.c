/* The patch of one length of a corridor, and its key: a hash of only what that length is made from, so that an edit
 * elsewhere on the road finds it again. */
#include "base/hash.h"
#include "registry/context.h"
#include "road/section/stripe_gaps.h"
#include "road/sweep/stations.h"

typedef struct subject {
    const wbm_corridor *corridor;
    const wbm_corridor_length *length;
} subject;

static wbm_station locate(const void *user, double s) {
    const subject *of = user;
    return wbm_corridor_zone_station(of->corridor, of->length->zone, s);
}

/* All but its stations. */
static wbm_sweep plan_sweep(const subject *of) {
    const wbm_corridor *corridor = of->corridor;
    const wbm_alignment *alignment = corridor->desc.alignment;
    const wbm_zone *zone = &of->length->zone->zone;
    wbm_sweep sweep = {.morph = zone->morph,
                       .phasing = wbm_alignment_phasing(alignment, corridor->desc.seed, corridor->desc.drives_on_left),
                       .locate = locate,
                       .user = of,
                       .whole = {zone->from, zone->to},
                       .paints = zone->paints,
                       .paint_count = zone->paint_count};
    if (of->length == corridor->lengths.items) sweep.ends[0] = corridor->desc.ends[0].beyond;
    if (of->length == &corridor->lengths.items[corridor->lengths.count - 1])
        sweep.ends[1] = corridor->desc.ends[1].beyond;
    for (int end = 0; end < 2; end++) {
        if (end ? of->length->to < zone->to : of->length->from > zone->from) continue;
        if (zone->is_capped[end]) sweep.ends[end].capped = (wbm_strips){0, SIZE_MAX};
        sweep.ends[end].goes_on = zone->goes_on[end];
    }
    return sweep;
}

wbm_palette wbm_corridor_palette(const wbm_corridor *corridor, size_t length) {
    return corridor->lengths.items[length].zone->zone.palette;
}

static wbm_thresholds thresholds_of(const subject *of) {
    return wbm_alignment_thresholds(of->corridor->desc.alignment, (of->length->from + of->length->to) / 2);
}

/* Of the frames over a range. */
static uint64_t hash_frames(uint64_t hash, const subject *of, wbm_range range) {
    const wbm_alignment *alignment = of->corridor->desc.alignment;
    hash = wbm_path_hash(hash, &alignment->path, range.from, range.to);
    hash = wbm_spline_hash(hash, &alignment->bank, range.from, range.to);
    hash = wbm_regrade_hash(hash + 1, &of->corridor->desc.regrade, wbm_range_moved(range, of->length->zone->lap));
    for (int side = 0; side < 2; side++)
        hash = wbm_spline_hash(hash + 1, &alignment->squeezes[side], range.from, range.to);
    for (int end = 0; end < 2; end++) {
        const wbm_corridor_end *goal = &of->corridor->desc.ends[end];
        const double s = end ? range.to : range.from, distance = fabs(s + of->length->zone->lap - goal->s);
        const wbm_station station = locate(of, s);
        hash = wbm_hash_double(wbm_hash_double(wbm_frame_hash(hash, &station.frame), s), station.twist);
        if (distance >= goal->reach) continue;
        hash = wbm_hash_vec3(wbm_frame_hash(hash, &of->corridor->pulls[end]),
                             (wbm_vec3){distance, goal->reach, of->corridor->climbs[end]});
    }
    return hash;
}

static uint64_t hash_fittings(uint64_t hash, const wbm_sweep *sweep, wbm_range range) {
    const wbm_cross_section *cross_section = sweep->morph->ends;
    for (size_t i = 0; i < wbm_fitting_count(cross_section); i++) {
        const wbm_presence *presence = wbm_fitting_at(cross_section, i).fitting->presence;
        const bool is_stripe = i - cross_section->shapes.count < cross_section->stripes.count;
        if (presence && !is_stripe) hash = wbm_presence_hash(hash + i, presence, range);
    }
    hash = wbm_hash_stripe_gaps(hash, cross_section, range);
    for (size_t i = 0; i < cross_section->repeats.count; i++)
        hash = wbm_presence_hash(hash, cross_section->repeats.items[i].anchored, range);
    for (size_t i = 0; i < 2 * cross_section->shapes.count; i++) {
        const bool *goes_on = sweep->ends[i % 2].goes_on;
        if (goes_on && !goes_on[i / 2]) hash = wbm_hash_u64(hash, i);
    }
    return hash;
}

static uint64_t key_of(const subject *of) {
    const wbm_corridor_length *length = of->length;
    const wbm_zone *zone = &length->zone->zone;
    const wbm_sweep sweep = plan_sweep(of);
    const wbm_thresholds thresholds = thresholds_of(of);
    const bool is_steady = zone->morph->is_steady;
    const double numbers[] = {
        length->from,        length->to,        is_steady ? 0 : zone->start, is_steady ? 0 : zone->end,
        sweep.phasing.phase, sweep.phasing.lap, thresholds.bridge,           thresholds.tunnel,
        zone->slopes[0],     zone->slopes[1],   sweep.phasing.drives_on_left};
    uint64_t hash = wbm_hash_bytes(wbm_hash_u64(zone->morph->hash, sweep.phasing.seed), numbers, sizeof numbers);
    for (int end = 0; end < 2; end++) hash = wbm_sweep_end_hash(hash, &sweep.ends[end]);
    const double stray = zone->morph->stray;
    const wbm_range range = {wbm_max(length->from - stray, zone->from), wbm_min(length->to + stray, zone->to)};
    return hash_frames(hash_fittings(hash, &sweep, range), of, range);
}

uint64_t wbm_corridor_patch_key(const wbm_corridor *corridor, size_t length) {
    return wbm_patch_key(key_of(&(subject){corridor, &corridor->lengths.items[length]}),
                         wbm_corridor_palette(corridor, length));
}

typedef struct patch_job {
    wbm_context *context;
    subject of;
    wbm_palette palette;
    uint64_t key;
    wbm_arena arena;
    const wbm_patch **patch;
} patch_job;

static wbm_status build(void *user, wbm_error *error) {
    patch_job *job = user;
    const subject *of = &job->of;
    const wbm_thresholds thresholds = thresholds_of(of);
    wbm_builder builder = wbm_builder_make(&job->arena, job->palette, locate(of, of->length->from).frame.centre);
    builder.from = of->length->from;
    builder.to = of->length->to;
    builder.bridge = thresholds.bridge;
    builder.tunnel = thresholds.tunnel;
    wbm_sweep sweep = plan_sweep(of);
    const wbm_stations stations = wbm_stations_place(&job->arena, of->corridor, of->length);
    sweep.stations = stations.items;
    sweep.count = stations.count;
    wbm_sweep_run(&builder, &sweep);
    return wbm_patch_create(job->context, job->key, &builder, job->patch, error);
}

wbm_status wbm_corridor_patch(wbm_context *context, const wbm_corridor *corridor, size_t length,
                              const wbm_patch **patch, bool *was_built, wbm_error *error) {
    patch_job job = {context,
                     {corridor, &corridor->lengths.items[length]},
                     wbm_corridor_palette(corridor, length),
                     .arena.allocator = context->allocator,
                     .patch = patch};
    job.key = wbm_corridor_patch_key(corridor, length);
    WBM_TRY(wbm_patch_find(context, job.key, patch, error));
    *was_built = !*patch;
    if (*patch) return WBM_OK;
    const wbm_status status = wbm_arena_run(&job.arena, build, &job, error);
    wbm_arena_free(&job.arena);
    return status;
}
