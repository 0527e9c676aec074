/* The piers and the portals of a far line, each as an upright box. */
#include "world/far/builder.h"

/* Metres: how far a box goes into the ground, and the least from an abutment to a pier. */
#define FOOTING 6.0
#define PIER_FROM_ABUTMENT 8.0
/* In pixels: a narrower pier or a lower portal is not seen. */
#define NARROWEST_PIER 0.4
#define LOWEST_PORTAL 1.0

typedef struct box {
    wbm_xz middle;
    wbm_xz axes[2]; /* From there to its front, and to its right side. */
    double foot, top;
} box;

static wbm_far_corner corner_of(const box *block, wbm_xz out, wbm_xz aside, double y, wbm_vec3 normal) {
    const wbm_xz place = wbm_xz_add(wbm_xz_add(block->middle, out), aside);
    const wbm_vec3 tangent = normal.y > 0 ? wbm_xz_at(wbm_xz_unit(block->axes[1]), 0) : wbm_cross(WBM_UP, normal);
    return (wbm_far_corner){
        wbm_xz_at(place, y), normal, tangent, {wbm_xz_dot(aside, wbm_xz_of(tangent)), block->top - y}};
}

static void add_box(wbm_far_mesh *mesh, const box *block, wbm_material material, bool has_top) {
    wbm_far_mesh_begin(mesh, (wbm_far_look){material, .kind = WBM_MESH_STRUCTURE});
    wbm_far_corner lid[4];
    for (int face = 0; face < 4; face++) {
        /* Its front, its left, its back and its right, each with the way to its right as seen from outside. */
        const wbm_xz out = wbm_xz_scale(block->axes[face % 2], face == 0 || face == 3 ? 1 : -1);
        const wbm_xz aside = wbm_xz_scale(block->axes[1 - face % 2], face < 2 ? -1 : 1);
        wbm_far_corner corners[4];
        for (int k = 0; k < 4; k++)
            corners[k] = corner_of(block, out, wbm_xz_scale(aside, k == 1 || k == 2 ? 1 : -1),
                                   k < 2 ? block->foot : block->top, wbm_xz_at(wbm_xz_unit(out), 0));
        wbm_far_mesh_quad(mesh, &corners[0], &corners[1], &corners[2], &corners[3]);
        lid[face] = corner_of(block, out, aside, block->top, WBM_UP);
    }
    if (has_top) wbm_far_mesh_quad(mesh, &lid[0], &lid[1], &lid[2], &lid[3]);
}

/* Of no height and a metre each way, in the middle of the road at a share of a step. */
static box box_on(const wbm_far_station *step, double t) {
    const wbm_vec3 middle = wbm_between(wbm_between(wbm_far_edge(step, 0), wbm_far_edge(step, 1), 0.5),
                                        wbm_between(wbm_far_edge(step + 1, 0), wbm_far_edge(step + 1, 1), 0.5), t);
    const wbm_xz along = wbm_xz_unit(wbm_xz_of(wbm_sub(step[1].centre, step->centre)));
    return (box){wbm_xz_of(middle), {along, wbm_xz_right(along)}, middle.y, middle.y};
}

static void add_pier(wbm_far_builder *builder, const wbm_far_works *works, const wbm_far_station *step, double s) {
    const wbm_xz reach = works->bridge.pier_reach;
    const double ground =
        wbm_min(wbm_min(step->ground[0], step->ground[1]), wbm_min(step[1].ground[0], step[1].ground[1]));
    box pier = box_on(step, (s - step->s) / (step[1].s - step->s));
    pier.axes[0] = wbm_xz_scale(pier.axes[0], reach.x);
    pier.axes[1] = wbm_xz_scale(pier.axes[1], wbm_min(reach.z, (step->edges[1] - step->edges[0]) / 3));
    pier.top += works->bridge.deck.lowest / 2;
    pier.foot = ground - FOOTING - WBM_FAR_TERRAIN_CELL * builder->pixel / 4;
    if (pier.top - ground >= builder->pixel) add_box(&builder->mesh, &pier, works->materials[WBM_SLOT_BRIDGE], false);
}

/* Where the real ones are, unless those have moved aside for a road. */
static void add_piers(wbm_far_builder *builder, const wbm_far_station *step) {
    const wbm_far_line *line = &builder->line;
    const wbm_far_works *works = wbm_far_works_at(&builder->line, wbm_far_step_middle(step));
    const wbm_bridge_design *bridge = &works->bridge;
    if (2 * wbm_max(bridge->pier_reach.x, bridge->pier_reach.z) < NARROWEST_PIER * builder->pixel) return;
    const double clear = wbm_min(PIER_FROM_ABUTMENT, bridge->span / 3);
    for (int64_t number = (int64_t)floor(step->s / bridge->span);; number++) {
        const double s = ((double)number + 0.5) * bridge->span;
        if (s >= step[1].s) return;
        if (s >= step->s && wbm_far_step_at(line, s - clear)->support == WBM_ON_BRIDGE &&
            wbm_far_step_at(line, s + clear)->support == WBM_ON_BRIDGE)
            add_pier(builder, works, step, s);
    }
}

/* In the last step before a tunnel, going one way, where the cut reaches the threshold. */
static void add_portal(wbm_far_builder *builder, const wbm_far_station *step, int way) {
    const double s = wbm_far_step_middle(step);
    const wbm_far_works *works = wbm_far_works_at(&builder->line, s);
    if (works->portal_height < LOWEST_PORTAL * builder->pixel) return;
    const double cuts[2] = {-wbm_far_fill(step), -wbm_far_fill(step + 1)};
    const double threshold = wbm_alignment_thresholds(builder->line.road->alignment, s).tunnel;
    const bool is_within = (cuts[0] < threshold) != (cuts[1] < threshold);
    box portal = box_on(step, is_within ? (threshold - cuts[0]) / (cuts[1] - cuts[0]) : way > 0);
    portal.axes[0] = wbm_xz_scale(portal.axes[0], works->portal.length / 2);
    portal.axes[1] = wbm_xz_scale(portal.axes[1], (step->edges[1] - step->edges[0]) / 2 + works->portal.margin);
    portal.middle = wbm_xz_along(portal.middle, portal.axes[0], way);
    portal.top += works->portal_height;
    portal.foot -= FOOTING;
    add_box(&builder->mesh, &portal, works->materials[WBM_SLOT_PORTAL], true);
}

void wbm_far_add_blocks(wbm_far_builder *builder) {
    const wbm_far_line *line = &builder->line;
    for (size_t i = line->first; i < line->last; i++) {
        const wbm_far_station *step = &line->stations.items[i];
        if (step->support == WBM_IN_TUNNEL) continue;
        if (step->support == WBM_ON_BRIDGE && !step->is_over_road) add_piers(builder, step);
        if (i > 0 && step[-1].support == WBM_IN_TUNNEL) add_portal(builder, step, -1);
        if (step[1].support == WBM_IN_TUNNEL) add_portal(builder, step, 1);
    }
}
