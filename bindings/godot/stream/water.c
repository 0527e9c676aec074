/* Lakes, rivers and seas. A vertex has the current in UV, and its foam in the alpha of COLOR. */
#include "stream/resources/materials.h"
#include "stream/resources/surfaces.h"
#include "stream/scenery.h"
#include "support/geometry.h"

/* A sea is a grid that keeps under the camera, in steps of one square. Large triangles would lose the depth's
 * precision. */
enum { SEA_SQUARES = 32 };

static uint32_t add_corner(surface *made, wbm_vec3 position, wbm_water_corner corner) {
    const wbm_vertex vertex = {{(float)position.x, (float)position.y, (float)position.z},
                               {0, 1, 0},
                               {1, 0, 0, 1},
                               {(float)corner.flow.x, (float)corner.flow.z},
                               (float)corner.foam};
    return surface_add_vertex(made, &vertex);
}

static void add_instance(resource_cache *cache, const wbm_water_surface *water, surface *made, group *owner) {
    recorder *to = cache->to;
    group_hold(to, owner, water->material.id);
    handle *mesh = group_add(owner, mesh_create(to));
    surface_finish(made, to, mesh);
    handle *instance = group_add_instance(to, owner, mesh, translation(made->origin));
    RECORD(&to->commands, instance, "instance_geometry_set_material_override",
           material_for_water(cache, water->material));
    instance_cast_no_shadow(to, instance);
}

static void add_sheet(resource_cache *cache, const wbm_water_surface *water, group *owner) {
    surface made = {SURFACE_PLAIN, wbm_water_position(water, 0)};
    for (size_t i = 0; i < water->outline_count; i++)
        add_corner(&made, minus(wbm_water_position(water, i), made.origin),
                   water->corners ? water->corners[i] : (wbm_water_corner){0});
    for (size_t i = 0; i < water->index_count; i += 3)
        surface_add_triangle(&made, water->indices[i], water->indices[i + 1], water->indices[i + 2]);
    add_instance(cache, water, &made, owner);
}

static void add_sea(resource_cache *cache, const wbm_water_surface *water, wbm_vec3 corner, double square,
                    group *owner) {
    surface made = {SURFACE_PLAIN, corner};
    for (int b = 0; b <= SEA_SQUARES; b++) {
        for (int a = 0; a <= SEA_SQUARES; a++) {
            const uint32_t last = add_corner(&made, (wbm_vec3){a * square, 0, b * square}, (wbm_water_corner){0});
            if (!a || !b) continue;
            surface_add_triangle(&made, last - SEA_SQUARES - 2, last - 1, last);
            surface_add_triangle(&made, last - SEA_SQUARES - 2, last, last - SEA_SQUARES - 1);
        }
    }
    add_instance(cache, water, &made, owner);
}

static uint64_t key_of(const wbm_registry *registry, const wbm_water_surface *water) {
    uint64_t key = hash_bytes(wbm_material_get(registry, water->material)->hash, &water->level, sizeof water->level);
    key = hash_bytes(key, water->outline, water->outline_count * sizeof *water->outline);
    return water->corners ? hash_bytes(key, water->corners, water->outline_count * sizeof *water->corners) : key;
}

void water_update(water_layer *layer, resource_cache *cache, const wbm_snapshot *snapshot, wbm_vec3 camera,
                  double range) {
    const uint64_t serial = snapshot ? wbm_snapshot_serial(snapshot) + 1 : 0;
    const double square = 4 * range / SEA_SQUARES;
    for (size_t i = 0; snapshot && i < wbm_snapshot_water_count(snapshot); i++) {
        const wbm_water_surface *water = wbm_snapshot_water(snapshot, i);
        bool is_new;
        if (!water->outline_count) {
            const wbm_vec3 corner = {round(camera.x / square) * square - 2 * range, water->level,
                                     round(camera.z / square) * square - 2 * range};
            group *owner = groups_mark(&layer->seas,
                                       hash_bytes(key_of(cache->to->registry, water), &corner, sizeof corner), &is_new);
            if (is_new) add_sea(cache, water, corner, square, owner);
        } else if (serial != layer->serial && water->index_count) {
            group *owner = groups_mark(&layer->sheets, key_of(cache->to->registry, water), &is_new);
            if (is_new) add_sheet(cache, water, owner);
        }
    }
    groups_sweep(cache->to, &layer->seas);
    if (serial != layer->serial) groups_sweep(cache->to, &layer->sheets);
    layer->serial = serial;
}
