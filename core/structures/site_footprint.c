/* Turns a site's plan into what it asks of the terrain. */
#include "base/hash.h"
#include "structures/site.h"

/* Metres under the top of a portal's block: the ground over a tunnel is no lower. */
#define COVER_LIP 0.7
/* Metres by which a hole keeps inside the block's sides. */
#define HOLE_INSET 0.05
/* The reach of the slopes at a tunnel's roof, in metres. */
#define ROOF_REACH 24.0f
/* Metres between vertices, up to which a mesh is followed triangle by triangle. A junction's strips are cruder than a
 * road's bays. */
#define ROAD_MESH_SPACING 2.0
#define JUNCTION_MESH_SPACING 8.0

enum {
    OPEN_ROAD = WBM_BAY_CUTS | WBM_BAY_CAPS | WBM_BAY_PAVES,
    GROUNDED = WBM_BAY_FILLS | WBM_BAY_RESTS,
    ROOF = WBM_BAY_COVERS | WBM_BAY_FILLS,
};

typedef struct footprint_builder {
    wbm_arena *arena;
    const wbm_design *design;
    const wbm_site *site;
    WBM_ARRAY(wbm_bay) bays;
} footprint_builder;

static void add(footprint_builder *build, wbm_bay bay, unsigned roles) {
    bay.roles = roles;
    WBM_APPEND(build->arena, &build->bays, bay);
}

static void add_roof(footprint_builder *build, wbm_bay bay, unsigned roles) {
    bay.sag = 0;
    bay.reach[0] = bay.reach[1] = ROOF_REACH;
    add(build, bay, roles);
}

/* The cells that lie across a tunnel's mouth stay whole, so they must keep under the road for as far as they go in. */
static void add_threshold(footprint_builder *build, const wbm_ring *mouth, double inward) {
    const double widening = build->design->tunnel.lining.outermost;
    const wbm_ring inner = wbm_ring_moved(*mouth, inward * (wbm_portal_size_of(build->design).margin - widening));
    add(build,
        wbm_bay_between(inward > 0 ? mouth : &inner, inward > 0 ? &inner : mouth, (double[]){widening, widening}, 0,
                        build->site->origin),
        WBM_BAY_CAPS);
}

/* With both edges as high as the higher, which a tunnel's roof is measured from. */
static wbm_ring levelled(wbm_ring ring) {
    const double left = wbm_ring_step(&ring, ring.left_edge), right = wbm_ring_step(&ring, ring.right_edge);
    ring.left_edge = wbm_along(ring.left_edge, ring.up, left);
    ring.right_edge = wbm_along(ring.right_edge, ring.up, right);
    return ring;
}

static void add_tunnel(footprint_builder *build, const wbm_site_bay *bay, const wbm_planned_bay *planned) {
    const wbm_patch *patch = build->site->patch;
    const wbm_portal_size portal = wbm_portal_size_of(build->design);
    const wbm_ring from = wbm_patch_ring_at(patch, bay->from), to = wbm_patch_ring_at(patch, bay->to);
    const wbm_ring eaves[2] = {levelled(from), levelled(to)};
    const wbm_xz origin = build->site->origin;
    const double top = build->site->roof + WBM_PORTAL_ROOF;
    if (!planned->is_portal) {
        const double widening = build->design->tunnel.lining.outermost;
        add_roof(build, wbm_bay_between(&eaves[0], &eaves[1], (double[]){widening, widening}, top - COVER_LIP, origin),
                 ROOF);
        return;
    }
    const double margins[] = {wbm_min(portal.margin - HOLE_INSET, planned->room[0]),
                              wbm_min(portal.margin - HOLE_INSET, planned->room[1])};
    add_roof(build, wbm_bay_between(&eaves[0], &eaves[1], margins, top - WBM_PORTAL_LIP, origin),
             WBM_BAY_CUTS | WBM_BAY_CAPS | WBM_BAY_OPENS | WBM_BAY_CLEARS);
    if (planned->beyond[0] == WBM_BEYOND_OTHER) add_threshold(build, &from, 1);
    if (planned->beyond[1] == WBM_BEYOND_OTHER) add_threshold(build, &to, -1);
}

static void add_junction(footprint_builder *build, wbm_support support) {
    const wbm_site *site = build->site;
    const double lift = site->roof + WBM_PORTAL_ROOF;
    for (size_t i = 0; i < site->bay_count; i++) {
        wbm_bay roof = site->bays[i].shape;
        roof.y[0] = roof.y[1] = site->bays[i].top + (float)lift;
        roof.half_width += (float)build->design->tunnel.lining.outermost;
        if (support == WBM_IN_TUNNEL)
            add_roof(build, roof, ROOF);
        else
            add(build, site->bays[i].shape, WBM_BAY_CAPS | WBM_BAY_CLEARS);
    }
    for (size_t i = 0; i < site->rim_count && support != WBM_IN_TUNNEL; i++) {
        add(build, site->bays[site->bay_count + i].shape,
            WBM_BAY_CUTS | WBM_BAY_PAVES | (support == WBM_ON_GROUND ? GROUNDED : 0u));
    }
}

static void measure(wbm_footprint *footprint) {
    footprint->paved = footprint->located.area = wbm_area_of(WBM_NO_BOUNDS);
    for (const wbm_bay *bay = footprint->bays; bay < footprint->bays + footprint->bay_count; bay++) {
        const wbm_area area = wbm_area_grown(wbm_bay_area(bay, footprint->origin), WBM_ROAD_CLEARANCE);
        const double reach = footprint->slopes.verge + wbm_max(bay->reach[0], bay->reach[1]);
        footprint->paved = wbm_area_union(footprint->paved, area);
        footprint->located.area = wbm_area_union(footprint->located.area, wbm_area_grown(area, reach));
    }
}

wbm_footprint wbm_site_footprint(wbm_arena *arena, const wbm_site *site, const wbm_planned_bay *plan) {
    footprint_builder build = {arena, site->design, site};
    wbm_footprint made = {
        .origin = site->origin, .skirt = INFINITY, .slopes = site->design->slopes, .earth = site->earth};
    if (site->is_junction) add_junction(&build, plan->support);
    for (size_t i = 0; i < site->bay_count; i++) {
        made.has_tunnel |= plan[i].support == WBM_IN_TUNNEL;
        made.skirt = wbm_min(made.skirt, plan[i].skirt);
        if (site->is_junction) continue;
        if (plan[i].support == WBM_IN_TUNNEL)
            add_tunnel(&build, &site->bays[i], &plan[i]);
        else
            add(&build, site->bays[i].shape, OPEN_ROAD | (plan[i].support == WBM_ON_GROUND ? GROUNDED : 0u));
    }
    made.bays = build.bays.items;
    made.bay_count = build.bays.count;
    made.mesh = made.has_tunnel ? NULL : site->mesh;
    made.rim = (const wbm_vec3 *)site->patch->rim;
    made.rim_count = site->patch->rim_count;
    made.mesh_spacing = site->is_junction ? JUNCTION_MESH_SPACING : ROAD_MESH_SPACING;
    made.fills_under_mesh = site->is_junction && plan->support == WBM_ON_GROUND;
    made.hash =
        wbm_hash_bytes(wbm_hash_double(site->patch->key, made.skirt), made.bays, made.bay_count * sizeof(wbm_bay));
    made.hash = wbm_hash_bytes(made.hash, &made.slopes, sizeof made.slopes);
    measure(&made);
    return made;
}
