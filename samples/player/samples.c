#include "samples.h"

#include "base/process.h"
#include "common.h"
#include "wayberm/spelling.h"

#include <stdio.h>
#include <string.h>

typedef struct scene {
    char *name, *script;
} scene;

typedef LIST(scene) scene_list;

typedef struct scene_search {
    const char *folder;
    scene_list scenes;
} scene_search;

static wbm_status add_if_scene(void *user, const char *name, wbm_error *error) {
    (void)error;
    scene_search *search = user;
    const bool single = ends_with(name, ".lua");
    char *script =
        text_of("%s%s%s%s", search->folder, wbm_path_separator(search->folder), name, single ? "" : "/main.lua");
    if (name[0] != '.' && is_file(script)) {
        APPEND(&search->scenes, (scene){text_of("%.*s", (int)strlen(name) - (single ? 4 : 0), name), script});
    } else {
        free(script);
    }
    return WBM_OK;
}

static int compare_scenes(const void *a, const void *b) {
    return strcmp(((const scene *)a)->script, ((const scene *)b)->script);
}

/* By name. */
static scene_list scenes_in(const char *folder) {
    scene_search search = {folder};
    wbm_disk_visit_folder(folder, add_if_scene, &search, NULL);
    if (search.scenes.count) qsort(search.scenes.items, search.scenes.count, sizeof(scene), compare_scenes);
    return search.scenes;
}

/* They are found from the program's own folder: in a package, in the build, or where they are installed. */
static scene_list find_samples(char folder[WBM_MAX_PATH]) {
    static const char *const places[] = {"samples", BUILT_SAMPLES, INSTALLED_SAMPLES};
    char program[WBM_MAX_PATH];
    scene_list samples = {0};
    if (!wbm_process_path(program)) return samples;
    for (size_t i = 0; !samples.count && i < COUNT_OF(places); i++) {
        char *place = text_of("%.*s%s", (int)(wbm_path_name(program) - program), program, places[i]);
        if (wbm_disk_resolve(place, folder, NULL) == WBM_OK) samples = scenes_in(folder);
        free(place);
    }
    return samples;
}

static scene_list all_samples(void) {
    char folder[WBM_MAX_PATH];
    return find_samples(folder);
}

static void free_scenes(scene_list *scenes) {
    for (size_t i = 0; i < scenes->count; i++) {
        free(scenes->items[i].name);
        free(scenes->items[i].script);
    }
    free(scenes->items);
}

bool samples_contain(const char *path) {
    char folder[WBM_MAX_PATH];
    scene_list samples = find_samples(folder);
    const bool is_among = samples.count && wbm_path_below(path, folder);
    free_scenes(&samples);
    return is_among;
}

/* The first sentence of the comment that a script opens with. */
static void print_summary(const char *script) {
    const wbm_file_reader disk = wbm_disk_reader();
    wbm_stream stream;
    char head[1024] = "";
    size_t size = sizeof head - 1;
    if (disk.open(disk.user, script, &stream, NULL) == WBM_OK) {
        stream.read(stream.handle, head, &size, NULL);
        stream.close(stream.handle);
    }
    bool ended = false;
    for (const char *line = head; !ended && strncmp(line, "--", 2) == 0;) {
        const char *text = line + strspn(line, "- "), *stop = strstr(text, ". "), *end = text + strcspn(text, "\r\n");
        const int length = (int)((stop && stop < end ? stop + 1 : end) - text);
        printf("%s%.*s", line == head ? "" : " ", length, text);
        ended = !length || text[length - 1] == '.';
        line = end + strspn(end, "\r");
        line += *line == '\n';
    }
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

char *samples_choose(void) {
    scene_list samples = all_samples();
    if (!samples.count) puts("There are no samples beside the program. If it is still in its zip, unpack all of that.");
    for (size_t i = 0; i < samples.count; i++) {
        printf("%3zu  %-15s ", i + 1, samples.items[i].name);
        print_summary(samples.items[i].script);
    }
    fputs("\nType a number and press Enter, or drop a scene or a map here. Enter alone closes this window.\n> ",
          stdout);
    char line[WBM_MAX_PATH], *answer = NULL, *end = NULL;
    if (wbm_process_read_line(line)) {
        /* A console puts quotes round a dropped path that has a space. */
        const char *start = line + strspn(line, " \"");
        size_t length = strlen(start);
        while (length && strchr(" \"\r\n", start[length - 1])) length--;
        const unsigned long number = strtoul(start, &end, 10);
        if (end == start + length && number >= 1 && number <= samples.count) {
            answer = text_of("%s", samples.items[number - 1].script);
        } else if (length) {
            answer = text_of("%.*s", (int)length, start);
        }
    }
    free_scenes(&samples);
    return answer;
}

/* Among the samples and the scenes that lie beside the missing one. */
static char *find_by_name(const char *name, const wbm_error *reason, char **why) {
    const char *file = wbm_path_name(name);
    const bool has_folder = file != name;
    char *folder = has_folder ? text_of("%.*s", (int)(file - name), name) : text_of(".");
    char *stem = text_of("%.*s", (int)strlen(file) - (ends_with(file, ".lua") ? 4 : 0), file);
    scene_list lists[] = {scenes_in(folder), has_folder ? (scene_list){0} : all_samples()};
    wbm_guess guess = {stem};
    char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t k = 0; k < lists[i].count && !found; k++) {
            if (strcmp(lists[i].items[k].name, stem) == 0) found = text_of("%s", lists[i].items[k].script);
            wbm_guess_offer(&guess, lists[i].items[k].name);
        }
    }
    if (!found && guess.best) {
        *why = text_of("%s; did you mean \"%s%s%s\"?", reason->message, has_folder ? folder : "", guess.best,
                       file + strlen(stem));
    } else if (!found) {
        *why = text_of("%s", reason->message);
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) free_scenes(&lists[i]);
    free(folder);
    free(stem);
    return found;
}

char *samples_resolve(const char *name, char **why) {
    /* A folder of something else, such as a scene's exported tiles, does not hide the scene of its name. */
    char *wanted =
        wbm_disk_is_folder(name) && !folder_holds(name, "mod.lua") ? path_in(name, "main.lua") : text_of("%s", name);
    wbm_error reason;
    const bool is_there = wbm_disk_inspect(wanted, &reason).kind != WBM_DISK_NOTHING;
    free(wanted);
    if (is_there) return text_of("%s", name);
    char *with_ending = text_of("%s.lua", name);
    if (is_file(with_ending)) return with_ending;
    free(with_ending);
    return find_by_name(name, &reason, why);
}
