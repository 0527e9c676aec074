#include "report.h"
#include "wayberm/earth.h"
#include "wayberm/utf8.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

void report_for_people(const scene_run *run) {
    const wbm_stats stats = wbm_snapshot_stats(run->snapshot);
    const wbm_area area = wbm_snapshot_area(run->snapshot);
    print_line(stdout, "scene: %s%s", run->app->scene, run->own_world ? " (it makes no world)" : "");
    wbm_map_projection projection;
    if (wbm_snapshot_projection(run->snapshot, &projection))
        printf("origin: latitude %.10g, longitude %.10g\n", projection.origin.latitude, projection.origin.longitude);
    printf("area: %.10g,%.10g,%.10g,%.10g\n", area.x0, area.z0, area.x1, area.z1);
    printf("roads: %zu (%.0f m, %zu triangles)\n", stats.roads, stats.road_metres, stats.road_triangles);
    printf("junctions: %zu\nprops: %zu\nlights: %zu\n", stats.junctions, stats.props, stats.lights);
    printf("scatter: %zu\n", run->coverage.scatter);
    printf("tiles: %zu (%zu triangles)\n", stats.tiles, stats.terrain_triangles);
    if (run->coverage.tiles < stats.tiles)
        printf("covered: %zu tiles round the roads, and scatter is counted only there\n", run->coverage.tiles);
    printf("time: %.0f ms (script %.0f ms, roads %.0f ms)\n", 1000 * run->total_seconds, 1000 * run->script_seconds,
           1000 * stats.road_seconds);
    printf("problems: %zu\nhash: %016" PRIx64 "\n", run->warnings.count, run->hash);
}

/* JSON is UTF-8, and a script's text may be any bytes. */
static json_t *json_of_text(const char *text) {
    char *mended = or_exit(malloc(WBM_UTF8_GROWTH * strlen(text) + 1));
    json_t *whole = json_stringn(mended, wbm_utf8_mend(text, strlen(text), mended));
    free(mended);
    return whole;
}

static json_t *json_of_warning(const warning *each) {
    const wbm_vec3 at = each->position;
    return json_pack("{so so so? so? so?}", "code", json_of_text(each->code), "message", json_of_text(each->message),
                     "file", each->file[0] ? json_of_text(each->file) : NULL, "line",
                     each->file[0] ? json_integer(each->line) : NULL, "position",
                     each->placed ? json_pack("[fff]", at.x, at.y, at.z) : NULL);
}

static json_t *json_of_stats(wbm_stats stats, wbm_coverage coverage) {
    return json_pack("{sI sf sI sI sI sI sI sI sI sI}", "roads", (json_int_t)stats.roads, "road_metres",
                     stats.road_metres, "road_triangles", (json_int_t)stats.road_triangles, "junctions",
                     (json_int_t)stats.junctions, "props", (json_int_t)stats.props, "lights", (json_int_t)stats.lights,
                     "scatter", (json_int_t)coverage.scatter, "tiles", (json_int_t)stats.tiles, "terrain_triangles",
                     (json_int_t)stats.terrain_triangles, "covered_tiles", (json_int_t)coverage.tiles);
}

static void write_line(FILE *out, json_t *document) {
    json_dumpf(or_exit(document), out, JSON_REAL_PRECISION(15));
    json_decref(document);
    fputc('\n', out);
    fflush(out);
}

void report_failure_as_json(FILE *out, const char *scene, const char *failure) {
    write_line(out, json_pack("{sb so so s[]}", "ok", false, "scene", json_of_text(scene), "error",
                              json_of_text(failure), "problems"));
}

void report_as_json(FILE *out, const scene_run *run, bool passed) {
    json_t *scene = json_of_text(run->app->scene), *problems = json_array();
    for (size_t i = 0; i < run->warnings.count; i++) {
        json_array_append_new(problems, or_exit(json_of_warning(&run->warnings.items[i])));
    }
    const wbm_stats stats = wbm_snapshot_stats(run->snapshot);
    const wbm_area area = wbm_snapshot_area(run->snapshot);
    write_line(out, json_pack("{sb so so s[ffff] so s{sf sf sf} so}", "ok", passed, "scene", scene, "hash",
                              json_sprintf("%016" PRIx64, run->hash), "area", area.x0, area.z0, area.x1, area.z1,
                              "stats", json_of_stats(stats, run->coverage), "seconds", "total", run->total_seconds,
                              "script", run->script_seconds, "roads", stats.road_seconds, "problems", problems));
}
