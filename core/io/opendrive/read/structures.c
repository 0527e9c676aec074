/* Turns a file's bridges and tunnels into stretches with low thresholds.
 *
 * A junction is built as one whole, by the thresholds at the end of its major arm. Which arm that is, only the world
 * knows. So all arms end with their junction's: it is a bridge or a tunnel if any of its connecting roads is, or if
 * each of its arms is one right up to it. */
#include "geometry/range.h"
#include "io/opendrive/read/layout.h"
#include "io/unmapped_bridge.h"

/* Metres of fill or of cut from which a listed bridge or tunnel is built. With less, the road lies on the land. */
#define LEAST_DEPTH 1.0
/* Metres at the end of an arm that are its junction's. A junction takes more of each arm than that. */
#define ARM_END 0.3

static bool reaches(const wbm_xodr_laid *road, const wbm_xodr_structure *structure, int end) {
    return end ? structure->s + structure->length > road->own->length - ARM_END : structure->s < ARM_END;
}

static void count_at_end(wbm_xodr_laid *road, int end) {
    wbm_xodr_end *set = wbm_xodr_set_of(&road->ends[end]);
    bool has[2] = {false, false};
    for (size_t i = 0; i < road->own->structures.count; i++) {
        const wbm_xodr_structure *own = &road->own->structures.items[i];
        has[own->is_tunnel] |= road->connects || reaches(road, own, end);
    }
    for (int is_tunnel = 0; is_tunnel < 2; is_tunnel++) {
        set->structures[is_tunnel].has_connecting_road |= road->connects && has[is_tunnel];
        set->structures[is_tunnel].lacks_an_arm |= !road->connects && !has[is_tunnel];
    }
    set->has_arms |= !road->connects;
}

static bool is_in(const wbm_xodr_end *set, bool is_tunnel) {
    return set->structures[is_tunnel].has_connecting_road ||
           (set->has_arms && !set->structures[is_tunnel].lacks_an_arm);
}

static void add_stretch(const wbm_xodr_layer *work, wbm_xodr_laid *road, wbm_range range, bool is_tunnel) {
    if (range.to - range.from < ARM_END / 2) return;
    /* The world's `s` is known only roughly, so one that runs to the end is given some more. */
    const double past_the_end = range.to >= road->own->length ? ARM_END : 0;
    WBM_APPEND(work->arena, &road->stretches,
               (wbm_stretch_desc){wbm_xodr_s_of(road, range.from), wbm_xodr_s_of(road, range.to) + past_the_end,
                                  .bridge = {!is_tunnel, LEAST_DEPTH}, .tunnel = {is_tunnel, LEAST_DEPTH}});
}

static void add_structures(const wbm_xodr_layer *work, wbm_xodr_laid *road, bool is_tunnel) {
    const double length = road->own->length;
    double reach[2] = {0, length}; /* Of one that runs up to each end. */
    bool lacks[2];                 /* What its junction is in. */
    for (int end = 0; end < 2; end++) {
        const wbm_xodr_end *set = wbm_xodr_set_of(&road->ends[end]);
        lacks[end] = wbm_xodr_is_junction(set) && is_in(set, is_tunnel);
        if (wbm_xodr_is_junction(set) && !lacks[end]) reach[end] += end ? -ARM_END : ARM_END;
    }
    for (size_t i = 0; i < road->own->structures.count; i++) {
        const wbm_xodr_structure *own = &road->own->structures.items[i];
        if (own->is_tunnel != is_tunnel) continue;
        double ends[2] = {own->s, own->s + own->length};
        for (int end = 0; end < 2; end++) {
            if (!reaches(road, own, end)) continue;
            ends[end] = reach[end];
            lacks[end] = false;
        }
        add_stretch(work, road, (wbm_range){wbm_max(ends[0], 0), wbm_min(ends[1], length)}, is_tunnel);
    }
    for (int end = 0; end < 2 && !road->connects; end++) {
        if (lacks[end])
            add_stretch(work, road, end ? (wbm_range){length - ARM_END, length} : (wbm_range){0, ARM_END}, is_tunnel);
    }
}

void wbm_xodr_add_structures(wbm_xodr_layer *work) {
    const size_t count = work->layout->shown.road_count;
    for (size_t i = 0; i < 2 * count; i++) count_at_end(work->built[i / 2], (int)(i % 2));
    for (size_t i = 0; i < count; i++) {
        work->built[i]->desc.bridge = (wbm_optional)WBM_SOME(WBM_UNMAPPED_BRIDGE);
        for (int is_tunnel = 0; is_tunnel < 2; is_tunnel++) add_structures(work, work->built[i], is_tunnel);
    }
}
