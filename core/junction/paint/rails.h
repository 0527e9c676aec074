/* What a road has within its lanes for trams: rails, drawn as paint or as shapes, and wires above them. These keep
 * their road's line through a junction, whatever becomes of the ground that carries them. */
#pragma once

#include "network/heights/plan.h"

bool wbm_is_rail(const wbm_node_plan *plan, const wbm_morph *morph, size_t stripe);

/* Takes from a verge or an island what wbm_junction_lay_rails lays. Solid rails stay where it `is_in_line`. False if it
 * has no lane for trams. */
bool wbm_leave_out_rails(const wbm_node_plan *plan, wbm_morph *morph, bool is_in_line);

/* On the patch's finished ground. */
void wbm_junction_lay_rails(const wbm_node_plan *plan, wbm_builder *builder);
