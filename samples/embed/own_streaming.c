/* A host with a renderer of its own, which flies over a scene of any size: `own_streaming SCENE`.
 * It only counts what it is handed. Its comments say where a real one would do its work. */
#include "check.h"

#include <wayberm/lua.h>
#include <wayberm/wayberm.h>

/* What a real engine keeps for a piece: its buffers, and its place in the scene. */
typedef struct node {
    size_t triangles;
} node;

typedef struct engine {
    wbm_registry *registry;
    size_t nodes;
} engine;

/* Upload the mesh, and the models of the instances. Do not show it yet. */
static wbm_status add_node(void *user, wbm_view_piece *arrival, wbm_error *error) {
    engine *e = user;
    node *made = arrival->user = malloc(sizeof *made);
    if (!made) {
        *error = (wbm_error){WBM_ERROR_MEMORY, "", "out of memory"};
        return error->status;
    }
    const wbm_mesh_data *mesh = wbm_mesh_get(e->registry, arrival->piece->mesh);
    made->triangles = mesh ? mesh->index_count / 3 : 0;
    e->nodes++;
    return WBM_OK;
}

static void remove_node(void *user, wbm_view_piece *departure) {
    free(departure->user);
    ((engine *)user)->nodes--;
}

/* Skip each cell whose `bounds` are out of sight, and draw the pieces of the others. Then draw `frame->terrain`. */
static size_t draw(const wbm_road_view_frame *frame) {
    size_t triangles = 0;
    for (size_t i = 0; i < frame->cell_count; i++) {
        for (size_t k = 0; k < frame->cells[i].piece_count; k++)
            triangles += ((const node *)frame->cells[i].pieces[k]->user)->triangles;
    }
    return triangles;
}

int main(int count, char **words) {
    if (count != 2) return fputs("usage: own_streaming SCENE\n", stderr), 2;
    wbm_context *context;
    wbm_script *script;
    wbm_snapshot *snapshot;
    CHECK(wbm_context_create(NULL, &context, &error));
    CHECK(wbm_script_create(context, &(wbm_script_desc){.path = words[1]}, &script, &error));
    CHECK(wbm_script_run(script, &error));
    if (!wbm_script_world(script)) return fputs("the scene makes no world\n", stderr), 1;
    CHECK(wbm_world_commit(wbm_script_world(script), &snapshot, &error));

    engine e = {.registry = wbm_context_registry(context)};
    const wbm_terrain_view_desc ground = {.range = 1000};
    const wbm_road_view_desc desc = {.range = 8000, .listener = {add_node, remove_node, &e}, .terrain = &ground};
    wbm_road_view *view;
    CHECK(wbm_road_view_create(context, &desc, &view, &error));
    for (int height = 50; height <= 5000; height *= 10) {
        /* A game calls wbm_road_view_update once a frame instead, which never waits. */
        wbm_road_view_frame frame;
        CHECK(wbm_road_view_finish(view, snapshot, (wbm_vec3){0, height, 0}, &frame, &error));
        printf("from %d m: %zu triangles of roads in %zu nodes, and %zu tiles\n", height, draw(&frame), e.nodes,
               frame.terrain.tile_count);
        wbm_registry_sweep(e.registry);
    }

    wbm_road_view_destroy(view);
    printf("closed: %zu nodes\n", e.nodes);
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    return 0;
}
