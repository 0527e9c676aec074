/* A field compiled: a list of steps, each of which fills one register with a value for every sample of a batch. */
#pragma once

#include "field/node.h"

#define WBM_NO_REGISTER (-1)

/* A register, or a constant if it names none. */
typedef struct wbm_field_argument {
    int32_t reg;
    double constant;
} wbm_field_argument;

typedef struct wbm_field_step {
    int op;
    const wbm_field *node;
    /* Coordinates need doubles, and so does what is computed from them: 10,000 km out, floats are a metre apart. */
    bool wide;
    /* For a step that reads the position: it has no arguments, and takes the batch's own. Else they are x and z. */
    bool unwarped;
    int32_t reg;
    wbm_field_argument arguments[WBM_MAX_OPERANDS];
} wbm_field_step;

/* One allocation, which borrows the nodes of the field that owns it. The last step gives the result, in floats. */
typedef struct wbm_field_program {
    size_t step_count, register_count;
    wbm_field_step steps[];
} wbm_field_program;

wbm_status wbm_field_program_of(const wbm_field *field, const wbm_field_program **program, wbm_error *error);

static inline bool wbm_reads_position(int op) { return op >= WBM_OP_NOISE && op <= WBM_OP_REGIONS; }
