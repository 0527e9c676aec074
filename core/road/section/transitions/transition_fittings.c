/* Pairs what stands or lies on the ground of linked strips: shapes, paint and repeats. What has no partner rides the
 * ground to the other end, and vanishes on the way. */
#include "road/section/transitions/shape_morph.h"
#include "road/section/transitions/transition.h"

#define NO_PARTNER SIZE_MAX
/* Metres, after following the ground: things further apart than this are not one another. */
#define PARTNER_RANGE 1.0
/* Shapes are alike within this factor of each other's size, and so many metres of height over the ground. */
#define LIKE_SIZE 1.5
#define LIKE_LIFT 0.3

typedef struct linked {
    wbm_transition *work;
    size_t index;
} linked;

/* A place on the ground at each end of the morph. */
typedef struct track {
    wbm_uh at[2];
} track;

/* Follows the ground at `offset` from one end to the other. An overhang keeps its distance from the strip's edge. */
static track follow(linked pair, int end, double offset) {
    const wbm_morph *morph = pair.work->morph;
    const wbm_strip *strip = &morph->ends[0].strips.items[pair.index];
    const wbm_uh *points = morph->ends[end].ground.points;
    const double inside = wbm_clamp(offset, points[strip->first].u, points[strip->last].u);
    size_t i = strip->first;
    while (i + 1 < strip->last && (points[i + 1].u < inside || points[i + 1].u == points[i].u)) i++;
    const size_t next = i < strip->last ? i + 1 : i;
    const double width = points[next].u - points[i].u, t = width > 0 ? (inside - points[i].u) / width : 0;
    track result;
    for (int k = 0; k < 2; k++) {
        result.at[k] = wbm_uh_between(morph->ends[k].ground.points[i], morph->ends[k].ground.points[next], t);
        result.at[k].u += offset - inside;
    }
    return result;
}

/* The share of a strip's width at one end that is left at the other, up to 1. */
static double narrowing_from(linked pair, int end) {
    const wbm_cross_section *ends = pair.work->morph->ends;
    const double own = wbm_cross_section_strip_width(&ends[end], pair.index),
                 other = wbm_cross_section_strip_width(&ends[!end], pair.index);
    return other < own ? other / own : 1;
}

/* One kind of fitting, by index in a cross-section. */
typedef struct fitting_kind {
    size_t (*strip_of)(const wbm_cross_section *cross_section, size_t index);
    /* Infinite for two that cannot pair. */
    double (*cost)(linked pair, size_t from, size_t to);
    /* False if they turn out not to fit. */
    bool (*add_pair)(linked pair, size_t from, size_t to);
    void (*add_alone)(linked pair, int end, size_t index);
} fitting_kind;

static double apart(linked pair, double from, double to) { return fabs(follow(pair, 0, from).at[1].u - to); }

static const wbm_shape *shape_at(linked pair, int end, size_t i) {
    return &pair.work->cross_sections[end]->shapes.items[i];
}
static size_t strip_of_shape(const wbm_cross_section *cross_section, size_t i) {
    return cross_section->shapes.items[i].strip;
}

static bool same_conditions(const wbm_fitting *a, const wbm_fitting *b) {
    return (a->when ? a->when->hash : 0) == (b->when ? b->when->hash : 0);
}

static bool are_alike(double a, double b) { return wbm_max(a, b) <= LIKE_SIZE * wbm_min(a, b) + WBM_FINEST_DETAIL; }

/* A wall may grow or change its paint, but it does not melt into a rail. */
static double shape_cost(linked pair, size_t from, size_t to) {
    const wbm_line *a = &shape_at(pair, 0, from)->line, *b = &shape_at(pair, 1, to)->line;
    const wbm_extent first = wbm_line_extent(a), second = wbm_line_extent(b);
    const track foot = follow(pair, 0, wbm_line_middle(a));
    const double aside = fabs(foot.at[1].u - wbm_line_middle(b)), rise = foot.at[1].h - foot.at[0].h;
    const double lift = fabs(second.low.h - first.low.h - rise);
    const bool same_material = a->edges[0].slot->material_hash == b->edges[0].slot->material_hash;
    const wbm_uh sizes[2] = {wbm_uh_sub(first.high, first.low), wbm_uh_sub(second.high, second.low)};
    const bool same_size = are_alike(sizes[0].u, sizes[1].u) && are_alike(sizes[0].h, sizes[1].h);
    if (!same_conditions(&shape_at(pair, 0, from)->fitting, &shape_at(pair, 1, to)->fitting) ||
        a->closed != b->closed || aside > PARTNER_RANGE)
        return INFINITY;
    if (same_material ? !same_size && lift > LIKE_LIFT : !same_size || lift > LIKE_LIFT) return INFINITY;
    return aside + fabs(second.high.h - first.high.h - rise) + !same_material + (a->count != b->count);
}

/* With all else of the shape that the line is made from. */
static void add_shape(linked pair, int end, wbm_shape shape, wbm_line line) {
    shape.strip = pair.index;
    shape.line = line;
    WBM_APPEND(pair.work->arena, &pair.work->morph->ends[end].shapes, shape);
}

static bool add_shape_pair(linked pair, size_t from, size_t to) {
    wbm_line matched[2];
    if (!wbm_lines_match(pair.work->arena, &shape_at(pair, 0, from)->line, &shape_at(pair, 1, to)->line, matched))
        return false;
    for (int end = 0; end < 2; end++) add_shape(pair, end, *shape_at(pair, end, end ? to : from), matched[end]);
    return true;
}

static void add_shape_alone(linked pair, int end, size_t i) {
    wbm_shape shape = *shape_at(pair, end, i);
    const track foot = follow(pair, end, wbm_line_middle(&shape.line));
    wbm_arena *arena = pair.work->arena;
    add_shape(pair, end, shape, shape.line);
    shape.absent = true;
    shape.sinking = shape.terminal ? (wbm_sinking){.scale = 1} : wbm_line_sinking(arena, &shape.line, foot.at[end].h);
    shape.fitting.ending.foot += foot.at[!end].h - foot.at[end].h;
    const double narrowing = pair.work->is_staged ? 1 : narrowing_from(pair, end);
    add_shape(pair, !end, shape, wbm_line_carried(arena, &shape.line, foot.at[end], foot.at[!end], narrowing));
}

/* The rails of one fence, and a wall and its coping, go down together. Where another barrier takes over, neither does:
 * they stand end to end. */
static void settle_ramps(wbm_arena *arena, const wbm_cross_section ends[2]) {
    double(*ramps)[2] = wbm_arena_zeroed(arena, ends->strips.count, sizeof *ramps);
    for (size_t i = 0; i < 2 * ends->shapes.count; i++) {
        const wbm_shape *shape = &ends[i % 2].shapes.items[i / 2];
        ramps[shape->strip][i % 2] = wbm_max(ramps[shape->strip][i % 2], shape->sinking.ramp);
    }
    for (size_t i = 0; i < 2 * ends->shapes.count; i++) {
        wbm_shape *shape = &ends[i % 2].shapes.items[i / 2];
        if (shape->sinking.ramp > 0)
            shape->sinking.ramp = ramps[shape->strip][!(i % 2)] > 0 ? 0 : ramps[shape->strip][i % 2];
    }
}

static const wbm_stripe *stripe_at(linked pair, int end, size_t i) {
    return &pair.work->cross_sections[end]->stripes.items[i];
}
static size_t strip_of_stripe(const wbm_cross_section *cross_section, size_t i) {
    return cross_section->stripes.items[i].strip;
}

static double stripe_cost(linked pair, size_t from, size_t to) {
    const double aside = apart(pair, stripe_at(pair, 0, from)->offset, stripe_at(pair, 1, to)->offset);
    return aside > PARTNER_RANGE ||
                   !same_conditions(&stripe_at(pair, 0, from)->fitting, &stripe_at(pair, 1, to)->fitting)
               ? INFINITY
               : aside;
}

static void add_stripe(linked pair, int end, wbm_stripe stripe) {
    stripe.strip = pair.index;
    WBM_APPEND(pair.work->arena, &pair.work->morph->ends[end].stripes, stripe);
}

static bool add_stripe_pair(linked pair, size_t from, size_t to) {
    add_stripe(pair, 0, *stripe_at(pair, 0, from));
    add_stripe(pair, 1, *stripe_at(pair, 1, to));
    return true;
}

static void add_stripe_alone(linked pair, int end, size_t i) {
    wbm_stripe stripe = *stripe_at(pair, end, i);
    add_stripe(pair, end, stripe);
    stripe.absent = true;
    /* A line keeps its width, and paint that fills its strip narrows with that. */
    if (stripe.width > WBM_BROAD_PAINT) stripe.width *= narrowing_from(pair, end);
    stripe.offset = follow(pair, end, stripe.offset).at[!end].u;
    add_stripe(pair, !end, stripe);
}

static const wbm_placed_repeat *repeat_at(linked pair, int end, size_t i) {
    return &pair.work->cross_sections[end]->repeats.items[i];
}
static size_t strip_of_repeat(const wbm_cross_section *cross_section, size_t i) {
    return cross_section->repeats.items[i].strip;
}

static double repeat_cost(linked pair, size_t from, size_t to) {
    const wbm_placed_repeat *a = repeat_at(pair, 0, from), *b = repeat_at(pair, 1, to);
    return a->repeat->look == b->repeat->look && same_conditions(&a->fitting, &b->fitting)
               ? apart(pair, a->at.u, b->at.u) + fabs(a->at.h - b->at.h)
               : INFINITY;
}

static void add_repeat(linked pair, int end, wbm_placed_repeat placed) {
    placed.strip = pair.index;
    WBM_APPEND(pair.work->arena, &pair.work->morph->ends[end].repeats, placed);
}

static bool add_repeat_pair(linked pair, size_t from, size_t to) {
    add_repeat(pair, 0, *repeat_at(pair, 0, from));
    add_repeat(pair, 1, *repeat_at(pair, 1, to));
    return true;
}

static void add_repeat_alone(linked pair, int end, size_t i) {
    const wbm_cross_section *cross_sections = pair.work->morph->ends;
    wbm_placed_repeat placed = *repeat_at(pair, end, i);
    add_repeat(pair, end, placed);
    track support = follow(pair, end, placed.at.u);
    placed.strip = pair.index;
    const wbm_carrier beside = wbm_carrier_of(&cross_sections[end], &placed, support.at[end].h);
    if (beside.shape) {
        const size_t index = (size_t)(beside.shape - cross_sections[end].shapes.items);
        const wbm_shape *other = &cross_sections[!end].shapes.items[index];
        placed.is_post = other->sinking.ramp > 0 && beside.is_post;
        if (other->sinking.ramp > 0 && (beside.is_on_top || beside.is_post)) placed.carrier = index + 1;
        if (beside.is_on_top)
            support.at[!end].h =
                support.at[end].h + wbm_line_extent(&other->line).high.h - wbm_line_extent(&beside.shape->line).high.h;
    }
    placed.absent = true;
    placed.fitting.ending.foot += support.at[!end].h - support.at[end].h;
    placed.is_shy = !placed.carrier && !placed.repeat->span && narrowing_from(pair, end) == 0;
    placed.at = wbm_uh_along(placed.at, wbm_uh_sub(support.at[!end], support.at[end]), 1);
    add_repeat(pair, !end, placed);
}

static void pair_kind(wbm_transition *work, const fitting_kind *kind, size_t from_count, size_t to_count) {
    bool *taken = WBM_ARENA_NEW(work->arena, bool, to_count);
    for (linked pair = {work, 0}; pair.index < work->matches.count; pair.index++) {
        const size_t *strips = work->matches.items[pair.index].strips;
        for (size_t from = 0; from < from_count; from++) {
            if (kind->strip_of(work->cross_sections[0], from) != strips[0]) continue;
            size_t partner = NO_PARTNER;
            double least = INFINITY;
            for (size_t to = 0; to < to_count; to++) {
                if (taken[to] || kind->strip_of(work->cross_sections[1], to) != strips[1]) continue;
                const double cost = kind->cost(pair, from, to);
                if (cost >= least) continue;
                least = cost;
                partner = to;
            }
            if (partner != NO_PARTNER && kind->add_pair(pair, from, partner)) {
                taken[partner] = true;
            } else {
                kind->add_alone(pair, 0, from);
            }
        }
        for (size_t to = 0; to < to_count; to++) {
            if (!taken[to] && kind->strip_of(work->cross_sections[1], to) == strips[1]) kind->add_alone(pair, 1, to);
        }
    }
}

void wbm_transition_pair_fittings(wbm_transition *work) {
    static const fitting_kind shapes = {strip_of_shape, shape_cost, add_shape_pair, add_shape_alone};
    static const fitting_kind stripes = {strip_of_stripe, stripe_cost, add_stripe_pair, add_stripe_alone};
    static const fitting_kind repeats = {strip_of_repeat, repeat_cost, add_repeat_pair, add_repeat_alone};
    const wbm_cross_section *from = work->cross_sections[0], *to = work->cross_sections[1];
    pair_kind(work, &shapes, from->shapes.count, to->shapes.count);
    settle_ramps(work->arena, work->morph->ends);
    pair_kind(work, &stripes, from->stripes.count, to->stripes.count);
    pair_kind(work, &repeats, from->repeats.count, to->repeats.count);
}
