/* Splits a sweep into runs by how much of its width is left, and sweeps each with only what has room there. */
#include "junction/tapered_sweep.h"

#include "junction/ownership.h"
#include "junction/paint/rails.h"

/* A tip is no mere point, so that its frame still has directions. */
#define POINT 1e-7
/* The least share of its width and height at which a sweep still has shapes and repeats. */
#define LEAST_FITTED_SHARE 0.35

wbm_road_frame wbm_frame_shrunk(wbm_road_frame frame, wbm_uh anchor, wbm_vec3 place, double width, double height) {
    frame.squeeze[0] = frame.squeeze[1] = 1 - wbm_max(width, POINT);
    frame.up = wbm_scale(frame.up, wbm_max(height, POINT));
    frame.centre = (wbm_vec3){0};
    frame.centre = wbm_sub(place, wbm_frame_place(&frame, anchor));
    return frame;
}

typedef enum detail { BARE, SHRUNK, WHOLE } detail;

static detail detail_at(const wbm_station *station) {
    const wbm_road_frame *frame = &station->frame;
    const double width = 1 - wbm_max(frame->squeeze[0], frame->squeeze[1]);
    return width < LEAST_FITTED_SHARE || wbm_length(frame->up) < LEAST_FITTED_SHARE ? BARE : width < 1 ? SHRUNK : WHOLE;
}

/* From a station to the next. Only solid rails tell a shrunk step from a whole one. */
static detail detail_from(const wbm_station *station, bool has_rails) {
    const detail first = detail_at(station), second = detail_at(station + 1), least = first < second ? first : second;
    return least == SHRUNK && !has_rails ? WHOLE : least;
}

void wbm_junction_sweep(const wbm_node_plan *plan, wbm_builder *builder, const wbm_ribbon *ribbon, wbm_sweep sweep) {
    wbm_morph morphs[3] = {*sweep.morph, *sweep.morph, *sweep.morph};
    const bool has_rails = wbm_leave_out_rails(plan, &morphs[SHRUNK], false);
    wbm_leave_out_rails(plan, &morphs[WHOLE], ribbon != NULL);
    for (int end = 0; end < 2; end++) {
        wbm_cross_section *bare = &morphs[BARE].ends[end];
        bare->shapes.count = bare->repeats.count = bare->stripes.count = 0;
        sweep.ends[end].capped = (wbm_strips){0, SIZE_MAX};
    }
    const wbm_station *stations = sweep.stations;
    const size_t first_place = builder->places.count;
    builder->from = builder->to = ribbon ? wbm_ribbon_place_origin(plan, ribbon) : 0;
    for (size_t first = 0, last = 0, count = sweep.count; first + 1 < count; first = last) {
        const detail kind = detail_from(&stations[first], has_rails);
        for (last = first + 1; last + 1 < count && detail_from(&stations[last], has_rails) == kind; last++) {}
        sweep.morph = &morphs[kind];
        sweep.stations = stations + first;
        sweep.count = last - first + 1;
        wbm_sweep_run(builder, &sweep);
    }
    builder->from = builder->to = 0;
    for (size_t i = first_place; !ribbon && i < builder->places.count; i++) builder->places.items[i].s = -1;
}
