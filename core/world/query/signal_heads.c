/* Lists the signal heads. They stand in their junctions' pieces, which never change with the time: each head's tag says
 * whose signal it shows, and the lanes' plan says what that is now. */
#include "junction/style/furniture.h"
#include "world/query/lane_queries.h"
#include "world/snapshot.h"

typedef struct head_listing {
    const wbm_snapshot *snapshot;
    wbm_lane_world lanes;
    double time;
    void (*visit)(void *user, const wbm_signal_head *head);
    void *user;
    wbm_status status;
    wbm_error *error;
} head_listing;

static wbm_model lamp_of(const wbm_style_head *style, wbm_signal signal) {
    return signal == WBM_SIGNAL_GREEN ? style->green : signal == WBM_SIGNAL_AMBER ? style->amber : style->red;
}

static bool list_heads(void *user, void *object) {
    head_listing *work = user;
    const wbm_road_node *node = object;
    if (node->control != WBM_JUNCTION_SIGNALS || !node->binding.patch) return true;
    const wbm_bound_piece *piece = wbm_snapshot_bound_piece(work->snapshot, node->binding.id);
    for (size_t i = 0; i < piece->patch->placement_count; i++) {
        const wbm_placement *copy = &piece->patch->placements[i];
        const wbm_furniture_tag tag = wbm_tag_unpack(copy->tag);
        if (tag.kind == WBM_NO_HEAD || (piece->left_out && piece->left_out[i])) continue;
        const wbm_style_head *style = wbm_head_style(node->style, tag.kind);
        wbm_signal_head head = {
            node->binding.junction,
            {node->members.items[tag.arm / 2].road->id, tag.arm % 2 ? WBM_DIRECTION_FORWARD : WBM_DIRECTION_BACKWARD},
            tag.turns,
            style->model,
            copy->transform};
        work->status =
            wbm_lanes_arm_signal(&work->lanes, node, tag.arm, tag.turns, work->time, &head.signal, work->error);
        if (work->status != WBM_OK) return false;
        head.lamp = lamp_of(style, head.signal);
        work->visit(work->user, &head);
    }
    return true;
}

size_t wbm_snapshot_signal_head_count(const wbm_snapshot *snapshot) { return snapshot->head_count; }

wbm_status wbm_snapshot_visit_signal_heads(const wbm_snapshot *snapshot, const wbm_area *area, double time,
                                           void (*visit)(void *user, const wbm_signal_head *head), void *user,
                                           wbm_error *error) {
    WBM_TRY(wbm_check_finite(time, "time", error));
    if (area && !(area->x0 <= area->x1 && area->z0 <= area->z1))
        return wbm_fail(error, WBM_ERROR_INVALID, "area", "must have x0 <= x1 and z0 <= z1");
    if (!snapshot->head_count) return WBM_OK;
    head_listing work = {snapshot, wbm_lane_world_of(snapshot), time, visit, user, WBM_OK, error};
    wbm_grid_visit(&snapshot->network.junctions, area ? *area : (wbm_area){-INFINITY, -INFINITY, INFINITY, INFINITY},
                   list_heads, &work);
    return work.status;
}
