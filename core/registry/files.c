/* Files and folders, through a context's reader. */
#include "base/error.h"
#include "base/files/path.h"
#include "base/memory.h"
#include "registry/context.h"

/* Points `*path` at the form that the reader takes. One that knows no links needs to know no ".." either. */
static wbm_status prepare_path(const wbm_context *context, const char **path, char normal[WBM_MAX_PATH],
                               wbm_error *error) {
    if (context->reader.resolve || !context->reader.list) return WBM_OK;
    WBM_TRY(wbm_path_normalize(*path, normal, error));
    *path = normal;
    return WBM_OK;
}

bool wbm_context_reads_disk(const wbm_context *context) { return context->reader.open == wbm_disk_reader().open; }

wbm_status wbm_context_resolve_path(wbm_context *context, const char *path, char resolved[WBM_MAX_PATH],
                                    wbm_error *error) {
    const wbm_file_reader *reader = &context->reader;
    wbm_error ignored;
    if (reader->resolve) return reader->resolve(reader->user, path, resolved, error ? error : &ignored);
    return reader->list ? wbm_path_normalize(path, resolved, error) : wbm_disk_resolve(path, resolved, error);
}

wbm_status wbm_context_visit_folder(wbm_context *context, const char *path, wbm_folder_visitor *visit, void *user,
                                    wbm_error *error) {
    if (!context->reader.list) return wbm_disk_visit_folder(path, visit, user, error);
    char normal[WBM_MAX_PATH];
    wbm_error ignored;
    WBM_TRY(prepare_path(context, &path, normal, error));
    return context->reader.list(context->reader.user, path, visit, user, error ? error : &ignored);
}

static wbm_status stop_at_first(void *has_entry, const char *name, wbm_error *error) {
    (void)name;
    *(bool *)has_entry = true;
    return wbm_fail(error, WBM_ERROR_CANCELLED, "", "one entry is enough");
}

bool wbm_context_is_folder(wbm_context *context, const char *path) {
    if (!context->reader.list || context->reader.list == wbm_disk_reader().list) return wbm_disk_is_folder(path);
    bool has_entry = false;
    return wbm_context_visit_folder(context, path, stop_at_first, &has_entry, NULL) == WBM_OK || has_entry;
}

wbm_status wbm_context_open_file(wbm_context *context, const char *path, wbm_stream *stream, wbm_error *error) {
    char normal[WBM_MAX_PATH];
    wbm_error ignored;
    WBM_TRY(prepare_path(context, &path, normal, error));
    return context->reader.open(context->reader.user, path, stream, error ? error : &ignored);
}

static wbm_status read_whole(wbm_context *context, const char *path, const wbm_stream *stream, wbm_file *file,
                             wbm_error *error) {
    file->bytes = wbm_alloc(context->allocator, (size_t)stream->size + 1, 1);
    if (!file->bytes) return wbm_fail_memory(error);
    for (size_t size = 1; size > 0 && file->size < stream->size; file->size += size) {
        wbm_error cause = {0};
        size = (size_t)stream->size - file->size;
        const wbm_status status = stream->read(stream->handle, file->bytes + file->size, &size, &cause);
        if (status != WBM_OK) return wbm_fail(error, status, "", "\"%s\": %s", path, cause.message);
    }
    file->bytes[file->size] = '\0';
    return WBM_OK;
}

wbm_status wbm_context_read_file(wbm_context *context, const char *path, size_t limit, wbm_file *file,
                                 wbm_error *error) {
    wbm_stream stream;
    *file = (wbm_file){0};
    WBM_TRY(wbm_context_open_file(context, path, &stream, error));
    const wbm_status status = stream.size > limit
                                  ? wbm_fail(error, WBM_ERROR_LIMIT, "", "\"%s\" has %llu bytes, past the limit of %zu",
                                             path, (unsigned long long)stream.size, limit)
                                  : read_whole(context, path, &stream, file, error);
    stream.close(stream.handle);
    if (status != WBM_OK) wbm_context_free_file(context, file);
    return status;
}

void wbm_context_free_file(wbm_context *context, wbm_file *file) {
    wbm_free(context->allocator, file->bytes);
    *file = (wbm_file){0};
}
