/* The syntax tree of a Lua 5.4 file, with the bytes that each node covers and each name tied to its local. */
#pragma once

#include "common.h"
#include "editor/document/tokens.h"

#include <stdint.h>

typedef enum syntax_kind {
    SYNTAX_BLOCK,
    SYNTAX_LOCAL,      /* Its declarations, and then its values. */
    SYNTAX_ASSIGNMENT, /* Its targets, and then its values. */
    SYNTAX_RETURN,
    SYNTAX_LOOP,
    SYNTAX_STATEMENT, /* Any other, but for a call. */
    SYNTAX_FUNCTION,
    SYNTAX_DECLARATION, /* Of a local, a parameter or a loop's variable. */
    SYNTAX_NAME,
    SYNTAX_KEY,      /* The name in a member or a field. */
    SYNTAX_CONSTANT, /* nil, true or false. */
    SYNTAX_NUMBER,   /* With its minus sign. */
    SYNTAX_STRING,
    SYNTAX_MEMBER, /* a.b, a:b or a[b]: the table, and then the key. */
    SYNTAX_CALL,   /* The function, and then the arguments. */
    SYNTAX_ARGUMENTS,
    SYNTAX_TABLE,
    SYNTAX_FIELD,     /* Its key if it has one, and then its value. */
    SYNTAX_OPERATION, /* Any other expression. */
} syntax_kind;

/* Counts from 1, and 0 is none. A node comes after its children, so calls come in the order in which they are made. */
typedef uint32_t syntax_id;

typedef struct syntax_node {
    syntax_kind kind;
    uint32_t from, to;
    syntax_id parent, first_child, next_sibling;
    syntax_id declaration;         /* Of a name, unless it is a global's. */
    syntax_id target;              /* The declaration or the expression that this value is assigned to. */
    syntax_id value;               /* Of a declaration whose local is assigned just once. */
    uint32_t assignments;          /* Of a declaration. */
    uint32_t scope_from, scope_to; /* Of a declaration: the bytes in which its name means it. */
    uint32_t separator;            /* Of a field: where its comma or semicolon is, or 0. */
} syntax_node;

typedef struct syntax_tree {
    code text;
    LIST(syntax_node) nodes; /* The last is the file's block. */
    LIST(uint32_t) lines;    /* Where each starts. */
    size_t fault;            /* Where parsing stopped, if it failed. */
} syntax_tree;

/* Takes all that Lua takes, and a little more. The tree borrows the bytes. End it with syntax_free, also after false.
 */
bool syntax_parse(syntax_tree *tree, const char *bytes, size_t size);
void syntax_free(syntax_tree *tree);

/* Counts from 1. */
size_t syntax_line_at(const syntax_tree *tree, size_t offset);
