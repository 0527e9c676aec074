/* The record that wayberm/provenance.h reads. Unless the host has asked for one, these calls do nothing. */
#pragma once

#include "wayberm/lua.h"

#include <lua.h>

/* The parts of the ledger. */
typedef enum wbm_ledger_part {
    WBM_LEDGER_ENTRIES = 1, /* As a list, and by the addresses of their things. */
    WBM_LEDGER_TALLIES,     /* By type, file and line. */
    WBM_LEDGER_DRAFTS,      /* By path, as are the texts. */
    WBM_LEDGER_TEXTS,
} wbm_ledger_part;

/* An object of world:spawn keeps no spec, so it has a line but no keys. */
typedef enum wbm_ledger_role { WBM_LEDGER_VALUE, WBM_LEDGER_MEMBER, WBM_LEDGER_OBJECT } wbm_ledger_role;

typedef struct wbm_ledger_entry {
    wbm_script_line line;
    const char *library;
    size_t ordinal;
    const size_t *count;
    wbm_ledger_role role;
} wbm_ledger_entry;

/* An entry's user values. Its updates are a wbm_script_line for each key. */
enum { WBM_ENTRY_THING = 1, WBM_ENTRY_KEYS, WBM_ENTRY_UPDATES, WBM_ENTRY_LIBRARY };

void wbm_ledger_open(lua_State *L);
/* Pushes the part, or nothing if there is no ledger. It never raises or allocates. */
bool wbm_ledger_push(lua_State *L, wbm_ledger_part part);

/* The thing at `index` has just been made. A value or a member has its spec in user value 1. */
void wbm_ledger_note_made(lua_State *L, int index, wbm_ledger_role role);
/* Likewise, it has been updated with the table at `changes`. */
void wbm_ledger_note_update(lua_State *L, int index, int changes);

/* The draft of a file, borrowed; its bytes are NULL if there is none. */
wbm_file wbm_ledger_draft(lua_State *L, const char *path);
void wbm_ledger_note_text(lua_State *L, const char *path, wbm_file text);
