/* wayberm export: a scene as glTF, in one file or in a folder of them, its roads as JSON or OpenDRIVE, or its
 * terrain as a heightmap. */
#include "wayberm/export.h"

#include "commands/commands.h"
#include "wayberm/patterns.h"
#include "wayberm/play.h"
#include "wayberm/tiles.h"

/* Past this, many viewers are slow to open a file. */
#define LARGE_BYTES 200000000

static wbm_tiled_desc tiling_of(const options *opts) {
    return (wbm_tiled_desc){opts->tiles.at[0], (int)opts->shard.at[0], (int)opts->shard.at[1], opts->weights};
}

static wbm_export_format format_of(const options *opts) {
    return opts->tiles.set ? WBM_EXPORT_GLB : wbm_export_format_of(opts->output);
}

static bool has_only_roads(const options *opts) {
    return format_of(opts) == WBM_EXPORT_OPENDRIVE || format_of(opts) == WBM_EXPORT_NETWORK;
}

/* The first that was given of the options that would change nothing in another format, or NULL. */
static const char *gltf_option(const options *opts) {
    return opts->simplify.set ? "--simplify"
           : opts->levels.set ? "--levels"
           : opts->collision  ? "--collision"
           : opts->preset     ? "--preset"
                              : NULL;
}

static int check_call(const options *opts) {
    const double *area = opts->area.at;
    const wbm_tiled_desc tiled = tiling_of(opts);
    wbm_error error;
    if (opts->shard.set && !opts->tiles.set) {
        complain("--shard takes a share of the files that --tiles METRES makes, and needs that option");
    } else if (opts->tiles.set && wbm_export_check_tiles(&tiled, opts->output, &error) != WBM_OK) {
        complain("%s", error.message);
    } else if (format_of(opts) == WBM_EXPORT_UNKNOWN) {
        complain("\"%s\" should end in .glb, for the roads in .json or .xodr, or for a heightmap in .png, .r16 or .raw",
                 opts->output);
    } else if (format_of(opts) != WBM_EXPORT_GLB && gltf_option(opts)) {
        complain("%s is for glTF, and \"%s\" is none", gltf_option(opts), opts->output);
    } else if (opts->weights && has_only_roads(opts)) {
        complain("--weights go beside glTF or a heightmap, and \"%s\" is neither", opts->output);
    } else if (opts->area.set && (area[0] >= area[2] || area[1] >= area[3])) {
        complain("--area %g,%g,%g,%g is empty: X0 must be less than X1, and Z0 less than Z1", area[0], area[1], area[2],
                 area[3]);
    } else if (opts->pattern_size.set && wbm_pattern_check_size(opts->pattern_size.at[0], &error) != WBM_OK) {
        complain("--pattern-size %s", error.message);
    } else {
        return 0;
    }
    return wrong_call("export");
}

/* What goes down a pipe gets no words after it. */
static void print_result(const char *path, const wbm_heightmap_layout *layout) {
    const wbm_disk_info written = wbm_disk_inspect(path, NULL);
    if (written.kind != WBM_DISK_FILE) return;
    printf("wrote %s (%.1f MB)\n", path, (double)written.size / 1e6);
    if (wbm_export_format_of(path) == WBM_EXPORT_GLB && written.size > LARGE_BYTES)
        puts("--simplify METRES leaves out most of the terrain's triangles, and --area takes a part of the world");
    if (!layout->columns) return;
    printf("samples = { %zu, %zu }, origin = { %.12g, %.12g }, size = { %.12g, %.12g }, range = { %.12g, %.12g }\n",
           layout->columns, layout->rows, layout->origin.x, layout->origin.z, layout->size.x, layout->size.z,
           layout->low, layout->high);
}

static void print_weights(const char *path, const wbm_snapshot *snapshot) {
    const wbm_terrain_palette palette = wbm_snapshot_palette(snapshot);
    const wbm_registry *registry = wbm_context_registry(wbm_snapshot_context(snapshot));
    char image[WBM_MAX_PATH];
    for (size_t slot = 0; slot < palette.material_count && wbm_export_weights_path(path, slot, image, sizeof image);
         slot++) {
        const char *name = wbm_material_get(registry, palette.materials[slot])->name;
        print_line(stdout, "wrote %s (%s)", image, name[0] ? name : "a material with no name");
    }
}

static void print_folder(const options *opts, const wbm_tiled_report *report) {
    char share[80] = "";
    if (opts->shard.set) {
        snprintf(share, sizeof share, "shard %.0f/%.0f has %zu of ", opts->shard.at[0], opts->shard.at[1],
                 report->share);
    }
    print_line(stdout, "%s: %s%zu file%s: %zu written, %zu skipped, %zu removed", opts->output, share, report->files,
               report->files == 1 ? "" : "s", report->written, report->skipped, report->removed);
}

/* A heightmap's layout takes the place of that of the weights, whose samples are the same. */
static wbm_status write_file(const scene_run *run, const wbm_export_desc *desc, warning_list *warnings,
                             wbm_heightmap_layout *layout, wbm_error *error) {
    const options *opts = run->app->opts;
    const wbm_status status =
        opts->weights ? wbm_export_weights(run->snapshot, desc, opts->output, layout, error) : WBM_OK;
    if (status != WBM_OK) return status;
    switch (format_of(opts)) {
    case WBM_EXPORT_GLB: return wbm_export_gltf(run->snapshot, desc, opts->output, error);
    case WBM_EXPORT_NETWORK: return wbm_export_network(run->snapshot, desc, opts->output, error);
    case WBM_EXPORT_OPENDRIVE:
        return wbm_export_opendrive(run->snapshot, desc, opts->output, warnings_add,
                                    &(warning_gatherer){warnings, run->script, true}, error);
    default: return wbm_export_heightmap(run->snapshot, desc, opts->output, layout, error);
    }
}

/* `layout` is filled in for images, and `report` for tiles. */
static wbm_status write_output(scene_run *run, wbm_heightmap_layout *layout, wbm_tiled_report *report,
                               wbm_error *error) {
    const options *opts = run->app->opts;
    wbm_objects *objects = wbm_script_objects(run->script);
    wbm_objects_view seen = {0};
    wbm_status status = objects ? wbm_objects_show(objects, 1, &seen, error) : WBM_OK;
    if (status != WBM_OK) return status;

    const double *area = opts->area.at;
    const wbm_export_desc desc = {.area = {area[0], area[1], area[2], area[3]},
                                  .lod = (int)opts->lod.at[0],
                                  .no_patterns = opts->no_patterns,
                                  .pattern_size = (uint32_t)opts->pattern_size.at[0],
                                  .simplify = opts->simplify.at[0],
                                  .levels = (int)opts->levels.at[0],
                                  .collision = opts->collision,
                                  .no_lights = opts->no_lights,
                                  .preset = (wbm_export_preset)opts->preset,
                                  .instances = seen.instances,
                                  .instance_count = seen.instance_count,
                                  .lights = seen.lights,
                                  .light_count = seen.light_count,
                                  .progress = progress_begin(&run->progress, "exporting")};
    const wbm_tiled_desc tiled = tiling_of(opts);
    warning_list warnings = {0};
    status = opts->tiles.set ? wbm_export_tiles(run->snapshot, &desc, &tiled, opts->output, report, error)
                             : write_file(run, &desc, &warnings, layout, error);
    progress_end(&run->progress);
    warnings_print(&warnings);
    warnings_free(&warnings);
    return status;
}

/* A shard leaves out the search for the terrain's problems, which builds tiles far from its share. So do
 * the formats that have no terrain. */
static wbm_status commit_for_export(scene_run *run, wbm_error *error) {
    run->thorough = !run->app->opts->shard.set && !has_only_roads(run->app->opts);
    return scene_run_commit(run, error);
}

int command_export(const application *app) {
    const options *opts = app->opts;
    if (check_call(opts)) return EXIT_WRONG_CALL;
    scene_run *run = scene_run_load(app, commit_for_export);
    if (!run) return EXIT_FAULT;

    wbm_heightmap_layout layout = {0};
    wbm_error error;
    wbm_tiled_report report = {0};
    const wbm_status status = write_output(run, &layout, &report, &error);
    if (status == WBM_OK && opts->weights && !opts->tiles.set) print_weights(opts->output, run->snapshot);
    scene_run_close(run);
    if (status != WBM_OK) return complain_of(&error);
    if (opts->tiles.set) {
        print_folder(opts, &report);
    } else {
        print_result(opts->output, &layout);
    }
    return EXIT_SUCCESS;
}
