/* Runs assimp with the context's reader as its file system. */
#include "io/model/import.h"

#ifdef WBM_HAVE_ASSIMP

#include "base/error.h"
#include "base/output.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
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

/* assimp puts the model's folder before a reference, and leaves the reference as the file spells it. */
static void find_path(const wbm_model_import *import, const char *asked, char path[WBM_MAX_PATH]) {
    const char *slash = strrchr(import->path, '/');
    const size_t folder = slash ? (size_t)(slash - import->path) : 0;
    snprintf(path, WBM_MAX_PATH, "%s", asked);
    if (strcmp(path, import->path) != 0 && strncmp(path, import->path, folder) == 0) {
        wbm_model_tidy_reference(import, path + folder);
    }
}

static struct aiFile *open_path(struct aiFileIO *io, const char *asked, const char *mode) {
    (void)mode;
    file_system *system = (file_system *)io;
    char path[WBM_MAX_PATH];
    find_path(system->import, asked, path);
    wbm_context *context = system->import->context;
    wbm_error error = {0};
    open_file *open = WBM_NEW(wbm_context_allocator(context), open_file);
    const wbm_status status =
        open ? wbm_context_read_file(context, path, WBM_MAX_ASSET_BYTES, &open->file, &error) : wbm_fail_memory(&error);
    if (status != WBM_OK) {
        if (system->failure.status == WBM_OK || status == WBM_ERROR_MEMORY) system->failure = error;
        wbm_free(wbm_context_allocator(context), open);
        return NULL;
    }
    if (strcmp(path, system->import->path) != 0) system->opened_companion = true;
    /* Windows editors begin text with a byte order mark, which would hide an OBJ's first statement. */
    if (system->import->format == WBM_MODEL_OBJ && strncmp(open->file.bytes, "\xef\xbb\xbf", 3) == 0) {
        open->file.size -= 3;
        memmove(open->file.bytes, open->file.bytes + 3, open->file.size + 1);
    }
    open->handle = (struct aiFile){.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
    return &open->handle;
}

static void close_file(struct aiFileIO *io, struct aiFile *handle) {
    wbm_context *context = ((file_system *)io)->import->context;
    wbm_context_free_file(context, &((open_file *)handle)->file);
    wbm_free(wbm_context_allocator(context), handle);
}

wbm_status wbm_model_parse(wbm_model_import *import, wbm_error *error) {
    wbm_stream stream;
    WBM_TRY(wbm_context_open_file(import->context, import->path, &stream, error));
    unsigned char mark[2] = {0};
    const wbm_status read = stream.read(stream.handle, mark, &(size_t){sizeof mark}, error);
    stream.close(stream.handle);
    WBM_TRY(read);
    if (mark[0] >= 0xfe && mark[1] >= 0xfe) {
        return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is saved as UTF-16; save it as UTF-8", import->path);
    }

    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_JoinIdenticalVertices |
                           aiProcess_TransformUVCoords | aiProcess_FlipUVs | aiProcess_GlobalScale;
    file_system system = {.io = {.OpenProc = open_path, .CloseProc = close_file}, .import = import};
    wbm_status status = WBM_OK;
    import->scene = aiImportFileEx(import->path, steps, &system.io);
    if (!import->scene) {
        status = wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is broken: %.400s", import->path, aiGetErrorString());
    }

    /* assimp tries several spellings of a companion's name, and carries on without an OBJ's materials. */
    const wbm_error *failure = &system.failure;
    if (failure->status == WBM_ERROR_MEMORY) return wbm_fail_memory(error);
    if (failure->status == WBM_OK || (import->scene && system.opened_companion)) return status;
    return wbm_fail(error, failure->status, "", "\"%s\": %s", import->path, failure->message);
}

#endif
