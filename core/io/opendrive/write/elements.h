/* Writes a document as XML. */
#pragma once

#include "io/opendrive/write/document.h"
#include "io/opendrive/write/markup.h"

/* It stops early once the output has failed. */
void wbm_odr_write(wbm_output *output, const wbm_odr_document *document);

/* The parts of a road. */
void wbm_odr_write_road_types(wbm_odr_markup *xml, const wbm_odr_road *road);
void wbm_odr_write_lanes(wbm_odr_markup *xml, const wbm_odr_road *road);
void wbm_odr_write_objects(wbm_odr_markup *xml, const wbm_odr_road *road);
void wbm_odr_write_signals(wbm_odr_markup *xml, const wbm_odr_road *road);

void wbm_odr_write_id(wbm_odr_markup *xml, const char *attribute, wbm_odr_id id);

/* `start` names the attribute that has each one's `s`. */
void wbm_odr_write_records(wbm_odr_markup *xml, const char *element, const char *start, const wbm_odr_records *records);
bool wbm_odr_are_zero(const wbm_odr_records *records);

static inline const char *wbm_odr_link_name(int end) { return end ? "successor" : "predecessor"; }
