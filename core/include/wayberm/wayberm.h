/* All of wayberm::core. */
#ifndef WAYBERM_WAYBERM_H
#define WAYBERM_WAYBERM_H

#include "wayberm/base.h"
#include "wayberm/changes.h"
#include "wayberm/collision.h"
#include "wayberm/context.h"
#include "wayberm/decor.h"
#include "wayberm/disk.h"
#include "wayberm/earth.h"
#include "wayberm/exact.h"
#include "wayberm/field.h"
#include "wayberm/input.h"
#include "wayberm/junction_style.h"
#include "wayberm/network.h"
#include "wayberm/objects.h"
#include "wayberm/profile.h"
#include "wayberm/query.h"
#include "wayberm/registry.h"
#include "wayberm/resources.h"
#include "wayberm/road.h"
#include "wayberm/road_rules.h"
#include "wayberm/route.h"
#include "wayberm/save.h"
#include "wayberm/savepoint.h"
#include "wayberm/scene.h"
#include "wayberm/spelling.h"
#include "wayberm/terrain.h"
#include "wayberm/tiles.h"
#include "wayberm/utf8.h"
#include "wayberm/world.h"

#endif
