/* Splits the text of a Lua 5.4 file into tokens. It finds where each begins and ends, and leaves their values to Lua.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum token_kind {
    TOKEN_END,
    TOKEN_BROKEN, /* A string or a comment that never ends. */
    TOKEN_NAME,
    TOKEN_KEYWORD,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SYMBOL,
} token_kind;

typedef struct token {
    token_kind kind;
    size_t from, to;
} token;

/* The part of a file that Lua reads: after a byte order mark and a first line with "#", and before DOS's end mark. */
typedef struct code {
    const char *bytes; /* Of the whole file. */
    size_t from, to;
} code;

code code_of_file(const char *bytes, size_t size);

/* The first token at or after `at`. */
token token_at(const code *text, size_t at);
/* Whether it is that keyword or symbol. */
bool token_is(const code *text, token found, const char *spelling);

/* How many bytes the line break at `at` has, or 0. As for Lua, that is CR or LF, or one of each. */
size_t line_break_size(const code *text, size_t at);
