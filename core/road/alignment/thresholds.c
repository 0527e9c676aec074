/* Where along a road its stretches change the thresholds and the style of its structures.
 *
 * Both are step functions of `s`, with a step at each end of each such stretch. The stretches are laid over the road's
 * own keys in the order of their list, key by key, so later ones win. */
#include "road/alignment/alignment.h"

#define DEFAULT_BRIDGE 6.0
#define DEFAULT_TUNNEL 15.0

size_t wbm_alignment_step_at(const wbm_alignment *alignment, double s) {
    return wbm_last_at_or_below(alignment->steps.items, alignment->steps.count, sizeof(wbm_threshold_step), s);
}

wbm_thresholds wbm_alignment_thresholds(const wbm_alignment *alignment, double s) {
    return alignment->steps.items[wbm_alignment_step_at(alignment, s)].thresholds;
}

const wbm_road_style *wbm_alignment_style(const wbm_alignment *alignment, double s) {
    return alignment->steps.items[wbm_alignment_step_at(alignment, wbm_alignment_wrap(alignment, s))].style;
}

static bool makes_steps(const wbm_stretch_desc *stretch) {
    return stretch->bridge.set || stretch->tunnel.set || stretch->style;
}

/* `keys` has those of each step's style so far, or NULL where no stretch has given any. */
static void overlay(wbm_alignment *alignment, wbm_road_style_desc **keys, const wbm_stretch_desc *stretch,
                    wbm_range range) {
    wbm_threshold_step *steps = alignment->steps.items;
    const wbm_road_style_desc *own = alignment->spec->desc.style;
    for (size_t i = wbm_alignment_step_at(alignment, range.from);
         i < alignment->steps.count && steps[i].from < range.to; i++) {
        steps[i].thresholds = (wbm_thresholds){wbm_or(stretch->bridge, steps[i].thresholds.bridge),
                                               wbm_or(stretch->tunnel, steps[i].thresholds.tunnel)};
        if (!stretch->style) continue;
        if (!keys[i]) {
            keys[i] = WBM_ARENA_NEW(wbm_arena_scratch(&alignment->arena), wbm_road_style_desc, 1);
            if (own) *keys[i] = *own;
        }
        wbm_road_style_overlay(keys[i], stretch->style);
    }
}

static void make_styles(wbm_alignment *alignment, wbm_road_style_desc *const *keys) {
    const wbm_road_spec *spec = alignment->spec;
    for (size_t i = 0; i < alignment->steps.count; i++) {
        const wbm_road_style **style = &alignment->steps.items[i].style;
        if (keys[i]) {
            /* The spec has checked every key, so only memory can fail. */
            const wbm_status status = wbm_road_style_create(spec->desc.profile->registry, keys[i], style, NULL);
            wbm_arena_require(&alignment->arena, status == WBM_OK);
        } else if (spec->desc.style) {
            *style = wbm_hold(spec->styles.items[0]);
        }
    }
}

void wbm_alignment_lay_thresholds(wbm_alignment *alignment) {
    const wbm_road_desc *desc = &alignment->spec->desc;
    const wbm_thresholds usual = {wbm_or(desc->bridge, DEFAULT_BRIDGE), wbm_or(desc->tunnel, DEFAULT_TUNNEL)};
    const double length = alignment->path.length;
    WBM_APPEND(&alignment->arena, &alignment->steps, (wbm_threshold_step){0, usual});
    for (size_t i = 0; i < 2 * desc->stretch_count; i++) {
        const wbm_stretch_desc *stretch = &desc->stretches[i / 2];
        if (!makes_steps(stretch)) continue;
        const wbm_range range = wbm_alignment_stretch(alignment, stretch);
        const double s = wbm_alignment_wrap(alignment, i % 2 ? range.to : range.from);
        /* One that runs to the end holds there too, where a junction may ask. */
        if (s < length) WBM_APPEND(&alignment->arena, &alignment->steps, (wbm_threshold_step){s, usual});
    }
    wbm_sort(alignment->steps.items, alignment->steps.count, sizeof(wbm_threshold_step), wbm_compare_doubles);
    wbm_road_style_desc **keys =
        WBM_ARENA_NEW(wbm_arena_scratch(&alignment->arena), wbm_road_style_desc *, alignment->steps.count);
    for (const wbm_stretch_desc *stretch = desc->stretches; stretch < desc->stretches + desc->stretch_count;
         stretch++) {
        if (!makes_steps(stretch)) continue;
        const wbm_range range = wbm_alignment_stretch(alignment, stretch);
        overlay(alignment, keys, stretch, range);
        overlay(alignment, keys, stretch, (wbm_range){0, range.to - length});
    }
    make_styles(alignment, keys);
}
