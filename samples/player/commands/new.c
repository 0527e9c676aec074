/* wayberm new: a starter scene or mod, with the definitions from which an editor completes the API. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): the C library's own switch, for realpath */

#include "commands/commands.h"
#include "editor_files.h"
#include "starter_files.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* Those that lead to a file. Leaves the reason in errno. */
static bool make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const bool made = wbm_disk_is_folder(path) || mkdir(path, 0777) == 0;
        *slash = '/';
        if (!made && errno == EEXIST) errno = ENOTDIR;
        if (!made) return false;
    }
    return true;
}

/* The folder's own name, as far as a mod's may spell it. The caller frees it. */
static char *mod_name_of(const char *folder) {
    char *whole = realpath(folder, NULL);
    const char *own = whole ? strrchr(whole, '/') + 1 : "";
    LIST(char) name = {0};
    for (; *own; own++) {
        const bool sound = isalnum((unsigned char)*own);
        if (!sound && (!name.count || name.items[name.count - 1] == '_')) continue;
        APPEND(&name, (char)(sound ? tolower((unsigned char)*own) : '_'));
    }
    free(whole);
    APPEND(&name, '\0');
    if (name.count > 1 && strcmp(name.items, "stock") != 0) return name.items;
    free(name.items);
    return text_of(PLACEHOLDER);
}

static bool write_file(const new_file *file, const char *name) {
    FILE *stream = make_folders(file->path) ? fopen(file->path, "wx") : NULL;
    if (!stream) return false;
    const char *rest = file->text;
    for (const char *found; file->is_starter && (found = strstr(rest, PLACEHOLDER));
         rest = found + strlen(PLACEHOLDER)) {
        fprintf(stream, "%.*s%s", (int)(found - rest), rest, name);
    }
    const bool written = fputs(rest, stream) != EOF;
    if (fclose(stream) == 0 && written) return true;
    const int reason = errno;
    unlink(file->path);
    errno = reason;
    return false;
}

static int write_files(const file_list *files, const char *folder) {
    for (size_t i = 0; i < files->count; i++) {
        if (access(files->items[i].path, F_OK) != 0) continue;
        return complain("\"%s\" is there already, so nothing was written", files->items[i].path);
    }
    if (!make_folders(files->items[0].path)) return complain("cannot make \"%s\": %s", folder, strerror(errno));
    char *name = mod_name_of(folder);
    size_t written = 0;
    while (written < files->count && write_file(&files->items[written], name)) written++;
    const int status =
        written < files->count ? complain("cannot write \"%s\": %s", files->items[written].path, strerror(errno)) : 0;
    while (status && written) unlink(files->items[--written].path);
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
    for (size_t end = strlen(folder); end > 1 && folder[end - 1] == '/';) folder[--end] = '\0';
    file_list files = plan_files(folder, opts->mod);
    const int status = write_files(&files, folder);
    if (!status) print_next_steps(folder, opts->mod);
    for (size_t i = 0; i < files.count; i++) free(files.items[i].path);
    free(files.items);
    free(folder);
    return status;
}
