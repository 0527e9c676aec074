/* Stores resolved rings as a region, and measures it.
 *
 * A hole belongs to the smallest outline round it. Rings are put in an order of their shapes, each from its
 * westernmost corner, so a region does not depend on the order of what it was made from. */
#include "geometry/region/region.h"

#include "base/error.h"
#include "geometry/buckets.h"
#include "geometry/convex.h"

struct wbm_region {
    wbm_region_data data;
    const wbm_allocator *allocator;
};

typedef struct measured_ring {
    wbm_contour ring;
    size_t start;
    double area;
    size_t polygon; /* SIZE_MAX for a hole that has none. */
} measured_ring;

typedef struct region_job {
    wbm_arena arena;
    wbm_status (*make)(const void *user, wbm_arena *arena, wbm_contours *rings, wbm_error *error);
    const void *user;
    wbm_winding_rule rule;
    wbm_region **region;
} region_job;

static int compare_places(wbm_xz a, wbm_xz b) { return a.x != b.x ? WBM_COMPARE(a.x, b.x) : WBM_COMPARE(a.z, b.z); }

static int compare_rings(const void *first, const void *second) {
    const measured_ring *a = first, *b = second;
    if (a->polygon != b->polygon) return WBM_COMPARE(a->polygon, b->polygon);
    if (a->area != b->area) return WBM_COMPARE(b->area, a->area);
    const int order = compare_places(a->ring.points[a->start], b->ring.points[b->start]);
    return order ? order
                 : compare_places(wbm_contour_point(a->ring, a->start + 1), wbm_contour_point(b->ring, b->start + 1));
}

static measured_ring measure(wbm_contour ring) {
    measured_ring made = {ring, .area = wbm_contour_area(ring)};
    for (size_t i = 1; i < ring.point_count; i++) {
        if (compare_places(ring.points[i], ring.points[made.start]) < 0) made.start = i;
    }
    return made;
}

/* Sorts each outline before its holes, and gives how many outlines there are. */
static size_t group_rings(wbm_arena *arena, measured_ring *rings, size_t count) {
    wbm_sort(rings, count, sizeof *rings, compare_rings);
    wbm_area *areas = wbm_arena_alloc(arena, count, sizeof *areas);
    size_t outlines = 0;
    for (; outlines < count && rings[outlines].area > 0; outlines++) {
        rings[outlines].polygon = outlines;
        areas[outlines] = wbm_contour_bounds(rings[outlines].ring);
    }
    const wbm_buckets buckets = wbm_buckets_make(arena, areas, outlines);
    for (size_t i = outlines; i < count; i++) {
        measured_ring *hole = &rings[i];
        /* Rings touch only at corners, so the middle of a side lies on no other. */
        const wbm_xz place = wbm_xz_between(hole->ring.points[0], hole->ring.points[1], 0.5);
        hole->polygon = SIZE_MAX;
        for (size_t k = wbm_buckets_find(&buckets, wbm_area_around(place, 0)); k-- > 0;) {
            const size_t outline = buckets.found[k];
            if ((hole->polygon == SIZE_MAX || outline > hole->polygon) &&
                wbm_contour_contains(rings[outline].ring, place))
                hole->polygon = outline;
        }
    }
    wbm_sort(rings, count, sizeof *rings, compare_rings);
    return outlines;
}

static wbm_region *pack(const wbm_allocator *allocator, const measured_ring *source, size_t count, size_t outlines) {
    size_t point_count = 0;
    for (size_t i = 0; i < count; i++) point_count += source[i].ring.point_count;
    wbm_region *region = wbm_alloc(allocator, 1,
                                   sizeof *region + point_count * sizeof(wbm_xz) + count * sizeof(wbm_contour) +
                                       outlines * sizeof(wbm_polygon));
    if (!region) return NULL;
    wbm_xz *points = (wbm_xz *)(region + 1);
    wbm_contour *rings = (wbm_contour *)(points + point_count);
    wbm_polygon *polygons = (wbm_polygon *)(rings + count);
    *region = (wbm_region){{polygons, outlines, rings, count, point_count}, allocator};
    for (size_t i = 0; i < count; i++) {
        rings[i] = (wbm_contour){points, source[i].ring.point_count};
        for (size_t k = 0; k < rings[i].point_count; k++) {
            *points = wbm_contour_point(source[i].ring, source[i].start + k);
            region->data.perimeter +=
                wbm_xz_distance(*points++, wbm_contour_point(source[i].ring, source[i].start + k + 1));
        }
        region->data.area += wbm_contour_area(rings[i]);
        if (source[i].area > 0) {
            polygons[source[i].polygon] = (wbm_polygon){rings[i], rings + i + 1};
        } else {
            polygons[source[i].polygon].hole_count++;
        }
    }
    if (count) region->data.bounds = wbm_contour_bounds((wbm_contour){rings->points, point_count});
    return region;
}

static wbm_status make_region(void *user, wbm_error *error) {
    region_job *job = user;
    wbm_contours rings = {0};
    WBM_TRY(job->make(job->user, &job->arena, &rings, error));
    WBM_TRY(wbm_contours_resolve(&job->arena, &rings, job->rule, error));
    measured_ring *measured = wbm_arena_alloc(&job->arena, rings.count, sizeof *measured);
    size_t count = rings.count;
    for (size_t i = 0; i < count; i++) measured[i] = measure(rings.items[i]);
    const size_t outlines = group_rings(&job->arena, measured, count);
    while (count && measured[count - 1].polygon == SIZE_MAX) count--;
    wbm_region *made = pack(job->arena.allocator, measured, count, outlines);
    if (!made) return wbm_fail_memory(error);
    *job->region = made;
    return WBM_OK;
}

wbm_status wbm_region_make(const wbm_allocator *allocator,
                           wbm_status (*make)(const void *user, wbm_arena *arena, wbm_contours *rings,
                                              wbm_error *error),
                           const void *user, wbm_winding_rule rule, wbm_region **region, wbm_error *error) {
    region_job job = {{allocator}, make, user, rule, region};
    const wbm_status status = wbm_arena_run(&job.arena, make_region, &job, error);
    wbm_arena_free(&job.arena);
    return status;
}

void wbm_region_destroy(wbm_region *region) {
    if (region) wbm_free(region->allocator, region);
}

const wbm_allocator *wbm_region_allocator(const wbm_region *region) { return region->allocator; }

const wbm_region_data *wbm_region_get(const wbm_region *region) { return &region->data; }

bool wbm_region_contains(const wbm_region *region, wbm_xz place) {
    if (!wbm_areas_touch(region->data.bounds, wbm_area_around(place, 0))) return false;
    bool is_inside = false;
    for (size_t i = 0; i < region->data.ring_count; i++)
        is_inside ^= wbm_contour_contains(region->data.rings[i], place);
    return is_inside;
}

/* The square of a complex number, which doubles its angle. */
static wbm_xz squared(wbm_xz v) { return (wbm_xz){v.x * v.x - v.z * v.z, 2 * v.x * v.z}; }

/* A unit step at half the angle of another. */
static wbm_xz bisected(wbm_xz v) {
    const wbm_xz sum = {v.x + wbm_xz_length(v), v.z};
    return wbm_xz_length(sum) > 1e-9 ? wbm_xz_unit(sum) : (wbm_xz){v.x >= 0, v.x < 0};
}

/* Sides that are parallel or square to each other agree once their angles are multiplied by four. */
wbm_region_box wbm_contours_box(const wbm_contour *rings, size_t count) {
    if (!count) return (wbm_region_box){.forward = {1, 0}};
    wbm_xz sum = {0};
    for (const wbm_contour *ring = rings; ring < rings + count; ring++) {
        for (size_t i = 0; i < ring->point_count; i++) {
            const wbm_xz side = wbm_xz_sub(wbm_contour_point(*ring, i + 1), ring->points[i]);
            sum = wbm_xz_along(sum, squared(squared(wbm_xz_unit(side))), wbm_xz_dot(side, side));
        }
    }
    const wbm_xz origin = rings->points[0], forward = bisected(bisected(sum)), right = wbm_xz_right(forward);
    wbm_area extent = {0};
    for (const wbm_contour *ring = rings; ring < rings + count; ring++) {
        for (size_t i = 0; i < ring->point_count; i++) {
            const wbm_xz away = wbm_xz_sub(ring->points[i], origin);
            extent = wbm_area_union(extent,
                                    wbm_area_around((wbm_xz){wbm_xz_dot(away, forward), wbm_xz_dot(away, right)}, 0));
        }
    }
    const wbm_xz center =
        wbm_xz_along(wbm_xz_along(origin, forward, (extent.x0 + extent.x1) / 2), right, (extent.z0 + extent.z1) / 2);
    const double along = extent.x1 - extent.x0, across = extent.z1 - extent.z0;
    return along >= across ? (wbm_region_box){center, forward, along, across}
                           : (wbm_region_box){center, right, across, along};
}

wbm_region_box wbm_region_box_of(const wbm_region *region) {
    return wbm_contours_box(region->data.rings, region->data.ring_count);
}
