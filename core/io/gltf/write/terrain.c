/* Terrain and its scatter in glTF, which has no layers: ground of one layer gets that material itself, and ground
 * where layers mix gets the heaviest one, with the mixed colour on its vertices. */
#include "io/gltf/write/writer.h"

#include "base/error.h"
#include "base/maths/vector.h"
#include "io/gltf/write/ground/simplifier.h"

#include <string.h>

/* Metres, where the ground that is drawn is not simplified. */
#define COLLISION_ERROR 0.05
/* How far a layer's weight may be out, from 0 to 1, and how much further with each level. Under a half, a layer that
 * has a place to itself still shows most there. */
#define WEIGHT_ERROR 0.4
#define WEIGHT_ERROR_PER_LEVEL 0.15

enum { WHOLE_WEIGHT = 255, MIXED = WBM_MAX_TERRAIN_MATERIALS, VARIANTS = 2 * MIXED };

typedef struct terrain_writer {
    wbm_gltf_writer *gltf;
    wbm_terrain_palette palette;
    const wbm_gltf_contents *contents;
    wbm_grid_range range;
    wbm_ground_simplifier drawn, collision; /* One with no levels is not used. */

    const wbm_tile_data *tile; /* In hand. */
    wbm_arena arena;           /* For that tile. */
} terrain_writer;

/* A slot, or a slot plus MIXED. */
static uint8_t variant_of(const wbm_ground_mesh *mesh, size_t slots, const uint32_t corners[3]) {
    const wbm_ground_vertex *v = mesh->vertices.items;
    size_t heaviest = 0;
    int most = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        const int weight = v[corners[0]].weights[slot] + v[corners[1]].weights[slot] + v[corners[2]].weights[slot];
        if (weight <= most) continue;
        most = weight;
        heaviest = slot;
    }
    return (uint8_t)(most == 3 * WHOLE_WEIGHT ? heaviest : heaviest + MIXED);
}

static const wbm_vertex *vertices_of(terrain_writer *writer, const wbm_ground_mesh *mesh) {
    wbm_vertex *vertices = WBM_ARENA_NEW(&writer->arena, wbm_vertex, mesh->vertices.count);
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        memcpy(vertices[i].position, mesh->vertices.items[i].position, sizeof vertices[i].position);
        memcpy(vertices[i].normal, mesh->vertices.items[i].normal, sizeof vertices[i].normal);
    }
    return vertices;
}

static const wbm_rgb *colors_of(terrain_writer *writer, const wbm_ground_mesh *mesh) {
    wbm_rgb *colors = WBM_ARENA_NEW(&writer->arena, wbm_rgb, mesh->vertices.count);
    for (size_t slot = 0; slot < writer->palette.material_count; slot++) {
        if (!writer->tile->weights[slot]) continue;
        const wbm_rgb layer = wbm_gltf_material_color(writer->gltf, writer->palette.materials[slot]);
        for (size_t i = 0; i < mesh->vertices.count; i++) {
            const float share = (float)mesh->vertices.items[i].weights[slot] / WHOLE_WEIGHT;
            wbm_rgb *sum = &colors[i];
            *sum = (wbm_rgb){sum->r + layer.r * share, sum->g + layer.g * share, sum->b + layer.b * share};
        }
    }
    return colors;
}

/* A primitive for each variant. A bare mesh, which is for collisions, has no blends. */
static json_int_t add_mesh(terrain_writer *writer, const wbm_ground_mesh *mesh, const char *name, bool is_bare) {
    const size_t count = mesh->indices.count / 3;
    uint8_t *variants = wbm_arena_alloc(&writer->arena, count, sizeof *variants);
    uint32_t *indices = wbm_arena_alloc(&writer->arena, 3 * count, sizeof *indices);
    bool is_chosen[VARIANTS] = {0};
    for (size_t i = 0; i < count; i++) {
        variants[i] = variant_of(mesh, writer->palette.material_count, &mesh->indices.items[3 * i]);
        if (is_bare) variants[i] %= MIXED;
        is_chosen[variants[i]] = true;
    }
    const wbm_vec3 origin = wbm_xz_at(writer->tile->origin, 0);
    wbm_gltf_primitive primitive = {vertices_of(writer, mesh), is_bare ? NULL : colors_of(writer, mesh),
                                    mesh->vertices.count, indices, .ground_origin = &origin};
    /* The arena must not fail from here on, as jansson's memory would be lost. */
    json_t *primitives = json_array();
    for (int variant = 0; variant < VARIANTS; variant++) {
        if (!is_chosen[variant]) continue;
        primitive.variant = (wbm_gltf_variant){writer->palette.materials[variant % MIXED], .blended = variant >= MIXED};
        primitive.index_count = 0;
        for (size_t i = 0; i < count; i++) {
            if (variants[i] != variant) continue;
            for (size_t k = 0; k < 3; k++) indices[primitive.index_count++] = mesh->indices.items[3 * i + k];
        }
        (is_bare ? wbm_gltf_add_bare_primitive : wbm_gltf_add_primitive)(writer->gltf, &primitive, primitives);
    }
    return wbm_gltf_add_mesh(writer->gltf, name, primitives);
}

static double error_of_level(const wbm_export_desc *desc, int level) {
    return level ? ldexp(wbm_max(2 * desc->simplify, WBM_GLTF_FIRST_LEVEL_ERROR), level - 1) : desc->simplify;
}

static void add_ground(terrain_writer *writer, const wbm_ground_mesh *levels) {
    wbm_gltf_writer *gltf = writer->gltf;
    wbm_gltf_node node = {WBM_GROUP_TERRAIN, wbm_gltf_tile_label(gltf, writer->tile->place), "terrain",
                          wbm_gltf_pose_at(wbm_xz_at(writer->tile->origin, 0)),
                          .coarser_levels = (size_t)gltf->desc->levels};
    for (int i = 0; i <= gltf->desc->levels; i++) {
        const wbm_gltf_label name = wbm_gltf_label_at_level(node.name, (size_t)i);
        node.levels[i] =
            (wbm_gltf_level){add_mesh(writer, &levels[i], name.text, false), error_of_level(gltf->desc, i)};
    }
    wbm_gltf_place(gltf, &node);
}

static wbm_status add_collision(terrain_writer *writer, wbm_ground_mesh mesh, wbm_error *error) {
    wbm_gltf_writer *gltf = writer->gltf;
    const wbm_tile_data *tile = writer->tile;
    if (writer->collision.level_count) {
        WBM_TRY(wbm_simplify_ground(&writer->collision, &writer->arena, tile, &mesh, error));
        wbm_ground_finish(&writer->arena, &mesh, wbm_grid_range_in_tile(writer->range, tile->place));
    }
    const wbm_gltf_label name = wbm_gltf_label_with(gltf, wbm_gltf_tile_label(gltf, tile->place), "collision");
    wbm_gltf_place(gltf, &(wbm_gltf_node){WBM_GROUP_COLLISION,
                                          wbm_gltf_label_of_collider(gltf, name, false),
                                          "collision",
                                          wbm_gltf_pose_at(wbm_xz_at(tile->origin, 0)),
                                          {{add_mesh(writer, &mesh, name.text, true)}},
                                          .shape = "mesh"});
    return WBM_OK;
}

/* By its cell, as rounding may put a copy on the very edge of its own tile, where the next file would not look. */
static bool stands_in_range(const terrain_writer *writer, const wbm_tile_data *tile, const wbm_tile_copy *copy) {
    const wbm_grid_range range = wbm_grid_range_in_tile(writer->range, tile->place);
    const int64_t a = (int64_t)wbm_clamp(copy->x / tile->spacing, 0, WBM_TILE_CELLS - 1);
    const int64_t b = (int64_t)wbm_clamp(copy->z / tile->spacing, 0, WBM_TILE_CELLS - 1);
    return a >= range.i0 && a < range.i1 && b >= range.j0 && b < range.j1;
}

/* `lifts` may be NULL. */
static void add_scatter(terrain_writer *writer, const double *lifts) {
    const wbm_tile_data *tile = writer->tile;
    for (size_t i = 0; i < tile->copy_count; i++) {
        const wbm_tile_copy *copy = &tile->copies[i];
        wbm_instance instance = {writer->palette.models[copy->slot].model, wbm_tile_copy_transform(tile, copy)};
        if (lifts) instance.transform.position.y += lifts[i];
        if (wbm_export_covers(writer->contents->desc->area, instance.transform.position) &&
            (!writer->contents->has_neighbours || stands_in_range(writer, tile, copy))) {
            wbm_gltf_add_lit_instance(writer->gltf, WBM_GROUP_SCATTER, &instance);
        }
    }
}

static wbm_status write_tile(void *user, wbm_error *error) {
    terrain_writer *writer = user;
    const wbm_export_desc *desc = writer->contents->desc;
    const bool is_simplified = desc->simplify > 0;
    wbm_ground_mesh levels[WBM_MAX_EXPORT_LEVELS + 1] = {0};
    if (!is_simplified) levels[0] = wbm_ground_grid(&writer->arena, writer->tile);
    if (writer->drawn.level_count)
        WBM_TRY(wbm_simplify_ground(&writer->drawn, &writer->arena, writer->tile, levels + !is_simplified, error));
    const double *lifts = is_simplified ? wbm_ground_lifts(&writer->arena, &levels[0]) : NULL;
    for (int i = 0; i <= desc->levels; i++)
        wbm_ground_finish(&writer->arena, &levels[i], wbm_grid_range_in_tile(writer->range, writer->tile->place));
    add_ground(writer, levels);
    if (desc->collision) WBM_TRY(add_collision(writer, levels[0], error));
    add_scatter(writer, lifts);
    return wbm_gltf_check(writer->gltf, error);
}

static wbm_status add_tile(void *user, const wbm_tile_data *tile, wbm_error *error) {
    terrain_writer *writer = user;
    writer->tile = tile;
    const wbm_status status = wbm_arena_run(&writer->arena, write_tile, writer, error);
    wbm_arena_free(&writer->arena);
    return status;
}

static void plan_levels(terrain_writer *writer, double spacing) {
    const wbm_export_desc *desc = writer->contents->desc;
    const wbm_grid_range tiles = wbm_grid_range_of(writer->contents->area, WBM_TILE_CELLS * spacing);
    writer->drawn = (wbm_ground_simplifier){writer->contents->snapshot, (size_t)(tiles.i1 - tiles.i0), desc->simplify};
    if (desc->collision && desc->simplify == 0) {
        writer->collision = (wbm_ground_simplifier){
            writer->drawn.snapshot, writer->drawn.columns, COLLISION_ERROR, {{COLLISION_ERROR, 1}}, 1};
    }
    for (int level = desc->simplify == 0; level <= desc->levels; level++) {
        writer->drawn.levels[writer->drawn.level_count++] =
            (wbm_tin_tolerance){error_of_level(desc, level), WEIGHT_ERROR + level * WEIGHT_ERROR_PER_LEVEL};
    }
}

wbm_status wbm_gltf_add_terrain(wbm_gltf_writer *gltf, const wbm_gltf_contents *contents, const wbm_progress *progress,
                                wbm_error *error) {

    const wbm_snapshot *snapshot = contents->snapshot;
    const wbm_area area = contents->area;
    const int level = contents->desc->lod;
    const wbm_terrain_palette palette = wbm_snapshot_palette(snapshot);
    if (palette.cell == 0) return WBM_OK;
    const wbm_grid_range range = wbm_grid_range_of(area, ldexp(palette.cell, level));
    const double bytes = (double)(range.i1 - range.i0) * (double)(range.j1 - range.j0) * WBM_GLTF_LEAST_BYTES_PER_CELL;
    if (bytes > WBM_GLTF_MAX_BYTES && contents->desc->simplify == 0) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "",
                        "the terrain of %g by %g m would take %.3g GB, past the limit of 4 GB for a .glb file; choose "
                        "a smaller area or a higher lod",
                        area.x1 - area.x0, area.z1 - area.z0, bytes / 0x1p30);
    }
    terrain_writer writer = {gltf, palette, contents, range, .arena = {gltf->allocator}};
    plan_levels(&writer, ldexp(palette.cell, level));
    const wbm_status status = wbm_snapshot_visit_tiles(snapshot, area, level, add_tile, &writer, progress, error);
    wbm_ground_simplifier_free(&writer.drawn);
    wbm_ground_simplifier_free(&writer.collision);
    return status;
}
