/* Sweeps of verges and islands, which narrow and sink about one of their points where they run out. */
#include "network/junction.h"

/* A tip is no mere point, so that its frame still has directions. */
#define POINT 1e-7
/* The least share of its width and height at which a sweep still has shapes and repeats. */
#define DRESSED 0.35

wbm_frame wbm_frame_shrunk(wbm_frame frame, wbm_uh anchor, wbm_vec3 place, double width, double height) {
    frame.squeeze[0] = frame.squeeze[1] = 1 - wbm_max(width, POINT);
    frame.up = wbm_scale(frame.up, wbm_max(height, POINT));
    frame.centre = (wbm_vec3){0};
    frame.centre = wbm_sub(place, wbm_frame_place(&frame, anchor));
    return frame;
}

static bool is_dressed(const wbm_station *station) {
    const wbm_frame *frame = &station->frame;
    return 1 - wbm_max(frame->squeeze[0], frame->squeeze[1]) >= DRESSED && wbm_length(frame->up) >= DRESSED;
}

void wbm_junction_sweep(const wbm_junction_work *work, wbm_builder *builder, const wbm_ribbon *ribbon,
                        wbm_sweep sweep) {
    const wbm_morph *dressed = sweep.morph;
    wbm_morph bare = *dressed;
    for (int end = 0; end < 2; end++) {
        bare.ends[end].shapes.count = bare.ends[end].riders.count = bare.ends[end].stripes.count = 0;
        sweep.ends[end].capped = (wbm_strips){0, SIZE_MAX};
    }
    const wbm_station *stations = sweep.stations;
    const size_t first_place = builder->places.count;
    for (size_t first = 0, last = 0, count = sweep.count; first + 1 < count; first = last) {
        const bool has_things = is_dressed(&stations[first]) && is_dressed(&stations[first + 1]);
        for (last = first + 1;
             last + 1 < count && (is_dressed(&stations[last]) && is_dressed(&stations[last + 1])) == has_things;
             last++) {}
        sweep.morph = has_things ? dressed : &bare;
        sweep.stations = stations + first;
        sweep.count = last - first + 1;
        wbm_sweep_run(builder, &sweep);
    }
    for (size_t i = first_place; (!ribbon || ribbon != work->host) && i < builder->places.count; i++)
        builder->places.items[i].s = -1;
}
