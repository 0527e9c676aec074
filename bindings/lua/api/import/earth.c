/* world:locate, world:coordinates and world:heightmap. */
#include "wayberm/earth.h"

#include "api/land/field.h"
#include "api/openers.h"
#include "api/world.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/values/metatable.h"
#include "runtime/values/vector.h"
#include "wayberm/heightmap.h"

static int locate(lua_State *L) {
    const wbm_world *world = wbm_lua_check_world(L, 1);
    wbm_coordinates place;
    place.latitude = wbm_lua_check_number(L, 2, "world:locate", "latitude");
    place.longitude = wbm_lua_check_number(L, 3, "world:locate", "longitude");
    wbm_xz position = {0};
    wbm_error error;
    wbm_lua_raise_if(L, "world:locate", wbm_world_locate(world, place, &position, &error), &error);
    wbm_lua_push_vec3(L, (wbm_vec3){position.x, 0, position.z});
    return 1;
}

static int coordinates(lua_State *L) {
    const wbm_world *world = wbm_lua_check_world(L, 1);
    wbm_xz position;
    wbm_lua_check(L, 2, "world:coordinates", "position", wbm_lua_read_xz, &position);
    wbm_coordinates place = {0};
    wbm_error error;
    wbm_lua_raise_if(L, "world:coordinates", wbm_world_coordinates(world, position, &place, &error), &error);
    lua_pushnumber(L, place.latitude);
    lua_pushnumber(L, place.longitude);
    return 2;
}

typedef struct file_list {
    const char **paths;
    size_t count;
} file_list;

/* The reader remembers one path for a key, so it must forget each of a list. */
static void read_listed_path(wbm_lua_reader *reader, void *out) {
    wbm_lua_read_path(reader, out);
    reader->file = NULL;
}

static void read_files(wbm_lua_reader *reader, void *out) {
    file_list *files = out;
    if (lua_istable(reader->L, -1)) {
        files->paths = (const char **)wbm_lua_read_list(reader, read_listed_path, sizeof *files->paths,
                                                        WBM_MAX_HEIGHTMAP_FILES, &files->count);
        return;
    }
    *files = (file_list){(const char **)wbm_lua_scratch(reader, 1, sizeof *files->paths), 1};
    wbm_lua_read_path(reader, (void *)files->paths);
}

static int heightmap(lua_State *L) {
    static const wbm_lua_key keys[] = {{"file", .read = read_files, .required = true}, {0}};
    wbm_map_projection projection;
    const bool is_on_earth = wbm_world_projection(wbm_lua_check_world(L, 1), &projection);
    file_list files = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_check_one_table(L, 2, "world:heightmap");
    wbm_lua_read_desc(&reader, L, 2, "world:heightmap", keys, &files);
    if (!is_on_earth && files.count != 1)
        wbm_lua_fail(&reader, "file: a list of files needs a world that has a latitude and a longitude");
    wbm_context *context = wbm_lua_context(L);
    wbm_field **slot = wbm_lua_new_field(L);
    wbm_lua_begin_wait(L);
    const wbm_status status =
        is_on_earth ? wbm_heightmap_load_projected(context, &projection, files.paths, files.count, slot, &error)
                    : wbm_heightmap_load(context, &(wbm_heightmap_desc){files.paths[0]}, slot, &error);
    wbm_lua_end_wait(L);
    wbm_lua_try(&reader, status, &error);
    wbm_lua_keep_field_spec(L, heightmap, 2);
    wbm_lua_add_pressure(L, wbm_field_bytes(*slot));
    return 1;
}

void wbm_lua_open_earth(lua_State *L) {
    wbm_lua_add_methods(
        L, &wbm_lua_world_type,
        (const luaL_Reg[]){{"locate", locate}, {"coordinates", coordinates}, {"heightmap", heightmap}, {0}});
}
