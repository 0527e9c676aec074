/* Holds a finished document against the limits of Wayberm's own reader, and warns of what that would refuse. */
#include "io/opendrive/import_limits.h"

#include "io/opendrive/write/exporter.h"
#include "wayberm/opendrive.h"

static void check(wbm_odr_exporter *exporter, const wbm_odr_road *road, double count, double limit, const char *what) {
    if (count <= limit) return;
    wbm_problems_add(&exporter->warnings, "past_import_limit", wbm_odr_frame_at(road, 0).centre,
                     "the file has %.0f %s, and Wayberm's own import takes only %.0f", count, what, limit);
}

/* The reader starts a new lane section at each change, so this is the most that it can make of one. */
static size_t pieces_of(const wbm_odr_section *section) {
    size_t pieces = 1;
    for (size_t i = 0; i < section->count; i++) {
        const wbm_odr_lane *lane = &section->lanes[i];
        pieces += lane->heights.count - (lane->heights.count > 0) + lane->materials.count - (lane->materials.count > 0);
    }
    for (size_t i = 0; section->marks && i <= section->count; i++)
        pieces += section->marks[i].count - (section->marks[i].count > 0);
    return pieces;
}

static void check_road(wbm_odr_exporter *exporter, const wbm_odr_road *road) {
    double lanes = 0, pieces = 0, offsets = 0;
    double cubics = wbm_max((double)road->elevation.count, (double)road->superelevation.count);
    for (size_t i = 0; i < road->sections.count; i++) {
        const wbm_odr_section *section = &road->sections.items[i];
        lanes = wbm_max(lanes, wbm_max((double)section->centre, (double)(section->count - section->centre)));
        pieces += (double)pieces_of(section);
        offsets += (double)section->offset.count;
        for (size_t k = 0; k < section->count; k++) cubics = wbm_max(cubics, (double)section->lanes[k].widths.count);
    }
    check(exporter, road, lanes, WBM_MAX_OPENDRIVE_LANES, "lanes on one side of a road");
    check(exporter, road, pieces, WBM_MAX_LANE_SECTIONS, "changes of lanes in one road");
    check(exporter, road, wbm_max(cubics, offsets), WBM_MAX_POLYNOMIALS, "cubics in one list");
    check(exporter, road, (double)(road->stated_plan ? road->stated_count : road->plan.count), WBM_MAX_PLAN_SEGMENTS,
          "geometries in one road");
    check(exporter, road, (double)road->structures.count, WBM_MAX_ROAD_STRETCHES, "bridges and tunnels on one road");
}

static void check_junction(wbm_odr_exporter *exporter, const wbm_odr_junction *junction, const wbm_odr_road *road) {
    check(exporter, road, (double)junction->connections.count, WBM_MAX_CONNECTING_ROADS,
          "connecting roads in one junction");
    check(exporter, road, (double)junction->controllers.count, WBM_XODR_MOST_CONTROLLERS,
          "controllers in one junction");
    for (size_t i = 0; i < junction->controllers.count; i++)
        check(exporter, road, (double)junction->controllers.items[i].signals.count, WBM_XODR_MOST_CONTROLLED,
              "signals of one controller");
}

static double copies_on(const wbm_odr_road *road) {
    double copies = (double)(road->signals.count + road->crosswalks.count + road->barriers.count);
    for (size_t i = 0; i < road->barriers.count; i++) {
        const wbm_odr_barrier *own = &road->barriers.items[i];
        for (size_t k = 1; k < own->boxes.count; k++)
            copies += wbm_xodr_copies_in(own->boxes.items[k].s - own->boxes.items[k - 1].s, 0);
    }
    return copies;
}

void wbm_odr_check_limits(wbm_odr_exporter *exporter) {
    const wbm_odr_document *document = &exporter->document;
    double copies = 0;
    /* Junctions are listed in the order of their first connecting roads. */
    for (size_t i = 0, next = 0; i < document->roads.count; i++) {
        const wbm_odr_road *road = document->roads.items[i];
        check_road(exporter, road);
        copies += copies_on(road);
        if (next < document->junctions.count && document->junctions.items[next]->id == road->junction)
            check_junction(exporter, document->junctions.items[next++], road);
    }
    if (document->roads.count)
        check(exporter, document->roads.items[0], copies, WBM_MAX_OPENDRIVE_COPIES, "copies of objects and signals");
}
