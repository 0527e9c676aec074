#include "runtime/script.h"

#include <stdatomic.h>
#include <string.h>

void *wbm_script_reallocate(const wbm_script *script, void *memory, size_t size) {
    const wbm_allocator *allocator = wbm_context_allocator(script->context);
    return memory || size ? allocator->reallocate(allocator->user, memory, size) : NULL;
}

char *wbm_script_copy_text(const wbm_script *script, const char *text) {
    char *copy = wbm_script_reallocate(script, NULL, strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

bool wbm_script_add_text(const wbm_script *script, wbm_texts *texts, const char *text) {
    char **items = wbm_script_reallocate(script, (void *)texts->items, (texts->count + 1) * sizeof *items);
    if (!items) return false;
    texts->items = items;
    items[texts->count] = wbm_script_copy_text(script, text);
    return items[texts->count] && ++texts->count;
}

lua_State *wbm_script_lua(const wbm_script *script) { return script->L; }

void wbm_script_interrupt(wbm_script *script) { atomic_store(&script->budget.interrupted, true); }

bool wbm_script_is_stopping(const wbm_script *script) {
    return script && (atomic_load(&script->budget.stop) || atomic_load(&script->budget.interrupted));
}

const wbm_script_file_entry *wbm_script_find_file(const wbm_script *script, const char *path) {
    for (size_t i = 0; i < script->file_count; i++) {
        if (strcmp(script->files[i].path, path) == 0) return &script->files[i];
    }
    return NULL;
}

wbm_script_file_entry *wbm_script_watch(wbm_script *script, const char *path) {
    const wbm_script_file_entry *known = wbm_script_find_file(script, path);
    if (known) return &script->files[known - script->files];
    wbm_script_file_entry *files =
        wbm_script_reallocate(script, script->files, (script->file_count + 1) * sizeof *files);
    if (!files) return NULL;
    script->files = files;
    files[script->file_count] = (wbm_script_file_entry){wbm_script_copy_text(script, path)};
    return files[script->file_count].path ? &files[script->file_count++] : NULL;
}

size_t wbm_script_file_count(const wbm_script *script) { return script->file_count; }

const char *wbm_script_file(const wbm_script *script, size_t index) {
    return index < script->file_count ? script->files[index].path : NULL;
}

const char *wbm_lua_next_line(const char *line) {
    line += strcspn(line, "\r\n");
    if (!line[0]) return NULL;
    return line + 1 + ((line[1] == '\r' || line[1] == '\n') && line[1] != line[0]);
}

const wbm_mod *wbm_mod_named(const wbm_script *script, const char *name) {
    for (size_t i = 0; script && i < script->mod_count; i++) {
        if (strcmp(script->mods[i].name, name) == 0) return &script->mods[i];
    }
    return NULL;
}

const wbm_mod *wbm_mod_of_file(const wbm_script *script, const char *file) {
    const wbm_mod *deepest = NULL;
    for (size_t i = 0; script && i < script->mod_count; i++) {
        const wbm_mod *mod = &script->mods[i];
        if (strncmp(file, mod->folder, strlen(mod->folder)) != 0) continue;
        if (!deepest || strlen(mod->folder) > strlen(deepest->folder)) deepest = mod;
    }
    return deepest;
}
