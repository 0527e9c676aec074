/* world.camera and world:sky. */
#include "api/world.h"
#include "play/openers.h"
#include "runtime/errors/raise.h"
#include "runtime/module.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "runtime/values/type.h"
#include "runtime/values/vector.h"

/* Where a camera that has only one of its two places puts the other: it looks north, and a little down. */
static const wbm_vec3 default_sight = {0, -40, -80};

static const wbm_lua_type camera_type = {"camera"};

static wbm_vec3 along_sight(wbm_vec3 from, double times) {
    return (wbm_vec3){from.x + times * default_sight.x, from.y + times * default_sight.y,
                      from.z + times * default_sight.z};
}

/* Writes what is set over `camera`, and says whether that placed it. */
static bool apply_view(lua_State *L, wbm_lua_world *world, wbm_camera *camera) {
    const wbm_lua_view *view = &world->view;
    if (view->has_position) camera->position = wbm_lua_on_ground(L, world, view->position);
    if (view->has_target) camera->target = wbm_lua_on_ground(L, world, view->target);
    if (view->has_target && !view->has_position) camera->position = along_sight(camera->target, -1);
    if (view->fov != 0) camera->fov = view->fov;
    if (view->up.x != 0 || view->up.y != 0 || view->up.z != 0) camera->up = view->up;
    return view->has_position || view->has_target;
}

static wbm_lua_world *first_world(const wbm_script *script) {
    lua_State *L = wbm_script_lua(script);
    if (!wbm_lua_push_first_world(L)) return NULL;
    wbm_lua_world *world = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return world;
}

bool wbm_script_camera(const wbm_script *script, wbm_camera *camera) {
    wbm_lua_world *world = first_world(script);
    return world && apply_view(wbm_script_lua(script), world, camera);
}

wbm_sky wbm_script_sky(const wbm_script *script) {
    const wbm_lua_world *world = first_world(script);
    return world ? world->sky : (wbm_sky){0};
}

static void read_position(wbm_lua_reader *reader, void *out) {
    wbm_lua_view *view = out;
    wbm_lua_read_position(reader, &view->position);
    view->has_position = true;
}

static void read_target(wbm_lua_reader *reader, void *out) {
    wbm_lua_view *view = out;
    wbm_lua_read_position(reader, &view->target);
    view->has_target = true;
}

static const wbm_lua_key camera_keys[] = {
    {"position", .read = read_position},
    {"target", .read = read_target},
    {"fov", WBM_LUA_AT(wbm_lua_view, fov), wbm_lua_read_positive},
    {"up", WBM_LUA_AT(wbm_lua_view, up), wbm_lua_read_vec3},
    {0},
};

/* Takes the keys of the table at `table`, all or none. */
static void change_view(lua_State *L, wbm_lua_world *world, int table) {
    wbm_lua_view view = world->view;
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_read_desc(&reader, L, table, "camera", camera_keys, &view);
    const wbm_camera camera = {wbm_lua_on_ground(L, NULL, view.position), wbm_lua_on_ground(L, NULL, view.target),
                               view.fov, view.up};
    wbm_lua_try(&reader, wbm_camera_check(&camera, &error), &error);
    world->view = view;
}

static wbm_lua_world *camera_world(lua_State *L) { return *(wbm_lua_world **)wbm_lua_self(L, &camera_type); }

static int set_camera_key(lua_State *L) {
    if (!lua_toboolean(L, 3)) wbm_lua_error(L, "camera: %s: cannot be taken away", lua_tostring(L, 2));
    lua_createtable(L, 0, 1);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    lua_rawset(L, -3);
    change_view(L, camera_world(L), lua_gettop(L));
    return 0;
}

static wbm_camera current_camera(lua_State *L) {
    wbm_camera camera = {along_sight((wbm_vec3){0}, -1), .fov = WBM_DEFAULT_FOV, .up = {0, 1, 0}};
    apply_view(L, camera_world(L), &camera);
    return camera;
}

static int position(lua_State *L) {
    wbm_lua_push_vec3(L, current_camera(L).position);
    return 1;
}

static int target(lua_State *L) {
    wbm_lua_push_vec3(L, current_camera(L).target);
    return 1;
}

static int up(lua_State *L) {
    wbm_lua_push_vec3(L, current_camera(L).up);
    return 1;
}

static int fov(lua_State *L) {
    lua_pushnumber(L, current_camera(L).fov);
    return 1;
}

static int get_camera(lua_State *L) {
    wbm_lua_world *world = wbm_lua_world_at(L, 1);
    wbm_lua_ensure_world_table(L, 1, &camera_type);
    if (lua_rawgeti(L, -1, 1) != LUA_TNIL) return 1;
    *(wbm_lua_world **)wbm_lua_new(L, &camera_type, sizeof world, 1) = world;
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -4, 1);
    return 1;
}

static int set_camera(lua_State *L) {
    wbm_lua_world *world = wbm_lua_world_at(L, 1);
    wbm_lua_world **other = wbm_lua_test(L, 3, &camera_type);
    if (other)
        world->view = (*other)->view;
    else
        change_view(L, world, 3);
    return 0;
}

static int sky(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"time", WBM_LUA_AT(wbm_sky, time), wbm_lua_read_optional},
        {"fog", WBM_LUA_AT(wbm_sky, fog), wbm_lua_read_optional},
        {"clouds", WBM_LUA_AT(wbm_sky, clouds), wbm_lua_read_optional},
        {0},
    };
    wbm_lua_world *world = wbm_lua_world_at(L, 1);
    wbm_sky changed = world->sky;
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_check_one_table(L, 2, "sky");
    wbm_lua_read_desc(&reader, L, 2, "sky", keys, &changed);
    wbm_lua_try(&reader, wbm_sky_check(&changed, &error), &error);
    world->sky = changed;
    lua_createtable(L, 0, 3);
    wbm_lua_set_number(L, "time", changed.time.set ? changed.time.value : WBM_DEFAULT_HOUR);
    wbm_lua_set_number(L, "fog", changed.fog.set ? changed.fog.value : WBM_DEFAULT_FOG);
    wbm_lua_set_number(L, "clouds", changed.clouds.set ? changed.clouds.value : WBM_DEFAULT_CLOUDS);
    return 1;
}

void wbm_lua_open_view(lua_State *L) {
    static const wbm_lua_property camera_properties[] = {
        {"position", position, set_camera_key},
        {"target", target, set_camera_key},
        {"fov", fov, set_camera_key},
        {"up", up, set_camera_key},
        {0},
    };
    wbm_lua_add_properties(L, &camera_type, camera_properties);
    wbm_lua_add_properties(L, &wbm_lua_world_type, (const wbm_lua_property[]){{"camera", get_camera, set_camera}, {0}});
    wbm_lua_add_methods(L, &wbm_lua_world_type, (const luaL_Reg[]){{"sky", sky}, {0}});
}
