/* Binds a `where` to a terrain, by rewriting its expression graph.
 *
 * A tile knows its height and slope only at its own samples. So inside a blur, an erosion or a warp, which look
 * elsewhere, the height is replaced by the terrain's own field, and the slope by central differences of that.
 * Rewritten nodes are memoised, so shared parts stay shared. */
#include "base/containers/map.h"
#include "base/error.h"
#include "base/maths/maths.h"
#include "field/node.h"
#include "registry/registry.h"

#include <string.h>

/* The slope is read off a curve with a knot for each degree, which errs by a quarter of one at most. */
enum { SLOPE_KNOTS = 90 };

typedef struct rewriter {
    wbm_registry *registry;
    wbm_field *height, *slope; /* The slope is made when it is first needed. */
    double cell;
    wbm_map done; /* Holds a count on each field that has been made, by what it was made from. */
} rewriter;

/* Replaces `*field` with an operation on it and `other`. */
static wbm_status apply_to(const rewriter *work, wbm_field **field, wbm_field_op op, wbm_operand other,
                           wbm_error *error) {
    wbm_field *made = NULL;
    WBM_TRY(wbm_field_apply(work->registry, op, (wbm_operand[]){{*field}, other}, &made, error));
    wbm_field_release(*field);
    *field = made;
    return WBM_OK;
}

/* The square of the height's rise from one cell behind to one cell ahead. The caller releases it either way. */
static wbm_status square_rise(const rewriter *work, wbm_xz step, wbm_field **rise, wbm_error *error) {
    const wbm_operand ahead[] = {{work->height}, {.number = step.x}, {.number = step.z}};
    const wbm_operand back[] = {{work->height}, {.number = -step.x}, {.number = -step.z}};
    wbm_field *behind = NULL;
    WBM_TRY(wbm_field_apply(work->registry, WBM_FIELD_WARP, ahead, rise, error));
    WBM_TRY(wbm_field_apply(work->registry, WBM_FIELD_WARP, back, &behind, error));
    const wbm_status status = apply_to(work, rise, WBM_FIELD_SUBTRACT, (wbm_operand){behind}, error);
    wbm_field_release(behind);
    return status == WBM_OK ? apply_to(work, rise, WBM_FIELD_MULTIPLY, (wbm_operand){*rise}, error) : status;
}

static wbm_status make_slope(rewriter *work, wbm_error *error) {
    wbm_curve_point knots[SLOPE_KNOTS];
    for (int degrees = 0; degrees < SLOPE_KNOTS; degrees++) {
        const double rise = 2 * work->cell * wbm_tan(wbm_radians(degrees));
        knots[degrees] = (wbm_curve_point){rise * rise, degrees};
    }
    wbm_field *sum = NULL, *south = NULL;
    wbm_status status = square_rise(work, (wbm_xz){work->cell, 0}, &sum, error);
    if (status == WBM_OK) status = square_rise(work, (wbm_xz){0, work->cell}, &south, error);
    if (status == WBM_OK) status = apply_to(work, &sum, WBM_FIELD_ADD, (wbm_operand){south}, error);
    if (status == WBM_OK) status = wbm_field_curve(sum, knots, SLOPE_KNOTS, &work->slope, error);
    wbm_field_release(sum);
    wbm_field_release(south);
    return status;
}

/* Of the nodes that have operands, only a curve has data. */
static wbm_status copy_node(const rewriter *work, const wbm_field *field, wbm_field *const *operands, wbm_field **copy,
                            wbm_error *error) {
    wbm_field node = {.op = field->op, .hash = field->hash, .operand_count = field->operand_count};
    for (size_t i = 0; i < field->operand_count; i++) node.operands[i] = operands[i];
    if (field->op == WBM_OP_BLUR) node.radius = field->radius;
    if (field->op == WBM_OP_EROSION) node.erosion = field->erosion;
    if (field->op == WBM_OP_CURVE) {
        node.data = wbm_alloc(wbm_registry_allocator(work->registry), 1, field->data_bytes);
        if (!node.data) return wbm_fail_memory(error);
        node.data_bytes = field->data_bytes;
        node.ramp = (wbm_ramp){memcpy(node.data, field->data, field->data_bytes), field->ramp.count};
    }
    return wbm_field_from_node(work->registry, &node, copy, error);
}

/* Lends `*result`. */
static wbm_status rewrite(rewriter *work, wbm_field *field, bool elsewhere, wbm_field **result, wbm_error *error) {
    *result = field;
    if (!field->reads || (!elsewhere && !field->reads_elsewhere)) return WBM_OK;
    if (field->op == WBM_FIELD_HEIGHT || field->op == WBM_FIELD_SLOPE) {
        if (field->op == WBM_FIELD_SLOPE && !work->slope) WBM_TRY(make_slope(work, error));
        *result = field->op == WBM_FIELD_SLOPE ? work->slope : work->height;
        return WBM_OK;
    }
    const uint64_t key = (uintptr_t)field + elsewhere;
    *result = wbm_map_get(&work->done, key);
    if (*result) return WBM_OK;
    wbm_field *operands[WBM_MAX_OPERANDS] = {0};
    for (size_t i = 0; i < field->operand_count; i++)
        WBM_TRY(rewrite(work, field->operands[i], elsewhere || wbm_looks_elsewhere(field, i), &operands[i], error));
    WBM_TRY(copy_node(work, field, operands, result, error));
    if (wbm_map_put(&work->done, wbm_registry_allocator(work->registry), key, *result)) return WBM_OK;
    wbm_field_release(*result);
    return wbm_fail_memory(error);
}

wbm_status wbm_field_bind_terrain(wbm_field *where, wbm_field *height, double cell, wbm_field **field,
                                  wbm_error *error) {
    rewriter work = {where->registry, height, .cell = cell};
    wbm_field *result = NULL;
    const wbm_status status = rewrite(&work, where, false, &result, error);
    if (status == WBM_OK) *field = wbm_field_retain(result);
    for (size_t i = 0; i < work.done.capacity; i++) wbm_field_release(work.done.entries[i].value);
    wbm_map_free(&work.done, wbm_registry_allocator(work.registry));
    wbm_field_release(work.slope);
    return status;
}
