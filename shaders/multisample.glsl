// With multisampling, a triangle is shaded in pixels whose centre it does not cover, and a value that is interpolated
// there is extrapolated: past the edge of a window pane, or below zero. So varyings are `centroid`, which keeps them
// inside the triangle. But centroids lie on no regular grid, so derivatives are taken of a copy at the pixel's centre.
#ifndef MULTISAMPLE
#define centre_uv uv
#define centre_position position
#endif
