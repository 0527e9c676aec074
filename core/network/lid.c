/* Closes the slit that is left in an island which is too narrow for the verges around it. */
#include "network/verge.h"

/* Square metres for each metre of rim: a hole that is wider than about twice this is left to the terrain. */
#define NARROW_HOLE 0.4

static bool is_narrow(const wbm_rim_edge *rim, size_t count) {
    double area = 0, length = 0;
    for (size_t i = 0; i < count; i++) {
        const wbm_xz from = wbm_xz_of(wbm_sub(rim[i].from, rim->from)), to = wbm_xz_of(wbm_sub(rim[i].to, rim->from));
        area += wbm_xz_cross(from, to) / 2;
        length += wbm_xz_distance(from, to);
    }
    return area > 0 && area < NARROW_HOLE * length;
}

static wbm_vec3 corner_of(const wbm_rim_edge *rim, size_t dot) { return dot % 2 ? rim[dot / 2].to : rim[dot / 2].from; }

/* NULL unless the rim is a plain outline seen from above. */
static const int32_t *enclose(wbm_triangulation *mesh, const wbm_rim_edge *rim) {
    for (uint32_t i = 0; i < mesh->dot_count; i++) {
        if (corner_of(rim, i).y != corner_of(rim, mesh->vertex_of[i]).y) return NULL;
        if (i % 2 && !wbm_triangulation_fix(mesh, (wbm_fixed_edge){i, i - 1, .winding = 1})) return NULL;
    }
    const int32_t *depths = wbm_triangulation_depths(mesh);
    for (size_t i = 0; i < mesh->edge_count; i++) {
        if (depths[i / 3] < 0 || depths[i / 3] > 1 || (mesh->edges[i].is_fixed && !mesh->edges[i].winding)) return NULL;
    }
    return depths;
}

void wbm_lid_add(const wbm_junction_work *work, wbm_builder *builder, const wbm_vec3 corners[3]) {
    const uint32_t first = (uint32_t)builder->vertices.count;
    for (size_t k = 0; k < 3; k++) {
        const wbm_vec3 at = corners[k];
        wbm_builder_vertex(
            builder,
            &(wbm_corner){at, WBM_UP, {1, 0, 0}, {at.x - work->origin.x, at.z - work->origin.z}, .place.s = -1});
    }
    wbm_builder_triangle(builder, first, first + 1, first + 2);
}

void wbm_verge_close(const wbm_junction_work *work, wbm_builder *builder, size_t first_rim, const wbm_slot *slot) {
    const wbm_rim_edge *rim = builder->rim.items + first_rim;
    const size_t count = builder->rim.count - first_rim;
    if (!is_narrow(rim, count)) return;
    wbm_dot_xz *dots = wbm_arena_alloc(work->arena, 2 * count, sizeof *dots);
    for (size_t i = 0; i < 2 * count; i++) dots[i] = wbm_dot_at(work->origin, wbm_xz_of(corner_of(rim, i)));
    wbm_triangulation mesh = wbm_triangulate(work->arena, dots, 2 * count);
    const int32_t *depths = enclose(&mesh, rim);
    if (!depths) return;
    wbm_builder_begin(builder, WBM_MESH_SURFACE, slot, NULL);
    for (size_t i = 0; i < mesh.edge_count; i += 3) {
        if (!depths[i / 3]) continue;
        wbm_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) corners[k] = corner_of(rim, mesh.edges[i + k].from);
        wbm_lid_add(work, builder, corners);
    }
    builder->rim.count = first_rim;
}
