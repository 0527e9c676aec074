/* Any two profiles join, on any path: random roads, each judged by the mesh checker.
 *
 *     road_property_test [COUNT [FIRST_SEED [TEST]]]
 *
 * Odd seeds are wild. */
#include "registry/registry.h"
#include "support/excuses.h"
#include "support/mesh_plan.h"
#include "support/random_roads.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_COUNT = 400 };

typedef struct seeds {
    uint64_t first, count;
} seeds;

typedef struct trial {
    yard *made;
    seeds range;
} trial;

typedef struct built_road {
    const wbm_alignment *alignment;
    const wbm_patch **patches;
    size_t count;
} built_road;

/* Whether the road leaves a place and comes back to it. Built with no network, it has no junction there. */
static bool passes_twice(const built_road *road, wbm_vec3 place, double slack) {
    size_t entries = 0;
    bool is_inside = false, starts_inside = false;
    for (size_t i = 0; i < road->count; i++) {
        for (size_t k = 1; k < road->patches[i]->ring_count; k++) {
            const bool was_inside = is_inside;
            is_inside = rings_hold(&road->patches[i]->rings[k - 1], place, slack);
            entries += is_inside && !was_inside;
            starts_inside |= is_inside && i == 0 && k == 1;
        }
    }
    const bool spans_seam = road->alignment->spec->desc.closed && starts_inside && is_inside;
    return entries > 1u + spans_seam;
}

/* The most that a side is narrowed, and the steepest bank there, among the rings that can reach a place. */
typedef struct tight_bend {
    double squeeze, bank;
} tight_bend;

static tight_bend tight_bend_at(const built_road *road, wbm_vec3 place) {
    const wbm_alignment *alignment = road->alignment;
    tight_bend most = {0};
    for (size_t i = 0; i < road->count && count_problems(alignment, "tight_bend"); i++) {
        const wbm_patch *patch = road->patches[i];
        for (const wbm_ring *ring = patch->rings; ring < patch->rings + patch->ring_count; ring++) {
            const double s = wbm_alignment_wrap(alignment, ring->s);
            const wbm_reach reach = wbm_zone_at(&alignment->zones, s)->morph->reach;
            if (wbm_distance(ring->centre, place) > wbm_max(reach.side[0], reach.side[1]) + reach.height) continue;
            const double squeeze = wbm_max(wbm_spline_at(&alignment->squeezes[0], s).value,
                                           wbm_spline_at(&alignment->squeezes[1], s).value);
            most.squeeze = wbm_max(most.squeeze, squeeze);
            if (squeeze > 0) most.bank = wbm_max(most.bank, fabs(wbm_spline_at(&alignment->bank, s).value));
        }
    }
    return most;
}

static bool excuse(void *user, mesh_fault fault, wbm_vec3 place) {
    const built_road *road = user;
    for (size_t i = 0; i < road->count; i++) {
        if (bank_excuses(road->patches[i], fault, place)) return true;
    }
    const bool follows_overlap = fault == MESH_OVERLAP || fault == MESH_SUNKEN_PAINT || fault == MESH_CRACK;
    /* The place is on one of the two, and up to half a metre over or under the other, which may be tilted. */
    if (follows_overlap && (passes_twice(road, place, RING_SLACK) || passes_twice(road, place, 0.5))) return true;
    /* Where a bend is reported as too tight, a wall on its inside hardly moves on, so a changing bank swings it over.
     * And a side is never narrowed to nothing, so the legs of the very tightest still touch. */
    const tight_bend bend = tight_bend_at(road, place);
    return follows_overlap ? bend.squeeze > 0.5 : (fault == MESH_FOLD || fault == MESH_OVERHANG) && bend.bank > 0;
}

/* Triangles that face down as the road itself has it, whatever its bank and grade. */
static size_t count_folds(const yard *made, const wbm_corridor *corridor, const wbm_patch *patch) {
    const wbm_mesh_data *mesh = wbm_mesh_get(made->test.registry, patch->mesh);
    size_t folds = 0;
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        for (uint32_t i = 0; part->kind == WBM_MESH_SURFACE && i < part->index_count; i += 3) {
            const uint32_t *corners = &mesh->indices[part->first_index + i];
            wbm_vec3 at[3];
            double s = patch->from;
            for (int k = 0; k < 3; k++) {
                at[k] = wbm_from_floats(mesh->vertices[corners[k]].position);
                s += patch->places[corners[k]].s / 3.0;
            }
            const wbm_vec3 face = wbm_unit_or(wbm_cross(wbm_sub(at[1], at[0]), wbm_sub(at[2], at[0])), WBM_UP);
            if (wbm_dot(face, wbm_corridor_station(corridor, s).frame.up) > -0.6) continue;
            if (!folds++)
                fprintf(stderr, "folded at s = %.3f, offset %.3f\n", s, (double)patch->places[*corners].offset);
        }
    }
    return folds;
}

static bool is_sound(yard *made, uint64_t seed) {
    dice from = {seed};
    random_road road;
    roll_road(made, &from, seed % 2, &road);
    const wbm_alignment *alignment = yard_alignment_on(made, road.desc, NULL, NULL);
    const wbm_corridor *corridor = yard_corridor(made, yard_whole(alignment));
    built_road built = {alignment, (const wbm_patch **)mesh_memory(corridor->lengths.count, sizeof(void *))};
    size_t folds = 0;
    double rim = 0;
    for (; built.count < corridor->lengths.count; built.count++) {
        const wbm_patch *patch = built.patches[built.count] = yard_patch(made, corridor, built.count, NULL);
        folds += count_folds(made, corridor, patch);
        for (size_t k = 0; k < patch->rim_count; k++) rim += wbm_distance(patch->rim[k].from, patch->rim[k].to);
    }
    mesh_soup soup = {excuse, &built};
    yard_pour(made, corridor, &soup);
    const mesh_report report = mesh_soup_check(&soup);
    free((void *)built.patches);
    const bool knows_its_rim = fabs(rim - report.ground.rim_length) < 1e-6;
    if (!knows_its_rim) fprintf(stderr, "its patches list %f m of rim, of %f m\n", rim, report.ground.rim_length);
    return mesh_is_sound(&report, 1, 1 + (size_t)road.desc.closed) && !folds && knows_its_rim;
}

static wbm_status survey_hills(void *user, const wbm_xz *places, size_t count, double *heights, double *floors,
                               uint64_t *local_key, wbm_error *error) {
    (void)local_key;
    (void)user;
    (void)error;
    for (size_t i = 0; i < count; i++) {
        heights[i] = 12 * wbm_sincos_of(places[i].x / 40).sin + 3 * wbm_sincos_of(places[i].z / 7).sin;
        floors[i] = -INFINITY;
    }
    return WBM_OK;
}

/* Its points follow the hills, but for a few that are pinned near them. */
static bool keeps_its_grade(yard *made, uint64_t seed) {
    dice from = {seed};
    random_road road;
    roll_road(made, &from, false, &road);
    const double limit = roll_between(&from, 0.03, 0.2);
    road.desc.max_grade = (wbm_optional){true, 100 * limit};
    for (size_t i = 0; i < road.desc.point_count; i++) {
        road.points[i].position.y.set = false;
        if (roll_chance(&from, 0.2)) road.points[i].above = (wbm_optional){true, roll_between(&from, -2, 2)};
    }
    const wbm_alignment *alignment = yard_alignment_on(made, road.desc, NULL, &(wbm_terrain_sampler){survey_hills});
    double steepest = 0;
    for (int s = 0; s < alignment->path.length; s++)
        steepest = wbm_max(steepest, fabs(wbm_path_at(&alignment->path, s).grade));
    if (steepest <= 1.01 * limit || count_problems(alignment, "steep_grade")) return true;
    fprintf(stderr, "a grade of %g is past %g, and not reported\n", steepest, limit);
    return false;
}

static uint64_t hash_patches(yard *made, const wbm_road_desc *desc) {
    const wbm_corridor *corridor = yard_corridor(made, yard_whole(yard_alignment_on(made, *desc, NULL, NULL)));
    uint64_t hash = 0;
    for (size_t i = 0; i < corridor->lengths.count; i++) {
        const wbm_patch *patch = yard_patch(made, corridor, i, NULL);
        hash = wbm_hash_u64(hash, wbm_mesh_hash(wbm_mesh_get(made->test.registry, patch->mesh)));
        hash = wbm_hash_bytes(hash, patch->rings, patch->ring_count * sizeof *patch->rings);
        hash = wbm_hash_bytes(hash, patch->placements, patch->placement_count * sizeof *patch->placements);
    }
    return hash;
}

static bool is_the_same_from_the_cache(yard *made, uint64_t seed) {
    dice from = {seed};
    random_road road;
    roll_road(made, &from, seed % 2, &road);
    wbm_road_point edited[RANDOM_MOST_POINTS];
    memcpy(edited, road.points, sizeof edited);
    wbm_road_point *point = &edited[roll_below(&from, road.desc.point_count)];
    if (roll_chance(&from, 0.3)) point->bank = (wbm_optional){true, 3};
    if (roll_chance(&from, 0.3)) point->position.y.value += 0.001;
    if (roll_chance(&from, 0.3)) point->change.transition = (wbm_optional){true, 17};
    wbm_road_desc after = road.desc;
    after.points = edited;
    after.stretch_count /= 2;

    const size_t kept = made->held.count;
    const uint64_t fresh = hash_patches(made, &after);
    yard_clear(made, kept);
    hash_patches(made, &road.desc);
    return hash_patches(made, &after) == fresh;
}

static int setup(void **state) {
    trial *all = *state;
    return yard_setup((void **)&all->made);
}

static int teardown(void **state) { return yard_teardown((void **)&((trial *)*state)->made); }

/* Tries one seed in `stride`. */
static void assert_holds(const trial *all, bool (*holds)(yard *made, uint64_t seed), uint64_t stride) {
    const size_t kept = all->made->held.count;
    size_t failures = 0;
    for (uint64_t seed = all->range.first; seed < all->range.first + all->range.count; seed += stride) {
        if (!holds(all->made, seed)) {
            fprintf(stderr, "with seed %llu\n", (unsigned long long)seed);
            failures++;
        }
        yard_clear(all->made, kept);
    }
    assert_int_equal(failures, 0);
}

static void random_roads_are_sound(void **state) { assert_holds(*state, is_sound, 1); }
static void a_road_on_hills_keeps_its_grade_or_says_so(void **state) { assert_holds(*state, keeps_its_grade, 1); }
static void an_edited_road_is_the_same_as_a_fresh_one(void **state) {
    assert_holds(*state, is_the_same_from_the_cache, 5);
}

int main(int count, char **arguments) {
    trial all = {.range = {count > 2 ? strtoull(arguments[2], NULL, 10) : 0,
                           count > 1 ? strtoull(arguments[1], NULL, 10) : USUAL_COUNT}};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate_setup_teardown(random_roads_are_sound, setup, teardown, &all),
        cmocka_unit_test_prestate_setup_teardown(a_road_on_hills_keeps_its_grade_or_says_so, setup, teardown, &all),
        cmocka_unit_test_prestate_setup_teardown(an_edited_road_is_the_same_as_a_fresh_one, setup, teardown, &all),
    };
    if (count > 3) cmocka_set_test_filter(arguments[3]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
