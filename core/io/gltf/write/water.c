/* Seas, lakes and rivers, each as one sheet. */
#include "io/gltf/write/writer.h"

#include "base/maths/vector.h"

wbm_area wbm_gltf_water_area(const wbm_water_surface *water) {
    if (!water->outline_count) return wbm_area_around((wbm_xz){0}, INFINITY);
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (size_t i = 0; i < water->outline_count; i++) bounds = wbm_bounds_with(bounds, wbm_xz_at(water->outline[i], 0));
    return wbm_area_of(bounds);
}

/* Each vertex gets the mean of its triangles' normals, by their areas. */
static void tilt_normals(const wbm_water_surface *river, wbm_vertex *vertices) {
    for (size_t i = 0; i < river->outline_count; i++) vertices[i].normal[1] = 0;
    for (const uint32_t *corners = river->indices; corners < river->indices + river->index_count; corners += 3) {
        const wbm_vec3 first = wbm_water_position(river, corners[0]);
        const wbm_vec3 normal = wbm_cross(wbm_sub(wbm_water_position(river, corners[1]), first),
                                          wbm_sub(wbm_water_position(river, corners[2]), first));
        for (int k = 0; k < 3; k++) {
            float *sum = vertices[corners[k]].normal;
            wbm_to_floats(wbm_add(wbm_from_floats(sum), normal), sum);
        }
    }
    for (size_t i = 0; i < river->outline_count; i++)
        wbm_to_floats(wbm_unit_or(wbm_from_floats(vertices[i].normal), WBM_UP), vertices[i].normal);
}

void wbm_gltf_add_water(wbm_gltf_writer *gltf, const wbm_water_surface *water, wbm_area area) {
    static const uint32_t sea_indices[] = {0, 1, 2, 0, 2, 3};
    const wbm_xz sea[] = {{area.x0, area.z0}, {area.x0, area.z1}, {area.x1, area.z1}, {area.x1, area.z0}};
    const wbm_water_surface sheet =
        water->outline_count ? *water : (wbm_water_surface){water->level, water->material, sea, 4, sea_indices, 6};
    wbm_vertex *vertices = wbm_alloc(gltf->allocator, sheet.outline_count, sizeof *vertices);
    if (!wbm_gltf_require(gltf, vertices)) return;

    const wbm_vec3 origin = {floor(sheet.outline[0].x), 0, floor(sheet.outline[0].z)};
    for (size_t i = 0; i < sheet.outline_count; i++) {
        vertices[i] = (wbm_vertex){.normal = {0, 1, 0}};
        wbm_to_floats(wbm_sub(wbm_water_position(&sheet, i), origin), vertices[i].position);
    }
    if (sheet.corners) tilt_normals(&sheet, vertices);
    const wbm_gltf_primitive primitive = {
        vertices, NULL, sheet.outline_count, sheet.indices, sheet.index_count, {sheet.material, .two_sided = true},
        &origin};
    json_t *primitives = json_array();
    wbm_gltf_add_primitive(gltf, &primitive, primitives);
    wbm_gltf_add_mesh_node(gltf, WBM_GROUP_WATER, "water", "sheet", origin, primitives);
    wbm_free(gltf->allocator, vertices);
}
