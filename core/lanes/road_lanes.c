/* Makes a road's lanes in lane sections, as OpenDRIVE has them: lengths within which no lane starts or ends.
 *
 * Each zone has lanes of its own, but a transition is many zones, most of which only change a kerb or a surface. So
 * zones whose lanes run on one for one are joined, while those lanes keep still, or while they keep moving. A lane that
 * ends then eases into its neighbour over its whole taper, or ahead of its square end, however the zones are cut. */
#include "base/assert.h"
#include "geometry/spline.h"
#include "lanes/lanes.h"
#include "lanes/line.h"
#include "network/rules/road_rules.h"

#include <string.h>

/* Metres: lanes with no more between them are neighbours, which is too little for a kerb and a barrier. */
#define WIDEST_GAP 0.45
/* Metres: the lanes of two zones are one if they meet within this. */
#define SAME_LINE 0.02
/* Metres: a merge takes in no more of a road whose lanes move all along. */
#define LONGEST_MERGE 120.0
/* Metres: the room that a merge is given where the road has it, and the least along for each across. */
#define MERGE_ROOM 30.0
#define TIGHTEST_MERGE 6.0
/* Metres: a speed limit that changes this near to the end of a zone changes at that end. */
#define SHORTEST_LIMIT 0.5

typedef struct lister {
    wbm_lane_set *set;
    wbm_arena *scratch;
    WBM_ARRAY(wbm_lane_section) drafts; /* One for each zone. */
} lister;

/* It is cut where the speed limit changes. */
static void add_open_draft(lister *work, const wbm_zone *zone, wbm_lane_section draft) {
    const wbm_aligned_road *road = work->set->road->aligned;
    for (const double end = draft.ends[1];; draft.ends[0] = draft.ends[1]) {
        const double change = wbm_next_speed_limit(road, draft.ends[0] + SHORTEST_LIMIT);
        draft.ends[1] = change < end - SHORTEST_LIMIT ? change : end;
        for (int i = 0; i < 2; i++)
            draft.speed_limits[i] = wbm_speed_limit_at(road, (draft.ends[0] + draft.ends[1]) / 2, i ? 1 : -1);
        const wbm_lane_zone part = {{draft.ends[0], draft.ends[1]}, zone};
        draft.zones = wbm_arena_copy(work->scratch, &part, 1, sizeof part);
        WBM_APPEND(work->scratch, &work->drafts, draft);
        if (draft.ends[1] == end) return;
    }
}

/* Leaves out what is closed. */
static void add_draft(lister *work, const wbm_zone *zone, wbm_lane_section draft) {
    for (const double end = draft.ends[1]; draft.ends[0] < end;) {
        const wbm_range closure = wbm_next_closure(work->set->road->aligned, work->set->traffic.kind, draft.ends[0]);
        draft.ends[1] = wbm_min(closure.from, end);
        if (draft.ends[1] > draft.ends[0]) add_open_draft(work, zone, draft);
        draft.ends[0] = closure.to;
    }
}

static bool have_same_limits(const wbm_lane_section *a, const wbm_lane_section *b) {
    return a->speed_limits[0] == b->speed_limits[0] && a->speed_limits[1] == b->speed_limits[1];
}

static void add_link_zones(lister *work, const wbm_road_link *link) {
    const wbm_corridor *corridor = link->corridor;
    for (size_t i = 0; i < corridor->zones.count; i++) {
        const wbm_zone *zone = &corridor->zones.items[i].zone;
        add_draft(work, zone,
                  (wbm_lane_section){{zone->from, zone->to}, corridor, .nodes = {link->nodes[0], link->nodes[1]}});
    }
}

/* On a closed road the range may lie on any lap, and over the seam. */
static void add_plain_zones(lister *work, const wbm_road_node *node, wbm_range range) {
    const wbm_alignment *alignment = work->set->road->aligned->alignment;
    const wbm_zone *last = &alignment->zones.items[alignment->zones.count - 1];
    double s = wbm_alignment_wrap(alignment, range.from), left = range.to - range.from;
    for (const wbm_zone *zone = wbm_zone_at(&alignment->zones, s); left > WBM_SAME_LANE_PLACE; s = zone->from) {
        const double to = wbm_min(zone->to, s + left);
        if (to > s + WBM_SAME_LANE_PLACE) add_draft(work, zone, (wbm_lane_section){{s, to}, .nodes = {node, node}});
        left -= to - s;
        zone = zone == last ? alignment->zones.items : zone + 1;
    }
}

/* What the branches leave of a member, unless that leads only to a cap. */
static void add_incidence_zones(lister *work, const wbm_incidence *incidence) {
    if (!incidence->node->binding.patch_key) return;
    wbm_branches branches = {0};
    wbm_add_branches(work->scratch, &branches, incidence->node, incidence->member);
    wbm_range rest = incidence->member->range;
    if (wbm_is_ring(incidence->member) && branches.count)
        rest = (wbm_range){branches.items->range.from,
                           branches.items->range.from + wbm_aligned_length(work->set->road->aligned)};
    for (size_t i = 0; i < branches.count; i++) {
        if (i > 0 || !wbm_is_capped(incidence->member, 0))
            add_plain_zones(work, incidence->node, (wbm_range){rest.from, branches.items[i].range.from});
        rest.from = branches.items[i].range.to;
    }
    if (!wbm_is_capped(incidence->member, 1)) add_plain_zones(work, incidence->node, rest);
}

static double offset_in(const wbm_lane_zone *part, size_t lane, double s) {
    return wbm_zone_lane_offset(&part->across.items[lane], part->zone, s);
}

static size_t edge_at(const wbm_line *ground, double offset) {
    return wbm_last_at_or_below(ground->points, ground->count - 1, sizeof *ground->points, offset);
}

static bool moves(const wbm_lane_zone *part) {
    for (size_t i = 0; i < part->across.count; i++) {
        const double *offsets = part->across.items[i].offsets;
        if (fabs(offsets[1] - offsets[0]) > WBM_SAME_LANE_PLACE) return true;
    }
    return false;
}

static bool coincide(const wbm_lane_zone *part, size_t first, size_t second, double s) {
    return part->across.items[first].way == part->across.items[second].way &&
           fabs(offset_in(part, first, s) - offset_in(part, second, s)) < WBM_SAME_LANE_PLACE;
}

/* The width of the edge of ground that holds an offset at one end of a morph. */
static double edge_width_at(const wbm_morph *morph, int end, double offset) {
    const wbm_line *ground = &morph->ends[end].ground;
    const wbm_uh *edge = &ground->points[edge_at(ground, offset)];
    return edge[1].u - edge[0].u;
}

/* A zone gives a lane's least width. At the other end it is wider by as much as its ground is. */
static double width_at(const wbm_lane_zone *part, const wbm_zone_lane *lane, int end) {
    const double here = edge_width_at(part->zone->morph, end, lane->offsets[end]),
                 there = edge_width_at(part->zone->morph, !end, lane->offsets[!end]);
    return here > there && there > 0 ? lane->width * here / there : lane->width;
}

static bool are_neighbours(const wbm_lane_zone *part, size_t first, size_t second) {
    const wbm_zone_lane *left = &part->across.items[first], *right = &part->across.items[second];
    for (int end = 0; end < 2; end++) {
        const double reach = (width_at(part, left, end) + width_at(part, right, end)) / 2 + WIDEST_GAP;
        if (right->offsets[end] - left->offsets[end] > reach) return false;
    }
    return true;
}

/* Where one lane takes another's place at once, each may seem to lead to their neighbour as well. That is only a change
 * of lanes, with no room for it. */
static void drop_swerves(wbm_lane_zone *part) {
    const double ends[2] = {part->zone->start, part->zone->end};
    for (size_t i = part->across.count; i-- > 0;) {
        wbm_zone_lane *lane = &part->across.items[i];
        if (TIGHTEST_MERGE * fabs(lane->offsets[1] - lane->offsets[0]) <= ends[1] - ends[0]) continue;
        bool is_shared[2] = {false, false};
        for (size_t k = 0; k < 2 * part->across.count; k++)
            is_shared[k % 2] |= k / 2 != i && coincide(part, i, k / 2, ends[k % 2]);
        if (is_shared[0] && is_shared[1]) memmove(lane, lane + 1, (--part->across.count - i) * sizeof *lane);
    }
}

/* Whether the lanes of one zone become those of the next, one for one. */
static bool runs_on(const wbm_lane_zone *part, const wbm_lane_zone *next) {
    if (part->across.count != next->across.count) return false;
    const double s = next->ends[0];
    for (size_t i = 0; i < part->across.count; i++) {
        if (part->across.items[i].way != next->across.items[i].way ||
            fabs(offset_in(part, i, s) - offset_in(next, i, s)) > SAME_LINE)
            return false;
        for (size_t k = 0; k < i; k++) {
            if (coincide(part, k, i, s)) return false;
        }
    }
    return true;
}

/* Of two that run on: whether both move, or both keep still at the same widths. */
static bool are_alike(const wbm_lane_zone *part, const wbm_lane_zone *next) {
    const bool is_moving = moves(part);
    for (size_t i = 0; !is_moving && i < part->across.count; i++) {
        if (fabs(part->across.items[i].width - next->across.items[i].width) > SAME_LINE) return false;
    }
    return is_moving == moves(next);
}

static bool adjoin(const wbm_lane_section *first, const wbm_lane_section *second) {
    return first->corridor == second->corridor && first->nodes[0] == second->nodes[0] &&
           fabs(second->ends[0] - first->ends[1]) < WBM_SAME_LANE_PLACE;
}

/* How a zone's lanes follow those of the zone before it. */
typedef enum sequel { SEQUEL_NONE, SEQUEL_FORKED, SEQUEL_NEW_LIMIT, SEQUEL_SHIFTED, SEQUEL_SAME } sequel;

/* Leaves no end of a lane section in the way of a merge. */
static void make_room_for_merges(const wbm_lane_zone *parts, sequel *sequels, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (sequels[i] != SEQUEL_FORKED) continue;
        const double s = parts[i].ends[0];
        for (size_t k = i - 1; sequels[k] >= SEQUEL_SHIFTED && s - parts[k].ends[0] < MERGE_ROOM; k--)
            sequels[k] = SEQUEL_SAME;
        for (size_t k = i + 1; k < count && sequels[k] >= SEQUEL_SHIFTED && parts[k].ends[0] - s < MERGE_ROOM; k++)
            sequels[k] = SEQUEL_SAME;
    }
}

static void list_lane_sections(lister *work) {
    wbm_lane_set *set = work->set;
    for (size_t i = 0; i < set->road->links.count; i++) add_link_zones(work, &set->road->links.items[i]);
    for (size_t i = 0; i < set->road->incidences.count; i++) add_incidence_zones(work, &set->road->incidences.items[i]);
    const size_t count = work->drafts.count;
    wbm_lane_section *drafts = work->drafts.items;
    wbm_sort(drafts, count, sizeof *drafts, wbm_compare_doubles);
    wbm_lane_zone *parts = WBM_ARENA_NEW(&set->arena, wbm_lane_zone, count);
    sequel *sequels = WBM_ARENA_NEW(work->scratch, sequel, count);
    for (size_t i = 0; i < count; i++) {
        parts[i] = *drafts[i].zones;
        drafts[i].zones = &parts[i];
        const wbm_morph *morph = parts[i].zone->morph;
        const bool is_known = i > 0 && morph == parts[i - 1].zone->morph;
        parts[i].across = is_known ? parts[i - 1].across : wbm_zone_lanes_of(&set->arena, morph, set->traffic);
        if (!is_known) drop_swerves(&parts[i]);
        if (i == 0 || !adjoin(&drafts[i - 1], &drafts[i])) continue;
        sequels[i] = !runs_on(&parts[i - 1], &parts[i])              ? SEQUEL_FORKED
                     : !have_same_limits(&drafts[i - 1], &drafts[i]) ? SEQUEL_NEW_LIMIT
                     : are_alike(&parts[i - 1], &parts[i])           ? SEQUEL_SAME
                                                                     : SEQUEL_SHIFTED;
    }
    make_room_for_merges(parts, sequels, count);
    for (size_t i = 0; i < count; i++) {
        if (sequels[i] != SEQUEL_SAME) WBM_APPEND(&set->arena, &set->lane_sections, drafts[i]);
        wbm_lane_section *last = &set->lane_sections.items[set->lane_sections.count - 1];
        last->ends[1] = parts[i].ends[1];
        last->zone_count++;
    }
}

static size_t index_of(const wbm_lane *lane) { return (size_t)(lane - lane->lane_section->lanes); }

static const wbm_lane_zone *end_zone(const wbm_lane_section *lane_section, int end) {
    return &lane_section->zones[end ? lane_section->zone_count - 1 : 0];
}

/* Where its zones have it, with its shift drawn out. */
static double unmerged_offset(const wbm_lane *lane, double s) {
    const wbm_lane_section *own = lane->lane_section;
    const wbm_lane_zone *part = &own->zones[wbm_last_at_or_below(own->zones, own->zone_count, sizeof *own->zones, s)];
    const double offset = offset_in(part, index_of(lane), s);
    const wbm_lane_shift *shift = lane->shift;
    if (!shift || s <= shift->range.from || s >= shift->range.to) return offset;
    const double done = part == shift->zone ? wbm_zone_blend(part->zone, s).weight : part > shift->zone;
    return offset + shift->across * (wbm_ease((s - shift->range.from) / wbm_range_length(shift->range)) - done);
}

double wbm_lane_offset(const wbm_lane *lane, double s) {
    for (int end = 0; end < 2; end++) {
        const wbm_lane_merge *merge = lane->merges[end];
        if (!merge) continue;
        const double share = (s - merge->start) / (lane->lane_section->ends[end] - merge->start);
        if (share > 0) return unmerged_offset(merge->into, s) + merge->apart * (1 - wbm_ease(wbm_min(share, 1)));
    }
    return unmerged_offset(lane, s);
}

/* How far to the right of its own ground a zone leads a lane by one end: by nothing, unless it merges or shifts. */
static double stray_of(const wbm_lane_zone *part, size_t lane, int end) {
    const double *offsets = part->across.items[lane].offsets;
    const wbm_line *from = &part->zone->morph->ends[!end].ground, *to = &part->zone->morph->ends[end].ground;
    const size_t i = edge_at(from, offsets[!end]);
    const double share =
        (offsets[!end] - from->points[i].u) / wbm_max(from->points[i + 1].u - from->points[i].u, WBM_LEAST_DIVISOR);
    return offsets[end] - wbm_lerp(to->points[i].u, to->points[i + 1].u, share);
}

static double apart_at(const wbm_lane *lane, const wbm_lane *other, double s) {
    return unmerged_offset(lane, s) - unmerged_offset(other, s);
}

/* The lane that this one has tapered into by an end, and the length over which the two close in. */
static const wbm_lane *find_taper(const wbm_lane *lane, int end, double *length) {
    const wbm_lane_section *own = lane->lane_section;
    const wbm_lane_zone *part = end_zone(own, end);
    const wbm_lane *into = lane;
    for (size_t i = 0; i < own->count; i++) {
        if (i != index_of(lane) && coincide(part, index_of(lane), i, own->ends[end]) &&
            fabs(stray_of(part, i, end)) + SAME_LINE < fabs(stray_of(part, index_of(into), end)))
            into = &own->lanes[i];
    }
    if (into == lane) return NULL;
    for (size_t i = 0; i < own->zone_count && *length < LONGEST_MERGE; i++) {
        const double *ends = own->zones[end ? own->zone_count - 1 - i : i].ends;
        if (fabs(apart_at(lane, into, ends[!end])) <= fabs(apart_at(lane, into, ends[end]))) break;
        *length += ends[1] - ends[0];
    }
    const double start = wbm_clamp(own->ends[end] + (end ? -1 : 1) * *length, own->ends[0], own->ends[1]);
    *length = wbm_max(*length, TIGHTEST_MERGE * fabs(apart_at(lane, into, start)));
    return into;
}

static bool goes_on(const wbm_lane *lane, int end, const wbm_lane_zone *beyond) {
    const double s = lane->lane_section->ends[end];
    for (size_t i = 0; i < beyond->across.count; i++) {
        if (beyond->across.items[i].way == lane->ends->way &&
            fabs(offset_in(beyond, i, s) - unmerged_offset(lane, s)) < lane->width / 2)
            return true;
    }
    return false;
}

/* The nearest lane that goes on where this lane ends square, and the length that a driver takes to get there. */
static const wbm_lane *find_way_round(const wbm_lane *lane, int end, const wbm_lane_zone *beyond, double *length) {
    if (!beyond || goes_on(lane, end, beyond)) return NULL;
    const wbm_lane_section *own = lane->lane_section;
    const wbm_lane *into = NULL;
    double nearest = WBM_LANE_REACH * lane->width;
    for (const wbm_lane *other = own->lanes; other < own->lanes + own->count; other++) {
        const double apart = fabs(apart_at(lane, other, own->ends[end]));
        if (apart < nearest && other->ends->way == lane->ends->way && goes_on(other, end, beyond))
            into = other, nearest = apart;
    }
    if (into) *length = WBM_LANE_CHANGE_PER_METRE * nearest;
    return into;
}

static bool is_alone(const wbm_lane_zone *part, size_t lane) {
    for (size_t i = 0; i < 2 * part->across.count; i++) {
        if (i / 2 != lane && coincide(part, lane, i / 2, part->ends[i % 2])) return false;
    }
    return true;
}

static void add_shift(wbm_lane_set *set, wbm_lane *lane) {
    const wbm_lane_section *own = lane->lane_section;
    wbm_lane_shift shift = {.across = SAME_LINE};
    for (const wbm_lane_zone *part = own->zones; part <= end_zone(own, 1); part++) {
        const bool is_whole = part->ends[0] == part->zone->start && part->ends[1] == part->zone->end;
        const double across =
            is_whole && moves(part) && !part->zone->morph->is_shaped ? stray_of(part, index_of(lane), 1) : 0;
        if (fabs(across) > fabs(shift.across) && is_alone(part, index_of(lane))) shift = (wbm_lane_shift){part, across};
    }
    if (!shift.zone) return;
    const double *ends = shift.zone->ends;
    const double length =
        wbm_clamp(WBM_LANE_CHANGE_PER_METRE * fabs(shift.across), ends[1] - ends[0], own->ends[1] - own->ends[0]);
    const double from = wbm_clamp((ends[0] + ends[1] - length) / 2, own->ends[0], own->ends[1] - length);
    shift.range = (wbm_range){from, from + length};
    lane->shift = wbm_arena_copy(&set->arena, &shift, 1, sizeof shift);
}

static void add_merges(wbm_lane_set *set, wbm_lane *lane) {
    const wbm_lane_section *own = lane->lane_section, *last = &set->lane_sections.items[set->lane_sections.count - 1];
    const wbm_lane_zone *beyond[2] = {own > set->lane_sections.items && adjoin(own - 1, own) ? end_zone(own - 1, 1)
                                                                                             : NULL,
                                      own < last && adjoin(own, own + 1) ? end_zone(own + 1, 0) : NULL};
    const wbm_lane *into[2] = {0};
    double lengths[2] = {0, 0};
    for (int end = 0; end < 2; end++) {
        /* A lane section says where its lanes lie. */
        if (end_zone(own, end)->zone->morph->is_shaped) continue;
        into[end] = find_taper(lane, end, &lengths[end]);
        if (!into[end]) into[end] = find_way_round(lane, end, beyond[end], &lengths[end]);
    }
    const double room = own->ends[1] - own->ends[0], wanted = lengths[0] + lengths[1];
    for (int end = 0; end < 2; end++) {
        if (!into[end] || lengths[end] < WBM_SAME_LANE_PLACE) continue;
        const double start = own->ends[end] + (end ? -1 : 1) * lengths[end] * wbm_min(room / wanted, 1);
        const wbm_lane_merge merge = {into[end], start, apart_at(lane, into[end], start)};
        lane->merges[end] = wbm_arena_copy(&set->arena, &merge, 1, sizeof merge);
    }
}

/* Adds the lanes, with their widths and their neighbours. */
static wbm_lane *add_lanes(wbm_lane_set *set, wbm_lane_section *lane_section) {
    wbm_lane *lanes = set->lanes.items + set->lanes.count, *last[2] = {0};
    lane_section->lanes = lanes;
    lane_section->count = lane_section->zones->across.count;
    set->lanes.count += lane_section->count;
    WBM_ASSERT(set->lanes.count <= set->lanes.capacity);
    const wbm_lane_zone *longest = lane_section->zones;
    for (const wbm_lane_zone *part = longest; part <= end_zone(lane_section, 1); part++) {
        if (part->ends[1] - part->ends[0] > longest->ends[1] - longest->ends[0]) longest = part;
    }
    for (size_t i = 0; i < lane_section->count; i++) {
        const int way = lane_section->zones->across.items[i].way, forward = way > 0;
        lanes[i] = (wbm_lane){.ends = {{.way = way}},
                              .set = set,
                              .lane_section = lane_section,
                              .width = longest->across.items[i].width,
                              .speed_limit = lane_section->speed_limits[forward]};
        bool is_beside = last[forward] != NULL;
        for (const wbm_lane_zone *part = lane_section->zones; part <= end_zone(lane_section, 1); part++) {
            is_beside = is_beside && are_neighbours(part, index_of(last[forward]), i);
        }
        if (is_beside) {
            last[forward]->beside[forward] = &lanes[i];
            lanes[i].beside[!forward] = last[forward];
        }
        last[forward] = &lanes[i];
    }
    return lanes;
}

static void fill_lane_section(wbm_lane_set *set, wbm_lane_section *lane_section) {
    const wbm_path *path = &set->road->aligned->alignment->path;
    const double turn = wbm_path_heading(path, lane_section->ends[1]) - wbm_path_heading(path, lane_section->ends[0]);
    const wbm_path_point ends[2] = {wbm_path_at(path, lane_section->ends[0]), wbm_path_at(path, lane_section->ends[1])};
    wbm_lane *lanes = add_lanes(set, lane_section);
    for (size_t i = 0; i < lane_section->count; i++) add_shift(set, &lanes[i]);
    for (wbm_lane *lane = lanes; lane < lanes + lane_section->count; lane++) {
        const int way = lane->ends->way, forward = way > 0;
        add_merges(set, lane);
        for (int end = 0; end < 2; end++) {
            const double s = lane_section->ends[end == forward];
            lane->ends[end] = (wbm_lane_end){set->road->aligned->id, s, wbm_lane_offset(lane, s), way};
        }
        const double offset = lane->ends[1].offset;
        lane->end = wbm_xz_along(wbm_xz_of(ends[forward].position), wbm_xz_right(ends[forward].direction), offset);
        /* A curve at a steady offset is shorter than the centreline by that offset times the angle turned. */
        lane->length = wbm_max(lane_section->ends[1] - lane_section->ends[0] - turn * offset, WBM_SAME_LANE_PLACE);
    }
}

void wbm_list_road_lanes(wbm_lane_set *set, wbm_arena *scratch) {
    list_lane_sections(&(lister){set, scratch});
    size_t count = 1;
    for (size_t i = 0; i < set->lane_sections.count; i++) count += set->lane_sections.items[i].zones->across.count;
    WBM_ARENA_RESERVE(&set->arena, &set->lanes, count);
    for (size_t i = 0; i < set->lane_sections.count; i++) fill_lane_section(set, &set->lane_sections.items[i]);
    wbm_name_road_lanes(set, scratch);
}
