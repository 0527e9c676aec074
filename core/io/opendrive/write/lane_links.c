/* Links the lanes of two lane sections that meet, by where the file has them. So a link never spans a gap. */
#include "io/opendrive/write/exporter.h"

/* Metres: a lane that is narrower than the first has closed, and one that is wider than the second is open. */
#define CLOSED_LANE 0.005
#define OPEN_LANE 1.0

typedef struct section_end {
    wbm_odr_section *section;
    wbm_range *extents; /* As the first of the two sees them, as are the ways. */
    unsigned *ways;
} section_end;

static section_end read_end(wbm_arena *arena, wbm_odr_section *section, int end, bool is_turned) {
    const section_end made = {section, WBM_ARENA_NEW(arena, wbm_range, section->count),
                              WBM_ARENA_NEW(arena, unsigned, section->count)};
    for (size_t i = 0; i < section->count; i++) {
        const wbm_range extent = wbm_odr_lane_extent(section, i, end);
        const unsigned ways = section->lanes[i].ways;
        made.extents[i] = is_turned ? (wbm_range){-extent.to, -extent.from} : extent;
        made.ways[i] = is_turned && ways && ways != WBM_ODR_BOTH_WAYS ? WBM_ODR_BOTH_WAYS - ways : ways;
    }
    return made;
}

/* They must share half of the narrower. One that has closed leads nowhere, unless it has closed on the other's line. */
static bool extents_meet(wbm_range a, wbm_range b) {
    const double narrower = wbm_min(wbm_range_length(a), wbm_range_length(b));
    if (narrower >= CLOSED_LANE) return wbm_range_length(wbm_range_intersection(a, b)) > narrower / 2;
    return fabs(wbm_range_middle(a) - wbm_range_middle(b)) < CLOSED_LANE &&
           wbm_max(wbm_range_length(a), wbm_range_length(b)) > OPEN_LANE;
}

static bool lanes_meet(const section_end *first, size_t i, const section_end *second, size_t k) {
    const bool are_opposed = first->ways[i] && second->ways[k] && !(first->ways[i] & second->ways[k]);
    return !are_opposed && wbm_odr_types_match(first->section->lanes[i].type, second->section->lanes[k].type) &&
           extents_meet(first->extents[i], second->extents[k]);
}

void wbm_odr_link_lanes(const wbm_odr_exporter *exporter, wbm_odr_section *first, int first_end,
                        wbm_odr_section *second, int second_end) {
    const section_end a = read_end(exporter->scratch, first, first_end, false),
                      b = read_end(exporter->scratch, second, second_end, first_end == second_end);
    for (size_t i = 0; i < first->count; i++) {
        for (size_t k = 0; k < second->count; k++) {
            if (!lanes_meet(&a, i, &b, k)) continue;
            WBM_APPEND(exporter->arena, &first->lanes[i].links[first_end], wbm_odr_lane_id(second, k));
            WBM_APPEND(exporter->arena, &second->lanes[k].links[second_end], wbm_odr_lane_id(first, i));
        }
    }
}
