/* Finds the surroundings that change a profile, by building a short road of it in each and comparing what was built.
 *
 * A part is an edge of a shape or a marking in the road's cross-section, or a prop. All these trial roads start at one
 * point, so that what is random about their props is alike, and each lies wholly in its surroundings. */
#include "preview/surroundings.h"

#include "preview/cross_section.h"
#include "space.h"
#include "wayberm/terrain.h"

/* Metres. The relief is past the default heights for a bridge and a tunnel. */
#define RELIEF 16.0
#define SITE_SPACING 3000.0
#define CLEARANCE 0.15
#define BEFORE_THE_BEND 2.0
#define TIGHTEST_RADIUS 20.0
#define TRIAL_LENGTH 40.0
#define SAME_PLACE 0.02
/* Degrees. A trial's bend is longer than TRIAL_LENGTH, and one that is shown stays in the picture. */
#define TRIAL_TURN 120.0
#define SHOWN_TURN 30.0

static const struct {
    const char *name;
    double height, length; /* Of the terrain beside the road, and how far along the road it lasts. */
} sites[SITE_COUNT] = {
    [ON_THE_LEVEL] = {""},
    [AT_A_DROP] = {"at a drop", -RELIEF, 10},
    [AT_A_RISE] = {"at a rise", RELIEF, 12},
    [ON_A_BRIDGE] = {"on a bridge", -RELIEF, 18},
    [IN_A_TUNNEL] = {"in a tunnel", RELIEF, 60},
};

char *surroundings_name(surroundings place) {
    const char *bend = place.turn > 0 ? "in a right bend" : place.turn < 0 ? "in a left bend" : "";
    return text_of("%s%s%s", sites[place.site].name, place.site && place.turn ? ", " : "", bend);
}

static wbm_status set_terrain(wbm_world *world, const wbm_curve_point *heights, size_t count, wbm_error *error) {
    wbm_field *z = NULL, *height = NULL;
    wbm_status status = wbm_field_apply(wbm_context_registry(wbm_world_context(world)), WBM_FIELD_Z, NULL, &z, error);
    if (status == WBM_OK) status = wbm_field_curve(z, heights, count, &height, error);
    if (status == WBM_OK) status = wbm_world_set_terrain(world, &(wbm_terrain_desc){height}, error);
    wbm_field_release(height);
    wbm_field_release(z);
    return status;
}

wbm_status surroundings_shape_terrain(wbm_world *world, wbm_error *error) {
    wbm_curve_point heights[SITE_COUNT][4];
    for (int i = 0; i < SITE_COUNT; i++) {
        /* The camera stands south of the road's start, so a hill that it looks at begins only there. */
        const double start = i * SITE_SPACING, south = i == AT_A_RISE ? start - 2 : start + 200;
        heights[i][0] = (wbm_curve_point){start - sites[i].length - 8, 0};
        heights[i][1] = (wbm_curve_point){start - sites[i].length - 3, sites[i].height};
        heights[i][2] = (wbm_curve_point){south, sites[i].height};
        heights[i][3] = (wbm_curve_point){south + 1, 0};
    }
    return set_terrain(world, &heights[0][0], sizeof heights / sizeof heights[0][0], error);
}

/* How far a profile reaches from the centreline, and how far its lowest edge lies below that. */
static wbm_uh extent_of(const wbm_profile *profile) {
    wbm_uh extent = {0};
    for (size_t i = 0; i < wbm_profile_section_count(profile); i++) {
        const wbm_section_place place = wbm_profile_section(profile, i);
        extent.u = fmax(extent.u, fabs(place.inner.u + place.scale * wbm_section_width(place.section)));
        extent.h = fmax(extent.h, -place.inner.h - fmin(0, wbm_section_rise(place.section)));
    }
    return extent;
}

wbm_vec3 surroundings_start(surroundings place, const wbm_profile *profile, double x) {
    return (wbm_vec3){x, extent_of(profile).h + CLEARANCE, (double)place.site * SITE_SPACING};
}

static wbm_road_desc road_through(surroundings place, wbm_profile *profile, wbm_vec3 start, double length, double turn,
                                  wbm_road_point points[ROAD_POINT_COUNT]) {
    const double radius = fmax(TIGHTEST_RADIUS, 2 * extent_of(profile).u);
    const double tangent = place.turn ? radius * tan(turn / 2 * DEGREE) : 0;
    const wbm_vec3 corner = moved(start, direction_of(90, 0), place.turn ? BEFORE_THE_BEND + tangent : length);
    const wbm_vec3 places[] = {start, corner, moved(corner, direction_of(90 - place.turn * turn, 0), tangent + length)};
    for (size_t i = 0; i < ROAD_POINT_COUNT; i++)
        points[i] = (wbm_road_point){{places[i].x, places[i].z, WBM_SOME(start.y)}};
    return (wbm_road_desc){.profile = profile,
                           .points = points,
                           .point_count = place.turn ? 3 : 2,
                           .curve = WBM_CURVE_ARCS,
                           .radius = radius,
                           .bridge = WBM_SOME(place.site == ON_A_BRIDGE ? RELIEF / 2 : WBM_NEVER),
                           .tunnel = WBM_SOME(place.site == IN_A_TUNNEL ? RELIEF / 2 : WBM_NEVER)};
}

wbm_road_desc surroundings_road(surroundings place, wbm_profile *profile, wbm_vec3 start, double length,
                                wbm_road_point points[ROAD_POINT_COUNT]) {
    return road_through(place, profile, start, length, SHOWN_TURN, points);
}

/* An edge has its kind as `what`, and its middle as `at`. A prop has its model, and its `s` and side. */
typedef struct part {
    uint64_t what;
    wbm_uh at;
} part;

typedef struct trials {
    wbm_world *world;
    wbm_road road;
    LIST(part) known;
} trials;

static void note_part(trials *work, part found) {
    for (size_t i = 0; i < work->known.count; i++) {
        const part *known = &work->known.items[i];
        if (known->what == found.what && fabs(known->at.u - found.at.u) + fabs(known->at.h - found.at.h) < SAME_PLACE)
            return;
    }
    APPEND(&work->known, found);
}

static void note_prop(void *user, const wbm_prop *prop) {
    /* A terminal stands at the road's start, and only says again what the edges do. */
    if (prop->s > 0 && prop->s < TRIAL_LENGTH) note_part(user, (part){prop->model.id, {prop->s, prop->reflected}});
}

static wbm_status try_in(trials *work, surroundings place, wbm_profile *profile, wbm_error *error) {
    const wbm_vec3 start = surroundings_start((surroundings){0}, profile, 0);
    wbm_road_point points[ROAD_POINT_COUNT];
    const wbm_road_desc desc =
        road_through(place, profile, start, place.turn ? 1 : 2 * TRIAL_LENGTH, TRIAL_TURN, points);
    wbm_status status = work->road.id ? wbm_world_update_road(work->world, work->road, &desc, error)
                                      : wbm_world_add_road(work->world, &desc, &work->road, error);
    const wbm_curve_point level[] = {{0, sites[place.site].height}, {1, sites[place.site].height}};
    if (status == WBM_OK && !place.turn) status = set_terrain(work->world, level, COUNT_OF(level), error);
    wbm_snapshot *snapshot = NULL;
    if (status == WBM_OK) status = wbm_world_commit(work->world, &snapshot, error);
    if (status != WBM_OK) return status;
    cross_section slice = cross_section_edges(snapshot, work->road, start);
    for (size_t i = 0; i < slice.edges.count; i++) {
        const section_edge *edge = &slice.edges.items[i];
        if (edge->kind != WBM_MESH_SURFACE) note_part(work, (part){edge->kind, edge->a});
    }
    cross_section_free(&slice);
    return wbm_snapshot_visit_props(snapshot, work->road, note_prop, work, error);
}

wbm_status surroundings_find(wbm_context *context, wbm_profile *profile, surroundings_list *found, wbm_error *error) {
    static const int turns[] = {0, 1, -1};
    trials work = {0};
    wbm_status status = wbm_world_create(context, &(wbm_world_desc){.area = {-1, -1, 1, 1}}, &work.world, error);
    found->count = 0;
    for (int i = 0; i < SURROUNDINGS_COUNT && status == WBM_OK; i++) {
        const surroundings place = {(site)(i / 3), turns[i % 3]};
        const size_t before = work.known.count;
        status = try_in(&work, place, profile, error);
        if (i == 0 || work.known.count > before) found->items[found->count++] = place;
    }
    wbm_world_destroy(work.world);
    free(work.known.items);
    return status;
}
