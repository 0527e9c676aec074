#include "editor/host.h"

#include "editor/tables.h"
#include "preview/cross_section.h"

#include <lauxlib.h>
#include <math.h>

/* Metres behind the slice within which a profile's picture shows models. */
#define SLICE_DEPTH 40.0

static editor *editor_of(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }
static canvas *canvas_of(lua_State *L) { return &editor_of(L)->interface; }

static wbm_pixel check_pixel(lua_State *L, int first) {
    return (wbm_pixel){luaL_checknumber(L, first), luaL_checknumber(L, first + 1)};
}

static wbm_pixel check_offset(lua_State *L, int first, wbm_pixel origin) {
    const wbm_pixel offset = check_pixel(L, first);
    return (wbm_pixel){origin.x + offset.x, origin.y + offset.y};
}

static wbm_vec3 check_place(lua_State *L, int first) {
    return (wbm_vec3){luaL_checknumber(L, first), luaL_checknumber(L, first + 1), luaL_checknumber(L, first + 2)};
}

static wbm_color check_color(lua_State *L, int index) {
    const lua_Integer hex = luaL_checkinteger(L, index);
    return (wbm_color){(float)(hex >> 16 & 255) / 255, (float)(hex >> 8 & 255) / 255, (float)(hex & 255) / 255};
}

static int push_numbers(lua_State *L, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) lua_pushnumber(L, values[i]);
    return (int)count;
}

#define PUSH_NUMBERS(L, ...) push_numbers(L, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

/* Drawing. Colours are 0xRRGGBB. */

static int clear(lua_State *L) {
    canvas *interface = canvas_of(L);
    canvas_begin(interface, interface->width, interface->height);
    return 0;
}

/* x0, y0, x1, y1, color, opacity */
static int draw_rect(lua_State *L) {
    canvas_rect(canvas_of(L), check_pixel(L, 1), check_pixel(L, 3), check_color(L, 5), luaL_optnumber(L, 6, 1));
    return 0;
}

/* x0, y0, x1, y1, color, width */
static int draw_line(lua_State *L) {
    canvas_line(canvas_of(L), check_pixel(L, 1), check_pixel(L, 3), check_color(L, 5), luaL_optnumber(L, 6, 1));
    return 0;
}

/* figure, x, y: a list of triangles { x0, y0, x1, y1, x2, y2, color } and lines { x0, y0, x1, y1, color, width }, with
 * its origin at that place. What has many shapes is thus worked out once, and not in each frame. */
static int draw_figure(lua_State *L) {
    enum { TRIANGLE_VALUES = 7, SHAPE = 4, FIRST };
    luaL_checktype(L, 1, LUA_TTABLE);
    canvas *interface = canvas_of(L);
    const wbm_pixel origin = check_pixel(L, 2);
    for (lua_Integer i = 1; lua_settop(L, SHAPE - 1), lua_rawgeti(L, 1, i) == LUA_TTABLE; i++) {
        for (int k = 1; k <= TRIANGLE_VALUES; k++) lua_rawgeti(L, SHAPE, k);
        const wbm_pixel a = check_offset(L, FIRST, origin), b = check_offset(L, FIRST + 2, origin);
        if (lua_isnil(L, -1)) {
            canvas_line(interface, a, b, check_color(L, FIRST + 4), luaL_checknumber(L, FIRST + 5));
        } else {
            canvas_triangle(interface, a, b, check_offset(L, FIRST + 4, origin), check_color(L, FIRST + 6));
        }
    }
    return 0;
}

/* x, y, text, color, size, align */
static int draw_text(lua_State *L) {
    const char *text = canvas_keep(canvas_of(L), text_of("%s", luaL_checkstring(L, 3)));
    canvas_text(canvas_of(L), check_pixel(L, 1), luaL_optnumber(L, 6, 0), luaL_checknumber(L, 5), check_color(L, 4),
                text);
    return 0;
}

/* text, size: its width and height */
static int measure_text(lua_State *L) {
    const wbm_pixel extent = wbm_text_extent(luaL_checkstring(L, 1), luaL_checknumber(L, 2));
    return PUSH_NUMBERS(L, extent.x, extent.y);
}

/* text, size, width, height: the text, broken and cut short to fit */
static int fit_text(lua_State *L) {
    const wbm_pixel room = check_pixel(L, 3);
    lua_pushstring(L, canvas_fit(canvas_of(L), luaL_checkstring(L, 1), luaL_checknumber(L, 2), room.x, room.y));
    return 1;
}

/* The camera. */

/* Its position and its target, as six numbers. */
static int get_camera(lua_State *L) {
    const wbm_vec3 from = editor_of(L)->view->camera.position, to = editor_of(L)->view->camera.target;
    return PUSH_NUMBERS(L, from.x, from.y, from.z, to.x, to.y, to.z);
}

static int set_camera(lua_State *L) {
    viewer *view = editor_of(L)->view;
    const wbm_camera camera = {check_place(L, 1), check_place(L, 4), view->camera.fov};
    if (wbm_camera_check(&camera, NULL) == WBM_OK) view->camera = camera;
    return 0;
}

/* x, y, z: where that is in the picture, or nothing if it is behind the camera */
static int project(lua_State *L) {
    const canvas *interface = canvas_of(L);
    wbm_pixel at;
    const bool is_ahead = wbm_camera_project(&editor_of(L)->view->camera, (int)ceil(interface->width),
                                             (int)ceil(interface->height), check_place(L, 1), &at);
    return is_ahead ? PUSH_NUMBERS(L, at.x, at.y) : 0;
}

/* x, y: the direction in which the camera sees that */
static int ray(lua_State *L) {
    const canvas *interface = canvas_of(L);
    const wbm_vec3 way = wbm_camera_ray(&editor_of(L)->view->camera, (int)ceil(interface->width),
                                        (int)ceil(interface->height), check_pixel(L, 1));
    return PUSH_NUMBERS(L, way.x, way.y, way.z);
}

/* The scene. */

static int require_module(lua_State *scene) {
    luaL_requiref(scene, "wayberm", luaopen_wayberm, false);
    return 1;
}

static int scene_module(lua_State *L) { return bridge_call(L, require_module); }

static void append_name(void *user, const char *name) {
    lua_pushstring(user, name);
    append_value(user);
}

/* All that wb.define has been given, in order. */
static int names(lua_State *L) {
    wbm_error error;
    lua_newtable(L);
    const wbm_status outcome = wbm_script_visit_names(editor_of(L)->view->shown->script, append_name, L, &error);
    return outcome == WBM_OK ? 1 : luaL_error(L, "%s", error.message);
}

static void append_numbers(lua_State *L, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, values[i]);
        append_value(L);
    }
}

/* A list of { code, message, file, line }, with x, y and z as a list in those that have a place; or nothing for a world
 * that is too large to search. */
static int problems(lua_State *L) {
    const scene_run *run = editor_of(L)->view->shown;
    if (!run || run->is_unsearched) return 0;
    lua_newtable(L);
    for (size_t i = 0; i < run->warnings.count; i++) {
        const warning *each = &run->warnings.items[i];
        lua_newtable(L);
        if (each->placed) append_numbers(L, (double[]){each->position.x, each->position.y, each->position.z}, 3);
        set_text(L, "code", each->code);
        set_text(L, "message", each->message);
        set_text(L, "file", each->file);
        set_integer(L, "line", each->line);
        append_value(L);
    }
    return 1;
}

/* Appends { u, h, u, h, ..., color } to the list on top. */
static void append_shape(lua_State *L, const wbm_uh *corners, size_t count, wbm_color color) {
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) append_numbers(L, (double[]){corners[i].u, corners[i].h}, 2);
    set_integer(L, "color", lroundf(color.r * 255) << 16 | lroundf(color.g * 255) << 8 | lroundf(color.b * 255));
    append_value(L);
}

static void set_edges(lua_State *L, const char *key, const cross_section *slice, wbm_mesh_kind kind) {
    lua_newtable(L);
    for (size_t i = 0; i < slice->edges.count; i++) {
        const section_edge *edge = &slice->edges.items[i];
        if (edge->kind == kind) append_shape(L, (wbm_uh[]){edge->a, edge->b}, 2, edge->color);
    }
    lua_setfield(L, -2, key);
}

static void set_triangles(lua_State *L, const char *key, const triangle_list *triangles) {
    lua_newtable(L);
    for (size_t i = 0; i < triangles->count; i++) {
        append_shape(L, triangles->items[i].corners, 3, triangles->items[i].color);
    }
    lua_setfield(L, -2, key);
}

/* world: the cross-section of its one road, which heads north from the origin */
static int slice_road(lua_State *L) {
    wbm_world *world = bridge_to_world(L, 1);
    wbm_road road = {0};
    wbm_snapshot *snapshot = NULL;
    wbm_error error;
    luaL_argcheck(L, world && wbm_world_roads(world, &road, 1) == 1, 1, "must be a world with one road");
    if (wbm_world_commit(world, &snapshot, &error) != WBM_OK) return luaL_error(L, "%s", error.message);
    cross_section slice = cross_section_slice(snapshot, road, (wbm_vec3){0}, SLICE_DEPTH);
    lua_newtable(L);
    append_numbers(L, (double[]){slice.low.u, slice.low.h, slice.high.u, slice.high.h}, 4);
    set_edges(L, "surfaces", &slice, WBM_MESH_SURFACE);
    set_edges(L, "markings", &slice, WBM_MESH_MARKING);
    set_edges(L, "sheets", &slice, WBM_MESH_SHEET);
    set_edges(L, "outlines", &slice, WBM_MESH_SOLID);
    set_triangles(L, "solids", &slice.solids);
    set_triangles(L, "models", &slice.models);
    cross_section_free(&slice);
    return 1;
}

/* The viewer. */

/* The scene's path, the failure of its last run, and what the viewer has to say just now. */
static int status(lua_State *L) {
    const viewer *view = editor_of(L)->view;
    lua_pushstring(L, view->app->scene);
    lua_pushstring(L, view->failure);
    lua_pushstring(L, wbm_clock_now() < view->notice_until ? view->notice : NULL);
    return 3;
}

/* Whether the lanes are drawn, after setting that if there is an argument. */
static int shows_lanes(lua_State *L) {
    viewer *view = editor_of(L)->view;
    if (lua_isboolean(L, 1)) view->lanes = lua_toboolean(L, 1);
    lua_pushboolean(L, view->lanes);
    return 1;
}

static int clock_now(lua_State *L) { return PUSH_NUMBERS(L, wbm_clock_now()); }

void host_open(editor *self) {
    static const luaL_Reg functions[] = {{"clear", clear},
                                         {"rect", draw_rect},
                                         {"line", draw_line},
                                         {"figure", draw_figure},
                                         {"text", draw_text},
                                         {"measure", measure_text},
                                         {"fit", fit_text},
                                         {"camera", get_camera},
                                         {"set_camera", set_camera},
                                         {"project", project},
                                         {"ray", ray},
                                         {"names", names},
                                         {"module", scene_module},
                                         {"problems", problems},
                                         {"slice", slice_road},
                                         {"status", status},
                                         {"shows_lanes", shows_lanes},
                                         {"clock", clock_now},
                                         {0}};
    lua_State *L = self->L;
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(L);
    lua_pushlightuserdata(L, self);
    luaL_setfuncs(L, functions, 1);
    lua_setfield(L, -2, "editor.host");
    lua_pop(L, 1);
}
