/* Pairs what stands or lies on the ground of linked strips: shapes, paint and repeats. What has no partner rides the
 * ground to the other end, and vanishes on the way. */
#include "road/shape_morph.h"
#include "road/transition.h"

#define NO_PARTNER SIZE_MAX
/* Metres, after following the ground: things further apart than this are not one another. */
#define PARTNER_RANGE 1.0
/* Metres. */
#define BROAD_PAINT 0.4
#define POST_ABOVE_RAIL 1.0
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
static track follow(linked link, int end, double offset) {
    const wbm_morph *morph = link.work->morph;
    const wbm_strip *strip = &morph->ends[0].strips.items[link.index];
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
static double narrowing_from(linked link, int end) {
    const wbm_cut *ends = link.work->morph->ends;
    const double own = wbm_cut_strip_width(&ends[end], link.index),
                 other = wbm_cut_strip_width(&ends[!end], link.index);
    return other < own ? other / own : 1;
}

/* One kind of fitting, by index in a cut. */
typedef struct fitting_kind {
    size_t (*strip_of)(const wbm_cut *cut, size_t index);
    /* Infinite for two that cannot pair. */
    double (*cost)(linked link, size_t from, size_t to);
    /* False if they turn out not to fit. */
    bool (*add_pair)(linked link, size_t from, size_t to);
    void (*add_alone)(linked link, int end, size_t index);
} fitting_kind;

static double apart(linked link, double from, double to) { return fabs(follow(link, 0, from).at[1].u - to); }

static const wbm_shape *shape_at(linked link, int end, size_t i) { return &link.work->cuts[end]->shapes.items[i]; }
static size_t strip_of_shape(const wbm_cut *cut, size_t i) { return cut->shapes.items[i].strip; }

static bool are_alike(double a, double b) { return wbm_max(a, b) <= LIKE_SIZE * wbm_min(a, b) + WBM_FINEST_DETAIL; }

/* A wall may grow or change its paint, but it does not melt into a rail. */
static double shape_cost(linked link, size_t from, size_t to) {
    const wbm_line *a = &shape_at(link, 0, from)->line, *b = &shape_at(link, 1, to)->line;
    const wbm_extent first = wbm_line_extent(a), second = wbm_line_extent(b);
    const track foot = follow(link, 0, wbm_line_middle(a));
    const double aside = fabs(foot.at[1].u - wbm_line_middle(b)), rise = foot.at[1].h - foot.at[0].h;
    const double lift = fabs(second.low.h - first.low.h - rise);
    const bool same_material = a->edges[0].slot->material_hash == b->edges[0].slot->material_hash;
    const wbm_uh sizes[2] = {wbm_uh_sub(first.high, first.low), wbm_uh_sub(second.high, second.low)};
    const bool same_size = are_alike(sizes[0].u, sizes[1].u) && are_alike(sizes[0].h, sizes[1].h);
    if (a->closed != b->closed || aside > PARTNER_RANGE) return INFINITY;
    if (same_material ? !same_size && lift > LIKE_LIFT : !same_size || lift > LIKE_LIFT) return INFINITY;
    return aside + fabs(second.high.h - first.high.h - rise) + !same_material + (a->count != b->count);
}

static bool add_shape_pair(linked link, size_t from, size_t to) {
    wbm_line matched[2];
    if (!wbm_lines_match(link.work->arena, &shape_at(link, 0, from)->line, &shape_at(link, 1, to)->line, matched))
        return false;
    for (int end = 0; end < 2; end++) {
        WBM_APPEND(link.work->arena, &link.work->morph->ends[end].shapes, (wbm_shape){link.index, false, matched[end]});
    }
    return true;
}

static void add_shape_alone(linked link, int end, size_t i) {
    const wbm_line *line = &shape_at(link, end, i)->line;
    const track foot = follow(link, end, wbm_line_middle(line));
    wbm_arena *arena = link.work->arena;
    wbm_shape absent = {link.index, true,
                        wbm_line_carried(arena, line, foot.at[end], foot.at[!end], narrowing_from(link, end))};
    absent.sinking = wbm_line_sinking(arena, line, foot.at[end].h);
    WBM_APPEND(arena, &link.work->morph->ends[end].shapes, (wbm_shape){link.index, false, *line});
    WBM_APPEND(arena, &link.work->morph->ends[!end].shapes, absent);
}

/* The rails of one fence, and a wall and its coping, go down together. Where another barrier takes over, neither does:
 * they stand end to end. */
static void settle_ramps(wbm_arena *arena, const wbm_cut ends[2]) {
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

static const wbm_stripe *stripe_at(linked link, int end, size_t i) { return &link.work->cuts[end]->stripes.items[i]; }
static size_t strip_of_stripe(const wbm_cut *cut, size_t i) { return cut->stripes.items[i].strip; }

static double stripe_cost(linked link, size_t from, size_t to) {
    const double aside = apart(link, stripe_at(link, 0, from)->offset, stripe_at(link, 1, to)->offset);
    return aside > PARTNER_RANGE ? INFINITY : aside;
}

static void add_stripe(linked link, int end, wbm_stripe stripe) {
    stripe.strip = link.index;
    WBM_APPEND(link.work->arena, &link.work->morph->ends[end].stripes, stripe);
}

static bool add_stripe_pair(linked link, size_t from, size_t to) {
    add_stripe(link, 0, *stripe_at(link, 0, from));
    add_stripe(link, 1, *stripe_at(link, 1, to));
    return true;
}

static void add_stripe_alone(linked link, int end, size_t i) {
    wbm_stripe stripe = *stripe_at(link, end, i);
    add_stripe(link, end, stripe);
    stripe.absent = true;
    /* A line keeps its width, and paint that fills its strip narrows with that. */
    if (stripe.width > BROAD_PAINT) stripe.width *= narrowing_from(link, end);
    stripe.offset = follow(link, end, stripe.offset).at[!end].u;
    add_stripe(link, !end, stripe);
}

static const wbm_rider *rider_at(linked link, int end, size_t i) { return &link.work->cuts[end]->riders.items[i]; }
static size_t strip_of_rider(const wbm_cut *cut, size_t i) { return cut->riders.items[i].strip; }

static double rider_cost(linked link, size_t from, size_t to) {
    const wbm_rider *a = rider_at(link, 0, from), *b = rider_at(link, 1, to);
    return a->repeat->look == b->repeat->look ? apart(link, a->at.u, b->at.u) + fabs(a->at.h - b->at.h) : INFINITY;
}

static void add_rider(linked link, int end, wbm_rider rider) {
    rider.strip = link.index;
    WBM_APPEND(link.work->arena, &link.work->morph->ends[end].riders, rider);
}

static bool add_rider_pair(linked link, size_t from, size_t to) {
    add_rider(link, 0, *rider_at(link, 0, from));
    add_rider(link, 1, *rider_at(link, 1, to));
    return true;
}

/* The tallest shape that a copy stands on or holds up, counting from 1; 0 for none. */
static size_t shape_beside(linked link, int end, wbm_uh at) {
    const wbm_cut *cut = &link.work->morph->ends[end];
    size_t found = 0;
    double tallest = -INFINITY;
    for (size_t i = 0; i < cut->shapes.count; i++) {
        const wbm_shape *shape = &cut->shapes.items[i];
        if (shape->absent || shape->strip != link.index ||
            fabs(wbm_line_middle(&shape->line) - at.u) > PARTNER_RANGE / 2)
            continue;
        if (wbm_line_extent(&shape->line).high.h <= tallest) continue;
        tallest = wbm_line_extent(&shape->line).high.h;
        found = i + 1;
    }
    return found;
}

static void add_rider_alone(linked link, int end, size_t i) {
    const wbm_cut *cuts = link.work->morph->ends;
    wbm_rider rider = *rider_at(link, end, i);
    add_rider(link, end, rider);
    track support = follow(link, end, rider.at.u);
    const size_t beside = shape_beside(link, end, rider.at);
    if (beside) {
        const wbm_shape *own = &cuts[end].shapes.items[beside - 1], *other = &cuts[!end].shapes.items[beside - 1];
        const double top = wbm_line_extent(&own->line).high.h;
        const bool is_on_top = rider.at.h - support.at[end].h > (top - support.at[end].h) / 4;
        rider.shrinks = other->sinking.ramp > 0 && rider.at.h + rider.repeat->height < top + POST_ABOVE_RAIL;
        if (other->sinking.ramp > 0 && (is_on_top || rider.shrinks)) rider.carrier = beside;
        if (is_on_top) support.at[!end].h = support.at[end].h + wbm_line_extent(&other->line).high.h - top;
    }
    rider.absent = true;
    rider.is_shy = !rider.carrier && !rider.repeat->span && narrowing_from(link, end) == 0;
    rider.at = wbm_uh_along(rider.at, wbm_uh_sub(support.at[!end], support.at[end]), 1);
    add_rider(link, !end, rider);
}

static void pair_kind(wbm_transition *work, const fitting_kind *kind, size_t from_count, size_t to_count) {
    bool *taken = WBM_ARENA_NEW(work->arena, bool, to_count);
    for (linked link = {work, 0}; link.index < work->links.count; link.index++) {
        const size_t *strips = work->links.items[link.index].strips;
        for (size_t from = 0; from < from_count; from++) {
            if (kind->strip_of(work->cuts[0], from) != strips[0]) continue;
            size_t partner = NO_PARTNER;
            double least = INFINITY;
            for (size_t to = 0; to < to_count; to++) {
                if (taken[to] || kind->strip_of(work->cuts[1], to) != strips[1]) continue;
                const double cost = kind->cost(link, from, to);
                if (cost >= least) continue;
                least = cost;
                partner = to;
            }
            if (partner != NO_PARTNER && kind->add_pair(link, from, partner)) {
                taken[partner] = true;
            } else {
                kind->add_alone(link, 0, from);
            }
        }
        for (size_t to = 0; to < to_count; to++) {
            if (!taken[to] && kind->strip_of(work->cuts[1], to) == strips[1]) kind->add_alone(link, 1, to);
        }
    }
}

void wbm_transition_pair_fittings(wbm_transition *work) {
    static const fitting_kind shapes = {strip_of_shape, shape_cost, add_shape_pair, add_shape_alone};
    static const fitting_kind stripes = {strip_of_stripe, stripe_cost, add_stripe_pair, add_stripe_alone};
    static const fitting_kind riders = {strip_of_rider, rider_cost, add_rider_pair, add_rider_alone};
    const wbm_cut *from = work->cuts[0], *to = work->cuts[1];
    pair_kind(work, &shapes, from->shapes.count, to->shapes.count);
    settle_ramps(work->arena, work->morph->ends);
    pair_kind(work, &stripes, from->stripes.count, to->stripes.count);
    pair_kind(work, &riders, from->riders.count, to->riders.count);
}
