/* A road that runs out before it has parted from another ends within their junction. It ends open all the same. */
#include "junction/verge/verge.h"

/* Metres: an end that lies no further than this and another road's width from where the two meet has only overshot
 * that road, whose verge goes on round it. */
#define OVERSHOOT 4.0
/* Metres: a sample this near to the end's line stands on it. */
#define ON_THE_END 0.1

static bool is_open_end(const wbm_node_plan *plan, const wbm_ribbon *ribbon, int end) {
    if (ribbon->member->has_arm[end] || !wbm_member_leads_away(plan->node, (size_t)(ribbon - plan->ribbons), end))
        return false;
    const double s = ribbon->slices.items[ribbon->inner[end]].s;
    for (size_t i = 0; i < 2 * ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i / 2];
        const size_t own = i % 2;
        if (&plan->ribbons[tie->members[own]] != ribbon) continue;
        const wbm_projection there = wbm_projection_at(&plan->ribbons[tie->members[!own]], tie->s[!own], 0);
        if (fabs(s - tie->s[own]) < wbm_projection_edge(&there, 1) - wbm_projection_edge(&there, 0) + OVERSHOOT)
            return false;
    }
    return true;
}

void wbm_verge_open_dead_ends(const wbm_node_plan *plan, const wbm_verge_samples *samples) {
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
        const wbm_ribbon *ribbon = &plan->ribbons[i / 2];
        if (!is_open_end(plan, ribbon, (int)(i % 2))) continue;
        const wbm_xz *edges = ribbon->slices.items[ribbon->inner[i % 2]].edges;
        for (wbm_verge_sample *sample = samples->items; sample < samples->items + samples->count; sample++) {
            const wbm_xz place = wbm_xz_of(sample->position);
            if (!sample->ring && wbm_xz_distance(place, wbm_nearest_on_segment(edges[0], edges[1], place)) < ON_THE_END)
                sample->share = 0;
        }
    }
}

void wbm_list_open_ends(const wbm_node_plan *plan, wbm_builder *builder) {
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
        const wbm_ribbon *ribbon = &plan->ribbons[i / 2];
        if (!is_open_end(plan, ribbon, (int)(i % 2))) continue;
        const wbm_slice *slice = &ribbon->slices.items[ribbon->inner[i % 2]];
        const double height = slice->station.frame.centre.y;
        WBM_APPEND(builder->arena, &builder->open_ends,
                   (wbm_rim_edge){wbm_xz_at(slice->edges[0], height), wbm_xz_at(slice->edges[1], height)});
    }
}
