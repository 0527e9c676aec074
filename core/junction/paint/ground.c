/* Takes transects of a junction's ground. The vertical plane through a line across a road cuts each triangle that has
 * corners on both of its sides in a segment, and the segments, in order, are the ground's true cross-section there. So
 * paint and posts find the kerbs, islands and verges as they were built, after every fillet and fallback. */
#include "junction/paint/ground.h"

#include <string.h>

/* Metres beyond a carriageway: as far as a transect reads, and as far as it takes the roadway to be that road's. */
#define TRANSECT_REACH 20.0
#define WIDEST_FLARE 8.0
/* Metres: pieces of roadway that are no further apart are one. */
#define SEAM 0.02
/* Metres between a road's paint and another's carriageway. */
#define CLEARANCE 0.5

wbm_junction_ground wbm_junction_ground_of(const wbm_node_plan *plan, const wbm_junction_surface *surface,
                                           wbm_builder *builder) {
    return (wbm_junction_ground){plan, surface, builder, builder->vertices.count, builder->parts.count};
}

static wbm_vec3 corner_at(const wbm_builder *builder, size_t index) {
    return wbm_add(builder->origin, wbm_from_floats(builder->vertices.items[builder->indices.items[index]].position));
}

static const wbm_slot *slot_of(const wbm_builder *builder, const wbm_mesh_part *part) {
    const wbm_slot_name name = builder->slots.items[part->slot];
    return &builder->palette.profiles[name.profile]->slots[name.slot];
}

/* For the triangle that starts at an index. */
static bool is_roadway(const wbm_junction_ground *ground, const wbm_mesh_part *part, size_t index) {
    const wbm_builder *builder = ground->builder;
    const wbm_slot *slot = slot_of(builder, part);
    double u = 0;
    for (size_t i = index; i < index + 3; i++) u += builder->places.items[builder->indices.items[i]].u / 3.0;
    const wbm_section_lane *lane = wbm_section_lane_at(slot->section, u);
    if (lane) return lane->use != WBM_USE_FOOT;
    const wbm_section_data *section = slot->section->data;
    if (index < ground->surface->index_count) return section->uses != WBM_USE_FOOT;
    /* Where a verge changes round a corner, a strip that is closing may only look like a lane. */
    if (u < 0 && section->uses && !wbm_section_has_lane(slot->section, WBM_USE_FOOT)) return true;
    return section->is_parking || strcmp(section->role, "shoulder") == 0;
}

const wbm_draper *wbm_ground_draper(wbm_junction_ground *ground, bool is_mixed) {
    wbm_draper *draper = &ground->drapers[is_mixed];
    wbm_builder *builder = ground->builder;
    if (draper->builder) return draper;
    if (!is_mixed) {
        *draper = wbm_draper_of_surface(ground->plan, ground->surface, builder);
        return draper;
    }
    *draper = (wbm_draper){ground->plan, builder};
    for (const wbm_mesh_part *part = builder->parts.items; part < builder->parts.items + builder->parts.count; part++) {
        if (part->kind != WBM_MESH_SURFACE || slot_of(builder, part)->is_loose) continue;
        for (size_t i = part->first_index; i < part->first_index + part->index_count; i += 3) {
            if (!is_roadway(ground, part, i)) continue;
            for (size_t k = 0; k < 3; k++) WBM_APPEND(ground->plan->arena, &draper->corners, corner_at(builder, i + k));
        }
    }
    *draper = wbm_draper_indexed(*draper);
    return draper;
}

/* How far a vertex, and a transect's plane, lie along its `forward` from the builder's origin. */
static double depth_of(const wbm_vertex *vertex, wbm_xz forward) {
    return forward.x * vertex->position[0] + forward.z * vertex->position[2];
}

static double level_of(const wbm_builder *builder, const wbm_transect *transect) {
    return wbm_xz_dot(transect->forward, wbm_xz_sub(transect->origin, wbm_xz_of(builder->origin)));
}

/* The triangle that starts at an index has corners on both sides of the plane. */
static wbm_transect_piece cut_triangle(const wbm_junction_ground *ground, const wbm_transect *transect, size_t index) {
    const wbm_builder *builder = ground->builder;
    const double level = level_of(builder, transect);
    double offsets[2] = {0}, heights[2] = {0};
    wbm_xz edges[2] = {{0}};
    int count = 0;
    for (size_t k = 0; k < 3; k++) {
        const size_t from = index + k, to = index + (k + 1) % 3;
        const double a = depth_of(&builder->vertices.items[builder->indices.items[from]], transect->forward) - level,
                     b = depth_of(&builder->vertices.items[builder->indices.items[to]], transect->forward) - level;
        if ((a < 0) == (b < 0)) continue;
        const wbm_vec3 start = corner_at(builder, from), end = corner_at(builder, to);
        const wbm_vec3 at = wbm_between(start, end, a / (a - b));
        edges[count] = wbm_xz_of(wbm_sub(end, start));
        offsets[count] = wbm_transect_offset(transect, wbm_xz_of(at));
        heights[count++] = at.y;
    }
    const int first = offsets[1] < offsets[0];
    return (wbm_transect_piece){
        {offsets[first], offsets[!first]}, {heights[first], heights[!first]}, {edges[first], edges[!first]}};
}

static void cut_part(const wbm_junction_ground *ground, const wbm_mesh_part *part, wbm_transect *transect) {
    const uint32_t *indices = ground->builder->indices.items;
    const bool *is_behind = ground->is_behind;
    const wbm_range reach = wbm_range_grown(transect->carriageway, TRANSECT_REACH);
    for (size_t i = part->first_index, end = i + part->index_count; i < end; i += 3) {
        const bool first = is_behind[indices[i]];
        if (first == is_behind[indices[i + 1]] && first == is_behind[indices[i + 2]]) continue;
        wbm_transect_piece piece = cut_triangle(ground, transect, i);
        if (piece.offsets.to < reach.from || piece.offsets.from > reach.to) continue;
        piece.is_roadway = is_roadway(ground, part, i);
        transect->is_mixed |=
            piece.is_roadway && (i >= ground->surface->index_count || slot_of(ground->builder, part)->is_loose);
        WBM_APPEND(ground->plan->arena, &transect->pieces, piece);
    }
}

static int compare_pieces(const void *first, const void *second) {
    const wbm_transect_piece *a = first, *b = second;
    if (a->offsets.from != b->offsets.from) return WBM_COMPARE(a->offsets.from, b->offsets.from);
    if (a->offsets.to != b->offsets.to) return WBM_COMPARE(a->offsets.to, b->offsets.to);
    return a->heights[0] != b->heights[0] ? WBM_COMPARE(a->heights[0], b->heights[0])
                                          : WBM_COMPARE(a->heights[1], b->heights[1]);
}

static void cut_ground(wbm_junction_ground *ground, wbm_transect *transect) {
    const wbm_builder *builder = ground->builder;
    wbm_arena *arena = ground->plan->arena;
    if (!ground->is_behind) ground->is_behind = wbm_arena_alloc(arena, ground->vertex_count, sizeof(bool));
    const wbm_xz forward = transect->forward;
    const double level = level_of(builder, transect);
    const wbm_vertex *vertices = builder->vertices.items;
    bool *is_behind = ground->is_behind;
    for (size_t i = 0, count = ground->vertex_count; i < count; i++)
        is_behind[i] = depth_of(&vertices[i], forward) < level;
    for (size_t i = 0; i < ground->part_count; i++) {
        if (builder->parts.items[i].kind == WBM_MESH_SURFACE) cut_part(ground, &builder->parts.items[i], transect);
    }
    wbm_sort(transect->pieces.items, transect->pieces.count, sizeof(wbm_transect_piece), compare_pieces);
}

static void join_roadways(wbm_arena *arena, wbm_transect *transect) {
    wbm_range *runs = transect->roadways.items = WBM_ARENA_NEW(arena, wbm_range, transect->pieces.count);
    size_t count = 0;
    for (size_t i = 0; i < transect->pieces.count; i++) {
        const wbm_transect_piece *piece = &transect->pieces.items[i];
        if (!piece->is_roadway) continue;
        if (count && piece->offsets.from <= runs[count - 1].to + SEAM)
            runs[count - 1].to = wbm_max(runs[count - 1].to, piece->offsets.to);
        else
            runs[count++] = piece->offsets;
    }
    transect->roadways.count = count;
}

/* On the left (0) or the right (1). */
static double find_kerb(const wbm_node_plan *plan, const wbm_transect *transect, int side) {
    const double edge = wbm_range_end(transect->carriageway, side), outward = side ? 1 : -1;
    double flare = 0;
    for (size_t i = 0; i < transect->roadways.count; i++) {
        const wbm_range roadway = transect->roadways.items[i];
        if (wbm_range_holds(wbm_range_grown(roadway, SEAM), edge))
            flare = wbm_clamp(outward * (wbm_range_end(roadway, side) - edge), 0, WIDEST_FLARE);
    }
    /* Sphere tracing: no other carriageway can begin within the distance to the nearest. */
    double reached = 0;
    while (reached < flare - SEAM) {
        const wbm_xz place = wbm_transect_place(transect, edge + outward * reached);
        const double room = wbm_plan_nearest_other(plan, transect->ribbon, place).distance;
        if (room < CLEARANCE) return edge + outward * reached;
        reached += wbm_min(room, WIDEST_FLARE) - CLEARANCE / 2;
    }
    return edge + outward * flare;
}

const wbm_transect *wbm_skew_transect_at(wbm_junction_ground *ground, const wbm_ribbon *ribbon, double s,
                                         wbm_xz forward) {
    const wbm_node_plan *plan = ground->plan;
    const wbm_projection centre = wbm_projection_at(ribbon, s, 0);
    wbm_transect *made = WBM_ARENA_NEW(plan->arena, wbm_transect, 1);
    *made = (wbm_transect){ribbon, s, wbm_projection_place(&centre), forward,
                           wbm_xz_dot(forward, wbm_projection_forward(&centre))};
    const wbm_slice *slice = centre.slice;
    double edges[2];
    for (int side = 0; side < 2; side++) {
        const double here = slice->points[slice->layout->cars.edges[side]].u,
                     next = slice[1].points[slice[1].layout->cars.edges[side]].u;
        edges[side] = wbm_transect_offset_of(made, wbm_lerp(here, next, centre.share));
    }
    made->carriageway = (wbm_range){edges[0], edges[1]};
    cut_ground(ground, made);
    join_roadways(plan->arena, made);
    made->kerbs = (wbm_range){find_kerb(plan, made, 0), find_kerb(plan, made, 1)};
    return made;
}

const wbm_transect *wbm_transect_at(wbm_junction_ground *ground, const wbm_ribbon *ribbon, double s) {
    for (size_t i = 0; i < ground->transects.count; i++) {
        const wbm_transect *known = ground->transects.items[i];
        if (known->ribbon == ribbon && known->s == s) return known;
    }
    const wbm_projection centre = wbm_projection_at(ribbon, s, 0);
    const wbm_transect *made = wbm_skew_transect_at(ground, ribbon, s, wbm_projection_forward(&centre));
    WBM_APPEND(ground->plan->arena, &ground->transects, made);
    return made;
}

double wbm_transect_offset_of(const wbm_transect *transect, double u) {
    const wbm_projection centre = wbm_projection_at(transect->ribbon, transect->s, 0);
    const wbm_xz aside = wbm_xz_sub(wbm_slice_place(centre.slice, transect->s, u), transect->origin);
    return wbm_xz_cross(wbm_projection_forward(&centre), aside) / transect->cosine;
}

double wbm_transect_edge_cosine(const wbm_transect *transect, double offset) {
    double least = 1;
    for (size_t i = 0; i < 2 * transect->pieces.count; i++) {
        const wbm_transect_piece *piece = &transect->pieces.items[i / 2];
        if (piece->is_roadway && wbm_range_end(piece->offsets, i % 2) == offset)
            least = wbm_min(least, fabs(wbm_xz_dot(transect->forward, wbm_xz_unit(piece->edges[i % 2]))));
    }
    return least;
}

double wbm_transect_height(const wbm_transect *transect, double offset) {
    const wbm_projection beside = wbm_projection_at(transect->ribbon, transect->s, offset);
    double height = wbm_projection_height(&beside), least = INFINITY;
    for (size_t i = 0; i < transect->pieces.count; i++) {
        const wbm_transect_piece *piece = &transect->pieces.items[i];
        const double nearest = wbm_clamp(offset, piece->offsets.from, piece->offsets.to);
        const double length = wbm_range_length(piece->offsets);
        if (fabs(nearest - offset) >= least || length <= 0) continue;
        least = fabs(nearest - offset);
        height = wbm_lerp(piece->heights[0], piece->heights[1], (nearest - piece->offsets.from) / length);
    }
    return height;
}
