#include "io/osm/widths.h"

#include "base/assert.h"
#include "road/section/carriageway.h"

size_t wbm_osm_side_count(const wbm_profile *profile, int side) {
    size_t count = 0;
    for (size_t i = 0; i < profile->cross_section.strips.count; i++)
        count += profile->cross_section.strips.items[i].side == (side ? 1 : -1);
    return count;
}

const wbm_section_place *wbm_osm_side_section(const wbm_profile *profile, int side, size_t index) {
    const size_t count = wbm_osm_side_count(profile, side);
    WBM_ASSERT(index < count);
    return &profile->places.items[side ? profile->places.count - count + index : count - 1 - index];
}

double wbm_osm_width_with(const wbm_profile *profile, int side, size_t sections) {
    if (sections == wbm_osm_side_count(profile, side))
        return side ? wbm_cross_section_right(&profile->cross_section)
                    : -wbm_cross_section_left(&profile->cross_section);
    return fabs(wbm_osm_side_section(profile, side, sections)->inner.u);
}

/* The sections out to the carriageway's edge stay; with no lanes, all do. */
static size_t fewest_sections(const wbm_profile *profile, int side) {
    const size_t count = wbm_osm_side_count(profile, side);
    const wbm_strips lanes = wbm_carriageway_strips(&profile->cross_section);
    const size_t beyond = !lanes.end ? 0 : side ? profile->places.count - lanes.end : lanes.first;
    return beyond < count ? count - beyond : 0;
}

double wbm_osm_least_width(const wbm_profile *profile, int side) {
    return wbm_osm_width_with(profile, side, fewest_sections(profile, side));
}

double wbm_osm_full_width(const wbm_profile *profile, int side) {
    return wbm_osm_width_with(profile, side, wbm_osm_side_count(profile, side));
}

size_t wbm_osm_sections_within(const wbm_profile *profile, int side, double room) {
    size_t count = wbm_osm_side_count(profile, side);
    if (wbm_osm_width_with(profile, side, count) <= room) return count;
    for (const size_t fewest = fewest_sections(profile, side);
         count > fewest && wbm_osm_width_with(profile, side, count) > room;)
        count--;
    return count;
}

bool wbm_osm_is_path(const wbm_profile *profile) {
    for (size_t i = 0; i < profile->cross_section.strips.count; i++) {
        if (profile->cross_section.strips.items[i].slot->section->data->uses &
            ~(unsigned)(WBM_USE_FOOT | WBM_USE_BICYCLE))
            return false;
    }
    return true;
}
