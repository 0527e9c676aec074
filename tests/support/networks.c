#include "support/networks.h"

#include "support/built.h"
#include "world/snapshot.h"

#include <string.h>

wbm_world *world_open(yard *made) {
    wbm_world *world = NULL;
    assert_ok(wbm_world_create(made->test.context, NULL, &world, &error));
    return world;
}

wbm_road world_add(wbm_world *world, wbm_road_desc desc) {
    wbm_road road = {0};
    assert_ok(wbm_world_add_road(world, &desc, &road, &error));
    return road;
}

wbm_snapshot *world_now(wbm_world *world) {
    wbm_snapshot *snapshot = NULL;
    assert_ok(wbm_world_commit(world, &snapshot, &error));
    return snapshot;
}

uint64_t world_hash(wbm_world *world) {
    uint64_t hash = 0;
    assert_ok(wbm_snapshot_hash(world_now(world), NULL, &hash, &error));
    return hash;
}

mesh_report world_check(wbm_world *world) { return world_check_excusing(world, NULL, NULL); }

mesh_report world_check_excusing(wbm_world *world, mesh_excuse *excuse, void *user) {
    mesh_soup soup = {excuse, user};
    const wbm_snapshot *snapshot = world_now(world);
    const ground_list all = grounds_of(snapshot);
    for (size_t k = 0; k < all.count; k++) mesh_soup_add(&soup, all.items[k]->mesh);
    return mesh_soup_check(&soup);
}

double world_rim_length(wbm_world *world) {
    const wbm_snapshot *snapshot = world_now(world);
    const ground_list all = grounds_of(snapshot);
    double length = 0;
    for (size_t k = 0; k < all.count; k++) {
        const wbm_patch *patch = all.items[k]->patch;
        for (size_t i = 0; i < patch->rim_count; i++) length += wbm_distance(patch->rim[i].from, patch->rim[i].to);
    }
    return length;
}

typedef struct tally {
    const char *code;
    size_t count;
} tally;

static void count_problem(void *user, const wbm_problem *problem) {
    tally *seen = user;
    seen->count += !seen->code || strcmp(seen->code, problem->code) == 0;
}

size_t world_problems(wbm_world *world, const char *code) {
    tally seen = {code};
    assert_ok(wbm_snapshot_visit_problems(world_now(world), count_problem, &seen, &error));
    return seen.count;
}
