/* Reports what is wrong with a call from GDScript. */
#include "nodes/world.h"

#include <stdio.h>

bool read_position(const gd_value *value, const char *call, wbm_position *position) {
    const float *flat = gd_data(value, GD_TYPE(VECTOR2)), *full = gd_data(value, GD_TYPE(VECTOR3));
    *position = full   ? (wbm_position){full[0], full[2], WBM_SOME(full[1])}
                : flat ? (wbm_position){flat[0], flat[1]}
                       : (wbm_position){0};
    if (flat || full) return true;
    wbm_error error = {WBM_ERROR_INVALID};
    char *text = gd_to_text(value);
    snprintf(error.message, sizeof error.message, "a position must be a Vector3 or a Vector2, got %.128s", text);
    free(text);
    return succeeded(call, error.status, &error);
}

bool succeeded(const char *call, wbm_status status, const wbm_error *error) {
    if (status != WBM_OK) gd_report(call, error);
    return status == WBM_OK;
}
