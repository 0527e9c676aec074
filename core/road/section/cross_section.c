/* Measures of cross-sections, their mirror images, and the welding that makes a ground line fit for the vertex grid. */
#include "road/section/cross_section.h"

#include "base/hash.h"

wbm_line wbm_line_new(wbm_arena *arena, size_t count, bool closed) {
    wbm_line line = {.count = count, .closed = closed};
    line.points = WBM_ARENA_NEW(arena, wbm_uh, count);
    line.across = WBM_ARENA_NEW(arena, double, count);
    line.edges = WBM_ARENA_NEW(arena, wbm_edge, count);
    return line;
}

wbm_line wbm_line_turned(wbm_arena *arena, const wbm_line *line) {
    const wbm_line turned = wbm_line_new(arena, line->count, line->closed);
    const size_t last = line->count - 1;
    for (size_t i = 0; i <= last; i++) {
        turned.points[i] = (wbm_uh){-line->points[last - i].u, line->points[last - i].h};
        turned.across[i] = -line->across[last - i];
        if (i == last) break;
        const wbm_edge *edge = &line->edges[last - i - 1];
        turned.edges[i] = (wbm_edge){
            .slot = edge->slot,
            .tangents = {{edge->tangents[1].u, -edge->tangents[1].h}, {edge->tangents[0].u, -edge->tangents[0].h}},
            .u = {edge->u[1], edge->u[0]},
            .look = {edge->look.slot, {edge->look.u[1], edge->look.u[0]}}};
    }
    return turned;
}

wbm_extent wbm_line_extent(const wbm_line *line) {
    wbm_extent extent = {line->points[0], line->points[0]};
    for (const wbm_uh *point = line->points; point < line->points + line->count; point++) {
        extent.low = (wbm_uh){wbm_min(extent.low.u, point->u), wbm_min(extent.low.h, point->h)};
        extent.high = (wbm_uh){wbm_max(extent.high.u, point->u), wbm_max(extent.high.h, point->h)};
    }
    return extent;
}

/* Points above one another must run one way only, or the ground would double back on itself. */
static void weld_step(wbm_uh *points, size_t count) {
    const double first = points[0].h;
    const double last = fabs(points[count - 1].h - first) < WBM_FINEST_DETAIL ? first : points[count - 1].h;
    for (size_t i = 1; i < count; i++) {
        const double before = points[i - 1].h;
        double h = wbm_clamp(points[i].h, wbm_min(before, last), wbm_max(before, last));
        if (fabs(h - last) < WBM_FINEST_DETAIL || i + 1 == count) {
            h = last;
        } else if (fabs(h - before) < WBM_FINEST_DETAIL) {
            h = before;
        }
        points[i] = (wbm_uh){points[0].u, h};
    }
}

void wbm_ground_weld(wbm_uh *points, size_t count, const double coarsening[2]) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        const double u = points[first].u, limit = u / (1 + coarsening[u > 0]) + WBM_FINEST_DETAIL;
        for (end = first + 1; end < count && points[end].u < limit * (1 + coarsening[limit > 0]); end++) {}
        /* However narrow, a road stays in one piece. */
        while (first == 0 && points[end - 1].u == points[count - 1].u && points[end - 1].u - u >= WBM_FINEST_DETAIL)
            end--;
        if (end - first > 1) weld_step(points + first, end - first);
    }
}

double wbm_ground_height(const wbm_uh *points, size_t count, double offset) {
    if (offset < points[0].u) return points[0].h;
    size_t i = 0;
    while (i < count && points[i].u < offset) i++;
    if (i == count) return points[count - 1].h;
    if (points[i].u > offset) {
        return wbm_lerp(points[i - 1].h, points[i].h, (offset - points[i - 1].u) / (points[i].u - points[i - 1].u));
    }
    double height = points[i].h;
    for (; i < count && points[i].u == offset; i++) height = wbm_max(height, points[i].h);
    return height;
}

static void reach_line(wbm_reach *reach, const wbm_line *line) {
    for (size_t i = 0; i < line->count; i++) {
        reach->side[0] = wbm_max(reach->side[0], -line->points[i].u);
        reach->side[1] = wbm_max(reach->side[1], line->points[i].u);
        reach->height = wbm_max(reach->height, fabs(line->points[i].h));
    }
}

wbm_reach wbm_cross_section_reach(const wbm_cross_section *cross_section) {
    wbm_reach reach = {0};
    reach_line(&reach, &cross_section->ground);
    for (size_t i = 0; i < cross_section->shapes.count; i++) reach_line(&reach, &cross_section->shapes.items[i].line);
    return reach;
}

wbm_cross_section wbm_cross_section_turned(wbm_arena *arena, const wbm_cross_section *cross_section) {
    wbm_cross_section turned = {.ground = wbm_line_turned(arena, &cross_section->ground),
                                .hash = wbm_hash_text(cross_section->hash, "turned")};
    const size_t last_point = cross_section->ground.count - 1, last_strip = cross_section->strips.count - 1;
    for (size_t i = cross_section->strips.count; i-- > 0;) {
        const wbm_strip *strip = &cross_section->strips.items[i];
        WBM_APPEND(arena, &turned.strips,
                   (wbm_strip){strip->slot, last_point - strip->last, last_point - strip->first, -strip->side});
    }
    for (size_t i = 0; i < cross_section->shapes.count; i++) {
        wbm_shape shape = cross_section->shapes.items[i];
        shape.strip = last_strip - shape.strip;
        shape.line = wbm_line_turned(arena, &shape.line);
        shape.facing = -shape.facing;
        WBM_APPEND(arena, &turned.shapes, shape);
    }
    for (size_t i = 0; i < cross_section->stripes.count; i++) {
        wbm_stripe stripe = cross_section->stripes.items[i];
        stripe.strip = last_strip - stripe.strip;
        stripe.offset = -stripe.offset;
        WBM_APPEND(arena, &turned.stripes, stripe);
    }
    for (size_t i = 0; i < cross_section->repeats.count; i++) {
        wbm_placed_repeat placed = cross_section->repeats.items[i];
        placed.strip = last_strip - placed.strip;
        placed.at.u = -placed.at.u;
        placed.facing = -placed.facing;
        placed.backward = !placed.backward;
        WBM_APPEND(arena, &turned.repeats, placed);
    }
    return turned;
}

#define COPY_LIST(arena, list, extra)                                                                                  \
    ((list).capacity = (list).count,                                                                                   \
     wbm_arena_grow(arena, &(list).items, &(list).capacity, (list).count + (extra), sizeof *(list).items))

wbm_cross_section wbm_cross_section_copy(wbm_arena *arena, const wbm_cross_section *cross_section) {
    wbm_cross_section copy = *cross_section;
    COPY_LIST(arena, copy.strips, 1);
    if (copy.shapes.count) COPY_LIST(arena, copy.shapes, 0);
    if (copy.stripes.count) COPY_LIST(arena, copy.stripes, 0);
    if (copy.repeats.count) COPY_LIST(arena, copy.repeats, 0);
    return copy;
}

wbm_fitting_place wbm_fitting_at(const wbm_cross_section *cross_section, size_t index) {
    if (index < cross_section->shapes.count) {
        wbm_shape *shape = &cross_section->shapes.items[index];
        return (wbm_fitting_place){&shape->fitting, shape->line.edges->slot, shape->strip};
    }
    index -= cross_section->shapes.count;
    if (index < cross_section->stripes.count) {
        wbm_stripe *stripe = &cross_section->stripes.items[index];
        return (wbm_fitting_place){&stripe->fitting, stripe->slot, stripe->strip};
    }
    wbm_placed_repeat *placed = &cross_section->repeats.items[index - cross_section->stripes.count];
    return (wbm_fitting_place){&placed->fitting, placed->slot, placed->strip};
}

/* Whether a fitting stays. If so, it is then present everywhere. */
static bool resolve(wbm_fitting *fitting, double s, uint64_t *hash) {
    const bool stays = wbm_is_present(fitting->presence, s);
    *hash = wbm_hash_u64(*hash, stays);
    *fitting = (wbm_fitting){.ending = fitting->ending};
    return stays;
}

#define KEEP_PRESENT(list, s, hash)                                                                                    \
    do {                                                                                                               \
        size_t kept = 0;                                                                                               \
        for (size_t k = 0; k < (list).count; k++) {                                                                    \
            if (resolve(&(list).items[k].fitting, s, hash)) (list).items[kept++] = (list).items[k];                    \
        }                                                                                                              \
        (list).count = kept;                                                                                           \
    } while (0)

wbm_cross_section wbm_cross_section_resolved(wbm_arena *arena, const wbm_cross_section *cross_section, double s) {
    bool has_gaps = false;
    for (size_t i = 0; i < wbm_fitting_count(cross_section); i++)
        has_gaps |= wbm_fitting_at(cross_section, i).fitting->presence != NULL;
    if (!has_gaps) return *cross_section;
    wbm_cross_section made = wbm_cross_section_copy(arena, cross_section);
    KEEP_PRESENT(made.shapes, s, &made.hash);
    KEEP_PRESENT(made.stripes, s, &made.hash);
    KEEP_PRESENT(made.repeats, s, &made.hash);
    for (size_t i = 0; i < made.repeats.count; i++) made.repeats.items[i].anchored = NULL;
    return made;
}

void wbm_line_measure(wbm_line *line) {
    for (size_t i = 1; i < line->count; i++)
        line->across[i] = line->across[i - 1] + wbm_uh_distance(line->points[i - 1], line->points[i]);
}

void wbm_line_measure_from_centre(wbm_line *ground) {
    wbm_line_measure(ground);
    size_t i = 0;
    while (i + 1 < ground->count && ground->points[i].u < 0) i++;
    const double centre = ground->across[i] - ground->points[i].u;
    for (i = 0; i < ground->count; i++) ground->across[i] -= centre;
}
