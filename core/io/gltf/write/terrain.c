/* Terrain, scatter and water in glTF, which has no layers: ground of one layer gets that material itself, and ground
 * where layers mix gets the heaviest one, with the mixed colour on its vertices. */
#include "io/gltf/write/writer.h"

#include "base/error.h"
#include "base/vector.h"
#include "io/export_area.h"

#include <string.h>

enum { WHOLE_WEIGHT = 255, MIXED = WBM_MAX_TERRAIN_MATERIALS, VARIANTS = 2 * MIXED, LEFT_OUT = VARIANTS };

typedef struct terrain_writer {
    wbm_gltf_writer *gltf;
    wbm_terrain_palette palette;
    const wbm_gltf_contents *contents;
    wbm_grid_range range;
    uint16_t grid[WBM_TILE_INDICES]; /* The triangles of a whole tile. */
    wbm_vertex vertices[WBM_TILE_VERTICES];
    wbm_rgb colors[WBM_TILE_VERTICES];
    uint8_t variants[WBM_TILE_INDICES / 3]; /* By triangle: a slot, a slot plus MIXED, or LEFT_OUT. */
    uint32_t indices[WBM_TILE_INDICES];
} terrain_writer;

static void fill_vertices(terrain_writer *writer, const wbm_tile_data *tile) {
    for (size_t b = 0, i = 0; b < WBM_TILE_SIDE; b++) {
        for (size_t a = 0; a < WBM_TILE_SIDE; a++, i++) {
            const wbm_vec3 position = {(double)a * tile->spacing, tile->heights[i], (double)b * tile->spacing};
            wbm_to_floats(position, writer->vertices[i].position);
            wbm_to_floats(wbm_tile_normal(tile, i), writer->vertices[i].normal);
            writer->colors[i] = (wbm_rgb){0};
        }
    }
    for (size_t slot = 0; slot < writer->palette.material_count; slot++) {
        if (!tile->weights[slot]) continue;
        const wbm_rgb layer = wbm_gltf_material_color(writer->gltf, writer->palette.materials[slot]);
        for (size_t i = 0; i < WBM_TILE_VERTICES; i++) {
            const float share = (float)tile->weights[slot][i] / WHOLE_WEIGHT;
            wbm_rgb *sum = &writer->colors[i];
            *sum = (wbm_rgb){sum->r + layer.r * share, sum->g + layer.g * share, sum->b + layer.b * share};
        }
    }
}

static bool is_lit_from_behind(const wbm_vertex *vertices, const uint16_t corners[3]) {
    wbm_vec3 points[3], normals = {0};
    for (int k = 0; k < 3; k++) {
        points[k] = wbm_from_floats(vertices[corners[k]].position);
        normals = wbm_add(normals, wbm_from_floats(vertices[corners[k]].normal));
    }
    const wbm_vec3 face = wbm_cross(wbm_sub(points[1], points[0]), wbm_sub(points[2], points[0]));
    /* A margin against rounding, which three normals that point up always clear. */
    return wbm_dot(face, normals) <= face.y / 2;
}

/* On a knife edge beside a cliff, smooth normals can point against a triangle, which viewers then draw black. All
 * triangles face upward, so normals that point straight up never do, and each pass leaves more of those. */
static void mend_normals(terrain_writer *writer) {
    static const float up[] = {0, 1, 0};
    for (bool mended = true; mended;) {
        mended = false;
        for (const uint16_t *corners = writer->grid; corners < writer->grid + WBM_TILE_INDICES; corners += 3) {
            if (!is_lit_from_behind(writer->vertices, corners)) continue;
            for (int k = 0; k < 3; k++) memcpy(writer->vertices[corners[k]].normal, up, sizeof up);
            mended = true;
        }
    }
}

static uint8_t variant_of(const wbm_tile_data *tile, size_t slots, const uint16_t corners[3]) {
    size_t heaviest = 0;
    int most = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        const uint8_t *weights = tile->weights[slot];
        const int weight = weights ? weights[corners[0]] + weights[corners[1]] + weights[corners[2]] : 0;
        if (weight <= most) continue;
        most = weight;
        heaviest = slot;
    }
    return (uint8_t)(most == 3 * WHOLE_WEIGHT ? heaviest : heaviest + MIXED);
}

/* Gives a bit for each variant that it chose. */
static uint32_t choose_variants(terrain_writer *writer, const wbm_tile_data *tile) {
    const wbm_grid_range range = wbm_grid_range_in_tile(writer->range, tile->place);
    _Static_assert(VARIANTS <= 32, "each has a bit");
    uint32_t chosen = 0;
    memset(writer->variants, LEFT_OUT, sizeof writer->variants);
    for (int64_t b = range.j0; b < range.j1; b++) {
        for (int64_t cell = b * WBM_TILE_CELLS + range.i0; cell < b * WBM_TILE_CELLS + range.i1; cell++) {
            if (tile->holes && tile->holes[cell]) continue;
            for (int64_t triangle = 2 * cell; triangle < 2 * cell + 2; triangle++) {
                const uint8_t variant = variant_of(tile, writer->palette.material_count, &writer->grid[3 * triangle]);
                writer->variants[triangle] = variant;
                chosen |= 1u << variant;
            }
        }
    }
    return chosen;
}

static void add_ground(terrain_writer *writer, const wbm_tile_data *tile) {
    fill_vertices(writer, tile);
    mend_normals(writer);
    const uint32_t chosen = choose_variants(writer, tile);
    const wbm_vec3 origin = wbm_xz_at(tile->origin, 0);
    json_t *primitives = json_array();
    for (int variant = 0; variant < VARIANTS; variant++) {
        if (!(chosen >> variant & 1)) continue;
        wbm_gltf_primitive primitive = {
            writer->vertices,
            writer->colors,
            WBM_TILE_VERTICES,
            writer->indices,
            .variant = {writer->palette.materials[variant % MIXED], .blended = variant >= MIXED},
            .ground_origin = &origin};
        for (size_t triangle = 0; triangle < sizeof writer->variants; triangle++) {
            if (writer->variants[triangle] != variant) continue;
            for (size_t k = 0; k < 3; k++) writer->indices[primitive.index_count++] = writer->grid[3 * triangle + k];
        }
        wbm_gltf_add_primitive(writer->gltf, &primitive, primitives);
    }
    char name[48];
    snprintf(name, sizeof name, "terrain %d %d", tile->place.i, tile->place.j);
    wbm_gltf_add_mesh_node(writer->gltf, WBM_GROUP_TERRAIN, name, "terrain", origin, primitives);
}

/* By its cell, as rounding may put a copy on the very edge of its own tile, where the next file would not look. */
static bool stands_in_range(const terrain_writer *writer, const wbm_tile_data *tile, const wbm_tile_copy *copy) {
    const wbm_grid_range range = wbm_grid_range_in_tile(writer->range, tile->place);
    const int64_t a = (int64_t)wbm_clamp(copy->x / tile->spacing, 0, WBM_TILE_CELLS - 1);
    const int64_t b = (int64_t)wbm_clamp(copy->z / tile->spacing, 0, WBM_TILE_CELLS - 1);
    return a >= range.i0 && a < range.i1 && b >= range.j0 && b < range.j1;
}

static wbm_status add_tile(void *user, const wbm_tile_data *tile, wbm_error *error) {
    terrain_writer *writer = user;
    add_ground(writer, tile);
    for (const wbm_tile_copy *copy = tile->copies; copy && copy < tile->copies + tile->copy_count; copy++) {
        const wbm_instance instance = {writer->palette.models[copy->slot].model, wbm_tile_copy_transform(tile, copy)};
        if (wbm_export_covers(writer->contents->whole, instance.transform.position) &&
            (!writer->contents->has_neighbours || stands_in_range(writer, tile, copy))) {
            wbm_gltf_add_lit_instance(writer->gltf, WBM_GROUP_SCATTER, &instance);
        }
    }
    return wbm_gltf_check(writer->gltf, error);
}

static void add_water(wbm_gltf_writer *gltf, const wbm_water_surface *water, wbm_area area) {
    static const uint32_t sea_indices[] = {0, 1, 2, 0, 2, 3};
    const wbm_xz sea[] = {{area.x0, area.z0}, {area.x0, area.z1}, {area.x1, area.z1}, {area.x1, area.z0}};
    const wbm_water_surface sheet =
        water->outline_count ? *water : (wbm_water_surface){water->level, water->material, sea, 4, sea_indices, 6};
    wbm_vertex *vertices = wbm_alloc(gltf->allocator, sheet.outline_count, sizeof *vertices);
    if (!wbm_gltf_require(gltf, vertices)) return;

    const wbm_vec3 origin = {floor(sheet.outline[0].x), 0, floor(sheet.outline[0].z)};
    for (size_t i = 0; i < sheet.outline_count; i++) {
        vertices[i] = (wbm_vertex){.normal = {0, 1, 0}};
        wbm_to_floats(wbm_sub(wbm_xz_at(sheet.outline[i], sheet.level), origin), vertices[i].position);
    }
    const wbm_gltf_primitive primitive = {
        vertices, NULL, sheet.outline_count, sheet.indices, sheet.index_count, {sheet.material, .two_sided = true},
        &origin};
    json_t *primitives = json_array();
    wbm_gltf_add_primitive(gltf, &primitive, primitives);
    wbm_gltf_add_mesh_node(gltf, WBM_GROUP_WATER, "water", "sheet", origin, primitives);
    wbm_free(gltf->allocator, vertices);
}

wbm_status wbm_gltf_add_terrain(wbm_gltf_writer *gltf, const wbm_gltf_contents *contents, const wbm_progress *progress,
                                wbm_error *error) {
    for (size_t i = 0; i < contents->waters.count; i++) add_water(gltf, contents->waters.items[i], contents->sea);

    const wbm_snapshot *snapshot = contents->snapshot;
    const wbm_area area = contents->area;
    const int level = contents->lod;
    const wbm_terrain_palette palette = wbm_snapshot_palette(snapshot);
    if (palette.cell == 0) return WBM_OK;
    const wbm_grid_range range = wbm_grid_range_of(area, ldexp(palette.cell, level));
    const double bytes = (double)(range.i1 - range.i0) * (double)(range.j1 - range.j0) * WBM_GLTF_LEAST_BYTES_PER_CELL;
    if (bytes > WBM_GLTF_MAX_BYTES) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "",
                        "the terrain of %g by %g m would take %.3g GB, past the limit of 4 GB for a .glb file; choose "
                        "a smaller area or a higher lod",
                        area.x1 - area.x0, area.z1 - area.z0, bytes / 0x1p30);
    }
    terrain_writer *writer = WBM_NEW(gltf->allocator, terrain_writer);
    if (!writer) return wbm_fail_memory(error);
    writer->gltf = gltf;
    writer->palette = palette;
    writer->contents = contents;
    writer->range = range;
    wbm_tile_indices(writer->grid);
    const wbm_status status = wbm_snapshot_visit_tiles(snapshot, area, level, add_tile, writer, progress, error);
    wbm_free(gltf->allocator, writer);
    return status;
}
