/* Models from files: chooses the reader, and makes one model of what that gives. */
#include "io/gltf/read/read.h"
#include "io/model/assimp/assimp.h"
#include "io/model/import.h"
#include "registry/context.h"
#include "wayberm/utf8.h"

#include <jansson.h>
#include <string.h>
#include <strings.h>

typedef struct model_job {
    wbm_model_import import;
    const wbm_model_desc *extra;
} model_job;

static bool starts_with(wbm_file file, const char *magic) { return strncmp(file.bytes, magic, strlen(magic)) == 0; }

static wbm_status read_file(wbm_model_import *import, wbm_error *error) {
    WBM_TRY(wbm_context_read_file(import->context, import->path, WBM_MAX_ASSET_BYTES, &import->file, error));
    const bool is_binary = starts_with(import->file, "glTF") || starts_with(import->file, "Kaydara FBX Binary");
    if (!is_binary) WBM_TRY(wbm_utf8_decode(import->arena.allocator, &import->file, error));
    bool is_version_1 = false;
    if (import->format == WBM_MODEL_GLTF) WBM_TRY(wbm_gltf_read(import, &is_version_1, error));
    return import->format == WBM_MODEL_GLTF && !is_version_1 ? WBM_OK : wbm_assimp_read(import, error);
}

/* The extra parts and lights come first, so that an error in one of them has the index that the caller knows. */
static wbm_status gather(void *user, wbm_error *error) {
    model_job *job = user;
    wbm_model_import *import = &job->import;
    const wbm_model_desc *extra = job->extra;
    for (size_t i = 0; i < extra->part_count; i++) WBM_APPEND(&import->arena, &import->parts, extra->parts[i]);
    for (size_t i = 0; i < extra->light_count; i++) WBM_APPEND(&import->arena, &import->lights, extra->lights[i]);
    WBM_TRY(read_file(import, error));
    if (import->placements.count || import->lights.count > extra->light_count) return wbm_model_flatten(import, error);
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" has no triangles", import->path);
}

static wbm_status create_model(const model_job *job, wbm_model *model, wbm_error *error) {
    const wbm_model_import *import = &job->import;
    wbm_model_desc desc = *job->extra;
    if (!desc.name) desc.name = wbm_path_name(import->path);
    desc.parts = import->parts.items;
    desc.part_count = import->parts.count;
    desc.lights = import->lights.items;
    desc.light_count = import->lights.count;
    wbm_error cause = {0};
    const wbm_status status = wbm_model_create(wbm_context_registry(import->context), &desc, model, &cause);
    return status == WBM_OK ? WBM_OK : wbm_fail(error, status, cause.path, "\"%s\": %s", import->path, cause.message);
}

/* The parts need none of this, so it goes before the model takes its own memory. */
static void free_sources(wbm_model_import *import) {
    for (size_t i = 0; i < import->files.count; i++) wbm_context_free_file(import->context, &import->files.items[i]);
    wbm_context_free_file(import->context, &import->file);
    wbm_map_free(&import->textures, import->arena.allocator);
    wbm_map_free(&import->tinted_materials, import->arena.allocator);
    json_decref(import->json);
    wbm_assimp_release(import);
}

/* assimp knows dozens of formats more, whose readers trust their input far too much. */
static wbm_status find_format(const char *path, wbm_model_format *format, wbm_error *error) {
    static const struct {
        const char *ending;
        wbm_model_format format;
    } known[] = {{".gltf", WBM_MODEL_GLTF}, {".glb", WBM_MODEL_GLTF}, {".obj", WBM_MODEL_OBJ}, {".fbx", WBM_MODEL_FBX}};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < WBM_COUNT_OF(known); i++) {
        *format = known[i].format;
        if (strcasecmp(ending, known[i].ending) == 0) return WBM_OK;
    }
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is not a .gltf, .glb, .obj or .fbx file", path);
}

wbm_status wbm_model_load(wbm_context *context, const char *path, const wbm_file_reader *reader,
                          const wbm_model_desc *extra, wbm_model *model, wbm_error *error) {
    static const wbm_model_desc nothing;
    /* All that an import needs of a context, with the caller's reader. */
    wbm_context reading = {.allocator = context->allocator,
                           .log = context->log,
                           .reader = reader ? *reader : context->reader,
                           .registry = context->registry};
    model_job job = {{.context = &reading, .path = path, .arena.allocator = context->allocator},
                     extra ? extra : &nothing};
    wbm_model_import *import = &job.import;
    WBM_TRY(wbm_check_list(job.extra->parts, job.extra->part_count, WBM_MAX_MODEL_PARTS, "parts", error));
    WBM_TRY(wbm_check_list(job.extra->lights, job.extra->light_count, WBM_MAX_MODEL_LIGHTS, "lights", error));
    WBM_TRY(find_format(path, &import->format, error));
    wbm_status status = wbm_arena_run(&import->arena, gather, &job, error);
    free_sources(import);
    if (status == WBM_OK) status = create_model(&job, model, error);
    for (size_t i = 0; i < import->resources.count; i++)
        wbm_resource_release(context->registry, import->resources.items[i]);
    wbm_arena_free(&import->arena);
    return status;
}
