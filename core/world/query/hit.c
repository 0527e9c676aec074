#include "world/query/hit.h"

#include "road/alignment/zone_lanes.h"

void wbm_hit_set_material(wbm_hit *hit, const wbm_registry *registry, wbm_material material) {
    hit->material = material;
    const wbm_material_data *data = wbm_material_get(registry, hit->material);
    hit->grip = data ? data->grip : 1;
}

/* A sharp bend between two roads is neither's own ground, nor a junction's. */
static void set_nearest_place(wbm_hit *hit, const wbm_snapshot *snapshot) {
    const wbm_position position = {hit->position.x, hit->position.z, WBM_SOME(hit->position.y)};
    wbm_nearest nearest;
    wbm_snapshot_nearest(snapshot, (wbm_road){0}, position, &nearest, NULL);
    hit->road = nearest.road;
    hit->s = nearest.s;
    hit->offset = nearest.offset;
}

/* A junction's ground may be one of its roads' as well, or that road's alone. */
static void set_place_in_junction(wbm_hit *hit, const wbm_bound_piece *piece, const wbm_mesh_point *point) {
    const wbm_patch *patch = piece->patch;
    hit->junction = piece->binding.junction;
    if (point->s < 0 || !patch->span_count) return;
    const wbm_patch_span *span =
        &patch->spans[wbm_last_at_or_below(patch->spans, patch->span_count, sizeof *span, point->s)];
    if (!span->is_junction[point->offset > 0]) hit->junction = (wbm_junction){0};
    if (!span->is_road) return;
    const double s = span->origin + point->s;
    hit->road = piece->binding.members[span->member];
    hit->s = span->is_closed ? s - span->length * floor(s / span->length) : wbm_clamp(s, 0, span->length);
    hit->offset = point->offset;
}

static void set_place(wbm_hit *hit, const wbm_snapshot *snapshot, const wbm_bound_piece *piece,
                      const wbm_mesh_point *point) {
    const wbm_slot_source source = piece->sources[point->slot];
    wbm_hit_set_material(hit, snapshot->context->registry, source.material);
    hit->section = source.section;
    if (!piece->binding.members) {
        hit->road = piece->binding.road;
        hit->s = piece->from + point->s;
        hit->offset = point->offset;
    } else if (piece->binding.junction.id) {
        set_place_in_junction(hit, piece, point);
        if (!hit->road.id) return;
    } else {
        set_nearest_place(hit, snapshot);
    }
    const wbm_section_lane *lane = source.section ? wbm_section_lane_at(source.section, point->u) : NULL;
    hit->lane = lane ? &lane->desc : NULL;
    if (hit->lane)
        hit->lane_direction = wbm_lane_runs(hit->lane, source.section, source.side, snapshot->settings.drive_on);
}

void wbm_hit_piece(wbm_hit *hit, const wbm_snapshot *snapshot, const wbm_bound_piece *piece,
                   const wbm_mesh_point *point, wbm_vec3 position) {
    /* Every member is named, or compilers clear the hit with a slow string instruction first. */
    *hit = (wbm_hit){.found = true,
                     .position = position,
                     .normal = point->normal,
                     .distance = 0,
                     .material = {0},
                     .grip = 0,
                     .road = {0},
                     .junction = {0},
                     .s = 0,
                     .offset = 0,
                     .section = NULL,
                     .lane = NULL,
                     .lane_direction = 0,
                     .model = {0},
                     .water_depth = 0};
    if (piece->patch) {
        set_place(hit, snapshot, piece, point);
    } else {
        hit->road = piece->piece.road;
        hit->junction = piece->piece.junction;
        wbm_hit_set_material(hit, snapshot->context->registry, piece->piece.materials[point->slot]);
    }
}

bool wbm_piece_precedes(const wbm_bound_piece *a, const wbm_bound_piece *b) {
    if (!a->patch != !b->patch) return a->patch != NULL;
    if (!a->piece.road.id != !b->piece.road.id) return a->piece.road.id != 0;
    return a->patch && a->patch->key < b->patch->key;
}
