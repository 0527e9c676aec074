#include "base/error.h"

#include "base/memory.h"
#include "base/system.h"
#include "wayberm/utf8.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *wbm_status_name(wbm_status status) {
    static const char *const names[] = {
        [WBM_OK] = "ok",
        [WBM_ERROR_INVALID] = "invalid value",
        [WBM_ERROR_LIMIT] = "past a limit",
        [WBM_ERROR_MEMORY] = "out of memory",
        [WBM_ERROR_STALE] = "stale handle",
        [WBM_ERROR_FILE] = "file error",
        [WBM_ERROR_FORMAT] = "broken file",
        [WBM_ERROR_DENIED] = "access denied",
        [WBM_ERROR_THREAD] = "cannot start a thread",
        [WBM_ERROR_CANCELLED] = "cancelled",
        [WBM_ERROR_GRAPHICS] = "graphics error",
        [WBM_ERROR_SCRIPT] = "script error",
    };
    return (size_t)status < WBM_COUNT_OF(names) ? names[status] : "unknown status";
}

__attribute__((format(printf, 3, 0))) int wbm_system_format(char *text, size_t size, const char *format,
                                                            va_list arguments) {
    void *hosts = wbm_locale_enter(WBM_LOCALE_PLAIN);
    const int length = vsnprintf(text, size, format, arguments);
    wbm_locale_leave(hosts);
    return length;
}

void wbm_format(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    wbm_system_format(text, size, format, arguments);
    va_end(arguments);
}

void wbm_log_write(const wbm_log *log, wbm_log_level level, const char *message) {
    if (!log->write) return;
    char line[2 * WBM_MAX_PATH];
    wbm_utf8_escape(message, strlen(message), "", line, sizeof line);
    log->write(log->user, level, line);
}

void wbm_error_set(wbm_error *error, wbm_status status, const char *path, const char *format, ...) {
    if (!error) return;
    /* Built aside, because the arguments may point into the error. */
    wbm_error made = {.status = status};
    char message[sizeof made.message];
    va_list arguments;
    va_start(arguments, format);
    wbm_system_format(message, sizeof message, format, arguments);
    va_end(arguments);
    wbm_utf8_escape(path, strlen(path), "", made.path, sizeof made.path);
    wbm_utf8_escape(message, strlen(message), "", made.message, sizeof made.message);
    *error = made;
}

void wbm_error_prefix(wbm_error *error, const char *key, size_t index) {
    if (!error || error->status == WBM_ERROR_MEMORY) return;
    char path[2 * sizeof error->path + 32];
    const char *dot = error->path[0] && error->path[0] != '[' ? "." : "";
    if (index == WBM_NO_INDEX) {
        snprintf(path, sizeof path, "%s%s%s", key, dot, error->path);
    } else {
        snprintf(path, sizeof path, "%s[%zu]%s%s", key, index + 1, dot, error->path);
    }
    path[sizeof error->path - 1] = '\0';
    memcpy(error->path, path, strlen(path) + 1);
}

wbm_status wbm_check_finite(double value, const char *path, wbm_error *error) {
    if (isfinite(value)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, path, "must be a finite number, got %s",
                    isnan(value) ? "NaN" : "infinity");
}

wbm_status wbm_check_range(double value, double low, double high, const char *path, wbm_error *error) {
    WBM_TRY(wbm_check_finite(value, path, error));
    if (value >= low && value <= high) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, path, "must be from %.10g to %.10g, got %.10g", low, high, value);
}

wbm_status wbm_check_magnitude(double value, double limit, const char *path, wbm_error *error) {
    WBM_TRY(wbm_check_finite(value, path, error));
    if (fabs(value) <= limit) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, path, "%.10g is past the limit of %.10g", value, copysign(limit, value));
}

wbm_status wbm_check_positive(double value, double limit, const char *path, wbm_error *error) {
    if (value <= 0) return wbm_fail(error, WBM_ERROR_INVALID, path, "must be above 0, got %.10g", value);
    return wbm_check_magnitude(value, limit, path, error);
}

wbm_status wbm_check_vec3(wbm_vec3 value, double limit, const char *path, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(value.x, limit, path, error));
    WBM_TRY(wbm_check_magnitude(value.y, limit, path, error));
    return wbm_check_magnitude(value.z, limit, path, error);
}

wbm_status wbm_check_position(wbm_position position, const char *path, wbm_error *error) {
    return wbm_check_vec3((wbm_vec3){position.x, wbm_or(position.y, 0), position.z}, WBM_MAX_COORDINATE, path, error);
}

wbm_status wbm_check_list(const void *items, size_t count, size_t limit, const char *path, wbm_error *error) {
    if (count > limit) {
        return wbm_fail(error, WBM_ERROR_LIMIT, path, "%zu entries are past the limit of %zu", count, limit);
    }
    if (count && !items) return wbm_fail(error, WBM_ERROR_INVALID, path, "is NULL, but its count is %zu", count);
    return WBM_OK;
}
