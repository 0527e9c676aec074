/* wb.region, and what a region answers. */
#include "api/region.h"

#include "api/openers.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"

const wbm_lua_type wbm_lua_region_type = {"region"};

wbm_region **wbm_lua_new_region(lua_State *L) {
    return (wbm_region **)wbm_lua_new(L, &wbm_lua_region_type, sizeof(wbm_region *), 0);
}

int wbm_lua_give_region(lua_State *L, const char *what, wbm_status status, const wbm_error *error) {
    wbm_lua_raise_if(L, what, status, error);
    wbm_lua_add_pressure(L, wbm_region_get(*(wbm_region **)lua_touserdata(L, -1))->point_count * sizeof(wbm_xz));
    return 1;
}

static int collect(lua_State *L) {
    wbm_region **slot = (wbm_region **)lua_touserdata(L, 1);
    wbm_region_destroy(*slot);
    *slot = NULL;
    return 0;
}

static const wbm_region *self(lua_State *L) {
    const wbm_region *region = *(wbm_region **)wbm_lua_self(L, &wbm_lua_region_type);
    if (!region) luaL_error(L, "this region was collected");
    return region;
}

void wbm_lua_read_region(wbm_lua_reader *reader, void *out) {
    wbm_region **slot = (wbm_region **)wbm_lua_test(reader->L, -1, &wbm_lua_region_type);
    if (!slot || !*slot) wbm_lua_fail_type(reader, "a region");
    lua_pushvalue(reader->L, -1);
    wbm_lua_keep(reader);
    *(const wbm_region **)out = *slot;
}

void wbm_lua_read_contour(wbm_lua_reader *reader, void *out) {
    wbm_contour *ring = out;
    ring->points =
        wbm_lua_read_list(reader, wbm_lua_read_xz, sizeof(wbm_xz), WBM_MAX_REGION_POINTS, &ring->point_count);
}

typedef struct region_keys {
    wbm_polygon polygon;
    wbm_region_desc desc;
} region_keys;

static int construct(lua_State *L) {
    static const wbm_lua_key keys[] = {
        {"outline", WBM_LUA_AT(region_keys, polygon.outline), wbm_lua_read_contour},
        {"holes", WBM_LUA_LIST(region_keys, polygon.holes, polygon.hole_count, WBM_MAX_REGION_POINTS),
         .read = wbm_lua_read_contour},
        {"lines", WBM_LUA_LIST(region_keys, desc.lines, desc.line_count, WBM_MAX_REGION_POINTS),
         .read = wbm_lua_read_contour},
        {"width", WBM_LUA_AT(region_keys, desc.width), wbm_lua_read_positive},
        {"regions", WBM_LUA_LIST(region_keys, desc.regions, desc.region_count, WBM_MAX_REGION_POINTS),
         .read = wbm_lua_read_region},
        {0},
    };
    region_keys read = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_check_one_table(L, 1, "region");
    wbm_lua_read_desc(&reader, L, 1, "region", keys, &read);
    if (read.polygon.hole_count && !read.polygon.outline.point_count)
        wbm_lua_fail(&reader, "has holes, but no outline");
    read.desc.polygons = &read.polygon;
    read.desc.polygon_count = read.polygon.outline.point_count > 0;
    wbm_context *context = wbm_lua_context(L);
    return wbm_lua_give_region(L, "region", wbm_region_create(context, &read.desc, wbm_lua_new_region(L), &error),
                               &error);
}

static int combine(lua_State *L, wbm_region_op op, const char *what) {
    const wbm_region *a = NULL, *b = NULL;
    wbm_error error;
    wbm_lua_check(L, 1, what, "a", wbm_lua_read_region, (void *)&a);
    wbm_lua_check(L, 2, what, "b", wbm_lua_read_region, (void *)&b);
    return wbm_lua_give_region(L, what, wbm_region_combine(a, op, b, wbm_lua_new_region(L), &error), &error);
}

static int unite(lua_State *L) { return combine(L, WBM_REGION_UNION, "a + b"); }
static int intersect(lua_State *L) { return combine(L, WBM_REGION_INTERSECTION, "a * b"); }
static int subtract(lua_State *L) { return combine(L, WBM_REGION_DIFFERENCE, "a - b"); }

static int offset(lua_State *L) {
    const wbm_region *region = self(L);
    const double distance = wbm_lua_check_number(L, 2, "region:offset", "distance");
    wbm_error error;
    return wbm_lua_give_region(L, "region:offset", wbm_region_offset(region, distance, wbm_lua_new_region(L), &error),
                               &error);
}

static int simplify(lua_State *L) {
    const wbm_region *region = self(L);
    const double tolerance = wbm_lua_check_number(L, 2, "region:simplify", "tolerance");
    wbm_error error;
    return wbm_lua_give_region(L, "region:simplify",
                               wbm_region_simplify(region, tolerance, wbm_lua_new_region(L), &error), &error);
}

static int move(lua_State *L) {
    const wbm_region *region = self(L);
    wbm_xz step = {0};
    wbm_error error;
    wbm_lua_check(L, 2, "region:move", "step", wbm_lua_read_xz, &step);
    return wbm_lua_give_region(L, "region:move", wbm_region_move(region, step, wbm_lua_new_region(L), &error), &error);
}

static int contains(lua_State *L) {
    const wbm_region *region = self(L);
    wbm_xz place = {0};
    wbm_lua_check(L, 2, "region:contains", "position", wbm_lua_read_xz, &place);
    lua_pushboolean(L, wbm_region_contains(region, place));
    return 1;
}

void wbm_lua_push_contour(lua_State *L, wbm_contour ring) {
    lua_createtable(L, (int)ring.point_count, 0);
    for (size_t i = 0; i < ring.point_count; i++) {
        wbm_lua_push_numbers(L, (double[]){ring.points[i].x, ring.points[i].z}, 2);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int polygons(lua_State *L) {
    const wbm_region_data *region = wbm_region_get(self(L));
    lua_createtable(L, (int)region->polygon_count, 0);
    for (size_t i = 0; i < region->polygon_count; i++) {
        const wbm_polygon *polygon = &region->polygons[i];
        lua_createtable(L, 0, 4);
        wbm_lua_push_contour(L, polygon->outline);
        lua_setfield(L, -2, "outline");
        lua_createtable(L, (int)polygon->hole_count, 0);
        for (size_t k = 0; k < polygon->hole_count; k++) {
            wbm_lua_push_contour(L, polygon->holes[k]);
            lua_rawseti(L, -2, (lua_Integer)k + 1);
        }
        lua_setfield(L, -2, "holes");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int box(lua_State *L) {
    const wbm_region_box found = wbm_region_box_of(self(L));
    const wbm_vec3 forward = {found.forward.x, 0, found.forward.z};
    lua_createtable(L, 0, 5);
    wbm_lua_set_vec3(L, "center", (wbm_vec3){found.center.x, 0, found.center.z});
    wbm_lua_set_vec3(L, "forward", forward);
    wbm_lua_set_number(L, "yaw", wbm_rotation_towards(forward, (wbm_vec3){0, 1, 0}).y);
    wbm_lua_set_number(L, "length", found.length);
    wbm_lua_set_number(L, "width", found.width);
    return 1;
}

/* The core's triangles, in memory that Lua owns: counted in a first round if there is no room. */
typedef struct roof_triangles {
    struct roof_triangle {
        wbm_vec3 corners[3];
        bool is_gable;
    } * items;
    size_t count, capacity;
} roof_triangles;

static void keep_triangle(void *user, const wbm_vec3 corners[3], bool is_gable) {
    roof_triangles *kept = user;
    if (kept->count < kept->capacity)
        kept->items[kept->count] = (struct roof_triangle){{corners[0], corners[1], corners[2]}, is_gable};
    kept->count++;
}

/* The number of a corner among the vertices, from 1, which is a new one unless a recent one is equal. */
static size_t number_of(wbm_vec3 *vertices, size_t *count, wbm_vec3 corner) {
    enum { RECENT = 64 };
    for (size_t i = *count; i > 0 && i + RECENT > *count; i--) {
        if (vertices[i - 1].x == corner.x && vertices[i - 1].y == corner.y && vertices[i - 1].z == corner.z) return i;
    }
    vertices[*count] = corner;
    return ++*count;
}

/* Pushes nil if it would have no triangle. */
static void push_roof_part(wbm_lua_reader *reader, const roof_triangles *roof, bool is_gable) {
    lua_State *L = reader->L;
    wbm_vec3 *vertices = wbm_lua_scratch(reader, 3 * roof->count, sizeof *vertices);
    size_t vertex_count = 0;
    lua_createtable(L, 0, 4);
    lua_newtable(L);
    for (size_t i = 0, corners = 0; i < 3 * roof->count; i++) {
        if (roof->items[i / 3].is_gable != is_gable) continue;
        lua_pushinteger(L, (lua_Integer)number_of(vertices, &vertex_count, roof->items[i / 3].corners[i % 3]));
        lua_rawseti(L, -2, (lua_Integer)++corners);
    }
    lua_setfield(L, -2, "triangles");
    lua_createtable(L, (int)vertex_count, 0);
    for (size_t i = 0; i < vertex_count; i++) {
        wbm_lua_push_vec3(L, vertices[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "vertices");
    if (vertex_count) return;
    lua_pop(L, 1);
    lua_pushnil(L);
}

static int roof(lua_State *L) {
    static const char *const shapes[] = {"hipped", "gabled", "skillion", "pyramidal", "dome", NULL};
    static const wbm_lua_key keys[] = {
        {"shape", WBM_LUA_AT(wbm_roof_desc, shape), .words = shapes},
        {"height", WBM_LUA_AT(wbm_roof_desc, height), wbm_lua_read_positive, .required = true},
        {"direction", WBM_LUA_AT(wbm_roof_desc, direction), wbm_lua_read_optional},
        {0},
    };
    const wbm_region *region = self(L);
    wbm_roof_desc read = {0};
    wbm_lua_reader reader;
    wbm_error error;
    wbm_lua_check_one_table(L, 2, "region:roof");
    wbm_lua_read_desc(&reader, L, 2, "region:roof", keys, &read);
    roof_triangles made = {.count = 4 * wbm_region_get(region)->point_count + 1};
    while (made.count > made.capacity) {
        made = (roof_triangles){wbm_lua_scratch(&reader, made.count, sizeof *made.items), 0, made.count};
        wbm_lua_try(&reader, wbm_region_roof(region, &read, keep_triangle, &made, &error), &error);
    }
    push_roof_part(&reader, &made, false);
    push_roof_part(&reader, &made, true);
    return 2;
}

static int area(lua_State *L) {
    lua_pushnumber(L, wbm_region_get(self(L))->area);
    return 1;
}

static int perimeter(lua_State *L) {
    lua_pushnumber(L, wbm_region_get(self(L))->perimeter);
    return 1;
}

static int bounds(lua_State *L) {
    const wbm_area found = wbm_region_get(self(L))->bounds;
    wbm_lua_push_numbers(L, (double[]){found.x0, found.z0, found.x1, found.z1}, 4);
    return 1;
}

void wbm_lua_open_region(lua_State *L) {
    static const luaL_Reg methods[] = {{"__gc", collect},      {"__add", unite},       {"__mul", intersect},
                                       {"__sub", subtract},    {"offset", offset},     {"move", move},
                                       {"simplify", simplify}, {"contains", contains}, {"polygons", polygons},
                                       {"box", box},           {"roof", roof},         {0}};
    wbm_lua_add_methods(L, &wbm_lua_region_type, methods);
    wbm_lua_add_properties(
        L, &wbm_lua_region_type,
        (const wbm_lua_property[]){{"area", area}, {"perimeter", perimeter}, {"bounds", bounds}, {0}});
    lua_pushcfunction(L, construct);
    lua_setfield(L, -2, "region");
}
