/* Lofts and caps the cross-sections of structures.
 *
 * A section's points are given from the road's edges, so one section fits any width and bank. It is placed at each
 * of the road's own rings, and the rows are joined by quads: so a structure meets its road vertex for vertex. Round
 * a junction the section follows the rim, with mitred corners. */
#include "structures/builder.h"

#include "base/assert.h"
#include "base/hash.h"
#include "geometry/polygon.h"

/* The cosine of the sharpest bend that is shaded as smooth. */
#define SMOOTH_BEND 0.85
/* Of half the road's width: how far in a squeezed section reaches. */
#define SQUEEZED_REACH 0.7
#define GREATEST_MITRE 2.0
/* A bank runs on a little into the verge. */
#define BANK_OVERRUN 1.3

void wbm_structure_use(wbm_structure_builder *structure, wbm_structure_slot slot) {
    wbm_builder *builder = &structure->builder;
    builder->parts.count -= builder->parts.count && !builder->parts.items[builder->parts.count - 1].index_count;
    if (builder->parts.count && builder->parts.items[builder->parts.count - 1].slot == slot) return;
    WBM_APPEND(builder->arena, &builder->parts,
               (wbm_mesh_part){(uint32_t)builder->indices.count, 0, slot, slot, WBM_MESH_STRUCTURE});
}

/* At right angles to `normal`, and as near to `wanted` as may be. */
static wbm_vec3 tangent_to(wbm_vec3 normal, wbm_vec3 wanted) {
    const wbm_vec3 flat = wbm_along(wanted, normal, -wbm_dot(wanted, normal));
    if (wbm_dot(flat, flat) > 1e-12) return wbm_unit_or(flat, wanted);
    return wbm_unit_or(wbm_cross(fabs(normal.y) < 0.9 ? WBM_UP : (wbm_vec3){0, 0, 1}, normal), (wbm_vec3){1, 0, 0});
}

/* The direction of a row at one end of its side `k`, halfway to the next side's if the bend there is gentle. */
static wbm_vec3 direction_at(const wbm_vec3 *row, size_t width, size_t k, size_t end) {
    const wbm_vec3 own = wbm_unit_or(wbm_sub(row[k + 1], row[k]), WBM_UP);
    if (end ? k + 2 == width : k == 0) return own;
    const wbm_vec3 other = wbm_unit_or(end ? wbm_sub(row[k + 2], row[k + 1]) : wbm_sub(row[k], row[k - 1]), own);
    return wbm_dot(own, other) > SMOOTH_BEND ? wbm_add(own, other) : own;
}

void wbm_structure_loft(wbm_structure_builder *structure, const wbm_vec3 *points, size_t rows, size_t width, double s) {
    wbm_builder *builder = &structure->builder;
    WBM_ASSERT(rows >= 1 && width >= 1);
    const uint32_t first = (uint32_t)builder->vertices.count, pitch = 2 * ((uint32_t)width - 1);
    s = fmod(s, WBM_TEXTURE_PERIOD);
    for (size_t r = 0; r < rows; r++) {
        const wbm_vec3 *row = points + r * width, *before = r ? row - width : row,
                       *after = r + 1 < rows ? row + width : row;
        s += wbm_distance(*before, *row);
        double across = 0;
        for (size_t corner = 0; corner < pitch; corner++) {
            const size_t k = corner / 2, at = k + corner % 2;
            const wbm_vec3 along = wbm_sub(after[at], before[at]);
            const wbm_vec3 normal = wbm_unit_or(wbm_cross(direction_at(row, width, k, corner % 2), along), WBM_UP);
            across += wbm_distance(row[k], row[at]);
            wbm_builder_vertex(builder, &(wbm_corner){row[at], normal, tangent_to(normal, along), {s, across}});
        }
    }
    for (uint32_t at = first; at < first + (rows - 1) * pitch; at += 2)
        wbm_builder_quad(builder, (uint32_t[4]){at, at + 1, at + pitch + 1, at + pitch}, WBM_CREASE_RIDGE);
}

void wbm_structure_face(wbm_structure_builder *structure, const wbm_vec3 *corners, size_t count, wbm_vec3 facing) {
    wbm_builder *builder = &structure->builder;
    const wbm_vec3 normal = wbm_unit_or(facing, WBM_UP), right = tangent_to(normal, (wbm_vec3){0}),
                   up = wbm_cross(normal, right);
    wbm_uh *points = wbm_arena_alloc(builder->arena, count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        const wbm_vec3 local = wbm_sub(corners[i], builder->origin);
        points[i] = (wbm_uh){wbm_dot(local, right), wbm_dot(local, up)};
    }
    const bool reversed = wbm_polygon_area(points, count) < 0;
    if (reversed) wbm_polygon_reverse(points, count);
    const uint32_t first = (uint32_t)builder->vertices.count;
    for (size_t i = 0; i < count; i++)
        wbm_builder_vertex(
            builder, &(wbm_corner){corners[reversed ? count - 1 - i : i], normal, right, {points[i].u, -points[i].h}});
    uint16_t(*triangles)[3] = wbm_arena_alloc(builder->arena, count, sizeof *triangles);
    wbm_polygon_triangulate(points, count, triangles);
    for (size_t i = 0; i + 2 < count; i++)
        wbm_builder_triangle(builder, first + triangles[i][0], first + triangles[i][2], first + triangles[i][1]);
}

void wbm_structure_curtain(wbm_structure_builder *structure, wbm_vec3 from, wbm_vec3 to, double depth) {
    if (from.x == to.x && from.z == to.z) return;
    const wbm_vec3 points[] = {from, wbm_along(from, WBM_UP, -depth), to, wbm_along(to, WBM_UP, -depth)};
    const wbm_xz along = wbm_xz_unit(wbm_xz_of(wbm_sub(to, from)));
    wbm_structure_loft(structure, points, 2, 2, wbm_xz_dot(along, wbm_xz_of(wbm_sub(from, structure->builder.origin))));
}

size_t wbm_structure_run_end(const wbm_structure_builder *structure, size_t first, size_t end) {
    size_t next = first + 1;
    while (next < end && wbm_structure_yields(structure, next, 0) == wbm_structure_yields(structure, first, 0) &&
           wbm_structure_yields(structure, next, 1) == wbm_structure_yields(structure, first, 1))
        next++;
    return next;
}

wbm_structure_section wbm_structure_section_of(const wbm_half_outline *left, const wbm_half_outline *right) {
    wbm_structure_section section = {.innermost = wbm_min(left->innermost, right->innermost)};
    for (size_t i = 0, count = right->count + left->count; i < count; i++) {
        const wbm_uh point = i < right->count ? right->points[i] : left->points[count - 1 - i];
        wbm_structure_section_add(&section, (wbm_section_point){i < right->count, point.h < 0, point.u, point.h});
    }
    return section;
}

size_t wbm_half_outer_count(const wbm_half_outline *half) {
    size_t count = 0;
    while (count < half->count && half->points[count].u >= 0) count++;
    return count;
}

wbm_vec3 wbm_structure_section_point(const wbm_structure_section *section, size_t index, const wbm_ring *ring) {
    const wbm_section_point *point = &section->points[index];
    const wbm_vec3 edge = point->is_right ? ring->right_edge : ring->left_edge;
    const double room = SQUEEZED_REACH * wbm_dot(wbm_sub(ring->right_edge, ring->left_edge), ring->right) / 2;
    const double u = point->u < 0 && room < -section->innermost ? point->u * room / -section->innermost : point->u;
    const double rise = section->roof > 0 ? wbm_clamp(point->h / section->roof, 0, 1) * wbm_ring_step(ring, edge) : 0;
    const double h = point->h + rise - (point->sags ? wbm_ring_sag(ring, edge) : 0);
    const double dip = point->dips ? BANK_OVERRUN * wbm_ring_dip(ring, edge) : 0, out = u + dip;
    return wbm_along(wbm_along(wbm_along(edge, ring->right, point->is_right ? out : -out), ring->up, h), WBM_UP,
                     -point->drop - dip);
}

wbm_ring wbm_structure_ring(const wbm_structure_builder *structure, double s) {
    const wbm_patch *patch = structure->site->patch;
    const double within = wbm_clamp(s, patch->rings[0].s, patch->rings[patch->ring_count - 1].s);
    return wbm_ring_moved(wbm_patch_ring_at(patch, within), s - within);
}

static void place_row(const wbm_structure_builder *structure, const wbm_structure_section *section, double s,
                      wbm_vec3 *row) {
    const wbm_ring ring = wbm_structure_ring(structure, s);
    for (size_t i = 0; i < section->count; i++) row[i] = wbm_structure_section_point(section, i, &ring);
}

static void sweep_into(wbm_structure_builder *structure, const wbm_structure_section *section,
                       const wbm_structure_section *last, double from, double to) {
    const wbm_patch *patch = structure->site->patch;
    wbm_vec3 *points =
        wbm_arena_alloc(structure->builder.arena, (patch->ring_count + 2) * section->count, sizeof *points);
    size_t rows = 0;
    place_row(structure, section, from, points + rows++ * section->count);
    for (const wbm_ring *ring = patch->rings; ring < patch->rings + patch->ring_count && ring->s < to; ring++) {
        if (ring->s <= from) continue;
        wbm_vec3 *row = points + rows++ * section->count;
        for (size_t i = 0; i < section->count; i++) row[i] = wbm_structure_section_point(section, i, ring);
        for (size_t i = 0; last != section && i < section->count; i++)
            row[i] = wbm_between(row[i], wbm_structure_section_point(last, i, ring), (ring->s - from) / (to - from));
    }
    place_row(structure, last, to, points + rows++ * section->count);
    wbm_structure_loft(structure, points, rows, section->count, from);
}

void wbm_structure_sweep(wbm_structure_builder *structure, const wbm_structure_section *section, double from,
                         double to) {
    sweep_into(structure, section, section, from, to);
}

void wbm_structure_taper(wbm_structure_builder *structure, const wbm_structure_section sections[2], double from,
                         double to) {
    WBM_ASSERT(sections[0].count == sections[1].count);
    sweep_into(structure, &sections[0], &sections[1], from, to);
}

void wbm_structure_cap(wbm_structure_builder *structure, const wbm_structure_section *section, double s,
                       double direction) {
    wbm_vec3 corners[WBM_COUNT_OF(section->points)];
    place_row(structure, section, s, corners);
    const wbm_ring ring = wbm_structure_ring(structure, s);
    wbm_structure_face(structure, corners, section->count, wbm_scale(wbm_ring_facing(&ring), direction));
}

static const wbm_rim_edge *rim_edge_at(const wbm_patch *patch, wbm_vec3 place, bool starts_there) {
    for (const wbm_rim_edge *edge = patch->rim; edge < patch->rim + patch->rim_count; edge++) {
        if (wbm_vec3_equal(starts_there ? edge->from : edge->to, place)) return edge;
    }
    return NULL;
}

/* A chain of the rim's edges, and whether the one that ends at each point is shared. */
typedef struct rim_line {
    wbm_vec3 *points;
    bool *is_shared;
    size_t count;
} rim_line;

/* From the point `first` to the point `last`. */
static void follow_line(wbm_structure_builder *structure, const rim_line *rim, size_t first, size_t last,
                        const wbm_half_outline *half, double height) {
    const wbm_vec3 *line = rim->points;
    const size_t count = rim->count, width = wbm_half_outer_count(half) + 1;
    wbm_vec3 *points = wbm_arena_alloc(structure->builder.arena, (last + 1 - first) * width, sizeof *points);
    for (size_t i = first; i <= last; i++) {
        const size_t side_before = i ? i - 1 : 0, side_after = i + 1 < count ? i : i - 1;
        const wbm_xz before = wbm_xz_unit(wbm_xz_of(wbm_sub(line[side_before + 1], line[side_before])));
        const wbm_xz after = wbm_xz_unit(wbm_xz_of(wbm_sub(line[side_after + 1], line[side_after])));
        const wbm_xz along = wbm_xz_unit(wbm_xz_add(before, after));
        const wbm_vec3 outward =
            wbm_xz_at(wbm_xz_scale(wbm_xz_right(along), 1 / wbm_max(wbm_xz_dot(along, after), 1 / GREATEST_MITRE)), 0);
        wbm_vec3 *row = points + (i - first) * width;
        for (size_t k = 0; k < width; k++) {
            const wbm_uh point = k + 1 < width ? half->points[k] : (wbm_uh){0, height};
            row[k] = wbm_along(wbm_along(line[i], outward, point.u), WBM_UP, point.h);
        }
        const bool is_solid = height < 0 && half->outermost > 0;
        if (is_solid && (i == first || i == last))
            wbm_structure_face(structure, row, width, wbm_xz_at(wbm_xz_scale(along, i == last ? 1 : -1), 0));
    }
    wbm_structure_loft(structure, points, last + 1 - first, width, 0);
}

void wbm_structure_follow_rim(wbm_structure_builder *structure, const wbm_half_outline *half,
                              const wbm_half_outline *bare, double height) {
    const wbm_patch *patch = structure->site->patch;
    bool *followed = WBM_ARENA_NEW(structure->builder.arena, bool, patch->rim_count);
    rim_line line = {WBM_ARENA_NEW(structure->builder.arena, wbm_vec3, patch->rim_count + 1),
                     WBM_ARENA_NEW(structure->builder.arena, bool, patch->rim_count + 1)};
    /* First the lines that have a start, then the loops round islands. */
    for (size_t i = 0; i < 2 * patch->rim_count; i++) {
        const wbm_rim_edge *edge = &patch->rim[i < patch->rim_count ? i : i - patch->rim_count];
        if (followed[edge - patch->rim] || (i < patch->rim_count && rim_edge_at(patch, edge->from, false))) continue;
        line.points[0] = edge->from;
        line.count = 1;
        for (; edge && !followed[edge - patch->rim]; edge = rim_edge_at(patch, edge->to, true)) {
            followed[edge - patch->rim] = true;
            if (edge->to.x == edge->from.x && edge->to.z == edge->from.z) continue;
            line.is_shared[line.count] = structure->is_shared && structure->is_shared[edge - patch->rim];
            line.points[line.count++] = edge->to;
        }
        for (size_t first = 0, last = 1; last < line.count; first = last++) {
            while (last + 1 < line.count && line.is_shared[last + 1] == line.is_shared[last]) last++;
            follow_line(structure, &line, first, last, line.is_shared[last] ? bare : half, height);
        }
    }
}

typedef struct hashed_edge {
    uint64_t hash;
    wbm_vec3 from, to;
} hashed_edge;

typedef struct ground_copy {
    wbm_structure_builder *structure;
    double height;
    WBM_ARRAY(hashed_edge) edges;
} ground_copy;

/* The same whichever way the edge runs. */
static void note_edge(ground_copy *copy, wbm_vec3 from, wbm_vec3 to) {
    WBM_APPEND(copy->structure->builder.arena, &copy->edges,
               (hashed_edge){wbm_hash_vec3(0, from) + wbm_hash_vec3(0, to), from, to});
}

static void copy_triangle(void *user, const wbm_vec3 corners[3]) {
    ground_copy *copy = user;
    wbm_builder *builder = &copy->structure->builder;
    uint32_t vertices[3];
    for (int k = 0; k < 3; k++) {
        const wbm_vec3 local = wbm_sub(corners[k], builder->origin);
        vertices[k] = wbm_builder_vertex(
            builder,
            &(wbm_corner){wbm_along(corners[k], WBM_UP, copy->height), {0, -1, 0}, {1, 0, 0}, {local.x, -local.z}});
        note_edge(copy, corners[k], corners[(k + 1) % 3]);
    }
    wbm_builder_triangle(builder, vertices[0], vertices[2], vertices[1]);
}

static int compare_edges(const void *a, const void *b) {
    return WBM_COMPARE(((const hashed_edge *)a)->hash, ((const hashed_edge *)b)->hash);
}

void wbm_structure_copy_ground(wbm_structure_builder *structure, double height, bool is_closed) {
    const wbm_patch *patch = structure->site->patch;
    ground_copy copy = {structure, height};
    wbm_visit_ground(structure->site->mesh, copy_triangle, &copy);
    if (!is_closed) return;
    /* Every edge then has a twin, but those where an arm joins. */
    for (size_t i = 0; i < patch->rim_count; i++) note_edge(&copy, patch->rim[i].from, patch->rim[i].to);
    const hashed_edge *edges = copy.edges.items;
    wbm_sort(copy.edges.items, copy.edges.count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < copy.edges.count; i++) {
        const bool has_twin = (i > 0 && edges[i - 1].hash == edges[i].hash) ||
                              (i + 1 < copy.edges.count && edges[i + 1].hash == edges[i].hash);
        if (!has_twin) wbm_structure_curtain(structure, edges[i].from, edges[i].to, -height);
    }
}
