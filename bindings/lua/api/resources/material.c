/* wb.material and wb.resources. */
#include "api/resources/material.h"

#include "api/openers.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "runtime/values/value.h"
#include "wayberm/assets.h"
#include "wayberm/patterns.h"

#include <stdio.h>
#include <string.h>

typedef struct texture_file {
    const char *path;
    wbm_texture *last; /* A weak handle to what that file was last loaded as, so that variants share it. */
} texture_file;

typedef struct material_keys {
    wbm_material_desc desc;
    texture_file texture, normal_map, roughness_map;
} material_keys;

static void read_texture_file(wbm_lua_reader *reader, void *out) {
    lua_State *L = reader->L;
    texture_file *file = out;
    wbm_lua_read_path(reader, &file->path);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "wayberm.textures");
    if (lua_getfield(L, -1, file->path) == LUA_TNIL) {
        *(wbm_texture *)lua_newuserdatauv(L, sizeof *file->last, 0) = (wbm_texture){0};
        lua_copy(L, -1, -2);
        lua_setfield(L, -3, file->path);
    }
    file->last = lua_touserdata(L, -1);
    lua_pop(L, 2);
}

void wbm_lua_read_pattern(wbm_lua_reader *reader, void *out) {
    const char *words[WBM_PATTERN_COUNT + 1];
    for (wbm_pattern pattern = 0; pattern <= WBM_PATTERN_COUNT; pattern++) words[pattern] = wbm_pattern_name(pattern);
    *(wbm_pattern *)out = (wbm_pattern)wbm_lua_read_word(reader, words);
}

void wbm_lua_read_pattern_size(wbm_lua_reader *reader, void *out) {
    double size;
    wbm_error error;
    wbm_lua_read_number(reader, &size);
    wbm_lua_try(reader, wbm_pattern_check_size(size, &error), &error);
    *(uint32_t *)out = (uint32_t)size;
}

static const char *const alpha_modes[] = {"auto", "opaque", "mask", "blend", NULL};
static const char *const wraps[] = {"repeat", "clamp", "mirror", NULL};

/* One value for both of a texture's axes, or a list with one for each. `form` shows that list in errors. */
static void read_both_axes(wbm_lua_reader *reader, const char *form, wbm_lua_read_fn *read, void *across, void *along) {
    lua_State *L = reader->L;
    if (!lua_istable(L, -1)) {
        read(reader, across);
        read(reader, along);
        return;
    }
    if (lua_rawlen(L, -1) != 2) wbm_lua_fail(reader, "must be %s, got a list of %zu", form, (size_t)lua_rawlen(L, -1));
    wbm_lua_read_mixed(reader, (const wbm_lua_key[]){{0}}, 2, NULL);
    for (int i = 1; i <= 2; i++) {
        lua_rawgeti(L, -1, i);
        wbm_lua_enter_index(reader, i);
        read(reader, i == 1 ? across : along);
        wbm_lua_leave(reader);
        lua_pop(L, 1);
    }
}

static void read_tile(wbm_lua_reader *reader, void *out) {
    wbm_material_desc *desc = out;
    read_both_axes(reader, "a number or {across, along}", wbm_lua_read_positive, &desc->tile, &desc->tile_along);
}

static void read_wrap_word(wbm_lua_reader *reader, void *out) {
    *(wbm_wrap *)out = (wbm_wrap)wbm_lua_read_word(reader, wraps);
}

static void read_wrap(wbm_lua_reader *reader, void *out) {
    wbm_wrap *wrap = out;
    read_both_axes(reader, "a word or {across, along}", read_wrap_word, &wrap[0], &wrap[1]);
}

static const wbm_lua_key keys[] = {
    {"name", WBM_LUA_AT(material_keys, desc.name), wbm_lua_read_string},
    {"color", WBM_LUA_AT(material_keys, desc.color), wbm_lua_read_optional_color},
    {"roughness", WBM_LUA_AT(material_keys, desc.roughness), wbm_lua_read_optional},
    {"metallic", WBM_LUA_AT(material_keys, desc.metallic), wbm_lua_read_number},
    {"emissive", WBM_LUA_AT(material_keys, desc.emissive), wbm_lua_read_color},
    {"opacity", WBM_LUA_AT(material_keys, desc.opacity), wbm_lua_read_optional},
    {"grip", WBM_LUA_AT(material_keys, desc.grip), wbm_lua_read_optional},
    {"pattern", WBM_LUA_AT(material_keys, desc.pattern), wbm_lua_read_pattern},
    {"texture", WBM_LUA_AT(material_keys, texture), read_texture_file},
    {"normal_map", WBM_LUA_AT(material_keys, normal_map), read_texture_file},
    {"roughness_map", WBM_LUA_AT(material_keys, roughness_map), read_texture_file},
    {"tile", WBM_LUA_AT(material_keys, desc), read_tile},
    {"wrap", WBM_LUA_AT(material_keys, desc.wrap), read_wrap},
    {"alpha_mode", WBM_LUA_AT(material_keys, desc.alpha_mode), .words = alpha_modes},
    {"alpha_cutoff", WBM_LUA_AT(material_keys, desc.alpha_cutoff), wbm_lua_read_optional},
    {0},
};

static wbm_status load_texture(lua_State *L, const char *key, texture_file file, wbm_texture *texture,
                               wbm_error *error) {
    if (!file.path) return WBM_OK;
    wbm_context *context = wbm_lua_context(L);
    if (file.last->id && wbm_resource_retain(wbm_context_registry(context), file.last->id) == WBM_OK) {
        *texture = *file.last;
        return WBM_OK;
    }
    wbm_lua_begin_wait(L);
    const wbm_status status = wbm_texture_load(context, file.path, texture, error);
    wbm_lua_end_wait(L);
    if (status != WBM_OK) snprintf(error->path, sizeof error->path, "%s", key);
    *file.last = *texture;
    return status;
}

static wbm_status create(lua_State *L, material_keys *read, wbm_material *material, wbm_error *error) {
    wbm_registry *registry = wbm_lua_registry(L);
    wbm_material_desc *desc = &read->desc;
    wbm_status status = load_texture(L, "texture", read->texture, &desc->texture, error);
    if (status == WBM_OK) status = load_texture(L, "normal_map", read->normal_map, &desc->normal_map, error);
    if (status == WBM_OK) status = load_texture(L, "roughness_map", read->roughness_map, &desc->roughness_map, error);
    if (status == WBM_OK) status = wbm_material_create(registry, desc, material, error);
    /* A script has one key for both. */
    if (status != WBM_OK && strcmp(error->path, "tile_along") == 0)
        snprintf(error->path, sizeof error->path, "tile[2]");
    wbm_resource_release(registry, desc->texture.id);
    wbm_resource_release(registry, desc->normal_map.id);
    wbm_resource_release(registry, desc->roughness_map.id);
    return status;
}

static wbm_lua_object make(wbm_lua_reader *reader, lua_State *L, int table) {
    material_keys read = {0};
    wbm_material material = {0};
    wbm_error error;
    wbm_lua_read_desc(reader, L, table, "material", keys, &read);
    wbm_lua_try(reader, create(L, &read, &material, &error), &error);
    return (wbm_lua_object){material.id};
}

static void describe_axes(lua_State *L, const wbm_material_data *data) {
    if (data->tile == data->tile_along) {
        wbm_lua_set_number(L, "tile", data->tile);
    } else {
        wbm_lua_set_numbers(L, "tile", (double[]){data->tile, data->tile_along}, 2);
    }
    if (data->wrap[0] == data->wrap[1]) {
        wbm_lua_set_text(L, "wrap", wraps[data->wrap[0]]);
        return;
    }
    lua_createtable(L, 2, 0);
    for (int i = 0; i < 2; i++) {
        lua_pushstring(L, wraps[data->wrap[i]]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "wrap");
}

static void describe(lua_State *L, uint64_t id) {
    const wbm_material_data *data = wbm_material_get(wbm_lua_registry(L), (wbm_material){id});
    wbm_lua_set_text(L, "name", data->name);
    wbm_lua_set_color(L, "color", data->color);
    wbm_lua_set_color(L, "emissive", data->emissive);
    wbm_lua_set_number(L, "roughness", data->roughness);
    wbm_lua_set_number(L, "metallic", data->metallic);
    wbm_lua_set_number(L, "opacity", data->opacity);
    wbm_lua_set_number(L, "grip", data->grip);
    wbm_lua_set_text(L, "alpha_mode", alpha_modes[data->alpha_mode]);
    wbm_lua_set_number(L, "alpha_cutoff", data->alpha_cutoff);
    describe_axes(L, data);
    wbm_lua_set_text(L, "pattern", wbm_pattern_name(data->pattern));
}

static const wbm_lua_value_kind kind = {{"material", keys, .nameable = true}, make, wbm_lua_release_resource, describe};

void wbm_lua_read_material(wbm_lua_reader *reader, void *out) {
    ((wbm_material *)out)->id = wbm_lua_read_object(reader, &kind).id;
}

void wbm_lua_push_material(lua_State *L, wbm_material material) { wbm_lua_push_resource(L, &kind, material.id); }

static int construct(lua_State *L) { return wbm_lua_construct(L, &kind); }
static int with(lua_State *L) { return wbm_lua_make_variant(L, &kind); }
static int release(lua_State *L) { return wbm_lua_close_resource(L, &kind); }

/* Gameplay multiplies by it, so it reads as its default where it was left out. */
static int grip(lua_State *L) {
    const wbm_material material = {wbm_lua_self_object(L, &kind).id};
    lua_pushnumber(L, wbm_material_get(wbm_lua_registry(L), material)->grip);
    return 1;
}

static int resources(lua_State *L) {
    wbm_registry *registry = wbm_lua_registry(L);
    wbm_registry_sweep(registry);
    const wbm_resource_counts counts = wbm_registry_counts(registry);
    lua_createtable(L, 0, 6);
    wbm_lua_set_count(L, "materials", counts.materials);
    wbm_lua_set_count(L, "models", counts.models);
    wbm_lua_set_count(L, "meshes", counts.meshes);
    wbm_lua_set_count(L, "textures", counts.textures);
    wbm_lua_set_count(L, "tiles", counts.tiles);
    wbm_lua_set_count(L, "bytes", counts.bytes);
    return 1;
}

void wbm_lua_open_material(lua_State *L) {
    wbm_lua_open_value(L, &kind, construct);
    wbm_lua_add_methods(L, &kind.type,
                        (const luaL_Reg[]){{"with", with}, {"release", release}, {"__close", release}, {0}});
    wbm_lua_add_properties(L, &kind.type, (const wbm_lua_property[]){{"grip", grip}, {0}});
    luaL_setfuncs(L, (const luaL_Reg[]){{"resources", resources}, {0}}, 0);
}
