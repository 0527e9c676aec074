/* Which copies of a verge's repeats stand in a corner. Posts, hedges and panels go round it. Lamps, trees and cars
 * would stand there by mere chance. */
#include "junction/verge/verge.h"

/* Metres: repeats that stand no further apart make a row, unless they measure more than the second from corner to
 * corner. */
#define DENSE_REPEAT 4.5
#define BULKY 4.0

/* What a copy takes up along the road (x) and across it (z). */
static wbm_xz size_of(const wbm_section *section, const wbm_repeat *repeat) {
    wbm_xz size = {0};
    for (size_t i = 0; i < repeat->model_count; i++) {
        const wbm_bounds bounds =
            wbm_transform_bounds(&repeat->pose, wbm_model_get(section->data->registry, repeat->models[i])->bounds);
        size = (wbm_xz){wbm_max(size.x, bounds.high.x - bounds.low.x), wbm_max(size.z, bounds.high.z - bounds.low.z)};
    }
    return size;
}

wbm_cross_section wbm_verge_with_rows_alone(wbm_arena *arena, wbm_cross_section verge) {
    const wbm_placed_repeat *repeats = verge.repeats.items;
    const size_t count = verge.repeats.count;
    verge.repeats.count = verge.repeats.capacity = 0;
    verge.repeats.items = NULL;
    for (size_t i = 0; i < count; i++) {
        const wbm_repeat *repeat = repeats[i].repeat;
        if (repeat->span ||
            (repeat->every <= DENSE_REPEAT && wbm_xz_length(size_of(repeats[i].slot->section, repeat)) <= BULKY))
            WBM_APPEND(arena, &verge.repeats, repeats[i]);
    }
    return verge;
}

static const wbm_section *section_of(const wbm_builder *builder, const wbm_placement *copy) {
    const wbm_slot_name name = builder->slots.items[copy->slot];
    return builder->palette.profiles[name.profile]->slots[name.slot].section;
}

static const wbm_repeat *repeat_of(const wbm_builder *builder, const wbm_placement *copy) {
    return &section_of(builder, copy)->data->repeats[copy->repeat];
}

/* Whether a copy may touch another of its look among some. A row that overlaps on the road, as a hedge does, may. */
static bool is_crowded(const wbm_builder *builder, const wbm_placement *copy, size_t first, size_t end) {
    const wbm_repeat *repeat = repeat_of(builder, copy);
    const wbm_xz size = size_of(section_of(builder, copy), repeat);
    for (size_t i = first; i < end && !repeat->span && size.x <= repeat->every; i++) {
        const wbm_placement *other = &builder->placements.items[i];
        if (wbm_distance(other->transform.position, copy->transform.position) < wbm_xz_length(size) &&
            repeat_of(builder, other)->look == repeat->look)
            return true;
    }
    return false;
}

void wbm_thin_out_copies(wbm_builder *builder, size_t first_of_verge, size_t first, size_t end) {
    wbm_placement *copies = builder->placements.items;
    const size_t count = builder->placements.count;
    size_t kept = first;
    for (size_t i = first; i < count; i++) {
        if (i >= end ||
            (!is_crowded(builder, &copies[i], first_of_verge, kept) && !is_crowded(builder, &copies[i], end, count)))
            copies[kept++] = copies[i];
    }
    builder->placements.count = kept;
}
