/* Carries the arms' verges round the corners of a junction whose connecting roads have none.
 *
 * A corner is the edge of a connecting road that runs from the edge of one arm's carriageway to the edge of its
 * neighbour's. The two verges are laid beside it. They blend if they are made alike, and else each takes half. */
#include "junction/declared/bands.h"

#include "network/declared.h"

/* Metres: how near a corner must start and end to the arms' edges, and the least verge that counts. */
#define NEAR_THE_EDGE 0.6
#define NARROWEST_VERGE 0.3
/* Metres: arms that lie further apart are joined only along a connecting road. */
#define LONGEST_STRAIGHT 30.0
/* Of connecting roads in a row with verges of their own. */
#define MOST_FOLLOWED 8
/* The share of a corner's radius that its verge may fill. */
#define BEND_FILL 0.9

/* What an arm has beyond its carriageway on one side, at its very end. */
typedef struct verge {
    const wbm_ribbon *ribbon;
    const wbm_layout *layout;
    wbm_ground_row row;
    int side;
    size_t count; /* Of edges. */
} verge;

/* Counted outward. */
static size_t point_of(const verge *own, size_t i) {
    return own->side ? own->layout->cars.edges[1] + i : own->layout->cars.edges[0] - i;
}

static double depth_of(const verge *own, size_t i) {
    return fabs(own->row.points[point_of(own, i)].u - own->row.points[point_of(own, 0)].u);
}

static wbm_xz foot_of(const verge *own) { return own->row.places[point_of(own, 0)]; }

static const wbm_slice *end_slice(const wbm_ribbon *ribbon, int end) {
    return &ribbon->slices.items[end ? ribbon->slices.count - 1 : 0];
}

/* On the left (0) or the right (1) of whoever arrives at one end of a ribbon. */
static verge verge_of(const wbm_node_plan *plan, const wbm_ribbon *ribbon, int end, int hand) {
    const wbm_slice *slice = end_slice(ribbon, end);
    const wbm_layout *layout = slice->layout;
    const int side = hand == end;
    return (verge){ribbon, layout, wbm_ground_row_at(plan, ribbon, layout, slice), side,
                   side ? layout->zone->morph->ends->ground.count - 1 - layout->cars.edges[1] : layout->cars.edges[0]};
}

/* One edge of a connecting road. */
typedef struct corner {
    const wbm_ribbon *ribbon;
    int side;
    bool is_reversed; /* It runs from the second arm to the first. */
} corner;

static double verge_width(const wbm_slice *slice, int side) {
    const size_t last = slice->layout->zone->morph->ends->ground.count - 1;
    return fabs(slice->points[side ? last : 0].u - wbm_slice_car_edge(slice, side));
}

/* Follows a verge along the connecting roads that carry it on. Gives false once it has reached `goal`. */
static bool carry_on(const wbm_node_plan *plan, verge *own, int hand, wbm_xz goal) {
    for (size_t next = 0, followed = 0; next < 2 * plan->ribbon_count && followed < MOST_FOLLOWED;) {
        const wbm_ribbon *ribbon = plan->ranked[next / 2];
        const int entry = (int)(next++ % 2), side = hand != entry;
        if (wbm_arm_end(ribbon->member) >= 0 || ribbon == own->ribbon ||
            wbm_xz_distance(end_slice(ribbon, entry)->edges[side], foot_of(own)) > NEAR_THE_EDGE ||
            verge_width(&ribbon->slices.items[ribbon->slices.count / 2], side) < NARROWEST_VERGE)
            continue;
        *own = verge_of(plan, ribbon, !entry, hand);
        if (wbm_xz_distance(foot_of(own), goal) < NEAR_THE_EDGE) return false;
        followed++;
        next = 0;
    }
    return true;
}

static corner find_corner(const wbm_node_plan *plan, const verge verges[2]) {
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
        const corner tried = {plan->ranked[i / 2], (int)(i % 2), i % 2};
        bool fits = wbm_arm_end(tried.ribbon->member) < 0;
        for (int k = 0; k < 2 && fits; k++)
            fits = wbm_xz_distance(end_slice(tried.ribbon, k != tried.is_reversed)->edges[tried.side],
                                   foot_of(&verges[k])) < NEAR_THE_EDGE;
        if (fits) return tried;
    }
    return (corner){0};
}

/* How far a verge may reach from a slice's edge. */
static double room_beside(const corner *along, const wbm_slice *slice) {
    const wbm_path *path = &along->ribbon->alignment->path;
    const double curvature = wbm_path_extremes_between(path, slice->s - 1, slice->s + 1).curvature[along->side];
    const double edge = wbm_slice_car_edge(slice, along->side) * (along->side ? 1 : -1);
    return curvature > 0 ? wbm_max(BEND_FILL * (1 / curvature - edge), 0) : INFINITY;
}

/* With the look of one edge of a verge. */
static void add_band(wbm_bands *bands, const verge *own, const wbm_ribbon *along, size_t edge, const wbm_band_row *rows,
                     size_t count) {
    const wbm_band like = wbm_band_of_edge(own->ribbon, own->layout, point_of(own, edge + !own->side));
    WBM_APPEND(bands->plan->arena, &bands->list,
               (wbm_band){WBM_BAND_CORNER, along, false, like.look, like.kerb, rows, count});
}

/* Over some of the corner's slices. `ends` are the verges at the connecting road's start and its end. */
static void add_verge(wbm_bands *bands, const corner *along, const verge *const ends[2], size_t first, size_t last) {
    const wbm_slice *slices = along->ribbon->slices.items;
    const double length = along->ribbon->alignment->path.length;
    for (size_t edge = 0; edge < ends[0]->count && last > first; edge++) {
        if (depth_of(ends[0], edge) == depth_of(ends[0], edge + 1)) continue;
        wbm_band_row *rows = WBM_ARENA_NEW(bands->plan->arena, wbm_band_row, last - first + 1);
        for (size_t i = first; i <= last; i++) {
            const double share = slices[i].s / length, room = room_beside(along, &slices[i]);
            const wbm_xz outward = wbm_xz_scale(wbm_xz_right(slices[i].forward), along->side ? 1 : -1);
            wbm_band_row *row = &rows[i - first];
            row->s = slices[i].s;
            for (size_t k = 0; k < 2; k++) {
                const size_t at = along->side ? k : !k,
                             points[2] = {point_of(ends[0], edge + k), point_of(ends[1], edge + k)};
                const double depth = wbm_lerp(depth_of(ends[0], edge + k), depth_of(ends[1], edge + k), share);
                row->places[at] =
                    share == 0 || share == 1
                        ? ends[share == 1]->row.places[points[share == 1]]
                        : wbm_xz_snapped(wbm_xz_along(slices[i].edges[along->side], outward, wbm_min(depth, room)));
                row->offsets[at] = along->side ? depth : -depth;
                row->reliefs[at] = wbm_lerp(ends[0]->row.reliefs[points[0]], ends[1]->row.reliefs[points[1]], share);
            }
        }
        add_band(bands, ends[0], along->ribbon, edge, rows, last - first + 1);
    }
}

static bool are_alike(const verge *a, const verge *b) {
    for (size_t i = 0; i < a->count && a->count == b->count; i++) {
        if ((depth_of(a, i) == depth_of(a, i + 1)) != (depth_of(b, i) == depth_of(b, i + 1))) return false;
    }
    return a->count == b->count;
}

/* With no connecting road to follow: one verge runs straight across, and narrows to the other's width. */
static void add_straight(wbm_bands *bands, const verge verges[2]) {
    const wbm_xz feet[2] = {foot_of(&verges[0]), foot_of(&verges[1])};
    const double length = wbm_xz_distance(feet[0], feet[1]);
    if (length > LONGEST_STRAIGHT || !verges[0].count || !verges[1].count) return;
    const bool is_blended = are_alike(&verges[0], &verges[1]);
    const int lead = verges[1].count > verges[0].count;
    const verge *own = &verges[lead], *other = &verges[!lead];
    const wbm_xz rim = other->row.places[point_of(other, other->count)];
    for (size_t edge = 0; edge < own->count; edge++) {
        if (depth_of(own, edge) == depth_of(own, edge + 1)) continue;
        wbm_band_row *rows = WBM_ARENA_NEW(bands->plan->arena, wbm_band_row, 2);
        rows[1].s = length;
        for (size_t k = 0; k < 2; k++) {
            const double depth = depth_of(own, edge + k);
            const double share = depth > 0 ? wbm_min(depth / depth_of(other, other->count), 1) : 0;
            rows[lead].places[!k] = own->row.places[point_of(own, edge + k)];
            rows[!lead].places[!k] =
                is_blended ? other->row.places[point_of(other, edge + k)]
                           : wbm_xz_snapped(wbm_xz_between(feet[!lead], rim, edge + k == own->count ? 1 : share));
            for (int i = 0; i < 2; i++) {
                const verge *given = is_blended ? &verges[i] : own;
                rows[i].offsets[!k] = -depth;
                rows[i].reliefs[!k] = given->row.reliefs[point_of(given, edge + k)];
            }
        }
        add_band(bands, own, own->ribbon, edge, rows, 2);
    }
}

/* From the left of whoever arrives by one arm, to the right of whoever arrives by the other. */
static void add_corner(wbm_bands *bands, const wbm_ribbon *from, const wbm_ribbon *to) {
    const wbm_node_plan *plan = bands->plan;
    verge verges[2] = {verge_of(plan, from, !from->member->has_arm[1], 0),
                       verge_of(plan, to, !to->member->has_arm[1], 1)};
    for (int hand = 0; hand < 2; hand++) {
        if (!carry_on(plan, &verges[hand], hand, foot_of(&verges[!hand]))) return;
    }
    if (!verges[0].count && !verges[1].count) return;
    const corner along = find_corner(plan, verges);
    if (!along.ribbon || (along.ribbon->slices.count == 2 && !are_alike(&verges[0], &verges[1]))) {
        add_straight(bands, verges);
        return;
    }
    const verge *start = &verges[along.is_reversed], *end = &verges[!along.is_reversed];
    const size_t last = along.ribbon->slices.count - 1;
    if (are_alike(start, end)) {
        add_verge(bands, &along, (const verge *[]){start, end}, 0, last);
    } else {
        add_verge(bands, &along, (const verge *[]){start, start}, 0, last / 2);
        add_verge(bands, &along, (const verge *[]){end, end}, last / 2, last);
    }
}

void wbm_bands_add_corners(wbm_bands *bands) {
    const wbm_node_plan *plan = bands->plan;
    for (size_t i = 0; i < plan->ribbon_count && wbm_arm_end(plan->ranked[i]->member) >= 0; i++) {
        const wbm_member *next = wbm_next_arm(plan->node, plan->ranked[i]->member);
        if (next) add_corner(bands, plan->ranked[i], &plan->ribbons[next - plan->node->members.items]);
    }
}
