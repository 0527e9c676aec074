/* Turns a road's contacts into claims, by merging intervals. Each contact that counts gives a range of `s`, padded
 * with the least apron that its node will need. Sorted by their starts, ranges whose padding overlaps become one
 * claim; on a closed road the last may take in the first, across the seam. So claims are disjoint, with some road
 * between each two, and each gets half of that as its room. No two nodes then ever alter the same length of road. */
#include "network/contacts/claims.h"

#include "base/assert.h"
#include "network/declared.h"

/* Metres: the least road that a joint and a junction keep to themselves on either side. A road that another only ends
 * on keeps its heights, and needs little more than a joint. */
#define JOINT_APRON 1.0
#define HOST_APRON 1.25
#define JUNCTION_APRON 3.0
/* Metres: a road that forks needs room to widen in. */
#define FORK_APRON 6.0
/* Metres: no node uses more room, so none depends on what lies further away. */
#define MOST_ROOM 100.0

bool wbm_contact_may_be_taken(const wbm_contact *contact) {
    const wbm_range *ranges = contact->ranges;
    const double longest =
        wbm_max(contact->roads[0]->tolerances.longest_taken, contact->roads[1]->tolerances.longest_taken);
    const double length = wbm_max(ranges[0].to - ranges[0].from, ranges[1].to - ranges[1].from);
    return !contact->tie_count && contact->kind == WBM_CONTACT_GROUND && length <= longest;
}

static bool is_gentle(const wbm_contact *contact) { return contact->tie_count == 1 && contact->ties->is_gentle; }

/* Whether more roads than one carry on gently from the end that a contact has. */
static bool forks(wbm_table_run run, wbm_contact_side length) {
    for (size_t i = 0; i < 2 * run.count; i++) {
        const wbm_contact *other = run.entries[i / 2].object;
        const bool is_this_road = other->roads[i % 2] == length.contact->roads[length.side];
        if (other != length.contact && is_this_road && is_gentle(other) &&
            other->ties->s[i % 2] == length.contact->ties->s[length.side])
            return true;
    }
    return false;
}

static double least_apron(wbm_table_run run, wbm_contact_side length) {
    const wbm_contact *contact = length.contact;
    if (contact->kind == WBM_CONTACT_DECLARED) return WBM_DECLARED_APRON;
    if (is_gentle(contact)) return forks(run, length) ? FORK_APRON : JOINT_APRON;
    const bool is_host =
        contact->tie_count == 1 && !contact->ties->is_end[length.side] && contact->ties->is_end[!length.side];
    return is_host ? HOST_APRON : JUNCTION_APRON;
}

/* The point from which the road comes to an `s`. */
static size_t point_before(const wbm_alignment *alignment, double s) {
    const wbm_road_desc *desc = &alignment->spec->desc;
    return wbm_last_at_or_below(alignment->point_s, desc->point_count - (desc->point_count > 1 && !desc->closed),
                                sizeof(double), wbm_alignment_wrap(alignment, s));
}

static bool is_marked(const wbm_alignment *alignment, size_t point) {
    return point < alignment->spec->desc.point_count && alignment->spec->desc.points[point].in_junction;
}

static bool lies_in_a_junction(const wbm_network *network, wbm_contact_side length) {
    const wbm_aligned_road *road = length.contact->roads[length.side];
    for (int end = 0; end < 2; end++) {
        const double s = wbm_range_end(length.contact->ranges[length.side], end);
        if (is_marked(road->alignment, point_before(road->alignment, s))) return true;
    }
    const wbm_table_run run = wbm_table_find(&network->contacts, road->id.id);
    for (size_t i = 0; i < 2 * run.count; i++) {
        const wbm_contact *other = run.entries[i / 2].object;
        if (!other->tie_count || is_gentle(other) || other->roads[i % 2] != road) continue;
        if (wbm_ranges_touch(road->alignment, other->ranges[i % 2], length.contact->ranges[length.side],
                             JUNCTION_APRON))
            return true;
    }
    return false;
}

/* Roads that only lie against each other claim nothing, unless both are in a junction there already. */
static bool makes_claims(const wbm_network *network, const wbm_contact *contact) {
    return contact->tie_count || contact->kind == WBM_CONTACT_SLIT || contact->kind == WBM_CONTACT_DECLARED ||
           (wbm_contact_may_be_taken(contact) && lies_in_a_junction(network, (wbm_contact_side){contact, 0}) &&
            lies_in_a_junction(network, (wbm_contact_side){contact, 1}));
}

static wbm_range moved(wbm_range range, double by) { return (wbm_range){range.from + by, range.to + by}; }

static void move_to_first_lap(wbm_claim *claim, double lap) {
    const double by = -lap * floor(claim->range.from / lap);
    claim->range = moved(claim->range, by);
    claim->padded = moved(claim->padded, by);
}

static void merge(wbm_arena *arena, wbm_claim *into, const wbm_claim *other, double ahead) {
    into->range = wbm_range_union(into->range, moved(other->range, ahead));
    into->padded = wbm_range_union(into->padded, moved(other->padded, ahead));
    for (size_t i = 0; i < other->contacts.count; i++) WBM_APPEND(arena, &into->contacts, other->contacts.items[i]);
}

/* Claims that start together are merged, so their order does not matter. */
static int compare_claims(const void *a, const void *b) {
    return WBM_COMPARE(((const wbm_claim *)a)->padded.from, ((const wbm_claim *)b)->padded.from);
}

/* Whether two claims are one, as they lie close or the road says that all between them is junction. */
static bool are_one(const wbm_claim *first, const wbm_claim *next, double ahead) {
    if (next->padded.from + ahead <= first->padded.to) return true;
    const wbm_alignment *alignment = first->road->aligned->alignment;
    const size_t last = point_before(alignment, next->padded.from);
    for (size_t i = point_before(alignment, first->padded.to); is_marked(alignment, i);
         i = (i + 1) % alignment->spec->desc.point_count) {
        if (i == last) return true;
    }
    return false;
}

static void merge_close(wbm_arena *arena, wbm_claims *claims, double lap) {
    wbm_claim *list = claims->list.items;
    wbm_sort(list, claims->list.count, sizeof *list, compare_claims);
    size_t count = 0;
    for (size_t i = 0; i < claims->list.count; i++) {
        if (count && are_one(&list[count - 1], &list[i], 0)) {
            merge(arena, &list[count - 1], &list[i], 0);
        } else {
            list[count++] = list[i];
        }
    }
    while (lap > 0 && count > 1 && are_one(&list[count - 1], list, lap)) {
        merge(arena, &list[count - 1], list, lap);
        list++;
        count--;
    }
    if (lap > 0 && count == 1 && list->padded.to - list->padded.from >= lap) list->range = (wbm_range){0, lap};
    claims->list.items = list;
    claims->list.count = count;
}

static void share_room(const wbm_claims *claims, double length, bool closed) {
    wbm_claim *list = claims->list.items;
    const size_t count = claims->list.count;
    for (size_t i = 0; i < count; i++) {
        const wbm_range own = list[i].range;
        double before = own.from, after = length - own.to;
        if (i > 0 || closed)
            before = (own.from - (i > 0 ? list[i - 1].range.to : list[count - 1].range.to - length)) / 2;
        if (i + 1 < count || closed)
            after = ((i + 1 < count ? list[i + 1].range.from : list->range.from + length) - own.to) / 2;
        WBM_ASSERT(own.from <= own.to && (i == 0 || list[i - 1].padded.to < list[i].padded.from));
        list[i].room[0] = wbm_clamp(before, 0, MOST_ROOM);
        list[i].room[1] = wbm_clamp(after, 0, MOST_ROOM);
    }
}

size_t wbm_range_nearest(const wbm_alignment *alignment, const void *list, size_t count, size_t size, double s) {
    const size_t before = wbm_last_at_or_below(list, count, size, wbm_alignment_wrap(alignment, s));
    size_t best = before;
    double least = INFINITY;
    /* On a closed road the first and the last are neighbours. */
    const size_t around[] = {before ? before - 1 : count - 1, before, before + 1 < count ? before + 1 : 0};
    for (size_t i = 0; i < WBM_COUNT_OF(around); i++) {
        const wbm_range range = *(const wbm_range *)(const void *)((const char *)list + around[i] * size);
        const double here = wbm_on_lap_of(alignment, range, s);
        const double distance = fabs(here - wbm_clamp(here, range.from, range.to));
        if (distance < least) best = around[i];
        least = wbm_min(least, distance);
    }
    return best;
}

/* Of a list that is not empty. */
static wbm_claim *claim_nearest(const wbm_claims *claims, const wbm_alignment *alignment, double s) {
    return &claims->list
                .items[wbm_range_nearest(alignment, claims->ranges, claims->list.count, sizeof *claims->ranges, s)];
}

static void list_misses(wbm_arena *arena, const wbm_claims *claims, const wbm_aligned_road *road, wbm_table_run run) {
    for (size_t i = 0; claims->list.count && i < 2 * run.count; i++) {
        const wbm_contact_side own = {run.entries[i / 2].object, (int)(i % 2)};
        if (own.contact->kind != WBM_CONTACT_MISS || own.contact->roads[own.side] != road) continue;
        const wbm_range place = own.contact->ranges[own.side];
        wbm_claim *claim = claim_nearest(claims, road->alignment, place.from);
        const wbm_range reach = {claim->range.from - claim->room[0], claim->range.to + claim->room[1]};
        if (wbm_ranges_touch(road->alignment, reach, place, 0)) WBM_APPEND(arena, &claim->misses, own);
    }
}

wbm_claims *wbm_claims_of(wbm_update *update, wbm_road_work *road) {
    if (road->claims) return road->claims;
    wbm_arena *arena = &update->arena;
    wbm_claims *claims = road->claims = WBM_ARENA_NEW(arena, wbm_claims, 1);
    if (!road->aligned) return claims;
    const double length = wbm_aligned_length(road->aligned);
    const bool closed = wbm_aligned_desc(road->aligned)->closed;
    const wbm_table_run run = wbm_table_find(&update->network->contacts, road->id.id);
    WBM_ARENA_RESERVE(arena, &claims->list, run.count);
    for (size_t i = 0; i < 2 * run.count; i++) {
        const wbm_contact_side own = {run.entries[i / 2].object, (int)(i % 2)};
        if (own.contact->roads[own.side] != road->aligned || !makes_claims(update->network, own.contact)) continue;
        const wbm_range range = own.contact->ranges[own.side];
        const double apron = least_apron(run, own);
        wbm_claim claim = {.range = range, .padded = {range.from - apron, range.to + apron}, .road = road};
        claim.contacts.items = wbm_arena_copy(arena, &own, 1, sizeof own);
        claim.contacts.count = claim.contacts.capacity = 1;
        if (closed) move_to_first_lap(&claim, length);
        WBM_APPEND(arena, &claims->list, claim);
    }
    merge_close(arena, claims, closed ? length : 0);
    claims->ranges = wbm_arena_alloc(arena, claims->list.count, sizeof *claims->ranges);
    for (size_t i = 0; i < claims->list.count; i++) claims->ranges[i] = claims->list.items[i].range;
    share_room(claims, length, closed);
    list_misses(arena, claims, road->aligned, run);
    return claims;
}

bool wbm_claim_has_arm(const wbm_claim *claim, int end) {
    const double length = wbm_aligned_length(claim->road->aligned);
    if (wbm_aligned_desc(claim->road->aligned)->closed) return wbm_range_length(claim->range) < length;
    return (end ? length - claim->range.to : claim->range.from) >= wbm_shortest_stub(claim->road->aligned);
}

wbm_claim *wbm_claim_holding(wbm_update *update, wbm_contact_side length) {
    const wbm_aligned_road *road = length.contact->roads[length.side];
    const wbm_claims *claims = wbm_claims_of(update, wbm_update_road(update, road->id));
    const wbm_range range = length.contact->ranges[length.side];
    WBM_ASSERT(claims->list.count > 0);
    wbm_claim *claim = claim_nearest(claims, road->alignment, wbm_range_middle(range));
    WBM_ASSERT(wbm_ranges_touch(road->alignment, claim->range, range, WBM_SAME_S));
    return claim;
}

wbm_claim *wbm_claim_at_miss(wbm_update *update, wbm_contact_side place) {
    const wbm_aligned_road *road = place.contact->roads[place.side];
    const wbm_claims *claims = wbm_claims_of(update, wbm_update_road(update, road->id));
    if (!claims->list.count) return NULL;
    const double s = wbm_tie_of_miss(place.contact).s[place.side];
    wbm_claim *claim = claim_nearest(claims, road->alignment, s);
    return wbm_ranges_touch(road->alignment, claim->range, (wbm_range){s, s}, 0) ? claim : NULL;
}
