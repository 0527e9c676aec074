#include "geometry/polygon_union.h"

#include "geometry/buckets.h"
#include "geometry/convex.h"

/* Crossings are worked out in doubles, so one may round to the wrong dot, and then need another round. */
#define MOST_ROUNDS 6

typedef struct snapping {
    wbm_arena *arena;
    const wbm_side_of_polygon *sides;
    size_t count;
    WBM_ARRAY(wbm_int_point) points; /* The start of each side, then the crossings. */
    WBM_ARRAY(wbm_fixed_edge) pieces;
} snapping;

static wbm_xz xz_of(wbm_int_point point) { return (wbm_xz){point.x, point.z}; }
static wbm_area area_of(const wbm_side_of_polygon *side) {
    return wbm_area_between(xz_of(side->from), xz_of(side->to));
}

static bool straddles(const wbm_side_of_polygon *line, const wbm_side_of_polygon *side) {
    const int64_t from = wbm_orient2d(line->from, line->to, side->from),
                  to = wbm_orient2d(line->from, line->to, side->to);
    return (from > 0 && to < 0) || (from < 0 && to > 0);
}

static void add_crossings(snapping *work) {
    wbm_area *areas = wbm_arena_alloc(work->arena, work->count, sizeof *areas);
    for (size_t i = 0; i < work->count; i++) areas[i] = area_of(&work->sides[i]);
    const wbm_buckets buckets = wbm_buckets_make(work->arena, areas, work->count);
    for (size_t i = 0; i < work->count; i++) {
        const wbm_side_of_polygon *a = &work->sides[i];
        for (size_t k = wbm_buckets_find(&buckets, areas[i]); k-- > 0;) {
            const wbm_side_of_polygon *b = &work->sides[buckets.found[k]];
            if (b <= a || !straddles(a, b) || !straddles(b, a)) continue;
            const double before = (double)wbm_orient2d(b->from, b->to, a->from);
            const double after = (double)wbm_orient2d(b->from, b->to, a->to);
            const wbm_xz at = wbm_xz_between(xz_of(a->from), xz_of(a->to), before / (before - after));
            WBM_APPEND(work->arena, &work->points,
                       (wbm_int_point){(int32_t)floor(at.x + 0.5), (int32_t)floor(at.z + 0.5)});
        }
    }
}

/* Whether a side runs through the square around a dot, which owns its low corner and no other. */
static bool passes(const wbm_side_of_polygon *side, wbm_int_point point) {
    const int64_t x = side->to.x - side->from.x, z = side->to.z - side->from.z;
    const int64_t aside = 2 * wbm_orient2d(side->from, side->to, point), reach = (x < 0 ? -x : x) + (z < 0 ? -z : z);
    return (aside < reach && -aside < reach) || aside == z - x;
}

typedef struct stop {
    int64_t along;
    uint32_t point;
} stop;

static int compare_stops(const void *a, const void *b) {
    const stop *first = a, *second = b;
    return first->along != second->along ? WBM_COMPARE(first->along, second->along)
                                         : WBM_COMPARE(first->point, second->point);
}

static void split_sides(snapping *work) {
    const wbm_int_point *points = work->points.items;
    wbm_area *areas = wbm_arena_alloc(work->arena, work->points.count, sizeof *areas);
    stop *stops = wbm_arena_alloc(work->arena, work->points.count, sizeof *stops);
    for (size_t i = 0; i < work->points.count; i++) areas[i] = wbm_area_around(xz_of(points[i]), 0);
    const wbm_buckets buckets = wbm_buckets_make(work->arena, areas, work->points.count);
    for (const wbm_side_of_polygon *side = work->sides; side < work->sides + work->count; side++) {
        if (wbm_int_points_equal(side->from, side->to)) continue;
        size_t count = 0;
        for (size_t k = wbm_buckets_find(&buckets, area_of(side)); k-- > 0;) {
            const wbm_int_point point = points[buckets.found[k]];
            const int64_t along = (int64_t)(point.x - side->from.x) * (side->to.x - side->from.x) +
                                  (int64_t)(point.z - side->from.z) * (side->to.z - side->from.z);
            if (passes(side, point)) stops[count++] = (stop){along, buckets.found[k]};
        }
        wbm_sort(stops, count, sizeof *stops, compare_stops);
        for (size_t k = 1; k < count; k++)
            WBM_APPEND(work->arena, &work->pieces,
                       (wbm_fixed_edge){stops[k - 1].point, stops[k].point, side->tag, 1, true});
    }
}

static void trace(const wbm_triangulation *mesh, wbm_union *outline) {
    const int32_t *depths = wbm_triangulation_depths(mesh);
    bool *is_traced = WBM_ARENA_NEW(mesh->arena, bool, mesh->edge_count);
    for (uint32_t first = 0; first < mesh->edge_count; first++) {
        if (is_traced[first] || depths[first / 3] <= 0 || depths[mesh->edges[first].twin / 3] > 0) continue;
        for (uint32_t edge = first; !is_traced[edge];) {
            is_traced[edge] = true;
            const wbm_half_edge *own = &mesh->edges[edge];
            edge = wbm_next_edge(edge);
            const wbm_side_of_polygon side = {mesh->points[own->from], mesh->points[mesh->edges[edge].from], own->tag};
            WBM_APPEND(mesh->arena, &outline->sides, side);
            while (depths[mesh->edges[edge].twin / 3] > 0) edge = wbm_next_edge(mesh->edges[edge].twin);
        }
        WBM_APPEND(mesh->arena, &outline->loop_ends, outline->sides.count);
    }
}

bool wbm_union_of(wbm_arena *arena, const wbm_side_of_polygon *sides, size_t count, wbm_union *outline) {
    *outline = (wbm_union){0};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        snapping work = {arena, sides, count};
        WBM_ARENA_RESERVE(arena, &work.points, count + count / 2);
        WBM_ARENA_RESERVE(arena, &work.pieces, 2 * count);
        for (size_t i = 0; i < count; i++) WBM_APPEND(arena, &work.points, sides[i].from);
        add_crossings(&work);
        split_sides(&work);
        wbm_triangulation mesh = wbm_triangulate(arena, work.points.items, work.points.count);
        size_t fixed = 0;
        while (fixed < work.pieces.count && wbm_triangulation_fix(&mesh, work.pieces.items[fixed])) fixed++;
        if (fixed == work.pieces.count) {
            trace(&mesh, outline);
            return true;
        }
        wbm_side_of_polygon *pieces = wbm_arena_alloc(arena, count = work.pieces.count, sizeof *pieces);
        for (size_t i = 0; i < count; i++) {
            const wbm_fixed_edge *piece = &work.pieces.items[i];
            pieces[i] = (wbm_side_of_polygon){work.points.items[piece->from], work.points.items[piece->to], piece->tag};
        }
        sides = pieces;
    }
    return false;
}
