/* A triangle that crosses the cell's border is clipped by the method of Sutherland and Hodgman. Two cells that have the
 * same triangle find the same points on the border between them, and round them to the same grid. */
#include "world/far/mesh.h"

#include <string.h>

/* Steps of the grid that the vertices lie on. Floats hold them exactly up to 64 km from the origin. */
#define STEPS_PER_METRE 256.0

/* A triangle gains at most one corner from each side of the cell. */
enum { MOST_CORNERS = 7 };

wbm_far_mesh wbm_far_mesh_make(wbm_arena *arena, wbm_area cell) {
    return (wbm_far_mesh){arena, cell, {(cell.x0 + cell.x1) / 2, 0, (cell.z0 + cell.z1) / 2}};
}

void wbm_far_mesh_begin(wbm_far_mesh *mesh, wbm_far_look look) {
    for (mesh->part = 0; mesh->part < mesh->parts.count; mesh->part++) {
        const wbm_far_look *known = &mesh->parts.items[mesh->part].look;
        if (known->material.id == look.material.id && known->blend.id == look.blend.id && known->kind == look.kind)
            return;
    }
    WBM_APPEND(mesh->arena, &mesh->parts, (wbm_far_part){look});
}

static double on_grid(double metres) { return wbm_nearest_whole(metres * STEPS_PER_METRE) / STEPS_PER_METRE; }

static wbm_vec3 rounded(wbm_vec3 p) { return (wbm_vec3){on_grid(p.x), on_grid(p.y), on_grid(p.z)}; }

static uint32_t take(wbm_far_mesh *mesh, wbm_far_corner *corner) {
    if (corner->number) return corner->number - 1;
    wbm_vertex vertex = {.tangent[3] = 1, .uv = {(float)corner->uv[0], (float)corner->uv[1]}, (float)corner->blend};
    wbm_to_floats(wbm_sub(corner->position, mesh->origin), vertex.position);
    wbm_to_floats(corner->normal, vertex.normal);
    wbm_to_floats(corner->tangent, vertex.tangent);
    WBM_APPEND(mesh->arena, &mesh->vertices, vertex);
    corner->number = (uint32_t)mesh->vertices.count;
    return corner->number - 1;
}

/* On the grid, whether it has any area is decided exactly. */
static void add_triangle(wbm_far_mesh *mesh, wbm_far_corner *a, wbm_far_corner *b, wbm_far_corner *c) {
    const wbm_vec3 face = wbm_cross(wbm_sub(b->position, a->position), wbm_sub(c->position, a->position));
    if (wbm_dot(face, face) == 0) return;
    wbm_far_part *part = &mesh->parts.items[mesh->part];
    WBM_ARENA_RESERVE(mesh->arena, &part->indices, 3);
    part->indices.items[part->indices.count++] = take(mesh, a);
    part->indices.items[part->indices.count++] = take(mesh, b);
    part->indices.items[part->indices.count++] = take(mesh, c);
}

/* How far inside one of the cell's sides a place lies: the west, the north, the east or the south. */
static double depth_within(wbm_area cell, int side, wbm_vec3 p) {
    return side == 0 ? p.x - cell.x0 : side == 1 ? p.z - cell.z0 : side == 2 ? cell.x1 - p.x : cell.z1 - p.z;
}

/* A bit for each side that it lies beyond. */
static unsigned sides_beyond(wbm_area cell, wbm_vec3 p) {
    return (unsigned)((p.x < cell.x0) | (p.z < cell.z0) << 1 | (p.x > cell.x1) << 2 | (p.z > cell.z1) << 3);
}

static wbm_far_corner corner_between(const wbm_far_corner *a, const wbm_far_corner *b, double t) {
    return (wbm_far_corner){rounded(wbm_between(a->position, b->position, t)),
                            t < 0.5 ? a->normal : b->normal,
                            t < 0.5 ? a->tangent : b->tangent,
                            {wbm_lerp(a->uv[0], b->uv[0], t), wbm_lerp(a->uv[1], b->uv[1], t)},
                            wbm_lerp(a->blend, b->blend, t)};
}

/* Counted from the western or northern end, so that it is the same from both sides of the border. */
static wbm_far_corner crossing(wbm_area cell, int side, const wbm_far_corner *a, const wbm_far_corner *b) {
    if (side % 2 ? a->position.z > b->position.z : a->position.x > b->position.x) {
        const wbm_far_corner *first = b;
        b = a;
        a = first;
    }
    const double depth = depth_within(cell, side, a->position);
    return corner_between(a, b, depth / (depth - depth_within(cell, side, b->position)));
}

static void clip_triangle(wbm_far_mesh *mesh, const wbm_far_corner *a, const wbm_far_corner *b,
                          const wbm_far_corner *c) {
    wbm_far_corner corners[MOST_CORNERS] = {*a, *b, *c}, kept[2 * MOST_CORNERS];
    size_t count = 3;
    for (int side = 0; side < 4; side++) {
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            const wbm_far_corner *from = &corners[i], *to = &corners[(i + 1) % count];
            const double depth = depth_within(mesh->cell, side, from->position);
            if (depth >= 0) kept[left++] = *from;
            if (depth * depth_within(mesh->cell, side, to->position) < 0)
                kept[left++] = crossing(mesh->cell, side, from, to);
        }
        count = left < MOST_CORNERS ? left : MOST_CORNERS;
        memcpy(corners, kept, count * sizeof *corners);
    }
    for (size_t i = 2; i < count; i++) add_triangle(mesh, &corners[0], &corners[i - 1], &corners[i]);
}

/* A renderer finds the width of a line of paint from its triangles' shortest edges. So that is only shortened, to where
 * its middle leaves the cell, and stays a quad that is longer than it is wide. */
static void clip_paint(wbm_far_mesh *mesh, wbm_far_corner *const quad[4]) {
    const wbm_vec3 from = wbm_between(quad[0]->position, quad[1]->position, 0.5),
                   to = wbm_between(quad[2]->position, quad[3]->position, 0.5);
    double part[2] = {0, 1};
    for (int side = 0; side < 4; side++) {
        const double start = depth_within(mesh->cell, side, from), stop = depth_within(mesh->cell, side, to);
        if (start < 0 && stop < 0) return;
        if (start < 0) part[0] = wbm_max(part[0], start / (start - stop));
        if (stop < 0) part[1] = wbm_min(part[1], start / (start - stop));
    }
    if ((part[1] - part[0]) * wbm_distance(from, to) < 2 * wbm_distance(quad[0]->position, quad[1]->position)) return;
    wbm_far_corner corners[4];
    for (int k = 0; k < 4; k++) {
        const int edge = k == 1 || k == 2;
        corners[k] = corner_between(quad[edge], quad[3 - edge], part[k / 2]);
        corners[k].position.x = wbm_clamp(corners[k].position.x, mesh->cell.x0, mesh->cell.x1);
        corners[k].position.z = wbm_clamp(corners[k].position.z, mesh->cell.z0, mesh->cell.z1);
    }
    for (int k = 2; k < 4; k++) add_triangle(mesh, &corners[0], &corners[k - 1], &corners[k]);
}

void wbm_far_mesh_quad(wbm_far_mesh *mesh, wbm_far_corner *a, wbm_far_corner *b, wbm_far_corner *c, wbm_far_corner *d) {
    wbm_far_corner *corners[4] = {a, b, c, d};
    unsigned some = 0, all = ~0u;
    for (int k = 0; k < 4; k++) {
        corners[k]->position = rounded(corners[k]->position);
        const unsigned beyond = sides_beyond(mesh->cell, corners[k]->position);
        some |= beyond;
        all &= beyond;
    }
    if (some && mesh->parts.items[mesh->part].look.kind == WBM_MESH_MARKING) {
        clip_paint(mesh, corners);
        return;
    }
    for (int k = 2; k < 4 && !all; k++) {
        if (some)
            clip_triangle(mesh, a, corners[k - 1], corners[k]);
        else
            add_triangle(mesh, a, corners[k - 1], corners[k]);
    }
}

typedef WBM_ARRAY(wbm_material) material_list;

static uint32_t slot_of(wbm_arena *arena, material_list *materials, wbm_material material) {
    uint32_t slot = 0;
    while (slot < materials->count && materials->items[slot].id != material.id) slot++;
    if (slot == materials->count) WBM_APPEND(arena, materials, material);
    return slot;
}

wbm_status wbm_far_mesh_finish(const wbm_far_mesh *mesh, wbm_registry *registry, wbm_mesh *made,
                               const wbm_material **materials, size_t *material_count, wbm_error *error) {
    size_t total = 0;
    for (size_t i = 0; i < mesh->parts.count; i++) total += mesh->parts.items[i].indices.count;
    *made = (wbm_mesh){0};
    if (!total) return WBM_OK;
    uint32_t *indices = wbm_arena_alloc(mesh->arena, total, sizeof *indices);
    wbm_mesh_part *parts = wbm_arena_alloc(mesh->arena, mesh->parts.count, sizeof *parts);
    wbm_mesh_desc desc = {"far roads", mesh->origin, mesh->vertices.items, mesh->vertices.count, indices, 0, parts};
    material_list slots = {0};
    for (const wbm_far_part *part = mesh->parts.items; part < mesh->parts.items + mesh->parts.count; part++) {
        if (!part->indices.count) continue;
        const uint32_t slot = slot_of(mesh->arena, &slots, part->look.material);
        const uint32_t blend = part->look.blend.id ? slot_of(mesh->arena, &slots, part->look.blend) : slot;
        parts[desc.part_count++] =
            (wbm_mesh_part){(uint32_t)desc.index_count, (uint32_t)part->indices.count, slot, blend, part->look.kind};
        memcpy(indices + desc.index_count, part->indices.items, part->indices.count * sizeof *indices);
        desc.index_count += part->indices.count;
    }
    *materials = slots.items;
    *material_count = slots.count;
    return wbm_mesh_create(registry, &desc, made, error);
}
