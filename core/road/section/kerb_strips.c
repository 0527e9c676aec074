#include "road/section/kerb_strips.h"

#include "base/hash.h"

/* Metres: the width that a battered step has, which is just enough for a divider, and the least of the edge behind it.
 */
#define BATTER 0.06
#define ROOM_BEHIND 0.2

static bool is_kerb(const wbm_cross_section *own, wbm_carriageway cars, wbm_carriageway lanes, size_t edge) {
    const bool is_beside =
        edge >= lanes.edges[0] && edge < lanes.edges[1] && (edge < cars.edges[0] || edge >= cars.edges[1]);
    return is_beside && wbm_is_high_step(&own->ground, edge);
}

static const wbm_slot *without_lanes(wbm_arena *arena, const wbm_slot *slot) {
    wbm_section_data *data = WBM_ARENA_NEW(arena, wbm_section_data, 1);
    data->views->data = data;
    wbm_slot *made = wbm_arena_copy(arena, slot, 1, sizeof *slot);
    made->section = data->views;
    return made;
}

static void batter(wbm_line *ground, size_t edge, bool is_right) {
    wbm_uh *foot = &ground->points[edge + !is_right], *top = &ground->points[edge + is_right];
    const bool has_room = is_right ? edge + 2 < ground->count && top[1].u - foot->u >= ROOM_BEHIND
                                   : edge > 0 && foot->u - top[-1].u >= ROOM_BEHIND;
    if (has_room && fabs(top->u - foot->u) < BATTER) top->u = foot->u + (is_right ? BATTER : -BATTER);
}

wbm_cross_section wbm_with_kerb_strips(wbm_arena *arena, const wbm_cross_section *own, wbm_carriageway cars,
                                       wbm_carriageway lanes, bool is_battered) {
    wbm_cross_section made = wbm_cross_section_copy(arena, own);
    made.hash = wbm_hash_u64(own->hash, is_battered);
    made.ground.points = wbm_arena_copy(arena, own->ground.points, own->ground.count, sizeof(wbm_uh));
    made.strips.count = 0;
    /* What stands on a strip goes with its widest part. */
    size_t *heirs = wbm_arena_alloc(arena, own->strips.count, sizeof *heirs);
    for (size_t k = 0; k < own->strips.count; k++) {
        const wbm_strip strip = own->strips.items[k];
        const bool is_cut =
            wbm_section_has_lane(strip.slot->section, WBM_USE_ANY) || wbm_cross_section_strip_width(own, k) < BATTER;
        heirs[k] = made.strips.count;
        wbm_strip part = strip;
        for (size_t edge = strip.first; is_cut && edge < strip.last; edge++) {
            if (!is_kerb(own, cars, lanes, edge)) continue;
            if (edge > part.first)
                WBM_APPEND(arena, &made.strips, (wbm_strip){strip.slot, part.first, edge, strip.side});
            WBM_APPEND(arena, &made.strips, (wbm_strip){without_lanes(arena, strip.slot), edge, edge + 1, strip.side});
            if (is_battered) batter(&made.ground, edge, edge >= cars.edges[1]);
            part.first = edge + 1;
        }
        if (part.first < part.last || part.first == strip.first) WBM_APPEND(arena, &made.strips, part);
        for (size_t i = heirs[k] + 1; i < made.strips.count; i++) {
            const wbm_strip *parts = made.strips.items;
            const wbm_uh *points = own->ground.points;
            if (points[parts[i].last].u - points[parts[i].first].u >
                points[parts[heirs[k]].last].u - points[parts[heirs[k]].first].u)
                heirs[k] = i;
        }
    }
    for (size_t i = 0; i < made.shapes.count; i++) made.shapes.items[i].strip = heirs[made.shapes.items[i].strip];
    for (size_t i = 0; i < made.stripes.count; i++) made.stripes.items[i].strip = heirs[made.stripes.items[i].strip];
    for (size_t i = 0; i < made.repeats.count; i++) made.repeats.items[i].strip = heirs[made.repeats.items[i].strip];
    return made;
}
