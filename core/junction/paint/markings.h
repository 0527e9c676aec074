/* A junction's road markings. */
#pragma once

#include "junction/surface/surface.h"

void wbm_junction_paint(const wbm_node_plan *plan, const wbm_boxes *boxes, const wbm_junction_surface *surface,
                        wbm_builder *builder);
