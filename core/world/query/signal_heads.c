/* Lists the signal heads. They stand in their junctions' pieces, which never change with the time: each head's tag says
 * whose signal it shows, and the lanes' plan says what that is now. */
#include "junction/style/furniture.h"
#include "world/land/sites.h"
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

static wbm_status list_heads(const head_listing *work, const wbm_road_node *node, const wbm_bound_piece *piece) {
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
        WBM_TRY(wbm_lanes_arm_signal(&work->lanes, node, tag.arm, tag.turns, work->time, &head.signal, work->error));
        head.lamp = lamp_of(style, head.signal);
        work->visit(work->user, &head);
    }
    return WBM_OK;
}

static wbm_status list_junction(const head_listing *work, const wbm_planned_node *planned) {
    const wbm_road_node *node = wbm_network_node(&work->snapshot->network, planned);
    if (!node) return wbm_fail_memory(work->error);
    if (!node->binding.patch_key) return WBM_OK;
    const wbm_placed_works *placed = NULL;
    WBM_TRY(wbm_placed_works_of(work->snapshot, &node->binding, &placed, work->error));
    const wbm_status status = list_heads(work, node, placed->piece);
    wbm_drop(placed);
    return status;
}

static bool visit_junction(void *user, void *node) {
    head_listing *work = user;
    if (wbm_node_has_signals(node)) work->status = list_junction(work, node);
    return work->status == WBM_OK;
}

bool wbm_snapshot_has_signals(const wbm_snapshot *snapshot) { return snapshot->network.signal_count > 0; }

wbm_status wbm_snapshot_visit_signal_heads(const wbm_snapshot *snapshot, const wbm_area *area, double time,
                                           void (*visit)(void *user, const wbm_signal_head *head), void *user,
                                           wbm_error *error) {
    WBM_TRY(wbm_check_finite(time, "time", error));
    if (area && !(area->x0 <= area->x1 && area->z0 <= area->z1))
        return wbm_fail(error, WBM_ERROR_INVALID, "area", "must have x0 <= x1 and z0 <= z1");
    if (!wbm_snapshot_has_signals(snapshot)) return WBM_OK;
    head_listing work = {snapshot, wbm_lane_world_of(snapshot), time, visit, user, WBM_OK, error};
    wbm_grid_visit(&snapshot->network.junctions, area ? *area : (wbm_area){-INFINITY, -INFINITY, INFINITY, INFINITY},
                   visit_junction, &work);
    return work.status;
}

wbm_status wbm_snapshot_visit_piece_signal_heads(const wbm_snapshot *snapshot, const wbm_piece *piece, double time,
                                                 void (*visit)(void *user, const wbm_signal_head *head), void *user,
                                                 wbm_error *error) {
    WBM_TRY(wbm_check_finite(time, "time", error));
    const wbm_bound_piece *bound = wbm_bound_piece_of(piece);
    const wbm_planned_node *planned =
        bound->patch && piece->junction.id ? wbm_table_get(&snapshot->network.identities, piece->junction.id) : NULL;
    if (!planned || !wbm_node_has_signals(planned)) return WBM_OK;
    const wbm_road_node *node = wbm_network_node(&snapshot->network, planned);
    if (!node) return wbm_fail_memory(error);
    if (node->binding.patch_key != bound->binding.patch_key)
        return wbm_fail(error, WBM_ERROR_STALE, "piece", "is of a junction that has changed");
    return list_heads(&(head_listing){snapshot, wbm_lane_world_of(snapshot), time, visit, user, WBM_OK, error}, node,
                      bound);
}
