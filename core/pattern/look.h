/* How a pattern's layers change a surface, and the shape of a window. Both the baker and the shaders include this, so
 * it holds only what is C and GLSL alike. */
#ifndef WBM_PATTERN_LOOK_H
#define WBM_PATTERN_LOOK_H

/* Metres after which each layer repeats. */
#define WBM_GRAIN_METRES 4.0
#define WBM_BROAD_METRES 51.2

/* Brightness leaves at least this share of a colour. */
#define WBM_DARKEST 0.1
/* What full warmth adds to red, green and blue, as shares of them. */
#define WBM_WARMTH 0.55, 0.15, -0.15
/* What stands out is bright, and is worn smooth: full brightness takes this share from the roughness. */
#define WBM_POLISH 0.15

/* A leaf's warmth is this share of its brightness, and has hues of its own. */
#define WBM_LEAF_WARMTH_SHARE 0.3
#define WBM_LEAF_WARMTH 0.6, 0.1, -0.35
/* Mipmaps average thin things away, so a card that is far off has this share of its alpha cutoff. */
#define WBM_FAR_CUTOFF_SHARE 0.6

/* In metres: the width of a window's frame, half that of a glazing bar, and that of a casement. */
#define WBM_PANE_FRAME 0.075
#define WBM_PANE_MULLION 0.025
#define WBM_PANE_CASEMENT 0.7
/* The transom lies this share of the height above the middle. */
#define WBM_PANE_TRANSOM 0.2
/* Linear colours: a room by day through its glass, and the frames on a facade. */
#define WBM_PANE_GLASS 0.12, 0.15, 0.185
#define WBM_FACADE_FRAME 0.6, 0.6, 0.6
#define WBM_PANE_ROUGHNESS 0.1
/* On a facade the pane takes these shares of its tile, and lies this share above the middle. */
#define WBM_FACADE_PANE 0.46, 0.52
#define WBM_FACADE_RISE 0.03

#endif
