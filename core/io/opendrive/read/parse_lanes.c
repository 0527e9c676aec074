/* Reads a road's <lanes>, and lists each different lane and mark as a part. */
#include "io/opendrive/read/parser.h"

#include <stdlib.h>

/* Metres: a line is no narrower, and no further from its edge. */
#define NARROWEST_LINE 0.005
#define FURTHEST_LINE 50.0

/* A longer word is cut. */
static const char *keep_word(const wbm_xodr_parser *work, const char *name, char *word, size_t size) {
    const char *text = wbm_xml_attribute(work->attributes, name);
    size_t length = 0;
    for (; text && text[length] && length + 1 < size; length++) word[length] = text[length];
    word[length] = '\0';
    return word;
}

static double s_of_record(wbm_xodr_parser *work) { return work->section.s + wbm_xodr_number(work, "sOffset", 0); }

static void read_lane_link(wbm_xodr_parser *work) {
    int *link = &work->lane.links[work->element->variant];
    if (!*link) *link = wbm_xodr_lane_id(work, "id");
}

static const wbm_xodr_element link_children[] = {
    {"predecessor", read_lane_link}, {"successor", read_lane_link, .variant = 1}, {0}};

static void read_width(wbm_xodr_parser *work) { wbm_xodr_add_cubic(work, &work->lane.widths, s_of_record(work)); }
static void read_border(wbm_xodr_parser *work) { wbm_xodr_add_cubic(work, &work->lane.borders, s_of_record(work)); }

static void read_height(wbm_xodr_parser *work) {
    wbm_xodr_step made = {s_of_record(work)};
    made.heights[0] = wbm_xodr_number(work, "inner", 0);
    made.heights[1] = wbm_xodr_number(work, "outer", 0);
    work->file->has_heights |= made.heights[0] != 0 || made.heights[1] != 0;
    wbm_xodr_add_step(work, &work->lane.heights, made);
}

static void read_speed(wbm_xodr_parser *work) {
    const double s = s_of_record(work);
    wbm_xodr_add_step(work, &work->lane.speeds, (wbm_xodr_step){s, .speed = wbm_xodr_speed(work)});
}

static void read_material(wbm_xodr_parser *work) {
    const wbm_xodr_step *last = wbm_xodr_step_at(&work->lane.parts, INFINITY);
    const wbm_xodr_step made = {s_of_record(work), .surface = wbm_xodr_text(work, "surface")};
    if (*made.surface && !(last && wbm_xml_is(made.surface, last->surface)))
        wbm_xodr_add_step(work, &work->lane.parts, made);
}

/* Each <roadMark> of some tools has a width of its own in the last digits. */
static double line_size(wbm_xodr_parser *work, const char *name) {
    const double size = wbm_min(wbm_xodr_size(work, name), WBM_MAX_SECTION_SIZE);
    return size < NARROWEST_LINE ? 0 : wbm_nearest_whole(size * 1e4) / 1e4;
}

static void open_mark(wbm_xodr_parser *work) {
    work->mark_s = s_of_record(work);
    work->mark = (wbm_opendrive_part){WBM_OPENDRIVE_MARK,
                                      keep_word(work, "type", work->mark_words[0], sizeof *work->mark_words),
                                      .direction = WBM_DIRECTION_BOTH,
                                      .color = keep_word(work, "color", work->mark_words[1], sizeof *work->mark_words),
                                      .width = line_size(work, "width"),
                                      .is_bold = wbm_xodr_says(work, "weight", "bold"),
                                      .lines = work->lines};
    /* A width of 0 is how some tools say that a line is not painted. */
    if (wbm_xodr_number(work, "width", 1) == 0 && wbm_xodr_number(work, "height", 0) > 0) work->mark.type = "none";
}

static void read_mark_line(wbm_xodr_parser *work) {
    const size_t index = work->mark.line_count;
    wbm_xodr_limit(work, index + 1, WBM_MAX_OPENDRIVE_LINES, "lines in one mark");
    if (index == WBM_MAX_OPENDRIVE_LINES) return;
    wbm_opendrive_line *made = &work->lines[work->mark.line_count++];
    const double t = wbm_clamp(wbm_xodr_number(work, "tOffset", 0), -FURTHEST_LINE, FURTHEST_LINE);
    made->at = wbm_nearest_whole((work->side == 0 ? t : -t) * 1e4) / 1e4;
    made->width = line_size(work, "width");
    made->paint = line_size(work, "length");
    made->gap = line_size(work, "space");
    made->color = keep_word(work, "color", work->mark_words[2 + index], sizeof *work->mark_words);
    if (made->gap < WBM_MIN_SPACING || made->paint < WBM_MIN_SPACING) made->paint = made->gap = 0;
}

static void close_mark(wbm_xodr_parser *work) {
    const bool is_none = !*work->mark.type || wbm_xml_is(work->mark.type, "none");
    wbm_xodr_steps *marks = work->side < 0 ? &work->section.marks : &work->lane.marks;
    const size_t mark = is_none ? WBM_XODR_NO_MARK : wbm_xodr_add_part(work, work->mark);
    const wbm_xodr_step *last = wbm_xodr_step_at(marks, INFINITY);
    if (mark != (last ? last->part : WBM_XODR_NO_MARK))
        wbm_xodr_add_step(work, marks, (wbm_xodr_step){work->mark_s, .part = mark});
}

static const wbm_xodr_element mark_type_children[] = {{"line", read_mark_line}, {0}};
static const wbm_xodr_element mark_children[] = {{"type", .children = mark_type_children}, {0}};

static const wbm_xodr_element access_children[] = {{"restriction", wbm_xodr_read_restriction}, {0}};

static const wbm_xodr_element lane_children[] = {
    {"width", read_width},
    {"roadMark", open_mark, mark_children, close_mark},
    {"link", .children = link_children},
    {"height", read_height},
    {"speed", read_speed},
    {"material", read_material},
    {"border", read_border},
    {"access", wbm_xodr_open_access, access_children},
    {0},
};

static void open_lane(wbm_xodr_parser *work) {
    wbm_xodr_lane *made = &work->lane;
    *made = (wbm_xodr_lane){wbm_xodr_lane_id(work, "id"), .line = wbm_xml_line(&work->xml)};
    if (work->side >= 0 && (work->side ? made->id >= 0 : made->id <= 0))
        wbm_xml_refuse(&work->xml, "a lane in <%s> must have an id %s 0, got %d", work->side ? "right" : "left",
                       work->side ? "below" : "above", made->id);
    const char *type = keep_word(work, "type", work->lane_type, sizeof work->lane_type);
    work->access = (wbm_xodr_access){0};
    made->is_level = wbm_xodr_says(work, "level", "true") || wbm_xodr_says(work, "level", "1");
    const bool is_forward =
        (work->side == 1) ^ (work->road->drive_on == WBM_SIDE_LEFT) ^ wbm_xodr_says(work, "direction", "reversed");
    made->direction = wbm_xml_is(type, "bidirectional") || wbm_xodr_says(work, "direction", "both") ? WBM_DIRECTION_BOTH
                      : is_forward ? WBM_DIRECTION_FORWARD
                                   : WBM_DIRECTION_BACKWARD;
}

static void close_lane(wbm_xodr_parser *work) {
    if (work->side < 0) return;
    wbm_xodr_lanes *lanes = &work->section.sides[work->side];
    wbm_xodr_lane *made = &work->lane;
    wbm_xodr_settle_lane_use(work);
    WBM_APPEND(work->arena, lanes, *made);
    wbm_xodr_limit(work, lanes->count, WBM_MAX_OPENDRIVE_LANES, "lanes on one side");
    size_t place = lanes->count - 1;
    for (; place > 0 && abs(lanes->items[place - 1].id) >= abs(made->id); place--) {
        if (lanes->items[place - 1].id == made->id)
            wbm_xml_refuse(&work->xml, "a lane section has two lanes with the id %d", made->id);
        lanes->items[place] = lanes->items[place - 1];
    }
    lanes->items[place] = *made;
}

static void open_side(wbm_xodr_parser *work) { work->side = work->element->variant; }

static const wbm_xodr_element side_children[] = {{"lane", open_lane, lane_children, close_lane}, {0}};
static const wbm_xodr_element section_children[] = {
    {"left", open_side, side_children},
    {"center", open_side, side_children, .variant = -1},
    {"right", open_side, side_children, .variant = 1},
    {0},
};

static void open_section(wbm_xodr_parser *work) {
    work->section = (wbm_xodr_section){wbm_xodr_needed(work, "s")};
    work->is_single_sided = wbm_xodr_says(work, "singleSide", "true");
}

static void close_section(wbm_xodr_parser *work) {
    wbm_xodr_road *road = work->road;
    wbm_xodr_section *made = &work->section;
    wbm_xodr_find_turn_lanes(work);
    if (work->is_single_sided && road->sections.count) {
        const wbm_xodr_section *last = &road->sections.items[road->sections.count - 1];
        for (int side = 0; side < 2; side++) {
            if (!made->sides[side].count) made->sides[side] = last->sides[side];
        }
        if (!made->marks.count) made->marks = last->marks;
    }
    road->sections.count =
        wbm_xodr_kept_before(work, road->sections.items, road->sections.count, sizeof *made, made->s);
    WBM_APPEND(work->arena, &road->sections, *made);
    wbm_xodr_limit(work, road->sections.count, WBM_MAX_LANE_SECTIONS, "lane sections in one road");
}

static void read_offset(wbm_xodr_parser *work) {
    wbm_xodr_add_cubic(work, &work->road->offsets, wbm_xodr_needed(work, "s"));
}

const wbm_xodr_element wbm_xodr_lanes_children[] = {
    {"laneSection", open_section, section_children, close_section},
    {"laneOffset", read_offset},
    {0},
};
