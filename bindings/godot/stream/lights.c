/* Godot's renderers take some hundreds of lights, and a town has more. The furthest of those that are chosen fade
 * out, so that none pops as the choice changes. */
#include "stream/lights.h"

#include "stream/objects.h"
#include "support/geometry.h"

/* Godot's LightParam. */
enum {
    PARAM_ENERGY = 0,
    PARAM_SPECULAR = 3,
    PARAM_RANGE = 4,
    PARAM_ATTENUATION = 6,
    PARAM_SPOT_ANGLE = 7,
    PARAM_SPOT_ATTENUATION = 8
};
/* What the project's renderer shows a candela as at night, where white that faces a light of energy 1 shows 1. */
#define ENERGY_PER_CANDELA 0.159
/* Metres, and the share of the way to the furthest light over which they fade. */
#define FURTHEST_LIGHT 800.0
#define FADING_SHARE 0.2
/* Degrees from the axis. Godot's spots cannot be wider. */
#define WIDEST_SPOT 89.0
/* The edge of a spot falls off as the fourth power of the way out, which is nearest to WBM_SPOT_CORE. */
#define SPOT_SOFTNESS 0.4
/* An energy is set again only when it has changed by one of these steps. */
enum { ENERGY_STEPS = 16 };

static void offer(light_set *set, const light_request *wanted, light_candidate candidate) {
    candidate.distance = length_of(minus(candidate.light.position, wanted->camera));
    if (candidate.distance < FURTHEST_LIGHT) PUSH(&set->candidates, candidate);
}

/* A tunnel's lamps belong to the piece that has its lining. */
static bool is_always_lit(const wbm_registry *registry, const wbm_view_cell *cell, const wbm_piece *piece) {
    const wbm_mesh_data *mesh = cell->place.level ? NULL : wbm_mesh_get(registry, piece->mesh);
    for (size_t i = 0; mesh && i < mesh->part_count; i++) {
        if (mesh->parts[i].kind == WBM_MESH_STRUCTURE) return true;
    }
    return false;
}

static void offer_cell(light_set *set, const wbm_registry *registry, const light_request *wanted,
                       const wbm_view_cell *cell) {
    for (size_t i = 0; i < cell->piece_count; i++) {
        const wbm_piece *piece = cell->pieces[i]->piece;
        const double strength = piece->light_count && is_always_lit(registry, cell, piece) ? 1 : wanted->lamps;
        for (size_t k = 0; strength > 0 && k < piece->light_count; k++)
            offer(set, wanted, (light_candidate){piece->lights[k], hash_word(piece->serial, k), .strength = strength});
    }
}

static uint64_t hash_light(uint64_t hash, const wbm_light *light) {
    const double numbers[] = {light->color.r,   light->color.g, light->color.b,
                              light->intensity, light->range,   light->angle};
    return hash_bytes(hash, numbers, sizeof numbers);
}

static void offer_object(light_set *set, const light_request *wanted, const shown_object *object) {
    const size_t models = object->model ? object->model->light_count : 0;
    const bool has_moved = object->has_moved || object->state.what & (WBM_OBJECT_NEW_LIGHT | WBM_OBJECT_NEW_MODEL);
    for (size_t i = 0; i < models + object->state.has_light; i++) {
        const wbm_light *own = i < models ? &object->model->lights[i] : &object->state.light;
        offer(set, wanted,
              (light_candidate){wbm_light_place(own, &object->state.instance.transform),
                                hash_light(hash_word(object->state.object.id, i), own), .strength = wanted->lamps,
                                has_moved});
    }
}

static int compare_distances(const void *left, const void *right) {
    const light_candidate *a = left, *b = right;
    if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

/* A spot shines along its -Z. */
static wbm_transform pose_of(const wbm_light *light) {
    if (light->angle == 0) return translation(light->position);
    const wbm_transform frame = frame_of(light->position, light->direction, (wbm_vec3){0.6, 0, 0.8});
    return (wbm_transform){frame.x, frame.z, times(frame.y, -1), frame.position};
}

static void add_light(recorder *to, const wbm_light *light, group *owner) {
    command_buffer *commands = &to->commands;
    handle *base = group_add(
        owner, CREATE(commands, HANDLE_RESOURCE, light->angle > 0 ? "spot_light_create" : "omni_light_create"));
    RECORD(commands, base, "light_set_color", light->color);
    RECORD(commands, base, "light_set_param", PARAM_RANGE, light->range);
    RECORD(commands, base, "light_set_param", PARAM_ATTENUATION, 2.0);
    RECORD(commands, base, "light_set_param", PARAM_SPECULAR, 0.5);
    RECORD(commands, base, "light_set_param", PARAM_SPOT_ANGLE, fmin(light->angle / 2, WIDEST_SPOT));
    RECORD(commands, base, "light_set_param", PARAM_SPOT_ATTENUATION, SPOT_SOFTNESS);
    group_add_instance(to, owner, base, pose_of(light));
}

void lights_update(light_set *set, recorder *to, const light_request *wanted) {
    set->candidates.count = 0;
    for (size_t i = 0; wanted->most && i < wanted->frame->cell_count; i++) {
        const wbm_view_cell *cell = &wanted->frame->cells[i];
        if (distance_to_bounds(wanted->camera, cell->bounds) < FURTHEST_LIGHT)
            offer_cell(set, to->registry, wanted, cell);
    }
    for (size_t i = 0; wanted->most && wanted->lamps > 0 && i < wanted->objects->entries.count; i++)
        offer_object(set, wanted, wanted->objects->entries.items[i].value);
    const size_t count = set->candidates.count;
    if (count > wanted->most) qsort(set->candidates.items, count, sizeof(light_candidate), compare_distances);
    const double furthest = count > wanted->most ? set->candidates.items[wanted->most].distance : FURTHEST_LIGHT;
    for (size_t i = 0; i < count && i < wanted->most; i++) {
        const light_candidate *chosen = &set->candidates.items[i];
        bool is_new;
        group *owner = groups_mark(&set->lit, chosen->key, &is_new);
        if (is_new) add_light(to, &chosen->light, owner);
        if (!is_new && chosen->has_moved) group_move(to, owner, pose_of(&chosen->light));
        const double fade = fmin((furthest - chosen->distance) / (FADING_SHARE * furthest), 1);
        const int steps = (int)ceil(ENERGY_STEPS * chosen->strength * fade);
        if (is_new || steps != owner->state) {
            RECORD(&to->commands, owner->handles.items[0], "light_set_param", PARAM_ENERGY,
                   chosen->light.intensity * ENERGY_PER_CANDELA * steps / ENERGY_STEPS);
        }
        owner->state = steps;
    }
    groups_sweep(to, &set->lit);
}

void lights_clear(light_set *set, recorder *to) {
    groups_sweep(to, &set->lit);
    FREE_LIST(&set->candidates);
}
