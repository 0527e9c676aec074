/* Makes a model's coarser levels of detail, part by part.
 *
 * Solid parts go through vertex clustering: all vertices in a cell of a grid move to one of them, and triangles that
 * collapse are dropped. So no point moves further than a cell's diagonal. Long, thin triangles are exempt, since a post
 * shows though it is thinner than a cell. Foliage goes through stochastic pruning: a random share of its cards stays,
 * and those grow to cover what the others did.
 *
 * meshoptimizer does worse on such models; docs/renderer.md has the comparison. */
#include "registry/model_lod.h"

#include "base/arena.h"
#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/maths/vector.h"
#include "registry/registry.h"
#include "wayberm/models.h"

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
/* A coarser mesh is kept if it has at most this share of the triangles of the one before. */
#define WORTHWHILE 0.7

/* `cells` fit in the model's radius. Of the loose cards of foliage, one in `thinning` stays. */
static const struct {
    float cells;
    uint32_t thinning;
} lod_levels[WBM_MAX_MODEL_LODS - 1] = {{64, 1}, {22, 3}, {9, 8}, {4, 24}};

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
        add_card(work, &indices[first], end - first, wbm_exp(GROWTH_POWER * wbm_ln((double)every)));
    }
}

static bool is_cut_out(const wbm_registry *registry, wbm_material material) {
    const wbm_material_data *data = wbm_material_get(registry, material);
    if (data->pattern >= WBM_PATTERN_WINDOW)
        return data->pattern == WBM_PATTERN_LEAVES || data->pattern == WBM_PATTERN_NEEDLES;
    const wbm_texture_data *texture = wbm_texture_get(registry, data->texture);
    return texture && texture->has_alpha &&
           (data->alpha_mode == WBM_ALPHA_MASK || (data->alpha_mode == WBM_ALPHA_AUTO && data->opacity == 1));
}

/* Solid parts lose what is smaller than `cell`, in metres. What it gives lives in the arena. */
static wbm_mesh_data make_lod(wbm_arena *arena, const wbm_registry *registry, const wbm_model_data *model, double cell,
                              uint32_t thinning) {
    const wbm_mesh_data *mesh = wbm_mesh_get(registry, model->mesh);
    WBM_ASSERT(thinning >= 1);
    lod_builder work = {.arena = arena, .mesh = mesh, .copies = WBM_ARENA_NEW(arena, uint32_t, mesh->vertex_count)};
    wbm_mesh_part *parts = wbm_arena_copy(arena, mesh->parts, mesh->part_count, sizeof *parts);
    for (size_t i = 0; i < mesh->part_count; i++) {
        const uint32_t *indices = &mesh->indices[parts[i].first_index];
        work.part_start = work.vertices.count;
        parts[i].first_index = (uint32_t)work.indices.count;
        if (is_cut_out(registry, model->materials[parts[i].slot]) &&
            is_loose_cards(&work, indices, parts[i].index_count, cell)) {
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

float wbm_model_radius(const wbm_model_data *model) {
    const wbm_vec3 low = model->bounds.low, high = model->bounds.high;
    return (float)wbm_length((wbm_vec3){wbm_max(-low.x, high.x), wbm_max(-low.y, high.y), wbm_max(-low.z, high.z)});
}

typedef struct lod_walk {
    wbm_arena arena;
    const wbm_registry *registry;
    const wbm_model_data *model;
    wbm_lod_visitor *visit;
    void *user;
    size_t level, last_index_count;
} lod_walk;

static wbm_status visit_level(void *user, wbm_error *error) {
    lod_walk *walk = user;
    const float cells = lod_levels[walk->level].cells;
    const wbm_mesh_data mesh = make_lod(&walk->arena, walk->registry, walk->model,
                                        wbm_model_radius(walk->model) / cells, lod_levels[walk->level].thinning);
    if (!mesh.index_count || (double)mesh.index_count > WORTHWHILE * (double)walk->last_index_count) return WBM_OK;
    walk->last_index_count = mesh.index_count;
    return walk->visit(walk->user, &mesh, cells, error);
}

wbm_status wbm_model_visit_lods(const wbm_registry *registry, const wbm_model_data *model, wbm_lod_visitor *visit,
                                void *user, wbm_error *error) {
    lod_walk walk = {
        .registry = registry, model, visit, user, .last_index_count = wbm_mesh_get(registry, model->mesh)->index_count};
    wbm_status status = WBM_OK;
    for (; status == WBM_OK && walk.last_index_count && walk.level < WBM_COUNT_OF(lod_levels); walk.level++) {
        walk.arena = (wbm_arena){.allocator = wbm_registry_allocator(registry)};
        status = wbm_arena_run(&walk.arena, visit_level, &walk, error);
        wbm_arena_free(&walk.arena);
    }
    return status;
}

typedef struct lod_list {
    wbm_registry *registry;
    wbm_model_lods *lods;
    float radius;
} lod_list;

static wbm_status register_level(void *user, const wbm_mesh_data *mesh, float cells, wbm_error *error) {
    lod_list *list = user;
    wbm_model_lod *level = &list->lods->levels[list->lods->count];
    const wbm_mesh_desc desc = {mesh->name,    mesh->origin,      mesh->vertices, mesh->vertex_count,
                                mesh->indices, mesh->index_count, mesh->parts,    mesh->part_count};
    WBM_TRY(wbm_mesh_create(list->registry, &desc, &level->mesh, error));
    level->error = list->radius / cells;
    list->lods->count++;
    return WBM_OK;
}

wbm_status wbm_model_make_lods(wbm_registry *registry, wbm_model model, wbm_model_lods *lods, wbm_error *error) {
    *lods = (wbm_model_lods){0};
    const wbm_model_data *data = wbm_model_get(registry, model);
    if (!data) return wbm_fail(error, WBM_ERROR_STALE, "model", "is not a living model");
    wbm_resource_retain(registry, data->mesh.id);
    *lods = (wbm_model_lods){{{data->mesh}}, 1, sqrt(wbm_mesh_surface_area(wbm_mesh_get(registry, data->mesh)) / 2)};
    lod_list list = {registry, lods, wbm_model_radius(data)};
    const wbm_status status = wbm_model_visit_lods(registry, data, register_level, &list, error);
    if (status != WBM_OK) wbm_model_lods_release(registry, lods);
    return status;
}

void wbm_model_lods_release(wbm_registry *registry, wbm_model_lods *lods) {
    for (size_t i = 0; i < lods->count; i++) wbm_resource_release(registry, lods->levels[i].mesh.id);
    *lods = (wbm_model_lods){0};
}
