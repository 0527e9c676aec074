/* Builds the mesh of a site's skirts, bridges and tunnels. */
#include "base/error.h"
#include "registry/context.h"
#include "world/structures/masonry.h"

/* Metres. An edge of the rim that lies this near to the plane of a road's end runs across it. */
#define IN_END_PLANE 0.002

static void hang_skirt(wbm_mason *mason, bool is_right, double depth, double from, double to) {
    const wbm_patch *patch = mason->site->patch;
    bool dips = false;
    for (const wbm_ring *ring = patch->rings; ring < patch->rings + patch->ring_count; ring++)
        dips |= wbm_ring_dip(ring, is_right ? ring->right_edge : ring->left_edge) > 0;
    const wbm_section_point top = {is_right}, foot = {is_right, .drop = depth, .dips = true};
    wbm_cross_section skirt = {{is_right ? top : foot}, 1};
    if (dips) wbm_cross_section_add(&skirt, (wbm_section_point){is_right, .dips = true});
    wbm_cross_section_add(&skirt, is_right ? foot : top);
    wbm_mason_sweep(mason, &skirt, from, to);
    if (!dips) return;
    wbm_cross_section_add(&skirt, (wbm_section_point){is_right, true, .drop = depth});
    wbm_mason_cap(mason, &skirt, from, -1);
    wbm_mason_cap(mason, &skirt, to, 1);
}

static void hang_skirts(wbm_mason *mason, size_t first, size_t end) {
    const wbm_site *site = mason->site;
    const wbm_patch *patch = site->patch;
    wbm_mason_use(mason, WBM_SLOT_EARTH);
    if (site->is_junction) {
        double depth = INFINITY;
        for (size_t i = first; i < end; i++) depth = wbm_min(depth, mason->plan[i].skirt);
        for (size_t i = 0; i < patch->rim_count; i++)
            wbm_mason_curtain(mason, patch->rim[i].from, patch->rim[i].to, depth);
        return;
    }
    for (size_t from = first, to = first; from < end; from = to) {
        const double depth = mason->plan[from].skirt;
        while (to < end && mason->plan[to].skirt == depth) to++;
        for (int side = 0; side < 2; side++)
            hang_skirt(mason, side, depth, site->bays[from].from, site->bays[to - 1].to);
    }
}

static void close_free_end(wbm_mason *mason, int end) {
    const wbm_patch *patch = mason->site->patch;
    const wbm_planned_bay *last = &mason->plan[end ? mason->site->bay_count - 1 : 0];
    if (last->beyond[end] != WBM_BEYOND_NOTHING || last->carriage == WBM_IN_TUNNEL) return;
    const wbm_ring *ring = &patch->rings[end ? patch->ring_count - 1 : 0];
    const double reach = wbm_distance(ring->left_edge, ring->right_edge) + wbm_distance(ring->centre, ring->left_edge);
    wbm_mason_use(mason, last->carriage == WBM_ON_BRIDGE ? WBM_SLOT_BRIDGE : WBM_SLOT_EARTH);
    for (const wbm_rim_edge *edge = patch->rim; edge < patch->rim + patch->rim_count; edge++) {
        const wbm_vec3 from = wbm_sub(edge->from, ring->centre), to = wbm_sub(edge->to, ring->centre);
        if (fabs(wbm_dot(from, wbm_ring_facing(ring))) > IN_END_PLANE ||
            fabs(wbm_dot(to, wbm_ring_facing(ring))) > IN_END_PLANE || wbm_length(from) > reach)
            continue;
        const double above_cap =
            wbm_max(wbm_ring_sag(ring, edge->from), wbm_ring_sag(ring, edge->to)) + 2 * WBM_ROAD_CLEARANCE;
        wbm_mason_curtain(mason, edge->from, edge->to, above_cap + (last->carriage == WBM_ON_BRIDGE ? 0 : last->skirt));
    }
}

static void build_all(wbm_mason *mason) {
    const wbm_site *site = mason->site;
    for (size_t first = 0, end = 0; first < site->bay_count; first = end) {
        const wbm_carriage carriage = mason->plan[first].carriage;
        while (end < site->bay_count && mason->plan[end].carriage == carriage) end++;
        if (carriage == WBM_ON_GROUND) hang_skirts(mason, first, end);
        if (carriage == WBM_ON_BRIDGE) wbm_build_bridge(mason, first, end);
        if (carriage == WBM_IN_TUNNEL) wbm_build_tunnel(mason, first, end);
    }
    for (int end = 0; end < 2 && !site->is_junction; end++) close_free_end(mason, end);
}

wbm_status wbm_site_structures(wbm_arena *arena, const wbm_terrain *terrain, wbm_works *works, wbm_error *error) {
    wbm_mason mason = {
        {arena, .origin = works->site->mesh->origin}, terrain, works->site, works->plan, works->is_shared};
    wbm_builder *built = &mason.builder;
    build_all(&mason);
    works->lights = mason.lights.items;
    works->light_count = mason.lights.count;
    if (!built->indices.count) return WBM_OK;
    built->parts.count -= !built->parts.items[built->parts.count - 1].index_count;
    const wbm_mesh_desc desc = {"structures",          built->origin,        built->vertices.items,
                                built->vertices.count, built->indices.items, built->indices.count,
                                built->parts.items,    built->parts.count};
    return wbm_mesh_create(terrain->context->registry, &desc, &works->mesh, error);
}

wbm_status wbm_works_show(const wbm_terrain *terrain, const wbm_works *works, const wbm_piece *road,
                          wbm_bound_piece **piece, wbm_error *error) {
    *piece = NULL;
    if (!works->mesh.id) return WBM_OK;
    const wbm_tunnel_style *tunnel = &terrain->tunnel;
    const wbm_material materials[WBM_SLOT_COUNT] = {terrain->materials[terrain->layer_count], terrain->bridge.material,
                                                    tunnel->material, tunnel->portal_material, tunnel->lamp_material};
    const wbm_piece shown = {.name = road->name,
                             .road = road->road,
                             .junction = road->junction,
                             .mesh = works->mesh,
                             .materials = materials,
                             .material_count = WBM_SLOT_COUNT,
                             .lights = works->lights,
                             .light_count = works->light_count};
    return wbm_piece_create(terrain->context, &shown, piece, error);
}
