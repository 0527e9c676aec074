/* Takes rings to the integer grid on which polygon_union.c is exact, and back.
 *
 * The grid is the vertex grid, about an origin in whole metres, so rings that have been resolved once do not move
 * again. Rings that are too wide for its integers get a grid that is coarser by a power of two. */
#include "geometry/region/contours.h"

#include "base/error.h"
#include "geometry/buckets.h"
#include "geometry/convex.h"
#include "geometry/convex_partition.h"

/* Steps from the origin: a little within what wbm_int_point allows. */
#define GRID_REACH 16.7e6

typedef struct integer_grid {
    wbm_xz origin;
    double step;
} integer_grid;

double wbm_contour_area(wbm_contour ring) { return wbm_convex_area(ring.points, ring.point_count); }

bool wbm_contour_contains(wbm_contour ring, wbm_xz place) {
    bool is_inside = false;
    for (size_t i = 0, before = ring.point_count - 1; i < ring.point_count; before = i++) {
        const wbm_xz from = ring.points[before], to = ring.points[i];
        if ((place.z < from.z) == (place.z < to.z)) continue;
        is_inside ^= (wbm_xz_cross(wbm_xz_sub(to, from), wbm_xz_sub(place, from)) > 0) == (to.z > from.z);
    }
    return is_inside;
}

wbm_contour wbm_contour_reversed(wbm_arena *arena, wbm_contour ring) {
    wbm_xz *points = wbm_arena_alloc(arena, ring.point_count, sizeof *points);
    for (size_t i = 0; i < ring.point_count; i++) points[i] = ring.points[ring.point_count - 1 - i];
    return (wbm_contour){points, ring.point_count};
}

wbm_status wbm_contour_check(wbm_contour ring, size_t limit, double reach, wbm_error *error) {
    WBM_TRY(wbm_check_list(ring.points, ring.point_count, limit, "", error));
    for (size_t i = 0; i < ring.point_count; i++)
        WBM_TRY(wbm_within(wbm_check_vec3(wbm_xz_at(ring.points[i], 0), reach, "", error), error, "", i));
    return WBM_OK;
}

wbm_contours wbm_polygon_contours(wbm_arena *arena, const wbm_polygon *polygon) {
    wbm_contours rings = {0};
    WBM_APPEND(arena, &rings, polygon->outline);
    for (size_t i = 0; i < polygon->hole_count; i++) WBM_APPEND(arena, &rings, polygon->holes[i]);
    return rings;
}

static integer_grid grid_for(const wbm_contours *rings) {
    wbm_area area = wbm_area_of(WBM_NO_BOUNDS);
    for (size_t i = 0; i < rings->count; i++) area = wbm_area_union(area, wbm_contour_bounds(rings->items[i]));
    integer_grid grid = {.step = 1 / WBM_GRID_STEPS_PER_METRE};
    if (area.x0 > area.x1) return grid;
    while (wbm_max(area.x1 - area.x0, area.z1 - area.z0) / 2 > GRID_REACH * grid.step) grid.step *= 2;
    const double unit = wbm_max(grid.step, 1);
    grid.origin = (wbm_xz){unit * floor((area.x0 + area.x1) / 2 / unit), unit * floor((area.z0 + area.z1) / 2 / unit)};
    return grid;
}

static wbm_int_point on_grid(integer_grid grid, wbm_xz place) {
    return (wbm_int_point){(int32_t)wbm_nearest_whole((place.x - grid.origin.x) / grid.step),
                           (int32_t)wbm_nearest_whole((place.z - grid.origin.z) / grid.step)};
}

static wbm_xz off_grid(integer_grid grid, wbm_int_point point) {
    return wbm_xz_along(grid.origin, (wbm_xz){point.x, point.z}, grid.step);
}

static wbm_union sides_of(wbm_arena *arena, const wbm_contours *rings, integer_grid grid) {
    wbm_union loops = {0};
    for (const wbm_contour *ring = rings->items; ring < rings->items + rings->count; ring++) {
        if (ring->point_count < 3) continue;
        for (size_t i = 0; i < ring->point_count; i++) {
            WBM_APPEND(
                arena, &loops.sides,
                (wbm_side_of_polygon){on_grid(grid, ring->points[i]), on_grid(grid, wbm_contour_point(*ring, i + 1))});
        }
        WBM_APPEND(arena, &loops.loop_ends, loops.sides.count);
    }
    return loops;
}

/* The side at which the crossings pass a limit, or NULL. */
static const wbm_side_of_polygon *crossing_past(wbm_arena *arena, const wbm_union *loops, size_t limit) {
    const size_t count = loops->sides.count;
    if (count < 2 || (double)count * (double)count / 2 <= (double)limit) return NULL;
    const wbm_side_of_polygon *sides = loops->sides.items;
    wbm_area *areas = wbm_arena_alloc(arena, count, sizeof *areas);
    for (size_t i = 0; i < count; i++)
        areas[i] = wbm_area_between((wbm_xz){sides[i].from.x, sides[i].from.z}, (wbm_xz){sides[i].to.x, sides[i].to.z});
    const wbm_buckets buckets = wbm_buckets_make(arena, areas, count);
    for (size_t i = 0, crossings = 0; i < count; i++) {
        for (size_t k = wbm_buckets_find(&buckets, areas[i]); k-- > 0;)
            crossings += buckets.found[k] > i && wbm_sides_cross(&sides[i], &sides[buckets.found[k]]);
        if (crossings > limit) return &sides[i];
    }
    return NULL;
}

bool wbm_contours_cross(wbm_arena *arena, const wbm_contours *rings, wbm_xz *near) {
    if (!rings->count) return false;
    const integer_grid grid = grid_for(rings);
    const wbm_union loops = sides_of(arena, rings, grid);
    const wbm_side_of_polygon *side = crossing_past(arena, &loops, 0);
    if (side) *near = off_grid(grid, side->from);
    return side != NULL;
}

static wbm_contour corners_of(wbm_arena *arena, const wbm_side_of_polygon *sides, size_t count, integer_grid grid) {
    wbm_xz *points = wbm_arena_alloc(arena, count, sizeof *points);
    size_t kept = 0;
    for (size_t i = 0, before = count - 1; i < count; before = i++) {
        if (wbm_orient2d(sides[before].from, sides[i].from, sides[i].to))
            points[kept++] = off_grid(grid, sides[i].from);
    }
    return (wbm_contour){points, kept};
}

wbm_status wbm_contours_resolve(wbm_arena *arena, wbm_contours *rings, wbm_winding_rule rule, wbm_error *error) {
    if (!rings->count) return WBM_OK;
    const integer_grid grid = grid_for(rings);
    const wbm_union given = sides_of(arena, rings, grid);
    *rings = (wbm_contours){0};
    if (!given.sides.count) return WBM_OK;
    if (given.sides.count > WBM_MAX_REGION_POINTS) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "has %zu points, past the limit of %d", given.sides.count,
                        WBM_MAX_REGION_POINTS);
    }
    if (crossing_past(arena, &given, WBM_MAX_REGION_CROSSINGS)) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "its sides cross each other past the limit of %d times",
                        WBM_MAX_REGION_CROSSINGS);
    }
    wbm_union made;
    if (!wbm_outline_by_winding(arena, given.sides.items, given.sides.count, rule, &made))
        return wbm_fail(error, WBM_ERROR_INVALID, "", "its sides lie too close together to tell its outline");
    for (size_t loop = 0, start = 0; loop < made.loop_ends.count; start = made.loop_ends.items[loop++])
        WBM_APPEND(arena, rings, corners_of(arena, made.sides.items + start, made.loop_ends.items[loop] - start, grid));
    return WBM_OK;
}

wbm_polyline wbm_contours_triangulate(wbm_arena *arena, const wbm_contours *rings) {
    wbm_polyline corners = {0};
    if (!rings->count) return corners;
    const integer_grid grid = grid_for(rings);
    const wbm_union loops = sides_of(arena, rings, grid);
    const wbm_partition triangles = wbm_convex_partition(arena, &loops, 3);
    for (size_t i = 0; i < triangles.corners.count; i++)
        WBM_APPEND(arena, &corners, off_grid(grid, triangles.corners.items[i]));
    return corners;
}
