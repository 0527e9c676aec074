/* Filling in errors, and the checks that descriptors share. `error` may be NULL throughout. */
#pragma once

#include "base/internal_api.h"
#include "wayberm/context.h"

#ifdef __MINGW32__
#define WBM_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define WBM_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

#define WBM_TRY(call)                                                                                                  \
    do {                                                                                                               \
        const wbm_status tried_ = (call);                                                                              \
        if (tried_ != WBM_OK) return tried_;                                                                           \
    } while (0)

/* snprintf for messages with numbers in them: the host's locale leaves it alone. */
WBM_INTERNAL_API WBM_PRINTF(3) void wbm_format(char *text, size_t size, const char *format, ...);

/* Hands a message to a log as one line, with its control characters escaped. */
void wbm_log_write(const wbm_log *log, wbm_log_level level, const char *message);

/* It escapes control characters too, as messages quote names and files, and hosts print them. */
WBM_INTERNAL_API WBM_PRINTF(4) void wbm_error_set(wbm_error *error, wbm_status status, const char *path,
                                                  const char *format, ...);

/* Fills the error and gives `status`. A macro, so that the analyser sees what it gives. */
#define wbm_fail(error, status, path, ...) (wbm_error_set(error, status, path, __VA_ARGS__), (wbm_status)(status))
#define wbm_fail_memory(error) wbm_fail(error, WBM_ERROR_MEMORY, "", "out of memory")

WBM_INTERNAL_API void wbm_error_prefix(wbm_error *error, const char *key, size_t index);

#define WBM_NO_INDEX SIZE_MAX

/* Puts `key[index + 1]`, or with WBM_NO_INDEX just `key`, before the path of a failure, and gives `status`. */
static inline wbm_status wbm_within(wbm_status status, wbm_error *error, const char *key, size_t index) {
    if (status != WBM_OK) wbm_error_prefix(error, key, index);
    return status;
}

WBM_INTERNAL_API wbm_status wbm_check_finite(double value, const char *path, wbm_error *error);
WBM_INTERNAL_API wbm_status wbm_check_range(double value, double low, double high, const char *path, wbm_error *error);
/* Above 0, and within the limit. */
WBM_INTERNAL_API wbm_status wbm_check_positive(double value, double limit, const char *path, wbm_error *error);
/* Finite, and no further from 0 than the limit. */
WBM_INTERNAL_API wbm_status wbm_check_magnitude(double value, double limit, const char *path, wbm_error *error);
WBM_INTERNAL_API wbm_status wbm_check_vec3(wbm_vec3 value, double limit, const char *path, wbm_error *error);
wbm_status wbm_check_position(wbm_position position, const char *path, wbm_error *error);
/* At most `limit` items, and a pointer if there are any. */
WBM_INTERNAL_API wbm_status wbm_check_list(const void *items, size_t count, size_t limit, const char *path,
                                           wbm_error *error);

static inline double wbm_or(wbm_optional optional, double fallback) { return optional.set ? optional.value : fallback; }
/* For a field in which zero means the default. */
static inline double wbm_nonzero_or(double value, double fallback) { return value != 0 ? value : fallback; }
