"""Runs inside Blender 3 or 4, for data_set.py: -- MODEL TRANSFORMS FOLDER SAMPLES."""

import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix


def add_file_output(scene: Any, folder: str, name: str, scale: float, offset: float, bits: str) -> None:
    """Writes a pass as a PNG of data, scaled as tondo's is."""
    nodes, links = scene.node_tree.nodes, scene.node_tree.links
    value = nodes["Render Layers"].outputs[name]
    for operation, number in (("MULTIPLY", scale), ("ADD", offset)):
        step = nodes.new("CompositorNodeMixRGB")
        step.blend_type, step.inputs[2].default_value = operation, (number, number, number, 1)
        links.new(value, step.inputs[1])
        value = step.outputs[0]
    output = nodes.new("CompositorNodeOutputFile")
    output.base_path, output.file_slots[0].path = folder, f"{name.lower()}-"
    output.format.color_mode, output.format.color_depth = "BW" if bits == "16" else "RGB", bits
    output.format.color_management, output.format.view_settings.view_transform = "OVERRIDE", "Raw"
    links.new(value, output.inputs[0])


def main(model: str, transforms: str, folder: str, samples: str) -> None:
    cameras = json.loads(Path(transforms).read_text())
    vars(np).setdefault("bool", bool)  # Blender 3.4's glTF importer still uses it.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=model)

    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = 1, 1, 1
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.sensor_fit, scene.camera.data.angle_x = "HORIZONTAL", cameras["camera_angle_x"]
    scene.render.resolution_x, scene.render.resolution_y = cameras["w"], cameras["h"]
    scene.render.engine, scene.render.use_persistent_data, scene.render.film_transparent = "CYCLES", True, True
    scene.cycles.samples, scene.cycles.use_denoising = int(samples), False
    scene.view_layers[0].use_pass_z = scene.view_layers[0].use_pass_normal = scene.use_nodes = True
    add_file_output(scene, folder, "Depth", cameras["depth_scale"] / 65535, 0, "16")
    add_file_output(scene, folder, "Normal", 0.5, 0.5, "8")

    for frame in cameras["frames"]:
        scene.frame_current = frame["view"]
        scene.camera.matrix_world = Matrix.Rotation(math.pi / 2, 4, "X") @ Matrix(frame["transform_matrix"])
        scene.render.filepath = f"{folder}/color-{frame['view']:04}.png"
        bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])
