/* Decides where a far line is a bridge or a tunnel, by the rules of structures/site_plan.c at the grain of its steps.
 *
 * A tunnel errs on the short side, since a road that the terrain took for one would be buried. No rule looks further
 * than the proxy that a line has beyond its run, so each step comes out the same in every run. */
#include "world/far/nodes.h"

/* Metres: shorter bridges and tunnels are not built, unless they cross a road or water. */
#define LEAST_BRIDGE 10.0
#define LEAST_TUNNEL 24.0
/* Metres from an abutment to the road beneath. */
#define SETBACK 6.0

static wbm_status sample_ground(wbm_far_line *line, wbm_error *error) {
    const wbm_landscape *landscape = &line->snapshot->land.landscape;
    const size_t count = 2 * line->stations.count;
    WBM_ARENA_RESERVE(line->arena, &line->places, count);
    WBM_ARENA_RESERVE(line->arena, &line->heights, count);
    WBM_ARENA_RESERVE(line->arena, &line->waters, count);
    for (size_t i = 0; i < count; i++)
        line->places.items[i] = wbm_xz_of(wbm_far_edge(&line->stations.items[i / 2], (int)(i % 2)));
    WBM_TRY(wbm_landscape_heights(landscape, line->places.items, count, line->heights.items, error));
    for (size_t i = 0; i < count; i++) line->stations.items[i / 2].ground[i % 2] = line->heights.items[i];
    return wbm_wide_water_levels(&landscape->plots->waters, WBM_CULVERT_WIDTH, line->places.items, count,
                                 line->waters.items, error);
}

static double ground_under(const wbm_far_station *station) { return (station->ground[0] + station->ground[1]) / 2.0; }

static bool is_over_water(const wbm_far_line *line, size_t index) {
    const wbm_far_station *station = &line->stations.items[index];
    const double level = wbm_max(line->waters.items[2 * index], line->waters.items[2 * index + 1]);
    return ground_under(station) < level && station->centre.y > level;
}

wbm_range wbm_far_clip_to_road(wbm_xz from, wbm_xz to, const wbm_proxy_point points[2], const wbm_range offsets[2]) {
    wbm_xz corners[4];
    for (int k = 0; k < 4; k++) {
        const int end = k == 1 || k == 2;
        corners[k] = wbm_xz_along(points[end].place, points[end].right, wbm_range_end(offsets[end], k >= 2));
    }
    /* The method of Cyrus and Beck. The inside lies to the right of each side. */
    wbm_range part = {0, 1};
    for (int k = 0; k < 4 && part.from < part.to; k++) {
        const wbm_xz side = wbm_xz_sub(corners[(k + 1) % 4], corners[k]);
        const double start = wbm_xz_cross(side, wbm_xz_sub(from, corners[k])),
                     stop = wbm_xz_cross(side, wbm_xz_sub(to, corners[k]));
        if (start < 0 && stop < 0) return (wbm_range){1, 0};
        if (start < 0) part.from = wbm_max(part.from, start / (start - stop));
        if (stop < 0) part.to = wbm_min(part.to, start / (start - stop));
    }
    return part;
}

/* The steps of one of the line's proxies. */
typedef struct overpass_search {
    wbm_far_line *line;
    const wbm_proxy *own;
    wbm_far_station *first, *end;
} overpass_search;

static void look_beneath(const wbm_far_line *line, wbm_far_station *step, const wbm_proxy *other) {
    const wbm_xz from = wbm_xz_of(step->centre), to = wbm_xz_of(step[1].centre);
    if (!wbm_areas_touch(wbm_area_between(from, to), other->located.area)) return;
    for (const wbm_proxy_point *point = other->points; point + 1 < other->points + other->count; point++) {
        if (wbm_max(step->centre.y, step[1].centre.y) - wbm_min(point->height, point[1].height) < WBM_LEVELS_APART)
            continue;
        const wbm_range edges[2] = {{point->edges[0], point->edges[1]}, {point[1].edges[0], point[1].edges[1]}};
        const wbm_range part = wbm_far_clip_to_road(from, to, point, edges);
        if (part.from >= part.to) continue;
        const wbm_vec3 above = wbm_between(step->centre, step[1].centre, wbm_range_middle(part));
        const double height =
            wbm_lerp(point->height, point[1].height, wbm_xz_project(point->place, point[1].place, wbm_xz_of(above)));
        const wbm_range s = {wbm_lerp(step->s, step[1].s, part.from), wbm_lerp(step->s, step[1].s, part.to)};
        if (above.y - height < WBM_LEVELS_APART || wbm_far_line_joins(line, wbm_range_middle(s), other->road) ||
            ground_under(step) - height > wbm_alignment_thresholds(other->road->alignment, point->s).tunnel)
            continue;
        step->is_over_road = true;
        const wbm_far_station *last = &line->stations.items[line->stations.count - 1];
        wbm_far_station *near = (wbm_far_station *)wbm_far_step_at(line, s.from - SETBACK);
        for (; near < last && near->s < s.to + SETBACK; near++) {
            if (near->support == WBM_ON_GROUND) near->support = WBM_ON_BRIDGE;
        }
    }
}

static bool look_beneath_steps(void *user, void *object) {
    const overpass_search *search = user;
    const wbm_proxy *other = object, *own = search->own;
    const bool adjoins = other->road == own->road && other->points->s <= own->points[own->count - 1].s &&
                         own->points->s <= other->points[other->count - 1].s;
    if (adjoins || own->heights.to - other->heights.from < WBM_LEVELS_APART) return true;
    for (wbm_far_station *step = search->first; step < search->end; step++) look_beneath(search->line, step, other);
    return true;
}

static void bridge_roads(wbm_far_line *line) {
    const wbm_far_station *last = &line->stations.items[line->stations.count - 1];
    for (overpass_search search = {line, .end = line->stations.items}; search.end < last;) {
        search.first = search.end;
        while (search.end < last && search.end->proxy == search.first->proxy) search.end++;
        search.own = line->road->proxies.items[search.first->proxy];
        wbm_grid_visit(&line->snapshot->network.proxies, search.own->located.area, look_beneath_steps, &search);
    }
}

/* One that reaches an end of the line goes on into another road, or for longer than matters. */
static void drop_short_runs(wbm_far_line *line) {
    wbm_far_station *stations = line->stations.items;
    const size_t last = line->stations.count - 1;
    for (size_t first = 0, end = 0; first < last; first = end) {
        const uint8_t support = stations[first].support;
        while (end < last && stations[end].support == support) end++;
        const double least = support == WBM_IN_TUNNEL ? LEAST_TUNNEL : LEAST_BRIDGE;
        if (first == 0 || end == last || stations[end].s - stations[first].s >= least) continue;
        for (size_t i = first; i < end; i++) stations[i].support = WBM_ON_GROUND;
    }
}

wbm_status wbm_far_line_find_supports(wbm_far_line *line, wbm_error *error) {
    WBM_TRY(sample_ground(line, error));
    wbm_far_station *stations = line->stations.items;
    const wbm_alignment *alignment = line->road->alignment;
    for (size_t i = 0; i + 1 < line->stations.count; i++) {
        const wbm_thresholds thresholds = wbm_alignment_thresholds(alignment, wbm_far_step_middle(&stations[i]));
        const double fills[2] = {wbm_far_fill(&stations[i]), wbm_far_fill(&stations[i + 1])};
        if (-wbm_max(fills[0], fills[1]) > thresholds.tunnel)
            stations[i].support = WBM_IN_TUNNEL;
        else if ((fills[0] + fills[1]) / 2 > thresholds.bridge)
            stations[i].support = WBM_ON_BRIDGE;
    }
    drop_short_runs(line);
    for (size_t i = 0; i + 1 < line->stations.count; i++) {
        if ((is_over_water(line, i) || is_over_water(line, i + 1)) && stations[i].support == WBM_ON_GROUND &&
            wbm_alignment_thresholds(alignment, wbm_far_step_middle(&stations[i])).bridge < WBM_NEVER)
            stations[i].support = WBM_ON_BRIDGE;
    }
    if (line->finds_overpasses) bridge_roads(line);
    return WBM_OK;
}

const wbm_far_works *wbm_far_works_at(wbm_far_line *line, double s) {
    const wbm_road_style *style = wbm_alignment_style(line->road->alignment, s);
    for (size_t i = line->works.count; i-- > 0;) {
        const wbm_road_style *known = line->works.items[i]->style;
        if (known == style || (known && style && known->id == style->id)) return line->works.items[i];
    }
    const wbm_terrain *terrain = line->snapshot->land.landscape.terrain;
    wbm_far_works *works = WBM_ARENA_NEW(line->arena, wbm_far_works, 1);
    WBM_APPEND(line->arena, &line->works, works);
    const wbm_design *design = NULL;
    /* The road's spec has checked every key, so only memory can fail. */
    wbm_arena_require(line->arena, wbm_style_design(terrain, style, &design, NULL) == WBM_OK);
    works->style = style;
    works->slopes = design->slopes;
    works->bridge = design->bridge;
    works->portal = wbm_portal_size_of(design);
    works->portal_height = design->tunnel.lining.highest + WBM_PORTAL_ROOF;
    works->hash = design->hash;
    works->earth = wbm_style_earth(terrain, style);
    wbm_drop(design);
    wbm_style_materials(terrain, style, works->materials);
    return works;
}
