/* The options of a texture in an OBJ's material file, as in "map_Kd -s 2 2 -clamp on brick.png". */
#pragma once

#include "io/model/import.h"

/* Marks each texture's options, in place, so that assimp takes them for part of the file's name and hands them on. */
void wbm_mtl_mark_options(char *text);

/* Reads the marked options at the start of a texture's name, if there are any, and gives the rest. */
const char *wbm_mtl_read_options(const char *name, wbm_uv_mapping *mapping, wbm_optional *bump_scale);
