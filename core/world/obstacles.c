/* A prop is tested as a vertical segment through its foot, from HEADROOM below that up to the top of its model. It is
 * obstructed where the ground of another road or junction cuts the segment. The test reads ground and structures, and
 * never other props, so the pieces may be tested in any order. */
#include "world/obstacles.h"

#include "base/assert.h"

#include "registry/context.h"
#include "world/query/ground_index.h"

/* Metres: a copy whose foot is less high above other ground is in the way of what drives there. */
#define HEADROOM 2.5
/* Metres along: a copy at the very end of its patch also touches the next one. */
#define ON_THE_SEAM 0.01

static bool stands_on(wbm_arena *arena, const wbm_bound_piece *other, const wbm_bound_piece *piece, size_t index) {
    const wbm_placement *placement = &piece->patch->placements[index];
    const wbm_vec3 foot = placement->transform.position;
    const wbm_bounds ground = other->mesh->bounds;
    if (!wbm_areas_touch(wbm_area_of(ground), (wbm_area){foot.x, foot.z, foot.x, foot.z})) return false;
    const wbm_ground_index *ground_index = wbm_ground_index_of(other);
    wbm_arena_require(arena, ground_index != NULL);

    const wbm_prop prop = wbm_patch_prop(piece->patch, piece->binding.palette, index);
    const wbm_model_data *model = wbm_model_get(piece->context->registry, prop.model);
    const double top = model ? wbm_transform_bounds(&prop.transform, model->bounds).high.y : foot.y;
    wbm_mesh_point point;
    return wbm_ground_index_find(ground_index, wbm_xz_of(foot), wbm_max(top, foot.y + 1), &point) > foot.y - HEADROOM;
}

static bool is_other_ground(const wbm_bound_piece *other, const wbm_bound_piece *piece) {
    if (other == piece) return false;
    return piece->piece.junction.id || other->piece.junction.id || other->piece.road.id != piece->piece.road.id;
}

static bool is_on_other_ground(wbm_arena *arena, wbm_piece_list near, const wbm_bound_piece *piece, size_t index) {
    const wbm_patch *patch = piece->patch;
    const wbm_placement *placement = &patch->placements[index];
    if (fabs(placement->s - patch->from) < ON_THE_SEAM || fabs(placement->s - patch->to) < ON_THE_SEAM) return false;
    for (size_t k = 0; k < near.count; k++) {
        const wbm_bound_piece *other = near.items[k];
        if (is_other_ground(other, piece) && stands_on(arena, other, piece, index)) return true;
    }
    return false;
}

static bool lacks_room(const wbm_works *works, const wbm_bound_piece *piece, size_t index) {
    if (!works || works->is_grounded) return false;
    const wbm_prop prop = wbm_patch_prop(piece->patch, piece->binding.palette, index);
    return !wbm_works_have_room(works, &prop);
}

const bool *wbm_find_obstacles(wbm_arena *arena, const wbm_bound_piece *piece, const wbm_works *works,
                               wbm_piece_list near) {
    WBM_ASSERT(piece->patch);
    const size_t count = piece->patch->placement_count;

    bool *left_out = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!is_on_other_ground(arena, near, piece, i) && !lacks_room(works, piece, i)) continue;
        if (!left_out) left_out = WBM_ARENA_NEW(arena, bool, count);
        left_out[i] = true;
    }
    return left_out;
}
