/* wayberm new: a starter scene or mod, with the definitions from which an editor completes the API. */
#include "commands/commands.h"
#include "editor_files.h"
#include "starter_files.h"

#include <ctype.h>
#include <string.h>

/* In a starter, this stands for the mod's name. */
#define PLACEHOLDER "my_mod"
#define EDITOR_FOLDER ".wayberm"

static const char editor_settings[] = "{\n"
                                      "  \"runtime.version\": \"Lua 5.4\",\n"
                                      "  \"workspace.library\": [\"" EDITOR_FOLDER "\"],\n"
                                      "  \"workspace.ignoreDir\": [\"" EDITOR_FOLDER "\"],\n"
                                      "  \"workspace.checkThirdParty\": false\n"
                                      "}\n";

typedef struct new_file {
    char *path;
    const char *text;
    bool is_starter;
} new_file;

typedef LIST(new_file) file_list;

static file_list plan_files(const char *folder, bool mod) {
    file_list files = {0};
    const char *kind = mod ? "mod/" : "scene/";
    for (size_t i = 0; starter_files[i].path; i++) {
        if (strncmp(starter_files[i].path, kind, strlen(kind)) != 0) continue;
        APPEND(&files, (new_file){text_of("%s/%s", folder, starter_files[i].path + strlen(kind)),
                                  starter_files[i].bytes, true});
    }
    APPEND(&files, (new_file){text_of("%s/.luarc.json", folder), editor_settings});
    for (size_t i = 0; editor_files[i].path; i++) {
        APPEND(&files,
               (new_file){text_of("%s/" EDITOR_FOLDER "/%s", folder, editor_files[i].path), editor_files[i].bytes});
    }
    return files;
}

/* The folder's own name, as far as a mod's may spell it. The caller frees it. */
static char *mod_name_of(const char *folder) {
    char whole[WBM_MAX_PATH];
    const char *own = wbm_disk_resolve(folder, whole, NULL) == WBM_OK ? wbm_path_name(whole) : "";
    LIST(char) name = {0};
    for (; *own; own++) {
        const bool sound = isalnum((unsigned char)*own);
        if (!sound && (!name.count || name.items[name.count - 1] == '_')) continue;
        APPEND(&name, (char)(sound ? tolower((unsigned char)*own) : '_'));
    }
    APPEND(&name, '\0');
    if (name.count > 1 && strcmp(name.items, "stock") != 0) return name.items;
    free(name.items);
    return text_of(PLACEHOLDER);
}

static bool write_file(const new_file *file, const char *name, wbm_error *error) {
    char *text = text_of("%s", file->text);
    size_t done = 0;
    for (const char *found; file->is_starter && (found = strstr(text + done, PLACEHOLDER));) {
        char *named = text_of("%.*s%s%s", (int)(found - text), text, name, found + strlen(PLACEHOLDER));
        done = (size_t)(found - text) + strlen(name);
        free(text);
        text = named;
    }
    const bool written = wbm_disk_make_folders_for(file->path, false, error) == WBM_OK &&
                         wbm_disk_create(file->path, text, strlen(text), error) == WBM_OK;
    free(text);
    return written;
}

static int write_files(const file_list *files, const char *folder) {
    for (size_t i = 0; i < files->count; i++) {
        if (wbm_disk_inspect(files->items[i].path, NULL).kind == WBM_DISK_NOTHING) continue;
        return complain("\"%s\" is there already, so nothing was written", files->items[i].path);
    }
    wbm_error error;
    if (wbm_disk_make_folders_for(files->items[0].path, false, &error) != WBM_OK) return complain_of(&error);
    char *name = mod_name_of(folder);
    size_t written = 0;
    while (written < files->count && write_file(&files->items[written], name, &error)) written++;
    const int status = written < files->count ? complain_of(&error) : 0;
    while (status && written) wbm_disk_remove(files->items[--written].path, NULL);
    free(name);
    return status;
}

static void print_next_steps(const char *folder, bool mod) {
    const char *quote = strpbrk(folder, " &()';") ? "\"" : "";
    char *word = text_of("%s%s%s", quote, folder, quote);
    if (mod) {
        printf("Made a mod in %s. Edit init.lua, and see each save at once:\n\n"
               "  wayberm preview %s\n  wayberm run %s\n",
               folder, word, word);
    } else {
        printf("Made a scene in %s. Edit main.lua or profiles.lua, and see each save at once:\n\n"
               "  wayberm run %s\n  wayberm preview %s%s/profiles.lua%s\n",
               folder, word, quote, folder, quote);
    }
    puts("\nOpen the folder in an editor with lua-language-server, and it completes the API.");
    free(word);
}

int command_new(const options *opts) {
    char *folder = text_of("%s", opts->operand);
    for (size_t end = strlen(folder); end > 1 && !wbm_path_name(folder)[0];) folder[--end] = '\0';
    file_list files = plan_files(folder, opts->mod);
    const int status = write_files(&files, folder);
    if (!status) print_next_steps(folder, opts->mod);
    for (size_t i = 0; i < files.count; i++) free(files.items[i].path);
    free(files.items);
    free(folder);
    return status;
}
