/* The ground at a place: the topmost of the roads, the junctions and the terrain. */
#include "base/error.h"
#include "world/land/sites.h"
#include "world/query/ground_index.h"
#include "world/query/hit.h"

typedef struct probe_query {
    wbm_xz place;
    double ceiling;
    const wbm_bound_piece *piece;
    wbm_mesh_point point;
    double height;
} probe_query;

/* False when out of memory. */
static inline bool probe_piece(probe_query *probe, const wbm_bound_piece *piece) {
    if (!piece->patch) return true;
    const wbm_ground_index *index = wbm_ground_index_of(piece);
    if (!index) return false;
    /* What a hit will read, fetched while the search waits for its own memory. */
    __builtin_prefetch(piece->sources);
    __builtin_prefetch((const char *)piece->sources + 64);
    __builtin_prefetch(&piece->binding.junction);
    wbm_mesh_point point;
    const double height = wbm_ground_index_find(index, probe->place, probe->ceiling, &point);
    if (height > probe->height ||
        (height == probe->height && probe->piece && wbm_piece_precedes(piece, probe->piece))) {
        probe->piece = piece;
        probe->point = point;
        probe->height = height;
    }
    return true;
}

/* Builds no tile. Where it is false, the terrain lies under the roads' ground. */
static bool may_be_covered(const wbm_chunk *chunk, wbm_xz place) {
    return chunk->has_tunnel && wbm_tunnel_is_near(chunk, place);
}

static wbm_status probe_chunk(const wbm_snapshot *snapshot, const wbm_chunk *chunk, probe_query *probe, wbm_hit *hit,
                              wbm_error *error) {
    const wbm_area near = wbm_area_around(probe->place, WBM_RIM_TOLERANCE);
    const wbm_chunk_piece *const *cell = chunk ? wbm_chunk_pieces_at(chunk, probe->place) : NULL;
    for (const wbm_chunk_piece *own = cell ? cell[0] : NULL; cell && own < cell[1]; own++) {
        if (wbm_areas_touch(own->area, near) && !probe_piece(probe, own->piece)) return wbm_fail_memory(error);
    }
    if (!probe->piece || may_be_covered(chunk, probe->place)) {
        WBM_TRY(wbm_land_probe(snapshot, probe->place, hit, error));
        if (hit->found && hit->position.y > probe->ceiling) *hit = (wbm_hit){0};
        if (!probe->piece || (hit->found && hit->position.y > probe->height + WBM_ON_SURFACE)) return WBM_OK;
    }
    wbm_hit_piece(hit, snapshot, probe->piece, &probe->point, wbm_xz_at(probe->place, probe->height));
    return wbm_land_flood(snapshot, hit, error);
}

wbm_status wbm_snapshot_probe(const wbm_snapshot *snapshot, wbm_position position, wbm_hit *hit, wbm_error *error) {
    hit->found = false;
    WBM_TRY(wbm_check_position(position, "position", error));
    probe_query probe = {{position.x, position.z}, wbm_or(position.y, INFINITY) + WBM_ON_SURFACE, .height = -INFINITY};
    wbm_chunk_slot *slot = wbm_table_get(&snapshot->chunks[WBM_ROAD_LAYER], wbm_chunk_key(wbm_chunk_at(probe.place)));
    const wbm_chunk *chunk = NULL;
    if (slot) WBM_TRY(wbm_chunk_enter(snapshot, slot, &chunk, error));
    const wbm_status status = probe_chunk(snapshot, chunk, &probe, hit, error);
    if (slot) wbm_chunk_leave(slot);
    return status;
}
