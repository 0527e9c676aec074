/* Checks a section's description, and copies it. Its hash is built up on the way, from its content alone. */
#include "road/section/section.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths/vector.h"
#include "geometry/polygon.h"
#include "registry/registry.h"
#include "road/section/conditions.h"

/* Metres. Sums such as 0.1 + 0.2 may miss the point where the last surface ended by this much. */
#define JOIN_TOLERANCE 1e-6
#define MAX_SCALE 1e4
#define MAX_SPACING 1e9
#define DEFAULT_MARKING_WIDTH 0.12

typedef struct section_reader {
    const wbm_section_desc *desc;
    wbm_section_data *data;
    wbm_uh ground_end;
} section_reader;

static wbm_status hold_material(wbm_section_data *data, wbm_material given, wbm_material *held, wbm_error *error) {
    WBM_TRY(wbm_material_or_default(data->registry, given, held, error));
    data->hash = wbm_hash_u64(data->hash, wbm_material_get(data->registry, *held)->hash);
    return WBM_OK;
}

static wbm_status check_points(const wbm_uh *points, size_t count, size_t limit, wbm_error *error) {
    WBM_TRY(wbm_check_list(points, count, limit, "points", error));
    if (count < 2) return wbm_fail(error, WBM_ERROR_INVALID, "points", "needs at least 2 points, got %zu", count);
    for (size_t i = 0; i < count; i++) {
        const wbm_vec3 point = {points[i].u, points[i].h, 0};
        WBM_TRY(wbm_within(wbm_check_vec3(point, WBM_MAX_SECTION_SIZE, "", error), error, "points", i));
    }
    return WBM_OK;
}

static void hash_outline(wbm_section_data *data, const wbm_section_line *outline) {
    data->hash = wbm_hash_u64(data->hash, outline->count * 4 + outline->closed * 2u + outline->smooth);
    for (size_t i = 0; i < outline->count; i++) {
        data->hash = wbm_hash_double(wbm_hash_double(data->hash, outline->points[i].u), outline->points[i].h);
    }
}

static wbm_status check_ground(const wbm_surface_desc *desc, wbm_uh start, bool is_first, wbm_error *error) {
    const wbm_uh first = desc->points[0];
    if (wbm_uh_distance(first, start) > JOIN_TOLERANCE) {
        return wbm_fail(error, WBM_ERROR_INVALID, "points[1]", "is {%.10g, %.10g}, but must be {%.10g, %.10g}, %s",
                        first.u, first.h, start.u, start.h,
                        is_first ? "the section's inner edge" : "where the surface before it ends");
    }
    for (size_t i = 1; i < desc->point_count; i++) {
        if (desc->points[i].u >= desc->points[i - 1].u - JOIN_TOLERANCE) continue;
        return wbm_within(
            wbm_fail(error, WBM_ERROR_INVALID, "",
                     "u goes back from %.10g to %.10g, and must never decrease; draw an overhang as a shape",
                     desc->points[i - 1].u, desc->points[i].u),
            error, "points", i);
    }
    return WBM_OK;
}

static wbm_status read_surface(section_reader *work, size_t index, wbm_error *error) {
    const wbm_surface_desc *desc = &work->desc->surfaces[index];
    WBM_TRY(check_points(desc->points, desc->point_count, WBM_MAX_SECTION_POINTS, error));
    WBM_TRY(wbm_check_range(desc->uv, WBM_UV_ROAD, WBM_UV_SECTION, "uv", error));
    WBM_TRY(check_ground(desc, work->ground_end, index == 0, error));
    wbm_uh *points = WBM_ARENA_NEW(&work->data->arena, wbm_uh, desc->point_count);
    size_t count = 1;
    points[0] = work->ground_end;
    for (size_t i = 1; i < desc->point_count; i++) {
        const wbm_uh point = {wbm_max(desc->points[i].u, points[count - 1].u), desc->points[i].h};
        if (!wbm_uh_equal(point, points[count - 1])) points[count++] = point;
    }
    work->ground_end = points[count - 1];
    wbm_section_line *surface = &work->data->surfaces[work->data->surface_count++];
    *surface = (wbm_section_line){
        .points = points, .count = count, .smooth = desc->smooth, .has_own_uv = desc->uv == WBM_UV_SECTION};
    hash_outline(work->data, surface);
    if (surface->has_own_uv) work->data->hash = wbm_hash_text(work->data->hash, "uv");
    return hold_material(work->data, desc->material, &surface->material, error);
}

static wbm_status make_solid(wbm_uh *points, size_t *count, wbm_error *error) {
    while (*count > 1 && wbm_uh_distance(points[0], points[*count - 1]) < WBM_FINEST_DETAIL) --*count;
    if (*count < 3) {
        return wbm_fail(error, WBM_ERROR_INVALID, "points", "a closed shape needs 3 distinct points, got %zu", *count);
    }
    size_t crossing = 0;
    if (!wbm_polygon_is_simple(points, *count, &crossing)) {
        return wbm_fail(error, WBM_ERROR_INVALID, "points",
                        "a closed shape must enclose an area and never touch itself, as it does after {%.10g, %.10g}",
                        points[crossing].u, points[crossing].h);
    }
    if (wbm_polygon_area(points, *count) < 0) wbm_polygon_reverse(points, *count);
    return WBM_OK;
}

static wbm_status read_shape(section_reader *work, size_t index, wbm_error *error) {
    const wbm_shape_desc *desc = &work->desc->shapes[index];
    WBM_TRY(check_points(desc->points, desc->point_count, WBM_MAX_SHAPE_POINTS, error));
    wbm_uh *points = WBM_ARENA_NEW(&work->data->arena, wbm_uh, desc->point_count);
    size_t count = 0;
    for (size_t i = 0; i < desc->point_count; i++) {
        if (!count || wbm_uh_distance(desc->points[i], points[count - 1]) >= WBM_FINEST_DETAIL)
            points[count++] = desc->points[i];
    }
    if (desc->closed) WBM_TRY(make_solid(points, &count, error));
    if (count < 2) return wbm_fail(error, WBM_ERROR_INVALID, "points", "needs 2 distinct points, got 1");
    wbm_section_line *shape = &work->data->shapes[work->data->shape_count++];
    *shape = (wbm_section_line){.points = points, .count = count, .closed = desc->closed, .smooth = desc->smooth};
    hash_outline(work->data, shape);
    WBM_TRY(wbm_conditions_read(work->data, desc->when, &shape->when, error));
    return hold_material(work->data, desc->material, &shape->material, error);
}

static wbm_status check_spacing(double spacing, const char *path, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(spacing, MAX_SPACING, path, error));
    if (spacing >= WBM_MIN_SPACING) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, path, "%.10g is below the limit of %g m", spacing, WBM_MIN_SPACING);
}

static wbm_status check_on_ground(const section_reader *work, double u, const char *path, wbm_error *error) {
    WBM_TRY(wbm_check_finite(u, path, error));
    if (u >= -JOIN_TOLERANCE && u <= work->data->width + JOIN_TOLERANCE) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, path, "%.10g lies off the section's ground, which runs from 0 to %.10g",
                    u, work->data->width);
}

static wbm_status read_marking(section_reader *work, size_t index, wbm_error *error) {
    const wbm_marking_desc *desc = &work->desc->markings[index];
    const double width = wbm_nonzero_or(desc->width, DEFAULT_MARKING_WIDTH);
    /* A section with no ground is the line between two others, and its paint lies on theirs. */
    WBM_TRY(work->data->surface_count ? check_on_ground(work, desc->at, "at", error)
                                      : wbm_check_magnitude(desc->at, WBM_MAX_SECTION_SIZE, "at", error));
    WBM_TRY(wbm_check_positive(width, WBM_MAX_SECTION_SIZE, "width", error));
    if (desc->paint != 0 || desc->gap != 0) WBM_TRY(check_spacing(desc->paint, "dash[1]", error));
    if (desc->gap != 0) WBM_TRY(check_spacing(desc->gap, "dash[2]", error));
    wbm_marking *marking = &work->data->markings[work->data->marking_count++];
    *marking = (wbm_marking){.at = desc->at, .width = width, .paint = desc->paint, .gap = desc->gap};
    const double numbers[] = {desc->at, width, desc->paint, desc->gap};
    work->data->hash = wbm_hash_bytes(work->data->hash, numbers, sizeof numbers);
    WBM_TRY(wbm_conditions_read(work->data, desc->when, &marking->when, error));
    return hold_material(work->data, desc->material, &marking->material, error);
}

static wbm_status check_repeat(const wbm_repeat_desc *desc, wbm_vec3 scale, wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->models, desc->model_count, WBM_MAX_SECTION_ITEMS, "model", error));
    if (!desc->model_count && !desc->light)
        return wbm_fail(error, WBM_ERROR_INVALID, "", "needs a model, a light or both");
    WBM_TRY(check_spacing(desc->every, "every", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(desc->start, 0), MAX_SPACING, "start", error));
    WBM_TRY(wbm_check_vec3((wbm_vec3){desc->u, wbm_or(desc->h, 0), 0}, WBM_MAX_SECTION_SIZE, "at", error));
    WBM_TRY(wbm_check_vec3(desc->rotation, WBM_MAX_COORDINATE, "rotation", error));
    WBM_TRY(wbm_check_positive(scale.x, MAX_SCALE, "scale", error));
    WBM_TRY(wbm_check_positive(scale.y, MAX_SCALE, "scale", error));
    WBM_TRY(wbm_check_positive(scale.z, MAX_SCALE, "scale", error));
    WBM_TRY(wbm_check_range(wbm_or(desc->chance, 1), 0, 1, "chance", error));
    WBM_TRY(wbm_check_range(desc->jitter.s, 0, WBM_MAX_SECTION_SIZE, "jitter.s", error));
    WBM_TRY(wbm_check_range(desc->jitter.u, 0, WBM_MAX_SECTION_SIZE, "jitter.u", error));
    WBM_TRY(wbm_check_range(desc->jitter.yaw, 0, 360, "jitter.yaw", error));
    return wbm_check_range(desc->jitter.scale, 0, 1, "jitter.scale", error);
}

static wbm_status hold_models(wbm_section_data *data, const wbm_repeat_desc *desc, wbm_repeat *repeat,
                              wbm_error *error) {
    repeat->models = wbm_arena_copy(&data->arena, desc->models, desc->model_count, sizeof *desc->models);
    for (size_t i = 0; i < desc->model_count; i++) {
        const wbm_model_data *model = wbm_model_get(data->registry, desc->models[i]);
        if (!model) return wbm_fail(error, WBM_ERROR_STALE, "model", "is not a living model: it has been released");
        wbm_resource_retain(data->registry, desc->models[i].id);
        repeat->model_count++;
        const wbm_bounds bounds = wbm_transform_bounds(&repeat->pose, model->bounds);
        repeat->height = wbm_max(repeat->height, bounds.high.y);
        repeat->length = wbm_max(repeat->length, bounds.high.x - bounds.low.x);
        repeat->look = wbm_hash_u64(repeat->look, model->hash);
    }
    return WBM_OK;
}

static wbm_status read_repeat(section_reader *work, size_t index, wbm_error *error) {
    const wbm_repeat_desc *desc = &work->desc->repeats[index];
    const wbm_vec3 scale = wbm_vec3_equal(desc->scale, (wbm_vec3){0}) ? (wbm_vec3){1, 1, 1} : desc->scale;
    WBM_TRY(check_repeat(desc, scale, error));
    wbm_repeat *repeat = &work->data->repeats[work->data->repeat_count++];
    *repeat = (wbm_repeat){
        .has_light = desc->light != NULL,
        .every = desc->every,
        .start = wbm_or(desc->start, desc->every / 2),
        .chance = wbm_or(desc->chance, 1),
        .at = {desc->u, wbm_or(desc->h, 0)},
        .on_ground = !desc->h.set,
        .upright = desc->upright.set ? desc->upright.value : !desc->span,
        .reflects = !desc->no_reflect,
        .span = desc->span,
        .pose =
            wbm_transform_make((wbm_vec3){0}, desc->rotation, (wbm_vec3){desc->span ? 1 : scale.x, scale.y, scale.z}),
        .jitter = desc->jitter,
    };
    WBM_TRY(hold_models(work->data, desc, repeat, error));
    if (desc->light) {
        WBM_TRY(wbm_within(wbm_light_make(desc->light, &repeat->light, error), error, "light", WBM_NO_INDEX));
        repeat->look = wbm_light_hash(repeat->look, &repeat->light);
    }
    const double numbers[] = {repeat->every,  repeat->start,    repeat->chance,    repeat->at.u, repeat->at.h,
                              desc->h.set,    repeat->upright,  repeat->reflects,  repeat->span, desc->jitter.s,
                              desc->jitter.u, desc->jitter.yaw, desc->jitter.scale};
    const uint64_t hash = wbm_hash_bytes(wbm_hash_u64(work->data->hash, repeat->look), numbers, sizeof numbers);
    work->data->hash = wbm_hash_vec3(wbm_hash_vec3(hash, desc->rotation), scale);
    return wbm_conditions_read(work->data, desc->when, &repeat->when, error);
}

/* A terminal is placed as a copy of a repeat is, so it is kept as one. */
static wbm_status read_terminal(section_reader *work, size_t shape, wbm_error *error) {
    wbm_section_data *data = work->data;
    const wbm_model *model = &work->desc->shapes[shape].terminal;
    if (!model->id) return WBM_OK;
    wbm_repeat *repeat = &data->repeats[data->repeat_count + data->terminal_count++];
    *repeat = (wbm_repeat){
        .chance = 1, .reflects = true, .pose = wbm_transform_make((wbm_vec3){0}, (wbm_vec3){0}, (wbm_vec3){1, 1, 1})};
    if (hold_models(data, &(wbm_repeat_desc){model, 1}, repeat, NULL) != WBM_OK)
        return wbm_fail(error, WBM_ERROR_STALE, "terminal", "is not a living model: it has been released");
    data->shapes[shape].terminal = repeat;
    data->hash = wbm_hash_u64(data->hash + shape, repeat->look);
    return WBM_OK;
}

static wbm_status read_ends(const section_reader *work, wbm_error *error) {
    const wbm_section_desc *desc = work->desc;
    wbm_section_data *data = work->data;
    WBM_TRY(wbm_check_range(desc->ends, WBM_ENDS_AUTO, WBM_ENDS_HATCHED, "ends", error));
    WBM_TRY(wbm_check_range(desc->min_width, 0, WBM_MAX_SECTION_SIZE, "min_width", error));
    const bool keeps_width = data->uses & (WBM_USE_FOOT | WBM_USE_BICYCLE | WBM_USE_TRAM);
    data->ends = desc->ends ? desc->ends : keeps_width ? WBM_ENDS_SQUARE : WBM_ENDS_TAPER;
    data->min_width = desc->min_width;
    if (desc->ends || desc->min_width > 0) data->hash = wbm_hash_double(data->hash + data->ends, data->min_width);
    return WBM_OK;
}

wbm_lane_use wbm_lane_use_of(const char *kind) {
    static const struct {
        char name[8];
        wbm_lane_use use;
    } known[] = {{WBM_DEFAULT_LANE_KIND, WBM_USE_CAR},
                 {"tram", WBM_USE_TRAM},
                 {"train", WBM_USE_TRAM},
                 {"bicycle", WBM_USE_BICYCLE},
                 {"foot", WBM_USE_FOOT}};
    for (size_t i = 0; i < WBM_COUNT_OF(known); i++) {
        if (strcmp(kind, known[i].name) == 0) return known[i].use;
    }
    return WBM_USE_OTHER;
}

static wbm_status read_lane(section_reader *work, size_t index, wbm_error *error) {
    wbm_lane_desc lane = work->desc->lanes[index];
    WBM_TRY(check_on_ground(work, lane.from, "from", error));
    WBM_TRY(check_on_ground(work, lane.to, "to", error));
    WBM_TRY(wbm_check_range(lane.direction, 0, WBM_DIRECTION_BOTH, "direction", error));
    if (lane.to <= lane.from) {
        return wbm_fail(error, WBM_ERROR_INVALID, "to", "must be above from (%.10g), got %.10g", lane.from, lane.to);
    }
    lane.kind = wbm_arena_text(&work->data->arena, lane.kind ? lane.kind : WBM_DEFAULT_LANE_KIND);
    const wbm_lane_use use = wbm_lane_use_of(lane.kind);
    work->data->lanes[work->data->lane_count++] = (wbm_section_lane){lane, use};
    work->data->uses |= use;
    work->data->hash =
        wbm_hash_vec3(wbm_hash_text(work->data->hash, lane.kind), (wbm_vec3){lane.from, lane.to, lane.direction});
    return WBM_OK;
}

static wbm_status read_each(section_reader *work, const char *key, size_t count,
                            wbm_status (*read)(section_reader *, size_t, wbm_error *), wbm_error *error) {
    work->data->hash = wbm_hash_u64(work->data->hash, count);
    for (size_t i = 0; i < count; i++) WBM_TRY(wbm_within(read(work, i, error), error, key, i));
    return WBM_OK;
}

static wbm_status check_lists(const wbm_section_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->surfaces, desc->surface_count, WBM_MAX_SECTION_ITEMS, "surfaces", error));
    WBM_TRY(wbm_check_list(desc->shapes, desc->shape_count, WBM_MAX_SECTION_ITEMS, "shapes", error));
    WBM_TRY(wbm_check_list(desc->markings, desc->marking_count, WBM_MAX_SECTION_ITEMS, "markings", error));
    WBM_TRY(wbm_check_list(desc->repeats, desc->repeat_count, WBM_MAX_SECTION_ITEMS, "repeats", error));
    WBM_TRY(wbm_check_list(desc->lanes, desc->lane_count, WBM_MAX_SECTION_ITEMS, "lanes", error));
    if (!desc->surface_count && !desc->shape_count && !desc->marking_count && !desc->repeat_count) {
        return wbm_fail(error, WBM_ERROR_INVALID, "surfaces",
                        "a section needs at least one surface, shape, marking or repeat");
    }
    size_t points = 0;
    for (size_t i = 0; i < desc->surface_count; i++) points += desc->surfaces[i].point_count;
    if (points <= WBM_MAX_SECTION_POINTS) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "surfaces", "%zu points are past the limit of %d", points,
                    WBM_MAX_SECTION_POINTS);
}

static wbm_status read_section(void *user, wbm_error *error) {
    section_reader *work = user;
    const wbm_section_desc *desc = work->desc;
    wbm_section_data *data = work->data;
    data->name = wbm_arena_text(&data->arena, desc->name);
    data->role = wbm_arena_text(&data->arena, desc->role);
    data->is_parking = strcmp(data->role, "parking") == 0;
    data->is_kerb = strcmp(data->role, "kerb") == 0 || strcmp(data->role, "pavement") == 0;
    data->is_verge = strcmp(data->role, "verge") == 0;
    data->hash = wbm_hash_text(0, data->role);
    data->surfaces = WBM_ARENA_NEW(&data->arena, wbm_section_line, desc->surface_count);
    data->shapes = WBM_ARENA_NEW(&data->arena, wbm_section_line, desc->shape_count);
    data->markings = WBM_ARENA_NEW(&data->arena, wbm_marking, desc->marking_count);
    data->repeats = WBM_ARENA_NEW(&data->arena, wbm_repeat, desc->repeat_count + desc->shape_count);
    data->lanes = WBM_ARENA_NEW(&data->arena, wbm_section_lane, desc->lane_count);
    WBM_TRY(read_each(work, "surfaces", desc->surface_count, read_surface, error));
    data->width = work->ground_end.u;
    data->rise = work->ground_end.h;
    WBM_TRY(read_each(work, "shapes", desc->shape_count, read_shape, error));
    WBM_TRY(read_each(work, "markings", desc->marking_count, read_marking, error));
    WBM_TRY(read_each(work, "repeats", desc->repeat_count, read_repeat, error));
    for (size_t i = 0; i < desc->shape_count; i++)
        WBM_TRY(wbm_within(read_terminal(work, i, error), error, "shapes", i));
    WBM_TRY(read_each(work, "lanes", desc->lane_count, read_lane, error));
    return read_ends(work, error);
}

static void destroy_section(void *object) {
    wbm_section_data *data = object;
    wbm_registry *registry = data->registry;
    for (size_t i = 0; i < data->surface_count; i++) wbm_resource_release(registry, data->surfaces[i].material.id);
    for (size_t i = 0; i < data->shape_count; i++) wbm_resource_release(registry, data->shapes[i].material.id);
    for (size_t i = 0; i < data->marking_count; i++) wbm_resource_release(registry, data->markings[i].material.id);
    for (size_t i = 0; i < data->repeat_count + data->terminal_count; i++) {
        const wbm_repeat *repeat = &data->repeats[i];
        for (size_t k = 0; k < repeat->model_count; k++) wbm_resource_release(registry, repeat->models[k].id);
    }
    wbm_arena_free(&data->arena);
    wbm_free(wbm_registry_allocator(registry), data);
    wbm_registry_release(registry);
}

wbm_status wbm_section_create(wbm_registry *registry, const wbm_section_desc *desc, wbm_section **section,
                              wbm_error *error) {
    WBM_TRY(check_lists(desc, error));
    wbm_section_data *data = WBM_NEW(wbm_registry_allocator(registry), wbm_section_data);
    if (!data) return wbm_fail_memory(error);
    wbm_counted_init(&data->counted, destroy_section);
    data->registry = wbm_registry_retain(registry);
    data->arena.allocator = wbm_registry_allocator(registry);
    data->views[0] = (wbm_section){data, false};
    data->views[1] = (wbm_section){data, true};
    const wbm_status status = wbm_arena_run(&data->arena, read_section, &(section_reader){desc, data}, error);
    if (status == WBM_OK) {
        *section = &data->views[0];
    } else {
        wbm_drop(data);
    }
    return status;
}

wbm_section *wbm_section_retain(wbm_section *section) {
    if (section) wbm_hold(section->data);
    return section;
}

void wbm_section_release(wbm_section *section) { wbm_drop(section ? section->data : NULL); }
wbm_section *wbm_section_mirror(wbm_section *section) { return &section->data->views[!section->mirrored]; }
double wbm_section_width(const wbm_section *section) { return section->data->width; }
double wbm_section_rise(const wbm_section *section) {
    return section->mirrored ? 0 - section->data->rise : section->data->rise;
}
const char *wbm_section_name(const wbm_section *section) { return section->data->name; }
uint64_t wbm_section_hash(const wbm_section *section) { return wbm_hash_u64(section->data->hash, section->mirrored); }

const wbm_section_lane *wbm_section_lane_at(const wbm_section *section, double u) {
    if (u < WBM_OFF_LANES / 2) return NULL;
    /* A query's `u` comes from floats, and may overshoot the edge of a lane that ends with its section. */
    u = wbm_clamp(u, 0, section->data->width);
    for (size_t i = 0; i < section->data->lane_count; i++) {
        const wbm_section_lane *lane = &section->data->lanes[i];
        if (u >= lane->desc.from && u <= lane->desc.to) return lane;
    }
    return NULL;
}
