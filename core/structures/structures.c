/* Builds the mesh of a site's skirts, bridges, tunnels, culverts and walls. */
#include "base/error.h"
#include "registry/context.h"
#include "structures/builder.h"

/* Metres. An edge of the rim that lies this near to the plane of a road's end runs across it. */
#define IN_END_PLANE 0.002

static void hang_skirt(wbm_structure_builder *structure, bool is_right, double depth, double from, double to) {
    const wbm_patch *patch = structure->site->patch;
    bool dips = false;
    for (const wbm_ring *ring = patch->rings; ring < patch->rings + patch->ring_count; ring++)
        dips |= wbm_ring_dip(ring, is_right ? ring->right_edge : ring->left_edge) > 0;
    const wbm_section_point top = {is_right}, foot = {is_right, .drop = depth, .dips = true};
    wbm_structure_section skirt = {{is_right ? top : foot}, 1};
    if (dips) wbm_structure_section_add(&skirt, (wbm_section_point){is_right, .dips = true});
    wbm_structure_section_add(&skirt, is_right ? foot : top);
    wbm_structure_sweep(structure, &skirt, from, to);
    if (!dips) return;
    wbm_structure_section_add(&skirt, (wbm_section_point){is_right, true, .drop = depth});
    wbm_structure_cap(structure, &skirt, from, -1);
    wbm_structure_cap(structure, &skirt, to, 1);
}

static void hang_skirts(wbm_structure_builder *structure, size_t first, size_t end) {
    const wbm_site *site = structure->site;
    const wbm_patch *patch = site->patch;
    wbm_structure_use(structure, WBM_SLOT_EARTH);
    if (site->is_junction) {
        double depth = INFINITY;
        for (size_t i = first; i < end; i++) depth = wbm_min(depth, structure->plan[i].skirt);
        for (size_t i = 0; i < patch->rim_count; i++)
            wbm_structure_curtain(structure, patch->rim[i].from, patch->rim[i].to, depth);
        return;
    }
    for (size_t from = first, to = first; from < end; from = to) {
        const double depth = structure->plan[from].skirt;
        while (to < end && structure->plan[to].skirt == depth) to++;
        for (int side = 0; side < 2; side++)
            hang_skirt(structure, side, depth, site->bays[from].from, site->bays[to - 1].to);
    }
}

static void close_free_end(wbm_structure_builder *structure, int end) {
    const wbm_patch *patch = structure->site->patch;
    const wbm_planned_bay *last = &structure->plan[end ? structure->site->bay_count - 1 : 0];
    if (last->beyond[end] != WBM_BEYOND_NOTHING || last->support == WBM_IN_TUNNEL) return;
    const wbm_ring *ring = &patch->rings[end ? patch->ring_count - 1 : 0];
    const double reach = wbm_distance(ring->left_edge, ring->right_edge) + wbm_distance(ring->centre, ring->left_edge);
    wbm_structure_use(structure, last->support == WBM_ON_BRIDGE ? WBM_SLOT_BRIDGE : WBM_SLOT_EARTH);
    for (const wbm_rim_edge *edge = patch->rim; edge < patch->rim + patch->rim_count; edge++) {
        const wbm_vec3 from = wbm_sub(edge->from, ring->centre), to = wbm_sub(edge->to, ring->centre);
        if (fabs(wbm_dot(from, wbm_ring_facing(ring))) > IN_END_PLANE ||
            fabs(wbm_dot(to, wbm_ring_facing(ring))) > IN_END_PLANE || wbm_length(from) > reach)
            continue;
        const double above_cap =
            wbm_max(wbm_ring_sag(ring, edge->from), wbm_ring_sag(ring, edge->to)) + 2 * WBM_ROAD_CLEARANCE;
        wbm_structure_curtain(structure, edge->from, edge->to,
                              above_cap + (last->support == WBM_ON_BRIDGE ? 0 : last->skirt));
    }
}

static void build_all(wbm_structure_builder *structure) {
    const wbm_site *site = structure->site;
    for (size_t first = 0, end = 0; first < site->bay_count; first = end) {
        const wbm_support support = structure->plan[first].support;
        while (end < site->bay_count && structure->plan[end].support == support) end++;
        if (support == WBM_ON_GROUND) hang_skirts(structure, first, end);
        if (support == WBM_ON_BRIDGE) wbm_build_bridge(structure, first, end);
        if (support == WBM_IN_TUNNEL) wbm_build_tunnel(structure, first, end);
    }
    for (int end = 0; end < 2 && !site->is_junction; end++) close_free_end(structure, end);
    for (size_t i = 0; i < site->mouth_count; i++) {
        if (structure->plan[site->mouths[i].bay].support == WBM_ON_GROUND)
            wbm_build_culvert(structure, &site->mouths[i]);
    }
}

wbm_status wbm_site_structures(wbm_arena *arena, wbm_works *works, wbm_error *error) {
    wbm_structure_builder structure = {
        {arena, .origin = works->site->mesh->origin}, works->site->design, works->site, works->plan, works->is_shared};
    wbm_builder *built = &structure.builder;
    build_all(&structure);
    wbm_build_walls(&structure, works->walls);
    works->lights = structure.lights.items;
    works->light_count = structure.lights.count;
    if (!built->indices.count) return WBM_OK;
    built->parts.count -= !built->parts.items[built->parts.count - 1].index_count;
    const wbm_mesh_desc desc = {"structures",          built->origin,        built->vertices.items,
                                built->vertices.count, built->indices.items, built->indices.count,
                                built->parts.items,    built->parts.count};
    return wbm_mesh_create(works->site->context->registry, &desc, &works->mesh, error);
}
