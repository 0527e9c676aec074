/* A shape's parts are its stencil's, stretched and turned. An area's are cut out of its trapezium with half planes:
 * first the border, side by side, and then the bars from what is left. A family of bars is the places where a linear
 * function lies in evenly spaced intervals, so the bars of any short length are found without looking at the others.
 * Each cut gives both sides the same points, and a grid is cut at every crossing, so the parts still meet once the
 * strip is bent. */
#include "world/decor/pattern.h"

#include "base/assert.h"
#include "geometry/drape.h"

/* Metres: a bar that lacks no more than this still fits. */
#define FIT_TOLERANCE 1e-6

/* The function dot(slope, p) + base. */
typedef struct linear {
    wbm_xz slope;
    double base;
} linear;

/* Bar k lies where `across` is from k times the spacing to that plus the width. */
typedef struct bar_family {
    linear across;
    int64_t count;
} bar_family;

typedef struct part_sink {
    wbm_part_visitor *visit;
    void *user;
} part_sink;

static double value_at(linear f, wbm_xz p) { return wbm_xz_dot(f.slope, p) + f.base; }
static linear negated(linear f) { return (linear){wbm_xz_scale(f.slope, -1), -f.base}; }
static linear less(linear f, double amount) { return (linear){f.slope, f.base - amount}; }

static wbm_range range_over(linear f, const wbm_convex *polygon) {
    wbm_range range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < polygon->count; i++) {
        const double value = value_at(f, polygon->corners[i]);
        range = (wbm_range){wbm_min(range.from, value), wbm_max(range.to, value)};
    }
    return range;
}

/* Keeps the part where the function is not below 0. False if nothing is left. */
static bool keep(wbm_convex *polygon, linear f) {
    double values[WBM_MAX_CONVEX];
    bool is_cut = false;
    for (size_t i = 0; i < polygon->count; i++) {
        values[i] = value_at(f, polygon->corners[i]);
        is_cut |= values[i] < 0;
    }
    if (is_cut) wbm_convex_keep(polygon, values);
    return polygon->count >= 3;
}

static bool keep_between(wbm_convex *polygon, linear f, double from, double to) {
    return keep(polygon, less(f, from)) && keep(polygon, negated(less(f, to)));
}

static const linear along_strip = {{1, 0}, 0};

static void visit_shape(const wbm_decor_layout *paint, wbm_range range, part_sink sink) {
    static const wbm_xz square[] = {{-1, 1}, {1, 1}, {1, -1}, {-1, -1}};
    const wbm_stencil *stencil = paint->spec->shape.stencil;
    const wbm_area own = stencil ? stencil->bounds : (wbm_area){-1, -1, 1, 1};
    const wbm_xz *corners = stencil ? stencil->corners : square, size = paint->spec->shape.size;
    const wbm_xz middle = {(own.x0 + own.x1) / 2, (own.z0 + own.z1) / 2};
    const wbm_xz ahead = wbm_xz_scale(paint->facing, size.x / (own.x1 - own.x0));
    const wbm_xz right = wbm_xz_scale(wbm_xz_right(paint->facing), size.z / (own.z1 - own.z0));
    const uint32_t square_end = WBM_COUNT_OF(square), *ends = stencil ? stencil->ends : &square_end;
    /* A rigid shape lies wholly in its one slab. */
    const double reach = (fabs(paint->facing.x) * size.x + fabs(paint->facing.z) * size.z) / 2 + FIT_TOLERANCE;
    const bool is_whole = range.from <= -reach && range.to >= reach;
    for (size_t k = 0, count = stencil ? stencil->part_count : 1, first = 0; k < count; first = ends[k++]) {
        wbm_convex part;
        part.count = ends[k] - first;
        for (size_t i = 0; i < part.count; i++) {
            const wbm_xz from = wbm_xz_sub(corners[first + i], middle);
            part.corners[i] = wbm_xz_along(wbm_xz_scale(ahead, from.x), right, from.z);
        }
        if (is_whole || keep_between(&part, along_strip, range.from, range.to)) sink.visit(sink.user, &part);
    }
}

/* How far to the left of the way from `a` to `b` a point lies. */
static linear left_of(wbm_xz a, wbm_xz b) {
    const wbm_xz left = wbm_xz_right(wbm_xz_unit(wbm_xz_sub(a, b)));
    return (linear){left, -wbm_xz_dot(left, a)};
}

/* As many whole bars as fit in a region, and at least one, in the middle of it. */
static bar_family fit_bars(const wbm_fill_desc *fill, linear across, const wbm_convex *region) {
    const wbm_range range = range_over(across, region);
    const double gaps = wbm_max(floor((range.to - range.from - fill->width + FIT_TOLERANCE) / fill->spacing), 0);
    const double first = (range.from + range.to - gaps * fill->spacing - fill->width) / 2;
    return (bar_family){less(across, first), (int64_t)gaps + 1};
}

/* Cuts a region into the bars of the first family and the gaps between them, and those by the next family. A cell is
 * painted if it lies in any bar. */
static void visit_cells(const wbm_fill_desc *fill, const bar_family *families, size_t count, const wbm_convex *region,
                        bool is_painted, part_sink sink) {
    if (!count) {
        WBM_ASSERT(region->count <= WBM_MAX_DRAPED);
        sink.visit(sink.user, region);
        return;
    }
    const wbm_range range = range_over(families->across, region);
    for (int64_t k = (int64_t)floor(range.from / fill->spacing); (double)k * fill->spacing < range.to; k++) {
        const double edges[3] = {(double)k * fill->spacing, (double)k * fill->spacing + fill->width,
                                 (double)(k + 1) * fill->spacing};
        for (int is_gap = 0; is_gap < 2; is_gap++) {
            const bool paints = is_painted || (!is_gap && k >= 0 && k < families->count);
            if (!paints && count == 1) continue;
            wbm_convex cell = *region;
            if (keep_between(&cell, families->across, edges[is_gap], edges[is_gap + 1]))
                visit_cells(fill, families + 1, count - 1, &cell, paints, sink);
        }
    }
}

/* `whole` is all that lies within the border, and `slice` the part of it that is asked for. */
static void visit_bars(const wbm_decor_layout *paint, linear right_of_middle, wbm_convex whole, const wbm_convex *slice,
                       part_sink sink) {
    const wbm_fill_desc *fill = &paint->spec->area.fill;
    const wbm_sincos turn = wbm_sincos_of_degrees(fill->angle);
    if (fill->pattern != WBM_FILL_CHEVRONS) {
        const double cosine = paint->is_mirrored ? -turn.cos : turn.cos;
        const bar_family families[2] = {fit_bars(fill, (linear){{turn.sin, -cosine}}, &whole),
                                        fit_bars(fill, (linear){{turn.sin, cosine}}, &whole)};
        /* At 0 and 90 degrees a family is its own mirror image. */
        const bool is_crossed = fill->pattern == WBM_FILL_GRID && turn.sin * turn.cos != 0;
        visit_cells(fill, families, 1u + is_crossed, slice, false, sink);
        return;
    }
    /* The two halves' functions agree on the middle line, and so do their bars. */
    const wbm_xz ahead = {paint->facing.x * turn.sin, 0};
    if (!keep(&whole, right_of_middle)) return;
    const linear right = {wbm_xz_along(ahead, right_of_middle.slope, -turn.cos), -turn.cos * right_of_middle.base};
    bar_family family = fit_bars(fill, right, &whole);
    for (int side = 0; side < 2; side++) {
        wbm_convex half = *slice;
        if (keep(&half, side ? negated(right_of_middle) : right_of_middle))
            visit_cells(fill, &family, 1, &half, false, sink);
        family.across = (linear){wbm_xz_along(family.across.slope, right_of_middle.slope, 2 * turn.cos),
                                 family.across.base + 2 * turn.cos * right_of_middle.base};
    }
}

static void visit_area(const wbm_decor_layout *paint, wbm_range range, part_sink sink) {
    const wbm_paint_area *area = &paint->spec->area;
    const double middle = wbm_paint_area_middle(area), length = paint->length;
    const wbm_xz corners[4] = {{0, area->between[1] - middle},
                               {length, area->taper[1] - middle},
                               {length, area->taper[0] - middle},
                               {0, area->between[0] - middle}};
    wbm_convex whole = {{corners[0], corners[1], corners[2], corners[3]}, 4}, slice = whole;
    if (!keep_between(&slice, along_strip, range.from, range.to)) return;
    if (area->fill.pattern == WBM_FILL_SOLID) {
        sink.visit(sink.user, &slice);
        return;
    }
    const linear sides[4] = {left_of(corners[0], corners[1]), left_of(corners[2], corners[3]), along_strip,
                             negated(less(along_strip, length))};
    for (size_t i = 0; area->fill.border > 0 && i < 4; i++) {
        const linear within = less(sides[i], area->fill.border);
        wbm_convex border = slice;
        if (keep(&border, negated(within))) sink.visit(sink.user, &border);
        if (!keep(&slice, within) || !keep(&whole, within)) return;
    }
    const double start = (corners[0].z + corners[3].z) / 2, end = (corners[1].z + corners[2].z) / 2;
    visit_bars(paint, (linear){{(start - end) / length, 1}, -start}, whole, &slice, sink);
}

void wbm_pattern_visit(const wbm_decor_layout *paint, double from, double to, wbm_part_visitor *visit, void *user) {
    WBM_ASSERT(paint->spec->kind != WBM_DECOR_MODEL && from < to);
    (paint->spec->kind == WBM_DECOR_AREA ? visit_area : visit_shape)(paint, (wbm_range){from, to},
                                                                     (part_sink){visit, user});
}

static void add_area(void *sum, const wbm_convex *part) {
    *(double *)sum += wbm_convex_area(part->corners, part->count);
}

double wbm_pattern_area(const wbm_decor_layout *paint) {
    const wbm_shape_spec *shape = &paint->spec->shape;
    if (paint->spec->kind == WBM_DECOR_SHAPE)
        return shape->size.x * shape->size.z * (shape->stencil ? shape->stencil->coverage : 1);
    double sum = 0;
    wbm_pattern_visit(paint, 0, paint->length, add_area, &sum);
    return sum;
}
