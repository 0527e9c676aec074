/* Links the edges of sites into chains.
 *
 * Sites know nothing of each other, but their meshes share the vertices of their seams. So an edge is followed by the
 * one that starts where it ends, and the grid of sites finds that. A chain so runs from a road into a junction, round
 * its corner and out along another arm, whichever way each road was drawn. */
#include "structures/edge_chain.h"

#include "base/assert.h"

/* Metres within which two ends are one: seen from above, and in height, as a rim steps up at a kerb. */
#define SAME_PLACE 0.01
#define HIGHEST_STEP 1.0

typedef struct site_edges {
    const wbm_site *site;
    WBM_ARRAY(wbm_outer_edge) edges;
} site_edges;

typedef struct linker {
    wbm_arena *arena;
    const wbm_site_map *map;
    WBM_ARRAY(site_edges) known;
} linker;

static void add_edge(wbm_arena *arena, site_edges *list, wbm_outer_edge edge) {
    edge.length = 1 + (int64_t)(1000 * wbm_xz_distance(wbm_xz_of(edge.ends[0]), wbm_xz_of(edge.ends[1])));
    WBM_APPEND(arena, &list->edges, edge);
}

/* Edge `2 * bay + side`. */
static void list_road_edges(wbm_arena *arena, site_edges *list) {
    const wbm_site *site = list->site;
    for (uint32_t i = 0; i < site->bay_count; i++) {
        const wbm_ring rings[2] = {wbm_patch_ring_at(site->patch, site->bays[i].from),
                                   wbm_patch_ring_at(site->patch, site->bays[i].to)};
        for (uint32_t side = 0; side < 2; side++) {
            wbm_outer_edge edge = {site, i, side};
            for (int end = 0; end < 2; end++) {
                const wbm_ring *ring = &rings[side ? end : !end];
                edge.ends[end] = side ? ring->right_edge : ring->left_edge;
                edge.levels[end] = edge.ends[end].y - wbm_ring_dip(ring, edge.ends[end]);
                edge.outward[end] = wbm_xz_scale(wbm_xz_unit(wbm_xz_of(ring->right)), side ? 1 : -1);
            }
            add_edge(arena, list, edge);
        }
    }
}

static void list_rim_edges(wbm_arena *arena, site_edges *list) {
    const wbm_site *site = list->site;
    uint32_t bay = (uint32_t)site->bay_count;
    for (const wbm_rim_edge *rim = site->patch->rim; rim < site->patch->rim + site->patch->rim_count; rim++) {
        if (!wbm_rim_edge_has_bay(rim)) continue;
        const wbm_bay *shape = &site->bays[bay].shape;
        const wbm_xz outward = wbm_xz_right(wbm_xz_unit(wbm_xz_of(wbm_sub(rim->to, rim->from))));
        for (uint32_t part = 0, parts = wbm_rim_bay_parts(shape); part < parts; part++) {
            const double from = (double)part / parts, to = (part + 1.0) / parts;
            add_edge(
                arena, list,
                (wbm_outer_edge){site,
                                 bay,
                                 part,
                                 {wbm_between(rim->from, rim->to, from), wbm_between(rim->from, rim->to, to)},
                                 {wbm_lerp(shape->y[0], shape->y[1], from), wbm_lerp(shape->y[0], shape->y[1], to)},
                                 {outward, outward}});
        }
        bay++;
    }
    WBM_ASSERT(bay == site->bay_count + site->rim_count);
}

static site_edges edges_of(linker *work, const wbm_site *site) {
    for (size_t i = 0; i < work->known.count; i++) {
        if (work->known.items[i].site == site) return work->known.items[i];
    }
    site_edges list = {site};
    (site->is_junction ? list_rim_edges : list_road_edges)(work->arena, &list);
    WBM_APPEND(work->arena, &work->known, list);
    return list;
}

/* The edge of a site that touches one end of `edge` most closely, if it does so more closely than `*gap`. */
static const wbm_outer_edge *touching_in(linker *work, const wbm_site *site, const wbm_outer_edge *edge, int end,
                                         double *gap) {
    const site_edges list = edges_of(work, site);
    const wbm_vec3 place = edge->ends[end];
    const wbm_outer_edge *found = NULL;
    for (size_t i = 0; i < list.edges.count; i++) {
        const wbm_outer_edge *other = &list.edges.items[i];
        const bool is_inner =
            !site->is_junction && other->bay != (other->part == (uint32_t)end ? 0 : site->bay_count - 1);
        if (is_inner || other == edge || fabs(other->ends[!end].y - place.y) > HIGHEST_STEP) continue;
        const double distance = wbm_xz_distance(wbm_xz_of(other->ends[!end]), wbm_xz_of(place));
        if (distance >= *gap) continue;
        *gap = distance;
        found = other;
    }
    return found;
}

/* The edge before or after one, or NULL. */
static const wbm_outer_edge *neighbour_of(linker *work, const wbm_outer_edge *edge, int end) {
    const wbm_site *site = edge->site;
    if (!site->is_junction) {
        const bool is_onward = edge->part == (uint32_t)end;
        if (is_onward ? edge->bay + 1 < site->bay_count : edge->bay > 0) return is_onward ? edge + 2 : edge - 2;
    }
    const wbm_xz place = wbm_xz_of(edge->ends[end]);

    const wbm_outer_edge *found = NULL;
    double least = SAME_PLACE;
    for (size_t k = 0; k < work->map->sites.count; k++) {
        const wbm_site *other = work->map->sites.items[k];
        if (!wbm_areas_touch(other->located.area, wbm_area_around(place, SAME_PLACE))) continue;
        double gap = SAME_PLACE;
        const wbm_outer_edge *touching = touching_in(work, other, edge, end, &gap);
        if (!touching || gap > least || (found && gap == least && found->site->key <= other->key)) continue;
        found = touching;
        least = gap;
    }
    return found;
}

/* Adds the edges past one end of `edge`, from there outward. Gives whether they stop within reach. */
static bool extend(linker *work, wbm_edge_chain *chain, const wbm_outer_edge *edge, int end, double reach) {
    for (int64_t left = (int64_t)(1000 * reach); left > 0; left -= edge->length) {
        edge = neighbour_of(work, edge, end);
        if (!edge) return true;
        WBM_APPEND(work->arena, &chain->edges, edge);
    }
    return false;
}

static wbm_edge_chain chain_from(linker *work, const wbm_outer_edge *start, bool *is_taken, double reach) {
    wbm_edge_chain chain = {0};
    chain.stops[0] = extend(work, &chain, start, 0, reach);
    chain.first = chain.edges.count;
    for (size_t i = 0; i < chain.first / 2; i++) {
        const wbm_outer_edge *swapped = chain.edges.items[i];
        chain.edges.items[i] = chain.edges.items[chain.first - 1 - i];
        chain.edges.items[chain.first - 1 - i] = swapped;
    }
    const wbm_outer_edge *own = edges_of(work, start->site).edges.items, *last = start;
    for (const wbm_outer_edge *edge = start; edge && edge->site == start->site && !is_taken[edge - own];
         edge = neighbour_of(work, edge, 1)) {
        is_taken[edge - own] = true;
        WBM_APPEND(work->arena, &chain.edges, last = edge);
    }
    chain.end = chain.edges.count;
    chain.stops[1] = extend(work, &chain, last, 1, reach);
    return chain;
}

wbm_edge_chains wbm_site_edge_chains(wbm_arena *arena, const wbm_site_map *map, const wbm_site *site, double reach) {
    linker work = {arena, map};
    const site_edges own = edges_of(&work, site);
    bool *is_taken = WBM_ARENA_NEW(arena, bool, own.edges.count);
    wbm_edge_chains chains = {0};
    /* First those that enter the site, then the loops that lie wholly within it. */
    for (int takes_loops = 0; takes_loops < 2; takes_loops++) {
        for (size_t i = 0; i < own.edges.count; i++) {
            if (is_taken[i]) continue;
            const wbm_outer_edge *before = neighbour_of(&work, &own.edges.items[i], 0);
            if (!takes_loops && before && before->site == site) continue;
            const wbm_edge_chain chain = chain_from(&work, &own.edges.items[i], is_taken, reach);
            WBM_APPEND(arena, &chains, chain);
        }
    }
    return chains;
}
