/* The union of polygons, by snap rounding and winding numbers.
 *
 * Each crossing of two sides is rounded to the grid. The unit square about a corner or a rounded crossing is a hot
 * pixel, and each side is bent through the centres of all the hot pixels that it passes_pixel. The fragments that
 * result may coincide, but do not cross. They become the constraints of a triangulation, which proves that exactly, and
 * gives each triangle the number of polygons that it lies in. The outline is the edges between triangles that lie in
 * some polygon and those that lie in none. */
#include "geometry/polygon_union.h"

#include "base/assert.h"
#include "geometry/buckets.h"
#include "geometry/convex.h"

/* Crossings are worked out in doubles, so one may round to the wrong pixel, and then need another round. */
#define MOST_ROUNDS 6
#define FEW_PIXELS 24

typedef struct arrangement {
    wbm_arena *arena;
    const wbm_side_of_polygon *sides;
    size_t count;
    WBM_ARRAY(wbm_int_point) points; /* The start of each side, then the crossings. */
    WBM_ARRAY(wbm_fixed_edge) fragments;
} arrangement;

static wbm_xz xz_of(wbm_int_point point) { return (wbm_xz){point.x, point.z}; }
static wbm_area area_of(const wbm_side_of_polygon *side) {
    return wbm_area_between(xz_of(side->from), xz_of(side->to));
}

static bool straddles(const wbm_side_of_polygon *line, const wbm_side_of_polygon *side) {
    const int64_t from = wbm_orient2d(line->from, line->to, side->from),
                  to = wbm_orient2d(line->from, line->to, side->to);
    return (from > 0 && to < 0) || (from < 0 && to > 0);
}

bool wbm_sides_cross(const wbm_side_of_polygon *a, const wbm_side_of_polygon *b) {
    return straddles(a, b) && straddles(b, a);
}

static void add_crossings(arrangement *work) {
    wbm_area *areas = wbm_arena_alloc(work->arena, work->count, sizeof *areas);
    for (size_t i = 0; i < work->count; i++) areas[i] = area_of(&work->sides[i]);
    const wbm_buckets buckets = wbm_buckets_make(work->arena, areas, work->count);
    for (size_t i = 0; i < work->count; i++) {
        const wbm_side_of_polygon *a = &work->sides[i];
        for (size_t k = wbm_buckets_find(&buckets, areas[i]); k-- > 0;) {
            const wbm_side_of_polygon *b = &work->sides[buckets.found[k]];
            if (b <= a || !wbm_sides_cross(a, b)) continue;
            const double before = (double)wbm_orient2d(b->from, b->to, a->from);
            const double after = (double)wbm_orient2d(b->from, b->to, a->to);
            const wbm_xz at = wbm_xz_between(xz_of(a->from), xz_of(a->to), before / (before - after));
            WBM_APPEND(work->arena, &work->points,
                       (wbm_int_point){(int32_t)floor(at.x + 0.5), (int32_t)floor(at.z + 0.5)});
        }
    }
}

/* Whether a side runs through the hot pixel around a point, which owns its low corner and no other. */
static bool passes_pixel(const wbm_side_of_polygon *side, wbm_int_point point) {
    const int64_t x = side->to.x - side->from.x, z = side->to.z - side->from.z;
    const int64_t aside = 2 * wbm_orient2d(side->from, side->to, point), reach = (x < 0 ? -x : x) + (z < 0 ? -z : z);
    return (aside < reach && -aside < reach) || aside == z - x;
}

typedef struct hot_pixel {
    int64_t along;
    uint32_t point;
} hot_pixel;

static int compare_pixels(const void *a, const void *b) {
    const hot_pixel *first = a, *second = b;
    return first->along != second->along ? WBM_COMPARE(first->along, second->along)
                                         : WBM_COMPARE(first->point, second->point);
}

/* Most sides pass only a few, and those are quicker to sort by insertion. */
static void sort_pixels(hot_pixel *pixels, size_t count) {
    if (count > FEW_PIXELS) wbm_sort(pixels, count, sizeof *pixels, compare_pixels);
    for (size_t i = 1; count <= FEW_PIXELS && i < count; i++) {
        const hot_pixel own = pixels[i];
        size_t place = i;
        for (; place > 0 && compare_pixels(&own, &pixels[place - 1]) < 0; place--) pixels[place] = pixels[place - 1];
        pixels[place] = own;
    }
}

static void split_sides(arrangement *work) {
    const wbm_int_point *points = work->points.items;
    wbm_area *areas = wbm_arena_alloc(work->arena, work->points.count, sizeof *areas);
    hot_pixel *pixels = wbm_arena_alloc(work->arena, work->points.count, sizeof *pixels);
    for (size_t i = 0; i < work->points.count; i++) areas[i] = wbm_area_around(xz_of(points[i]), 0);
    const wbm_buckets buckets = wbm_buckets_make(work->arena, areas, work->points.count);
    for (const wbm_side_of_polygon *side = work->sides; side < work->sides + work->count; side++) {
        if (wbm_int_points_equal(side->from, side->to)) continue;
        size_t count = 0;
        for (size_t k = wbm_buckets_find(&buckets, area_of(side)); k-- > 0;) {
            const wbm_int_point point = points[buckets.found[k]];
            if (!passes_pixel(side, point)) continue;
            const int64_t along = (int64_t)(point.x - side->from.x) * (side->to.x - side->from.x) +
                                  (int64_t)(point.z - side->from.z) * (side->to.z - side->from.z);
            pixels[count++] = (hot_pixel){along, buckets.found[k]};
        }
        sort_pixels(pixels, count);
        for (size_t k = 1; k < count; k++)
            WBM_APPEND(work->arena, &work->fragments,
                       (wbm_fixed_edge){pixels[k - 1].point, pixels[k].point, side->tag, 1, true});
    }
}

static void trace(const wbm_triangulation *mesh, wbm_winding_rule rule, wbm_union *outline) {
    int32_t *depths = wbm_triangulation_depths(mesh);
    for (size_t i = 0; rule != WBM_WINDING_POSITIVE && i < mesh->edge_count / 3; i++)
        depths[i] = rule == WBM_WINDING_ODD ? depths[i] % 2 != 0 : depths[i] > 1;
    bool *is_traced = WBM_ARENA_NEW(mesh->arena, bool, mesh->edge_count);
    for (uint32_t first = 0; first < mesh->edge_count; first++) {
        if (is_traced[first] || depths[first / 3] <= 0 || depths[mesh->edges[first].twin / 3] > 0) continue;
        for (uint32_t edge = first; !is_traced[edge];) {
            is_traced[edge] = true;
            const wbm_half_edge *own = &mesh->edges[edge];
            WBM_ASSERT(own->is_fixed && (own->winding > 0 || rule == WBM_WINDING_ODD));
            edge = wbm_next_edge(edge);
            const wbm_side_of_polygon side = {mesh->points[own->from], mesh->points[mesh->edges[edge].from], own->tag};
            WBM_APPEND(mesh->arena, &outline->sides, side);
            while (depths[mesh->edges[edge].twin / 3] > 0) edge = wbm_next_edge(mesh->edges[edge].twin);
        }
        WBM_ASSERT(wbm_int_points_equal(outline->sides.items[outline->sides.count - 1].to,
                                        mesh->points[mesh->edges[first].from]));
        WBM_APPEND(mesh->arena, &outline->loop_ends, outline->sides.count);
    }
}

bool wbm_arrangement_of(wbm_arena *arena, const wbm_side_of_polygon *sides, size_t count, wbm_triangulation *mesh) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        arrangement work = {arena, sides, count};
        WBM_ARENA_RESERVE(arena, &work.points, count + count / 2);
        WBM_ARENA_RESERVE(arena, &work.fragments, 2 * count);
        for (size_t i = 0; i < count; i++) WBM_APPEND(arena, &work.points, sides[i].from);
        add_crossings(&work);
        split_sides(&work);
        *mesh = wbm_triangulate(arena, work.points.items, work.points.count);
        size_t fixed = 0;
        while (fixed < work.fragments.count && wbm_triangulation_fix(mesh, work.fragments.items[fixed])) fixed++;
        if (fixed == work.fragments.count) return true;
        wbm_side_of_polygon *fragments = wbm_arena_alloc(arena, count + work.fragments.count, sizeof *fragments);
        count = work.fragments.count;
        for (size_t i = 0; i < work.count; i++) {
            if (wbm_int_points_equal(sides[i].from, sides[i].to)) fragments[count++] = sides[i];
        }
        for (size_t i = 0; i < work.fragments.count; i++) {
            const wbm_fixed_edge *fragment = &work.fragments.items[i];
            fragments[i] = (wbm_side_of_polygon){work.points.items[fragment->from], work.points.items[fragment->to],
                                                 fragment->tag};
        }
        sides = fragments;
    }
    return false;
}

bool wbm_union_of(wbm_arena *arena, const wbm_side_of_polygon *sides, size_t count, wbm_union *outline) {
    return wbm_outline_by_winding(arena, sides, count, WBM_WINDING_POSITIVE, outline);
}

bool wbm_outline_by_winding(wbm_arena *arena, const wbm_side_of_polygon *sides, size_t count, wbm_winding_rule rule,
                            wbm_union *outline) {
    *outline = (wbm_union){0};
    wbm_triangulation mesh;
    if (!wbm_arrangement_of(arena, sides, count, &mesh)) return false;
    trace(&mesh, rule, outline);
    return true;
}
