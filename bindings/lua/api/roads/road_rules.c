#include "api/roads/road_rules.h"

#include "runtime/reader/scalars.h"
#include "runtime/reader/tuples.h"

#include <string.h>

#define SEPARATORS " ,"

const char *const wbm_lua_turn_words[] = {"", "straight", "left", "right", "back", NULL};

static void read_place(wbm_lua_reader *reader, void *out) {
    wbm_road_place *place = out;
    const int type = lua_type(reader->L, -1);
    place->has_position = type == LUA_TTABLE || type == LUA_TUSERDATA;
    if (place->has_position)
        wbm_lua_read_position(reader, &place->position);
    else if (type == LUA_TNUMBER)
        wbm_lua_read_optional(reader, &place->s);
    else
        wbm_lua_fail_type(reader, "a distance along the road, or a position");
}

void wbm_lua_read_turns(wbm_lua_reader *reader, void *out) {
    static const char expected[] = "one or more of \"left\", \"straight\", \"right\" and \"back\", in one string";
    size_t size = 0;
    const char *text = lua_type(reader->L, -1) == LUA_TSTRING ? lua_tolstring(reader->L, -1, &size) : "";
    if (strlen(text) != size) wbm_lua_fail_type(reader, expected);
    wbm_turns turns = 0;
    for (size_t length; *(text += strspn(text, SEPARATORS)); text += length) {
        length = strcspn(text, SEPARATORS);
        const char *const *word = wbm_lua_turn_words;
        while (*word && (strlen(*word) != length || strncmp(*word, text, length) != 0)) word++;
        if (!*word) wbm_lua_fail_type(reader, expected);
        turns |= WBM_TURNS(word - wbm_lua_turn_words);
    }
    if (!turns) wbm_lua_fail_type(reader, expected);
    *(wbm_turns *)out = turns;
}

static void read_arrow(wbm_lua_reader *reader, void *out) {
    if (lua_type(reader->L, -1) != LUA_TSTRING || strcmp(lua_tostring(reader->L, -1), "none") != 0)
        wbm_lua_read_turns(reader, out);
}

static const char *const directions[] = {"", "forward", "backward", NULL};
static const char *const controls[] = {"", "priority", "give_way", "stop", "all_stop", "signals", NULL};

const wbm_lua_key wbm_lua_road_rule_keys[] = {
    {"at", WBM_LUA_AT(wbm_road_rule, at), read_place},
    {"from", WBM_LUA_AT(wbm_road_rule, from), read_place},
    {"to", WBM_LUA_AT(wbm_road_rule, to), read_place},
    {"direction", WBM_LUA_AT(wbm_road_rule, direction), .words = directions},
    {"speed_limit", WBM_LUA_AT(wbm_road_rule, speed_limit), wbm_lua_read_positive},
    {"closed", WBM_LUA_AT(wbm_road_rule, closed), wbm_lua_read_boolean},
    {"kinds", WBM_LUA_LIST(wbm_road_rule, kinds, kind_count, WBM_MAX_RULE_ITEMS), .read = wbm_lua_read_string},
    {"control", WBM_LUA_AT(wbm_road_rule, control), .words = controls},
    {"crossing", WBM_LUA_AT(wbm_road_rule, crossing), wbm_lua_read_optional_flag},
    {"driveway", WBM_LUA_AT(wbm_road_rule, driveway), wbm_lua_read_optional_flag},
    {"island", WBM_LUA_AT(wbm_road_rule, island), wbm_lua_read_optional},
    {"turns", WBM_LUA_LIST(wbm_road_rule, turns, turn_count, WBM_MAX_RULE_ITEMS), .read = read_arrow},
    {"node", WBM_LUA_AT(wbm_road_rule, node), wbm_lua_read_seed},
    {"path", WBM_LUA_LIST(wbm_road_rule, path, path_count, WBM_MAX_RULE_ITEMS), .read = wbm_lua_read_seed},
    {"mandatory", WBM_LUA_AT(wbm_road_rule, mandatory), wbm_lua_read_boolean},
    {0},
};
