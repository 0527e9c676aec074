/* A backtracking matcher for Lua's patterns (section 6.4.1 of its manual), which counts its steps.
 *
 * It tries alternatives in Lua's own order, so it takes as many steps as Lua will. It gives no captures: it only shows
 * whether a search ends within the budgets. */
#include "sandbox/patterns.h"

#include "runtime/budget/budget.h"

#include <ctype.h>
#include <string.h>

#define STEPS_PER_LOOK 65536
/* Beyond Lua's own limits, at which it raises. */
#define MAX_DEPTH 256
#define MAX_CAPTURES 40

enum { OPEN = -1, POSITION = -2 };

typedef struct matcher {
    lua_State *L;
    const char *start, *end, *pattern_end;
    size_t steps;
    bool is_faulty; /* The pattern is, and Lua would raise here. */
    int capture_count;
    struct {
        const char *start;
        ptrdiff_t size;
    } captures[MAX_CAPTURES];
} matcher;

static void spend(matcher *run, size_t steps) {
    run->steps += steps;
    if (run->steps < STEPS_PER_LOOK) return;
    run->steps = 0;
    wbm_lua_check_budget(run->L);
}

static const char *give_up(matcher *run) {
    run->is_faulty = true;
    return NULL;
}

static bool is_in_class(int letter, int name) {
    static const char names[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *found = name ? strchr(names, tolower(name)) : NULL;
    if (!found && tolower(name) != 'z') return letter == name;
    return (found ? tests[found - names](letter) != 0 : !letter) != (isupper(name) != 0);
}

/* `set` is at its "[", and `last` at its "]". */
static bool is_in_set(int letter, const unsigned char *set, const unsigned char *last) {
    const bool is_negated = set[1] == '^';
    for (const unsigned char *at = set + 1 + is_negated; at < last; at++) {
        if (*at == '%') {
            if (is_in_class(letter, *++at)) return !is_negated;
        } else {
            const int low = *at;
            if (at[1] == '-' && at + 2 < last) at += 2;
            if (low <= letter && letter <= *at) return !is_negated;
        }
    }
    return is_negated;
}

/* The end of what stands for one letter: itself, a class or a set. NULL if it is cut off. */
static const char *end_of_item(matcher *run, const char *item) {
    if (*item == '%') return item + 1 < run->pattern_end ? item + 2 : give_up(run);
    if (*item != '[') return item + 1;
    const char *at = item + 1 + (item[1] == '^');
    while (at < run->pattern_end) {
        at += *at == '%' ? 2 : 1;
        if (at < run->pattern_end && *at == ']') return at + 1;
    }
    return give_up(run);
}

static bool item_takes(matcher *run, const char *item, const char *item_end, char letter) {
    spend(run, (size_t)(item_end - item));
    switch (*item) {
    case '.': return true;
    case '%': return is_in_class((unsigned char)letter, (unsigned char)item[1]);
    case '[': return is_in_set((unsigned char)letter, (const unsigned char *)item, (const unsigned char *)item_end - 1);
    default: return *item == letter;
    }
}

/* Where the rest of the pattern ends in the text, or NULL if it does not fit. */
static const char *fit(matcher *run, const char *text, const char *pattern, int depth);

static const char *fit_capture(matcher *run, const char *text, const char *pattern, int depth) {
    int index = run->capture_count;
    const bool opens = *pattern == '(', is_position = opens && pattern[1] == ')';
    if (opens) {
        if (index == MAX_CAPTURES) return give_up(run);
        run->captures[index].start = text;
        run->captures[run->capture_count++].size = is_position ? POSITION : OPEN;
    } else {
        do index--;
        while (index >= 0 && run->captures[index].size != OPEN);
        if (index < 0) return give_up(run);
        run->captures[index].size = text - run->captures[index].start;
    }
    const char *end = fit(run, text, pattern + 1 + is_position, depth + 1);
    if (!end && opens) run->capture_count--;
    if (!end && !opens) run->captures[index].size = OPEN;
    return end;
}

static const char *skip_balanced(matcher *run, const char *text, char opening, char closing) {
    if (text == run->end || *text != opening) return NULL;
    for (size_t unclosed = 1; ++text < run->end; spend(run, 1)) {
        if (*text == closing && --unclosed == 0) return text + 1;
        if (*text != closing && *text == opening) unclosed++;
    }
    return NULL;
}

/* %b, %f or %1 to %9, of which each fits in one way at most. Moves the pattern on. */
static const char *skip_special(matcher *run, const char *text, const char **pattern) {
    const char *rest = *pattern + 2;
    if (rest[-1] == 'b') {
        if (run->pattern_end - rest < 2) return give_up(run);
        *pattern = rest + 2;
        return skip_balanced(run, text, rest[0], rest[1]);
    }
    if (rest[-1] == 'f') {
        *pattern = *rest == '[' ? end_of_item(run, rest) : give_up(run);
        if (!*pattern || item_takes(run, rest, *pattern, text == run->start ? '\0' : text[-1])) return NULL;
        return item_takes(run, rest, *pattern, *text) ? text : NULL;
    }
    const int index = rest[-1] - '1';
    if (index < 0 || index >= run->capture_count || run->captures[index].size == OPEN) return give_up(run);
    const ptrdiff_t size = run->captures[index].size;
    *pattern = rest;
    if (size == POSITION || size > run->end - text) return NULL;
    spend(run, (size_t)size / 16);
    return memcmp(run->captures[index].start, text, (size_t)size) == 0 ? text + size : NULL;
}

/* An item with "*", "+" or "-" after it, which fits at least once here. */
static const char *fit_repeated(matcher *run, const char *text, const char *item, const char *sign, int depth) {
    const char *least = text + (*sign == '+'), *end = NULL;
    if (*sign == '-') {
        while (!(end = fit(run, text, sign + 1, depth + 1)) && !run->is_faulty && text < run->end &&
               item_takes(run, item, sign, *text)) {
            text++;
        }
        return end;
    }
    while (text < run->end && item_takes(run, item, sign, *text)) text++;
    while (!(end = fit(run, text, sign + 1, depth + 1)) && !run->is_faulty && text > least) text--;
    return end;
}

static const char *fit(matcher *run, const char *text, const char *pattern, int depth) {
    if (depth > MAX_DEPTH) return give_up(run);
    for (spend(run, 1); text && pattern < run->pattern_end && !run->is_faulty; spend(run, 1)) {
        if (*pattern == '(' || *pattern == ')') return fit_capture(run, text, pattern, depth);
        if (*pattern == '$' && pattern + 1 == run->pattern_end) return text == run->end ? text : NULL;
        if (*pattern == '%' && pattern[1] && strchr("bf0123456789", pattern[1])) {
            text = skip_special(run, text, &pattern);
            continue;
        }
        const char *sign = end_of_item(run, pattern);
        if (!sign) return NULL;
        const bool takes = text < run->end && item_takes(run, pattern, sign, *text);
        if (takes && *sign && strchr("*+-", *sign)) return fit_repeated(run, text, pattern, sign, depth);
        const char *end = takes && *sign == '?' ? fit(run, text + 1, sign + 1, depth + 1) : NULL;
        if (end) return end;
        const bool is_optional = *sign && strchr("*-?", *sign);
        if (!is_optional) text = takes ? text + 1 : NULL;
        pattern = sign + is_optional;
    }
    return run->is_faulty ? NULL : text;
}

lua_Integer wbm_search_count(lua_State *L, const wbm_search *search) {
    const char *text = search->text + search->from, *pattern = search->pattern, *last_end = NULL;
    matcher run = {L, search->text, search->text + search->size, pattern + search->pattern_size};
    if (search->is_plain) {
        for (; run.end - text >= (ptrdiff_t)search->pattern_size; text++) {
            if (memcmp(text, pattern, search->pattern_size) == 0) return 1;
            spend(&run, 1 + search->pattern_size / 16);
        }
        return 0;
    }
    const bool is_anchored = search->may_anchor && *pattern == '^';
    lua_Integer count = 0;
    while (count < search->most && text <= run.end && !run.is_faulty) {
        run.capture_count = 0;
        const char *end = fit(&run, text, pattern + is_anchored, 0);
        const bool is_match = end && end != last_end;
        count += is_match;
        if (is_anchored) break;
        if (is_match) last_end = end;
        text = is_match ? end : text + 1;
    }
    return run.is_faulty ? -1 : count;
}
