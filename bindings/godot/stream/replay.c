#include "stream/replay.h"

#include "support/geometry.h"

enum { BODY_STATE_TRANSFORM = 0 };
/* Seconds past the deadline that a swap of levels may take, since one that is cut short shows both for a frame. */
#define SWAP_GRACE 0.0003
/* Seconds that are kept for the first instance to be freed in a frame, before which Godot updates all that have moved.
 */
#define FIRST_FREE 0.0004

void replay_open(replay *player) {
    *player = (replay){.servers = {gd_singleton("PhysicsServer3D"), gd_singleton("RenderingServer")},
                       .where = {gd_empty(GD_TYPE(RID)), gd_empty(GD_TYPE(RID)), translation((wbm_vec3){0})}};
}

void replay_close(replay *player) {
    FREE_LIST(&player->waiting.moves);
    FREE_LIST(&player->shown);
    for (server kind = 0; kind < SERVER_COUNT; kind++) gd_free(player->servers[kind]);
}

static void set_pose(const replay *player, const handle *subject) {
    const wbm_transform pose = composed(&player->where.transform, &subject->pose);
    if (subject->kind == HANDLE_BODY) {
        DO(&player->servers[SERVER_PHYSICS], "body_set_state", subject->rid, BODY_STATE_TRANSFORM, pose);
    } else {
        DO(&player->servers[SERVER_RENDERING], "instance_set_transform", subject->rid, pose);
    }
}

/* An RID is a plain number, so one may be handed over any number of times. */
static void enter(const replay *player, const handle *subject) {
    const gd_value *target = &player->servers[server_of(subject)];
    if (subject->kind == HANDLE_BODY) {
        DO(target, "body_set_collision_layer", subject->rid, player->where.collision_layer);
        DO(target, "body_attach_object_instance_id", subject->rid, player->where.owner);
        DO(target, "body_set_space", subject->rid, player->where.space);
    } else {
        DO(target, "instance_set_scenario", subject->rid, player->where.scenario);
    }
}

static uint64_t number_of(const gd_value *rid) { return *(const uint64_t *)gd_data(rid, GD_TYPE(RID)); }

static bool is_same_vector(wbm_vec3 a, wbm_vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

void replay_place(replay *player, placement where) {
    const placement was = player->where;
    player->where = where;
    const wbm_transform *a = &was.transform, *b = &where.transform;
    const bool has_moved =
        !is_same_vector(a->position, b->position) || !is_same_vector(a->x, b->x) || !is_same_vector(a->y, b->y);
    const bool is_elsewhere[SERVER_COUNT] = {number_of(&was.space) != number_of(&where.space) ||
                                                 was.collision_layer != where.collision_layer,
                                             number_of(&was.scenario) != number_of(&where.scenario)};
    for (size_t i = 0; (has_moved || is_elsewhere[0] || is_elsewhere[1]) && i < player->shown.count; i++) {
        const handle *subject = player->shown.items[i];
        if (has_moved) set_pose(player, subject);
        if (is_elsewhere[server_of(subject)]) enter(player, subject);
    }
}

static void show(replay *player, handle *subject) {
    PUSH(&player->shown, subject);
    subject->place = player->shown.count;
    set_pose(player, subject);
    enter(player, subject);
}

static void unlist(replay *player, handle *subject) {
    if (!subject->place) return;
    handle *last = player->shown.items[--player->shown.count];
    player->shown.items[subject->place - 1] = last;
    last->place = subject->place;
    subject->place = 0;
}

static void call(replay *player, command *step) {
    handle *subject = step->subject;
    const gd_value *arguments[GD_MOST_ARGUMENTS + 1] = {&subject->rid};
    for (int i = 0; i < step->count; i++) {
        const argument *given = &step->arguments[i];
        arguments[i + 1] = given->rid_of ? &given->rid_of->rid : &given->value;
    }
    const gd_value result = gd_invoke(&player->servers[server_of(subject)], step->method, arguments + step->creates,
                                      step->count + !step->creates);
    for (int i = 0; i < step->count; i++) gd_free(step->arguments[i].value);
    if (step->creates) {
        subject->rid = result;
        player->counts[subject->kind]++;
    } else {
        gd_free(result);
    }
}

static void run(replay *player, command *step) {
    handle *subject = step->subject;
    const gd_value *target = &player->servers[server_of(subject)];
    switch (step->phase) {
    case PHASE_SHOW: show(player, subject); break;
    case PHASE_HIDE:
        unlist(player, subject);
        DO(target, subject->kind == HANDLE_BODY ? "body_set_space" : "instance_set_scenario", subject->rid,
           gd_empty(GD_TYPE(RID)));
        break;
    case PHASE_FREE:
        unlist(player, subject);
        /* With no display, some resources have no RID. */
        if (gd_is_true(&subject->rid)) DO(target, "free_rid", subject->rid);
        player->counts[subject->kind]--;
        free(subject);
        break;
    default: call(player, step);
    }
    free(step);
}

/* The seconds past the deadline at which it may still start. */
static double grace_of(const command *step, bool has_freed) {
    if (step->subject->kind != HANDLE_INSTANCE || step->phase == PHASE_MAKE) return 0;
    return step->phase != PHASE_FREE ? SWAP_GRACE : has_freed ? 0 : -FIRST_FREE;
}

/* The first command runs however late it is, so that each frame gets somewhere. */
static void run_list(replay *player, server kind, double deadline) {
    command_list *list = &player->waiting.lists[kind][0];
    bool has_freed = false;
    for (bool is_first = true; list->first; is_first = false) {
        command *step = list->first;
        if (!is_first && wbm_clock_now() >= deadline + grace_of(step, has_freed)) return;
        has_freed |= step->phase == PHASE_FREE && step->subject->kind == HANDLE_INSTANCE;
        *list = (command_list){step->next, step->next ? list->last : NULL, list->count - 1};
        run(player, step);
    }
}

void replay_run(replay *player, server last, double deadline) {
    for (size_t i = 0; i < player->waiting.moves.count; i++) {
        const move *next = &player->waiting.moves.items[i];
        next->subject->pose = next->pose;
        if (next->subject->place) set_pose(player, next->subject);
    }
    player->waiting.moves.count = 0;
    for (server kind = 0; kind <= last; kind++) run_list(player, kind, deadline);
}
