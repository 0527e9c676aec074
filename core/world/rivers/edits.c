/* Adding, updating and removing rivers. An edit only checks and marks. */
#include "base/error.h"
#include "base/hash.h"
#include "world/land/plots.h"
#include "world/snapshot.h"
#include "world/undo_log.h"

#define DEFAULT_WIDTH 8.0
#define DEFAULT_DEPTH 1.0
/* Metres: a point that is nearer to the last one is the same point, and no river is shorter. */
#define LEAST_SPAN 0.1

static void destroy_spec(void *object) {
    wbm_river_spec *spec = object;
    wbm_resource_release(spec->context->registry, spec->material.id);
    wbm_free(spec->context->allocator, spec);
}

static wbm_status check_size(double width, double depth, wbm_error *error) {
    WBM_TRY(wbm_check_range(width, 0, WBM_MAX_RIVER_WIDTH, "width", error));
    return wbm_check_range(depth, 0, WBM_MAX_RIVER_DEPTH, "depth", error);
}

static wbm_status check_point(wbm_river_point point, wbm_error *error) {
    WBM_TRY(wbm_check_position((wbm_position){point.place.x, point.place.z}, "", error));
    return check_size(point.width, point.depth, error);
}

static wbm_status check_desc(const wbm_river_desc *desc, wbm_error *error) {
    WBM_TRY(check_size(desc->width, desc->depth, error));
    WBM_TRY(wbm_check_list(desc->points, desc->point_count, WBM_MAX_RIVER_POINTS, "points", error));
    for (size_t i = 0; i < desc->point_count; i++)
        WBM_TRY(wbm_within(check_point(desc->points[i], error), error, "points", i));
    if (desc->length == 0) return WBM_OK;
    if (desc->point_count)
        return wbm_fail(error, WBM_ERROR_INVALID, "length", "is for a river with \"from\" in place of \"points\"");
    WBM_TRY(wbm_check_range(desc->length, LEAST_SPAN, WBM_MAX_RIVER_LENGTH, "length", error));
    return wbm_within(check_point(desc->from, error), error, "from", WBM_NO_INDEX);
}

static void add_point(wbm_river_spec *spec, const wbm_river_desc *desc, wbm_river_point point) {
    point.width = wbm_nonzero_or(point.width, wbm_nonzero_or(desc->width, DEFAULT_WIDTH));
    point.depth = wbm_nonzero_or(point.depth, wbm_nonzero_or(desc->depth, DEFAULT_DEPTH));
    spec->points[spec->point_count++] = point;
    spec->hash = wbm_hash_vec3(wbm_hash_double(spec->hash, point.depth), wbm_xz_at(point.place, point.width));
}

static wbm_status take_points(wbm_river_spec *spec, const wbm_river_desc *desc, wbm_error *error) {
    double length = 0;
    for (const wbm_river_point *point = desc->points; desc->point_count && point < desc->points + desc->point_count;
         point++) {
        const double span =
            spec->point_count ? wbm_xz_distance(spec->points[spec->point_count - 1].place, point->place) : 0;
        if (spec->point_count && span < LEAST_SPAN) continue;
        length += span;
        add_point(spec, desc, *point);
    }
    if (spec->point_count < 2) {
        return wbm_fail(error, WBM_ERROR_INVALID, "points",
                        "needs two different points or more, and has %zu; or give \"from\" and \"length\"",
                        spec->point_count);
    }
    if (length <= WBM_MAX_RIVER_LENGTH) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "points", "make a river of %.0f m, past the limit of %.0f m", length,
                    WBM_MAX_RIVER_LENGTH);
}

static wbm_status take_desc(wbm_river_spec *spec, const wbm_river_spec *old, const wbm_river_desc *desc,
                            wbm_error *error) {
    if (desc->length > 0) {
        add_point(spec, desc, desc->from);
        add_point(spec, desc, (wbm_river_point){desc->from.place});
    } else {
        WBM_TRY(take_points(spec, desc, error));
    }
    spec->has_default_material = !desc->material.id;
    /* A second default would be another material, and no length of the river could stay as it is. */
    const bool keeps_material = old && old->has_default_material && spec->has_default_material;
    return wbm_water_material(spec->context->registry, keeps_material ? old->material : desc->material, &spec->material,
                              error);
}

static wbm_undo undo;

/* Takes `old` out and puts `made` in. Either may be NULL. */
static wbm_status replace_spec(wbm_world *world, const wbm_river_spec *old, const wbm_river_spec *made,
                               wbm_error *error) {
    WBM_TRY(wbm_world_note_undo(world, undo, (old ? old : made)->id, old, error));
    const wbm_allocator *allocator = wbm_world_context(world)->allocator;
    wbm_table *specs = &wbm_world_land_plan(world)->rivers.specs, edited = wbm_table_copy(specs);
    const bool is_whole = (!old || wbm_table_remove(&edited, allocator, old->id, old)) &&
                          (!made || wbm_table_add(&edited, allocator, made->id, made));
    wbm_table_free(is_whole ? specs : &edited);
    if (!is_whole) return wbm_fail_memory(error);
    *specs = edited;
    wbm_land_note_edit(world);
    return WBM_OK;
}

static wbm_status undo(wbm_world *world, uint64_t id, const void *old, wbm_error *error) {
    const wbm_river_spec *present = wbm_table_get(&wbm_world_land_plan(world)->rivers.specs, id);
    return present == old ? WBM_OK : replace_spec(world, present, old, error);
}

static wbm_status put_river(wbm_world *world, const wbm_river_spec *old, uint64_t id, const wbm_river_desc *desc,
                            wbm_error *error) {
    WBM_TRY(check_desc(desc, error));
    wbm_context *context = wbm_world_context(world);
    wbm_river_spec *spec =
        wbm_alloc(context->allocator, 1, sizeof *spec + (desc->point_count + 2) * sizeof *spec->points);
    if (!spec) return wbm_fail_memory(error);
    *spec = (wbm_river_spec){
        .context = context, .id = id, .hash = wbm_hash_double(0, desc->length), .length = desc->length};
    wbm_counted_init(&spec->counted, destroy_spec);
    wbm_status status = take_desc(spec, old, desc, error);
    if (status == WBM_OK) status = replace_spec(world, old, spec, error);
    wbm_drop(spec);
    return status;
}

static wbm_status find_spec(wbm_world *world, wbm_river river, const wbm_river_spec **spec, wbm_error *error) {
    *spec = wbm_table_get(&wbm_world_land_plan(world)->rivers.specs, river.id);
    return *spec ? WBM_OK : wbm_fail_stale(error);
}

wbm_status wbm_world_add_river(wbm_world *world, const wbm_river_desc *desc, wbm_river *river, wbm_error *error) {
    if (wbm_world_land_plan(world)->rivers.specs.count == WBM_MAX_RIVERS)
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "the world has %d rivers, which is the limit", WBM_MAX_RIVERS);
    const uint64_t id = wbm_context_serial(wbm_world_context(world));
    WBM_TRY(put_river(world, NULL, id, desc, error));
    if (river) river->id = id;
    return WBM_OK;
}

wbm_status wbm_world_update_river(wbm_world *world, wbm_river river, const wbm_river_desc *desc, wbm_error *error) {
    const wbm_river_spec *old = NULL;
    WBM_TRY(find_spec(world, river, &old, error));
    return put_river(world, old, river.id, desc, error);
}

wbm_status wbm_world_remove_river(wbm_world *world, wbm_river river, wbm_error *error) {
    const wbm_river_spec *old = NULL;
    WBM_TRY(find_spec(world, river, &old, error));
    return replace_spec(world, old, NULL, error);
}
