/* A road that runs out before it has parted from another ends within their junction. It ends open all the same. */
#include "network/verge.h"

/* Metres: an end that lies no further than this and another road's width from where the two meet has only overshot
 * that road, whose verge goes on round it. */
#define OVERSHOOT 4.0
/* Metres: a post this near to the end's line stands on it. */
#define ON_THE_END 0.1

static bool is_open_end(const wbm_junction_work *work, const wbm_ribbon *ribbon, int end) {
    if (ribbon->member->has_arm[end] || !wbm_member_leads_away(work->meeting, (size_t)(ribbon - work->ribbons), end))
        return false;
    const double s = ribbon->rungs.items[ribbon->inner[end]].s;
    for (size_t i = 0; i < 2 * ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i / 2];
        const size_t own = i % 2;
        if (&work->ribbons[tie->members[own]] != ribbon) continue;
        const wbm_footing there = wbm_footing_at(&work->ribbons[tie->members[!own]], tie->s[!own], 0);
        if (fabs(s - tie->s[own]) < wbm_footing_edge(&there, 1) - wbm_footing_edge(&there, 0) + OVERSHOOT) return false;
    }
    return true;
}

void wbm_verge_open_dead_ends(const wbm_junction_work *work, const wbm_posts *posts) {
    for (size_t i = 0; i < 2 * work->ribbon_count; i++) {
        const wbm_ribbon *ribbon = &work->ribbons[i / 2];
        if (!is_open_end(work, ribbon, (int)(i % 2))) continue;
        const wbm_xz *edges = ribbon->rungs.items[ribbon->inner[i % 2]].edges;
        for (wbm_post *post = posts->items; post < posts->items + posts->count; post++) {
            const wbm_xz place = wbm_xz_of(post->position);
            if (!post->ring && wbm_xz_distance(place, wbm_nearest_on_segment(edges[0], edges[1], place)) < ON_THE_END)
                post->share = 0;
        }
    }
}

void wbm_list_open_ends(const wbm_junction_work *work, wbm_builder *builder) {
    for (size_t i = 0; i < 2 * work->ribbon_count; i++) {
        const wbm_ribbon *ribbon = &work->ribbons[i / 2];
        if (!is_open_end(work, ribbon, (int)(i % 2))) continue;
        const wbm_rung *rung = &ribbon->rungs.items[ribbon->inner[i % 2]];
        const double height = rung->station.frame.centre.y;
        WBM_APPEND(builder->arena, &builder->open_ends,
                   (wbm_rim_edge){wbm_xz_at(rung->edges[0], height), wbm_xz_at(rung->edges[1], height)});
    }
}
