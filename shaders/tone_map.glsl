// From linear light to what the display shows, and back.

// A film's curve, with the display's gamma in it: a short toe, and a long shoulder that rolls highlights off to white.
const float TOE = 0.09, SHOULDER = 0.28, FOOT = 0.088;

vec3 tone_map(vec3 light) {
    light = max(light, 0.0);
    vec3 curved = light * (light + TOE) / (light * (light + SHOULDER) + FOOT);
    return sqrt(curved) * (0.9 + 0.1 * curved);
}

// Half a step of the display either way, unlike the neighbours': it hides the bands in a slow gradient.
float dither() { return (fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5) / 255.0; }

// Near enough for reflections.
vec3 inverse_tone_map(vec3 shown) {
    vec3 y = min(shown * shown, 0.96);
    y /= (0.9 + 0.1 * y) * (0.9 + 0.1 * y);
    vec3 b = TOE - y * SHOULDER;
    return (sqrt(b * b + 4.0 * (1.0 - y) * y * FOOT) - b) / (2.0 * (1.0 - y));
}
