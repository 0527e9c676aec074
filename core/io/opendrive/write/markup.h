/* Writes XML, with one element on each line. */
#pragma once

#include "base/files/output.h"

typedef struct wbm_odr_markup {
    wbm_output *output;
    size_t depth;
    bool is_in_tag; /* Attributes may follow. */
} wbm_odr_markup;

void wbm_odr_open(wbm_odr_markup *xml, const char *element);
void wbm_odr_close(wbm_odr_markup *xml, const char *element);

/* Text of any origin. A byte that is no part of UTF-8 is taken for Windows-1252, and a character that XML cannot hold
 * becomes U+FFFD. */
void wbm_odr_text(wbm_odr_markup *xml, const char *attribute, const char *text);
/* Whether a reader gets just that text back. */
bool wbm_odr_can_hold(const char *text);

/* With as many digits as give the same double back, and a point in any locale. */
typedef struct wbm_odr_digits {
    char text[32];
} wbm_odr_digits;

wbm_odr_digits wbm_odr_digits_of(double value);

void wbm_odr_number(wbm_odr_markup *xml, const char *attribute, double value);
void wbm_odr_whole(wbm_odr_markup *xml, const char *attribute, int64_t value);

/* A whole element, whose content needs no escaping. */
void wbm_odr_data(wbm_odr_markup *xml, const char *element, const char *content);
