/* Walks a file's elements by a tree of tables, and reads those outside its roads: the header, junctions and
 * controllers. */
#include "base/hash.h"
#include "io/opendrive/import_limits.h"
#include "io/opendrive/read/parser.h"

enum { LONGEST_GEOREFERENCE = 4096 };

static void open_georeference(wbm_xodr_parser *work) {
    work->keeps_text = true;
    work->text.count = 0;
    work->file->georeference.line = wbm_xml_line(&work->xml);
    WBM_ARENA_RESERVE(work->arena, &work->text, LONGEST_GEOREFERENCE + 1);
}

static void close_georeference(wbm_xodr_parser *work) {
    work->keeps_text = false;
    work->text.items[work->text.count] = '\0';
    const char *text = work->text.items + strspn(work->text.items, " \t\r\n");
    work->file->georeference.text = *text ? text : NULL;
}

static void read_offset(wbm_xodr_parser *work) {
    wbm_xodr_georeference *own = &work->file->georeference;
    own->shift.x = wbm_xodr_number(work, "x", 0);
    own->shift.z = -wbm_xodr_number(work, "y", 0);
    own->shift.y = wbm_xodr_number(work, "z", 0);
    own->turn = wbm_xodr_number(work, "hdg", 0);
}

static void read_header(wbm_xodr_parser *work) {
    const double major = wbm_xodr_number(work, "revMajor", 1);
    if (major != 1) WBM_XODR_WARN(work, "version %g is read as if it were version 1", major);
}

static const wbm_xodr_element header_children[] = {
    {"geoReference", open_georeference, .close = close_georeference},
    {"offset", read_offset},
    {0},
};

static void open_junction(wbm_xodr_parser *work) {
    wbm_opendrive *file = work->file;
    wbm_xodr_junction *made = work->junction = WBM_ARENA_NEW(work->arena, wbm_xodr_junction, 1);
    *made = (wbm_xodr_junction){wbm_xodr_needed_text(work, "id"), wbm_xml_line(&work->xml), file->junctions.count,
                                wbm_xodr_says(work, "type", "virtual")};
    wbm_format(work->xml.subject, sizeof work->xml.subject, "junction \"%.80s\"", made->id);
    wbm_xodr_name(work, &file->junctions_by_id, made->id, made);
    WBM_APPEND(work->arena, &file->junctions, made);
    if (wbm_xodr_says(work, "type", "crossing"))
        WBM_XODR_WARN(work, "junction \"%.80s\" is a crossing, whose roads are laid over each other", made->id);
}

static void close_subject(wbm_xodr_parser *work) { work->xml.subject[0] = '\0'; }

static void open_connection(wbm_xodr_parser *work) {
    const char *onward = wbm_xml_attribute(work->attributes, "linkedRoad") ? "linkedRoad" : "connectingRoad";
    wbm_xodr_connection made = {wbm_xodr_text(work, "incomingRoad")};
    made.onward = (wbm_xodr_link){wbm_xodr_text(work, onward), wbm_xml_line(&work->xml), wbm_xodr_contact(work)};
    WBM_APPEND(work->arena, &work->junction->connections, made);
}

static void read_lane_link(wbm_xodr_parser *work) {
    wbm_xodr_connection *own = &work->junction->connections.items[work->junction->connections.count - 1];
    const int from = wbm_xodr_lane_id(work, "from");
    WBM_APPEND(work->arena, &own->lanes, (wbm_xodr_lane_link){from, wbm_xodr_lane_id(work, "to")});
}

static void read_priority(wbm_xodr_parser *work) {
    WBM_APPEND(work->arena, &work->junction->priorities,
               (wbm_xodr_priority){wbm_xodr_text(work, "low"), wbm_xodr_text(work, "high")});
}

static void read_turn_of_controller(wbm_xodr_parser *work) {
    const char *id = wbm_xodr_needed_text(work, "id");
    WBM_APPEND(work->arena, &work->junction->controllers,
               (wbm_xodr_turn_of_controller){id, wbm_xodr_number(work, "sequence", NAN)});
    wbm_xodr_limit(work, work->junction->controllers.count, WBM_XODR_MOST_CONTROLLERS, "controllers in one junction");
}

static const wbm_xodr_element connection_children[] = {
    {"laneLink", read_lane_link},
    /* These are a virtual junction's, whose roads meet by where they lie. */
    {"predecessor"},
    {"successor"},
    {0},
};
static const wbm_xodr_element junction_children[] = {
    {"connection", open_connection, connection_children},
    {"priority", read_priority},
    {"controller", read_turn_of_controller},
    {"surface"},
    {0},
};

/* Two with one id are one. */
static void open_controller(wbm_xodr_parser *work) {
    const char *id = wbm_xodr_needed_text(work, "id");
    work->controller = wbm_map_get(&work->file->controllers_by_id, wbm_hash_text(0, id));
    if (work->controller) return;
    work->controller = WBM_ARENA_NEW(work->arena, wbm_xodr_controller, 1);
    wbm_xodr_name(work, &work->file->controllers_by_id, id, work->controller);
}

static void read_control(wbm_xodr_parser *work) {
    WBM_APPEND(work->arena, &work->controller->signals, wbm_xodr_needed_text(work, "signalId"));
    wbm_xodr_limit(work, work->controller->signals.count, WBM_XODR_MOST_CONTROLLED, "signals of one controller");
}

static const wbm_xodr_element controller_children[] = {{"control", read_control}, {0}};

static void open_root(wbm_xodr_parser *work) {
    wbm_xodr_add_part(work, (wbm_opendrive_part){WBM_OPENDRIVE_STEP, .direction = WBM_DIRECTION_BOTH});
}

static const wbm_xodr_element root_children[] = {
    {"road", wbm_xodr_open_road, wbm_xodr_road_children, wbm_xodr_close_road},
    {"junction", open_junction, junction_children, close_subject},
    {"controller", open_controller, controller_children},
    {"header", read_header, header_children},
    {0},
};

static const wbm_xodr_element roots[] = {{"OpenDRIVE", open_root, root_children}, {0}};

static wbm_status run_open(void *user, wbm_error *error) {
    (void)error;
    wbm_xodr_parser *work = user;
    work->element->open(work);
    return WBM_OK;
}

static wbm_status run_close(void *user, wbm_error *error) {
    (void)error;
    wbm_xodr_parser *work = user;
    work->element->close(work);
    return WBM_OK;
}

/* Each element is a run of its own, as no jump may pass through the XML parser. */
static void run(wbm_xodr_parser *work, wbm_status (*step)(void *user, wbm_error *error)) {
    wbm_xml_require(&work->xml, wbm_arena_run(work->arena, step, work, NULL) == WBM_OK);
}

/* Whether it only describes the file or its roads, and asks for nothing to be built. */
static bool is_remark(const char *name) {
    static const char *const names[] = {"userData",   "dataQuality", "license",         "neighbor",     "visibility",
                                        "dependency", "reference",   "objectReference", "junctionGroup"};
    for (size_t i = 0; i < WBM_COUNT_OF(names); i++) {
        if (wbm_xml_is(name, names[i])) return true;
    }
    return false;
}

static void skip_element(wbm_xodr_parser *work, const char *name) {
    if (!work->read_depth)
        wbm_xml_refuse(&work->xml, "this is no OpenDRIVE file: it starts with <%.40s>", name);
    else if (!is_remark(name))
        wbm_xodr_warn_of_unread(&work->warnings, wbm_xml_line(&work->xml), work->road ? work->road->id : NULL,
                                work->open[work->read_depth - 1]->name, name);
}

static void open_element(wbm_xml_reader *xml, const char *name, const char **attributes) {
    wbm_xodr_parser *work = (wbm_xodr_parser *)xml;
    if (xml->depth != work->read_depth) return;
    const wbm_xodr_element *known = xml->depth ? work->open[xml->depth - 1]->children : roots;
    while (known && known->name && !wbm_xml_is(name, known->name)) known++;
    if (!known || !known->name) {
        skip_element(work, name);
        return;
    }
    work->element = work->open[work->read_depth++] = known;
    work->attributes = attributes;
    if (known->open) run(work, run_open);
}

static void close_element(wbm_xml_reader *xml, const char *name) {
    (void)name;
    wbm_xodr_parser *work = (wbm_xodr_parser *)xml;
    if (xml->depth >= work->read_depth) return;
    work->element = work->open[--work->read_depth];
    if (work->element->close) run(work, run_close);
    if (!work->stops_at_first_road || xml->depth != 1 || !work->file->roads.count || xml->status != WBM_OK) return;
    work->has_stopped = true;
    wbm_xml_refuse(xml, "the rest is not wanted");
}

static void read_text(wbm_xml_reader *xml, const char *text, size_t length) {
    wbm_xodr_parser *work = (wbm_xodr_parser *)xml;
    if (!work->keeps_text) return;
    wbm_xodr_limit(work, work->text.count + length, LONGEST_GEOREFERENCE, "bytes");
    if (xml->status != WBM_OK) return;
    memcpy(work->text.items + work->text.count, text, length);
    work->text.count += length;
}

wbm_status wbm_xodr_parse(wbm_xodr_parser *work, const wbm_stream *stream) {
    work->xml.root = roots->name;
    work->xml.open = open_element;
    work->xml.close = close_element;
    work->xml.text = read_text;
    const wbm_status status = wbm_xml_read(&work->xml, stream);
    wbm_map_free(&work->parts, work->arena->allocator);
    return work->has_stopped ? WBM_OK : status;
}
