/* Writes a document as the elements of OpenDRIVE 1.7, in the order that its schema asks for. */
#include "io/opendrive/write/elements.h"

#include "base/error.h"

/* Metres. A spiral that strays less from an arc is written as one, and likewise an arc as a line: readers divide by the
 * curvature and by its change. */
#define NO_BEND 1e-6
/* Metres between the places of a reference line that its bounds are measured at. */
#define BOUNDS_STEP 4.0

void wbm_odr_write_id(wbm_odr_markup *xml, const char *attribute, wbm_odr_id id) {
    wbm_odr_whole(xml, attribute, (int64_t)id);
}

void wbm_odr_write_records(wbm_odr_markup *xml, const char *element, const char *start,
                           const wbm_odr_records *records) {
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

bool wbm_odr_are_zero(const wbm_odr_records *records) {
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

static void write_road_links(wbm_odr_markup *xml, const wbm_odr_road *road) {
    wbm_odr_open(xml, "link");
    for (int end = 0; end < 2; end++) {
        const wbm_odr_link *link = &road->links[end];
        if (!link->id) continue;
        wbm_odr_open(xml, wbm_odr_link_name(end));
        wbm_odr_text(xml, "elementType", link->is_junction ? "junction" : "road");
        wbm_odr_write_id(xml, "elementId", link->id);
        if (!link->is_junction) wbm_odr_text(xml, "contactPoint", link->end ? "end" : "start");
        wbm_odr_close(xml, wbm_odr_link_name(end));
    }
    wbm_odr_close(xml, "link");
}

static void write_road(wbm_odr_markup *xml, const wbm_odr_road *road) {
    wbm_odr_open(xml, "road");
    wbm_odr_text(xml, "name", road->name);
    wbm_odr_number(xml, "length", road->length);
    wbm_odr_write_id(xml, "id", road->id);
    wbm_odr_whole(xml, "junction", road->junction ? (int64_t)road->junction : -1);
    wbm_odr_text(xml, "rule", road->rule == WBM_SIDE_LEFT ? "LHT" : "RHT");
    write_road_links(xml, road);
    wbm_odr_write_road_types(xml, road);
    write_plan(xml, road);
    wbm_odr_open(xml, "elevationProfile");
    wbm_odr_write_records(xml, "elevation", "s", &road->elevation);
    wbm_odr_close(xml, "elevationProfile");
    wbm_odr_open(xml, "lateralProfile");
    if (!wbm_odr_are_zero(&road->superelevation))
        wbm_odr_write_records(xml, "superelevation", "s", &road->superelevation);
    wbm_odr_close(xml, "lateralProfile");
    wbm_odr_write_lanes(xml, road);
    wbm_odr_write_objects(xml, road);
    wbm_odr_write_signals(xml, road);
    wbm_odr_close(xml, "road");
}

static void write_controller(wbm_odr_markup *xml, const wbm_odr_controller *controller) {
    wbm_odr_open(xml, "controller");
    wbm_odr_write_id(xml, "id", controller->id);
    wbm_odr_write_id(xml, "sequence", controller->sequence);
    for (size_t i = 0; i < controller->signals.count; i++) {
        wbm_odr_open(xml, "control");
        wbm_odr_write_id(xml, "signalId", controller->signals.items[i]);
        wbm_odr_close(xml, "control");
    }
    wbm_odr_close(xml, "controller");
}

static void write_junction(wbm_odr_markup *xml, const wbm_odr_junction *junction) {
    wbm_odr_open(xml, "junction");
    wbm_odr_text(xml, "name", "");
    wbm_odr_write_id(xml, "id", junction->id);
    for (size_t i = 0; i < junction->connections.count; i++) {
        const wbm_odr_connection *connection = &junction->connections.items[i];
        wbm_odr_open(xml, "connection");
        wbm_odr_write_id(xml, "id", i);
        wbm_odr_write_id(xml, "incomingRoad", connection->incoming);
        wbm_odr_write_id(xml, "connectingRoad", connection->connecting);
        wbm_odr_text(xml, "contactPoint", "start");
        wbm_odr_open(xml, "laneLink");
        wbm_odr_whole(xml, "from", connection->from);
        wbm_odr_whole(xml, "to", connection->to);
        wbm_odr_close(xml, "laneLink");
        wbm_odr_close(xml, "connection");
    }
    for (size_t i = 0; i < junction->priorities.count; i++) {
        wbm_odr_open(xml, "priority");
        wbm_odr_write_id(xml, "high", junction->priorities.items[i].high);
        wbm_odr_write_id(xml, "low", junction->priorities.items[i].low);
        wbm_odr_close(xml, "priority");
    }
    for (size_t i = 0; i < junction->controllers.count; i++) {
        wbm_odr_open(xml, "controller");
        wbm_odr_write_id(xml, "id", junction->controllers.items[i].id);
        wbm_odr_write_id(xml, "sequence", junction->controllers.items[i].sequence);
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
