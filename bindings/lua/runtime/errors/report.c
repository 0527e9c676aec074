/* The report of an error: where it is, the line itself, and the calls that led there. */
#include "runtime/errors/report.h"

#include "assertions.h"
#include "runtime/errors/caller.h"
#include "runtime/errors/status.h"
#include "runtime/script.h"
#include "wayberm/utf8.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SHOWN_LINE_BYTES 200
#define MAX_MESSAGE_BYTES 6000
/* How far below the start of a call its misspelt key is looked for. */
#define MAX_CALL_LINES 300

typedef struct report {
    wbm_script *script;
    size_t size;
} report;

/* Adds up to `limit` bytes of text, with the control characters escaped that are not in `kept`. */
static void add_bytes(report *to, const char *text, size_t size, size_t limit, const char *kept) {
    char *out = to->script->report + to->size;
    const size_t room = WBM_REPORT_BYTES - to->size;
    WBM_ASSERT(room > 0);
    const size_t taken = wbm_utf8_escape(text, size, kept, out, limit < room ? limit + 1 : room);
    to->size += strlen(out);
    if (taken < size && limit < room) add_bytes(to, "...", 3, 3, "");
}

/* Only the start of the format can break the line, and no name in it. */
WBM_LUA_PRINTF(2) static void add(report *to, const char *format, ...) {
    char text[WBM_MAX_PATH + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const size_t breaks = format[0] == '\n';
    add_bytes(to, text, breaks, 1, "\n");
    add_bytes(to, text + breaks, strlen(text + breaks), sizeof text, "");
}

/* If the message starts with `file:line:`, gives what follows. Lua cuts a long name down to "..." and its end. */
static const char *match_place(const char *message, const char *file, wbm_script_line *place) {
    const size_t kept = LUA_IDSIZE - sizeof "...", length = strlen(file);
    const bool is_cut = length >= LUA_IDSIZE && strncmp(message, "...", 3) == 0;
    const char *shown = is_cut ? file + length - kept : file, *at = is_cut ? message + 3 : message;
    if (!length || strncmp(at, shown, strlen(shown)) != 0) return NULL;
    at += strlen(shown);
    if (at[0] != ':' || at[1] < '0' || at[1] > '9') return NULL;
    char *end = NULL;
    const long line = strtol(at + 1, &end, 10);
    if (end[0] != ':') return NULL;
    *place = (wbm_script_line){file, (int)line};
    return end + 1 + (end[1] == ' ');
}

/* Takes the places off the start of a message, where coroutine.wrap piles them up, and keeps the innermost. */
static const char *take_place(const wbm_script *script, const char *message, wbm_script_line *place) {
    for (;;) {
        const char *rest = match_place(message, place->file, place);
        for (size_t i = script->file_count; !rest && i > 0; i--) {
            rest = match_place(message, script->files[i - 1].path, place);
        }
        if (!rest) return message;
        message = rest;
    }
}

static void add_line(report *to, int number, const char *line) {
    const size_t size = strcspn(line, "\r\n");
    if (!size) return;
    add(to, "\n%6d | ", number);
    add_bytes(to, line, size, MAX_SHOWN_LINE_BYTES, "\t");
}

static bool is_in_name(char letter) { return isalnum((unsigned char)letter) || letter == '_'; }

static bool sets_key(const char *line, const char *key, size_t size) {
    const char *end = line + strcspn(line, "\r\n");
    for (const char *at = line; at + size < end; at++) {
        if (memcmp(at, key, size) != 0 || (at > line && is_in_name(at[-1]))) continue;
        const char *after = at + size + strspn(at + size, " \t");
        if (after[0] == '=' && after[1] != '=') return true;
    }
    return false;
}

/* Lua knows only the line on which a call starts, but a misspelt key is easy to find from there. */
static void add_line_of_key(report *to, const char *message, int number, const char *line) {
    const char *end = strstr(message, ": unknown key"), *key = end;
    while (key && key > message && is_in_name(key[-1])) key--;
    for (int below = 0; key != end && line && below < MAX_CALL_LINES; below++, line = wbm_lua_next_line(line)) {
        if (!sets_key(line, key, (size_t)(end - key))) continue;
        if (below) add_line(to, number + below, line);
        return;
    }
}

static void add_source(report *to, wbm_script_line place, const char *message) {
    const wbm_script_file_entry *file = wbm_script_find_file(to->script, place.file);
    const char *line = file && place.line > 0 ? file->source.bytes : NULL;
    for (int number = 1; line && number < place.line; number++) line = wbm_lua_next_line(line);
    if (!line) return;
    add_line(to, place.line, line);
    add_line_of_key(to, message, place.line, line);
}

static void add_mod(report *to, const char *lead, const char *file) {
    const wbm_mod *mod = wbm_mod_of_file(to->script, file);
    if (!mod) return;
    add_bytes(to, lead, strlen(lead), strlen(lead), "\n");
    add(to, " mod \"%s\"%s%s", mod->name, mod->version[0] ? " " : "", mod->version);
}

static bool is_same_place(wbm_script_line a, wbm_script_line b) {
    return a.line == b.line && strcmp(a.file, b.file) == 0;
}

/* Adds the frames that lie in scripts' own files. A line that calls itself counts once. */
static void gather_calls(const wbm_script *script, lua_State *thread, wbm_calls *calls) {
    lua_Debug frame;
    for (int level = 0; level < WBM_LUA_MAX_FRAMES && !calls->has_more && lua_getstack(thread, level, &frame);
         level++) {
        lua_getinfo(thread, "Sln", &frame);
        const wbm_script_file_entry *file =
            frame.source[0] == '@' ? wbm_script_find_file(script, frame.source + 1) : NULL;
        if (!file) continue;
        const wbm_script_line here = {file->path, frame.currentline};
        if (calls->count && is_same_place(here, calls->items[calls->count - 1].place)) continue;
        calls->has_more = calls->count == WBM_MAX_SHOWN_CALLS;
        if (calls->has_more) return;
        wbm_call *call = &calls->items[calls->count++];
        call->place = here;
        snprintf(call->function, sizeof call->function, "%s", frame.name && frame.linedefined ? frame.name : "");
    }
}

static bool has_same_cause(const wbm_calls *calls, const char *message) {
    return calls->cause[0] && strstr(message, calls->cause);
}

void wbm_report_note_coroutine(wbm_script *script, lua_State *coroutine, const lua_State *resumer) {
    wbm_calls *calls = &script->coroutine_calls;
    const char *message = lua_type(coroutine, -1) == LUA_TSTRING ? lua_tostring(coroutine, -1) : "";
    /* Either the error is on its way out of a coroutine that this one resumed, or it is a new one. */
    if (!has_same_cause(calls, message) || calls->resumer != coroutine) *calls = (wbm_calls){0};
    calls->resumer = resumer;
    snprintf(calls->cause, sizeof calls->cause, "%s", message);
    gather_calls(script, coroutine, calls);
}

static void add_calls(report *to, const wbm_calls *calls, wbm_script_line place) {
    for (int i = 0; i < calls->count; i++) {
        const wbm_call *call = &calls->items[i];
        if (is_same_place(call->place, place)) continue;
        add(to, "\n  called from %s:%d", call->place.file, call->place.line);
        if (call->function[0]) add(to, ", in %s", call->function);
        add_mod(to, ", in", call->place.file);
        place.line = -1;
    }
    if (calls->has_more) add(to, "\n  and from further calls");
}

void wbm_report_write(wbm_script *script, lua_State *thread, const char *message) {
    report to = {script};
    wbm_calls calls = {0};
    const wbm_calls *inner = &script->coroutine_calls;
    if (inner->resumer == thread && has_same_cause(inner, message)) calls = *inner;
    if (thread) gather_calls(script, thread, &calls);
    wbm_script_line place = thread ? wbm_lua_find_caller(thread) : script->budget.refused_at;
    if (!place.file) place.file = "";
    message = take_place(script, message, &place);
    if (place.file[0]) add(&to, "%s:%d: ", place.file, place.line);
    add_bytes(&to, message, strlen(message), MAX_MESSAGE_BYTES, "\t\n");
    add_source(&to, place, message);
    add_mod(&to, "\n  in", place.file);
    add_calls(&to, &calls, place);
}

const char *wbm_script_report(const wbm_script *script) { return script->report; }
