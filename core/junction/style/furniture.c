/* Stands a junction's signs: beside each crossing and each stop line, and on the noses of each splitter island. */
#include "junction/style/posts.h"

/* Metres: an island whose two signs would be nearer to each other has one. */
#define SHORTEST_SIGNED_ISLAND 2.5
/* Metres by which a stop line's sign stands back, so as not to hide a crossing's. */
#define BEFORE_CROSSING_SIGN 3.0

static wbm_model sign_of(const wbm_approach *arm, wbm_style_sign sign) {
    return wbm_style_sign_for(sign, arm->ground->plan->world->settings.drive_on);
}

/* May be null. */
static wbm_model crossing_sign_of(const wbm_approach *arm) {
    if (!wbm_approach_rules(arm)->has_crossing) return (wbm_model){0};
    return sign_of(arm, wbm_crossing_style(arm->ground->plan->node)->sign);
}

/* It faces the traffic that arrives, or else that which leaves. */
static void stand(const wbm_approach *arm, wbm_model sign, wbm_post post, bool for_arrivals) {
    if (!post.transect) return;
    wbm_place_furniture(arm, sign, wbm_upright_at(post.foot, wbm_xz_scale(post.outward, for_arrivals ? 1 : -1)),
                        WBM_NO_HEAD, 0);
}

static void sign_crossing(const wbm_approach *arm) {
    const wbm_model sign = crossing_sign_of(arm);
    if (!sign.id) return;
    const wbm_transect *transect = wbm_transect_at(arm->ground, arm->ribbon, wbm_crossing_edge(arm));
    const size_t arriving = wbm_car_lane_offsets(arm, transect, true).count;
    /* On a one-way road both face the same way. */
    const bool has_exit =
        wbm_car_lane_offsets(&(wbm_approach){arm->ground, arm->ribbon, !arm->end}, transect, true).count;
    const int kerb = wbm_kerb_side(arm);
    for (int is_far = 0; is_far < 2; is_far++) {
        const wbm_post post = wbm_find_post(arm, wbm_crossing_edge(arm), kerb != is_far);
        stand(arm, sign, post, is_far ? !has_exit : arriving > 0);
        if (!post.transect && (arriving || has_exit)) wbm_note_no_post(arm, wbm_crossing_edge(arm));
    }
}

static void sign_stop_line(const wbm_approach *arm) {
    const wbm_arm_rules *rules = wbm_approach_rules(arm);
    if (!rules->has_stop_line) return;
    const wbm_model sign = sign_of(arm, wbm_approach_style(arm->ground->plan->node, rules->control)->sign);
    if (!sign.id) return;
    const double back = crossing_sign_of(arm).id ? BEFORE_CROSSING_SIGN : 0,
                 stop = rules->stop + (arm->end ? back : -back);
    wbm_post post = wbm_find_post(arm, stop, wbm_kerb_side(arm));
    if (!post.transect) post = wbm_find_post(arm, stop, !wbm_kerb_side(arm));
    stand(arm, sign, post, true);
    /* A path has no signs. */
    if (!post.transect && wbm_car_lane_offsets(arm, wbm_transect_at(arm->ground, arm->ribbon, rules->stop), true).count)
        wbm_note_no_post(arm, rules->stop);
}

static void sign_island(const wbm_approach *arm) {
    const wbm_arm_rules *rules = wbm_approach_rules(arm);
    const wbm_model sign = sign_of(arm, arm->ground->plan->node->style->desc.island.sign);
    if (!sign.id || rules->splitter.to <= rules->splitter.from) return;
    const double tail = wbm_range_end(rules->splitter, arm->end), nose = wbm_range_end(rules->splitter, !arm->end);
    const wbm_post outer = wbm_find_island_post(arm, tail, nose);
    if (!outer.transect) return;
    const wbm_post inner = wbm_find_island_post(arm, nose, outer.transect->s);
    stand(arm, sign, outer, true);
    if (inner.transect && fabs(inner.transect->s - outer.transect->s) >= SHORTEST_SIGNED_ISLAND)
        stand(arm, sign, inner, false);
}

void wbm_junction_furnish(wbm_junction_ground *ground) {
    const wbm_node_plan *plan = ground->plan;
    if (!plan->node->style || plan->node->kind != WBM_NODE_JUNCTION) return;
    if (plan->node->control == WBM_JUNCTION_SIGNALS) wbm_place_signals(ground);
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
        const wbm_approach arm = {ground, &plan->ribbons[i / 2], (int)(i % 2)};
        if (!arm.ribbon->member->has_arm[arm.end]) continue;
        sign_crossing(&arm);
        sign_stop_line(&arm);
        sign_island(&arm);
    }
}
