/* bzip2, xz, Zstandard, zip and tar, through libarchive. An archive is read from front to back, with no seeking. */
#include "io/input/unpack.h"

#ifdef WBM_HAVE_LIBARCHIVE

#include "base/memory.h"
#include "base/system.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { LISTED_BYTES = 300 };

typedef struct archive_stream {
    struct archive *archive;
    const wbm_stream *source;
    wbm_error cause; /* The source's own failure, which libarchive cannot carry. */
    char chunk[WBM_UNPACK_CHUNK];
} archive_stream;

static la_ssize_t read_source(struct archive *archive, void *user, const void **bytes) {
    (void)archive;
    archive_stream *from = user;
    size_t size = sizeof from->chunk;
    *bytes = from->chunk;
    from->cause.status = from->source->read(from->source->handle, from->chunk, &size, &from->cause);
    return from->cause.status == WBM_OK ? (la_ssize_t)size : ARCHIVE_FATAL;
}

/* `path` is NULL for an error that names no file. */
static wbm_status fail(const archive_stream *from, const char *path, wbm_error *error) {
    const char *reason = archive_error_string(from->archive);
    if (!reason) reason = "its header is damaged";
    char named[WBM_MAX_PATH] = "";
    if (path) snprintf(named, sizeof named, "\"%s\": ", path);
    if (from->cause.status != WBM_OK)
        return wbm_fail(error, from->cause.status, "", "%s%s", named, from->cause.message);
    if (archive_errno(from->archive) == ENOMEM) return wbm_fail_memory(error);
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "%sit cannot be unpacked (%.*s); was its download cut short?", named,
                    (int)strcspn(reason, "\n"), reason);
}

static wbm_status read_entry(void *handle, void *buffer, size_t *size, wbm_error *error) {
    const archive_stream *from = handle;
    const la_ssize_t got = archive_read_data(from->archive, buffer, *size);
    if (got < 0) return fail(from, NULL, error);
    *size = (size_t)got;
    return WBM_OK;
}

/* Where libarchive lacks a filter it offers to run a program, and says so with a warning. That is never taken up. */
static bool support(struct archive *archive, wbm_packing packing) {
    if (packing == WBM_PACKED_ZIP) return archive_read_support_format_zip_streamable(archive) == ARCHIVE_OK;
    if (packing == WBM_PACKED_TAR) return archive_read_support_format_tar(archive) == ARCHIVE_OK;
    const int result = packing == WBM_PACKED_BZIP2 ? archive_read_support_filter_bzip2(archive)
                       : packing == WBM_PACKED_XZ  ? archive_read_support_filter_xz(archive)
                                                   : archive_read_support_filter_zstd(archive);
    return result == ARCHIVE_OK && archive_read_support_format_raw(archive) == ARCHIVE_OK;
}

/* libarchive drops a name that the thread's locale cannot spell. */
static int read_header(struct archive *archive, struct archive_entry **entry) {
    void *hosts = wbm_locale_enter(WBM_LOCALE_UTF8);
    const int result = archive_read_next_header(archive, entry);
    wbm_locale_leave(hosts);
    return result;
}

/* NULL for a folder, and for the "._" files in which macOS keeps its notes. */
static const char *name_of(struct archive_entry *entry, const char *unknown) {
    const char *name = archive_entry_pathname(entry);
    /* zip calls what it reads from a pipe "-". */
    if (!name || strcmp(name, "-") == 0) name = unknown;
    return archive_entry_filetype(entry) == AE_IFDIR || strncmp(wbm_path_name(name), "._", 2) == 0 ? NULL : name;
}

static void list_name(char listed[LISTED_BYTES], const char *name) {
    const size_t used = strlen(listed);
    snprintf(listed + used, LISTED_BYTES - used, "%s\"%s\"", used ? ", " : "", name);
}

static wbm_status read_entries(wbm_unpacking *work, const wbm_input_file *input, archive_stream *from,
                               wbm_error *error) {
    const wbm_input_kind *kind = work->kind;
    char taken[LISTED_BYTES] = "", others[LISTED_BYTES] = "";
    bool all_are_tiles = true;
    for (struct archive_entry *entry = NULL;;) {
        const int result = read_header(from->archive, &entry);
        if (result == ARCHIVE_EOF) break;
        if (result < ARCHIVE_WARN || result == ARCHIVE_RETRY) return fail(from, work->path, error);
        const char *name = name_of(entry, input->name);
        if (!name) continue;
        if (!wbm_is_wanted(kind, name)) {
            list_name(others, name);
            continue;
        }
        const bool is_first = !taken[0];
        list_name(taken, name);
        all_are_tiles &= kind->tile_ending && wbm_has_ending(name, kind->tile_ending);
        if (!is_first && !all_are_tiles) {
            return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" holds more than one %s: %s; unpack the one to use",
                            work->path, kind->noun, taken);
        }
        if (archive_entry_is_encrypted(entry))
            return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" needs a password; unpack it first", work->path);
        const la_int64_t size = archive_entry_size(entry);
        WBM_TRY(wbm_unpack(work, name, (wbm_stream){read_entry, NULL, from, size > 0 ? (uint64_t)size : 0}, error));
    }
    if (taken[0]) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" holds no %s%s%s", work->path, kind->noun,
                    others[0] ? ", only " : "", others);
}

static wbm_status read_archive(wbm_unpacking *work, const wbm_input_file *input, wbm_packing packing,
                               archive_stream *from, wbm_error *error) {
    if (!support(from->archive, packing) ||
        archive_read_open(from->archive, from, NULL, read_source, NULL) != ARCHIVE_OK)
        return fail(from, work->path, error);
    if (packing == WBM_PACKED_ZIP || packing == WBM_PACKED_TAR) return read_entries(work, input, from, error);
    struct archive_entry *entry = NULL;
    /* With no filter that knows the data, libarchive would pass it on as it is. */
    if (archive_filter_code(from->archive, 0) == ARCHIVE_FILTER_NONE ||
        archive_read_next_header(from->archive, &entry) != ARCHIVE_OK)
        return fail(from, work->path, error);
    return wbm_unpack(work, input->name, (wbm_stream){read_entry, NULL, from}, error);
}

wbm_status wbm_unpack_archive(wbm_unpacking *work, const wbm_input_file *input, wbm_packing packing, wbm_error *error) {
    const wbm_allocator *allocator = wbm_context_allocator(work->context);
    archive_stream *from = WBM_NEW(allocator, archive_stream);
    if (!from) return wbm_fail_memory(error);
    from->source = &input->stream;
    from->archive = archive_read_new();
    const wbm_status status = from->archive ? read_archive(work, input, packing, from, error) : wbm_fail_memory(error);
    archive_read_free(from->archive);
    wbm_free(allocator, from);
    return status;
}

#endif
