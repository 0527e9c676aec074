/* wb.model, its parts and its lights. */
#include "api/resources/model.h"

#include "api/openers.h"
#include "api/region.h"
#include "api/resources/light.h"
#include "api/resources/material.h"
#include "runtime/access.h"
#include "runtime/budget/budget.h"
#include "runtime/context.h"
#include "runtime/reader/reader.h"
#include "runtime/reader/scalars.h"
#include "runtime/reader/tables.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"
#include "runtime/values/metatable.h"
#include "runtime/values/value.h"
#include "runtime/values/vector.h"
#include "wayberm/assets.h"

#include <math.h>

#define MAX_CORNERS ((size_t)WBM_MAX_MESH_VERTICES)

typedef struct part_keys {
    wbm_part_desc desc;
    unsigned shapes; /* A bit for each wbm_part_shape whose key was given. */
    size_t normal_count, uv_count;
    double rectangle[2]; /* Its width and height, or zeros. */
} part_keys;

static wbm_part_desc *take_shape(void *out, wbm_part_shape shape) {
    part_keys *part = out;
    part->shapes |= 1u << shape;
    part->desc.shape = shape;
    return &part->desc;
}

static void read_box(wbm_lua_reader *reader, void *out) {
    wbm_vec3 *box = &take_shape(out, WBM_PART_BOX)->box;
    if (wbm_lua_to_vec3(reader->L, -1)) {
        wbm_lua_read_vec3(reader, box);
        return;
    }
    double size[3];
    wbm_lua_read_numbers(reader, "{w, h, d}", 3, 3, size);
    *box = (wbm_vec3){size[0], size[1], size[2]};
}

static void read_round(wbm_lua_reader *reader, wbm_part_desc *part) {
    double size[2];
    wbm_lua_read_numbers(reader, "{radius, height}", 2, 2, size);
    part->radius = size[0];
    part->height = size[1];
}

static void read_cylinder(wbm_lua_reader *reader, void *out) { read_round(reader, take_shape(out, WBM_PART_CYLINDER)); }
static void read_cone(wbm_lua_reader *reader, void *out) { read_round(reader, take_shape(out, WBM_PART_CONE)); }

static void read_sphere(wbm_lua_reader *reader, void *out) {
    wbm_lua_read_number(reader, &take_shape(out, WBM_PART_SPHERE)->radius);
}

static void read_rectangle(wbm_lua_reader *reader, void *out) {
    double *size = out;
    wbm_lua_read_numbers(reader, "{w, h}", 2, 2, size);
    if (size[0] <= 0 || size[1] <= 0) wbm_lua_fail(reader, "needs two sizes over 0, got {%g, %g}", size[0], size[1]);
}

static void read_listed(wbm_lua_reader *reader, int index, wbm_lua_read_fn *read, void *out) {
    wbm_lua_enter_index(reader, index);
    lua_rawgeti(reader->L, -1, index);
    read(reader, out);
    lua_pop(reader->L, 1);
    wbm_lua_leave(reader);
}

static void read_outline(wbm_lua_reader *reader, void *out) {
    wbm_part_desc *part = out;
    if (wbm_lua_test(reader->L, -1, &wbm_lua_region_type)) {
        wbm_lua_read_region(reader, (void *)&part->region);
    } else {
        wbm_lua_read_contour(reader, &part->plan.outline);
    }
}

/* Its outline and its height may also stand in that order, as a cylinder's two numbers do. */
static void read_prism(wbm_lua_reader *reader, void *out) {
    static const wbm_lua_key keys[] = {
        {"outline", .read = read_outline},
        {"height", WBM_LUA_AT(wbm_part_desc, height), wbm_lua_read_positive},
        {"holes", WBM_LUA_LIST(wbm_part_desc, plan.holes, plan.hole_count, WBM_MAX_PRISM_POINTS),
         .read = wbm_lua_read_contour},
        {"open", WBM_LUA_AT(wbm_part_desc, open), wbm_lua_read_boolean},
        {"bay", WBM_LUA_AT(wbm_part_desc, bay), wbm_lua_read_positive},
        {0},
    };
    wbm_part_desc *part = take_shape(out, WBM_PART_PRISM);
    const size_t listed = lua_istable(reader->L, -1) ? lua_rawlen(reader->L, -1) : 0;
    if (listed > 2) wbm_lua_fail(reader, "must be {outline, height}, got a list of %zu", listed);
    if (listed > 0) read_listed(reader, 1, read_outline, part);
    if (listed > 1) read_listed(reader, 2, wbm_lua_read_positive, &part->height);
    wbm_lua_read_mixed(reader, keys, listed, part);
    if (part->region && part->plan.hole_count)
        wbm_lua_fail(reader, "has a region and holes; subtract them from the region");
    if (part->height == 0) wbm_lua_fail(reader, "needs a height");
}

static uint32_t to_corner(wbm_lua_reader *reader, double number) {
    if (number < 1 || number > WBM_MAX_MESH_VERTICES || number != floor(number)) {
        wbm_lua_fail(reader, "%.10g names no vertex: they count from 1", number);
    }
    return (uint32_t)number - 1;
}

static void read_corner(wbm_lua_reader *reader, void *out) {
    double number = 0;
    wbm_lua_read_number(reader, &number);
    *(uint32_t *)out = to_corner(reader, number);
}

static void read_triangle(wbm_lua_reader *reader, void *out) {
    double corners[3];
    wbm_lua_read_numbers(reader, "{a, b, c}", 3, 3, corners);
    for (int i = 0; i < 3; i++) ((uint32_t *)out)[i] = to_corner(reader, corners[i]);
}

static bool starts_with_number(lua_State *L) {
    if (!lua_istable(L, -1)) return false;
    const bool is_number = lua_rawgeti(L, -1, 1) == LUA_TNUMBER;
    lua_pop(L, 1);
    return is_number;
}

/* A list of {a, b, c}, or all of their corners in one list. */
static void read_triangles(wbm_lua_reader *reader, void *out) {
    wbm_part_desc *part = take_shape(out, WBM_PART_TRIANGLES);
    if (!starts_with_number(reader->L)) {
        part->triangles =
            wbm_lua_read_list(reader, read_triangle, 3 * sizeof(uint32_t), MAX_CORNERS / 3, &part->triangle_count);
        return;
    }
    size_t corners = 0;
    part->triangles = wbm_lua_read_list(reader, read_corner, sizeof(uint32_t), MAX_CORNERS, &corners);
    if (corners % 3) wbm_lua_fail(reader, "needs three corners for each triangle, got %zu in all", corners);
    part->triangle_count = corners / 3;
}

static void read_uv(wbm_lua_reader *reader, void *out) {
    double uv[2];
    wbm_lua_read_numbers(reader, "{u, v}", 2, 2, uv);
    for (int i = 0; i < 2; i++) {
        if (fabs(uv[i]) > WBM_MAX_COORDINATE)
            wbm_lua_fail(reader, "%g is past the limit of %g", uv[i], WBM_MAX_COORDINATE);
        ((float *)out)[i] = (float)uv[i];
    }
}

static void read_uvs(wbm_lua_reader *reader, void *out) {
    part_keys *part = out;
    part->desc.uvs = wbm_lua_read_list(reader, read_uv, 2 * sizeof(float), WBM_MAX_MESH_VERTICES, &part->uv_count);
}

static void check_per_vertex(wbm_lua_reader *reader, const char *key, size_t count, size_t vertices) {
    if (count && count != vertices) wbm_lua_fail(reader, "has %zu vertices, but %zu %s", vertices, count, key);
}

/* Two triangles that face +X, with a texture upright on them. */
static void take_rectangle(wbm_lua_reader *reader, part_keys *part) {
    enum { CORNERS = 4 };
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    static const float uvs[CORNERS][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    if (part->shapes) wbm_lua_fail(reader, "needs just one shape, but has a rectangle and another");
    wbm_vec3 *corners = wbm_lua_scratch(reader, CORNERS, sizeof *corners);
    for (size_t i = 0; i < CORNERS; i++)
        corners[i] = (wbm_vec3){0, (1 - uvs[i][1]) * part->rectangle[1], (0.5 - uvs[i][0]) * part->rectangle[0]};
    wbm_part_desc *desc = take_shape(part, WBM_PART_TRIANGLES);
    desc->vertices = corners;
    desc->vertex_count = CORNERS;
    desc->triangles = triangles;
    desc->triangle_count = 2;
    if (part->uv_count) return;
    desc->uvs = (const float *)uvs;
    part->uv_count = CORNERS;
}

static void read_part(wbm_lua_reader *reader, void *out) {
    static const wbm_lua_key keys[] = {
        {"material", WBM_LUA_AT(part_keys, desc.material), wbm_lua_read_material},
        {"at", WBM_LUA_AT(part_keys, desc.at), wbm_lua_read_offset},
        {"rotation", WBM_LUA_AT(part_keys, desc.rotation), wbm_lua_read_rotation},
        {"tinted", WBM_LUA_AT(part_keys, desc.tinted), wbm_lua_read_boolean},
        {"box", .read = read_box},
        {"cylinder", .read = read_cylinder},
        {"cone", .read = read_cone},
        {"sphere", .read = read_sphere},
        {"prism", .read = read_prism},
        {"rectangle", WBM_LUA_AT(part_keys, rectangle), read_rectangle},
        {"vertices", WBM_LUA_LIST(part_keys, desc.vertices, desc.vertex_count, WBM_MAX_MESH_VERTICES),
         .read = wbm_lua_read_offset},
        {"triangles", .read = read_triangles},
        {"normals", WBM_LUA_LIST(part_keys, desc.normals, normal_count, WBM_MAX_MESH_VERTICES),
         .read = wbm_lua_read_vec3},
        {"uvs", .read = read_uvs},
        {0},
    };
    part_keys part = {0};
    wbm_lua_read_table(reader, keys, &part);
    if (part.desc.vertex_count) take_shape(&part, WBM_PART_TRIANGLES);
    if (part.rectangle[0] > 0) take_rectangle(reader, &part);
    if (part.shapes != 1u << part.desc.shape) {
        wbm_lua_fail(reader, "needs %s of box, cylinder, cone, sphere, prism, rectangle, or vertices with triangles",
                     part.shapes ? "just one" : "one");
    }
    check_per_vertex(reader, "normals", part.normal_count, part.desc.vertex_count);
    check_per_vertex(reader, "uvs", part.uv_count, part.desc.vertex_count);
    if (!part.normal_count) part.desc.normals = NULL;
    if (!part.uv_count) part.desc.uvs = NULL;
    *(wbm_part_desc *)out = part.desc;
}

typedef struct model_keys {
    wbm_model_desc desc;
    const char *file;
} model_keys;

static const wbm_lua_key keys[] = {
    {"name", WBM_LUA_AT(model_keys, desc.name), wbm_lua_read_string},
    {"file", WBM_LUA_AT(model_keys, file), wbm_lua_read_path},
    {"parts", WBM_LUA_LIST(model_keys, desc.parts, desc.part_count, WBM_MAX_MODEL_PARTS), .read = read_part},
    {"lights", WBM_LUA_LIST(model_keys, desc.lights, desc.light_count, WBM_MAX_MODEL_LIGHTS),
     .read = wbm_lua_read_light},
    {"collider", WBM_LUA_LIST(model_keys, desc.colliders, desc.collider_count, WBM_MAX_MODEL_COLLIDERS),
     .read = read_part},
    {"solid", WBM_LUA_AT(model_keys, desc.solid), wbm_lua_read_boolean},
    {0},
};

static wbm_status load(lua_State *L, const model_keys *read, wbm_model *model, wbm_error *error) {
    wbm_context *context = wbm_lua_context(L);
    const wbm_file_reader files = wbm_lua_file_reader(L);
    wbm_lua_begin_wait(L);
    const wbm_status status = wbm_model_load(context, read->file, &files, &read->desc, model, error);
    wbm_lua_end_wait(L);
    return status;
}

static wbm_lua_object make(wbm_lua_reader *reader, lua_State *L, int table) {
    model_keys read = {0};
    wbm_model model = {0};
    wbm_error error;
    wbm_lua_read_desc(reader, L, table, "model", keys, &read);
    const wbm_status status =
        read.file ? load(L, &read, &model, &error) : wbm_model_create(wbm_lua_registry(L), &read.desc, &model, &error);
    wbm_lua_try(reader, status, &error);
    return (wbm_lua_object){model.id};
}

static void describe(lua_State *L, uint64_t id) {
    const wbm_model_data *data = wbm_model_get(wbm_lua_registry(L), (wbm_model){id});
    wbm_lua_set_text(L, "name", data->name);
    wbm_lua_set_boolean(L, "solid", data->solid);
}

static const wbm_lua_value_kind kind = {{"model", keys, .nameable = true}, make, wbm_lua_release_resource, describe};

void wbm_lua_read_model(wbm_lua_reader *reader, void *out) {
    ((wbm_model *)out)->id = wbm_lua_read_object(reader, &kind).id;
}

const wbm_model *wbm_lua_read_models(wbm_lua_reader *reader, size_t *count) {
    if (lua_istable(reader->L, -1)) {
        const wbm_model *models =
            wbm_lua_read_list(reader, wbm_lua_read_model, sizeof *models, WBM_MAX_SECTION_ITEMS, count);
        if (!*count) wbm_lua_fail(reader, "needs at least one model to pick from");
        return models;
    }
    wbm_model *model = wbm_lua_scratch(reader, 1, sizeof *model);
    wbm_lua_read_model(reader, model);
    *count = 1;
    return model;
}

void wbm_lua_push_model(lua_State *L, wbm_model model) { wbm_lua_push_resource(L, &kind, model.id); }

static int construct(lua_State *L) { return wbm_lua_construct(L, &kind); }
static int with(lua_State *L) { return wbm_lua_make_variant(L, &kind); }
static int release(lua_State *L) { return wbm_lua_close_resource(L, &kind); }

static int bounds(lua_State *L) {
    const wbm_model model = {wbm_lua_self_object(L, &kind).id};
    const wbm_bounds box = wbm_model_get(wbm_lua_registry(L), model)->bounds;
    lua_createtable(L, 0, 2);
    wbm_lua_set_vec3(L, "low", box.low);
    wbm_lua_set_vec3(L, "high", box.high);
    return 1;
}

void wbm_lua_open_model(lua_State *L) {
    wbm_lua_open_value(L, &kind, construct);
    wbm_lua_add_methods(L, &kind.type,
                        (const luaL_Reg[]){{"with", with}, {"release", release}, {"__close", release}, {0}});
    wbm_lua_add_properties(L, &kind.type, (const wbm_lua_property[]){{"bounds", bounds}, {0}});
}
