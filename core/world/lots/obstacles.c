/* Tests a plot against its surroundings.
 *
 * Roads, junctions and other plots are taken by their boundaries. One overlaps the plot if a side of it crosses the
 * plot's outline or starts within that, or if it holds the whole plot. A road's boundary comes from its proxies, and a
 * junction's from its finished patch, since only that knows its fillets. Water is sampled. */
#include "world/lots/obstacles.h"

#include "geometry/region/contours.h"
#include "network/contacts/contact.h"
#include "world/chunks/grounds.h"

/* Metres between the places that are tried for water, along the outline. Within it they lie twice as far apart. */
#define WATER_STEP 1.0
enum { MOST_WATER_STEPS = 64 }; /* Across a plot. */

typedef struct plot_test {
    wbm_lot_obstacles *obstacles;
    const wbm_xz *outline;
    size_t count;
    wbm_area area;
    wbm_status status;
    wbm_error *error;
} plot_test;

static bool straddles(wbm_xz from, wbm_xz to, wbm_xz a, wbm_xz b) {
    const wbm_xz step = wbm_xz_sub(to, from);
    return (wbm_xz_cross(step, wbm_xz_sub(a, from)) > 0) != (wbm_xz_cross(step, wbm_xz_sub(b, from)) > 0);
}

static bool is_entered(const plot_test *test, wbm_xz a, wbm_xz b) {
    if (!wbm_areas_touch(test->area, wbm_area_between(a, b))) return false;
    for (size_t i = 0, last = test->count - 1; i < test->count; last = i++) {
        const wbm_xz from = test->outline[last], to = test->outline[i];
        if (straddles(from, to, a, b) && straddles(a, b, from, to)) return true;
    }
    return wbm_contour_contains((wbm_contour){test->outline, test->count}, a);
}

static bool overlaps(const plot_test *test, const wbm_xz *outline, size_t count) {
    for (size_t i = 0, last = count - 1; i < count; last = i++) {
        if (is_entered(test, outline[last], outline[i])) return true;
    }
    return wbm_contour_contains((wbm_contour){outline, count}, test->outline[0]);
}

static wbm_xz edge_of(const wbm_proxy_point *point, int side) {
    return wbm_xz_along(point->place, point->right, point->edges[side]);
}

static bool clears_road(void *user, void *object) {
    const wbm_proxy *proxy = object;
    for (const wbm_proxy_point *point = proxy->points; point + 1 < proxy->points + proxy->count; point++) {
        const wbm_xz corners[] = {edge_of(point, 0), edge_of(point + 1, 0), edge_of(point + 1, 1), edge_of(point, 1)};
        if (overlaps(user, corners, WBM_COUNT_OF(corners))) return false;
    }
    return true;
}

/* A piece holds its patch. It gives NULL for a node that has no ground. */
static wbm_status find_patch(wbm_lot_obstacles *obstacles, const wbm_planned_node *planned,
                             const wbm_bound_piece **piece, wbm_error *error) {
    const void **known = wbm_map_get(&obstacles->junctions, planned->id);
    if (!known) {
        known = wbm_arena_slots(obstacles->scratch, 3);
        const wbm_road_node *node = NULL;
        const wbm_patch *patch = NULL;
        const wbm_bound_piece *made = NULL;
        wbm_status status =
            wbm_node_obtain(planned, &obstacles->draft->network.world, WBM_MAKE_OR_WAIT, &node, &patch, error);
        if (status == WBM_OK && node->binding.patch_key) status = wbm_node_piece(obstacles->draft, node, &made, error);
        known[0] = made, known[1] = node, known[2] = patch;
        WBM_TRY(status);
        wbm_arena_require(obstacles->scratch, wbm_map_put(&obstacles->junctions, obstacles->scratch->allocator,
                                                          planned->id, (void *)known));
    }
    *piece = known[0];
    return WBM_OK;
}

static bool clears_node(plot_test *test, const wbm_planned_node *node) {
    const wbm_bound_piece *piece = NULL;
    test->status = find_patch(test->obstacles, node, &piece, test->error);
    if (!piece || !wbm_areas_touch(piece->located.area, test->area)) return test->status == WBM_OK;
    const wbm_patch *patch = piece->patch;
    for (const wbm_rim_edge *edge = patch->rim; edge < patch->rim + patch->rim_count; edge++) {
        if (is_entered(test, wbm_xz_of(edge->from), wbm_xz_of(edge->to))) return false;
    }
    return true;
}

static bool clears_junctions(void *user, void *object) {
    plot_test *test = user;
    const wbm_proxy *proxy = object;
    const wbm_planned_road *road = wbm_network_road(&test->obstacles->draft->network, proxy->road->id);
    if (!road->count) return true;
    const wbm_range range = {proxy->points[0].s, proxy->points[proxy->count - 1].s};
    const size_t last = wbm_incidence_nearest(road, range.to);
    for (size_t i = wbm_incidence_nearest(road, range.from);; i = (i + 1) % road->count) {
        const wbm_planned_incidence *incidence = &road->incidences[i];
        if (wbm_ranges_touch(proxy->road->alignment, incidence->claim, range, WBM_JUNCTION_OVERHANG) &&
            !clears_node(test, incidence->node))
            return false;
        if (i == last) return true;
    }
}

static bool clears_row(const plot_test *test, const wbm_lot_row *row) {
    for (size_t n = row->lots.count; n > 0;) {
        const wbm_divided_lot *other = &row->lots.items[n - 1];
        n -= wbm_areas_touch(other->run_area, test->area) ? 1 : wbm_lot_run(n);
        if (wbm_areas_touch(other->area, test->area) && overlaps(test, other->lot.outline, other->lot.outline_count))
            return false;
    }
    return true;
}

static bool clears_if_earlier(void *user, void *object) {
    const plot_test *test = user;
    const wbm_lot_row *row = object;
    return row->plot.id >= test->obstacles->row->plot.id || clears_row(test, row);
}

static void list_places(const plot_test *test) {
    wbm_lot_obstacles *obstacles = test->obstacles;
    const wbm_area area = test->area;
    const double step = wbm_max(WATER_STEP, wbm_max(area.x1 - area.x0, area.z1 - area.z0) / MOST_WATER_STEPS);
    obstacles->places.count = 0;
    for (size_t i = 0, last = test->count - 1; i < test->count; last = i++) {
        const wbm_xz from = test->outline[last], along = wbm_xz_sub(test->outline[i], from);
        const int count = 1 + (int)(wbm_xz_length(along) / step);
        for (int k = 0; k < count; k++)
            WBM_APPEND(obstacles->scratch, &obstacles->places, wbm_xz_along(from, along, (double)k / count));
    }
    for (int j = 1; area.z0 + j * step < area.z1; j += 2) {
        for (int i = 1; area.x0 + i * step < area.x1; i += 2) {
            const wbm_xz place = {area.x0 + i * step, area.z0 + j * step};
            if (wbm_contour_contains((wbm_contour){test->outline, test->count}, place))
                WBM_APPEND(obstacles->scratch, &obstacles->places, place);
        }
    }
}

static wbm_status check_dry(const plot_test *test, bool *is_dry) {
    wbm_lot_obstacles *obstacles = test->obstacles;
    if (!wbm_waters_hash(&obstacles->land->waters, test->area)) return WBM_OK;
    list_places(test);
    const size_t count = obstacles->places.count;
    WBM_ARENA_RESERVE(obstacles->scratch, &obstacles->values, 2 * count);
    double *heights = obstacles->values.items, *floors = heights + count;
    WBM_TRY(wbm_land_sample(obstacles->land, 0, obstacles->places.items, count, heights, floors, NULL, test->error));
    for (size_t i = 0; i < count; i++) *is_dry &= floors[i] == -INFINITY;
    return WBM_OK;
}

wbm_status wbm_is_land_free(wbm_lot_obstacles *obstacles, const wbm_xz *outline, size_t count, bool *is_free,
                            wbm_error *error) {
    plot_test test = {obstacles, outline, count, wbm_area_round(outline, count), WBM_OK, error};
    const wbm_table *proxies = &obstacles->draft->network.proxies;
    *is_free = wbm_grid_visit(proxies, test.area, clears_road, &test) && clears_row(&test, obstacles->row) &&
               wbm_visit_plots_near(&obstacles->draft->lot_rows, test.area, clears_if_earlier, &test) &&
               wbm_grid_visit(proxies, wbm_area_grown(test.area, WBM_JUNCTION_OVERHANG), clears_junctions, &test);
    return *is_free ? check_dry(&test, is_free) : test.status;
}

typedef struct shore_search {
    const wbm_lot_pad *pad;
    double room;
} shore_search;

static double distance_to_line(wbm_xz from, wbm_xz to, wbm_xz place) {
    return wbm_xz_distance(place, wbm_xz_along(from, wbm_xz_sub(to, from), wbm_xz_project(from, to, place)));
}

/* Two lines that do not cross are nearest at an end of one. */
static bool near_shore(void *user, void *water) {
    shore_search *search = user;
    const wbm_channel *channel = ((const wbm_plot *)water)->channel;
    const wbm_xz *corners = search->pad->corners;
    for (size_t i = 0; channel && i < channel->station_count; i++) {
        const wbm_channel_station *a = &channel->stations[i], *b = a + (i + 1 < channel->station_count);
        const double shore = wbm_max(a->half_width, b->half_width) + wbm_shore_width(channel->cell);
        for (size_t k = 0; k < 4; k++) {
            const double distance = wbm_min(distance_to_line(corners[k], corners[(k + 1) % 4], a->place),
                                            distance_to_line(a->place, b->place, corners[k]));
            search->room = wbm_min(search->room, distance - shore);
        }
    }
    return true;
}

double wbm_room_beside_rivers(const wbm_land_plan *land, const wbm_lot_pad *pad, double most) {
    shore_search search = {pad, most};
    wbm_visit_plots_near(&land->waters, wbm_area_grown(wbm_area_round(pad->corners, 4), most), near_shore, &search);
    return search.room;
}

void wbm_lot_obstacles_free(wbm_lot_obstacles *obstacles) {
    wbm_map_free(&obstacles->junctions, obstacles->draft->context->allocator);
}
