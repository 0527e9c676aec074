/* Streams an XML file through expat, for the readers of maps and of OpenDRIVE. Faults name the file and the line. */
#pragma once

#include "base/error.h"

#include <string.h>

/* A file that is often taken for this kind: how it starts, and what to do with it. */
typedef struct wbm_xml_lookalike {
    size_t at;
    const char *magic, *advice;
} wbm_xml_lookalike;

typedef struct wbm_xml_reader wbm_xml_reader;

/* A reader embeds this as its first member, and fills in the first group. Its functions are not called after a fault,
 * and may not leave by a jump. */
struct wbm_xml_reader {
    const char *path;
    const char *root; /* The name of the outermost element. */
    const wbm_xml_lookalike *lookalikes;
    size_t lookalike_count;
    /* `attributes` has each name and then its value, and ends with NULL. */
    void (*open)(wbm_xml_reader *xml, const char *name, const char **attributes);
    void (*close)(wbm_xml_reader *xml, const char *name);
    void (*text)(wbm_xml_reader *xml, const char *text, size_t length); /* In any number of pieces. */
    wbm_error *error;

    char subject[128]; /* If the reader writes any, faults start with it. */
    int depth;         /* Of the element that is being opened or closed: 0 for the root. */
    wbm_status status;
    void *parser;
    unsigned long skipped_lines;
};

wbm_status wbm_xml_read(wbm_xml_reader *xml, const wbm_stream *stream);

unsigned long wbm_xml_line(const wbm_xml_reader *xml);

/* These end the reading with an error. The first fault wins. */
WBM_PRINTF(2) void wbm_xml_refuse(wbm_xml_reader *xml, const char *format, ...);
/* Gives `allocated`. */
bool wbm_xml_require(wbm_xml_reader *xml, bool allocated);

/* `text` may be NULL. */
static inline bool wbm_xml_is(const char *text, const char *word) {
    return text && *text == *word && strcmp(text, word) == 0;
}

/* NULL if it is missing. */
static inline const char *wbm_xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (wbm_xml_is(attributes[0], name)) return attributes[1];
    }
    return NULL;
}

/* Refuses one that is missing, and then gives "". */
const char *wbm_xml_needed_attribute(wbm_xml_reader *xml, const char *element, const char **attributes,
                                     const char *name);
