/* Making and holding fields, and the nodes that are plain arithmetic. */
#include "base/error.h"
#include "base/hash.h"
#include "field/kernels.h"
#include "registry/registry.h"
#include "wayberm/earth.h"

#include <float.h>
#include <math.h>

static void destroy(void *object) {
    wbm_field *field = object;
    wbm_registry *registry = field->registry;
    const wbm_allocator *allocator = wbm_registry_allocator(registry);
    for (size_t i = 0; i < field->operand_count; i++) wbm_drop(field->operands[i]);
    wbm_free(allocator, atomic_load(&field->program));
    wbm_free(allocator, field->data);
    wbm_free(allocator, field);
    wbm_registry_release(registry);
}

static bool reads_terrain(int op) { return op >= WBM_FIELD_HEIGHT && op <= WBM_FIELD_ROAD_DISTANCE; }

static wbm_status sum_up_operands(wbm_field *node, wbm_error *error) {
    node->hash = wbm_hash_u64(node->hash, (uint64_t)node->op);
    node->reads = reads_terrain(node->op) ? 1u << node->op : 0;
    for (size_t i = 0; i < node->operand_count; i++) {
        const wbm_field *operand = node->operands[i];
        node->hash = wbm_hash_u64(node->hash, operand->hash);
        if (!node->georeference) node->georeference = operand->georeference;
        node->reads |= operand->reads;
        node->reads_elsewhere |= operand->reads_elsewhere || (operand->reads && wbm_looks_elsewhere(node, i));
        if (operand->depth > node->depth) node->depth = operand->depth;
        if (operand->filters > node->filters) node->filters = operand->filters;
    }
    if (++node->depth > WBM_MAX_FIELD_DEPTH) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "the field is past the limit of %d operations, one inside another",
                        WBM_MAX_FIELD_DEPTH);
    }
    if ((node->op == WBM_OP_BLUR || node->op == WBM_OP_EROSION) && ++node->filters > WBM_MAX_FIELD_FILTERS) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "",
                        "the field is past the limit of %d blurs and erosions, one inside another",
                        WBM_MAX_FIELD_FILTERS);
    }
    return WBM_OK;
}

wbm_status wbm_field_from_node(wbm_registry *registry, const wbm_field *node, wbm_field **field, wbm_error *error) {
    const wbm_allocator *allocator = wbm_registry_allocator(registry);
    wbm_field *made = WBM_NEW(allocator, wbm_field);
    if (!made) {
        wbm_free(allocator, node->data);
        return wbm_fail_memory(error);
    }
    *made = *node;
    wbm_counted_init(&made->counted, destroy);
    made->registry = wbm_registry_retain(registry);
    for (size_t i = 0; i < made->operand_count; i++) wbm_hold(made->operands[i]);
    const wbm_status status = sum_up_operands(made, error);
    if (status == WBM_OK)
        *field = made;
    else
        wbm_drop(made);
    return status;
}

wbm_status wbm_field_check_positional(const wbm_field *field, const char *user, wbm_error *error) {
    if (!field) return wbm_fail(error, WBM_ERROR_INVALID, "", "%s needs a field", user);
    if (!field->reads) return WBM_OK;
    const char *input = wbm_field_reads(field, WBM_FIELD_HEIGHT)  ? "height"
                        : wbm_field_reads(field, WBM_FIELD_SLOPE) ? "slope"
                                                                  : "road_distance";
    return wbm_fail(
        error, WBM_ERROR_INVALID, "",
        "%s cannot take a field that reads \"%s\", which is known only in the \"where\" of a layer or of scatter", user,
        input);
}

wbm_status wbm_field_check_source(const wbm_field *field, const char *user, wbm_error *error) {
    if (!field) return wbm_fail(error, WBM_ERROR_INVALID, "", "%s needs a field", user);
    if (!wbm_field_reads(field, WBM_FIELD_ROAD_DISTANCE)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "",
                    "%s cannot take a field that reads \"road_distance\"; for a soft edge give above or below a blend, "
                    "and for a ragged one add noise to the distance",
                    user);
}

wbm_status wbm_field_check_length(double metres, const char *path, wbm_error *error) {
    WBM_TRY(wbm_check_positive(metres, WBM_MAX_COORDINATE, path, error));
    if (metres >= WBM_MIN_FIELD_LENGTH) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, path, "%g is below the limit of %g", metres, WBM_MIN_FIELD_LENGTH);
}

wbm_status wbm_field_check_place(wbm_xz place, const char *path, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(place.x, WBM_MAX_COORDINATE, path, error));
    return wbm_check_magnitude(place.z, WBM_MAX_COORDINATE, path, error);
}

/* Folding may give one that is not finite, which is then a fault wherever it is sampled. */
static wbm_status make_constant(wbm_registry *registry, double value, wbm_field **field, wbm_error *error) {
    value = isnan(value) ? (double)NAN : value + 0.0;
    const wbm_field node = {.op = WBM_OP_CONSTANT, .hash = wbm_hash_double(0, value), .constant = value};
    return wbm_field_from_node(registry, &node, field, error);
}

wbm_status wbm_field_constant(wbm_registry *registry, double value, wbm_field **field, wbm_error *error) {
    WBM_TRY(wbm_check_finite(value, "", error));
    return make_constant(registry, value, field, error);
}

/* Makes the node, or the constant that it comes to. */
static wbm_status fold(wbm_registry *registry, const wbm_field *node, wbm_field **field, wbm_error *error) {
    double vectors[WBM_MAX_OPERANDS][WBM_MAX_LANES] = {0}, out[WBM_MAX_LANES];
    const wbm_kernel_operand sources[WBM_MAX_OPERANDS] = {{vectors[0]}, {vectors[1]}, {vectors[2]}};
    bool constant = node->operand_count > 0;
    for (size_t i = 0; i < node->operand_count; i++) constant &= wbm_field_is_constant(node->operands[i], vectors[i]);
    if (!constant) return wbm_field_from_node(registry, node, field, error);
    wbm_arithmetic_doubles_baseline(node->op, node, sources, wbm_lanes_of(WBM_SIMD_BASELINE), out);
    wbm_free(wbm_registry_allocator(registry), node->data);
    return make_constant(registry, out[0], field, error);
}

static size_t count_operands(wbm_field_op op) {
    if (op <= WBM_FIELD_ROAD_DISTANCE) return 0;
    if (op <= WBM_FIELD_ABS) return 1;
    return op <= WBM_FIELD_MAX || op == WBM_FIELD_TERRACE ? 2 : 3;
}

/* Catches what can be told before any sample is taken. */
static wbm_status check_operands(const wbm_field *node, wbm_error *error) {
    wbm_field *const *operands = node->operands;
    double a = 0, b = 0;
    if (node->op == WBM_FIELD_WARP) return wbm_field_check_source(operands[0], "warp", error);
    if (node->op == WBM_FIELD_TERRACE && wbm_field_is_constant(operands[1], &a)) {
        return wbm_check_positive(a, WBM_MAX_COORDINATE, "step", error);
    }
    if (node->op == WBM_FIELD_CLAMP && wbm_field_is_constant(operands[1], &a) &&
        wbm_field_is_constant(operands[2], &b) && a > b) {
        return wbm_fail(error, WBM_ERROR_INVALID, "low", "%g is above high, %g", a, b);
    }
    if ((node->op == WBM_FIELD_ABOVE || node->op == WBM_FIELD_BELOW) && wbm_field_is_constant(operands[2], &a) &&
        a < 0) {
        return wbm_fail(error, WBM_ERROR_INVALID, "blend", "%g is below 0", a);
    }
    return WBM_OK;
}

wbm_status wbm_field_apply(wbm_registry *registry, wbm_field_op op, const wbm_operand *operands, wbm_field **field,
                           wbm_error *error) {
    WBM_TRY(wbm_check_range(op, WBM_FIELD_X, WBM_FIELD_WARP, "op", error));
    const size_t count = count_operands(op);
    if (count && !operands) return wbm_fail(error, WBM_ERROR_INVALID, "operands", "%zu are needed", count);

    wbm_field node = {.op = (int)op, .operand_count = count};
    wbm_status status = WBM_OK;
    for (size_t i = 0; i < count && status == WBM_OK; i++) {
        node.operands[i] = wbm_field_retain(operands[i].field);
        if (node.operands[i]) continue;
        status = wbm_field_constant(registry, operands[i].number, &node.operands[i], error);
        wbm_within(status, error, "operands", i);
    }
    if (status == WBM_OK) status = check_operands(&node, error);
    if (status == WBM_OK) status = fold(registry, &node, field, error);
    for (size_t i = 0; i < count; i++) wbm_field_release(node.operands[i]);
    return status;
}

static wbm_status check_curve_point(const wbm_curve_point *points, size_t i, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(points[i].in, FLT_MAX, "", error));
    WBM_TRY(wbm_check_magnitude(points[i].out, FLT_MAX, "", error));
    if (i == 0 || points[i].in >= points[i - 1].in) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "", "the inputs must rise, but %g comes after %g", points[i].in,
                    points[i - 1].in);
}

wbm_status wbm_field_curve(wbm_field *source, const wbm_curve_point *points, size_t point_count, wbm_field **field,
                           wbm_error *error) {
    if (!source) return wbm_fail(error, WBM_ERROR_INVALID, "", "curve needs a field");
    WBM_TRY(wbm_check_list(points, point_count, WBM_MAX_CURVE_POINTS, "points", error));
    if (point_count == 0) return wbm_fail(error, WBM_ERROR_INVALID, "points", "at least 1 is needed");
    for (size_t i = 0; i < point_count; i++)
        WBM_TRY(wbm_within(check_curve_point(points, i, error), error, "points", i));

    wbm_ramp_knot *knots = wbm_alloc(wbm_registry_allocator(source->registry), point_count, sizeof *knots);
    if (!knots) return wbm_fail_memory(error);
    wbm_field node = {.op = WBM_OP_CURVE,
                      .operand_count = 1,
                      .operands = {source},
                      .data = knots,
                      .data_bytes = point_count * sizeof *knots,
                      .ramp = {knots, point_count}};
    for (size_t i = 0; i < point_count; i++) {
        const wbm_curve_point here = points[i], next = points[i + 1 < point_count ? i + 1 : i];
        const double slope = next.in > here.in ? (next.out - here.out) / (next.in - here.in) : 0;
        knots[i] = (wbm_ramp_knot){here.in, here.out, fabs(slope) <= FLT_MAX ? slope : 0};
        node.hash = wbm_hash_double(wbm_hash_double(node.hash, here.in), here.out);
    }
    return fold(source->registry, &node, field, error);
}

wbm_field *wbm_field_retain(wbm_field *field) { return wbm_hold(field); }
void wbm_field_release(wbm_field *field) { wbm_drop(field); }
uint64_t wbm_field_hash(const wbm_field *field) { return field->hash; }
const wbm_georeference *wbm_field_georeference(const wbm_field *field) { return field->georeference; }

size_t wbm_field_bytes(const wbm_field *field) { return sizeof *field + field->data_bytes; }

bool wbm_field_reads(const wbm_field *field, wbm_field_op input) {
    return reads_terrain((int)input) && (field->reads >> input & 1);
}

bool wbm_field_is_constant(const wbm_field *field, double *value) {
    if (field->op == WBM_OP_CONSTANT) *value = field->constant;
    return field->op == WBM_OP_CONSTANT;
}
