/* Turns outlines and strokes into convex parts, once, so that each use of a stencil only has to clip them.
 *
 * Every stroke becomes an outline, and the union of all outlines is taken on the vertex grid. So paint never lies on
 * itself, where it would flicker or show twice as strong. The holes wind the other way, and a second union, of the
 * first one with them, keeps what is still wound round. */
#include "road/stencil.h"

#include "base/error.h"
#include "geometry/convex_partition.h"
#include "geometry/drape.h"
#include "geometry/polygon.h"
#include "geometry/stroke.h"
#include "registry/registry.h"

/* A part may gain two corners where a bend slices it. */
enum { MOST_PART_CORNERS = WBM_MAX_DRAPED - 2 };
#define MAX_SCALE 1000.0

typedef WBM_ARRAY(wbm_side_of_polygon) side_list;

typedef struct stencil_build {
    wbm_registry *registry;
    const wbm_stencil_desc *desc;
    wbm_arena arena;
    wbm_xz scale;
    size_t point_count;
    side_list sides;
    wbm_stencil *made;
} stencil_build;

static void destroy_stencil(void *object) {
    wbm_registry *registry = ((wbm_stencil *)object)->registry;
    wbm_free(wbm_registry_allocator(registry), object);
    wbm_registry_release(registry);
}

wbm_stencil *wbm_stencil_allocate(wbm_registry *registry, size_t corner_count, size_t part_count) {
    const size_t size = sizeof(wbm_stencil) + corner_count * sizeof(wbm_xz) + part_count * sizeof(uint32_t);
    wbm_stencil *made = wbm_alloc_zeroed(wbm_registry_allocator(registry), 1, size);
    if (!made) return NULL;
    wbm_counted_init(&made->counted, destroy_stencil);
    made->registry = wbm_registry_retain(registry);
    made->corner_count = corner_count;
    made->part_count = part_count;
    made->ends = (uint32_t *)(made->corners + corner_count);
    return made;
}

void wbm_stencil_measure(wbm_stencil *stencil) {
    stencil->bounds = wbm_area_of(WBM_NO_BOUNDS);
    for (size_t i = 0; i < stencil->corner_count; i++)
        stencil->bounds = wbm_area_union(stencil->bounds, wbm_area_around(stencil->corners[i], 0));
    double area = 0;
    for (size_t i = 0, start = 0; i < stencil->part_count; start = stencil->ends[i++])
        area += wbm_convex_area(stencil->corners + start, stencil->ends[i] - start);
    const wbm_area bounds = stencil->bounds;
    stencil->coverage = area / ((bounds.x1 - bounds.x0) * (bounds.z1 - bounds.z0));
}

wbm_stencil *wbm_stencil_retain(wbm_stencil *stencil) { return wbm_hold(stencil); }
void wbm_stencil_release(wbm_stencil *stencil) { wbm_drop(stencil); }

static wbm_xz scaled(const stencil_build *work, wbm_xz point) {
    return (wbm_xz){point.x * work->scale.x, point.z * work->scale.z};
}

static bool is_same_place(const stencil_build *work, wbm_xz a, wbm_xz b) {
    return wbm_xz_length(scaled(work, wbm_xz_sub(a, b))) < WBM_FINEST_DETAIL;
}

/* Leaves out a point that repeats the one before it, and in a loop a last one that repeats the first. */
static wbm_status read_points(stencil_build *work, wbm_stencil_outline given, bool is_loop, wbm_polyline *line,
                              wbm_error *error) {
    WBM_TRY(wbm_check_list(given.points, given.point_count, WBM_MAX_STENCIL_POINTS, "", error));
    work->point_count += given.point_count;
    if (work->point_count > WBM_MAX_STENCIL_POINTS)
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "takes the shape past the limit of %d points",
                        WBM_MAX_STENCIL_POINTS);
    for (size_t i = 0; i < given.point_count; i++) {
        const wbm_xz point = {given.points[i].y, given.points[i].x};
        WBM_TRY(wbm_within(wbm_check_vec3(wbm_xz_at(scaled(work, point), 0), WBM_MAX_PAINT_SIZE / 2, "", error), error,
                           "", i));
        if (!line->count || !is_same_place(work, point, line->items[line->count - 1]))
            WBM_APPEND(&work->arena, line, point);
    }
    if (is_loop && line->count > 1 && is_same_place(work, line->items[0], line->items[line->count - 1])) line->count--;
    if (line->count >= 2u + is_loop) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "", "needs %s different points or more, and has %zu",
                    is_loop ? "three" : "two", line->count);
}

static void reverse(wbm_polyline *line) {
    for (size_t i = 0, k = line->count; i + 1 < k--; i++) {
        const wbm_xz swapped = line->items[i];
        line->items[i] = line->items[k];
        line->items[k] = swapped;
    }
}

/* What lies on its left is painted, unless the scale mirrors it. */
static void add_loop(stencil_build *work, wbm_polyline *loop) {
    if (work->scale.x * work->scale.z < 0) reverse(loop);
    for (size_t i = 0; i < loop->count; i++) {
        const wbm_xz from = scaled(work, loop->items[i]), to = scaled(work, loop->items[(i + 1) % loop->count]);
        WBM_APPEND(&work->arena, &work->sides,
                   (wbm_side_of_polygon){wbm_int_point_at((wbm_xz){0}, from), wbm_int_point_at((wbm_xz){0}, to)});
    }
}

static wbm_status add_outline(stencil_build *work, wbm_stencil_outline given, bool is_hole, wbm_error *error) {
    wbm_polyline loop = {0};
    WBM_TRY(read_points(work, given, true, &loop, error));
    /* With z for `h`, a cross-section's clockwise is counter-clockwise from above. */
    wbm_uh *points = wbm_arena_alloc(&work->arena, loop.count, sizeof *points);
    for (size_t i = 0; i < loop.count; i++) points[i] = (wbm_uh){loop.items[i].x, loop.items[i].z};
    size_t side = 0;
    if (!wbm_polygon_is_simple(points, loop.count, &side)) {
        return wbm_fail(error, WBM_ERROR_INVALID, "", "crosses or touches itself, on the side that starts at {%g, %g}",
                        points[side].h, points[side].u);
    }
    if ((wbm_polygon_area(points, loop.count) < 0) != is_hole) reverse(&loop);
    add_loop(work, &loop);
    return WBM_OK;
}

static wbm_status add_stroke(stencil_build *work, const wbm_stencil_stroke *given, wbm_error *error) {
    const double stretch = wbm_max(fabs(work->scale.x), fabs(work->scale.z));
    WBM_TRY(wbm_check_positive(given->width, WBM_MAX_PAINT_SIZE / stretch, "width", error));
    wbm_polyline line = {0}, edge = {0};
    const wbm_stencil_outline points = {given->points, given->point_count};
    WBM_TRY(wbm_within(read_points(work, points, given->closed, &line, error), error, "points", WBM_NO_INDEX));
    wbm_stroke_edge(&work->arena, line.items, line.count, given->width / 2, given->closed, &edge);
    if (given->closed) {
        add_loop(work, &edge);
        edge.count = 0;
    }
    reverse(&line);
    wbm_stroke_edge(&work->arena, line.items, line.count, given->width / 2, given->closed, &edge);
    add_loop(work, &edge);
    return WBM_OK;
}

/* The union's time and memory grow with the crossings, of which a scribble has millions. */
static wbm_status unite(stencil_build *work, wbm_union *region, wbm_error *error) {
    size_t crossings = 0;
    for (size_t i = 0; i < work->sides.count && crossings <= WBM_MAX_STENCIL_CROSSINGS; i++) {
        for (size_t k = 0; k < i; k++) crossings += wbm_sides_cross(&work->sides.items[i], &work->sides.items[k]);
    }
    if (crossings > WBM_MAX_STENCIL_CROSSINGS) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "the shape's edges cross each other past the limit of %d times",
                        WBM_MAX_STENCIL_CROSSINGS);
    }
    if (!work->sides.count || wbm_union_of(&work->arena, work->sides.items, work->sides.count, region)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "", "the shape's edges lie too close together to tell its outline");
}

static wbm_status cut_holes(stencil_build *work, wbm_union *region, wbm_error *error) {
    work->sides = (side_list){region->sides.items, region->sides.count, region->sides.capacity};
    for (size_t i = 0; i < work->desc->hole_count; i++)
        WBM_TRY(wbm_within(add_outline(work, work->desc->holes[i], true, error), error, "holes", i));
    return unite(work, region, error);
}

static wbm_status build(void *user, wbm_error *error) {
    stencil_build *work = user;
    const wbm_stencil_desc *desc = work->desc;
    for (size_t i = 0; i < desc->outline_count; i++)
        WBM_TRY(wbm_within(add_outline(work, desc->outlines[i], false, error), error, "outlines", i));
    for (size_t i = 0; i < desc->stroke_count; i++)
        WBM_TRY(wbm_within(add_stroke(work, &desc->strokes[i], error), error, "strokes", i));
    wbm_union region = {0};
    WBM_TRY(unite(work, &region, error));
    if (desc->hole_count) WBM_TRY(cut_holes(work, &region, error));
    const wbm_partition parts = wbm_convex_partition(&work->arena, &region, MOST_PART_CORNERS);
    if (!parts.ends.count) return wbm_fail(error, WBM_ERROR_INVALID, "", "the shape has no area, so it paints nothing");

    wbm_stencil *made = work->made = wbm_stencil_allocate(work->registry, parts.corners.count, parts.ends.count);
    if (!made) return wbm_fail_memory(error);
    for (size_t i = 0; i < made->corner_count; i++)
        made->corners[i] = wbm_int_point_place((wbm_xz){0}, parts.corners.items[i]);
    for (size_t i = 0; i < made->part_count; i++) made->ends[i] = parts.ends.items[i];
    wbm_stencil_measure(made);
    return WBM_OK;
}

wbm_status wbm_stencil_create(wbm_registry *registry, const wbm_stencil_desc *desc, wbm_stencil **stencil,
                              wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->outlines, desc->outline_count, WBM_MAX_STENCIL_POINTS, "outlines", error));
    WBM_TRY(wbm_check_list(desc->strokes, desc->stroke_count, WBM_MAX_STENCIL_POINTS, "strokes", error));
    WBM_TRY(wbm_check_list(desc->holes, desc->hole_count, WBM_MAX_STENCIL_POINTS, "holes", error));
    const wbm_xz scale = {wbm_nonzero_or(desc->scale.y, 1), wbm_nonzero_or(desc->scale.x, 1)};
    WBM_TRY(wbm_check_range(fabs(scale.x), 1 / MAX_SCALE, MAX_SCALE, "scale[2]", error));
    WBM_TRY(wbm_check_range(fabs(scale.z), 1 / MAX_SCALE, MAX_SCALE, "scale[1]", error));
    stencil_build work = {registry, desc, {.allocator = wbm_registry_allocator(registry)}, scale};
    const wbm_status status = wbm_arena_run(&work.arena, build, &work, error);
    wbm_arena_free(&work.arena);
    if (status == WBM_OK) *stencil = work.made;
    return status;
}
