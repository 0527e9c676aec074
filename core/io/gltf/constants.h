/* The numbers that glTF takes from OpenGL. */
#pragma once

enum {
    WBM_GLTF_BYTE = 5120,
    WBM_GLTF_UNSIGNED_BYTE = 5121,
    WBM_GLTF_SHORT = 5122,
    WBM_GLTF_UNSIGNED_SHORT = 5123,
    WBM_GLTF_UNSIGNED_INT = 5125,
    WBM_GLTF_FLOAT = 5126,
};

enum { WBM_GLTF_ARRAY_BUFFER = 34962, WBM_GLTF_ELEMENT_ARRAY_BUFFER = 34963 };
enum { WBM_GLTF_REPEAT = 10497, WBM_GLTF_CLAMP_TO_EDGE = 33071, WBM_GLTF_MIRRORED_REPEAT = 33648 };
enum { WBM_GLTF_TRIANGLES = 4, WBM_GLTF_TRIANGLE_STRIP = 5, WBM_GLTF_TRIANGLE_FAN = 6 };
enum { WBM_GLB_HEADER_BYTES = 12, WBM_GLB_CHUNK_HEADER_BYTES = 8 };

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "glTF is little-endian, and its buffers are read and written as they lie in memory"
#endif
