/* Lays the strips side by side at one place, from the spine outward.
 *
 * A strip that nothing has moved or altered keeps its own points to the bit, and the others are worked out in the same
 * way wherever the same factors hold. So two lists that say the same at a place give the same ring there. */
#include "road/strips/slice.h"

/* A section that is narrowed to less than this share of its width loses its height too. */
#define LOWERED_BELOW 0.25
/* Metres: a section that is sized to be narrower has less of the rise that it is given. */
#define NARROWEST_SLOPE 0.05
/* The edges of shaped strips lie on a grid with this many steps to a metre, so that equal sizes give equal rings
 * however their cubics round. */
#define SHAPED_STEPS 1024.0

static wbm_uh on_grid(wbm_uh point) {
    return (wbm_uh){wbm_nearest_whole(point.u * SHAPED_STEPS) / SHAPED_STEPS,
                    wbm_nearest_whole(point.h * SHAPED_STEPS) / SHAPED_STEPS};
}

/* The share of its own width that a part's lane section gives it. */
static double shaped_share(const wbm_strip_part *part, double s) {
    if (!part->shaping || !part->shaping->width.count) return 1;
    const double own = part->slot->section->data->width;
    return own > 0 ? wbm_clamp(wbm_spline_at(&part->shaping->width, s).value, 0, WBM_MAX_SECTION_SIZE) / own : 1;
}

static bool is_same_ramp(wbm_range a, wbm_range b) { return a.from == b.from && a.to == b.to; }

static wbm_factors factors_at(const wbm_strip_part *part, double s) {
    wbm_factors factors = {0, 1, 1};
    double rest = 1;                 /* The share of the width that later scalings leave to earlier ones. */
    const wbm_scaling *later = NULL; /* The last width so far. */
    for (const wbm_scaling *scaling = part->scalings; scaling; scaling = scaling->earlier) {
        wbm_range rise = scaling->rise, fall = scaling->fall;
        /* A width that hands over to a later one holds under it meanwhile, or the part's own would show through. */
        if (scaling->what == WBM_SCALED_WIDTH) {
            if (later && is_same_ramp(fall, later->rise)) fall.from = fall.to;
            if (later && is_same_ramp(rise, later->fall)) rise.to = rise.from;
            later = scaling;
        }
        const double force = wbm_ramp_at(rise, s) * (1 - wbm_ramp_at(fall, s));
        if (scaling->what == WBM_SCALED_FALL) {
            factors.rise += force * scaling->target;
            continue;
        }
        if (scaling->what == WBM_SCALED_WIDTH) factors.width += rest * force * scaling->target;
        *(scaling->what == WBM_SCALED_WIDTH  ? &rest
          : scaling->what == WBM_SCALED_SIZE ? &factors.size
                                             : &factors.relief) *= 1 - force;
    }
    factors.width += rest * shaped_share(part, s);
    if (part->shaping) factors.rise += wbm_spline_at(&part->shaping->rise, s).value;
    return factors;
}

static bool are_neutral(const wbm_factors *factors) {
    return factors->width == 1 && factors->size == 1 && factors->relief == 1 && factors->rise == 0;
}

/* The crossfall and the added rise of a step that has a share of a part's width. */
static double slope_over(const wbm_strip_part *part, const wbm_factors *factors, wbm_uh step, double share) {
    const double fall = part->traits.fall * share;
    if (!part->shaping || !part->shaping->rise.count)
        return factors->width * fall + factors->rise * share * wbm_min(factors->width / LOWERED_BELOW, 1);
    /* A rise that is given holds at any width, and up an upright face. */
    if (part->traits.width > 0)
        return (fall + factors->rise * share) * wbm_min(factors->width * part->traits.width / NARROWEST_SLOPE, 1);
    const double height = part->own.points[part->own.count - 1].h - part->own.points[0].h;
    return height != 0 ? factors->rise * step.h / height : 0;
}

/* A step across a part. Its crossfall keeps its slope, and what stands out from that keeps its height. */
static wbm_uh scaled(const wbm_strip_part *part, const wbm_factors *factors, wbm_uh step) {
    if (are_neutral(factors)) return step;
    const double share = part->traits.width > 0 ? step.u / part->traits.width : 0, fall = part->traits.fall * share;
    const double relief = factors->relief * wbm_min(factors->width / LOWERED_BELOW, 1);
    return (wbm_uh){factors->size * factors->width * step.u,
                    factors->size * (slope_over(part, factors, step, share) + relief * (step.h - fall))};
}

/* From the strip's left edge to one of its points. */
static wbm_uh step_to(const wbm_road_strip *strip, const wbm_strip_state *state, int which, size_t i) {
    wbm_uh steps[2] = {0};
    for (int k = 0; k < 2; k++) {
        if (state->weight == !k) continue;
        const wbm_line *line = wbm_strip_line(strip, which == WBM_MATCHED ? which : k, k);
        steps[k] = scaled(&strip->parts[k], &state->factors[k],
                          wbm_uh_sub(line->points[i == SIZE_MAX ? line->count - 1 : i], line->points[0]));
    }
    return wbm_uh_between(steps[0], steps[1], state->weight);
}

static wbm_uh extent_of(const wbm_road_strip *strip, const wbm_strip_state *state) {
    return strip->part_count ? step_to(strip, state, 0, SIZE_MAX) : (wbm_uh){0};
}

/* The line whose very points the strip has if it is not moved. NULL if it is altered or between its parts. */
static const wbm_line *kept_line(const wbm_road_strip *strip, const wbm_strip_state *state) {
    const bool is_whole = strip->part_count && !state->is_altered && (state->weight == 0 || state->weight == 1);
    return is_whole ? &strip->parts[state->weight == 1].own : NULL;
}

static void walk(const wbm_strip_list *list, wbm_strip_state *states, size_t spine, int way) {
    wbm_uh inner = states[spine].left;
    for (size_t i = spine + (size_t)way; i < list->strips.count; i += (size_t)way) {
        const wbm_line *kept = kept_line(&list->strips.items[i], &states[i]);
        const bool is_in_place = kept && wbm_uh_equal(inner, kept->points[way > 0 ? 0 : kept->count - 1]);
        wbm_uh outer = is_in_place ? kept->points[way > 0 ? kept->count - 1 : 0]
                                   : wbm_uh_along(inner, extent_of(&list->strips.items[i], &states[i]), way);
        if (wbm_strips_are_shaped(list)) outer = on_grid(outer);
        states[i].left = way > 0 ? inner : outer;
        states[i].right = way > 0 ? outer : inner;
        inner = outer;
    }
}

/* How much higher the middle of the centre stands over its edges than the two profiles have it. The spine lies on that
 * middle, and goes up and down with it, so that the lanes beside a median that closes stay where they are. */
static double crown_change(const wbm_strip_list *list, const wbm_strip_state *states, double weight) {
    double crown = 0, own[2] = {0};
    for (size_t i = 0; i < 2 * list->strips.count; i++) {
        const wbm_road_strip *strip = &list->strips.items[i / 2];
        const wbm_strip_part *part = &strip->parts[i % 2];
        if (i % 2 >= strip->part_count || part->slot->side || strip->kind != WBM_STRIP_SECTION) continue;
        const wbm_uh extent = wbm_uh_sub(part->own.points[part->own.count - 1], part->own.points[0]);
        const double share = i % 2 ? states[i / 2].weight : 1 - states[i / 2].weight, inward = -part->side / 2.0;
        if (share > 0) crown += share * inward * scaled(part, &states[i / 2].factors[i % 2], extent).h;
        for (int end = 0; end < 2; end++) own[end] += part->is_at[end] && !strip->edit ? inward * extent.h : 0;
    }
    return crown - wbm_lerp(own[0], own[1], weight);
}

const wbm_strip_state *wbm_strips_at(const wbm_strip_list *list, double s) {
    const wbm_road_strip *strips = list->strips.items;
    wbm_strip_state *states = WBM_ARENA_NEW(list->scratch, wbm_strip_state, list->strips.count);
    const double weight = wbm_ramp_at(wbm_stages_shift(&list->stages), s);
    size_t spines[2] = {0};
    for (size_t i = 0; i < list->strips.count; i++) {
        wbm_strip_state *state = &states[i];
        state->weight = strips[i].part_count == 2 ? weight : 0;
        state->is_closed = true;
        for (size_t k = 0; k < 2; k++) {
            if (strips[i].kind == WBM_STRIP_SPINE && strips[i].parts->is_at[k]) spines[k] = i;
            if (k >= strips[i].part_count || state->weight == !k) continue;
            const wbm_factors *factors = &state->factors[k];
            state->factors[k] = factors_at(&strips[i].parts[k], s);
            state->is_closed &= factors->size * factors->width == 0;
            state->is_altered |= !are_neutral(factors);
        }
    }
    /* On the way, the first spine goes to where it must lie for the second to arrive at its place. */
    wbm_uh goal = strips[spines[1]].parts->own.points[0];
    for (size_t i = 0; weight < 1 && i < list->strips.count; i++) {
        const int way = (i > spines[1] && i < spines[0]) - (i > spines[0] && i < spines[1]);
        if (way) goal = wbm_uh_along(goal, extent_of(&strips[i], &states[i]), way);
    }
    const size_t spine = spines[weight == 1];
    wbm_uh origin = wbm_uh_between(strips[spines[0]].parts->own.points[0], goal, weight);
    origin.h += crown_change(list, states, weight);
    for (int end = 0; end < 2; end++) {
        const wbm_shaping *shaping = list->shapings[end];
        if (shaping)
            origin = wbm_uh_along(origin, (wbm_uh){wbm_spline_at(&shaping->offset, s).value, shaping->height},
                                  end ? weight : 1 - weight);
    }
    if (wbm_strips_are_shaped(list)) origin = on_grid(origin);
    states[spine].left = states[spine].right = origin;
    for (int way = -1; way <= 1; way += 2) walk(list, states, spine, way);
    return states;
}

static double slope_at(wbm_range ramp, double s) {
    if (s <= ramp.from || s >= ramp.to) return 0;
    const double t = (s - ramp.from) / wbm_range_length(ramp);
    return 6 * t * (1 - t) / wbm_range_length(ramp);
}

double wbm_strips_speed(const wbm_strip_list *list, const wbm_strip_state *states, double s) {
    const double shift = slope_at(wbm_stages_shift(&list->stages), s);
    double speed = shift > 0 ? shift * list->travel : 0;
    for (size_t i = 0; i < 2 * list->strips.count; i++) {
        const wbm_strip_part *part = &list->strips.items[i / 2].parts[i % 2];
        const wbm_strip_state *state = &states[i / 2];
        if (state->is_closed || state->weight == !(i % 2)) continue;
        for (const wbm_scaling *scaling = part->scalings; scaling; scaling = scaling->earlier) {
            const double widest = part->traits.width * wbm_max(scaling->target, state->factors[i % 2].width);
            if (scaling->what == WBM_SCALED_WIDTH || scaling->what == WBM_SCALED_SIZE)
                speed = wbm_max(speed, widest * (slope_at(scaling->rise, s) + slope_at(scaling->fall, s)));
        }
    }
    return speed;
}

static wbm_uh tangent_of(const wbm_road_strip *strip, const wbm_strip_state *state, int which, size_t i, int end) {
    wbm_uh sum = {0}, first = {1, 0};
    for (int k = 0; k < 2; k++) {
        if (state->weight == !k) continue;
        const wbm_line *line = wbm_strip_line(strip, which, k);
        wbm_factors factors = state->factors[k];
        first = line->edges[i].tangents[end];
        factors.size = 1;
        if (state->weight == k && are_neutral(&factors)) return first;
        const double share =
            (k ? state->weight : 1 - state->weight) * wbm_uh_distance(line->points[i], line->points[i + 1]);
        sum = wbm_uh_along(sum, scaled(&strip->parts[k], &factors, first), share);
    }
    return wbm_uh_unit_or(sum, first);
}

void wbm_strip_ground(const wbm_road_strip *strip, const wbm_strip_state *state, int which, wbm_uh *points,
                      wbm_edge *edges) {
    const wbm_line *line = wbm_strip_line(strip, which, state->weight == 1);
    const size_t last = line->count - 1;
    const bool is_in_place = kept_line(strip, state) && wbm_uh_equal(state->left, line->points[0]);
    for (size_t i = 0; i <= last; i++) {
        points[i] = is_in_place ? line->points[i] : wbm_uh_along(state->left, step_to(strip, state, which, i), 1);
        points[i].u = wbm_min(points[i].u, state->right.u);
        if (!is_in_place && wbm_uh_equal(line->points[i], line->points[last]) &&
            (state->weight == 0 || state->weight == 1))
            points[i] = state->right;
        for (int end = 0; i < last && end < 2; end++) edges[i].tangents[end] = tangent_of(strip, state, which, i, end);
    }
    points[last] = state->right;
}
