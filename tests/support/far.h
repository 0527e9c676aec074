/* The triangles of far pieces and of finished ones, in world space, and what lies on top at a place. */
#pragma once

#include "support/country.h"
#include "world/far/far.h"

typedef struct shown_triangle {
    wbm_vec3 corners[3];
    wbm_mesh_kind kind;
    wbm_material material, blend;
    double share;       /* Of the second. */
    bool is_inside_out; /* Its normal points against its face. */
} shown_triangle;

/* A zeroed one is empty. */
typedef struct shown {
    WBM_ARRAY(shown_triangle) triangles;
    WBM_ARRAY(wbm_instance) instances;
    WBM_ARRAY(wbm_light) lights;
} shown;

/* These commit first. The first adds the cells of one level that touch an area. */
void show_far(country *land, int level, wbm_area area, shown *into);
void show_far_cell(country *land, wbm_tile_place cell, shown *into);
void show_finished(country *land, shown *into);
void shown_free(shown *all);

/* The highest ground over a place, with its height; or NULL. */
const shown_triangle *shown_ground_at(const shown *all, wbm_xz place, double *height);

/* Square metres of ground that show a material, or with a null one any, seen from above. */
double shown_area(const shown *all, wbm_material material);
