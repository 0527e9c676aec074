/* Any two profiles join, on any path: random roads, each judged by the mesh checker.
 *
 *     road_property_test [COUNT [FIRST_SEED]]
 *
 * Odd seeds are wild. */
#include "registry/registry.h"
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

/* What a road's own description asks for that the checker would call a fault. */
typedef struct excuses {
    bool is_tipped;    /* So far that a wall on it faces down. */
    bool leans;        /* At all, so that seen from above a wall covers the ground and rim at its foot. */
    bool meets_itself; /* Which is for a junction to mend. */
} excuses;

static excuses find_excuses(const wbm_alignment *alignment) {
    enum { SAMPLES = 160 };
    const double length = alignment->path.length, step = length / SAMPLES;
    const double bank = wbm_spline_extremes_between(&alignment->bank, 0, length).value;
    excuses found = {bank > 30, bank > 0};
    double reach = 0;
    for (size_t i = 0; i < alignment->zones.count; i++) {
        const wbm_reach *own = &alignment->zones.items[i].morph->reach;
        reach = wbm_max(reach, wbm_max(own->side[0], own->side[1]) + own->height);
    }
    wbm_xz places[SAMPLES + 1];
    for (int i = 0; i <= SAMPLES; i++) {
        places[i] = wbm_xz_of(wbm_path_at(&alignment->path, i * step).position);
        for (int k = 0; k < i; k++) {
            const double apart = wbm_xz_distance(places[i], places[k]), along = (i - k) * step;
            const double around = alignment->spec->desc.closed ? wbm_min(along, length - along) : along;
            found.meets_itself |= apart < 2 * reach + step && around > 2 * apart + step;
        }
    }
    return found;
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
    mesh_soup soup = {0};
    yard_pour(made, corridor, &soup);
    mesh_report report = mesh_soup_check(&soup);
    size_t folds = 0;
    double rim = 0;
    for (size_t i = 0; i < corridor->lengths.count; i++) {
        const wbm_patch *patch = yard_patch(made, corridor, i, NULL);
        folds += count_folds(made, corridor, patch);
        for (size_t k = 0; k < patch->rim_count; k++) rim += wbm_distance(patch->rim[k].from, patch->rim[k].to);
    }
    const excuses excused = find_excuses(alignment);
    if (excused.leans || excused.meets_itself) report.faults[MESH_OVERHANG] = report.faults[MESH_SUNKEN_PAINT] = 0;
    if (excused.is_tipped) report.faults[MESH_FOLD] = 0;
    if (excused.is_tipped || excused.meets_itself) report.faults[MESH_OVERLAP] = 0;
    /* A true crack would still show in the rim. */
    if (excused.leans || excused.meets_itself || count_problems(alignment, "tight_bend")) report.faults[MESH_CRACK] = 0;
    const bool knows_its_rim = fabs(rim - report.ground.rim_length) < 1e-6;
    if (!knows_its_rim) fprintf(stderr, "its patches list %f m of rim, of %f m\n", rim, report.ground.rim_length);
    return mesh_is_sound(&report, 1, 1 + (size_t)road.desc.closed) && !folds && knows_its_rim;
}

static wbm_status survey_hills(void *user, const wbm_xz *places, size_t count, double *heights, double *floors,
                               wbm_error *error) {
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
    return cmocka_run_group_tests(tests, NULL, NULL);
}
