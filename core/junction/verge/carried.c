/* A cycle track or a pavement that a ribbon carries is part of the junction's sheet, which is bare. This puts its lamps
 * and railings back, wherever no other road comes across. */
#include "junction/verge/verge.h"

/* Metres: the steps in which it looks for other roads, and how far it keeps from them. */
#define STEP 1.0
#define MARGIN 2.0

/* What stands at the outer edge goes with the rest of the verge, and what stands on a divider with that. */
static bool stands_on_carried(const wbm_layout *layout, const wbm_cross_section *own, int side, size_t strip,
                              double u) {
    const double outward = side ? 1 : -1;
    const wbm_uh *points = own->ground.points;
    return (u - points[layout->cars.edges[side]].u) * outward > 0 &&
           (u - points[layout->lanes.edges[side]].u) * outward < -WBM_AT_THE_EDGE &&
           !wbm_layout_divider(layout, own->strips.items[strip].first);
}

/* With all else marked as absent. False if nothing is left. */
static bool keep_carried(wbm_arena *arena, const wbm_layout *layout, int side, wbm_morph *morph) {
    bool has_any = false;
    for (wbm_cross_section *end = morph->ends; end < morph->ends + 2; end++) {
        *end = wbm_cross_section_copy(arena, end);
        for (size_t i = 0; i < end->shapes.count; i++) {
            wbm_shape *shape = &end->shapes.items[i];
            shape->absent |= !stands_on_carried(layout, end, side, shape->strip, wbm_line_middle(&shape->line));
            has_any |= !shape->absent;
        }
        for (size_t i = 0; i < end->repeats.count; i++) {
            wbm_placed_repeat *placed = &end->repeats.items[i];
            placed->absent |= !stands_on_carried(layout, end, side, placed->strip, placed->at.u);
            has_any |= !placed->absent;
        }
    }
    return has_any;
}

static bool is_clear(const wbm_node_plan *plan, const wbm_ribbon *ribbon, int side, double s) {
    for (size_t i = 0; i < plan->crossovers.count; i++) {
        const wbm_crossover *crossover = &plan->crossovers.items[i];
        if (crossover->host == ribbon && crossover->side == side &&
            wbm_range_holds(wbm_range_grown(crossover->range, crossover->flare + STEP), s))
            return false;
    }
    wbm_projection at = wbm_projection_at(ribbon, s, 0);
    at.offset = wbm_projection_edge(&at, side);
    return wbm_plan_nearest_other(plan, ribbon, wbm_projection_place(&at)).distance > MARGIN;
}

static void furnish(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const wbm_layout *layout, int side,
                    wbm_range range, wbm_builder *builder) {
    wbm_morph morph = *layout->zone->morph;
    if (layout->lanes.edges[side] == layout->cars.edges[side] || !keep_carried(plan->arena, layout, side, &morph))
        return;
    const size_t steps = (size_t)ceil(wbm_range_length(range) / STEP), first_place = builder->places.count;
    wbm_station *stations = wbm_arena_alloc(plan->arena, steps + 1, sizeof *stations);
    const wbm_sweep_end capped = {.capped = {0, SIZE_MAX}};
    wbm_sweep sweep = {
        &morph, stations, 0, {capped, capped}, .phasing = wbm_ribbon_phasing(ribbon, &plan->world->settings)};
    for (size_t i = 0; i <= steps; i++) {
        const double s = i < steps ? wbm_lerp(range.from, range.to, (double)i / (double)steps) : range.to;
        const bool goes_on = is_clear(plan, ribbon, side, s);
        if (goes_on) stations[sweep.count++] = wbm_ribbon_station(ribbon, layout, s);
        if (goes_on && i < steps) continue;
        if (sweep.count > 1) {
            wbm_sweep_run_shapes(builder, &sweep);
            wbm_sweep_run_repeats(builder, &sweep);
        }
        sweep.count = 0;
    }
    for (size_t i = first_place; i < builder->places.count; i++) builder->places.items[i].s = -1;
}

void wbm_furnish_carried_verges(const wbm_node_plan *plan, wbm_builder *builder) {
    for (size_t i = 0; plan->crossovers.count && i < 2 * plan->ribbon_count; i++) {
        const wbm_ribbon *ribbon = &plan->ribbons[i / 2];
        const wbm_slice *end = ribbon->slices.items + ribbon->slices.count - 1;
        for (const wbm_slice *first = ribbon->slices.items, *last = first; first < end; first = last) {
            while (last < end && last->layout == first->layout) last++;
            furnish(plan, ribbon, first->layout, (int)(i % 2), (wbm_range){first->s, last->s}, builder);
        }
    }
}
