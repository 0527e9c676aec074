// From linear light to what the display shows, and back.

// A film's curve, with the display's gamma in it: a short toe, and a long shoulder that rolls highlights off to white.
const float TOE = 0.16, SHOULDER = 0.78, LIFT = 0.012;

vec3 to_display(vec3 light) {
    vec3 curved = light * (light + TOE) / (light * (light + SHOULDER) + TOE + LIFT);
    return sqrt(curved) * (0.9 + 0.1 * curved);
}

// Near enough for reflections.
vec3 from_display(vec3 shown) {
    vec3 y = min(shown * shown, 0.96);
    y /= (0.9 + 0.1 * y) * (0.9 + 0.1 * y);
    vec3 b = TOE - y * SHOULDER;
    return (sqrt(b * b + 4.0 * (1.0 - y) * y * (TOE + LIFT)) - b) / (2.0 * (1.0 - y));
}
