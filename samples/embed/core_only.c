/* A world with no Lua and no GPU: two streets cross on a hillside, and the host asks what lies where. */
#include "check.h"

#include <wayberm/wayberm.h>

static wbm_profile *make_street(wbm_registry *registry) {
    wbm_material asphalt;
    CHECK(wbm_material_create(registry, &(wbm_material_desc){.name = "asphalt", .color = WBM_SOME({0.2f, 0.2f, 0.22f})},
                              &asphalt, &error));

    const wbm_uh across[] = {{0, 0}, {3.5, -0.07}};
    const wbm_section_desc lane_desc = {
        .surfaces = &(wbm_surface_desc){.material = asphalt, .points = across, .point_count = 2},
        .surface_count = 1,
        .lanes = &(wbm_lane_desc){.from = 0, .to = 3.5},
        .lane_count = 1,
    };
    wbm_section *lane;
    CHECK(wbm_section_create(registry, &lane_desc, &lane, &error));

    const wbm_profile_desc street_desc = {.left = &lane, .left_count = 1, .right = &lane, .right_count = 1};
    wbm_profile *street;
    CHECK(wbm_profile_create(registry, &street_desc, &street, &error));

    /* The profile keeps the section alive, and the section its material. */
    wbm_section_release(lane);
    wbm_resource_release(registry, asphalt.id);
    return street;
}

static void add_hills(wbm_world *world, wbm_registry *registry) {
    wbm_field *noise, *hills;
    CHECK(wbm_field_noise(registry, &(wbm_noise_desc){.wavelength = 400, .octaves = 5}, &noise, &error));
    CHECK(wbm_field_apply(registry, WBM_FIELD_MULTIPLY, (wbm_operand[]){{noise}, {.number = 12}}, &hills, &error));
    CHECK(wbm_world_set_terrain(world, &(wbm_terrain_desc){.height = hills}, &error));
    wbm_field_release(hills);
    wbm_field_release(noise);
}

static void add_street(wbm_world *world, wbm_profile *profile, wbm_position from, wbm_position to) {
    const wbm_road_point points[] = {{.position = from}, {.position = to}};
    wbm_road road;
    CHECK(wbm_world_add_road(world, &(wbm_road_desc){.profile = profile, .points = points, .point_count = 2}, &road,
                             &error));
}

int main(void) {
    wbm_context *context;
    wbm_world *world;
    CHECK(wbm_context_create(NULL, &context, &error));
    CHECK(wbm_world_create(context, NULL, &world, &error));
    wbm_registry *registry = wbm_context_registry(context);

    wbm_profile *street = make_street(registry);
    add_hills(world, registry);
    add_street(world, street, (wbm_position){-100, 0}, (wbm_position){100, 0});
    add_street(world, street, (wbm_position){0, -100}, (wbm_position){0, 100});
    wbm_profile_release(street);

    /* Edits only mark. A commit builds them into a snapshot, which any thread may read. */
    wbm_snapshot *snapshot;
    CHECK(wbm_world_commit(world, &snapshot, &error));

    wbm_hit hit;
    uint64_t hash;
    CHECK(wbm_snapshot_probe(snapshot, (wbm_position){50, 2}, &hit, &error));
    CHECK(wbm_snapshot_hash(snapshot, NULL, &hash, &error));
    printf("junctions: %zu\n", wbm_snapshot_plan_stats(snapshot).junctions);
    printf("at 50, 2: %s, %.1f m right of the centreline\n", wbm_material_get(registry, hit.material)->name,
           hit.offset);
    printf("hash: %016llx\n", (unsigned long long)hash);

    wbm_world_destroy(world);
    wbm_context_destroy(context);
    return 0;
}
