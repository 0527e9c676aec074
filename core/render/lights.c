#include "render/lights.h"

#include <string.h>

/* These are in shaders/lamps.glsl too. Slice 0 ends at FIRST_DEPTH metres, and the last has no end. */
enum { COLUMNS = 32, ROWS = 16, SLICES = 32, CLUSTERS = COLUMNS * ROWS * SLICES };
#define FIRST_DEPTH 4.0f
#define SLICES_PER_DOUBLING 3.0f

/* Once the clusters' lists are this long, further lights only glow. */
#define MAX_ENTRIES ((size_t)1 << 22)
/* The share of a spot's opening that has its full light. */
#define SPOT_CORE 0.55f

void wbm_lights_clear(wbm_lights *lights) { lights->list.count = lights->spans.count = lights->entries = 0; }

static int slice_at(float depth) {
    return depth < FIRST_DEPTH ? 0 : (int)wbm_min(1 + log2f(depth / FIRST_DEPTH) * SLICES_PER_DOUBLING, SLICES - 1);
}

/* The cells, of `count` across a view `tangent` wide, that `middle` +- `radius` covers between two depths. */
static bool cover_cells(float middle, float radius, float near, float far, float tangent, int count, uint8_t *first,
                        uint8_t *last) {
    const float low = middle - radius, high = middle + radius, scale = 0.5f * (float)count / tangent;
    const float from = low / (low < 0 ? near : far) * scale + 0.5f * (float)count;
    const float to = high / (high > 0 ? near : far) * scale + 0.5f * (float)count;
    if (!(to >= 0 && from < (float)count)) return false;
    *first = (uint8_t)wbm_max(from, 0);
    *last = (uint8_t)wbm_min(to, count - 1);
    return true;
}

static void add_spans(wbm_gpu *gpu, wbm_lights *lights, const wbm_viewpoint *view, wbm_vec3 centre, float radius) {
    const float x = (float)wbm_dot(centre, view->pose.x), y = (float)wbm_dot(centre, view->pose.y);
    const float depth = (float)-wbm_dot(centre, view->pose.z), end = depth + radius;
    if (radius < depth * view->pixel || lights->entries > MAX_ENTRIES) return;
    float near = (float)wbm_max(depth - radius, WBM_NEAR_PLANE);
    for (int slice = slice_at(near); near < end; slice++) {
        const float edge = FIRST_DEPTH * exp2f((float)slice / SLICES_PER_DOUBLING);
        const float far = slice == SLICES - 1 || edge > end ? end : edge;
        const float off = (float)wbm_clamp(depth, near, far) - depth;
        const float across = sqrtf((float)wbm_max(radius * radius - off * off, 0));
        wbm_light_span span = {(uint32_t)lights->list.count - 1, (uint8_t)slice};
        if (cover_cells(x, across, near, far, view->tan_x, COLUMNS, &span.x0, &span.x1) &&
            cover_cells(y, across, near, far, view->tan_y, ROWS, &span.y0, &span.y1) &&
            WBM_GPU_PUSH(gpu, &lights->spans, span)) {
            lights->entries += (size_t)(span.x1 - span.x0 + 1) * (size_t)(span.y1 - span.y0 + 1);
        }
        near = far;
    }
}

/* Within 0.002 of sRGB's own curve, as in shaders/material.glsl. */
static float to_linear(float c) { return c * (c * (c * 0.305306f + 0.682171f) + 0.012523f); }

void wbm_lights_add(wbm_gpu *gpu, wbm_lights *lights, const wbm_viewpoint *view, const wbm_light *light) {
    const wbm_vec3 position = wbm_sub(light->position, view->pose.position);
    const float range = (float)light->range, candela = (float)light->intensity;
    const wbm_box box = {{(float)position.x, (float)position.y, (float)position.z}, {range, range, range}};
    if (!(candela > 0 && range > 0) || !wbm_lens_sees(&view->lenses[WBM_PASS_CAMERA], &box)) return;

    wbm_gpu_light packed = {
        .range = range,
        .candela = {candela * to_linear(light->color.r), candela * to_linear(light->color.g),
                    candela * to_linear(light->color.b)},
        .cone_edge = -2,
        .cone_softness = 1,
    };
    wbm_to_floats(position, packed.position);
    wbm_to_floats(light->direction, packed.direction);
    wbm_vec3 centre = position;
    float radius = range;
    if (light->angle > 0) {
        const float half = (float)wbm_radians(light->angle / 2), edge = cosf(half);
        packed.cone_edge = edge;
        packed.cone_softness = 1 / (float)wbm_max(cosf(half * SPOT_CORE) - edge, 1e-6);
        /* The smallest ball round the cone: through its tip if it is narrow, else round its rim. */
        const bool narrow = edge * edge > 0.5f;
        radius = narrow ? range / (2 * edge) : range * sqrtf(1 - edge * edge);
        centre = wbm_along(position, light->direction, narrow ? radius : range * edge);
    }
    if (WBM_GPU_PUSH(gpu, &lights->list, packed)) add_spans(gpu, lights, view, centre, radius);
}

void wbm_lights_sort_into_clusters(wbm_gpu *gpu, wbm_lights *lights) {
    lights->clusters.count = 0;
    if (!lights->list.count || !WBM_GPU_RESERVE(gpu, &lights->clusters, CLUSTERS + 1 + lights->entries)) {
        wbm_lights_clear(lights);
        return;
    }
    uint32_t *table = lights->clusters.items;
    lights->clusters.count = CLUSTERS + 1 + lights->entries;
    memset(table, 0, (CLUSTERS + 1) * sizeof *table);
    for (size_t i = 0; i < lights->spans.count; i++) {
        const wbm_light_span span = lights->spans.items[i];
        for (int y = span.y0; y <= span.y1; y++) {
            for (int x = span.x0; x <= span.x1; x++) table[(span.slice * ROWS + y) * COLUMNS + x]++;
        }
    }
    /* Each count becomes its list's end, and filling the list backwards leaves it at the start. */
    uint32_t end = CLUSTERS + 1;
    for (size_t i = 0; i <= CLUSTERS; i++) table[i] = end += table[i];
    for (size_t i = 0; i < lights->spans.count; i++) {
        const wbm_light_span span = lights->spans.items[i];
        for (int y = span.y0; y <= span.y1; y++) {
            uint32_t *row = &table[(span.slice * ROWS + y) * COLUMNS];
            for (int x = span.x0; x <= span.x1; x++) table[--row[x]] = span.light;
        }
    }
}

void wbm_lights_bind(wbm_gpu *gpu, wbm_lights *lights) {
    if (!lights->list.count) return;
    wbm_feed *list = &lights->list_feed, *clusters = &lights->cluster_feed;
    wbm_feed_fill(gpu, list, lights->list.items, lights->list.count * sizeof *lights->list.items);
    wbm_feed_fill(gpu, clusters, lights->clusters.items, lights->clusters.count * sizeof *lights->clusters.items);
    wbm_gpu_bind_texels(gpu, WBM_UNIT_LIGHTS, &list->texture, GL_RGBA32F, list->buffer);
    wbm_gpu_bind_texels(gpu, WBM_UNIT_CLUSTERS, &clusters->texture, GL_R32UI, clusters->buffer);
}

void wbm_lights_free(wbm_gpu *gpu, wbm_lights *lights) {
    WBM_ARRAY_FREE(gpu->allocator, &lights->list);
    WBM_ARRAY_FREE(gpu->allocator, &lights->spans);
    WBM_ARRAY_FREE(gpu->allocator, &lights->clusters);
    wbm_feed_free(gpu, &lights->list_feed);
    wbm_feed_free(gpu, &lights->cluster_feed);
}
