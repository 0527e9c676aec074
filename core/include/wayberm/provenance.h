/* wayberm::lua: which call of a script made each thing, for a host that edits scripts.
 *
 * A thing is what a world keeps (a road, a pad, paint, ...) or a material, model, section, profile or junction style.
 * An object of world:spawn is one too, with no id and no keys. A thing is known by its address. All of this belongs to
 * the thread that owns the script, and what it gives lives as long as the script does. */
#ifndef WAYBERM_PROVENANCE_H
#define WAYBERM_PROVENANCE_H

#include "wayberm/lua.h"

WBM_BEGIN_DECLS

/** Text that a script is to take for one of its Lua files, in place of what the file holds. */
typedef struct wbm_script_draft {
    const char *path; /**< As the script spells it: see wbm_script_file. */
    wbm_file text;
} wbm_script_draft;

/** Call it before wbm_script_run. The script then keeps each thing alive, with its provenance. The drafts are copied.
 */
WBM_API wbm_status wbm_script_track_provenance(wbm_script *script, const wbm_script_draft *drafts, size_t draft_count,
                                               wbm_error *error);

/** The bytes of a Lua file as the script read them, borrowed. They are NULL if it has not. */
WBM_API wbm_file wbm_script_text(const wbm_script *script, const char *path);

typedef struct wbm_provenance {
    const void *thing;
    const char *kind;     /**< As in messages: "road", "placed model", "profile". */
    uint64_t id;          /**< The core's id for it, or the address of a section, profile or junction style. */
    bool is_member;       /**< A world keeps it. */
    wbm_script_line line; /**< The innermost line of a script's file that was running. */
    /** The library, such as "wayberm/osm.lua", that made it on that line's behalf; "" for any other go-between, such
     * as pcall; NULL if the line made it itself. */
    const char *library;
    size_t ordinal, count; /**< It is the ordinal-th, from 1, of the things of its kind that the line made itself. */
} wbm_provenance;

/** In the order of their making: each value, and each member that is still part of the first world. What the host has
 * made by its own calls is left out. */
WBM_API void wbm_script_visit_things(const wbm_script *script, void (*visit)(void *user, const wbm_provenance *made),
                                     void *user);
/** False if that is no thing of the script's. */
WBM_API bool wbm_script_provenance(const wbm_script *script, const void *thing, wbm_provenance *made);

/** The line of the last `:update` that gave a key of the thing another value. Its file is "" if there was none. */
WBM_API wbm_script_line wbm_script_update_line(const wbm_script *script, const void *thing, const char *key);

/** Calls `visit` for each name of wb.define whose thing has been made, in no particular order. */
WBM_API void wbm_script_visit_named_things(const wbm_script *script,
                                           void (*visit)(void *user, const char *name, const void *thing), void *user);

/** Pushes a copy of a thing's keys, as the script left them, onto another Lua state; nil if it is no thing. A vector
 * becomes `{x, y, z}`, a mirrored section `{mirror = section}`, and all else that is not plain data its address, as a
 * light userdata. It may raise in that state. */
WBM_API void wbm_script_copy_keys(const wbm_script *script, const void *thing, struct lua_State *to);

/** Pushes a thing onto the script's own state, or for NULL the first world; nil if there is none. */
WBM_API void wbm_script_push_thing(const wbm_script *script, const void *thing);

WBM_END_DECLS
#endif
