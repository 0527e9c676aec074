/* Peels the layers of compression off a stream.
 *
 * A layer is known by its first bytes and not by its name, since browsers unpack a download and keep its ".gz". Each
 * unpacker is a stream over the one before it, so nothing is ever held whole. Every layer counts its bytes against the
 * limit, which stops a small file that unpacks without end. */
#include "io/input/unpack.h"

#include "base/containers/array.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LAYERS = 4 };

static const struct {
    const char *ending, *magic;
    size_t at;
    const char *is, *tool;
} packings[] = {
    [WBM_PACKED_GZIP] = {".gz", "\x1f\x8b\x08", 0, "compressed with gzip", "gunzip"},
    [WBM_PACKED_BZIP2] = {".bz2", "BZh", 0, "compressed with bzip2", "bunzip2"},
    [WBM_PACKED_XZ] = {".xz", "\3757zXZ", 0, "compressed with xz", "unxz"},
    [WBM_PACKED_ZSTANDARD] = {".zst", "\x28\xb5\x2f\xfd", 0, "compressed with Zstandard", "unzstd"},
    [WBM_PACKED_ZIP] = {".zip", "PK\3\4", 0, "a zip archive", "unzip"},
    [WBM_PACKED_TAR] = {".tar", "ustar", 257, "a tar archive", "tar xf"},
};

typedef struct layer {
    const wbm_input_kind *kind;
    wbm_stream source;
    char head[WBM_INPUT_HEAD_BYTES + 1];
    size_t head_size;
    uint64_t given;
} layer;

static bool has_ending_at(const char *name, size_t length, const char *ending) {
    const size_t size = strlen(ending);
    if (length < size) return false;
    for (size_t i = 0; i < size; i++) {
        const char c = name[length - size + i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != ending[i]) return false;
    }
    return true;
}

bool wbm_has_ending(const char *name, const char *ending) { return has_ending_at(name, strlen(name), ending); }

static bool has_any_ending(const char *name, size_t length, const char *const *endings) {
    while (*endings && !has_ending_at(name, length, *endings)) endings++;
    return *endings != NULL;
}

/* The length of a name without one ending that says how it is packed. */
static size_t unpacked_length(const char *name) {
    for (size_t i = 0; i < WBM_COUNT_OF(packings); i++) {
        if (wbm_has_ending(name, packings[i].ending)) return strlen(name) - strlen(packings[i].ending);
    }
    return strlen(name);
}

bool wbm_is_wanted(const wbm_input_kind *kind, const char *name) {
    return has_any_ending(name, unpacked_length(name), kind->endings);
}

static wbm_status read_layer(void *handle, void *buffer, size_t *size, wbm_error *error) {
    layer *from = handle;
    if (from->given < from->head_size) {
        if (*size > from->head_size - from->given) *size = from->head_size - (size_t)from->given;
        memcpy(buffer, from->head + from->given, *size);
    } else if (from->head_size < WBM_INPUT_HEAD_BYTES) {
        *size = 0;
    } else {
        WBM_TRY(from->source.read(from->source.handle, buffer, size, error));
    }
    from->given += *size;
    if (from->given <= from->kind->limit) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "", "it unpacks to more than the limit of %llu bytes%s",
                    (unsigned long long)from->kind->limit, from->kind->advice ? from->kind->advice : "");
}

wbm_status wbm_input_fill(const wbm_input_file *input, void *buffer, size_t *size, wbm_error *error) {
    const size_t wanted = *size;
    *size = 0;
    for (size_t got = 1; got && *size < wanted; *size += got) {
        wbm_error cause = {0};
        got = wanted - *size;
        const wbm_status status = input->stream.read(input->stream.handle, (char *)buffer + *size, &got, &cause);
        if (status != WBM_OK) return wbm_fail(error, status, "", "\"%s\": %s", input->path, cause.message);
    }
    return WBM_OK;
}

wbm_status wbm_input_read_all(wbm_context *context, const wbm_input_file *input, wbm_file *file, wbm_error *error) {
    WBM_ARRAY(char) all = {0};
    *file = (wbm_file){0};
    /* One byte more than the file has shows where it ends, and holds the zero. */
    for (size_t more = input->stream.size ? (size_t)input->stream.size + 1 : WBM_UNPACK_CHUNK;; more = 1) {
        if (!WBM_RESERVE(wbm_context_allocator(context), &all, more)) return wbm_fail_memory(error);
        file->bytes = all.items;
        size_t size = all.capacity - all.count;
        WBM_TRY(wbm_input_fill(input, all.items + all.count, &size, error));
        file->size = all.count += size;
        if (all.count < all.capacity) break;
    }
    file->bytes[file->size] = '\0';
    return WBM_OK;
}

static wbm_status peel(wbm_unpacking *work, const wbm_input_file *input, wbm_packing packing, wbm_error *error) {
    if (work->depth > MAX_LAYERS) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "\"%s\" is packed more than the limit of %d times over", work->path,
                        MAX_LAYERS);
    }
    if (packing == WBM_PACKED_GZIP) return wbm_unpack_gzip(work, input, error);
#ifdef WBM_HAVE_LIBARCHIVE
    return wbm_unpack_archive(work, input, packing, error);
#else
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is %s, and this build lacks libarchive; unpack it with `%s`",
                    work->path, packings[packing].is, packings[packing].tool);
#endif
}

static wbm_status read_or_peel(wbm_unpacking *work, const wbm_input_file *input, bool may_be_packed, wbm_error *error) {
    for (size_t i = 0; may_be_packed && i < WBM_COUNT_OF(packings); i++) {
        const size_t at = packings[i].at, length = strlen(packings[i].magic);
        if (input->head_size >= at + length && memcmp(input->head + at, packings[i].magic, length) == 0)
            return peel(work, input, (wbm_packing)i, error);
    }
    return work->read(work->user, input, error);
}

wbm_status wbm_unpack(wbm_unpacking *work, const char *name, wbm_stream stream, wbm_error *error) {
    const wbm_input_kind *kind = work->kind;
    if (stream.size > kind->limit) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "\"%s\" has %llu bytes%s, past the limit of %llu%s", work->path,
                        (unsigned long long)stream.size, work->depth ? " once unpacked" : "",
                        (unsigned long long)kind->limit, kind->advice ? kind->advice : "");
    }
    char inner[WBM_MAX_PATH];
    snprintf(inner, sizeof inner, "%.*s", (int)unpacked_length(name), name);
    layer opened = {kind, stream, .head_size = WBM_INPUT_HEAD_BYTES};
    WBM_TRY(wbm_input_fill(&(wbm_input_file){work->path, .stream = stream}, opened.head, &opened.head_size, error));
    const wbm_input_file input = {
        work->path, inner, opened.head, opened.head_size, {read_layer, NULL, &opened, stream.size}};
    const bool is_plain = kind->trusts_endings && has_any_ending(name, strlen(name), kind->endings);
    work->depth++;
    const wbm_status status = read_or_peel(work, &input, !is_plain, error);
    work->depth--;
    return status;
}

wbm_status wbm_read_input(wbm_context *context, const char *path, const wbm_input_kind *kind, wbm_input_reader *read,
                          void *user, wbm_error *error) {
    wbm_stream stream;
    WBM_TRY(wbm_context_open_file(context, path, &stream, error));
    const wbm_status status = wbm_unpack(&(wbm_unpacking){context, path, kind, read, user}, path, stream, error);
    stream.close(stream.handle);
    return status;
}
