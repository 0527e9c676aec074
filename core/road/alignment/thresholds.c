/* Where along a road its stretches change the thresholds of bridges and tunnels. */
#include "road/alignment/alignment.h"

#define DEFAULT_BRIDGE 6.0
#define DEFAULT_TUNNEL 15.0

size_t wbm_alignment_step_at(const wbm_alignment *alignment, double s) {
    return wbm_last_at_or_below(alignment->steps.items, alignment->steps.count, sizeof(wbm_threshold_step), s);
}

wbm_thresholds wbm_alignment_thresholds(const wbm_alignment *alignment, double s) {
    return alignment->steps.items[wbm_alignment_step_at(alignment, s)].thresholds;
}

static void overlay(const wbm_alignment *alignment, const wbm_stretch_desc *stretch, double from, double to) {
    wbm_threshold_step *step = &alignment->steps.items[wbm_alignment_step_at(alignment, from)];
    for (; step < alignment->steps.items + alignment->steps.count && step->from < to; step++) {
        step->thresholds = (wbm_thresholds){wbm_or(stretch->bridge, step->thresholds.bridge),
                                            wbm_or(stretch->tunnel, step->thresholds.tunnel)};
    }
}

void wbm_alignment_lay_thresholds(wbm_alignment *alignment) {
    const wbm_road_desc *desc = &alignment->spec->desc;
    const wbm_thresholds usual = {wbm_or(desc->bridge, DEFAULT_BRIDGE), wbm_or(desc->tunnel, DEFAULT_TUNNEL)};
    const double length = alignment->path.length;
    WBM_APPEND(&alignment->arena, &alignment->steps, (wbm_threshold_step){0, usual});
    for (size_t i = 0; i < 2 * desc->stretch_count; i++) {
        const wbm_stretch_desc *stretch = &desc->stretches[i / 2];
        if (!stretch->bridge.set && !stretch->tunnel.set) continue;
        const wbm_range range = wbm_alignment_stretch(alignment, stretch);
        const double s = wbm_alignment_wrap(alignment, i % 2 ? range.to : range.from);
        WBM_APPEND(&alignment->arena, &alignment->steps, (wbm_threshold_step){s, usual});
    }
    wbm_sort(alignment->steps.items, alignment->steps.count, sizeof(wbm_threshold_step), wbm_compare_doubles);
    for (const wbm_stretch_desc *stretch = desc->stretches; stretch < desc->stretches + desc->stretch_count;
         stretch++) {
        if (!stretch->bridge.set && !stretch->tunnel.set) continue;
        const wbm_range range = wbm_alignment_stretch(alignment, stretch);
        overlay(alignment, stretch, range.from, range.to);
        overlay(alignment, stretch, 0, range.to - length);
    }
}
