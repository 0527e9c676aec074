/* Carries a strip's shapes, stripes and repeats to where its ground has gone. They keep their size. What stands near an
 * edge keeps its distance from that, a tram's rails keep their gauge, and the rest keeps its share of the width. */
#include "road/section/transitions/shape_morph.h"
#include "road/strips/slice.h"

/* Metres. */
#define NEAR_AN_EDGE 0.5
/* A dash may be drawn out a little past the end of its line, and a mast stands on the very end of its wire. */
#define OVERRUN 1.0

/* A strip at one end of a zone. */
typedef struct carrier {
    const wbm_road_strip *strip;
    const wbm_strip_state *state;
    const wbm_uh *points; /* Its ground there. */
    size_t count;
} carrier;

static const wbm_line *source_of(const carrier *on, int part) {
    return &on->strip->parts[on->strip->part_count == 2 && part].matched;
}

static double widening_of(const carrier *on) {
    double own[2];
    for (int k = 0; k < 2; k++)
        own[k] = source_of(on, k)->points[source_of(on, k)->count - 1].u - source_of(on, k)->points->u;
    const double width = wbm_lerp(own[0], own[1], on->state->weight);
    return on->state->is_altered && width > 0 ? (on->state->right.u - on->state->left.u) / width : 1;
}

/* How far the ground moves under something that lies at these offsets in the strip's two parts. */
static wbm_uh move_under(const carrier *on, const double offsets[2], bool is_broad) {
    const wbm_strip_state *state = on->state;
    const wbm_uh left = wbm_uh_between(source_of(on, 0)->points[0], source_of(on, 1)->points[0], state->weight);
    const wbm_uh move = wbm_uh_sub(state->left, left);
    if (!state->is_altered || on->count < 2) return move;
    double heights[2], rights[2];
    for (int k = 0; k < 2; k++) {
        const wbm_line *line = source_of(on, k);
        heights[k] = wbm_ground_height(line->points, line->count, offsets[k]);
        rights[k] = line->points[line->count - 1].u;
    }
    const double widening = widening_of(on), kept = wbm_min(2 * widening, 1),
                 offset = wbm_lerp(offsets[0], offsets[1], state->weight);
    const double from_left = offset - left.u, from_right = wbm_lerp(rights[0], rights[1], state->weight) - offset;
    double goal = state->left.u + widening * from_left;
    if (!is_broad && wbm_min(from_left, from_right) <= NEAR_AN_EDGE && from_left != from_right) {
        goal = from_left < from_right ? state->left.u + (from_left < 0 ? 1 : kept) * from_left
                                      : state->right.u - (from_right < 0 ? 1 : kept) * from_right;
    } else if (!is_broad && wbm_part_has_lane(on->strip->parts, WBM_USE_TRAM)) {
        goal = (state->left.u + state->right.u + from_left - from_right) / 2;
    }
    const double inside = wbm_clamp(goal, state->left.u, state->right.u);
    return (wbm_uh){wbm_path_round(goal - offset), wbm_path_round(wbm_ground_height(on->points, on->count, inside) -
                                                                  wbm_lerp(heights[0], heights[1], state->weight))};
}

typedef struct fitter {
    wbm_arena *arena, *scratch;
    carrier on[2];
    const wbm_cross_section *sources[2];
    int shown; /* The part whose looks the zone has. */
    wbm_range range;
    wbm_cross_section *ends;
} fitter;

/* Joins a fitting's own gap to those of its section. False if it is then nowhere near the zone. */
static bool settle(const fitter *work, wbm_fitting *fitting, wbm_fitting_kind kind, int part) {
    const wbm_presence *gaps = work->on->strip->parts[part].gaps[kind];
    fitting->presence = !fitting->presence ? gaps
                        : !gaps            ? fitting->presence
                                           : wbm_presence_without(work->arena, gaps, fitting->presence->gaps[0]);
    return !fitting->presence ||
           wbm_presence_runs(work->scratch, fitting->presence, wbm_range_grown(work->range, OVERRUN)).count;
}

/* Of a pair, the one whose looks count. */
static int owner_of(const fitter *work, bool first_is_absent, bool second_is_absent) {
    return first_is_absent || (!second_is_absent && work->shown);
}

static void add_shape(const fitter *work, size_t index) {
    const wbm_shape *pair[2] = {&work->sources[0]->shapes.items[index], &work->sources[1]->shapes.items[index]};
    const int owner = owner_of(work, pair[0]->absent, pair[1]->absent);
    wbm_shape shape = *pair[owner];
    if (!settle(work, &shape.fitting, WBM_STANDING, owner)) return;
    shape.strip = work->ends->strips.count - 1;
    const double middles[2] = {wbm_line_middle(&pair[0]->line), wbm_line_middle(&pair[1]->line)};
    for (int end = 0; end < 2; end++) {
        const double weight = work->on[end].state->weight;
        const wbm_uh move = move_under(&work->on[end], middles, false);
        shape.line.points = wbm_arena_alloc(work->arena, shape.line.count, sizeof(wbm_uh));
        for (size_t i = 0; i < shape.line.count; i++)
            shape.line.points[i] =
                wbm_uh_along(wbm_uh_between(pair[0]->line.points[i], pair[1]->line.points[i], weight), move, 1);
        shape.fitting.ending.foot =
            wbm_lerp(pair[0]->fitting.ending.foot, pair[1]->fitting.ending.foot, weight) + move.h;
        WBM_APPEND(work->arena, &work->ends[end].shapes, shape);
    }
}

static void add_stripe(const fitter *work, size_t index) {
    const wbm_stripe *pair[2] = {&work->sources[0]->stripes.items[index], &work->sources[1]->stripes.items[index]};
    wbm_stripe stripe = *pair[work->shown];
    const wbm_road_strip *strip = work->on->strip;
    const bool is_lane_line = stripe.marking->gap > 0 || (strip->kind == WBM_STRIP_SECTION &&
                                                          wbm_part_has_lane(&strip->parts[work->shown], WBM_USE_CAR));
    const bool is_broad = stripe.width > WBM_BROAD_PAINT;
    if (!settle(work, &stripe.fitting, is_lane_line && !is_broad ? WBM_LANE_LINES : WBM_SOLID_LINES, work->shown))
        return;
    stripe.strip = work->ends->strips.count - 1;
    for (int end = 0; end < 2; end++) {
        const double weight = work->on[end].state->weight, offsets[2] = {pair[0]->offset, pair[1]->offset};
        stripe.offset = wbm_lerp(offsets[0], offsets[1], weight) + move_under(&work->on[end], offsets, is_broad).u;
        stripe.width = wbm_lerp(pair[0]->width, pair[1]->width, weight) * (is_broad ? widening_of(&work->on[end]) : 1);
        WBM_APPEND(work->arena, &work->ends[end].stripes, stripe);
    }
}

static void add_repeat(const fitter *work, size_t index) {
    const wbm_placed_repeat *pair[2] = {&work->sources[0]->repeats.items[index],
                                        &work->sources[1]->repeats.items[index]};
    const int owner = owner_of(work, pair[0]->absent, pair[1]->absent);
    wbm_placed_repeat placed = *pair[owner];
    if (!settle(work, &placed.fitting, WBM_STANDING, owner)) return;
    placed.strip = work->ends->strips.count - 1;
    for (int end = 0; end < 2; end++) {
        const double weight = work->on[end].state->weight;
        const wbm_uh move = move_under(&work->on[end], (double[]){pair[0]->at.u, pair[1]->at.u}, false);
        placed.at = wbm_uh_along(wbm_uh_between(pair[0]->at, pair[1]->at, weight), move, 1);
        placed.fitting.ending.foot =
            wbm_lerp(pair[0]->fitting.ending.foot, pair[1]->fitting.ending.foot, weight) + move.h;
        WBM_APPEND(work->arena, &work->ends[end].repeats, placed);
    }
}

void wbm_strip_add_fittings(const wbm_strip_list *list, const wbm_road_strip *strip,
                            const wbm_strip_state *const states[2], wbm_range range, wbm_cross_section ends[2]) {
    const bool is_pair = strip->part_count == 2;
    fitter work = {list->arena,
                   list->scratch,
                   .sources = {&strip->fittings[0], &strip->fittings[is_pair]},
                   .shown = is_pair && wbm_range_middle(range) >= strip->joint,
                   .range = range,
                   .ends = ends};
    for (int end = 0; end < 2; end++) {
        const wbm_strip *own = &ends[end].strips.items[ends[end].strips.count - 1];
        const size_t count = strip->kind == WBM_STRIP_EDGE_LINE ? 1 : own->last - own->first + 1;
        work.on[end] = (carrier){strip, states[end], ends[end].ground.points + own->first, count};
    }
    for (size_t i = 0; i < work.sources[0]->shapes.count; i++) add_shape(&work, i);
    for (size_t i = 0; i < work.sources[0]->stripes.count; i++) add_stripe(&work, i);
    for (size_t i = 0; i < work.sources[0]->repeats.count; i++) add_repeat(&work, i);
}

void wbm_anchor_wires(const wbm_cross_section ends[2]) {
    for (size_t i = 0; i < ends->shapes.count; i++) {
        const wbm_shape *wire = &ends->shapes.items[i];
        if (!wire->fitting.presence || wire->terminal) continue;
        size_t mast = SIZE_MAX;
        double nearest = INFINITY;
        for (size_t k = 0; k < ends->repeats.count; k++) {
            const double apart = wbm_mast_distance(&ends->repeats.items[k], wire);
            if (apart >= nearest) continue;
            nearest = apart;
            mast = k;
        }
        for (int end = 0; mast != SIZE_MAX && end < 2; end++)
            ends[end].repeats.items[mast].anchored = wire->fitting.presence;
    }
}
