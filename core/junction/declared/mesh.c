/* Writes a declared node's patch: its sheet, what stands on its roads, their lines, and its style's paint and signs.
 *
 * The lanes of the connecting roads are one surface, whose texture lies square to the world. Any other band keeps its
 * road's texture coordinates. */
#include "junction/declared/mosaic.h"
#include "junction/fallbacks.h"
#include "junction/paint/markings.h"
#include "junction/style/furniture.h"
#include "road/sweep/sweep_state.h"

/* Metres: another road's lane must reach this far past a line to hide it. */
#define LINE_MARGIN 0.3

typedef struct emitter {
    const wbm_node_plan *plan;
    const wbm_junction_surface *surface;
    wbm_builder *builder;
    uint32_t *written; /* For each vertex, where it last went in the patch. */
    uint32_t first;    /* Of the patch's vertices with the present look. */
    wbm_uv_phase uv_mapping;
    wbm_ground_uv ground_uv;
} emitter;

static bool is_turn(const wbm_sheet_triangle *triangle) {
    return triangle->owner.band && triangle->owner.band->kind == WBM_BAND_TURN;
}

static bool is_roadway(const wbm_sheet_triangle *triangle) {
    return triangle->owner.band && wbm_band_is_lane(triangle->owner.band);
}

/* With so few materials, a search is quicker than a table. */
static void share_looks(wbm_arena *arena, const wbm_sheet *sheet) {
    WBM_ARRAY(wbm_band_step) looks = {0};
    for (wbm_sheet_triangle *own = sheet->triangles.items; own < sheet->triangles.items + sheet->triangles.count;
         own++) {
        if (!is_turn(own)) continue;
        size_t i = 0;
        while (i < looks.count && looks.items[i].band->look.slot->material_hash != own->slot->material_hash) i++;
        if (i == looks.count) WBM_APPEND(arena, &looks, own->owner);
        own->owner = looks.items[i];
        own->slot = own->owner.band->look.slot;
    }
}

/* The triangles of one look, in the order in which they were made. */
typedef struct batch {
    const wbm_sheet_triangle *first;
    uint32_t count, start;
} batch;

static bool look_alike(const wbm_sheet_triangle *a, const wbm_sheet_triangle *b) {
    return a->owner.band == b->owner.band && a->slot == b->slot;
}

/* A counting sort, with the roadway first. */
static const wbm_sheet_triangle *sorted_by_look(wbm_arena *arena, const wbm_sheet *sheet) {
    const size_t count = sheet->triangles.count;
    WBM_ARRAY(batch) batches = {0};
    uint32_t *batch_of = wbm_arena_alloc(arena, count, sizeof *batch_of), start = 0;
    for (size_t i = 0; i < count; i++) {
        const wbm_sheet_triangle *own = &sheet->triangles.items[i];
        uint32_t k = i > 0 && look_alike(own, own - 1) ? batch_of[i - 1] : 0;
        while (k < batches.count && !look_alike(batches.items[k].first, own)) k++;
        if (k == batches.count) WBM_APPEND(arena, &batches, (batch){own});
        batches.items[batch_of[i] = k].count++;
    }
    for (size_t i = 0; i < 2 * batches.count; i++) {
        batch *own = &batches.items[i < batches.count ? i : i - batches.count];
        if (is_roadway(own->first) != (i < batches.count)) continue;
        own->start = start;
        start += own->count;
    }
    wbm_sheet_triangle *sorted = wbm_arena_alloc(arena, count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) sorted[batches.items[batch_of[i]].start++] = sheet->triangles.items[i];
    return sorted;
}

static wbm_vec3 square_to(wbm_vec3 normal, wbm_xz direction) {
    const wbm_vec3 level = wbm_xz_at(direction, 0);
    return wbm_unit_or(wbm_along(level, normal, -wbm_dot(level, normal)), level);
}

static uint32_t write_ground_vertex(const emitter *job, const wbm_sheet_triangle *triangle, uint32_t vertex) {
    if (job->written[vertex] != WBM_NO_VERTEX && job->written[vertex] >= job->first) return job->written[vertex];
    const wbm_vec3 position = job->surface->vertices.items[vertex], normal = job->surface->normals[vertex];
    const wbm_xz local = wbm_xz_sub(wbm_xz_of(position), job->plan->origin);
    const double *u = triangle->owner.band->look.u;
    wbm_corner corner = {position,
                         normal,
                         square_to(normal, (wbm_xz){1, 0}),
                         {local.x, local.z},
                         .place = {-1, 0, (float)((u[0] + u[1]) / 2)}};
    if (!is_turn(triangle)) {
        const wbm_band_place at = wbm_band_locate(triangle->owner, wbm_xz_of(position));
        const wbm_ground_uv uv = job->ground_uv;
        corner.tangent = square_to(normal, wbm_xz_scale(at.right, uv.way));
        corner.uv[0] = uv.scale != 0 ? uv.origin + uv.scale * at.u : at.offset;
        corner.uv[1] = -uv.way * wbm_uv_along(job->uv_mapping, at.s);
        corner.place = (wbm_vertex_place){-1, (float)at.offset, (float)at.u};
    }
    return job->written[vertex] = wbm_builder_vertex(job->builder, &corner);
}

/* It is shaded flat, with its texture upright. */
static void write_face(const emitter *job, const wbm_sheet_triangle *triangle) {
    wbm_vec3 corners[3];
    for (int k = 0; k < 3; k++) corners[k] = job->surface->vertices.items[triangle->corners[k]];
    const wbm_vec3 normal =
        wbm_unit_or(wbm_cross(wbm_sub(corners[1], corners[0]), wbm_sub(corners[2], corners[0])), WBM_UP);
    const wbm_vec3 tangent = wbm_unit_or(wbm_cross(WBM_UP, normal), (wbm_vec3){1, 0, 0}),
                   down = wbm_cross(tangent, normal);
    const uint32_t first = (uint32_t)job->builder->vertices.count;
    for (int k = 0; k < 3; k++) {
        const wbm_vec3 local = wbm_sub(corners[k], job->builder->origin);
        wbm_builder_vertex(job->builder, &(wbm_corner){corners[k],
                                                       normal,
                                                       tangent,
                                                       {wbm_dot(local, tangent), wbm_dot(local, down)},
                                                       .place = {-1, 0, (float)WBM_OFF_LANES}});
    }
    wbm_builder_triangle(job->builder, first, first + 1, first + 2);
}

static void begin_look(emitter *job, const wbm_sheet_triangle *triangle) {
    job->first = (uint32_t)job->builder->vertices.count;
    wbm_builder_begin(job->builder, WBM_MESH_SURFACE, triangle->slot, NULL);
    const wbm_band *band = triangle->owner.band;
    if (!band) return;
    const wbm_sweep along = {.stations = &band->ribbon->slices.items->station,
                             .phasing = wbm_ribbon_phasing(band->ribbon, &job->plan->world->settings)};
    job->uv_mapping = wbm_sweep_uv_mapping(&along, band->look.slot->tile[1]);
    job->ground_uv = wbm_ground_uv_of(band->look, along.phasing.drives_on_left);
}

static wbm_junction_surface emit(const wbm_node_plan *plan, const wbm_sheet *sheet, wbm_builder *builder) {
    share_looks(plan->arena, sheet);
    const wbm_sheet_triangle *triangles = sorted_by_look(plan->arena, sheet);
    const size_t count = sheet->vertices.count;
    wbm_junction_surface surface = {{sheet->vertices.items, count, count}};
    WBM_ARENA_RESERVE(plan->arena, &surface.triangles, sheet->triangles.count);
    for (const wbm_sheet_triangle *own = triangles; own < triangles + sheet->triangles.count; own++)
        WBM_APPEND(plan->arena, &surface.triangles,
                   (wbm_surface_triangle){{own->corners[0], own->corners[1], own->corners[2]}});
    surface.normals = wbm_surface_normals(plan->arena, &surface);
    emitter job = {plan, &surface, builder, wbm_arena_alloc(plan->arena, count, sizeof(uint32_t))};
    for (size_t i = 0; i < count; i++) job.written[i] = WBM_NO_VERTEX;
    WBM_ARENA_RESERVE(plan->arena, &builder->vertices, 2 * sheet->triangles.count);
    WBM_ARENA_RESERVE(plan->arena, &builder->places, 2 * sheet->triangles.count);
    WBM_ARENA_RESERVE(plan->arena, &builder->indices, 4 * sheet->triangles.count);
    for (const wbm_sheet_triangle *own = triangles; own < triangles + sheet->triangles.count; own++) {
        if (own > triangles && is_roadway(own - 1) && !is_roadway(own)) builder->roadway_slots = builder->slots.count;
        if (own == triangles || !look_alike(own, own - 1)) begin_look(&job, own);
        if (!own->owner.band) {
            write_face(&job, own);
            continue;
        }
        uint32_t corners[3];
        for (int k = 0; k < 3; k++) corners[k] = write_ground_vertex(&job, own, own->corners[k]);
        wbm_builder_triangle(builder, corners[0], corners[1], corners[2]);
        if (is_roadway(own)) surface.index_count = builder->indices.count;
    }
    if (surface.index_count == builder->indices.count) builder->roadway_slots = builder->slots.count;
    return surface;
}

static bool is_on_other_lane(const wbm_bands *bands, const wbm_ribbon *ribbon, const wbm_slice *slice, double u) {
    const wbm_xz place = wbm_xz_of(wbm_frame_place(&slice->station.frame, (wbm_uh){u, 0}));
    const wbm_band *band = wbm_band_at(bands, place, ribbon).band;
    return band && wbm_band_is_lane(band);
}

/* Whether an offset lies on another road's lanes, and well within them. Lanes that only lie side by side do not. */
static bool is_driven_over(const wbm_bands *bands, const wbm_ribbon *ribbon, const wbm_slice *slice, double u) {
    return is_on_other_lane(bands, ribbon, slice, u - LINE_MARGIN) &&
           is_on_other_lane(bands, ribbon, slice, u + LINE_MARGIN);
}

/* Where roads cross, a connecting road's line shows only if it lies on no other lane at all. */
static bool hides_line(const void *user, const wbm_ribbon *ribbon, const wbm_slice *slice, double u) {
    const wbm_slice *slices = ribbon->slices.items;
    if (wbm_arm_end(ribbon->member) >= 0 || !ribbon->member->rules->has_box)
        return is_driven_over(user, ribbon, slice, u) && is_driven_over(user, ribbon, slice + 1, u);
    const size_t count = ribbon->slices.count;
    for (size_t i = 0; i < count; i++) {
        if (is_driven_over(user, ribbon, &slices[(i + count / 2) % count], u)) return true;
    }
    return false;
}

/* With what would stand on another road's lanes marked as absent. */
static wbm_morph standing_clear(const wbm_bands *bands, const wbm_ribbon *ribbon, const wbm_slice *first,
                                size_t count) {
    wbm_morph morph = *first->layout->zone->morph;
    for (int end = 0; end < 2; end++) morph.ends[end] = wbm_cross_section_copy(bands->plan->arena, &morph.ends[end]);
    const size_t shapes = morph.ends->shapes.count;
    for (size_t k = 0; k < shapes + morph.ends->repeats.count; k++) {
        const double u = k < shapes ? wbm_line_middle(&morph.ends->shapes.items[k].line)
                                    : morph.ends->repeats.items[k - shapes].at.u;
        bool is_in_the_way = false;
        for (size_t i = 0; i < count; i++) is_in_the_way |= is_on_other_lane(bands, ribbon, first + i, u);
        for (wbm_cross_section *end = morph.ends; is_in_the_way && end < morph.ends + 2; end++)
            *(k < shapes ? &end->shapes.items[k].absent : &end->repeats.items[k - shapes].absent) = true;
    }
    return morph;
}

static void furnish_ribbon(const wbm_bands *bands, const wbm_ribbon *ribbon, wbm_builder *builder) {
    const wbm_slice *end = ribbon->slices.items + ribbon->slices.count - 1;
    const size_t first_place = builder->places.count;
    for (const wbm_slice *first = ribbon->slices.items, *last = first; first < end; first = last) {
        const wbm_layout *layout = first->layout;
        while (last < end && last->layout == layout) last++;
        if (!layout->zone->morph->ends->shapes.count && !layout->zone->morph->ends->repeats.count) continue;
        const size_t count = (size_t)(last - first) + 1;
        const wbm_morph morph = standing_clear(bands, ribbon, first, count);
        wbm_station *stations = wbm_arena_alloc(bands->plan->arena, count, sizeof *stations);
        for (size_t i = 0; i < count; i++) stations[i] = wbm_ribbon_station(ribbon, layout, first[i].s);
        const wbm_sweep_end capped = {.capped = {0, SIZE_MAX}};
        const wbm_sweep sweep = {&morph,
                                 stations,
                                 count,
                                 {capped, capped},
                                 .phasing = wbm_ribbon_phasing(ribbon, &bands->plan->world->settings)};
        wbm_sweep_run_shapes(builder, &sweep);
        wbm_sweep_run_repeats(builder, &sweep);
    }
    for (size_t i = first_place; i < builder->places.count; i++) builder->places.items[i].s = -1;
}

/* A footway alone has no say in the height of the carriageway. */
static void leave_heights_to_cars(const wbm_node_plan *plan) {
    bool *has_cars = WBM_ARENA_NEW(plan->arena, bool, plan->ribbon_count), any = false;
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        const wbm_ribbon *ribbon = &plan->ribbons[i];
        any |= has_cars[i] = wbm_layout_has_cars(ribbon->slices.items[ribbon->slices.count / 2].layout);
    }
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        wbm_ribbon *ribbon = &plan->ribbons[i];
        if (any && !has_cars[i] && wbm_arm_end(ribbon->member) < 0) ribbon->rank = 0;
        for (wbm_slice *slice = ribbon->slices.items; slice < ribbon->slices.items + ribbon->slices.count; slice++) {
            const wbm_road_frame *frame = &slice->station.frame;
            for (size_t k = 0; !wbm_layout_has_cars(slice->layout) && k < slice->deck_count; k++)
                slice->deck[k].h = frame->centre.y + slice->deck[k].u * frame->right.y / frame->up.y;
        }
    }
}

void wbm_declared_mesh(const wbm_node_plan *plan, wbm_builder *builder) {
    leave_heights_to_cars(plan);
    const wbm_bands bands = wbm_bands_lay(plan);
    wbm_mosaic mosaic;
    if (!wbm_mosaic_lay(&bands, &mosaic)) {
        WBM_APPEND(builder->arena, &builder->notes, (wbm_patch_note){WBM_FALLBACK_NO_GROUND, plan->node->position});
        return;
    }
    const wbm_sheet sheet = wbm_sheet_raise(&mosaic, builder);
    if (!sheet.triangles.count) return;
    const wbm_junction_surface surface = emit(plan, &sheet, builder);
    for (size_t i = 0; i < plan->ribbon_count; i++) furnish_ribbon(&bands, &plan->ribbons[i], builder);
    wbm_junction_ground ground = wbm_junction_ground_of(plan, &surface, builder);
    ground.hides_line = hides_line;
    ground.user = &bands;
    wbm_junction_paint(&ground);
    wbm_junction_furnish(&ground);
}
