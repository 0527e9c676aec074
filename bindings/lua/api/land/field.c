/* wb.field: the inputs, the operators, and the functions that take fields and numbers. */
#include "api/land/field.h"

#include "api/openers.h"
#include "runtime/context.h"
#include "runtime/errors/raise.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/values/metatable.h"
#include "runtime/values/spec.h"
#include "runtime/values/type.h"

static const wbm_lua_key readable_keys[] = {
    {"name"},       {"wavelength"}, {"octaves"}, {"lacunarity"}, {"gain"},    {"seed"},   {"points"},   {"closed"},
    {"file"},       {"origin"},     {"size"},    {"range"},      {"samples"}, {"endian"}, {"encoding"}, {"cell"},
    {"iterations"}, {"strength"},   {"regions"}, {"values"},     {"reach"},   {0},
};

const wbm_lua_type wbm_lua_field_type = {"field", readable_keys};

/* The user values of a field that was made from a table: that table, the function that took it, and its source. */
enum { SPEC = 1, CONSTRUCTOR, SOURCE };

wbm_field **wbm_lua_new_field(lua_State *L) {
    wbm_field **slot = wbm_lua_new(L, &wbm_lua_field_type, sizeof *slot, SOURCE);
    lua_newtable(L);
    lua_setiuservalue(L, -2, SPEC);
    return slot;
}

void wbm_lua_keep_field_spec(lua_State *L, lua_CFunction constructor, int table) {
    if (lua_istable(L, table)) {
        wbm_lua_push_spec(L, table);
        lua_setiuservalue(L, -2, SPEC);
    }
    lua_pushcfunction(L, constructor);
    lua_setiuservalue(L, -2, CONSTRUCTOR);
    if (table == 1) return;
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, SOURCE);
}

static int collect(lua_State *L) {
    wbm_field **slot = lua_touserdata(L, 1);
    wbm_field_release(*slot);
    *slot = NULL;
    return 0;
}

static void read_operand(wbm_lua_reader *reader, void *out) {
    wbm_operand *operand = out;
    wbm_field **slot = wbm_lua_test(reader->L, -1, &wbm_lua_field_type);
    if (slot && *slot)
        operand->field = *slot;
    else if (lua_type(reader->L, -1) == LUA_TNUMBER)
        wbm_lua_read_number(reader, &operand->number);
    else
        wbm_lua_fail_type(reader, "a field or a number");
}

void wbm_lua_read_field(wbm_lua_reader *reader, void *out) {
    wbm_operand operand = {0};
    read_operand(reader, &operand);
    if (operand.field) {
        lua_pushvalue(reader->L, -1);
    } else {
        wbm_error error;
        wbm_field **slot = wbm_lua_new_field(reader->L);
        wbm_lua_try(reader, wbm_field_constant(wbm_lua_registry(reader->L), operand.number, slot, &error), &error);
        operand.field = *slot;
    }
    wbm_lua_keep(reader);
    *(wbm_field **)out = operand.field;
}

typedef struct operation {
    const char *name;
    wbm_field_op op;
    const char *parameters[4];
} operation;

static const operation inputs[] = {
    {"x", WBM_FIELD_X},
    {"z", WBM_FIELD_Z},
    {"height", WBM_FIELD_HEIGHT},
    {"slope", WBM_FIELD_SLOPE},
    {"road_distance", WBM_FIELD_ROAD_DISTANCE},
    {0},
};

static const operation functions[] = {
    {"abs", WBM_FIELD_ABS, {"f"}},
    {"min", WBM_FIELD_MIN, {"a", "b"}},
    {"max", WBM_FIELD_MAX, {"a", "b"}},
    {"clamp", WBM_FIELD_CLAMP, {"f", "low", "high"}},
    {"mix", WBM_FIELD_MIX, {"a", "b", "t"}},
    {"above", WBM_FIELD_ABOVE, {"f", "level", "blend"}},
    {"below", WBM_FIELD_BELOW, {"f", "level", "blend"}},
    {"terrace", WBM_FIELD_TERRACE, {"f", "step"}},
    {"warp", WBM_FIELD_WARP, {"f", "dx", "dz"}},
    {0},
};

static int push_applied(lua_State *L, const operation *called) {
    wbm_operand operands[3] = {0};
    for (int i = 0; called->parameters[i]; i++) {
        wbm_lua_check(L, i + 1, called->name, called->parameters[i], read_operand, &operands[i]);
    }
    wbm_error error;
    wbm_field **slot = wbm_lua_new_field(L);
    wbm_lua_raise_if(L, called->name, wbm_field_apply(wbm_lua_registry(L), called->op, operands, slot, &error), &error);
    return 1;
}

/* As in Lua's own, min and max take any number of operands. */
static int push_extreme(lua_State *L, const operation *called) {
    while (lua_gettop(L) > 2) {
        push_applied(L, called);
        lua_replace(L, 1);
        lua_remove(L, 2);
    }
    return push_applied(L, called);
}

static int call_function(lua_State *L) {
    const operation *called = lua_touserdata(L, lua_upvalueindex(1));
    if (called->op == WBM_FIELD_MIN || called->op == WBM_FIELD_MAX) return push_extreme(L, called);
    int count = 0;
    while (called->parameters[count]) count++;
    if (lua_gettop(L) > count) wbm_lua_error(L, "%s: takes %d arguments, got %d", called->name, count, lua_gettop(L));
    lua_settop(L, count);
    if ((called->op == WBM_FIELD_ABOVE || called->op == WBM_FIELD_BELOW) && lua_isnil(L, count)) {
        lua_pushinteger(L, 0);
        lua_replace(L, count);
    }
    return push_applied(L, called);
}

static int push_infix(lua_State *L, const char *name, wbm_field_op op) {
    return push_applied(L, &(operation){name, op, {"left side", "right side"}});
}

static int add(lua_State *L) { return push_infix(L, "field +", WBM_FIELD_ADD); }
static int subtract(lua_State *L) { return push_infix(L, "field -", WBM_FIELD_SUBTRACT); }
static int multiply(lua_State *L) { return push_infix(L, "field *", WBM_FIELD_MULTIPLY); }
static int divide(lua_State *L) { return push_infix(L, "field /", WBM_FIELD_DIVIDE); }
static int negate(lua_State *L) { return push_applied(L, &(operation){"field -", WBM_FIELD_NEGATE, {"f"}}); }

static int refuse_comparison(lua_State *L) {
    wbm_lua_error(L,
                  "a field has no one value to compare; use wb.field's min(a, b), max(a, b), above(f, level, blend) or "
                  "below(f, level, blend)");
}

static int refuse_power(lua_State *L) {
    wbm_lua_error(L, "a field has no \"^\"; multiply it by itself, or use curve(f, points)");
}

/* An expression has no keys but its name. */
static int renamed(lua_State *L) {
    static const wbm_lua_key keys[] = {{"name", 0, wbm_lua_read_string}, {0}};
    const char *name = NULL;
    wbm_lua_reader reader;
    wbm_lua_read_desc(&reader, L, 2, "field:with", keys, &name);
    wbm_field *field = *(wbm_field **)lua_touserdata(L, 1);
    wbm_field **slot = wbm_lua_new_field(L);
    *slot = wbm_field_retain(field);
    wbm_lua_push_spec(L, 2);
    lua_setiuservalue(L, -2, SPEC);
    return 1;
}

static int with(lua_State *L) {
    wbm_lua_self(L, &wbm_lua_field_type);
    if (!lua_istable(L, 2)) wbm_lua_error(L, "field:with: takes one table");
    lua_settop(L, 2);
    lua_getiuservalue(L, 1, SPEC);
    wbm_lua_push_changed_spec(L, 3, 2);
    lua_replace(L, 2);
    lua_getiuservalue(L, 1, CONSTRUCTOR);
    const lua_CFunction constructor = lua_tocfunction(L, -1);
    if (constructor && lua_getiuservalue(L, 1, SOURCE) == LUA_TNIL) lua_pushvalue(L, 2);
    if (constructor) lua_replace(L, 1);
    lua_settop(L, 2);
    return constructor ? constructor(L) : renamed(L);
}

void wbm_lua_open_field(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"with", with},
        {"__gc", collect},
        {"__add", add},
        {"__sub", subtract},
        {"__mul", multiply},
        {"__div", divide},
        {"__unm", negate},
        {"__pow", refuse_power},
        {"__lt", refuse_comparison},
        {"__le", refuse_comparison},
        {0},
    };
    wbm_lua_add_methods(L, &wbm_lua_field_type, methods);

    lua_newtable(L);
    for (const operation *input = inputs; input->name; input++) {
        push_applied(L, input);
        lua_setfield(L, -2, input->name);
    }
    for (const operation *function = functions; function->name; function++) {
        lua_pushlightuserdata(L, (void *)function);
        lua_pushcclosure(L, call_function, 1);
        lua_setfield(L, -2, function->name);
    }
    lua_setfield(L, -2, "field");
}
