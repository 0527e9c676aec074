/* The parts that the stock library, mods and a scene have named, for a host in C. */
#include "api/network/junction_style.h"
#include "api/resources/material.h"
#include "api/resources/model.h"
#include "api/roads/profile.h"
#include "api/roads/section.h"
#include "runtime/errors/status.h"
#include "runtime/module.h"
#include "runtime/script.h"
#include "runtime/text_order.h"
#include "runtime/values/names.h"
#include "wayberm/junction_style.h"

typedef struct lookup {
    const char *what, *name;
    wbm_lua_read_fn *read;
    void *part;
} lookup;

static int look_up(lua_State *L) {
    const lookup *wanted = lua_touserdata(L, 1);
    lua_pushstring(L, wanted->name);
    wbm_lua_check(L, -1, wanted->what, "name", wanted->read, wanted->part);
    return 0;
}

/* The part is borrowed from the table of names. */
static wbm_status find(wbm_script *script, lookup wanted, wbm_error *error) {
    if (!wanted.name) return wbm_lua_set_error(error, WBM_ERROR_INVALID, "%s: the name is NULL", wanted.what);
    lua_pushcfunction(script->L, look_up);
    lua_pushlightuserdata(script->L, &wanted);
    return wbm_script_call(script, 1, 0, error);
}

wbm_status wbm_script_find_material(wbm_script *script, const char *name, wbm_material *material, wbm_error *error) {
    wbm_material found = {0};
    const wbm_status status = find(script, (lookup){"material", name, wbm_lua_read_material, &found}, error);
    *material = status == WBM_OK ? found : (wbm_material){0};
    wbm_resource_retain(wbm_context_registry(script->context), material->id);
    return status;
}

wbm_status wbm_script_find_model(wbm_script *script, const char *name, wbm_model *model, wbm_error *error) {
    wbm_model found = {0};
    const wbm_status status = find(script, (lookup){"model", name, wbm_lua_read_model, &found}, error);
    *model = status == WBM_OK ? found : (wbm_model){0};
    wbm_resource_retain(wbm_context_registry(script->context), model->id);
    return status;
}

wbm_status wbm_script_find_section(wbm_script *script, const char *name, wbm_section **section, wbm_error *error) {
    wbm_section *found = NULL;
    const wbm_status status = find(script, (lookup){"section", name, wbm_lua_read_section, (void *)&found}, error);
    *section = status == WBM_OK ? wbm_section_retain(found) : NULL;
    return status;
}

wbm_status wbm_script_find_profile(wbm_script *script, const char *name, wbm_profile **profile, wbm_error *error) {
    wbm_profile *found = NULL;
    const wbm_status status = find(script, (lookup){"profile", name, wbm_lua_read_profile, (void *)&found}, error);
    *profile = status == WBM_OK ? wbm_profile_retain(found) : NULL;
    return status;
}

wbm_status wbm_script_find_junction_style(wbm_script *script, const char *name, wbm_junction_style **style,
                                          wbm_error *error) {
    wbm_junction_style *found = NULL;
    const wbm_status status =
        find(script, (lookup){"junction style", name, wbm_lua_read_junction_style, (void *)&found}, error);
    *style = status == WBM_OK ? wbm_junction_style_retain(found) : NULL;
    return status;
}

typedef struct name_visitor {
    void (*visit)(void *user, const char *name);
    void *user;
} name_visitor;

static int list_names(lua_State *L) {
    const name_visitor *host = lua_touserdata(L, 1);
    wbm_lua_load_stock(L);
    wbm_lua_push_table(L, WBM_LUA_NAMES);
    size_t most = 0, count = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) most++;
    const char **names = (const char **)lua_newuserdatauv(L, most * sizeof *names, 0);
    /* A finalizer may have defined more in the meantime. */
    for (lua_pushnil(L); lua_next(L, -3); lua_pop(L, 1)) {
        if (count < most) names[count++] = lua_tostring(L, -2);
    }
    wbm_lua_sort_texts((void *)names, count);
    for (size_t i = 0; i < count; i++) host->visit(host->user, names[i]);
    return 0;
}

wbm_status wbm_script_visit_names(wbm_script *script, void (*visit)(void *user, const char *name), void *user,
                                  wbm_error *error) {
    name_visitor host = {visit, user};
    lua_pushcfunction(script->L, list_names);
    lua_pushlightuserdata(script->L, &host);
    return wbm_script_call(script, 1, 0, error);
}
