/* A host with no C library at all, which ends with 0 if scene.lua has the hash HASH. */
#include "wayberm/lua.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): Microsoft's compiler asks for it wherever there are doubles */
int _fltused;

int start(void) {
    static const wbm_context_desc threads = {.workers = 2};
    static const wbm_script_desc scene = {.path = "scene.lua"};
    static const wbm_vec3 position = {1, 2, 3}, rotation = {0, 90, 0}, scale = {2, 2, 2};
    wbm_context *context;
    wbm_script *script;
    wbm_snapshot *snapshot;
    uint64_t hash;
    if (wbm_transform_make(position, rotation, scale).x.z != -2) return 1;
    if (wbm_context_create(&threads, &context, NULL) != WBM_OK) return 2;
    if (wbm_script_create(context, &scene, &script, NULL) != WBM_OK || wbm_script_run(script, NULL) != WBM_OK) return 3;
    if (wbm_world_commit(wbm_script_world(script), &snapshot, NULL) != WBM_OK) return 4;
    if (wbm_snapshot_hash(snapshot, NULL, &hash, NULL) != WBM_OK) return 5;
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    return hash == HASH ? 0 : 6;
}
