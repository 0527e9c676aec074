/* The styles of a road and of its stretches, as its spec keeps them. */
#include "base/error.h"
#include "road/alignment/spec/spec.h"
#include "road/section/profile.h"

/* Has `*desc` point into the copy. */
static wbm_status take_style(wbm_road_spec *spec, const wbm_road_style_desc **desc, wbm_error *error) {
    if (!*desc) return WBM_OK;
    WBM_ARENA_RESERVE(&spec->arena, &spec->styles, 1);
    const wbm_road_style **style = &spec->styles.items[spec->styles.count];
    WBM_TRY(wbm_within(wbm_road_style_create(spec->desc.profile->registry, *desc, style, error), error, "style",
                       WBM_NO_INDEX));
    spec->styles.count++;
    *desc = &(*style)->desc;
    return WBM_OK;
}

wbm_status wbm_spec_take_styles(wbm_road_spec *spec, wbm_stretch_desc *stretches, wbm_error *error) {
    WBM_TRY(take_style(spec, &spec->desc.style, error));
    for (size_t i = 0; i < spec->desc.stretch_count; i++)
        WBM_TRY(wbm_within(take_style(spec, &stretches[i].style, error), error, "stretches", i));
    return WBM_OK;
}

void wbm_spec_drop_styles(wbm_road_spec *spec) {
    for (size_t i = 0; i < spec->styles.count; i++) wbm_drop(spec->styles.items[i]);
}
