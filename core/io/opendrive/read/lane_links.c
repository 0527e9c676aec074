/* Checks the links of lanes for cars against where those lanes lie. The road graph goes by where they lie. */
#include "io/opendrive/read/layout.h"

/* Metres: between the middles of two lanes that meet, and the width below which a lane is only opening or closing. */
#define WIDEST_MISS 0.5
#define NARROWEST_LANE 1.0

typedef struct lane_end {
    const wbm_xodr_lane *lane; /* NULL if there is none with that id. */
    double t, width;
} lane_end;

static lane_end lane_at(const wbm_xodr_road *road, const wbm_xodr_section *section, int id, double s) {
    const int side = id < 0;
    for (size_t i = 0; i < section->sides[side].count; i++) {
        if (section->sides[side].items[i].id != id) continue;
        const double inner = wbm_xodr_edge_at(road, section, side, i, s),
                     outer = wbm_xodr_edge_at(road, section, side, i + 1, s);
        return (lane_end){&section->sides[side].items[i], (inner + outer) / 2, fabs(outer - inner)};
    }
    return (lane_end){0};
}

static void judge(wbm_xodr_layer *work, const char *const roads[2], const lane_end lanes[2], wbm_xodr_lane_link link,
                  double miss, unsigned long line) {
    if (!lanes[0].lane || !lanes[1].lane) {
        wbm_xodr_warn(&work->warnings, line, roads[0],
                      "a link names lane %d of road \"%.80s\", which has no such lane there",
                      lanes[0].lane ? link.to : link.from, roads[lanes[0].lane != NULL]);
    } else if (lanes[0].lane->is_for_cars && miss > WIDEST_MISS &&
               wbm_min(lanes[0].width, lanes[1].width) > NARROWEST_LANE) {
        wbm_xodr_warn(&work->warnings, line, roads[0],
                      "lane %d is linked to lane %d of road \"%.80s\", but misses it by %.2f m", link.from, link.to,
                      roads[1], miss);
    }
}

void wbm_xodr_check_lane_link(wbm_xodr_layer *work, const wbm_xodr_end *from, const wbm_xodr_end *to,
                              wbm_xodr_lane_link link, unsigned long line) {
    if (!link.from || !link.to || !from->road->own->plan.count || !to->road->own->plan.count) return;
    lane_end lanes[2];
    wbm_xz places[2];
    for (int i = 0; i < 2; i++) {
        const wbm_xodr_end *end = i ? to : from;
        const wbm_xodr_road *road = end->road->own;
        const double s = end->end ? road->length : 0;
        lanes[i] = lane_at(road, wbm_xodr_section_at(road, s), i ? link.to : link.from, s);
        places[i] = wbm_xz_along(end->pose.place, wbm_xz_right(wbm_direction_of(end->pose.heading)), -lanes[i].t);
    }
    judge(work, (const char *[]){from->road->own->id, to->road->own->id}, lanes, link,
          wbm_xz_distance(places[0], places[1]), line);
}

void wbm_xodr_check_own_lane_links(wbm_xodr_layer *work, const wbm_xodr_end *from, const wbm_xodr_end *to) {
    const wbm_xodr_road *road = from->road->own;
    const wbm_xodr_section *section = wbm_xodr_section_at(road, from->end ? road->length : 0);
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < section->sides[side].count; i++) {
            const wbm_xodr_lane *lane = &section->sides[side].items[i];
            if (lane->is_for_cars)
                wbm_xodr_check_lane_link(work, from, to, (wbm_xodr_lane_link){lane->id, lane->links[from->end]},
                                         lane->line);
        }
    }
}

void wbm_xodr_check_inner_lane_links(wbm_xodr_layer *work, const wbm_xodr_road *road) {
    for (size_t k = 2; k < 2 * road->sections.count; k++) {
        const wbm_xodr_section *after = &road->sections.items[k / 2];
        const wbm_xodr_lanes *side = &after[-1].sides[k % 2];
        /* A section with one side shares the other with the last. */
        for (size_t i = 0; side->items != after->sides[k % 2].items && i < side->count; i++) {
            const wbm_xodr_lane *lane = &side->items[i];
            if (!lane->is_for_cars || !lane->links[1]) continue;
            const lane_end lanes[2] = {lane_at(road, after - 1, lane->id, after->s),
                                       lane_at(road, after, lane->links[1], after->s)};
            judge(work, (const char *[]){road->id, road->id}, lanes, (wbm_xodr_lane_link){lane->id, lane->links[1]},
                  fabs(lanes[0].t - lanes[1].t), lane->line);
        }
    }
}
