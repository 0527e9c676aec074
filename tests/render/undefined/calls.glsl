// What core/render/shader_rules.cmake must refuse, in this order.
float reversed(float x) { return smoothstep(0.0, 1.0, smoothstep(-0.2, -0.5, x)); }
float equal_edges(float x) { return smoothstep(0.5, 0.50, x); }
float unknown_edges(float x, float size[2]) { return smoothstep(size[0], size[1], x); }
float negative_base(float x) { return pow(x, 2.0); }
