/* What is read through assimp: OBJ, FBX, glTF 1.0, and meshes that Draco has compressed. */
#pragma once

#include "io/model/import.h"

/* Reads the import's file and places its meshes. In a build without assimp it fails, and says so. */
wbm_status wbm_assimp_read(wbm_model_import *import, wbm_error *error);
/* Gives the import's `scene` back, if it has one. */
void wbm_assimp_release(wbm_model_import *import);

/* file_system.c: fills `scene`. */
wbm_status wbm_assimp_parse(wbm_model_import *import, wbm_error *error);

/* material.c */
wbm_status wbm_assimp_read_material(wbm_model_import *import, unsigned index, wbm_model_material *material,
                                    wbm_error *error);
