/* KHR_lights_punctual. Point and spot lights are in candela, as the engine's are. A light that a model cannot carry is
 * left out with a warning, since the rest of the model is still of use. */
#include "io/gltf/read/reader.h"

#include "base/maths/vector.h"

/* A light with no range reaches as far as it gives so many lux, which is what a default light gives at its own. */
#define FAINTEST_LUX 0.8
#define LEAST_RANGE 1.0
#define MOST_RANGE 1e4

enum { POINT, SPOT, DIRECTIONAL };

void wbm_gltf_read_light(wbm_gltf_reader *reader, const json_t *node, const wbm_transform *world) {
    static const char *const types[] = {"point", "spot", "directional", NULL};
    wbm_model_import *import = reader->import;
    const json_t *json =
        wbm_gltf_follow(reader, WBM_GLTF_LIGHT, wbm_gltf_get_extension(reader, node, "KHR_lights_punctual"), "light")
            .json;
    if (!json) return;
    const size_t type = wbm_gltf_get_word(reader, json, "type", types);
    if (type == DIRECTIONAL) {
        wbm_model_warn(import, "its directional lights are left out, since only the sky has a sun");
        return;
    }
    if (import->lights.count == WBM_MAX_MODEL_LIGHTS) {
        wbm_model_warn(import, "its lights past the limit of %d for a model are left out", WBM_MAX_MODEL_LIGHTS);
        return;
    }
    double color[3] = {1, 1, 1};
    wbm_gltf_get_numbers(reader, json, "color", 3, color);
    const double intensity = wbm_gltf_get_number(reader, json, "intensity", 1),
                 given = wbm_gltf_get_number(reader, json, "range", 0);
    const double range = given > 0 ? given : wbm_max(sqrt(wbm_max(intensity, 0) / FAINTEST_LUX), LEAST_RANGE);
    wbm_light_desc desc = {.color = WBM_SOME(wbm_srgb_of((wbm_rgb){(float)color[0], (float)color[1], (float)color[2]})),
                           .intensity = WBM_SOME(intensity),
                           .range = wbm_min(range, MOST_RANGE),
                           .at = world->position};
    if (type == SPOT) {
        /* It shines along its node's -Z, and its angle is measured from that axis. */
        const double outer =
            wbm_gltf_get_number(reader, wbm_gltf_get_object(reader, json, "spot"), "outerConeAngle", WBM_PI / 4);
        desc.angle = wbm_min(2 * wbm_degrees(outer), 180);
        desc.direction = wbm_unit_or(wbm_scale(world->z, -1), (wbm_vec3){0});
    }
    wbm_light light;
    wbm_error cause = {0};
    if (wbm_light_make(&desc, &light, &cause) == WBM_OK) {
        WBM_APPEND(reader->arena, &import->lights, desc);
    } else {
        wbm_gltf_warn(reader, node, NULL, "has a light that is left out: %s: %s", cause.path, cause.message);
    }
}
