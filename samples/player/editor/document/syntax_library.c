/* editor.document.syntax: syntax trees for Lua, as lua/document/source.lua describes them. A node is made into a
 * table only when it is asked for. Offsets count from 1 there. */
#include "editor/document/document.h"
#include "editor/document/syntax.h"
#include "editor/tables.h"
#include "wayberm/utf8.h"

#include <lauxlib.h>

#define TREE "editor.document.syntax"

static const char *const kinds[] = {
    "block",    "local",  "assignment", "return", "loop", "statement", "function", "declaration", "name",      "key",
    "constant", "number", "string",     "member", "call", "arguments", "table",    "field",       "operation", NULL};

static syntax_tree *self(lua_State *L) { return luaL_checkudata(L, 1, TREE); }

static syntax_id check_id(lua_State *L, const syntax_tree *tree) {
    const lua_Integer id = luaL_checkinteger(L, 2);
    luaL_argcheck(L, id > 0 && (size_t)id < tree->nodes.count, 2, "no such node");
    return (syntax_id)id;
}

static void set_unless_zero(lua_State *L, const char *key, size_t value) {
    if (value) set_integer(L, key, (lua_Integer)value);
}

static void append_id(lua_State *L, size_t id) {
    lua_pushinteger(L, (lua_Integer)id);
    append_value(L);
}

static int node(lua_State *L) {
    const syntax_tree *tree = self(L);
    const syntax_node *found = &tree->nodes.items[check_id(L, tree)];
    lua_createtable(L, 0, 8);
    set_text(L, "kind", kinds[found->kind]);
    set_unless_zero(L, "from", found->from + 1);
    set_unless_zero(L, "to", found->to + 1);
    set_unless_zero(L, "parent_id", found->parent);
    set_unless_zero(L, "declaration_id", found->declaration);
    set_unless_zero(L, "target_id", found->target);
    set_unless_zero(L, "value_id", found->value);
    if (found->separator) set_unless_zero(L, "separator", found->separator + 1);
    if (found->kind != SYNTAX_DECLARATION) return 1;
    set_unless_zero(L, "assignments", found->assignments);
    set_unless_zero(L, "scope_from", found->scope_from + 1);
    set_unless_zero(L, "scope_to", found->scope_to + 1);
    return 1;
}

static int children(lua_State *L) {
    const syntax_tree *tree = self(L);
    const syntax_node *nodes = tree->nodes.items;
    syntax_id child = nodes[check_id(L, tree)].first_child;
    for (lua_newtable(L); child; child = nodes[child].next_sibling) append_id(L, child);
    return 1;
}

static int find(lua_State *L) {
    const syntax_tree *tree = self(L);
    const syntax_kind kind = (syntax_kind)luaL_checkoption(L, 2, NULL, kinds);
    const lua_Integer from = luaL_optinteger(L, 3, 1), to = luaL_optinteger(L, 4, LUA_MAXINTEGER);
    lua_newtable(L);
    for (size_t id = 1; id < tree->nodes.count; id++) {
        const syntax_node *each = &tree->nodes.items[id];
        if (each->kind == kind && each->from + 1 >= from && each->from + 1 < to) append_id(L, id);
    }
    return 1;
}

static int uses(lua_State *L) {
    const syntax_tree *tree = self(L);
    const syntax_id declaration = check_id(L, tree);
    lua_newtable(L);
    for (size_t id = declaration; id < tree->nodes.count; id++) {
        if (tree->nodes.items[id].declaration == declaration) append_id(L, id);
    }
    return 1;
}

static int line_at(lua_State *L) {
    const lua_Integer offset = luaL_checkinteger(L, 2);
    lua_pushinteger(L, (lua_Integer)syntax_line_at(self(L), offset > 0 ? (size_t)offset - 1 : 0));
    return 1;
}

static int line_start(lua_State *L) {
    const syntax_tree *tree = self(L);
    const lua_Integer line = luaL_checkinteger(L, 2);
    const bool is_there = line > 0 && (size_t)line <= tree->lines.count;
    lua_pushinteger(L, (lua_Integer)(is_there ? tree->lines.items[line - 1] : tree->text.to) + 1);
    return 1;
}

static int root(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)self(L)->nodes.count - 1);
    return 1;
}

static int collect(lua_State *L) {
    syntax_free(self(L));
    return 0;
}

static int parse(lua_State *L) {
    size_t size = 0;
    const char *bytes = luaL_checklstring(L, 1, &size);
    syntax_tree *tree = lua_newuserdatauv(L, sizeof *tree, 1);
    *tree = (syntax_tree){0};
    luaL_setmetatable(L, TREE);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    const bool is_sound = syntax_parse(tree, bytes, size);
    /* The collector does not see the nodes, and must not let old trees pile up. */
    lua_gc(L, LUA_GCSTEP, (int)(tree->nodes.count * sizeof *tree->nodes.items >> 10) + 1);
    if (is_sound) return 1;
    lua_pushnil(L);
    lua_pushinteger(L, (lua_Integer)syntax_line_at(tree, tree->fault));
    return 2;
}

static int mend(lua_State *L) {
    size_t size = 0;
    const char *text = luaL_checklstring(L, 1, &size);
    luaL_Buffer buffer;
    char *mended = luaL_buffinitsize(L, &buffer, wbm_utf8_mend(text, size, NULL));
    luaL_pushresultsize(&buffer, wbm_utf8_mend(text, size, mended));
    return 1;
}

int document_open_syntax(lua_State *L) {
    static const luaL_Reg methods[] = {{"node", node},       {"children", children},     {"find", find}, {"uses", uses},
                                       {"line_at", line_at}, {"line_start", line_start}, {"root", root}, {0}};
    static const luaL_Reg functions[] = {{"parse", parse}, {"mend", mend}, {0}};
    luaL_newmetatable(L, TREE);
    lua_pushcfunction(L, collect);
    lua_setfield(L, -2, "__gc");
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    luaL_newlib(L, functions);
    return 1;
}
