/* wayberm::lua: playing a script's first world in a host's frame loop. The script's owner makes these calls.
 *
 * A callback that fails gives WBM_ERROR_SCRIPT, with wbm_script_report, and is not called again: so the host shows each
 * error once, and carries on. */
#ifndef WAYBERM_PLAY_H
#define WAYBERM_PLAY_H

#include "wayberm/input.h"
#include "wayberm/lua.h"
#include "wayberm/objects.h"

WBM_BEGIN_DECLS

/** What a person sees: the HUD's size, and the camera through which the pointer points. */
typedef struct wbm_screen {
    double width, height;
    wbm_camera camera;
    /** The first draw does not report the camera that the scene set: for a reload, or where a person chose one. */
    bool keeps_camera;
    /** The ground is not drawn yet. The game takes its first step, which places its camera, and then is as if paused.
     */
    bool is_loading;
} wbm_screen;

/** For wbm_input_feed. Borrowed from the script. */
WBM_API wbm_input *wbm_script_input(const wbm_script *script);

/** The first world's objects, borrowed from it, or NULL while it has never played. */
WBM_API wbm_objects *wbm_script_objects(const wbm_script *script);

/** Runs the steps that fall due in so many real seconds, and keeps the rest for the next call. A paused game gets only
 * its keys and clicks. */
WBM_API wbm_status wbm_script_advance(wbm_script *script, double seconds, const wbm_screen *screen, wbm_error *error);

/** Borrowed until the script next runs. */
typedef struct wbm_script_view {
    wbm_objects_view objects;
    const wbm_overlay_item *hud;
    size_t hud_count;
    wbm_camera camera; /**< The screen's, unless `moves_camera`. */
    bool moves_camera; /**< The script has set it since the last draw, or before the first. */
    bool is_live;      /**< It has callbacks or coroutines, so the picture may change by itself. */
    bool reads_input;  /**< It has asked for a key, so the host should keep its hands off the camera. */
    bool is_paused;    /**< It has set `world.paused`. */
    bool has_quit;     /**< It has called `world:quit`, and takes no more steps. The host should close it. */
    double time;       /**< `world.time`, for a frame's `world_time`. */
    double share;      /**< How far through the last step `objects` are shown, for wbm_objects_take_changes. */
} wbm_script_view;

/** Runs the "draw" callbacks, and gives the moment between the last two steps that the clock has come to. It fills
 * `view` after a failure too. */
WBM_API wbm_status wbm_script_draw(wbm_script *script, const wbm_screen *screen, wbm_script_view *view,
                                   wbm_error *error);

WBM_END_DECLS
#endif
