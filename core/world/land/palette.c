/* The materials of a snapshot's tiles: the terrain's and the pads', and after them those of roads' own earthworks.
 *
 * A footprint names its earth by a hash of the material's content, and the palette is sorted by that. So the slots
 * depend on which materials are in use, and not on the edits that led there. */
#include "world/land/land.h"

#include "structures/style.h"

#include <string.h>

/* Of materials with equal content, the one with the lowest id stands for all. */
static void add_earth(wbm_tile_palette *palette, size_t first, uint64_t earth, wbm_material material) {
    size_t slot = first;
    while (slot < palette->count && palette->earths[slot] < earth) slot++;
    if (slot == WBM_MAX_TERRAIN_MATERIALS) return;
    if (slot < palette->count && palette->earths[slot] == earth) {
        if (material.id < palette->materials[slot].id) palette->materials[slot] = material;
        return;
    }
    palette->count += palette->count < WBM_MAX_TERRAIN_MATERIALS;
    for (size_t i = palette->count - 1; i > slot; i--) {
        palette->materials[i] = palette->materials[i - 1];
        palette->earths[i] = palette->earths[i - 1];
    }
    palette->materials[slot] = material;
    palette->earths[slot] = earth;
}

void wbm_land_fill_palette(wbm_land *land) {
    wbm_tile_palette *palette = &land->landscape.palette;
    const wbm_plots *plots = land->landscape.plots;
    *palette = (wbm_tile_palette){0};
    if (!land->landscape.terrain) return;
    memcpy(palette->materials, plots->palette, sizeof palette->materials);
    palette->count = plots->material_count;
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&land->own_earths, &cursor));) {
        const wbm_road_style *style = entry->object;
        add_earth(palette, plots->material_count, wbm_style_earth(land->landscape.terrain, style),
                  style->desc.earthworks.material);
    }
}
