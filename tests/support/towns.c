#include "support/towns.h"

#include <stdlib.h>

wbm_profile *town_street(country *land) {
    yard *parts = land->parts;
    wbm_model models[2];
    const wbm_model_desc post = {.parts = LIST(wbm_part_desc, {.box = {0.05, 4.975, 0.05}}),
                                 .lights = LIST(wbm_light_desc, {.at = {0, 5, 0}})};
    const wbm_model_desc wall = {.parts = LIST(wbm_part_desc, {.box = {10, 5, 1}})};
    assert_ok(wbm_model_create(land->registry, &post, &models[0], &error));
    assert_ok(wbm_model_create(land->registry, &wall, &models[1], &error));
    wbm_section *lane = yard_section(
        parts, (wbm_section_desc){.role = "lane",
                                  .surfaces = LIST(wbm_surface_desc, {parts->asphalt, LIST(wbm_uh, {0, 0}, {3.5, 0})}),
                                  .markings = LIST(wbm_marking_desc, {parts->white, 3, 0.2}),
                                  .lanes = LIST(wbm_lane_desc, {0, 3.5})});
    wbm_section *pavement = yard_section(
        parts, (wbm_section_desc){
                   .role = "kerb",
                   .surfaces = LIST(wbm_surface_desc, {parts->concrete, LIST(wbm_uh, {0, 0}, {0, 0.15}, {2, 0.15})}),
                   .repeats = LIST(wbm_repeat_desc, {&models[0], 1, .every = 25, .u = 0.5},
                                   {&models[1], 1, .every = 50, .u = 4})});
    for (int i = 0; i < 2; i++) wbm_resource_release(land->registry, models[i].id);
    return yard_both_sides(parts, SECTIONS(lane, pavement));
}

void town_grid(country *land, int count, double block, double bend) {
    wbm_profile *street = town_street(land);
    const size_t point_count = 2 * (size_t)count + 1;
    wbm_road_point *points = calloc(point_count, sizeof *points);
    for (int road = 0; road < 2 * count; road++) {
        for (size_t k = 0; k < point_count; k++) {
            const double along = ((double)k - 1) * block / 2;
            const double across = (road - road % 2) * block / 2 + (k % 2 ? 0 : k % 4 ? bend : -bend);
            points[k].position = road % 2 ? (wbm_position){across, along} : (wbm_position){along, across};
        }
        country_road(land, (wbm_road_desc){.profile = street, .points = points, point_count, NO_STRUCTURES});
    }
    free(points);
}

double piece_height(const wbm_registry *registry, const wbm_piece *piece, wbm_mesh_kind kind, wbm_xz place) {
    const wbm_mesh_data *mesh = wbm_mesh_get(registry, piece->mesh);
    double top = -INFINITY;
    if (!mesh || !wbm_areas_touch(wbm_area_of(mesh->bounds), wbm_area_around(place, 0))) return top;
    place = wbm_xz_sub(place, wbm_xz_of(mesh->origin));
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        for (uint32_t i = 0; part->kind == kind && i < part->index_count; i += 3) {
            wbm_vec3 p[3];
            for (uint32_t k = 0; k < 3; k++)
                p[k] = wbm_from_floats(mesh->vertices[mesh->indices[part->first_index + i + k]].position);
            double sum = 0, height = 0, least = INFINITY;
            for (int k = 0; k < 3; k++) {
                const double share = wbm_xz_cross(wbm_xz_sub(wbm_xz_of(p[(k + 2) % 3]), place),
                                                  wbm_xz_sub(wbm_xz_of(p[(k + 1) % 3]), place));
                sum += share;
                height += share * p[k].y;
                least = wbm_min(least, share);
            }
            if (least >= 0 && sum > 0) top = wbm_max(top, mesh->origin.y + height / sum);
        }
    }
    return top;
}
