/* The triangles of a prism: a polygon's own at the top and the bottom, and a quad for each side.
 *
 * On the walls, v runs down from the top and u to the right, as seen from outside. A facade is a run of sides between
 * two sharp corners. With a `bay`, each facade's u is stretched to a whole number of bays, so no corner cuts a window.
 */
#include "registry/prism.h"

#include "base/error.h"
#include "geometry/region/contours.h"

#include <stdlib.h>

/* The cosine of 25 degrees: a facade runs on round a lesser turn. */
#define GENTLE_TURN 0.9
/* Of a bay: a narrower facade is blank. */
#define NARROWEST_FACADE 0.7

typedef struct prism_builder {
    wbm_arena *arena;
    const wbm_part_desc *prism;
    WBM_ARRAY(wbm_vec3) vertices, normals;
    WBM_ARRAY(float) uvs;
    WBM_ARRAY(uint32_t) triangles;
    double u;
} prism_builder;

static void add_vertex(prism_builder *build, wbm_vec3 position, wbm_vec3 normal, double u, double v) {
    WBM_APPEND(build->arena, &build->vertices, position);
    WBM_APPEND(build->arena, &build->normals, normal);
    WBM_APPEND(build->arena, &build->uvs, (float)u);
    WBM_APPEND(build->arena, &build->uvs, (float)v);
}

static void add_wall(prism_builder *build, wbm_xz from, wbm_xz to, double stretch) {
    static const uint32_t corners[] = {0, 2, 3, 0, 3, 1};
    for (size_t i = 0; i < WBM_COUNT_OF(corners); i++)
        WBM_APPEND(build->arena, &build->triangles, (uint32_t)build->vertices.count + corners[i]);
    const wbm_vec3 normal = wbm_xz_at(wbm_xz_right(wbm_xz_unit(wbm_xz_sub(to, from))), 0);
    const double height = build->prism->height;
    for (int end = 0; end < 2; end++) {
        build->u += end * stretch * wbm_xz_distance(from, to);
        add_vertex(build, wbm_xz_at(end ? to : from, 0), normal, build->u, height);
        add_vertex(build, wbm_xz_at(end ? to : from, height), normal, build->u, 0);
    }
}

static wbm_xz side_of(wbm_contour ring, size_t i) {
    return wbm_xz_sub(wbm_contour_point(ring, i + 1), wbm_contour_point(ring, i));
}

static bool is_sharp_after(wbm_contour ring, size_t side) {
    return wbm_xz_dot(wbm_xz_unit(side_of(ring, side)), wbm_xz_unit(side_of(ring, side + 1))) < GENTLE_TURN;
}

static void add_walls(prism_builder *build, wbm_contour ring) {
    const double bay = build->prism->bay;
    size_t side = 1;
    while (side < ring.point_count && !is_sharp_after(ring, side - 1)) side++;
    for (const size_t last = side + ring.point_count; side < last;) {
        double length = 0;
        size_t end = side;
        do {
            length += wbm_xz_length(side_of(ring, end));
        } while (!is_sharp_after(ring, end++) && end < last);
        const double stretch = bay == 0 ? 1 : length < NARROWEST_FACADE * bay ? 0 : round(length / bay) * bay / length;
        for (; side < end; side++)
            add_wall(build, wbm_contour_point(ring, side), wbm_contour_point(ring, side + 1), stretch);
    }
}

static int compare_corners(const void *first, const void *second) {
    const wbm_xz *a = first, *b = second;
    return a->x != b->x ? WBM_COMPARE(a->x, b->x) : WBM_COMPARE(a->z, b->z);
}

static void add_caps(prism_builder *build, const wbm_contours *rings) {
    const wbm_polyline corners = wbm_contours_triangulate(build->arena, rings);
    wbm_xz *distinct = wbm_arena_copy(build->arena, corners.items, corners.count, sizeof *distinct);
    wbm_sort(distinct, corners.count, sizeof *distinct, compare_corners);
    size_t count = 0;
    for (size_t i = 0; i < corners.count; i++) {
        if (!i || compare_corners(&distinct[i], &distinct[count - 1])) distinct[count++] = distinct[i];
    }
    for (int is_top = 0; is_top < 2; is_top++) {
        for (size_t i = 0; i < corners.count; i++) {
            const wbm_xz *corner = bsearch(&corners.items[is_top ? i : corners.count - 1 - i], distinct, count,
                                           sizeof *distinct, compare_corners);
            WBM_APPEND(build->arena, &build->triangles,
                       (uint32_t)(build->vertices.count + (size_t)(corner - distinct)));
        }
        const double up = is_top ? 1 : -1;
        for (size_t i = 0; i < count; i++) {
            /* A top that showed a facade would have windows in it. */
            const wbm_xz uv = build->prism->bay == 0 ? (wbm_xz){distinct[i].x, distinct[i].z * up} : (wbm_xz){0};
            add_vertex(build, wbm_xz_at(distinct[i], is_top * build->prism->height), (wbm_vec3){0, up, 0}, uv.x, uv.z);
        }
    }
}

static wbm_status take_plan(wbm_arena *arena, const wbm_polygon *plan, wbm_contours *rings, wbm_error *error) {
    WBM_TRY(wbm_check_list(plan->holes, plan->hole_count, WBM_MAX_PRISM_POINTS, "holes", error));
    *rings = wbm_polygon_contours(arena, plan);
    size_t point_count = 0;
    for (size_t i = 0; i < rings->count; i++) {
        wbm_contour *ring = &rings->items[i];
        wbm_status status = wbm_contour_check(*ring, WBM_MAX_PRISM_POINTS, WBM_MAX_PART_SIZE, error);
        if (status == WBM_OK && ring->point_count < 3)
            status =
                wbm_fail(error, WBM_ERROR_INVALID, "", "needs three corners or more, and has %zu", ring->point_count);
        WBM_TRY(wbm_within(status, error, i ? "holes" : "outline", i ? i - 1 : WBM_NO_INDEX));
        if ((wbm_contour_area(*ring) > 0) != (i == 0)) *ring = wbm_contour_reversed(arena, *ring);
        point_count += ring->point_count;
    }
    if (point_count > WBM_MAX_PRISM_POINTS)
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "has %zu corners, past the limit of %d", point_count,
                        WBM_MAX_PRISM_POINTS);
    wbm_xz near;
    if (!wbm_contours_cross(arena, rings, &near))
        return wbm_contours_resolve(arena, rings, WBM_WINDING_POSITIVE, error);
    return wbm_fail(error, WBM_ERROR_INVALID, "", "crosses itself, on the side that starts at {%g, %g}", near.x,
                    near.z);
}

static wbm_status take_region(wbm_arena *arena, const wbm_region_data *region, wbm_contours *rings, wbm_error *error) {
    for (size_t i = 0; i < region->ring_count; i++) {
        WBM_TRY(wbm_within(wbm_contour_check(region->rings[i], WBM_MAX_REGION_POINTS, WBM_MAX_PART_SIZE, error), error,
                           "outline", WBM_NO_INDEX));
        WBM_APPEND(arena, rings, region->rings[i]);
    }
    return WBM_OK;
}

wbm_status wbm_prism_triangles(wbm_arena *arena, const wbm_part_desc *prism, wbm_part_desc *part, wbm_error *error) {
    WBM_TRY(wbm_check_positive(prism->height, WBM_MAX_PART_SIZE, "height", error));
    WBM_TRY(wbm_check_range(prism->bay, 0, WBM_MAX_PART_SIZE, "bay", error));
    if (prism->bay != 0) WBM_TRY(wbm_check_range(prism->bay, WBM_MIN_PRISM_BAY, WBM_MAX_PART_SIZE, "bay", error));
    wbm_contours rings = {0};
    WBM_TRY(prism->region ? take_region(arena, wbm_region_get(prism->region), &rings, error)
                          : take_plan(arena, &prism->plan, &rings, error));
    if (!rings.count) return wbm_fail(error, WBM_ERROR_INVALID, "outline", "encloses no area");
    prism_builder build = {arena, prism};
    for (size_t i = 0; i < rings.count; i++) add_walls(&build, rings.items[i]);
    if (!prism->open) add_caps(&build, &rings);
    *part = *prism;
    part->shape = WBM_PART_TRIANGLES;
    part->vertices = build.vertices.items;
    part->normals = build.normals.items;
    part->uvs = build.uvs.items;
    part->vertex_count = build.vertices.count;
    part->triangles = build.triangles.items;
    part->triangle_count = build.triangles.count / 3;
    return WBM_OK;
}
