/* A recursive-descent parser for the grammar in section 9 of Lua's manual.
 *
 * Finished nodes wait on a stack until the rule around them ends, and then become its children. Operators need no
 * precedence, since the editor only asks whether a value is computed. After a fault the parser sees the end of the
 * file, so every rule unwinds by itself. */
#include "editor/document/syntax.h"

#include "wayberm/lua.h"

#include <string.h>

/* Lua's own parser stops at a depth of 200, and at 200 locals in a function. */
#define MAX_DEPTH 250
#define MAX_LOCALS_IN_SCOPE 4096

typedef struct parser {
    syntax_tree *tree;
    token next;
    size_t taken; /* Where the last token ended. */
    LIST(syntax_id) waiting, scope;
    int depth;
    bool failed;
} parser;

/* Where a rule began. */
typedef struct mark {
    size_t from, waiting;
} mark;

static syntax_node *node_of(const parser *p, syntax_id id) { return &p->tree->nodes.items[id]; }
static mark here(const parser *p) { return (mark){p->next.from, p->waiting.count}; }

static void fail(parser *p) {
    if (!p->failed) p->tree->fault = p->next.from;
    p->failed = true;
    p->next = (token){TOKEN_END, p->taken, p->taken};
}

static void advance(parser *p) {
    if (p->failed) return;
    p->taken = p->next.to;
    p->next = token_at(&p->tree->text, p->taken);
}

static bool sees(const parser *p, const char *spelling) { return token_is(&p->tree->text, p->next, spelling); }

static bool sees_any(const parser *p, const char *const *spellings) {
    while (*spellings && !sees(p, *spellings)) spellings++;
    return *spellings != NULL;
}

static bool takes(parser *p, const char *spelling) {
    const bool seen = sees(p, spelling);
    if (seen) advance(p);
    return seen;
}

static void expect(parser *p, const char *spelling) {
    if (!takes(p, spelling)) fail(p);
}

/* Ends a node, whose children are those that have waited since `start`. */
static syntax_id finish(parser *p, syntax_kind kind, mark start) {
    const size_t to = p->taken > start.from ? p->taken : start.from;
    const syntax_id id = (syntax_id)APPEND(&p->tree->nodes, (syntax_node){kind, (uint32_t)start.from, (uint32_t)to});
    for (syntax_node *made = node_of(p, id); p->waiting.count > start.waiting;) {
        const syntax_id child = p->waiting.items[--p->waiting.count];
        node_of(p, child)->parent = id;
        node_of(p, child)->next_sibling = made->first_child;
        made->first_child = child;
    }
    APPEND(&p->waiting, id);
    return id;
}

static syntax_id leaf(parser *p, syntax_kind kind) {
    const mark start = here(p);
    advance(p);
    return finish(p, kind, start);
}

static syntax_id word(parser *p, syntax_kind kind) {
    if (p->next.kind != TOKEN_NAME) fail(p);
    return leaf(p, kind);
}

/* Scopes. */

/* Brings the declarations that have waited since `start` into scope. */
static void declare(parser *p, mark start) {
    for (size_t i = start.waiting; i < p->waiting.count; i++) {
        syntax_node *node = node_of(p, p->waiting.items[i]);
        if (node->kind != SYNTAX_DECLARATION) continue;
        node->scope_from = (uint32_t)p->taken;
        APPEND(&p->scope, p->waiting.items[i]);
    }
    if (p->scope.count > MAX_LOCALS_IN_SCOPE) fail(p);
}

static void leave_scope(parser *p, size_t count) {
    while (p->scope.count > count) node_of(p, p->scope.items[--p->scope.count])->scope_to = (uint32_t)p->next.from;
}

static syntax_id name(parser *p) {
    const syntax_id id = word(p, SYNTAX_NAME);
    syntax_node *use = node_of(p, id);
    const char *bytes = p->tree->text.bytes;
    for (size_t i = p->scope.count; i-- && !use->declaration;) {
        const syntax_node *local = node_of(p, p->scope.items[i]);
        if (local->to - local->from == use->to - use->from &&
            memcmp(bytes + local->from, bytes + use->from, use->to - use->from) == 0) {
            use->declaration = p->scope.items[i];
        }
    }
    return id;
}

/* `value` is 0 where no one expression gives it. */
static void assign(parser *p, syntax_id target, syntax_id value) {
    if (value) node_of(p, value)->target = target;
    const syntax_id local = node_of(p, target)->kind == SYNTAX_DECLARATION ? target : node_of(p, target)->declaration;
    if (local) node_of(p, local)->value = node_of(p, local)->assignments++ ? 0 : value;
}

/* Pairs the targets that have waited since `start` with the values from `first_value` on. */
static void assign_each(parser *p, mark start, size_t first_value) {
    for (size_t i = start.waiting, value = first_value; i < first_value; i++, value++) {
        assign(p, p->waiting.items[i], value < p->waiting.count ? p->waiting.items[value] : 0);
    }
}

/* Expressions. */

static void expression(parser *p);
static void statements(parser *p);

static void expressions(parser *p) {
    do expression(p);
    while (takes(p, ","));
}

static void block(parser *p) {
    const size_t outer = p->scope.count;
    statements(p);
    leave_scope(p, outer);
}

static void field(parser *p) {
    const mark start = here(p);
    const code *text = &p->tree->text;
    if (takes(p, "[")) {
        expression(p);
        expect(p, "]");
        expect(p, "=");
    } else if (p->next.kind == TOKEN_NAME && token_is(text, token_at(text, p->next.to), "=")) {
        word(p, SYNTAX_KEY);
        advance(p);
    }
    expression(p);
    const syntax_id id = finish(p, SYNTAX_FIELD, start);
    if (sees(p, ",") || sees(p, ";")) node_of(p, id)->separator = (uint32_t)p->next.from;
}

static void table(parser *p) {
    const mark start = here(p);
    advance(p);
    while (!sees(p, "}")) {
        field(p);
        if (!takes(p, ",") && !takes(p, ";")) break;
    }
    expect(p, "}");
    finish(p, SYNTAX_TABLE, start);
}

/* From the parameters on. */
static syntax_id function_body(parser *p, mark start) {
    const size_t outer = p->scope.count;
    expect(p, "(");
    do {
        if (p->next.kind == TOKEN_NAME) assign(p, word(p, SYNTAX_DECLARATION), 0);
    } while (takes(p, ","));
    takes(p, "...");
    expect(p, ")");
    declare(p, start);
    statements(p);
    leave_scope(p, outer);
    expect(p, "end");
    return finish(p, SYNTAX_FUNCTION, start);
}

static void arguments(parser *p) {
    const mark start = here(p);
    if (sees(p, "{")) {
        table(p);
    } else if (p->next.kind == TOKEN_STRING) {
        leaf(p, SYNTAX_STRING);
    } else {
        expect(p, "(");
        if (!sees(p, ")")) expressions(p);
        expect(p, ")");
    }
    finish(p, SYNTAX_ARGUMENTS, start);
}

/* A name or a bracketed expression, with the members and calls that follow it. */
static syntax_id suffixed(parser *p) {
    const mark start = here(p);
    syntax_id id = 0;
    if (takes(p, "(")) {
        expression(p);
        expect(p, ")");
        id = finish(p, SYNTAX_OPERATION, start);
    } else {
        id = name(p);
    }
    for (;;) {
        syntax_kind kind = SYNTAX_MEMBER;
        if (takes(p, ".") || takes(p, ":")) {
            word(p, SYNTAX_KEY);
        } else if (takes(p, "[")) {
            expression(p);
            expect(p, "]");
        } else if (sees(p, "(") || sees(p, "{") || p->next.kind == TOKEN_STRING) {
            arguments(p);
            kind = SYNTAX_CALL;
        } else {
            return id;
        }
        id = finish(p, kind, start);
    }
}

static void operand(parser *p) {
    const mark start = here(p);
    if (p->next.kind == TOKEN_NUMBER || p->next.kind == TOKEN_STRING) {
        leaf(p, p->next.kind == TOKEN_NUMBER ? SYNTAX_NUMBER : SYNTAX_STRING);
    } else if (sees(p, "{")) {
        table(p);
    } else if (sees(p, "nil") || sees(p, "true") || sees(p, "false")) {
        leaf(p, SYNTAX_CONSTANT);
    } else if (sees(p, "...")) {
        leaf(p, SYNTAX_OPERATION);
    } else if (takes(p, "function")) {
        function_body(p, start);
    } else {
        suffixed(p);
    }
}

/* Takes a minus sign into the number that follows it, unless a comment or a line break parts them. */
static bool takes_negative_number(parser *p) {
    if (!sees(p, "-")) return false;
    const token digits = token_at(&p->tree->text, p->next.to);
    size_t at = p->next.to;
    while (at < digits.from && p->tree->text.bytes[at] == ' ') at++;
    if (digits.kind != TOKEN_NUMBER || at < digits.from) return false;
    p->next.to = digits.to;
    leaf(p, SYNTAX_NUMBER);
    return true;
}

static void expression(parser *p) {
    static const char *const unary[] = {"-", "not", "#", "~", NULL};
    static const char *const binary[] = {"+", "-",  "*", "/",  "//", "^",  "%",  "&",  "~",   "|",  ">>",
                                         "<", "<<", ">", "<=", ">=", "==", "~=", "..", "and", "or", NULL};
    if (++p->depth > MAX_DEPTH) fail(p);
    const mark start = here(p);
    bool is_computed = false;
    for (;;) {
        if (!takes_negative_number(p)) {
            if (!sees_any(p, unary)) {
                operand(p);
            } else {
                is_computed = true;
                advance(p);
                continue;
            }
        }
        if (sees(p, ",") || !sees_any(p, binary)) break;
        is_computed = true;
        advance(p);
    }
    if (is_computed) finish(p, SYNTAX_OPERATION, start);
    p->depth--;
}

/* Statements. */

static void local(parser *p, mark start) {
    const mark keyword = here(p);
    if (takes(p, "function")) {
        const syntax_id declared = word(p, SYNTAX_DECLARATION);
        declare(p, start);
        assign(p, declared, function_body(p, (mark){keyword.from, p->waiting.count}));
        return;
    }
    do {
        word(p, SYNTAX_DECLARATION);
        if (takes(p, "<")) {
            advance(p);
            expect(p, ">");
        }
    } while (takes(p, ","));
    const size_t first_value = p->waiting.count;
    if (takes(p, "=")) {
        expressions(p);
        assign_each(p, start, first_value);
    }
    declare(p, start);
}

static void function_statement(parser *p) {
    const mark start = here(p);
    syntax_id target = name(p);
    while (takes(p, ".") || takes(p, ":")) {
        word(p, SYNTAX_KEY);
        target = finish(p, SYNTAX_MEMBER, start);
    }
    assign(p, target, function_body(p, here(p)));
}

static void loop(parser *p, mark start) {
    const size_t outer = p->scope.count;
    if (takes(p, "repeat")) {
        statements(p);
        expect(p, "until");
        expression(p);
        leave_scope(p, outer);
        return;
    }
    if (!takes(p, "while")) {
        advance(p);
        do assign(p, word(p, SYNTAX_DECLARATION), 0);
        while (takes(p, ","));
        if (!takes(p, "=")) expect(p, "in");
    }
    expressions(p);
    expect(p, "do");
    declare(p, start);
    statements(p);
    leave_scope(p, outer);
    expect(p, "end");
}

static void branches(parser *p) {
    do {
        expression(p);
        expect(p, "then");
        block(p);
    } while (takes(p, "elseif"));
    if (takes(p, "else")) block(p);
    expect(p, "end");
}

static void call_or_assignment(parser *p, mark start) {
    const syntax_id first = suffixed(p);
    if (node_of(p, first)->kind == SYNTAX_CALL) return;
    while (takes(p, ",")) suffixed(p);
    const size_t first_value = p->waiting.count;
    expect(p, "=");
    expressions(p);
    assign_each(p, start, first_value);
    finish(p, SYNTAX_ASSIGNMENT, start);
}

static bool ends_block(const parser *p) {
    static const char *const enders[] = {"end", "else", "elseif", "until", NULL};
    return p->next.kind == TOKEN_END || sees_any(p, enders);
}

static void statement(parser *p) {
    const mark start = here(p);
    syntax_kind kind = SYNTAX_STATEMENT;
    if (takes(p, "local")) {
        local(p, start);
        kind = SYNTAX_LOCAL;
    } else if (takes(p, "return")) {
        if (!ends_block(p) && !sees(p, ";")) expressions(p);
        kind = SYNTAX_RETURN;
    } else if (sees(p, "for") || sees(p, "while") || sees(p, "repeat")) {
        loop(p, start);
        kind = SYNTAX_LOOP;
    } else if (takes(p, "function")) {
        function_statement(p);
    } else if (takes(p, "if")) {
        branches(p);
    } else if (takes(p, "do")) {
        block(p);
        expect(p, "end");
    } else if (takes(p, "goto")) {
        word(p, SYNTAX_KEY);
    } else if (takes(p, "::")) {
        word(p, SYNTAX_KEY);
        expect(p, "::");
    } else if (!takes(p, "break")) {
        call_or_assignment(p, start);
        return;
    }
    finish(p, kind, start);
}

/* A block, whose locals stay in scope. */
static void statements(parser *p) {
    if (++p->depth > MAX_DEPTH) fail(p);
    const mark start = here(p);
    while (!ends_block(p)) {
        if (!takes(p, ";")) statement(p);
    }
    finish(p, SYNTAX_BLOCK, start);
    p->depth--;
}

static void find_lines(syntax_tree *tree) {
    APPEND(&tree->lines, (uint32_t)tree->text.from);
    for (size_t at = tree->text.from; at < tree->text.to;) {
        const size_t size = line_break_size(&tree->text, at);
        at += size ? size : 1;
        if (size) APPEND(&tree->lines, (uint32_t)at);
    }
}

bool syntax_parse(syntax_tree *tree, const char *bytes, size_t size) {
    const bool fits = size <= WBM_MAX_SCRIPT_BYTES;
    *tree = (syntax_tree){code_of_file(bytes, fits ? size : 0)};
    find_lines(tree);
    APPEND(&tree->nodes, (syntax_node){0});
    parser p = {tree, token_at(&tree->text, tree->text.from), tree->text.from};
    block(&p);
    if (p.next.kind != TOKEN_END || !fits) fail(&p);
    free(p.waiting.items);
    free(p.scope.items);
    return !p.failed;
}

void syntax_free(syntax_tree *tree) {
    free(tree->nodes.items);
    free(tree->lines.items);
    *tree = (syntax_tree){0};
}

size_t syntax_line_at(const syntax_tree *tree, size_t offset) {
    size_t low = 1, high = tree->lines.count;
    while (low < high) {
        const size_t middle = low + (high - low + 1) / 2;
        if (tree->lines.items[middle - 1] <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}
