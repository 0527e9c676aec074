/* Builds the mesh of a junction or a bend. Each step reads the node's plan and the results of earlier steps:
 *
 *   outline/   the union of the carriageways, cut into mouths and kerbs, and filleted; the boxes where roads cross
 *   surface/   the islands, and one triangulated sheet between those and the outline
 *   verge/     what lies beyond the carriageway, swept along each kerb as wide as there is room for
 *   paint/     lines, stop lines, crossings and rails, draped on the ground
 *   style/     what those look like, and the signs and signal heads that stand beside them
 *
 * A step that cannot make something sound says so, and fallbacks.c alone decides what to try next. */
#pragma once

#include "network/node.h"

wbm_junction_builder wbm_junction_build;

/* Adds a problem for each kind of thing that a node's patch has had to give up, at its first place. */
void wbm_junction_report_losses(const wbm_road_node *node, const wbm_patch *patch, wbm_problems *problems);
