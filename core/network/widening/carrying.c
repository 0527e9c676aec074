/* Gives a ribbon layouts whose carriageway reaches further out.
 *
 * The junction's sheet has one height at each place, so each kerb within it must be a divider with some width. A kerb
 * that is drawn as part of a track's own section is made one: it becomes a strip, and leans back a little. It stands up
 * again over each collar, so that the ribbon still ends on its arms' own rings. */
#include "network/widening/carrying.h"

#include "road/section/kerb_strips.h"

/* Where in a ribbon a layout lies: from its first ring, in between, or up to its last ring. */
typedef enum ribbon_part { FIRST_COLLAR, BODY, LAST_COLLAR } ribbon_part;

/* A collar's layout goes on for one step into the middle, since a mouth must have its ring's. */
static ribbon_part part_of(const wbm_ribbon *ribbon, size_t slice) {
    if (ribbon->member->has_arm[0] && slice <= ribbon->inner[0]) return FIRST_COLLAR;
    return ribbon->member->has_arm[1] && slice + 1 >= ribbon->inner[1] ? LAST_COLLAR : BODY;
}

static const wbm_zone *with_kerb_strips(wbm_arena *arena, const wbm_ribbon *ribbon, const wbm_layout *layout,
                                        ribbon_part part) {
    wbm_zone *zone = wbm_arena_copy(arena, layout->zone, 1, sizeof *zone);
    wbm_morph *morph = WBM_ARENA_NEW(arena, wbm_morph, 1);
    const bool is_battered[2] = {part != FIRST_COLLAR, part != LAST_COLLAR};
    for (int end = 0; end < 2; end++)
        morph->ends[end] =
            wbm_with_kerb_strips(arena, zone->morph->ends, layout->cars, layout->lanes, is_battered[end]);
    morph->is_steady = part == BODY;
    morph->hash = morph->ends->hash + part;
    wbm_morph_measure(morph);
    const wbm_slice *collar = &ribbon->slices.items[part == LAST_COLLAR ? ribbon->inner[1] : 0];
    zone->morph = morph;
    zone->start = collar[0].s - layout->lap;
    zone->end = collar[1].s - layout->lap;
    zone->slopes[0] = zone->slopes[1] = 0;
    return zone;
}

static wbm_layout widened(wbm_arena *arena, const wbm_ribbon *ribbon, size_t slice, const unsigned uses[2]) {
    wbm_layout made = *ribbon->slices.items[slice].layout;
    const wbm_morph *morph = made.zone->morph;
    for (int side = 0; side < 2; side++)
        made.lanes.edges[side] = wbm_carriageway_reach(morph, made.cars, side, uses[side]);
    const bool has_body = ribbon->inner[1] > ribbon->inner[0] + 1;
    if (morph->is_steady && has_body && wbm_has_step_beside_cars(arena, morph, made.lanes))
        made.zone = with_kerb_strips(arena, ribbon, &made, part_of(ribbon, slice));
    made.dividers = wbm_dividers_of(arena, made.zone->morph, made.lanes);
    return made;
}

static bool starts_layout(const wbm_ribbon *ribbon, size_t slice) {
    return slice == 0 || ribbon->slices.items[slice].layout != ribbon->slices.items[slice - 1].layout;
}

bool wbm_ribbon_can_carry(wbm_arena *arena, const wbm_ribbon *ribbon, int side, unsigned uses) {
    for (size_t i = 0; i < ribbon->slices.count; i++) {
        if (!starts_layout(ribbon, i)) continue;
        const wbm_layout wide = widened(arena, ribbon, i, (unsigned[]){side ? 0 : uses, side ? uses : 0});
        if (wide.lanes.edges[side] == wide.cars.edges[side] ||
            wbm_has_step_beside_cars(arena, wide.zone->morph, wide.lanes))
            return false;
    }
    return true;
}

void wbm_ribbon_carry(wbm_arena *arena, wbm_ribbon *ribbon, const unsigned uses[2]) {
    wbm_slice *slices = WBM_ARENA_NEW(arena, wbm_slice, ribbon->slices.count);
    for (size_t i = 0; i < ribbon->slices.count; i++) {
        const wbm_slice *old = &ribbon->slices.items[i];
        slices[i] = (wbm_slice){old->s, starts_layout(ribbon, i) ? NULL : slices[i - 1].layout};
        if (slices[i].layout &&
            (slices[i].layout->zone == old->layout->zone || part_of(ribbon, i) == part_of(ribbon, i - 1)))
            continue;
        const wbm_layout wide = widened(arena, ribbon, i, uses);
        slices[i].layout = wbm_arena_copy(arena, &wide, 1, sizeof wide);
    }
    ribbon->slices.items = slices;
    ribbon->slices.capacity = ribbon->slices.count;
    wbm_ribbon_refit(arena, ribbon);
}
