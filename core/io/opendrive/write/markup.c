#include "io/opendrive/write/markup.h"

#include "base/assert.h"
#include "base/error.h"
#include "io/decimal.h"
#include "wayberm/utf8.h"

#include <math.h>
#include <string.h>

#define REPLACEMENT "\xEF\xBF\xBD"

static void put(const wbm_odr_markup *xml, const char *text) { wbm_output_write(xml->output, text, strlen(text)); }

static void start_line(wbm_odr_markup *xml) {
    static const char spaces[] = "                ";
    WBM_ASSERT(2 * xml->depth < sizeof spaces);
    if (xml->is_in_tag) put(xml, ">\n");
    xml->is_in_tag = false;
    wbm_output_write(xml->output, spaces, 2 * xml->depth);
}

void wbm_odr_open(wbm_odr_markup *xml, const char *element) {
    start_line(xml);
    put(xml, "<");
    put(xml, element);
    xml->depth++;
    xml->is_in_tag = true;
}

static void put_end_tag(const wbm_odr_markup *xml, const char *element) {
    put(xml, "</");
    put(xml, element);
    put(xml, ">\n");
}

void wbm_odr_close(wbm_odr_markup *xml, const char *element) {
    xml->depth--;
    if (xml->is_in_tag) {
        put(xml, "/>\n");
        xml->is_in_tag = false;
    } else {
        start_line(xml);
        put_end_tag(xml, element);
    }
}

void wbm_odr_data(wbm_odr_markup *xml, const char *element, const char *content) {
    start_line(xml);
    const char *const parts[] = {"<", element, "><![CDATA[", content, "]]>"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) put(xml, parts[i]);
    put_end_tag(xml, element);
}

static void start_attribute(const wbm_odr_markup *xml, const char *attribute) {
    WBM_ASSERT(xml->is_in_tag);
    put(xml, " ");
    put(xml, attribute);
    put(xml, "=\"");
}

/* The production "Char" of XML 1.0. */
static bool is_allowed(uint32_t character) {
    if (character < ' ') return character == '\t' || character == '\n' || character == '\r';
    return character != 0xFFFE && character != 0xFFFF;
}

/* NULL for one that stands for itself. A reader would turn a plain tab or line end into a space. */
static const char *escape_for(uint32_t character) {
    switch (character) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\t': return "&#9;";
    case '\n': return "&#10;";
    case '\r': return "&#13;";
    default: return is_allowed(character) ? NULL : REPLACEMENT;
    }
}

void wbm_odr_text(wbm_odr_markup *xml, const char *attribute, const char *text) {
    start_attribute(xml, attribute);
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character = 0;
        const size_t size = wbm_utf8_read(text, (size_t)(end - text), &character);
        const char *escape = escape_for(character);
        char mended[WBM_UTF8_GROWTH];
        if (!size) {
            wbm_output_write(xml->output, mended, wbm_utf8_mend(text, 1, mended));
        } else if (escape) {
            put(xml, escape);
        } else {
            wbm_output_write(xml->output, text, size);
        }
        text += size ? size : 1;
    }
    put(xml, "\"");
}

bool wbm_odr_can_hold(const char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character = 0;
        const size_t size = wbm_utf8_read(text, (size_t)(end - text), &character);
        if (!size || !is_allowed(character)) return false;
        text += size;
    }
    return true;
}

/* Any double has 17 digits that give it back. One that a person has typed has at most 15, and keeps them. */
wbm_odr_digits wbm_odr_digits_of(double value) {
    WBM_ASSERT(isfinite(value));
    wbm_odr_digits digits = {"0"};
    if (value == 0) return digits;
    double back = 0;
    wbm_format(digits.text, sizeof digits.text, "%.15g", value);
    if (!wbm_parse_decimal(digits.text, strlen(digits.text), &back) || back != value)
        wbm_format(digits.text, sizeof digits.text, "%.17g", value);
    return digits;
}

void wbm_odr_number(wbm_odr_markup *xml, const char *attribute, double value) {
    start_attribute(xml, attribute);
    put(xml, wbm_odr_digits_of(value).text);
    put(xml, "\"");
}

void wbm_odr_whole(wbm_odr_markup *xml, const char *attribute, int64_t value) {
    wbm_odr_number(xml, attribute, (double)value);
}
