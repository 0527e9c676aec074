/* Any bytes as a glTF or a GLB: an error, or a model whose vertices are finite and whose indices name them. What
 * follows a text's first zero is every file that it names. */
#include "fuzz/fuzz.h"

#include "wayberm/assets.h"

#include <math.h>
#include <string.h>

/* These take the place of assimp's own, which is not what is tried here, and is no match for a fuzzer. */
const void *aiImportFileEx(const char *path, unsigned steps, void *files);
const void *aiImportFileFromMemory(const char *bytes, unsigned size, unsigned steps, const char *hint);

const void *aiImportFileEx(const char *path, unsigned steps, void *files) {
    (void)path, (void)steps, (void)files;
    return NULL;
}

const void *aiImportFileFromMemory(const char *bytes, unsigned size, unsigned steps, const char *hint) {
    (void)bytes, (void)size, (void)steps, (void)hint;
    return NULL;
}

typedef struct fuzzed_files {
    wbm_context *context;
    fuzz_input *input, whole;
    size_t text_size;
    bool opened_model;
} fuzzed_files;

static wbm_status open_part(void *user, const char *path, wbm_stream *stream, wbm_error *error) {
    fuzzed_files *files = user;
    const size_t rest = files->text_size + (files->text_size < files->whole.size);
    *files->input = files->opened_model ? (fuzz_input){files->whole.bytes + rest, files->whole.size - rest}
                                        : (fuzz_input){files->whole.bytes, files->text_size};
    files->opened_model = true;
    return wbm_context_open_file(files->context, path, stream, error);
}

void fuzz_run(wbm_context *context, fuzz_input *input) {
    const bool is_glb = input->size >= 4 && memcmp(input->bytes, "glTF", 4) == 0;
    const uint8_t *zero = is_glb || !input->size ? NULL : memchr(input->bytes, 0, input->size);
    fuzzed_files files = {context, input, *input, zero ? (size_t)(zero - input->bytes) : input->size};
    wbm_model model;
    wbm_error error = {0};
    if (!fuzz_succeeded(wbm_model_load(context, "a.gltf", &(wbm_file_reader){open_part, &files}, NULL, &model, &error),
                        &error))
        return;
    wbm_registry *registry = wbm_context_registry(context);
    const wbm_mesh_data *mesh = wbm_mesh_get(registry, wbm_model_get(registry, model)->mesh);
    for (size_t i = 0; i < mesh->index_count; i++) fuzz_require(mesh->indices[i] < mesh->vertex_count);
    for (const wbm_vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
        for (int k = 0; k < 3; k++)
            fuzz_require(isfinite(vertex->position[k]) && isfinite(vertex->normal[k]) && isfinite(vertex->tangent[k]));
    }
    wbm_resource_release(registry, model.id);
}
