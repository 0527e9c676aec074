#include "options.h"

#include "wayberm/export.h"
#include "wayberm/lua.h"
#include "wayberm/patterns.h"
#include "wayberm/render.h"
#include "wayberm/spelling.h"
#include "wayberm/tiles.h"

#include <math.h>
#include <string.h>

enum {
    FOR_PICTURES = FOR_RUN | FOR_SHOT | FOR_PREVIEW | FOR_EDIT,
    FOR_CAMERAS = FOR_PICTURES & ~FOR_PREVIEW,
    FOR_SCENES = FOR_PICTURES | FOR_CHECK | FOR_EXPORT,
    FOR_MAPS = FOR_SCENES & ~(FOR_PREVIEW | FOR_EDIT),
    FOR_ALL = FOR_SCENES | FOR_NEW,
};

typedef enum option_kind { FLAG, TEXT, TEXTS, CHOICE, WHOLE, REAL, HOUR } option_kind;

typedef struct option {
    const char *name, *value;
    unsigned commands;
    option_kind kind;
    size_t field;
    const char *help;
    double low, high;
    const char *(*choice)(int index); /* The name of each from `low` to `high`. */
    char letter;
} option;

static const char *simd_choice(int index) { return wbm_simd_name((wbm_simd)index); }
static const char *view_choice(int index) { return wbm_view_mode_name((wbm_view_mode)index); }
static const char *quality_choice(int index) { return wbm_quality_name((wbm_quality)index); }
static const char *preset_choice(int index) { return wbm_export_preset_name((wbm_export_preset)index); }
static const char *side_choice(int index) { return index == WBM_MAP_KEEPS_LEFT ? "left" : "right"; }

#define FIELD(name) offsetof(options, name)
#define ANYWHERE -WBM_MAX_COORDINATE, WBM_MAX_COORDINATE

/* A value of several numbers has as many as its placeholder has parts. */
static const option table[] = {
    {"--output", "FILE.png", FOR_SHOT, TEXT, FIELD(output), "the picture to write", .letter = 'o'},
    {"--output", "FILE.png", FOR_PREVIEW, TEXT, FIELD(output), "write one sheet of all profiles, and open no window",
     .letter = 'o'},
    {"--output", "FILE.png", FOR_EDIT, TEXT, FIELD(output), "write a picture of the editor, and open no window",
     .letter = 'o'},
    {"--output", "FILE", FOR_EXPORT, TEXT, FIELD(output),
     ".glb, .json, .xodr, heights as .png, .r16, .raw, or a folder of tiles", .letter = 'o'},
    {"--line", "N", FOR_EDIT, WHOLE, FIELD(line), "select what that line of the scene makes, and look at it", 1, 1e9},
    {"--json", NULL, FOR_CHECK, FLAG, FIELD(json), "print the report as one line of JSON"},
    {"--strict", NULL, FOR_CHECK, FLAG, FIELD(strict), "fail on a warning"},
    {"--watch", NULL, FOR_CHECK, FLAG, FIELD(watch), "check again on each save, until Ctrl-C"},
    {"--area", "X0,Z0,X1,Z1", FOR_EXPORT, REAL, FIELD(area), "what to cover (default: the world's area)", ANYWHERE},
    {"--lod", "N", FOR_EXPORT, WHOLE, FIELD(lod), "make the terrain's cells 2^N times as wide", 0, WBM_MAX_TILE_LEVEL},
    {"--no-patterns", NULL, FOR_EXPORT, FLAG, FIELD(no_patterns), "write flat colours, and no textures of patterns"},
    {"--pattern-size", "N", FOR_EXPORT, WHOLE, FIELD(pattern_size), "of those textures: a power of two (default: 512)",
     WBM_MIN_PATTERN_SIZE, WBM_MAX_PATTERN_SIZE},
    {"--simplify", "METRES", FOR_EXPORT, REAL, FIELD(simplify), "leave out terrain triangles, within this error",
     WBM_MIN_EXPORT_ERROR, WBM_MAX_EXPORT_ERROR},
    {"--levels", "N", FOR_EXPORT, WHOLE, FIELD(levels), "add N coarser levels of detail", 0, WBM_MAX_EXPORT_LEVELS},
    {"--collision", NULL, FOR_EXPORT, FLAG, FIELD(collision), "add bare meshes of all that cars hit"},
    {"--no-lights", NULL, FOR_EXPORT, FLAG, FIELD(no_lights), "leave out the light of lamps"},
    {"--preset", "NAME", FOR_EXPORT, CHOICE, FIELD(preset), "names and light units for ", 0, WBM_PRESET_COUNT - 1,
     preset_choice},
    {"--weights", NULL, FOR_EXPORT, FLAG, FIELD(weights), "also write a grey PNG for each of the terrain's layers"},
    {"--tiles", "METRES", FOR_EXPORT, REAL, FIELD(tiles), "write a .glb for each square so wide, and an index",
     WBM_MIN_EXPORT_TILE, WBM_MAX_EXPORT_TILE},
    {"--shard", "K/N", FOR_EXPORT, WHOLE, FIELD(shard), "write only the Kth of N shares of those files", 1, 1e6},
    {"--size", "WxH", FOR_CAMERAS, WHOLE, FIELD(size), "in pixels (default: 1280x720)", 1, WBM_MAX_FRAME_SIZE},
    {"--size", "WxH", FOR_PREVIEW, WHOLE, FIELD(size), "of the window, or of each profile on the sheet", 1,
     WBM_MAX_FRAME_SIZE},
    {"--camera", "X,Y,Z", FOR_CAMERAS, REAL, FIELD(camera), "where the camera stands", ANYWHERE},
    {"--target", "X,Y,Z", FOR_CAMERAS, REAL, FIELD(target), "what it looks at", ANYWHERE},
    {"--fov", "DEGREES", FOR_CAMERAS, REAL, FIELD(fov), "how much it sees, from top to bottom", 1, 170},
    {"--time", "HOUR", FOR_PICTURES, HOUR, FIELD(time), "the time of day, as 18.5 or 18:30", 0, 24},
    {"--view", "NAME", FOR_PICTURES, CHOICE, FIELD(view), "", 0, WBM_VIEW_COUNT - 1, view_choice},
    {"--quality", "NAME", FOR_PICTURES, CHOICE, FIELD(quality), "", 0, WBM_QUALITY_COUNT - 1, quality_choice},
    {"--lanes", NULL, FOR_CAMERAS, FLAG, FIELD(lanes), "draw the lanes near the camera"},
    {"--after", "SECONDS", FOR_SHOT, REAL, FIELD(after), "let a game play for so long first", 0, 86400},
    {"--problems", NULL, FOR_SHOT, FLAG, FIELD(problems), "mark the places of warnings"},
    {"--frames", "N", FOR_RUN | FOR_PREVIEW, WHOLE, FIELD(frames), "close the window after N frames of the scene", 1,
     1e9},
    {"--heights", "FILE", FOR_MAPS, TEXTS, FIELD(heights),
     "real terrain for a map: .hgt, .tif or .asc; may be repeated"},
    {"--drive-on", "SIDE", FOR_MAPS, CHOICE, FIELD(drive_on),
     "the side of a map's traffic, which is else guessed: ", WBM_MAP_KEEPS_LEFT, WBM_MAP_KEEPS_RIGHT, side_choice},
    {"--mod", NULL, FOR_NEW, FLAG, FIELD(mod), "start a mod, with a scene to try it in"},
    {"--mods", "DIR", FOR_ALL, TEXTS, FIELD(mods), "a mod, or a folder of mods; may be repeated"},
    {"--saves", "DIR", FOR_RUN, TEXT, FIELD(saves), "where games save (default: ~/.local/share/wayberm/saves)"},
    {"--saves", "DIR", FOR_SHOT | FOR_CHECK | FOR_EXPORT, TEXT, FIELD(saves),
     "where games save (default: only in memory)"},
    {"--trust", NULL, FOR_ALL, FLAG, FIELD(trust), "no sandbox: scripts may use any file and all of Lua"},
    {"--time-limit", "SECONDS", FOR_SCENES, REAL, FIELD(time_limit),
     "stop a script that runs so long (default: 10; 0: never)", 0, 1e6},
    {"--memory-limit", "MB", FOR_SCENES, WHOLE, FIELD(memory_limit),
     "stop a script that holds so much (default: 1024; 0: never)", 0, 1 << 24},
    {"--threads", "N", FOR_ALL, WHOLE, FIELD(threads), "worker threads (default: one per core)", 0, WBM_MAX_WORKERS},
    {"--simd", "NAME", FOR_ALL, CHOICE, FIELD(simd), "the widest instructions: ", WBM_SIMD_BASELINE, WBM_SIMD_AVX512,
     simd_choice},
    {"--help", NULL, FOR_ALL, FLAG, FIELD(help), "print this", .letter = 'h'},
};

int wrong_call(const char *command_name) {
    fprintf(stderr, "See \"wayberm %s%s--help\".\n", command_name ? command_name : "", command_name ? " " : "");
    return EXIT_WRONG_CALL;
}

static void print_choices(FILE *out, const option *row) {
    for (int i = (int)row->low; i <= row->high; i++) {
        fprintf(out, "%s%s", i == row->low ? "" : i == row->high ? " or " : ", ", row->choice(i));
    }
}

void options_print(FILE *out, command_bit command) {
    for (const option *row = table; row < table + COUNT_OF(table); row++) {
        if (!(row->commands & command)) continue;
        char call[64];
        snprintf(call, sizeof call, "%s %s", row->name, row->value ? row->value : "");
        fprintf(out, row->letter ? "  -%c, %-22s %s" : "   %c  %-22s %s", row->letter ? row->letter : ' ', call,
                row->help);
        if (row->kind == CHOICE) print_choices(out, row);
        fputc('\n', out);
    }
}

static bool read_choice(const option *row, const char *text, int *chosen) {
    wbm_guess guess = {text};
    for (*chosen = (int)row->low; *chosen <= row->high; ++*chosen) {
        if (strcmp(text, row->choice(*chosen)) == 0) return true;
        wbm_guess_offer(&guess, row->choice(*chosen));
    }
    fprintf(stderr, "wayberm: %s takes ", row->name);
    print_choices(stderr, row);
    fprintf(stderr, ", not \"%s\"", text);
    if (guess.best) fprintf(stderr, "; did you mean \"%s\"?", guess.best);
    fputc('\n', stderr);
    return false;
}

/* Decimal only: strtod alone would take "0x600" for one number. Gives where it ends, or NULL. */
static const char *read_number(const char *text, double *value) {
    text += strspn(text, " ");
    const size_t length = strspn(text, "+-.0123456789eE");
    char digits[64], *end;
    if (!length || length >= sizeof digits) return NULL;
    snprintf(digits, sizeof digits, "%.*s", (int)length, text);
    *value = strtod(digits, &end);
    return *end ? NULL : text + length + strspn(text + length, " ");
}

static const char *read_minutes(const char *text, double *hour) {
    double minutes = 0;
    const char *end = read_number(text, &minutes);
    if (!end || end - text != 2 || minutes < 0 || minutes >= 60 || *hour != floor(*hour)) return NULL;
    *hour += minutes / 60;
    return end;
}

static bool read_numbers(const option *row, const char *text, numbers *read) {
    const char *separators = strchr(row->value, 'x') ? "xX" : strchr(row->value, '/') ? "/" : ",";
    size_t count = 1;
    for (const char *part = row->value; *part; part++) count += *part == separators[0];

    const char *at = text;
    for (size_t i = 0; at && i < count; i++) {
        double *value = &read->at[i];
        at = i == 0 ? read_number(at, value) : *at && strchr(separators, *at) ? read_number(at + 1, value) : NULL;
        if (at && row->kind == HOUR && *at == ':') at = read_minutes(at + 1, value);
        if (!(*value >= row->low && *value <= row->high) || (row->kind == WHOLE && *value != floor(*value))) at = NULL;
    }
    read->set = at && !*at;
    if (!read->set) {
        complain("%s takes %s, %s%snumber%s from %.10g to %.10g, not \"%s\"", row->name, row->value,
                 count > 1 ? "" : "a ", row->kind == WHOLE ? "whole " : "", count > 1 ? "s" : "", row->low, row->high,
                 text);
    }
    return read->set;
}

static bool read_value(options *opts, const option *row, const char *text) {
    void *field = (char *)opts + row->field;
    switch (row->kind) {
    case TEXT: *(const char **)field = text; return true;
    case TEXTS: APPEND((word_list *)field, text); return true;
    case CHOICE: return read_choice(row, text, field);
    default: return read_numbers(row, text, field);
    }
}

static bool is_called(const option *row, const char *name) {
    return strcmp(name, row->name) == 0 || (row->letter && name[1] == row->letter && !name[2]);
}

static const option *find_option(const char *name, command_bit command, const char *command_name) {
    /* The dashes are left out of the guess, so that they neither count as likeness nor have to be right. */
    wbm_guess guess = {name + strspn(name, "-")};
    bool elsewhere = false;
    for (const option *row = table; row < table + COUNT_OF(table); row++) {
        if (is_called(row, name) && (row->commands & command)) return row;
        if (is_called(row, name)) elsewhere = true;
        if (row->commands & command) wbm_guess_offer(&guess, row->name + 2);
    }
    if (guess.best) {
        complain("%s has no option \"%s\"; did you mean \"--%s\"?", command_name, name, guess.best);
    } else {
        complain("%s has no option \"%s\"%s", command_name, name, elsewhere ? ", which is for another command" : "");
    }
    return NULL;
}

/* `next` is the word after it, or NULL. Gives how many words the option took, or 0. */
static int read_option(options *opts, const option *row, const char *attached, const char *next) {
    if (row->kind == FLAG) {
        if (attached) complain("%s takes no value, but was given \"%s\"", row->name, attached);
        *((bool *)opts + row->field) = true;
        return !attached;
    }
    const char *value = attached ? attached : next;
    if (!value || !value[0] || (!attached && strncmp(value, "--", 2) == 0)) {
        complain("%s needs a value: %s %s", row->name, row->name, row->value);
        return 0;
    }
    return read_value(opts, row, value) ? 2 - (attached != NULL) : 0;
}

int options_read(options *opts, command_bit command, const char *command_name, int count, char *const *words) {
    *opts = (options){.command = command};
    bool options_ended = false;
    for (int i = 0, taken; i < count && !opts->help; i += taken) {
        const char *word = words[i];
        taken = 1;
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && word[0] == '-') {
            const char *equals = strchr(word, '=');
            char *name = text_of("%.*s", (int)strcspn(word, "="), word);
            const option *row = find_option(name, command, command_name);
            free(name);
            taken = row ? read_option(opts, row, equals ? equals + 1 : NULL, i + 1 < count ? words[i + 1] : NULL) : 0;
        } else if (opts->operand) {
            complain("%s takes one name, but was given \"%s\" and \"%s\"", command_name, opts->operand, word);
            taken = 0;
        } else {
            opts->operand = word;
        }
        if (!taken) return wrong_call(command_name);
    }
    return 0;
}

void options_free(options *opts) {
    free((void *)opts->mods.items);
    free((void *)opts->heights.items);
}
