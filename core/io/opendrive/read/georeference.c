#include "io/opendrive/read/georeference.h"

#include "io/decimal.h"
#include "road/alignment/clothoid.h"

#include <string.h>

#define SPACES " \t\r\n"
#define UTM_ZONES 60
/* Metres of the step that tells how a projection turns and scales. */
#define PROBE 10.0

/* What follows a key such as "+zone=", in either case. NULL if there is none. */
static const char *after(const char *text, const char *key) {
    for (; *text; text++) {
        size_t i = 0;
        while (key[i] && (text[i] >= 'A' && text[i] <= 'Z' ? text[i] + ('a' - 'A') : text[i]) == key[i]) i++;
        if (!key[i]) return text + i;
    }
    return NULL;
}

static double number_after(const char *text, const char *key, double fallback) {
    const char *found = after(text, key);
    double value = NAN;
    return !found ? fallback : wbm_parse_decimal(found, strcspn(found, SPACES), &value) ? value : NAN;
}

static bool word_is(const char *found, const char *word) {
    return found && strcspn(found, SPACES) == strlen(word) && strncmp(found, word, strlen(word)) == 0;
}

static bool take_utm(double zone, bool is_southern, wbm_map_projection *projection) {
    if (!(zone >= 1 && zone <= UTM_ZONES)) return false;
    *projection = wbm_projection_utm((int)zone, is_southern);
    return true;
}

/* The UTM zones of WGS 84, ETRS89 and NAD83, which all agree to a metre or two. */
static bool take_code(double code, wbm_map_projection *projection) {
    *projection = (wbm_map_projection){WBM_PROJECTION_WEB_MERCATOR};
    return code == 3857 || take_utm(code - 32600, false, projection) || take_utm(code - 32700, true, projection) ||
           (code <= 25838 && take_utm(code - 25800, false, projection)) ||
           (code <= 26923 && take_utm(code - 26900, false, projection));
}

bool wbm_xodr_projection(const wbm_xodr_georeference *georeference, wbm_map_projection *projection) {
    const char *text = georeference->text;
    if (!text) return false;
    const char *kind = after(text, "+proj="), *units = after(text, "+units=");
    if (units && !word_is(units, "m")) return false;
    if (word_is(kind, "utm")) return take_utm(number_after(text, "+zone=", 0), after(text, "+south"), projection);
    if (!kind && after(text, "epsg:")) return take_code(number_after(text, "epsg:", 0), projection);
    if (word_is(kind, "webmerc") ||
        (word_is(kind, "merc") && number_after(text, "+b=", 0) == number_after(text, "+a=", 1)))
        return take_code(3857, projection);
    /* CARLA gives only an origin. Near it, these others are as good as the same. */
    const bool is_local = word_is(kind, "tmerc") || word_is(kind, "etmerc") || word_is(kind, "aeqd") ||
                          word_is(kind, "ortho") || word_is(kind, "sterea") || (!kind && after(text, "+lat_0="));
    *projection = (wbm_map_projection){WBM_PROJECTION_TRANSVERSE_MERCATOR,
                                       {number_after(text, "+lat_0=", 0), number_after(text, "+lon_0=", 0)},
                                       number_after(text, "+k_0=", number_after(text, "+k=", 1)),
                                       number_after(text, "+x_0=", 0),
                                       number_after(text, "+y_0=", 0)};
    return is_local && fabs(projection->origin.latitude) <= 90 && fabs(projection->origin.longitude) <= 180 &&
           fabs(projection->scale - 1) < 0.5 &&
           fabs(projection->false_easting) + fabs(projection->false_northing) < 1e9;
}

static wbm_coordinates coordinates_of(const wbm_xodr_georeference *georeference, const wbm_map_projection *projection,
                                      wbm_xz place) {
    return wbm_unproject(projection, wbm_xz_add(wbm_turned(place, wbm_direction_of(-georeference->turn)),
                                                wbm_xz_of(georeference->shift)));
}

static bool is_same_plane(const wbm_xodr_georeference *georeference, const wbm_map_projection *a,
                          const wbm_map_projection *b) {
    return georeference->turn == 0 && georeference->shift.x == 0 && georeference->shift.z == 0 && a->kind == b->kind &&
           a->origin.latitude == b->origin.latitude && a->origin.longitude == b->origin.longitude &&
           wbm_nonzero_or(a->scale, 1) == wbm_nonzero_or(b->scale, 1) && a->false_easting == b->false_easting &&
           a->false_northing == b->false_northing;
}

void wbm_xodr_find_place(const wbm_xodr_georeference *georeference, wbm_xz start, wbm_opendrive_header *header) {
    wbm_map_projection own;
    if (!wbm_xodr_projection(georeference, &own)) return;
    header->keeps_coordinates = is_same_plane(georeference, &own, &(wbm_map_projection){.origin = own.origin});
    header->place = header->keeps_coordinates ? own.origin : coordinates_of(georeference, &own, start);
    header->has_place = fabs(header->place.latitude) <= 90 && fabs(header->place.longitude) <= 180;
}

static wbm_polynomials lifted(wbm_arena *arena, wbm_polynomials heights, double lift) {
    wbm_polynomial *items = wbm_arena_copy(arena, heights.items, heights.count, sizeof *items);
    for (size_t i = 0; i < heights.count; i++) items[i].a += lift;
    return (wbm_polynomials){items, heights.count};
}

void wbm_xodr_move_road(wbm_arena *arena, const wbm_xodr_georeference *georeference, const wbm_map_projection *from,
                        const wbm_map_projection *to, wbm_exact_desc *exact) {
    if (georeference->shift.y != 0) exact->elevation = lifted(arena, exact->elevation, georeference->shift.y);
    if (is_same_plane(georeference, from, to)) return;
    wbm_plan_segment *plan = wbm_arena_copy(arena, exact->plan, exact->plan_count, sizeof *plan);
    double length = 0, scaled = 0;
    for (wbm_plan_segment *own = plan; own < plan + exact->plan_count; own++) {
        /* Along about its chord, so that its end lands where the next one starts. */
        const double reach = wbm_max(own->length, PROBE);
        const wbm_xz ahead = wbm_direction_of(-own->hdg.value);
        const wbm_xz far = wbm_project(to, coordinates_of(georeference, from, wbm_xz_along(own->start, ahead, reach)));
        own->start = wbm_project(to, coordinates_of(georeference, from, own->start));
        const wbm_xz moved = wbm_xz_sub(far, own->start);
        own->hdg.value -= wbm_xz_turn(ahead, moved);
        length += own->length;
        scaled += own->length * wbm_xz_length(moved) / reach;
    }
    exact->plan = plan;
    exact->scale = scaled / length;
}
