/* What a host receives of a road's lines, and of the paint and signs of the stock junction styles. */
#include "base/maths/vector.h"
#include "base/memory.h"
#include "scenes.h"
#include "wayberm/junction_style.h"
#include "wayberm/query.h"

#include <stdio.h>
#include <string.h>

/* A stock street has lanes of 3.25 m, and the faces of its kerbs lie 0.25 m beyond those. */
#define LANE 3.25
#define ROAD                                                                                                           \
    "local function road(profile, x0, z0, x1, z1)\n"                                                                   \
    "  return world:road { profile = profile, points = { { x0, z0 }, { x1, z1 } } } end\n"
#define WORLD(keys) WB "local world = wb.world { area = { -99, -99, 99, 99 }, " keys " }\n" ROAD
/* The street that runs east has priority. Drivers from the south head towards -z. */
#define CROSSROADS "local main, side = road('stock:street', -90, 0, 90, 0), road('stock:street', 0, 90, 0, -90)\n"

static wbm_snapshot *build(stage *on, const char *text) {
    assert_runs(on, text);
    wbm_snapshot *snapshot = NULL;
    assert_ok(wbm_world_commit(wbm_script_world(on->script), &snapshot, &error));
    return snapshot;
}

static uint64_t hash_of(stage *on, const char *text) {
    uint64_t hash = 0;
    assert_ok(wbm_snapshot_hash(build(on, text), NULL, &hash, &error));
    return hash;
}

static const wbm_registry *registry_of(const wbm_snapshot *snapshot) {
    return wbm_context_registry(wbm_snapshot_context(snapshot));
}

typedef struct paint_search {
    const wbm_registry *registry;
    wbm_xz place;
    const char *found;
} paint_search;

static bool covers(const wbm_mesh_data *mesh, size_t first_index, wbm_xz place) {
    const uint32_t *indices = mesh->indices + first_index;
    const wbm_xz local = wbm_xz_sub(place, wbm_xz_of(mesh->origin));
    for (size_t k = 0; k < 3; k++) {
        const float *from = mesh->vertices[indices[k]].position, *to = mesh->vertices[indices[(k + 1) % 3]].position;
        if (wbm_xz_cross(wbm_xz_sub((wbm_xz){from[0], from[2]}, local), wbm_xz_sub((wbm_xz){to[0], to[2]}, local)) > 0)
            return false;
    }
    return true;
}

static bool find_paint(void *user, const wbm_piece *piece) {
    paint_search *search = user;
    const wbm_mesh_data *mesh = wbm_mesh_get(search->registry, piece->mesh);
    for (size_t i = 0; mesh && i < mesh->part_count; i++) {
        const wbm_mesh_part *part = &mesh->parts[i];
        for (size_t k = 0; part->kind == WBM_MESH_MARKING && k < part->index_count; k += 3) {
            if (covers(mesh, part->first_index + k, search->place))
                search->found = wbm_material_get(search->registry, piece->materials[part->slot])->name;
        }
    }
    return !search->found;
}

/* The name of its material, or NULL. */
static const char *paint_at(const wbm_snapshot *snapshot, double x, double z) {
    paint_search search = {registry_of(snapshot), {x, z}};
    wbm_snapshot_visit_pieces(snapshot, find_paint, &search);
    return search.found;
}

/* What a straight line meets, to 2 cm. `first` and `last` count from its start. */
typedef struct strokes {
    int count;
    double length, first, last;
} strokes;

static strokes strokes_on(const wbm_snapshot *snapshot, double x0, double z0, double x1, double z1) {
    const double step = 0.02, length = wbm_xz_distance((wbm_xz){x0, z0}, (wbm_xz){x1, z1});
    strokes met = {0};
    bool was_painted = false;
    for (int i = 0; i < (int)(length / step); i++) {
        const double along = (i + 0.5) * step;
        const bool is_painted = paint_at(snapshot, x0 + (x1 - x0) * along / length, z0 + (z1 - z0) * along / length);
        if (is_painted && !met.count) met.first = along;
        if (is_painted) met.last = along;
        met.count += is_painted && !was_painted;
        met.length += is_painted * step;
        was_painted = is_painted;
    }
    return met;
}

typedef struct copies {
    const wbm_registry *registry;
    const char *word;
    size_t count;
    wbm_transform items[64];
} copies;

static bool find_copies(void *user, const wbm_piece *piece) {
    copies *found = user;
    for (size_t i = 0; i < piece->instance_count; i++) {
        if (!strstr(wbm_model_get(found->registry, piece->instances[i].model)->name, found->word)) continue;
        assert_true(found->count < 64);
        found->items[found->count++] = piece->instances[i].transform;
    }
    return true;
}

/* Of the models that have a word in their names. */
static copies copies_of(const wbm_snapshot *snapshot, const char *word) {
    copies found = {registry_of(snapshot), word};
    wbm_snapshot_visit_pieces(snapshot, find_copies, &found);
    return found;
}

static const wbm_lane *lane_near(const wbm_snapshot *snapshot, double x, double z, const char *kind) {
    const wbm_lane *lane = NULL;
    double s = 0;
    assert_ok(wbm_snapshot_nearest_lane(snapshot, (wbm_position){x, z}, kind, &lane, &s, &error));
    assert_non_null(lane);
    return lane;
}

static void keep_lane(void *user, const wbm_lane *lane) {
    const wbm_lane **kept = user;
    if (!*kept || wbm_lane_describe(lane).turn == WBM_TURN_STRAIGHT) *kept = lane;
}

/* One of the turns that the lane at a place leads into: the straight one, if it has that. */
static const wbm_lane *turn_from(const wbm_snapshot *snapshot, double x, double z) {
    const wbm_lane *turn = NULL;
    assert_ok(
        wbm_snapshot_visit_next_lanes(snapshot, lane_near(snapshot, x, z, NULL), keep_lane, (void *)&turn, &error));
    assert_non_null(turn);
    return turn;
}

static wbm_vec3 stop_of(const wbm_snapshot *snapshot, double x, double z) {
    wbm_turn_rules rules;
    assert_ok(wbm_snapshot_turn_rules(snapshot, turn_from(snapshot, x, z), &rules, &error));
    return rules.stop_line;
}

static void teeth_and_a_sign_face_those_who_give_way_on_either_side_of_the_road(void **state) {
    for (int side = -1; side <= 1; side += 2) {
        const wbm_snapshot *snapshot =
            build(*state, side > 0 ? WORLD("") CROSSROADS : WORLD("drive_on = 'left'") CROSSROADS);
        const double stop = stop_of(snapshot, side * LANE / 2, 40).z;
        /* Triangles 0.7 m high, whose bases take two thirds of the line, point at the driver. */
        const strokes tips = strokes_on(snapshot, side * 0.2, stop - 0.175, side * 6, stop - 0.175);
        const strokes bases = strokes_on(snapshot, side * 0.2, stop - 0.525, side * 6, stop - 0.525);
        assert_true(tips.count >= 4 && bases.count == tips.count);
        assert_near(bases.length / tips.length, 3, 0.5);
        assert_int_equal(strokes_on(snapshot, -side * 0.3, stop - 0.5, -side * 6, stop - 0.5).count, 0);
        assert_int_equal(strokes_on(snapshot, -20, LANE / 2, 20, LANE / 2).count, 0);

        const copies signs = copies_of(snapshot, "sign");
        assert_int_equal(signs.count, 2);
        assert_int_equal(copies_of(snapshot, "give_way_sign").count, 2);
        const wbm_transform *sign = &signs.items[signs.items->position.z < 0];
        assert_true(side * sign->position.x > LANE + 0.74 && side * sign->position.x < LANE + 2);
        assert_true(sign->position.z > stop - 0.01 && sign->position.z < stop + 4.01);
        assert_near(sign->x.z, 1, 1e-6);
    }
}

static void a_line_follows_the_edge_of_a_road_that_is_met_at_an_angle(void **state) {
    for (int way = -1; way <= 1; way += 2) {
        char scene[500];
        snprintf(
            scene, sizeof scene,
            WORLD("style = wb.junction_style { give_way = { lines = { { width = 0.3 } } } }") "local bare = wb.profile "
                                                                                              "{ left = { 'stock:lane' "
                                                                                              "}, right = { "
                                                                                              "'stock:lane' } }\n"
                                                                                              "road(bare, -90, 0, 90, "
                                                                                              "0) road(bare, %d, 90, "
                                                                                              "0, 0) world:junction { "
                                                                                              "at = { 0, 0 } }",
            50 * way);
        const wbm_snapshot *snapshot = build(*state, scene);
        const wbm_vec3 stop = stop_of(snapshot, way * 25 + 1.8, 45);
        const double x = stop.x - way * 0.8;
        const strokes left = strokes_on(snapshot, x - 0.6, LANE, x - 0.6, 20),
                      right = strokes_on(snapshot, x + 0.6, LANE, x + 0.6, 20);
        assert_near(left.length, 0.3, 0.03);
        assert_near(left.first, right.first, 0.03);
        assert_true(left.first > 0.5 && LANE + left.last < stop.z);
    }
}

static void the_road_with_priority_keeps_its_line_though_it_is_the_smaller(void **state) {
    const wbm_snapshot *snapshot =
        build(*state, WORLD("") "local wide = { 'stock:lane', 'stock:lined_lane' }\n"
                                "road(wb.profile { left = wide, right = wide }, -90, 0, 90, 0)\n"
                                "local small = road(wb.profile { left = { 'stock:lane' },\n"
                                "  right = { 'stock:lined_lane' } }, 0, 90, 0, -90)\n"
                                "world:junction { at = { 0, 0 }, priority = { small } }");
    /* It is in dashes, half paint and half gap, over the other's four lanes and 2.5 m to either side. */
    assert_near(strokes_on(snapshot, 0.14, 15, 0.14, -15).length, 30 - (4 * LANE + 5) / 2, 0.05);
    assert_int_equal(strokes_on(snapshot, LANE / 2, 15, LANE / 2, -15).count, 0);
    assert_int_equal(copies_of(snapshot, "give_way_sign").count, 2);
}

static void a_stop_has_a_bar_and_a_word_and_an_all_way_stop_its_own_sign(void **state) {
    const wbm_snapshot *snapshot = build(*state, WORLD("style = 'stock:american'") CROSSROADS
                                         "world:junction { at = { 0, 0 }, control = 'all_stop' }");
    const double stop = stop_of(snapshot, LANE / 2, 40).z;
    assert_near(strokes_on(snapshot, 1, stop + 1, 1, stop - 2).length, 0.6, 0.03);
    /* Its letters are 2.4 m high and end 2.4 m before the bar. Near their feet S and O have two strokes, T and P one.
     */
    assert_int_equal(strokes_on(snapshot, 0.2, stop + 4.2, LANE, stop + 4.2).count, 6);
    assert_int_equal(copies_of(snapshot, "all_way_stop_sign").count, 4);
}

static void a_stop_on_each_arm_becomes_an_all_way_stop_when_it_is_called_one(void **state) {
    const wbm_snapshot *snapshot =
        build(*state, WORLD("style = 'stock:american'") CROSSROADS
              "local arms = { { road = main, control = 'stop' }, { road = side, control = 'stop' } }\n"
              "local settings = world:junction { at = { 0, 0 }, arms = arms }\n"
              "world:wait() settings:update { control = 'all_stop' }");
    assert_int_equal(copies_of(snapshot, "all_way_stop_sign").count, 4);
}

static void a_crossing_reaches_from_kerb_to_kerb_and_leaves_out_the_median(void **state) {
    const wbm_snapshot *snapshot = build(*state, WORLD("style = wb.junction_style { crossing = { bars = { width = 3 } "
                                                       "} }") "road('stock:street', -90, 0, 90, 0)\n"
                                                              "local side = { 'stock:lane', 'stock:cycle_lane', "
                                                              "'stock:kerb', 'stock:pavement' }\n"
                                                              "road(wb.profile { left = side, right = side, center = "
                                                              "'stock:green_median' }, 0, 90, 0, 0)\n"
                                                              "world:junction { at = { 0, 0 }, crossings = true, "
                                                              "radius = 9 }");
    const strokes along = strokes_on(snapshot, 3, 3.5, 3, 20);
    assert_near(along.length, 3, 0.03);
    const double z = 3.5 + (along.first + along.last) / 2;
    int on_roadway = 0;
    for (int i = -120; i <= 120; i++) {
        wbm_hit hit;
        assert_ok(wbm_snapshot_probe(snapshot, (wbm_position){0.1 * i + 0.013, z}, &hit, &error));
        const bool is_asphalt =
            hit.found && strstr(wbm_material_get(registry_of(snapshot), hit.material)->name, "asphalt");
        assert_int_equal(paint_at(snapshot, 0.1 * i + 0.013, z) != NULL, is_asphalt);
        on_roadway += is_asphalt;
    }
    /* The corners' curves make it longer than the lanes are wide. */
    assert_true(0.1 * on_roadway > 2 * (LANE + 1.6) + 1);
}

#define TURN_LANES(x)                                                                                                  \
    "local half = { 'stock:lane', 'stock:dashed_lane' }\n"                                                             \
    "local main = road(wb.profile { left = half, right = half }, -90, 0, 90, 0)\n"                                     \
    "road('stock:street', 0, 90, 0, -90)\n"                                                                            \
    "local before = road('stock:street', " x ", 0, " x ", -90)\n"                                                      \
    "local settings = world:junction { at = { 0, 0 }, control = 'signals', crossings = true,\n"                        \
    "  arms = { { road = main, direction = 'backward', turns = { 'left', 'straight right' } } } }\n"

/* Each arrow is one stroke along the middle of its shaft, unless that is bent. */
static void arrows_repeat_up_the_lanes_that_have_turns_as_far_as_the_next_junction(void **state) {
    for (int is_near = 0; is_near < 2; is_near++) {
        const wbm_snapshot *snapshot =
            build(*state, is_near ? WORLD("") TURN_LANES("-58") : WORLD("") TURN_LANES("-80"));
        const double stop = stop_of(snapshot, -20, 1.5 * LANE).x, shaft = 1.5 * LANE - 0.35;
        const strokes straight = strokes_on(snapshot, stop - 0.1, shaft, -88, shaft);
        assert_int_equal(straight.count, is_near ? 2 : 3);
        assert_near(straight.first, 3, 0.5);
        /* The left arrow's head lies further to the driver's left than its tail. */
        const strokes head = strokes_on(snapshot, stop - 4, 0.2, stop - 4, 3),
                      tail = strokes_on(snapshot, stop - 7.5, 0.2, stop - 7.5, 3);
        assert_true(head.count && tail.count && head.first < tail.first - 0.5);
        assert_int_equal(strokes_on(snapshot, 15, -LANE / 2, 80, -LANE / 2).count, 0);
    }
}

static void a_world_that_is_restyled_and_edited_is_the_one_built_afresh(void **state) {
#define RESTYLE "wb.override('stock:continental', wb.get 'stock:british')\n"
    const uint64_t fresh = hash_of(*state, WB RESTYLE WORLD("") TURN_LANES("-80"));
    assert_int_not_equal(hash_of(*state, WORLD("") TURN_LANES("-80")), fresh);
    assert_int_equal(hash_of(*state, WORLD("") TURN_LANES("-80") "world:wait()\n" RESTYLE), fresh);
    assert_int_equal(hash_of(*state, WB RESTYLE WORLD("")
                                         TURN_LANES("-58") "world:wait()\n"
                                                           "before:update { points = { { -80, 0 }, { -80, -90 } } }"),
                     fresh);
    assert_int_equal(hash_of(*state,
                             WB RESTYLE WORLD("") TURN_LANES("-80") "settings:update { style = 'stock:american' }\n"
                                                                    "world:wait() settings:update { style = false }"),
                     fresh);
}

static void an_override_of_the_white_paint_reaches_a_junction_that_is_built(void **state) {
    const wbm_snapshot *snapshot =
        build(*state, WORLD("") CROSSROADS "world:junction { at = { 0, 0 }, control = 'all_stop' } world:wait()\n"
                                           "wb.override('stock:white_paint', wb.material { name = 'pink' })");
    const char *paint = paint_at(snapshot, LANE / 2, stop_of(snapshot, LANE / 2, 40).z - 0.25);
    assert_true(paint && strcmp(paint, "pink") == 0);
}

static void an_unpaved_road_gets_its_sign_and_no_paint(void **state) {
    const wbm_snapshot *snapshot = build(
        *state,
        WORLD("style = 'stock:british'") "road('stock:street', -90, 0, 90, 0) road('stock:rally_track', 0, 90, 0, 0)\n"
                                         "world:junction { at = { 0, 0 } }");
    for (int i = 1; i < 6; i++) assert_int_equal(strokes_on(snapshot, 0.5 * i, LANE + 0.3, 0.5 * i, 20).count, 0);
    assert_int_equal(copies_of(snapshot, "give_way_sign").count, 1);
}

static void signs_are_no_props_of_a_road(void **state) {
    assert_runs(*state, WORLD("") CROSSROADS
                "for _, prop in ipairs(side:props()) do assert(prop.model.name == 'street_lamp') end");
}

static void a_cycle_track_has_marks_along_both_edges_over_a_mouth(void **state) {
    const wbm_snapshot *snapshot = build(
        *state,
        WORLD(
            "") "local side = { 'stock:lined_lane', 'stock:kerb', 'stock:verge', 'stock:cycleway', 'stock:pavement' }\n"
                "road(wb.profile { left = side, right = side }, -90, 0, 90, 0) road('stock:street', 0, 90, 0, 0)");
    const double inner = LANE + 0.45 + 1.2, outer = inner + 1.5;
    for (int side = -1; side <= 1; side += 2) {
        const double z = side > 0 ? outer + 0.2 : inner - 0.2;
        assert_near(strokes_on(snapshot, -2.5, z, 2.5, z).length, 2.5, 0.15);
        assert_int_equal(strokes_on(snapshot, -20, -z, 20, -z).count, 0);
    }
    assert_int_equal(strokes_on(snapshot, -20, inner + 0.75, 20, inner + 0.75).count, 0);
}

static void a_cycle_crossings_marks_take_the_place_of_the_lanes_own_lines(void **state) {
    const wbm_snapshot *snapshot = build(
        *state, WORLD("") "local function line(at) return { material = 'stock:yellow_paint', at = at } end\n"
                          "local strip = wb.get('stock:cycle_lane'):with { markings = { line(0.14), line(1.45) } }\n"
                          "local side = { 'stock:lane', strip, 'stock:kerb', 'stock:pavement' }\n"
                          "road(wb.profile { left = side, right = side }, -30, 0, 30, 0)\n"
                          "road('stock:street', 0, 30, 0, 0)");
    assert_int_equal(strokes_on(snapshot, -4, LANE + 1.45, 4, LANE + 1.45).count, 0);
    assert_near(strokes_on(snapshot, -2, LANE + 1.8, 2, LANE + 1.8).length, 2, 0.1);
    /* Cars that turn cross the inner line, but only on their side of the road. */
    assert_near(strokes_on(snapshot, -2, LANE + 0.14, 2, LANE + 0.14).length, 2, 0.1);
    assert_near(strokes_on(snapshot, -2, -LANE - 0.14, 2, -LANE - 0.14).length, 4, 0.1);
}

/* Its solid centre line lies 0.14 m to the right. */
#define LINED_TEE(profile)                                                                                             \
    WORLD("")                                                                                                          \
    "local main = road(wb.get('stock:street'):with { right = { 'stock:lined_lane', 'stock:kerb', 'stock:pavement' } "  \
    "}, -30, 0, 30, 0)\n"                                                                                              \
    "local side = road('" profile "', 0, 30, 0, 0)\n"
#define NO_LEFT_IN "{ from = main, to = side, turn = 'left' }"
#define NO_LEFT_OUT "{ from = side, to = main, turn = 'left' }"

static void a_solid_centre_line_turns_to_dashes_where_traffic_may_cross_it(void **state) {
    static const struct {
        const char *scene;
        double painted;
    } cases[] = {
        {LINED_TEE("stock:street"), 4},
        {LINED_TEE("stock:street") "world:junction { at = { 0, 0 }, forbid = { " NO_LEFT_IN " } }", 4},
        {LINED_TEE("stock:street") "world:wait() world:junction { at = { 0, 0 }, forbid = { " NO_LEFT_IN
                                   ", " NO_LEFT_OUT " } }",
         8},
        {LINED_TEE("stock:driveway"), 8},
    };
    for (size_t i = 0; i < WBM_COUNT_OF(cases); i++) {
        const wbm_snapshot *snapshot = build(*state, cases[i].scene);
        assert_near(strokes_on(snapshot, -4, 0.14, 4, 0.14).length, cases[i].painted, 0.1);
        assert_near(strokes_on(snapshot, -9, 0.14, -7, 0.14).length, 2, 0.1);
    }
}

/* The dashes of a stock street start at each multiple of 9 m, and are 3 m long. */
static bool has_dash(const wbm_snapshot *snapshot, int number, double z) {
    return paint_at(snapshot, 9 * number + 1.5, z) != NULL;
}

#define WITH_EDIT(profile, edit)                                                                                       \
    WORLD("")                                                                                                          \
    "world:road { profile = " profile ", points = { { 0, 0 }, { 99, 0 } },\n"                                          \
    "  stretches = { { from = 45, to = 60, transition = 30, " edit " } } }"

static void the_centre_line_stays_beside_a_lane_that_is_inserted_innermost(void **state) {
    static const char *const scenes[] = {
        WITH_EDIT("'stock:street'", "right = { insert = 'stock:lane', after = 0 }"),
        WITH_EDIT("'stock:street'", "right = { insert = 'stock:dashed_lane', after = 0 }"),
        WITH_EDIT("'stock:street'", "left = { insert = 'stock:lane', after = 0 }"),
        WITH_EDIT("'stock:street'", "left = { insert = 'stock:dashed_lane', after = 0 }"),
    };
    for (size_t i = 0; i < WBM_COUNT_OF(scenes); i++) {
        const wbm_snapshot *snapshot = build(*state, scenes[i]);
        for (int k = 0; k < 11; k++) assert_true(has_dash(snapshot, k, 0.06) && !has_dash(snapshot, k, -0.06));
        assert_true(has_dash(snapshot, 6, (i < 2 ? 1 : -1) * (LANE + 0.06)));
        assert_int_equal(strokes_on(snapshot, 19.5, -1, 19.5, 1).count, 1);
    }
}

static void a_solid_centre_line_is_no_lane_line_beside_an_inserted_lane(void **state) {
    const wbm_snapshot *snapshot = build(
        *state, WITH_EDIT("wb.profile { left = { 'stock:lane' }, right = { 'stock:lined_lane', 'stock:dashed_lane' } }",
                          "right = { insert = 'stock:lane', after = 0 }"));
    for (int x = 1; x < 99; x += 4) assert_non_null(paint_at(snapshot, x, 0.14));
    assert_true(has_dash(snapshot, 6, LANE + 0.06));
    assert_null(paint_at(snapshot, 50, LANE + 0.14));
}

#define YELLOW_AREA "local area = world:paint { road = main, material = 'stock:yellow_paint', "
#define PAINTED(area) LINED_TEE("stock:driveway") YELLOW_AREA area " }\n"
#define ZEBRA "between = { -3.2, 3.2 }, fill = 'zebra'"

static void a_roads_lines_stop_at_a_painted_pattern(void **state) {
    /* The six bars leave a gap over the line. The second crossing lies within the junction. */
    const wbm_snapshot *snapshot = build(
        *state, PAINTED("from = 8, to = 11, " ZEBRA) "world:paint { road = main, from = 28, to = 31, " ZEBRA " }");
    for (int x = -22; x < 0; x += 20) {
        const strokes line = strokes_on(snapshot, x - 2, 0.14, x + 5, 0.14);
        assert_int_equal(line.count, 2);
        assert_near(line.length, 2, 0.05);
    }
    /* This wedge takes in the line from s = 10 on. */
    snapshot = build(*state, PAINTED("from = 5, to = 15, between = { 1.14, 2 }, taper = { -0.86, 2 }, fill = 'hatch'"));
    assert_string_equal(paint_at(snapshot, -21, 0.14), "white_paint");
    for (int i = 0; i < 8; i++) {
        const char *paint = paint_at(snapshot, -19 + i / 2.0, 0.14);
        assert_true(!paint || !strcmp(paint, "yellow_paint"));
    }
}

static void lines_come_back_when_a_pattern_moves_or_goes(void **state) {
    const uint64_t moved = hash_of(*state, PAINTED("from = 28, to = 31, " ZEBRA));
    assert_int_equal(
        hash_of(*state, PAINTED("from = 8, to = 11, " ZEBRA) "world:hash() area:update { from = 28, to = 31 }"), moved);
    const uint64_t bare = hash_of(*state, LINED_TEE("stock:driveway"));
    assert_int_equal(hash_of(*state, PAINTED("from = 28, to = 31, " ZEBRA) "world:hash() area:remove()"), bare);
}

static void a_roundabout_has_its_own_signs_which_follow_the_side_of_driving(void **state) {
#define ROUNDABOUT                                                                                                     \
    "world:road { profile = 'stock:ramp', closed = true, points = { { 18, 0 }, { 0, -18 }, { -18, 0 }, { 0, 18 } } "   \
    "}\n"                                                                                                              \
    "road('stock:street', 0, 90, 0, 18) road('stock:street', 0, -90, 0, -18)"
    const wbm_snapshot *snapshot = build(*state, WORLD("") ROUNDABOUT);
    assert_int_equal(copies_of(snapshot, "roundabout_sign").count, 2);
    assert_int_equal(copies_of(snapshot, "clockwise").count, 0);
    assert_int_equal(copies_of(build(*state, WORLD("drive_on = 'left'") ROUNDABOUT), "clockwise").count, 2);
}

static void a_splitter_island_has_a_sign_on_each_nose_and_words_keep_to_the_lane_beside_it(void **state) {
    const wbm_snapshot *snapshot = build(*state, WORLD("style = 'stock:british', drive_on = 'left'") CROSSROADS
                                         "world:junction { at = { 0, 0 }, arms = { { road = side, direction = "
                                         "'backward', island = 16, control = 'stop' } } }");
    const copies signs = copies_of(snapshot, "keep_left_bollard");
    assert_int_equal(signs.count, 2);
    const wbm_transform *outer = &signs.items[signs.items[1].position.z > signs.items[0].position.z],
                        *inner = &signs.items[outer == signs.items];
    assert_true(outer->x.z > 0.99 && inner->x.z < -0.99 && outer->position.z > inner->position.z + 8);
    assert_near(fabs(outer->position.x) + fabs(inner->position.x), 0, 0.01);
    /* The island is 1.8 m wide, so the middle of the lane lies 0.9 m further out. */
    const double z = stop_of(snapshot, -LANE / 2, 60).z + 2.4;
    const strokes word = strokes_on(snapshot, -1.3, z, -4.1, z);
    assert_near(1.3 + (word.first + word.last) / 2, 0.9 + LANE / 2, 0.2);
}

static void the_chevrons_of_an_exit_point_at_the_traffic(void **state) {
#define CHEVRONS "style = wb.junction_style { gore = { width = 0.5, every = 8, chevrons = true } }"
    const wbm_snapshot *snapshot =
        build(*state, WORLD(CHEVRONS) "road('stock:ramp', -200, 0, 200, 0) road('stock:ramp', -60, 1, 140, 21)");
    /* At x = 10 the lanes' edges are 4 m apart. The bars leave 0.45 m of that on each side, and slant by 45 degrees. */
    const strokes middle = strokes_on(snapshot, 6, 4, 14, 4);
    assert_int_equal(middle.count, 1);
    assert_near(middle.length, 0.5, 0.1);
    const double x = 6 + middle.first;
    const strokes left = strokes_on(snapshot, x, 3, x + 3, 3), right = strokes_on(snapshot, x, 5, x + 3, 5);
    assert_true(left.count == 1 && right.count == 1 && left.first > 0.3 && right.first > 0.3);
}

typedef struct clearance_check {
    const wbm_snapshot *snapshot;
    wbm_vec3 post;
    const char *scene;
} clearance_check;

static void expect_clear_of_lane(void *user, const wbm_lane *lane) {
    const clearance_check *check = user;
    const wbm_route *line = NULL;
    assert_ok(wbm_snapshot_lane_line(check->snapshot, lane, &line, &error));
    const double away =
        wbm_route_nearest(line, (wbm_position){check->post.x, check->post.z}, 0, wbm_route_length(line)).distance;
    /* Half a lorry, or half a bicycle. */
    if (away < (strcmp(wbm_lane_describe(lane).kind, "car") == 0 ? 1.3 : 0.5))
        fail_msg("a post at %g, %g is %g m from a lane in %s", check->post.x, check->post.z, away, check->scene);
}

static void posts_stand_on_the_ground_and_clear_of_every_lane(void **state) {
    static const char *const profiles[] = {"street", "avenue", "country_road", "high_street", "tram_street"};
    static const char *const styles[] = {"continental", "british", "american"}, *const words[] = {"sign", "beacon"};
    for (int i = 0; i < 30; i++) {
        char scene[600];
        snprintf(scene, sizeof scene,
                 WORLD("style = 'stock:%s', drive_on = '%s'") "world:terrain { height = wb.field.x * 0.04 }\n"
                                                              "road('stock:%s', -90, 0, 90, 0) road('stock:%s', -%d, "
                                                              "90, %d, -90)\n"
                                                              "world:junction { at = { 0, 0 }, control = '%s', "
                                                              "crossings = %s, radius = %d }",
                 styles[i % 3], i % 7 < 3 ? "left" : "right", profiles[i % 5], profiles[i / 6], i % 4 * 30, i % 4 * 30,
                 i % 2 ? "signals" : "priority", i % 8 < 5 ? "true" : "false", 3 + i % 11);
        const wbm_snapshot *snapshot = build(*state, scene);
        size_t count = 0;
        for (size_t k = 0; k < 2; k++) {
            const copies posts = copies_of(snapshot, i % 2 ? k ? "signal_mast" : "signal_pole" : words[k]);
            for (const wbm_transform *post = posts.items; post < posts.items + posts.count; post++) {
                /* A mast's arm is stretched. */
                if (wbm_length(post->z) > 1.001) continue;
                clearance_check check = {snapshot, post->position, scene};
                assert_ok(wbm_snapshot_visit_lanes(snapshot, NULL, "car", expect_clear_of_lane, &check, &error));
                assert_ok(wbm_snapshot_visit_lanes(snapshot, NULL, "bicycle", expect_clear_of_lane, &check, &error));
                wbm_hit hit;
                assert_ok(
                    wbm_snapshot_probe(snapshot, (wbm_position){post->position.x, post->position.z}, &hit, &error));
                assert_near(post->position.y, hit.position.y, hit.junction.id ? 0.01 : 0.5);
                count++;
            }
        }
        if (count < (i % 2 ? 4u : 2u)) fail_msg("only %zu posts stand in %s", count, scene);
    }
}

typedef struct heads {
    size_t count;
    wbm_signal_head items[64];
} heads;

static void keep_head(void *user, const wbm_signal_head *head) {
    heads *all = user;
    assert_true(all->count < 64);
    all->items[all->count++] = *head;
}

static void heads_show_what_their_lanes_do_and_a_protected_turn_has_its_own(void **state) {
    const wbm_snapshot *snapshot = build(*state, WORLD("") TURN_LANES("-80"));
    const wbm_lane *left = turn_from(snapshot, -30, LANE / 2), *straight = turn_from(snapshot, -30, 1.5 * LANE);
    const wbm_lane *crossing = lane_near(snapshot, 0, 2 * LANE + 3.3, "foot");
    const size_t posted = copies_of(snapshot, "_head").count;
    unsigned seen = 0;
    for (int i = 0; i < 300; i++) {
        heads all = {0};
        assert_ok(wbm_snapshot_visit_signal_heads(snapshot, NULL, 0.5 * i, keep_head, &all, &error));
        assert_int_equal(all.count, posted);
        for (const wbm_signal_head *head = all.items; head < all.items + all.count; head++) {
            const wbm_transform *at = &head->transform;
            const bool is_walkers = !head->turns && at->position.z > 2 * LANE + 1 && fabs(at->x.x) > 0.99;
            if (!is_walkers && (!head->turns || at->x.x > -0.99)) continue;
            const int kind = is_walkers ? 0 : head->turns == WBM_TURNS(WBM_TURN_LEFT) ? 1 : 2;
            wbm_signal wanted = WBM_SIGNAL_NONE;
            assert_ok(wbm_snapshot_lane_signal(snapshot, (const wbm_lane *[]){crossing, left, straight}[kind], 0.5 * i,
                                               &wanted, &error));
            assert_int_equal(head->signal, wanted);
            static const char *const lamps[][3] = {{"green_man_lamp", "red_man_lamp", "red_man_lamp"},
                                                   {"green_left_lamp", "amber_left_lamp", "red_left_lamp"},
                                                   {"green_lamp", "amber_lamp", "red_lamp"}};
            assert_string_equal(wbm_model_get(registry_of(snapshot), head->lamp)->name,
                                lamps[kind][wanted - WBM_SIGNAL_GREEN]);
            seen |= 1u << (3 * kind + (int)wanted - WBM_SIGNAL_GREEN);
        }
    }
    assert_int_equal(seen, 0x1ff);
    assert_true(wbm_snapshot_has_signals(snapshot));
    heads none = {0};
    assert_ok(wbm_snapshot_visit_signal_heads(snapshot, &(wbm_area){200, 200, 300, 300}, 0, keep_head, &none, &error));
    assert_int_equal(none.count, 0);
}

static void a_fault_in_a_style_names_its_key(void **state) {
    assert_reports(*state, WB "wb.junction_style { stop = { lines = { { width = 0.001 } } } }",
                   "main.lua:1:", "stop.lines[1].width", "0.001");
    assert_reports(*state, WB "wb.junction_style { crossing = { bars = { width = 1, shape = 'diamond' } } }",
                   "crossing.bars.dash", "shape");
    assert_reports(*state, WB "wb.junction_style { stop = { symbols = { { distance = 1 } } } }", "stop.symbols[1]",
                   "text");
    assert_reports(*state, WB "wb.junction_style { gore = { width = 2, every = 1 } }", "gore.every");
    assert_reports(*state, WB "wb.junction_style { arrows = { count = 99 } }", "arrows.count", "99");
    assert_reports(*state, WB "wb.junction_style { arrows = { draw = function() return 5 end } }", "arrows.draw");
    assert_reports(*state, WB "wb.world { style = 'stock:britsh' }", "style", "stock:british");
    assert_reports(*state, WB "wb.world { style = 'stock:street' }", "style", "junction_style");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(teeth_and_a_sign_face_those_who_give_way_on_either_side_of_the_road),
        stage_test(a_line_follows_the_edge_of_a_road_that_is_met_at_an_angle),
        stage_test(the_road_with_priority_keeps_its_line_though_it_is_the_smaller),
        stage_test(a_stop_has_a_bar_and_a_word_and_an_all_way_stop_its_own_sign),
        stage_test(a_stop_on_each_arm_becomes_an_all_way_stop_when_it_is_called_one),
        stage_test(a_crossing_reaches_from_kerb_to_kerb_and_leaves_out_the_median),
        stage_test(arrows_repeat_up_the_lanes_that_have_turns_as_far_as_the_next_junction),
        stage_test(a_world_that_is_restyled_and_edited_is_the_one_built_afresh),
        stage_test(an_override_of_the_white_paint_reaches_a_junction_that_is_built),
        stage_test(an_unpaved_road_gets_its_sign_and_no_paint),
        stage_test(signs_are_no_props_of_a_road),
        stage_test(a_cycle_track_has_marks_along_both_edges_over_a_mouth),
        stage_test(a_cycle_crossings_marks_take_the_place_of_the_lanes_own_lines),
        stage_test(a_solid_centre_line_turns_to_dashes_where_traffic_may_cross_it),
        stage_test(the_centre_line_stays_beside_a_lane_that_is_inserted_innermost),
        stage_test(a_solid_centre_line_is_no_lane_line_beside_an_inserted_lane),
        stage_test(a_roads_lines_stop_at_a_painted_pattern),
        stage_test(lines_come_back_when_a_pattern_moves_or_goes),
        stage_test(a_roundabout_has_its_own_signs_which_follow_the_side_of_driving),
        stage_test(a_splitter_island_has_a_sign_on_each_nose_and_words_keep_to_the_lane_beside_it),
        stage_test(the_chevrons_of_an_exit_point_at_the_traffic),
        stage_test(posts_stand_on_the_ground_and_clear_of_every_lane),
        stage_test(heads_show_what_their_lanes_do_and_a_protected_turn_has_its_own),
        stage_test(a_fault_in_a_style_names_its_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
