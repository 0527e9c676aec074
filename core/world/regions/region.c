/* Builds a region: has its layer list the pieces, and sorts them into cells by a counting sort. */
#include "world/regions/region.h"

#include "base/error.h"
#include "geometry/triangle.h"

#include "world/snapshot.h"

enum { CELLS = WBM_REGION_CELLS * WBM_REGION_CELLS };

typedef struct region_job {
    const wbm_snapshot *snapshot;
    wbm_region_layer layer;
    wbm_region *region;
} region_job;

static void destroy_summary(void *object) {
    wbm_region_summary *summary = object;
    wbm_arena_free(&summary->arena);
    wbm_free(summary->arena.allocator, summary);
}

static void destroy_region(void *object) {
    wbm_region *region = object;
    wbm_drop(region->summary);
    wbm_arena_free(&region->arena);
    wbm_free(region->arena.allocator, region);
}

static wbm_area reach_of(const wbm_region_piece *listed) { return wbm_area_grown(listed->area, WBM_RIM_TOLERANCE); }

void wbm_region_add(wbm_region *region, const wbm_bound_piece *piece, wbm_xz anchor) {
    const wbm_region_piece listed = {piece->located.area, piece, wbm_region_at(anchor)};
    const bool is_own = wbm_is_same_region(listed.home, region->place);
    if (is_own || wbm_areas_touch(reach_of(&listed), wbm_region_area(region->place)))
        WBM_APPEND(&region->arena, &region->pieces, listed);
    if (!is_own) return;
    wbm_stats *stats = &region->summary->stats;
    stats->pieces++;
    stats->props += piece->patch ? piece->prop_count : piece->piece.instance_count;
    stats->lights += piece->piece.light_count;
    if (piece->mesh) stats->road_triangles += piece->mesh->index_count / 3;
    region->summary->bytes += atomic_load_explicit(&((wbm_bound_piece *)piece)->bytes, memory_order_relaxed);
}

/* With no `sorted` it only counts. */
static void deal_out(const wbm_region *region, size_t ends[CELLS], wbm_region_piece *sorted) {
    const wbm_region_place place = region->place;
    for (size_t k = 0; k < region->pieces.count; k++) {
        const wbm_area area = reach_of(&region->pieces.items[k]);
        for (int j = wbm_region_cell(place.j, area.z0); j <= wbm_region_cell(place.j, area.z1); j++) {
            for (int i = wbm_region_cell(place.i, area.x0); i <= wbm_region_cell(place.i, area.x1); i++) {
                const size_t at = ends[j * WBM_REGION_CELLS + i]++;
                if (sorted) sorted[at] = region->pieces.items[k];
            }
        }
    }
}

static wbm_status fill(void *user, wbm_error *error) {
    const region_job *job = user;
    wbm_region *region = job->region;
    WBM_TRY(
        (job->layer == WBM_ROAD_LAYER ? wbm_fill_road_region : wbm_fill_decor_region)(job->snapshot, region, error));
    size_t counts[CELLS] = {0}, starts[CELLS + 1] = {0};
    deal_out(region, counts, NULL);
    for (int i = 0; i < CELLS; i++) starts[i + 1] = starts[i] + counts[i];
    
    wbm_region_piece *sorted = wbm_arena_alloc(&region->arena, starts[CELLS] ? starts[CELLS] : 1, sizeof *sorted);
    for (int i = 0; i <= CELLS; i++) region->cells[i] = sorted + starts[i];
    deal_out(region, starts, sorted);
    return WBM_OK;
}

wbm_status wbm_region_build(const wbm_snapshot *snapshot, wbm_region_layer layer, wbm_region_place place,
                            wbm_region **region, wbm_error *error) {
    const wbm_allocator *allocator = snapshot->context->allocator;
    wbm_region *made = WBM_NEW(allocator, wbm_region);
    wbm_region_summary *summary = made ? WBM_NEW(allocator, wbm_region_summary) : NULL;
    if (!summary) {
        wbm_free(allocator, made);
        return wbm_fail_memory(error);
    }
    *summary = (wbm_region_summary){
        .arena.allocator = allocator, .read = wbm_region_area(place), .plots_read = wbm_region_area(place)};
    *made = (wbm_region){.place = place, .arena.allocator = allocator, .summary = summary};
    wbm_counted_init(&summary->counted, destroy_summary);
    wbm_counted_init(&made->counted, destroy_region);
    const wbm_status status =
        wbm_arena_run_child(&summary->arena, &made->arena, fill, &(region_job){snapshot, layer, made}, error);
    if (status == WBM_OK) {
        *region = made;
    } else {
        wbm_drop(made);
    }
    return status;
}
