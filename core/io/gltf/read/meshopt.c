/* EXT_meshopt_compression, which `gltfpack -c` writes. meshoptimizer's decoders check the data, but trust their
 * arguments, so those are held to the extension's rules first. */
#include "io/gltf/read/reader.h"

#include <meshoptimizer.h>

enum { ATTRIBUTES, TRIANGLES, INDICES };
enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL };
enum { MAX_STRIDE = 256 };

static bool is_allowed(size_t mode, size_t filter, size_t count, size_t stride) {
    if (mode != ATTRIBUTES)
        return filter == NO_FILTER && (stride == 2 || stride == 4) && (mode == INDICES || count % 3 == 0);
    if (filter == OCTAHEDRAL) return stride == 4 || stride == 8;
    if (filter == QUATERNION) return stride == 8;
    return stride > 0 && stride % 4 == 0 && stride <= MAX_STRIDE;
}

wbm_gltf_bytes wbm_gltf_decode_meshopt(wbm_gltf_reader *reader, const json_t *extension, wbm_gltf_bytes compressed) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    const size_t mode = wbm_gltf_get_word(reader, wbm_gltf_with(reader, extension, "mode"), "mode", modes);
    const size_t filter = wbm_gltf_get_word(reader, extension, "filter", filters);
    const size_t count = wbm_gltf_need_size(reader, extension, "count"),
                 stride = wbm_gltf_need_size(reader, extension, "byteStride");
    if (!is_allowed(mode, filter, count, stride)) {
        wbm_gltf_fail(reader, extension, NULL, "cannot have %zu elements of %zu bytes as %s with the filter %s", count,
                      stride, modes[mode], filters[filter]);
    }
    uint8_t *bytes = wbm_gltf_unpack(reader, count, stride);
    int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    if (decoders[mode](bytes, count, stride, compressed.data, compressed.size) != 0) {
        wbm_gltf_fail(reader, extension, NULL, "names bytes that do not decode to %zu elements", count);
    }
    if (filter == OCTAHEDRAL) meshopt_decodeFilterOct(bytes, count, stride);
    if (filter == QUATERNION) meshopt_decodeFilterQuat(bytes, count, stride);
    if (filter == EXPONENTIAL) meshopt_decodeFilterExp(bytes, count, stride);
    return (wbm_gltf_bytes){bytes, count * stride};
}
