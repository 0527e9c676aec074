/* Writes a road's objects and signals. */
#include "io/opendrive/write/elements.h"

static void write_crosswalk(wbm_odr_markup *xml, const wbm_odr_crosswalk *crosswalk) {
    /* CARLA wants the first corner again, to close the outline. */
    static const int corners[5][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    wbm_odr_open(xml, "object");
    wbm_odr_write_id(xml, "id", crosswalk->id);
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
    wbm_odr_write_id(xml, "id", barrier->id);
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
        wbm_odr_write_id(xml, "id", structure->id);
        wbm_odr_number(xml, "s", structure->range.from);
        wbm_odr_number(xml, "length", wbm_range_length(structure->range));
        wbm_odr_text(xml, "type", kind == WBM_STRUCTURE_TUNNEL ? "standard" : "concrete");
        wbm_odr_close(xml, element);
    }
}

void wbm_odr_write_objects(wbm_odr_markup *xml, const wbm_odr_road *road) {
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
    wbm_odr_write_id(xml, "id", signal->id);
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

void wbm_odr_write_signals(wbm_odr_markup *xml, const wbm_odr_road *road) {
    if (!road->signals.count) return;
    wbm_odr_open(xml, "signals");
    for (size_t i = 0; i < road->signals.count; i++) write_signal(xml, &road->signals.items[i]);
    wbm_odr_close(xml, "signals");
}
