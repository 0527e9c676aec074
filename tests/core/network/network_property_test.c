/* Any roads meet: random networks, each of which must be sound or report where it is not. Some are then edited,
 * and compared with one built afresh.
 *
 *     network_property_test [COUNT [FIRST_SEED [TEST]]]
 *
 * Even seeds use the profiles that a game would, and odd ones random profiles. */
#include "junction/fallbacks.h"
#include "support/built.h"
#include "support/random_roads.h"
#include "support/soundness.h"
#include "world/snapshot.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_COUNT = 30, MOST_ROADS = 8, PROFILES = 9, EDITS = 3 };

/* Metres: the widest profiles part within this at 3 degrees. */
#define STAR_REACH 900.0

typedef struct trial {
    yard *made;
    uint64_t first, count;
} trial;

typedef struct sketch {
    wbm_road_desc desc;
    wbm_road_point points[6];
    wbm_stretch_desc stretches[2];
    wbm_section_width_desc width;
    wbm_replacement replacement;
    wbm_road id; /* Null while it is not in the world. */
} sketch;

typedef struct scene {
    yard *made;
    dice from;
    dice edits; /* For side edits, which a seed of 0 never draws. The roads are the same with them as without. */
    wbm_profile *profiles[PROFILES];
    wbm_vec3 origin;
    wbm_xz slope;
    bool is_banked;
    bool is_town; /* Its profiles have pavements and cycle tracks, or are driveways. */
    sketch roads[MOST_ROADS];
    size_t count;
    wbm_world *world;
} scene;

static void choose_profiles(scene *play, bool is_random) {
    yard *made = play->made;
    wbm_section *lane = made->lane;
    wbm_section *lined = yard_section(
        made, (wbm_section_desc){.surfaces = LIST(wbm_surface_desc,
                                                  {made->asphalt, LIST(wbm_uh, {0, 0}, {2, -0.03}, {3.5, -0.1}), true}),
                                 .markings = LIST(wbm_marking_desc, {made->white, 0.1, 0.12, 3, 6}, {made->white, 3.3}),
                                 .lanes = LIST(wbm_lane_desc, {0, 3.5})});
    wbm_profile *usual[PROFILES] = {made->plain,
                                    made->street,
                                    made->fenced,
                                    yard_both_sides(made, SECTIONS(lined, made->ditch)),
                                    yard_both_sides(made, SECTIONS(lined, lined, made->pavement, made->fence)),
                                    yard_profile(made, (wbm_profile_desc){.right = SECTIONS(lined)}),
                                    yard_profile(made, (wbm_profile_desc){.left = SECTIONS(lane, made->pavement),
                                                                          .right = SECTIONS(lined, lane, made->fence)}),
                                    yard_profile(made, (wbm_profile_desc){.left = SECTIONS(lined, lane),
                                                                          .right = SECTIONS(lined, lane, made->ditch),
                                                                          .center = made->fence}),
                                    yard_profile(made, (wbm_profile_desc){.left = SECTIONS(lane, made->pavement),
                                                                          .right = SECTIONS(lane),
                                                                          .center = made->ditch})};
    for (size_t i = 0; i < PROFILES; i++)
        play->profiles[i] = is_random && i % 3 ? roll_profile(made, &play->from, false) : usual[i];
}

/* A path that rises by a step at its inner edge, which may be none. */
static wbm_section *path_of(yard *made, const char *kind, double step) {
    const wbm_uh points[] = {{0, 0}, {0, step}, {2, step + 0.02}};
    const size_t level = step == 0;
    return yard_section(
        made, (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {made->concrete, points + level, 3 - level}),
                                 .lanes = LIST(wbm_lane_desc, {0, 2, .kind = kind})});
}

static void choose_town_profiles(scene *play) {
    yard *made = play->made;
    wbm_section *lane = made->lane, *track = path_of(made, "bicycle", 0), *foot = path_of(made, "foot", 0);
    wbm_section *kerb = yard_section(
        made, (wbm_section_desc){
                  .role = "kerb",
                  .surfaces = LIST(wbm_surface_desc, {made->concrete, LIST(wbm_uh, {0, 0}, {0, 0.12}, {0.2, 0.12})})});
    wbm_section *lined = yard_section(
        made,
        (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {made->asphalt, LIST(wbm_uh, {0, 0}, {3.25, -0.07})}),
                           .markings = LIST(wbm_marking_desc, {made->white, 0.06, 0.12, 3, 6}),
                           .lanes = LIST(wbm_lane_desc, {0, 3.25})});
    wbm_profile *town[PROFILES] = {
        yard_both_sides(made, SECTIONS(lined, kerb, foot)),
        yard_both_sides(made, SECTIONS(lane, path_of(made, "foot", 0.15))),
        yard_both_sides(made, SECTIONS(lined, kerb, made->ditch, track, kerb, foot)),
        yard_both_sides(made, SECTIONS(lined, lined, path_of(made, "bicycle", 0.08), foot, made->fence)),
        yard_both_sides(made, SECTIONS(lane, track, made->fence, foot)),
        yard_profile(made, (wbm_profile_desc){.left = SECTIONS(lane, kerb, foot),
                                              .right = SECTIONS(lined, lane, kerb, track),
                                              .center = made->fence}),
        yard_profile(made, (wbm_profile_desc){.center = lane}),
        made->plain,
        play->from.seed % 2 ? roll_profile(made, &play->from, false) : made->fenced};
    for (size_t i = 0; i < PROFILES; i++) play->profiles[i] = town[i];
}

static wbm_profile *roll_any_profile(scene *play) { return play->profiles[roll_below(&play->from, PROFILES)]; }

static wbm_position on_the_slope(scene *play, wbm_xz place) {
    const double rise = wbm_xz_dot(play->slope, wbm_xz_sub(place, wbm_xz_of(play->origin)));
    return (wbm_position){place.x, place.z, {true, play->origin.y + rise + roll_between(&play->from, -0.4, 0.4)}};
}

/* A place on one of the roads before this one: an end, the centreline, or beside it. */
static wbm_road_sample roll_foothold(scene *play, size_t index) {
    const sketch *host = &play->roads[roll_below(&play->from, index)];
    const wbm_alignment *alignment = yard_alignment_on(play->made, host->desc, NULL, NULL);
    const bool is_end = roll_chance(&play->from, 0.45);
    const double share = is_end ? (double)roll_below(&play->from, 4) / 3 : roll_between(&play->from, 0, 1);
    const double s = (is_end ? floor(share) : share) * alignment->path.length;
    const wbm_road_sample centre = wbm_alignment_sample(alignment, s, 0);
    if (is_end || roll_chance(&play->from, 0.6)) return centre;
    return wbm_alignment_sample(alignment, s, roll_between(&play->from, -centre.left_width, centre.right_width));
}

/* Now and then, edits that fit any profile: each inserts a section, and may then alter that. The road is `length` long,
 * or more. */
static void roll_side_edits(scene *play, sketch *road, double length) {
    dice *from = &play->edits;
    yard *made = play->made;
    wbm_section *sections[] = {made->lane, made->pavement, made->fence, made->ditch};
    if (!from->seed || !roll_chance(from, 0.25)) return;
    const size_t side = roll_below(from, 3);
    const double start = roll_chance(from, 0.3) ? 0 : roll_between(from, 0, 0.8 * length);
    const double end = start + roll_between(from, 0.1, 1) * length;
    wbm_section *inserted = sections[roll_below(from, 4)];
    road->width = (wbm_section_width_desc){{inserted}, roll_between(from, 0.5, 6)};
    road->replacement = (wbm_replacement){{inserted}, sections[roll_below(from, 4)]};
    const wbm_side_edit alterations[] = {{.widths = {&road->width, 1}}, {.replace = &road->replacement, 1}};
    const wbm_side_edit edits[] = {{inserted, .after = {.number = {roll_chance(from, 0.3), 0}}},
                                   alterations[roll_below(from, 2)]};
    road->desc.stretches = road->stretches;
    road->desc.stretch_count = 1 + roll_below(from, 2);
    for (size_t i = 0; i < 2; i++) {
        wbm_stretch_desc *stretch = &road->stretches[i];
        *stretch = (wbm_stretch_desc){start + (double)i * length / 20, end};
        *(side == 0 ? &stretch->both : side == 1 ? &stretch->left : &stretch->right) = edits[i];
    }
}

static void roll_sketch(scene *play, size_t index) {
    dice *from = &play->from;
    sketch *road = &play->roads[index];
    *road = (sketch){{.profile = roll_any_profile(play), .points = road->points}, .id = road->id};
    const wbm_road_sample start = index ? roll_foothold(play, index) : (wbm_road_sample){play->origin, {1, 0, 0}};
    const bool is_shallow = roll_chance(from, 0.25);
    double heading = wbm_heading_of(wbm_xz_of(start.forward)) + WBM_PI * (double)roll_below(from, 2);
    heading += (roll_chance(from, 0.5) ? 1 : -1) *
               (is_shallow ? roll_between(from, 0.06, 0.4) : roll_between(from, 0.4, 1.57));
    road->desc.closed = roll_chance(from, 0.1);
    const size_t count = road->desc.point_count = road->desc.closed ? 6 : 2 + roll_below(from, 3);
    const double leg =
        road->desc.closed ? roll_between(from, 25, 60) : roll_between(from, 120, 400) / (double)(count - 1);
    wbm_xz place = wbm_xz_of(start.position);
    if (index && roll_chance(from, 0.3))
        place = wbm_xz_along(place, wbm_direction_of(heading), -leg * roll_between(from, 0, 0.9));
    const bool is_reversed = roll_chance(from, 0.5);
    for (size_t i = 0; i < count; i++) {
        wbm_road_point *point = &road->points[is_reversed ? count - 1 - i : i];
        point->position = on_the_slope(play, place);
        if (roll_chance(from, 0.12)) point->change.profile = roll_any_profile(play);
        if (play->is_banked && roll_chance(from, 0.4)) point->bank = (wbm_optional){true, roll_between(from, -12, 12)};
        place = wbm_xz_along(place, wbm_direction_of(heading), leg);
        heading += road->desc.closed ? WBM_PI / 3 : roll_between(from, -0.7, 0.7);
    }
    roll_side_edits(play, road, leg * (double)(count - 1));
}

static wbm_world *build_in_any_order(scene *play, bool keeps_ids) {
    wbm_world *world = world_open(play->made);
    const size_t first = roll_below(&play->from, play->count),
                 step = roll_chance(&play->from, 0.5) ? 1 : play->count - 1;
    for (size_t i = 0; i < play->count; i++) {
        sketch *road = &play->roads[(first + i * step) % play->count];
        if (keeps_ids) road->id = world_add(world, road->desc);
        if (keeps_ids && roll_chance(&play->from, 0.3)) world_now(world);
        if (!keeps_ids && road->id.id) world_add(world, road->desc);
    }
    return world;
}

static void edit(scene *play) {
    const size_t index = roll_below(&play->from, play->count);
    sketch *road = &play->roads[index];
    if (!road->id.id) {
        road->id = world_add(play->world, road->desc);
    } else if (roll_chance(&play->from, 0.4)) {
        assert_ok(wbm_world_remove_road(play->world, road->id, &error));
        road->id = (wbm_road){0};
    } else {
        roll_sketch(play, index);
        assert_ok(wbm_world_update_road(play->world, road->id, &road->desc, &error));
    }
    if (roll_chance(&play->from, 0.7)) world_now(play->world);
}

static bool is_sound(const scene *play, mesh_sheet *ground) {
    const size_t caps = world_problems(play->world, "capped_arm") + world_problems(play->world, "no_junction");
    if (caps) fprintf(stderr, "%zu caps\n", caps);
    return world_is_sound_or_reported(play->world, ground) && !caps;
}

static void roll_setting(scene *play) {
    dice *from = &play->from;
    if (play->is_town) {
        choose_town_profiles(play);
    } else {
        choose_profiles(play, from->seed % 2);
    }
    play->origin = roll_vec3(from, roll_chance(from, 0.1) ? 1e7 : 500);
    if (roll_chance(from, 0.6)) play->slope = wbm_xz_of(roll_vec3(from, 0.08));
    play->is_banked = roll_chance(from, 0.3);
}

static void roll_network(scene *play) {
    roll_setting(play);
    play->count = 2 + roll_below(&play->from, MOST_ROADS - 1);
    for (size_t i = 0; i < play->count; i++) roll_sketch(play, i);
    play->world = build_in_any_order(play, true);
}

/* Two to eight straight arms from one place, 3 degrees apart or more. Some are the two halves of one road. */
static void roll_star(scene *play) {
    dice *from = &play->from;
    roll_setting(play);
    double headings[MOST_ROADS];
    for (size_t wanted = 2 + roll_below(from, MOST_ROADS - 1), arms = 0; arms < wanted;) {
        const double heading = roll_chance(from, 0.3) ? 15 * (double)roll_below(from, 24) : roll_between(from, 0, 360);
        const size_t halves = arms + 1 < wanted && roll_chance(from, 0.3) ? 2 : 1;
        bool is_clear = true;
        for (size_t i = 0; i < arms * halves; i++)
            is_clear &=
                fabs(wbm_wrapped(wbm_radians(heading + (i < arms ? 0 : 180) - headings[i % arms]))) >= wbm_radians(3);
        if (!is_clear) continue;
        for (size_t i = 0; i < halves; i++) headings[arms++] = heading + 180 * (double)i;
        sketch *road = &play->roads[play->count++];
        *road = (sketch){{.profile = roll_any_profile(play), .points = road->points, .point_count = 2}};
        if (play->is_banked) road->desc.bank = roll_between(from, -8, 8);
        const wbm_sincos way = wbm_sincos_of_degrees(heading);
        const size_t outer = roll_below(from, 2);
        for (size_t i = 0; i < 2; i++) {
            const double reach = i == outer ? STAR_REACH : halves == 2 ? -STAR_REACH : 0;
            road->points[i].position =
                on_the_slope(play, wbm_xz_along(wbm_xz_of(play->origin), (wbm_xz){way.cos, way.sin}, reach));
        }
    }
    play->world = build_in_any_order(play, true);
}

/* Short roads between the points of a small lattice, so that they coincide, touch and double back in every way. */
static void roll_tangle(scene *play) {
    dice *from = &play->from;
    roll_setting(play);
    const double step = (double[]){0.5, 3.5, 7, 11, 30}[roll_below(from, 5)];
    play->origin = (wbm_vec3){round(play->origin.x), 0, round(play->origin.z)};
    for (const size_t count = 2 + roll_below(from, MOST_ROADS - 1); play->count < count; play->count++) {
        sketch *road = &play->roads[play->count];
        *road = (sketch){{.profile = roll_any_profile(play), .points = road->points}};
        if (from->seed % 2 && roll_chance(from, 0.3)) road->desc.profile = roll_profile(play->made, from, true);
        road->desc.point_count = roll_chance(from, 0.6) ? 2 : 3 + roll_below(from, 2);
        road->desc.closed = road->desc.point_count > 2 && roll_chance(from, 0.3);
        road->desc.curve = roll_chance(from, 0.5) ? WBM_CURVE_ARCS : WBM_CURVE_SMOOTH;
        for (size_t i = 0, cell = roll_below(from, 25); i < road->desc.point_count; i++) {
            const size_t row = cell / 5;
            const wbm_xz place = {(double)(cell % 5), (double)row};
            road->points[i].position = on_the_slope(play, wbm_xz_along(wbm_xz_of(play->origin), place, step));
            if (step < 7 || !play->is_banked) road->points[i].position.y.value = 0;
            if (roll_chance(from, 0.1)) road->points[i].change.profile = roll_any_profile(play);
            cell = (cell + 1 + roll_below(from, 24)) % 25;
        }
    }
    play->world = build_in_any_order(play, true);
}

static bool tangle_holds(yard *made, uint64_t seed) {
    scene play = {made, {seed}};
    roll_tangle(&play);
    const bool holds = is_sound(&play, NULL);
    wbm_world_destroy(play.world);
    return holds;
}

static bool star_holds(yard *made, uint64_t seed) {
    scene play = {made, {seed}};
    roll_star(&play);
    mesh_sheet ground;
    bool holds = is_sound(&play, &ground);
    /* Lanes that lie far from their centreline, as random ones may, can enclose an island between each two arms. */
    const size_t most_rims = seed % 2 ? 2 * play.count : 1;
    const size_t overlaps = world_problems(play.world, "overlap");
    if (ground.pieces != 1 || ground.rims > most_rims || (overlaps && seed % 2 == 0)) {
        fprintf(stderr, "a star has %zu pieces, %zu rims and %zu overlaps\n", ground.pieces, ground.rims, overlaps);
        holds = false;
    }
    wbm_world_destroy(play.world);
    return holds;
}

static bool network_holds_with(yard *made, uint64_t seed, dice edits) {
    scene play = {made, {seed}, edits};
    roll_network(&play);
    bool holds = is_sound(&play, NULL);
    for (int i = 0; i < EDITS; i++) edit(&play);
    const uint64_t edited = world_hash(play.world);
    /* Only then can the fresh one borrow nothing from it. */
    wbm_world_destroy(play.world);
    wbm_world *fresh = build_in_any_order(&play, false);
    if (world_hash(fresh) != edited) {
        fprintf(stderr, "the edited world differs from a fresh one\n");
        holds = false;
    }
    wbm_world_destroy(fresh);
    return holds;
}

/* Gives each arm a radius, a crossing and an island, or leaves them as they are. */
static void roll_arms(void *user, const wbm_junction_info *junction) {
    scene *play = user;
    dice *from = &play->from;
    wbm_arm_desc arms[2 * MOST_ROADS];
    const size_t count = junction->arm_count < WBM_COUNT_OF(arms) ? junction->arm_count : WBM_COUNT_OF(arms);
    for (size_t i = 0; i < count; i++) {
        const wbm_junction_arm *arm = &junction->arms[i];
        arms[i] = (wbm_arm_desc){{arm->road, arm->leaves_forward ? WBM_DIRECTION_FORWARD : WBM_DIRECTION_BACKWARD}};
        if (roll_chance(from, 0.5)) arms[i].crossing = (wbm_optional_bool)WBM_SOME(true);
        if (roll_chance(from, 0.5)) arms[i].island = (wbm_optional)WBM_SOME(roll_between(from, 1, 40));
        if (roll_chance(from, 0.3)) arms[i].radius = (wbm_optional)WBM_SOME(roll_between(from, 0, 25));
        if (roll_chance(from, 0.1)) arms[i].driveway = (wbm_optional_bool)WBM_SOME(true);
    }
    const wbm_junction_desc desc = {{junction->position.x, junction->position.z}, .arms = arms, .arm_count = count};
    assert_ok(wbm_world_set_junction(play->world, &desc, &error));
}

/* A crack would not show, since the junction then goes without its islands or its verges. */
static bool has_no_mended_crack(wbm_world *world) {
    uint32_t fallbacks = 0;
    wbm_table_cursor cursor = {0};
    for (const wbm_table_entry *entry; (entry = wbm_table_next(&world_now(world)->network.nodes, &cursor));)
        fallbacks |= fallbacks_of(world_now(world), built_node(world_now(world), entry->object));
    const bool is_cracked = fallbacks & (1u << WBM_FALLBACK_NO_ISLANDS | 1u << WBM_FALLBACK_NO_VERGES);
    if (is_cracked) fprintf(stderr, "a junction had a crack\n");
    return !is_cracked;
}

static bool town_holds(yard *made, uint64_t seed) {
    scene play = {made, {seed}, {~seed}, .is_town = true};
    (seed % 3 ? roll_network : roll_star)(&play);
    bool holds = is_sound(&play, NULL);
    assert_ok(wbm_snapshot_visit_junctions(world_now(play.world), roll_arms, &play, &error));
    holds &= is_sound(&play, NULL) && has_no_mended_crack(play.world);
    wbm_world_destroy(play.world);
    return holds;
}

static bool network_holds(yard *made, uint64_t seed) { return network_holds_with(made, seed, (dice){0}); }
static bool edited_network_holds(yard *made, uint64_t seed) { return network_holds_with(made, seed, (dice){~seed}); }

static int setup(void **state) { return yard_setup((void **)&((trial *)*state)->made); }
static int teardown(void **state) { return yard_teardown((void **)&((trial *)*state)->made); }

typedef bool property(yard *made, uint64_t seed);

static bool try_seed(yard *made, property *holds_for, uint64_t seed) {
    const size_t kept = made->held.count;
    const bool holds = holds_for(made, seed);
    if (!holds) fprintf(stderr, "with seed %llu\n", (unsigned long long)seed);
    yard_clear(made, kept);
    wbm_registry_sweep(made->test.registry);
    return holds;
}

static void try_seeds(const trial *all, property *holds_for) {
    size_t failures = 0;
    for (uint64_t seed = all->first; seed < all->first + all->count; seed++)
        failures += !try_seed(all->made, holds_for, seed);
    assert_int_equal(failures, 0);
}

static void any_arms_make_one_sheet(void **state) { try_seeds(*state, star_holds); }
static void tangles_of_short_roads_are_sound(void **state) { try_seeds(*state, tangle_holds); }
static void random_networks_are_sound_in_any_order(void **state) { try_seeds(*state, edited_network_holds); }
static void tracks_islands_and_crossings_are_sound(void **state) { try_seeds(*state, town_holds); }

static void rare_shapes_are_sound(void **state) {
    static const struct {
        property *holds_for;
        uint64_t seed;
    } cases[] = {
        {tangle_holds, 87},    /* A deep verge leans, and its rim doubles back in a small island. */
        {tangle_holds, 105},   /* A kerb runs back along the collar of a half-covered mouth. */
        {tangle_holds, 179},   /* A corner's ball comes to rest on the far side of a junction with no arms. */
        {tangle_holds, 1995},  /* The carriageways are a hair wide. */
        {tangle_holds, 3763},  /* Rounding leaves nothing of an island. */
        {network_holds, 1221}, /* Two verges lean together over a long, thin island. */
        {tangle_holds, 24},    /* These overlap in and beside junctions, where no contact tells of it. */
        {tangle_holds, 124},   {tangle_holds, 180},
        {network_holds, 308},  {tangle_holds, 94}, /* A junction's ground lies on itself. */
        {tangle_holds, 315},                       /* Two roads join, but their lanes lie too far aside to touch. */
        {tangle_holds, 1582},                      /* A road runs along on itself. */
        {tangle_holds, 2638},                      /* A road lies on a junction at two places. */
    };
    for (size_t i = 0; i < WBM_COUNT_OF(cases); i++)
        assert_true(try_seed(((trial *)*state)->made, cases[i].holds_for, cases[i].seed));
}

int main(int count, char **arguments) {
    trial all = {.first = count > 2 ? strtoull(arguments[2], NULL, 10) : 0,
                 .count = count > 1 ? strtoull(arguments[1], NULL, 10) : USUAL_COUNT};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate_setup_teardown(rare_shapes_are_sound, setup, teardown, &all),
        cmocka_unit_test_prestate_setup_teardown(any_arms_make_one_sheet, setup, teardown, &all),
        cmocka_unit_test_prestate_setup_teardown(tangles_of_short_roads_are_sound, setup, teardown, &all),
        cmocka_unit_test_prestate_setup_teardown(tracks_islands_and_crossings_are_sound, setup, teardown, &all),
        cmocka_unit_test_prestate_setup_teardown(random_networks_are_sound_in_any_order, setup, teardown, &all)};
    if (count > 3) cmocka_set_test_filter(arguments[3]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
