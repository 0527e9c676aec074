#include "structures/style.h"

#include "base/hash.h"
#include "registry/context.h"

static wbm_road_style_desc keys_of(const wbm_terrain *terrain, const wbm_road_style *style) {
    wbm_road_style_desc keys = terrain->style->desc;
    if (style) wbm_road_style_overlay(&keys, &style->desc);
    return keys;
}

wbm_status wbm_style_design(const wbm_terrain *terrain, const wbm_road_style *style, const wbm_design **design,
                            wbm_error *error) {
    if (!style) {
        *design = wbm_hold(terrain->design);
        return WBM_OK;
    }
    const wbm_road_style_desc keys = keys_of(terrain, style);
    return wbm_design_create(terrain->context->allocator, &keys, terrain->cell, design, error);
}

uint64_t wbm_style_earth(const wbm_terrain *terrain, const wbm_road_style *style) {
    const wbm_material_data *earth =
        style ? wbm_material_get(terrain->context->registry, style->desc.earthworks.material) : NULL;
    return earth ? wbm_hash_text(earth->hash, earth->name) | 1 : 0;
}

static wbm_material material_or(wbm_material given, wbm_material fallback) { return given.id ? given : fallback; }

void wbm_style_materials(const wbm_terrain *terrain, const wbm_road_style *style,
                         wbm_material materials[WBM_SLOT_COUNT]) {
    const wbm_road_style_desc keys = keys_of(terrain, style);
    materials[WBM_SLOT_EARTH] = material_or(keys.earthworks.material, terrain->materials[terrain->layer_count]);
    materials[WBM_SLOT_BRIDGE] = material_or(keys.bridge.material, terrain->concrete);
    materials[WBM_SLOT_LINING] = material_or(keys.tunnel.material, terrain->concrete);
    materials[WBM_SLOT_PORTAL] = material_or(keys.tunnel.portal_material, materials[WBM_SLOT_LINING]);
    materials[WBM_SLOT_LAMP] = style && style->lamp.id ? style->lamp : material_or(terrain->style->lamp, terrain->lamp);
    materials[WBM_SLOT_BACKFILL] = materials[WBM_SLOT_EARTH];
    materials[WBM_SLOT_WALL] = material_or(keys.earthworks.wall.material, terrain->concrete);
}
