/* Draws the polygons whose union is a junction's middle. Each ribbon gives its carriageway, as one polygon on the
 * vertex grid. Where a road ends near another and not on it, a convex hull (Andrew's monotone chain) bridges the
 * gap: it reaches a little way into the other carriageway, so that rounding cannot part the two. Each side keeps a
 * tag that says which road's edge it came from, which the union hands on to the kerbs. */
#include "junction/outline/footprint.h"

/* Metres: how far into another carriageway a road's end reaches, so that the two surely overlap. */
#define BITE 0.3
/* Metres along for each metre that an edge moves sideways in a taper, and the least step that gets one. */
#define TAPER 6.0
#define LEAST_STEP 0.1
/* The cosine of the sharpest turn that a taper leads round. */
#define TAPER_COSINE 0.7
/* Radians between the points of an outer corner's arc. */
#define ARC_STEP 0.25
#define RETREAT_STEP 0.5
/* An end that meets more ends than this is joined to only some of them. */
enum { FEW_ENDS = 5 };

typedef WBM_ARRAY(wbm_int_point) points;

/* An end of a road within the junction. */
typedef struct tip {
    const wbm_ribbon *ribbon;
    const wbm_slice *slice;
    int end;
    wbm_xz place, onward; /* The centreline's end, moved onto the carriageway, and the way that it was going. */
    double stops[2];      /* The `s` at which its left and right edge stop. */
    /* Of the ends that it meets: how many, its neighbours on either side, and the one that is most nearly ahead. */
    size_t met;
    const struct tip *partners[3];
} tip;

typedef struct drawing {
    const wbm_node_plan *plan;
    wbm_junction_footprint made;
    tip *tips; /* Two for each ribbon. */
    points hull;
} drawing;

static wbm_xz edge_at(const wbm_ribbon *ribbon, int side, double s) {
    const wbm_projection at = wbm_projection_at(ribbon, s, 0);
    return wbm_xz_between(at.slice[0].edges[side], at.slice[1].edges[side], at.share);
}

static void add_side(drawing *draw, wbm_int_point from, wbm_int_point to, wbm_side_kind kind, wbm_edge_source source) {
    const uint32_t tag = (uint32_t)kind << WBM_SIDE_KIND_SHIFT | (uint32_t)draw->made.sides.count;
    source.is_loose = kind == WBM_SIDE_LOOSE;
    WBM_APPEND(draw->plan->arena, &draw->made.sides, (wbm_side_of_polygon){from, to, tag});
    WBM_APPEND(draw->plan->arena, &draw->made.sources, source);
}

static wbm_int_point point_at(const drawing *draw, wbm_xz place) { return wbm_int_point_at(draw->plan->origin, place); }

static wbm_edge_source near_tip(const tip *end) {
    return (wbm_edge_source){end->ribbon, end->slice->layout, 1, {end->slice->s, end->slice->s}};
}

/* Whether another road crosses an end's own before it gets there, and the end lies well clear of it. */
static bool only_crosses(const wbm_node_plan *plan, const tip *end, const wbm_ribbon *other) {
    bool crosses = false;
    for (size_t i = 0; i < end->ribbon->ties.count; i++) {
        const wbm_tie *tie = end->ribbon->ties.items[i];
        if (&plan->ribbons[tie->members[!wbm_tie_side(plan, tie, end->ribbon)]] != other) continue;
        if (tie->is_end[0] || tie->is_end[1]) return false;
        crosses = true;
    }
    const double width = wbm_xz_distance(end->slice->edges[0], end->slice->edges[1]);
    return crosses && wbm_plan_project_onto(plan, other, end->place).distance > width / 2;
}

/* A corner that pokes out on the far side of another road is drawn back along its own edge into that road. */
static double stop_of(const wbm_node_plan *plan, const tip *end, int side) {
    const wbm_ribbon *ribbon = end->ribbon;
    const wbm_range middle = wbm_ribbon_middle(ribbon);
    const double s = end->slice->s, width = wbm_xz_distance(end->slice->edges[0], end->slice->edges[1]);
    const size_t steps = (size_t)(wbm_min(2 * width + 4, (middle.to - middle.from) / 2) / RETREAT_STEP);
    for (size_t i = 0; i < steps; i++) {
        const double back = s + (end->end ? -RETREAT_STEP : RETREAT_STEP) * (double)i;
        const wbm_projection other = wbm_plan_nearest_other(plan, ribbon, edge_at(ribbon, side, back));
        if (other.distance < (i ? 1e-9 : LEAST_STEP)) return only_crosses(plan, end, other.ribbon) ? s : back;
        if (other.distance > (double)(steps - i) * RETREAT_STEP) break;
    }
    return s;
}

/* Whether another road carries on from an end. Its corners then lead into that, and no road behind may draw them back.
 */
static bool is_carried_on(const wbm_node_plan *plan, const wbm_ribbon *ribbon, int end) {
    for (size_t i = 0; i < ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i];
        if (tie->is_gentle && (tie->s[wbm_tie_side(plan, tie, ribbon)] > 0) == end) return true;
    }
    return false;
}

static tip tip_of(const wbm_node_plan *plan, const wbm_ribbon *ribbon, int end) {
    const wbm_slice *slice = &ribbon->slices.items[ribbon->inner[end]];
    tip made = {ribbon,
                slice,
                end,
                wbm_nearest_on_segment(slice->edges[0], slice->edges[1], slice->centre),
                wbm_xz_scale(slice->forward, end ? 1 : -1),
                {slice->s, slice->s}};
    if (ribbon->alignment->spec->desc.closed ||
        wbm_member_leads_away(plan->node, (size_t)(ribbon - plan->ribbons), end) || is_carried_on(plan, ribbon, end))
        return made;
    for (int side = 0; side < 2; side++) made.stops[side] = stop_of(plan, &made, side);
    return made;
}

static bool is_drawn_back(const tip *end, int side) { return end->stops[side] != end->slice->s; }

static void add_edge(drawing *draw, const tip ends[2], int side) {
    const wbm_ribbon *ribbon = ends->ribbon;
    for (size_t i = ribbon->inner[0]; i < ribbon->inner[1]; i++) {
        const wbm_slice *slice = &ribbon->slices.items[i];
        const double s[2] = {wbm_max(slice[0].s, ends[0].stops[side]), wbm_min(slice[1].s, ends[1].stops[side])};
        if (s[0] >= s[1]) continue;
        add_side(draw, point_at(draw, edge_at(ribbon, side, s[!side])), point_at(draw, edge_at(ribbon, side, s[side])),
                 WBM_SIDE_EDGE, (wbm_edge_source){ribbon, slice->layout, side, {s[!side], s[side]}});
    }
}

static void add_end(drawing *draw, const tip *end) {
    const wbm_int_point from = point_at(draw, edge_at(end->ribbon, end->end, end->stops[end->end]));
    const wbm_int_point to = point_at(draw, edge_at(end->ribbon, !end->end, end->stops[!end->end]));
    if (end->ribbon->member->has_arm[end->end]) {
        add_side(draw, from, to, WBM_SIDE_MOUTH, (wbm_edge_source){end->ribbon, end->slice->layout, end->end});
    } else if (is_drawn_back(end, 0) || is_drawn_back(end, 1)) {
        add_side(draw, from, point_at(draw, end->place), WBM_SIDE_LOOSE, near_tip(end));
        add_side(draw, point_at(draw, end->place), to, WBM_SIDE_LOOSE, near_tip(end));
    } else {
        add_side(draw, from, to, WBM_SIDE_LOOSE, near_tip(end));
    }
}

static void enclose(drawing *draw, wbm_xz place) { WBM_APPEND(draw->plan->arena, &draw->hull, point_at(draw, place)); }

static void enclose_tip(drawing *draw, const tip *end) {
    enclose(draw, end->place);
    for (int side = 0; side < 2; side++) {
        if (!is_drawn_back(end, side)) enclose(draw, end->slice->edges[side]);
    }
}

static int compare_points(const void *a, const void *b) {
    const wbm_int_point *first = a, *second = b;
    return first->x != second->x ? WBM_COMPARE(first->x, second->x) : WBM_COMPARE(first->z, second->z);
}

/* Adds the convex hull of what has been enclosed. */
static void add_hull(drawing *draw, const tip *near) {
    const size_t count = draw->hull.count;
    wbm_int_point *given = draw->hull.items, *hull = wbm_arena_alloc(draw->plan->arena, 2 * count, sizeof *hull);
    wbm_sort(given, count, sizeof *given, compare_points);
    size_t made = 0;
    for (size_t i = 0, kept = 1; i < 2 * count - 1; i++) {
        const wbm_int_point point = given[i < count ? i : 2 * count - 2 - i];
        if (i == count) kept = made;
        while (made > kept && wbm_orient2d(hull[made - 2], hull[made - 1], point) <= 0) made--;
        hull[made++] = point;
    }
    for (size_t i = 1; made > 3 && i < made; i++) add_side(draw, hull[i - 1], hull[i], WBM_SIDE_LOOSE, near_tip(near));
    draw->hull.count = 0;
}

/* Leads each corner of an end that stops short of a road into that road's carriageway. */
static void join_to_host(drawing *draw, const tip *end, const wbm_ribbon *host) {
    const wbm_range middle = wbm_ribbon_middle(host);
    enclose_tip(draw, end);
    const size_t own_count = draw->hull.count;
    for (int side = 0; side < 2; side++) {
        const wbm_projection foot = wbm_plan_project_onto(draw->plan, host, end->slice->edges[side]);
        if (is_drawn_back(end, side) || foot.distance == 0) continue;
        const wbm_xz forward = wbm_projection_forward(&foot);
        const int host_side = 2 * foot.offset > wbm_projection_edge(&foot, 0) + wbm_projection_edge(&foot, 1);
        const double along = wbm_xz_dot(end->onward, forward);
        const double inward = wbm_xz_cross(forward, end->onward) * (host_side ? -1 : 1);
        const double ahead = inward > -0.5 ? (foot.distance + BITE) * along / wbm_max(inward, 1 / TAPER) : 0;
        for (int i = 0; i < 2; i++) {
            wbm_projection bite =
                wbm_projection_at(host, wbm_clamp(foot.s + i * ahead, middle.from + BITE, middle.to - BITE), 0);
            bite.offset =
                wbm_clamp(foot.offset, wbm_projection_edge(&bite, 0) + BITE, wbm_projection_edge(&bite, 1) - BITE);
            enclose(draw, wbm_projection_place(&bite));
        }
    }
    if (draw->hull.count == own_count) draw->hull.count = 1;
    add_hull(draw, end);
}

/* Widens an end where the road that carries on from it is wider, and says whether it is. */
static bool enclose_taper(drawing *draw, const tip *end, const tip *other) {
    const wbm_range middle = wbm_ribbon_middle(end->ribbon);
    const size_t enclosed = draw->hull.count;
    for (int side = 0; side < 2; side++) {
        const int its_side = end->end == other->end ? !side : side;
        const wbm_xz apart = wbm_xz_sub(other->slice->edges[its_side], end->slice->edges[side]);
        const double step = wbm_xz_cross(end->slice->forward, apart) * (side ? 1 : -1);
        if (step < LEAST_STEP || is_drawn_back(other, its_side)) continue;
        const double back = wbm_min(TAPER * step, 0.8 * (middle.to - middle.from));
        enclose(draw, edge_at(end->ribbon, side, end->slice->s + (end->end ? -back : back)));
    }
    return draw->hull.count > enclosed;
}

static tip *tip_at(const drawing *draw, const wbm_tie *tie, int which) {
    return &draw->tips[2 * tie->members[which] + (tie->s[which] > 0)];
}

/* Whether every road at an end's place leaves between the two that turn there, so that the outside is open. */
static bool is_outer_corner(const drawing *draw, const tip *end, const tip *other) {
    const double turn = wbm_xz_cross(end->onward, other->onward);
    for (size_t i = 0; i < 2 * end->ribbon->ties.count; i++) {
        const wbm_tie *tie = end->ribbon->ties.items[i / 2];
        const int own = (int)(i % 2);
        if (!tie->is_end[own] || tip_at(draw, tie, own) != end) continue;
        if (!tie->is_end[!own]) return false;
        const wbm_xz third = tip_at(draw, tie, !own)->onward;
        if (wbm_xz_cross(end->onward, third) * turn < 0 || wbm_xz_cross(third, other->onward) * turn < 0) return false;
    }
    return true;
}

static void enclose_outer_corner(drawing *draw, const tip *end, const tip *other) {
    const wbm_xz leaving = wbm_xz_scale(other->onward, -1);
    const double turn = wbm_xz_turn(end->onward, leaving);
    const int sides[2] = {(turn < 0) == end->end, (turn < 0) != other->end};
    if (is_drawn_back(end, sides[0]) || is_drawn_back(other, sides[1]) || !is_outer_corner(draw, end, other)) return;
    const double radii[2] = {wbm_xz_distance(end->slice->edges[sides[0]], end->place),
                             wbm_xz_distance(other->slice->edges[sides[1]], other->place)};
    const wbm_xz outward = wbm_xz_scale(wbm_xz_right(end->onward), turn < 0 ? 1 : -1);
    const size_t count = (size_t)ceil(fabs(turn) / ARC_STEP);
    for (size_t i = 1; i < count; i++) {
        const double t = (double)i / (double)count;
        enclose(draw, wbm_xz_along(wbm_xz_between(end->place, other->place, t),
                                   wbm_turned(outward, wbm_direction_of(t * turn)),
                                   wbm_lerp(radii[0], radii[1], wbm_ease(t))));
    }
}

/* Lists the polygon from a side of the footprint on. */
static void list_taper(drawing *draw, size_t first, const wbm_ribbon *ribbon) {
    const size_t count = draw->made.sides.count - first;
    if (!count) return;
    wbm_xz *corners = wbm_arena_alloc(draw->plan->arena, count + 1, sizeof *corners);
    for (size_t i = 0; i <= count; i++)
        corners[i] = wbm_int_point_place(draw->plan->origin, draw->made.sides.items[first + i % count].from);
    WBM_APPEND(draw->plan->arena, &draw->made.tapers, (wbm_taper){ribbon, corners, count + 1});
}

static void join_ends(drawing *draw, const tip *a, const tip *b) {
    enclose_tip(draw, a);
    enclose_tip(draw, b);
    /* Two ends that abut squarely would only touch, and rounding could part them. */
    enclose(draw, wbm_xz_along(a->place, a->onward, -BITE));
    enclose(draw, wbm_xz_along(b->place, b->onward, -BITE));
    const bool carries_on = -wbm_xz_dot(a->onward, b->onward) > TAPER_COSINE;
    const bool widens[2] = {carries_on && enclose_taper(draw, a, b), carries_on && enclose_taper(draw, b, a)};
    enclose_outer_corner(draw, a, b);
    const size_t first = draw->made.sides.count;
    add_hull(draw, a);
    if (widens[0] || widens[1]) list_taper(draw, first, widens[0] ? a->ribbon : b->ribbon);
}

/* Rises from 0 to 4 with the angle from one end's way round to another's. */
static double bearing(const tip *from, const tip *to) {
    const double cosine = wbm_xz_dot(from->onward, to->onward);
    return wbm_xz_cross(from->onward, to->onward) >= 0 ? 1 - cosine : 3 + cosine;
}

static void find_partners(const drawing *draw) {
    const wbm_road_node *node = draw->plan->node;
    for (size_t i = 0; i < 2 * node->ties.count; i++) {
        const wbm_tie *tie = &node->ties.items[i / 2];
        if (!tie->is_end[0] || !tie->is_end[1]) continue;
        tip *own = tip_at(draw, tie, (int)(i % 2));
        const tip *other = tip_at(draw, tie, !(i % 2)), **best = own->partners;
        if (!own->met++) best[0] = best[1] = best[2] = other;
        if (bearing(own, other) < bearing(own, best[0])) best[0] = other;
        if (bearing(own, other) > bearing(own, best[1])) best[1] = other;
        if (wbm_xz_dot(own->onward, other->onward) < wbm_xz_dot(own->onward, best[2]->onward)) best[2] = other;
    }
}

/* A hull for each pair of many ends would add no ground, and the crossings of their sides would grow with the fourth
 * power of the number of ends. Neighbours close every gap, and the end ahead gives the taper. */
static bool needs_hull(const tip *end, const tip *other) {
    return end->met <= FEW_ENDS || other == end->partners[0] || other == end->partners[1] || other == end->partners[2];
}

wbm_junction_footprint wbm_junction_footprint_of(const wbm_node_plan *plan) {
    drawing draw = {plan, .tips = wbm_arena_alloc(plan->arena, 2 * plan->ribbon_count, sizeof(tip))};
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        tip *ends = &draw.tips[2 * i];
        for (int end = 0; end < 2; end++) ends[end] = tip_of(plan, &plan->ribbons[i], end);
        for (int side = 0; side < 2; side++) {
            add_edge(&draw, ends, side);
            add_end(&draw, &ends[side]);
        }
    }
    find_partners(&draw);
    for (size_t i = 0; i < plan->node->ties.count; i++) {
        const wbm_tie *tie = &plan->node->ties.items[i];
        const int ending = !tie->is_end[0];
        if (tie->is_end[0] && tie->is_end[1]) {
            const tip *a = tip_at(&draw, tie, 0), *b = tip_at(&draw, tie, 1);
            if (needs_hull(a, b) || needs_hull(b, a)) join_ends(&draw, a, b);
        } else if (tie->is_end[ending] && tie->members[0] != tie->members[1]) {
            join_to_host(&draw, tip_at(&draw, tie, ending), &plan->ribbons[tie->members[!ending]]);
        }
    }
    return draw.made;
}
