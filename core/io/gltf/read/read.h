/* glTF 2.0 files, as text or as GLB, read by the specification. */
#pragma once

#include "io/model/import.h"

/* Inside the import's arena: places the meshes and lights of the default scene of the import's file. A file of glTF
 * 1.0, which is another format, only sets `is_version_1`. */
wbm_status wbm_gltf_read(wbm_model_import *import, bool *is_version_1, wbm_error *error);
