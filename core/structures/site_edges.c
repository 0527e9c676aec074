/* Finds the edges of a bridge or a tunnel along which another road's ground lies, so that no parapet or lining is
 * put on that.
 *
 * Each edge is sampled every metre, at the near and the far face of its wall. The samples that lie in a neighbour's
 * bays are sorted along one axis, so that each triangle of that neighbour's ground is tested only against those in
 * its range (sort and sweep). One sample on ground is enough to mark the edge. */
#include "geometry/convex.h"
#include "structures/site_neighbours.h"

/* All in metres. */
#define STEP 1.0        /* Between the places that are tried along an edge. */
#define FROM_SEAM 0.05  /* They keep so far from its ends, where the road's own ground goes on. */
#define WALL_FOOT 0.02  /* The nearest lie so far outside the edge. */
#define ON_OPEN_END 0.5 /* A point of the rim this near to the line of a road's open end lies on it. */

/* A place that the wall of an edge would stand on. */
typedef struct wall_sample {
    wbm_vec3 position;
    size_t edge, number; /* The second is its place among all. */
    double step;         /* Ground counts that is less far above or below it. */
    bool is_past_wall;   /* Of a tunnel, which opens only where the next one's wall would be no further off. */
    bool is_on_ground;
    double rank; /* Its place along the longer side of their area, by which they are sorted. */
} wall_sample;

typedef WBM_ARRAY(wall_sample) wall_samples;

typedef struct edge_search {
    wbm_arena *arena;
    const wbm_design *design;
    wall_samples all, near; /* The second are those in the bays of one site. */
    wbm_area area;          /* Of either, as each is listed. */
    bool ranks_by_x;
} edge_search;

static void add_sample(edge_search *search, wall_samples *list, wall_sample place) {
    const wbm_area area = wbm_area_of((wbm_bounds){place.position, place.position});
    search->area = list->count ? wbm_area_union(search->area, area) : area;
    WBM_APPEND(search->arena, list, place);
}

/* The wall stands to the right of the edge. */
static void list_edge(edge_search *search, size_t edge, wbm_vec3 from, wbm_vec3 to, wbm_support support) {
    const bool is_tunnel = support == WBM_IN_TUNNEL;
    const wbm_half_outline *wall = is_tunnel ? &search->design->tunnel.lining : &search->design->bridge.deck;
    const double thickness = wbm_max(wall->outermost, WALL_FOOT), reaches[] = {WALL_FOOT, thickness, 2 * thickness};
    const wbm_xz along = wbm_xz_of(wbm_sub(to, from));
    const double length = wbm_xz_length(along);
    if (length == 0) return;
    const wbm_vec3 outward = wbm_xz_at(wbm_xz_right(wbm_xz_unit(along)), 0);
    const double inset = wbm_min(FROM_SEAM / length, 0.5);
    const int steps = (int)ceil(length / STEP);
    for (int k = 0; k <= steps; k++) {
        const wbm_vec3 on_edge = wbm_between(from, to, wbm_lerp(inset, 1 - inset, (double)k / steps));
        for (int i = 0; i < 2 + is_tunnel; i++) {
            add_sample(search, &search->all,
                       (wall_sample){wbm_along(on_edge, outward, reaches[i]), edge, search->all.count,
                                     is_tunnel ? WBM_TWIN_STEP : WBM_LEVELS_APART, i == 2});
        }
    }
}

static void list_edges(edge_search *search, const wbm_site *site, const wbm_planned_bay *plan) {
    const wbm_patch *patch = site->patch;
    for (size_t i = 0; site->is_junction && plan->support != WBM_ON_GROUND && i < patch->rim_count; i++)
        list_edge(search, i, patch->rim[i].from, patch->rim[i].to, plan->support);
    for (size_t i = 0; !site->is_junction && i < site->bay_count; i++) {
        if (plan[i].support == WBM_ON_GROUND) continue;
        const wbm_ring from = wbm_patch_ring_at(patch, site->bays[i].from),
                       to = wbm_patch_ring_at(patch, site->bays[i].to);
        list_edge(search, 2 * i, to.left_edge, from.left_edge, plan[i].support);
        list_edge(search, 2 * i + 1, from.right_edge, to.right_edge, plan[i].support);
    }
}

static bool may_lie_on(const wbm_site *site, wbm_vec3 p) {
    const wbm_bounds bounds = site->mesh->bounds;
    if (!wbm_areas_touch(wbm_area_of(bounds), (wbm_area){p.x, p.z, p.x, p.z}) ||
        p.y > bounds.high.y + WBM_LEVELS_APART || p.y < bounds.low.y - WBM_LEVELS_APART)
        return false;
    for (const wbm_site_bay *bay = site->bays; bay < site->bays + site->bay_count; bay++) {
        if (wbm_bay_holds(&bay->shape, site->origin, wbm_xz_of(p), WALL_FOOT)) return true;
    }
    return false;
}

static int compare_ranks(const void *a, const void *b) {
    return WBM_COMPARE(((const wall_sample *)a)->rank, ((const wall_sample *)b)->rank);
}

static void rank_near(edge_search *search) {
    search->ranks_by_x = search->area.x1 - search->area.x0 > search->area.z1 - search->area.z0;
    for (wall_sample *place = search->near.items; place < search->near.items + search->near.count; place++)
        place->rank = search->ranks_by_x ? place->position.x : place->position.z;
    wbm_sort(search->near.items, search->near.count, sizeof(wall_sample), compare_ranks);
}

static const wall_sample *first_from(const wall_samples *list, double rank) {
    size_t low = 0, high = list->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (list->items[middle].rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return list->items + low;
}

static void try_triangle(void *user, const wbm_vec3 corners[3]) {
    edge_search *search = user;
    const wbm_bounds bounds =
        wbm_bounds_with(wbm_bounds_with((wbm_bounds){*corners, *corners}, corners[1]), corners[2]);
    if (!wbm_areas_touch(wbm_area_of(bounds), search->area)) return;
    const double last = search->ranks_by_x ? bounds.high.x : bounds.high.z;
    for (const wall_sample *place = first_from(&search->near, search->ranks_by_x ? bounds.low.x : bounds.low.z);
         place < search->near.items + search->near.count && place->rank <= last; place++) {
        double whole = 0, least = INFINITY, rise = 0;
        for (int k = 0; k < 3; k++) {
            const double share = wbm_xz_cross(wbm_xz_of(wbm_sub(corners[(k + 2) % 3], place->position)),
                                              wbm_xz_of(wbm_sub(corners[(k + 1) % 3], place->position)));
            whole += share;
            least = wbm_min(least, share);
            rise += share * (corners[k].y - place->position.y);
        }
        if (least >= 0 && fabs(rise) < place->step * whole) search->all.items[place->number].is_on_ground = true;
    }
}

static bool is_on_open_end(const wbm_patch *patch, wbm_vec3 point) {
    for (const wbm_rim_edge *end = patch->open_ends; end < patch->open_ends + patch->open_end_count; end++) {
        const wbm_xz nearest = wbm_nearest_on_segment(wbm_xz_of(end->from), wbm_xz_of(end->to), wbm_xz_of(point));
        if (wbm_xz_distance(nearest, wbm_xz_of(point)) < ON_OPEN_END) return true;
    }
    return false;
}

/* The edges of a junction's deck across which a road runs out, or NULL. */
static bool *open_edges(wbm_arena *arena, const wbm_patch *patch, const wbm_planned_bay *plan) {
    if (!patch->open_end_count || plan->support != WBM_ON_BRIDGE) return NULL;
    bool *is_open = WBM_ARENA_NEW(arena, bool, patch->rim_count);
    for (size_t i = 0; i < patch->rim_count; i++)
        is_open[i] = is_on_open_end(patch, patch->rim[i].from) && is_on_open_end(patch, patch->rim[i].to);
    return is_open;
}

static const bool *shared_edges(const edge_search *search, bool *is_shared, size_t count) {
    const wall_sample *place = search->all.items, *end = place + search->all.count;
    while (place < end) {
        const size_t edge = place->edge;
        bool is_in_the_way = false, may_open = true;
        for (; place < end && place->edge == edge; place++) {
            is_in_the_way |= place->is_on_ground && !place->is_past_wall;
            may_open &= place->is_on_ground || !place->is_past_wall;
        }
        if (!is_in_the_way || !may_open) continue;
        if (!is_shared) is_shared = WBM_ARENA_NEW(search->arena, bool, count);
        is_shared[edge] = true;
    }
    return is_shared;
}

const bool *wbm_site_shared_edges(wbm_arena *arena, const wbm_site_map *map, const wbm_site *site,
                                  const wbm_planned_bay *plan) {
    edge_search search = {arena, site->design};
    list_edges(&search, site, plan);
    if (!search.all.count) return NULL;
    const wbm_site_list others = wbm_sites_in(arena, map, search.area);
    for (size_t k = 0; k < others.count; k++) {
        const wbm_site *other = others.items[k];
        /* A junction's rim may run through its own ground, where two of its roads overlap. */
        if (other == site && !site->is_junction) continue;
        search.near.count = 0;
        for (size_t i = 0; i < search.all.count; i++) {
            if (may_lie_on(other, search.all.items[i].position)) add_sample(&search, &search.near, search.all.items[i]);
        }
        if (!search.near.count) continue;
        rank_near(&search);
        wbm_visit_ground(other->mesh, try_triangle, &search);
    }
    return shared_edges(&search, open_edges(arena, site->patch, plan), wbm_site_edge_count(site));
}
