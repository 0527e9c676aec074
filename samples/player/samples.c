#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): the C library's own switch, for realpath */

#include "samples.h"

#include "common.h"
#include "wayberm/spelling.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct scene {
    char *name, *script;
} scene;

typedef LIST(scene) scene_list;

/* The caller frees it. NULL if it is not to be found. */
static char *samples_folder(void) {
    static const char *const places[] = {BUILT_SAMPLES, INSTALLED_SAMPLES};
    char *executable = realpath("/proc/self/exe", NULL), *folder = NULL;
    for (size_t i = 0; executable && !folder && i < COUNT_OF(places); i++) {
        char *place = text_of("%.*s/%s", (int)(strrchr(executable, '/') - executable), executable, places[i]);
        folder = realpath(place, NULL);
        free(place);
    }
    free(executable);
    return folder;
}

/* By name. `folder` may be NULL. */
static scene_list scenes_in(const char *folder) {
    scene_list scenes = {0};
    struct dirent **entries = NULL;
    const int count = folder ? scandir(folder, &entries, NULL, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const bool single = ends_with(name, ".lua");
        char *script = text_of("%s/%s%s", folder, name, single ? "" : "/main.lua");
        if (name[0] != '.' && is_file(script)) {
            APPEND(&scenes, (scene){text_of("%.*s", (int)strlen(name) - (single ? 4 : 0), name), script});
        } else {
            free(script);
        }
        free(entries[i]);
    }
    free((void *)entries);
    return scenes;
}

static scene_list all_samples(void) {
    char *folder = samples_folder();
    const scene_list samples = scenes_in(folder);
    free(folder);
    return samples;
}

static void free_scenes(scene_list *scenes) {
    for (size_t i = 0; i < scenes->count; i++) {
        free(scenes->items[i].name);
        free(scenes->items[i].script);
    }
    free(scenes->items);
}

/* The first sentence of the comment that a script opens with. */
static void print_summary(const char *script) {
    FILE *file = fopen(script, "r");
    char line[256];
    bool ended = false;
    for (int i = 0; file && !ended && fgets(line, sizeof line, file) && strncmp(line, "--", 2) == 0; i++) {
        const char *text = line + strspn(line, "- "), *stop = strstr(text, ". ");
        const int length = stop ? (int)(stop + 1 - text) : (int)strcspn(text, "\r\n");
        printf("%s%.*s", i ? " " : "", length, text);
        ended = !length || text[length - 1] == '.';
    }
    if (file) fclose(file);
    putchar('\n');
}

int samples_list(void) {
    scene_list samples = all_samples();
    if (samples.count) puts("Open a scene with \"wayberm run FILE.lua\", or one of these samples by its name:\n");
    for (size_t i = 0; i < samples.count; i++) {
        printf("  %-15s ", samples.items[i].name);
        print_summary(samples.items[i].script);
    }
    const int status = samples.count ? EXIT_SUCCESS
                                     : complain("there are no samples in " INSTALLED_SAMPLES
                                                ", seen from the folder that wayberm is in");
    free_scenes(&samples);
    return status;
}

/* Among the samples and the scenes that lie beside the missing one. */
static char *find_by_name(const char *name, int reason, char **why) {
    const char *slash = strrchr(name, '/'), *file = slash ? slash + 1 : name;
    char *folder = slash ? text_of("%.*s", (int)(file - name), name) : text_of(".");
    char *stem = text_of("%.*s", (int)strlen(file) - (ends_with(file, ".lua") ? 4 : 0), file);
    scene_list lists[] = {scenes_in(folder), slash ? (scene_list){0} : all_samples()};
    wbm_guess guess = {stem};
    char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t k = 0; k < lists[i].count && !found; k++) {
            if (strcmp(lists[i].items[k].name, stem) == 0) found = text_of("%s", lists[i].items[k].script);
            wbm_guess_offer(&guess, lists[i].items[k].name);
        }
    }
    if (!found && guess.best) {
        *why = text_of("cannot open \"%s\": %s; did you mean \"%s%s%s\"?", name, strerror(reason), slash ? folder : "",
                       guess.best, file + strlen(stem));
    } else if (!found) {
        *why = text_of("cannot open \"%s\": %s", name, strerror(reason));
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) free_scenes(&lists[i]);
    free(folder);
    free(stem);
    return found;
}

char *samples_resolve(const char *name, char **why) {
    struct stat facts;
    if (stat(name, &facts) == 0) return text_of("%s", name);
    const int reason = errno;
    char *with_ending = text_of("%s.lua", name);
    if (is_file(with_ending)) return with_ending;
    free(with_ending);
    return find_by_name(name, reason, why);
}
