/* Writes a road's lanes, with their marks and their speed limits. */
#include "io/opendrive/write/elements.h"

/* Metres: a line as wide as this is bold. */
#define BOLD_WIDTH 0.2

static void write_speed(wbm_odr_markup *xml, double limit, bool is_of_lane) {
    if (limit == 0) return;
    wbm_odr_open(xml, "speed");
    if (is_of_lane) wbm_odr_number(xml, "sOffset", 0);
    wbm_odr_number(xml, "max", limit);
    wbm_odr_text(xml, "unit", "m/s");
    wbm_odr_close(xml, "speed");
}

/* The highest of its lanes', or 0 if one for cars has none. */
static double speed_limit_of(const wbm_odr_section *section) {
    double highest = 0;
    for (const wbm_odr_lane *lane = section->lanes; lane < section->lanes + section->count; lane++) {
        if (wbm_odr_is_for_cars(lane->type) && lane->speed_limit == 0) return 0;
        highest = wbm_max(highest, lane->speed_limit);
    }
    return highest;
}

/* Some readers take speed limits from these, and some only from the lanes. */
void wbm_odr_write_road_types(wbm_odr_markup *xml, const wbm_odr_road *road) {
    for (size_t i = 0; i < road->sections.count; i++) {
        const wbm_odr_section *section = &road->sections.items[i];
        if (i > 0 && speed_limit_of(section) == speed_limit_of(section - 1)) continue;
        wbm_odr_open(xml, "type");
        wbm_odr_number(xml, "s", section->s);
        wbm_odr_text(xml, "type", "unknown");
        write_speed(xml, speed_limit_of(section), false);
        wbm_odr_close(xml, "type");
    }
}

/* Two lines are named from the inside out, and on the centre lane from left to right. */
static const char *mark_type(const wbm_odr_mark *mark, bool is_left) {
    static const char *const pairs[2][2] = {{"solid solid", "solid broken"}, {"broken solid", "broken broken"}};
    if (mark->count < 2) return !mark->count ? "none" : mark->lines->gap > 0 ? "broken" : "solid";
    return pairs[mark->lines[is_left].gap > 0][mark->lines[!is_left].gap > 0];
}

/* A line may be crossed from a side on which it is broken. Ids increase to the left. */
static const char *lane_change_over(const wbm_odr_mark *mark) {
    static const char *const changes[2][2] = {{"none", "increase"}, {"decrease", "both"}};
    return mark->count ? changes[mark->lines->gap > 0][mark->lines[mark->count - 1].gap > 0] : "both";
}

static void write_lines(wbm_odr_markup *xml, const wbm_odr_mark *mark, const char *type) {
    const wbm_odr_line *first = mark->lines, *last = first + mark->count - 1;
    wbm_odr_open(xml, "type");
    wbm_odr_text(xml, "name", type);
    wbm_odr_number(xml, "width", first->t - last->t + (first->width + last->width) / 2);
    for (const wbm_odr_line *line = first; line <= last; line++) {
        wbm_odr_open(xml, "line");
        wbm_odr_number(xml, "length", line->paint);
        wbm_odr_number(xml, "space", line->gap);
        wbm_odr_number(xml, "tOffset", line->t);
        wbm_odr_number(xml, "sOffset", line->start);
        wbm_odr_number(xml, "width", line->width);
        wbm_odr_text(xml, "color", line->color);
        wbm_odr_close(xml, "line");
    }
    wbm_odr_close(xml, "type");
}

static void write_marks(wbm_odr_markup *xml, const wbm_odr_section *section, size_t border) {
    for (size_t i = 0; section->marks && i < section->marks[border].count; i++) {
        const wbm_odr_mark *mark = &section->marks[border].items[i];
        const char *type = mark_type(mark, border < section->centre);
        wbm_odr_open(xml, "roadMark");
        wbm_odr_number(xml, "sOffset", mark->s);
        wbm_odr_text(xml, "type", type);
        wbm_odr_text(xml, "weight", mark->count && mark->lines->width >= BOLD_WIDTH ? "bold" : "standard");
        wbm_odr_text(xml, "color", mark->count ? mark->lines->color : "standard");
        if (mark->count) wbm_odr_number(xml, "width", mark->lines->width);
        wbm_odr_text(xml, "laneChange", lane_change_over(mark));
        if (mark->count) write_lines(xml, mark, type);
        wbm_odr_close(xml, "roadMark");
    }
}

static void open_lane(wbm_odr_markup *xml, int id, wbm_odr_lane_type type) {
    wbm_odr_open(xml, "lane");
    wbm_odr_whole(xml, "id", id);
    wbm_odr_text(xml, "type", wbm_odr_lane_type_name(type));
    wbm_odr_text(xml, "level", "false");
}

static void write_lane_links(wbm_odr_markup *xml, const wbm_odr_lane *lane) {
    wbm_odr_open(xml, "link");
    for (int end = 0; end < 2; end++) {
        for (size_t i = 0; i < lane->links[end].count; i++) {
            wbm_odr_open(xml, wbm_odr_link_name(end));
            wbm_odr_whole(xml, "id", lane->links[end].items[i]);
            wbm_odr_close(xml, wbm_odr_link_name(end));
        }
    }
    wbm_odr_close(xml, "link");
}

static void write_materials(wbm_odr_markup *xml, const wbm_odr_lane *lane) {
    for (size_t i = 0; i < lane->materials.count; i++) {
        const wbm_odr_material *material = &lane->materials.items[i];
        wbm_odr_open(xml, "material");
        wbm_odr_number(xml, "sOffset", material->s);
        if (*material->data->name) wbm_odr_text(xml, "surface", material->data->name);
        wbm_odr_number(xml, "friction", material->data->grip);
        wbm_odr_close(xml, "material");
    }
}

static void write_heights(wbm_odr_markup *xml, const wbm_odr_lane *lane, bool is_left) {
    const wbm_odr_height *heights = lane->heights.items;
    if (lane->heights.count == 1 && heights->edges[0] == 0 && heights->edges[1] == 0) return;
    for (size_t i = 0; i < lane->heights.count; i++) {
        wbm_odr_open(xml, "height");
        wbm_odr_number(xml, "sOffset", heights[i].s);
        wbm_odr_number(xml, "inner", heights[i].edges[is_left]);
        wbm_odr_number(xml, "outer", heights[i].edges[!is_left]);
        wbm_odr_close(xml, "height");
    }
}

static void write_side(wbm_odr_markup *xml, const wbm_odr_section *section, bool is_left) {
    const size_t first = is_left ? 0 : section->centre, end = is_left ? section->centre : section->count;
    if (first == end) return;
    wbm_odr_open(xml, is_left ? "left" : "right");
    for (size_t i = first; i < end; i++) {
        const wbm_odr_lane *lane = &section->lanes[i];
        open_lane(xml, wbm_odr_lane_id(section, i), lane->type);
        write_lane_links(xml, lane);
        wbm_odr_write_records(xml, "width", "sOffset", &lane->widths);
        write_marks(xml, section, i + !is_left);
        write_materials(xml, lane);
        write_speed(xml, lane->speed_limit, true);
        write_heights(xml, lane, is_left);
        wbm_odr_close(xml, "lane");
    }
    wbm_odr_close(xml, is_left ? "left" : "right");
}

void wbm_odr_write_lanes(wbm_odr_markup *xml, const wbm_odr_road *road) {
    const wbm_odr_section *first = road->sections.items, *end = first + road->sections.count;
    bool is_offset = false;
    for (const wbm_odr_section *section = first; section < end; section++)
        is_offset |= !wbm_odr_are_zero(&section->offset);
    wbm_odr_open(xml, "lanes");
    for (const wbm_odr_section *section = first; is_offset && section < end; section++)
        wbm_odr_write_records(xml, "laneOffset", "s", &section->offset);
    for (const wbm_odr_section *section = first; section < end; section++) {
        wbm_odr_open(xml, "laneSection");
        wbm_odr_number(xml, "s", section->s);
        write_side(xml, section, true);
        wbm_odr_open(xml, "center");
        open_lane(xml, 0, WBM_ODR_NONE);
        write_marks(xml, section, section->centre);
        wbm_odr_close(xml, "lane");
        wbm_odr_close(xml, "center");
        write_side(xml, section, false);
        wbm_odr_close(xml, "laneSection");
    }
    wbm_odr_close(xml, "lanes");
}
