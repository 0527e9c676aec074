/* The elementary functions that scripts have in `math`. Unlike the C library's, they give the same bits on every
 * system.
 *
 * Each result is the double nearest to the true value, unless that lies all but halfway between two. Angles are in
 * radians, and zeros, infinities and NaN are treated as in the C library. Any thread. */
#ifndef WAYBERM_MATH_H
#define WAYBERM_MATH_H

#include "wayberm/base.h"

WBM_BEGIN_DECLS

WBM_API double wbm_math_sin(double x);
WBM_API double wbm_math_cos(double x);
WBM_API double wbm_math_tan(double x);
WBM_API double wbm_math_asin(double x);
WBM_API double wbm_math_acos(double x);
WBM_API double wbm_math_atan2(double y, double x);
WBM_API double wbm_math_exp(double x);
WBM_API double wbm_math_log(double x);
WBM_API double wbm_math_log2(double x);
WBM_API double wbm_math_log10(double x);
WBM_API double wbm_math_pow(double x, double y);
WBM_API double wbm_math_sinh(double x);
WBM_API double wbm_math_cosh(double x);
WBM_API double wbm_math_tanh(double x);

WBM_END_DECLS
#endif
