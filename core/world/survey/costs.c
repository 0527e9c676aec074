/* Turns what lies at a place into what it asks of a road. */
#include "world/survey/costs.h"

/* Metres over the water that a road keeps on the shore, where the ground lets it. */
#define DRY_HEIGHT 0.5
/* Metres over a brook: room for a culvert, and for the crossfall and the fall of the water under the road. */
#define CULVERT_HEIGHT 1.6
/* Metres from the end of a road, within which a junction on it would leave only a stub. */
#define SHORTEST_STUB 20.0
/* The square of the cosine of 60 degrees, which design manuals give as the sharpest good angle for a junction. */
#define SKEW 0.25
/* The rate for a junction that lies too near to another, or to the end of the road. */
#define CROWDING_RATE 6.0

static bool is_near_a_stop(const wbm_survey_task *task, wbm_xz place, double within) {
    for (size_t k = 0; k < task->stop_count; k++) {
        if (wbm_xz_distance(place, task->stops[k].place) < within) return true;
    }
    return false;
}

/* A road that starts on the shore takes its time to rise to the height that it should have over the water. */
static double height_within_reach(const wbm_survey_task *task, wbm_xz place, double height) {
    for (const wbm_survey_stop *stop = task->stops; stop < task->stops + task->stop_count; stop++) {
        if (stop->has_height && stop->height < height)
            height = wbm_min(height, stop->height + 0.75 * task->grade * wbm_xz_distance(place, stop->place));
    }
    return height;
}

static void meet_road(const wbm_survey_task *task, const wbm_survey_post *post, wbm_xz place, wbm_xz direction,
                      wbm_survey_spot *spot) {
    const wbm_survey_chord *chord = post->road;
    const double reach = wbm_survey_meeting_reach(task);
    if (wbm_survey_off_chord(chord, place) > reach) return;
    const double along = wbm_survey_along_chord(chord, place), cosine = wbm_xz_dot(direction, chord->direction);
    const int end = along + chord->to_ends[0] > chord->to_ends[1] - along;
    const double inside = end ? chord->to_ends[1] - along : along + chord->to_ends[0];
    const bool is_at_stop = is_near_a_stop(task, place, 2 * (chord->half_width + reach));
    spot->level = chord->height + chord->grade * along;
    spot->may_meet = !chord->takes_no_junction || is_at_stop;
    spot->may_pass = true;
    if (is_at_stop && chord->ends[end] && inside <= WBM_SURVEY_MARGIN) {
        /* The new road continues this one, for choice in line with it. */
        spot->awkwardness = 4 * (1 - fabs(cosine));
        return;
    }
    spot->awkwardness = 1 + 20 * cosine * cosine + 100 * wbm_max(cosine * cosine - SKEW, 0);
    if (!is_at_stop && (post->is_crowded || inside < SHORTEST_STUB)) spot->awkwardness += CROWDING_RATE;
}

wbm_survey_spot wbm_survey_spot_of(const wbm_survey_task *task, const wbm_survey_reading *reading, wbm_xz place,
                                   wbm_xz direction) {
    const wbm_survey_post *post = &reading->post;
    wbm_survey_spot spot = {.ground = post->ground,
                            .slope = wbm_max(fabs(reading->slope.x), fabs(reading->slope.z)),
                            .side_slope = fabs(wbm_xz_cross(direction, reading->slope)),
                            .lowest = wbm_clamp(post->ground, post->water, post->water + DRY_HEIGHT),
                            .clearance = post->distance - task->room,
                            .level = post->pad,
                            .may_meet = true,
                            .has_culvert = post->is_brook};
    if (post->is_brook) spot.lowest = height_within_reach(task, place, post->water + CULVERT_HEIGHT);
    if (reading->wet > 0 && task->bridge == INFINITY) {
        spot.clearance = wbm_min(spot.clearance, -reading->wet);
    } else if (reading->wet > 0) {
        spot.wet = reading->wet;
        spot.lowest += wbm_min(2 * reading->wet, 1) *
                       wbm_max(height_within_reach(task, place, post->water + task->freeboard) - spot.lowest, 0);
    }
    if (post->road) meet_road(task, post, place, direction, &spot);
    return spot;
}
