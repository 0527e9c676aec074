/* Writes a document as the elements of OpenDRIVE 1.7, in the order that its schema asks for. */
#include "base/error.h"
#include "io/opendrive/write/document.h"
#include "io/opendrive/write/markup.h"

/* Metres. A spiral that strays less from an arc is written as one, and likewise an arc as a line: readers divide by the
 * curvature and by its change. */
#define NO_BEND 1e-6
/* Metres: a line as wide as this is bold. */
#define BOLD_WIDTH 0.2
/* Metres between the places of a reference line that its bounds are measured at. */
#define BOUNDS_STEP 4.0

static void write_id(wbm_odr_markup *xml, const char *attribute, wbm_odr_id id) {
    wbm_odr_whole(xml, attribute, (int64_t)id);
}

static void write_records(wbm_odr_markup *xml, const char *element, const char *start, const wbm_odr_records *records) {
    for (size_t i = 0; i < records->count; i++) {
        const wbm_odr_record *record = &records->items[i];
        wbm_odr_open(xml, element);
        wbm_odr_number(xml, start, record->s);
        wbm_odr_number(xml, "a", record->cubic.value);
        wbm_odr_number(xml, "b", record->cubic.slope);
        wbm_odr_number(xml, "c", record->cubic.square);
        wbm_odr_number(xml, "d", record->cubic.cube);
        wbm_odr_close(xml, element);
    }
}

static bool are_zero(const wbm_odr_records *records) {
    for (size_t i = 0; i < records->count; i++) {
        const wbm_cubic cubic = records->items[i].cubic;
        if (cubic.value != 0 || cubic.slope != 0 || cubic.square != 0 || cubic.cube != 0) return false;
    }
    return true;
}

static wbm_plan_segment segment_of(const wbm_clothoid *curve) {
    const double first = curve->start.curvature, change = curve->sharpness * curve->length;
    const double least = NO_BEND / wbm_max(curve->length * curve->length, 1);
    wbm_plan_segment segment = {
        .start = curve->start.place, .hdg = {true, -curve->start.heading}, .length = curve->length};
    segment.curvature[0] = fabs(first) > least || fabs(change) > least ? first : 0;
    segment.curvature[1] = fabs(change) > least ? first + change : segment.curvature[0];
    return segment;
}

static const char *shape_of(const wbm_plan_segment *segment) {
    if (segment->kind != WBM_SEGMENT_CLOTHOID) return segment->kind == WBM_SEGMENT_POLY3 ? "poly3" : "paramPoly3";
    return segment->curvature[0] != segment->curvature[1] ? "spiral" : segment->curvature[0] != 0 ? "arc" : "line";
}

static void write_shape(wbm_odr_markup *xml, const wbm_plan_segment *segment) {
    static const char *const terms[3][4] = {{"a", "b", "c", "d"}, {"aU", "bU", "cU", "dU"}, {"aV", "bV", "cV", "dV"}};
    const bool is_parametric = segment->kind == WBM_SEGMENT_PARAM_POLY3;
    wbm_odr_open(xml, shape_of(segment));
    if (segment->kind != WBM_SEGMENT_CLOTHOID) {
        for (size_t i = 0; is_parametric && i < 4; i++) wbm_odr_number(xml, terms[1][i], segment->u[i]);
        for (size_t i = 0; i < 4; i++) wbm_odr_number(xml, terms[is_parametric ? 2 : 0][i], -segment->v[i]);
        if (is_parametric) wbm_odr_text(xml, "pRange", segment->by_length ? "arcLength" : "normalized");
    } else if (segment->curvature[0] != segment->curvature[1]) {
        wbm_odr_number(xml, "curvStart", -segment->curvature[0]);
        wbm_odr_number(xml, "curvEnd", -segment->curvature[1]);
    } else if (segment->curvature[0] != 0) {
        wbm_odr_number(xml, "curvature", -segment->curvature[0]);
    }
    wbm_odr_close(xml, shape_of(segment));
}

static void write_plan(wbm_odr_markup *xml, const wbm_odr_road *road) {
    wbm_odr_open(xml, "planView");
    double s = 0;
    for (size_t i = 0; i < (road->stated_plan ? road->stated_count : road->plan.count); i++) {
        const wbm_plan_segment segment =
            road->stated_plan ? road->stated_plan[i] : segment_of(&road->plan.items[i].curve);
        wbm_odr_open(xml, "geometry");
        wbm_odr_number(xml, "s", s);
        wbm_odr_number(xml, "x", segment.start.x);
        wbm_odr_number(xml, "y", -segment.start.z);
        wbm_odr_number(xml, "hdg", segment.hdg.value);
        wbm_odr_number(xml, "length", segment.length);
        write_shape(xml, &segment);
        wbm_odr_close(xml, "geometry");
        s += segment.length;
    }
    wbm_odr_close(xml, "planView");
}

static const char *link_name(int end) { return end ? "successor" : "predecessor"; }

static void write_road_links(wbm_odr_markup *xml, const wbm_odr_road *road) {
    wbm_odr_open(xml, "link");
    for (int end = 0; end < 2; end++) {
        const wbm_odr_link *link = &road->links[end];
        if (!link->id) continue;
        wbm_odr_open(xml, link_name(end));
        wbm_odr_text(xml, "elementType", link->is_junction ? "junction" : "road");
        write_id(xml, "elementId", link->id);
        if (!link->is_junction) wbm_odr_text(xml, "contactPoint", link->end ? "end" : "start");
        wbm_odr_close(xml, link_name(end));
    }
    wbm_odr_close(xml, "link");
}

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
static void write_road_types(wbm_odr_markup *xml, const wbm_odr_road *road) {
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
            wbm_odr_open(xml, link_name(end));
            wbm_odr_whole(xml, "id", lane->links[end].items[i]);
            wbm_odr_close(xml, link_name(end));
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
        write_records(xml, "width", "sOffset", &lane->widths);
        write_marks(xml, section, i + !is_left);
        write_materials(xml, lane);
        write_speed(xml, lane->speed_limit, true);
        write_heights(xml, lane, is_left);
        wbm_odr_close(xml, "lane");
    }
    wbm_odr_close(xml, is_left ? "left" : "right");
}

static void write_lanes(wbm_odr_markup *xml, const wbm_odr_road *road) {
    const wbm_odr_section *first = road->sections.items, *end = first + road->sections.count;
    bool is_offset = false;
    for (const wbm_odr_section *section = first; section < end; section++) is_offset |= !are_zero(&section->offset);
    wbm_odr_open(xml, "lanes");
    for (const wbm_odr_section *section = first; is_offset && section < end; section++)
        write_records(xml, "laneOffset", "s", &section->offset);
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

static void write_crosswalk(wbm_odr_markup *xml, const wbm_odr_crosswalk *crosswalk) {
    /* CARLA wants the first corner again, to close the outline. */
    static const int corners[5][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    wbm_odr_open(xml, "object");
    write_id(xml, "id", crosswalk->id);
    wbm_odr_text(xml, "name", "crosswalk");
    wbm_odr_text(xml, "type", "crosswalk");
    wbm_odr_number(xml, "s", crosswalk->s);
    wbm_odr_number(xml, "t", crosswalk->t);
    wbm_odr_number(xml, "zOffset", crosswalk->height);
    wbm_odr_text(xml, "orientation", "none");
    wbm_odr_number(xml, "hdg", crosswalk->heading);
    wbm_odr_number(xml, "length", crosswalk->length);
    wbm_odr_number(xml, "width", crosswalk->width);
    wbm_odr_open(xml, "outline");
    for (size_t i = 0; i < sizeof corners / sizeof *corners; i++) {
        wbm_odr_open(xml, "cornerLocal");
        wbm_odr_number(xml, "u", corners[i][0] * crosswalk->length / 2);
        wbm_odr_number(xml, "v", corners[i][1] * crosswalk->width / 2);
        wbm_odr_number(xml, "z", 0);
        wbm_odr_number(xml, "height", 0);
        wbm_odr_close(xml, "cornerLocal");
    }
    wbm_odr_close(xml, "outline");
    wbm_odr_close(xml, "object");
}

static void write_barrier(wbm_odr_markup *xml, const wbm_odr_barrier *barrier) {
    static const char *const keys[2][4] = {{"tStart", "zOffsetStart", "widthStart", "heightStart"},
                                           {"tEnd", "zOffsetEnd", "widthEnd", "heightEnd"}};
    const wbm_odr_box *first = barrier->boxes.items;
    wbm_odr_open(xml, "object");
    write_id(xml, "id", barrier->id);
    wbm_odr_text(xml, "name", barrier->name);
    wbm_odr_text(xml, "type", "barrier");
    wbm_odr_number(xml, "s", first->s);
    wbm_odr_number(xml, "t", first->t);
    wbm_odr_number(xml, "zOffset", first->foot);
    wbm_odr_text(xml, "orientation", "none");
    for (const wbm_odr_box *box = first; box + 1 < first + barrier->boxes.count; box++) {
        wbm_odr_open(xml, "repeat");
        wbm_odr_number(xml, "s", box->s);
        wbm_odr_number(xml, "length", box[1].s - box->s);
        wbm_odr_number(xml, "distance", 0);
        for (size_t end = 0; end < 2; end++) {
            const double values[4] = {box[end].t, box[end].foot, box[end].width, box[end].height};
            for (size_t i = 0; i < 4; i++) wbm_odr_number(xml, keys[end][i], values[i]);
        }
        wbm_odr_close(xml, "repeat");
    }
    wbm_odr_close(xml, "object");
}

static void write_structures(wbm_odr_markup *xml, const wbm_odr_road *road, wbm_structure_kind kind) {
    const char *element = kind == WBM_STRUCTURE_TUNNEL ? "tunnel" : "bridge";
    for (size_t i = 0; i < road->structures.count; i++) {
        const wbm_odr_structure *structure = &road->structures.items[i];
        if (structure->kind != kind) continue;
        wbm_odr_open(xml, element);
        write_id(xml, "id", structure->id);
        wbm_odr_number(xml, "s", structure->range.from);
        wbm_odr_number(xml, "length", wbm_range_length(structure->range));
        wbm_odr_text(xml, "type", kind == WBM_STRUCTURE_TUNNEL ? "standard" : "concrete");
        wbm_odr_close(xml, element);
    }
}

static void write_objects(wbm_odr_markup *xml, const wbm_odr_road *road) {
    if (!road->barriers.count && !road->crosswalks.count && !road->structures.count) return;
    wbm_odr_open(xml, "objects");
    for (size_t i = 0; i < road->barriers.count; i++) write_barrier(xml, &road->barriers.items[i]);
    for (size_t i = 0; i < road->crosswalks.count; i++) write_crosswalk(xml, &road->crosswalks.items[i]);
    write_structures(xml, road, WBM_STRUCTURE_TUNNEL);
    write_structures(xml, road, WBM_STRUCTURE_BRIDGE);
    wbm_odr_close(xml, "objects");
}

static void write_signal(wbm_odr_markup *xml, const wbm_odr_signal *signal) {
    const wbm_odr_signal_type *type = signal->type;
    const char *element = type ? "signal" : "signalReference";
    wbm_odr_open(xml, element);
    write_id(xml, "id", signal->id);
    wbm_odr_number(xml, "s", signal->s);
    wbm_odr_number(xml, "t", signal->t);
    wbm_odr_text(xml, "orientation", signal->faces_forward ? "+" : "-");
    if (type) {
        wbm_odr_text(xml, "name", type->name);
        wbm_odr_text(xml, "dynamic", type->is_dynamic ? "yes" : "no");
        wbm_odr_text(xml, "country", type->country);
        wbm_odr_text(xml, "type", type->type);
        wbm_odr_text(xml, "subtype", type->subtype);
        wbm_odr_number(xml, "zOffset", signal->height);
        wbm_odr_number(xml, "width", type->width);
        wbm_odr_number(xml, "height", type->height);
    }
    wbm_odr_open(xml, "validity");
    wbm_odr_whole(xml, "fromLane", signal->lanes[0]);
    wbm_odr_whole(xml, "toLane", signal->lanes[1]);
    wbm_odr_close(xml, "validity");
    if (type) {
        wbm_odr_open(xml, "positionInertial");
        wbm_odr_number(xml, "x", signal->position.x);
        wbm_odr_number(xml, "y", -signal->position.z);
        wbm_odr_number(xml, "z", signal->position.y);
        wbm_odr_number(xml, "hdg", -wbm_heading_of(signal->facing));
        wbm_odr_close(xml, "positionInertial");
    }
    wbm_odr_close(xml, element);
}

static void write_road(wbm_odr_markup *xml, const wbm_odr_road *road) {
    wbm_odr_open(xml, "road");
    wbm_odr_text(xml, "name", road->name);
    wbm_odr_number(xml, "length", road->length);
    write_id(xml, "id", road->id);
    wbm_odr_whole(xml, "junction", road->junction ? (int64_t)road->junction : -1);
    wbm_odr_text(xml, "rule", road->rule == WBM_SIDE_LEFT ? "LHT" : "RHT");
    write_road_links(xml, road);
    write_road_types(xml, road);
    write_plan(xml, road);
    wbm_odr_open(xml, "elevationProfile");
    write_records(xml, "elevation", "s", &road->elevation);
    wbm_odr_close(xml, "elevationProfile");
    wbm_odr_open(xml, "lateralProfile");
    if (!are_zero(&road->superelevation)) write_records(xml, "superelevation", "s", &road->superelevation);
    wbm_odr_close(xml, "lateralProfile");
    write_lanes(xml, road);
    write_objects(xml, road);
    if (road->signals.count) {
        wbm_odr_open(xml, "signals");
        for (size_t i = 0; i < road->signals.count; i++) write_signal(xml, &road->signals.items[i]);
        wbm_odr_close(xml, "signals");
    }
    wbm_odr_close(xml, "road");
}

static void write_controller(wbm_odr_markup *xml, const wbm_odr_controller *controller) {
    wbm_odr_open(xml, "controller");
    write_id(xml, "id", controller->id);
    write_id(xml, "sequence", controller->sequence);
    for (size_t i = 0; i < controller->signals.count; i++) {
        wbm_odr_open(xml, "control");
        write_id(xml, "signalId", controller->signals.items[i]);
        wbm_odr_close(xml, "control");
    }
    wbm_odr_close(xml, "controller");
}

static void write_junction(wbm_odr_markup *xml, const wbm_odr_junction *junction) {
    wbm_odr_open(xml, "junction");
    wbm_odr_text(xml, "name", "");
    write_id(xml, "id", junction->id);
    for (size_t i = 0; i < junction->connections.count; i++) {
        const wbm_odr_connection *connection = &junction->connections.items[i];
        wbm_odr_open(xml, "connection");
        write_id(xml, "id", i);
        write_id(xml, "incomingRoad", connection->incoming);
        write_id(xml, "connectingRoad", connection->connecting);
        wbm_odr_text(xml, "contactPoint", "start");
        wbm_odr_open(xml, "laneLink");
        wbm_odr_whole(xml, "from", connection->from);
        wbm_odr_whole(xml, "to", connection->to);
        wbm_odr_close(xml, "laneLink");
        wbm_odr_close(xml, "connection");
    }
    for (size_t i = 0; i < junction->priorities.count; i++) {
        wbm_odr_open(xml, "priority");
        write_id(xml, "high", junction->priorities.items[i].high);
        write_id(xml, "low", junction->priorities.items[i].low);
        wbm_odr_close(xml, "priority");
    }
    for (size_t i = 0; i < junction->controllers.count; i++) {
        wbm_odr_open(xml, "controller");
        write_id(xml, "id", junction->controllers.items[i].id);
        write_id(xml, "sequence", junction->controllers.items[i].sequence);
        wbm_odr_close(xml, "controller");
    }
    wbm_odr_close(xml, "junction");
}

/* Of the reference lines, in whole metres. */
static void write_bounds(wbm_odr_markup *xml, const wbm_odr_document *document) {
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (size_t i = 0; i < document->roads.count; i++) {
        const wbm_odr_road *road = document->roads.items[i];
        const size_t steps = (size_t)(road->length / BOUNDS_STEP) + 1;
        for (size_t k = 0; k <= steps; k++) {
            const wbm_pose pose = wbm_odr_pose_at(road, road->length * (double)k / (double)steps);
            bounds = wbm_bounds_with(bounds, wbm_xz_at(pose.place, 0));
        }
    }
    wbm_odr_number(xml, "north", ceil(-bounds.low.z));
    wbm_odr_number(xml, "south", floor(-bounds.high.z));
    wbm_odr_number(xml, "east", ceil(bounds.high.x));
    wbm_odr_number(xml, "west", floor(bounds.low.x));
}

/* It has no date, so that one world always gives the same bytes. */
static void write_header(wbm_odr_markup *xml, const wbm_odr_document *document) {
    wbm_odr_open(xml, "header");
    wbm_odr_whole(xml, "revMajor", 1);
    wbm_odr_whole(xml, "revMinor", 7);
    if (document->roads.count) write_bounds(xml, document);
    wbm_odr_text(xml, "vendor", "Wayberm " WBM_VERSION);
    if (document->is_on_earth) {
        const wbm_coordinates origin = document->projection.origin;
        char projection[192];
        wbm_format(projection, sizeof projection,
                   "+proj=tmerc +lat_0=%s +lon_0=%s +k=1 +x_0=0 +y_0=0 +datum=WGS84 +units=m +no_defs",
                   wbm_odr_digits_of(origin.latitude).text, wbm_odr_digits_of(origin.longitude).text);
        wbm_odr_data(xml, "geoReference", projection);
    }
    wbm_odr_close(xml, "header");
}

void wbm_odr_write(wbm_output *output, const wbm_odr_document *document) {
    static const char declaration[] = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    wbm_odr_markup xml = {output};
    wbm_output_write(output, declaration, sizeof declaration - 1);
    wbm_odr_open(&xml, "OpenDRIVE");
    write_header(&xml, document);
    for (size_t i = 0; i < document->roads.count && !output->failure; i++) write_road(&xml, document->roads.items[i]);
    for (size_t i = 0; i < document->junctions.count; i++) {
        const wbm_odr_junction *junction = document->junctions.items[i];
        for (size_t k = 0; k < junction->controllers.count; k++)
            write_controller(&xml, &junction->controllers.items[k]);
    }
    for (size_t i = 0; i < document->junctions.count; i++) write_junction(&xml, document->junctions.items[i]);
    wbm_odr_close(&xml, "OpenDRIVE");
}
