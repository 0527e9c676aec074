/* Makes a design: the stock shapes of bridges and tunnels, and the checks on a script's own. */
#include "registry/design.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths/vector.h"
#include "base/memory.h"
#include "registry/registry.h"

#define LEAST_SLOPE 10.0
#define GREATEST_SLOPE 75.0
#define MAX_VERGE 100.0
#define MAX_OUTLINE_REACH 50.0 /* Metres from the road's edge. */
#define LEAST_SPAN 2.0
#define LEAST_HEADROOM 1.0
#define LEAST_LIGHT_SPACING 1.0
#define MAX_SPACING 1e5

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

static wbm_status take_pier(const wbm_xz *plan, size_t count, wbm_bridge_design *design, wbm_error *error) {
    WBM_TRY(wbm_check_list(plan, count, WBM_MAX_STRUCTURE_POINTS, "pier", error));
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        WBM_TRY(wbm_within(wbm_check_vec3((wbm_vec3){plan[i].x, plan[i].z, 0}, MAX_OUTLINE_REACH, "", error), error,
                           "pier", i));
        area += wbm_xz_cross(plan[i], plan[(i + 1) % count]) / 2;
        design->pier_reach =
            (wbm_xz){wbm_max(design->pier_reach.x, fabs(plan[i].x)), wbm_max(design->pier_reach.z, fabs(plan[i].z))};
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
        design->pier[area > 0 ? i : count - 1 - i] = plan[i];
    }
    design->pier_count = count;
    return WBM_OK;
}

static wbm_status take_bridge(const wbm_bridge_desc *desc, wbm_bridge_design *design, wbm_error *error) {
    WBM_TRY(desc->deck_count ? take_outline(desc->deck, desc->deck_count, "deck", &design->deck, error)
                             : take_outline(box_girder, WBM_COUNT_OF(box_girder), "deck", &design->deck, error));
    const double underside = design->deck.points[design->deck.count - 1].h;
    if (underside >= 0) {
        return wbm_fail(error, WBM_ERROR_INVALID, "deck", "must end under the road, but its last h is %g", underside);
    }
    WBM_TRY(desc->pier_count ? take_pier(desc->pier, desc->pier_count, design, error)
                             : take_pier(slab, WBM_COUNT_OF(slab), design, error));
    design->span = wbm_nonzero_or(desc->span, 30);
    return wbm_check_range(design->span, LEAST_SPAN, MAX_SPACING, "span", error);
}

static wbm_status take_tunnel(const wbm_tunnel_desc *desc, wbm_tunnel_design *design, wbm_error *error) {
    WBM_TRY(desc->lining_count ? take_outline(desc->lining, desc->lining_count, "lining", &design->lining, error)
                               : take_outline(arch, WBM_COUNT_OF(arch), "lining", &design->lining, error));
    const double roof = design->lining.points[design->lining.count - 1].h;
    if (roof < LEAST_HEADROOM) {
        return wbm_fail(error, WBM_ERROR_INVALID, "lining", "must end %g m or more over the road, but its last h is %g",
                        LEAST_HEADROOM, roof);
    }
    WBM_TRY(wbm_within(wbm_light_make(desc->light ? desc->light : &warm_lamp, &design->light, error), error, "light",
                       WBM_NO_INDEX));
    design->light_every = wbm_or(desc->light_every, 16);
    if (design->light_every == 0) return WBM_OK;
    return wbm_check_range(design->light_every, LEAST_LIGHT_SPACING, MAX_SPACING, "light_every", error);
}

static wbm_status take_slope(double degrees, const char *key, double *slope, wbm_error *error) {
    WBM_TRY(wbm_check_range(degrees, LEAST_SLOPE, GREATEST_SLOPE, key, error));
    *slope = wbm_tan(wbm_radians(degrees));
    return WBM_OK;
}

static wbm_status take_earthworks(const wbm_earthworks_desc *desc, wbm_design *design, wbm_error *error) {
    WBM_TRY(take_slope(wbm_nonzero_or(desc->cut_slope, 45), "cut_slope", &design->slopes.cut, error));
    WBM_TRY(take_slope(wbm_nonzero_or(desc->fill_slope, 34), "fill_slope", &design->slopes.fill, error));
    WBM_TRY(wbm_check_range(desc->verge, 0, MAX_VERGE, "verge", error));
    design->slopes.verge = wbm_max(desc->verge, WBM_TRIANGLE_REACH * design->cell);
    design->wall_above = wbm_or(desc->wall.above, desc->wall.material.id ? WBM_DEFAULT_WALL_ABOVE : WBM_NEVER);
    if (design->wall_above < 0)
        return wbm_fail(error, WBM_ERROR_INVALID, "wall.above", "must be 0 or more, got %.10g", design->wall_above);
    return wbm_check_magnitude(design->wall_above, WBM_NEVER, "wall.above", error);
}

static uint64_t hash_design(const wbm_design *design) {
    const wbm_bridge_design *bridge = &design->bridge;
    const wbm_tunnel_design *tunnel = &design->tunnel;
    const double sizes[] = {design->cell,       design->slopes.cut, design->slopes.fill, design->slopes.verge,
                            design->wall_above, bridge->span,       tunnel->light_every};
    uint64_t hash = wbm_hash_bytes(0, sizes, sizeof sizes);
    hash = wbm_hash_bytes(hash, bridge->deck.points, bridge->deck.count * sizeof(wbm_uh));
    hash = wbm_hash_bytes(hash, bridge->pier, bridge->pier_count * sizeof(wbm_xz));
    hash = wbm_hash_bytes(hash, tunnel->lining.points, tunnel->lining.count * sizeof(wbm_uh));
    return wbm_light_hash(hash, &tunnel->light);
}

static wbm_status take_all(const wbm_road_style_desc *desc, wbm_design *design, wbm_error *error) {
    WBM_TRY(wbm_within(take_earthworks(&desc->earthworks, design, error), error, "earthworks", WBM_NO_INDEX));
    WBM_TRY(wbm_within(take_bridge(&desc->bridge, &design->bridge, error), error, "bridge", WBM_NO_INDEX));
    WBM_TRY(wbm_within(take_tunnel(&desc->tunnel, &design->tunnel, error), error, "tunnel", WBM_NO_INDEX));
    design->hash = hash_design(design);
    return WBM_OK;
}

static void destroy_design(void *design) { wbm_free(((wbm_design *)design)->allocator, design); }

wbm_status wbm_design_create(const wbm_allocator *allocator, const wbm_road_style_desc *desc, double cell,
                             const wbm_design **design, wbm_error *error) {
    wbm_design *made = WBM_NEW(allocator, wbm_design);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_design);
    made->allocator = allocator;
    made->cell = cell;
    const wbm_status status = take_all(desc, made, error);
    if (status == WBM_OK)
        *design = made;
    else
        wbm_drop(made);
    return status;
}
