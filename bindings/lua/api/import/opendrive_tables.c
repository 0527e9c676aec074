#include "api/import/opendrive_tables.h"

#include "api/roads/exact.h"
#include "runtime/results.h"

static const char *const directions[] = {"", "forward", "backward", "both"};

static void set_size(lua_State *L, const char *key, double value) {
    if (value != 0) wbm_lua_set_number(L, key, value);
}

static void set_flag(lua_State *L, const char *key, bool value) {
    if (value) wbm_lua_set_boolean(L, key, true);
}

/* An empty word too. */
static void set_word(lua_State *L, const char *key, const char *word) {
    lua_pushstring(L, word);
    lua_setfield(L, -2, key);
}

/* `fill` fills in the table for one item. */
static void push_list(lua_State *L, const void *items, size_t count, size_t size,
                      void (*fill)(lua_State *L, const void *item)) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_createtable(L, 0, 4);
        fill(L, (const char *)items + i * size);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void set_list(lua_State *L, const char *key, const void *items, size_t count, size_t size,
                     void (*fill)(lua_State *L, const void *item)) {
    if (!count) return;
    push_list(L, items, count, size, fill);
    lua_setfield(L, -2, key);
}

static void fill_line(lua_State *L, const void *item) {
    const wbm_opendrive_line *line = item;
    wbm_lua_set_number(L, "at", line->at);
    set_size(L, "width", line->width);
    wbm_lua_set_text(L, "color", line->color);
    if (line->gap > 0) wbm_lua_set_numbers(L, "dash", (double[]){line->paint, line->gap}, 2);
}

void wbm_lua_push_opendrive_part(lua_State *L, const wbm_opendrive_part *part) {
    lua_createtable(L, 0, 4);
    wbm_lua_set_text(L, "kind", (const char *[]){"lane", "mark", "step"}[part->kind]);
    set_word(L, "type", part->type);
    wbm_lua_set_text(L, "surface", part->surface);
    if (part->kind == WBM_OPENDRIVE_LANE) wbm_lua_set_text(L, "direction", directions[part->direction]);
    set_flag(L, "turn_lane", part->is_turn_lane);
    wbm_lua_set_text(L, "color", part->color);
    set_size(L, "width", part->width);
    set_flag(L, "bold", part->is_bold);
    set_list(L, "lines", part->lines, part->line_count, sizeof *part->lines, fill_line);
}

static void fill_rule(lua_State *L, const void *item) {
    const wbm_road_rule *rule = item;
    wbm_lua_set_optional(L, "at", rule->at.s);
    wbm_lua_set_optional(L, "from", rule->from.s);
    wbm_lua_set_optional(L, "to", rule->to.s);
    wbm_lua_set_text(L, "direction", directions[rule->direction]);
    set_size(L, "speed_limit", rule->speed_limit);
    if (rule->control == WBM_RULE_PRIORITY) wbm_lua_set_text(L, "control", "priority");
}

static void fill_stretch(lua_State *L, const void *item) {
    const wbm_stretch_desc *stretch = item;
    wbm_lua_set_number(L, "from", stretch->from);
    wbm_lua_set_number(L, "to", stretch->to);
    wbm_lua_set_optional(L, "bridge", stretch->bridge);
    wbm_lua_set_optional(L, "tunnel", stretch->tunnel);
}

void wbm_lua_push_opendrive_road(lua_State *L, const wbm_road_desc *road) {
    lua_createtable(L, 0, 8);
    wbm_lua_set_text(L, "name", road->name);
    set_flag(L, "closed", road->closed);
    set_size(L, "speed_limit", road->speed_limit);
    wbm_lua_set_optional(L, "bridge", road->bridge);
    set_list(L, "rules", road->rules, road->rule_count, sizeof *road->rules, fill_rule);
    set_list(L, "stretches", road->stretches, road->stretch_count, sizeof *road->stretches, fill_stretch);
    wbm_lua_set_exact(L, &road->exact);
}

static void fill_source(lua_State *L, const void *item) {
    const wbm_opendrive_source *source = item;
    set_word(L, "id", source->id);
    wbm_lua_set_text(L, "junction", source->junction);
    wbm_lua_set_count(L, "line", source->line);
    wbm_lua_set_number(L, "length", source->length);
}

void wbm_lua_push_opendrive_sources(lua_State *L, const wbm_opendrive_layout *layout) {
    push_list(L, layout->sources, layout->road_count, sizeof *layout->sources, fill_source);
}

static void fill_arm(lua_State *L, wbm_opendrive_arm arm) {
    wbm_lua_set_count(L, "road", arm.road + 1);
    wbm_lua_set_text(L, "direction", arm.end ? "backward" : "forward");
}

static void fill_stream(lua_State *L, const void *item) {
    static const char *const names[] = {"", " straight", " left", " right", " back"};
    const wbm_opendrive_stream *stream = item;
    fill_arm(L, stream->arm);
    if (!stream->turns) return;
    lua_pushliteral(L, "");
    for (unsigned turn = WBM_TURN_STRAIGHT; turn <= WBM_TURN_BACK; turn++) {
        if (!(stream->turns & WBM_TURNS(turn))) continue;
        lua_pushstring(L, names[turn] + !lua_rawlen(L, -1));
        lua_concat(L, 2);
    }
    lua_setfield(L, -2, "turns");
}

static void fill_phase(lua_State *L, const void *item) {
    const wbm_opendrive_phase *phase = item;
    set_list(L, "green", phase->green, phase->green_count, sizeof *phase->green, fill_stream);
}

static void fill_junction(lua_State *L, const void *item) {
    const wbm_opendrive_junction *junction = item;
    set_word(L, "id", junction->id);
    wbm_lua_set_vec3(L, "position", (wbm_vec3){junction->position.x, junction->position.y.value, junction->position.z});
    set_list(L, "phases", junction->phases, junction->phase_count, sizeof *junction->phases, fill_phase);
}

void wbm_lua_push_opendrive_junctions(lua_State *L, const wbm_opendrive_layout *layout) {
    push_list(L, layout->junctions, layout->junction_count, sizeof *layout->junctions, fill_junction);
}

static void fill_item(lua_State *L, const void *user) {
    const wbm_opendrive_item *item = user;
    set_word(L, "id", item->id);
    set_word(L, "type", item->type);
    wbm_lua_set_text(L, "name", item->name);
    wbm_lua_set_text(L, "subtype", item->subtype);
    wbm_lua_set_text(L, "country", item->country);
    wbm_lua_set_text(L, "unit", item->unit);
    wbm_lua_set_optional(L, "value", item->value);
    set_flag(L, "dynamic", item->is_dynamic);
    wbm_lua_set_count(L, "road", item->road + 1);
    wbm_lua_set_number(L, "s", item->s);
    wbm_lua_set_number(L, "offset", item->offset);
    wbm_lua_set_number(L, "above", item->above);
    wbm_lua_set_number(L, "yaw", item->yaw);
    set_size(L, "length", item->length);
    set_size(L, "width", item->width);
    set_size(L, "height", item->height);
    set_flag(L, "panel", item->is_panel);
    wbm_lua_set_text(L, "direction", directions[item->direction]);
    set_list(L, "streams", item->streams, item->stream_count, sizeof *item->streams, fill_stream);
    if (item->arm.road == WBM_OPENDRIVE_NONE) return;
    lua_createtable(L, 0, 2);
    fill_arm(L, item->arm);
    lua_setfield(L, -2, "arm");
}

void wbm_lua_push_opendrive_items(lua_State *L, const wbm_opendrive_item *items, size_t count) {
    push_list(L, items, count, sizeof *items, fill_item);
}
