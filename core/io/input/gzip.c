/* gzip, through zlib. libarchive reads it too, but never checks its checksum. */
#include "io/input/unpack.h"

#include "base/memory.h"

#include <zlib.h>

enum { GZIP_WRAPPER = 16, GZIP_FIRST_BYTE = 0x1f, MAX_READ = 1 << 30 };

typedef struct gzip_stream {
    z_stream z;
    const wbm_stream *source;
    bool is_between_members, has_ended;
    unsigned char chunk[WBM_UNPACK_CHUNK];
} gzip_stream;

static void *allocate(void *allocator, uInt count, uInt size) { return wbm_alloc(allocator, count, size); }
static void release(void *allocator, void *memory) { wbm_free(allocator, memory); }

static wbm_status inflate_some(gzip_stream *gzip, wbm_error *error) {
    z_stream *z = &gzip->z;
    if (!z->avail_in) {
        size_t size = sizeof gzip->chunk;
        WBM_TRY(gzip->source->read(gzip->source->handle, gzip->chunk, &size, error));
        z->next_in = gzip->chunk;
        z->avail_in = (uInt)size;
    }
    /* Files that were joined are one file. Anything else after a member is padding. */
    if (gzip->is_between_members) {
        gzip->has_ended = !z->avail_in || *z->next_in != GZIP_FIRST_BYTE;
        if (gzip->has_ended) return WBM_OK;
        inflateReset(z);
    }
    const int result = inflate(z, Z_NO_FLUSH);
    gzip->is_between_members = result == Z_STREAM_END;
    if (result == Z_OK || result == Z_STREAM_END) return WBM_OK;
    if (result == Z_MEM_ERROR) return wbm_fail_memory(error);
    if (result == Z_BUF_ERROR)
        return wbm_fail(error, WBM_ERROR_FORMAT, "", "its gzip data ends too soon; was its download cut short?");
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "its gzip data is damaged: %s",
                    z->msg ? z->msg : "no reason is given");
}

static wbm_status read_gzip(void *handle, void *buffer, size_t *size, wbm_error *error) {
    gzip_stream *gzip = handle;
    const uInt wanted = *size < MAX_READ ? (uInt)*size : MAX_READ;
    gzip->z.next_out = buffer;
    gzip->z.avail_out = wanted;
    while (gzip->z.avail_out && !gzip->has_ended) WBM_TRY(inflate_some(gzip, error));
    *size = wanted - gzip->z.avail_out;
    return WBM_OK;
}

static wbm_status read_members(wbm_unpacking *work, const wbm_input_file *input, gzip_stream *gzip, wbm_error *error) {
    const wbm_input_file unpacked = {work->path, .stream = {read_gzip, NULL, gzip}};
    WBM_TRY(wbm_unpack(work, input->name, unpacked.stream, error));
    /* A tar archive ends a little before its stream does, and the checksum lies at the very end. */
    char padding[WBM_UNPACK_CHUNK];
    size_t size = sizeof padding;
    return wbm_input_fill(&unpacked, padding, &size, error);
}

wbm_status wbm_unpack_gzip(wbm_unpacking *work, const wbm_input_file *input, wbm_error *error) {
    const wbm_allocator *allocator = wbm_context_allocator(work->context);
    gzip_stream *gzip = WBM_NEW(allocator, gzip_stream);
    if (!gzip) return wbm_fail_memory(error);
    gzip->z = (z_stream){.zalloc = allocate, .zfree = release, .opaque = (void *)allocator};
    gzip->source = &input->stream;
    const bool is_open = inflateInit2(&gzip->z, MAX_WBITS + GZIP_WRAPPER) == Z_OK;
    const wbm_status status = is_open ? read_members(work, input, gzip, error) : wbm_fail_memory(error);
    if (is_open) inflateEnd(&gzip->z);
    wbm_free(allocator, gzip);
    return status;
}
