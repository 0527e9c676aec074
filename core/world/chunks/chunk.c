/* Builds a chunk: has its layer list the pieces, and sorts them into cells by a counting sort. */
#include "world/chunks/chunk.h"

#include "base/error.h"
#include "geometry/triangle.h"

#include "world/snapshot.h"

enum { CELLS = WBM_CHUNK_CELLS * WBM_CHUNK_CELLS };

typedef struct chunk_job {
    const wbm_snapshot *snapshot;
    wbm_chunk_layer layer;
    wbm_chunk *chunk;
} chunk_job;

static void destroy_summary(void *object) {
    wbm_chunk_summary *summary = object;
    wbm_arena_free(&summary->arena);
    wbm_free(summary->arena.allocator, summary);
}

static void destroy_chunk(void *object) {
    wbm_chunk *chunk = object;
    wbm_drop(chunk->summary);
    wbm_arena_free(&chunk->arena);
    wbm_free(chunk->arena.allocator, chunk);
}

static wbm_area reach_of(const wbm_chunk_piece *listed) { return wbm_area_grown(listed->area, WBM_RIM_TOLERANCE); }

void wbm_chunk_add(wbm_chunk *chunk, const wbm_bound_piece *piece, wbm_xz anchor) {
    const wbm_chunk_piece listed = {piece->located.area, piece, wbm_chunk_at(anchor)};
    const bool is_own = wbm_is_same_chunk(listed.home, chunk->place);
    if (is_own || wbm_areas_touch(reach_of(&listed), wbm_chunk_area(chunk->place)))
        WBM_APPEND(&chunk->arena, &chunk->pieces, listed);
    if (!is_own) return;
    wbm_stats *stats = &chunk->summary->stats;
    stats->pieces++;
    stats->props += piece->patch ? piece->prop_count : piece->piece.instance_count;
    stats->lights += piece->piece.light_count;
    if (piece->mesh) stats->road_triangles += piece->mesh->index_count / 3;
    chunk->summary->bytes += atomic_load_explicit(&((wbm_bound_piece *)piece)->bytes, memory_order_relaxed);
}

/* With no `sorted` it only counts. */
static void deal_out(const wbm_chunk *chunk, size_t ends[CELLS], wbm_chunk_piece *sorted) {
    const wbm_chunk_place place = chunk->place;
    for (size_t k = 0; k < chunk->pieces.count; k++) {
        const wbm_area area = reach_of(&chunk->pieces.items[k]);
        for (int j = wbm_chunk_cell(place.j, area.z0); j <= wbm_chunk_cell(place.j, area.z1); j++) {
            for (int i = wbm_chunk_cell(place.i, area.x0); i <= wbm_chunk_cell(place.i, area.x1); i++) {
                const size_t at = ends[j * WBM_CHUNK_CELLS + i]++;
                if (sorted) sorted[at] = chunk->pieces.items[k];
            }
        }
    }
}

static wbm_status fill(void *user, wbm_error *error) {
    const chunk_job *job = user;
    wbm_chunk *chunk = job->chunk;
    WBM_TRY((job->layer == WBM_ROAD_LAYER ? wbm_fill_road_chunk : wbm_fill_decor_chunk)(job->snapshot, chunk, error));
    size_t counts[CELLS] = {0}, starts[CELLS + 1] = {0};
    deal_out(chunk, counts, NULL);
    for (int i = 0; i < CELLS; i++) starts[i + 1] = starts[i] + counts[i];

    wbm_chunk_piece *sorted = wbm_arena_alloc(&chunk->arena, starts[CELLS] ? starts[CELLS] : 1, sizeof *sorted);
    for (int i = 0; i <= CELLS; i++) chunk->cells[i] = sorted + starts[i];
    deal_out(chunk, starts, sorted);
    return WBM_OK;
}

wbm_status wbm_chunk_build(const wbm_snapshot *snapshot, wbm_chunk_layer layer, wbm_chunk_place place,
                           wbm_chunk **chunk, wbm_error *error) {
    const wbm_allocator *allocator = snapshot->context->allocator;
    wbm_chunk *made = WBM_NEW(allocator, wbm_chunk);
    wbm_chunk_summary *summary = made ? WBM_NEW(allocator, wbm_chunk_summary) : NULL;
    if (!summary) {
        wbm_free(allocator, made);
        return wbm_fail_memory(error);
    }
    *summary = (wbm_chunk_summary){
        .arena.allocator = allocator, .read = wbm_chunk_area(place), .plots_read = wbm_chunk_area(place)};
    *made = (wbm_chunk){.place = place, .arena.allocator = allocator, .summary = summary};
    wbm_counted_init(&summary->counted, destroy_summary);
    wbm_counted_init(&made->counted, destroy_chunk);
    const wbm_status status =
        wbm_arena_run_child(&summary->arena, &made->arena, fill, &(chunk_job){snapshot, layer, made}, error);
    if (status == WBM_OK) {
        *chunk = made;
    } else {
        wbm_drop(made);
    }
    return status;
}
