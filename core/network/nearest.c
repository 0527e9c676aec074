/* Finds the nearest point of a centreline, by branch and bound. Among all roads it searches growing squares of the
 * grid of proxies; along one road it halves the list of its proxies. A chord is within a known error of its
 * centreline, so only those that may hold the nearest point are refined, by Newton's method on the true curve. */
#include "network/nearest.h"

#include "base/error.h"

/* Metres: how far the first square reaches, and a step along the centreline that no longer matters. */
#define FIRST_REACH 16.0
#define CONVERGED 1e-7
enum { MOST_STEPS = 12 };

typedef struct outward_search {
    wbm_xz place;
    double reaches[2]; /* Proxies whose areas lie within the first have had their turn. */
    const double *distance;
    bool (*visit)(void *user, const wbm_proxy *proxy);
    void *user;
} outward_search;

typedef struct search {
    wbm_position position;
    const wbm_aligned_road *road;
    double s, distance;
} search;

static wbm_xz gap_to(wbm_area area, wbm_xz place) {
    return (wbm_xz){wbm_max(0, wbm_max(area.x0 - place.x, place.x - area.x1)),
                    wbm_max(0, wbm_max(area.z0 - place.z, place.z - area.z1))};
}

static bool offer_proxy(void *user, void *object) {
    const outward_search *walk = user;
    const wbm_proxy *proxy = object;
    const wbm_xz gap = gap_to(proxy->located.area, walk->place);
    const double reach = wbm_max(gap.x, gap.z);
    if (reach <= walk->reaches[0] || reach > walk->reaches[1] || wbm_xz_length(gap) > *walk->distance) return true;
    return walk->visit(walk->user, proxy);
}

bool wbm_visit_proxies_outward(const wbm_network *network, wbm_xz place, const double *distance,
                               bool (*visit)(void *user, const wbm_proxy *proxy), void *user) {
    const wbm_table *grid = &network->proxies;
    outward_search walk = {place, {-1, FIRST_REACH}, distance, visit, user};
    while (walk.reaches[0] < *distance) {
        /* Once a square has more cells than there are, one walk of the grid serves for all the rest. */
        const double cells = 2 * walk.reaches[1] / WBM_GRID_CELL;
        if (cells * cells > (double)grid->count) walk.reaches[1] = INFINITY;
        const wbm_area square = wbm_area_grown((wbm_area){place.x, place.z, place.x, place.z}, walk.reaches[1] + 1);
        if (!wbm_grid_visit(grid, square, offer_proxy, &walk)) return false;
        walk.reaches[0] = walk.reaches[1];
        walk.reaches[1] = wbm_min(2 * walk.reaches[1], *distance);
    }
    return true;
}

static wbm_vec3 seen_from(wbm_position position, wbm_vec3 point) {
    return (wbm_vec3){point.x - position.x, point.y - wbm_or(position.y, point.y), point.z - position.z};
}

/* Newton's method on the distance, held within a range that shrinks towards the nearest point. */
static double refine(const wbm_path *path, wbm_position position, double s, wbm_range range) {
    for (int step = 0; step < MOST_STEPS; step++) {
        const wbm_path_point point = wbm_path_at(path, s);
        const wbm_vec3 away = seen_from(position, point.position);
        const double grade = position.y.set ? point.grade : 0;
        const double ahead = wbm_dot(away, wbm_xz_at(point.direction, grade));
        const double stiffness = 1 + grade * grade + point.curvature * wbm_xz_cross(point.direction, wbm_xz_of(away));
        *(ahead > 0 ? &range.to : &range.from) = s;
        const double move = -ahead * sqrt(1 + point.grade * point.grade) / wbm_max(stiffness, 0.01);
        const double next = wbm_clamp(s + move, range.from, range.to);
        if (fabs(next - s) < CONVERGED) return next;
        s = step > 1 && next != s + move ? (range.from + range.to) / 2 : next;
    }
    return s;
}

/* How near a chord comes, and at what `s`. */
static double chord_distance(const wbm_proxy_point *from, wbm_position position, double *s) {
    const wbm_vec3 start = seen_from(position, wbm_xz_at(from->place, from->height));
    const wbm_vec3 chord = wbm_sub(seen_from(position, wbm_xz_at(from[1].place, from[1].height)), start);
    const double share = wbm_clamp(-wbm_dot(start, chord) / wbm_max(wbm_dot(chord, chord), 1e-18), 0, 1);
    *s = wbm_lerp(from->s, from[1].s, share);
    return wbm_length(wbm_along(start, chord, share));
}

static bool search_proxy(void *user, const wbm_proxy *proxy) {
    search *found = user;
    const wbm_path *path = &proxy->road->alignment->path;
    double nearest = found->distance, s = 0;
    for (size_t i = 0; i + 1 < proxy->count; i++)
        nearest = wbm_min(nearest, chord_distance(&proxy->points[i], found->position, &s) + 2 * WBM_PROXY_ERROR);
    for (const wbm_proxy_point *from = proxy->points; from + 1 < proxy->points + proxy->count; from++) {
        if (chord_distance(from, found->position, &s) > nearest + 2 * WBM_PROXY_ERROR) continue;
        s = refine(path, found->position, s, (wbm_range){from->s, from[1].s});
        const double distance = wbm_distance_from(found->position, wbm_path_at(path, s).position);
        const int order = found->road ? wbm_compare_roads(proxy->road, found->road) : -1;
        if (distance < found->distance || (distance == found->distance && (order < 0 || (order == 0 && s < found->s))))
            *found = (search){found->position, proxy->road, s, distance};
    }
    return true;
}

double wbm_proxy_nearest(const wbm_proxy *proxy, wbm_position position) {
    search found = {position, .distance = INFINITY};
    search_proxy(&found, proxy);
    return found.s;
}

/* A length of road lies within the ellipse that a string as long, tied to its ends, would draw. */
static double least_distance(wbm_proxy *const *proxies, size_t count, wbm_position position) {
    const wbm_proxy_point ends[2] = {proxies[0]->points[0], proxies[count - 1]->points[proxies[count - 1]->count - 1]};
    const double length = ends[1].s - ends[0].s;
    const double chord =
        wbm_distance(wbm_xz_at(ends[0].place, ends[0].height), wbm_xz_at(ends[1].place, ends[1].height));
    double s = 0;
    return chord_distance(ends, position, &s) - sqrt(wbm_max(length * length - chord * chord, 0)) / 2 - WBM_PROXY_ERROR;
}

static void search_proxies(search *found, wbm_proxy *const *proxies, size_t count) {
    if (count == 1) {
        search_proxy(found, proxies[0]);
        return;
    }
    wbm_proxy *const *halves[2] = {proxies, proxies + count / 2};
    const size_t counts[2] = {count / 2, count - count / 2};
    const double least[2] = {least_distance(halves[0], counts[0], found->position),
                             least_distance(halves[1], counts[1], found->position)};
    for (int turn = 0; turn < 2; turn++) {
        const int half = turn ^ (least[1] < least[0]);
        if (least[half] <= found->distance) search_proxies(found, halves[half], counts[half]);
    }
}

double wbm_aligned_nearest(const wbm_aligned_road *road, wbm_position position) {
    search found = {position, .distance = INFINITY};
    search_proxies(&found, road->proxies.items, road->proxies.count);
    return wbm_alignment_wrap(road->alignment, found.s);
}

wbm_status wbm_network_nearest(const wbm_network *network, wbm_road road, wbm_position position, wbm_nearest *nearest,
                               wbm_error *error) {
    *nearest = (wbm_nearest){0};
    WBM_TRY(wbm_check_position(position, "position", error));
    search found = {position, .distance = INFINITY};
    if (road.id) {
        const wbm_planned_road *built = wbm_network_road(network, road);
        if (!built) return wbm_fail(error, WBM_ERROR_STALE, "road", "has been removed, or is of another world");
        search_proxies(&found, built->aligned->proxies.items, built->aligned->proxies.count);
    } else {
        wbm_visit_proxies_outward(network, (wbm_xz){position.x, position.z}, &found.distance, search_proxy, &found);
    }
    if (!found.road) return WBM_OK;
    const wbm_road_sample centre = wbm_alignment_sample(found.road->alignment, found.s, 0);
    const wbm_vec3 away =
        wbm_scale(seen_from(position, wbm_path_at(&found.road->alignment->path, found.s).position), -1);
    /* With no height, the offset is that of the point of the profile's plane that lies over the position. */
    const wbm_xz heading = wbm_xz_unit(wbm_xz_of(centre.forward));
    const double offset = position.y.set
                              ? wbm_dot(away, centre.right)
                              : wbm_xz_cross(heading, wbm_xz_of(away)) / wbm_xz_cross(heading, wbm_xz_of(centre.right));
    *nearest =
        (wbm_nearest){found.road->id, wbm_alignment_wrap(found.road->alignment, found.s), offset, found.distance};
    return WBM_OK;
}
