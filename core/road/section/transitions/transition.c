/* Chooses which strips of two cross-sections become each other, and makes their morph.
 *
 * Each side is a sequence of strips from the centre outward, and the two are aligned by edit distance (Wagner-
 * Fischer dynamic programming): a pair costs less the more alike its sections are, and a strip with no partner costs
 * 1. Pairs never cross, so the merged ground keeps the order of both. */
#include "road/section/transitions/transition.h"

#include "base/hash.h"
#include "road/section/strip_traits.h"

/* What a pairing costs. Leaving both strips without a partner costs 2. */
#define COST_UNPAIRED 1.0
#define COST_BY_HAND (-1000.0)
#define COST_SAME_ROLE 0.3
#define COST_BOTH_HAVE_LANES 0.7
#define COST_SAME_MATERIAL 1.1
#define COST_UNLIKE 1.7
#define COST_NEVER 3.0
/* Among equal choices, strips pair from the centreline outward: a lane that opens is the outermost. */
#define COST_PER_PLACE 0.001
/* And of a strip that closes and one that opens beside it, the one that belongs nearer to the traffic lies there. */
#define COST_OUT_OF_ORDER 1e-6

typedef struct run {
    const wbm_cross_section *cross_section;
    size_t first, count;
    bool leftward;
} run;

static size_t outward(const run *strips, size_t place) {
    return strips->first + (strips->leftward ? strips->count - 1 - place : place);
}

static uint64_t main_material(const wbm_cross_section *cross_section, const wbm_strip *strip) {
    const wbm_edge *edge = wbm_widest_edge(cross_section, strip);
    return edge ? edge->slot->material_hash : 0;
}

bool wbm_pairs_hold(const wbm_section_pair *pairs, size_t count, const wbm_section *a, const wbm_section *b) {
    for (size_t i = 0; i < count; i++) {
        const uint64_t from = pairs[i].from->data->hash, to = pairs[i].to->data->hash;
        /* Either way round, since a stretch uses its pairs on the way in and on the way out. */
        if ((from == a->data->hash && to == b->data->hash) || (from == b->data->hash && to == a->data->hash))
            return true;
    }
    return false;
}

bool wbm_sections_may_pair(const wbm_section *a, const wbm_section *b) {
    const wbm_section_data *first = a->data, *second = b->data;
    if (first->ends != WBM_ENDS_SQUARE && second->ends != WBM_ENDS_SQUARE) return true;
    if (first->hash == second->hash || (first->role[0] && strcmp(first->role, second->role) == 0)) return true;
    for (size_t i = 0; i < first->lane_count * second->lane_count; i++) {
        if (strcmp(first->lanes[i % first->lane_count].desc.kind, second->lanes[i / first->lane_count].desc.kind) == 0)
            return true;
    }
    return false;
}

/* Lanes, parking and kerbs start in ways of their own, so they never grow out of something with another role. */
static bool keep_character(const wbm_section *a, const wbm_section *b) {
    const wbm_section_data *first = a->data, *second = b->data;
    const bool kerbs_differ =
        first->is_kerb != second->is_kerb && first->role[0] && second->role[0] && !(first->uses & second->uses);
    const bool one_is_lane = (first->uses ^ second->uses) & WBM_USE_CAR && first->role[0] && second->role[0] &&
                             strcmp(first->role, second->role) != 0;
    return wbm_sections_may_pair(a, b) && first->is_parking == second->is_parking && !kerbs_differ && !one_is_lane;
}

/* Whether a strip is one of the ways that a road with no cars is for. Two such roads meet at a joint, whatever ways. */
static bool is_path(const wbm_cross_section *cross_section, size_t strip) {
    return wbm_section_has_lane(cross_section->strips.items[strip].slot->section, WBM_USE_ANY) &&
           !wbm_find_road_surface(cross_section, 1).slot;
}

static double pairing_cost(const wbm_transition *work, size_t from, size_t to) {
    const wbm_strip *first = &work->cross_sections[0]->strips.items[from],
                    *second = &work->cross_sections[1]->strips.items[to];
    const wbm_section *a = first->slot->section, *b = second->slot->section;
    if (wbm_pairs_hold(work->pairs, work->pair_count, a, b)) return COST_BY_HAND;
    /* Half of a square section would be a sliver of it. */
    const bool halves_square =
        !first->slot->side != !second->slot->side && (first->slot->side ? b : a)->data->ends == WBM_ENDS_SQUARE;
    if (work->is_staged && halves_square &&
        !(is_path(work->cross_sections[0], from) && is_path(work->cross_sections[1], to)))
        return COST_NEVER;
    if (wbm_section_hash(a) == wbm_section_hash(b)) return 0;
    if (work->is_staged && !keep_character(a, b))
        return is_path(work->cross_sections[0], from) && is_path(work->cross_sections[1], to) ? COST_UNLIKE
                                                                                              : COST_NEVER;
    const bool are_centres = !first->slot->side && !second->slot->side && !a->data->lane_count == !b->data->lane_count;
    if (work->is_staged && are_centres) return COST_SAME_ROLE;

    const double width_a = wbm_cross_section_strip_width(work->cross_sections[0], from),
                 width_b = wbm_cross_section_strip_width(work->cross_sections[1], to);
    const bool same_material =
        main_material(work->cross_sections[0], first) == main_material(work->cross_sections[1], second);
    const double unlikeness =
        0.2 * fabs(width_a - width_b) / (width_a + width_b + WBM_FINEST_DETAIL) + 0.05 * !same_material;
    const bool both_have_roles = a->data->role[0] && b->data->role[0];
    if (a->data->hash == b->data->hash || (both_have_roles && strcmp(a->data->role, b->data->role) == 0)) {
        return COST_SAME_ROLE + unlikeness;
    }
    if (a->data->lane_count && b->data->lane_count &&
        strcmp(a->data->lanes[0].desc.kind, b->data->lanes[0].desc.kind) == 0) {
        return COST_BOTH_HAVE_LANES + unlikeness;
    }
    if (same_material) return COST_SAME_MATERIAL + unlikeness;
    const bool one_has_lanes = !a->data->lane_count != !b->data->lane_count;
    return both_have_roles || one_has_lanes ? COST_NEVER : COST_UNLIKE + unlikeness;
}

/* How far from the traffic a strip belongs. In a corner: lanes, then painted ground, then plain ground, then fences. */
static int rank_of(const wbm_transition *work, const wbm_cross_section *cross_section, size_t strip) {
    const wbm_section *section = cross_section->strips.items[strip].slot->section;
    if (wbm_section_has_lane(section, WBM_USE_CAR)) return 0;
    if (!work->is_staged) return section->data->marking_count ? 1 : section->data->shape_count ? 3 : 2;
    /* On a road, all that is paved stays together, and the room for a kerb is made beyond the verges that close. */
    if (is_path(cross_section, strip)) return -1;
    const wbm_strip_traits traits = wbm_traits_of(cross_section, strip);
    const bool needs_room = traits.ending == WBM_ENDING_SQUARE || traits.ending == WBM_ENDING_NOSE;
    return traits.is_carriageway ? 2 - needs_room : 3 + needs_room;
}

static run run_on_side(const wbm_cross_section *cross_section, int side) {
    run strips = {.cross_section = cross_section, .leftward = side < 0};
    for (size_t i = 0; i < cross_section->strips.count; i++) {
        strips.first += cross_section->strips.items[i].side < side;
        strips.count += cross_section->strips.items[i].side == side;
    }
    return strips;
}

typedef struct choice {
    double cost; /* Of the best way to pair all that lies outward from here. */
    bool takes[2];
} choice;

static void consider(choice *best, double cost, bool takes_from, bool takes_to) {
    if (cost < best->cost) *best = (choice){cost, {takes_from, takes_to}};
}

/* Gives what the pairs that it adds cost. */
static double pair_side(wbm_transition *work, int side) {
    const run from = run_on_side(work->cross_sections[0], side), to = run_on_side(work->cross_sections[1], side);
    const size_t stride = to.count + 1;
    choice *table = WBM_ARENA_NEW(work->arena, choice, (from.count + 1) * stride);
    int *ranks[2];
    for (int end = 0; end < 2; end++) {
        const run *strips = end ? &to : &from;
        ranks[end] = WBM_ARENA_NEW(work->arena, int, strips->count);
        for (size_t i = 0; i < strips->count; i++)
            ranks[end][i] = rank_of(work, strips->cross_section, outward(strips, i));
    }
    for (size_t cell = (from.count + 1) * stride - 1; cell-- > 0;) {
        const size_t i = cell / stride, k = cell % stride;
        table[cell].cost = INFINITY;
        int outwardness = 0;
        if (i < from.count && k < to.count) {
            const double cost = side == 0 ? 0 : pairing_cost(work, outward(&from, i), outward(&to, k));
            consider(&table[cell],
                     table[cell + stride + 1].cost + cost + COST_PER_PLACE * (double)(i + k) / (double)stride, true,
                     true);
            outwardness = ranks[0][i] - ranks[1][k];
            if (!work->is_staged) outwardness = (outwardness > 0) - (outwardness < 0);
        }
        if (i < from.count)
            consider(&table[cell],
                     table[cell + stride].cost + COST_UNPAIRED + COST_OUT_OF_ORDER * wbm_max(outwardness, 0), true,
                     false);
        if (k < to.count)
            consider(&table[cell], table[cell + 1].cost + COST_UNPAIRED + COST_OUT_OF_ORDER * wbm_max(-outwardness, 0),
                     false, true);
    }

    const size_t first_pair = work->matches.count;
    for (size_t i = 0, k = 0; i < from.count || k < to.count;) {
        const bool *takes = table[i * stride + k].takes;
        const wbm_strip_pair pair = {
            {takes[0] ? outward(&from, i++) : WBM_NO_STRIP, takes[1] ? outward(&to, k++) : WBM_NO_STRIP}};
        WBM_APPEND(work->arena, &work->matches, pair);
    }
    for (size_t low = first_pair, high = work->matches.count; side < 0 && low + 1 < high; low++, high--) {
        const wbm_strip_pair swapped = work->matches.items[low];
        work->matches.items[low] = work->matches.items[high - 1];
        work->matches.items[high - 1] = swapped;
    }
    return table->cost;
}

static double pair_sides(wbm_transition *work) {
    double cost = 0;
    for (int side = -1; side <= 1; side++) cost += pair_side(work, side);
    return cost;
}

static void pair_strips(wbm_transition *work) {
    const wbm_cross_section *given[2] = {work->cross_sections[0], work->cross_sections[1]};
    for (int end = 0; end < 2; end++)
        work->cross_sections[end] = wbm_cross_section_centre_split(work->arena, given[end], given[!end]);
    wbm_transition flanked = *work;
    for (int end = 0; end < 2; end++)
        flanked.cross_sections[end] = wbm_cross_section_flanked(work->arena, work->cross_sections[end]);
    const double cost = pair_sides(work);
    const bool differs =
        flanked.cross_sections[0] != work->cross_sections[0] || flanked.cross_sections[1] != work->cross_sections[1];
    if (differs && pair_sides(&flanked) < cost + COST_PER_PLACE) *work = flanked;
}

void wbm_transition_match(wbm_transition *work) {
    work->morph = WBM_ARENA_NEW(work->arena, wbm_morph, 1);
    pair_strips(work);
    wbm_transition_merge_ground(work);
}

const wbm_morph *wbm_morph_between(wbm_arena *arena, const wbm_cross_section *from, const wbm_cross_section *to) {
    wbm_transition work = {.arena = arena, .cross_sections = {from, to}};
    wbm_transition_match(&work);
    wbm_transition_pair_fittings(&work);
    wbm_morph *morph = work.morph;
    morph->hash = wbm_hash_u64(wbm_mix(from->hash), to->hash);
    morph->has_halves = true;
    wbm_morph_measure(morph);
    for (size_t i = 0; i < work.matches.count; i++) {
        const size_t *strips = work.matches.items[i].strips;
        morph->hash = wbm_hash_u64(morph->hash + (uint64_t)morph->ends->strips.items[i].side,
                                   (strips[0] == WBM_NO_STRIP) * 2u + (strips[1] == WBM_NO_STRIP));
    }
    return morph;
}
