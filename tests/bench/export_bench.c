/* Exports for games: how far the terrain is simplified, and what the options cost. */
#include "bench/bench.h"
#include "wayberm/export.h"
#include "wayberm/lua.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

#define OUTPUT "build/bench_export.glb"

typedef struct job {
    wbm_snapshot *snapshot;
    wbm_export_desc desc;
} job;

static void write_gltf(void *user) {
    const job *work = user;
    BENCH_CHECK(wbm_export_gltf(work->snapshot, &work->desc, OUTPUT, &error));
}

static void write_network(void *snapshot) { BENCH_CHECK(wbm_export_network(snapshot, NULL, OUTPUT, &error)); }

/* A tile's mesh is named after it. */
static double terrain_triangles(void) {
    FILE *file = fopen(OUTPUT, "rb");
    json_t *json = file && fseek(file, 20, SEEK_SET) == 0 ? json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    json_t *mesh, *primitive;
    size_t i, k;
    double count = 0;
    json_array_foreach(json_object_get(json, "meshes"), i, mesh) {
        if (strncmp(json_string_value(json_object_get(mesh, "name")), "terrain ", 8) != 0) continue;
        json_array_foreach(json_object_get(mesh, "primitives"), k, primitive) {
            const size_t accessor = (size_t)json_integer_value(json_object_get(primitive, "indices"));
            count += json_number_value(
                json_object_get(json_array_get(json_object_get(json, "accessors"), accessor), "count"));
        }
    }
    json_decref(json);
    if (file) fclose(file);
    return count / 3;
}

/* Gives how many times fewer triangles there are. */
static double simplify(wbm_snapshot *snapshot, double error, double *seconds) {
    write_gltf(&(job){snapshot, {.no_patterns = true}});
    const double full = terrain_triangles();
    *seconds = bench_cpu_seconds(write_gltf, &(job){snapshot, {.no_patterns = true, .simplify = error}}, 2);
    return full / terrain_triangles();
}

static wbm_snapshot *open_scene(wbm_context *context, const char *path, wbm_script **script) {
    wbm_script_destroy(*script);
    BENCH_CHECK(wbm_script_create(context, &(wbm_script_desc){path}, script, &error));
    BENCH_CHECK(wbm_script_run(*script, &error));
    return bench_build(wbm_script_world(*script));
}

int main(void) {
    wbm_context *context = NULL;
    wbm_script *script = NULL;
    double seconds;
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = WBM_NO_WORKERS}, &context, &error));
    bench_heading("Simplified terrain: the full mesh's triangles for each of its own");
    wbm_snapshot *snapshot = open_scene(context, "tests/bench/scenes/export_circuit.lua", &script);
    bench_at_least("flat ground round a circuit, to 10 cm", simplify(snapshot, 0.1, &seconds), 50, "times");
    bench_at_least("the same, to 2 cm", simplify(snapshot, 0.02, &seconds), 50, "times");
    snapshot = open_scene(context, "samples/gym.lua", &script);
    bench_figure("the gym, to 10 cm", simplify(snapshot, 0.1, &seconds), "times");
    snapshot = open_scene(context, "samples/town.lua", &script);
    bench_figure("the town's hills, to 10 cm", simplify(snapshot, 0.1, &seconds), "times");

    bench_heading("The town, once built, with no textures, on one thread");
    job work = {snapshot, {.no_patterns = true}};
    bench_figure("as glTF", bench_cpu_seconds(write_gltf, &work, 2), "s");
    bench_figure("simplified to 10 cm", seconds, "s");
    work.desc = (wbm_export_desc){.no_patterns = true, .simplify = 0.1, .levels = 3, .collision = true};
    bench_figure("with three levels of detail and collision meshes too", bench_cpu_seconds(write_gltf, &work, 2), "s");
    bench_figure("its lanes and rules as JSON, the first time", bench_cpu_seconds(write_network, snapshot, 1), "s");
    remove(OUTPUT);
    wbm_script_destroy(script);
    wbm_context_destroy(context);
    return 0;
}
