/* Lays georeferenced files on a world's ground, as one field.
 *
 * No height is resampled. Each sheet becomes an ordinary grid of samples, in about the right place, under a warp that
 * takes each position of the world to where the sheet really has it. That offset is smooth, so it is projected exactly
 * at a coarse lattice of control points and interpolated between them.
 *
 * A later sheet takes over, within one of its cells, wherever it has data. Beyond them all the nearest one holds its
 * edge. Both follow from one rule on each sheet's signed distance to its data. */
#include "io/heightmap/mosaic.h"

#include "base/arena.h"
#include "base/maths/maths.h"
#include "base/maths/vector.h"

/* Metres between control points. The offset bends by about 1 / (the Earth's radius), which leaves a few millimetres. */
#define CONTROL_STEP 500.0
/* A sheet that needs more control points across is so wide that its own cells hide the error. */
enum { MIN_CONTROL_STEPS = 8, MAX_CONTROL_STEPS = 256 };
/* A sheet's area is that of so many steps across it, and a margin for the bulge between them. */
enum { OUTLINE_STEPS = 32 };
#define OUTLINE_MARGIN 0.01

typedef struct reprojection {
    wbm_height_mosaic mosaic;
    wbm_arena arena;
    wbm_georeference georeference;
    WBM_ARRAY(wbm_field *) fields; /* All that were made on the way. */
    wbm_field *height, *distance;  /* Of the sheets so far. */
    wbm_status status;             /* Once it is a failure, no more fields are made. */
    wbm_error *error;
} reprojection;

/* A sheet as a grid on the ground, and the warp that corrects that. */
typedef struct placement {
    wbm_xz origin, cell;
    wbm_field *dx, *dz;
} placement;

static wbm_xz index_at(const reprojection *work, const wbm_sample_lattice *lattice, wbm_xz position) {
    const wbm_map_projection *world = work->mosaic.projection;
    wbm_xz projected = wbm_project(&lattice->projection, wbm_unproject(world, position));
    const double period = wbm_lattice_period(lattice);
    if (period > 0)
        projected.x += period * round((wbm_project(&lattice->projection, world->origin).x - projected.x) / period);
    return wbm_lattice_index(lattice, projected);
}

static wbm_status find_area(const reprojection *work, const wbm_height_sheet *sheet, wbm_area *area) {
    const wbm_map_projection *world = work->mosaic.projection;
    const double reach = WBM_MAX_HEIGHTMAP_REACH;
    *area = (wbm_area){INFINITY, INFINITY, -INFINITY, -INFINITY};
    wbm_coordinates middle = {0};
    for (int j = 0; j <= OUTLINE_STEPS; j++) {
        for (int i = 0; i <= OUTLINE_STEPS; i++) {
            const wbm_coordinates place =
                wbm_unproject(&sheet->lattice.projection,
                              wbm_lattice_position(&sheet->lattice, (double)sheet->columns * i / OUTLINE_STEPS - 0.5,
                                                   (double)sheet->rows * j / OUTLINE_STEPS - 0.5));
            const wbm_xz at = wbm_project(world, place);
            *area = wbm_area_union(*area, wbm_area_between(at, at));
            if (2 * i == OUTLINE_STEPS && i == j) middle = place;
        }
    }
    *area = wbm_area_overlap(*area, wbm_area_around((wbm_xz){0}, reach));
    if (area->x0 < area->x1 && area->z0 < area->z1) return WBM_OK;
    return wbm_fail(
        work->error, WBM_ERROR_LIMIT, "file",
        "\"%s\" lies at latitude %.2f, longitude %.2f, past the limit of %.0f km from the world's origin at "
        "latitude %.2f, longitude %.2f",
        sheet->path, middle.latitude, middle.longitude, reach / 1000, world->origin.latitude, world->origin.longitude);
}

/* Where the next field goes. NULL after a failure. */
static wbm_field **next_field(reprojection *work) {
    if (work->status != WBM_OK) return NULL;
    WBM_APPEND(&work->arena, &work->fields, NULL);
    return &work->fields.items[work->fields.count - 1];
}

static wbm_registry *registry_of(const reprojection *work) { return wbm_context_registry(work->mosaic.context); }

static wbm_field *make_samples(reprojection *work, wbm_samples_desc desc) {
    wbm_field **field = next_field(work);
    desc.georeference = &work->georeference;
    if (field) work->status = wbm_field_samples(registry_of(work), &desc, field, work->error);
    return field ? *field : NULL;
}

static wbm_field *apply(reprojection *work, wbm_field_op op, const wbm_operand operands[3]) {
    wbm_field **field = next_field(work);
    if (field) work->status = wbm_field_apply(registry_of(work), op, operands, field, work->error);
    return field ? *field : NULL;
}

#define APPLY(work, op, ...) apply(work, op, (const wbm_operand[3]){__VA_ARGS__})

/* The grid is right, and has the right scale, where it is nearest the origin. So the offsets are least there, and as
 * floats most exact. */
static placement place_sheet(reprojection *work, const wbm_height_sheet *sheet, wbm_area area) {
    const wbm_xz anchor = {wbm_clamp(0, area.x0, area.x1), wbm_clamp(0, area.z0, area.z1)};
    const wbm_xz here = index_at(work, &sheet->lattice, anchor);
    const wbm_xz east = wbm_xz_sub(index_at(work, &sheet->lattice, (wbm_xz){anchor.x + 1, anchor.z}), here);
    const wbm_xz south = wbm_xz_sub(index_at(work, &sheet->lattice, (wbm_xz){anchor.x, anchor.z + 1}), here);
    placement placed = {
        .cell = {
            wbm_clamp(1 / wbm_xz_length((wbm_xz){east.x, south.x}), WBM_MIN_FIELD_LENGTH, WBM_MAX_HEIGHTMAP_REACH),
            wbm_clamp(1 / wbm_xz_length((wbm_xz){east.z, south.z}), WBM_MIN_FIELD_LENGTH, WBM_MAX_HEIGHTMAP_REACH)}};
    placed.origin = (wbm_xz){anchor.x - here.x * placed.cell.x, anchor.z - here.z * placed.cell.z};

    const double margin = OUTLINE_MARGIN * wbm_max(area.x1 - area.x0, area.z1 - area.z0) + WBM_MIN_FIELD_LENGTH;
    const wbm_xz corner = {area.x0 - margin, area.z0 - margin};
    const wbm_xz size = {area.x1 - area.x0 + 2 * margin, area.z1 - area.z0 + 2 * margin};
    const double steps = wbm_clamp(ceil(wbm_max(size.x, size.z) / CONTROL_STEP), MIN_CONTROL_STEPS, MAX_CONTROL_STEPS);
    const size_t side = (size_t)steps + 1;
    float *dx = WBM_ARENA_NEW(&work->arena, float, side *side), *dz = WBM_ARENA_NEW(&work->arena, float, side *side);
    for (size_t j = 0; j < side; j++) {
        for (size_t i = 0; i < side; i++) {
            const wbm_xz at = {corner.x + size.x * (double)i / steps, corner.z + size.z * (double)j / steps};
            const wbm_xz index = index_at(work, &sheet->lattice, at);
            dx[j * side + i] = (float)(placed.origin.x + index.x * placed.cell.x - at.x);
            dz[j * side + i] = (float)(placed.origin.z + index.z * placed.cell.z - at.z);
        }
    }
    placed.dx = make_samples(work, (wbm_samples_desc){dx, side, side, corner, size});
    placed.dz = make_samples(work, (wbm_samples_desc){dz, side, side, corner, size});
    return placed;
}

static wbm_samples_desc grid_of(const wbm_height_sheet *sheet, const placement *placed) {
    return (wbm_samples_desc){
        sheet->values,
        sheet->columns,
        sheet->rows,
        placed->origin,
        {(double)(sheet->columns - 1) * placed->cell.x, (double)(sheet->rows - 1) * placed->cell.z}};
}

/* Negative within the sheet's cells that have data. It overwrites the sheet's values. */
static wbm_field *make_distance(reprojection *work, const wbm_height_sheet *sheet, const placement *placed,
                                double blend) {
    const wbm_samples_desc grid = grid_of(sheet, placed);
    const wbm_xz low = wbm_xz_sub(grid.origin, wbm_xz_scale(placed->cell, 0.5));
    const wbm_xz high = wbm_xz_add(wbm_xz_add(low, grid.size), placed->cell);
    const wbm_xz outline[] = {low, {high.x, low.z}, high, {low.x, high.z}};
    wbm_field **made = next_field(work);
    if (!made) return NULL;
    work->status = wbm_field_distance(registry_of(work), &(wbm_distance_desc){outline, 4, true}, made, work->error);
    wbm_field *distance = *made;
    bool has_voids = false;
    for (size_t i = 0; i < sheet->columns * sheet->rows; i++) {
        has_voids |= isnan(sheet->values[i]);
        sheet->values[i] = (float)(isnan(sheet->values[i]) ? blend / 2 : -blend / 2);
    }
    return has_voids ? APPLY(work, WBM_FIELD_MAX, {distance}, {make_samples(work, grid)}) : distance;
}

static void add_sheet(reprojection *work, const wbm_height_sheet *sheet, wbm_area area) {
    const placement placed = place_sheet(work, sheet, area);
    const double blend = wbm_min(placed.cell.x, placed.cell.z);
    work->georeference.cell = wbm_max(placed.cell.x, placed.cell.z);
    wbm_field *height =
        APPLY(work, WBM_FIELD_WARP, {make_samples(work, grid_of(sheet, &placed))}, {placed.dx}, {placed.dz});
    wbm_field *distance = NULL;
    if (work->mosaic.sheets.count > 1)
        distance = APPLY(work, WBM_FIELD_WARP, {make_distance(work, sheet, &placed, blend)}, {placed.dx}, {placed.dz});
    if (work->height) {
        wbm_field *level = APPLY(work, WBM_FIELD_MAX, {work->distance}, {NULL, 0});
        wbm_field *share = APPLY(work, WBM_FIELD_BELOW, {distance}, {level}, {NULL, blend});
        height = APPLY(work, WBM_FIELD_MIX, {work->height}, {height}, {share});
        distance = APPLY(work, WBM_FIELD_MIN, {work->distance}, {distance});
    }
    work->height = height;
    work->distance = distance;
}

static wbm_status make_field(void *user, wbm_error *error) {
    (void)error;
    reprojection *work = user;
    const size_t count = work->mosaic.sheets.count;
    wbm_area *areas = WBM_ARENA_NEW(&work->arena, wbm_area, count), *all = &work->georeference.area;
    for (size_t i = 0; i < count; i++) {
        WBM_TRY(find_area(work, &work->mosaic.sheets.items[i], &areas[i]));
        *all = i ? wbm_area_union(*all, areas[i]) : areas[i];
    }
    for (size_t i = 0; i < count; i++) add_sheet(work, &work->mosaic.sheets.items[i], areas[i]);
    return work->status;
}

static wbm_status gather(wbm_height_mosaic *mosaic, const char *const *paths, size_t count, wbm_error *error) {
    WBM_TRY(wbm_check_list((const void *)paths, count, WBM_MAX_HEIGHTMAP_FILES, "file", error));
    if (!count) return wbm_fail(error, WBM_ERROR_INVALID, "file", "is an empty list");
    for (size_t i = 0; i < count; i++) {
        const wbm_heightmap_desc desc = {paths[i]};
        WBM_TRY(wbm_heights_read(mosaic->context, &desc, true, wbm_height_mosaic_add, mosaic, error));
    }
    if (mosaic->sheets.count) return wbm_height_mosaic_join(mosaic, error);
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "every sample of \"%s\"%s is a void", paths[0],
                    count > 1 ? " and of the other files" : "");
}

wbm_status wbm_heightmap_load_projected(wbm_context *context, const wbm_map_projection *projection,
                                        const char *const *paths, size_t count, wbm_field **field, wbm_error *error) {
    reprojection work = {{context, projection},
                         {wbm_context_allocator(context)},
                         {*projection, .east = {1, 0}, .south = {0, 1}},
                         .error = error};
    wbm_status status = gather(&work.mosaic, paths, count, error);
    if (status == WBM_OK) status = wbm_arena_run(&work.arena, make_field, &work, error);
    if (status == WBM_OK) *field = wbm_field_retain(work.height);
    for (size_t i = 0; i < work.fields.count; i++) wbm_field_release(work.fields.items[i]);
    wbm_arena_free(&work.arena);
    wbm_height_mosaic_free(&work.mosaic);
    return status;
}
