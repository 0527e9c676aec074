/* Reads back what a document says of a road. */
#include "io/opendrive/write/document.h"

#include "base/assert.h"

const char *wbm_odr_lane_type_name(wbm_odr_lane_type type) {
    static const char *const names[WBM_ODR_LANE_TYPES] = {
        "driving", "bidirectional", "sidewalk", "biking", "tram",     "rail",       "bus",
        "taxi",    "HOV",           "shoulder", "stop",   "parking",  "restricted", "roadWorks",
        "median",  "curb",          "border",   "none",   "special1", "special2",   "special3"};
    return names[type];
}

wbm_cubic wbm_odr_records_at(const wbm_odr_records *records, double s) {
    if (!records->count) return (wbm_cubic){0};
    const wbm_odr_record *record =
        &records->items[wbm_last_at_or_below(records->items, records->count, sizeof *record, s)];
    return wbm_cubic_from(record->cubic, s - record->s);
}

wbm_pose wbm_odr_pose_at(const wbm_odr_road *road, double s) {
    WBM_ASSERT(road->plan.count > 0);
    const wbm_odr_geometry *record =
        &road->plan.items[wbm_last_at_or_below(road->plan.items, road->plan.count, sizeof *record, s)];
    return wbm_clothoid_at(&record->curve, wbm_max(s - record->s, 0));
}

wbm_odr_frame wbm_odr_frame_at(const wbm_odr_road *road, double s) {
    const wbm_pose pose = wbm_odr_pose_at(road, s);
    const wbm_cubic elevation = wbm_odr_records_at(&road->elevation, s);
    const double roll = wbm_odr_records_at(&road->superelevation, s).value;
    const wbm_sincos tilt = wbm_sincos_of(roll);
    const double lift = tilt.sin / sqrt(1 + elevation.slope * elevation.slope);
    const wbm_xz left = wbm_turned((wbm_xz){-lift * elevation.slope, -tilt.cos}, wbm_direction_of(pose.heading));
    return (wbm_odr_frame){wbm_xz_at(pose.place, elevation.value), wbm_xz_at(left, lift), pose.heading, roll};
}

double wbm_odr_skew(double grade, double roll) {
    const wbm_sincos tilt = wbm_sincos_of(roll);
    return wbm_atan2(-tilt.sin * grade / sqrt(1 + grade * grade), tilt.cos);
}

wbm_range wbm_odr_lane_extent(const wbm_odr_section *section, size_t lane, int end) {
    const double along = end ? section->length : 0;
    const bool is_left = lane < section->centre;
    double inner = wbm_odr_records_at(&section->offset, section->s + along).value, outer = inner;
    for (size_t i = is_left ? section->centre : section->centre - 1; i != lane;) {
        i = is_left ? i - 1 : i + 1;
        inner = outer;
        outer += (is_left ? 1 : -1) * wbm_odr_records_at(&section->lanes[i].widths, along).value;
    }
    return is_left ? (wbm_range){inner, outer} : (wbm_range){outer, inner};
}
