#include "editor/document/tokens.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Zero past the end. */
static char peek(const code *text, size_t at) { return at < text->to ? text->bytes[at] : (char)'\0'; }

static bool is_among(char c, const char *set) { return c && strchr(set, c); }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

size_t line_break_size(const code *text, size_t at) {
    const char first = peek(text, at);
    if (first != '\n' && first != '\r') return 0;
    return peek(text, at + 1) == (first == '\n' ? '\r' : '\n') ? 2 : 1;
}

static size_t end_of_line(const code *text, size_t at) {
    while (at < text->to && !line_break_size(text, at)) at++;
    return at;
}

code code_of_file(const char *bytes, size_t size) {
    const size_t mark = strlen(BYTE_ORDER_MARK);
    code text = {bytes, size >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0, size};
    while (text.to > text.from && (bytes[text.to - 1] == '\x1a' || !bytes[text.to - 1])) text.to--;
    if (peek(&text, text.from) == '#') text.from = end_of_line(&text, text.from);
    return text;
}

/* The size of a long bracket such as [==[ at `at`, or 0. */
static size_t long_bracket_size(const code *text, size_t at, char bracket) {
    if (peek(text, at) != bracket) return 0;
    size_t size = 1;
    while (peek(text, at + size) == '=') size++;
    return peek(text, at + size) == bracket ? size + 1 : 0;
}

static token long_string(const code *text, size_t from) {
    const size_t size = long_bracket_size(text, from, '[');
    for (size_t at = from + size; at < text->to; at++) {
        if (long_bracket_size(text, at, ']') == size) return (token){TOKEN_STRING, from, at + size};
    }
    return (token){TOKEN_BROKEN, from, text->to};
}

static token short_string(const code *text, size_t from) {
    size_t at = from + 1;
    while (at < text->to && text->bytes[at] != text->bytes[from] && !line_break_size(text, at)) {
        if (text->bytes[at++] != '\\') continue;
        if (peek(text, at) == 'z') {
            for (at++; is_space(peek(text, at));) at++;
        } else {
            at += line_break_size(text, at) == 2 ? 2 : 1;
        }
    }
    const bool is_closed = peek(text, at) == text->bytes[from];
    return is_closed ? (token){TOKEN_STRING, from, at + 1} : (token){TOKEN_BROKEN, from, text->to};
}

static token number(const code *text, size_t from) {
    const bool is_hexadecimal = peek(text, from) == '0' && is_among(peek(text, from + 1), "xX");
    size_t at = from;
    for (char c = peek(text, at); is_digit(c) || is_letter(c) || c == '.'; c = peek(text, at)) {
        at += is_among(c, is_hexadecimal ? "pP" : "eE") && is_among(peek(text, at + 1), "+-") ? 2 : 1;
    }
    return (token){TOKEN_NUMBER, from, at};
}

static bool is_spelled(const code *text, token found, const char *spelling) {
    const size_t size = found.to - found.from;
    return size && text->bytes[found.from] == spelling[0] && strlen(spelling) == size &&
           memcmp(text->bytes + found.from, spelling, size) == 0;
}

bool token_is(const code *text, token found, const char *spelling) {
    return (found.kind == TOKEN_KEYWORD || found.kind == TOKEN_SYMBOL) && is_spelled(text, found, spelling);
}

static token word(const code *text, size_t from) {
    static const char *const keywords[] = {"and",      "break",  "do",   "else", "elseif", "end",   "false", "for",
                                           "function", "goto",   "if",   "in",   "local",  "nil",   "not",   "or",
                                           "repeat",   "return", "then", "true", "until",  "while", NULL};
    token found = {TOKEN_NAME, from, from};
    while (is_letter(peek(text, found.to)) || is_digit(peek(text, found.to))) found.to++;
    for (const char *const *keyword = keywords; *keyword; keyword++) {
        if (is_spelled(text, found, *keyword)) found.kind = TOKEN_KEYWORD;
    }
    return found;
}

static token symbol(const code *text, size_t from) {
    const char first = text->bytes[from], second = peek(text, from + 1);
    size_t size = 1;
    if ((first == second && is_among(first, ".:/<>=")) || (second == '=' && is_among(first, "<>~"))) size++;
    if (size == 2 && first == '.' && peek(text, from + 2) == '.') size++;
    return (token){TOKEN_SYMBOL, from, from + size};
}

token token_at(const code *text, size_t at) {
    while (at < text->to) {
        const char first = text->bytes[at], second = peek(text, at + 1);
        if (is_space(first)) {
            at++;
        } else if (first == '-' && second == '-' && long_bracket_size(text, at + 2, '[')) {
            const token comment = long_string(text, at + 2);
            if (comment.kind == TOKEN_BROKEN) return comment;
            at = comment.to;
        } else if (first == '-' && second == '-') {
            at = end_of_line(text, at);
        } else if (is_letter(first)) {
            return word(text, at);
        } else if (is_digit(first) || (first == '.' && is_digit(second))) {
            return number(text, at);
        } else if (first == '"' || first == '\'') {
            return short_string(text, at);
        } else {
            return long_bracket_size(text, at, '[') ? long_string(text, at) : symbol(text, at);
        }
    }
    return (token){TOKEN_END, text->to, text->to};
}
