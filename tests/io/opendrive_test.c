/* OpenDRIVE from C: the steps of an import, its warnings, and the ground that it gives. */
#include "logged.h"

#include "support/scratch.h"
#include "support/soundness.h"
#include "wayberm/opendrive.h"

#include <stdio.h>

#define LANE(id, type, width) "<lane id='" #id "' type='" type "'><width a='" #width "'/></lane>"
#define SIDES(left, right)                                                                                             \
    "<lanes><laneSection s='0'><left>" left "</left><right>" right "</right></laneSection></lanes>"
#define STREET SIDES(LANE(1, "driving", 3.5) LANE(2, "sidewalk", 2), LANE(-1, "driving", 3.5) LANE(-2, "sidewalk", 2))
#define ONE_LANE SIDES("", LANE(-1, "driving", 3.5))
#define PLAN(x, y, hdg, length)                                                                                        \
    "<planView><geometry x='" #x "' y='" #y "' hdg='" #hdg "' length='" #length "'><line/></geometry></planView>"
#define FIRST(link, rest) "<road id='a'><link>" link "</link>" PLAN(0, 0, 0, 50) rest "</road>\n"
#define SECOND(x, y) "<road id='b'>" PLAN(x, y, 0, 50) ONE_LANE "</road>"
#define TO_SECOND "<successor elementType='road' elementId='b' contactPoint='start'/>"
#define LINKED(id)                                                                                                     \
    SIDES("", "<lane id='-1' type='driving'><width a='3.5'/><link><successor id='" #id "'/></link></lane>")

enum { MOST_PARTS = 16, MOST_PROFILES = 16 };

static wbm_opendrive_look look_for(wbm_registry *registry, const wbm_opendrive_part *part) {
    const bool is_step = part->kind == WBM_OPENDRIVE_STEP, is_walk = part->type[0] == 's';
    const wbm_surface_desc ground = {.points = (wbm_uh[]){{0, 0}, {is_step ? 0 : 3, is_step ? 0.1 : 0}},
                                     .point_count = 2};
    const wbm_lane_desc lane = {0, 3, is_walk ? "foot" : "car", part->direction};
    wbm_opendrive_look look = {.height = is_walk ? 0.15 : 0};
    const wbm_section_desc desc = {.surfaces = &ground, .surface_count = 1, .lanes = &lane, .lane_count = !is_step};
    if (part->kind != WBM_OPENDRIVE_MARK) assert_ok(wbm_section_create(registry, &desc, &look.section, &error));
    return look;
}

static wbm_world *import_file(void **state) {
    const test_context *test = *state;
    wbm_opendrive *file = NULL;
    wbm_opendrive_layout *layout = NULL;
    wbm_world *world = NULL;
    wbm_opendrive_look looks[MOST_PARTS] = {0};
    wbm_profile *profiles[MOST_PROFILES] = {0};
    assert_ok(wbm_opendrive_load(test->context, "a.xodr", &file, &error));
    for (size_t i = 0; i < wbm_opendrive_part_count(file); i++)
        looks[i] = look_for(test->registry, wbm_opendrive_get_part(file, i));
    assert_ok(wbm_opendrive_lay_out(file, &(wbm_opendrive_layout_desc){looks}, &layout, &error));
    for (size_t i = 0; i < layout->profile_count; i++)
        assert_ok(wbm_profile_create(test->registry, &layout->profiles[i], &profiles[i], &error));
    wbm_opendrive_use_profiles(layout, profiles);
    assert_ok(wbm_world_create(test->context, NULL, &world, &error));
    for (size_t i = 0; i < layout->road_count; i++)
        assert_ok(wbm_world_add_road(world, &layout->roads[i], &(wbm_road){0}, &error));
    for (size_t i = 0; i < MOST_PROFILES; i++) wbm_profile_release(profiles[i]);
    for (size_t i = 0; i < MOST_PARTS; i++) wbm_section_release(looks[i].section);
    wbm_opendrive_layout_destroy(layout);
    wbm_opendrive_destroy(file);
    return world;
}

static void warns(void **state, const char *elements, const char *words) {
    char text[4096];
    snprintf(text, sizeof text, "<OpenDRIVE>\n%s</OpenDRIVE>", elements);
    scratch_write("a.xodr", text);
    wbm_world_destroy(import_file(state));
    if (words)
        assert_warned(state, words);
    else
        assert_silent(state);
}

static void contradictions_are_warnings(void **state) {
    warns(state, FIRST(TO_SECOND, LINKED(-1)) SECOND(50, 0), NULL);
    warns(state, FIRST(TO_SECOND, ONE_LANE),
          "a.xodr:2: road \"a\": a link leads to road \"b\", which is not in the file");
    warns(state, FIRST("<successor elementType='junction' elementId='J'/>", ONE_LANE), "junction \"J\", which is not");
    warns(state, FIRST(TO_SECOND, ONE_LANE) SECOND(60, 0), "the start of road \"b\", but that lies 10 m away");
    warns(state, FIRST(TO_SECOND, LINKED(-1)) SECOND(50, 1),
          "lane -1 is linked to lane -1 of road \"b\", but misses it by 1.00 m");
    warns(state, FIRST(TO_SECOND, LINKED(-2)) SECOND(50, 0), "lane -2 of road \"b\", which has no such lane");
    warns(state, FIRST("", SIDES("", "<lane id='-1' type='driving'><width a='3' b='-0.1'/></lane>")),
          "lane -1 falls to -2 m");
    warns(state, "<road id='a' length='70'>" PLAN(0, 0, 0, 50) ONE_LANE "</road>", "its length is 70 m, but");
    warns(state,
          FIRST("", "<elevationProfile><elevation s='9' a='1'/><elevation s='0' a='2'/></elevationProfile>" ONE_LANE),
          "goes back from s = 9 to 0");
    warns(state, FIRST("", "<lateralProfile><shape s='0' t='0' a='1'/></lateralProfile>" ONE_LANE),
          "<shape> is not read");
    warns(state, FIRST("", ONE_LANE "<signals><signalReference id='x' s='0'/></signals>"),
          "signal \"x\", which is not");
    warns(state, "", "no road with a length and a lane");
}

#define WITH_ACCESS(access) SIDES("", "<lane id='-1' type='driving'><width a='3'/>" access "</lane>")

static void what_is_not_built_as_asked_is_a_warning(void **state) {
    warns(state, FIRST("", ONE_LANE "<surface/><railroad/><userData><any/></userData>") "<junctionGroup/>", NULL);
    warns(state, FIRST("", ONE_LANE "<surface><CRG file='a.crg'/></surface>"),
          "a.xodr:2: road \"a\": <CRG> in <surface> is not read");
    warns(state, FIRST("", ONE_LANE "<railroad><switch/></railroad>"), "<switch> in <railroad> is not read");
    warns(state, FIRST("", ONE_LANE) "<include file='b.xodr'/>", "a.xodr:3: <include> in <OpenDRIVE> is not read");
    warns(state, FIRST("", WITH_ACCESS("<roadMark type='solid'><sway/></roadMark>")), "<sway> in <roadMark>");
    warns(state, FIRST("", WITH_ACCESS("<access rule='allow' restriction='bus'/>")), NULL);
    warns(state, FIRST("", WITH_ACCESS("<access rule='deny' restriction='bicycle'/>")), NULL);
    warns(state, FIRST("", WITH_ACCESS("<access rule='deny' restriction='truck'/>")),
          "lane -1 is built as \"driving\" throughout, which keeps only part of its <access>");
    warns(state, FIRST("", WITH_ACCESS("<access sOffset='9' rule='allow' restriction='bus'/>")), "as \"driving\"");
    warns(state, FIRST("", ONE_LANE "<objects><object id='x' s='0' roll='1'/></objects>"), "is built upright");
    warns(state, FIRST("", ONE_LANE "<signals><signal id='x' s='0'><positionRoad/></signal></signals>"),
          "signal \"x\" has a position of its own");
    warns(state, FIRST("", SIDES("", "") "<objects><object id='x' s='0'/></objects>") SECOND(0, 50),
          "it has no ground, so object \"x\" is left out");
}

static void a_fault_in_every_road_does_not_fill_the_log(void **state) {
    FILE *file = fopen("a.xodr", "w");
    fputs("<OpenDRIVE>", file);
    for (int i = 0; i < 30; i++) fprintf(file, "<road id='%d' length='1'>" PLAN(0, 0, 0, 50) ONE_LANE "</road>", i);
    fputs("</OpenDRIVE>", file);
    fclose(file);
    const test_context *test = *state;
    wbm_opendrive *read = NULL;
    assert_ok(wbm_opendrive_load(test->context, "a.xodr", &read, &error));
    assert_int_equal(test->warnings, 6);
    assert_fails(wbm_opendrive_lay_out(read, &(wbm_opendrive_layout_desc){(wbm_opendrive_look[2]){0}},
                                       &(wbm_opendrive_layout *){0}, &error),
                 WBM_ERROR_INVALID, "\"driving\" needs a section");
    wbm_opendrive_destroy(read);
}

typedef struct star {
    int arms;
    double radius; /* Where its arms start. */
    double grade;  /* Of a plane that rises to the east. */
    double stub;   /* If not 0, each arm starts with a road of its own that is this long. */
} star;

static void write_road(FILE *file, const star *shape, const char *head, const double pose[3], double length,
                       double curvature) {
    fprintf(file,
            "<road %s<planView><geometry x='%.9f' y='%.9f' hdg='%.9f' length='%.9f'><arc "
            "curvature='%.9f'/></geometry></planView>"
            "<elevationProfile>",
            head, pose[0], pose[1], pose[2], length, curvature);
    double x = pose[0];
    for (int s = 0; s < length; s++) {
        fprintf(file, "<elevation s='%d' a='%.9f' b='%.9f'/>", s, shape->grade * x,
                shape->grade * cos(pose[2] + curvature * (s + 0.5)));
        x += cos(pose[2] + curvature * (s + 0.5));
    }
    fputs("</elevationProfile>", file);
}

/* With a connecting road from each arm to each other. */
static void write_star(const star *shape) {
    const double pi = acos(-1);
    FILE *file = fopen("a.xodr", "w");
    char head[256];
    fputs("<OpenDRIVE><junction id='J'/>", file);
    for (int i = 0; i < shape->arms; i++) {
        const double angle = 2 * pi * i / shape->arms, r = shape->radius;
        for (int is_far = 0; is_far <= (shape->stub > 0); is_far++) {
            const double from = r + is_far * shape->stub;
            snprintf(head, sizeof head, "id='%d'>", i);
            if (is_far)
                snprintf(head, sizeof head, "id='far%d'><link><predecessor elementId='%d' contactPoint='end'/></link>",
                         i, i);
            write_road(file, shape, head, (double[]){from * cos(angle), from * sin(angle), angle},
                       is_far || shape->stub == 0 ? 40 : shape->stub, 0);
            fputs(STREET "</road>\n", file);
        }
        for (int step = 1; step < shape->arms; step++) {
            const double turn = 2 * pi * step / shape->arms - pi, curvature = tan(turn / 2) / r;
            snprintf(head, sizeof head,
                     "id='%d-%d' junction='J'><link><predecessor elementId='%d' contactPoint='start'/>"
                     "<successor elementId='%d' contactPoint='start'/></link>",
                     i, step, i, (i + step) % shape->arms);
            write_road(file, shape, head, (double[]){r * cos(angle), r * sin(angle), angle + pi},
                       2 * step == shape->arms ? 2 * r : turn / curvature, curvature);
            fputs(ONE_LANE "</road>\n", file);
        }
    }
    fputs("</OpenDRIVE>", file);
    fclose(file);
}

static void count_problem(void *count, const wbm_problem *problem) {
    print_message("%s\n", problem->message);
    ++*(int *)count;
}

static void a_junction_is_one_sound_sheet(void **state) {
    /* In the last three the arms' pavements lie on each other. */
    static const star stars[] = {{3, 12}, {4, 10}, {4, 12, 0.05}, {5, 15, 0.02}, {4, 4.5}, {6, 8}, {4, 4.5, 0, 1}};
    for (size_t i = 0; i < sizeof stars / sizeof *stars; i++) {
        write_star(&stars[i]);
        wbm_world *world = import_file(state);
        wbm_snapshot *snapshot = NULL;
        mesh_sheet ground;
        int problems = 0;
        assert_true(world_is_sound_or_reported(world, &ground));
        assert_ok(wbm_world_commit(world, &snapshot, &error));
        assert_ok(wbm_snapshot_visit_problems(snapshot, count_problem, &problems, &error));
        assert_true(problems == 0 && ground.pieces == 1 && ground.rims == 1);
        assert_silent(state);
        wbm_world_destroy(world);
    }
}

static void a_junction_may_have_as_many_connecting_roads_as_a_towns_largest(void **state) {
    write_star(&(star){19, 36});
    wbm_world *world = import_file(state);
    assert_int_equal(wbm_world_roads(world, NULL, 0), 19 + 19 * 18);
    wbm_world_destroy(world);
}

static void running_out_of_memory_leaks_nothing(void **state) {
    test_context *test = *state;
    write_star(&(star){4, 10, 0.05});
    wbm_opendrive_look looks[MOST_PARTS] = {0};
    wbm_status status = WBM_ERROR_MEMORY;
    for (long call = 1; status != WBM_OK; call++) {
        wbm_opendrive *file = NULL;
        wbm_opendrive_layout *layout = NULL;
        test->heap.refuse_call = test->heap.calls + call;
        status = wbm_opendrive_load(test->context, "a.xodr", &file, NULL);
        if (status == WBM_OK && !looks->section) {
            test->heap.refuse_call = 0;
            for (size_t i = 0; i < wbm_opendrive_part_count(file); i++)
                looks[i] = look_for(test->registry, wbm_opendrive_get_part(file, i));
            test->heap.refuse_call = test->heap.calls + 1;
        }
        if (status == WBM_OK) status = wbm_opendrive_lay_out(file, &(wbm_opendrive_layout_desc){looks}, &layout, NULL);
        assert_true(status == WBM_OK || status == WBM_ERROR_MEMORY);
        wbm_opendrive_layout_destroy(layout);
        wbm_opendrive_destroy(file);
    }
    test->heap.refuse_call = 0;
    for (size_t i = 0; i < MOST_PARTS; i++) wbm_section_release(looks[i].section);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        logged_test(contradictions_are_warnings),
        logged_test(what_is_not_built_as_asked_is_a_warning),
        logged_test(a_fault_in_every_road_does_not_fill_the_log),
        logged_test(a_junction_is_one_sound_sheet),
        logged_test(a_junction_may_have_as_many_connecting_roads_as_a_towns_largest),
        logged_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
