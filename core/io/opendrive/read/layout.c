#include "io/opendrive/read/layout.h"

#include "base/hash.h"
#include "io/opendrive/read/georeference.h"

/* Metres: a shorter road is left out, and its neighbours meet. */
#define SHORTEST_ROAD 0.06

wbm_status wbm_xodr_past_limit(const wbm_xodr_layer *work, const wbm_xodr_road *road, size_t limit, const char *what,
                               wbm_error *error) {
    return wbm_fail(error, WBM_ERROR_LIMIT, "file", "%s:%lu: road \"%.80s\": it is past the limit of %zu %s",
                    work->file->path, road->line, road->id, limit, what);
}

wbm_xodr_laid *wbm_xodr_find_road(const wbm_xodr_layer *work, const char *id) {
    const wbm_xodr_road *road = wbm_map_get(&work->file->roads_by_id, wbm_hash_text(0, id));
    return road ? &work->roads[road->index] : NULL;
}

const wbm_xodr_junction *wbm_xodr_find_junction(const wbm_xodr_layer *work, const char *id) {
    return *id ? wbm_map_get(&work->file->junctions_by_id, wbm_hash_text(0, id)) : NULL;
}

/* Without one that is 0 throughout. */
static wbm_polynomials unless_zero(wbm_xodr_cubics list) {
    const wbm_polynomial *own = list.items;
    const bool is_zero = list.count == 1 && own->a == 0 && own->b == 0 && own->c == 0 && own->d == 0;
    return is_zero ? (wbm_polynomials){0} : wbm_xodr_list(list);
}

static wbm_status lay_road(wbm_xodr_layer *work, const wbm_xodr_road *own, wbm_error *error) {
    static const wbm_polynomial level = {0};
    wbm_xodr_laid *road = &work->roads[own->index];
    const wbm_xodr_junction *junction = wbm_xodr_find_junction(work, own->junction);
    if (*own->junction && !junction)
        wbm_xodr_warn(&work->warnings, own->line, own->id, "its junction \"%.80s\" is not in the file", own->junction);
    *road = (wbm_xodr_laid){own, WBM_OPENDRIVE_NONE, .is_free = junction && junction->is_virtual};
    road->connects = *own->junction && !road->is_free;
    road->desc = (wbm_road_desc){
        *own->name ? own->name : own->id,
        .exact = {own->plan.items, own->plan.count,
                  .elevation = own->elevation.count ? wbm_xodr_list(own->elevation) : (wbm_polynomials){&level, 1},
                  .superelevation = unless_zero(own->superelevation)}};
    if (own->length < SHORTEST_ROAD) return WBM_OK;
    WBM_TRY(wbm_xodr_lay_cross_sections(work, road, error));
    if (road->desc.exact.lane_section_count) work->built[road->index = work->layout->shown.road_count++] = road;
    wbm_xodr_check_inner_lane_links(work, own);
    return WBM_OK;
}

static void move_roads(wbm_xodr_layer *work) {
    const wbm_xodr_georeference *georeference = &work->file->georeference;
    wbm_opendrive_layout *shown = &work->layout->shown;
    wbm_map_projection own;
    if (!work->desc->projection || !georeference->text) return;
    shown->is_moved = wbm_xodr_projection(georeference, &own);
    if (!shown->is_moved)
        wbm_xodr_warn(&work->warnings, georeference->line, NULL,
                      "its geoReference is not transverse Mercator, UTM or web Mercator in metres, so the roads keep "
                      "the file's coordinates");
    for (wbm_xodr_laid *road = work->roads; shown->is_moved && road < work->roads + work->file->roads.count; road++) {
        if (wbm_xodr_is_built(road))
            wbm_xodr_move_road(work->arena, georeference, &own, work->desc->projection, &road->desc.exact);
    }
}

static void list_roads(const wbm_xodr_layer *work) {
    wbm_opendrive_layout *shown = &work->layout->shown;
    wbm_road_desc *descs = WBM_ARENA_NEW(work->arena, wbm_road_desc, shown->road_count);
    wbm_opendrive_source *sources = WBM_ARENA_NEW(work->arena, wbm_opendrive_source, shown->road_count);
    shown->area = WBM_XODR_NO_AREA;
    for (const wbm_xodr_laid *road = work->roads; road < work->roads + work->file->roads.count; road++) {
        if (!wbm_xodr_is_built(road)) continue;
        descs[road->index] = road->desc;
        descs[road->index].rules = road->rules.items;
        descs[road->index].rule_count = road->rules.count;
        descs[road->index].stretches = road->stretches.items;
        descs[road->index].stretch_count = road->stretches.count;
        sources[road->index] =
            (wbm_opendrive_source){road->own->id, road->own->junction, road->own->line, wbm_xodr_s_of(road, INFINITY)};
        shown->area = wbm_area_union(shown->area, wbm_area_around(road->desc.exact.plan->start, 0));
    }
    shown->roads = descs;
    shown->sources = sources;
    shown->profiles = work->profiles.items;
    shown->profile_count = work->profiles.count;
}

static wbm_status lay_out(void *user, wbm_error *error) {
    wbm_xodr_layer *work = user;
    const wbm_opendrive *file = work->file;
    work->scratch = wbm_arena_scratch(work->arena);
    work->roads = WBM_ARENA_NEW(work->scratch, wbm_xodr_laid, file->roads.count);
    work->built = WBM_ARENA_NEW(work->scratch, wbm_xodr_laid *, file->roads.count);
    for (size_t i = 0; i < file->roads.count; i++) WBM_TRY(lay_road(work, file->roads.items[i], error));
    if (!work->layout->shown.road_count)
        wbm_xodr_warn(&work->warnings, 1, NULL, "the file has no road with a length and a lane");
    WBM_TRY(wbm_xodr_link_roads(work, error));
    move_roads(work);
    for (size_t i = 0; i < file->roads.count; i++) wbm_xodr_measure(work, &work->roads[i]);
    wbm_xodr_add_rules(work);
    wbm_xodr_add_structures(work);
    wbm_xodr_list_items(work);
    wbm_xodr_list_junctions(work);
    list_roads(work);
    return WBM_OK;
}

static wbm_status check_looks(const wbm_opendrive *file, const wbm_opendrive_look *looks, wbm_error *error) {
    WBM_TRY(wbm_check_list(looks, file->parts.count, WBM_MAX_OPENDRIVE_PARTS, "looks", error));
    for (size_t i = 0; i < file->parts.count; i++) {
        const wbm_opendrive_part *part = file->parts.items[i];
        const bool has_width = looks[i].section && wbm_section_width(looks[i].section) > 0;
        WBM_TRY(
            wbm_within(wbm_check_magnitude(looks[i].height, WBM_MAX_SECTION_SIZE, "height", error), error, "looks", i));
        if (part->kind == WBM_OPENDRIVE_LANE && !has_width)
            return wbm_fail(error, WBM_ERROR_INVALID, "looks", "a lane of the type \"%s\" needs a section with a width",
                            part->type);
        if (part->kind != WBM_OPENDRIVE_LANE && has_width)
            return wbm_fail(error, WBM_ERROR_INVALID, "looks",
                            "the section of a mark or a step may have no width, but that of \"%s\" has", part->type);
    }
    return WBM_OK;
}

wbm_status wbm_opendrive_lay_out(const wbm_opendrive *file, const wbm_opendrive_layout_desc *desc,
                                 wbm_opendrive_layout **layout, wbm_error *error) {
    WBM_TRY(check_looks(file, desc->looks, error));
    const wbm_allocator *allocator = file->arena.allocator;
    wbm_xodr_layout *made = WBM_NEW(allocator, wbm_xodr_layout);
    if (!made) return wbm_fail_memory(error);
    made->arena.allocator = allocator;
    wbm_xodr_layer work = {file, desc, made, &made->arena, .warnings = {file->context, file->path}};
    const wbm_status status = wbm_arena_run(&made->arena, lay_out, &work, error);
    wbm_map_free(&work.profiles_by_hash, allocator);
    wbm_map_free(&work.signals_by_id, allocator);
    if (status == WBM_OK) {
        wbm_xodr_end_warnings(&work.warnings);
        *layout = &made->shown;
    } else {
        wbm_opendrive_layout_destroy(&made->shown);
    }
    return status;
}

void wbm_opendrive_use_profiles(wbm_opendrive_layout *layout, wbm_profile *const *profiles) {
    const wbm_xodr_layout *own = (wbm_xodr_layout *)layout;
    for (size_t i = 0; i < own->uses.count; i++)
        own->uses.items[i].section->profile = profiles[own->uses.items[i].profile];
}

void wbm_opendrive_layout_destroy(wbm_opendrive_layout *layout) {
    wbm_xodr_layout *own = (wbm_xodr_layout *)layout;
    if (!own) return;
    const wbm_allocator *allocator = own->arena.allocator;
    wbm_arena_free(&own->arena);
    wbm_free(allocator, own);
}
