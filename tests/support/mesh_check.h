/* Judges finished meshes by their triangles alone. Two vertices are one only where they are equal to the bit. */
#pragma once

#include "base/containers/array.h"
#include "wayberm/resources.h"

/* After the kinds of wbm_mesh_kind. */
enum { MESH_TERRAIN = WBM_MESH_COUNT, MESH_KIND_COUNT };

typedef enum mesh_fault {
    MESH_NOT_FINITE,
    MESH_OFF_GRID,     /* A vertex is off the grid of 1/4096 m. Models may be. */
    MESH_EMPTY,        /* A triangle has no area. */
    MESH_BAD_NORMAL,   /* It is not of length 1, or points against its face. */
    MESH_BAD_TANGENT,  /* It is not of length 1, or not across its normal. */
    MESH_TANGLED,      /* The ground or terrain uses an edge twice in one direction. */
    MESH_CRACK,        /* An edge of its rim runs beside another: a slit, a step or a T-junction. */
    MESH_FOLD,         /* A triangle of the ground faces down. */
    MESH_OVERLAP,      /* Ground lies within half a metre over other ground, with no leaning face between them. */
    MESH_OVERHANG,     /* Over 0.05% of it lies under leaning faces, as at the foot of a banked kerb. */
    MESH_BURIED,       /* Ground lies over 1 cm below the terrain. */
    MESH_SUNKEN_PAINT, /* Paint lies in or under the ground. */
    MESH_OPEN,         /* An edge of a solid has no partner. Solids that meet cap to cap are sound. */
    MESH_INSIDE_OUT,   /* A solid's volume is negative. */
    MESH_FAULT_COUNT,
} mesh_fault;

typedef struct mesh_sheet {
    size_t pieces;
    size_t rims; /* Closed boundaries: 1 for a road, 2 for a ring, and one more for each block that roads enclose. */
    double rim_length, area;
} mesh_sheet;

typedef struct mesh_report {
    size_t triangles[MESH_KIND_COUNT];
    mesh_sheet ground, terrain;
    bool is_layered; /* Some ground lies over other ground, at whatever height. */
    size_t solids;
    double volume; /* Of the solids. */
    size_t faults[MESH_FAULT_COUNT];
    wbm_vec3 places[MESH_FAULT_COUNT]; /* Of the first fault of each kind. */
} mesh_report;

typedef struct mesh_triangle {
    wbm_vec3 corners[3];
} mesh_triangle;

typedef WBM_ARRAY(mesh_triangle) mesh_triangles;

/* Whether a fault at a place is what was asked for there, or has been reported. Then it is not counted. */
typedef bool mesh_excuse(void *user, mesh_fault fault, wbm_vec3 place);

/* Triangles in world space. A zeroed one is empty, and excuses nothing. */
typedef struct mesh_soup {
    mesh_excuse *excuse; /* Set it before adding anything. */
    void *user;
    mesh_triangles kinds[MESH_KIND_COUNT];
    mesh_report report;
} mesh_soup;

void mesh_soup_add(mesh_soup *soup, const wbm_mesh_data *mesh);
/* For terrain, or anything else that has no normals to check. Counter-clockwise from outside. */
void mesh_soup_add_triangle(mesh_soup *soup, int kind, mesh_triangle triangle);

/* Judges the soup, and frees it. */
mesh_report mesh_soup_check(mesh_soup *soup);

/* Whether it has no fault, and its ground so many pieces and rims. If not, it prints what is wrong, and where. */
bool mesh_is_sound(const mesh_report *report, size_t pieces, size_t rims);
