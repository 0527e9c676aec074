/* What to add to Lua's own messages so that they say what would be right. */
#include "runtime/errors/handler.h"

#include "runtime/access.h"
#include "runtime/errors/raise.h"
#include "runtime/errors/report.h"
#include "runtime/module.h"
#include "runtime/script.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *words, *hint;
} fixed_hints[] = {
    {"near '<\\226>'", "; a curly quote or a long dash cannot stand for a plain one"},
    {"near '<\\194>'", "; there may be a no-break space on this line, which looks like a plain one"},
    {"near '<\\",
     "; there is a letter on this line, maybe an invisible one, that Lua takes only in strings and comments"},
    {"invalid escape sequence", "; write / or \\\\ for a backslash"},
    {"syntax error near '+'", "; Lua has no += or ++, so write x = x + 1"},
    {"near '!'", "; Lua writes \"not equal\" as ~= and \"not\" as not"},
    {"unexpected symbol near '/'", "; a comment starts with --"},
    {"'}' expected", "; a comma or a closing brace may be missing before it"},
    {"stack overflow", "; a function may be calling itself without end"},
    {"(global 'wb')", "; start the file with: local wb = require \"wayberm\""},
    {"attempt to load a binary chunk", "; --trust allows bytecode"},
};

static const char *const withheld[] = {
    "package", "execute", "remove",   "rename",   "getenv",     "exit",       "tmpname",     "setlocale",
    "popen",   "tmpfile", "input",    "output",   "read",       "stdin",      "dump",        "sethook",
    "gethook", "getinfo", "getlocal", "setlocal", "getupvalue", "setupvalue", "getregistry", NULL,
};

/* Offers the names that the line which failed can see. */
static void offer_variables(lua_State *L, wbm_guess *guess) {
    lua_pushglobaltable(L);
    wbm_lua_offer_keys(L, -1, guess);
    lua_Debug frame;
    if (!lua_getstack(L, 1, &frame)) return;
    const char *name = NULL;
    for (int i = 1; (name = lua_getlocal(L, &frame, i)); i++, lua_pop(L, 1)) {
        if (name[0] != '(') wbm_guess_offer(guess, name);
    }
    lua_getinfo(L, "f", &frame);
    for (int i = 1; (name = lua_getupvalue(L, -1, i)); i++, lua_pop(L, 1)) wbm_guess_offer(guess, name);
}

/* Pops a value, and offers its keys if it is a table. */
static void offer_table(lua_State *L, wbm_guess *guess) {
    if (lua_istable(L, -1)) wbm_lua_offer_keys(L, -1, guess);
    lua_pop(L, 1);
}

/* Lua does not say which table lacked a field, so this offers those of the libraries and of the line's variables. */
static void offer_fields(lua_State *L, wbm_guess *guess) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    for (lua_pushnil(L); lua_next(L, -2);) offer_table(L, guess);
    lua_Debug frame;
    if (!lua_getstack(L, 1, &frame)) return;
    for (int i = 1; lua_getlocal(L, &frame, i); i++) offer_table(L, guess);
    lua_getinfo(L, "f", &frame);
    for (int i = 1; lua_getupvalue(L, -1, i); i++) offer_table(L, guess);
    if (lua_getfield(L, -2, "wayberm") != LUA_TTABLE) return;
    for (lua_pushnil(L); lua_next(L, -2);) offer_table(L, guess);
}

/* Pushes and gives what to add to a message, or "". */
static const char *push_hint(lua_State *L, const char *message) {
    if (wbm_lua_module_of(L)->script->budget.out_of_memory && strstr(message, "stack overflow")) {
        return lua_pushliteral(L, ", for lack of memory");
    }
    for (size_t i = 0; i < sizeof fixed_hints / sizeof *fixed_hints; i++) {
        if (strstr(message, fixed_hints[i].words)) return lua_pushstring(L, fixed_hints[i].hint);
    }
    char kind[8], name[64];
    const char *nil = strstr(message, " a nil value (");
    if (!nil || sscanf(nil, " a nil value (%7s '%63[^']", kind, name) != 2) return lua_pushliteral(L, "");
    const bool is_global = strcmp(kind, "global") == 0;
    if (!is_global && strcmp(kind, "field") != 0 && strcmp(kind, "method") != 0) return lua_pushliteral(L, "");
    for (int i = 0; withheld[i] && wbm_lua_is_sandboxed(L); i++) {
        if (strcmp(name, withheld[i]) == 0) {
            return lua_pushliteral(L,
                                   "; the sandbox leaves out Lua's own function of that name, and --trust allows it");
        }
    }
    wbm_guess guess = {.word = name};
    (is_global ? offer_variables : offer_fields)(L, &guess);
    /* The very word is then a key of some other table, and no help. */
    return wbm_lua_push_suggestion(L, guess.best && strcmp(guess.best, name) != 0 ? guess.best : NULL);
}

/* Pushes words for whatever was raised. */
static void push_message(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) {
        lua_pushvalue(L, 1);
        return;
    }
    if (luaL_getmetafield(L, 1, "__tostring") != LUA_TNIL) {
        lua_pushvalue(L, 1);
        if (lua_pcall(L, 1, 1, 0) == LUA_OK && lua_type(L, -1) == LUA_TSTRING) return;
    }
    lua_pushliteral(L, "message");
    if (lua_istable(L, 1) && lua_rawget(L, 1) == LUA_TSTRING) return;
    lua_pushfstring(L, "an error was raised with %s in place of a message", wbm_lua_push_description(L, 1));
}

int wbm_report_handle(lua_State *L) {
    wbm_script *script = wbm_lua_module_of(L)->script;
    if (script->budget.stop_reported) return 1;
    push_message(L);
    const char *message = lua_tostring(L, -1);
    message = lua_pushfstring(L, "%s%s", message, push_hint(L, message));
    if (!script->budget.stop_reported) wbm_report_write(script, L, message);
    return 1;
}
