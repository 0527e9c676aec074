/* Levels of detail of roads: they are lighter, they meet each other, and they stay near the real pieces. */
#include "base/containers/map.h"
#include "base/hash.h"
#include "support/towns.h"

#define EVERYWHERE ((wbm_area){-INFINITY, -INFINITY, INFINITY, INFINITY})

/* A town of 600 m across nine chunks, on hills. */
static void lay_town(country *land) {
    country_terrain(land, (wbm_terrain_desc){kit_times(&land->fields, kit_hills(&land->fields), 0.2)});
    town_grid(land, 4, 150, 9);
}

typedef struct tally {
    const wbm_registry *registry;
    size_t pieces, triangles, instances, lights;
    wbm_vec3 light_sum;
    uint64_t serials;
} tally;

static bool count_piece(void *user, const wbm_piece *piece) {
    tally *sum = user;
    sum->pieces++;
    sum->serials += wbm_mix(piece->serial);
    sum->triangles += piece->mesh.id ? wbm_mesh_get(sum->registry, piece->mesh)->index_count / 3 : 0;
    sum->instances += piece->instance_count;
    sum->lights += piece->light_count;
    for (size_t i = 0; i < piece->light_count; i++) sum->light_sum = wbm_add(sum->light_sum, piece->lights[i].position);
    return true;
}

static tally tally_of(country *land, wbm_area area, int level) {
    tally sum = {land->registry};
    assert_ok(wbm_snapshot_visit_pieces_at(country_commit(land), area, level, count_piece, &sum, &error));
    return sum;
}

static void coarser_levels_have_fewer_triangles_and_only_large_copies_but_every_light(void **state) {
    country *land = *state;
    lay_town(land);
    tally levels[4];
    for (int level = 0; level < 4; level++) {
        levels[level] = tally_of(land, EVERYWHERE, level);
        assert_int_equal(levels[level].lights, levels[0].lights);
        assert_near(wbm_distance(levels[level].light_sum, levels[0].light_sum), 0, 1e-6);
        assert_true(level == 0 || levels[level].triangles < levels[level - 1].triangles);
    }
    assert_true(levels[0].lights > 200 && levels[1].triangles < levels[0].triangles / 2);
    /* A post counts as 0.7 m large: over a thousandth of 512 m, and under that of 1024 m. Each has one light. */
    assert_int_equal(levels[1].instances, levels[0].instances);
    assert_int_equal(levels[2].instances, levels[0].instances - levels[0].lights);
    assert_int_equal(levels[3].instances, levels[2].instances);
}

/* The edges of the ground, each in its direction. The value is the chunk of its piece, counting from 1. */
typedef struct edge_set {
    const wbm_registry *registry;
    wbm_allocator allocator;
    wbm_map edges, twins; /* By the edge, and by the same edge backwards. */
    char chunks[64];
} edge_set;

static bool add_edges(void *user, const wbm_piece *piece) {
    edge_set *set = user;
    const wbm_mesh_data *mesh = wbm_mesh_get(set->registry, piece->mesh);
    const wbm_vec3 middle = wbm_between(piece->bounds.low, piece->bounds.high, 0.5);
    char *chunk = &set->chunks[(int)(middle.x / WBM_ROAD_CELL_SIZE + 2) + 8 * (int)(middle.z / WBM_ROAD_CELL_SIZE + 2)];
    for (size_t n = 0; mesh && n < mesh->part_count; n++) {
        const uint32_t *indices = &mesh->indices[mesh->parts[n].first_index];
        for (uint32_t i = 0; mesh->parts[n].kind == WBM_MESH_SURFACE && i < mesh->parts[n].index_count; i++) {
            const wbm_vec3 a = wbm_add(mesh->origin, wbm_from_floats(mesh->vertices[indices[i]].position));
            const wbm_vec3 b =
                wbm_add(mesh->origin, wbm_from_floats(mesh->vertices[indices[i - i % 3 + (i + 1) % 3]].position));
            assert_true(wbm_map_put(&set->edges, &set->allocator, wbm_hash_vec3(wbm_hash_vec3(0, a), b), chunk));
            assert_true(wbm_map_put(&set->twins, &set->allocator, wbm_hash_vec3(wbm_hash_vec3(0, b), a), chunk));
        }
    }
    return true;
}

static void free_edges(edge_set *set) {
    wbm_map_free(&set->edges, &set->allocator);
    wbm_map_free(&set->twins, &set->allocator);
}

static void every_edge_between_two_chunks_is_in_every_level_to_the_bit(void **state) {
    country *land = *state;
    lay_town(land);
    edge_set real = {land->registry, wbm_default_allocator()};
    assert_ok(wbm_snapshot_visit_pieces_at(country_commit(land), EVERYWHERE, 0, add_edges, &real, &error));
    for (int level = 1; level <= 3; level++) {
        edge_set coarse = {land->registry, real.allocator};
        assert_ok(wbm_snapshot_visit_pieces_at(country_commit(land), EVERYWHERE, level, add_edges, &coarse, &error));
        size_t seams = 0;
        for (size_t i = 0; i < real.edges.capacity; i++) {
            const wbm_map_entry edge = real.edges.entries[i];
            const void *beyond = edge.value ? wbm_map_get(&real.twins, edge.key) : NULL;
            if (!beyond || beyond == edge.value) continue;
            assert_non_null(wbm_map_get(&coarse.edges, edge.key));
            seams++;
        }
        /* Eight streets cross two borders each, with six edges from either side. */
        assert_true(seams >= 8 * 2 * 12);
        free_edges(&coarse);
    }
    free_edges(&real);
}

enum { PLACES = 600 };

typedef struct survey {
    const wbm_registry *registry;
    wbm_xz places[PLACES];
    double ground[PLACES], paint[PLACES];
} survey;

static bool survey_piece(void *user, const wbm_piece *piece) {
    survey *work = user;
    for (int i = 0; i < PLACES; i++) {
        work->ground[i] = fmax(work->ground[i], piece_height(work->registry, piece, WBM_MESH_SURFACE, work->places[i]));
        work->paint[i] = fmax(work->paint[i], piece_height(work->registry, piece, WBM_MESH_MARKING, work->places[i]));
    }
    return true;
}

static void survey_level(country *land, int level, survey *work) {
    for (int i = 0; i < PLACES; i++) work->ground[i] = work->paint[i] = -INFINITY;
    assert_ok(wbm_snapshot_visit_pieces_at(country_commit(land), EVERYWHERE, level, survey_piece, work, &error));
}

static void a_coarse_road_keeps_its_height_over_the_terrain_and_under_its_paint(void **state) {
    country *land = *state;
    lay_town(land);
    wbm_road roads[8];
    wbm_world_roads(land->world, roads, 8);
    survey real = {land->registry};
    for (int i = 0; i < PLACES; i++) {
        wbm_road_sample sample;
        /* Along the lines. */
        assert_ok(
            wbm_snapshot_road_at(country_commit(land), roads[i % 8], 5 + i * 0.97, i % 3 ? 3 : -3, &sample, &error));
        real.places[i] = wbm_xz_of(sample.position);
    }
    survey_level(land, 0, &real);
    for (int level = 1; level <= 3; level++) {
        survey coarse = real;
        survey_level(land, level, &coarse);
        for (int i = 0; i < PLACES; i++) {
            assert_near(coarse.ground[i], real.ground[i], ldexp(WBM_ROAD_CELL_SIZE, level) / 2000);
            /* The tiles that are as wide as its cells. */
            assert_true(coarse.ground[i] > country_height(land, level + 2, real.places[i]));
            if (level < 3) assert_int_equal(isfinite(coarse.paint[i]), isfinite(real.paint[i]));
            assert_true(!isfinite(coarse.paint[i]) || coarse.paint[i] > coarse.ground[i]);
        }
    }
}

static void an_area_gets_only_its_neighbourhood_and_an_edit_changes_only_its_own(void **state) {
    country *land = *state;
    town_grid(land, 3, 500, 0);
    const wbm_area near = {-10, -10, 10, 10}, far = {990, 990, 1010, 1010};
    const tally before[] = {tally_of(land, near, 1), tally_of(land, far, 1)};
    assert_in_range(before[0].pieces, 1, 4);
    assert_int_equal(tally_of(land, (wbm_area){5000, 0, 6000, 100}, 1).pieces, 0);
    country_road(land,
                 (wbm_road_desc){.profile = land->parts->plain, .points = POINTS({AT(30, 0, -30)}, {AT(30, 0, 30)})});
    assert_int_not_equal(tally_of(land, near, 1).serials, before[0].serials);
    assert_int_equal(tally_of(land, far, 1).serials, before[1].serials);
}

static bool stop_at_once(void *user, const wbm_piece *piece) {
    (void)piece;
    ++*(int *)user;
    return false;
}

static void a_visit_stops_when_told_and_names_a_bad_level_or_area(void **state) {
    country *land = *state;
    town_grid(land, 2, 500, 0);
    const wbm_snapshot *snapshot = country_commit(land);
    int calls = 0;
    for (int level = 0; level <= WBM_MAX_ROAD_LEVEL; level++) {
        assert_ok(wbm_snapshot_visit_pieces_at(snapshot, EVERYWHERE, level, stop_at_once, &calls, &error));
        assert_int_equal(calls, level + 1);
    }
    assert_fails(wbm_snapshot_visit_pieces_at(snapshot, EVERYWHERE, 7, stop_at_once, &calls, &error), WBM_ERROR_INVALID,
                 "level");
    assert_fails(wbm_snapshot_visit_pieces_at(snapshot, (wbm_area){0, NAN, 1, 1}, 1, stop_at_once, &calls, &error),
                 WBM_ERROR_INVALID, "area");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        country_test(coarser_levels_have_fewer_triangles_and_only_large_copies_but_every_light),
        country_test(every_edge_between_two_chunks_is_in_every_level_to_the_bit),
        country_test(a_coarse_road_keeps_its_height_over_the_terrain_and_under_its_paint),
        country_test(an_area_gets_only_its_neighbourhood_and_an_edit_changes_only_its_own),
        country_test(a_visit_stops_when_told_and_names_a_bad_level_or_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
