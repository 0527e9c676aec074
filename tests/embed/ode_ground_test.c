/* The sample that streams the ground into ODE: what ODE's rays hit there must be what the world's own rays do. */
#include "ode_ground.h"

#include "base/hash.h"
#include "base/maths/vector.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "wayberm/lua.h"

#include <stdlib.h>

#define REACH 20.0
#define RANGE 100.0
/* ODE's trees of triangles are in floats. */
#define TOLERANCE 1e-3

/* Bumps too rough for the wrong diagonal to pass, and a ridge with a tunnel, all far from the origin. */
#define FAR 1e6
static const char scene[] =
    "local wb = require 'wayberm' local f, world, far = wb.field, wb.world {}, 1e6\n"
    "local rock = wb.model { parts = { { box = { 2, 2, 1 } } }, solid = true }\n"
    "world:terrain { height = f.perlin { wavelength = 5 } * 0.8 + f.above(f.x, far + 100, 40) * 30,\n"
    "  scatter = { { model = rock, density = 0.002, scale = { 1, 2 } } } }\n"
    "local edge = wb.get('stock:pavement'):with { repeats = { { model = rock, every = 15, at = { 1 } } } }\n"
    "local profile = wb.profile { left = { 'stock:lane', edge }, right = { 'stock:lane', edge } }\n"
    "world:road { profile = profile, points = { { far, 0, 0 }, { far + 300, 0, 0 } } }\n";

typedef struct rig {
    test_context test;
    wbm_script *script;
    wbm_snapshot *snapshot;
    ode_ground ground;
    double nearest;
} rig;

static int open_rig(void **state) {
    rig *r = *state = calloc(1, sizeof *r);
    if (!r || scratch_enter(NULL)) return -1;
    test_context_open(&r->test, WBM_NO_WORKERS);
    scratch_write("a.lua", scene);
    assert_ok(wbm_script_create(r->test.context, &(wbm_script_desc){"a.lua"}, &r->script, &error));
    assert_ok(wbm_script_run(r->script, &error));
    dInitODE();
    r->ground.space = dSimpleSpaceCreate(NULL);
    return 0;
}

static int close_rig(void **state) {
    rig *r = *state;
    ode_ground_clear(&r->ground);
    assert_int_equal(dSpaceGetNumGeoms(r->ground.space), 0);
    dSpaceDestroy(r->ground.space);
    dCloseODE();
    wbm_script_destroy(r->script);
    test_context_close(&r->test);
    free(r);
    return scratch_leave(NULL);
}

static void follow(rig *r, double x) {
    assert_ok(wbm_world_commit(wbm_script_world(r->script), &r->snapshot, &error));
    ode_ground_follow(&r->ground, r->snapshot, (wbm_xz){FAR + x, 0}, REACH);
}

static void keep_nearest(void *user, dGeomID a, dGeomID b) {
    rig *r = user;
    dContactGeom found[8];
    if (dGeomIsSpace(a) || dGeomIsSpace(b)) {
        dSpaceCollide2(a, b, r, keep_nearest);
        return;
    }
    const dReal *from = dGeomGetPosition(dGeomGetClass(a) == dRayClass ? a : b);
    for (int i = dCollide(a, b, 8, found, sizeof *found); i-- > 0;) {
        const wbm_vec3 way = {found[i].pos[0] - from[0], found[i].pos[1] - from[1], found[i].pos[2] - from[2]};
        r->nearest = fmin(r->nearest, wbm_length(way));
    }
}

/* It sees only the fronts of triangles, as ODE's bodies do. */
static void assert_rays_agree(rig *r, wbm_vec3 from, wbm_vec3 direction) {
    wbm_hit hit;
    assert_ok(wbm_snapshot_raycast(r->snapshot, from, direction, RANGE, &hit, &error));
    assert_true(hit.found);
    dGeomID ray = dCreateRay(NULL, RANGE);
    dGeomRaySet(ray, from.x, from.y, from.z, direction.x, direction.y, direction.z);
    dGeomRaySetClosestHit(ray, true);
    dGeomRaySetBackfaceCull(ray, true);
    r->nearest = INFINITY;
    dSpaceCollide2(ray, (dGeomID)r->ground.space, r, keep_nearest);
    dGeomDestroy(ray);
    assert_near(r->nearest, hit.distance, TOLERANCE);
}

/* Of a ball whose radius is half a metre. */
static int count_touches(rig *r, wbm_vec3 middle) {
    dGeomID ball = dCreateSphere(NULL, 0.5);
    dContactGeom found[8];
    dGeomSetPosition(ball, middle.x, middle.y, middle.z);
    const int count = dCollide(ball, (dGeomID)r->ground.space, 8, found, sizeof *found);
    dGeomDestroy(ball);
    return count;
}

static double spread(uint64_t i) { return 2 * wbm_hash_to_unit(wbm_mix(i)) - 1; }

static void assert_same_from_above(rig *r, double x) {
    for (uint64_t i = 1; i < 800; i += 2)
        assert_rays_agree(r, (wbm_vec3){FAR + x + REACH * spread(i), 50, REACH * spread(i + 1)}, (wbm_vec3){0, -1, 0});
}

static void the_ground_in_reach_is_the_worlds_own_all_along_a_drive(void **state) {
    rig *r = *state;
    size_t most = 0;
    for (int x = 0; x <= 300; x += 10) {
        follow(r, x);
        if (x % 30 == 0) assert_same_from_above(r, x);
        if (r->ground.patch_count > most) most = r->ground.patch_count;
    }
    assert_int_equal(dSpaceGetNumGeoms(r->ground.space), r->ground.patch_count);
    assert_true(most < r->ground.made * 2 / 3);
}

static void a_tunnel_is_open_from_its_portal_on_and_has_walls(void **state) {
    rig *r = *state;
    for (int x = 70; x <= 200; x += 5) {
        follow(r, x);
        /* Each runs on to where the next starts. */
        assert_rays_agree(r, (wbm_vec3){FAR + x, 1.5, 1}, (wbm_vec3){10, -1.5, 0.1});
        assert_int_equal(count_touches(r, (wbm_vec3){FAR + x, 1.5, 1}), 0);
        assert_true(count_touches(r, (wbm_vec3){FAR + x, 0.4, 1}) > 0);
        if (x >= 130) assert_rays_agree(r, (wbm_vec3){FAR + x, 3, 1}, (wbm_vec3){0.1, 0.3, x % 2 ? 1 : -1});
    }
}

static void an_edit_replaces_only_what_it_reaches(void **state) {
    rig *r = *state;
    wbm_world *world = wbm_script_world(r->script);
    follow(r, 20);
    const size_t held = r->ground.made;

    wbm_pad pad;
    const wbm_xz away[] = {{FAR, 900}, {FAR + 9, 900}, {FAR, 909}},
                 beside[] = {{FAR + 10, 14}, {FAR + 19, 14}, {FAR + 10, 23}};
    assert_ok(wbm_world_add_pad(world, &(wbm_pad_desc){away, 3, WBM_SOME(3)}, &pad, &error));
    follow(r, 20);
    assert_int_equal(r->ground.made, held);

    assert_ok(wbm_world_update_pad(world, pad, &(wbm_pad_desc){beside, 3, WBM_SOME(3), WBM_SOME(3)}, &error));
    follow(r, 20);
    assert_in_range(r->ground.made, held + 1, 2 * held - 1);
    assert_same_from_above(r, 20);

    wbm_road road;
    wbm_world_roads(world, &road, 1);
    assert_ok(wbm_world_remove_road(world, road, &error));
    follow(r, 20);
    assert_same_from_above(r, 20);
}

#define rig_test(function) cmocka_unit_test_setup_teardown(function, open_rig, close_rig)

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(the_ground_in_reach_is_the_worlds_own_all_along_a_drive),
        rig_test(a_tunnel_is_open_from_its_portal_on_and_has_walls),
        rig_test(an_edit_replaces_only_what_it_reaches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
