/* Turns a site's plan into what it asks of the terrain. */
#include "base/hash.h"
#include "structures/edge_chain.h"
#include "structures/wall.h"

/* Metres under the top of a portal's block: the ground over a tunnel is no lower. */
#define COVER_LIP 0.7
/* Metres by which a hole keeps inside the block's sides. */
#define HOLE_INSET 0.05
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
    wbm_walls walls;
    WBM_ARRAY(wbm_bay) bays;
    WBM_ARRAY(wbm_verge_quad) verges;
} footprint_builder;

static void add(footprint_builder *build, wbm_bay bay, unsigned roles) {
    bay.roles = roles;
    WBM_APPEND(build->arena, &build->bays, bay);
}

static void add_roof(footprint_builder *build, wbm_bay bay, unsigned roles) {
    bay.sag = 0;
    bay.reach[0] = bay.reach[1] = WBM_ROOF_REACH;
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

/* The room over a bay of a tunnel's floor, which lies up to `rise` higher still. */
static void add_bore(footprint_builder *build, wbm_bay bay, float rise) {
    for (int end = 0; end < 2; end++) bay.y[end] += (float)build->site->roof;
    bay.sag = (float)build->site->roof - rise;
    bay.reach[0] = bay.reach[1] = 0;
    add(build, bay, WBM_BAY_BORED);
}

static void add_tunnel(footprint_builder *build, const wbm_site_bay *bay, const wbm_planned_bay *planned) {
    const wbm_patch *patch = build->site->patch;
    const wbm_portal_size portal = wbm_portal_size_of(build->design);
    const wbm_ring from = wbm_patch_ring_at(patch, bay->from), to = wbm_patch_ring_at(patch, bay->to);
    const wbm_ring eaves[2] = {levelled(from), levelled(to)};
    const wbm_xz origin = build->site->origin;
    const double top = build->site->roof + WBM_PORTAL_ROOF;
    add_bore(build, bay->shape, 0);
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

/* The part of a bay between two shares of its length. */
static wbm_bay part_of(wbm_bay bay, double from, double to) {
    wbm_bay part = bay;
    part.x += (float)(from * bay.length) * bay.along_x;
    part.z += (float)(from * bay.length) * bay.along_z;
    part.length = (float)wbm_max((to - from) * bay.length, WBM_SHORTEST_BAY);
    for (int end = 0; end < 2; end++) {
        part.y[end] = (float)wbm_lerp(bay.y[0], bay.y[1], end ? to : from);
        part.tilt[end] = (float)wbm_lerp(bay.tilt[0], bay.tilt[1], end ? to : from);
        part.reach[end] = (float)wbm_lerp(bay.reach[0], bay.reach[1], end ? to : from);
    }
    return part;
}

static const wbm_wall_panel *panel_on(const footprint_builder *build, size_t bay, uint32_t part) {
    for (size_t i = 0; i < build->walls.count; i++) {
        if (build->walls.panels[i].bay == bay && build->walls.panels[i].part == part) return &build->walls.panels[i];
    }
    return NULL;
}

/* The slope that a panel stands in place of. It may be NULL. */
static unsigned slope_held_by(const wbm_wall_panel *panel, int side) {
    if (!panel) return 0;
    return (unsigned)(panel->kind == WBM_CUT_WALL ? WBM_BAY_HOLDS_LEFT_CUT : WBM_BAY_HOLDS_LEFT_FILL) << side;
}

/* Where a road ends, its slopes run round that end and bury the ends of its walls. */
static void add_road_bay(footprint_builder *build, size_t index, unsigned roles) {
    const wbm_bay shape = build->site->bays[index].shape;
    const wbm_wall_panel *panels[2] = {panel_on(build, index, 0), panel_on(build, index, 1)};
    const unsigned held = slope_held_by(panels[0], 0) | slope_held_by(panels[1], 1);
    add(build, shape, roles | held);
    for (int end = 0; end < 2; end++) {
        unsigned freed = 0;
        for (int side = 0; side < 2; side++) {
            if (panels[side] && panels[side]->ends[side ? end : !end] == WBM_PANEL_ENDS_WITH_ROAD)
                freed |= slope_held_by(panels[side], side);
        }
        if (freed) add(build, part_of(shape, end, end), WBM_BAY_CUTS | WBM_BAY_FILLS | (held & ~freed));
    }
}

/* Its slopes would pass under the junction and come out at a wall on the far side, so they are held on the left. */
static void add_rim_bay_among_walls(footprint_builder *build, size_t index, unsigned roles) {
    const wbm_bay whole = build->site->bays[index].shape;
    roles |= WBM_BAY_HOLDS_LEFT_CUT | WBM_BAY_HOLDS_LEFT_FILL;
    for (uint32_t part = 0, parts = wbm_rim_bay_parts(&whole); part < parts; part++) {
        const wbm_bay shape = part_of(whole, (double)part / parts, (part + 1.0) / parts);
        const wbm_wall_panel *panel = panel_on(build, index, part);
        const bool holds_fill = panel && panel->kind == WBM_FILL_WALL;
        add(build, shape, (holds_fill ? roles & ~(unsigned)WBM_BAY_RESTS : roles) | slope_held_by(panel, 1));
        for (int end = 0; panel && end < 2; end++) {
            if (panel->ends[end] == WBM_PANEL_ENDS_WITH_ROAD)
                add(build, part_of(shape, end, end), WBM_BAY_CUTS | WBM_BAY_FILLS);
        }
    }
}

/* The rectangle round all of a panel, from the road's edge outward. */
static wbm_bay bay_round(const wbm_wall_panel *panel, wbm_xz origin) {
    const wbm_xz middle = wbm_xz_of(panel->rows[1].edge), right = panel->rows[1].outward;
    const wbm_xz along = wbm_xz_scale(wbm_xz_right(right), -1);
    wbm_bounds box = WBM_NO_BOUNDS;
    for (const wbm_wall_row *row = panel->rows; row < panel->rows + WBM_PANEL_ROWS; row++) {
        const wbm_xz points[] = {wbm_xz_of(row->edge), row->face, row->back, row->rear};
        for (size_t k = 0; k < WBM_COUNT_OF(points); k++) {
            const wbm_xz from = wbm_xz_sub(points[k], middle);
            box = wbm_bounds_with(box, (wbm_vec3){wbm_xz_dot(from, along), 0, wbm_xz_dot(from, right)});
        }
    }
    const wbm_xz start =
        wbm_xz_along(wbm_xz_along(wbm_xz_sub(middle, origin), along, box.low.x), right, (box.low.z + box.high.z) / 2);
    return (wbm_bay){(float)start.x,
                     (float)start.z,
                     (float)along.x,
                     (float)along.z,
                     (float)wbm_max(box.high.x - box.low.x, WBM_SHORTEST_BAY),
                     (float)((box.high.z - box.low.z) / 2)};
}

static void add_panel(footprint_builder *build, const wbm_wall_panel *panel) {
    add(build, bay_round(panel, build->site->origin), WBM_BAY_WALLED | WBM_BAY_CLEARS);
    const double drop = panel->kind == WBM_FILL_WALL ? WBM_VERGE_DROP : 0;
    for (const wbm_wall_row *row = panel->rows; row + 1 < panel->rows + WBM_PANEL_ROWS; row++) {
        const double levels[2] = {row[0].edge.y - drop, row[1].edge.y - drop};
        WBM_APPEND(build->arena, &build->verges,
                   (wbm_verge_quad){{wbm_xz_at(wbm_xz_of(row[0].edge), levels[0]), wbm_xz_at(row[0].face, levels[0]),
                                     wbm_xz_at(row[1].face, levels[1]), wbm_xz_at(wbm_xz_of(row[1].edge), levels[1])}});
    }
}

static void add_junction(footprint_builder *build, wbm_support support) {
    const wbm_site *site = build->site;
    const double lift = site->roof + WBM_PORTAL_ROOF;
    for (size_t i = 0; i < site->bay_count; i++) {
        wbm_bay roof = site->bays[i].shape;
        roof.y[0] = roof.y[1] = site->bays[i].top + (float)lift;
        roof.half_width += (float)build->design->tunnel.lining.outermost;
        if (support == WBM_IN_TUNNEL) {
            add_roof(build, roof, ROOF);
            add_bore(build, site->bays[i].shape, site->bays[i].top - site->bays[i].shape.y[0]);
        } else {
            add(build, site->bays[i].shape, WBM_BAY_CAPS | WBM_BAY_CLEARS);
        }
    }
    for (size_t i = 0; i < site->rim_count && support != WBM_IN_TUNNEL; i++) {
        const unsigned roles = WBM_BAY_CUTS | WBM_BAY_PAVES | (support == WBM_ON_GROUND ? GROUNDED : 0u);
        if (build->walls.count)
            add_rim_bay_among_walls(build, site->bay_count + i, roles);
        else
            add(build, site->bays[site->bay_count + i].shape, roles);
    }
}

wbm_footprint wbm_site_footprint(wbm_arena *arena, const wbm_site *site, const wbm_planned_bay *plan, wbm_walls walls) {
    footprint_builder build = {arena, site->design, site, walls};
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
            add_road_bay(&build, i, OPEN_ROAD | (plan[i].support == WBM_ON_GROUND ? GROUNDED : 0u));
    }
    for (size_t i = 0; i < walls.count; i++) add_panel(&build, &walls.panels[i]);
    made.verges = build.verges.items;
    made.verge_count = build.verges.count;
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
    made.hash = wbm_hash_bytes(made.hash, made.verges, made.verge_count * sizeof *made.verges);
    wbm_footprint_measure(&made);
    return made;
}
