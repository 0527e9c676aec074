/* The hash of a world's geometry. Each piece is hashed by its content, never by its handles, and the hashes are added
 * modulo 2^64. Addition commutes, so the order of the pieces leaves no trace, and unlike exclusive or it does not let
 * two equal pieces cancel. */
#include "base/hash.h"
#include "world/chunks/walks.h"
#include "world/snapshot.h"

typedef struct digest {
    const wbm_registry *registry;
    uint64_t sum;
} digest;

static wbm_status add_piece(void *user, const wbm_bound_piece *bound, wbm_error *error) {
    (void)error;
    digest *work = user;
    const wbm_piece *piece = &bound->piece;
    uint64_t hash = bound->mesh ? wbm_mesh_hash(bound->mesh) : 0;
    for (size_t i = 0; bound->mesh && i < bound->mesh->part_count; i++) {
        const wbm_mesh_part *part = &bound->mesh->parts[i];
        const wbm_material_data *material = wbm_material_get(work->registry, piece->materials[part->slot]);
        hash = wbm_hash_u64(hash, material ? material->hash : 0);
    }
    for (size_t i = 0; i < piece->instance_count; i++) {
        const wbm_transform *transform = &piece->instances[i].transform;
        hash = wbm_hash_u64(hash, wbm_model_get(work->registry, piece->instances[i].model)->hash);
        hash = wbm_hash_vec3(wbm_hash_vec3(hash, transform->x), transform->y);
        hash = wbm_hash_vec3(wbm_hash_vec3(hash, transform->z), transform->position);
    }
    for (size_t i = 0; i < piece->light_count; i++) hash = wbm_light_hash(hash, &piece->lights[i]);
    work->sum += hash;
    return WBM_OK;
}

wbm_status wbm_snapshot_hash(const wbm_snapshot *snapshot, const wbm_progress *progress, uint64_t *hash,
                             wbm_error *error) {
    uint64_t land = 0;
    WBM_TRY(wbm_land_hash(snapshot, progress, &land, error));
    digest work = {.registry = snapshot->context->registry};
    WBM_TRY(wbm_stream_pieces(snapshot, wbm_snapshot_area(snapshot), add_piece, &work, error));
    *hash = wbm_hash_u64(wbm_mix(land), work.sum);
    return WBM_OK;
}
