/* Decides where a node's ground is a junction, and where it is still its roads' own.
 *
 * A node takes in all that overlaps, so a pit lane and its track are one mesh for hundreds of metres. Each ribbon is
 * therefore cut into spans. It is in the junction round each of its ties, and wherever another carriageway closes in on
 * it or parts from it; a long enough length between those is plain road. Where all the roads of a span run the same
 * way, as at a merge or a fork, its ground is both.
 *
 * A vertex has one number for its road and its `s`: the ribbons' ranges are laid end to end on one axis. The corners
 * of a triangle are on one ribbon, so that number can be interpolated. */
#include "junction/ownership.h"

#include "base/assert.h"
#include "network/declared.h"

/* Metres of the axis before and after each ribbon's range, for the corners of triangles that reach past its ends. */
#define OVERHANG 64.0
/* Metres: a shorter length between two parts of a junction, or beside one, is no road of its own. */
#define SHORTEST_ROAD 30.0
/* Two carriageways part where the gap between them, and so many metres more, would close within the second along the
 * road. So edges that touch part from 1 in 30, and ones 10 m apart from 22 degrees. */
#define GAP_MARGIN 1.0
#define PARTING_LENGTH 30.0

static double axis_length(const wbm_ribbon *ribbon) {
    return ceil(wbm_range_length(ribbon->member->range)) + 2 * OVERHANG;
}

double wbm_ribbon_place_origin(const wbm_node_plan *plan, const wbm_ribbon *ribbon) {
    double start = OVERHANG;
    for (const wbm_ribbon *before = plan->ribbons; before < ribbon; before++) start += axis_length(before);
    return ribbon->member->range.from - start;
}

float wbm_ribbon_place_s(const wbm_node_plan *plan, const wbm_ribbon *ribbon, double s, double near) {
    const wbm_range allowed = wbm_range_grown(ribbon->member->range, OVERHANG - 1);
    s = wbm_on_lap_of(ribbon->alignment, (wbm_range){near, near}, s);
    return (float)(wbm_clamp(s, allowed.from, allowed.to) - wbm_ribbon_place_origin(plan, ribbon));
}

void wbm_place_on_nearest_ribbon(const wbm_node_plan *plan, const wbm_vec3 corners[3], wbm_vertex_place places[3]) {
    wbm_projections near;
    wbm_plan_project(plan, wbm_xz_of(wbm_between(wbm_between(corners[0], corners[1], 0.5), corners[2], 1.0 / 3)),
                     &near);
    const wbm_ribbon *ribbon = near.items->ribbon;
    for (int i = 0; i < 3; i++) {
        const wbm_projection at = wbm_plan_project_onto(plan, ribbon, wbm_xz_of(corners[i]));
        places[i] = (wbm_vertex_place){wbm_ribbon_place_s(plan, ribbon, at.s, near.items->s), (float)at.offset,
                                       (float)WBM_OFF_LANES};
    }
}

/* A length of a ribbon that is in the junction. */
typedef struct meeting {
    wbm_range range;
    bool opens[2]; /* Its left and its right side. */
    bool is_crossed;
} meeting;

typedef WBM_ARRAY(meeting) meetings;

static double reach_at(const wbm_ribbon *ribbon, double s) {
    const wbm_reach reach = wbm_projection_at(ribbon, s, 0).slice->layout->zone->morph->reach;
    return wbm_max(reach.side[0], reach.side[1]);
}

static wbm_xz forward_at(const wbm_ribbon *ribbon, double s) {
    const wbm_projection at = wbm_projection_at(ribbon, s, 0);
    return wbm_projection_forward(&at);
}

/* As far as the other road's width and the ribbon's own apron reach from a tie, of which it is member `k`. */
static meeting meeting_at_tie(const wbm_node_plan *plan, const wbm_tie *tie, int k) {
    const wbm_ribbon *own = &plan->ribbons[tie->members[k]], *other = &plan->ribbons[tie->members[!k]];
    const wbm_member *member = own->member;
    const double apron = wbm_max(member->claim.from - member->range.from, member->range.to - member->claim.to);
    const double cosine = wbm_xz_dot(forward_at(own, tie->s[k]), forward_at(other, tie->s[!k]));
    const bool is_merged_with = tie->is_merge && !tie->is_end[k];
    return (meeting){wbm_range_grown((wbm_range){tie->s[k], tie->s[k]}, apron + reach_at(other, tie->s[!k])),
                     {!is_merged_with || tie->offset < 0, !is_merged_with || tie->offset > 0},
                     !tie->is_merge && fabs(cosine) < WBM_MERGE_COSINE};
}

/* Adds one for each carriageway that parts from a side of a slice. */
static void add_partings(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const wbm_slice *slice, int side,
                         meetings *list) {
    wbm_projections near;
    wbm_plan_project_on_others(plan, ribbon, slice->edges[side], &near);
    for (const wbm_projection *other = near.items; other < near.items + near.count; other++) {
        const wbm_xz forward = wbm_projection_forward(other);
        const double sine = fabs(wbm_xz_cross(slice->forward, forward));
        if (other->distance + GAP_MARGIN >= PARTING_LENGTH * sine) continue;
        const wbm_xz apart = wbm_xz_sub(other->slice->centre, slice->centre);
        const bool is_lesser = other->ribbon->rank<ribbon->rank, is_right = wbm_xz_cross(slice->forward, apart)> 0;
        const bool is_crossed = fabs(wbm_xz_dot(slice->forward, forward)) < WBM_MERGE_COSINE &&
                                !wbm_ribbons_merge(plan, ribbon, other->ribbon);
        WBM_APPEND(plan->arena, list,
                   (meeting){wbm_range_grown((wbm_range){slice->s, slice->s}, WBM_SLICE_SPACING),
                             {is_crossed || is_lesser || !is_right, is_crossed || is_lesser || is_right},
                             is_crossed});
    }
}

/* Joins those that leave no road between them, and draws the first and the last out to the ends that they are near. */
static void join_meetings(meetings *list, wbm_range whole) {
    /* Those that start alike are joined, so their order does not matter. */
    wbm_sort(list->items, list->count, sizeof(meeting), wbm_compare_doubles);
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        meeting next = list->items[i], *last = count ? &list->items[count - 1] : NULL;
        if (next.range.from < whole.from + SHORTEST_ROAD) next.range.from = whole.from;
        if (next.range.to > whole.to - SHORTEST_ROAD) next.range.to = whole.to;
        if (!last || next.range.from >= last->range.to + SHORTEST_ROAD) {
            list->items[count++] = next;
            continue;
        }
        last->range = wbm_range_union(last->range, next.range);
        for (int side = 0; side < 2; side++) last->opens[side] |= next.opens[side];
        last->is_crossed |= next.is_crossed;
    }
    list->count = count;
}

static meetings meetings_of(const wbm_node_plan *plan, const wbm_ribbon *ribbon) {
    const wbm_range whole = ribbon->member->range;
    meetings list = {0};
    for (size_t i = 0; i < 2 * ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i / 2];
        if (&plan->ribbons[tie->members[i % 2]] == ribbon)
            WBM_APPEND(plan->arena, &list, meeting_at_tie(plan, tie, (int)(i % 2)));
    }
    join_meetings(&list, whole);
    const size_t at_ties = list.count;
    size_t next = 0;
    for (const wbm_slice *slice = ribbon->slices.items; slice < ribbon->slices.items + ribbon->slices.count; slice++) {
        while (next < at_ties && list.items[next].range.to < slice->s) next++;
        if (next < at_ties && list.items[next].range.from <= slice->s) continue;
        for (int side = 0; side < 2; side++) add_partings(plan, ribbon, slice, side, &list);
    }
    join_meetings(&list, whole);
    return list;
}

/* An arm is still its road beside a splitter island, behind the place where its traffic waits. */
static wbm_range between_splitters(const wbm_member *member) {
    const wbm_arm_rules *rules = member->rules;
    return (wbm_range){wbm_range_length(rules[0].splitter) > 0 ? rules[0].stop : member->range.from,
                       wbm_range_length(rules[1].splitter) > 0 ? rules[1].stop : member->range.to};
}

static void add_span(wbm_builder *builder, wbm_patch_span span, double first) {
    span.first = first - span.origin;
    WBM_ASSERT(!builder->spans.count || builder->spans.items[builder->spans.count - 1].first < span.first);
    WBM_APPEND(builder->arena, &builder->spans, span);
}

static void add_ribbon_spans(const wbm_node_plan *plan, const wbm_ribbon *ribbon, wbm_builder *builder) {
    const wbm_range whole = ribbon->member->range;
    const wbm_patch_span road = {.origin = wbm_ribbon_place_origin(plan, ribbon),
                                 .length = ribbon->alignment->path.length,
                                 .member = (uint32_t)(ribbon - plan->ribbons),
                                 .is_closed = ribbon->alignment->spec->desc.closed,
                                 .is_road = true};
    const meetings list = meetings_of(plan, ribbon);
    double reached = whole.from;
    for (size_t i = 0; i <= 2 * list.count; i++) {
        const meeting *here = i / 2 < list.count ? &list.items[i / 2] : NULL;
        const double end = here ? wbm_range_end(here->range, i % 2) : whole.to;
        if (end <= reached) continue;
        wbm_patch_span span = road;
        for (int side = 0; here && i % 2 && side < 2; side++)
            span.is_junction[side] = here->is_crossed || here->opens[side];
        const wbm_range crossed = wbm_range_intersection((wbm_range){reached, end}, between_splitters(ribbon->member));
        const bool is_crossed = here && i % 2 && here->is_crossed && crossed.to > crossed.from;
        span.is_road = !is_crossed || crossed.from > reached;
        add_span(builder, span, reached - (reached == whole.from ? OVERHANG : 0));
        span.is_road = false;
        if (is_crossed && crossed.from > reached) add_span(builder, span, crossed.from);
        span.is_road = true;
        if (is_crossed && crossed.to < end) add_span(builder, span, crossed.to);
        reached = end;
    }
}

void wbm_list_spans(const wbm_node_plan *plan, wbm_builder *builder) {
    /* A bend is no junction, and its ground goes to the road whose centreline is nearest. A declared
     * junction is all junction. */
    if (plan->node->kind != WBM_NODE_JUNCTION || wbm_node_is_declared(plan->node)) return;
    for (size_t i = 0; i < plan->ribbon_count; i++) add_ribbon_spans(plan, &plan->ribbons[i], builder);
}
