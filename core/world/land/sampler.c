/* The ground that roads follow: its natural heights, and the least heights at which they clear its water. */
#include "base/error.h"
#include "base/hash.h"
#include "world/land/land.h"
#include "world/snapshot.h"

#include <string.h>

enum { SAMPLE_BATCH = 512 };

double wbm_land_deck_depth(const wbm_land_plan *plan, const wbm_road_spec *spec) {
    if (!plan->terrain) return 0;
    const bool has_own = spec && spec->desc.style && spec->desc.style->bridge.deck_count;
    double depth = has_own ? 0 : -plan->terrain->design->bridge.deck.lowest;
    for (size_t i = 0; spec && i < spec->styles.count; i++) depth = wbm_max(depth, spec->styles.items[i]->deck_depth);
    return depth;
}

uint64_t wbm_land_sampler_key(const wbm_land_plan *plan) {
    double level = 0;
    const bool is_level = !plan->terrain || (wbm_field_is_constant(plan->terrain->height, &level) && level == 0);
    const bool has_level_water = plan->waters.by_id.count > wbm_channel_count(&plan->rivers);
    return is_level ? has_level_water : wbm_field_hash(plan->terrain->height);
}

static wbm_status sample_batch(const wbm_land_plan *plan, const wbm_xz *places, size_t count, double *heights,
                               uint64_t *local_key, wbm_error *error) {
    float own[SAMPLE_BATCH], natural[SAMPLE_BATCH];
    WBM_TRY(wbm_terrain_heights(plan->terrain, places, count, own, error));
    memcpy(natural, own, count * sizeof *own);
    WBM_TRY(wbm_apply_landforms(plan->terrain, &plan->landforms, NULL, places, count, natural, error));
    for (size_t i = 0; i < count; i++) {
        heights[i] = natural[i];
        if (local_key && natural[i] != own[i]) *local_key = wbm_hash_vec3(*local_key, wbm_xz_at(places[i], natural[i]));
    }
    return WBM_OK;
}

wbm_status wbm_land_sample(const wbm_land_plan *plan, double deck_depth, const wbm_xz *places, size_t count,
                           double *heights, double *floors, uint64_t *local_key, wbm_error *error) {
    for (size_t i = 0; !plan->terrain && i < count; i++) heights[i] = 0;
    for (size_t first = 0; plan->terrain && first < count; first += SAMPLE_BATCH) {
        const size_t size = count - first < SAMPLE_BATCH ? count - first : SAMPLE_BATCH;
        WBM_TRY(sample_batch(plan, places + first, size, heights + first, local_key, error));
    }
    WBM_TRY(wbm_still_water_levels(&plan->waters, places, count, floors, error));
    for (size_t i = 0; i < count && plan->waters.by_id.count; i++)
        floors[i] = heights[i] < floors[i] ? floors[i] + (WBM_FREEBOARD + deck_depth) : -INFINITY;
    for (size_t first = 0; wbm_channel_count(&plan->rivers) && first < count; first += WBM_PLOT_BATCH) {
        const size_t size = count - first < WBM_PLOT_BATCH ? count - first : WBM_PLOT_BATCH;
        wbm_channel_point rivers[WBM_PLOT_BATCH];
        wbm_channels_find(&plan->waters, places + first, size, rivers);
        for (size_t i = 0; i < size; i++) {
            if (rivers[i].edge >= 0) continue;
            floors[first + i] = wbm_max(floors[first + i], wbm_river_floor(&rivers[i], WBM_FREEBOARD + deck_depth));
        }
    }
    return WBM_OK;
}
