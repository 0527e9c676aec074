/* A host with a renderer and physics of its own, which loads a modder's scene: `own_engine SCENE`.
 * The engine here only counts what it is handed. Its comments say where a real one would do its work. */
#include "check.h"

#include <wayberm/lua.h>
#include <wayberm/wayberm.h>

#include <string.h>

typedef struct engine {
    wbm_registry *registry;
    wbm_snapshot *shown;
    bool *uploaded; /* By resource index: where a real engine keeps its buffers' names. */
    size_t capacity;
    size_t meshes, tiles, instances, lights, collision_triangles;
} engine;

/* True the first time that a resource is seen. Equal pieces share a mesh, and copies of a model share theirs. */
static bool is_new(engine *e, uint64_t id) {
    const size_t index = wbm_resource_index(id);
    if (index >= e->capacity) {
        const size_t capacity = 2 * index + 64;
        bool *grown = realloc(e->uploaded, capacity);
        if (!grown) exit(EXIT_FAILURE);
        memset(grown + e->capacity, 0, capacity - e->capacity);
        e->uploaded = grown;
        e->capacity = capacity;
    }
    const bool was_there = e->uploaded[index];
    e->uploaded[index] = true;
    return !was_there;
}

static void upload_mesh(engine *e, wbm_mesh mesh) {
    /* Copy wbm_mesh_get(e->registry, mesh)->vertices and ->indices to the GPU. */
    e->meshes += mesh.id && is_new(e, mesh.id);
}

static size_t count_solid_triangles(const engine *e, const wbm_piece *piece) {
    const wbm_mesh_data *mesh = wbm_mesh_get(e->registry, piece->mesh);
    size_t triangles = 0;
    for (size_t i = 0; mesh && i < mesh->part_count; i++) {
        if (mesh->parts[i].kind != WBM_MESH_MARKING) triangles += mesh->parts[i].index_count / 3;
    }
    return triangles;
}

/* Make a scene node and a static body, and file them under `piece->serial`. */
static void add_piece(void *user, const wbm_piece *piece) {
    engine *e = user;
    upload_mesh(e, piece->mesh);
    for (size_t i = 0; i < piece->instance_count; i++) {
        upload_mesh(e, wbm_model_get(e->registry, piece->instances[i].model)->mesh);
    }
    e->instances += piece->instance_count;
    e->lights += piece->light_count;
    e->collision_triangles += count_solid_triangles(e, piece);
}

/* Destroy the node and the body. The buffers stay, since another piece may use them. */
static void remove_piece(void *user, const wbm_piece *piece) {
    engine *e = user;
    e->instances -= piece->instance_count;
    e->lights -= piece->light_count;
    e->collision_triangles -= count_solid_triangles(e, piece);
}

/* Nothing uses the resource any more: delete its buffers. */
static void free_unused(void *user, const wbm_resource_info *resource) {
    engine *e = user;
    const size_t index = wbm_resource_index(resource->id);
    if (index >= e->capacity || !e->uploaded[index]) return;
    e->uploaded[index] = false;
    if (resource->type == WBM_RESOURCE_TILE) e->tiles--;
    if (resource->type == WBM_RESOURCE_MESH) e->meshes--;
}

/* Brings the engine up to date with a snapshot, or with NULL empties it. */
static void show(engine *e, wbm_snapshot *snapshot) {
    wbm_snapshot_visit_changes(e->shown, snapshot, (wbm_piece_listener){add_piece, remove_piece, e});
    if (snapshot) wbm_snapshot_retain(snapshot);
    if (e->shown) wbm_snapshot_release(e->shown);
    e->shown = snapshot;
    wbm_registry_sweep(e->registry);
}

/* A game calls wbm_terrain_view_update once a frame instead, which never waits, and draws `frame.tiles`. */
static void stream_terrain(engine *e, wbm_terrain_view *view, wbm_vec3 camera) {
    wbm_terrain_frame frame;
    CHECK(wbm_terrain_view_finish(view, e->shown, camera, &frame, &error));
    for (size_t i = 0; i < frame.arrival_count; i++) e->tiles += is_new(e, frame.arrivals[i].id);
}

static void report(const engine *e, const char *when) {
    printf("%s: %zu meshes, %zu tiles, %zu instances, %zu lights, %zu triangles to collide with\n", when, e->meshes,
           e->tiles, e->instances, e->lights, e->collision_triangles);
}

int main(int count, char **words) {
    if (count != 2) return fputs("usage: own_engine SCENE\n", stderr), 2;
    wbm_context *context;
    CHECK(wbm_context_create(NULL, &context, &error));
    engine e = {.registry = wbm_context_registry(context)};
    const wbm_sweep_listener listener = {free_unused, &e, .claims_sweep = true};
    CHECK(wbm_registry_listen(e.registry, listener, &error));

    wbm_script *script;
    CHECK(wbm_script_create(context, &(wbm_script_desc){.path = words[1]}, &script, &error));
    CHECK(wbm_script_run(script, &error));
    wbm_world *world = wbm_script_world(script);
    if (!world) return fputs("the scene makes no world\n", stderr), 1;

    wbm_snapshot *snapshot;
    wbm_terrain_view *view;
    CHECK(wbm_world_commit(world, &snapshot, &error));
    CHECK(wbm_terrain_view_create(context, &(wbm_terrain_view_desc){.range = 1000}, &view, &error));
    show(&e, snapshot);
    stream_terrain(&e, view, (wbm_vec3){0, 30, 0});
    report(&e, "loaded");

    wbm_road first;
    if (wbm_world_roads(world, &first, 1) > 0) CHECK(wbm_world_remove_road(world, first, &error));
    CHECK(wbm_world_commit(world, &snapshot, &error));
    show(&e, snapshot);
    report(&e, "one road less");

    wbm_terrain_view_destroy(view);
    wbm_script_destroy(script);
    show(&e, NULL);
    report(&e, "closed");

    wbm_registry_unlisten(e.registry, listener);
    wbm_context_destroy(context);
    free(e.uploaded);
    return 0;
}
