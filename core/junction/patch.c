#include "junction/patch.h"

#include "base/hash.h"
#include "junction/ownership.h"
#include "junction/style/style.h"
#include "network/rules/rules.h"
#include "road/alignment/clearings.h"

static void add_to_palette(wbm_arena *arena, wbm_palette *palette, const wbm_profile *profile, size_t *capacity) {
    for (size_t i = 0; i < palette->count; i++) {
        if (palette->profiles[i] == profile) return;
    }
    if (palette->count == *capacity)
        wbm_arena_grow(arena, (void *)&palette->profiles, capacity, palette->count + 1, sizeof(void *));
    ((const wbm_profile **)palette->profiles)[palette->count++] = profile;
}

static wbm_palette palette_of(const wbm_node_plan *plan) {
    wbm_palette palette = {0};
    size_t capacity = 0;
    for (const wbm_ribbon *ribbon = plan->ribbons; ribbon < plan->ribbons + plan->ribbon_count; ribbon++) {
        for (const wbm_slice *slice = ribbon->slices.items; slice < ribbon->slices.items + ribbon->slices.count;
             slice++) {
            const wbm_palette own = slice->layout->zone->palette;
            for (size_t i = 0; i < own.count; i++)
                add_to_palette(&plan->node->arena, &palette, own.profiles[i], &capacity);
        }
        if (ribbon->member->flare.width > 0)
            add_to_palette(&plan->node->arena, &palette, plan->node->style->island, &capacity);
    }
    if (plan->node->style) add_to_palette(&plan->node->arena, &palette, plan->node->style->profile, &capacity);
    return palette;
}

wbm_patch_binding wbm_junction_binding(const wbm_node_plan *plan) {
    const wbm_ribbon *major = plan->ranked[0];
    const wbm_range claim = major->member->claim;
    wbm_patch_binding binding = {.palette = palette_of(plan),
                                 .style = wbm_alignment_style(major->alignment, (claim.from + claim.to) / 2)};
    wbm_road *members = WBM_ARENA_NEW(&plan->node->arena, wbm_road, plan->ribbon_count);
    for (size_t i = 0; i < plan->ribbon_count; i++) members[i] = plan->ribbons[i].member->road->id;
    binding.members = members;
    binding.member_count = plan->ribbon_count;
    if (plan->host) binding.road = plan->host->member->road->id;
    return binding;
}

uint64_t wbm_junction_key(const wbm_node_plan *plan) {
    const wbm_road_node *node = plan->node;
    const wbm_world_desc *settings = &plan->world->settings;
    uint64_t key = wbm_rules_hash(wbm_hash_u64(settings->seed, settings->drive_on), node);
    if (node->style) key = wbm_hash_u64(wbm_hash_u64(key, node->style->key), node->control);
    for (const wbm_ribbon *ribbon = plan->ribbons; ribbon < plan->ribbons + plan->ribbon_count; ribbon++) {
        const wbm_range ranges[3] = {ribbon->member->claim, ribbon->member->range, wbm_ribbon_middle(ribbon)};
        key = wbm_hash_bytes(wbm_hash_u64(key, ribbon->alignment->key + ribbon->alignment->structures), ranges,
                             sizeof ranges);
        key = wbm_hash_line_gaps(wbm_ribbon_hash_heights(key, ribbon), ribbon->alignment, ribbon->member->range);
    }
    return key;
}

wbm_builder wbm_junction_builder_make(const wbm_node_plan *plan) {
    const wbm_alignment *major = plan->ranked[0]->alignment;
    const wbm_range claim = plan->ranked[0]->member->claim;
    const wbm_thresholds thresholds =
        wbm_alignment_thresholds(major, wbm_alignment_wrap(major, (claim.from + claim.to) / 2));
    wbm_builder builder = wbm_builder_make(plan->arena, plan->node->binding.palette, plan->node->position);
    builder.bridge = thresholds.bridge;
    builder.tunnel = thresholds.tunnel;
    wbm_list_spans(plan, &builder);
    return builder;
}

wbm_area wbm_junction_area(const wbm_node_plan *plan) {
    wbm_area area = wbm_area_of(WBM_NO_BOUNDS);
    for (const wbm_ribbon *ribbon = plan->ribbons; ribbon < plan->ribbons + plan->ribbon_count; ribbon++) {
        for (const wbm_slice *slice = ribbon->slices.items; slice < ribbon->slices.items + ribbon->slices.count;
             slice++) {
            const wbm_reach reach = slice->layout->zone->morph->reach;
            const double radius =
                wbm_max(reach.side[0], reach.side[1]) + ribbon->member->flare.width + WBM_SLICE_SPACING;
            area = wbm_area_union(area, wbm_area_around(wbm_xz_of(slice->station.frame.centre), radius));
        }
    }
    return area;
}
