#version 450 core

in vec2 place;
flat in vec3 light;

out vec4 frag_color;

void main() {
    float squared = dot(place, place), edge = max(1.0 - squared, 0.0);
    vec3 halo = 1.0 - exp(-sqrt(light) * length(light) * (edge * edge * 1.6 / (1.0 + 38.0 * squared)));
    frag_color = vec4(halo, halo.r);
}
