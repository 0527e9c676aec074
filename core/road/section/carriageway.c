/* Finds a cross-section's carriageway, its verges and its dividers. Lanes decide where they can. A section with no
 * lanes is judged by its shape: the carriageway then ends at the first step or change of material. */
#include "road/section/carriageway.h"

#include "base/hash.h"
#include "road/section/strip_traits.h"

/* Rise over run from which ground counts as a step. */
#define STEEP 0.3
/* Metres: anything thinner between lanes is only a step. */
#define THINNEST_DIVIDER 0.05
/* Metres: a thinner carriageway takes in the ground beside it, or a junction would have nothing to unite. */
#define THINNEST_CARRIAGEWAY 0.05

/* Whether item `i` of a cross-section, which is a strip or an edge of its ground, has a lane for that use. */
typedef bool lane_test(const wbm_cross_section *cross_section, size_t i, wbm_lane_use use);

static bool strip_has_lane(const wbm_cross_section *cross_section, size_t i, wbm_lane_use use) {
    return wbm_section_has_lane(cross_section->strips.items[i].slot->section, use);
}

static bool edge_has_lane(const wbm_cross_section *cross_section, size_t i, wbm_lane_use use) {
    const wbm_line *ground = &cross_section->ground;
    if (ground->points[i].u == ground->points[i + 1].u) return false;
    const wbm_edge *edge = &ground->edges[i];
    const wbm_section_data *data = edge->slot->section->data;
    const double low = wbm_min(edge->u[0], edge->u[1]), high = wbm_max(edge->u[0], edge->u[1]);
    for (size_t k = 0; k < data->lane_count; k++) {
        const wbm_section_lane *lane = &data->lanes[k];
        if (lane->use & use && wbm_min(high, lane->desc.to) - wbm_max(low, lane->desc.from) > WBM_FINEST_DETAIL)
            return true;
    }
    return false;
}

/* The rule itself: from the first to the last item with a lane for cars, or failing those, with any lane. */
static wbm_strips outermost_lanes(const wbm_cross_section *cross_section, size_t count, lane_test *has_lane) {
    static const wbm_lane_use uses[] = {WBM_USE_CAR, WBM_USE_ANY};
    wbm_strips found = {0};
    for (size_t k = 0; k < WBM_COUNT_OF(uses) && !found.end; k++) {
        for (size_t i = 0; i < count; i++) {
            if (has_lane(cross_section, i, uses[k])) found = (wbm_strips){found.end ? found.first : i, i + 1};
        }
    }
    return found;
}

wbm_strips wbm_carriageway_strips(const wbm_cross_section *cross_section) {
    return outermost_lanes(cross_section, cross_section->strips.count, strip_has_lane);
}

static bool is_step(const wbm_line *ground, size_t edge) {
    const wbm_uh run = wbm_uh_sub(ground->points[edge + 1], ground->points[edge]);
    return fabs(run.h) > STEEP * run.u;
}

bool wbm_is_high_step(const wbm_line *ground, size_t edge) {
    return is_step(ground, edge) && fabs(ground->points[edge + 1].h - ground->points[edge].h) > WBM_FLUSH;
}

static wbm_carriageway around_centreline(const wbm_line *ground) {
    wbm_carriageway found = {{0, ground->count - 1}};
    double nearest = INFINITY;
    for (size_t i = 0; i + 1 < ground->count; i++) {
        const double left = ground->points[i].u, right = ground->points[i + 1].u;
        const double away = wbm_max(0, wbm_max(left, -right));
        if (left == right || is_step(ground, i) || away >= nearest) continue;
        nearest = away;
        found = (wbm_carriageway){{i, i + 1}};
    }
    if (isinf(nearest)) return found;
    const uint64_t material = ground->edges[found.edges[0]].slot->material_hash;
    for (size_t *left = &found.edges[0]; *left > 0 && !is_step(ground, *left - 1); --*left) {
        if (ground->points[*left].u < 0 && ground->edges[*left - 1].slot->material_hash != material) break;
    }
    for (size_t *right = &found.edges[1]; *right + 1 < ground->count && !is_step(ground, *right); ++*right) {
        if (ground->points[*right].u > 0 && ground->edges[*right].slot->material_hash != material) break;
    }
    return found;
}

static wbm_carriageway find_in(const wbm_cross_section *cross_section) {
    const wbm_line *ground = &cross_section->ground;
    const wbm_strips lanes = outermost_lanes(cross_section, ground->count - 1, edge_has_lane);
    wbm_carriageway found = lanes.end ? (wbm_carriageway){{lanes.first, lanes.end}} : around_centreline(ground);
    for (size_t *edges = found.edges; edges[1] - edges[0] + 1 < ground->count;) {
        if (ground->points[edges[1]].u - ground->points[edges[0]].u >= THINNEST_CARRIAGEWAY) break;
        edges[0] -= edges[0] > 0;
        edges[1] += edges[1] + 1 < ground->count;
    }
    return found;
}

wbm_carriageway wbm_carriageway_of(const wbm_morph *morph) {
    const wbm_carriageway a = find_in(&morph->ends[0]);
    if (morph->is_steady) return a;
    const wbm_carriageway b = find_in(&morph->ends[1]);
    return (wbm_carriageway){
        {a.edges[0] < b.edges[0] ? a.edges[0] : b.edges[0], a.edges[1] > b.edges[1] ? a.edges[1] : b.edges[1]}};
}

double wbm_widest_verge(const wbm_morph *morph) {
    const wbm_carriageway lanes = wbm_carriageway_of(morph);
    double widest = 0;
    for (int end = 0; end < 2; end++) {
        const wbm_cross_section *cross_section = &morph->ends[end];
        widest =
            wbm_max(widest, cross_section->ground.points[lanes.edges[0]].u - wbm_cross_section_left(cross_section));
        widest =
            wbm_max(widest, wbm_cross_section_right(cross_section) - cross_section->ground.points[lanes.edges[1]].u);
    }
    return widest;
}

/* Where the things of a cross-section go in one of its verges. */
typedef struct sharing {
    size_t first_strip, strip_count;
    double edge, outward;
} sharing;

/* Moves `*strip` into the verge. False if what stands at `u` is no part of it. */
static bool share(const sharing *verge, double u, double inset, size_t *strip) {
    if ((u - verge->edge) * verge->outward < -inset) return false;
    const size_t past = *strip > verge->first_strip ? *strip - verge->first_strip : 0;
    *strip = past < verge->strip_count ? past : verge->strip_count - 1;
    return true;
}

wbm_cross_section wbm_verge_of(wbm_arena *arena, const wbm_cross_section *cross_section, wbm_carriageway lanes,
                               int side) {
    const wbm_line *ground = &cross_section->ground;
    const size_t first = side ? lanes.edges[1] : 0, last = side ? ground->count - 1 : lanes.edges[0];
    wbm_cross_section verge = {
        .ground = {ground->points + first, ground->across + first, ground->edges + first, last - first + 1},
        .hash = wbm_hash_u64(wbm_hash_u64(cross_section->hash, first), last)};
    sharing where = {.edge = ground->points[lanes.edges[side]].u, .outward = side ? 1 : -1};
    for (size_t i = 0; i < cross_section->strips.count; i++) {
        const wbm_strip *strip = &cross_section->strips.items[i];
        const bool is_outermost = i == (side ? cross_section->strips.count - 1 : 0);
        if (!is_outermost && (strip->last <= first || strip->first >= last)) continue;
        if (!where.strip_count++) where.first_strip = i;
        const wbm_strip part = {strip->slot, strip->first > first ? strip->first - first : 0,
                                (strip->last < last ? strip->last : last) - first, side ? 1 : -1};
        WBM_APPEND(arena, &verge.strips, part);
    }
    for (size_t i = 0; i < cross_section->shapes.count; i++) {
        wbm_shape shape = cross_section->shapes.items[i];
        if (share(&where, wbm_line_middle(&shape.line), WBM_AT_THE_EDGE, &shape.strip))
            WBM_APPEND(arena, &verge.shapes, shape);
    }
    for (size_t i = 0; i < cross_section->stripes.count; i++) {
        wbm_stripe stripe = cross_section->stripes.items[i];
        if (share(&where, stripe.offset, stripe.width / 2, &stripe.strip)) WBM_APPEND(arena, &verge.stripes, stripe);
    }
    for (size_t i = 0; i < cross_section->repeats.count; i++) {
        wbm_placed_repeat placed = cross_section->repeats.items[i];
        if (share(&where, placed.at.u, WBM_AT_THE_EDGE, &placed.strip)) WBM_APPEND(arena, &verge.repeats, placed);
    }
    return verge;
}

static bool is_in_the_way(const wbm_cross_section *cross_section, wbm_strips strips) {
    const size_t first = wbm_cross_section_border(cross_section, strips.first),
                 last = wbm_cross_section_border(cross_section, strips.end);
    const wbm_line *ground = &cross_section->ground;
    const wbm_uh chord[2] = {ground->points[first], ground->points[last]};
    for (size_t i = first; i < last; i++) {
        const wbm_slot *slot = wbm_edge_look(&ground->edges[i]).slot;
        const wbm_section_data *data = slot->section->data;
        if (fabs(ground->points[i].h - wbm_ground_height(chord, 2, ground->points[i].u)) > WBM_FLUSH) return true;
        if (data->lane_count || !first) continue;
        if (data->shape_count || data->repeat_count ||
            slot->material_hash != wbm_edge_look(&ground->edges[first - 1]).slot->material_hash)
            return true;
    }
    return false;
}

static double width_of(const wbm_cross_section *cross_section, wbm_strips strips) {
    return cross_section->ground.points[wbm_cross_section_border(cross_section, strips.end)].u -
           cross_section->ground.points[wbm_cross_section_border(cross_section, strips.first)].u;
}

static bool has_use(const wbm_morph *morph, size_t strip, unsigned uses) {
    return strip_has_lane(&morph->ends[0], strip, uses) || strip_has_lane(&morph->ends[1], strip, uses);
}

/* Between cars' lanes a mere step is evened out. In a verge it is a kerb. */
static bool divides(const wbm_morph *morph, wbm_strips strips, bool is_in_verge) {
    const wbm_cross_section *ends = morph->ends;
    if (wbm_max(width_of(&ends[0], strips), width_of(&ends[1], strips)) < THINNEST_DIVIDER) return false;
    for (size_t i = wbm_cross_section_border(ends, strips.first);
         is_in_verge && i < wbm_cross_section_border(ends, strips.end); i++) {
        if (wbm_is_high_step(&ends->ground, i)) return true;
    }
    return is_in_the_way(&ends[0], strips) || is_in_the_way(&ends[1], strips);
}

/* A shoulder that is paved like the lane beside it stays with that lane. */
static bool is_shoulder(const wbm_morph *morph, size_t strip, int side) {
    const wbm_cross_section *own = morph->ends;
    const wbm_strip *at = &own->strips.items[strip];
    const wbm_section_data *data = at->slot->section->data;
    const uint64_t beside = wbm_edge_look(&own->ground.edges[side ? at->first - 1 : at->last]).slot->material_hash;
    for (size_t i = at->first; i < at->last; i++) {
        if (is_step(&own->ground, i) || wbm_edge_look(&own->ground.edges[i]).slot->material_hash != beside)
            return false;
    }
    return !data->shape_count && !data->repeat_count;
}

wbm_dividers wbm_dividers_of(wbm_arena *arena, const wbm_morph *morph, wbm_carriageway lanes) {
    const wbm_cross_section *ends = morph->ends;
    wbm_strips cars = {0};
    for (size_t i = 0; i < ends->strips.count; i++) {
        if (has_use(morph, i, WBM_USE_CAR)) cars = (wbm_strips){cars.end ? cars.first : i, i + 1};
    }
    wbm_dividers found = {0};
    for (size_t i = 0, after_lane = 0; cars.end && i < ends->strips.count; i++) {
        const wbm_strip *strip = &ends->strips.items[i];
        const bool is_taken_in = strip->first >= lanes.edges[0] && strip->last <= lanes.edges[1];
        const bool is_lane = wbm_strips_hold(cars, i)
                                 ? has_use(morph, i, WBM_USE_CAR)
                                 : is_taken_in && strip->last > strip->first && has_use(morph, i, WBM_USE_ANY);
        if (!is_lane) continue;
        wbm_strips between = {after_lane, i};
        while (after_lane && i >= cars.end && between.first < i && is_shoulder(morph, between.first, 1))
            between.first++;
        while (after_lane && i <= cars.first && between.end > after_lane && is_shoulder(morph, between.end - 1, 0))
            between.end--;
        if (after_lane && divides(morph, between, i <= cars.first || i >= cars.end)) WBM_APPEND(arena, &found, between);
        after_lane = i + 1;
    }
    return found;
}

size_t wbm_carriageway_reach(const wbm_morph *morph, wbm_carriageway cars, int side, unsigned uses) {
    const wbm_cross_section *ends = morph->ends;
    size_t edge = cars.edges[side];
    bool has_cars = false;
    for (size_t i = 0; i < ends->strips.count; i++) {
        const wbm_strip *strip = &ends->strips.items[i];
        const double width =
            wbm_min(wbm_cross_section_strip_width(&ends[0], i), wbm_cross_section_strip_width(&ends[1], i));
        has_cars |= has_use(morph, i, WBM_USE_CAR);
        if (!has_use(morph, i, uses) || width < THINNEST_CARRIAGEWAY) continue;
        if (side ? strip->last > edge : strip->first < edge) edge = side ? strip->last : strip->first;
    }
    return has_cars ? edge : cars.edges[side];
}

bool wbm_has_step_beside_cars(wbm_arena *arena, const wbm_morph *morph, wbm_carriageway lanes) {
    const wbm_carriageway cars = wbm_carriageway_of(morph);
    const wbm_dividers dividers = wbm_dividers_of(arena, morph, lanes);
    for (size_t i = lanes.edges[0], k = 0; i < lanes.edges[1]; i++) {
        while (k < dividers.count && wbm_cross_section_border(morph->ends, dividers.items[k].end) <= i) k++;
        if (i >= cars.edges[0] && i < cars.edges[1]) continue;
        if (k < dividers.count && wbm_cross_section_border(morph->ends, dividers.items[k].first) <= i) continue;
        if (wbm_is_high_step(&morph->ends[0].ground, i) || wbm_is_high_step(&morph->ends[1].ground, i)) return true;
    }
    return false;
}
