/* Makes a road's lanes in lane sections, as OpenDRIVE has them: lengths within which no lane starts or ends.
 *
 * Each zone has lanes of its own, but a transition is many zones, most of which only change a kerb or a surface. So
 * zones whose lanes run on one for one are joined, while those lanes keep still, or while they keep moving. A lane that
 * ends then eases into its neighbour over its whole taper, or ahead of its square end, however the zones are cut. */
#include "base/assert.h"
#include "geometry/spline.h"
#include "lanes/lanes.h"
#include "lanes/line.h"

/* Metres: lanes with no more between them are neighbours, which is too little for a kerb and a barrier. */
#define WIDEST_GAP 0.45
/* Metres: the lanes of two zones are one if they meet within this. */
#define SAME_LINE 0.02
/* Metres: a merge takes in no more of a road whose lanes move all along. */
#define LONGEST_MERGE 120.0

/* A lane section of one zone. */
typedef struct draft {
    wbm_lane_zone own;
    const wbm_corridor *corridor;
    const wbm_road_node *nodes[2];
} draft;

typedef struct lister {
    wbm_lane_set *set;
    wbm_arena *scratch;
    WBM_ARRAY(draft) drafts;
} lister;

static void add_link_zones(lister *work, const wbm_road_link *link) {
    const wbm_corridor *corridor = link->mesh->corridor;
    for (size_t i = 0; i < corridor->zones.count; i++) {
        const wbm_zone *zone = &corridor->zones.items[i].zone;
        WBM_APPEND(work->scratch, &work->drafts,
                   (draft){{{zone->from, zone->to}, zone}, corridor, {link->nodes[0], link->nodes[1]}});
    }
}

/* On a closed road the range may lie on any lap, and over the seam. */
static void add_plain_zones(lister *work, const wbm_road_node *node, wbm_range range) {
    const wbm_alignment *alignment = work->set->road->aligned->alignment;
    const wbm_zone *last = &alignment->zones.items[alignment->zones.count - 1];
    double s = wbm_alignment_wrap(alignment, range.from), left = range.to - range.from;
    for (const wbm_zone *zone = wbm_zone_at(&alignment->zones, s); left > WBM_SAME_LANE_PLACE; s = zone->from) {
        const double to = wbm_min(zone->to, s + left);
        if (to > s + WBM_SAME_LANE_PLACE)
            WBM_APPEND(work->scratch, &work->drafts, (draft){{{s, to}, zone}, NULL, {node, node}});
        left -= to - s;
        zone = zone == last ? alignment->zones.items : zone + 1;
    }
}

/* What the branches leave of a member. */
static void add_incidence_zones(lister *work, const wbm_incidence *incidence) {
    if (!incidence->node->binding.patch) return;
    wbm_branches branches = {0};
    wbm_add_branches(work->scratch, &branches, incidence->node, incidence->member);
    wbm_range rest = incidence->member->range;
    if (wbm_is_ring(incidence->member) && branches.count)
        rest = (wbm_range){branches.items->range.from,
                           branches.items->range.from + wbm_aligned_length(work->set->road->aligned)};
    for (size_t i = 0; i < branches.count; i++) {
        add_plain_zones(work, incidence->node, (wbm_range){rest.from, branches.items[i].range.from});
        rest.from = branches.items[i].range.to;
    }
    add_plain_zones(work, incidence->node, rest);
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

static bool runs_on(const wbm_lane_zone *part, const wbm_lane_zone *next) {
    const bool is_moving = moves(part);
    if (part->across.count != next->across.count || is_moving != moves(next)) return false;
    const double s = next->ends[0];
    for (size_t i = 0; i < part->across.count; i++) {
        const wbm_zone_lane *own = &part->across.items[i], *other = &next->across.items[i];
        if (own->way != other->way || fabs(offset_in(part, i, s) - offset_in(next, i, s)) > SAME_LINE) return false;
        if (!is_moving && fabs(own->width - other->width) > SAME_LINE) return false;
        for (size_t k = 0; k < i; k++) {
            if (coincide(part, k, i, s)) return false;
        }
    }
    return true;
}

static bool adjoin(const wbm_lane_section *first, const wbm_lane_section *second) {
    return first->corridor == second->corridor && first->nodes[0] == second->nodes[0] &&
           fabs(second->ends[0] - first->ends[1]) < WBM_SAME_LANE_PLACE;
}

static void list_lane_sections(lister *work) {
    wbm_lane_set *set = work->set;
    for (size_t i = 0; i < set->road->links.count; i++) add_link_zones(work, &set->road->links.items[i]);
    for (size_t i = 0; i < set->road->incidences.count; i++) add_incidence_zones(work, &set->road->incidences.items[i]);
    wbm_sort(work->drafts.items, work->drafts.count, sizeof(draft), wbm_compare_doubles);
    wbm_lane_zone *parts = WBM_ARENA_NEW(&set->arena, wbm_lane_zone, work->drafts.count);
    for (size_t i = 0; i < work->drafts.count; i++) {
        const draft *next = &work->drafts.items[i];
        const wbm_morph *morph = next->own.zone->morph;
        parts[i] = next->own;
        parts[i].across = i > 0 && morph == parts[i - 1].zone->morph
                              ? parts[i - 1].across
                              : wbm_zone_lanes_of(&set->arena, morph, set->traffic);
        const wbm_lane_section made = {
            {next->own.ends[0], next->own.ends[1]}, next->corridor, &parts[i], 1, {next->nodes[0], next->nodes[1]}};
        wbm_lane_section *last = i > 0 ? &set->lane_sections.items[set->lane_sections.count - 1] : NULL;
        if (last && adjoin(last, &made) && runs_on(&parts[i - 1], &parts[i])) {
            last->ends[1] = made.ends[1];
            last->zone_count++;
        } else {
            WBM_APPEND(&set->arena, &set->lane_sections, made);
        }
    }
}

static size_t index_of(const wbm_lane *lane) { return (size_t)(lane - lane->lane_section->lanes); }

static const wbm_lane_zone *end_zone(const wbm_lane_section *lane_section, int end) {
    return &lane_section->zones[end ? lane_section->zone_count - 1 : 0];
}

/* Where its zones have it. */
static double unmerged_offset(const wbm_lane *lane, double s) {
    const wbm_lane_section *own = lane->lane_section;
    return offset_in(&own->zones[wbm_last_at_or_below(own->zones, own->zone_count, sizeof *own->zones, s)],
                     index_of(lane), s);
}

double wbm_lane_offset(const wbm_lane *lane, double s) {
    for (int end = 0; end < 2; end++) {
        const wbm_lane_merge *merge = lane->merges[end];
        const double share = merge ? (s - merge->start) / (lane->lane_section->ends[end] - merge->start) : 0;
        if (share > 0) return unmerged_offset(merge->into, s) + merge->apart * (1 - wbm_ease(wbm_min(share, 1)));
    }
    return unmerged_offset(lane, s);
}

/* How far a zone leads a lane away from its own ground by one end: by nothing, unless it merges there. */
static double stray_of(const wbm_lane_zone *part, size_t lane, int end) {
    const double *offsets = part->across.items[lane].offsets;
    const wbm_line *from = &part->zone->morph->ends[!end].ground, *to = &part->zone->morph->ends[end].ground;
    const size_t i = edge_at(from, offsets[!end]);
    const double share =
        (offsets[!end] - from->points[i].u) / wbm_max(from->points[i + 1].u - from->points[i].u, WBM_LEAST_DIVISOR);
    return fabs(wbm_lerp(to->points[i].u, to->points[i + 1].u, share) - offsets[end]);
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
            stray_of(part, i, end) + SAME_LINE < stray_of(part, index_of(into), end))
            into = &own->lanes[i];
    }
    if (into == lane) return NULL;
    for (size_t i = 0; i < own->zone_count && *length < LONGEST_MERGE; i++) {
        const double *ends = own->zones[end ? own->zone_count - 1 - i : i].ends;
        if (fabs(apart_at(lane, into, ends[!end])) <= fabs(apart_at(lane, into, ends[end]))) break;
        *length += ends[1] - ends[0];
    }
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

/* The nearest neighbour that goes on where this lane ends square, and the length that a driver takes to get there. */
static const wbm_lane *find_way_round(const wbm_lane *lane, int end, const wbm_lane_zone *beyond, double *length) {
    if (!beyond || goes_on(lane, end, beyond)) return NULL;
    const wbm_lane *into = NULL;
    for (int side = 0; side < 2; side++) {
        const wbm_lane *other = lane->beside[side];
        while (other && !goes_on(other, end, beyond)) other = other->beside[side];
        const double wanted =
            other ? WBM_LANE_CHANGE_PER_METRE * fabs(apart_at(lane, other, lane->lane_section->ends[end])) : 0;
        if (other && (!into || wanted < *length)) into = other, *length = wanted;
    }
    return into;
}

static void add_merges(wbm_lane_set *set, wbm_lane *lane) {
    const wbm_lane_section *own = lane->lane_section, *last = &set->lane_sections.items[set->lane_sections.count - 1];
    const wbm_lane_zone *beyond[2] = {own > set->lane_sections.items && adjoin(own - 1, own) ? end_zone(own - 1, 1)
                                                                                             : NULL,
                                      own < last && adjoin(own, own + 1) ? end_zone(own + 1, 0) : NULL};
    const wbm_lane *into[2];
    double lengths[2] = {0, 0};
    for (int end = 0; end < 2; end++) {
        into[end] = find_taper(lane, end, &lengths[end]);
        if (!into[end]) into[end] = find_way_round(lane, end, beyond[end], &lengths[end]);
    }
    const double room = own->ends[1] - own->ends[0], wanted = lengths[0] + lengths[1];
    for (int end = 0; end < 2; end++) {
        if (lengths[end] < WBM_SAME_LANE_PLACE) continue;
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
    for (size_t i = 0; i < lane_section->count; i++) {
        const int way = lane_section->zones->across.items[i].way, forward = way > 0;
        lanes[i] = (wbm_lane){.ends = {{.way = way}}, .set = set, .lane_section = lane_section, .width = INFINITY};
        bool is_beside = last[forward] != NULL;
        for (const wbm_lane_zone *part = lane_section->zones; part <= end_zone(lane_section, 1); part++) {
            lanes[i].width = wbm_min(lanes[i].width, part->across.items[i].width);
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
}
