/* Users' text in JSON. */
#pragma once

#include <jansson.h>

/* A string of any bytes, with those that are no UTF-8 mended. NULL when out of memory. */
json_t *wbm_json_text(const char *text);
