/* Compiles a field's expression graph into a list of steps for a register machine.
 *
 * Common subexpressions are found by value numbering: a step's key is a hash of its operation and of its arguments'
 * keys, so equal parts under equal warps become one step. The deepest operand is compiled first, as in Sethi and
 * Ullman's method, and a linear scan then gives each step the register of a value that is dead. So a long expression
 * needs few registers, and a batch stays in the CPU's cache. */
#include "field/program.h"

#include "base/arena.h"
#include "base/assert.h"
#include "base/containers/map.h"
#include "base/error.h"
#include "base/hash.h"
#include "field/kernels.h"
#include "registry/registry.h"

/* What a part of the field comes to: a step's result, or a constant. Until registers are given out, `reg` is a step. */
typedef struct value {
    wbm_field_argument argument;
    uint64_t key;
    bool wide;
} value;

/* The position at which a part is evaluated. A null one is the batch's own. */
typedef struct warp {
    const value *x, *z;
} warp;

typedef struct compiler {
    wbm_arena arena;
    const wbm_field *field;
    wbm_map values;
    WBM_ARRAY(wbm_field_step) steps;
    size_t parts; /* Those that were not known already. */
    wbm_field_program *program;
} compiler;

static const value *remember(compiler *c, uint64_t key, const value *known) {
    wbm_arena_require(&c->arena, wbm_map_put(&c->values, c->arena.allocator, key, (void *)known));
    return known;
}

static const value *new_value(compiler *c, value made) {
    return remember(c, made.key, wbm_arena_copy(&c->arena, &made, 1, sizeof made));
}

/* Adds a step, unless there is one like it. Missing arguments are NULL. */
static const value *emit(compiler *c, int op, const wbm_field *node, bool wide, const value *const arguments[3]) {
    uint64_t key = wbm_hash_u64(wbm_hash_u64(node ? node->hash : 0, (uint64_t)op), wide);
    wbm_field_step step = {.op = op, .node = node, .wide = wide, .unwarped = !arguments[0]};
    for (size_t i = 0; i < WBM_MAX_OPERANDS; i++) {
        step.arguments[i] = arguments[i] ? arguments[i]->argument : (wbm_field_argument){WBM_NO_REGISTER};
        key = wbm_hash_u64(key, arguments[i] ? arguments[i]->key : 0);
    }
    const value *known = wbm_map_get(&c->values, key);
    if (known) return known;
    WBM_APPEND(&c->arena, &c->steps, step);
    return new_value(c, (value){{(int32_t)c->steps.count - 1}, key, wide});
}

static const value *emit_input(compiler *c, int op, bool wide) {
    return emit(c, op, NULL, wide, (const value *[3]){0});
}

static const value *convert(compiler *c, const value *from, bool wide) {
    if (!from || from->argument.reg == WBM_NO_REGISTER || from->wide == wide) return from;
    return emit(c, wide ? WBM_OP_WIDEN : WBM_OP_NARROW, NULL, wide, (const value *[3]){from});
}

static const value *emit_arithmetic(compiler *c, int op, const wbm_field *node, const value *const operands[3]) {
    bool wide = false;
    const value *arguments[WBM_MAX_OPERANDS];
    for (size_t i = 0; i < WBM_MAX_OPERANDS; i++) wide |= operands[i] && operands[i]->wide;
    for (size_t i = 0; i < WBM_MAX_OPERANDS; i++) arguments[i] = convert(c, operands[i], wide);
    return emit(c, op, op == WBM_OP_CURVE ? node : NULL, wide, arguments);
}

static const value *coordinate(compiler *c, const warp *at, int axis) {
    if (at) return axis == WBM_FIELD_X ? at->x : at->z;
    return emit_input(c, axis, true);
}

static const value *emit_positional(compiler *c, const wbm_field *node, const warp *at) {
    const bool is_distance = node->op == WBM_OP_DISTANCE;
    const bool needs_planes = at || is_distance || node->op == WBM_OP_REGIONS ||
                              (node->op == WBM_OP_NOISE && !wbm_noise_has_grid_path(&node->noise));
    const value *arguments[WBM_MAX_OPERANDS] = {0};
    if (needs_planes) {
        arguments[0] = coordinate(c, at, WBM_FIELD_X);
        arguments[1] = coordinate(c, at, WBM_FIELD_Z);
    }
    return convert(c, emit(c, node->op, node, is_distance, arguments), false);
}

static const value *compile(compiler *c, const wbm_field *node, const warp *at);

static const value *compile_warp(compiler *c, const wbm_field *node, const warp *at) {
    const value *dx = compile(c, node->operands[1], at), *dz = compile(c, node->operands[2], at);
    if (!dx || !dz) return NULL;
    warp inner;
    inner.x = emit_arithmetic(c, WBM_OP_SHIFT, NULL, (const value *[3]){coordinate(c, at, WBM_FIELD_X), dx});
    inner.z = emit_arithmetic(c, WBM_OP_SHIFT, NULL, (const value *[3]){coordinate(c, at, WBM_FIELD_Z), dz});
    const value *warped = compile(c, node->operands[0], &inner);
    return warped ? emit_arithmetic(c, WBM_FIELD_WARP, NULL, (const value *[3]){warped, dx, dz}) : NULL;
}

/* The deepest operand goes first, so that a long sum holds two registers, whichever way it leans. */
static const value *compile_arithmetic(compiler *c, const wbm_field *node, const warp *at) {
    const value *operands[WBM_MAX_OPERANDS] = {0};
    size_t deepest = 0;
    for (size_t i = 1; i < node->operand_count; i++) {
        if (node->operands[i]->depth > node->operands[deepest]->depth) deepest = i;
    }
    for (size_t turn = 0; turn < node->operand_count; turn++) {
        const size_t i = (deepest + turn) % node->operand_count;
        operands[i] = compile(c, node->operands[i], at);
        if (!operands[i]) return NULL;
    }
    return emit_arithmetic(c, node->op, node, operands);
}

/* NULL once the field is past the limit. */
static const value *compile(compiler *c, const wbm_field *node, const warp *at) {
    const bool moves = at && node->op != WBM_OP_CONSTANT;
    const uint64_t key = moves ? wbm_hash_u64(wbm_hash_u64(~node->hash, at->x->key), at->z->key) : node->hash;
    const value *made = wbm_map_get(&c->values, key);
    if (made) return made;
    if (node->op == WBM_OP_CONSTANT) return new_value(c, (value){{WBM_NO_REGISTER, node->constant}, key});
    if (++c->parts > WBM_MAX_FIELD_STEPS) return NULL;

    if (node->op == WBM_FIELD_X || node->op == WBM_FIELD_Z)
        made = coordinate(c, at, node->op);
    else if (node->operand_count == 0 && node->reads)
        made = emit_input(c, node->op, false);
    else if (wbm_reads_position(node->op))
        made = emit_positional(c, node, at);
    else if (node->op == WBM_FIELD_WARP)
        made = compile_warp(c, node, at);
    else
        made = compile_arithmetic(c, node, at);
    return made ? remember(c, key, made) : NULL;
}

/* A step never writes a register that it reads. Gives how many there are. */
static size_t allocate_registers(compiler *c) {
    wbm_field_step *steps = c->steps.items;
    size_t *last_use = WBM_ARENA_NEW(&c->arena, size_t, c->steps.count);
    for (size_t s = 0; s < c->steps.count; s++) {
        for (size_t i = 0; i < WBM_MAX_OPERANDS; i++) {
            if (steps[s].arguments[i].reg != WBM_NO_REGISTER) last_use[steps[s].arguments[i].reg] = s;
        }
    }
    int32_t *spare = WBM_ARENA_NEW(&c->arena, int32_t, c->steps.count), total = 0;
    size_t spare_count = 0;
    for (size_t s = 0; s < c->steps.count; s++) {
        steps[s].reg = spare_count ? spare[--spare_count] : total++;
        for (size_t i = 0; i < WBM_MAX_OPERANDS; i++) {
            const int32_t source = steps[s].arguments[i].reg;
            if (source == WBM_NO_REGISTER) continue;
            WBM_ASSERT((size_t)source < s && steps[source].reg != steps[s].reg);
            steps[s].arguments[i].reg = steps[source].reg;
            if (last_use[source] != s) continue;
            last_use[source] = 0;
            spare[spare_count++] = steps[source].reg;
        }
    }
    return (size_t)total;
}

static wbm_status compile_field(void *user, wbm_error *error) {
    compiler *c = user;
    const value *result = compile(c, c->field, NULL);
    if (!result) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "the field is past the limit of %d operations",
                        WBM_MAX_FIELD_STEPS);
    }
    if (result->wide || result->argument.reg == WBM_NO_REGISTER) {
        emit(c, WBM_OP_NARROW, NULL, false, (const value *[3]){result});
    }
    const size_t register_count = allocate_registers(c), bytes = c->steps.count * sizeof(wbm_field_step);
    c->program = wbm_alloc(c->arena.allocator, 1, sizeof(wbm_field_program) + bytes);
    if (!c->program) return wbm_fail_memory(error);
    c->program->step_count = c->steps.count;
    c->program->register_count = register_count;
    memcpy(c->program->steps, c->steps.items, bytes);
    return WBM_OK;
}

wbm_status wbm_field_program_of(const wbm_field *field, const wbm_field_program **program, wbm_error *error) {
    /* The program is no part of the field's value. */
    wbm_field *owner = (wbm_field *)field;
    *program = atomic_load_explicit(&owner->program, memory_order_acquire);
    if (*program) return WBM_OK;

    const wbm_allocator *allocator = wbm_registry_allocator(field->registry);
    compiler c = {.arena = {allocator}, .field = field};
    const wbm_status status = wbm_arena_run(&c.arena, compile_field, &c, error);
    wbm_map_free(&c.values, allocator);
    wbm_arena_free(&c.arena);
    WBM_TRY(status);

    wbm_field_program *earlier = NULL;
    if (!atomic_compare_exchange_strong(&owner->program, &earlier, c.program)) wbm_free(allocator, c.program);
    *program = earlier ? earlier : c.program;
    return WBM_OK;
}

wbm_status wbm_field_compile(const wbm_field *field, wbm_error *error) {
    const wbm_field_program *program = NULL;
    return wbm_field_program_of(field, &program, error);
}
