/* Carries a cycle track across the mouths of lesser roads, and a pavement across driveways.
 *
 * The major road's ribbon is widened to the outer edge of what it carries. All else follows from that. The track is
 * part of the junction's sheet, with its own height and material. The kerb and the grass before it are a divider,
 * which opens at each mouth as a median would. The lesser road joins at the track's outer edge, is fitted to its
 * height, and stops short of it. What is left of the verge turns the corner there.
 *
 * A side carries only as much as every road that leaves by it allows. A lesser road that has tracks of its own carries
 * them too, so that they run straight up to the major road's. */
#include "network/widening/crossovers.h"

#include "network/rules/side_roads.h"
#include "network/widening/carrying.h"

/* Metres: a driveway's lanes are no wider than the first, in which two cars just pass, and its ground than the second.
 */
#define WIDEST_DRIVEWAY_LANES 5.01
#define WIDEST_DRIVEWAY 6.0
/* Metres: the most radius that a driveway's corners have, and the least that is left behind a crossover. */
#define DRIVEWAY_RADIUS 2.4
#define LEAST_RADIUS 0.8
/* The share of a corner's radius by which a crossover is wider than its arm, on either side. Beyond that a fillet lies
 * within 3% of its radius from the kerb. */
#define FLARE_SHARE 0.75
/* Metres: a carried path that stepped further aside where two roads meet would jut into the lanes. */
#define WIDEST_JOG 0.5

static bool is_lesser(const wbm_side_road *road) {
    return road->is_square && !road->arm->alignment->spec->desc.closed &&
           road->arm->member->precedence < road->host->member->precedence;
}

/* A footpath or a cycle path meets a pavement as a driveway does. */
static bool is_driveway(const wbm_side_road *road) {
    const wbm_optional_bool asked = road->arm->member->rules[road->end].driveway;
    if (asked.set) return asked.value;
    const wbm_slice *slice = wbm_ribbon_slice_at(road->arm, wbm_range_end(road->arm->member->claim, road->end));
    const wbm_cross_section *ends = slice->layout->zone->morph->ends;
    unsigned uses = 0;
    for (size_t i = 0; i < ends->strips.count; i++) uses |= ends->strips.items[i].slot->section->data->uses;
    if (uses && !(uses & ~(unsigned)(WBM_USE_FOOT | WBM_USE_BICYCLE))) return true;
    return uses == WBM_USE_CAR &&
           wbm_slice_car_edge(slice, 1) - wbm_slice_car_edge(slice, 0) <= WIDEST_DRIVEWAY_LANES &&
           slice->points[ends->ground.count - 1].u - slice->points->u <= WIDEST_DRIVEWAY;
}

/* One side of a ribbon. */
typedef struct roadside {
    const wbm_ribbon *ribbon;
    int side;
} roadside;

typedef WBM_ARRAY(roadside) roadsides;

/* The side that carries on from another, past its start (0) or its end (1), and that ribbon's own end there. In a fork
 * it is the outermost arm's. */
static roadside side_beyond(const wbm_node_plan *plan, roadside from, int end, int *its_end) {
    const wbm_ribbon *own = from.ribbon;
    roadside found = {0};
    double outermost = -INFINITY;
    for (size_t i = 0; i < own->ties.count; i++) {
        const wbm_tie *tie = own->ties.items[i];
        const int mine = wbm_tie_side(plan, tie, own), far = tie->s[!mine] > 0;
        if (!tie->is_gentle || (tie->s[mine] > 0) != end) continue;
        const wbm_ribbon *next = &plan->ribbons[tie->members[!mine]];
        const wbm_xz leaving = wbm_xz_scale(next->alignment->path.ends[far].direction, far ? -1 : 1);
        const double outward = wbm_xz_cross(own->alignment->path.ends[end].direction, leaving) * (from.side ? 1 : -1);
        if (outward <= outermost) continue;
        outermost = outward;
        found = (roadside){next, from.side != (far == end)};
        *its_end = far;
    }
    return found;
}

static double kerb_offset(roadside of, int end) {
    return fabs(wbm_slice_car_edge(&of.ribbon->slices.items[of.ribbon->inner[end]], of.side));
}

/* A side and all that carry on from it, along which one kerb runs. None, if that ends between the arms of a fork, or
 * steps aside. */
static roadsides kerb_along(const wbm_node_plan *plan, roadside start) {
    roadsides kerb = {0};
    WBM_APPEND(plan->arena, &kerb, start);
    for (int way = 0; way < 2; way++) {
        roadside at = start;
        for (int end = way, its_end = 0, back = 0; kerb.count <= plan->ribbon_count; end = !its_end) {
            const roadside next = side_beyond(plan, at, end, &its_end);
            if (!next.ribbon || next.ribbon == start.ribbon) break;
            if (side_beyond(plan, next, its_end, &back).ribbon != at.ribbon) return (roadsides){0};
            if (fabs(kerb_offset(at, end) - kerb_offset(next, its_end)) > WIDEST_JOG) return (roadsides){0};
            WBM_APPEND(plan->arena, &kerb, next);
            at = next;
        }
    }
    return kerb;
}

static bool can_carry(const wbm_node_plan *plan, roadsides kerb, unsigned uses) {
    for (size_t i = 0; i < kerb.count; i++) {
        if (!wbm_ribbon_can_carry(plan->arena, kerb.items[i].ribbon, kerb.items[i].side, uses)) return false;
    }
    return kerb.count > 0;
}

/* A path is carried along the whole of a kerb or not at all. Else it would end in the middle of a mouth. */
static unsigned uses_to_carry(const wbm_node_plan *plan, roadsides kerb) {
    bool are_driveways = true;
    for (size_t k = 0; k < kerb.count; k++) {
        const wbm_side_roads roads = wbm_side_roads_of(plan, kerb.items[k].ribbon);
        for (size_t i = 0; i < roads.count; i++) {
            if (roads.items[i].side != kerb.items[k].side) continue;
            if (!is_lesser(&roads.items[i])) return 0;
            are_driveways &= is_driveway(&roads.items[i]);
        }
    }
    if (are_driveways && can_carry(plan, kerb, WBM_USE_FOOT)) return WBM_USE_FOOT | WBM_USE_BICYCLE;
    return can_carry(plan, kerb, WBM_USE_BICYCLE) ? WBM_USE_BICYCLE : 0;
}

static bool has_side_road(const wbm_side_roads *roads, int side) {
    for (size_t i = 0; i < roads->count; i++) {
        if (roads->items[i].side == side) return true;
    }
    return false;
}

static bool has_paths(const wbm_ribbon *ribbon) {
    const wbm_cross_section *ends = ribbon->slices.items->layout->zone->morph->ends;
    for (size_t i = 0; i < ends->strips.count; i++) {
        if (wbm_section_has_lane(ends->strips.items[i].slot->section, WBM_USE_FOOT | WBM_USE_BICYCLE)) return true;
    }
    return false;
}

void wbm_plan_carry_verges(const wbm_node_plan *plan) {
    unsigned(*uses)[2] = (unsigned(*)[2])WBM_ARENA_NEW(plan->arena, unsigned, 2 * plan->ribbon_count);
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        wbm_ribbon *host = &plan->ribbons[i];
        if (!host->goes_through || !has_paths(host)) continue;
        const wbm_side_roads roads = wbm_side_roads_of(plan, host);
        for (int side = 0; side < 2; side++) {
            const roadsides kerb =
                has_side_road(&roads, side) ? kerb_along(plan, (roadside){host, side}) : (roadsides){0};
            const unsigned carried = uses_to_carry(plan, kerb);
            host->has_crossovers[side] = carried != 0;
            for (size_t k = 0; k < kerb.count; k++)
                uses[kerb.items[k].ribbon - plan->ribbons][kerb.items[k].side] |= carried;
        }
        for (size_t k = 0; k < 2 * roads.count; k++) {
            const wbm_side_road *road = &roads.items[k / 2];
            if (!host->has_crossovers[road->side]) continue;
            wbm_arm_rules *rules = &road->arm->member->rules[road->end];
            rules->carried |= uses[i][road->side];
            /* The pavement is its crossing. */
            if (rules->carried & WBM_USE_FOOT) rules->has_crossing = false;
            if (wbm_ribbon_can_carry(plan->arena, road->arm, (int)(k % 2), WBM_USE_BICYCLE))
                uses[road->arm - plan->ribbons][k % 2] |= WBM_USE_BICYCLE;
        }
    }
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        if (uses[i][0] || uses[i][1]) wbm_ribbon_carry(plan->arena, &plan->ribbons[i], uses[i]);
    }
}

static wbm_crossover crossover_of(const wbm_node_plan *plan, const wbm_side_road *road) {
    const wbm_slice *slice = wbm_ribbon_slice_at(road->host, road->tie->s[road->own]);
    const double offsets[2] = {wbm_slice_car_edge(slice, road->side), wbm_slice_edge(slice, road->side)};
    wbm_crossover made = {road->host, road->arm, road->side, road->end, wbm_side_road_passing(plan, road, offsets)};
    const wbm_arm_rules *rules = &road->arm->member->rules[road->end];
    const bool is_tight = rules->carried & WBM_USE_FOOT && !rules->is_radius_asked;
    made.radius = is_tight ? wbm_min(rules->radius, DRIVEWAY_RADIUS) : rules->radius;
    made.flare = FLARE_SHARE * made.radius;
    made.radius = wbm_max(made.radius - fabs(offsets[1] - offsets[0]), wbm_min(made.radius, LEAST_RADIUS));
    return made;
}

void wbm_plan_list_crossovers(wbm_node_plan *plan) {
    plan->crossovers.count = 0;
    for (wbm_ribbon *host = plan->ribbons; host < plan->ribbons + plan->ribbon_count; host++) {
        if (!host->has_crossovers[0] && !host->has_crossovers[1]) continue;
        const wbm_side_roads roads = wbm_side_roads_of(plan, host);
        for (size_t i = 0; i < roads.count; i++) {
            if (!host->has_crossovers[roads.items[i].side]) continue;
            const wbm_crossover made = crossover_of(plan, &roads.items[i]);
            WBM_APPEND(plan->arena, &plan->crossovers, made);
        }
    }
}
