/* Reads a morph at a place. transition.c makes them. */
#include "road/section/transitions/morph.h"

#include "base/assert.h"
#include "base/hash.h"

void wbm_morph_measure(wbm_morph *morph) {
    WBM_ASSERT(morph->ends[0].ground.count == morph->ends[1].ground.count &&
               morph->ends[0].strips.count == morph->ends[1].strips.count);
    const wbm_cross_section *from = &morph->ends[0], *to = &morph->ends[1];
    const wbm_reach a = wbm_cross_section_reach(from), b = wbm_cross_section_reach(to);
    morph->reach =
        (wbm_reach){{wbm_max(a.side[0], b.side[0]), wbm_max(a.side[1], b.side[1])}, wbm_max(a.height, b.height)};
    for (size_t i = 0; i < from->ground.count; i++) {
        const wbm_uh move = wbm_uh_sub(to->ground.points[i], from->ground.points[i]);
        morph->travel = (wbm_uh){wbm_max(morph->travel.u, fabs(move.u)), wbm_max(morph->travel.h, fabs(move.h))};
        for (int end = 0; end < 2 && i > 0; end++) {
            const wbm_uh *points = morph->ends[end].ground.points;
            morph->widest_edge = wbm_max(morph->widest_edge, points[i].u - points[i - 1].u);
            WBM_ASSERT(points[i].u >= points[i - 1].u);
            if (morph->originals[end])
                morph->slide = wbm_max(morph->slide, fabs(points[i].u - points[morph->originals[end][i]].u));
        }
    }
    for (size_t k = 0; k < from->shapes.count; k++) {
        const wbm_line *first = &from->shapes.items[k].line, *second = &to->shapes.items[k].line;
        for (size_t i = 0; i < first->count; i++)
            morph->fall = wbm_max(morph->fall, fabs(first->points[i].h - second->points[i].h));
    }
    for (size_t i = 0; i < 2 * from->repeats.count; i++) {
        const wbm_repeat *repeat = morph->ends[i % 2].repeats.items[i / 2].repeat;
        /* A closed road may stretch a spacing by half, and the last panel reaches up to a whole one. */
        morph->stray = wbm_max(morph->stray, repeat->span ? 2 * repeat->every : 2 * repeat->jitter.s);
    }
}

wbm_morph wbm_morph_steady(const wbm_cross_section *cross_section) {
    wbm_morph morph = {.ends = {*cross_section, *cross_section}, .is_steady = true, .hash = cross_section->hash};
    wbm_morph_measure(&morph);
    return morph;
}

void wbm_morph_ground(const wbm_morph *morph, wbm_blend blend, wbm_uh *points) {
    const wbm_line *from = &morph->ends[0].ground, *to = &morph->ends[1].ground;
    for (size_t i = 0; i < from->count; i++) {
        const size_t point = wbm_morph_point(morph, blend.weight, i);
        points[i] = wbm_uh_between(from->points[point], to->points[point], blend.weight);
    }
    if ((morph->is_steady || blend.weight == 0 || blend.weight == 1) && !wbm_blend_is_coarse(&blend)) return;
    /* The faster edges run sideways, the wider a strip must be for the vertex grid not to turn it over. A ring at an
     * end is also the neighbour's, whose edges run at another speed. */
    const bool is_inside = blend.weight > 0 && blend.weight < 1;
    double speed = is_inside ? fabs(blend.rate) * morph->travel.u : 0;
    /* Points also slide off their originals on the way from the nearer end, which lies about 2 * weight / rate off. */
    if (blend.rate > 0 && is_inside) speed += morph->slide * blend.rate / (2 * wbm_min(blend.weight, 1 - blend.weight));
    wbm_ground_weld(points, from->count, (double[]){blend.coarsening[0] + speed, blend.coarsening[1] + speed});
}

double wbm_morph_height(const wbm_morph *morph, double weight, double offset) {
    const wbm_line *from = &morph->ends[0].ground, *to = &morph->ends[1].ground;
    wbm_uh edge[2] = {wbm_uh_between(from->points[0], to->points[0], weight)};
    double height = offset < edge[0].u ? edge[0].h : -INFINITY;
    for (size_t i = 1; i < from->count && edge[0].u <= offset; i++, edge[0] = edge[1]) {
        edge[1] = wbm_uh_between(from->points[i], to->points[i], weight);
        if (edge[1].u >= offset) height = wbm_max(height, wbm_ground_height(edge, 2, offset));
    }
    return isfinite(height) ? height : edge[0].h;
}

double wbm_sinking_share(const wbm_sinking *sinking, wbm_blend blend) {
    if (sinking->ramp == 0) return 0;
    /* Near halfway the weight changes evenly, so it tells how far off that is. A short morph shortens the ramp. */
    const double ramp = blend.rate > 0 ? wbm_min(sinking->ramp * blend.rate, 0.5) : 0.5;
    return 1 - wbm_ease(fabs(blend.weight - 0.5) / ramp);
}

double wbm_morph_shape(const wbm_morph *morph, size_t shape, wbm_blend blend, wbm_uh *points) {
    const wbm_shape *from = &morph->ends[0].shapes.items[shape], *to = &morph->ends[1].shapes.items[shape];
    const wbm_sinking *sinking = &(from->absent ? from : to)->sinking;
    const wbm_uh *own = (from->absent ? to : from)->line.points;
    const double share = wbm_sinking_share(sinking, blend);
    for (size_t i = 0; i < from->line.count; i++) {
        points[i] = wbm_uh_between(from->line.points[i], to->line.points[i], blend.weight);
        points[i].h -= wbm_sinking_loss(sinking, share, own[i].h);
    }
    return wbm_lerp(1, sinking->scale, share);
}

wbm_uh wbm_blend_tangent(const wbm_line *from, const wbm_line *to, size_t i, int end, double weight) {
    const wbm_uh a = from->edges[i].tangents[end], b = to->edges[i].tangents[end];
    if (wbm_uh_equal(a, b)) return a;
    /* Weighed by length, the mean of two flat edges' tangents is the mean edge's own. */
    const double share_a = (1 - weight) * wbm_uh_distance(from->points[i], from->points[i + 1]);
    const double share_b = weight * wbm_uh_distance(to->points[i], to->points[i + 1]);
    return wbm_uh_unit_or(wbm_uh_along((wbm_uh){a.u * share_a, a.h * share_a}, b, share_b), weight < 0.5 ? a : b);
}

static wbm_line blend_lines(wbm_arena *arena, const wbm_line *from, const wbm_line *to, double weight) {
    const wbm_line line = wbm_line_new(arena, from->count, from->closed);
    for (size_t i = 0; i < line.count; i++) {
        line.points[i] = wbm_uh_between(from->points[i], to->points[i], weight);
        line.across[i] = wbm_lerp(from->across[i], to->across[i], weight);
        if (i + 1 == line.count) break;
        line.edges[i] = (weight < 0.5 ? from : to)->edges[i];
        line.edges[i].blend = NULL;
        line.edges[i].blend_share = 0;
        for (int end = 0; end < 2; end++) line.edges[i].tangents[end] = wbm_blend_tangent(from, to, i, end, weight);
    }
    return line;
}

wbm_cross_section wbm_morph_cross_section(wbm_arena *arena, const wbm_morph *morph, wbm_blend blend) {
    if (morph->is_steady && !wbm_blend_is_coarse(&blend)) return morph->ends[0];
    const double weight = blend.weight;
    const wbm_cross_section *from = &morph->ends[0], *to = &morph->ends[1], *nearer = weight < 0.5 ? from : to;
    wbm_cross_section cross_section = {.ground = blend_lines(arena, &from->ground, &to->ground, weight),
                                       .hash = wbm_hash_bytes(morph->hash, &blend, sizeof blend)};
    wbm_morph_ground(morph, blend, cross_section.ground.points);
    for (size_t i = 0; i < nearer->strips.count; i++) WBM_APPEND(arena, &cross_section.strips, nearer->strips.items[i]);
    for (size_t i = 0; i < nearer->shapes.count; i++) {
        if ((from->shapes.items[i].absent && weight <= 0.5) || (to->shapes.items[i].absent && weight >= 0.5)) continue;
        wbm_shape shape = nearer->shapes.items[i];
        shape.absent = false;
        shape.line = blend_lines(arena, &from->shapes.items[i].line, &to->shapes.items[i].line, weight);
        wbm_morph_shape(morph, i, blend, shape.line.points);
        WBM_APPEND(arena, &cross_section.shapes, shape);
    }
    for (size_t i = 0; i < nearer->stripes.count; i++) {
        wbm_stripe stripe = nearer->stripes.items[i];
        stripe.offset = wbm_lerp(from->stripes.items[i].offset, to->stripes.items[i].offset, weight);
        stripe.width = wbm_lerp(from->stripes.items[i].width, to->stripes.items[i].width, weight);
        if (!stripe.absent) WBM_APPEND(arena, &cross_section.stripes, stripe);
    }
    for (size_t i = 0; i < nearer->repeats.count; i++) {
        wbm_placed_repeat placed = nearer->repeats.items[i];
        placed.at = wbm_uh_between(from->repeats.items[i].at, to->repeats.items[i].at, weight);
        if (!placed.absent) WBM_APPEND(arena, &cross_section.repeats, placed);
    }
    return cross_section;
}
