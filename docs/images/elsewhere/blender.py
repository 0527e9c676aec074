"""blender --background --python blender.py -- FILE.glb VIEW PICTURE.png: imports an export, and draws it with Cycles."""
import json
import math
import sys

import bpy
import numpy
from mathutils import Vector

numpy.bool = bool  # Blender 3.4's importer uses this name, which NumPy 1.24 dropped.
model, view, picture = sys.argv[sys.argv.index("--") + 1:]
view = json.loads(view)


def z_up(point):
    return Vector((point[0], -point[2], point[1]))


def add(name, data, looks_along):
    added = bpy.data.objects.new(name, data)
    added.rotation_euler = looks_along.to_track_quat("-Z", "Y").to_euler()
    scene.collection.objects.link(added)
    return added


bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=model)
scene = bpy.context.scene

scene.camera = add("camera", bpy.data.cameras.new("camera"), z_up(view["target"]) - z_up(view["camera"]))
scene.camera.location = z_up(view["camera"])
scene.camera.data.sensor_fit = "VERTICAL"
scene.camera.data.angle_y = math.radians(view["fov"])
scene.camera.data.clip_end = 2000
add("sun", bpy.data.lights.new("sun", "SUN"), -z_up(view["sun"])).data.energy = math.pi * view["sunlight"]
scene.world = bpy.data.worlds.new("sky")
scene.world.cycles.sampling_method = "NONE"  # An even sky needs no map of its brightness.
scene.world.color = [view["skylight"] * share for share in view["sky"]]

scene.render.engine = "CYCLES"
scene.cycles.samples = 24
scene.cycles.max_bounces = 2
scene.cycles.transparent_max_bounces = 32
scene.cycles.use_denoising = False
scene.view_settings.view_transform = "Standard"
scene.render.resolution_x, scene.render.resolution_y = view["size"]
scene.render.filepath = picture
bpy.ops.render.render(write_still=True)
