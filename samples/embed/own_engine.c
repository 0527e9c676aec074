/* A host with a renderer and physics of its own, which loads a modder's scene: `own_engine SCENE`.
 * The engine here only counts what it is handed. Its comments say where a real one would do its work. */
#include "check.h"

#include <wayberm/lua.h>
#include <wayberm/play.h>
#include <wayberm/wayberm.h>

#include <string.h>

/* What the engine has made of a resource. A real one keeps its buffers' names here too. */
typedef struct upload {
    bool is_done;
    wbm_material baked;  /* Of a material with a pattern. */
    wbm_model_lods lods; /* Of a model. */
    wbm_mesh collider;   /* Of a model that collides. */
} upload;

typedef struct engine {
    wbm_context *context;
    wbm_registry *registry;
    wbm_snapshot *shown;
    upload *uploads; /* By resource index. */
    size_t capacity;
    size_t uploaded[WBM_RESOURCE_TYPE_COUNT];
    size_t instances, objects, lights, waters, collision_triangles;
} engine;

/* True the first time that a resource is seen. Equal pieces share a mesh, and copies of a model share theirs. */
static bool is_new(engine *e, uint64_t id, wbm_resource_type type) {
    if (!id) return false;
    const size_t index = wbm_resource_index(id);
    if (index >= e->capacity) {
        const size_t capacity = 2 * index + 64;
        upload *grown = realloc(e->uploads, capacity * sizeof *grown);
        if (!grown) exit(EXIT_FAILURE);
        memset(grown + e->capacity, 0, (capacity - e->capacity) * sizeof *grown);
        e->uploads = grown;
        e->capacity = capacity;
    }
    if (e->uploads[index].is_done) return false;
    e->uploads[index].is_done = true;
    e->uploaded[type]++;
    return true;
}

/* Nothing uses the resource any more: delete its buffers, and let go of what was made from it. */
static void free_unused(void *user, const wbm_resource_info *resource) {
    engine *e = user;
    const size_t index = wbm_resource_index(resource->id);
    if (index >= e->capacity || !e->uploads[index].is_done) return;
    upload *made = &e->uploads[index];
    wbm_resource_release(e->registry, made->baked.id);
    wbm_resource_release(e->registry, made->collider.id);
    wbm_model_lods_release(e->registry, &made->lods);
    *made = (upload){0};
    e->uploaded[resource->type]--;
}

/* If it is new, copy wbm_mesh_get(e->registry, mesh)->vertices and ->indices to the GPU. */
static void upload_mesh(engine *e, wbm_mesh mesh) { is_new(e, mesh.id, WBM_RESOURCE_MESH); }

/* If it is new, copy wbm_texture_get(e->registry, texture)->pixels to the GPU. */
static void upload_texture(engine *e, wbm_texture texture) { is_new(e, texture.id, WBM_RESOURCE_TEXTURE); }

/* Baking turns its pattern into textures. Without that, asphalt is flat grey and leaves are squares. */
static void upload_material(engine *e, wbm_material material) {
    if (!is_new(e, material.id, WBM_RESOURCE_MATERIAL)) return;
    wbm_material baked;
    CHECK(wbm_material_bake(e->context, material, 0, &baked, &error));
    const wbm_material_data *data = wbm_material_get(e->registry, baked);
    upload_texture(e, data->texture);
    upload_texture(e, data->normal_map);
    upload_texture(e, data->roughness_map);
    /* One with no pattern comes back as it is, and a count on it would keep it from ever being swept. */
    if (baked.id == material.id) {
        wbm_resource_release(e->registry, baked.id);
    } else {
        e->uploads[wbm_resource_index(material.id)].baked = baked;
    }
}

static void upload_model(engine *e, wbm_model model) {
    if (!is_new(e, model.id, WBM_RESOURCE_MODEL)) return;
    const wbm_model_data *data = wbm_model_get(e->registry, model);
    for (size_t i = 0; i < data->material_count; i++) upload_material(e, data->materials[i]);

    upload made = {.is_done = true};
    CHECK(wbm_model_make_lods(e->registry, model, &made.lods, &error));
    for (size_t i = 0; i < made.lods.count; i++) upload_mesh(e, made.lods.levels[i].mesh);
    /* Make a shape of this, for the static bodies of its copies to share. */
    CHECK(wbm_model_make_collision_mesh(e->registry, model, &made.collider, &error));
    e->uploads[wbm_resource_index(model.id)] = made;
}

static size_t count_solid_triangles(const engine *e, wbm_mesh handle) {
    const wbm_mesh_data *mesh = wbm_mesh_get(e->registry, handle);
    size_t triangles = 0;
    for (size_t i = 0; mesh && i < mesh->part_count; i++) {
        if (mesh->parts[i].kind != WBM_MESH_MARKING) triangles += mesh->parts[i].index_count / 3;
    }
    return triangles;
}

static size_t count_collision_triangles(const engine *e, const wbm_piece *piece) {
    size_t triangles = count_solid_triangles(e, piece->mesh);
    for (size_t i = 0; i < piece->instance_count; i++)
        triangles += count_solid_triangles(e, e->uploads[wbm_resource_index(piece->instances[i].model.id)].collider);
    return triangles;
}

/* Make a scene node and a static body, and file them under `piece->serial`. A placed model is a piece too. */
static void add_piece(void *user, const wbm_piece *piece) {
    engine *e = user;
    upload_mesh(e, piece->mesh);
    for (size_t i = 0; i < piece->material_count; i++) upload_material(e, piece->materials[i]);
    for (size_t i = 0; i < piece->instance_count; i++) upload_model(e, piece->instances[i].model);
    e->instances += piece->instance_count;
    e->lights += piece->light_count;
    e->collision_triangles += count_collision_triangles(e, piece);
}

/* Destroy the node and the body. The buffers stay, since another piece may use them. */
static void remove_piece(void *user, const wbm_piece *piece) {
    engine *e = user;
    e->instances -= piece->instance_count;
    e->lights -= piece->light_count;
    e->collision_triangles -= count_collision_triangles(e, piece);
}

/* Brings the engine up to date with a snapshot, or with NULL empties it. */
static void show(engine *e, wbm_snapshot *snapshot) {
    CHECK(wbm_snapshot_compare(e->shown, snapshot, (wbm_piece_listener){add_piece, remove_piece, e}, &error));
    /* Make the water's nodes anew, from its triangles. A sea has none, and is a sheet round the camera. */
    e->waters = snapshot ? wbm_snapshot_water_count(snapshot) : 0;
    for (size_t i = 0; i < e->waters; i++) upload_material(e, wbm_snapshot_water(snapshot, i)->material);

    if (snapshot) wbm_snapshot_retain(snapshot);
    if (e->shown) wbm_snapshot_release(e->shown);
    e->shown = snapshot;
    wbm_registry_sweep(e->registry);
}

/* A game calls wbm_terrain_view_update once a frame instead, which never waits, and draws `frame.tiles`. The palette
 * says what a tile's weights and its scattered copies stand for. */
static void stream_terrain(engine *e, wbm_terrain_view *view, wbm_vec3 camera) {
    wbm_terrain_frame frame;
    CHECK(wbm_terrain_view_finish(view, e->shown, camera, &frame, &error));
    for (size_t i = 0; i < frame.arrival_count; i++) is_new(e, frame.arrivals[i].id, WBM_RESOURCE_TILE);
    const wbm_terrain_palette palette = wbm_snapshot_palette(frame.snapshot);
    for (size_t i = 0; i < palette.material_count; i++) upload_material(e, palette.materials[i]);
    for (size_t i = 0; i < palette.model_count; i++) upload_model(e, palette.models[i].model);
}

/* What a script spawns, such as cars and the sample town's buildings, is in no snapshot. Keep a node for each under
 * `change->object.id`, and set its transform, tint and light from the change. */
static void follow_objects(engine *e, wbm_objects *objects, double share) {
    const wbm_object_change *changes = NULL;
    size_t count = 0;
    if (objects) CHECK(wbm_objects_take_changes(objects, share, &changes, &count, &error));
    for (size_t i = 0; i < count; i++) {
        const wbm_object_change *change = &changes[i];
        if (change->what & WBM_OBJECT_ADDED) e->objects++;
        if (change->what & WBM_OBJECT_REMOVED) e->objects--;
        if (change->what & (WBM_OBJECT_ADDED | WBM_OBJECT_NEW_MODEL)) upload_model(e, change->instance.model);
    }
}

/* One frame of the scene's game, which may edit its world as well as move its objects. */
static void play_frame(engine *e, wbm_script *script, double seconds) {
    const wbm_screen screen = {.width = 1280, .height = 720};
    wbm_script_view view;
    wbm_snapshot *snapshot;
    CHECK(wbm_script_advance(script, seconds, &screen, &error));
    CHECK(wbm_script_draw(script, &screen, &view, &error));
    CHECK(wbm_world_commit(wbm_script_world(script), &snapshot, &error));
    follow_objects(e, wbm_script_objects(script), view.share);
    if (snapshot != e->shown) show(e, snapshot);
}

static void report(const engine *e, const char *when) {
    printf("%s: %zu meshes, %zu tiles, %zu instances, %zu lights, %zu triangles to collide with, ", when,
           e->uploaded[WBM_RESOURCE_MESH], e->uploaded[WBM_RESOURCE_TILE], e->instances, e->lights,
           e->collision_triangles);
    printf("%zu objects, %zu bodies of water, %zu models, %zu textures\n", e->objects, e->waters,
           e->uploaded[WBM_RESOURCE_MODEL], e->uploaded[WBM_RESOURCE_TEXTURE]);
}

int main(int count, char **words) {
    if (count != 2) return fputs("usage: own_engine SCENE\n", stderr), 2;
    engine e = {0};
    CHECK(wbm_context_create(NULL, &e.context, &error));
    e.registry = wbm_context_registry(e.context);
    const wbm_sweep_listener listener = {free_unused, &e, .claims_sweep = true};
    CHECK(wbm_registry_listen(e.registry, listener, &error));

    wbm_script *script;
    CHECK(wbm_script_create(e.context, &(wbm_script_desc){.path = words[1]}, &script, &error));
    CHECK(wbm_script_run(script, &error));
    wbm_world *world = wbm_script_world(script);
    if (!world) return fputs("the scene makes no world\n", stderr), 1;

    wbm_terrain_view *view;
    CHECK(wbm_terrain_view_create(e.context, &(wbm_terrain_view_desc){.range = 1000}, &view, &error));
    play_frame(&e, script, 1.0 / WBM_STEPS_PER_SECOND);
    stream_terrain(&e, view, (wbm_vec3){0, 30, 0});
    report(&e, "loaded");

    wbm_road first;
    if (wbm_world_roads(world, &first, 1) > 0) CHECK(wbm_world_remove_road(world, first, &error));
    play_frame(&e, script, 0);
    report(&e, "one road less");

    /* The objects end with their script, and tell of no change: destroy their nodes. */
    e.objects = 0;
    wbm_terrain_view_destroy(view);
    wbm_script_destroy(script);
    show(&e, NULL);
    report(&e, "closed");

    wbm_registry_unlisten(e.registry, listener);
    wbm_context_destroy(e.context);
    free(e.uploads);
    return 0;
}
