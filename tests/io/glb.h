/* Reads a GLB file back, by the glTF specification and with nothing of the exporter's. */
#pragma once

#include "wayberm/base.h"

#include <jansson.h>

/* A node of any scene, and where it lies in the world. */
typedef struct glb_node {
    const json_t *json;
    wbm_transform pose;
    const char *name, *kind; /* "" where it has none. */
    int level;               /* Of detail: that of the group above it. */
} glb_node;

typedef struct glb {
    char *bytes;
    const char *binary;
    json_t *json;
    glb_node *nodes;
    size_t node_count, shown_count; /* The latter are the first scene's, and come first. */
} glb;

glb glb_read(const char *path);
void glb_free(glb *file);

/* Follows a path such as "meshes/0/name". NULL where it leads nowhere. */
const json_t *glb_get(const json_t *from, const char *path);
/* Fails the test where there is none. */
double glb_number(const json_t *from, const char *path);
/* The item of a top-level list that the number at `path` names. */
const json_t *glb_follow(const glb *file, const char *list, const json_t *from, const char *path);
const json_t *glb_named(const glb *file, const char *list, const char *name);
const json_t *glb_primitives(const glb *file, const glb_node *node);

/* Of an attribute or of "indices". */
size_t glb_count(const glb *file, const json_t *primitive, const char *attribute);
/* Its first three components. */
wbm_vec3 glb_value(const glb *file, const json_t *primitive, const char *attribute, size_t index);
wbm_vec3 glb_position(const glb *file, const glb_node *node, const json_t *primitive, size_t index);

/* In the world. Those of a reflected node wind the other way, as the specification says. The caller frees `corners`. */
typedef struct glb_triangles {
    wbm_vec3 *corners;
    size_t count, nodes;
} glb_triangles;

/* These add to what is there. */
void glb_gather_node(glb_triangles *all, const glb *file, const glb_node *node);
void glb_gather(glb_triangles *all, const glb *file, const char *kind, int level);

typedef struct glb_survey {
    size_t nodes, triangles;
    size_t open_edges; /* Those of just one triangle, once positions that are equal to the bit are welded. */
    double open_length, open_length_in_plan, volume;
    wbm_bounds bounds;
} glb_survey;

glb_survey glb_survey_triangles(const glb_triangles *all);
/* Of all the finest nodes of one kind. */
glb_survey glb_survey_of(const glb *file, const char *kind);
