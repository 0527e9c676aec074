/* Fills the hole that the verges leave within an island, where that is a slit, or too small for the terrain to
 * follow its slope, or a map's traffic island. The hole's rim is triangulated as it is, by a constrained Delaunay
 * triangulation. If it crosses itself, the hole stays. */
#include "junction/ownership.h"
#include "junction/surface/rim.h"

/* Square metres for each metre of rim: a hole that is wider than about twice this is left to the terrain. */
#define NARROW_HOLE 0.4
/* The same for a hole within a verge, whose rim's heights differ by more than the second, in metres. */
#define SMALL_HOLE 2.5
#define NEARLY_LEVEL 0.25

/* Square metres for each metre of rim. Not above 0 unless it is a hole's. */
static double breadth_of(const wbm_rim_edge *rim, size_t count) {
    double area = 0, length = 0;
    for (size_t i = 0; i < count; i++) {
        const wbm_xz from = wbm_xz_of(wbm_sub(rim[i].from, rim->from)), to = wbm_xz_of(wbm_sub(rim[i].to, rim->from));
        area += wbm_xz_cross(from, to) / 2;
        length += wbm_xz_distance(from, to);
    }
    return length > 0 ? area / length : 0;
}

static bool slopes(const wbm_rim_edge *rim, size_t count) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = wbm_min(low, rim[i].from.y);
        high = wbm_max(high, rim[i].from.y);
    }
    return high - low > NEARLY_LEVEL;
}

/* Of the plane that a hole's rim lies nearest to. */
static wbm_vec3 normal_of(const wbm_rim_edge *rim, size_t count) {
    wbm_vec3 sum = {0};
    for (size_t i = 0; i < count; i++)
        sum = wbm_add(sum, wbm_cross(wbm_sub(rim[i].to, rim->from), wbm_sub(rim[i].from, rim->from)));
    return wbm_unit_or(sum, WBM_UP);
}

static wbm_vec3 corner_of(const wbm_rim_edge *rim, size_t point) {
    return point % 2 ? rim[point / 2].to : rim[point / 2].from;
}

/* NULL unless the rim is a plain outline seen from above. */
static const int32_t *enclose(wbm_triangulation *mesh, const wbm_rim_edge *rim) {
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        if (corner_of(rim, i).y != corner_of(rim, mesh->vertex_of[i]).y) return NULL;
        if (i % 2 && !wbm_triangulation_fix(mesh, (wbm_fixed_edge){i, i - 1, .winding = 1})) return NULL;
    }
    const int32_t *depths = wbm_triangulation_depths(mesh);
    for (size_t i = 0; i < mesh->edge_count; i++) {
        if (depths[i / 3] < 0 || depths[i / 3] > 1 || (mesh->edges[i].is_fixed && !mesh->edges[i].winding)) return NULL;
    }
    return depths;
}

static void add_triangle(const wbm_node_plan *plan, wbm_builder *builder, const wbm_vec3 corners[3], wbm_vec3 normal) {
    const wbm_vec3 east = {1, 0, 0}, tangent = wbm_unit_or(wbm_along(east, normal, -normal.x), east);
    const uint32_t first = (uint32_t)builder->vertices.count;
    wbm_vertex_place places[3];
    wbm_place_on_nearest_ribbon(plan, corners, places);
    for (size_t k = 0; k < 3; k++) {
        const wbm_vec3 at = corners[k];
        wbm_builder_vertex(
            builder,
            &(wbm_corner){at, normal, tangent, {at.x - plan->origin.x, at.z - plan->origin.z}, .place = places[k]});
    }
    wbm_builder_triangle(builder, first, first + 1, first + 2);
}

void wbm_add_filler_triangle(const wbm_node_plan *plan, wbm_builder *builder, const wbm_vec3 corners[3]) {
    add_triangle(plan, builder, corners, WBM_UP);
}

void wbm_fill_hole(const wbm_node_plan *plan, wbm_builder *builder, size_t first_rim, const wbm_slot *slot,
                   bool has_verge) {
    const wbm_rim_edge *rim = builder->rim.items + first_rim;
    const size_t count = builder->rim.count - first_rim;
    const double breadth = breadth_of(rim, count);
    const double paved = has_verge && !slot->is_loose ? plan->ranked[0]->member->road->tolerances.paved_island : 0;
    if (breadth <= 0 || breadth >= wbm_max(paved, has_verge && slopes(rim, count) ? SMALL_HOLE : NARROW_HOLE)) return;
    const wbm_vec3 normal = breadth < NARROW_HOLE ? WBM_UP : normal_of(rim, count);
    wbm_int_point *points = wbm_arena_alloc(plan->arena, 2 * count, sizeof *points);
    for (size_t i = 0; i < 2 * count; i++) points[i] = wbm_int_point_at(plan->origin, wbm_xz_of(corner_of(rim, i)));
    wbm_triangulation mesh = wbm_triangulate(plan->arena, points, 2 * count);
    const int32_t *depths = enclose(&mesh, rim);
    if (!depths) return;
    wbm_builder_begin(builder, WBM_MESH_SURFACE, slot, NULL);
    for (size_t i = 0; i < mesh.edge_count; i += 3) {
        if (!depths[i / 3]) continue;
        wbm_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) corners[k] = corner_of(rim, mesh.edges[i + k].from);
        add_triangle(plan, builder, corners, normal);
    }
    builder->rim.count = first_rim;
}
