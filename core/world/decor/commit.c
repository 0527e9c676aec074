/* Keeps a snapshot's planned decor up to date. It is laid out only when a chunk needs it, so a commit just bounds it,
 * by its road's own line. */
#include "base/assert.h"
#include "geometry/hull.h"
#include "geometry/triangle.h"
#include "road/alignment/centreline.h"
#include "world/chunks/invalidation.h"
#include "world/decor/layout.h"
#include "world/snapshot.h"

/* Metres between the places at which a long paint's road is read. */
#define STEP 16.0
/* Nodes move a place beside a road by less than so many metres, and this share of its offset: a mitre swings it by up
 * to 21 degrees. */
#define DRIFT 2.0
#define SWING 0.4

wbm_decor_set wbm_decor_set_copy(const wbm_decor_set *set) {
    return (wbm_decor_set){wbm_table_copy(&set->paints), wbm_table_copy(&set->models), wbm_table_copy(&set->grid)};
}

void wbm_decor_set_free(wbm_decor_set *set) {
    wbm_table_free(&set->paints);
    wbm_table_free(&set->models);
    wbm_table_free(&set->grid);
}

wbm_area wbm_decor_set_cover(const wbm_decor_set *set, wbm_area area) {
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; set->models.count && (entry = wbm_table_next(&set->models, &cursor));)
        area = wbm_area_union(area, ((const wbm_planned_decor *)entry->object)->area);
    return area;
}

static void destroy_planned(void *object) {
    wbm_planned_decor *planned = object;
    const wbm_allocator *allocator = planned->spec->context->allocator;
    wbm_drop(planned->spec);
    wbm_free(allocator, planned);
}

static wbm_xz place_at(const wbm_alignment *alignment, double s, double offset) {
    const wbm_path_point point = wbm_centreline_at(alignment, s);
    return wbm_xz_along(wbm_xz_of(point.position), wbm_xz_right(point.direction), offset);
}

static void bound_paint(wbm_planned_decor *planned, const wbm_alignment *alignment) {
    const wbm_decor_spec *spec = planned->spec;
    double offset = spec->at.offset, radius = 0;
    wbm_range range;
    if (spec->kind == WBM_DECOR_AREA) {
        const double lap = alignment && alignment->spec->desc.closed ? alignment->path.length : 0;
        offset = wbm_paint_area_middle(&spec->area);
        radius = wbm_max(spec->area.between[1], spec->area.taper[1]) - offset;
        range = (wbm_range){spec->area.from, spec->area.from + wbm_clamp(wbm_paint_area_length(&spec->area, lap), 0,
                                                                         WBM_MAX_FILL_LENGTH)};
    } else {
        radius = wbm_xz_length(spec->shape.size) / 2;
        range = (wbm_range){spec->at.s - radius, spec->at.s + radius};
    }
    planned->anchor = alignment ? place_at(alignment, wbm_range_middle(range), offset)
                                : (wbm_xz){spec->at.position.x, spec->at.position.z};
    const int steps = alignment ? (int)(wbm_range_length(range) / STEP) : 0;
    wbm_area area = wbm_area_around(planned->anchor, 0);
    for (int i = 0; steps && i <= steps; i++)
        area = wbm_area_union(
            area, wbm_area_around(place_at(alignment, wbm_lerp(range.from, range.to, (double)i / steps), offset), 0));
    const double between = alignment ? wbm_min(wbm_range_length(range) / 2, STEP) + fabs(offset) : 0;
    /* A strip is the box round a shape that is turned on it, so it reaches past the shape's radius. */
    planned->located.area = wbm_area_grown(area, 1.5 * radius + between + DRIFT);
}

static void bound_model(wbm_planned_decor *planned, const wbm_alignment *alignment) {
    const wbm_decor_spec *spec = planned->spec;
    wbm_road_sample sample = {.position = {spec->at.position.x, 0, spec->at.position.z}, .forward = {1, 0, 0}};
    if (alignment) sample = wbm_alignment_sample(alignment, spec->at.s, spec->at.offset);
    const wbm_transform transform =
        wbm_model_transform(&spec->model, sample.position, alignment ? wbm_yaw_along(sample.forward) : 0);
    planned->anchor = wbm_xz_of(sample.position);
    const wbm_model_data *model = wbm_model_get(spec->context->registry, spec->model.model);
    wbm_bounds bounds = model ? wbm_transform_bounds(&transform, model->bounds) : WBM_NO_BOUNDS;
    if (model && model->collides)
        bounds = wbm_bounds_join(bounds, wbm_transform_bounds(&transform, model->collision_bounds));
    if (spec->model.has_light)
        bounds = wbm_bounds_with(bounds, wbm_light_place(&spec->model.light, &transform).position);
    planned->area = wbm_area_of(bounds);
    const double drift = alignment
                             ? DRIFT + SWING * (fabs(spec->at.offset) + wbm_area_reach(planned->area, planned->anchor))
                             : WBM_RIM_TOLERANCE;
    planned->located.area = wbm_area_grown(wbm_area_union(planned->area, wbm_area_around(planned->anchor, 0)), drift);
}

static const wbm_planned_decor *plan_decor(wbm_arena *arena, const wbm_snapshot *draft, const wbm_decor_spec *spec) {
    const void **held = wbm_arena_slots(arena, 1);
    wbm_planned_decor *planned = WBM_NEW(arena->allocator, wbm_planned_decor);
    wbm_arena_require(arena, planned != NULL);
    wbm_counted_init(&planned->located.counted, destroy_planned);
    planned->spec = wbm_hold(spec);
    *held = planned;
    const wbm_planned_road *road = wbm_network_road(&draft->network, spec->at.road);
    WBM_ASSERT(!road == !spec->at.road.id);
    (spec->kind == WBM_DECOR_MODEL ? bound_model : bound_paint)(planned, road ? road->aligned->alignment : NULL);
    return planned;
}

/* Puts one into the set or takes it out. */
static void file_decor(wbm_dirty_areas *dirty, const wbm_planned_decor *planned, bool adds) {
    wbm_decor_set *set = &dirty->draft->decor;
    wbm_table *table = planned->spec->kind == WBM_DECOR_MODEL ? &set->models : &set->paints;
    const wbm_allocator *allocator = dirty->arena->allocator;
    wbm_mark_dirty(dirty, WBM_DECOR_CHANGE, planned->located.area);
    wbm_arena_require(dirty->arena,
                      (adds ? wbm_grid_add : wbm_grid_remove)(&set->grid, allocator, &planned->located) &&
                          (adds ? wbm_table_add : wbm_table_remove)(table, allocator, planned->spec->id, planned));
}

void wbm_decor_replace(wbm_dirty_areas *dirty, uint64_t id, const wbm_decor_spec *spec) {
    WBM_ASSERT(!spec || spec->id == id);
    const wbm_planned_decor *old = wbm_decor_find(&dirty->draft->decor, id);
    if (old) file_decor(dirty, old, false);
    if (spec) file_decor(dirty, plan_decor(dirty->arena, dirty->draft, spec), true);
}

void wbm_decor_commit(const wbm_decor_plan *plan, wbm_dirty_areas *dirty) {
    for (size_t i = 0; i < plan->edited.count; i++) {
        const wbm_decor_entry *entry = plan->edited.items[i];
        if (!entry->spec || entry->spec->kind != WBM_DECOR_LOTS) wbm_decor_replace(dirty, entry->id, entry->spec);
    }
}
