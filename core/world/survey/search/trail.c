/* Each trail has a jump pointer, laid as in a skew-binary random access list, so that any earlier one is a logarithmic
 * number of hops away. A jump is taken where the road that it skips is too short to have come near. */
#include "world/survey/search/trail.h"

#include "world/survey/task.h"

/* It leaves later stages room to move both parts. */
#define LOOP_HEIGHT (2 * WBM_SURVEY_LOOP_HEIGHT)

const wbm_survey_trail *wbm_survey_trail_after(wbm_survey_trails *trails, const wbm_survey_trail *before,
                                               wbm_vec3 position, int move) {
    enum { BLOCK = 1024 };
    if (!trails->left) {
        trails->block = wbm_arena_alloc(trails->arena, BLOCK, sizeof *trails->block);
        trails->left = BLOCK;
    }
    wbm_survey_trail *made = &trails->block[--trails->left];
    *made = (wbm_survey_trail){
        before, made, (float)position.x, (float)position.z, (float)position.y, .move = (uint8_t)move};
    if (!before) return made;
    made->depth = before->depth + 1;
    made->far_before = before->jump == before->far_before->jump ? before->far_before->far_before : before;
    made->jump = made->depth - made->far_before->depth;
    return made;
}

bool wbm_survey_trail_is_near(const wbm_survey_trail *trail, wbm_vec3 position, uint32_t moves, double move_length,
                              double spacing) {
    /* Within half a circle of that width, the road is its own neighbour. */
    const uint32_t depth = trail->depth + moves, recent = (uint32_t)(1.6 * spacing / move_length) + 2;
    while (trail && depth - trail->depth < recent) trail = trail->before;
    while (trail) {
        const wbm_xz away = wbm_xz_sub(wbm_xz_of(position), (wbm_xz){trail->x, trail->z});
        const double squared = wbm_xz_dot(away, away), safe = spacing + trail->jump * move_length;
        if (squared < spacing * spacing && fabs(position.y - trail->height) < LOOP_HEIGHT) return true;
        trail = trail->jump && squared > safe * safe ? trail->far_before : trail->before;
    }
    return false;
}
