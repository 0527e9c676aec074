#include "registry/road_style.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "registry/registry.h"

enum { MATERIAL_COUNT = 5 };

static const char *const material_keys[MATERIAL_COUNT] = {
    "earthworks.material", "earthworks.wall.material", "bridge.material", "tunnel.material", "tunnel.portal_material"};

static uint64_t material_id(const wbm_road_style_desc *desc, size_t index) {
    const wbm_material all[MATERIAL_COUNT] = {desc->earthworks.material, desc->earthworks.wall.material,
                                              desc->bridge.material, desc->tunnel.material,
                                              desc->tunnel.portal_material};
    return all[index].id;
}

static void overlay_earthworks(wbm_earthworks_desc *base, const wbm_earthworks_desc *over) {
    if (over->material.id) base->material = over->material;
    base->cut_slope = wbm_nonzero_or(over->cut_slope, base->cut_slope);
    base->fill_slope = wbm_nonzero_or(over->fill_slope, base->fill_slope);
    base->verge = wbm_nonzero_or(over->verge, base->verge);
    if (over->wall.material.id) {
        base->wall.material = over->wall.material;
        /* To name a wall's material is to ask for a wall. */
        if (base->wall.above.value >= WBM_NEVER) base->wall.above = (wbm_optional){0};
    }
    if (over->wall.above.set) base->wall.above = over->wall.above;
}

static void overlay_bridge(wbm_bridge_desc *base, const wbm_bridge_desc *over) {
    if (over->material.id) base->material = over->material;
    if (over->deck_count) {
        base->deck = over->deck;
        base->deck_count = over->deck_count;
    }
    if (over->pier_count) {
        base->pier = over->pier;
        base->pier_count = over->pier_count;
    }
    base->span = wbm_nonzero_or(over->span, base->span);
}

static void overlay_tunnel(wbm_tunnel_desc *base, const wbm_tunnel_desc *over) {
    if (over->material.id) base->material = over->material;
    if (over->portal_material.id) base->portal_material = over->portal_material;
    if (over->lining_count) {
        base->lining = over->lining;
        base->lining_count = over->lining_count;
    }
    if (over->light) base->light = over->light;
    if (over->light_every.set) base->light_every = over->light_every;
}

void wbm_road_style_overlay(wbm_road_style_desc *base, const wbm_road_style_desc *over) {
    overlay_earthworks(&base->earthworks, &over->earthworks);
    overlay_bridge(&base->bridge, &over->bridge);
    overlay_tunnel(&base->tunnel, &over->tunnel);
}

wbm_status wbm_lamp_material_create(wbm_registry *registry, const wbm_light *light, wbm_material *lamp,
                                    wbm_error *error) {
    return wbm_material_create(registry, &(wbm_material_desc){.name = "tunnel lamp", .emissive = light->color}, lamp,
                               error);
}

static void destroy_style(void *object) {
    wbm_road_style *style = object;
    wbm_registry *registry = style->registry;
    for (size_t i = 0; i < MATERIAL_COUNT; i++) wbm_resource_release(registry, material_id(&style->desc, i));
    wbm_resource_release(registry, style->lamp.id);
    wbm_free(wbm_registry_allocator(registry), style);
    wbm_registry_release(registry);
}

static wbm_road_style *pack(wbm_packer *packer, wbm_road_style_desc desc) {
    wbm_road_style *style = wbm_pack(packer, NULL, 1, sizeof *style);
    desc.bridge.deck = wbm_pack(packer, desc.bridge.deck, desc.bridge.deck_count, sizeof(wbm_uh));
    desc.bridge.pier = wbm_pack(packer, desc.bridge.pier, desc.bridge.pier_count, sizeof(wbm_xz));
    desc.tunnel.lining = wbm_pack(packer, desc.tunnel.lining, desc.tunnel.lining_count, sizeof(wbm_uh));
    if (desc.tunnel.light) desc.tunnel.light = wbm_pack(packer, desc.tunnel.light, 1, sizeof(wbm_light_desc));
    if (style) *style = (wbm_road_style){.desc = desc};
    return style;
}

/* The design has the values of the keys. The rest tells a key that is left out from one that repeats its default. */
static uint64_t id_of(const wbm_road_style_desc *desc, const wbm_design *design) {
    const wbm_earthworks_desc *earthworks = &desc->earthworks;
    const double given[] = {earthworks->cut_slope,       earthworks->fill_slope,        earthworks->verge,
                            earthworks->wall.above.set,  desc->bridge.deck_count > 0,   desc->bridge.pier_count > 0,
                            desc->bridge.span,           desc->tunnel.lining_count > 0, desc->tunnel.light != NULL,
                            desc->tunnel.light_every.set};
    uint64_t id = wbm_hash_bytes(design->hash, given, sizeof given);
    for (size_t i = 0; i < MATERIAL_COUNT; i++) id = wbm_hash_u64(id, material_id(desc, i));
    return id;
}

static wbm_status copy_style(wbm_registry *registry, const wbm_road_style_desc *desc, const wbm_design *design,
                             const wbm_road_style **style, wbm_error *error) {
    wbm_packer packer = {0};
    pack(&packer, *desc);
    if (!wbm_packer_allocate(&packer, wbm_registry_allocator(registry))) return wbm_fail_memory(error);
    wbm_road_style *made = pack(&packer, *desc);
    wbm_counted_init(&made->counted, destroy_style);
    made->registry = wbm_registry_retain(registry);
    made->id = id_of(desc, design);
    made->deck_depth = desc->bridge.deck_count ? -design->bridge.deck.lowest : 0;
    for (size_t i = 0; i < MATERIAL_COUNT; i++) wbm_resource_retain(registry, material_id(desc, i));
    const wbm_status status =
        desc->tunnel.light ? wbm_lamp_material_create(registry, &design->tunnel.light, &made->lamp, error) : WBM_OK;
    if (status == WBM_OK)
        *style = made;
    else
        wbm_drop(made);
    return status;
}

wbm_status wbm_road_style_create(wbm_registry *registry, const wbm_road_style_desc *desc, const wbm_road_style **style,
                                 wbm_error *error) {
    for (size_t i = 0; i < MATERIAL_COUNT; i++)
        WBM_TRY(wbm_registry_check(registry, material_id(desc, i), WBM_RESOURCE_MATERIAL, material_keys[i], error));
    /* Each key is valid or not by itself, so a style that makes a design alone makes one over any other. */
    const wbm_design *design = NULL;
    WBM_TRY(wbm_design_create(wbm_registry_allocator(registry), desc, 1, &design, error));
    const wbm_status status = copy_style(registry, desc, design, style, error);
    wbm_drop(design);
    return status;
}
