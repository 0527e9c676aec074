/* Runs a field's program over a lattice or a list of places.
 *
 * It is a vectorised interpreter: each step fills a whole register, a plane with a value for every sample of a
 * batch, so the cost of choosing a kernel is paid once for thousands of samples. Batches are sized so that the
 * registers stay in the CPU's cache. No step mixes samples, so the size of a batch never changes a value. */
#include "field/run.h"

#include "base/assert.h"
#include "base/maths/maths.h"
#include "field/program.h"
#include "field/regions.h"
#include "registry/context.h"

#include <float.h>
#include <string.h>

/* Samples. A grid's noise pays once per column and once per row of a batch, so a grid's batches are the larger. */
#define GRID_BATCH 16384
#define SCATTERED_BATCH 1024
#define MAX_SCRATCH_BYTES ((size_t)4 << 20) /* A program with many registers gets smaller batches. */
#define SMALL_SCRATCH_BYTES 2048            /* Enough for most point queries, which then allocate nothing. */
#define CACHE_LINE 64
#define PAGE_BYTES 4096
#define MAX_BATCH_PAGES 64 /* A wide grid has a page to each row, and a CPU keeps only so many at hand, in its TLB. */

typedef struct runner {
    const wbm_field_program *program;
    const wbm_field_request *request;
    wbm_simd simd;
    size_t lanes;
    char *registers;
    size_t register_bytes;
    double *x, *z; /* The batch's own places. */
    wbm_field_batch batch;
    size_t first_column, first_row;
} runner;

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static void *register_at(const runner *r, int32_t reg) { return r->registers + (size_t)reg * r->register_bytes; }

/* Spare lanes repeat real ones, so that they never fault and never ask for blocks of their own. */
static void pad_rows(float *plane, const wbm_field_places *places) {
    for (size_t j = 0; j < places->rows; j++, plane += places->stride) {
        for (size_t i = places->columns; i < places->stride; i++) plane[i] = plane[i - 1];
    }
}

static void load_coordinate(const wbm_field_places *places, int axis, double *out) {
    for (size_t j = 0; j < places->rows; j++, out += places->stride) {
        if (axis == WBM_FIELD_X || !places->on_grid) {
            memcpy(out, axis == WBM_FIELD_X ? places->x : places->z, places->stride * sizeof *out);
            continue;
        }
        const double z = places->z[j];
        for (size_t i = 0; i < places->stride; i += 4) out[i] = out[i + 1] = out[i + 2] = out[i + 3] = z;
    }
}

static wbm_status load_input(const runner *r, int input, float *out, wbm_error *error) {
    const wbm_sampling *sampling = r->batch.sampling;
    const wbm_field_places *places = &r->batch.places;
    const float *plane = input == WBM_FIELD_HEIGHT  ? sampling->height
                         : input == WBM_FIELD_SLOPE ? sampling->slope
                                                    : sampling->road_distance;
    if (!plane) return wbm_fail(error, WBM_ERROR_INVALID, "", "the field reads the terrain, which is not known here");
    for (size_t j = 0; j < places->rows; j++) {
        const float *row = plane + (r->first_row + j) * r->request->stride + r->first_column;
        memcpy(out + j * places->stride, row, places->columns * sizeof *out);
    }
    pad_rows(out, places);
    return WBM_OK;
}

static void run_noise(const wbm_noise *noise, const wbm_field_places *places, wbm_simd simd, wbm_noise_target target) {
    WBM_ASSERT(!places->on_grid || wbm_noise_has_grid_path(noise));
    if (!places->on_grid)
        WBM_PICK_KERNEL(wbm_noise_fill, simd)(noise, places, &target);
    else if (noise->kind == WBM_NOISE_SIMPLEX)
        WBM_PICK_KERNEL(wbm_simplex_fill_grid, simd)(noise, places, &target);
    else
        WBM_PICK_KERNEL(wbm_perlin_fill_grid, simd)(noise, places, &target);
}

static wbm_status run_positional(const runner *r, const wbm_field_step *step, void *out, wbm_error *error) {
    wbm_field_batch batch = r->batch;
    if (!step->unwarped) {
        batch.places.on_grid = false;
        batch.places.x = register_at(r, step->arguments[0].reg);
        batch.places.z = register_at(r, step->arguments[1].reg);
    }
    switch (step->op) {
    case WBM_OP_NOISE:
        run_noise(&step->node->noise, &batch.places, r->simd, (wbm_noise_target){out, batch.places.stride, out});
        return WBM_OK;
    case WBM_OP_DISTANCE:
        WBM_PICK_KERNEL(wbm_distance_fill, r->simd)(&step->node->outline, &batch.places, out);
        return WBM_OK;
    case WBM_OP_REGIONS: wbm_regions_fill(step->node->regions, &batch.places, out); return WBM_OK;
    case WBM_OP_SAMPLES: wbm_samples_fill(&step->node->samples, &batch, out); break;
    case WBM_OP_BLUR: WBM_TRY(wbm_blur_run(step->node, &batch, out, error)); break;
    default: WBM_TRY(wbm_erosion_run(step->node, &batch, out, error));
    }
    pad_rows(out, &batch.places);
    return WBM_OK;
}

static void run_arithmetic(const runner *r, const wbm_field_step *step, void *out) {
    union {
        float floats[WBM_MAX_LANES];
        double doubles[WBM_MAX_LANES / 2];
    } constants[WBM_MAX_OPERANDS];
    wbm_kernel_operand sources[WBM_MAX_OPERANDS];
    for (size_t k = 0; k < WBM_MAX_OPERANDS; k++) {
        const wbm_field_argument argument = step->arguments[k];
        if (argument.reg != WBM_NO_REGISTER) {
            sources[k] = (wbm_kernel_operand){register_at(r, argument.reg), SIZE_MAX};
            continue;
        }
        sources[k] = (wbm_kernel_operand){&constants[k], 0};
        if (step->wide || step->op == WBM_OP_NARROW) {
            for (size_t i = 0; i < WBM_MAX_LANES / 2; i++) constants[k].doubles[i] = argument.constant;
        } else {
            for (size_t i = 0; i < WBM_MAX_LANES; i++) constants[k].floats[i] = (float)argument.constant;
        }
    }
    wbm_arithmetic_kernel *kernel =
        step->wide ? WBM_PICK_KERNEL(wbm_arithmetic_doubles, r->simd) : WBM_PICK_KERNEL(wbm_arithmetic_floats, r->simd);
    kernel(step->op, step->node, sources, r->batch.places.stride * r->batch.places.rows, out);
}

static void note_fault(wbm_field_faults *faults, wbm_xz at) {
    const wbm_xz first = faults->position;
    if (faults->count++ == 0 || at.z < first.z || (at.z == first.z && at.x < first.x)) faults->position = at;
}

/* With no limit, only gives every NaN the same bits. */
static void replace_faults(const runner *r, float *values) {
    const wbm_sampling *sampling = r->batch.sampling;
    const wbm_field_places *places = &r->batch.places;
    for (size_t j = 0; j < places->rows; j++, values += r->request->stride) {
        for (size_t i = 0; i < places->columns; i++) {
            if (sampling->limit == 0 && isnan(values[i])) values[i] = NAN;
            if (sampling->limit == 0 || fabsf(values[i]) <= sampling->limit) continue;
            values[i] = isfinite(values[i]) ? copysignf(sampling->limit, values[i]) : 0;
            if (sampling->faults) note_fault(sampling->faults, (wbm_xz){r->x[i], r->z[places->on_grid ? j : i]});
        }
    }
}

/* Noise alone is within -1 and 1, so it needs no check. With no padding, it can go straight to the request's values. */
static bool is_bare_noise(const runner *r) {
    const wbm_field_step *first = r->program->steps;
    const float limit = r->batch.sampling->limit;
    return r->program->step_count == 1 && first->op == WBM_OP_NOISE && (limit == 0 || limit >= 1) &&
           r->batch.places.columns == r->batch.places.stride;
}

static wbm_status run_batch(const runner *r, wbm_error *error) {
    float *values = r->request->values + r->first_row * r->request->stride + r->first_column;
    if (is_bare_noise(r)) {
        const wbm_noise_target target = {values, r->request->stride, register_at(r, 0)};
        run_noise(&r->program->steps->node->noise, &r->batch.places, r->simd, target);
        return wbm_check_cancelled(r->batch.sampling, error);
    }
    void *out = NULL;
    for (const wbm_field_step *step = r->program->steps; step < r->program->steps + r->program->step_count; step++) {
        WBM_TRY(wbm_check_cancelled(r->batch.sampling, error));
        out = register_at(r, step->reg);
        if (step->op <= WBM_FIELD_Z)
            load_coordinate(&r->batch.places, step->op, out);
        else if (step->op <= WBM_FIELD_ROAD_DISTANCE)
            WBM_TRY(load_input(r, step->op, out, error));
        else if (wbm_reads_position(step->op))
            WBM_TRY(run_positional(r, step, out, error));
        else
            run_arithmetic(r, step, out);
    }
    const float limit = r->batch.sampling->limit != 0 ? r->batch.sampling->limit : FLT_MAX;
    if (!WBM_PICK_KERNEL(wbm_deliver, r->simd)(out, &r->batch.places, limit, values, r->request->stride))
        replace_faults(r, values);
    return WBM_OK;
}

static double within_reach(double coordinate) { return wbm_clamp(coordinate, -WBM_FIELD_REACH, WBM_FIELD_REACH); }

static void pad_axis(double *axis, size_t count, size_t lanes) {
    for (size_t i = count, padded = wbm_pad_to_lanes(count, lanes); i < padded; i++) axis[i] = axis[count - 1];
}

static void lay_out_axis(double origin, double cell, int64_t first, size_t count, size_t lanes, double *out) {
    for (size_t i = 0; i < count; i++) out[i] = within_reach(origin + (double)(first + (int64_t)i) * cell);
    pad_axis(out, count, lanes);
}

/* A kernel takes the whole vectors of a list, unless one of them is out of reach. */
static wbm_status gather_positions(const runner *r, size_t count, wbm_error *error) {
    const wbm_field_request *request = r->request;
    size_t i = request->positions ? count & ~(r->lanes - 1) : 0;
    wbm_gather_kernel *gather = WBM_PICK_KERNEL(wbm_gather, r->simd);
    if (i > 0 && !gather(request->positions + r->first_column, i, WBM_SAMPLE_REACH, r->x, r->z)) i = 0;
    for (; i < count; i++) {
        const size_t k = r->first_column + i;
        const wbm_xz at = request->positions ? request->positions[k] : (wbm_xz){request->x[k], request->z[k]};
        if (request->is_strict) WBM_TRY(wbm_within(wbm_check_reach(at, "", error), error, "positions", k));
        r->x[i] = within_reach(at.x);
        r->z[i] = within_reach(at.z);
    }
    pad_axis(r->x, count, r->lanes);
    pad_axis(r->z, count, r->lanes);
    return WBM_OK;
}

static wbm_status enter_batch(runner *r, size_t columns, size_t rows, wbm_error *error) {
    const wbm_field_request *request = r->request;
    r->batch.places =
        (wbm_field_places){request->lattice != NULL, r->x, r->z, columns, rows, wbm_pad_to_lanes(columns, r->lanes)};
    if (!request->lattice) return gather_positions(r, columns, error);
    const wbm_field_lattice *whole = request->lattice;
    const int64_t column = whole->first_column + (int64_t)r->first_column,
                  row = whole->first_row + (int64_t)r->first_row;
    r->batch.lattice = (wbm_field_lattice){whole->origin, whole->cell, columns, rows, column, row};
    if (r->first_row == 0 || columns < whole->columns)
        lay_out_axis(whole->origin.x, whole->cell, column, columns, r->lanes, r->x);
    if (r->first_column == 0) lay_out_axis(whole->origin.z, whole->cell, row, rows, r->lanes, r->z);
    return WBM_OK;
}

typedef struct extent {
    size_t columns, rows;
} extent;

static wbm_status run_batches(runner *r, extent whole, extent batch, wbm_error *error) {
    for (r->first_row = 0; r->first_row < whole.rows; r->first_row += batch.rows) {
        for (r->first_column = 0; r->first_column < whole.columns; r->first_column += batch.columns) {
            WBM_TRY(enter_batch(r, least(batch.columns, whole.columns - r->first_column),
                                least(batch.rows, whole.rows - r->first_row), error));
            WBM_TRY(run_batch(r, error));
        }
    }
    return WBM_OK;
}

/* The size of the fewest equal parts, of at most `most`, that make up `whole`. */
static size_t even_part(size_t whole, size_t most) {
    const size_t parts = (whole + most - 1) / most;
    return (whole + parts - 1) / parts;
}

/* As wide as may be, in whole vectors, since long rows are the quickest to write out. */
static extent choose_batch(const runner *r, extent whole) {
    const bool on_grid = r->request->lattice != NULL;
    const size_t affordable = MAX_SCRATCH_BYTES / sizeof(double) / r->program->register_count;
    const size_t vectors = least(on_grid ? GRID_BATCH : SCATTERED_BATCH, affordable + r->lanes) / r->lanes;
    const size_t widest = on_grid ? least(vectors * r->lanes, WBM_BATCH_SIDE) : vectors * r->lanes;
    const size_t columns = wbm_pad_to_lanes(even_part(whole.columns, widest), r->lanes);
    const size_t tallest = r->request->stride * sizeof(float) > PAGE_BYTES / 2 ? MAX_BATCH_PAGES : WBM_BATCH_SIDE;
    return (extent){columns, even_part(whole.rows, least(vectors * r->lanes / columns, tallest))};
}

wbm_status wbm_field_run(const wbm_field *field, const wbm_sampling *sampling, const wbm_field_request *request,
                         wbm_error *error) {
    const wbm_context *context = sampling->context;
    const wbm_field_lattice *lattice = request->lattice;
    const extent whole = lattice ? (extent){lattice->columns, lattice->rows} : (extent){request->count, 1};
    if (whole.columns == 0 || whole.rows == 0) return WBM_OK;
    runner r = {.request = request, .simd = context->simd, .lanes = wbm_lanes_of(context->simd)};
    r.batch.sampling = sampling;
    WBM_TRY(wbm_field_program_of(field, &r.program, error));

    const extent batch = choose_batch(&r, whole);
    WBM_ASSERT(batch.columns % r.lanes == 0 && batch.rows <= WBM_BATCH_SIDE);
    const size_t z_count = lattice ? wbm_pad_to_lanes(batch.rows, r.lanes) : batch.columns;
    /* An odd number of lines apart, registers do not compete for the same few places in the cache. */
    r.register_bytes = wbm_pad_to_lanes(batch.columns * batch.rows * sizeof(double), CACHE_LINE) | CACHE_LINE;
    const size_t all_registers = r.register_bytes * r.program->register_count;
    const size_t bytes = CACHE_LINE + all_registers + (batch.columns + z_count) * sizeof(double);
    double small[SMALL_SCRATCH_BYTES / sizeof(double)];
    char *scratch = bytes <= sizeof small ? (char *)small : wbm_alloc(context->allocator, bytes, 1);
    if (!scratch) return wbm_fail_memory(error);
    r.registers = scratch + -(uintptr_t)scratch % CACHE_LINE;
    r.x = (double *)(void *)(r.registers + all_registers);
    r.z = r.x + batch.columns;
    const wbm_status status = run_batches(&r, whole, batch, error);
    if (scratch != (char *)small) wbm_free(context->allocator, scratch);
    return status;
}
