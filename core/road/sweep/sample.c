/* Reads a road's ground at a place, from its curves and not from its mesh. */
#include "road/sweep/corridor.h"

static wbm_road_sample sample_station(const wbm_alignment *alignment, const wbm_zone *zone, const wbm_station *station,
                                      double offset) {
    const wbm_road_frame *frame = &station->frame;
    const wbm_line *from = &zone->morph->ends[0].ground, *to = &zone->morph->ends[1].ground;
    const double weight = station->blend.weight;
    const double left = wbm_lerp(from->points[0].u, to->points[0].u, weight);
    const double right = wbm_lerp(from->points[from->count - 1].u, to->points[to->count - 1].u, weight);
    const double u = offset / (1 - frame->squeeze[offset > 0]), inside = wbm_clamp(u, left, right);
    wbm_vec3 position = wbm_frame_place(frame, (wbm_uh){inside, wbm_morph_height(zone->morph, weight, u)});
    if (u != inside) {
        const wbm_xz outward = wbm_xz_right(wbm_xz_unit(wbm_xz_of(frame->forward)));
        position = wbm_along(position, wbm_xz_at(outward, 0), offset - wbm_frame_offset(frame, inside));
    }
    const wbm_vec3 up = wbm_frame_normal(frame);
    return (wbm_road_sample){.position = position,
                             .forward = frame->forward,
                             .up = up,
                             .right = wbm_cross(frame->forward, up),
                             .curvature = wbm_path_at(&alignment->path, station->s).curvature,
                             .left_width = 0 - wbm_frame_offset(frame, left),
                             .right_width = wbm_frame_offset(frame, right),
                             .profile = (wbm_profile *)zone->profiles[station->s >= zone->to]};
}

wbm_road_sample wbm_corridor_sample(const wbm_corridor *corridor, double s, double offset) {
    const wbm_station station = wbm_corridor_station(corridor, s);
    return sample_station(corridor->desc.alignment, &wbm_corridor_zone_at(corridor, s)->zone, &station, offset);
}

wbm_road_sample wbm_station_sample(const wbm_alignment *alignment, const wbm_station *station, double offset) {
    return sample_station(alignment, wbm_zone_at(&alignment->zones, station->s), station, offset);
}

wbm_road_sample wbm_alignment_sample(const wbm_alignment *alignment, double s, double offset) {
    const wbm_station station = wbm_alignment_station(alignment, s);
    return wbm_station_sample(alignment, &station, offset);
}
