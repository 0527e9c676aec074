/* Gathers georeferenced files, turns each the usual way up, and joins those that are tiles of one grid. */
#include "io/heightmap/mosaic.h"

#include "base/assert.h"
#include "base/maths/earth.h"
#include "base/maths/vector.h"

#include <string.h>

/* Cells by which two files may miss one lattice, as headers round their numbers. */
#define LATTICE_TOLERANCE 0.01
/* Tiles are joined only if that takes at most so many times their own samples. */
#define MAX_SPARSENESS 4

double wbm_lattice_period(const wbm_sample_lattice *lattice) {
    const wbm_map_projection_kind kind = lattice->projection.kind;
    return kind == WBM_PROJECTION_DEGREES        ? 360
           : kind == WBM_PROJECTION_WEB_MERCATOR ? 2 * WBM_PI * WBM_EARTH_RADIUS
                                                 : 0;
}

wbm_xz wbm_lattice_index(const wbm_sample_lattice *lattice, wbm_xz position) {
    const wbm_xz offset = wbm_xz_sub(position, lattice->origin);
    const double area = wbm_xz_cross(lattice->east, lattice->south);
    return (wbm_xz){wbm_xz_cross(offset, lattice->south) / area, wbm_xz_cross(lattice->east, offset) / area};
}

static void reverse(float *values, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        const float first = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = first;
    }
}

static void turn_round(wbm_sample_lattice *lattice, wbm_xz *step, size_t count) {
    lattice->origin = wbm_lattice_position(lattice, step == &lattice->east ? (double)(count - 1) : 0,
                                           step == &lattice->south ? (double)(count - 1) : 0);
    *step = wbm_xz_scale(*step, -1);
}

/* Reversing all the samples turns the sheet both ways at once. */
static void turn_upright(wbm_height_sheet *sheet) {
    wbm_sample_lattice *lattice = &sheet->lattice;
    if (lattice->south.z < 0) {
        reverse(sheet->values, sheet->columns * sheet->rows);
        turn_round(lattice, &lattice->south, sheet->rows);
        turn_round(lattice, &lattice->east, sheet->columns);
    }
    if (lattice->east.x >= 0) return;
    for (size_t j = 0; j < sheet->rows; j++) reverse(sheet->values + j * sheet->columns, sheet->columns);
    turn_round(lattice, &lattice->east, sheet->columns);
}

/* Moves a sheet by whole turns to the origin's side of the antimeridian. One that goes all the way round is rotated
 * instead, so that its seam lies opposite the origin. */
static void bring_near(wbm_height_sheet *sheet, wbm_coordinates origin) {
    wbm_sample_lattice *lattice = &sheet->lattice;
    const double period = wbm_lattice_period(lattice), step = lattice->east.x;
    if (period == 0) return;
    const double home = wbm_project(&lattice->projection, origin).x;
    const double middle = lattice->origin.x + step * (double)(sheet->columns - 1) / 2;
    const double turns = round((home - middle) / period), round_trip = step > 0 ? round(period / step) : 0;
    lattice->origin.x += turns * period;
    if (round_trip < 1 || round_trip > (double)sheet->columns || lattice->east.z != 0 ||
        fabs(round_trip - period / step) > LATTICE_TOLERANCE)
        return;
    const double shift = round((home - middle - turns * period) / step);
    const size_t count = (size_t)round_trip, first = (size_t)(shift < 0 ? shift + round_trip : shift) % count;
    for (float *row = sheet->values; row < sheet->values + sheet->columns * sheet->rows; row += sheet->columns) {
        reverse(row, first);
        reverse(row + first, count - first);
        reverse(row, count);
        for (size_t i = count; i < sheet->columns; i++) row[i] = row[i - count];
    }
    lattice->origin.x += shift * step;
}

wbm_status wbm_height_mosaic_add(void *user, wbm_height_file *map, wbm_error *error) {
    wbm_height_mosaic *mosaic = user;
    WBM_ASSERT(map->lattice.is_known);
    mosaic->sample_count += map->columns * map->rows;
    if (mosaic->sample_count > WBM_MAX_FIELD_SAMPLES || mosaic->sheets.count == WBM_MAX_HEIGHTMAP_FILES) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "",
                        "\"%s\" brings the heightmap to %zu files and %zu samples; the limits are %d and %d",
                        map->desc->path, mosaic->sheets.count + 1, mosaic->sample_count, WBM_MAX_HEIGHTMAP_FILES,
                        WBM_MAX_FIELD_SAMPLES);
    }
    wbm_height_sheet sheet = {map->desc->path, map->values, map->columns, map->rows, map->lattice};
    size_t voids = 0;
    while (voids < sheet.columns * sheet.rows && isnan(sheet.values[voids])) voids++;
    if (voids == sheet.columns * sheet.rows) return WBM_OK;
    turn_upright(&sheet);
    bring_near(&sheet, mosaic->projection->origin);
    if (!WBM_PUSH(wbm_context_allocator(mosaic->context), &mosaic->sheets, sheet)) return wbm_fail_memory(error);
    map->values = NULL;
    return WBM_OK;
}

static bool is_same_projection(const wbm_map_projection *a, const wbm_map_projection *b) {
    return a->kind == b->kind && a->origin.longitude == b->origin.longitude && a->false_northing == b->false_northing;
}

/* Whether the sheet's samples are among the lattice's. Gives their columns (x) and rows (z) there. */
static bool find_on(const wbm_sample_lattice *lattice, const wbm_height_sheet *sheet, wbm_area *span) {
    const wbm_xz first = wbm_lattice_index(lattice, sheet->lattice.origin);
    *span = (wbm_area){round(first.x), round(first.z), round(first.x) + (double)(sheet->columns - 1),
                       round(first.z) + (double)(sheet->rows - 1)};
    bool is_on = is_same_projection(&lattice->projection, &sheet->lattice.projection);
    for (int corner = 0; corner < 3 && is_on; corner++) {
        const wbm_xz own = {corner == 1 ? (double)sheet->columns : 0, corner == 2 ? (double)sheet->rows : 0};
        const wbm_xz index = wbm_lattice_index(lattice, wbm_lattice_position(&sheet->lattice, own.x, own.z));
        is_on = wbm_xz_distance(index, (wbm_xz){span->x0 + own.x, span->z0 + own.z}) <= LATTICE_TOLERANCE;
    }
    return is_on;
}

static void paste(const wbm_height_sheet *tile, wbm_height_sheet *whole, size_t column, size_t row) {
    WBM_ASSERT(column + tile->columns <= whole->columns && row + tile->rows <= whole->rows);
    for (size_t j = 0; j < tile->rows; j++) {
        const float *from = tile->values + j * tile->columns;
        float *to = whole->values + (row + j) * whole->columns + column;
        for (size_t i = 0; i < tile->columns; i++) to[i] = isnan(from[i]) ? to[i] : from[i];
    }
}

/* Joins the sheets from `first` on that lie on its lattice. `*count` is how many that was. */
static wbm_status join_run(const wbm_height_mosaic *mosaic, wbm_height_sheet *first, size_t *count, wbm_error *error) {
    const wbm_height_sheet *end = mosaic->sheets.items + mosaic->sheets.count;
    wbm_area all = {0}, joined = {0}, span;
    double samples = 0;
    *count = 1;
    for (size_t i = 0; first + i < end && find_on(&first->lattice, first + i, &span); i++) {
        all = wbm_area_union(all, span);
        samples += (double)(first[i].columns * first[i].rows);
        const double size = (all.x1 - all.x0 + 1) * (all.z1 - all.z0 + 1);
        if (size > wbm_min(MAX_SPARSENESS * samples, WBM_MAX_FIELD_SAMPLES)) continue;
        joined = all;
        *count = i + 1;
    }
    if (*count == 1) return WBM_OK;

    const wbm_allocator *allocator = wbm_context_allocator(mosaic->context);
    wbm_height_sheet whole = {first->path, NULL, (size_t)(joined.x1 - joined.x0) + 1,
                              (size_t)(joined.z1 - joined.z0) + 1, first->lattice};
    whole.values = wbm_alloc(allocator, whole.columns * whole.rows, sizeof(float));
    if (!whole.values) return wbm_fail_memory(error);
    for (size_t i = 0; i < whole.columns * whole.rows; i++) whole.values[i] = NAN;
    for (wbm_height_sheet *tile = first; tile < first + *count; tile++) {
        find_on(&first->lattice, tile, &span);
        paste(tile, &whole, (size_t)(span.x0 - joined.x0), (size_t)(span.z0 - joined.z0));
        wbm_free(allocator, tile->values);
    }
    whole.lattice.origin = wbm_lattice_position(&first->lattice, joined.x0, joined.z0);
    *first = whole;
    return WBM_OK;
}

wbm_status wbm_height_mosaic_join(wbm_height_mosaic *mosaic, wbm_error *error) {
    for (size_t i = 0, count = 0; i < mosaic->sheets.count; i++) {
        wbm_height_sheet *first = &mosaic->sheets.items[i];
        WBM_TRY(join_run(mosaic, first, &count, error));
        mosaic->sheets.count -= count - 1;
        memmove(first + 1, first + count, (mosaic->sheets.count - i - 1) * sizeof *first);
    }
    return WBM_OK;
}

void wbm_height_mosaic_free(wbm_height_mosaic *mosaic) {
    const wbm_allocator *allocator = wbm_context_allocator(mosaic->context);
    for (size_t i = 0; i < mosaic->sheets.count; i++) wbm_free(allocator, mosaic->sheets.items[i].values);
    WBM_ARRAY_FREE(allocator, &mosaic->sheets);
}
