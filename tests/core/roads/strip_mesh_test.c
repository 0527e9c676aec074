/* What the mesh of a road shows of its strips: texture coordinates, lines, hatching and arrows. The roads run along +X.
 */
#include "support/networks.h"

typedef struct corner {
    wbm_vec3 place;
    double uv[2];
} corner;

/* The corners of all triangles of one kind and material, three by three. */
typedef struct corners {
    const wbm_registry *registry;
    wbm_mesh_kind kind;
    wbm_material material;
    WBM_ARRAY(corner) list;
} corners;

static bool add_corners(void *user, const wbm_piece *piece) {
    corners *found = user;
    const wbm_allocator allocator = wbm_default_allocator();
    const wbm_mesh_data *mesh = wbm_mesh_get(found->registry, piece->mesh);
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        if (part->kind != found->kind || piece->materials[part->slot].id != found->material.id) continue;
        for (uint32_t i = 0; i < part->index_count; i++) {
            const wbm_vertex *vertex = &mesh->vertices[mesh->indices[part->first_index + i]];
            const corner made = {wbm_add(mesh->origin, wbm_from_floats(vertex->position)),
                                 {vertex->uv[0], vertex->uv[1]}};
            assert_true(WBM_PUSH(&allocator, &found->list, made));
        }
    }
    return true;
}

static corners corners_of(yard *made, wbm_road_desc desc, wbm_side drive_on, wbm_mesh_kind kind,
                          wbm_material material) {
    wbm_world *world = NULL;
    assert_ok(wbm_world_create(made->test.context, &(wbm_world_desc){.drive_on = drive_on}, &world, &error));
    world_add(world, desc);
    corners found = {made->test.registry, kind, material};
    wbm_snapshot_visit_pieces(world_now(world), add_corners, &found);
    wbm_world_destroy(world);
    return found;
}

static void free_corners(corners *found) {
    const wbm_allocator allocator = wbm_default_allocator();
    WBM_ARRAY_FREE(&allocator, &found->list);
}

/* The span of z that the triangles cover on the right side, at an x. It is inside out where they cover none. */
static wbm_range covered_at(const corners *found, double x) {
    wbm_range span = {INFINITY, -INFINITY};
    for (size_t i = 0; i < found->list.count; i++) {
        const wbm_vec3 a = found->list.items[i].place, b = found->list.items[i / 3 * 3 + (i + 1) % 3].place;
        if ((a.x < x) == (b.x < x)) continue;
        const double z = wbm_lerp(a.z, b.z, (x - a.x) / (b.x - a.x));
        if (z > 0) span = wbm_range_union(span, (wbm_range){z, z});
    }
    return span;
}

static void a_sections_texture_starts_at_its_inner_edge_and_is_upright_for_its_traffic(void **state) {
    yard *made = *state;
    const wbm_surface_desc ground = {made->dirt, LIST(wbm_uh, {0, 0}, {3, 0}), .uv = WBM_UV_SECTION};
    wbm_section *textured =
        yard_section(made, (wbm_section_desc){.surfaces = &ground, 1, .lanes = LIST(wbm_lane_desc, {0, 3})});
    const wbm_road_desc desc = {.profile = yard_both_sides(made, SECTIONS(made->lane, textured)),
                                .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0)})};
    for (int on_left = 0; on_left < 2; on_left++) {
        corners found = corners_of(made, desc, on_left ? WBM_SIDE_LEFT : WBM_SIDE_RIGHT, WBM_MESH_SURFACE, made->dirt);
        assert_true(found.list.count >= 12);
        for (size_t i = 0; i < found.list.count; i++) {
            const corner *own = &found.list.items[i], *first = &found.list.items[i / 3 * 3];
            const int way = (own->place.z > 0) != on_left ? 1 : -1;
            /* The first coordinate rises to the driver's right, and the second towards the driver. */
            assert_near(own->uv[0], (on_left ? -1 : 1) * (fabs(own->place.z) - 3.5), 1e-3);
            assert_near(own->uv[1] - first->uv[1], -way * (own->place.x - first->place.x), 1e-3);
        }
        free_corners(&found);
    }
}

static void a_sections_texture_widens_with_it(void **state) {
    yard *made = *state;
    const wbm_surface_desc ground = {made->dirt, LIST(wbm_uh, {0, 0}, {3, 0}), .uv = WBM_UV_SECTION};
    wbm_section *textured = yard_section(made, (wbm_section_desc){.surfaces = &ground, 1});
    const wbm_widths wide = {LIST(wbm_section_width_desc, {{textured}, 5})};
    const wbm_road_desc desc = {.profile = yard_both_sides(made, &textured, 1),
                                .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0), .widths = wide})};
    corners found = corners_of(made, desc, WBM_SIDE_RIGHT, WBM_MESH_SURFACE, made->dirt);
    assert_near(covered_at(&found, 99.99).to, 5, 0.01);
    for (size_t i = 0; i < found.list.count; i++)
        assert_near(found.list.items[i].uv[0], found.list.items[i].place.z == 0 ? 0 : 3, 1e-3);
    free_corners(&found);
}

static wbm_section *marked(yard *made, const char *role, double width, wbm_marking_desc marking, bool is_lane) {
    const wbm_surface_desc ground = {made->asphalt, LIST(wbm_uh, {0, 0}, {width, 0})};
    return yard_section(
        made, (wbm_section_desc){
                  .role = role, &ground, 1, .markings = &marking, 1, .lanes = &(wbm_lane_desc){0, width}, is_lane});
}

/* No dash on the right is under a metre long. */
static void assert_no_dots(const corners *found) {
    double painted = 0;
    for (int step = 0; step < 4000; step++) {
        const wbm_range span = covered_at(found, 0.025 + step * 0.05);
        if (span.from < span.to) {
            painted += 0.05;
        } else if (painted > 0) {
            if (painted < 0.94) fail_msg("a dash of %.2f m ends at %.2f", painted, step * 0.05);
            painted = 0;
        }
    }
}

static void no_dash_is_cut_to_a_dot(void **state) {
    yard *made = *state;
    wbm_section *dashed = marked(made, "lane", 3.5, (wbm_marking_desc){made->white, 0.1, 0.12, 3, 6}, true);
    wbm_section *lined = marked(made, "lane", 3.5, (wbm_marking_desc){made->dirt, 0.1}, true);
    wbm_profile *wide = yard_both_sides(made, SECTIONS(made->lane, dashed));
    wbm_profile *others[] = {made->plain, yard_both_sides(made, SECTIONS(made->lane, lined))};
    /* The changes move along by a whole dash and its gap. */
    for (int i = 0; i < 2 * 18; i++) {
        const int step = i / 2;
        const wbm_road_desc desc = {
            .profile = wide,
            .points = POINTS({AT(0, 0, 0)}, {AT(200, 0, 0)}),
            .stretches =
                LIST(wbm_stretch_desc, {80.1 + step * 0.5, 110.1 + step * 0.5, {others[i % 2], WBM_SOME(30)}})};
        corners found = corners_of(made, desc, WBM_SIDE_RIGHT, WBM_MESH_MARKING, made->white);
        /* Arrows lie in the middle of the lane, clear of the line. */
        size_t kept = 0;
        for (size_t k = 0; k < found.list.count; k += 3) {
            const corner *own = &found.list.items[k];
            if (wbm_max(own[0].place.z, wbm_max(own[1].place.z, own[2].place.z)) > 3.7) continue;
            for (size_t n = 0; n < 3; n++) found.list.items[kept++] = own[n];
        }
        found.list.count = kept;
        assert_true(kept > 60);
        assert_no_dots(&found);
        free_corners(&found);
    }
}

static void an_edge_line_never_jumps_or_breaks(void **state) {
    yard *made = *state;
    wbm_section *margin = marked(made, "shoulder", 0.5, (wbm_marking_desc){made->dirt, 0.15}, false);
    wbm_section *shoulder = marked(made, "shoulder", 2.5, (wbm_marking_desc){made->dirt, 0.2, 0.25}, false);
    wbm_section *edged = marked(made, "lane", 5, (wbm_marking_desc){made->dirt, 4.8}, true);
    wbm_profile *profiles[] = {yard_both_sides(made, SECTIONS(made->lane, margin)),
                               yard_both_sides(made, SECTIONS(made->lane, made->lane, shoulder, made->fence)),
                               yard_both_sides(made, SECTIONS(edged, made->pavement))};
    for (size_t i = 0; i < 9 + 3; i++) {
        const wbm_side_edit edit = {made->lane, .after = {.number = WBM_SOME(0)}};
        const wbm_stretch_desc stretch =
            i < 9 ? (wbm_stretch_desc){90, 110, {profiles[i / 3]}} : (wbm_stretch_desc){90, 110, .both = edit};
        const wbm_road_desc desc = {
            .profile = profiles[i % 3], .points = POINTS({AT(0, 0, 0)}, {AT(200, 0, 0)}), .stretches = &stretch, 1};
        corners found = corners_of(made, desc, WBM_SIDE_RIGHT, WBM_MESH_MARKING, made->dirt);
        double last = wbm_range_middle(covered_at(&found, 0.05));
        for (int step = 1; step < 2000; step++) {
            const wbm_range span = covered_at(&found, 0.05 + step * 0.1);
            if (span.from > span.to || wbm_range_length(span) > 0.26 || fabs(wbm_range_middle(span) - last) > 0.03)
                fail_msg("case %zu: at %.1f the line goes from %.3f to %.3f..%.3f", i, step * 0.1, last, span.from,
                         span.to);
            last = wbm_range_middle(span);
        }
        free_corners(&found);
    }
}

static void a_marking_is_painted_only_where_its_condition_holds(void **state) {
    yard *made = *state;
    const wbm_marking_desc line = {made->white, 3, 0.2, .when = {LIST(wbm_condition, {.bend = WBM_BEND_INSIDE})}};
    const wbm_road_desc desc = {.profile = yard_both_sides(made, SECTIONS(marked(made, "lane", 3.5, line, true))),
                                .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0), .radius = 50}, {AT(100, 0, 100)}),
                                .curve = WBM_CURVE_ARCS};
    corners found = corners_of(made, desc, WBM_SIDE_RIGHT, WBM_MESH_MARKING, made->white);
    wbm_range along = {INFINITY, -INFINITY};
    for (size_t i = 0; i < found.list.count; i++) {
        const wbm_vec3 place = found.list.items[i].place;
        assert_near(wbm_distance(place, (wbm_vec3){50, 0, 50}), 47, 0.15);
        along = wbm_range_union(along, (wbm_range){place.x + place.z, place.x + place.z});
    }
    /* From {50, 3} to {97, 50}, but for a step of the survey. */
    assert_near(along.from, 53, 2);
    assert_near(along.to, 147, 2);
    free_corners(&found);
}

/* A lane on each side that closes from 60 to 120, and has no line of its own. */
static corners paint_of_closing(yard *made, wbm_section_ends ends, wbm_side drive_on) {
    wbm_section *inner = marked(made, "lane", 3.5, (wbm_marking_desc){made->white, 0.1}, true);
    const wbm_surface_desc ground = {made->asphalt, LIST(wbm_uh, {0, 0}, {3.5, 0})};
    wbm_section *outer = yard_section(
        made, (wbm_section_desc){.surfaces = &ground, 1, .lanes = LIST(wbm_lane_desc, {0, 3.5}), .ends = ends});
    const wbm_profile_change change = {yard_both_sides(made, &inner, 1), WBM_SOME(60)};
    const wbm_road_desc desc = {.profile = yard_both_sides(made, SECTIONS(inner, outer)),
                                .points = POINTS({AT(0, 0, 0)}, {AT(120, 0, 0), change}, {AT(200, 0, 0)})};
    return corners_of(made, desc, drive_on, WBM_MESH_MARKING, made->white);
}

static void arrows_lie_only_in_the_lane_that_closes_for_its_traffic(void **state) {
    for (int on_left = 0; on_left < 2; on_left++) {
        corners found = paint_of_closing(*state, WBM_ENDS_TAPER, on_left ? WBM_SIDE_LEFT : WBM_SIDE_RIGHT);
        size_t count = 0;
        for (size_t i = 0; i < found.list.count; i++) {
            const wbm_vec3 place = found.list.items[i].place;
            if (fabs(place.z) < 1) continue;
            assert_true((on_left ? -place.z : place.z) > 3.5 && place.x > 55 && place.x < 120);
            count++;
        }
        assert_true(count >= 9);
        free_corners(&found);
    }
}

static void hatching_fills_a_hatched_taper_and_stays_on_it(void **state) {
    corners found = paint_of_closing(*state, WBM_ENDS_HATCHED, WBM_SIDE_RIGHT);
    int painted = 0;
    for (int step = 0; step < 2000; step++) {
        const double x = 0.05 + step * 0.1, edge = 7 - 3.5 * wbm_ease(wbm_clamp((x - 60) / 60, 0, 1));
        const wbm_range span = covered_at(&found, x);
        assert_true(span.to < (x > 60 && x < 120 ? edge + 0.1 : 1));
        painted += span.to > 4.5;
    }
    assert_true(painted > 40);
    free_corners(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(a_sections_texture_starts_at_its_inner_edge_and_is_upright_for_its_traffic),
        yard_test(a_sections_texture_widens_with_it),
        yard_test(no_dash_is_cut_to_a_dot),
        yard_test(an_edge_line_never_jumps_or_breaks),
        yard_test(a_marking_is_painted_only_where_its_condition_holds),
        yard_test(arrows_lie_only_in_the_lane_that_closes_for_its_traffic),
        yard_test(hatching_fills_a_hatched_taper_and_stays_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
