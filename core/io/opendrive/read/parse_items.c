/* Reads a road's <objects> and <signals>. */
#include "io/decimal.h"
#include "io/opendrive/import_limits.h"
#include "io/opendrive/read/parser.h"
#include "road/alignment/clothoid.h"

/* Radians by which an item may lean with no warning. */
#define SLIGHT_LEAN 0.1

static wbm_xodr_item *last_item(const wbm_xodr_parser *work) {
    return &work->road->items.items[work->road->items.count - 1];
}

static void count_copies(wbm_xodr_parser *work, double copies) {
    work->copies += copies;
    wbm_xodr_limit(work, work->copies > WBM_MAX_OPENDRIVE_COPIES ? SIZE_MAX : 0, WBM_MAX_OPENDRIVE_COPIES,
                   "copies of objects and signals");
}

static void open_item(wbm_xodr_parser *work) {
    wbm_xodr_item made = {(wbm_xodr_item_kind)work->element->variant, wbm_xml_line(&work->xml)};
    wbm_opendrive_item *own = &made.own;
    *own = (wbm_opendrive_item){wbm_xodr_text(work, "id"),      wbm_xodr_text(work, "name"),
                                wbm_xodr_text(work, "type"),    wbm_xodr_text(work, "subtype"),
                                wbm_xodr_text(work, "country"), wbm_xodr_text(work, "unit")};
    const char *value = wbm_xml_attribute(work->attributes, "value");
    own->value.set = value && wbm_parse_decimal(value, strlen(value), &own->value.value);
    own->is_dynamic = wbm_xodr_says(work, "dynamic", "yes");
    own->s = wbm_xodr_needed(work, "s");
    own->offset = -wbm_xodr_number(work, "t", 0);
    own->above = wbm_xodr_number(work, "zOffset", 0);
    own->direction = wbm_xodr_says(work, "orientation", "+")   ? WBM_DIRECTION_FORWARD
                     : wbm_xodr_says(work, "orientation", "-") ? WBM_DIRECTION_BACKWARD
                                                               : WBM_DIRECTION_BOTH;
    const bool is_object = made.kind == WBM_XODR_OBJECT;
    own->yaw = fmod(wbm_degrees(wbm_xodr_number(work, is_object ? "hdg" : "hOffset", 0)), 360);
    if (!is_object && own->direction != WBM_DIRECTION_BACKWARD) own->yaw += 180;
    const double diameter = 2 * wbm_xodr_size(work, "radius");
    own->length = wbm_nonzero_or(wbm_xodr_size(work, "length"), diameter);
    own->width = wbm_nonzero_or(wbm_xodr_size(work, "width"), diameter);
    own->height = wbm_xodr_size(work, "height");
    const double pitch = wbm_wrapped(wbm_xodr_number(work, "pitch", 0)),
                 roll = wbm_wrapped(wbm_xodr_number(work, "roll", 0));
    if (wbm_max(fabs(pitch), fabs(roll)) > SLIGHT_LEAN)
        WBM_XODR_WARN(work, "<%s> \"%.80s\" has a pitch or a roll, but is built upright", work->element->name, own->id);
    WBM_APPEND(work->arena, &work->road->items, made);
    work->outline = WBM_XODR_NO_AREA;
    count_copies(work, 1);
}

static void read_validity(wbm_xodr_parser *work) {
    wbm_xodr_item *item = last_item(work);
    for (int i = 0; i < 2; i++) {
        const int id = wbm_xodr_lane_id(work, i ? "toLane" : "fromLane");
        if (!item->has_validity || id < item->validity[0]) item->validity[0] = id;
        if (!item->has_validity || id > item->validity[1]) item->validity[1] = id;
        item->has_validity = true;
    }
}

/* NAN if both are 0, which tools write for no size. */
static double size_or(wbm_xodr_parser *work, const char *name, double diameter) {
    return wbm_nonzero_or(wbm_xodr_size(work, name), wbm_nonzero_or(diameter, NAN));
}

static void read_repeat(wbm_xodr_parser *work) {
    wbm_xodr_repeat made = {wbm_xodr_number(work, "s", last_item(work)->own.s)};
    made.length = wbm_xodr_size(work, "length");
    made.every = wbm_xodr_size(work, "distance");
    for (int end = 0; end < 2; end++) {
        made.t[end] = wbm_xodr_number(work, end ? "tEnd" : "tStart", NAN);
        made.above[end] = wbm_xodr_number(work, end ? "zOffsetEnd" : "zOffsetStart", NAN);
        made.height[end] = wbm_xodr_number(work, end ? "heightEnd" : "heightStart", NAN);
        const double diameter = 2 * wbm_xodr_size(work, end ? "radiusEnd" : "radiusStart");
        made.width[end] = size_or(work, end ? "widthEnd" : "widthStart", diameter);
        made.copy_length[end] = size_or(work, end ? "lengthEnd" : "lengthStart", diameter);
    }
    WBM_APPEND(work->arena, &last_item(work)->repeats, made);
    count_copies(work, wbm_xodr_copies_in(made.length, made.every));
}

static void read_corner(wbm_xodr_parser *work) {
    wbm_opendrive_item *own = &last_item(work)->own;
    work->is_outline_local = work->element->variant;
    const double along = wbm_xodr_needed(work, work->is_outline_local ? "u" : "s");
    const wbm_xz corner = {along, -wbm_xodr_needed(work, work->is_outline_local ? "v" : "t")};
    work->outline = wbm_area_union(work->outline, wbm_area_around(corner, 0));
    own->height = wbm_max(own->height, wbm_xodr_size(work, "height"));
}

/* The box round an object's outline takes the place of its own size. */
static void close_object(wbm_xodr_parser *work) {
    wbm_opendrive_item *own = &last_item(work)->own;
    const wbm_area box = work->outline;
    if (box.x0 > box.x1) return;
    wbm_xz middle = {(box.x0 + box.x1) / 2, (box.z0 + box.z1) / 2};
    if (work->is_outline_local)
        middle =
            wbm_xz_add((wbm_xz){own->s, own->offset}, wbm_turned(middle, wbm_direction_of(-wbm_radians(own->yaw))));
    else
        own->yaw = 0;
    own->s = middle.x;
    own->offset = middle.z;
    own->length = wbm_min(box.x1 - box.x0, WBM_MAX_ROAD_LENGTH);
    own->width = wbm_min(box.z1 - box.z0, WBM_MAX_ROAD_LENGTH);
}

static void read_structure(wbm_xodr_parser *work) {
    const double s = wbm_xodr_needed(work, "s");
    WBM_APPEND(work->arena, &work->road->structures,
               (wbm_xodr_structure){s, wbm_xodr_size(work, "length"), work->element->variant});
}

static const wbm_xodr_element outline_children[] = {
    {"cornerRoad", read_corner}, {"cornerLocal", read_corner, .variant = 1}, {0}};
static const wbm_xodr_element outlines_children[] = {{"outline", .children = outline_children}, {0}};
static const wbm_xodr_element object_children[] = {
    {"repeat", read_repeat},
    {"outline", .children = outline_children},
    {"outlines", .children = outlines_children},
    {"validity"}, /* The lanes that an object is for do not change it. */
    {0},
};

const wbm_xodr_element wbm_xodr_objects_children[] = {
    {"object", open_item, object_children, close_object, WBM_XODR_OBJECT},
    {"bridge", read_structure},
    {"tunnel", read_structure, .variant = 1},
    {0},
};

static void read_position(wbm_xodr_parser *work) { last_item(work)->stands_elsewhere = true; }

static const wbm_xodr_element signal_children[] = {
    {"validity", read_validity}, {"positionRoad", read_position}, {"positionInertial", read_position}, {0}};

const wbm_xodr_element wbm_xodr_signals_children[] = {
    {"signal", open_item, signal_children, .variant = WBM_XODR_SIGNAL},
    {"signalReference", open_item, signal_children, .variant = WBM_XODR_REFERENCE},
    {0},
};
