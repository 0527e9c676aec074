/* Esri's ASCII grids, as GIS programs, spreadsheets and text editors save them: a header of keys and numbers, and then
 * the heights, row by row from the north. The values are counted in a first pass and stored in a second. A grid does
 * not say whether its cells are in metres or in degrees, so that is judged from their size and its place. */
#include "io/heightmap/formats.h"

#include "base/maths/earth.h"
#include "io/decimal.h"
#include "wayberm/utf8.h"

#include <string.h>

#define DEFAULT_VOID (-9999.0)
#define MAX_HEIGHT 1e30 /* Anything beyond is some program's "no data", whatever the header says. */
/* A grid that fits on the globe is in degrees if its cells are under the first of these, since no survey in metres is
 * so fine. Up to the second, which is that of the coarsest grids of the world, it may be in either. */
#define MAX_CELL_IN_DEGREES 0.02
#define MAX_DOUBTFUL_CELL 2.5
/* A corner at 0, 0 marks a grid that was made up, in metres. That is in doubt only for cells under this. */
#define MAX_DOUBTFUL_CELL_AT_ZERO 0.1
#define SHOWN_LENGTH 40

typedef struct token {
    const char *text;
    size_t length;
} token;

typedef struct scanner {
    const wbm_height_file *map;
    const char *next, *end;
    size_t line;
    token token; /* Empty at the end. */
} scanner;

enum { COLUMNS, ROWS, WEST, SOUTH, CELL, CELL_X, CELL_Z, VOID, KEY_COUNT };
/* The header goes on with whether WEST and SOUTH are those of a cell's centre, or of its corner. */
enum { WEST_IS_CENTRE = KEY_COUNT, SOUTH_IS_CENTRE, HEADER_SIZE };

static const struct {
    const char *name;
    int key;
} header_keys[] = {
    {"ncols", COLUMNS},   {"nrows", ROWS},        {"xllcorner", WEST}, {"xllcenter", WEST},
    {"yllcorner", SOUTH}, {"yllcenter", SOUTH},   {"cellsize", CELL},  {"dx", CELL_X},
    {"dy", CELL_Z},       {"nodata_value", VOID}, {"nodata", VOID},
};

static bool is_separator(char c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == ';' || c == '\x1a'; }

static void advance(scanner *s) {
    for (; s->next < s->end && is_separator(*s->next); s->next++) {
        s->line += *s->next == '\n' || (*s->next == '\r' && (s->next + 1 == s->end || s->next[1] != '\n'));
    }
    s->token.text = s->next;
    while (s->next < s->end && !is_separator(*s->next)) s->next++;
    s->token.length = (size_t)(s->next - s->token.text);
}

static wbm_status fail_at_token(const scanner *s, const char *fault, wbm_error *error) {
    char shown[SHOWN_LENGTH + 1] = "";
    for (size_t i = 0; i < s->token.length && i < SHOWN_LENGTH; i++) {
        shown[i] = s->token.text[i] >= ' ' && s->token.text[i] <= '~' ? s->token.text[i] : '?';
    }
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\", line %zu: \"%s\" %s", s->map->desc->path, s->line, shown,
                    fault);
}

static bool parse_height(token w, double *value) {
    static const char *const voids[] = {"nan", "-nan", "na", "null", "*", "inf", "-inf", "1.#qnan", "-1.#ind"};
    if (wbm_parse_decimal(w.text, w.length, value)) return true;
    *value = NAN;
    for (size_t i = 0; i < sizeof voids / sizeof *voids; i++) {
        if (wbm_is_word(w.text, w.length, voids[i])) return true;
    }
    return false;
}

static int find_key(token w) {
    for (size_t i = 0; i < sizeof header_keys / sizeof *header_keys; i++) {
        if (wbm_is_word(w.text, w.length, header_keys[i].name)) return header_keys[i].key;
    }
    return KEY_COUNT;
}

static wbm_status read_header(scanner *s, double header[HEADER_SIZE], wbm_error *error) {
    advance(s);
    for (int key = find_key(s->token); key != KEY_COUNT; advance(s), key = find_key(s->token)) {
        if (key == WEST || key == SOUTH)
            header[WEST_IS_CENTRE + key - WEST] = wbm_is_word(s->token.text + 3, 6, "center");
        advance(s);
        double *value = &header[key];
        if (!s->token.length) break;
        if (!parse_height(s->token, value) || (key != VOID && isnan(*value)))
            return fail_at_token(s, "is not a number", error);
        if (key <= ROWS && (*value < 1 || *value != floor(*value))) return fail_at_token(s, "is not a count", error);
        if (key >= CELL && key <= CELL_Z && *value <= 0) return fail_at_token(s, "is not the size of a cell", error);
    }
    double first = 0;
    if (s->token.length && !strchr("+-.0123456789", s->token.text[0]) && !parse_height(s->token, &first)) {
        return fail_at_token(s, "is neither a number nor a key of an ASCII grid, such as ncols", error);
    }
    header[CELL_X] = wbm_nonzero_or(header[CELL_X], header[CELL]);
    header[CELL_Z] = wbm_nonzero_or(header[CELL_Z], header[CELL]);
    const bool sized = (header[CELL_X] != 0 && header[CELL_Z] != 0) || s->map->desc->size.x != 0;
    const char *missing = header[COLUMNS] == 0 ? "ncols" : header[ROWS] == 0 ? "nrows" : !sized ? "cellsize" : NULL;
    if (!missing) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_FORMAT, "",
                    "\"%s\", line %zu: the header ends with no %s (its text has %zu bytes)", s->map->desc->path,
                    s->line, missing, s->map->file.size);
}

/* Counts first, so that a wrong header allocates nothing. */
static wbm_status check_values(scanner s, size_t columns, size_t rows, wbm_error *error) {
    size_t count = 0;
    bool commas = false, points = false;
    for (double value = 0; s.token.length; advance(&s), count++) {
        const char *comma = memchr(s.token.text, ',', s.token.length);
        if (!parse_height(s.token, &value) || comma == s.token.text + s.token.length - 1) {
            return fail_at_token(&s, comma ? "is not a number: put spaces between values" : "is not a number", error);
        }
        commas |= comma != NULL;
        points |= !isnan(value) && memchr(s.token.text, '.', s.token.length);
        if (commas && points)
            return fail_at_token(&s, "mixes decimal points and commas with the values before it", error);
    }
    if (count == columns * rows) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_FORMAT, "",
                    "\"%s\" has %zu values in its %zu bytes, but %zu by %zu samples need %zu", s.map->desc->path, count,
                    s.map->file.size, columns, rows, columns * rows);
}

/* Grids of the whole world reach half a cell past its edges. */
static bool fits_on_the_globe(const double header[HEADER_SIZE], wbm_xz extent) {
    const double slack = header[CELL_Z];
    return header[WEST] >= -180 - slack && header[WEST] + extent.x <= 360 + slack && header[SOUTH] >= -90 - slack &&
           header[SOUTH] + extent.z <= 90 + slack;
}

/* Gives its size in metres, and if it is in degrees, sets its lattice. */
static wbm_xz place(wbm_height_file *map, const double header[HEADER_SIZE]) {
    const wbm_xz extent = {(header[COLUMNS] - 1) * header[CELL_X], (header[ROWS] - 1) * header[CELL_Z]};
    const bool placed = header[WEST] != 0 || header[SOUTH] != 0;
    const bool on_the_globe = fabs(header[WEST]) <= 360 && fabs(header[SOUTH]) <= 90 && header[SOUTH] + extent.z <= 90;
    if (!on_the_globe && !fits_on_the_globe(header, extent)) return extent;
    const wbm_xz degree = wbm_metres_per_degree(header[SOUTH] + extent.z / 2);
    const wbm_xz if_degrees = {extent.x * degree.x, extent.z * degree.z};
    const bool in_degrees = on_the_globe && placed && header[CELL_Z] < MAX_CELL_IN_DEGREES;
    const bool doubtful = placed ? header[CELL_Z] <= MAX_DOUBTFUL_CELL : header[CELL_Z] < MAX_DOUBTFUL_CELL_AT_ZERO;
    /* A world asks for a place on the Earth, which settles the doubt. */
    if (map->needs_lattice ? doubtful && fits_on_the_globe(header, extent) : in_degrees) {
        map->lattice = wbm_lattice_in_degrees(
            header[SOUTH] + extent.z + (1 - header[SOUTH_IS_CENTRE]) * header[CELL_Z] / 2,
            header[WEST] + (1 - header[WEST_IS_CENTRE]) * header[CELL_X] / 2, (wbm_xz){header[CELL_X], header[CELL_Z]});
        return if_degrees;
    }
    if (doubtful && fits_on_the_globe(header, extent) && map->desc->size.x == 0) {
        wbm_heights_warn(map,
                         "has cells of %g, which are read as metres but may be degrees; give size = {%.0f, %.0f} for "
                         "degrees, or size = {%g, %g} for metres",
                         header[CELL_Z], if_degrees.x, if_degrees.z, extent.x, extent.z);
    }
    return extent;
}

wbm_status wbm_heights_read_asc(wbm_height_file *map, wbm_error *error) {
    WBM_TRY(wbm_utf8_decode(wbm_context_allocator(map->context), &map->file, error));
    scanner s = {map, map->file.bytes, map->file.bytes + map->file.size, .line = 1};
    double header[HEADER_SIZE] = {[VOID] = DEFAULT_VOID};
    WBM_TRY(read_header(&s, header, error));
    const size_t columns = (size_t)wbm_min(header[COLUMNS], 1e15), rows = (size_t)wbm_min(header[ROWS], 1e15);
    if (header[COLUMNS] * header[ROWS] <= WBM_MAX_FIELD_SAMPLES) WBM_TRY(check_values(s, columns, rows, error));
    WBM_TRY(wbm_heights_allocate(map, columns, rows, error));

    const float no_data = fabs(header[VOID]) < MAX_HEIGHT ? (float)header[VOID] : NAN;
    for (size_t i = 0; i < columns * rows; i++, advance(&s)) {
        double value = 0;
        parse_height(s.token, &value);
        map->values[i] = fabs(value) < MAX_HEIGHT && (float)value != no_data ? (float)value : NAN;
    }
    map->size = place(map, header);
    if (!map->needs_lattice ||
        (map->lattice.is_known && wbm_min(header[CELL_X], header[CELL_Z]) >= WBM_LEAST_CELL_IN_DEGREES))
        return WBM_OK;
    return wbm_heights_refuse_system(map, "is an ASCII grid that is not in degrees", "-s_srs EPSG:CODE ", error);
}
