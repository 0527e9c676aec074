/* Makes a model's coarser levels of detail, part by part.
 *
 * Solid parts go through vertex clustering: all vertices in a cell of a grid move to one of them, and triangles that
 * collapse are dropped. So no point moves further than a cell's diagonal. Long, thin triangles are exempt, since a post
 * shows though it is thinner than a cell. Foliage goes through stochastic pruning: a random share of its cards stays,
 * and those grow to cover what the others did.
 *
 * meshoptimizer does worse on such models; docs/rendering.md has the comparison. */
#include "render/lod.h"

#include "base/assert.h"
#include "base/hash.h"
#include "base/vector.h"

/* So many cards stay at least: fewer could not stand for a crown. */
enum { LEAST_CARDS = 4 };
/* Cards overlap, so those that stay need less than all the area of those that go: this is the power of the share. */
#define GROWTH_POWER 0.36
/* In cells and square cells. A post or a rail this long and large shows though it is thinner than a cell, and stays. */
#define THIN_LENGTH 2.0
#define THIN_AREA 0.4
/* Cards that stand alone share few corners. A row of quads shares half, and a closed surface three in four. */
#define MOST_SHARED_CORNERS (1.0 / 3)
/* In cells: vertices that are this close are at one corner. */
#define SAME_CORNER 1e-4

typedef struct lod_builder {
    wbm_arena *arena;
    const wbm_mesh_data *mesh;
    WBM_ARRAY(wbm_vertex) vertices;
    WBM_ARRAY(uint32_t) indices;
    uint32_t *copies;  /* For each vertex of the mesh, its latest copy counting from 1. */
    size_t part_start; /* Copies up to this one are of earlier parts. */
} lod_builder;

static wbm_vec3 position_of(const lod_builder *work, uint32_t vertex) {
    return wbm_from_floats(work->mesh->vertices[vertex].position);
}

static void add_corner(lod_builder *work, uint32_t vertex, wbm_vec3 position) {
    if (work->copies[vertex] <= work->part_start) {
        wbm_vertex moved = work->mesh->vertices[vertex];
        wbm_to_floats(position, moved.position);
        WBM_APPEND(work->arena, &work->vertices, moved);
        work->copies[vertex] = (uint32_t)work->vertices.count;
    }
    WBM_APPEND(work->arena, &work->indices, work->copies[vertex] - 1);
}

typedef struct cluster {
    uint64_t key; /* 0 in a free one. */
    uint32_t leader;
} cluster;

/* The first vertex to fall in a cell stands for all that do. So a box keeps its corners, and a pane its plane. */
static uint32_t leader_of(const lod_builder *work, cluster *table, size_t size, uint32_t vertex, double cell) {
    const wbm_vec3 place = wbm_scale(position_of(work, vertex), 1 / cell);
    /* By rounding, so that the axes, round which trunks and posts stand, run through the middles of cells. */
    const uint64_t key =
        wbm_hash_vec3(0, (wbm_vec3){floor(place.x + 0.5), floor(place.y + 0.5), floor(place.z + 0.5)}) | 1;
    size_t at = (size_t)(key >> 1) % size;
    while (table[at].key && table[at].key != key) at = (at + 1) % size;
    if (!table[at].key) table[at] = (cluster){key, vertex};
    return table[at].leader;
}

static bool is_long_and_thin(const lod_builder *work, const uint32_t corners[3], double cell) {
    const wbm_vec3 a = position_of(work, corners[0]), b = position_of(work, corners[1]),
                   c = position_of(work, corners[2]);
    const double length = wbm_max(wbm_distance(a, b), wbm_max(wbm_distance(b, c), wbm_distance(c, a)));
    const double width = wbm_length(wbm_cross(wbm_sub(b, a), wbm_sub(c, a))) / (length + cell * 1e-9);
    return length > THIN_LENGTH * cell && width < cell && width * length > THIN_AREA * cell * cell;
}

static void merge_vertices(lod_builder *work, const uint32_t *indices, size_t count, double cell) {
    const size_t size = 2 * count + 1;
    cluster *table = WBM_ARENA_NEW(work->arena, cluster, size);
    for (size_t i = 0; i < count; i += 3) {
        if (!is_long_and_thin(work, &indices[i], cell)) continue;
        for (size_t k = 0; k < 3; k++) add_corner(work, indices[i + k], position_of(work, indices[i + k]));
    }
    for (size_t i = 0; i < count; i += 3) {
        uint32_t leaders[3];
        for (size_t k = 0; k < 3; k++) leaders[k] = leader_of(work, table, size, indices[i + k], cell);
        if (leaders[0] == leaders[1] || leaders[1] == leaders[2] || leaders[2] == leaders[0]) continue;
        if (is_long_and_thin(work, &indices[i], cell)) continue;
        for (size_t k = 0; k < 3; k++) add_corner(work, indices[i + k], position_of(work, leaders[k]));
    }
}

/* A wall or a fence with holes in its texture is no foliage, and would fall apart if it were pruned. */
static bool is_loose_cards(const lod_builder *work, const uint32_t *indices, size_t count, double cell) {
    const size_t size = 2 * count + 1;
    cluster *table = WBM_ARENA_NEW(work->arena, cluster, size);
    size_t shared = 0;
    for (size_t i = 0; i < count; i++)
        shared += leader_of(work, table, size, indices[i], SAME_CORNER * cell) != indices[i];
    return (double)shared <= MOST_SHARED_CORNERS * (double)count;
}

/* A card is a run of triangles of which each shares a vertex with the one before. */
static size_t end_of_card(const uint32_t *indices, size_t first, size_t count) {
    size_t end = first + 3;
    for (; end < count; end += 3) {
        bool joined = false;
        for (size_t k = 0; k < 9; k++) joined |= indices[end + k / 3] == indices[end - 3 + k % 3];
        if (!joined) break;
    }
    return end;
}

/* It grows away from its corner that is furthest from the model's upright axis, so that the crown does not swell. */
static void add_card(lod_builder *work, const uint32_t *indices, size_t count, double growth) {
    wbm_vec3 outermost = position_of(work, indices[0]), middle = {0};
    for (size_t i = 0; i < count; i++) {
        const wbm_vec3 corner = position_of(work, indices[i]);
        if (wbm_xz_length(wbm_xz_of(corner)) > wbm_xz_length(wbm_xz_of(outermost))) outermost = corner;
        middle = wbm_along(middle, corner, 1.0 / (double)count);
    }
    const wbm_vec3 anchor = wbm_between(middle, (wbm_vec3){outermost.x, middle.y, outermost.z}, 0.7);
    for (size_t i = 0; i < count; i++) {
        add_corner(work, indices[i], wbm_between(anchor, position_of(work, indices[i]), growth));
    }
}

static void thin_cards(lod_builder *work, const uint32_t *indices, size_t count, uint32_t thinning) {
    size_t cards = 0;
    for (size_t first = 0; first < count; first = end_of_card(indices, first, count)) cards++;
    const size_t every = (size_t)wbm_clamp((double)cards / LEAST_CARDS, 1, thinning);
    for (size_t first = 0, end, card = 0; first < count; first = end, card++) {
        end = end_of_card(indices, first, count);
        /* One from each group, and at random: a fixed stride could pick a single side of a crown. */
        if (card % every != wbm_hash_u64(1, card / every) % every) continue;
        add_card(work, &indices[first], end - first, pow((double)every, GROWTH_POWER));
    }
}

wbm_mesh_data wbm_make_lod(wbm_arena *arena, const wbm_mesh_data *mesh, const bool *is_cut_out, double cell,
                           uint32_t thinning) {
    WBM_ASSERT(thinning >= 1);
    lod_builder work = {.arena = arena, .mesh = mesh, .copies = WBM_ARENA_NEW(arena, uint32_t, mesh->vertex_count)};
    wbm_mesh_part *parts = wbm_arena_copy(arena, mesh->parts, mesh->part_count, sizeof *parts);
    for (size_t i = 0; i < mesh->part_count; i++) {
        const uint32_t *indices = &mesh->indices[parts[i].first_index];
        work.part_start = work.vertices.count;
        parts[i].first_index = (uint32_t)work.indices.count;
        if (is_cut_out[parts[i].slot] && is_loose_cards(&work, indices, parts[i].index_count, cell)) {
            thin_cards(&work, indices, parts[i].index_count, thinning);
        } else {
            merge_vertices(&work, indices, parts[i].index_count, cell);
        }
        parts[i].index_count = (uint32_t)work.indices.count - parts[i].first_index;
    }
    WBM_ASSERT(work.indices.count % 3 == 0);
    wbm_mesh_data coarse = *mesh;
    coarse.vertices = work.vertices.items;
    coarse.vertex_count = work.vertices.count;
    coarse.indices = work.indices.items;
    coarse.index_count = work.indices.count;
    coarse.parts = parts;
    return coarse;
}
