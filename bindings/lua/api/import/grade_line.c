#include "api/import/grade_line.h"

#include "runtime/values/metatable.h"

static const wbm_lua_type grade_line_type = {"grade line"};

void wbm_lua_push_grade_line(lua_State *L, const wbm_grade_line *line) {
    const wbm_grade_line **held = (const wbm_grade_line **)wbm_lua_new(L, &grade_line_type, sizeof(void *), 0);
    *held = wbm_grade_line_retain(line);
}

void wbm_lua_read_grade_line(wbm_lua_reader *reader, void *out) {
    const wbm_grade_line **held = (const wbm_grade_line **)wbm_lua_test(reader->L, -1, &grade_line_type);
    if (!held) wbm_lua_fail_type(reader, "the grade_line of an imported road");
    *(const wbm_grade_line **)out = *held;
}

static int release(lua_State *L) {
    const wbm_grade_line **held = (const wbm_grade_line **)lua_touserdata(L, 1);
    wbm_grade_line_release(*held);
    *held = NULL;
    return 0;
}

void wbm_lua_open_grade_line(lua_State *L) {
    wbm_lua_add_methods(L, &grade_line_type, (const luaL_Reg[]){{"__gc", release}, {0}});
}
