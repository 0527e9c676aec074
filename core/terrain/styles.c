/* The shapes of bridges and tunnels: the stock ones, and the checks on a script's own. */
#include "base/error.h"
#include "base/memory.h"
#include "base/vector.h"
#include "registry/registry.h"
#include "terrain/terrain.h"

#define MAX_OUTLINE_REACH 50.0 /* Metres from the road's edge. */
#define LEAST_SPAN 2.0
#define LEAST_HEADROOM 1.0
#define LEAST_LIGHT_SPACING 1.0
#define MAX_SPACING 1e5

static const wbm_material_desc concrete = {
    .name = "concrete", .color = {true, {0.68f, 0.67f, 0.64f}}, .grip = WBM_SOME(0.9), .pattern = WBM_PATTERN_CONCRETE};

static const wbm_uh box_girder[] = {{0, 0},       {0.12, 0.8},   {0.4, 0.8},   {0.4, 0.05},
                                    {0.55, 0.05}, {0.55, -0.35}, {-1.2, -0.6}, {-1.7, -1.7}};
static const wbm_xz slab[] = {{-0.5, -2.4}, {0.5, -2.4}, {0.9, -1.9}, {0.9, 1.9},
                              {0.5, 2.4},   {-0.5, 2.4}, {-0.9, 1.9}, {-0.9, -1.9}};
static const wbm_uh arch[] = {{0, 0},       {0.6, 0},    {0.6, 2.9},  {0.45, 3.8},
                              {0.05, 4.65}, {-0.6, 5.4}, {-1.5, 6.0}, {-2.6, 6.35}};
static const wbm_light_desc warm_lamp = {
    .color = {true, {1, 0.84f, 0.62f}}, .intensity = WBM_SOME(420), .range = 26, .angle = 176};

static wbm_status take_outline(const wbm_uh *points, size_t count, const char *key, wbm_half_outline *outline,
                               wbm_error *error) {
    WBM_TRY(wbm_check_list(points, count, WBM_MAX_STRUCTURE_POINTS, key, error));
    *outline = (wbm_half_outline){.count = 1};
    for (size_t i = 0; i < count; i++) {
        const wbm_uh point = points[i], last = outline->points[outline->count - 1];
        WBM_TRY(
            wbm_within(wbm_check_vec3((wbm_vec3){point.u, point.h, 0}, MAX_OUTLINE_REACH, "", error), error, key, i));
        if (point.u != last.u || point.h != last.h) outline->points[outline->count++] = point;
        outline->outermost = wbm_max(outline->outermost, point.u);
        outline->innermost = wbm_min(outline->innermost, point.u);
        outline->lowest = wbm_min(outline->lowest, point.h);
        outline->highest = wbm_max(outline->highest, point.h);
    }
    return WBM_OK;
}

static wbm_status take_pier(const wbm_xz *plan, size_t count, wbm_bridge_style *style, wbm_error *error) {
    WBM_TRY(wbm_check_list(plan, count, WBM_MAX_STRUCTURE_POINTS, "pier", error));
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        WBM_TRY(wbm_within(wbm_check_vec3((wbm_vec3){plan[i].x, plan[i].z, 0}, MAX_OUTLINE_REACH, "", error), error,
                           "pier", i));
        area += wbm_xz_cross(plan[i], plan[(i + 1) % count]) / 2;
        style->pier_reach =
            (wbm_xz){wbm_max(style->pier_reach.x, fabs(plan[i].x)), wbm_max(style->pier_reach.z, fabs(plan[i].z))};
    }
    if (!(fabs(area) > 1e-4))
        return wbm_fail(error, WBM_ERROR_INVALID, "pier", "needs three corners or more, not in a line");
    for (size_t i = 0; i < count; i++) {
        const wbm_xz side = wbm_xz_sub(plan[(i + 1) % count], plan[i]);
        for (size_t k = 0; k < count; k++) {
            if (wbm_xz_cross(side, wbm_xz_sub(plan[k], plan[i])) * area >= -1e-9) continue;
            return wbm_within(
                wbm_fail(error, WBM_ERROR_INVALID, "", "the plan of a pier must be convex, and is not here"), error,
                "pier", i);
        }
        style->pier[area > 0 ? i : count - 1 - i] = plan[i];
    }
    style->pier_count = count;
    return WBM_OK;
}

wbm_status wbm_bridge_style_make(wbm_registry *registry, const wbm_bridge_desc *desc, wbm_bridge_style *style,
                                 wbm_error *error) {
    WBM_TRY(desc->deck_count ? take_outline(desc->deck, desc->deck_count, "deck", &style->deck, error)
                             : take_outline(box_girder, WBM_COUNT_OF(box_girder), "deck", &style->deck, error));
    const double underside = style->deck.points[style->deck.count - 1].h;
    if (underside >= 0) {
        return wbm_fail(error, WBM_ERROR_INVALID, "deck", "must end under the road, but its last h is %g", underside);
    }
    WBM_TRY(desc->pier_count ? take_pier(desc->pier, desc->pier_count, style, error)
                             : take_pier(slab, WBM_COUNT_OF(slab), style, error));
    style->span = wbm_nonzero_or(desc->span, 30);
    WBM_TRY(wbm_check_range(style->span, LEAST_SPAN, MAX_SPACING, "span", error));
    return wbm_material_or(registry, desc->material, &concrete, &style->material, error);
}

wbm_status wbm_tunnel_style_make(wbm_registry *registry, const wbm_tunnel_desc *desc, wbm_tunnel_style *style,
                                 wbm_error *error) {
    WBM_TRY(desc->lining_count ? take_outline(desc->lining, desc->lining_count, "lining", &style->lining, error)
                               : take_outline(arch, WBM_COUNT_OF(arch), "lining", &style->lining, error));
    const double roof = style->lining.points[style->lining.count - 1].h;
    if (roof < LEAST_HEADROOM) {
        return wbm_fail(error, WBM_ERROR_INVALID, "lining", "must end %g m or more over the road, but its last h is %g",
                        LEAST_HEADROOM, roof);
    }
    WBM_TRY(wbm_within(wbm_light_make(desc->light ? desc->light : &warm_lamp, &style->light, error), error, "light",
                       WBM_NO_INDEX));
    style->light_every = wbm_or(desc->light_every, 16);
    if (style->light_every != 0) {
        WBM_TRY(wbm_check_range(style->light_every, LEAST_LIGHT_SPACING, MAX_SPACING, "light_every", error));
    }
    const wbm_material_desc lamp = {.name = "tunnel lamp", .emissive = style->light.color};
    WBM_TRY(wbm_material_create(registry, &lamp, &style->lamp_material, error));
    WBM_TRY(wbm_material_or(registry, desc->material, &concrete, &style->material, error));
    const wbm_material portal = desc->portal_material.id ? desc->portal_material : style->material;
    WBM_TRY(wbm_registry_check(registry, portal.id, WBM_RESOURCE_MATERIAL, "portal_material", error));
    return wbm_material_or(registry, portal, &concrete, &style->portal_material, error);
}
