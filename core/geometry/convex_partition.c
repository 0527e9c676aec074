/* The method of Hertel and Mehlhorn: triangulate the region, then take out each diagonal whose two ends stay convex
 * without it. A diagonal that is left is needed by a reflex corner, and each of those needs at most two, so there are
 * no more than four times the fewest polygons possible, but for the limit on their corners. No point is added, so no
 * corner of one polygon lies on a side of another. */
#include "geometry/convex_partition.h"

#include "base/assert.h"

/* The polygons, as rings of the triangulation's half edges. */
typedef struct rings {
    const wbm_triangulation *mesh;
    uint32_t *next, *previous; /* `next` is WBM_NO_EDGE for an edge that is in none. */
} rings;

/* Leaves out the corners at which a loop runs straight on. */
static wbm_triangulation triangulate(wbm_arena *arena, const wbm_union *region) {
    WBM_ARRAY(wbm_int_point) points = {0};
    WBM_ARRAY(wbm_fixed_edge) edges = {0};
    for (size_t loop = 0, start = 0; loop < region->loop_ends.count; start = region->loop_ends.items[loop++]) {
        const size_t end = region->loop_ends.items[loop];
        const uint32_t first = (uint32_t)points.count;
        for (size_t i = start; i < end; i++) {
            const wbm_side_of_polygon *side = &region->sides.items[i];
            if (wbm_orient2d(region->sides.items[(i > start ? i : end) - 1].from, side->from, side->to) != 0)
                WBM_APPEND(arena, &points, side->from);
        }
        for (uint32_t i = first; i < points.count; i++)
            WBM_APPEND(arena, &edges, (wbm_fixed_edge){i, i + 1 < points.count ? i + 1 : first, 0, 1, true});
    }
    wbm_triangulation mesh = wbm_triangulate(arena, points.items, points.count);
    size_t fixed = 0;
    while (fixed < edges.count && wbm_triangulation_fix(&mesh, edges.items[fixed])) fixed++;
    WBM_ASSERT(fixed == edges.count); /* The outline of a union never crosses itself. */
    return mesh;
}

static wbm_int_point start_of(const rings *all, uint32_t edge) {
    return all->mesh->points[all->mesh->edges[edge].from];
}

static size_t corners_of(const rings *all, uint32_t first) {
    size_t count = 1;
    for (uint32_t edge = all->next[first]; edge != first; edge = all->next[edge]) count++;
    return count;
}

/* Whether the corner at the start of a diagonal is convex once that is gone. */
static bool stays_convex(const rings *all, uint32_t edge, uint32_t twin) {
    const uint32_t after = all->next[all->next[twin]];
    return wbm_orient2d(start_of(all, all->previous[edge]), start_of(all, edge), start_of(all, after)) >= 0;
}

static void bypass(rings *all, uint32_t edge, uint32_t twin) {
    all->next[all->previous[edge]] = all->next[twin];
    all->previous[all->next[twin]] = all->previous[edge];
}

wbm_partition wbm_convex_partition(wbm_arena *arena, const wbm_union *region, size_t most_corners) {
    const wbm_triangulation mesh = triangulate(arena, region);
    const int32_t *depths = wbm_triangulation_depths(&mesh);
    rings all = {&mesh, wbm_arena_alloc(arena, mesh.edge_count, sizeof(uint32_t)),
                 wbm_arena_alloc(arena, mesh.edge_count, sizeof(uint32_t))};
    for (uint32_t edge = 0; edge < mesh.edge_count; edge++) {
        all.next[edge] = depths[edge / 3] > 0 ? wbm_next_edge(edge) : WBM_NO_EDGE;
        all.previous[edge] = wbm_previous_edge(edge);
    }
    for (uint32_t edge = 0; edge < mesh.edge_count; edge++) {
        const uint32_t twin = mesh.edges[edge].twin;
        if (all.next[edge] == WBM_NO_EDGE || mesh.edges[edge].is_fixed || twin < edge) continue;
        if (!stays_convex(&all, edge, twin) || !stays_convex(&all, twin, edge)) continue;
        if (corners_of(&all, edge) + corners_of(&all, twin) - 2 > most_corners) continue;
        bypass(&all, edge, twin);
        bypass(&all, twin, edge);
        all.next[edge] = all.next[twin] = WBM_NO_EDGE;
    }
    wbm_partition made = {0};
    for (uint32_t first = 0; first < mesh.edge_count; first++) {
        if (all.next[first] == WBM_NO_EDGE) continue;
        for (uint32_t edge = first, next = 0; all.next[edge] != WBM_NO_EDGE; edge = next) {
            WBM_APPEND(arena, &made.corners, start_of(&all, edge));
            next = all.next[edge];
            all.next[edge] = WBM_NO_EDGE;
        }
        WBM_APPEND(arena, &made.ends, (uint32_t)made.corners.count);
    }
    return made;
}
