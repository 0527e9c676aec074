/* A piece of road: an instance of its mesh, and batches of its props.
 *
 * Parts that are drawn alike become one surface, which saves most draws. Pieces with other materials may share a mesh,
 * so the materials go on the instance, and Godot has a copy of the mesh for each way in which its parts are merged. */
#include "stream/resources/materials.h"
#include "stream/resources/models.h"
#include "stream/resources/surfaces.h"
#include "stream/scenery.h"
#include "support/geometry.h"

#include <string.h>

typedef struct partition {
    LIST(handle *) materials; /* By surface. */
    size_t *surfaces;         /* By part. SIZE_MAX for one with no triangles. */
    bool is_paint;
} partition;

static partition partition_of(resource_cache *cache, const wbm_piece *piece, const wbm_mesh_data *mesh) {
    partition made = {.surfaces = new_zeroed(mesh->part_count, sizeof(size_t)), .is_paint = true};
    for (size_t i = 0; i < mesh->part_count; i++) {
        made.surfaces[i] = SIZE_MAX;
        if (!mesh->parts[i].index_count) continue;
        handle *material = material_for(cache, material_use_of(&mesh->parts[i], piece->materials));
        size_t known = 0;
        while (known < made.materials.count && made.materials.items[known] != material) known++;
        if (known == made.materials.count) PUSH(&made.materials, material);
        made.surfaces[i] = known;
        made.is_paint &= mesh->parts[i].kind == WBM_MESH_MARKING;
    }
    return made;
}

/* Of the surfaces from `first` to `end`. */
static handle *mesh_for(resource_cache *cache, wbm_mesh source, const partition *parts, size_t first, size_t end) {
    const wbm_mesh_data *data = wbm_mesh_get(cache->to->registry, source);
    const uint64_t key = hash_bytes(first, parts->surfaces, data->part_count * sizeof(size_t));
    resource_entry *entry = resource_entry_of(cache, source.id);
    handle *mesh = resource_copy(entry, key);
    if (mesh) return mesh;
    mesh = resource_add_copy(entry, key, mesh_create(cache->to));
    for (size_t index = first; index < end; index++) {
        surface made = {SURFACE_PLAIN, data->origin};
        for (size_t i = 0; i < data->part_count; i++) {
            if (parts->surfaces[i] == index) surface_add_part(&made, data, &data->parts[i]);
        }
        surface_finish(&made, cache->to, mesh);
    }
    return mesh;
}

static void add_mesh(resource_cache *cache, const wbm_piece *piece, const wbm_mesh_data *data, group *owner) {
    command_buffer *commands = &cache->to->commands;
    partition parts = partition_of(cache, piece, data);
    for (size_t first = 0, end; first < parts.materials.count; first = end) {
        end = parts.materials.count - first < MOST_SURFACES ? parts.materials.count : first + MOST_SURFACES;
        handle *instance = group_add_instance(cache->to, owner, mesh_for(cache, piece->mesh, &parts, first, end),
                                              translation(data->origin));
        if (parts.is_paint) instance_cast_no_shadow(cache->to, instance);
        for (size_t i = first; i < end; i++)
            RECORD(commands, instance, "instance_set_surface_override_material", (int64_t)(i - first),
                   parts.materials.items[i]);
    }
    FREE_LIST(&parts.materials);
    free(parts.surfaces);
}

void piece_add(resource_cache *cache, const wbm_piece *piece, group *owner) {
    const wbm_mesh_data *data = wbm_mesh_get(cache->to->registry, piece->mesh);
    if (data) add_mesh(cache, piece, data, owner);
    if (!piece->instance_count) return;
    wbm_instance *copies = new_zeroed(piece->instance_count, sizeof *copies);
    memcpy(copies, piece->instances, piece->instance_count * sizeof *copies);
    model_add_batches(cache, copies, piece->instance_count, 0, owner);
    free(copies);
}
