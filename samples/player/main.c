/* The wayberm command: finds what was asked for, and hands over to it. */
#include "base/process.h"
#include "commands/commands.h"
#include "samples.h"
#include "wayberm/spelling.h"

#include <string.h>

typedef struct command {
    const char *name, *operands;
    command_bit bit;
    int (*run)(const application *app);
    const char *summary, *details;
} command;

#define ABOUT_SCENES                                                                                                   \
    "SCENE is a .lua file, a folder with main.lua, the name of a sample, or a map: .osm, .osm.pbf or .xodr."

static const command commands[] = {
    {"run", "[SCENE]", FOR_RUN, command_run, "open a scene in a window, and reload it on each save",
     ABOUT_SCENES "\nWith none, it lists the samples. In the window, F1 lists the keys."},
    {"edit", "SCENE", FOR_EDIT, command_edit, "change a scene with the mouse, in its own Lua file",
     "SCENE is a .lua file or a folder with main.lua. A .lua file that is not there yet is started."},
    {"shot", "SCENE -o FILE.png", FOR_SHOT, command_shot, "draw one finished frame, with no display needed",
     ABOUT_SCENES "\nUnless the scene or an option places the camera, it frames the roads."},
    {"check", "SCENE", FOR_CHECK, command_check, "build a scene with no GPU, and report on it",
     ABOUT_SCENES "\nCounts, times and the hash go to standard output, and warnings to standard error."},
    {"export", "SCENE -o FILE.glb", FOR_EXPORT, command_export, "write a scene as glTF, JSON, OpenDRIVE or a heightmap",
     ABOUT_SCENES "\nA file is replaced whole or not at all. With --tiles, a rerun skips the files that are finished."},
    {"preview", "FILE", FOR_PREVIEW, command_preview, "show profiles in cross-section, with their transitions",
     "FILE is a script that returns or defines profiles, a mod's folder, or a scene."},
    {"new", "DIR", FOR_NEW, NULL, "start a scene or a mod, set up for an editor",
     "DIR is made if it is missing. No file in it is ever replaced."},
};

static void print_overview(FILE *out) {
    fputs("Wayberm builds terrain and roads from Lua scripts.\n\nusage: wayberm COMMAND [OPTION...]\n\n", out);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fprintf(out, "  %-8s%-19s%s\n", commands[i].name, commands[i].operands, commands[i].summary);
    }
    fputs("\n\"wayberm COMMAND --help\" lists a command's options, and \"wayberm --version\" prints the version.\n"
          "Exit status: 0, 1 for a fault in the scene or its files, 2 for a wrong call.\n",
          out);
}

static int print_help(const command *about) {
    printf("wayberm %s: %s\n\nusage: wayberm %s %s [OPTION...]\n\n%s\n\n", about->name, about->summary, about->name,
           about->operands, about->details);
    options_print(stdout, about->bit);
    return EXIT_SUCCESS;
}

static const command *find_command(const char *name) {
    wbm_guess guess = {name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0) return &commands[i];
        wbm_guess_offer(&guess, commands[i].name);
    }
    wbm_guess_offer(&guess, "--help");
    wbm_guess_offer(&guess, "--version");
    if (ends_with(name, ".lua") || wbm_script_is_map(name) || (!guess.best && wbm_disk_is_folder(name))) {
        complain("a command comes first; did you mean \"wayberm run %s\"?", name);
    } else if (guess.best) {
        complain("there is no command \"%s\"; did you mean \"%s\"?", name, guess.best);
    } else {
        complain("there is no command \"%s\"", name);
    }
    return NULL;
}

static int check_call(const command *asked, const options *opts) {
    const bool lacks_output = strstr(asked->operands, "-o") && !opts->output;
    if (!opts->operand || !opts->operand[0] || lacks_output) {
        complain("%s is missing: wayberm %s %s", opts->operand && lacks_output ? "the output" : "a name", asked->name,
                 asked->operands);
    } else if (opts->output && asked->bit != FOR_EXPORT && !ends_with(opts->output, ".png")) {
        complain("%s writes a PNG, so \"%s\" should end in .png", asked->name, opts->output);
    } else if (ends_with(opts->operand, ".hgt") || ends_with(opts->operand, ".hgt.zip") ||
               ends_with(opts->operand, ".tif")) {
        complain("\"%s\" holds heights, which go under a map: wayberm %s MAP --heights %s", opts->operand, asked->name,
                 opts->operand);
    } else if ((opts->heights.count || opts->drive_on) && !wbm_script_is_map(opts->operand)) {
        complain("%s is for a map, which \"%s\" is not; a script calls %s", opts->drive_on ? "--drive-on" : "--heights",
                 opts->operand, opts->drive_on ? "wb.world { drive_on }" : "world:heightmap");
    } else {
        return 0;
    }
    return wrong_call(asked->name);
}

static int carry_out(const command *asked, const options *opts) {
    if (opts->help) return print_help(asked);
    if (asked->bit == FOR_RUN && !opts->operand) return samples_list();
    int status = check_call(asked, opts);
    if (status) return status;
    if (asked->bit == FOR_NEW) return command_new(opts);
    if (asked->bit == FOR_EDIT) status = command_edit_prepare(opts);
    if (status) return status;

    application app;
    status = application_open(&app, opts);
    if (!status) status = asked->run(&app);
    application_close(&app);
    return status;
}

static int dispatch(int count, char **words) {
    if (count == 0) {
        print_overview(stderr);
        return EXIT_WRONG_CALL;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("wayberm " WBM_VERSION);
        return EXIT_SUCCESS;
    }
    const bool helps = strcmp(words[0], "help") == 0 || strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0;
    if (helps && count == 1) {
        print_overview(stdout);
        return EXIT_SUCCESS;
    }
    const command *asked = find_command(words[helps]);
    if (!asked) return wrong_call(NULL);
    if (helps) return print_help(asked);

    options opts;
    int status = options_read(&opts, asked->bit, asked->name, count - 1, words + 1);
    if (!status) status = carry_out(asked, &opts);
    options_free(&opts);
    return status;
}

static int run_scene(char *scene) { return dispatch(2, (char *[]){"run", scene}); }

/* After a double click. The list comes back when a window closes, below whatever went wrong there. */
static int offer_samples(void) {
    puts("Wayberm " WBM_VERSION
         " builds terrain and roads from Lua scripts. In a sample's window, F1 lists the keys.\n");
    for (char *scene; (scene = samples_choose()); free(scene)) {
        run_scene(scene);
        putchar('\n');
    }
    return EXIT_SUCCESS;
}

/* The desktop names it by its whole path, and a person may not. */
static bool is_dropped(int count, char **words) {
    return wbm_process_takes_drops() && count == 1 &&
           (wbm_path_is_absolute(words[0])
                ? wbm_disk_inspect(words[0], NULL).kind != WBM_DISK_NOTHING
                : is_file(words[0]) && (ends_with(words[0], ".lua") || wbm_script_is_map(words[0])));
}

int main(int count, char **words) {
    /* Outputs take their names only once they are whole, so Ctrl-C may end the program wherever it is. */
    wbm_process_begin(&count, &words);
    int status = count == 1 && wbm_process_owns_console() ? offer_samples()
                 : is_dropped(count - 1, words + 1)       ? run_scene(words[1])
                                                          : dispatch(count - 1, words + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) status = complain("cannot write to standard output");
    if (status != EXIT_SUCCESS) wbm_process_hold_console();
    return status;
}
