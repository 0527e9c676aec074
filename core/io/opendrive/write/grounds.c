/* Tells what each part of a cross-section's ground is for: by the lane that lies on it, or else by its section's role.
 */
#include "io/opendrive/write/bands.h"

#include <string.h>

/* WBM_ODR_LANE_TYPES for a word that names none. */
static wbm_odr_lane_type type_named(const char *word) {
    static const struct {
        char word[12];
        wbm_odr_lane_type type;
    } own[] = {{"foot", WBM_ODR_SIDEWALK}, {"pavement", WBM_ODR_SIDEWALK}, {"bicycle", WBM_ODR_BIKING},
               {"hov", WBM_ODR_HOV},       {"train", WBM_ODR_RAIL},        {"kerb", WBM_ODR_CURB},
               {"lane", WBM_ODR_SHOULDER}};
    for (size_t i = 0; i < WBM_COUNT_OF(own); i++) {
        if (strcmp(word, own[i].word) == 0) return own[i].type;
    }
    wbm_odr_lane_type type = WBM_ODR_SIDEWALK;
    while (type < WBM_ODR_LANE_TYPES && strcmp(word, wbm_odr_lane_type_name(type)) != 0) type++;
    return type;
}

wbm_odr_lane_type wbm_odr_type_of_kind(const char *kind) {
    if (strcmp(kind, WBM_DEFAULT_LANE_KIND) == 0) return WBM_ODR_DRIVING;
    const wbm_odr_lane_type type = type_named(kind);
    return type < WBM_ODR_LANE_TYPES ? type : WBM_ODR_SPECIAL_1;
}

/* Infill only borrows a section's look. */
static wbm_odr_lane_type type_off_lanes(const wbm_edge *edge) {
    const wbm_section *section = edge->slot->section;
    if (edge->u[0] == WBM_OFF_LANES)
        return wbm_section_has_lane(section, WBM_USE_CAR) ? WBM_ODR_RESTRICTED : WBM_ODR_BORDER;
    const wbm_odr_lane_type type = type_named(section->data->role);
    return type < WBM_ODR_LANE_TYPES ? type : WBM_ODR_BORDER;
}

static unsigned ways_of(const wbm_edge *edge, const wbm_section_lane *lane, wbm_side drive_on) {
    const wbm_slot *slot = edge->slot;
    const wbm_direction runs = wbm_lane_runs(&lane->desc, slot->section, slot->side, drive_on);
    if (runs == WBM_DIRECTION_BOTH) return WBM_ODR_BOTH_WAYS;
    /* A joint may show a profile from its road's other end. */
    const bool is_turned = (edge->u[1] > edge->u[0]) != ((slot->side >= 0) != slot->section->mirrored);
    return (runs == WBM_DIRECTION_FORWARD) != is_turned ? WBM_ODR_FORWARD : WBM_ODR_BACKWARD;
}

/* The share of an edge, beyond `share`, at which the next of its section's lanes starts or ends. */
static double next_cut(const wbm_edge *edge, double share) {
    const wbm_section_data *data = edge->slot->section->data;
    const double drawn = edge->u[1] - edge->u[0], least = WBM_ODR_THINNEST / wbm_max(fabs(drawn), WBM_ODR_THINNEST);
    double next = 1;
    for (size_t i = 0; drawn != 0 && i < 2 * data->lane_count; i++) {
        const wbm_lane_desc *lane = &data->lanes[i / 2].desc;
        const double cut = ((i % 2 ? lane->to : lane->from) - edge->u[0]) / drawn;
        if (cut > share + least && cut < 1 - least) next = wbm_min(next, cut);
    }
    return next;
}

typedef struct ground_lister {
    wbm_arena *arena;
    wbm_odr_grounds grounds;
    const wbm_edge *last_edge;
    double widest; /* Of the parts of the last ground. */
} ground_lister;

/* Two neighbours may be the same section, but then it starts afresh or turns round between them. */
static bool runs_on(const wbm_edge *last, const wbm_edge *next) {
    return last == next ||
           (last->slot->section == next->slot->section && fabs(last->u[1] - next->u[0]) < WBM_ODR_THINNEST &&
            (last->u[1] - last->u[0]) * (next->u[1] - next->u[0]) >= 0);
}

static void add_ground(ground_lister *work, const wbm_edge *edge, wbm_odr_ground part) {
    wbm_odr_ground *last = work->grounds.count ? &work->grounds.items[work->grounds.count - 1] : NULL;
    const double width = wbm_range_length(part.offsets[0]) + wbm_range_length(part.offsets[1]);
    /* A median is parted at the centreline, so that the centre lane can lie there. */
    const bool is_centre = !part.lane && part.offsets[0].from == 0 && part.offsets[1].from == 0;
    const bool is_same = last && last->type == part.type && runs_on(work->last_edge, edge) && !is_centre &&
                         (last->lane == part.lane || !last->lane || !part.lane);
    work->last_edge = edge;
    if (!is_same) {
        WBM_APPEND(work->arena, &work->grounds, part);
        work->widest = width;
        return;
    }
    for (int end = 0; end < 2; end++) last->offsets[end].to = part.offsets[end].to;
    if (part.lane) last->lane = part.lane, last->ways = part.ways;
    if (width > work->widest) last->slot = part.slot, work->widest = width;
}

wbm_odr_grounds wbm_odr_grounds_of(wbm_arena *arena, const wbm_morph *morph, int end, wbm_side drive_on) {
    ground_lister work = {arena};
    const wbm_line *lines[2] = {&morph->ends[0].ground, &morph->ends[1].ground};
    for (size_t i = 0; i + 1 < lines[0]->count; i++) {
        const bool is_open[2] = {lines[0]->points[i + 1].u > lines[0]->points[i].u,
                                 lines[1]->points[i + 1].u > lines[1]->points[i].u};
        if (!is_open[0] && !is_open[1]) continue;
        const wbm_edge *edge = &lines[is_open[end] ? end : !end]->edges[i];
        double to = 0;
        while (to < 1) {
            const double from = to;
            to = next_cut(edge, from);
            const wbm_section_lane *lane =
                wbm_section_lane_at(edge->slot->section, wbm_lerp(edge->u[0], edge->u[1], (from + to) / 2));
            wbm_odr_ground part = {.type = lane ? wbm_odr_type_of_kind(lane->desc.kind) : type_off_lanes(edge),
                                   .ways = lane ? ways_of(edge, lane, drive_on) : 0,
                                   .lane = lane,
                                   .slot = wbm_edge_look(edge).slot};
            for (int at = 0; at < 2; at++) {
                const wbm_uh *points = lines[at]->points + i;
                part.offsets[at] =
                    (wbm_range){wbm_lerp(points[0].u, points[1].u, from), wbm_lerp(points[0].u, points[1].u, to)};
            }
            add_ground(&work, edge, part);
        }
    }
    return work.grounds;
}
