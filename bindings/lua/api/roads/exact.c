/* Reads a road's exact geometry from tables, and writes it into tables that read back to the bit. */
#include "api/roads/exact.h"

#include "api/roads/profile.h"
#include "runtime/reader/tuples.h"
#include "runtime/results.h"

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

typedef struct segment_keys {
    wbm_plan_segment segment;
    wbm_optional heading;
    bool has_curvature, has_u, has_v;
} segment_keys;

static void read_start(wbm_lua_reader *reader, void *out) {
    wbm_plan_segment *segment = out;
    wbm_lua_read_xz(reader, &segment->start);
    segment->has_start = true;
}

static void read_curvature(wbm_lua_reader *reader, void *out) {
    segment_keys *read = out;
    double *ends = read->segment.curvature;
    read->has_curvature = true;
    if (lua_istable(reader->L, -1)) {
        wbm_lua_read_numbers(reader, "{at its start, at its end}", 2, 2, ends);
    } else {
        wbm_lua_read_number(reader, &ends[0]);
        ends[1] = ends[0];
    }
}

static void read_u(wbm_lua_reader *reader, void *out) {
    segment_keys *read = out;
    read->has_u = wbm_lua_read_numbers(reader, "{a, b, c, d}", 1, 4, read->segment.u) > 0;
}

static void read_v(wbm_lua_reader *reader, void *out) {
    segment_keys *read = out;
    read->has_v = wbm_lua_read_numbers(reader, "{a, b, c, d}", 1, 4, read->segment.v) > 0;
}

static const wbm_lua_key segment_key_list[] = {
    {"length", WBM_LUA_AT(segment_keys, segment.length), wbm_lua_read_number, .required = true},
    {"start", .read = read_start},
    {"hdg", WBM_LUA_AT(segment_keys, segment.hdg), wbm_lua_read_optional},
    {"curvature", .read = read_curvature},
    {"u", .read = read_u},
    {"v", .read = read_v},
    {"by_length", WBM_LUA_AT(segment_keys, segment.by_length), wbm_lua_read_boolean},
    {"heading", WBM_LUA_AT(segment_keys, heading), wbm_lua_read_optional},
    {0},
};

void wbm_lua_read_plan_segment(wbm_lua_reader *reader, void *out) {
    segment_keys read = {0};
    wbm_lua_read_table(reader, segment_key_list, &read);
    if (read.heading.set && read.segment.hdg.set)
        wbm_lua_fail(reader, "has both `heading`, in degrees, and `hdg`, in radians; give one");
    if (read.has_curvature && (read.has_u || read.has_v))
        wbm_lua_fail(reader, "has both `curvature` and a cubic; give one");
    if (read.heading.set) read.segment.hdg = (wbm_optional)WBM_SOME(read.heading.value * RADIANS_PER_DEGREE);
    read.segment.kind = read.has_u ? WBM_SEGMENT_PARAM_POLY3 : read.has_v ? WBM_SEGMENT_POLY3 : WBM_SEGMENT_CLOTHOID;
    *(wbm_plan_segment *)out = read.segment;
}

static void read_polynomial(wbm_lua_reader *reader, void *out) {
    double numbers[5] = {0};
    wbm_lua_read_numbers(reader, "{distance, a, b, c, d}", 2, 5, numbers);
    *(wbm_polynomial *)out = (wbm_polynomial){numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]};
}

void wbm_lua_read_polynomials(wbm_lua_reader *reader, void *out) {
    wbm_polynomials *list = out;
    if (lua_type(reader->L, -1) != LUA_TNUMBER) {
        if (!lua_istable(reader->L, -1)) wbm_lua_fail_type(reader, "a number or a list of {distance, a, b, c, d}");
        list->items =
            wbm_lua_read_list(reader, read_polynomial, sizeof *list->items, WBM_MAX_POLYNOMIALS, &list->count);
        return;
    }
    wbm_polynomial *constant = wbm_lua_scratch(reader, 1, sizeof *constant);
    wbm_lua_read_number(reader, &constant->a);
    *list = (wbm_polynomials){constant, 1};
}

static const wbm_lua_key sizing_keys[] = {
    {"width", WBM_LUA_AT(wbm_section_sizing, width), wbm_lua_read_polynomials},
    {"rise", WBM_LUA_AT(wbm_section_sizing, rise), wbm_lua_read_number},
    {"level", WBM_LUA_AT(wbm_section_sizing, level), wbm_lua_read_boolean},
    {0},
};

static void read_sizing(wbm_lua_reader *reader, void *out) {
    if (lua_type(reader->L, -1) == LUA_TNUMBER)
        wbm_lua_read_polynomials(reader, &((wbm_section_sizing *)out)->width);
    else if (lua_toboolean(reader->L, -1))
        wbm_lua_read_table(reader, sizing_keys, out);
}

static const wbm_lua_key lane_section_keys[] = {
    {"profile", WBM_LUA_AT(wbm_lane_section_desc, profile), wbm_lua_read_profile, .required = true},
    {"left", WBM_LUA_LIST(wbm_lane_section_desc, left, left_count, WBM_MAX_SIDE_SECTIONS), .read = read_sizing},
    {"right", WBM_LUA_LIST(wbm_lane_section_desc, right, right_count, WBM_MAX_SIDE_SECTIONS), .read = read_sizing},
    {"distance", WBM_LUA_AT(wbm_lane_section_desc, distance), wbm_lua_read_number},
    {"height", WBM_LUA_AT(wbm_lane_section_desc, height), wbm_lua_read_number},
    {0},
};

void wbm_lua_read_lane_section(wbm_lua_reader *reader, void *out) {
    wbm_lua_read_table(reader, lane_section_keys, out);
}

static void read_node_name(wbm_lua_reader *reader, void *out) {
    if (lua_toboolean(reader->L, -1)) wbm_lua_read_seed(reader, out);
}

void wbm_lua_read_node_names(wbm_lua_reader *reader, void *out) {
    size_t count = 0;
    const uint64_t *names = wbm_lua_read_list(reader, read_node_name, sizeof *names, 2, &count);
    for (size_t i = 0; i < count; i++) ((uint64_t *)out)[i] = names[i];
}

void wbm_lua_override_exact(wbm_road_desc *desc) {
    wbm_exact_desc *exact = &desc->exact;
    if (desc->point_count && exact->plan_count)
        *exact = (wbm_exact_desc){.lane_sections = exact->lane_sections,
                                  .lane_section_count = exact->lane_section_count,
                                  .offset = exact->offset};
    if (desc->profile && exact->lane_section_count) exact->lane_section_count = exact->offset.count = 0;
}

/* Without the zeros at its end, beyond the first `least`. */
static void push_trimmed(lua_State *L, const double *numbers, int count, int least) {
    while (count > least && numbers[count - 1] == 0) count--;
    wbm_lua_push_numbers(L, numbers, count);
}

static void set_trimmed(lua_State *L, const char *key, const double *numbers, int count, int least) {
    push_trimmed(L, numbers, count, least);
    lua_setfield(L, -2, key);
}

static void push_segment(lua_State *L, const wbm_plan_segment *segment) {
    lua_createtable(L, 0, 4);
    wbm_lua_set_number(L, "length", segment->length);
    if (segment->has_start) set_trimmed(L, "start", (double[]){segment->start.x, segment->start.z}, 2, 2);
    wbm_lua_set_optional(L, "hdg", segment->hdg);
    if (segment->kind == WBM_SEGMENT_PARAM_POLY3) set_trimmed(L, "u", segment->u, 4, 1);
    if (segment->by_length) wbm_lua_set_boolean(L, "by_length", true);
    if (segment->kind != WBM_SEGMENT_CLOTHOID)
        set_trimmed(L, "v", segment->v, 4, 1);
    else if (segment->curvature[0] != segment->curvature[1])
        set_trimmed(L, "curvature", segment->curvature, 2, 2);
    else if (segment->curvature[0] != 0)
        wbm_lua_set_number(L, "curvature", segment->curvature[0]);
}

static void push_polynomials(lua_State *L, wbm_polynomials list) {
    const wbm_polynomial *own = list.items;
    if (list.count == 1 && own->distance == 0 && own->b == 0 && own->c == 0 && own->d == 0) {
        lua_pushnumber(L, own->a);
        return;
    }
    lua_createtable(L, (int)list.count, 0);
    for (size_t i = 0; i < list.count; i++, own++) {
        push_trimmed(L, (double[]){own->distance, own->a, own->b, own->c, own->d}, 5, 2);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void set_polynomials(lua_State *L, const char *key, wbm_polynomials list) {
    if (!list.count) return;
    push_polynomials(L, list);
    lua_setfield(L, -2, key);
}

static void push_sizing(lua_State *L, const wbm_section_sizing *sizing) {
    if (sizing->width.count)
        push_polynomials(L, sizing->width);
    else
        lua_pushboolean(L, false);
    if (!lua_istable(L, -1) && sizing->rise == 0 && !sizing->level) return;
    lua_createtable(L, 0, 1);
    lua_insert(L, -2);
    lua_setfield(L, -2, "width");
    if (sizing->rise != 0) wbm_lua_set_number(L, "rise", sizing->rise);
    if (sizing->level) wbm_lua_set_boolean(L, "level", true);
}

static void set_sizings(lua_State *L, const char *key, const wbm_section_sizing *list, size_t count) {
    if (!count) return;
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_sizing(L, &list[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, key);
}

static void push_lane_section(lua_State *L, const wbm_lane_section_desc *own) {
    lua_createtable(L, 0, 4);
    wbm_lua_set_number(L, "distance", own->distance);
    if (own->height != 0) wbm_lua_set_number(L, "height", own->height);
    wbm_lua_push_profile(L, own->profile);
    lua_setfield(L, -2, "profile");
    set_sizings(L, "left", own->left, own->left_count);
    set_sizings(L, "right", own->right, own->right_count);
}

void wbm_lua_set_exact(lua_State *L, const wbm_exact_desc *exact) {
    lua_createtable(L, (int)exact->plan_count, 0);
    for (size_t i = 0; i < exact->plan_count; i++) {
        push_segment(L, &exact->plan[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "plan");
    lua_createtable(L, (int)exact->lane_section_count, 0);
    for (size_t i = 0; i < exact->lane_section_count; i++) {
        push_lane_section(L, &exact->lane_sections[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "lane_sections");
    if (exact->scale != 0) wbm_lua_set_number(L, "scale", exact->scale);
    set_polynomials(L, "elevation", exact->elevation);
    set_polynomials(L, "superelevation", exact->superelevation);
    set_polynomials(L, "offset", exact->offset);
    if (exact->connects) wbm_lua_set_boolean(L, "connects", true);
    if (!exact->nodes[0] && !exact->nodes[1]) return;
    lua_createtable(L, 2, 0);
    for (int end = 0; end < 2; end++) {
        lua_pushinteger(L, (lua_Integer)exact->nodes[end]);
        lua_rawseti(L, -2, end + 1);
    }
    lua_setfield(L, -2, "nodes");
}
