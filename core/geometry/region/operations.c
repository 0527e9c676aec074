/* The operations on regions, each as rings and a rule for their winding numbers.
 *
 * A resolved region winds once round its inside. So a union is where several together wind at all, an intersection is
 * where two wind twice, and a difference is a union with the second one reversed. An offset is the raw offset curve
 * where that winds positively (Chen and McMains 2005). Simplifying is by Douglas and Peucker. */
#include "geometry/region/region.h"

#include "base/error.h"
#include "geometry/convex.h"
#include "geometry/polygon.h"

static void add_rings(wbm_arena *arena, wbm_contours *rings, const wbm_region *region, bool is_reversed) {
    const wbm_region_data *data = wbm_region_get(region);
    for (size_t i = 0; i < data->ring_count; i++)
        WBM_APPEND(arena, rings, is_reversed ? wbm_contour_reversed(arena, data->rings[i]) : data->rings[i]);
}

static wbm_status check_ring(wbm_contour ring, const char *key, size_t index, wbm_error *error) {
    return wbm_within(wbm_contour_check(ring, WBM_MAX_REGION_POINTS, WBM_MAX_COORDINATE, error), error, key, index);
}

static wbm_status add_polygon(wbm_arena *arena, wbm_contours *rings, const wbm_polygon *polygon, bool is_alone,
                              wbm_error *error) {
    WBM_TRY(check_ring(polygon->outline, "outline", WBM_NO_INDEX, error));
    WBM_TRY(wbm_check_list(polygon->holes, polygon->hole_count, WBM_MAX_REGION_POINTS, "holes", error));
    for (size_t i = 0; i < polygon->hole_count; i++) WBM_TRY(check_ring(polygon->holes[i], "holes", i, error));
    wbm_contours own = wbm_polygon_contours(arena, polygon);
    if (!is_alone) WBM_TRY(wbm_contours_resolve(arena, &own, WBM_WINDING_ODD, error));
    for (size_t i = 0; i < own.count; i++) WBM_APPEND(arena, rings, own.items[i]);
    return WBM_OK;
}

static void add_line(wbm_arena *arena, wbm_contours *rings, wbm_contour given, double width) {
    wbm_polyline line = {0}, edge = {0};
    for (size_t i = 0; i < given.point_count; i++) {
        if (!line.count || wbm_xz_distance(given.points[i], line.items[line.count - 1]) >= WBM_FINEST_DETAIL)
            WBM_APPEND(arena, &line, given.points[i]);
    }
    if (line.count < 2) return;
    const wbm_contour back = wbm_contour_reversed(arena, (wbm_contour){line.items, line.count});
    wbm_stroke_edge(arena, line.items, line.count, width / 2, false, &edge);
    wbm_stroke_edge(arena, back.points, back.point_count, width / 2, false, &edge);
    WBM_APPEND(arena, rings, (wbm_contour){edge.items, edge.count});
}

static bool is_one_polygon(const wbm_region_desc *desc) {
    return desc->polygon_count == 1 && !desc->line_count && !desc->region_count;
}

static wbm_status gather(const void *user, wbm_arena *arena, wbm_contours *rings, wbm_error *error) {
    const wbm_region_desc *desc = user;
    for (size_t i = 0; i < desc->polygon_count; i++)
        WBM_TRY(wbm_within(add_polygon(arena, rings, &desc->polygons[i], is_one_polygon(desc), error), error,
                           "polygons", i));
    for (size_t i = 0; i < desc->line_count; i++) {
        WBM_TRY(check_ring(desc->lines[i], "lines", i, error));
        add_line(arena, rings, desc->lines[i], desc->width);
    }
    for (size_t i = 0; i < desc->region_count; i++) {
        if (!desc->regions[i])
            return wbm_within(wbm_fail(error, WBM_ERROR_INVALID, "", "is missing"), error, "regions", i);
        add_rings(arena, rings, desc->regions[i], false);
    }
    return WBM_OK;
}

wbm_status wbm_region_create(wbm_context *context, const wbm_region_desc *desc, wbm_region **region, wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->polygons, desc->polygon_count, WBM_MAX_REGION_POINTS, "polygons", error));
    WBM_TRY(wbm_check_list(desc->lines, desc->line_count, WBM_MAX_REGION_POINTS, "lines", error));
    WBM_TRY(wbm_check_list((const void *)desc->regions, desc->region_count, WBM_MAX_REGION_POINTS, "regions", error));
    if (desc->line_count) WBM_TRY(wbm_check_positive(desc->width, WBM_MAX_REGION_OFFSET, "width", error));
    return wbm_region_make(wbm_context_allocator(context), gather, desc,
                           is_one_polygon(desc) ? WBM_WINDING_ODD : WBM_WINDING_POSITIVE, region, error);
}

typedef struct operands {
    const wbm_region *a, *b;
    wbm_region_op op;
    double metres;
    wbm_xz step;
} operands;

static wbm_status combine(const void *user, wbm_arena *arena, wbm_contours *rings, wbm_error *error) {
    (void)error;
    const operands *given = user;
    add_rings(arena, rings, given->a, false);
    add_rings(arena, rings, given->b, given->op == WBM_REGION_DIFFERENCE);
    return WBM_OK;
}

wbm_status wbm_region_combine(const wbm_region *a, wbm_region_op op, const wbm_region *b, wbm_region **region,
                              wbm_error *error) {
    WBM_TRY(wbm_check_range(op, 0, WBM_REGION_DIFFERENCE, "op", error));
    return wbm_region_make(wbm_region_allocator(a), combine, &(operands){a, b, op},
                           op == WBM_REGION_INTERSECTION ? WBM_WINDING_TWICE : WBM_WINDING_POSITIVE, region, error);
}

static wbm_status offset(const void *user, wbm_arena *arena, wbm_contours *rings, wbm_error *error) {
    (void)error;
    const operands *given = user;
    add_rings(arena, rings, given->a, given->metres < 0);
    for (size_t i = 0; given->metres != 0 && i < rings->count; i++) {
        wbm_polyline edge = {0};
        wbm_stroke_edge(arena, rings->items[i].points, rings->items[i].point_count, fabs(given->metres), true, &edge);
        const wbm_contour moved = {edge.items, edge.count};
        rings->items[i] = given->metres < 0 ? wbm_contour_reversed(arena, moved) : moved;
    }
    return WBM_OK;
}

wbm_status wbm_region_offset(const wbm_region *source, double distance, wbm_region **region, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(distance, WBM_MAX_REGION_OFFSET, "distance", error));
    return wbm_region_make(wbm_region_allocator(source), offset, &(operands){source, .metres = distance},
                           WBM_WINDING_POSITIVE, region, error);
}

static wbm_status move(const void *user, wbm_arena *arena, wbm_contours *rings, wbm_error *error) {
    const operands *given = user;
    add_rings(arena, rings, given->a, false);
    for (size_t i = 0; i < rings->count; i++) {
        wbm_contour *ring = &rings->items[i];
        wbm_xz *points = wbm_arena_alloc(arena, ring->point_count, sizeof *points);
        for (size_t k = 0; k < ring->point_count; k++) points[k] = wbm_xz_add(ring->points[k], given->step);
        ring->points = points;
        WBM_TRY(check_ring(*ring, "step", WBM_NO_INDEX, error));
    }
    return WBM_OK;
}

wbm_status wbm_region_move(const wbm_region *source, wbm_xz step, wbm_region **region, wbm_error *error) {
    return wbm_region_make(wbm_region_allocator(source), move, &(operands){source, .step = step}, WBM_WINDING_POSITIVE,
                           region, error);
}

/* The corner between two that lies furthest from their chord, or `from` if none lies past the tolerance. */
static size_t furthest_between(wbm_contour ring, size_t from, size_t to, double tolerance) {
    const wbm_xz a = ring.points[from], b = wbm_contour_point(ring, to);
    size_t furthest = from;
    for (size_t i = from + 1; i < to; i++) {
        const double distance = wbm_xz_distance(ring.points[i], wbm_nearest_on_segment(a, b, ring.points[i]));
        if (distance <= tolerance) continue;
        furthest = i;
        tolerance = distance;
    }
    return furthest;
}

static wbm_contour simplified(wbm_arena *arena, wbm_contour ring, double tolerance) {
    wbm_polyline kept = {0};
    WBM_ARRAY(size_t) ends = {0};
    WBM_APPEND(arena, &ends, ring.point_count);
    for (size_t from = 0; ends.count;) {
        const size_t split = furthest_between(ring, from, ends.items[ends.count - 1], tolerance);
        if (split != from) {
            WBM_APPEND(arena, &ends, split);
        } else {
            WBM_APPEND(arena, &kept, ring.points[from]);
            from = ends.items[--ends.count];
        }
    }
    return (wbm_contour){kept.items, kept.count};
}

static wbm_status simplify(const void *user, wbm_arena *arena, wbm_contours *rings, wbm_error *error) {
    (void)error;
    const operands *given = user;
    add_rings(arena, rings, given->a, false);
    for (size_t i = 0; i < rings->count; i++) rings->items[i] = simplified(arena, rings->items[i], given->metres);
    return WBM_OK;
}

wbm_status wbm_region_simplify(const wbm_region *source, double tolerance, wbm_region **region, wbm_error *error) {
    WBM_TRY(wbm_check_range(tolerance, 0, WBM_MAX_REGION_OFFSET, "tolerance", error));
    return wbm_region_make(wbm_region_allocator(source), simplify, &(operands){source, .metres = tolerance},
                           WBM_WINDING_POSITIVE, region, error);
}
