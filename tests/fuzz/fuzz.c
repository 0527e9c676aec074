#include "fuzz/fuzz.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Input that asks for more meets a failed allocation, which keeps runs short and tries those paths too. */
#define MAX_ALLOCATION ((size_t)4 << 20)
#define MAX_ALLOCATIONS 20000

typedef struct heap {
    long blocks, calls;
} heap;

static void *reallocate(void *user, void *memory, size_t size) {
    heap *h = user;
    if (size == 0) {
        h->blocks -= memory != NULL;
        free(memory);
        return NULL;
    }
    if (size > MAX_ALLOCATION || ++h->calls > MAX_ALLOCATIONS) return NULL;
    h->blocks += memory == NULL;
    return realloc(memory, size);
}

static wbm_status read_input(void *handle, void *buffer, size_t *size, wbm_error *error) {
    (void)error;
    fuzz_input *input = handle;
    if (*size > input->size) *size = input->size;
    if (*size) memcpy(buffer, input->bytes, *size);
    input->bytes += *size;
    input->size -= *size;
    return WBM_OK;
}

static wbm_status open_input(void *user, const char *path, wbm_stream *stream, wbm_error *error) {
    (void)path;
    (void)error;
    fuzz_input *copy = malloc(sizeof *copy);
    fuzz_require(copy);
    *copy = *(fuzz_input *)user;
    *stream = (wbm_stream){read_input, free, copy, copy->size};
    return WBM_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input = {bytes, size};
    heap h = {0};
    const wbm_context_desc desc = {{reallocate, &h}, .reader = {open_input, &input}, .workers = WBM_NO_WORKERS};
    wbm_context *context = NULL;
    fuzz_require(wbm_context_create(&desc, &context, NULL) == WBM_OK);
    wbm_registry *registry = wbm_registry_retain(wbm_context_registry(context));
    fuzz_run(context, &input);
    wbm_context_destroy(context);
    const wbm_resource_counts left = wbm_registry_counts(registry);
    fuzz_require(left.bytes == 0);
    wbm_registry_release(registry);
    fuzz_require(h.blocks == 0);
    return 0;
}

void fuzz_fail(const char *promise, const char *file, int line) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, promise);
    abort();
}

bool fuzz_succeeded(wbm_status status, const wbm_error *error) {
    fuzz_require(status == WBM_OK || (error->status == status && error->message[0]));
    return status == WBM_OK;
}

static unsigned take_byte(fuzz_input *input) {
    if (input->size == 0) return 0;
    input->size--;
    return *input->bytes++;
}

size_t fuzz_below(fuzz_input *input, size_t count) { return take_byte(input) % count; }

bool fuzz_flag(fuzz_input *input) { return take_byte(input) & 1; }

double fuzz_number(fuzz_input *input, double usual) {
    static const double odd[] = {NAN, INFINITY, 1e300, 1e30, 1e9, 1e7, 1e4, 500, 1e-2, 1e-3, 1e-9, 1e-300};
    const unsigned kind = take_byte(input);
    const double coarse = (int8_t)take_byte(input) / 128.0;
    if (kind < 128) return coarse * usual;
    if (kind < 256 - WBM_COUNT_OF(odd)) return (coarse + take_byte(input) / 32768.0) * usual;
    return copysign(odd[255 - kind], coarse);
}

wbm_optional fuzz_optional(fuzz_input *input, double usual) {
    return fuzz_flag(input) ? (wbm_optional)WBM_SOME(fuzz_number(input, usual)) : (wbm_optional){0};
}

wbm_xz fuzz_xz(fuzz_input *input, double usual) {
    const double x = fuzz_number(input, usual);
    return (wbm_xz){x, fuzz_number(input, usual)};
}
