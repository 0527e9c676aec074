/* Reads a <road>, but for its lanes, its objects and its signals. */
#include "io/opendrive/read/parser.h"

/* Metres by which a stated `s` or length may differ from the sum of the geometries with no warning. */
#define LENGTH_TOLERANCE 0.05

void wbm_xodr_open_road(wbm_xodr_parser *work) {
    wbm_opendrive *file = work->file;
    wbm_xodr_road *made = work->road = WBM_ARENA_NEW(work->arena, wbm_xodr_road, 1);
    made->id = wbm_xodr_needed_text(work, "id");
    wbm_format(work->xml.subject, sizeof work->xml.subject, "road \"%.80s\"", made->id);
    made->name = wbm_xodr_text(work, "name");
    made->junction = wbm_xodr_says(work, "junction", "-1") ? "" : wbm_xodr_text(work, "junction");
    made->line = wbm_xml_line(&work->xml);
    made->index = file->roads.count;
    made->drive_on = wbm_xodr_says(work, "rule", "LHT") ? WBM_SIDE_LEFT : WBM_SIDE_RIGHT;
    work->has_shape = false;
    work->stated_length = wbm_xodr_number(work, "length", NAN);
    wbm_xodr_name(work, &file->roads_by_id, made->id, made);
    WBM_APPEND(work->arena, &file->roads, made);
}

void wbm_xodr_close_road(wbm_xodr_parser *work) {
    const wbm_xodr_road *road = work->road;
    if (!work->has_shape) wbm_xml_refuse(&work->xml, "it has no <geometry>");
    if (!road->sections.count) wbm_xml_refuse(&work->xml, "it has no <laneSection>");
    if (work->xml.status == WBM_OK && fabs(work->stated_length - road->length) > LENGTH_TOLERANCE)
        wbm_xodr_warn(&work->warnings, road->line, road->id, "its length is %g m, but its geometries add up to %g m",
                      work->stated_length, road->length);
    work->road = NULL;
    work->xml.subject[0] = '\0';
}

static void read_link(wbm_xodr_parser *work) {
    const char *id = wbm_xodr_text(work, "elementId");
    if (!*id || wbm_xml_is(id, "-1")) return;
    work->road->links[work->element->variant] = (wbm_xodr_link){id, wbm_xml_line(&work->xml), wbm_xodr_contact(work),
                                                                wbm_xodr_says(work, "elementType", "junction"),
                                                                wbm_xml_attribute(work->attributes, "elementS")};
}

static const wbm_xodr_element link_children[] = {
    {"predecessor", read_link}, {"successor", read_link, .variant = 1}, {0}};

static void open_type(wbm_xodr_parser *work) {
    wbm_xodr_add_step(work, &work->road->speeds, (wbm_xodr_step){wbm_xodr_number(work, "s", 0), .speed = 0});
}

static void read_speed(wbm_xodr_parser *work) {
    work->road->speeds.items[work->road->speeds.count - 1].speed = wbm_xodr_speed(work);
}

static const wbm_xodr_element type_children[] = {{"speed", read_speed}, {0}};

static void open_geometry(wbm_xodr_parser *work) {
    wbm_plan_segment *made = &work->segment;
    *made = (wbm_plan_segment){.has_start = true, .hdg.set = true};
    work->has_shape = false;
    made->start.x = wbm_xodr_needed(work, "x");
    made->start.z = -wbm_xodr_needed(work, "y");
    made->hdg.value = wbm_xodr_needed(work, "hdg");
    made->length = wbm_xodr_needed(work, "length");
    if (made->length < -LENGTH_TOLERANCE)
        wbm_xml_refuse(&work->xml, "<geometry>: length must not be below 0, got %g", made->length);
    const double reached = work->road->length, s = wbm_xodr_number(work, "s", reached);
    if (work->xml.status == WBM_OK && fabs(s - reached) > LENGTH_TOLERANCE)
        WBM_XODR_WARN(work, "a <geometry> has s = %g, but those before it end at %g", s, reached);
}

static void close_geometry(wbm_xodr_parser *work) {
    if (!work->has_shape)
        wbm_xml_refuse(&work->xml, "<geometry> has no <line>, <arc>, <spiral>, <poly3> or <paramPoly3>");
    if (work->segment.length <= 0) return;
    work->road->length += work->segment.length;
    WBM_APPEND(work->arena, &work->road->plan, work->segment);
    wbm_xodr_limit(work, work->road->plan.count, WBM_MAX_PLAN_SEGMENTS, "geometries in one road");
    wbm_xodr_limit(work, work->road->length > WBM_MAX_ROAD_LENGTH ? SIZE_MAX : 0, (size_t)WBM_MAX_ROAD_LENGTH,
                   "metres in one road");
}

static void read_line(wbm_xodr_parser *work) { work->has_shape = true; }

static void read_arc(wbm_xodr_parser *work) {
    work->has_shape = true;
    work->segment.curvature[0] = work->segment.curvature[1] = -wbm_xodr_needed(work, "curvature");
}

static void read_spiral(wbm_xodr_parser *work) {
    work->has_shape = true;
    work->segment.curvature[0] = -wbm_xodr_needed(work, "curvStart");
    work->segment.curvature[1] = -wbm_xodr_needed(work, "curvEnd");
}

static void read_poly3(wbm_xodr_parser *work) {
    work->has_shape = true;
    work->segment.kind = WBM_SEGMENT_POLY3;
    for (int i = 0; i < 4; i++) work->segment.v[i] = -wbm_xodr_needed(work, (char[]){"abcd"[i], 0});
}

static void read_param_poly3(wbm_xodr_parser *work) {
    work->has_shape = true;
    work->segment.kind = WBM_SEGMENT_PARAM_POLY3;
    work->segment.by_length = wbm_xodr_says(work, "pRange", "arcLength");
    for (int i = 0; i < 4; i++) {
        work->segment.u[i] = wbm_xodr_needed(work, (char[]){"abcd"[i], 'U', 0});
        work->segment.v[i] = -wbm_xodr_needed(work, (char[]){"abcd"[i], 'V', 0});
    }
}

static const wbm_xodr_element geometry_children[] = {
    {"line", read_line},
    {"arc", read_arc},
    {"spiral", read_spiral},
    {"poly3", read_poly3},
    {"paramPoly3", read_param_poly3},
    {0},
};
static const wbm_xodr_element plan_children[] = {{"geometry", open_geometry, geometry_children, close_geometry}, {0}};

static void read_elevation(wbm_xodr_parser *work) {
    wbm_xodr_add_cubic(work, &work->road->elevation, wbm_xodr_needed(work, "s"));
}

static void read_superelevation(wbm_xodr_parser *work) {
    wbm_xodr_add_cubic(work, &work->road->superelevation, wbm_xodr_needed(work, "s"));
}

static void warn_unless_flat(wbm_xodr_parser *work) {
    bool is_flat = wbm_xml_attribute(work->attributes, "a");
    for (int i = 0; i < 4; i++) is_flat &= wbm_xodr_number(work, (char[]){"abcd"[i], 0}, 0) == 0;
    if (!is_flat) WBM_XODR_WARN(work, "<%s> is not read, so the road stays flat across", work->element->name);
}

static const wbm_xodr_element elevation_children[] = {{"elevation", read_elevation}, {0}};
static const wbm_xodr_element lateral_children[] = {
    {"superelevation", read_superelevation},
    {"shape", warn_unless_flat},
    {"crossfall", warn_unless_flat},
    {"crossSectionSurface", warn_unless_flat},
    {0},
};

const wbm_xodr_element wbm_xodr_road_children[] = {
    {"link", .children = link_children},
    {"type", open_type, type_children},
    {"planView", .children = plan_children},
    {"elevationProfile", .children = elevation_children},
    {"lateralProfile", .children = lateral_children},
    {"lanes", .children = wbm_xodr_lanes_children},
    {"objects", .children = wbm_xodr_objects_children},
    {"signals", .children = wbm_xodr_signals_children},
    /* These are often there, and empty. */
    {"surface"},
    {"railroad"},
    {0},
};
