/* The triangles of a prism. */
#pragma once

#include "registry/parts.h"

/* Checks a prism, and gives the part of triangles that it stands for. */
wbm_status wbm_prism_triangles(wbm_arena *arena, const wbm_part_desc *prism, wbm_part_desc *part, wbm_error *error);
