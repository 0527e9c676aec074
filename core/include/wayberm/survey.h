/* Surveys: finding a good road over a world's terrain. See docs/surveys.md. */
#ifndef WAYBERM_SURVEY_H
#define WAYBERM_SURVEY_H

#include "wayberm/region.h"
#include "wayberm/road.h"

WBM_BEGIN_DECLS

#define WBM_MAX_SURVEY_VIA 64
#define WBM_MAX_SURVEY_IGNORED 256
#define WBM_MAX_SURVEY_DISTANCE 2e5 /**< Metres, in straight lines from `from` through `via` to `to`. */
#define WBM_MAX_SURVEY_LENGTH 5e5   /**< Metres: it gives up on a road that would be longer. */
#define WBM_MIN_SURVEY_GRADE 0.5
#define WBM_MAX_SURVEY_GRADE 100.0
#define WBM_MAX_SURVEY_RADIUS 2000.0
#define WBM_MAX_SURVEY_COST 100.0

/** Factors on the usual prices, each 1 by default. Only their ratios matter. */
typedef struct wbm_survey_costs {
    wbm_optional length; /**< At least 0.01. */
    wbm_optional earth;
    wbm_optional bridge, tunnel; /**< WBM_NEVER builds none. */
} wbm_survey_costs;

typedef struct wbm_survey_desc {
    wbm_position from, to;   /**< With no height, on the ground, or on the road that lies there. */
    const wbm_position *via; /**< Passed in this order. With no height, at whichever suits the road. */
    size_t via_count;
    wbm_profile *profile;
    double max_grade;        /**< Percent. Default: 10. */
    double min_radius;       /**< Default: 25. No bend is tighter than the profile needs, whatever this is. */
    const wbm_region *avoid; /**< The whole width of the road keeps out of it. May be NULL. */
    wbm_field *avoid_field;  /**< Likewise, wherever it is 0.5 or more. */
    wbm_survey_costs costs;
    const wbm_road *ignore; /**< Roads that it takes no notice of, such as the one that it is to replace. */
    size_t ignore_count;
    const wbm_progress *progress; /**< May be NULL. */
} wbm_survey_desc;

/** What a survey has found. It never changes. */
typedef struct wbm_survey {
    const char *reason; /**< Why there is no way, or NULL. */
    wbm_road_desc road; /**< If there is one: give a copy of this the profile, and add it to the world. */
    double length;      /**< That the road will have. */
} wbm_survey;

/** Finding no way is no failure. The context remembers recent surveys by all that they read, so asking again costs
 * next to nothing, in any world. The caller releases the survey, before the context ends. Any thread. */
WBM_API wbm_status wbm_snapshot_survey(const wbm_snapshot *snapshot, const wbm_survey_desc *desc,
                                       const wbm_survey **survey, wbm_error *error);
WBM_API void wbm_survey_release(const wbm_survey *survey);

WBM_END_DECLS
#endif
