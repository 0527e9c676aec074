/* JSON that goes straight to a file, and reads the same in every locale. Each `key` is NULL for an item of a list. */
#pragma once

#include "base/files/output.h"

typedef struct wbm_json_writer {
    wbm_output *output;
    int depth;
    bool has_items; /* The innermost list or object. */
    bool is_short_of_memory;
} wbm_json_writer;

/* `bracket` opens or closes a list or an object. The items of the outer two stand on lines of their own. */
void wbm_json_open(wbm_json_writer *json, const char *key, char bracket);
void wbm_json_close(wbm_json_writer *json, char bracket);

void wbm_json_put_text(wbm_json_writer *json, const char *key, const char *text);
void wbm_json_put_bool(wbm_json_writer *json, const char *key, bool value);
/* A finite one, rounded to so many decimals. */
void wbm_json_put_number(wbm_json_writer *json, const char *key, double value, int decimals);
