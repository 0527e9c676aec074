extends "res://suite.gd"

var picture := Image.load_from_file(OS.get_cmdline_user_args()[0])


func wants(_test: String) -> bool:
	return true


## The camera of scenes/picture.lua is 60 m up, and sees 60 degrees.
func color_at(x: float, z: float) -> Color:
	var pixels_per_metre := picture.get_height() / (2 * 60 * tan(PI / 6))
	return picture.get_pixelv(picture.get_size() / 2 + Vector2i(Vector2(x, z) * pixels_per_metre))


func test_the_picture_has_grass_asphalt_water_and_models_in_their_places() -> void:
	var grass := color_at(-30, -24)
	check(grass.g > 1.15 * grass.r and grass.g > 1.3 * grass.b, "grass is green")
	check(grass != color_at(-31, -25), "grass has a pattern")
	check(color_at(-7.5, -32).b > 2 * color_at(-7.5, -32).r, "the fourth layer is blue")
	check(color_at(20, -32).b > 2 * color_at(20, -32).g and color_at(20, -32).r > 0.5, "the eighth layer is purple")
	var least := 1.0
	for x in range(-20, 20):
		least = minf(least, color_at(x, 3).s)
	check(least < 0.2, "asphalt is grey")
	check(color_at(-30, 24).b > color_at(-30, 24).r, "water is blue")
	check(color_at(30, -22).r > 2 * color_at(30, -22).g, "an object has its tint")
	check(color_at(30, 22).r > 1.5 * color_at(30, 22).b and color_at(30, 22).v > 0.7, "a reflected model is lit from outside")
