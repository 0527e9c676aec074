/* What the fuzz targets share: a context with bounded memory, and values drawn from the input's bytes. */
#pragma once

#include "wayberm/wayberm.h"

/* What is left of the input. Past its end, every byte is 0. */
typedef struct fuzz_input {
    const uint8_t *bytes;
    size_t size;
} fuzz_input;

/* Each target defines this. The context has no workers, and every file that it opens holds what is left of the input.
 * Nothing may be allocated once it returns. */
void fuzz_run(wbm_context *context, fuzz_input *input);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Ends the program unless the promise holds. */
#define fuzz_require(promise) ((promise) ? (void)0 : fuzz_fail(#promise, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *promise, const char *file, int line);

/* Whether a call succeeded. One that failed must say why. */
bool fuzz_succeeded(wbm_status status, const wbm_error *error);

/* From 0 to `count` - 1, for a count of up to 256. */
size_t fuzz_below(fuzz_input *input, size_t count);
bool fuzz_flag(fuzz_input *input);
/* Mostly within `usual` of 0; now and then tiny, huge or not a number. */
double fuzz_number(fuzz_input *input, double usual);
wbm_optional fuzz_optional(fuzz_input *input, double usual);
wbm_xz fuzz_xz(fuzz_input *input, double usual);
