/* Places a terminal on its road: finds the traffic on that side, fills in the lengths, and checks that they fit. */
#include "road/ramp/terminal.h"

#include "road/section/carriageway.h"

/* Metres. The taper of a lane of 4 m is then 1 in 15. */
#define DEFAULT_LANE 120.0
#define DEFAULT_TAPER 60.0
/* The default gap is so many times the wider verge, and some metres more: room for a nose that both verges can turn
 * round. */
#define GAP_PER_VERGE 2.5
#define GAP_MARGIN 0.75
/* Metres of gore for each metre of gap, within these bounds. */
#define GORE_PER_GAP 12.0
#define SHORTEST_GORE 30.0
#define LONGEST_GORE 100.0
/* Metres: two lanes whose middles are this near are one that is used both ways. */
#define SAME_LANE 0.01

static const wbm_cross_section *cross_section_at(wbm_arena *arena, const wbm_alignment *road, double s) {
    s = wbm_alignment_wrap(road, s);
    const wbm_zone *zone = wbm_zone_at(&road->zones, s);
    if (zone->morph->is_steady) return zone->morph->ends;
    const wbm_cross_section blended = wbm_morph_cross_section(arena, zone->morph, wbm_zone_blend(zone, s));
    return wbm_arena_copy(arena, &blended, 1, sizeof blended);
}

/* A side edit inserts between whole sections, so this is the edge of the lane's section. */
static wbm_uh edge_of(const wbm_cross_section *cross_section, int side) {
    wbm_strips lanes = wbm_carriageway_strips(cross_section);
    if (!lanes.end) lanes.end = cross_section->strips.count;
    return cross_section->ground.points[wbm_cross_section_border(cross_section, side > 0 ? lanes.end : lanes.first)];
}

wbm_uh wbm_terminal_edge(wbm_arena *arena, const wbm_terminal_site *site, double s) {
    return edge_of(cross_section_at(arena, site->road, s), site->side);
}

static double verge_of(const wbm_cross_section *cross_section, int side) {
    const double outermost = side > 0 ? wbm_cross_section_right(cross_section) : wbm_cross_section_left(cross_section);
    return fabs(outermost - edge_of(cross_section, side).u);
}

static void read_road(wbm_arena *arena, wbm_terminal_site *site, wbm_traffic cars) {
    const wbm_cross_section *cross_section = site->cross_section = cross_section_at(arena, site->road, site->s);
    const wbm_morph steady = wbm_morph_steady(cross_section);
    const wbm_zone_lanes lanes = wbm_zone_lanes_of(arena, &steady, cars);
    site->way = (site->side > 0) == (cars.drive_on == WBM_SIDE_RIGHT) ? 1 : -1;
    site->has_lanes = lanes.count > 0;
    if (site->has_lanes) {
        const wbm_zone_lane *outermost = &lanes.items[site->side > 0 ? lanes.count - 1 : 0];
        const double middle = outermost->offsets[0];
        const bool is_two_way = lanes.count > 1 && fabs(outermost[-site->side].offsets[0] - middle) < SAME_LANE;
        if (!is_two_way) site->way = outermost->way;
    }
    site->outward = site->end ? -site->way : site->way;
}

static const wbm_profile *profile_at_end(const wbm_road_desc *ramp, int end) {
    for (size_t i = end ? ramp->point_count : 0; i-- > 0;) {
        if (ramp->points[i].change.profile) return ramp->points[i].change.profile;
    }
    return ramp->profile;
}

/* Gives the width of the ramp's verge that faces the road. */
static double read_ramp(wbm_arena *arena, wbm_terminal_site *site, const wbm_profile *profile, wbm_traffic cars) {
    const wbm_cross_section *cross_section = &profile->cross_section;
    const int away = site->side * site->way;
    const double near = edge_of(cross_section, -away).u;
    site->width = fabs(edge_of(cross_section, away).u - near);
    site->centreline = -near * away;
    site->lanes = wbm_zone_lanes_of(arena, &profile->steady, cars);
    bool is_one_way = site->lanes.count > 0;
    for (wbm_zone_lane *lane = site->lanes.items; lane && lane < site->lanes.items + site->lanes.count; lane++) {
        is_one_way &= lane->way > 0;
        lane->offsets[0] = lane->offsets[1] = (lane->offsets[0] - near) * away;
    }
    if (!is_one_way) {
        wbm_error_set(&site->misfit, WBM_ERROR_INVALID, "profile",
                      "a ramp needs lanes for cars that all run forward, but \"%s\" has %s", profile->name,
                      site->lanes.count ? "one that runs backward" : "none");
    }
    return verge_of(cross_section, -away);
}

static void place(wbm_arena *arena, wbm_terminal_site *site, const wbm_road_desc *ramp, wbm_traffic cars) {
    read_road(arena, site, cars);
    const double verge = wbm_max(read_ramp(arena, site, profile_at_end(ramp, site->end), cars),
                                 verge_of(site->cross_section, site->side));
    site->gap = wbm_or(site->asked->gap, GAP_PER_VERGE * verge + GAP_MARGIN);
    site->gore = wbm_nonzero_or(site->asked->gore, wbm_clamp(GORE_PER_GAP * site->gap, SHORTEST_GORE, LONGEST_GORE));
}

static bool section_runs(const wbm_section *section, int side, int way, wbm_side drive_on) {
    bool runs = false;
    for (const wbm_section_lane *lane = section->data->lanes;
         lane && lane < section->data->lanes + section->data->lane_count; lane++) {
        runs |= lane->use == WBM_USE_CAR && wbm_lane_runs(&lane->desc, section, side, drive_on) !=
                                                (way > 0 ? WBM_DIRECTION_BACKWARD : WBM_DIRECTION_FORWARD);
    }
    return runs;
}

static wbm_status check_road(const wbm_terminal_site *site, const wbm_road_desc *ramp, wbm_side drive_on,
                             wbm_error *error) {
    const wbm_road_desc *road = &site->road->spec->desc;
    if (!site->has_lanes)
        return wbm_fail(error, WBM_ERROR_INVALID, "road", "has no lane for cars at s = %.10g", site->s);
    if (road->no_junctions)
        return wbm_fail(error, WBM_ERROR_INVALID, "road", "has junctions = false, so no ramp can meet it");
    if (road->level != ramp->level) {
        return wbm_fail(error, WBM_ERROR_INVALID, "road",
                        "is on level %d and the ramp on level %d, so they cannot meet", road->level, ramp->level);
    }
    if (!site->asked->section || section_runs(site->asked->section, site->side, site->way, drive_on)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "section", "needs a lane for cars that runs %s on the road's %s",
                    site->way > 0 ? "forward" : "backward", site->side > 0 ? "right" : "left");
}

/* Moves it to where it fits, or as nearly as it can. */
static wbm_status fit(wbm_terminal_site *site, wbm_error *error) {
    const double length = site->road->path.length, lane = site->lane + site->taper, asked = site->s;
    const double before = site->outward > 0 ? lane : site->gore, after = site->outward > 0 ? site->gore : lane;
    const bool closed = site->road->spec->desc.closed;
    if (before + after > length) {
        if (!closed) site->s = length * before / (before + after);
        return wbm_fail(error, WBM_ERROR_INVALID, "",
                        "a taper of %.10g m, a lane of %.10g m and a gore of %.1f m do not fit on a road of %.1f m",
                        site->taper, site->lane, site->gore, length);
    }
    if (closed || (asked >= before && asked <= length - after)) return WBM_OK;
    site->s = wbm_clamp(asked, before, length - after);
    return wbm_fail(error, WBM_ERROR_INVALID, "s",
                    "must be from %.1f to %.1f, to leave room for a taper of %.10g m, a lane of %.10g m and a gore of "
                    "%.1f m; got %.10g",
                    before, length - after, site->taper, site->lane, site->gore, asked);
}

wbm_terminal_site wbm_terminal_site_of(wbm_arena *arena, const wbm_road_desc *ramp, int end, const wbm_alignment *road,
                                       wbm_side drive_on) {
    const wbm_ramp_terminal *asked = wbm_terminal_of(ramp, end);
    const wbm_traffic cars = {WBM_DEFAULT_LANE_KIND, drive_on};
    const bool is_left =
        asked->side == WBM_RAMP_SIDE_DRIVING ? drive_on == WBM_SIDE_LEFT : asked->side == WBM_RAMP_SIDE_LEFT;
    wbm_terminal_site site = {road,
                              asked,
                              end,
                              is_left ? -1 : 1,
                              .s = road->spec->desc.closed ? wbm_alignment_wrap(road, asked->s) : asked->s,
                              .lane = wbm_max(wbm_or(asked->lane, DEFAULT_LANE), WBM_RAMP_OVERLAP),
                              .taper = wbm_nonzero_or(asked->taper, DEFAULT_TAPER)};
    place(arena, &site, ramp, cars);
    wbm_error error;
    wbm_status status = fit(&site, &error);
    if (status != WBM_OK) read_road(arena, &site, cars);
    if (status == WBM_OK) status = check_road(&site, ramp, drive_on, &error);
    if (wbm_within(status, &error, wbm_terminal_key(end), WBM_NO_INDEX) != WBM_OK && !site.misfit.status)
        site.misfit = error;
    return site;
}
