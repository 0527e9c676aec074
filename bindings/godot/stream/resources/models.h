/* Copies of models: one that moves, or many that stand still. Godot picks the level of detail, and leaves out what is
 * too small to see. */
#pragma once

#include "stream/resources/resources.h"

/* These add to `owner`, and have it hold the models. */

/* One with a tint has materials of its own, which model_set_tint changes. */
void model_add_copy(resource_cache *cache, const wbm_instance *copy, group *owner);
void model_set_tint(recorder *to, const group *owner, wbm_optional_color tint);

/* A multimesh for each model among the copies, which it sorts. `range` is in metres, or 0 to go by their size. */
void model_add_batches(resource_cache *cache, wbm_instance *copies, size_t count, double range, group *owner);
