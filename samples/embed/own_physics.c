/* A host with a physics engine of its own. A ball rolls along a road in ODE and through a tunnel, and while it is in
 * there the road beyond is moved. ode_ground.c keeps the ground round it up to date. */
#include "check.h"
#include "ode_ground.h"

#include <wayberm/lua.h>

#include <math.h>

#define STEP (1.0 / 120) /* Seconds. */
#define RADIUS 0.5
#define SPEED 15.0
#define LANE 1.6 /* Metres right of the centreline. */
#define REACH 20.0

enum { MAX_CONTACTS = 8, MAX_STEPS = 120 * 60 };

typedef struct game {
    wbm_world *world;
    wbm_profile *profile;
    wbm_road road;
    wbm_snapshot *snapshot;

    dWorldID physics;
    dJointGroupID contacts;
    dBodyID ball;
    dGeomID shape;
    ode_ground ground;
} game;

/* A ridge 30 m high, which lies across the road. */
static void add_ridge(wbm_world *world, wbm_registry *registry) {
    static const wbm_curve_point slopes[] = {{80, 0}, {140, 30}, {280, 30}, {340, 0}};
    wbm_field *x, *ridge;
    CHECK(wbm_field_apply(registry, WBM_FIELD_X, NULL, &x, &error));
    CHECK(wbm_field_curve(x, slopes, 4, &ridge, &error));
    CHECK(wbm_world_set_terrain(world, &(wbm_terrain_desc){.height = ridge}, &error));
    wbm_field_release(ridge);
    wbm_field_release(x);
}

/* Its heights are given, so it goes under the ridge and not over it. */
static void lay_road(game *g, wbm_position end) {
    const wbm_road_point points[] = {{{0, 0, WBM_SOME(0)}, .heading = WBM_SOME(0), .grade = WBM_SOME(0)},
                                     {{380, 0, WBM_SOME(0)}, .heading = WBM_SOME(0), .grade = WBM_SOME(0)},
                                     {end}};
    const wbm_road_desc desc = {.profile = g->profile, .points = points, .point_count = 3};
    CHECK(g->road.id ? wbm_world_update_road(g->world, g->road, &desc, &error)
                     : wbm_world_add_road(g->world, &desc, &g->road, &error));
    CHECK(wbm_world_commit(g->world, &g->snapshot, &error));
}

static void open_world(game *g, wbm_context *context) {
    wbm_script *stock;
    CHECK(wbm_script_create(context, &(wbm_script_desc){.has_no_scene = true}, &stock, &error));
    CHECK(wbm_script_run(stock, &error));
    CHECK(wbm_script_find_profile(stock, "stock:country_road", &g->profile, &error));
    wbm_script_destroy(stock);

    CHECK(wbm_world_create(context, NULL, &g->world, &error));
    add_ridge(g->world, wbm_context_registry(context));
    lay_road(g, (wbm_position){600, 0, WBM_SOME(0)});
}

static void open_physics(game *g) {
    dInitODE();
    g->physics = dWorldCreate();
    dWorldSetGravity(g->physics, 0, -9.81, 0);
    g->contacts = dJointGroupCreate(0);
    g->ground = (ode_ground){dSimpleSpaceCreate(NULL)};

    dMass mass;
    dMassSetSphereTotal(&mass, 1, RADIUS);
    g->ball = dBodyCreate(g->physics);
    dBodySetMass(g->ball, &mass);
    wbm_road_sample start;
    CHECK(wbm_snapshot_road_at(g->snapshot, g->road, 5, LANE, &start, &error));
    dBodySetPosition(g->ball, start.position.x, start.position.y + RADIUS, start.position.z);
    g->shape = dCreateSphere(NULL, RADIUS);
    dGeomSetBody(g->shape, g->ball);
}

static void close_physics(game *g) {
    ode_ground_clear(&g->ground);
    dSpaceDestroy(g->ground.space);
    dGeomDestroy(g->shape);
    dJointGroupDestroy(g->contacts);
    dWorldDestroy(g->physics);
    dCloseODE();
}

/* The ground at or below a point: in a tunnel the road, and not the hill. */
static wbm_hit ground_under(const game *g, const dReal *point) {
    wbm_hit hit;
    CHECK(wbm_snapshot_probe(g->snapshot, (wbm_position){point[0], point[2], WBM_SOME(point[1])}, &hit, &error));
    return hit;
}

static void touch(void *user, dGeomID a, dGeomID b) {
    game *g = user;
    if (dGeomIsSpace(a) || dGeomIsSpace(b)) {
        dSpaceCollide2(a, b, g, touch);
        return;
    }
    dContactGeom found[MAX_CONTACTS];
    const int count = dCollide(a, b, MAX_CONTACTS, found, sizeof *found);
    for (int i = 0; i < count; i++) {
        const double grip = ground_under(g, dBodyGetPosition(g->ball)).grip;
        const dContact contact = {.surface = {.mode = dContactApprox1, .mu = grip}, .geom = found[i]};
        dJointAttach(dJointCreateContact(g->physics, g->contacts, &contact), dGeomGetBody(a), dGeomGetBody(b));
    }
}

/* Spins the ball towards its lane, a little way ahead. Only the ground holds it up and moves it on. */
static void steer(const game *g, double s) {
    wbm_road_sample ahead;
    CHECK(wbm_snapshot_road_at(g->snapshot, g->road, s + 10, LANE, &ahead, &error));
    const dReal *at = dBodyGetPosition(g->ball), *velocity = dBodyGetLinearVel(g->ball);
    const double x = ahead.position.x - at[0], z = ahead.position.z - at[2], scale = SPEED / sqrt(x * x + z * z);
    const double push_x = 4 * (x * scale - velocity[0]), push_z = 4 * (z * scale - velocity[2]);
    const double lever = RADIUS * fmin(1, 6 / sqrt(push_x * push_x + push_z * push_z));
    dBodyAddTorque(g->ball, lever * push_z, 0, -lever * push_x);
}

static void step(game *g, double s) {
    const dReal *at = dBodyGetPosition(g->ball);
    ode_ground_follow(&g->ground, g->snapshot, (wbm_xz){at[0], at[2]}, REACH);
    steer(g, s);
    dSpaceCollide2(g->shape, (dGeomID)g->ground.space, g, touch);
    dWorldStep(g->physics, STEP);
    dJointGroupEmpty(g->contacts);
}

static void roll(game *g) {
    double worst_gap = 0;
    size_t most_patches = 0;
    bool is_edited = false;
    const dReal *at = dBodyGetPosition(g->ball);
    wbm_hit under = ground_under(g, at);
    for (int i = 0; i < MAX_STEPS && under.road.id && under.s < 560; i++) {
        step(g, under.s);
        under = ground_under(g, at);
        worst_gap = fmax(worst_gap, fabs((at[1] - under.position.y) * under.normal.y - RADIUS));
        if (g->ground.patch_count > most_patches) most_patches = g->ground.patch_count;
        if (is_edited || at[0] < 210) continue;

        double hill;
        CHECK(wbm_snapshot_height(g->snapshot, (wbm_xz){at[0], at[2]}, &hill, &error));
        printf("in the tunnel, %.0f m under the hill\n", hill - under.position.y);
        lay_road(g, (wbm_position){600, 80, WBM_SOME(6)});
        is_edited = true;
    }
    printf("%s the new road, %.0f m to the side of the old one and %.0f m above it\n", under.road.id ? "on" : "off",
           under.position.z, under.position.y);
    printf("never more than %.0f mm from the ground\n", ceil(worst_gap * 1000));
    printf("held at most %zu of %zu tiles and pieces\n", most_patches, g->ground.made);
}

int main(void) {
    wbm_context *context;
    CHECK(wbm_context_create(NULL, &context, &error));
    game g = {0};
    open_world(&g, context);
    open_physics(&g);
    roll(&g);
    close_physics(&g);
    wbm_world_destroy(g.world);
    wbm_profile_release(g.profile);
    wbm_context_destroy(context);
    return 0;
}
