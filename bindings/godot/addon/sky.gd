@tool
@icon("icon.svg")
class_name WaybermSky
extends Node3D
## A sky, a sun and haze for the hour and the weather that the scene sets with [code]world:sky[/code].
##
## Put it below a [WaybermWorld], in place of a WorldEnvironment and a DirectionalLight3D of your own.

## By the sine of the sun's height: the zenith, the horizon, the direct light and the ambient light, all linear.
const _HOURS := [
	[-0.30, Color(.002, .005, .018), Color(.014, .024, .055), Color(.11, .15, .27), Color(.038, .056, .12)],
	[-0.12, Color(.008, .020, .075), Color(.08, .085, .16), Color(.03, .04, .08), Color(.07, .095, .19)],
	[-0.03, Color(.03, .065, .20), Color(.36, .24, .28), Color(0, 0, 0), Color(.19, .20, .33)],
	[0.04, Color(.06, .13, .34), Color(.62, .42, .40), Color(2.7, 1.25, .45), Color(.30, .33, .46)],
	[0.16, Color(.07, .16, .40), Color(.70, .58, .56), Color(3.1, 1.8, .82), Color(.28, .35, .50)],
	[0.36, Color(.07, .21, .60), Color(.54, .67, .84), Color(2.3, 1.95, 1.5), Color(.24, .32, .48)],
	[0.75, Color(.07, .22, .66), Color(.52, .68, .90), Color(1.7, 1.56, 1.34), Color(.24, .32, .49)],
]
const _MOONRISE := -0.03

## Change these as you like. The colours, the direction and the fog are set again whenever the scene's sky changes.
var environment := Environment.new()
var sun := DirectionalLight3D.new()

var _dome := ProceduralSkyMaterial.new()
var _shown := {}


func _init() -> void:
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = _dome
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	environment.tonemap_white = 4.0
	environment.fog_enabled = true
	environment.fog_sky_affect = 0.0
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = 500.0
	var holder := WorldEnvironment.new()
	holder.environment = environment
	add_child(holder, false, INTERNAL_MODE_BACK)
	add_child(sun, false, INTERNAL_MODE_BACK)


func _get_configuration_warnings() -> PackedStringArray:
	return [] if get_parent() is WaybermWorld else ["A WaybermSky must be a child of a WaybermWorld."]


func _process(_delta: float) -> void:
	var world := get_parent() as WaybermWorld
	var sky := world.get_sky() if world else _shown
	if sky != _shown:
		_shown = sky
		_show(sky.sun, sky.fog, sky.clouds)


func _show(towards: Vector3, fog: float, clouds: float) -> void:
	var row := 1
	while row + 1 < _HOURS.size() and _HOURS[row][0] < towards.y:
		row += 1
	var share := clampf(inverse_lerp(_HOURS[row - 1][0], _HOURS[row][0], towards.y), 0, 1)
	var colors: Array[Color] = []
	for column in range(1, 5):
		colors.append(_HOURS[row - 1][column].lerp(_HOURS[row][column], share))

	# Thick fog and a closed cover of cloud both turn the sun's light into the sky's.
	var overcast := maxf(smoothstep(0.35, 0.85, fog), smoothstep(0.65, 1, clouds)) * 0.9
	var horizon := colors[1].lerp(Color.WHITE * colors[1].get_luminance(), overcast)
	var ambient := colors[3].lerp(Color.WHITE * colors[3].get_luminance() * 1.9, overcast)
	_dome.sky_top_color = colors[0].lerp(horizon, overcast).linear_to_srgb()
	_dome.sky_horizon_color = horizon.linear_to_srgb()
	_dome.ground_horizon_color = _dome.sky_horizon_color
	_dome.ground_bottom_color = (horizon * 0.3).linear_to_srgb()
	environment.ambient_light_color = (ambient * 0.85).linear_to_srgb()
	environment.fog_light_color = horizon.lerp(colors[0], 0.3 * (1 - overcast)).linear_to_srgb()
	# The air hides 95% of what is 100 m away at a fog of 1, and 200 km away at 0.
	environment.fog_density = 3.0 / (100.0 * pow(2000.0, 1.0 - fog))

	var direct := colors[2] * (1 - overcast)
	var strongest := maxf(direct.r, maxf(direct.g, direct.b))
	sun.light_color = (direct / maxf(strongest, 0.001)).linear_to_srgb()
	# The Compatibility renderer adds a light with shadows after tone mapping, which makes it too bright.
	sun.light_energy = strongest * (0.45 if RenderingServer.get_current_rendering_method() == "gl_compatibility" else 1.0)
	if towards.y <= _MOONRISE:
		towards = Vector3(-towards.x * 0.8, 0.3 - towards.y * 0.6, 0.3 - towards.z)
	towards.y = maxf(towards.y, 0.04)
	sun.basis = Basis.looking_at(-towards)
