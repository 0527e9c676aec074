/* Decides how each bay of a site is carried, and sizes its skirts, piers and portals.
 *
 * A bridge or a tunnel may run on through many sites, so the rules work on a chain of bays that goes on into the
 * neighbours. They are the morphological operations in one dimension: bridges over roads and water are dilated by
 * the abutments' setback, short gaps are closed, and short runs are opened away. Each rule looks a bounded way, the
 * chain is longer than all of them together, and lengths are summed in whole millimetres. So the sites on both sides
 * of a seam come to the same answer, and an edit changes no plan beyond wbm_site_plan_reach. */
#include "base/assert.h"
#include "structures/site_neighbours.h"

/* All in metres. */
#define GREATEST_SETBACK 16.0 /* Of an abutment from a road or water beneath. */
#define LEAST_GAP 16.0        /* Two bridges or tunnels with less between them are one. */
#define LEAST_RUN 10.0        /* Shorter ones are not built, unless they cross a road or water. */
#define LEAST_BORE 24.0  /* The cuts at the mouths of a shorter tunnel would leave no hill on it, only its portals. */
#define HIGHEST_BANK 4.0 /* Of a road over the shore; the rest of its height is the depth of the water. */
#define SAME_HEIGHT 0.001
#define LEAST_SKIRT 2.0
#define SKIRT_MARGIN 2.0 /* Times the drop that is found, as only some bays are compared. */
/* Coarse triangles that sink under a road so near may pull the ground from under this one. */
#define SKIRT_REACH 48.0
#define PIER_CLEARANCE 1.0
#define PIER_FOOTING 6.0
#define OVER_ROOF 0.3 /* A skirt or a pier ends so far over a tunnel. */
#define OVER_ROAD 4.5 /* And an abutment so far over an open road. */
#define PIER_FROM_ABUTMENT 8.0
/* The spans that a deck may stretch to, to keep its piers out of a river. */
#define LONGEST_CLEAR_SPAN 1.5

enum { SKIRT_STRIDE = 8 }; /* Bays between those whose heights are compared. */

/* Lengths are whole millimetres, so that sums are the same from either end. */
typedef struct chain_bay {
    int64_t length, setback;
    const wbm_site *site;
    uint8_t support;
    bool is_needed;  /* It crosses a road or water. */
    bool is_shallow; /* As a tunnel it needs no hill on it. */
    bool is_in_river;
} chain_bay;

typedef WBM_ARRAY(chain_bay) bay_chain;

typedef struct planner {
    wbm_arena *arena;
    const wbm_site_map *map;
    const wbm_design *design;
    const wbm_site *site;
    wbm_area searched;
    wbm_site_list near; /* All that touch that area. */
    bay_chain chain;
    size_t first;     /* Of the site's own bays. */
    int junctions[2]; /* How the junction at each end of the chain is carried, or -1 if there is none. */
    const wbm_site *junction_sites[2];
} planner;

static int64_t millimetres(double metres) { return (int64_t)(metres * 1000 + 0.5); }

static double chain_reach(const wbm_design *design) {
    return wbm_portal_size_of(design).length + GREATEST_SETBACK + LEAST_GAP + LEAST_BORE + 3 * WBM_BAY_LENGTH;
}

double wbm_site_plan_reach(const wbm_design *design) {
    return wbm_max(wbm_max(chain_reach(design) + WBM_BAY_LENGTH + wbm_twin_gap(design), SKIRT_REACH),
                   2 * (design->bridge.pier_reach.x + design->bridge.pier_reach.z));
}

static chain_bay chain_bay_of(const wbm_site_list *near, const wbm_site *site, size_t index) {
    const wbm_site_bay *bay = &site->bays[index];
    chain_bay made = {millimetres(bay->to - bay->from), 0, site, bay->wanted, .is_in_river = bay->is_in_river};
    /* A road goes underground with its twin, whose cover its own cut would otherwise take away. */
    double gaps[2] = {INFINITY, INFINITY};
    if (bay->wanted == WBM_ON_GROUND && !site->is_junction && site->patch->tunnel < WBM_NEVER)
        wbm_look_alongside(near, site, bay, true, gaps);
    if (wbm_min(gaps[0], gaps[1]) < INFINITY) made.support = WBM_IN_TUNNEL;
    const wbm_bay middle = wbm_middle_of_bay(bay->shape);
    /* A threshold under the top of a portal asks for no hill, and a road above needs the roof to lie on. */
    made.is_shallow = site->patch->tunnel <= site->roof + WBM_PORTAL_ROOF ||
                      (made.support == WBM_IN_TUNNEL && wbm_lies_under_road(near, &middle, site->origin));
    const double under =
        made.support == WBM_IN_TUNNEL ? INFINITY : wbm_look_beneath(near, &middle, site->origin, 0).open;
    if (under == INFINITY && !bay->is_wet) return made;
    /* Far enough that the fill behind it stays out of the water, or the cut of the road beneath leaves it standing. */
    const wbm_slopes *slopes = &site->design->slopes;
    const double setback =
        slopes->verge + (under == INFINITY ? wbm_min(bay->top - bay->ground, HIGHEST_BANK) / slopes->fill
                                           : (bay->top - under) / slopes->cut);
    return (chain_bay){made.length, millimetres(wbm_min(setback, GREATEST_SETBACK)),
                       site,        WBM_ON_BRIDGE,
                       true,        .is_in_river = bay->is_in_river};
}

static bool junction_lies_over_road(const wbm_site_list *near, const wbm_site *junction) {
    for (size_t i = 0; i < junction->bay_count; i++) {
        if (chain_bay_of(near, junction, i).is_needed) return wbm_junction_spans_road(near, junction);
    }
    return false;
}

static uint8_t support_of_junction(const wbm_site_list *near, const wbm_site *junction) {
    const uint8_t wanted = junction->bays[0].wanted;
    if (wanted != WBM_ON_GROUND) return wanted;
    return junction_lies_over_road(near, junction) || wbm_lacks_room_for_abutment(near, junction) ? WBM_ON_BRIDGE
                                                                                                  : WBM_ON_GROUND;
}

/* Mostly they are among those that have been found already. */
static wbm_site_list sites_touching(const planner *plan, const wbm_site *site) {
    const wbm_area area = wbm_area_grown(site->located.area, wbm_twin_gap(site->design)), known = plan->searched;
    if (area.x0 < known.x0 || area.z0 < known.z0 || area.x1 > known.x1 || area.z1 > known.z1)
        return wbm_sites_in(plan->arena, plan->map, area);
    wbm_site_list found = {0};
    for (size_t i = 0; i < plan->near.count; i++) {
        if (wbm_areas_touch(plan->near.items[i]->located.area, area))
            WBM_APPEND(plan->arena, &found, plan->near.items[i]);
    }
    return found;
}

/* The bays past one end of the site, from there outward. */
static bay_chain follow(planner *plan, int towards) {
    bay_chain bays = {0};
    const wbm_site *site = plan->site;
    plan->junctions[towards] = -1;
    int end = towards;
    int64_t reach = millimetres(chain_reach(plan->design));
    for (int64_t left = reach; left > 0;) {
        int entry = 0;
        site = wbm_site_beyond(plan->map, site, end, &entry);
        if (!site) break;
        const wbm_site_list near = sites_touching(plan, site);
        if (site->is_junction) {
            plan->junctions[towards] = support_of_junction(&near, site);
            plan->junction_sites[towards] = site;
            break;
        }
        /* Bays with longer portals look further, and this chain must see what they see. */
        const int64_t further = millimetres(chain_reach(site->design)) - reach;
        if (further > 0) {
            reach += further;
            left += further;
        }
        for (size_t i = 0; i < site->bay_count && left > 0; i++) {
            WBM_APPEND(plan->arena, &bays, chain_bay_of(&near, site, entry ? site->bay_count - 1 - i : i));
            left -= bays.items[bays.count - 1].length + 1;
        }
        end = !entry;
    }
    return bays;
}

static void lay_chain(planner *plan) {
    const bay_chain before = follow(plan, 0), after = follow(plan, 1);
    plan->chain.capacity = before.count + plan->site->bay_count + after.count;
    plan->chain.items = wbm_arena_alloc(plan->arena, plan->chain.capacity, sizeof(chain_bay));
    for (size_t i = before.count; i-- > 0;) WBM_APPEND(plan->arena, &plan->chain, before.items[i]);
    plan->first = before.count;
    for (size_t i = 0; i < plan->site->bay_count; i++)
        WBM_APPEND(plan->arena, &plan->chain, chain_bay_of(&plan->near, plan->site, i));
    for (size_t i = 0; i < after.count; i++) WBM_APPEND(plan->arena, &plan->chain, after.items[i]);
    WBM_ASSERT(plan->chain.count == plan->chain.capacity);
}

static chain_bay *bay_from_end(const bay_chain *chain, int end, size_t index) {
    WBM_ASSERT(index < chain->count);
    return &chain->items[end ? chain->count - 1 - index : index];
}

static void set_abutments_back(const bay_chain *chain) {
    for (int end = 0; end < 2; end++) {
        int64_t left = 0;
        for (size_t i = 0; i < chain->count; i++) {
            chain_bay *here = bay_from_end(chain, end, i);
            if (left > 0 && here->support == WBM_ON_GROUND) here->support = WBM_ON_BRIDGE;
            left = left - here->length > here->setback ? left - here->length : here->setback;
        }
    }
}

/* Gives the short runs of ground, or else the short bridges and tunnels, over to what lies round them. */
static void merge_short_runs(const bay_chain *chain, bool of_ground) {
    for (size_t first = 0, end = 0; first < chain->count; first = end) {
        const uint8_t support = chain->items[first].support;
        int64_t length = 0;
        bool is_needed = false, is_shallow = false;
        for (; end < chain->count && chain->items[end].support == support; end++) {
            length += chain->items[end].length;
            is_shallow |= chain->items[end].is_shallow;
            is_needed |= chain->items[end].is_needed;
        }
        if (first == 0 || end == chain->count || is_needed || (support == WBM_ON_GROUND) != of_ground) continue;
        const uint8_t around = of_ground ? chain->items[end].support : WBM_ON_GROUND;
        const double least = of_ground ? LEAST_GAP : support == WBM_IN_TUNNEL && !is_shallow ? LEAST_BORE : LEAST_RUN;
        if (length >= millimetres(least) || (of_ground && chain->items[first - 1].support != around)) continue;
        for (size_t i = first; i < end; i++) chain->items[i].support = around;
    }
}

/* An abutment or a portal stands on an arm, never in a junction. */
static void follow_junctions(const planner *plan) {
    for (int support = WBM_ON_GROUND; support <= WBM_IN_TUNNEL; support++) {
        for (int end = 0; end < 2; end++) {
            int64_t passed = 0;
            for (size_t i = 0; plan->junctions[end] == support && i < plan->chain.count; i++) {
                chain_bay *bay = bay_from_end(&plan->chain, end, i);
                const double portal = wbm_portal_size_of(bay->site->design).length + WBM_BAY_LENGTH;
                if (passed >= (support == WBM_IN_TUNNEL ? millimetres(portal) : 1)) break;
                bay->support = (uint8_t)support;
                passed += bay->length;
            }
        }
    }
}

static bool have_one_lining(const wbm_site *a, const wbm_site *b) {
    const wbm_half_outline *p = &a->design->tunnel.lining, *q = &b->design->tunnel.lining;
    if (a->roof != b->roof || p->count != q->count) return false;
    for (size_t i = 0; p != q && i < p->count; i++) {
        if (p->points[i].u != q->points[i].u || p->points[i].h != q->points[i].h) return false;
    }
    return true;
}

/* The site past one end of a bay, or NULL. */
static const wbm_site *site_past(const planner *plan, size_t index, int end) {
    if (index == (end ? plan->chain.count - 1 : 0)) return plan->junction_sites[end];
    return plan->chain.items[end ? index + 1 : index - 1].site;
}

static uint8_t beyond_bay(const planner *plan, size_t index, int end) {
    const bay_chain *chain = &plan->chain;
    const bool is_last = index == (end ? chain->count - 1 : 0);
    const int next = is_last ? plan->junctions[end] : chain->items[end ? index + 1 : index - 1].support;
    if (next < 0) return WBM_BEYOND_NOTHING;
    if (next != chain->items[index].support) return WBM_BEYOND_OTHER;
    const bool is_reshaped =
        is_last || (next == WBM_IN_TUNNEL && !have_one_lining(site_past(plan, index, end), chain->items[index].site));
    return is_reshaped ? WBM_BEYOND_RESHAPED : WBM_BEYOND_SAME;
}

/* Whether a bay starts less than `distance` from where its bridge or tunnel gives way to other road. */
static bool is_near_change(const planner *plan, size_t index, double distance) {
    for (int end = 0; end < 2; end++) {
        int64_t left = millimetres(distance);
        for (size_t i = index; left > 0; left -= plan->chain.items[i].length) {
            const uint8_t beyond = beyond_bay(plan, i, end);
            if (beyond == WBM_BEYOND_OTHER) return true;
            if (i == (end ? plan->chain.count - 1 : 0)) break;
            i = end ? i + 1 : i - 1;
        }
    }
    return false;
}

static void plan_road(planner *plan, wbm_planned_bay *bays) {
    lay_chain(plan);
    set_abutments_back(&plan->chain);
    merge_short_runs(&plan->chain, true);
    merge_short_runs(&plan->chain, false);
    follow_junctions(plan);
    const double portal = wbm_portal_size_of(plan->design).length;
    for (size_t i = 0, index = plan->first; i < plan->site->bay_count; i++, index++) {
        bays[i].support = plan->chain.items[index].support;
        bays[i].is_portal = bays[i].support == WBM_IN_TUNNEL && is_near_change(plan, index, portal);
        for (int end = 0; end < 2; end++) {
            bays[i].beyond[end] = beyond_bay(plan, index, end);
            if (bays[i].support != WBM_IN_TUNNEL || bays[i].beyond[end] != WBM_BEYOND_RESHAPED) continue;
            const wbm_half_outline *other = &site_past(plan, index, end)->design->tunnel.lining;
            bays[i].other_lining[0] = fmaxf(bays[i].other_lining[0], (float)other->outermost);
            bays[i].other_lining[1] = fmaxf(bays[i].other_lining[1], (float)site_past(plan, index, end)->roof);
        }
    }
}

static size_t next_compared(size_t index, size_t count) {
    return index + 1 < count && index + SKIRT_STRIDE >= count ? count - 1 : index + SKIRT_STRIDE;
}

/* One depth for the whole site, and a power of two, so that an edit nearby seldom changes it. */
static double skirt_depth(const planner *plan, const wbm_planned_bay *bays) {
    const wbm_site *site = plan->site;
    double drop = 0, top = -INFINITY;
    for (size_t i = 0; i < site->bay_count; i++) {
        top = wbm_max(top, site->bays[i].top);
        if (bays[i].support == WBM_ON_GROUND) drop = wbm_max(drop, site->bays[i].top - site->bays[i].ground);
    }
    for (size_t k = 0; k < plan->near.count; k++) {
        const wbm_site *other = plan->near.items[k];
        if (top - other->lowest + SAME_HEIGHT <= drop) continue;
        for (size_t j = 0; j < other->bay_count; j = next_compared(j, other->bay_count)) {
            const wbm_bay *under = &other->bays[j].shape;
            const wbm_vec3 low =
                wbm_bay_point(under, other->origin, 0.5, -copysignf(under->half_width, under->tilt[0]));
            for (size_t i = 0; i < site->bay_count && other->bays[j].wanted != WBM_IN_TUNNEL;
                 i = next_compared(i, site->bay_count)) {
                const wbm_vec3 up = wbm_sub(wbm_bay_point(&site->bays[i].shape, site->origin, 0.5, 0), low);
                if (up.x * up.x + up.z * up.z < SKIRT_REACH * SKIRT_REACH)
                    drop = wbm_max(drop, site->bays[i].top - low.y);
            }
        }
    }
    double depth = LEAST_SKIRT;
    while (depth < SKIRT_MARGIN * drop + 0.5 * LEAST_SKIRT) depth *= 2;
    return depth;
}

/* One width for the bays of each portal, to a tenth of a metre. */
static void plan_portals(const planner *plan, wbm_planned_bay *bays) {
    for (size_t first = 0, end = 0; first < plan->site->bay_count; first = end) {
        double gaps[2] = {wbm_twin_gap(plan->design), wbm_twin_gap(plan->design)};
        for (; end < plan->site->bay_count && bays[end].is_portal == bays[first].is_portal; end++) {
            if (bays[end].is_portal) wbm_look_alongside(&plan->near, plan->site, &plan->site->bays[end], false, gaps);
        }
        for (int side = 0; side < 2; side++) {
            const double room = wbm_max(ceil(gaps[side] * 5) / 10, plan->design->tunnel.lining.outermost + 0.1);
            for (size_t i = first; i < end; i++) bays[i].room[side] = (float)room;
        }
    }
}

static void plan_skirts(const planner *plan, wbm_planned_bay *bays) {
    const wbm_site *site = plan->site;
    const double depth = skirt_depth(plan, bays);
    for (size_t i = 0; i < site->bay_count; i++) {
        const wbm_site_bay *bay = &site->bays[i];
        const wbm_beneath near = wbm_look_beneath(&plan->near, &bay->shape, site->origin, PIER_CLEARANCE);
        double bottom = near.tunnel + OVER_ROOF;
        /* A junction on the ground leaves its arm no room to set an abutment back from a road beneath. */
        if (near.open < INFINITY && !site->is_junction) {
            const double road = wbm_look_beneath(&plan->near, &bay->shape, site->origin, 0).open;
            if (road < INFINITY) bottom = wbm_max(bottom, road + OVER_ROAD - plan->design->bridge.deck.lowest);
        }
        bays[i].skirt = (float)wbm_clamp(wbm_min(bay->shape.y[0], bay->shape.y[1]) - bottom, OVER_ROOF, depth);
    }
}

/* How far down a pier in the middle of a bay would reach, or 0 if it cannot stand there. */
static double pier_depth(const planner *plan, const wbm_planned_bay *bays, size_t index) {
    const wbm_site *site = plan->site;
    const wbm_site_bay *bay = &site->bays[index];
    const wbm_bridge_design *bridge = &plan->design->bridge;
    const wbm_vec3 middle = wbm_bay_point(&bay->shape, site->origin, 0.5, 0);
    if (bays[index].support != WBM_ON_BRIDGE) return 0;
    /* A junction has no chain, and no abutment to keep away from. */
    if (plan->chain.items && is_near_change(plan, plan->first + index, wbm_min(PIER_FROM_ABUTMENT, bridge->span / 3)))
        return 0;
    /* Its head is as wide as the deck, and a tall one spreads at the foot. */
    const float reach = (float)(bridge->pier_reach.x + 0.01 * wbm_max(middle.y - bay->ground, 0));
    wbm_bay foot = bay->shape;
    foot.x += (foot.length / 2 - reach) * foot.along_x;
    foot.z += (foot.length / 2 - reach) * foot.along_z;
    foot.length = 2 * reach;
    const wbm_beneath under = wbm_look_beneath(&plan->near, &foot, site->origin, PIER_CLEARANCE);
    const double depth = wbm_max(middle.y - bay->ground + PIER_FOOTING, bays[index].skirt);
    if (under.open < INFINITY) return 0;
    return wbm_max(wbm_min(depth, middle.y - under.tunnel - OVER_ROOF), 0);
}

/* Whether the river that a bay lies over is too wide for one span. A junction cannot tell, and needs its piers. */
static bool is_past_one_span(const planner *plan, size_t index) {
    const bay_chain *chain = &plan->chain;
    if (!chain->items) return true;
    size_t first = plan->first + index, end = first;
    int64_t length = 0;
    for (; first > 0 && chain->items[first - 1].is_in_river; first--) length += chain->items[first - 1].length;
    for (; end < chain->count && chain->items[end].is_in_river; end++) length += chain->items[end].length;
    return first == 0 || end == chain->count || length > millimetres(LONGEST_CLEAR_SPAN * plan->design->bridge.span);
}

/* In the bay nearest to `s` that has room for one. Gives whether there is any. */
static bool place_pier_near(const planner *plan, wbm_planned_bay *bays, double s, bool may_be_in_river) {
    const wbm_site *site = plan->site;
    double nearest = plan->design->bridge.span / 2 + WBM_BAY_LENGTH / 2, depth = 0;
    size_t best = 0;
    for (size_t i = 0; i < site->bay_count; i++) {
        const double away = fabs((site->bays[i].from + site->bays[i].to) / 2 - s);
        const bool is_barred = site->bays[i].is_in_river && !(may_be_in_river && is_past_one_span(plan, i));
        const double here = away < nearest && !is_barred ? pier_depth(plan, bays, i) : 0;
        if (here == 0) continue;
        nearest = away;
        depth = here;
        best = i;
    }
    if (depth > 0) bays[best].pier = (float)depth;
    return depth > 0;
}

static void place_pier(const planner *plan, wbm_planned_bay *bays, double s) {
    if (!place_pier_near(plan, bays, s, false)) place_pier_near(plan, bays, s, true);
}

static void plan_piers(const planner *plan, wbm_planned_bay *bays) {
    const wbm_site *site = plan->site;
    const double span = plan->design->bridge.span;
    for (size_t i = 0; i < site->bay_count; i++) {
        const wbm_site_bay *bay = &site->bays[i];
        if (bays[i].support != WBM_ON_BRIDGE) continue;
        /* A road's are half a span from its start, which may be a junction's pier. */
        const double shift = site->is_junction ? 0 : span / 2, s = ceil((bay->from - shift) / span) * span + shift;
        if (s < bay->to) place_pier(plan, bays, s);
        if (bays[i].beyond[0] == WBM_BEYOND_NOTHING || bays[i].beyond[1] == WBM_BEYOND_NOTHING)
            place_pier(plan, bays, (bay->from + bay->to) / 2);
    }
}

wbm_planned_bay *wbm_site_plan(wbm_arena *arena, const wbm_site_map *map, const wbm_site *site) {
    planner plan = {arena, map, site->design, site};
    plan.searched = wbm_area_grown(site->located.area, wbm_max(SKIRT_REACH, wbm_twin_gap(plan.design)));
    plan.near = wbm_sites_in(arena, map, plan.searched);
    wbm_planned_bay *bays = WBM_ARENA_NEW(arena, wbm_planned_bay, site->bay_count);
    if (site->is_junction) {
        const uint8_t support = support_of_junction(&plan.near, site);
        for (size_t i = 0; i < site->bay_count; i++) bays[i].support = support;
    } else {
        plan_road(&plan, bays);
    }
    plan_portals(&plan, bays);
    plan_skirts(&plan, bays);
    plan_piers(&plan, bays);
    return bays;
}
