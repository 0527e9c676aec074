#include "io/json/writer.h"

#include "base/assert.h"
#include "base/error.h"
#include "io/json/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { LINED_DEPTH = 2, MAX_DECIMALS = 9 };

static void put(const wbm_json_writer *json, const char *text) { wbm_output_write(json->output, text, strlen(text)); }

static void start_line(const wbm_json_writer *json) {
    wbm_output_write(json->output, "\n    ", 1 + 2 * (size_t)json->depth);
}

static void start_item(wbm_json_writer *json, const char *key) {
    if (json->has_items) put(json, ",");
    json->has_items = true;
    if (json->depth && json->depth <= LINED_DEPTH) start_line(json);
    if (!key) return;
    put(json, "\"");
    put(json, key);
    put(json, json->depth <= LINED_DEPTH ? "\": " : "\":");
}

void wbm_json_open(wbm_json_writer *json, const char *key, char bracket) {
    start_item(json, key);
    wbm_output_write(json->output, &bracket, 1);
    json->has_items = false;
    json->depth++;
}

void wbm_json_close(wbm_json_writer *json, char bracket) {
    if (--json->depth < LINED_DEPTH && json->has_items) start_line(json);
    wbm_output_write(json->output, &bracket, 1);
    json->has_items = true;
    if (!json->depth) put(json, "\n");
}

static int put_bytes(const char *bytes, size_t size, void *output) {
    wbm_output_write(output, bytes, size);
    return 0;
}

void wbm_json_put_text(wbm_json_writer *json, const char *key, const char *text) {
    start_item(json, key);
    json_t *value = wbm_json_text(text);
    json->is_short_of_memory |= !value || json_dump_callback(value, put_bytes, json->output, JSON_ENCODE_ANY) != 0;
    json_decref(value);
}

void wbm_json_put_bool(wbm_json_writer *json, const char *key, bool value) {
    start_item(json, key);
    put(json, value ? "true" : "false");
}

void wbm_json_put_number(wbm_json_writer *json, const char *key, double value, int decimals) {
    WBM_ASSERT(isfinite(value) && decimals > 0 && decimals <= MAX_DECIMALS);
    start_item(json, key);
    char text[DBL_MAX_10_EXP + MAX_DECIMALS + 4];
    wbm_format(text, sizeof text, "%.*f", decimals, value);
    char *end = text + strlen(text);
    while (end[-1] == '0') end--;
    end[-(end[-1] == '.')] = '\0';
    put(json, strcmp(text, "-0") == 0 ? "0" : text);
}
