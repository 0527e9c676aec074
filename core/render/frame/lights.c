/* Clustered forward shading: from the frame's lights, a list for each cell of a grid over the view frustum.
 *
 * The cells are tiles of the screen, cut into slices whose depth grows exponentially. A light is bounded by a sphere.
 * In each slice that the sphere reaches, its widest cross-section is projected at the slice's near and far depths, so
 * the block of cells that results never misses a lit pixel. A counting sort then packs all lists into one table. */
#include "render/frame/lights.h"

#include "base/assert.h"

#include <string.h>

/* These are in shaders/lights.glsl too. A slice is the exponent of a depth as a float and the two bits after it, so
 * there are four to each doubling. The first ends at 5 m, and the last has no end. */
enum { COLUMNS = 32, ROWS = 16, SLICES = 44, CLUSTERS = COLUMNS * ROWS * SLICES };
enum { SLICE_SHIFT = 21, FIRST_SLICE = 0x40800000 >> SLICE_SHIFT };
/* A spot that is wider than this cosine also lights its surroundings a little, as what bounces from its pool would. */
#define WIDE_SPOT 0.5f

/* Once the clusters' lists are this long, further lights only glow. */
#define MAX_ENTRIES ((size_t)1 << 22)
/* A light this many of its radii away covers so few cells that all its slices may as well have the same. */
#define FAR_RADII 12.0f
/* Metres. A float holds each multiple of this within the world's limits. */
#define CORNER_STEP 1024.0

/* Within 0.002 of sRGB's own curve, as in shaders/material.glsl. */
static float to_linear(float c) { return c * (c * (c * 0.305306f + 0.682171f) + 0.012523f); }

wbm_bounded_light wbm_bound_light(const wbm_light *light) {
    const float range = (float)light->range, candela = (float)light->intensity;
    const wbm_color color = light->color;
    wbm_bounded_light lamp = {
        .position = light->position,
        .packed = {.range = range,
                   .candela = {candela * to_linear(color.r), candela * to_linear(color.g),
                               candela * to_linear(color.b)},
                   .cone_edge = -2,
                   .cone_softness = 1},
        .radius = candela > 0 ? range : 0,
    };
    wbm_to_floats(light->direction, lamp.packed.direction);
    if (!(light->angle > 0)) return lamp;
    const float half = (float)wbm_radians(light->angle / 2), edge = cosf(half);
    lamp.packed.cone_edge = edge;
    lamp.packed.cone_softness = 1 / (float)wbm_max(cosf(half * (float)WBM_SPOT_CORE) - edge, 1e-6);
    if (edge < WIDE_SPOT) return lamp;
    /* The ball through the cone's tip and its rim. */
    lamp.ahead = lamp.radius /= 2 * edge;
    return lamp;
}

void wbm_lights_clear(wbm_lights *lights) {
    lights->list.count = lights->spans.count = lights->entries = 0;
    lights->far_firsts.count = lights->far_counts.count = lights->far_count = 0;
}

static int slice_at(float depth) {
    int32_t bits;
    memcpy(&bits, &depth, sizeof bits);
    const int slice = (bits >> SLICE_SHIFT) - FIRST_SLICE;
    return slice < 0 ? 0 : slice < SLICES ? slice : SLICES - 1;
}

static float end_of_slice(int slice) {
    const int32_t bits = (FIRST_SLICE + slice + 1) << SLICE_SHIFT;
    float depth;
    memcpy(&depth, &bits, sizeof depth);
    return depth;
}

/* The cells, of `count` across, that `middle` +- `radius` covers, where a metre is `near` to `far` of the view's
 * halves. */
static inline bool cover_cells(float middle, float radius, float near, float far, int count, uint8_t cells[2]) {
    const float low = middle - radius, high = middle + radius, half = 0.5f * (float)count;
    const float from = (low * (low < 0 ? near : far) + 1) * half, to = (high * (high > 0 ? near : far) + 1) * half;
    if (!(to >= 0 && from < (float)count)) return false;
    cells[0] = (uint8_t)(from > 0 ? from : 0);
    cells[1] = (uint8_t)(to < (float)count ? to : (float)count - 1);
    return true;
}

static void add_spans(wbm_gpu *gpu, wbm_lights *lights, const wbm_viewpoint *view, const vec3 centre, float radius) {
    const float depth = centre[2], end = depth + radius;
    if (radius < depth * view->pixel || depth - radius > view->lit_range || lights->entries > MAX_ENTRIES) return;
    float near = depth - radius > WBM_NEAR_PLANE ? depth - radius : WBM_NEAR_PLANE;
    for (int slice = slice_at(near), last = slice_at(end); slice <= last; slice++) {
        const int until = depth > FAR_RADII * radius ? last : slice;
        const float far = until == last ? end : end_of_slice(slice);
        const float off = depth < near ? near - depth : depth > far ? depth - far : 0;
        const float across = sqrtf(fabsf(radius * radius - off * off));
        wbm_light_span span = {(uint32_t)lights->list.count - 1, .z = {(uint8_t)slice, (uint8_t)until}};
        if (cover_cells(centre[0], across, 1 / (near * view->tan_x), 1 / (far * view->tan_x), COLUMNS, span.x) &&
            cover_cells(centre[1], across, 1 / (near * view->tan_y), 1 / (far * view->tan_y), ROWS, span.y) &&
            WBM_GPU_PUSH(gpu, &lights->spans, span)) {
            lights->entries +=
                (size_t)((span.x[1] - span.x[0] + 1) * (span.y[1] - span.y[0] + 1) * (until - slice + 1));
        }
        slice = until;
        near = far;
    }
}

void wbm_lights_add(wbm_gpu *gpu, wbm_lights *lights, const wbm_viewpoint *view, const wbm_bounded_light *lamp) {
    const wbm_vec3 position = wbm_sub(lamp->position, view->pose.position);
    const wbm_vec3 ball = wbm_along(position, wbm_from_floats(lamp->packed.direction), lamp->ahead);
    const vec3 centre = {(float)wbm_dot(ball, view->pose.x), (float)wbm_dot(ball, view->pose.y),
                         (float)-wbm_dot(ball, view->pose.z)};
    const float radius = lamp->radius, end = centre[2] + radius;
    const bool seen = fabsf(centre[0]) - radius < end * view->tan_x && fabsf(centre[1]) - radius < end * view->tan_y;
    if (!(seen && radius > 0 && end > WBM_NEAR_PLANE) || !WBM_GPU_PUSH(gpu, &lights->list, lamp->packed)) return;
    wbm_to_floats(position, lights->list.items[lights->list.count - 1].position);
    add_spans(gpu, lights, view, centre, radius);
}

static bool upload_far_lights(wbm_gpu *gpu, wbm_heap *heap, const wbm_piece *piece, wbm_heap_range *range) {
    wbm_gpu_far_light *packed = wbm_alloc(gpu->allocator, piece->light_count, sizeof *packed);
    if (!wbm_gpu_require(gpu, packed)) return false;
    for (size_t i = 0; i < piece->light_count; i++) {
        const wbm_vec3 position = piece->lights[i].position, steps = wbm_scale(position, 1 / CORNER_STEP);
        const wbm_vec3 corner = wbm_scale((wbm_vec3){floor(steps.x), floor(steps.y), floor(steps.z)}, CORNER_STEP);
        packed[i] = (wbm_gpu_far_light){wbm_bound_light(&piece->lights[i]).packed};
        wbm_to_floats(corner, packed[i].corner);
        wbm_to_floats(wbm_sub(position, corner), packed[i].light.position);
    }
    const bool uploaded = wbm_heap_alloc(gpu, heap, packed, piece->light_count, range);
    wbm_free(gpu->allocator, packed);
    return uploaded;
}

void wbm_lights_add_far(wbm_gpu *gpu, wbm_lights *lights, wbm_heap *heap, const wbm_piece *piece,
                        wbm_heap_range *range) {
    if (!range->count && !upload_far_lights(gpu, heap, piece, range)) return;
    if (!WBM_GPU_RESERVE(gpu, &lights->far_firsts, 1) || !WBM_GPU_RESERVE(gpu, &lights->far_counts, 1)) return;
    lights->far_firsts.items[lights->far_firsts.count++] = (GLint)(WBM_GLOW_VERTICES * range->first);
    lights->far_counts.items[lights->far_counts.count++] = (GLsizei)(WBM_GLOW_VERTICES * range->count);
    lights->far_count += range->count;
}

/* Counts each light in the clusters that it reaches, or else takes one off their counts and lists it there. */
static inline void visit_clusters(const wbm_lights *lights, uint32_t *table, bool counts) {
    for (size_t i = 0; i < lights->spans.count; i++) {
        const wbm_light_span span = lights->spans.items[i];
        for (int z = span.z[0]; z <= span.z[1]; z++) {
            for (int y = span.y[0]; y <= span.y[1]; y++) {
                uint32_t *row = &table[(ptrdiff_t)(z * ROWS + y) * COLUMNS];
                for (int x = span.x[0]; counts && x <= span.x[1]; x++) row[x]++;
                for (int x = span.x[0]; !counts && x <= span.x[1]; x++) table[--row[x]] = span.light;
            }
        }
    }
}

void wbm_lights_sort_into_clusters(wbm_gpu *gpu, wbm_lights *lights) {
    lights->clusters.count = 0;
    if (!lights->list.count) return;
    if (!WBM_GPU_RESERVE(gpu, &lights->clusters, CLUSTERS + 1 + lights->entries)) {
        wbm_lights_clear(lights);
        return;
    }
    uint32_t *table = lights->clusters.items;
    lights->clusters.count = CLUSTERS + 1 + lights->entries;
    memset(table, 0, (CLUSTERS + 1) * sizeof *table);
    visit_clusters(lights, table, true);
    /* Each count becomes its list's end, and filling the list backwards leaves it at the start. */
    uint32_t end = CLUSTERS + 1;
    for (size_t i = 0; i <= CLUSTERS; i++) table[i] = end += table[i];
    WBM_ASSERT(end == lights->clusters.count);
    visit_clusters(lights, table, false);
    WBM_ASSERT(table[0] == CLUSTERS + 1);
}

void wbm_lights_bind(wbm_gpu *gpu, wbm_lights *lights) {
    if (!lights->list.count) return;
    wbm_stream_buffer *list = &lights->list_stream, *clusters = &lights->cluster_stream;
    wbm_stream_buffer_fill(gpu, list, lights->list.items, lights->list.count * sizeof *lights->list.items);
    wbm_stream_buffer_fill(gpu, clusters, lights->clusters.items,
                           lights->clusters.count * sizeof *lights->clusters.items);
    wbm_gpu_bind_texels(gpu, WBM_UNIT_LIGHTS, &list->texture, GL_RGBA32F, list->buffer);
    wbm_gpu_bind_texels(gpu, WBM_UNIT_CLUSTERS, &clusters->texture, GL_R32UI, clusters->buffer);
}

void wbm_lights_free(wbm_gpu *gpu, wbm_lights *lights) {
    WBM_ARRAY_FREE(gpu->allocator, &lights->list);
    WBM_ARRAY_FREE(gpu->allocator, &lights->spans);
    WBM_ARRAY_FREE(gpu->allocator, &lights->clusters);
    WBM_ARRAY_FREE(gpu->allocator, &lights->far_firsts);
    WBM_ARRAY_FREE(gpu->allocator, &lights->far_counts);
    wbm_stream_buffer_free(gpu, &lights->list_stream);
    wbm_stream_buffer_free(gpu, &lights->cluster_stream);
}
