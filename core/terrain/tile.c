/* Builds a tile: heights, landforms, pads, earthworks, normals, layers and scatter, in that order. */
#include "terrain/tile.h"

#include "base/assert.h"
#include "base/error.h"
#include "registry/context.h"
#include "terrain/kernels.h"
#include "terrain/landforms/stroke.h"

#include <float.h>
#include <string.h>

/* Earth that was moved by less, in metres, keeps its layers; by more, it is bare. */
#define LEAST_BARE 0.3f
#define WHOLLY_BARE 0.9f
/* Metres from a river's edge over which its bare bed gives way to the layers. */
#define BARE_SHORE 1.5f
#define CACHE_LINE 64

enum { HOLE_BYTES = WBM_TILE_CELLS * WBM_TILE_CELLS };

/* The start of a tile's one allocation. Its planes of weights follow, then its holes and its copies. */
typedef struct tile_memory {
    wbm_tile_data data;
    float heights[WBM_TILE_VERTICES];
    int16_t normals[2 * WBM_TILE_VERTICES];
    _Alignas(16) uint8_t planes[];
} tile_memory;

typedef struct builder {
    wbm_heightfield ground;
    _Alignas(CACHE_LINE) float slopes[WBM_PADDED_VERTICES];
    float cover[WBM_PADDED_VERTICES], road_distance[WBM_PADDED_VERTICES];
    uint8_t weights[WBM_MAX_TERRAIN_MATERIALS][WBM_PADDED_VERTICES]; /* The first layer has what no other has taken. */
    const wbm_tile_request *request;
    const wbm_tile_kernel_table *kernels;
    size_t corner; /* Of the tile in the heightfield. */
    bool has_holes;
    unsigned painted;
    wbm_field_faults faults;
    tile_memory *memory;
    size_t bytes;
    wbm_copy_list copies;
} builder;

static wbm_field_lattice lattice_of(const wbm_tile_data *tile, int apron) {
    const size_t side = WBM_TILE_SIDE + 2 * (size_t)apron;
    return (wbm_field_lattice){{0, 0},
                               tile->spacing,
                               side,
                               side,
                               (int64_t)tile->place.i * WBM_TILE_CELLS - apron,
                               (int64_t)tile->place.j * WBM_TILE_CELLS - apron};
}

static wbm_status shape_ground(builder *build, wbm_error *error) {
    const wbm_tile_request *request = build->request;
    const wbm_terrain *terrain = request->landscape->terrain;
    wbm_tile_data *tile = &build->memory->data;
    wbm_heightfield *ground = &build->ground;
    const bool has_roads = request->footprints.count > 0;
    const int apron = has_roads ? WBM_HEIGHTFIELD_APRON : 1;
    ground->landscape = request->landscape;
    ground->footprints = &request->footprints;
    ground->landforms = request->landforms;
    ground->sampling = (wbm_sampling){terrain->context, .spacing = tile->place.level ? tile->spacing : 0,
                                      .limit = (float)WBM_MAX_TERRAIN_HEIGHT, &build->faults, request->cancelled};
    ground->lattice = lattice_of(tile, apron);
    ground->stride = WBM_HEIGHTFIELD_STRIDE;
    ground->places = NULL;
    ground->distance_reach = terrain->layers_read_roads ? WBM_MAX_ROAD_DISTANCE : 0;
    build->corner = (size_t)apron * (WBM_HEIGHTFIELD_STRIDE + 1);

    if (has_roads) memset(ground->heights, 0, sizeof ground->heights);
    WBM_TRY(wbm_field_sample_grid(terrain->height, &ground->sampling, &ground->lattice, ground->heights, ground->stride,
                                  error));
    wbm_shape_lattice(terrain, request->landforms, &ground->lattice, ground->heights, ground->river_edge,
                      ground->stride);
    ground->has_shares = false;
    if (request->has_pads) WBM_TRY(wbm_heightfield_level_pads(ground, 0, error));
    if (has_roads) wbm_heightfield_move_earth(ground);
    build->has_holes = has_roads && wbm_heightfield_fit_to_roads(ground, tile->place.level == 0);

    wbm_relief relief = {build->memory->heights, build->memory->normals,
                         terrain->layers_read_slope ? build->slopes : NULL};
    build->kernels->relief(ground->heights + build->corner, (float)tile->spacing, &relief);
    wbm_mend_wall_normals(tile, ground->heights + build->corner, &request->footprints, &relief);
    tile->heights = relief.heights;
    tile->low = relief.low;
    tile->high = relief.high;
    return WBM_OK;
}

static void crop(const builder *build, const float *plane, float *out) {
    for (size_t b = 0; b < WBM_TILE_SIDE; b++)
        memcpy(out + b * WBM_TILE_SIDE, plane + build->corner + b * WBM_HEIGHTFIELD_STRIDE,
               WBM_TILE_SIDE * sizeof *out);
}

static void fill(float *plane, float value) {
    for (size_t i = 0; i < WBM_PADDED_VERTICES; i++) plane[i] = value;
}

/* Gives `cover` of what is still unpainted to a slot. */
static void paint(builder *build, size_t slot) {
    build->painted = build->kernels->paint(build->cover, build->weights[0], build->weights[slot]);
    if (build->painted & WBM_PAINTED_SOME) build->memory->data.weights[slot] = build->weights[slot];
}

/* How bare each vertex is: where a road has moved earth, and in a river up to the foot of its banks. */
static void measure_bareness(builder *build) {
    const wbm_tile_request *request = build->request;
    if (request->footprints.count)
        crop(build, build->ground.moved, build->cover);
    else
        fill(build->cover, 0);
    for (size_t i = 0; i < WBM_TILE_VERTICES; i++)
        build->cover[i] = (build->cover[i] - LEAST_BARE) * (1 / (WHOLLY_BARE - LEAST_BARE));
    if (!wbm_has_channels(request->landforms)) return;
    float *edges = build->road_distance;
    crop(build, build->ground.river_edge, edges);
    for (size_t i = 0; i < WBM_TILE_VERTICES; i++) build->cover[i] = fmaxf(build->cover[i], 1 - edges[i] / BARE_SHORE);
}

/* Takes its share from every material but the layers that say themselves what lies beside a road. */
static void paint_earthworks(builder *build) {
    const wbm_terrain *terrain = build->request->landscape->terrain;
    const uint8_t **planes = build->memory->data.weights;
    measure_bareness(build);
    uint8_t *earth = memset(build->weights[terrain->layer_count], 0, WBM_PADDED_VERTICES), taken[WBM_PADDED_VERTICES];
    for (size_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS; slot++) {
        if (!planes[slot] || slot == terrain->layer_count || terrain->layers_on_earthworks >> slot & 1) continue;
        const unsigned painted = build->kernels->paint(build->cover, build->weights[slot], taken);
        if (!(painted & WBM_PAINTED_NOT_ALL)) planes[slot] = NULL;
        if (painted & WBM_PAINTED_SOME) planes[terrain->layer_count] = earth;
        for (size_t i = 0; i < WBM_PADDED_VERTICES; i++) earth[i] = (uint8_t)(earth[i] + taken[i]);
    }
}

/* Hands the bare earth at each vertex over to the road that moved it, where that has a material of its own. */
static void share_out_earth(builder *build) {
    const size_t usual = build->request->landscape->terrain->layer_count;
    const uint8_t **planes = build->memory->data.weights;
    if (!planes[usual]) return;
    planes[usual] = NULL;
    for (size_t vertex = 0; vertex < WBM_TILE_VERTICES; vertex++) {
        const uint8_t weight = build->weights[usual][vertex];
        const size_t slot =
            build->ground
                .earth_slot[build->corner + vertex / WBM_TILE_SIDE * WBM_HEIGHTFIELD_STRIDE + vertex % WBM_TILE_SIDE];
        if (!weight) continue;
        if (!planes[slot] && slot != usual) memset(build->weights[slot], 0, WBM_PADDED_VERTICES);
        planes[slot] = build->weights[slot];
        build->weights[usual][vertex] = 0;
        build->weights[slot][vertex] = weight;
    }
}

static void paint_pads(builder *build, size_t slot) {
    crop(build, build->ground.pad_cover, build->cover);
    for (size_t b = 0; b < WBM_TILE_SIDE; b++) {
        const uint8_t *slots = build->ground.pad_slot + build->corner + b * WBM_HEIGHTFIELD_STRIDE;
        for (size_t a = 0; a < WBM_TILE_SIDE; a++) build->cover[b * WBM_TILE_SIDE + a] *= (float)(slots[a] == slot);
    }
    paint(build, slot);
}

/* Strokes lie under the pads. A material's share of what is still unpainted leaves out those that came before it. */
static wbm_status paint_strokes(builder *build, wbm_error *error) {
    const wbm_landscape *landscape = build->request->landscape;
    const wbm_landform_list landforms = build->request->landforms;
    unsigned slots = 0;
    for (size_t i = 0; i < landforms.count; i++)
        slots |= 1u << wbm_plot_slot(landscape->plots, landscape->terrain, &landforms.items[i]->plot);
    if (slots <= 1) return WBM_OK;
    const wbm_field_lattice lattice = lattice_of(&build->memory->data, 0);
    float *rest = build->road_distance;
    fill(rest, 1);
    for (size_t slot = 1; slot < WBM_MAX_TERRAIN_MATERIALS; slot++) {
        if (!(slots >> slot & 1)) continue;
        fill(build->cover, 0);
        WBM_TRY(wbm_paint_lattice(landscape->terrain, landforms, landscape->plots->palette[slot], &lattice,
                                  build->cover, error));
        for (size_t i = 0; i < WBM_TILE_VERTICES; i++) {
            const float share = build->cover[i];
            build->cover[i] = share < rest[i] ? share / rest[i] : 1;
            rest[i] -= share;
        }
        uint8_t by_pads[WBM_PADDED_VERTICES];
        const bool has_pads = build->memory->data.weights[slot] != NULL;
        if (has_pads) memcpy(by_pads, build->weights[slot], sizeof by_pads);
        paint(build, slot);
        for (size_t i = 0; has_pads && i < sizeof by_pads; i++)
            build->weights[slot][i] = (uint8_t)(build->weights[slot][i] + by_pads[i]);
    }
    return WBM_OK;
}

/* From the top down: what a layer covers is no longer there for those under it. */
static wbm_status paint_all(builder *build, wbm_error *error) {
    const wbm_tile_request *request = build->request;
    const wbm_terrain *terrain = request->landscape->terrain;
    wbm_tile_data *tile = &build->memory->data;
    memset(build->weights[0], UINT8_MAX, WBM_TILE_VERTICES);
    memset(build->weights[0] + WBM_TILE_VERTICES, 0, WBM_PADDED_VERTICES - WBM_TILE_VERTICES);
    memset(build->cover + WBM_TILE_VERTICES, 0, (WBM_PADDED_VERTICES - WBM_TILE_VERTICES) * sizeof *build->cover);
    build->painted = WBM_PAINTED_NOT_ALL;
    for (size_t slot = terrain->layer_count + 1; request->has_pads && slot < request->landscape->plots->material_count;
         slot++)
        paint_pads(build, slot);
    WBM_TRY(paint_strokes(build, error));

    if (terrain->layers_read_roads && request->footprints.count)
        crop(build, build->ground.road_distance, build->road_distance);
    else if (terrain->layers_read_roads)
        fill(build->road_distance, (float)WBM_MAX_ROAD_DISTANCE);
    wbm_sampling sampling = build->ground.sampling;
    sampling.height = tile->heights;
    sampling.slope = build->slopes;
    sampling.road_distance = build->road_distance;
    sampling.limit = FLT_MAX;
    const wbm_field_lattice lattice = lattice_of(tile, 0);
    for (size_t slot = terrain->layer_count - 1; slot > 0 && build->painted & WBM_PAINTED_NOT_ALL; slot--) {
        if (terrain->wheres[slot])
            WBM_TRY(
                wbm_field_sample_grid(terrain->wheres[slot], &sampling, &lattice, build->cover, WBM_TILE_SIDE, error));
        else
            fill(build->cover, 1);
        paint(build, slot);
    }
    if (build->painted & WBM_PAINTED_NOT_ALL) tile->weights[0] = build->weights[0];
    if (request->footprints.count || wbm_has_channels(request->landforms)) paint_earthworks(build);
    if (request->footprints.count && build->ground.has_earth_slots) share_out_earth(build);
    return WBM_OK;
}

static void pack_holes(const builder *build, uint8_t *holes) {
    for (size_t b = 0; b < WBM_TILE_CELLS; b++) {
        const uint8_t *north = build->ground.opened + build->corner + b * WBM_HEIGHTFIELD_STRIDE,
                      *south = north + WBM_HEIGHTFIELD_STRIDE;
        for (size_t a = 0; a < WBM_TILE_CELLS; a++) *holes++ = north[a] & north[a + 1] & south[a] & south[a + 1];
    }
}

/* By slot, and within one in the order in which they were found. Each kind's copies follow the last one's already. */
static void pack_copies(const wbm_terrain *terrain, const wbm_copy_list *copies, wbm_tile_copy *out) {
    size_t first = 0;
    for (const wbm_scatter_kind *kind = terrain->kinds; kind < terrain->kinds + terrain->kind_count; kind++) {
        size_t starts[WBM_MAX_SCATTER_MODELS + 1] = {first}, end = first;
        for (; end < copies->count && copies->items[end].slot < kind->first_slot + kind->slot_count; end++)
            starts[copies->items[end].slot - kind->first_slot + 1]++;
        for (size_t model = 1; model < kind->slot_count; model++) starts[model] += starts[model - 1];
        for (; first < end; first++) out[starts[copies->items[first].slot - kind->first_slot]++] = copies->items[first];
    }
}

/* Gives the tile's memory its final size, and moves in what the builder still holds. */
static wbm_status pack(builder *build, wbm_error *error) {
    const wbm_terrain *terrain = build->request->landscape->terrain;
    size_t bytes =
        sizeof(tile_memory) + (build->has_holes ? HOLE_BYTES : 0) + build->copies.count * sizeof(wbm_tile_copy);
    for (size_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS; slot++)
        bytes += build->memory->data.weights[slot] ? WBM_PADDED_VERTICES : 0;
    tile_memory *memory =
        bytes == build->bytes ? build->memory : wbm_realloc(terrain->context->allocator, build->memory, 1, bytes);
    if (!memory) return wbm_fail_memory(error);
    build->memory = memory;
    build->bytes = bytes;

    wbm_tile_data *tile = &memory->data;
    tile->heights = memory->heights;
    tile->normals = memory->normals;
    tile->fault_count = build->faults.count;
    tile->fault_position = build->faults.position;
    uint8_t *next = memory->planes;
    for (size_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS; slot++) {
        if (!tile->weights[slot]) continue;
        tile->weights[slot] = memcpy(next, tile->weights[slot], WBM_PADDED_VERTICES);
        next += WBM_PADDED_VERTICES;
    }
    if (build->has_holes) {
        pack_holes(build, next);
        tile->holes = memchr(next, 1, HOLE_BYTES) ? next : NULL;
        next += HOLE_BYTES;
    }
    tile->copy_count = build->copies.count;
    if (tile->copy_count) tile->copies = (const void *)next;
    WBM_ASSERT(next + tile->copy_count * sizeof *tile->copies == (uint8_t *)memory + bytes);
    pack_copies(terrain, &build->copies, (void *)next);
    return WBM_OK;
}

static wbm_status build_all(builder *build, wbm_error *error) {
    const wbm_terrain *terrain = build->request->landscape->terrain;
    const wbm_tile_place place = build->request->place;
    const wbm_area area = wbm_tile_area(terrain->cell, place);
    build->memory->data =
        (wbm_tile_data){place, {area.x0, area.z0}, wbm_tile_width(terrain->cell, place.level) / WBM_TILE_CELLS};
    WBM_TRY(shape_ground(build, error));
    WBM_TRY(paint_all(build, error));
    WBM_TRY(wbm_heightfield_scatter(&build->ground, &build->memory->data, &build->copies, error));
    return pack(build, error);
}

wbm_status wbm_tile_build(const wbm_tile_request *request, wbm_tile *tile, size_t *bytes, wbm_error *error) {
    const wbm_terrain *terrain = request->landscape->terrain;
    wbm_context *context = terrain->context;
    /* Room for every layer, which most tiles need no more than. */
    *bytes = sizeof(tile_memory) + terrain->layer_count * WBM_PADDED_VERTICES;
    char *scratch = wbm_alloc(context->allocator, 1, sizeof(builder) + CACHE_LINE);
    tile_memory *memory = wbm_registry_alloc_tile(context->registry, *bytes);
    wbm_status status = scratch && memory ? WBM_OK : wbm_fail_memory(error);
    if (status == WBM_OK) {
        builder *build = (builder *)(void *)(scratch + -(uintptr_t)scratch % CACHE_LINE);
        build->request = request;
        build->kernels = WBM_PICK_KERNEL(wbm_tile_kernels, context->simd);
        build->faults = (wbm_field_faults){0};
        build->copies = (wbm_copy_list){0};
        build->memory = memory;
        build->bytes = *bytes;
        status = build_all(build, error);
        memory = build->memory;
        *bytes = build->bytes;
        WBM_ARRAY_FREE(context->allocator, &build->copies);
    }
    wbm_free(context->allocator, scratch);
    if (status != WBM_OK) {
        wbm_free(context->allocator, memory);
        return status;
    }
    const wbm_resource_desc resource = {WBM_RESOURCE_TILE, memory, *bytes, "terrain tile", NULL};
    return wbm_registry_add(context->registry, &resource, &tile->id, error);
}
