/* Completes a junction's surface, and writes it into the patch. A triangle takes its material and texture
 * coordinates from the road that its centroid lies on, or in a corner from the lesser road. A collar is one row of
 * quads from a mouth to its arm's own last ring, so the two meshes share those vertices exactly. */
#include "junction/ownership.h"
#include "junction/surface/surface.h"
#include "road/sweep/sweep_state.h"

/* Metres: a corner's ground is the lesser road's, if that is no further away than this beyond the greater. */
#define APRON_REACH 12.0

/* On a carriageway, the highest-ranking one. In a corner, the lower-ranking of the nearest two. */
static const wbm_projection *owner_among(const wbm_projections *near) {
    const wbm_projection *best = near->items;
    for (size_t i = 1; i < near->count; i++) {
        const wbm_projection *other = &near->items[i];
        if (other->distance == 0 && (best->distance > 0 || other->ribbon->rank < best->ribbon->rank)) best = other;
    }
    if (best->distance == 0 || near->count == 1 || best[1].distance > best->distance + APRON_REACH) return best;
    return best[1].ribbon->rank > best->ribbon->rank && best[1].beyond == 0 ? best + 1 : best;
}

static double u_of(const wbm_slice *slice, double offset) {
    const wbm_road_frame *frame = &slice->station.frame;
    return offset / (wbm_xz_length(wbm_xz_of(frame->right)) * wbm_max(1 - frame->squeeze[offset > 0], 1e-3));
}

/* The opening in a verge's divider is paved like the pavement behind it, or else like the lane before it. So this moves
 * an offset within one to that edge. */
static double beside_opening(const wbm_slice *slice, double u) {
    const wbm_layout *layout = slice->layout;
    const wbm_cross_section *cross_section = layout->zone->morph->ends;
    for (size_t i = 0; i < layout->dividers.count; i++) {
        const wbm_strips strips = layout->dividers.items[i];
        const wbm_divider_place side = wbm_divider_place_of(layout, strips);
        const wbm_range across = wbm_slice_divider(slice, strips);
        if (side == WBM_IN_MEDIAN || !wbm_range_holds(across, u)) continue;
        const wbm_strip *behind = &cross_section->strips.items[side ? strips.end : strips.first - 1];
        return wbm_range_end(across, wbm_section_has_lane(behind->slot->section, WBM_USE_FOOT) == (bool)side);
    }
    return u;
}

/* The nearest edge of the carriageway that has any width, and is no divider's. */
static size_t edge_near(const wbm_slice *slice, double u) {
    const size_t *edges = slice->layout->lanes.edges;
    u = beside_opening(slice, u);
    size_t best = edges[0];
    double least = INFINITY;
    for (size_t i = edges[0]; i < edges[1] && least > 0; i++) {
        const double left = slice->points[i].u, right = slice->points[i + 1].u, away = wbm_max(left - u, u - right);
        if (left == right || away >= least || wbm_layout_divider(slice->layout, i)) continue;
        least = away;
        best = i;
    }
    return best;
}

/* A taper is its road's ground as much as the carriageway is. */
static void stand_on_tapers(const wbm_tapers *tapers, wbm_xz place, wbm_projections *near) {
    for (size_t i = 0; i < near->count; i++) {
        for (size_t k = 0; near->items[i].distance > 0 && k < tapers->count; k++) {
            const wbm_taper *taper = &tapers->items[k];
            bool is_inside = taper->ribbon == near->items[i].ribbon;
            for (size_t c = 1; c < taper->count && is_inside; c++)
                is_inside = wbm_xz_cross(wbm_xz_sub(taper->corners[c], taper->corners[c - 1]),
                                         wbm_xz_sub(place, taper->corners[c])) <= 0;
            if (is_inside) near->items[i].distance = 0;
        }
    }
}

static void find_owner(const wbm_node_plan *plan, const wbm_tapers *tapers, const wbm_vec3 *vertices,
                       wbm_surface_triangle *triangle) {
    const wbm_vec3 side = wbm_between(vertices[triangle->corners[0]], vertices[triangle->corners[1]], 0.5);
    wbm_projections near;
    const wbm_xz middle = wbm_xz_of(wbm_between(side, vertices[triangle->corners[2]], 1.0 / 3));
    wbm_plan_project_close(plan, middle, &near);
    if (near.items->distance > 0 || tapers->count) wbm_plan_project(plan, middle, &near);
    stand_on_tapers(tapers, middle, &near);
    const wbm_projection *owner = owner_among(&near);
    triangle->ribbon = owner->ribbon;
    triangle->slice = owner->slice + (owner->share > 0.5 && owner->slice[1].layout == owner->slice->layout);
    triangle->edge = edge_near(triangle->slice, u_of(triangle->slice, owner->offset));
}

static void add_collar(wbm_arena *arena, const wbm_mouth *mouth, const uint32_t *mouth_vertices,
                       const wbm_islands *islands, wbm_junction_surface *surface) {
    const wbm_slice *slice = wbm_mouth_slice(mouth, true);
    const size_t first = slice->layout->lanes.edges[0], count = slice->layout->lanes.edges[1] - first + 1;
    const uint32_t ring = (uint32_t)surface->vertices.count;
    for (size_t i = 0; i < count; i++)
        WBM_APPEND(arena, &surface->vertices, wbm_frame_vertex(&slice->station.frame, slice->points[first + i]));

    for (uint32_t i = 0; i + 1 < count; i++) {
        if (wbm_mouth_has_island(islands, mouth, first + i)) continue;
        uint32_t rows[2][2];
        for (uint32_t side = 0; side < 2; side++) {
            rows[mouth->end][side] = ring + i + side;
            rows[!mouth->end][side] = mouth_vertices[i + side];
        }
        const wbm_surface_triangle halves[2] = {
            {{rows[0][0], rows[0][1], rows[1][1]}, mouth->ribbon, slice, first + i},
            {{rows[0][0], rows[1][1], rows[1][0]}, mouth->ribbon, slice, first + i}};
        for (int k = 0; k < 2; k++) WBM_APPEND(arena, &surface->triangles, halves[k]);
    }
}

const wbm_vec3 *wbm_surface_normals(wbm_arena *arena, const wbm_junction_surface *surface) {
    wbm_vec3 *normals = WBM_ARENA_NEW(arena, wbm_vec3, surface->vertices.count);
    const wbm_vec3 *vertices = surface->vertices.items;
    for (size_t i = 0; i < surface->triangles.count; i++) {
        const uint32_t *corners = surface->triangles.items[i].corners;
        const wbm_vec3 face = wbm_cross(wbm_sub(vertices[corners[1]], vertices[corners[0]]),
                                        wbm_sub(vertices[corners[2]], vertices[corners[0]]));
        const bool is_wall = 4 * face.y * face.y < wbm_dot(face, face);
        for (int k = 0; k < 3 && !is_wall; k++) normals[corners[k]] = wbm_add(normals[corners[k]], face);
    }
    for (size_t i = 0; i < surface->vertices.count; i++) normals[i] = wbm_unit_or(normals[i], WBM_UP);
    return normals;
}

static const wbm_edge *edge_of(const wbm_surface_triangle *triangle) {
    return &triangle->slice->layout->zone->morph->ends[triangle->slice->station.blend.weight >= 0.5]
                .ground.edges[triangle->edge];
}

/* Those that are equal in this share their vertices. */
static int compare_looks(const wbm_surface_triangle *a, const wbm_surface_triangle *b) {
    if (a->ribbon != b->ribbon) return WBM_COMPARE(a->ribbon, b->ribbon);
    if (a->slice->layout != b->slice->layout) return WBM_COMPARE(a->slice, b->slice);
    const int halves = WBM_COMPARE(a->slice->station.blend.weight >= 0.5, b->slice->station.blend.weight >= 0.5);
    return halves ? halves : WBM_COMPARE(a->edge, b->edge);
}

static int compare_triangles(const void *first, const void *second) {
    const wbm_surface_triangle *a = first, *b = second;
    int order = compare_looks(a, b);
    for (int i = 0; i < 3 && !order; i++) order = WBM_COMPARE(a->corners[i], b->corners[i]);
    return order;
}

typedef struct emitter {
    const wbm_node_plan *plan;
    const wbm_junction_surface *surface;
    wbm_builder *builder;
    wbm_projection *projections; /* For each vertex, on the last ribbon that asked. */
    uint32_t *written;           /* For each vertex, where it last went in the patch. */
    uint32_t first;              /* Of the patch's vertices with the present look. */
    wbm_uv_phase uv_mapping;
    wbm_ground_uv ground_uv;
} emitter;

/* The place in a triangle's section that lies at an offset, which may be beyond its edge. */
static double section_u(const wbm_surface_triangle *triangle, double offset) {
    const wbm_look look = wbm_edge_look(edge_of(triangle));
    const wbm_uh *points = triangle->slice->points + triangle->edge;
    const double drawn = look.u[1] - look.u[0], width = points[1].u - points[0].u, past = offset - points->u;
    if (look.u[0] == WBM_OFF_LANES) return WBM_OFF_LANES;
    if (width > 0 && fabs(fabs(drawn) - width) >= WBM_FINEST_DETAIL) return look.u[0] + past * drawn / width;
    return look.u[0] + (drawn < 0 ? -past : past);
}

static uint32_t write_vertex(const emitter *job, const wbm_surface_triangle *triangle, uint32_t vertex) {
    const wbm_node_plan *plan = job->plan;
    const wbm_vec3 position = job->surface->vertices.items[vertex], normal = job->surface->normals[vertex];
    wbm_projection *projection = &job->projections[vertex];
    if (projection->ribbon != triangle->ribbon)
        *projection = wbm_plan_project_onto(plan, triangle->ribbon, wbm_xz_of(position));
    /* Across the seam of a whole ring, two triangles give their vertex an `s` that differs by a lap. */
    const float s = wbm_ribbon_place_s(plan, triangle->ribbon, projection->s, triangle->slice->s);
    const uint32_t written = job->written[vertex];
    if (written != WBM_NO_VERTEX && written >= job->first && job->builder->places.items[written].s == s) return written;
    const wbm_vec3 right =
        wbm_scale(wbm_xz_at(wbm_xz_right(wbm_projection_forward(projection)), 0), job->ground_uv.way);
    const double u = u_of(projection->slice, projection->offset), own = section_u(triangle, u);
    const wbm_ground_uv uv = job->ground_uv;
    const wbm_corner corner = {
        .position = position,
        .normal = normal,
        .tangent = wbm_unit_or(wbm_along(right, normal, -wbm_dot(right, normal)), right),
        .uv = {uv.scale != 0 ? uv.origin + uv.scale * own : u, -uv.way * wbm_uv_along(job->uv_mapping, projection->s)},
        .place = {s, (float)u, (float)own}};
    return job->written[vertex] = wbm_builder_vertex(job->builder, &corner);
}

void wbm_surface_complete(const wbm_node_plan *plan, const wbm_junction_outline *outline, const wbm_islands *islands,
                          wbm_junction_surface *surface) {
    for (size_t i = 0; i < surface->triangles.count; i++)
        find_owner(plan, &outline->tapers, surface->vertices.items, &surface->triangles.items[i]);
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
        const wbm_mouth *mouth = &outline->mouths[i];
        if (mouth->is_open) add_collar(plan->arena, mouth, surface->mouth_vertices[i], islands, surface);
    }
    surface->normals = wbm_surface_normals(plan->arena, surface);
    wbm_sort(surface->triangles.items, surface->triangles.count, sizeof(wbm_surface_triangle), compare_triangles);
}

void wbm_surface_emit(const wbm_node_plan *plan, const wbm_junction_surface *surface, wbm_builder *builder) {
    const size_t count = surface->vertices.count;
    emitter job = {plan, surface, builder, WBM_ARENA_NEW(plan->arena, wbm_projection, count),
                   wbm_arena_alloc(plan->arena, count, sizeof(uint32_t))};
    for (size_t i = 0; i < count; i++) job.written[i] = WBM_NO_VERTEX;
    for (size_t i = 0; i < surface->triangles.count; i++) {
        const wbm_surface_triangle *triangle = &surface->triangles.items[i];
        if (i == 0 || compare_looks(triangle - 1, triangle)) {
            const wbm_sweep along = {.stations = &triangle->ribbon->slices.items->station,
                                     .phasing = wbm_ribbon_phasing(triangle->ribbon, &plan->world->settings)};
            const wbm_look look = wbm_edge_look(edge_of(triangle));
            job.uv_mapping = wbm_sweep_uv_mapping(&along, look.slot->tile[1]);
            job.ground_uv = wbm_ground_uv_of(look, along.phasing.drives_on_left);
            job.first = (uint32_t)builder->vertices.count;
            wbm_builder_begin(builder, WBM_MESH_SURFACE, look.slot, NULL);
        }
        uint32_t corners[3];
        for (int k = 0; k < 3; k++) corners[k] = write_vertex(&job, triangle, triangle->corners[k]);
        wbm_builder_triangle(builder, corners[0], corners[1], corners[2]);
    }
    builder->roadway_slots = builder->slots.count;
}
