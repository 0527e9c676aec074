/* The options of all commands: one table says what each means, who takes it, and how it is read. */
#pragma once

#include "common.h"

#include <stdio.h>

typedef enum command_bit {
    FOR_RUN = 1,
    FOR_SHOT = 2,
    FOR_CHECK = 4,
    FOR_EXPORT = 8,
    FOR_PREVIEW = 16,
    FOR_NEW = 32,
    FOR_EDIT = 64,
} command_bit;

/* An option's value that is one number or several. */
typedef struct numbers {
    bool set;
    double at[4];
} numbers;

typedef LIST(const char *) word_list;

typedef struct options {
    const char *operand; /* The scene, file or folder; NULL if none was named. */
    const char *output;
    const char *saves;
    command_bit command;
    word_list mods, heights;
    numbers threads, time_limit, memory_limit;
    numbers size, camera, target, fov, time, frames, after, line;
    numbers area, lod, tiles, shard, simplify, levels, pattern_size;
    int preset;
    bool collision, no_lights, no_patterns, weights;
    int simd, view, quality, drive_on; /* As the engine numbers them. */
    bool help, trust, json, strict, watch, lanes, problems, mod;
} options;

/* Gives 0, or complains and gives EXIT_WRONG_CALL. Either way, end with options_free. It borrows the words. */
int options_read(options *opts, command_bit command, const char *command_name, int count, char *const *words);
void options_free(options *opts);

void options_print(FILE *out, command_bit command);

/* Says where help is to be had, after a complaint, and gives EXIT_WRONG_CALL. `command_name` may be NULL. */
int wrong_call(const char *command_name);
