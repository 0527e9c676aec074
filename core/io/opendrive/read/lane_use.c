/* Settles whom each lane is for: by its type, its <access>, and the lanes beside it.
 *
 * A lane of the world has one kind of traffic. So one that is closed to the traffic of its type gets the type of the
 * first user that it is open to, and with none is `restricted`. */
#include "io/opendrive/read/parser.h"

/* The users that have a type of lane. In a set, each is the bit of its index, and the next bit is for all others. */
static const struct {
    const char *name, *lane_type;
} users[] = {{"passengerCar", "driving"}, {"bus", "bus"}, {"taxi", "taxi"}, {"HOV", "HOV"}, {"bicycle", "biking"},
             {"pedestrian", "sidewalk"}};

enum { CARS = 1, OTHER_USERS = 1 << WBM_COUNT_OF(users) };

static bool is_for_cars(const char *type) {
    static const char *const types[] = {"driving", "bidirectional",  "entry",    "exit",     "onRamp",
                                        "offRamp", "connectingRamp", "slipLane", "mwyEntry", "mwyExit",
                                        "bus",     "taxi",           "HOV"};
    for (size_t i = 0; i < WBM_COUNT_OF(types); i++) {
        if (wbm_xml_is(type, types[i])) return true;
    }
    return false;
}

/* `name` may be NULL. */
static void note_user(wbm_xodr_access *access, const char *name) {
    if (!name || wbm_xml_is(name, "none") || access->starts_late) return;
    size_t user = 0;
    while (user < WBM_COUNT_OF(users) && !wbm_xml_is(name, users[user].name)) user++;
    *(access->allows ? &access->allowed : &access->denied) |= 1u << user;
}

/* Before version 1.5 it has no rule, and denies. From 1.8 its users are elements of their own. */
void wbm_xodr_open_access(wbm_xodr_parser *work) {
    work->access.allows = wbm_xodr_says(work, "rule", "allow");
    work->access.starts_late |= wbm_xodr_number(work, "sOffset", 0) > 0;
    note_user(&work->access, wbm_xml_attribute(work->attributes, "restriction"));
}

void wbm_xodr_read_restriction(wbm_xodr_parser *work) {
    note_user(&work->access, wbm_xml_attribute(work->attributes, "type"));
}

static unsigned user_of(const char *type) {
    for (size_t i = 0; i < WBM_COUNT_OF(users); i++) {
        if (wbm_xml_is(type, users[i].lane_type)) return 1u << i;
    }
    return is_for_cars(type) ? CARS : 0;
}

static const char *type_for(unsigned allowed) {
    for (size_t i = 0; i < WBM_COUNT_OF(users); i++) {
        if (allowed & 1u << i) return users[i].lane_type;
    }
    return "restricted";
}

static const char *type_by_access(wbm_xodr_parser *work) {
    const wbm_xodr_access *access = &work->access;
    const char *type = work->lane_type;
    if (!access->allowed && !access->denied && !access->starts_late) return type;
    const unsigned own = user_of(type);
    if (own && ((access->denied & own) || (access->allowed && !(access->allowed & own))))
        type = type_for(access->allowed & ~access->denied);
    if ((access->allowed & ~user_of(type)) || (access->denied & OTHER_USERS) || access->starts_late)
        wbm_xodr_warn(&work->warnings, work->lane.line, work->road->id,
                      "lane %d is built as \"%s\" throughout, which keeps only part of its <access>", work->lane.id,
                      type);
    return type;
}

void wbm_xodr_settle_lane_use(wbm_xodr_parser *work) {
    wbm_xodr_lane *lane = &work->lane;
    const char *type = type_by_access(work);
    lane->is_for_cars = is_for_cars(type);
    if (!lane->parts.count) {
        lane->parts.items = wbm_arena_copy(work->arena, &(wbm_xodr_step){.surface = ""}, 1, sizeof *lane->parts.items);
        lane->parts.count = 1;
    }
    lane->parts.items->s = -INFINITY;
    for (wbm_xodr_step *step = lane->parts.items; step < lane->parts.items + lane->parts.count; step++)
        step->part =
            wbm_xodr_add_part(work, (wbm_opendrive_part){WBM_OPENDRIVE_LANE, type, step->surface, lane->direction});
}

/* Of a lane that runs both ways: whether the nearest lanes for cars on its two sides run one way each. */
static bool is_turn_lane(const wbm_xodr_section *section, int side, size_t index) {
    unsigned directions[2] = {0};
    for (int other = 0; other < 2; other++) {
        for (size_t i = 0; i < section->sides[other].count; i++) {
            const wbm_xodr_lane *lane = &section->sides[other].items[i];
            if (lane->is_for_cars && lane->direction != WBM_DIRECTION_BOTH)
                directions[other == side && i > index] |= 1u << lane->direction;
        }
    }
    return directions[0] && directions[1] && directions[0] != directions[1];
}

static void make_turn_lane(wbm_xodr_parser *work, wbm_xodr_lane *lane) {
    for (wbm_xodr_step *step = lane->parts.items; step < lane->parts.items + lane->parts.count; step++) {
        wbm_opendrive_part part = *work->file->parts.items[step->part];
        part.is_turn_lane = true;
        step->part = wbm_xodr_add_part(work, part);
    }
    lane->is_for_cars = false;
}

void wbm_xodr_find_turn_lanes(wbm_xodr_parser *work) {
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < work->section.sides[side].count; i++) {
            wbm_xodr_lane *lane = &work->section.sides[side].items[i];
            if (lane->is_for_cars && lane->direction == WBM_DIRECTION_BOTH && is_turn_lane(&work->section, side, i))
                make_turn_lane(work, lane);
        }
    }
}
