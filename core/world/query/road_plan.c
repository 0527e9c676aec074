/* Where roads lie in plan, read from their proxies alone, so that no mesh is built.
 *
 * A road's region is a strip between two offsets of its chords. A junction's carriageway reaches past the strips of its
 * roads only at its corners, so each inner corner of their union gets a fillet, as a kerb would have. */
#include "wayberm/road_plan.h"
#include "base/error.h"
#include "geometry/convex.h"
#include "geometry/region/region.h"
#include "registry/context.h"
#include "road/section/carriageway.h"
#include "world/snapshot.h"

/* Metres: the radius of a kerb at a corner, and the most that its fillet runs along an edge. */
#define CORNER_RADIUS 6.0
#define LONGEST_TANGENT 12.0
/* The cosine of 30 degrees. An edge turns by less from chord to chord. */
#define LEAST_CORNER 0.866
enum { FILLET_CHORDS = 4 };

typedef struct proxy_list {
    wbm_arena *arena;
    WBM_ARRAY(const wbm_proxy *) found;
} proxy_list;

static bool list_proxy(void *user, void *proxy) {
    proxy_list *list = user;
    WBM_APPEND(list->arena, &list->found, proxy);
    return true;
}

static int compare_proxies(const void *first, const void *second) {
    const wbm_proxy *a = *(const wbm_proxy *const *)first, *b = *(const wbm_proxy *const *)second;
    return a->road != b->road ? wbm_compare_roads(a->road, b->road) : WBM_COMPARE(a->points->s, b->points->s);
}

static proxy_list proxies_within(wbm_arena *arena, const wbm_snapshot *snapshot, wbm_area area) {
    proxy_list list = {arena};
    wbm_grid_visit(&snapshot->network.proxies, area, list_proxy, &list);
    wbm_sort((void *)list.found.items, list.found.count, sizeof(void *), compare_proxies);
    return list;
}

static wbm_area chord_area(const wbm_proxy_point *from, double margin) {
    const double reach =
        wbm_max(wbm_max(-from->edges[0], from->edges[1]), wbm_max(-from[1].edges[0], from[1].edges[1]));
    return wbm_area_grown(wbm_area_between(from->place, from[1].place), reach + margin);
}

typedef struct near_job {
    wbm_arena arena;
    const wbm_snapshot *snapshot;
    const wbm_region *region;
    wbm_xz place;
    double reach;
    WBM_ARRAY(wbm_road_near) roads;
} near_job;

/* Takes in the place of a chord that lies nearest to a point. */
static void offer_point(const near_job *job, const wbm_proxy_point *from, wbm_xz point, wbm_road_near *near) {
    const double share = wbm_xz_project(from->place, from[1].place, point);
    const wbm_xz middle = wbm_xz_between(from->place, from[1].place, share), away = wbm_xz_sub(point, middle);
    const int side = wbm_xz_cross(wbm_xz_sub(from[1].place, from->place), away) > 0;
    const double distance =
        wbm_xz_length(away) - (side ? 1 : -1) * wbm_lerp(from->edges[side], from[1].edges[side], share);
    if (distance > job->reach) return;
    const double height = wbm_lerp(from->height, from[1].height, share);
    near->low = wbm_min(near->low, height);
    near->high = wbm_max(near->high, height);
    if (distance >= near->distance) return;
    near->distance = distance;
    near->s = wbm_lerp(from->s, from[1].s, share);
    near->position = wbm_xz_at(middle, height);
}

/* A chord and a region are nearest at a corner of one of them, or where they cross. */
static void offer_chord(const near_job *job, const wbm_proxy_point *from, wbm_road_near *near) {
    if (!job->region) {
        offer_point(job, from, job->place, near);
        return;
    }
    const wbm_region_data *region = wbm_region_get(job->region);
    const wbm_area area = chord_area(from, job->reach);
    if (!wbm_areas_touch(area, region->bounds)) return;
    for (int end = 0; end < 2; end++) {
        if (wbm_region_contains(job->region, from[end].place)) offer_point(job, from, from[end].place, near);
    }
    for (const wbm_contour *ring = region->rings; ring < region->rings + region->ring_count; ring++) {
        for (size_t i = 0; i < ring->point_count; i++) {
            const wbm_xz a = ring->points[i], b = wbm_contour_point(*ring, i + 1);
            if (!wbm_areas_touch(area, wbm_area_between(a, b))) continue;
            double shares[2];
            offer_point(job, from, a, near);
            for (int end = 0; end < 2; end++)
                offer_point(job, from, wbm_nearest_on_segment(a, b, from[end].place), near);
            if (wbm_segments_meet(a, b, from->place, from[1].place, shares))
                offer_point(job, from, wbm_xz_between(a, b, shares[0]), near);
        }
    }
}

static wbm_status find_near(void *user, wbm_error *error) {
    (void)error;
    near_job *job = user;
    const wbm_area area = job->region ? wbm_region_get(job->region)->bounds : wbm_area_around(job->place, 0);
    const proxy_list list = proxies_within(&job->arena, job->snapshot, wbm_area_grown(area, job->reach));
    for (size_t i = 0; i < list.found.count;) {
        const wbm_aligned_road *road = list.found.items[i]->road;
        wbm_road_near near = {road->id, .distance = INFINITY, .low = INFINITY, .high = -INFINITY};
        for (; i < list.found.count && list.found.items[i]->road == road; i++) {
            for (size_t k = 0; k + 1 < list.found.items[i]->count; k++)
                offer_chord(job, &list.found.items[i]->points[k], &near);
        }
        if (near.distance > job->reach) continue;
        WBM_APPEND(&job->arena, &job->roads, near);
        size_t at = job->roads.count - 1;
        for (; at && job->roads.items[at - 1].distance > near.distance; at--)
            job->roads.items[at] = job->roads.items[at - 1];
        job->roads.items[at] = near;
    }
    return WBM_OK;
}

wbm_status wbm_snapshot_visit_roads_near(const wbm_snapshot *snapshot, const wbm_roads_near_desc *desc,
                                         void (*visit)(void *user, const wbm_road_near *near), void *user,
                                         wbm_error *error) {
    WBM_TRY(wbm_check_position((wbm_position){desc->place.x, desc->place.z}, "position", error));
    WBM_TRY(wbm_check_range(desc->reach, 0, WBM_MAX_REGION_OFFSET, "reach", error));
    near_job job = {{snapshot->context->allocator}, snapshot, desc->region, desc->place, desc->reach};
    const wbm_status status = wbm_arena_run(&job.arena, find_near, &job, error);
    for (size_t i = 0; status == WBM_OK && i < job.roads.count; i++) visit(user, &job.roads.items[i]);
    wbm_arena_free(&job.arena);
    return status;
}

typedef struct strip_job {
    const wbm_snapshot *snapshot;
    const wbm_road_region_desc *desc;
} strip_job;

static wbm_xz edge_at(const wbm_proxy *proxy, const wbm_proxy_point *point, int side, double verge, double margin) {
    const wbm_zone *zone = wbm_zone_at(&proxy->road->alignment->zones, point->s);
    const size_t edge = wbm_carriageway_of(zone->morph).edges[side];
    const wbm_cross_section *ends = zone->morph->ends;
    const double outward = side ? 1 : -1, ground = outward * point->edges[side];
    const double lanes =
        wbm_min(ground, outward * wbm_lerp(ends[0].ground.points[edge].u, ends[1].ground.points[edge].u,
                                           wbm_zone_blend(zone, point->s).weight));
    const wbm_xz forward = wbm_xz_scale(wbm_xz_right(point->right), -1);
    const bool is_first = point->s <= 0, is_last = point->s >= wbm_aligned_length(proxy->road) - WBM_PROXY_ERROR;
    const wbm_xz middle = wbm_xz_along(point->place, forward, (is_last - is_first) * margin);
    return wbm_xz_along(middle, point->right, outward * wbm_max(lanes + margin, wbm_min(lanes + verge, ground)));
}

static bool is_wanted(const wbm_road_region_desc *desc, wbm_road road) {
    for (size_t i = 0; i < desc->road_count; i++) {
        if (desc->roads[i].id == road.id) return true;
    }
    return !desc->roads;
}

static void add_strips(wbm_arena *arena, wbm_contours *rings, const proxy_list *list, const wbm_road_region_desc *desc,
                       double verge, double corners) {
    const wbm_area area = wbm_area_grown(desc->area, desc->margin + corners);
    for (size_t i = 0; i < list->found.count; i++) {
        const wbm_proxy *proxy = list->found.items[i];
        if (!is_wanted(desc, proxy->road->id)) continue;
        size_t first = 0, end = proxy->count;
        while (first + 1 < end && !wbm_areas_touch(area, chord_area(&proxy->points[first], 0))) first++;
        while (first + 1 < end && !wbm_areas_touch(area, chord_area(&proxy->points[end - 2], 0))) end--;
        const size_t count = end - first;
        wbm_xz *points = wbm_arena_alloc(arena, 2 * count, sizeof *points);
        for (size_t k = 0; k < count; k++) {
            points[k] = edge_at(proxy, &proxy->points[first + k], 1, verge, desc->margin);
            points[2 * count - 1 - k] = edge_at(proxy, &proxy->points[first + k], 0, verge, desc->margin);
        }
        WBM_APPEND(arena, rings, (wbm_contour){points, 2 * count});
    }
}

static wbm_xz direction_from(wbm_contour ring, size_t corner, size_t step) {
    return wbm_xz_unit(wbm_xz_sub(wbm_contour_point(ring, corner + step), wbm_contour_point(ring, corner)));
}

/* The place that far round a ring from a corner, or the next sharp corner. `step` is 1, or to go back, -1 in its
 * modulus. */
static wbm_xz walk(wbm_contour ring, size_t corner, size_t step, double length) {
    for (size_t steps = 0; steps < ring.point_count; steps++) {
        const wbm_xz direction = direction_from(ring, corner, step), from = ring.points[corner];
        corner = (corner + step) % ring.point_count;
        const double side = wbm_xz_distance(from, ring.points[corner]);
        if (side >= length) return wbm_xz_along(from, direction, length);
        if (wbm_xz_dot(direction, direction_from(ring, corner, step)) < LEAST_CORNER) break;
        length -= side;
    }
    return ring.points[corner];
}

/* A parabola between the tangent points, which leaves a little less room than the arc. */
static void add_fillets(wbm_arena *arena, wbm_contours *rings, wbm_contour ring) {
    for (size_t i = 0; i < ring.point_count; i++) {
        const wbm_xz in = wbm_xz_scale(direction_from(ring, i, ring.point_count - 1), -1),
                     out = direction_from(ring, i, 1);
        const double cosine = wbm_xz_dot(in, out), sine = wbm_xz_cross(in, out);
        if (cosine > LEAST_CORNER || sine <= 0) continue;
        /* A sixth more than the arc's, for the parabola to cover that. */
        const double tangent = wbm_min(7.0 / 6 * CORNER_RADIUS * sine / wbm_max(1 + cosine, 1e-9), LONGEST_TANGENT);
        const wbm_xz corner = ring.points[i], from = walk(ring, i, ring.point_count - 1, tangent),
                     to = walk(ring, i, 1, tangent);
        wbm_xz *points = wbm_arena_alloc(arena, FILLET_CHORDS + 2, sizeof *points);
        for (int k = 0; k <= FILLET_CHORDS; k++) {
            const double t = (double)k / FILLET_CHORDS;
            points[k] = wbm_xz_between(wbm_xz_between(from, corner, t), wbm_xz_between(corner, to, t), t);
        }
        /* Well within the union, so that no sliver is left along a curved edge. */
        points[FILLET_CHORDS + 1] = wbm_xz_along(corner, wbm_xz_unit(wbm_xz_sub(in, out)), 1);
        const wbm_contour fillet = {points, FILLET_CHORDS + 2};
        if (wbm_contour_area(fillet) > 0) WBM_APPEND(arena, rings, fillet);
    }
}

static wbm_status lay_strips(const void *user, wbm_arena *arena, wbm_contours *rings, wbm_error *error) {
    const strip_job *job = user;
    const wbm_road_region_desc *desc = job->desc;
    const proxy_list list =
        proxies_within(arena, job->snapshot, wbm_area_grown(desc->area, desc->margin + LONGEST_TANGENT));
    add_strips(arena, rings, &list, desc, 0, LONGEST_TANGENT);
    WBM_TRY(wbm_contours_resolve(arena, rings, WBM_WINDING_POSITIVE, error));
    for (size_t i = rings->count; i-- > 0;) add_fillets(arena, rings, rings->items[i]);
    if (desc->verge > desc->margin) add_strips(arena, rings, &list, desc, desc->verge, 0);
    return WBM_OK;
}

wbm_status wbm_snapshot_road_region(const wbm_snapshot *snapshot, const wbm_road_region_desc *desc, wbm_region **region,
                                    wbm_error *error) {
    WBM_TRY(wbm_check_position((wbm_position){desc->area.x0, desc->area.z0}, "area", error));
    WBM_TRY(wbm_check_position((wbm_position){desc->area.x1, desc->area.z1}, "area", error));
    WBM_TRY(wbm_check_list(desc->roads, desc->road_count, WBM_MAX_REGION_POINTS, "roads", error));
    WBM_TRY(wbm_check_range(desc->verge, 0, WBM_MAX_REGION_OFFSET, "verge", error));
    WBM_TRY(wbm_check_range(desc->margin, 0, WBM_MAX_REGION_OFFSET, "margin", error));
    return wbm_region_make(snapshot->context->allocator, lay_strips, &(strip_job){snapshot, desc}, WBM_WINDING_POSITIVE,
                           region, error);
}
