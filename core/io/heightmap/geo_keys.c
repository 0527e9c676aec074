/* Tells from a GeoTIFF's keys where its samples lie.
 *
 * A coordinate system is known by its EPSG code, or where the file spells it out, by its parts. Datums that are fixed
 * to a continent, such as ETRS89 and NAD83, lie within 2 m of WGS 84 and are taken for it. Older ones are off by
 * hundreds of metres, and are refused like any other system. */
#include "io/heightmap/geo_keys.h"

#include "base/maths/earth.h"
#include "base/maths/vector.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

/* The keys, the tags that hold their values, and the values. */
enum {
    MODEL_TYPE = 1024,
    RASTER_TYPE,
    CITATION,
    GEOGRAPHIC_SYSTEM = 2048,
    GEOGRAPHIC_CITATION,
    DATUM,
    PRIME_MERIDIAN,
    ANGULAR_UNIT = 2054,
    ELLIPSOID = 2056,
    SEMI_MAJOR_AXIS,
    PRIME_MERIDIAN_LONGITUDE = 2061,
    PROJECTED_SYSTEM = 3072,
    PROJECTED_CITATION,
    PROJECTION,
    LINEAR_UNIT = 3076,
    VERTICAL_SYSTEM = 4096,
    VERTICAL_UNIT = 4099,
};
enum { NUMBERS_TAG = 34736, TEXTS_TAG };
enum { GEOGRAPHIC = 2, PIXEL_IS_POINT = 2, USER_DEFINED = 32767 };
enum { METRE = 9001, FOOT, US_SURVEY_FOOT, DEGREE = 9102, SUPPLIERS_DEGREE = 9122 };
enum { GREENWICH = 8901, GRS_80 = 7019, WGS_84 = 7030, WEB_MERCATOR = 3857, OLD_WEB_MERCATOR = 3785 };
enum { NAVD_88_IN_US_FEET = 6360, NAVD_88_IN_FEET = 8228 };
enum { DATUM_CODE_OFFSET = 2000, KEY_WORDS = 4, NAME_BYTES = 96 };

/* WGS 84, ETRS89, NAD83, and the like frames of Australia, Canada, China, France, Japan, New Zealand, South America and
 * Sweden. */
static const int modern_systems[] = {4326, 4979, 4030, 4258, 4937, 4269, 4152, 4759, 6318, 4283,
                                     7844, 4617, 4490, 4171, 4612, 6668, 4167, 4674, 4619};

typedef struct utm_codes {
    int first, last, first_zone;
    bool is_southern;
} utm_codes;

/* The last two are the projections alone, with no datum. */
static const utm_codes utm_systems[] = {
    {32601, 32660, 1},        {32701, 32760, 1, true},  {25828, 25837, 28},     {26901, 26923, 1},
    {6330, 6348, 1},          {28348, 28358, 48, true}, {7846, 7859, 46, true}, {31965, 31976, 11},
    {31977, 31985, 17, true}, {6688, 6692, 51},         {16001, 16060, 1},      {16101, 16160, 1, true},
};

/* Its four words are the key, the tag that holds its value or 0, their count, and the value or its place in that tag.
 */
static const uint16_t *find_key(const wbm_geo_tags *tags, int key, int tag) {
    for (size_t i = KEY_WORDS; i + KEY_WORDS <= tags->key_count; i += KEY_WORDS) {
        if (tags->keys[i] == key && tags->keys[i + 1] == tag) return &tags->keys[i];
    }
    return NULL;
}

/* 0 if it is missing or user-defined. */
static int code_of(const wbm_geo_tags *tags, int key) {
    const uint16_t *entry = find_key(tags, key, 0);
    return entry && entry[3] != USER_DEFINED ? entry[3] : 0;
}

static double number_of(const wbm_geo_tags *tags, int key) {
    const uint16_t *entry = find_key(tags, key, NUMBERS_TAG);
    return entry && entry[3] < tags->number_count ? tags->numbers[entry[3]] : 0;
}

/* Leaves `name` alone if the key is missing. Esri puts a whole definition here, whose name is the first in quotes. */
static void take_name(const wbm_geo_tags *tags, int key, char name[NAME_BYTES]) {
    const uint16_t *entry = find_key(tags, key, TEXTS_TAG);
    if (!entry || entry[2] < 2 || (size_t)entry[3] + entry[2] > tags->text_count) return;
    const char *text = tags->texts + entry[3], *end = text + entry[2], *quote = memchr(text, '"', entry[2]);
    if (quote) text = quote + 1;
    size_t length = 0;
    for (; text + length < end && length + 1 < NAME_BYTES && !strchr("|\"", text[length]); length++) {
        name[length] = text[length] >= ' ' && text[length] <= '~' ? text[length] : '?';
    }
    name[length] = '\0';
}

static bool has_modern_datum(const wbm_geo_tags *tags) {
    const int system = code_of(tags, GEOGRAPHIC_SYSTEM), datum = code_of(tags, DATUM);
    const int meridian = code_of(tags, PRIME_MERIDIAN), ellipsoid = code_of(tags, ELLIPSOID);
    if ((meridian && meridian != GREENWICH) || number_of(tags, PRIME_MERIDIAN_LONGITUDE) != 0) return false;
    for (size_t i = 0; i < WBM_COUNT_OF(modern_systems); i++) {
        if (modern_systems[i] == (system ? system : datum - DATUM_CODE_OFFSET)) return true;
    }
    if (system || datum) return false;
    return ellipsoid == WGS_84 || ellipsoid == GRS_80 || number_of(tags, SEMI_MAJOR_AXIS) == WBM_EARTH_RADIUS;
}

static bool find_utm_zone(int code, wbm_map_projection *projection) {
    for (const utm_codes *codes = utm_systems; codes < utm_systems + WBM_COUNT_OF(utm_systems); codes++) {
        if (code < codes->first || code > codes->last) continue;
        *projection = wbm_projection_utm(codes->first_zone + code - codes->first, codes->is_southern);
        return true;
    }
    return false;
}

/* Esri leaves the model's type user-defined, and spells the system out in the projected citation, of whichever type. */
static bool is_geographic(const wbm_geo_tags *tags) {
    if (code_of(tags, MODEL_TYPE)) return code_of(tags, MODEL_TYPE) == GEOGRAPHIC;
    static const char projected[] = "ESRI PE String = PROJCS";
    const uint16_t *citation = find_key(tags, PROJECTED_CITATION, TEXTS_TAG);
    const bool says_projected = citation && citation[3] + strlen(projected) <= tags->text_count &&
                                memcmp(tags->texts + citation[3], projected, strlen(projected)) == 0;
    return find_key(tags, GEOGRAPHIC_SYSTEM, 0) && !find_key(tags, PROJECTED_SYSTEM, 0) && !says_projected;
}

static bool find_projection(const wbm_geo_tags *tags, const char *name, wbm_map_projection *projection) {
    const int angle = code_of(tags, ANGULAR_UNIT), system = code_of(tags, PROJECTED_SYSTEM);
    if (is_geographic(tags)) {
        *projection = (wbm_map_projection){WBM_PROJECTION_DEGREES};
        return has_modern_datum(tags) && (!angle || angle == DEGREE || angle == SUPPLIERS_DEGREE);
    }
    if (find_key(tags, LINEAR_UNIT, 0) && code_of(tags, LINEAR_UNIT) != METRE) return false;
    *projection = (wbm_map_projection){WBM_PROJECTION_WEB_MERCATOR};
    if (system) return system == WEB_MERCATOR || system == OLD_WEB_MERCATOR || find_utm_zone(system, projection);
    if (strstr(name, "Web_Mercator") || strstr(name, "Pseudo-Mercator")) return true;
    return has_modern_datum(tags) && find_utm_zone(code_of(tags, PROJECTION), projection);
}

/* A projection's z is minus its northing. */
static bool find_lattice(const wbm_geo_tags *tags, wbm_sample_lattice *lattice) {
    const double *tie = tags->tie_points, *matrix = tags->matrix;
    wbm_xz corner;
    if (tags->scale_count >= 2 && tags->tie_point_count >= 6) {
        lattice->east = (wbm_xz){tags->scale[0], 0};
        lattice->south = (wbm_xz){0, tags->scale[1]};
        corner = (wbm_xz){tie[3] - tie[0] * tags->scale[0], -tie[4] - tie[1] * tags->scale[1]};
    } else if (tags->matrix_count == 16) {
        lattice->east = (wbm_xz){matrix[0], -matrix[4]};
        lattice->south = (wbm_xz){matrix[1], -matrix[5]};
        corner = (wbm_xz){matrix[3], -matrix[7]};
    } else {
        return false;
    }
    const double inward = code_of(tags, RASTER_TYPE) == PIXEL_IS_POINT ? 0 : 0.5;
    lattice->origin = wbm_xz_add(corner, wbm_xz_scale(wbm_xz_add(lattice->east, lattice->south), inward));
    return true;
}

/* Grids of the whole world reach half a cell past its edges. */
static bool fits_on_the_globe(const wbm_height_file *map, wbm_xz middle, double cell) {
    const wbm_sample_lattice *lattice = &map->lattice;
    const bool in_degrees = lattice->projection.kind == WBM_PROJECTION_DEGREES;
    const wbm_xz limit = in_degrees ? (wbm_xz){360 + cell, 90 + cell} : (wbm_xz){5e7, 5e7};
    const double least_cell = in_degrees ? WBM_LEAST_CELL_IN_DEGREES : WBM_MIN_FIELD_LENGTH;
    const wbm_xz reach = wbm_xz_sub(middle, lattice->origin);
    return fabs(wbm_xz_cross(lattice->east, lattice->south)) >= least_cell * cell && cell >= least_cell &&
           cell <= limit.x && fabs(middle.x) + fabs(reach.x) <= limit.x && fabs(middle.z) + fabs(reach.z) <= limit.z;
}

/* On the ground, through the file's middle. */
static wbm_xz size_in_metres(const wbm_height_file *map, wbm_xz middle) {
    const wbm_sample_lattice *lattice = &map->lattice;
    const double latitude = wbm_unproject(&lattice->projection, middle).latitude;
    wbm_xz unit = wbm_metres_per_degree(latitude);
    if (lattice->projection.kind == WBM_PROJECTION_WEB_MERCATOR) {
        const double degree = wbm_radians(WBM_EARTH_RADIUS);
        unit = (wbm_xz){unit.x / degree, unit.z * wbm_sincos_of_degrees(latitude).cos / degree};
    } else if (lattice->projection.kind != WBM_PROJECTION_DEGREES) {
        unit = (wbm_xz){1, 1};
    }
    return (wbm_xz){
        (double)(map->columns - 1) * wbm_xz_length((wbm_xz){lattice->east.x * unit.x, lattice->east.z * unit.z}),
        (double)(map->rows - 1) * wbm_xz_length((wbm_xz){lattice->south.x * unit.x, lattice->south.z * unit.z})};
}

static wbm_status refuse_system(const wbm_geo_tags *tags, const wbm_height_file *map, const char *name,
                                wbm_error *error) {
    const int code = code_of(tags, is_geographic(tags) ? GEOGRAPHIC_SYSTEM : PROJECTED_SYSTEM);
    if (!code && !name[0] && !find_key(tags, MODEL_TYPE, 0))
        return wbm_heights_refuse_system(map, "does not name its coordinate system", "-s_srs EPSG:CODE ", error);
    char is[2 * NAME_BYTES], numbered[32] = "";
    if (code) snprintf(numbered, sizeof numbered, " (EPSG:%d)", code);
    snprintf(is, sizeof is, "is in the coordinate system \"%s\"%s, not in degrees, UTM or Web Mercator on WGS 84",
             name[0] ? name : "unnamed", numbered);
    return wbm_heights_refuse_system(map, is, "", error);
}

wbm_status wbm_geo_tags_place(const wbm_geo_tags *tags, wbm_height_file *map, wbm_error *error) {
    wbm_sample_lattice *lattice = &map->lattice;
    const bool is_needed = map->needs_lattice || map->desc->size.x == 0;
    if (!find_lattice(tags, lattice)) {
        if (!map->needs_lattice) return WBM_OK;
        if (tags->tie_point_count) return wbm_heights_refuse_system(map, "is placed by control points", "", error);
        return wbm_fail(error, WBM_ERROR_FORMAT, "",
                        "\"%s\" is a plain TIFF file, which does not say where it lies; read it with "
                        "wb.field.heightmap, and give its size",
                        map->desc->path);
    }
    char name[NAME_BYTES] = "";
    take_name(tags, CITATION, name);
    take_name(tags, is_geographic(tags) ? GEOGRAPHIC_CITATION : PROJECTED_CITATION, name);
    if (!find_projection(tags, name, &lattice->projection))
        return is_needed ? refuse_system(tags, map, name, error) : WBM_OK;

    const wbm_xz middle = wbm_lattice_position(lattice, (double)(map->columns - 1) / 2, (double)(map->rows - 1) / 2);
    lattice->is_known = fits_on_the_globe(map, middle, wbm_xz_length(lattice->east) + wbm_xz_length(lattice->south));
    if (lattice->is_known) map->size = size_in_metres(map, middle);
    if (lattice->is_known || !is_needed) return WBM_OK;
    return wbm_fail(
        error, WBM_ERROR_FORMAT, "",
        "\"%s\" does not fit on the Earth in the coordinate system that it names: it starts at %.10g, %.10g, "
        "with cells of %.10g by %.10g",
        map->desc->path, lattice->origin.x, -lattice->origin.z, wbm_xz_length(lattice->east),
        wbm_xz_length(lattice->south));
}

double wbm_geo_tags_height_unit(const wbm_geo_tags *tags) {
    const int unit = code_of(tags, VERTICAL_UNIT), system = code_of(tags, VERTICAL_SYSTEM);
    if (unit == FOOT || system == NAVD_88_IN_FEET) return WBM_FOOT;
    return unit == US_SURVEY_FOOT || system == NAVD_88_IN_US_FEET ? WBM_US_SURVEY_FOOT : 0;
}
