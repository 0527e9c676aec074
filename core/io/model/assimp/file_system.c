/* Runs assimp with the context's reader as its file system. These calls come from C++, so none may leave by a jump. */
#include "io/model/assimp/assimp.h"

#ifdef WBM_HAVE_ASSIMP

#include "io/model/assimp/mtl.h"
#include "wayberm/utf8.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdio.h>
#include <string.h>

typedef struct file_system {
    struct aiFileIO io;
    wbm_model_import *import;
    wbm_error failure; /* The first, and so the one that names what the model asked for. */
    bool opened_companion;
} file_system;

typedef struct open_file {
    struct aiFile handle;
    wbm_file file;
    size_t at;
} open_file;

static size_t read_items(struct aiFile *handle, char *buffer, size_t size, size_t count) {
    open_file *open = (open_file *)handle;
    const size_t left = size ? (open->file.size - open->at) / size : 0;
    if (count > left) count = left;
    if (count) memcpy(buffer, open->file.bytes + open->at, size * count);
    open->at += size * count;
    return count;
}

static size_t tell(struct aiFile *handle) { return ((open_file *)handle)->at; }
static size_t size_of(struct aiFile *handle) { return ((open_file *)handle)->file.size; }

static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    open_file *open = (open_file *)handle;
    const size_t at = offset + (origin == aiOrigin_CUR ? open->at : origin == aiOrigin_END ? open->file.size : 0);
    if (at > open->file.size) return aiReturn_FAILURE;
    open->at = at;
    return aiReturn_SUCCESS;
}

/* A renamed OBJ still names its old material file, so one with its own name stands in; or else an empty one. */
static wbm_status read_materials(wbm_model_import *import, const char *reference, wbm_file *file, wbm_error *error) {
    const wbm_status status = wbm_model_read_companion(import, reference, file, error);
    if (status != WBM_ERROR_FILE && status != WBM_ERROR_DENIED) return status;
    const char *model = wbm_path_name(import->path);
    char namesake[WBM_MAX_PATH];
    snprintf(namesake, sizeof namesake, "%.*smtl", (int)(strlen(model) - strlen("obj")), model);
    const wbm_status second = wbm_model_read_companion(import, namesake, file, NULL);
    if (second == WBM_ERROR_MEMORY) return wbm_fail_memory(error);
    if (second == WBM_OK) {
        wbm_model_warn(import, "there is no \"%s\", so \"%s\" is read in its place", reference, namesake);
        return WBM_OK;
    }
    if (status == WBM_ERROR_DENIED) return status;
    wbm_model_warn(import, "its materials are left plain: %s", error->message);
    *file = (wbm_file){wbm_alloc_zeroed(wbm_context_allocator(import->context), 1, 1)};
    return file->bytes ? WBM_OK : wbm_fail_memory(error);
}

static wbm_status read_companion(wbm_model_import *import, const char *asked, wbm_file *file, wbm_error *error) {
    /* assimp puts the model's folder before a reference, and leaves the reference as the file spells it. */
    const size_t folder = (size_t)(wbm_path_name(import->path) - import->path);
    char reference[WBM_MAX_PATH];
    snprintf(reference, sizeof reference, "%s", strncmp(asked, import->path, folder) == 0 ? asked + folder : asked);
    wbm_model_tidy_reference(import, reference);
    if (import->format != WBM_MODEL_OBJ) return wbm_model_read_companion(import, reference, file, error);
    WBM_TRY(read_materials(import, reference, file, error));
    WBM_TRY(wbm_utf8_decode(wbm_context_allocator(import->context), file, error));
    wbm_mtl_mark_options(file->bytes);
    return WBM_OK;
}

static void close_file(struct aiFileIO *io, struct aiFile *handle) {
    const wbm_model_import *import = ((file_system *)io)->import;
    wbm_file *file = &((open_file *)handle)->file;
    if (file->bytes != import->file.bytes) wbm_context_free_file(import->context, file);
    wbm_free(wbm_context_allocator(import->context), handle);
}

static struct aiFile *open_path(struct aiFileIO *io, const char *asked, const char *mode) {
    (void)mode;
    file_system *system = (file_system *)io;
    const wbm_model_import *import = system->import;
    open_file *open = WBM_NEW(wbm_context_allocator(import->context), open_file);
    if (!open) {
        (void)wbm_fail_memory(&system->failure);
        return NULL;
    }
    open->handle = (struct aiFile){.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
    if (strcmp(asked, import->path) == 0) {
        open->file = import->file;
        return &open->handle;
    }
    wbm_error error = {0};
    const wbm_status status = read_companion(system->import, asked, &open->file, &error);
    system->opened_companion |= status == WBM_OK;
    if (status == WBM_OK) return &open->handle;
    if (status == WBM_ERROR_MEMORY || system->failure.status == WBM_OK) system->failure = error;
    close_file(io, &open->handle);
    return NULL;
}

wbm_status wbm_assimp_parse(wbm_model_import *import, wbm_error *error) {
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_JoinIdenticalVertices |
                           aiProcess_TransformUVCoords | aiProcess_FlipUVs | aiProcess_GlobalScale;
    file_system system = {.io = {.OpenProc = open_path, .CloseProc = close_file}, .import = import};
    wbm_status status = WBM_OK;
    import->scene = aiImportFileEx(import->path, steps, &system.io);
    if (!import->scene) {
        status = wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is broken: %.400s", import->path, aiGetErrorString());
    }

    /* assimp tries several spellings of a companion's name, and carries on without one that it may not read. */
    const wbm_error *failure = &system.failure;
    if (failure->status == WBM_ERROR_MEMORY) return wbm_fail_memory(error);
    if (failure->status == WBM_OK || (import->scene && system.opened_companion)) return status;
    return wbm_fail(error, failure->status, "", "\"%s\": %s", import->path, failure->message);
}

#endif
