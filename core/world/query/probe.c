/* The ground at a place: the topmost of the roads, the junctions and the terrain. */
#include "base/error.h"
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

static bool visit_piece(void *user, void *piece) { return probe_piece(user, piece); }

static bool probe_pieces(const wbm_snapshot *snapshot, probe_query *probe) {
    const wbm_xz place = probe->place;
    const wbm_area near = wbm_area_grown((wbm_area){place.x, place.z, place.x, place.z}, WBM_RIM_TOLERANCE);
    const int32_t i = wbm_grid_cell(near.x0), j = wbm_grid_cell(near.z0);
    if (i != wbm_grid_cell(near.x1) || j != wbm_grid_cell(near.z1))
        return wbm_grid_visit(&snapshot->pieces, near, visit_piece, probe);
    const wbm_table_run run = wbm_table_find(&snapshot->pieces, wbm_grid_key(i, j));
    for (size_t k = 0; k < run.count; k++) {
        const wbm_bound_piece *piece = run.entries[k].object;
        __builtin_prefetch(&piece->located.area);
        __builtin_prefetch(&piece->patch);
    }
    for (size_t k = 0; k < run.count; k++) {
        const wbm_bound_piece *piece = run.entries[k].object;
        if (wbm_areas_touch(piece->located.area, near) && !probe_piece(probe, piece)) return false;
    }
    return true;
}

wbm_status wbm_snapshot_probe(const wbm_snapshot *snapshot, wbm_position position, wbm_hit *hit, wbm_error *error) {
    hit->found = false;
    WBM_TRY(wbm_check_position(position, "position", error));
    probe_query probe = {{position.x, position.z}, wbm_or(position.y, INFINITY) + WBM_ON_SURFACE, .height = -INFINITY};
    if (!probe_pieces(snapshot, &probe)) return wbm_fail_memory(error);
    const wbm_vec3 on_road = wbm_xz_at(probe.place, probe.height);
    if (!probe.piece || wbm_land_may_cover(snapshot, on_road)) {
        WBM_TRY(wbm_land_probe(snapshot, probe.place, hit, error));
        if (hit->found && hit->position.y > probe.ceiling) *hit = (wbm_hit){0};
        if (!probe.piece || (hit->found && hit->position.y > probe.height + WBM_ON_SURFACE)) return WBM_OK;
    }
    wbm_hit_piece(hit, snapshot, probe.piece, &probe.point, on_road);
    hit->water_depth = wbm_land_water_depth(snapshot, on_road);
    return WBM_OK;
}
