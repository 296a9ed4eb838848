"""Renders 3D files to pictures and data, on the processor alone.

    scene = tondo.load("chair.glb")
    frame = tondo.Renderer(scene, size=(640, 480)).render(passes=["color", "depth"])
    frame.save("chair.png")

Every option of the command line is a keyword; `describe_options()` lists them. `tondo.gl` is the programmable pipeline,
and `tondo.cluster` shares work out through Dask.
"""

from . import gl
from ._camera import Camera
from ._core import BatchSummary, Error, OptionInfo, UsageError, describe_options
from ._core import version as __version__
from ._frame import Frame, Frames
from ._jobs import batch, render
from ._materials import Light, Material, Texture
from ._nodes import Node, Part
from ._renderer import Masks, Renderer
from ._scene import Scene, load

Error.__module__ = UsageError.__module__ = __name__

__all__ = [
    "BatchSummary",
    "Camera",
    "Error",
    "Frame",
    "Frames",
    "Light",
    "Masks",
    "Material",
    "Node",
    "OptionInfo",
    "Part",
    "Renderer",
    "Scene",
    "Texture",
    "UsageError",
    "__version__",
    "batch",
    "describe_options",
    "gl",
    "load",
    "render",
]
