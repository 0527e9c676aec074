/* The keys of far footprints and pieces: hashes of the content of just what the far lines in an area read. That is
 * their own roads, the members of the nodes along them, the roads that they may pass over, and the ground.
 *
 * That walks every proxy in the area, and a view asks again after each edit. So the context remembers each key under
 * the versions of the chunks round its area, which are far quicker to read. */
#include "base/error.h"
#include "base/hash.h"
#include "network/heights/group.h"
#include "road/alignment/clearings.h"
#include "world/chunks/walks.h"
#include "world/far/builder.h"
#include "world/far/far.h"
#include "world/far/nodes.h"
#include "world/far/reach.h"

enum { REMEMBERED_KEYS = 8192 };

typedef struct key_job {
    wbm_far_line line;
    wbm_area area;
    size_t group;
    bool has_looks; /* The materials of structures count, and not the tiles' slots. */
    wbm_area read;  /* Of the ground. */
    uint64_t key;
} key_job;

static uint64_t hash_styles(key_job *job, uint64_t hash, wbm_range range) {
    const wbm_alignment *alignment = job->line.road->alignment;
    const wbm_registry *registry = job->line.snapshot->context->registry;
    for (size_t i = wbm_alignment_step_at(alignment, range.from); i <= wbm_alignment_step_at(alignment, range.to);
         i++) {
        const wbm_far_works *works = wbm_far_works_at(&job->line, alignment->steps.items[i].from);
        hash = wbm_hash_u64(wbm_hash_u64(hash, works->hash), works->earth);
        if (!job->has_looks)
            hash += wbm_earth_slot(&job->line.snapshot->land.landscape, &(wbm_footprint){.earth = works->earth});
        for (int slot = WBM_SLOT_EARTH; job->has_looks && slot <= WBM_SLOT_PORTAL; slot++)
            hash = wbm_hash_u64(hash, wbm_material_get(registry, works->materials[slot])->hash);
    }
    return hash;
}

static uint64_t hash_nodes(key_job *job, uint64_t hash, wbm_range range) {
    wbm_far_list_incidences(&job->line, range);
    for (size_t i = 0; i < job->line.incidences.count; i++) {
        const wbm_planned_node *node = job->line.incidences.items[i].node;
        const wbm_planned_member *own = job->line.incidences.items[i].member;
        hash = wbm_hash_u64(wbm_hash_bytes(hash, own->room, sizeof own->room), node->group ? node->group->key : 0);
        for (const wbm_planned_member *member = node->members; member < node->members + node->member_count; member++)
            hash = wbm_hash_bytes(hash + member->road->alignment->key, &member->claim, sizeof member->claim);
    }
    return hash;
}

static uint64_t hash_run(key_job *job, uint64_t hash, wbm_far_run run) {
    const wbm_aligned_road *road = job->line.road = run.road;
    const size_t first = run.first - (run.first > 0), end = run.end + (run.end < road->proxies.count);
    const wbm_proxy *last = road->proxies.items[end - 1];
    const wbm_range range = {road->proxies.items[first]->points->s, last->points[last->count - 1].s};
    hash = wbm_hash_u64(wbm_hash_u64(hash, road->alignment->key), road->alignment->structures);
    hash = wbm_hash_line_gaps(hash, road->alignment, range);
    hash = hash_nodes(job, wbm_hash_u64(wbm_hash_u64(hash, run.first), run.end), range);
    if (!job->line.snapshot->land.landscape.terrain) return hash;
    for (size_t i = first; i < end; i++) job->read = wbm_area_union(job->read, road->proxies.items[i]->located.area);
    return hash_styles(job, hash, range);
}

static wbm_status hash_lines(void *user, wbm_error *error) {
    key_job *job = user;
    const wbm_landscape *landscape = &job->line.snapshot->land.landscape;
    const wbm_far_runs runs = wbm_far_runs_in(job->line.arena, job->line.snapshot, job->area, job->group);
    for (size_t i = 0; i < runs.count; i++) job->key = hash_run(job, job->key, runs.items[i]) | 1;
    if (!runs.count || !landscape->terrain) return WBM_OK;
    const wbm_far_runs beneath = job->line.finds_overpasses
                                     ? wbm_far_runs_in(job->line.arena, job->line.snapshot, job->read, 1)
                                     : (wbm_far_runs){0};
    for (size_t i = 0; i < beneath.count; i++) job->key = wbm_hash_u64(job->key, beneath.items[i].road->alignment->key);
    uint64_t reshaping = 0;
    WBM_TRY(wbm_reshaping_hash(landscape, job->read, &reshaping, error));
    job->key = wbm_hash_u64(wbm_hash_u64(job->key, wbm_field_hash(landscape->terrain->height)), reshaping);
    job->key = wbm_hash_u64(job->key, wbm_waters_hash(&landscape->plots->waters, job->read)) | 1;
    return WBM_OK;
}

static wbm_status key_of(key_job job, uint64_t *key, wbm_error *error) {
    wbm_arena arena = {.allocator = job.line.snapshot->context->allocator};
    job.line.arena = &arena;
    job.read = wbm_area_of(WBM_NO_BOUNDS);
    const wbm_status status = wbm_arena_run(&arena, hash_lines, &job, error);
    wbm_arena_free(&arena);
    *key = job.key;
    return status;
}

static void *create_memo(wbm_context *context) { return wbm_key_memo_create(context->allocator, REMEMBERED_KEYS); }

static wbm_status add_version(void *sum, wbm_chunk_slot *slot, wbm_error *error) {
    (void)error;
    *(uint64_t *)sum += wbm_mix(slot->version);
    return WBM_OK;
}

/* Where a key is remembered. */
typedef struct memo_entry {
    wbm_key_memo *memo;
    uint64_t question; /* 0 where there is nothing to have a key. */
} memo_entry;

/* A chunk outlasts a new palette, and a plot that changes none of its pieces. A key may count both. */
static wbm_status find_entry(const wbm_snapshot *snapshot, wbm_chunk_layer layer, wbm_area area, double resolution,
                             memo_entry *entry, wbm_error *error) {
    const wbm_landscape *landscape = &snapshot->land.landscape;
    area = wbm_area_grown(area, WBM_FAR_RUN_REACH);
    uint64_t hash = 0, reshaping = 0;
    WBM_TRY(wbm_visit_slots_in(&snapshot->chunks[layer], area, add_version, &hash, error));
    if (!hash) return WBM_OK;
    if (landscape->terrain) {
        WBM_TRY(wbm_reshaping_hash(landscape, area, &reshaping, error));
        hash = wbm_hash_u64(wbm_hash_u64(hash, reshaping), wbm_waters_hash(&landscape->plots->waters, area));
        hash = wbm_hash_bytes(hash + landscape->plots->material_count, landscape->palette.earths,
                              sizeof landscape->palette.earths);
    }
    *entry = (memo_entry){wbm_context_cache(snapshot->context, WBM_CACHE_FAR_KEYS, create_memo),
                          wbm_hash_double(wbm_hash_bytes(hash, &area, sizeof area), resolution)};
    return entry->memo ? WBM_OK : wbm_fail_memory(error);
}

wbm_status wbm_far_footprints_key(const wbm_snapshot *snapshot, wbm_area area, double spacing, uint64_t *key,
                                  wbm_error *error) {
    area = wbm_area_grown(area, WBM_FAR_FOOTPRINT_REACH);
    memo_entry entry = {0};
    *key = 0;
    WBM_TRY(find_entry(snapshot, WBM_ROAD_LAYER, area, spacing, &entry, error));
    if (!entry.question || wbm_key_memo_find(entry.memo, entry.question, key)) return WBM_OK;
    const wbm_far_line line = {snapshot, .finds_overpasses = spacing <= WBM_FAR_OVERPASS_SPACING};
    WBM_TRY(key_of((key_job){line, area, WBM_FAR_GROUP}, key, error));
    wbm_key_memo_put(entry.memo, entry.question, *key);
    return WBM_OK;
}

wbm_status wbm_far_version(const wbm_snapshot *snapshot, wbm_tile_place cell, uint64_t *version, wbm_error *error) {
    WBM_TRY(wbm_check_range(cell.level, 0, WBM_MAX_FAR_LEVEL, "level", error));
    const wbm_area own = wbm_far_cell_area(cell), area = wbm_area_grown(own, WBM_FAR_PIECE_REACH);
    const double pixel = (own.x1 - own.x0) / WBM_FAR_PIXELS_PER_CELL;
    memo_entry entry = {0};
    *version = 0;
    WBM_TRY(find_entry(snapshot, WBM_DECOR_LAYER, area, pixel, &entry, error));
    if (!entry.question || wbm_key_memo_find(entry.memo, entry.question, version)) return WBM_OK;
    const wbm_far_line line = {snapshot, .finds_overpasses = pixel <= WBM_FAR_OVERPASS_PIXEL};
    uint64_t models = 0;
    WBM_TRY(key_of((key_job){line, area, 1, true}, version, error));
    WBM_TRY(wbm_far_placed_models_hash(snapshot, own, &models, error));
    if (*version || models) {
        *version = wbm_hash_u64(wbm_hash_u64(*version, models), wbm_tile_place_hash(cell));
        *version = wbm_hash_u64(*version + snapshot->settings.drive_on, snapshot->settings.seed) | 1;
    }
    wbm_key_memo_put(entry.memo, entry.question, *version);
    return WBM_OK;
}
