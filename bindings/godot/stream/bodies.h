/* Builds static bodies for Godot's physics out of meshes, tiles and models.
 *
 * A physics server builds a body's trees in one call, so a large one would take many frames' time. Each body therefore
 * gets only a few hundred triangles, or a few dozen shapes, and the builder makes as many as it needs. */
#pragma once

#include "stream/groups.h"
#include "wayberm/tiles.h"

/* Set the first three fields, and zero the rest. Everything is added in the node's space. */
typedef struct body_builder {
    recorder *to;
    group *owner;
    wbm_transform pose; /* Of each body. Rigid. */
    LIST(float) corners;
    handle *body; /* That takes the next box or cylinder. */
    size_t shape_count;
} body_builder;

/* All but its paint. `transform` may be NULL. */
void bodies_add_mesh(body_builder *build, const wbm_mesh_data *mesh, const wbm_transform *transform);
/* What cars hit of it, if anything. */
void bodies_add_model(body_builder *build, wbm_model model, const wbm_transform *transform);
void bodies_add_tile(body_builder *build, const wbm_tile_data *tile);
void bodies_finish(body_builder *build);

/* From then on they push what they run into, and carry what stands on them. */
void bodies_make_kinematic(recorder *to, const group *owner);
