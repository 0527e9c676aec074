/* The terrain's tiles, with their scatter.
 *
 * A tile's mesh never changes, so levels are swapped outright and do not morph. Where a tile meets a coarser one, a
 * seam closes the crack: an upright strip between its own edge and its parent's, which is the neighbour's too. */
#include "stream/resources/materials.h"
#include "stream/resources/models.h"
#include "stream/resources/surfaces.h"
#include "stream/scenery.h"
#include "support/geometry.h"

/* In cells: how far a seam reaches under both edges, which hides the gaps that rounding leaves. */
#define SEAM_OVERLAP 0.05

static wbm_vec3 origin_of(const wbm_tile_data *tile) { return (wbm_vec3){tile->origin.x, 0, tile->origin.z}; }

static uint32_t add_vertex(surface *made, const wbm_tile_data *tile, int a, int b, double height) {
    const size_t vertex = (size_t)b * WBM_TILE_SIDE + (size_t)a;
    uint8_t weights[WBM_MAX_TERRAIN_MATERIALS] = {0};
    for (size_t i = 0; i < made->layer_count; i++) weights[i] = tile->weights[i] ? tile->weights[i][vertex] : 0;
    return surface_add_ground(made, (wbm_vec3){a * tile->spacing, height, b * tile->spacing},
                              wbm_tile_normal(tile, vertex), weights);
}

static bool is_hole(const wbm_tile_data *tile, int a, int b) {
    return tile->holes && tile->holes[b * WBM_TILE_CELLS + a];
}

static handle *mesh_for(resource_cache *cache, const wbm_view_tile *shown, size_t layer_count) {
    resource_entry *entry = resource_entry_of(cache, shown->tile.id);
    handle *mesh = resource_copy(entry, layer_count);
    if (mesh) return mesh;
    const wbm_tile_data *tile = shown->data;
    surface made = {SURFACE_TERRAIN, origin_of(tile), layer_count};
    for (int i = 0; i < WBM_TILE_VERTICES; i++)
        add_vertex(&made, tile, i % WBM_TILE_SIDE, i / WBM_TILE_SIDE, tile->heights[i]);
    for (int i = 0; i < WBM_TILE_CELLS * WBM_TILE_CELLS; i++) {
        const int a = i % WBM_TILE_CELLS, b = i / WBM_TILE_CELLS;
        const uint32_t north_west = (uint32_t)(b * WBM_TILE_SIDE + a), south_west = north_west + WBM_TILE_SIDE;
        if (is_hole(tile, a, b)) continue;
        surface_add_triangle(&made, north_west, south_west, south_west + 1);
        surface_add_triangle(&made, north_west, south_west + 1, north_west + 1);
    }
    if (!made.indices.count) surface_add_triangle(&made, 0, 0, 0);
    mesh = resource_add_copy(entry, layer_count, mesh_create(cache->to));
    surface_finish(&made, cache->to, mesh);
    return mesh;
}

static void add_ground(recorder *to, const terrain_layer *layer, handle *mesh, const wbm_tile_data *tile,
                       group *owner) {
    handle *instance = group_add_instance(to, owner, mesh, translation(origin_of(tile)));
    RECORD(&to->commands, instance, "instance_geometry_set_material_override", layer->material);
}

static void add_scatter(resource_cache *cache, const wbm_tile_data *tile, const wbm_terrain_palette *palette,
                        group *owner) {
    wbm_instance *copies = new_zeroed(tile->copy_count, sizeof *copies);
    for (size_t first = 0, end = 0; first < tile->copy_count; first = end) {
        const uint32_t slot = tile->copies[first].slot;
        for (; end < tile->copy_count && tile->copies[end].slot == slot; end++)
            copies[end] =
                (wbm_instance){palette->models[slot].model, wbm_tile_copy_transform(tile, &tile->copies[end])};
        model_add_batches(cache, copies + first, end - first, palette->models[slot].range, owner);
    }
    free(copies);
}

static void add_strip(surface *made, const wbm_view_tile *shown, wbm_tile_edge edge) {
    const wbm_tile_data *tile = shown->data;
    const wbm_view_tile coarse = {shown->tile, shown->parent, tile, shown->parent_data, {1, 1, 1, 1}};
    const bool runs_south = edge == WBM_EDGE_WEST || edge == WBM_EDGE_EAST;
    const int across = edge == WBM_EDGE_EAST || edge == WBM_EDGE_SOUTH ? WBM_TILE_CELLS : 0;
    for (int along = 0; along <= WBM_TILE_CELLS; along++) {
        const int a = runs_south ? across : along, b = runs_south ? along : across;
        const double own = tile->heights[b * WBM_TILE_SIDE + a], other = wbm_view_tile_vertex(&coarse, a, b).y;
        const uint32_t top = add_vertex(made, tile, a, b, fmax(own, other));
        add_vertex(made, tile, a, b, fmin(own, other) - SEAM_OVERLAP * tile->spacing);
        if (!along || is_hole(tile, a ? a - 1 : 0, b ? b - 1 : 0)) continue;
        const uint32_t quad[] = {top - 2, top - 1, top + 1, top};
        for (int i = 1; i < 3; i++) {
            surface_add_triangle(made, quad[0], quad[i], quad[i + 1]);
            surface_add_triangle(made, quad[0], quad[i + 1], quad[i]);
        }
    }
}

static void add_seam(recorder *to, const terrain_layer *layer, const wbm_view_tile *shown, size_t layer_count,
                     group *owner) {
    surface made = {SURFACE_TERRAIN, origin_of(shown->data), layer_count};
    for (unsigned edge = WBM_EDGE_WEST; edge <= WBM_EDGE_SOUTH; edge *= 2) {
        if (shown->coarser_edges & edge) add_strip(&made, shown, edge);
    }
    if (!made.indices.count) surface_add_triangle(&made, 0, 0, 0);
    handle *mesh = group_add(owner, mesh_create(to));
    surface_finish(&made, to, mesh);
    add_ground(to, layer, mesh, shown->data, owner);
}

/* By their content, so that a reload which leaves them alone changes nothing. */
static uint64_t key_of_layers(const wbm_registry *registry, const wbm_terrain_palette *palette) {
    uint64_t key = 0;
    for (size_t i = 0; i < palette->material_count; i++)
        key = hash_word(key, wbm_material_get(registry, palette->materials[i])->hash);
    return key;
}

static uint64_t key_of_scatter(const wbm_registry *registry, const wbm_terrain_palette *palette, uint64_t key) {
    for (size_t i = 0; i < palette->model_count; i++) {
        const wbm_scatter_model *kind = &palette->models[i];
        key = hash_bytes(hash_word(key, wbm_model_get(registry, kind->model)->hash), &kind->range, sizeof kind->range);
    }
    return key;
}

static void mark_tiles(terrain_layer *layer, resource_cache *cache, const wbm_terrain_frame *frame) {
    recorder *to = cache->to;
    const wbm_terrain_palette palette = wbm_snapshot_palette(frame->snapshot);
    const uint64_t layers = key_of_layers(to->registry, &palette), all = key_of_scatter(to->registry, &palette, layers);
    bool is_new;
    group *owner = groups_mark(&layer->materials, layers, &is_new);
    if (is_new) layer->material = material_for_terrain(cache, &palette, owner);
    for (const wbm_view_tile *shown = frame->tiles; shown < frame->tiles + frame->tile_count; shown++) {
        owner = groups_mark(&layer->tiles, hash_word(all, shown->tile.id), &is_new);
        if (is_new) {
            group_hold(to, owner, shown->tile.id);
            add_ground(to, layer, mesh_for(cache, shown, palette.material_count), shown->data, owner);
            add_scatter(cache, shown->data, &palette, owner);
        }
        if (!shown->coarser_edges) continue;
        const uint64_t key =
            hash_word(hash_word(hash_word(layers, shown->tile.id), shown->parent.id), shown->coarser_edges);
        owner = groups_mark(&layer->seams, key, &is_new);
        if (is_new) add_seam(to, layer, shown, palette.material_count, owner);
    }
}

void terrain_update(terrain_layer *layer, resource_cache *cache, const wbm_terrain_frame *frame) {
    if (frame->tile_count) mark_tiles(layer, cache, frame);
    groups_sweep(cache->to, &layer->tiles);
    groups_sweep(cache->to, &layer->seams);
    groups_sweep(cache->to, &layer->materials);
}
