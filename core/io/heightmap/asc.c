/* Esri's ASCII grids, as GIS programs, spreadsheets and text editors save them. */
#include "io/heightmap/formats.h"

#include "io/decimal.h"
#include "io/earth.h"

#include <string.h>

#define DEFAULT_VOID (-9999.0)
#define MAX_HEIGHT 1e30 /* Anything beyond is some program's "no data", whatever the header says. */
/* A survey in metres has no cells as small as this, and one in degrees none as large. */
#define MAX_CELL_IN_DEGREES 0.02
#define SHOWN_LENGTH 40

typedef struct word {
    const char *text;
    size_t length;
} word;

typedef struct scanner {
    const wbm_height_file *map;
    const char *next, *end;
    size_t line;
    word word; /* Empty at the end. */
} scanner;

enum { COLUMNS, ROWS, WEST, SOUTH, CELL, CELL_X, CELL_Z, VOID, KEY_COUNT };

static const struct {
    const char *name;
    int key;
} header_keys[] = {
    {"ncols", COLUMNS},   {"nrows", ROWS},        {"xllcorner", WEST}, {"xllcenter", WEST},
    {"yllcorner", SOUTH}, {"yllcenter", SOUTH},   {"cellsize", CELL},  {"dx", CELL_X},
    {"dy", CELL_Z},       {"nodata_value", VOID}, {"nodata", VOID},
};

/* Leaves plain text of a file with a byte order mark. Only ASCII means anything here, so UTF-16 is simply narrowed. */
static word plain_text(wbm_file file) {
    if (file.size >= 3 && memcmp(file.bytes, "\xef\xbb\xbf", 3) == 0) return (word){file.bytes + 3, file.size - 3};
    const bool big = file.size >= 2 && memcmp(file.bytes, "\xfe\xff", 2) == 0;
    if (!big && (file.size < 2 || memcmp(file.bytes, "\xff\xfe", 2) != 0)) return (word){file.bytes, file.size};
    const size_t length = file.size / 2 - 1;
    for (size_t i = 0; i < length; i++) {
        const char *unit = file.bytes + 2 * i + 2;
        file.bytes[i] = unit[!big] ? '?' : unit[big];
    }
    return (word){file.bytes, length};
}

static bool is_gap(char c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == ';' || c == '\x1a'; }

static void advance(scanner *s) {
    for (; s->next < s->end && is_gap(*s->next); s->next++) {
        s->line += *s->next == '\n' || (*s->next == '\r' && (s->next + 1 == s->end || s->next[1] != '\n'));
    }
    s->word.text = s->next;
    while (s->next < s->end && !is_gap(*s->next)) s->next++;
    s->word.length = (size_t)(s->next - s->word.text);
}

static wbm_status fail_at_word(const scanner *s, const char *fault, wbm_error *error) {
    char shown[SHOWN_LENGTH + 1] = "";
    for (size_t i = 0; i < s->word.length && i < SHOWN_LENGTH; i++) {
        shown[i] = s->word.text[i] >= ' ' && s->word.text[i] <= '~' ? s->word.text[i] : '?';
    }
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\", line %zu: \"%s\" %s", s->map->desc->path, s->line, shown,
                    fault);
}

static bool parse_height(word w, double *value) {
    static const char *const voids[] = {"nan", "-nan", "na", "null", "*", "inf", "-inf", "1.#qnan", "-1.#ind"};
    if (wbm_parse_decimal(w.text, w.length, value)) return true;
    *value = NAN;
    for (size_t i = 0; i < sizeof voids / sizeof *voids; i++) {
        if (wbm_is_word(w.text, w.length, voids[i])) return true;
    }
    return false;
}

static int find_key(word w) {
    for (size_t i = 0; i < sizeof header_keys / sizeof *header_keys; i++) {
        if (wbm_is_word(w.text, w.length, header_keys[i].name)) return header_keys[i].key;
    }
    return KEY_COUNT;
}

static wbm_status read_header(scanner *s, double header[KEY_COUNT], wbm_error *error) {
    advance(s);
    for (int key = find_key(s->word); key != KEY_COUNT; advance(s), key = find_key(s->word)) {
        advance(s);
        double *value = &header[key];
        if (!s->word.length) break;
        if (!parse_height(s->word, value) || (key != VOID && isnan(*value)))
            return fail_at_word(s, "is not a number", error);
        if (key <= ROWS && (*value < 1 || *value != floor(*value))) return fail_at_word(s, "is not a count", error);
        if (key >= CELL && key <= CELL_Z && *value <= 0) return fail_at_word(s, "is not the size of a cell", error);
    }
    double first = 0;
    if (s->word.length && !strchr("+-.0123456789", s->word.text[0]) && !parse_height(s->word, &first)) {
        return fail_at_word(s, "is neither a number nor a key of an ASCII grid, such as ncols", error);
    }
    header[CELL_X] = wbm_nonzero_or(header[CELL_X], header[CELL]);
    header[CELL_Z] = wbm_nonzero_or(header[CELL_Z], header[CELL]);
    const bool sized = (header[CELL_X] != 0 && header[CELL_Z] != 0) || s->map->desc->size.x != 0;
    const char *missing = header[COLUMNS] == 0 ? "ncols" : header[ROWS] == 0 ? "nrows" : !sized ? "cellsize" : NULL;
    if (!missing) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_FORMAT, "",
                    "\"%s\", line %zu: the header ends with no %s (the file has %zu bytes)", s->map->desc->path,
                    s->line, missing, s->map->file.size);
}

/* Counts first, so that a wrong header allocates nothing. */
static wbm_status check_values(scanner s, size_t columns, size_t rows, wbm_error *error) {
    size_t count = 0;
    bool commas = false, points = false;
    for (double value = 0; s.word.length; advance(&s), count++) {
        const char *comma = memchr(s.word.text, ',', s.word.length);
        if (!parse_height(s.word, &value) || comma == s.word.text + s.word.length - 1) {
            return fail_at_word(&s, comma ? "is not a number: put spaces between values" : "is not a number", error);
        }
        commas |= comma != NULL;
        points |= !isnan(value) && memchr(s.word.text, '.', s.word.length);
        if (commas && points)
            return fail_at_word(&s, "mixes decimal points and commas with the values before it", error);
    }
    if (count == columns * rows) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_FORMAT, "",
                    "\"%s\" has %zu values in its %zu bytes, but %zu by %zu samples need %zu", s.map->desc->path, count,
                    s.map->file.size, columns, rows, columns * rows);
}

static wbm_xz size_in_metres(const double header[KEY_COUNT]) {
    const wbm_xz size = {(header[COLUMNS] - 1) * header[CELL_X], (header[ROWS] - 1) * header[CELL_Z]};
    const bool on_the_globe = fabs(header[WEST]) <= 360 && fabs(header[SOUTH]) <= 90 && header[SOUTH] + size.z <= 90;
    const bool placed = header[WEST] != 0 || header[SOUTH] != 0;
    if (!on_the_globe || !placed || header[CELL_Z] >= MAX_CELL_IN_DEGREES) return size;
    const wbm_xz degree = wbm_metres_per_degree(header[SOUTH] + size.z / 2);
    return (wbm_xz){size.x * degree.x, size.z * degree.z};
}

wbm_status wbm_heights_read_asc(wbm_height_file *map, wbm_error *error) {
    const word text = plain_text(map->file);
    scanner s = {map, text.text, text.text + text.length, .line = 1};
    double header[KEY_COUNT] = {[VOID] = DEFAULT_VOID};
    WBM_TRY(read_header(&s, header, error));
    const size_t columns = (size_t)wbm_min(header[COLUMNS], 1e15), rows = (size_t)wbm_min(header[ROWS], 1e15);
    if (header[COLUMNS] * header[ROWS] <= WBM_MAX_FIELD_SAMPLES) WBM_TRY(check_values(s, columns, rows, error));
    WBM_TRY(wbm_heights_allocate(map, columns, rows, error));

    const float no_data = fabs(header[VOID]) < MAX_HEIGHT ? (float)header[VOID] : NAN;
    for (size_t i = 0; i < columns * rows; i++, advance(&s)) {
        double value = 0;
        parse_height(s.word, &value);
        map->values[i] = fabs(value) < MAX_HEIGHT && (float)value != no_data ? (float)value : NAN;
    }
    map->size = size_in_metres(header);
    return WBM_OK;
}
