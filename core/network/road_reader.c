/* No node reaches past the middle of the road between two claims. So a place lies in the node of the nearest claim, or
 * on one of the two links beside that. */
#include "network/road_reader.h"

static bool holds(const wbm_road_reader *reader, wbm_range range) {
    const double s = wbm_on_lap_of(reader->road->aligned->alignment, range, reader->s);
    return s >= range.from && s <= range.to;
}

static bool is_on_link(wbm_road_reader *reader) {
    const wbm_road_link *link = &reader->held->road;
    reader->link = link->corridor && holds(reader, link->range) ? link : NULL;
    return reader->link != NULL;
}

static bool go_to_gap(wbm_road_reader *reader, size_t gap) {
    if (reader->held && reader->gap == gap) return true;
    const wbm_link *link = reader->keeps ? wbm_network_link(reader->network, reader->road, gap) : NULL;
    if (!reader->keeps) wbm_link_obtain(reader->network, reader->road, gap, WBM_MAKE_OR_WAIT, &link, NULL);
    wbm_reader_close(reader);
    reader->held = link;
    reader->gap = gap;
    return link != NULL;
}

bool wbm_reader_seek(wbm_road_reader *reader, double s) {
    const wbm_planned_road *road = reader->road;
    reader->s = wbm_alignment_wrap(road->aligned->alignment, s);
    reader->node = NULL;
    reader->member = NULL;
    if (reader->held && is_on_link(reader)) return true;
    if (!road->count) {
        if (!go_to_gap(reader, 0)) return false;
        reader->link = &reader->held->road;
        return true;
    }
    const size_t nearest = wbm_incidence_nearest(road, reader->s);
    const wbm_range claim = road->incidences[nearest].claim;
    int side = wbm_on_lap_of(road->aligned->alignment, claim, reader->s) > wbm_range_middle(claim);
    if (!go_to_gap(reader, wbm_gap_beside(road, nearest, side))) return false;
    if (is_on_link(reader)) return true;
    /* A joint takes up none of its claim. */
    if (reader->held->road.nodes[!side]->kind == WBM_NODE_JOINT) {
        side = !side;
        if (!go_to_gap(reader, wbm_gap_beside(road, nearest, side))) return false;
        if (is_on_link(reader)) return true;
    }
    reader->node = reader->held->road.nodes[!side];
    reader->member = reader->held->members[!side];
    return true;
}

void wbm_reader_close(wbm_road_reader *reader) {
    if (!reader->keeps) wbm_drop(reader->held);
    reader->held = NULL;
}

static wbm_station station_within(const wbm_member *member, double s) {
    const wbm_alignment *alignment = member->road->alignment;
    const wbm_regrade regrades[] = {member->regrade, member->fit};
    return wbm_regraded_station(alignment, regrades, WBM_COUNT_OF(regrades),
                                wbm_on_lap_of(alignment, member->range, s));
}

wbm_road_sample wbm_reader_sample(const wbm_road_reader *reader, double offset) {
    if (reader->link) return wbm_corridor_sample(reader->link->corridor, reader->s, offset);
    const wbm_station station = station_within(reader->member, reader->s);
    return wbm_station_sample(reader->road->aligned->alignment, &station, offset);
}

wbm_station wbm_reader_station(const wbm_road_reader *reader) {
    return reader->link ? wbm_corridor_station(reader->link->corridor, reader->s)
                        : station_within(reader->member, reader->s);
}

const wbm_zone *wbm_reader_zone(const wbm_road_reader *reader) {
    return reader->link ? &wbm_corridor_zone_at(reader->link->corridor, reader->s)->zone
                        : wbm_zone_at(&reader->road->aligned->alignment->zones, reader->s);
}

bool wbm_built_centre(const wbm_network *network, wbm_road road, double s, wbm_vec3 *centre) {
    wbm_road_reader reader = {network, wbm_network_road(network, road)};
    const bool is_read = reader.road && wbm_reader_seek(&reader, s);
    if (is_read) *centre = wbm_reader_station(&reader).frame.centre;
    wbm_reader_close(&reader);
    return is_read;
}
